package grainline.sources.dbt.render;

import grainline.io.yaml.Yaml;
import grainline.jinja.syntax.Block;
import grainline.jinja.syntax.Macro;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Resource;
import grainline.sql.schema.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds which macro a generic test runs, and renders those that are not dbt's or a known package's.
 */
public final class GenericTests {
  /** Packages whose tests are known by their names, as long as they are the published ones. */
  private static final Set<String> KNOWN =
      Set.of("dbt", "dbt_utils", "dbt_expectations", "dbt_constraints");

  private static final Pattern OPENING = Pattern.compile("^(\\{%[-+]?\\s*)test\\s+");
  private static final Pattern CLOSING = Pattern.compile("endtest(\\s*[-+]?%\\})$");

  private final Renderer renderer;
  private final Project project;

  /** The {@code test} blocks of each package, as the macros that dbt makes of them. */
  private final Map<String, Map<String, Macro>> blocks = new LinkedHashMap<>();

  /** A test's SQL, and the configuration that its macro sets. */
  public record Rendered(String sql, Config config) {}

  /** {@code manifest} gives the tests of packages whose files are not here. */
  public GenericTests(Renderer renderer, Yaml manifest) {
    this.renderer = renderer;
    project = renderer.project();
    Inputs inputs = project.inputs();
    for (DbtPackage owner : project.layout().packages()) {
      if (!isPublished(owner.name()) && inputs.snapshot().exists(owner.file())) {
        blocks.put(owner.name(), new HashMap<>());
        for (String file : Macros.files(project, owner)) {
          add(owner.name(), file, inputs.text(file));
        }
      }
    }
    Set<String> read = Set.copyOf(blocks.keySet());
    for (Yaml macro : manifest.get("macros").entries().values()) {
      String owner = macro.get("package_name").text();
      if (macro.get("name").text().startsWith("test_")
          && !read.contains(owner)
          && !isPublished(owner)) {
        add(owner, macro.get("original_file_path").text(), macro.get("macro_sql").text());
      }
    }
  }

  private void add(String owner, String file, String text) {
    for (Block test :
        text.contains("endtest") ? Block.find(text, Set.of("test")) : List.<Block>of()) {
      String source =
          CLOSING
              .matcher(OPENING.matcher(test.source()).replaceFirst("$1macro test_"))
              .replaceFirst("endmacro$1");
      for (Block macro : Block.find(source, Set.of("macro"))) {
        blocks
            .computeIfAbsent(owner, name -> new HashMap<>())
            .putIfAbsent(macro.name(), new Macro(file, macro));
      }
    }
  }

  private boolean isPublished(String name) {
    return KNOWN.contains(name)
        && project.layout().packages().stream()
            .noneMatch(owner -> owner.name().equals(name) && !owner.installed());
  }

  /**
   * Whether the test is the published one of its name.
   *
   * @param kind such as {@code unique} or {@code dbt_utils.unique_combination_of_columns}
   */
  public boolean isStandard(String kind, DbtPackage user) {
    return own(kind, user) == null && (namespace(kind).isEmpty() || isPublished(namespace(kind)));
  }

  /** Whether the project replaces one of dbt's macros that every test goes through. */
  public boolean overrides(String macro) {
    return renderer.macros().find(project.root().name(), macro) != null
        || dispatched("dbt", macro) != null;
  }

  private static String namespace(String kind) {
    return kind.substring(0, Math.max(0, kind.lastIndexOf('.')));
  }

  private @Nullable Macro own(String kind, DbtPackage user) {
    String name = "test_" + kind.substring(kind.lastIndexOf('.') + 1);
    boolean qualified = !namespace(kind).isEmpty();
    Set<String> owners = new LinkedHashSet<>(List.of(namespace(kind)));
    if (!qualified) {
      owners.addAll(List.of(user.name(), project.root().name()));
      owners.addAll(renderer.macros().packageNames());
      owners.addAll(blocks.keySet());
    }
    for (String owner : owners) {
      Macro macro = defined(owner, name);
      if (macro != null) {
        return macro;
      }
    }
    for (String owner : qualified ? owners : new TreeSet<>(KNOWN)) {
      Macro macro = dispatched(owner, name);
      if (macro != null) {
        return macro;
      }
    }
    return null;
  }

