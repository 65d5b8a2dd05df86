package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Unknown;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** dbt's {@code modules}: the parts of datetime, pytz, re and itertools that templates use. */
public final class Modules implements HostObject, Inspecting {
  private static final Set<String> PARTS =
      Set.of(
          "datetime",
          "pytz",
          "re",
          "itertools",
          "datetime.date",
          "datetime.datetime",
          "datetime.time",
          "datetime.timedelta",
          "datetime.timezone");

  private final String path;
  private final Supplier<Instant> clock;

  /** The clock is asked only when a template reads the time. */
  public Modules(Supplier<Instant> clock) {
    this("", clock);
  }

  private Modules(String path, Supplier<Instant> clock) {
    this.path = path;
    this.clock = clock;
  }

  /** A UTC time as templates see it. */
  public static Object time(Instant instant) {
    return new Moment(
        LocalDateTime.ofInstant(instant, ZoneOffset.UTC), Moment.Shape.DATETIME, ZoneOffset.UTC);
  }

  @Override
  public @Nullable Object attribute(String name) {
    String full = path.isEmpty() ? name : path + "." + name;
    if (PARTS.contains(full)) {
      return full.contains(".")
          ? new Type(new Modules(full, clock), this, name)
          : new Modules(full, clock);
    }
    if (name.equalsIgnoreCase("utc")) {
      return new Moment.Zone(ZoneOffset.UTC);
    }
    if (path.equals("re") && Character.isUpperCase(name.isEmpty() ? ' ' : name.charAt(0))) {
      return Regex.flag(name);
    }
    return path.isEmpty() ? null : (Invocable) arguments -> function(name, arguments);
  }

  @Override
  public String signature() {
    return "modules." + path;
  }

  private Object function(String name, Arguments arguments) {
    Unknown unknown = arguments.unknown();
    if (unknown != null) {
      return unknown;
    }
    Object result =
        switch (path) {
          case "re" -> Regex.function(name, arguments);
          case "itertools" -> Combinations.function(name, arguments);
          case "pytz" ->
              name.equals("timezone")
                  ? new Moment.Zone(ZoneId.of(arguments.text(0, "zone"), ZoneId.SHORT_IDS))
                  : null;
          case "datetime" -> Moments.construct(name, arguments);
          default ->
              Moments.factory(
                  path.endsWith(".date") ? Moment.Shape.DATE : Moment.Shape.DATETIME,
                  name,
                  arguments,
                  clock);
        };
    if (result == null) {
      throw new JinjaException("modules." + path + "." + name + " is not supported");
    }
    return result;
  }

  /** A class such as {@code date}, which is both called and asked for its static methods. */
  private record Type(Modules statics, Modules module, String name)
      implements HostObject, Invocable, Inspecting {
    @Override
    public String signature() {
      return statics.signature();
    }

    @Override
    public @Nullable Object attribute(String member) {
      return statics.attribute(member);
    }

    @Override
    public Object call(Arguments arguments) {
      return module.function(name, arguments);
    }
  }
}
