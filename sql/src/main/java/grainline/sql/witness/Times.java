package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.string;

import grainline.sql.plan.Scalar;
import grainline.sql.syntax.Expr;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the functions of dates and times, which each dialect spells in its own way, for DuckDB.
 */
record Times(ValueWriter values) {
  private static final String TODAY = "current_date|today|curdate";
  private static final String NOW =
      "current_(timestamp|datetime)|now|getdate|sysdate|localtimestamp";
  private static final String TO_DATE = "date|(try_)?to_date";
  private static final String TO_TIMESTAMP =
      "timestamp|datetime|(try_)?to_timestamp(_ntz)?|from_iso8601_timestamp";
  private static final String TRUNCATE = "(date|datetime|timestamp)_trunc";
  private static final String SHIFT = "(date|datetime|timestamp)_?(add|sub)";
  private static final String DIFFERENCE = "(date|datetime|timestamp)_?diff";
  private static final String PART = "extract|date_?part|year|quarter|month|day|hour";

  private static final Map<String, String> FORMATS =
      Map.of("YYYY", "%Y", "MM", "%m", "DD", "%d", "HH24", "%H", "MI", "%M", "SS", "%S");
  private static final Pattern FORMAT = Pattern.compile(String.join("|", FORMATS.keySet()));

  /** The format of a TO_CHAR as DuckDB writes it, if it has only a time's numbers in it. */
  private static Optional<String> format(Scalar.Apply call) {
    return call.name().matches("to_(var)?char")
            && call.arguments().size() == 2
            && Literals.of(call.argument(1)) instanceof String text
            && text.matches("(?i)((" + FORMAT + ")[-/:. ]?){1,6}")
        ? Optional.of(
            FORMAT
                .matcher(text.toUpperCase(Locale.ROOT))
                .replaceAll(part -> FORMATS.getOrDefault(part.group(), "")))
        : Optional.empty();
  }

  /** The times that lie as far from {@code time} as a difference is compared with. */
  static List<LocalDateTime> apart(Scalar.Apply call, LocalDateTime time, int count) {
    return call.arguments().stream()
        .map(Times::unit)
        .filter(Objects::nonNull)
        .filter(unit -> call.name().matches(DIFFERENCE))
        .flatMap(
            unit ->
                Stream.of(-count, count)
                    .flatMap(
                        steps ->
                            switch (unit) {
                              case DAY -> Stream.of(time.plusDays(steps));
                              case WEEK -> Stream.of(time.plusWeeks(steps));
                              case MONTH -> Stream.of(time.plusMonths(steps));
                              case YEAR -> Stream.of(time.plusYears(steps));
                              default -> Stream.<LocalDateTime>empty();
                            }))
        .filter(each -> each.getYear() >= 1000 && each.getYear() <= 9999)
        .toList();
  }

  static boolean isClock(Scalar value) {
    return value instanceof Scalar.Apply call && call.name().matches(TODAY + "|" + NOW);
  }

  static boolean givesNumber(Scalar.Apply call) {
    return call.name().matches(DIFFERENCE + "|" + PART);
  }

  /** DATE or TIMESTAMP for an argument that must be a time, and else ANY. */
  static Kind argument(Scalar.Apply call, int position) {
    Scalar value = call.argument(position);
    boolean moved = (call.is("+") || call.is("-")) && isInterval(call.arguments().getLast());
    boolean count = call.name().matches(SHIFT) && position == 1;
    if (unit(value) != null || isInterval(value) || count) {
      return Kind.ANY;
    }
    if ((call.name().matches(TO_DATE + "|" + TO_TIMESTAMP) || format(call).isPresent())
        && position == 0) {
      return Kind.TIMESTAMP;
    }
    return moved || call.name().matches(String.join("|", TRUNCATE, SHIFT, DIFFERENCE, PART))
        ? Kind.DATE
        : Kind.ANY;
  }

  private static boolean isInterval(Scalar value) {
    return value instanceof Scalar.Apply call && call.is("interval");
  }

  private static @Nullable TimeUnit unit(Scalar value) {
    return value instanceof Scalar.Constant word
        ? TimeUnit.named(word.value().toLowerCase(Locale.ROOT))
        : null;
  }

