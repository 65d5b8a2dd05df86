package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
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
          Map.entry('h', "MMM"),
          Map.entry('e', "ppd"),
          Map.entry('k', "ppH"),
          Map.entry('l', "pph"),
          Map.entry('c', "EEE MMM ppd HH:mm:ss uuuu"),
          Map.entry('D', "MM/dd/uu"),
          Map.entry('x', "MM/dd/uu"),
          Map.entry('X', "HH:mm:ss"),
          Map.entry('R', "HH:mm"),
          Map.entry('r', "hh:mm:ss a"),
          Map.entry('F', "uuuu-MM-dd"),
          Map.entry('T', "HH:mm:ss"));

  /** The number that Python gives to 1 January 1970. */
  static final long EPOCH_ORDINAL = 719_163;

  private static final List<String> TIME_TUPLE =
      List.of(
          "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst".split(" ", -1));

  static Moment of(LocalTime time, @Nullable ZoneId zone) {
    return new Moment(time.atDate(LocalDate.EPOCH), Shape.TIME, zone);
  }

  enum Shape {
    DATE,
    TIME,
    DATETIME
  }

  /** A time zone. */
  record Zone(ZoneId id) implements HostObject {
    @Override
    public @Nullable Object attribute(String name) {
      Unsupported.refuse("timezone", name);
      return name.equals("zone") ? text() : null;
    }

    @Override
    public @Nullable Object invoke(String name, Arguments arguments) {
      if (!(arguments.optional(0, "dt") instanceof Moment moment)) {
        return null;
      }
      return switch (name) {
        case "localize" -> new Moment(moment.time(), moment.shape(), id);
        case "normalize" -> moment.in(id);
        default -> null;
      };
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
      case "fold" -> 0L;
      default -> Moments.limit(shape.name().toLowerCase(Locale.ROOT), name);
    };
  }

  @Override
  public @Nullable Object invoke(String name, Arguments arguments) {
    return switch (name) {
      case "strftime" -> format(arguments.text(0, "format"));
      case "isoformat" ->
          shape == Shape.TIME
              ? iso("", arguments.text(0, "timespec", "auto"))
              : iso(arguments.text(0, "sep", "T"), arguments.text(1, "timespec", "auto"));
      case "ctime" -> format("%c");
      case "date" -> new Moment(time.toLocalDate().atStartOfDay(), Shape.DATE, null);
      case "time" -> of(time.toLocalTime(), null);
      case "timetz" -> of(time.toLocalTime(), zone);
      case "timetuple" ->
          fields(zone == null || zone instanceof ZoneOffset ? -1 : summer().isZero() ? 0 : 1);
      case "utctimetuple" -> in(ZoneOffset.UTC).fields(0);
      case "tzname" -> zone == null ? None.NONE : format("%Z");
      case "dst" -> zone == null ? None.NONE : new Interval(summer());
      case "utcoffset" ->
          zone == null
              ? None.NONE
              : new Interval(Duration.ofSeconds(time.atZone(zone).getOffset().getTotalSeconds()));
      case "weekday" -> time.getDayOfWeek().getValue() - 1L;
      case "isoweekday" -> (long) time.getDayOfWeek().getValue();
      case "isocalendar" ->
          new NamedTuple(
              List.of("year", "week", "weekday"),
              Tuple.of(
                  time.getLong(IsoFields.WEEK_BASED_YEAR),
                  time.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
                  (long) time.getDayOfWeek().getValue()));
      case "toordinal" -> time.toLocalDate().toEpochDay() + EPOCH_ORDINAL;
      case "timestamp" -> ChronoUnit.MICROS.between(Instant.EPOCH, instant()) / 1e6;
      case "astimezone" ->
          in(arguments.optional(0, "tz") instanceof Zone given ? given.id() : ZoneOffset.UTC);
      case "replace" -> Moments.replace(this, arguments, shape == Shape.TIME ? 3 : 0);
      default -> null;
    };
  }

  private Moment in(ZoneId other) {
    return new Moment(LocalDateTime.ofInstant(instant(), other), shape, other);
  }

  private Duration summer() {
    return zone == null ? Duration.ZERO : zone.getRules().getDaylightSavings(instant());
  }

  private NamedTuple fields(long summer) {
    return new NamedTuple(
        TIME_TUPLE,
        Tuple.of(
            (long) time.getYear(),
            (long) time.getMonthValue(),
            (long) time.getDayOfMonth(),
            (long) time.getHour(),
            (long) time.getMinute(),
            (long) time.getSecond(),
            time.getDayOfWeek().getValue() - 1L,
            (long) time.getDayOfYear(),
            summer));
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
    return iso(" ", "auto");
  }

  @Override
  public String repr() {
    List<Integer> parts = new ArrayList<>();
    if (shape != Shape.TIME) {
      parts.addAll(List.of(time.getYear(), time.getMonthValue(), time.getDayOfMonth()));
    }
    if (shape != Shape.DATE) {
      List<Integer> clock =
          List.of(time.getHour(), time.getMinute(), time.getSecond(), time.getNano() / 1000);
      parts.addAll(clock.subList(0, time.getNano() > 0 ? 4 : time.getSecond() > 0 ? 3 : 2));
    }
    return "datetime."
        + shape.name().toLowerCase(Locale.ROOT)
        + "("
        + Printer.join(", ", parts)
        + (zone == null ? "" : ", tzinfo=<" + new Zone(zone).text() + ">")
        + ")";
  }

  private String iso(String separator, String precision) {
    if (shape == Shape.DATE) {
      return time.toLocalDate().toString();
    }
    int length =
        switch (precision) {
          case "hours" -> 2;
          case "minutes" -> 5;
          case "seconds" -> 8;
          case "milliseconds" -> 12;
          case "microseconds" -> 15;
          default -> time.get(ChronoField.MICRO_OF_SECOND) == 0 ? 8 : 15;
        };
    String clock = format("%T.%f").substring(0, length) + offset("xxx");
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
      out.append(bare ? field.replaceFirst("^[0 ]+(?=.)", "") : field);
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
      case 'V' -> twoDigits(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
      case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
      case 'g' -> twoDigits(time.get(IsoFields.WEEK_BASED_YEAR) % 100);
      case 'C' -> twoDigits(time.getYear() / 100);
      case 'U' -> twoDigits((time.getDayOfYear() + 6 - time.getDayOfWeek().getValue() % 7) / 7);
      case 'W' -> twoDigits((time.getDayOfYear() + 7 - time.getDayOfWeek().getValue()) / 7);
      case 'P' -> field('p').toLowerCase(Locale.ROOT);
      case 'n' -> "\n";
      case 't' -> "\t";
      default -> throw JinjaException.unsupported("%" + letter + " in strftime");
    };
  }

  private static String twoDigits(int number) {
    return Formats.pad(Integer.toString(number), 2, '>', "0");
  }

  @Override
  public String signature() {
    return time + " " + shape + " " + zone;
  }
}
