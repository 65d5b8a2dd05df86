package grainline.warehouse.pipeline;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.countIf;
import static grainline.sql.write.SqlBuilder.equal;
import static grainline.sql.write.SqlBuilder.filled;
import static grainline.sql.write.SqlBuilder.in;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.rowsPerKey;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.warehouse.sheet.Dates;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One declared check of a table, and the plain SQL that runs it on any engine.
 *
 * @param values the accepted values; a range's two ends, each of which may be ""; or the one
 *     expression, least number of rows or longest age
 * @param quoted whether accepted values are text
 * @param to the table that a relationship leads to, or ""
 * @param where a condition on the rows to check, or ""
 * @param warning whether a failure is only a caveat
 */
public record Check(
    Check.Kind kind,
    List<String> columns,
    List<String> values,
    boolean quoted,
    String to,
    List<String> toColumns,
    String where,
    boolean warning,
    int line) {
  /** The name of the check that every load makes, that no row was rejected. */
  public static final String REJECTS = "no_rejects";

  private static final Pattern AGE =
      Pattern.compile("(\\d{1,6}) ?(m|minutes?|h|hours?|d|days?|w|weeks?)");

  /** What is checked. */
  public enum Kind {
    NOT_NULL,
    UNIQUE,
    RANGE,
    ACCEPTED_VALUES,
    RELATIONSHIP,
    EXPRESSION,
    MIN_ROWS,
    FRESHNESS;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What came of a check. A check that could not be run has not passed. */
  public record Result(
      String check, boolean warning, boolean passed, long failingRows, String message) {
    public boolean fails() {
      return !passed && !warning;
    }
  }

  /** An age such as "36 hours". */
  public static Optional<Duration> age(String text) {
    Matcher parts = AGE.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    long minutes =
        switch (parts.group(2).charAt(0)) {
          case 'm' -> 1;
          case 'h' -> 60;
          case 'd' -> 24 * 60;
          default -> 7 * 24 * 60;
        };
    return Optional.of(Duration.ofMinutes(minutes * Long.parseLong(parts.group(1))));
  }

  /** Such as {@code range(price >= 0)}. It tells the check from the others of its table. */
  public String name() {
    String subject = String.join(", ", columns);
    String detail =
        switch (kind) {
          case NOT_NULL, UNIQUE, ACCEPTED_VALUES -> subject;
          case RANGE ->
              (values.get(0).isEmpty() ? "" : values.get(0) + " <= ")
                  + subject
                  + (values.get(1).isEmpty() ? "" : " <= " + values.get(1));
          case RELATIONSHIP -> subject + " in " + to;
          case EXPRESSION, MIN_ROWS -> values.getFirst();
          case FRESHNESS -> subject + ", " + values.getFirst();
        };
    return (kind.label() + "(" + detail + (where.isEmpty() ? "" : " where " + where) + ")")
        .replaceAll("\\s+", " ");
  }

  /** A query for one row: the number that fail, or the newest time, and the number checked. */
  public SelectBuilder query(From table, From target) {
    From rows =
        where.isEmpty() ? table : select(STAR).from(table).where(new Verbatim(where)).as("checked");
    List<Expr> key = columns.stream().map(SqlBuilder::storedColumn).toList();
    return switch (kind) {
      case NOT_NULL -> failing(isNull(key.getFirst()), rows);
      case UNIQUE ->
          select(call("sum", infix(column("n"), "-", number(1))), call("sum", column("n")))
              .from(rowsPerKey(rows, key));
      case RANGE ->
          failing(
              operator(
                  "or",
                  IntStream.of(0, 1)
                      .filter(end -> !values.get(end).isEmpty())
                      .mapToObj(
                          end ->
                              infix(key.getFirst(), end == 0 ? "<" : ">", bound(values.get(end))))
                      .toList()),
              rows);
      case ACCEPTED_VALUES ->
          failing(
              not(
                  in(
                      key.getFirst(),
                      values.stream()
                          .map(value -> quoted ? string(value) : new Verbatim(value))
                          .toList())),
              rows);
      case RELATIONSHIP ->
          select(infix(COUNT_ALL, "-", call("count", column("parent", "k0"))), COUNT_ALL)
              .from(select().keyItems(key).from(rows).where(filled(key)).as("child"))
              .join(
                  From.Join.Kind.LEFT,
                  select()
                      .distinct()
                      .keyItems(toColumns.stream().map(SqlBuilder::storedColumn).toList())
                      .from(target)
                      .as("parent"),
                  equal(
                      SelectBuilder.keys("child", key.size()),
                      SelectBuilder.keys("parent", key.size())));
      case EXPRESSION -> failing(not(new Verbatim(values.getFirst())), rows);
      case MIN_ROWS -> select(number(0), COUNT_ALL).from(rows);
      case FRESHNESS -> select(call("max", key.getFirst()), COUNT_ALL).from(rows);
    };
  }

  private static SelectBuilder failing(Expr condition, From rows) {
    return select(countIf(condition), COUNT_ALL).from(rows);
  }

  private static Expr bound(String end) {
    return end.matches("\\d{4}-\\d.*")
        ? cast(string(end), end.contains(":") ? "timestamp" : "date")
        : new Verbatim(end);
  }

  /** Judges the row that {@link #query} gave, as text with "" for null. */
  public Result judge(List<String> row, Instant now) {
    long checked = count(row.get(1));
    if (kind == Kind.FRESHNESS) {
      return fresh(row.getFirst(), now);
    }
    if (kind == Kind.MIN_ROWS) {
      return result(
          checked >= Long.parseLong(values.getFirst()), 0, "it has only " + share(checked, -1));
    }
    long failing = count(row.getFirst());
    String fault =
        switch (kind) {
          case NOT_NULL -> "null";
          case UNIQUE -> "a repeat";
          case RANGE -> "out of range";
          case ACCEPTED_VALUES -> "another value";
          case RELATIONSHIP -> "no match";
          default -> "false";
        };
    return result(failing == 0, failing, fault + " in " + share(failing, checked));
  }

  /** Such as "3 of 1,200 rows", or "3 rows" if {@code all} is negative. */
  public static String share(long some, long all) {
    return String.format(Locale.ROOT, "%,d", some)
        + (all < 0 ? "" : String.format(Locale.ROOT, " of %,d", all))
        + ((all < 0 ? some : all) == 1 ? " row" : " rows");
  }

  private static long count(String text) {
    return text.isEmpty() ? 0 : new BigDecimal(text).longValue();
  }

  private Result fresh(String newest, Instant now) {
    Dates.Moment moment = Dates.parse(newest, true);
    if (moment == null) {
      return newest.isEmpty()
          ? result(false, 0, "it has no row with a time")
          : unrun("the column holds no dates");
    }
    // A date is as fresh as its day's end.
    Instant time = moment.time().plusDays(moment.timed() ? 0 : 1).toInstant(ZoneOffset.UTC);
    return result(
        !time.isBefore(now.minus(age(values.getFirst()).orElseThrow())),
        0,
        "its newest row is from "
            + moment.time().toLocalDate()
            + (moment.timed() ? " " + moment.time().toLocalTime().withNano(0) : ""));
  }

  private Result result(boolean passed, long failing, String fault) {
    return new Result(name(), warning, passed, failing, passed ? "" : fault);
  }

  public Result unrun(String reason) {
    return result(false, -1, "it could not be run: " + reason);
  }
}
