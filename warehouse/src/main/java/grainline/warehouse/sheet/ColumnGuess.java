package grainline.warehouse.sheet;

import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one column say about its type and its spelling. */
final class ColumnGuess {
  /** After this many values that do not fit, a kind of type is tried no further. */
  private static final int PATIENCE = 100;

  private static final Pattern PHONE = Pattern.compile("\\+\\d+|\\d+( \\d+)+");
  private static final Pattern WITH_UNIT =
      Pattern.compile("\\p{Sc}\\h?[-\\d.,]+|[-\\d.,]+\\h?[%\\p{Sc}]");

  private static final Pattern LABEL =
      Pattern.compile("(.*_)?(version|ver|release|sku|code|id|section|chapter|clause)");

  private static final Pattern AMOUNT =
      Pattern.compile(
          "(.*_)?(\\w*(price|amount|cost|total)|amt|fee|charge|tax|vat|discount|revenue|sale|spend|profit"
              + "|margin|income|salary|wage|pay|paid|payment|refund|balance|budget|credit|debit|tip|fare|net|gross"
              + "|sum|value|rate|fx|ratio|share|percent|pct|score|rating|qty|quantity|weight|height|length|width"
              + "|distance|duration|hour|temp|temperature|usd|eur|gbp|kg|km)s?\\d*(_.*)?");

  final Votes numbers = new Votes();
  final Votes dates = new Votes();
  private final ValueType.@Nullable Kind declared;
  private final boolean labels;
  private final Digits withPoint;
  private final Digits withComma = new Digits(true);
  private long filled;
  private long flags;
  private long units;
  private boolean code;
  private boolean phone;
  private boolean lettered;
  private boolean fraction;
  private boolean huge;
  private boolean timed;
  private boolean zoned;

  ColumnGuess(String name, ValueType.@Nullable Kind declared) {
    labels = LABEL.matcher(name).matches();
    withPoint = new Digits(AMOUNT.matcher(name).matches());
    this.declared = declared;
  }

  void add(long line, String text) {
    if (declared == null ? isOpen(numbers) : declared.isNumber()) {
      addNumber(line, text);
    }
    if (declared == null ? isOpen(dates) : declared.isMoment()) {
      Dates.Moment dayFirst = Dates.parse(text, true);
      boolean iso = dayFirst != null && text.indexOf('-') == 4;
      Dates.Moment monthFirst = iso ? dayFirst : Dates.parse(text, false);
      dates.add(line, text, dayFirst, monthFirst);
      Dates.Moment any = dayFirst == null ? monthFirst : dayFirst;
      timed |= any != null && any.timed();
      zoned |= any != null && any.zoned();
    }
    flags += text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? 1 : 0;
    filled++;
  }

  private boolean isOpen(Votes votes) {
    return filled - most(votes) < PATIENCE;
  }

  private static long most(Votes votes) {
    return Math.max(votes.read(false), votes.read(true));
  }

  private void addNumber(long line, String text) {
    String point = Numbers.plain(text, false);
    String comma = Numbers.plain(text, true);
    numbers.add(line, text, point, comma);
    String any = point == null ? comma : point;
    if (any == null) {
      units += WITH_UNIT.matcher(text).matches() ? 1 : 0;
      return;
    }
    boolean likeExponent = Numbers.isLikeCode(text);
    lettered |= likeExponent;
    if (declared == null && point != null) {
      withPoint.add(point);
    }
    if (declared == null && comma != null) {
      withComma.add(comma);
    }
    code |= text.length() > 1 && text.charAt(0) == '0' && Character.isDigit(text.charAt(1));
    phone |= !any.equals(text) && PHONE.matcher(text).matches();
    boolean whole = any.indexOf('.') < 0 && any.indexOf('e') < 0 && any.indexOf('E') < 0;
    // Whether 1.234 has a fraction depends on the mark, which is not known yet.
    fraction |= !whole && !likeExponent && (point == null || comma == null || point.equals(comma));
    huge |= whole && any.length() > 18 && new BigInteger(any).bitLength() > 63;
  }

  /** Whether its values may speak for other columns' numbers. */
  boolean holdsNumbers() {
    return declared == null ? numbers.readAnyhow() == filled && !isCode() : declared.isNumber();
  }

  boolean holdsDates() {
    return declared == null ? dates.readAnyhow() == filled : declared.isMoment();
  }

  /**
   * Digits that are no quantity: 01234, +4930123, 12E3, version 1.10, or an id that a double would
   * round.
   */
  private boolean isCode() {
    return code
        || ((phone || huge || lettered) && !fraction)
        || (labels && (lettered || withPoint.hasFraction()));
  }

  ValueType type(Spelling spelling) {
    if (filled == 0 || numbers.read(spelling.decimalComma()) != filled || isCode()) {
      return ValueType.of(otherKind(spelling));
    }
    return fraction || numbers.tornHas(spelling.decimalComma() ? ',' : '.')
        ? digits(spelling).type()
        : ValueType.of(ValueType.Kind.INTEGER);
  }

  private Digits digits(Spelling spelling) {
    return spelling.decimalComma() ? withComma : withPoint;
  }

  private ValueType.Kind otherKind(Spelling spelling) {
    if (filled == 0) {
      return ValueType.Kind.TEXT;
    }
    if (dates.read(spelling.monthFirst()) == filled) {
      return zoned
          ? ValueType.Kind.TIMESTAMPTZ
          : timed ? ValueType.Kind.TIMESTAMP : ValueType.Kind.DATE;
    }
    return flags == filled ? ValueType.Kind.BOOLEAN : ValueType.Kind.TEXT;
  }

  /** Why a column that looks typed is text, or "" if it does not look so. */
  String whyText(Spelling spelling) {
    if (filled > 0 && numbers.read(spelling.decimalComma()) == filled && !isCode()) {
      return digits(spelling).whyText();
    }
    boolean numeric =
        2 * (most(numbers) + units) > Math.min(filled, most(numbers) + PATIENCE) && !isCode();
    if (!numeric && 2 * most(dates) <= filled) {
      return "";
    }
    String line = (numeric ? numbers : dates).unread();
    String what = numeric ? "number" : "date";
    return line.isEmpty()
        ? "its " + what + "s are not all written one way"
        : line
            + " holds no plain "
            + what
            + ". If that stands for no value, list it under `missing`";
  }
}
