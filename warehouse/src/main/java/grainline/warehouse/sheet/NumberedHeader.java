package grainline.warehouse.sheet;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a header that names columns by numbers, such as sizes or years, from a row of values. */
final class NumberedHeader {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,15}([.,]\\d{1,15})?");
  private static final Pattern HEADING =
      Pattern.compile(
          "(.*_)?(id|name|label|size|year|age|region|country|city|item|category|group|type|metric|percentile|quantile)");
  private static final Set<Double> PERCENTILES =
      Set.of(
          5.0, 10.0, 25.0, 50.0, 75.0, 90.0, 95.0, 99.0, 99.9, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9,
          0.95, 0.99);

  /** So many numbers are seldom in order by chance. */
  private static final int LONG_RUN = 5;

  /** A number stands apart from others that are all this many times larger, or smaller. */
  private static final int APART = 3;

  private NumberedHeader() {}

  /** Whether a row is any words, then numbers that read as a scale, then any words like "total". */
  static boolean is(Row first, List<Row> below) {
    int from = 0;
    while (from < first.width() && isWord(first.cell(from))) {
      from++;
    }
    List<BigDecimal> scale = numbers(first, from, first.width());
    int start = from;
    int end = from + scale.size();
    if (scale.isEmpty()
        || !isOrdered(scale)
        || !IntStream.range(end, first.width()).allMatch(i -> isWord(first.cell(i)))) {
      return false;
    }
    if (from > 0 && isHeading(first) && below.stream().noneMatch(NumberedHeader::isHeading)) {
      return true;
    }
    List<List<BigDecimal>> rows =
        below.stream()
            .map(row -> numbers(row, start, end))
            .filter(row -> row.size() == scale.size())
            .toList();
    if (scale.stream().allMatch(NumberedHeader::isYear)) {
      return !rows.stream().flatMap(List::stream).allMatch(NumberedHeader::isYear);
    }
    // With no word before them, the first number is often an id, so it takes one more to tell.
    if (scale.size() < (from > 0 ? 2 : 3)) {
      return false;
    }
    return isAlone(NumberedHeader::isPercentiles, scale, rows)
        || (from > 0 && scale.size() > 2 && isAlone(NumberedHeader::isEven, scale, rows))
        || (scale.size() >= LONG_RUN && isAlone(NumberedHeader::isOrdered, scale, rows))
        || (rows.size() > (from > 0 ? 0 : 1)
            && IntStream.range(0, scale.size()).allMatch(i -> standsApart(scale, rows, i)));
  }

  private static boolean isWord(String cell) {
    return cell.chars().noneMatch(c -> Character.isDigit(c) || c == '@');
  }

  private static boolean isHeading(Row row) {
    return HEADING.matcher(Headers.name(row.cell(0))).matches();
  }

  /** The numbers from one cell on, up to the first cell that holds none. */
  private static List<BigDecimal> numbers(Row row, int from, int to) {
    List<BigDecimal> numbers = new ArrayList<>();
    for (int i = from; i < to && NUMBER.matcher(Row.trim(row.cell(i))).matches(); i++) {
      numbers.add(new BigDecimal(Row.trim(row.cell(i)).replace(',', '.')));
    }
    return numbers;
  }

  /** Whether the first row has a pattern that most rows below it lack. */
  private static boolean isAlone(
      Predicate<List<BigDecimal>> pattern, List<BigDecimal> first, List<List<BigDecimal>> rows) {
    return pattern.test(first) && 2 * rows.stream().filter(pattern).count() <= rows.size();
  }

  private static List<BigDecimal> steps(List<BigDecimal> numbers) {
    return IntStream.range(1, numbers.size())
        .mapToObj(i -> numbers.get(i).subtract(numbers.get(i - 1)))
        .toList();
  }

  private static boolean isOrdered(List<BigDecimal> numbers) {
    return Math.abs(steps(numbers).stream().mapToInt(BigDecimal::signum).sum())
        == numbers.size() - 1;
  }

  private static boolean isEven(List<BigDecimal> numbers) {
    return steps(numbers).stream().map(BigDecimal::stripTrailingZeros).distinct().count() == 1;
  }

  private static boolean isPercentiles(List<BigDecimal> numbers) {
    return numbers.stream().map(BigDecimal::doubleValue).allMatch(PERCENTILES::contains);
  }

  private static boolean isYear(BigDecimal number) {
    return number.toPlainString().matches("(19|20)\\d\\d");
  }

  private static boolean standsApart(List<BigDecimal> first, List<List<BigDecimal>> rows, int i) {
    double own = Math.abs(first.get(i).doubleValue());
    List<Double> others = rows.stream().map(row -> Math.abs(row.get(i).doubleValue())).toList();
    return others.stream().allMatch(other -> other > APART * own)
        || others.stream().allMatch(other -> own > APART * other);
  }
}
