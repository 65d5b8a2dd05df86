package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Python's timedelta. */
record Interval(Duration duration) implements HostObject, Inspecting {
  private static final long DAY = 86_400;

  static Interval ofSeconds(double seconds) {
    double whole = Math.floor(seconds);
    return new Interval(
        Duration.ofSeconds((long) whole, Math.round((seconds - whole) * 1e6) * 1000));
  }

  private static Interval ofMicros(long micros) {
    return new Interval(Duration.of(micros, ChronoUnit.MICROS));
  }

  private long micros() {
    return duration.dividedBy(ChronoUnit.MICROS.getDuration());
  }

  long days() {
    return Math.floorDiv(duration.toSeconds(), DAY);
  }

  private double seconds() {
    return (double) duration.toSeconds() + duration.toNanosPart() / 1e9;
  }

  @Override
  public @Nullable Object attribute(String name) {
    return switch (name) {
      case "days" -> days();
      case "seconds" -> Math.floorMod(duration.toSeconds(), DAY);
      case "microseconds" -> duration.toNanosPart() / 1000L;
      default -> Moments.limit("timedelta", name);
    };
  }

  @Override
  public boolean isTrue() {
    return !duration.isZero();
  }

  @Override
  public @Nullable Object invoke(String name, Arguments arguments) {
    return name.equals("total_seconds") ? seconds() : null;
  }

  @Override
  public @Nullable Object operate(String operator, Object right) {
    if (right instanceof Number factor) {
      return switch (operator) {
        case "*" -> ofSeconds(seconds() * factor.doubleValue());
        case "/" -> ofSeconds(seconds() / factor.doubleValue());
        case "//" -> ofMicros(Math.floorDiv(micros(), factor.longValue()));
        default -> null;
      };
    }
    if (!(right instanceof Interval other)) {
      return null;
    }
    return switch (operator) {
      case "+" -> new Interval(duration.plus(other.duration));
      case "-" -> new Interval(duration.minus(other.duration));
      case "/" -> seconds() / other.seconds();
      case "//" -> Math.floorDiv(micros(), other.micros());
      case "%" -> ofMicros(Math.floorMod(micros(), other.micros()));
      case "<=>" -> (long) duration.compareTo(other.duration);
      default -> null;
    };
  }

  @Override
  public String text() {
    long rest = Math.floorMod(duration.toSeconds(), DAY);
    String clock =
        String.format(Locale.ROOT, "%d:%02d:%02d", rest / 3600, rest / 60 % 60, rest % 60);
    String fraction =
        duration.toNanosPart() == 0
            ? ""
            : String.format(Locale.ROOT, ".%06d", duration.toNanosPart() / 1000);
    return (days() == 0 ? "" : days() + (Math.abs(days()) == 1 ? " day, " : " days, "))
        + clock
        + fraction;
  }

  @Override
  public String signature() {
    return duration.toString();
  }
}