  /** Nothing if it is no function of time, or is called in a way that is not known. */
  Optional<Typed> write(Scalar.Apply call) {
    String name = call.name();
    if (isClock(call)) {
      values.assume("today is " + values.plans.shared.now.toLocalDate());
      Kind kind = name.matches(TODAY) ? Kind.DATE : Kind.TIMESTAMP;
      return Optional.of(new Typed(Literals.sql(values.plans.shared.now, kind), kind));
    }
    if ((call.is("+") || call.is("-")) && call.arguments().size() == 2) {
      return arithmetic(call);
    }
    Optional<String> format = format(call);
    if (format.isPresent()) {
      Expr time = time(call.argument(0)).sql();
      return Optional.of(new Typed(call("strftime", time, string(format.get())), Kind.TEXT));
    }
    Optional<TimeUnit> unit =
        call.arguments().stream().map(Times::unit).filter(Objects::nonNull).findFirst();
    List<Scalar> rest = call.arguments().stream().filter(each -> unit(each) == null).toList();
    if (name.matches(TO_DATE + "|" + TO_TIMESTAMP) && rest.size() == 1) {
      Kind kind = name.matches(TO_DATE) ? Kind.DATE : Kind.TIMESTAMP;
      return Optional.of(new Typed(values.write(rest.getFirst()).as(kind), kind));
    }
    if (name.matches(TRUNCATE) && rest.size() == 1) {
      return unit.map(length -> truncated(length, time(rest.getFirst())));
    }
    if (name.matches(PART) && rest.size() == 1) {
      return unit.or(() -> Optional.ofNullable(TimeUnit.named(name)))
          .filter(part -> !isSundayWeek(part))
          .map(
              part ->
                  new Typed(
                      call("date_part", string(label(part)), time(rest.getFirst()).sql()),
                      Kind.NUMBER));
    }
    if (name.matches(SHIFT) && rest.size() == 2) {
      return unit.isPresent()
          ? Optional.of(
              moved(
                  time(rest.getLast()),
                  "+",
                  span(values.write(rest.getFirst()).as(Kind.NUMBER), unit.get())))
          : interval(rest.getLast())
              .map(span -> moved(time(rest.getFirst()), name.endsWith("sub") ? "-" : "+", span));
    }
    return name.matches(DIFFERENCE) && rest.size() == 2
        ? unit.map(length -> difference(length, name, rest))
        : Optional.empty();
  }

  private Typed time(Scalar value) {
    Typed written = values.write(value);
    return written.kind().isTime()
        ? written
        : new Typed(written.as(Kind.TIMESTAMP), Kind.TIMESTAMP);
  }

  private boolean isSundayWeek(TimeUnit unit) {
    return unit == TimeUnit.WEEK && values.dialect() == Dialect.BIGQUERY;
  }

  private static String label(TimeUnit unit) {
    return unit == TimeUnit.ISOWEEK ? "week" : unit.label();
  }

  /** BigQuery's weeks start on Sunday, and DuckDB's on Monday. */
  private Typed truncated(TimeUnit unit, Typed time) {
    Expr day = call("to_days", number(isSundayWeek(unit) ? 1 : 0));
    Expr start =
        infix(call("date_trunc", string(label(unit)), infix(time.sql(), "+", day)), "-", day);
    return new Typed(cast(start, time.kind().type), time.kind());
  }

  /**
   * Trino counts whole units, as BigQuery does between timestamps. Others count the boundaries
   * between.
   */
  private Typed difference(TimeUnit unit, String name, List<Scalar> written) {
    List<Scalar> ends = values.dialect() == Dialect.BIGQUERY ? written.reversed() : written;
    boolean whole =
        Set.of(Dialect.TRINO, Dialect.ATHENA, Dialect.SPARK, Dialect.DATABRICKS)
                .contains(values.dialect())
            || name.equals("timestamp_diff");
    List<Expr> times =
        ends.stream()
            .map(this::time)
            .map(time -> whole ? time : truncated(unit, time))
            .map(time -> time.as(Kind.TIMESTAMP))
            .toList();
    return new Typed(
        call("date_sub", string(label(unit)), times.getFirst(), times.getLast()), Kind.NUMBER);
  }

  private Optional<Typed> arithmetic(Scalar.Apply call) {
    Scalar left = call.argument(0);
    Scalar right = call.argument(1);
    if (isInterval(right)) {
      return interval(right).map(span -> moved(time(left), call.name(), span));
    }
    Typed first = values.write(left);
    Typed second = values.write(right);
    if (!first.kind().isTime()) {
      return Optional.of(
          new Typed(
              infix(first.as(Kind.NUMBER), call.name(), second.as(Kind.NUMBER)), Kind.NUMBER));
    }
    return Optional.of(
        second.kind().isTime()
            ? new Typed(call("date_diff", string("day"), second.sql(), first.sql()), Kind.NUMBER)
            : new Typed(
                cast(
                    infix(first.sql(), call.name(), span(second.as(Kind.NUMBER), TimeUnit.DAY)),
                    first.kind().type),
                first.kind()));
  }

  private static Typed moved(Typed time, String sign, Expr span) {
    return new Typed(cast(infix(time.sql(), sign, span), Kind.TIMESTAMP.type), Kind.TIMESTAMP);
  }

  /** An interval that is written as {@code '7 days'}, or as a count and a unit. */
  Optional<Expr> interval(Scalar value) {
    if (!(value instanceof Scalar.Apply call) || !call.is("interval")) {
      return Optional.empty();
    }
    TimeUnit unit = unit(call.arguments().getLast());
    if (unit != null) {
      return Optional.of(span(values.write(call.argument(0)).as(Kind.NUMBER), unit));
    }
    String[] words =
        Literals.of(call.argument(0)) instanceof String text
            ? text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1)
            : new String[0];
    return words.length == 2 && words[0].matches("-?\\d{1,9}")
        ? Optional.ofNullable(TimeUnit.named(words[1]))
            .map(length -> span(number(Long.parseLong(words[0])), length))
        : Optional.empty();
  }

  private static Expr span(Expr count, TimeUnit unit) {
    return infix(cast(count, "integer"), "*", cast(string("1 " + label(unit)), "interval"));
  }
}
