package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The constructors and class methods of Python's {@code datetime} module. Local time is UTC. */
final class Moments {
  private static final List<String> FIELDS =
      List.of("year", "month", "day", "hour", "minute", "second", "microsecond");
  private static final List<String> UNITS =
      List.of("days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks");
  private static final List<Double> UNIT_SECONDS =
      List.of(86_400.0, 1.0, 1e-6, 1e-3, 60.0, 3600.0, 604_800.0);

  private Moments() {}

  static @Nullable Object construct(String type, Arguments arguments) {
    LocalDateTime zero = LocalDate.EPOCH.atStartOfDay();
    return switch (type) {
      case "date" -> replace(new Moment(zero, Moment.Shape.DATE, null), arguments, 0);
      case "datetime" -> replace(new Moment(zero, Moment.Shape.DATETIME, null), arguments, 0);
      case "time" -> replace(new Moment(zero, Moment.Shape.TIME, null), arguments, 3);
      case "timedelta" -> {
        double seconds = 0;
        for (int i = 0; i < UNITS.size(); i++) {
          seconds +=
              Values.number(arguments.get(i, UNITS.get(i), 0L)).doubleValue() * UNIT_SECONDS.get(i);
        }
        yield Interval.ofSeconds(seconds);
      }
      case "timezone" ->
          arguments.required(0, "offset") instanceof Interval offset
              ? new Moment.Zone(ZoneOffset.ofTotalSeconds((int) offset.duration().toSeconds()))
              : null;
      default -> null;
    };
  }

  /** The {@code min}, {@code max} or {@code resolution} of a class, or null for any other name. */
  static @Nullable Object limit(String type, String name) {
    LocalDateTime first = LocalDateTime.of(1, 1, 1, 0, 0);
    LocalDateTime last = LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000);
    return switch (type + "." + name) {
      case "date.min" -> Modules.date(first.toLocalDate());
      case "date.max" -> Modules.date(last.toLocalDate());
      case "datetime.min" -> Modules.time(first, null);
      case "datetime.max" -> Modules.time(last, null);
      case "time.min" -> Moment.of(first.toLocalTime(), null);
      case "time.max" -> Moment.of(last.toLocalTime(), null);
      case "timedelta.min" -> new Interval(Duration.ofDays(-999_999_999));
      case "timedelta.max" -> new Interval(Duration.ofDays(1_000_000_000).minusNanos(1000));
      case "date.resolution" -> new Interval(Duration.ofDays(1));
      default -> name.equals("resolution") ? new Interval(Duration.ofNanos(1000)) : null;
    };
  }

  /** The moment with other fields. Positional arguments start at the field {@code first}. */
  static Moment replace(Moment base, Arguments arguments, int first) {
    int[] parts = new int[FIELDS.size()];
    for (int i = 0; i < parts.length; i++) {
      Object old = Members.attribute(base, FIELDS.get(i));
      parts[i] = Values.integer(i < first ? old : arguments.get(i - first, FIELDS.get(i), old));
    }
    Object zone = arguments.get(parts.length - first, "tzinfo", Members.attribute(base, "tzinfo"));
    return new Moment(
        LocalDateTime.of(
            parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6] * 1000),
        base.shape(),
        zone instanceof Moment.Zone given ? given.id() : null);
  }

  static @Nullable Object factory(
      Moment.Shape shape, String name, Arguments arguments, Supplier<Instant> clock) {
    Moment moment =
        switch (name) {
          case "now", "today", "utcnow" -> at(clock.get(), arguments.optional(0, "tz"));
          case "fromtimestamp", "utcfromtimestamp" ->
              at(
                  Instant.EPOCH.plus(
                      Interval.ofSeconds(
                              Values.number(arguments.required(0, "timestamp")).doubleValue())
                          .duration()),
                  arguments.optional(1, "tz"));
          case "fromisoformat" ->
              fromIso(
                  (shape == Moment.Shape.TIME ? LocalDate.EPOCH + "T" : "")
                      + arguments.text(0, "date_string").replace(' ', 'T'));
          case "fromordinal" ->
              of(
                  LocalDate.ofEpochDay(
                      Values.integer(arguments.required(0, "ordinal")) - Moment.EPOCH_ORDINAL));
          case "fromisocalendar" ->
              of(
                  LocalDate.of(Values.integer(arguments.required(0, "year")), 1, 4)
                      .with(
                          IsoFields.WEEK_OF_WEEK_BASED_YEAR,
                          Values.integer(arguments.required(1, "week")))
                      .with(ChronoField.DAY_OF_WEEK, Values.integer(arguments.required(2, "day"))));
          case "strptime" -> parse(arguments.text(0, "date_string"), arguments.text(1, "format"));
          case "combine" ->
              arguments.required(0, "date") instanceof Moment date
                      && arguments.required(1, "time") instanceof Moment time
                  ? new Moment(
                      date.time().toLocalDate().atTime(time.time().toLocalTime()),
                      shape,
                      time.zone())
                  : null;
          default -> null;
        };
    if (moment == null) {
      return arguments.optional(0, "self") instanceof HostObject self
          ? self.invoke(name, arguments.skip(1))
          : null;
    }
    return switch (shape) {
      case DATE -> moment.invoke("date", arguments);
      case TIME -> moment.invoke("timetz", arguments);
      case DATETIME -> moment;
    };
  }

  private static Moment at(Instant instant, Object tz) {
    ZoneId zone = tz instanceof Moment.Zone given ? given.id() : null;
    return new Moment(
        LocalDateTime.ofInstant(instant, zone == null ? ZoneOffset.UTC : zone),
        Moment.Shape.DATETIME,
        zone);
  }

  private static Moment fromIso(String written) {
    String text =
        written
            .replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)(?=T|$)", "$1-$2-$3")
            .replaceFirst("T\\d\\d$", "$0:00")
            .replaceFirst("(T.*[-+]\\d\\d)(\\d\\d)$", "$1:$2");
    return of(
        java.time.format.DateTimeFormatter.ISO_DATE_TIME.parse(
            text.contains("T") ? text : text + "T00:00"));
  }

  private static Moment of(TemporalAccessor parsed) {
    LocalTime time =
        Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
    return new Moment(
        LocalDate.from(parsed).atTime(time),
        Moment.Shape.DATETIME,
        parsed.query(TemporalQueries.offset()));
  }

  private static Moment parse(String text, String format) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
    int at = 0;
    while (at < format.length()) {
      char c = format.charAt(at++);
      if (c != '%' || at == format.length()) {
        builder.appendLiteral(c);
      } else {
        char letter = format.charAt(at++);
        String pattern =
            letter == 'z' ? "[XXX][XX]" : letter == '%' ? "'%'" : Moment.PATTERNS.get(letter);
        if (pattern == null) {
          throw JinjaException.unsupported("%" + letter + " in strptime");
        }
        if (letter == 'y') {
          builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
        } else {
          builder.appendPattern(pattern);
        }
      }
    }
    builder.parseDefaulting(ChronoField.YEAR, 1900);
    if (!format.contains("%j")) {
      builder
          .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
          .parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    return of(builder.toFormatter(Locale.US).parse(text));
  }
}
