package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Python's date, time or datetime. */
record Moment(LocalDateTime time, Moment.Shape shape, @Nullable ZoneId zone)
    implements HostObject, Inspecting {
  /** The java.time pattern for each {@code strftime} letter. */
  static final Map<Character, String> PATTERNS =
      Map.ofEntries(
          Map.entry('Y', "uuuu"),
          Map.entry('y', "uu"),
          Map.entry('m', "MM"),
          Map.entry('d', "dd"),
          Map.entry('H', "HH"),
          Map.entry('I', "hh"),
          Map.entry('M', "mm"),
          Map.entry('S', "ss"),
          Map.entry('f', "SSSSSS"),
          Map.entry('p', "a"),
          Map.entry('j', "DDD"),
          Map.entry('a', "EEE"),
          Map.entry('A', "EEEE"),
          Map.entry('b', "MMM"),
          Map.entry('B', "MMMM"),
          Map.entry('F', "uuuu-MM-dd"),
          Map.entry('T', "HH:mm:ss"));

  enum Shape {
    DATE,
    TIME,
    DATETIME
  }

  /** A time zone. */
  record Zone(ZoneId id) implements HostObject {
    @Override
    public @Nullable Object attribute(String name) {
      return name.equals("zone") ? text() : null;
    }

    @Override
    public @Nullable Object invoke(String name, Arguments arguments) {
      return name.equals("localize") && arguments.required(0, "dt") instanceof Moment moment
          ? new Moment(moment.time(), moment.shape(), id)
          : null;
    }

    @Override
    public String text() {
      return id.equals(ZoneOffset.UTC) ? "UTC" : id.getId();
    }
  }

  @Override
  public @Nullable Object attribute(String name) {
    return switch (name) {
      case "year" -> (long) time.getYear();
      case "month" -> (long) time.getMonthValue();
      case "day" -> (long) time.getDayOfMonth();
      case "hour" -> (long) time.getHour();
      case "minute" -> (long) time.getMinute();
      case "second" -> (long) time.getSecond();
      case "microsecond" -> time.getNano() / 1000L;
      case "tzinfo" -> zone == null ? None.NONE : new Zone(zone);
      default -> null;
    };
  }

  @Override
  public @Nullable Object invoke(String name, Arguments arguments) {
    return switch (name) {
      case "strftime" -> format(arguments.text(0, "format"));
      case "isoformat" -> iso(arguments.text(0, "sep", "T"));
      case "date" -> new Moment(time.toLocalDate().atStartOfDay(), Shape.DATE, null);
      case "time" -> new Moment(time.toLocalTime().atDate(LocalDate.EPOCH), Shape.TIME, null);
      case "weekday" -> time.getDayOfWeek().getValue() - 1L;
      case "isoweekday" -> (long) time.getDayOfWeek().getValue();
      case "isocalendar" ->
          Tuple.of(
              time.getLong(IsoFields.WEEK_BASED_YEAR),
              time.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
              (long) time.getDayOfWeek().getValue());
      case "toordinal" -> time.toLocalDate().toEpochDay() + 719_163;
      case "timestamp" -> ChronoUnit.MICROS.between(Instant.EPOCH, instant()) / 1e6;
      case "astimezone" -> {
        ZoneId other =
            arguments.optional(0, "tz") instanceof Zone given ? given.id() : ZoneOffset.UTC;
        yield new Moment(LocalDateTime.ofInstant(instant(), other), shape, other);
      }
      case "replace" -> Moments.replace(this, arguments, 0);
      default -> null;
    };
  }

  private Instant instant() {
    return time.atZone(zone == null ? ZoneOffset.UTC : zone).toInstant();
  }

  @Override
  public @Nullable Object operate(String operator, Object right) {
    if (right instanceof Moment other) {
      return operator.equals("-")
          ? new Interval(Duration.between(other.instant(), instant()))
          : operator.equals("<=>") ? (Object) (long) instant().compareTo(other.instant()) : null;
    }
    if (right instanceof Interval interval && (operator.equals("+") || operator.equals("-"))) {
      Duration by = shape == Shape.DATE ? Duration.ofDays(interval.days()) : interval.duration();
      return new Moment(operator.equals("+") ? time.plus(by) : time.minus(by), shape, zone);
    }
    return null;
  }

  @Override
  public String text() {
    return iso(" ");
  }

  private String iso(String separator) {
    if (shape == Shape.DATE) {
      return time.toLocalDate().toString();
    }
    String clock = format("%T.%f").replace(".000000", "") + offset("xxx");
    return shape == Shape.TIME ? clock : time.toLocalDate() + separator + clock;
  }

  private String offset(String pattern) {
    return zone == null
        ? ""
        : DateTimeFormatter.ofPattern(pattern, Locale.US).format(time.atZone(zone));
  }

  String format(String format) {
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < format.length()) {
      char c = format.charAt(at++);
      if (c != '%' || at == format.length()) {
        out.append(c);
        continue;
      }
      boolean bare = format.charAt(at) == '-' && at + 1 < format.length();
      at += bare ? 1 : 0;
      String field = field(format.charAt(at++));
      out.append(bare ? field.replaceFirst("^0+(?=.)", "") : field);
    }
    return out.toString();
  }

  private String field(char letter) {
    String pattern = PATTERNS.get(letter);
    if (pattern != null) {
      return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
    }
    return switch (letter) {
      case '%' -> "%";
      case 'z' -> offset("xx");
      case 'Z' -> ZoneOffset.UTC.equals(zone) ? "UTC" : offset("zzz");
      case 's' -> Long.toString(instant().getEpochSecond());
      case 'u' -> Integer.toString(time.getDayOfWeek().getValue());
      case 'w' -> Integer.toString(time.getDayOfWeek().getValue() % 7);
      case 'V' ->
          Formats.pad(Integer.toString(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)), 2, '>', "0");
      default -> throw new JinjaException("the date format %" + letter + " is not supported");
    };
  }

  @Override
  public String signature() {
    return time + " " + shape + " " + zone;
  }
}
