package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.jinja.library.Modules;
import grainline.jinja.library.Operations;
import grainline.jinja.syntax.Evaluation;
import grainline.jinja.syntax.Host;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Renders the Jinja inside YAML values. An env var that is not set reads as its own name in lower
 * case, so that the names built from it stay apart. Thread-safe.
 */
public final class YamlRenderer {
  /** The help for Jinja that dbt may well render. */
  public static final String OUR_GAP = "the gap is Grainline's; the Jinja may well be right";

  private final Inputs inputs;
  private final Variables variables;
  private final Function<String, @Nullable String> environment;
  private final Host scope;
  private final Map<String, Object> known = new ConcurrentHashMap<>();
  private final Set<String> standIns;

  /**
   * Makes a renderer.
   *
   * @param standIns gets what is written for each env var that is not set
   */
  YamlRenderer(
      Inputs inputs,
      Variables variables,
      Function<String, @Nullable String> environment,
      Set<String> standIns,
      Host scope) {
    this.inputs = inputs;
    this.variables = variables;
    this.environment = environment;
    this.standIns = standIns;
    this.scope = scope;
  }

  /** A {@code var} function over a look-up that gives null for a var that is not set. */
  static Invocable var(Function<String, @Nullable Object> lookup) {
    return arguments -> {
      Object value = lookup.apply(arguments.text(0, "name"));
      if (value == null && !arguments.has(1, "default")) {
        throw new JinjaException("the var '" + arguments.text(0, "name") + "' is not set");
      }
      return value == null ? arguments.optional(1, "default") : value;
    };
  }

  /** A scalar's rendered text, or the fallback for anything else. */
  public String text(Yaml yaml, String file, String fallback) {
    Object value =
        yaml.isScalar()
            ? (yaml.kind() == Yaml.Kind.STRING ? value(yaml, file) : yaml.text())
            : None.NONE;
    return value == None.NONE ? fallback : Printer.text(value);
  }

  /**
   * The value with every string rendered. A string that does not render is None, with a problem.
   */
  public Object value(Yaml yaml, String file) {
    if (yaml.isMap()) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (Map.Entry<String, Yaml> entry : yaml.entries().entrySet()) {
        map.put(entry.getKey(), value(entry.getValue(), file));
      }
      return map;
    }
    if (yaml.isList()) {
      List<Object> list = new ArrayList<>();
      for (Yaml item : yaml.items()) {
        list.add(value(item, file));
      }
      return list;
    }
    if (!Template.hasTags(yaml.text())) {
      return Values.from(yaml.plain());
    }
    try {
      Object value = known.get(yaml.text());
      if (value == null) {
        value = render(yaml.text());
        known.put(yaml.text(), value);
      }
      return Values.from(value);
    } catch (JinjaException e) {
      inputs.note(
          Code.UNRENDERED_VALUE,
          new Location(file, yaml.line()),
          "a value does not render: " + e.reason(),
          e.isUnsupported() ? OUR_GAP : "fix its Jinja, or pass the var with --vars");
      return None.NONE;
    }
  }

  private Object render(String text) {
    Context context = new Context();
    Operations operations =
        new Operations(
            variables.symbols(),
            symbol -> new Unknown(Placeholder.UNKNOWN, () -> variables.noteWithheld(symbol)));
    operations.expectSymbols();
    Object value =
        new Evaluation(context, operations, UnaryOperator.identity()).value(Template.parse(text));
    if (context.converts && value instanceof String) {
      value = operations.compute("as_native", List.of(value), given -> literal(given.getFirst()));
    }
    return value instanceof Unknown unknown
        ? unknown.use()
        : value instanceof Undefined ? "" : variables.setting(value);
  }

  private static Object literal(Object text) {
    String written = Printer.text(text);
    try {
      return written.strip().equals("None") ? None.NONE : Values.from(Yaml.parse(written).plain());
    } catch (YamlException notLiteral) {
      return written;
    }
  }

  private final class Context implements Host {
    private boolean converts;

    @Override
    public @Nullable Object global(String name) {
      return switch (name) {
        case "env_var" -> (Invocable) this::variable;
        case "modules" -> new Modules(inputs.settings()::now);
        case "run_started_at" -> Modules.time(inputs.settings().now());
        default -> {
          Object value = scope.global(name);
          yield value != null ? value : DataFunctions.named(name);
        }
      };
    }

    private Object variable(Arguments arguments) {
      String name = arguments.text(0, "var");
      String value = environment.apply(name);
      if (value != null || arguments.has(1, "default")) {
        return value != null ? value : arguments.optional(1, "default");
      }
      String standIn = variables.symbols().occurIn(name) ? name : name.toLowerCase(Locale.ROOT);
      standIns.add(standIn);
      return standIn;
    }

    @Override
    public void filtering(String name) {
      converts |= name.equals("as_bool") || name.equals("as_number") || name.equals("as_native");
    }
  }
}