  private @Nullable Macro defined(String owner, String name) {
    if (isPublished(owner)) {
      return null;
    }
    Macros.Entry entry = renderer.macros().find(owner, name);
    return entry != null ? entry.macro() : blocks.getOrDefault(owner, Map.of()).get(name);
  }

  /** The macro that {@code adapter.dispatch} finds ahead of the package's own, if any. */
  private @Nullable Macro dispatched(String namespace, String name) {
    List<String> order = List.of(project.root().name());
    for (Yaml rule : project.root().settings().get("dispatch").items()) {
      if (rule.get("macro_namespace").text().equals(namespace)) {
        order = rule.get("search_order").texts();
      }
    }
    for (String owner : order.stream().takeWhile(each -> !each.equals(namespace)).toList()) {
      for (String prefix : project.target().prefixes()) {
        Macro macro = defined(owner, prefix + "__" + name);
        if (macro != null) {
          return macro;
        }
      }
    }
    return null;
  }

  /** The SQL of a test that is not standard, or null if it cannot be rendered whole. */
  public @Nullable Rendered render(
      String kind, DbtPackage user, Resource subject, Map<String, Object> arguments) {
    Macro macro = own(kind, user);
    if (macro == null) {
      return null;
    }
    Config config = new Config();
    String sql = "";
    for (Pass.Mode mode : List.of(Pass.Mode.PARSE, Pass.Mode.FULL)) {
      Pass pass = pass(user, subject, mode);
      try {
        Map<String, Object> named = new LinkedHashMap<>();
        arguments.forEach((name, value) -> named.put(name, evaluated(value, pass)));
        named.put("model", subject.referenced());
        Invocable call =
            given -> pass.evaluation().call(macro, new Arguments(List.of(), named, given.budget()));
        sql = Printer.text(pass.evaluation().call(call));
      } catch (JinjaException e) {
        return null;
      }
      if (!pass.problems().isEmpty()) {
        return null;
      }
      pass.configs().forEach(layer -> config.apply(Values.asMap(Values.from(layer.plain()))));
    }
    return new Rendered(sql, config);
  }

  /** What the project's own {@code get_where_subquery} gives a test with no filter, or null. */
  public @Nullable String testedRows(DbtPackage user, Resource subject) {
    Pass pass = pass(user, subject, Pass.Mode.FULL);
    Macro macro = defined(project.root().name(), "get_where_subquery");
    Macro found = macro != null ? macro : dispatched("dbt", "get_where_subquery");
    if (found == null) {
      return subject.referenced().text();
    }
    try {
      Invocable call = given -> pass.evaluation().call(found, given);
      String rows = Printer.text(pass.evaluation().call(call, subject.referenced()));
      return pass.problems().isEmpty() ? rows : null;
    } catch (JinjaException e) {
      return null;
    }
  }

  /** dbt evaluates an argument that looks like a call of its own, and renders the other texts. */
  private static Object evaluated(Object value, Pass pass) {
    if (!(value instanceof String text)) {
      return value;
    }
    boolean call = text.matches("(?s)\\s*(env_var|ref|var|source|doc)\\s*\\(.+\\)\\s*");
    return pass.evaluation().value(Template.parse(call ? "{{ " + text + " }}" : text));
  }

  private Pass pass(DbtPackage user, Resource subject, Pass.Mode mode) {
    Resource test =
        new Resource(
            Resource.Kind.TEST, user, "test", subject.location(), List.of(user.name(), "test"));
    test.setRelation(subject.relation());
    return new Pass(
        renderer, test, mode, new Lookups(project, renderer.macros(), user, Table::unknown));
  }
}
