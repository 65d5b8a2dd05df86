package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** dbt's {@code modules}: datetime, pytz, re and itertools, less what is {@link Unsupported}. */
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

  private static final Map<String, Set<String>> FUNCTIONS =
      Map.of(
          "pytz", Unsupported.words("timezone FixedOffset"),
          "re",
              Unsupported.words(
                  "compile escape findall finditer fullmatch match purge search split sub subn"),
          "itertools",
              Unsupported.words(
                  "accumulate chain combinations combinations_with_replacement compress islice"
                      + " permutations product repeat starmap tee zip_longest"));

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

  /** A date as templates see it. */
  public static Object date(LocalDate date) {
    return new Moment(date.atStartOfDay(), Moment.Shape.DATE, null);
  }

  /** A date and a time as templates see them. */
  public static Object time(LocalDateTime time, @Nullable ZoneOffset offset) {
    return new Moment(time, Moment.Shape.DATETIME, offset);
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
    Unsupported.refuse("modules." + path, name);
    if (path.startsWith("datetime.")) {
      Object limit = Moments.limit(path.substring("datetime.".length()), name);
      return limit != null ? limit : (Invocable) arguments -> function(name, arguments);
    }
    if (FUNCTIONS.getOrDefault(path, Set.of()).contains(name)) {
      return (Invocable) arguments -> function(name, arguments);
    }
    return path.equals("re") ? Regex.flag(name) : null;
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
                  : new Moment.Zone(
                      ZoneOffset.ofTotalSeconds(
                          60 * Values.integer(arguments.required(0, "offset"))));
          case "datetime" -> Moments.construct(name, arguments);
          default ->
              Moments.factory(
                  path.endsWith(".date")
                      ? Moment.Shape.DATE
                      : path.endsWith(".time") ? Moment.Shape.TIME : Moment.Shape.DATETIME,
                  name,
                  arguments,
                  clock);
        };
    if (result == null) {
      throw new JinjaException(
          "modules." + path + " has no function '" + name + "' for these arguments");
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
