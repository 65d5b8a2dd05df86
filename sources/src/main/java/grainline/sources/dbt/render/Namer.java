package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.Target;
import grainline.sources.dbt.project.YamlRenderer;
import grainline.sql.schema.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names relations, through the project's own macros where it has them. */
final class Namer {
  private final Renderer renderer;
  private final Project project;
  private final Macros macros;
  private final Inputs inputs;
  private final Map<?, ?> quoting;

  /** A name, and the relation that a project's own macro gave for it. */
  record Visible(String name, @Nullable Relation relation) {}

  Namer(Renderer renderer, Map<?, ?> quoting) {
    this.renderer = renderer;
    this.quoting = quoting;
    project = renderer.project();
    macros = renderer.macros();
    inputs = project.inputs();
  }

  void name(Resource resource) {
    Config config = resource.config();
    Target target = project.target();
    String alias =
        resource.name()
            + (resource.version().isEmpty() ? "" : "_v" + resource.version().replace('.', '_'));
    String custom = config.text("schema", "").strip();
    String database =
        config.text(
            "target_database",
            generated(resource, "database", config.text("database", target.database())));
    String schema =
        config.text(
            "target_schema",
            generated(
                resource, "schema", target.schema() + (custom.isEmpty() ? "" : "_" + custom)));
    Map<Object, Object> policy = new HashMap<>(quoting);
    policy.putAll(config.map("quoting"));
    resource.setRelation(
        Relation.of(
            target,
            database,
            schema,
            generated(resource, "alias", config.text("alias", alias).strip()),
            policy));
  }

  /** What the project's {@code generate_schema_name} or its kin give, or else dbt's usual name. */
  private String generated(Resource resource, String part, String usual) {
    String name = "generate_" + part + "_name";
    if (!overrides(name) && macros.find(resource.owner().name(), name) == null) {
      return usual;
    }
    Pass pass =
        new Pass(
            renderer,
            resource,
            Pass.Mode.NAME,
            new Lookups(project, macros, resource.owner(), Table::unknown));
    try {
      Object result =
          pass.evaluation()
              .call(
                  Objects.requireNonNull(pass.global(name)),
                  resource.config().get(part),
                  GraphView.node(project, resource, false));
      String text = result == None.NONE ? "" : Printer.text(result).strip();
      for (Diagnostic problem : pass.problems()) {
        unnamed(name, problem.message(), problem.help());
      }
      return pass.problems().isEmpty() ? text : usual;
    } catch (JinjaException e) {
      unnamed(name, e.reason(), e.isUnsupported() ? YamlRenderer.OUR_GAP : "fix the macro");
      return usual;
    }
  }

  private void unnamed(String macro, String reason, String help) {
    Macros.Entry entry = macros.find(project.root().name(), macro);
    inputs.note(
        Code.UNNAMED_RELATION,
        entry == null
            ? new Location(project.root().file(), 1)
            : new Location(entry.macro().file(), entry.macro().block().line()),
        macro + " gives no name, so dbt's default is used: " + reason,
        help);
  }

  private boolean overrides(String name) {
    String root = project.root().name();
    boolean found = macros.find(root, name) != null || project.root().settings().has("dispatch");
    for (String prefix : project.target().prefixes()) {
      found |= macros.find(root, prefix + "__" + name) != null;
    }
    return found;
  }

  /**
   * The name that SQL reads a resource by, which a project's own ref or source macro may change.
   */
  Visible visibleName(Resource resource) {
    boolean source = resource.kind() == Resource.Kind.SOURCE;
    String function = source ? "source" : "ref";
    if (macros.find(project.root().name(), function) == null
        || !resource.isLatest()
        || resource.kind() == Resource.Kind.ANALYSIS) {
      return new Visible(resource.referenced().text(), null);
    }
    Resource caller =
        new Resource(Resource.Kind.MODEL, project.root(), "", resource.location(), List.of("", ""));
    caller.setRelation(
        Relation.of(
            project.target(), project.target().database(), project.target().schema(), "", quoting));
    Pass pass =
        new Pass(
            renderer,
            caller,
            Pass.Mode.FULL,
            new Lookups(project, macros, resource.owner(), Table::unknown));
    try {
      Object callee = Objects.requireNonNull(pass.global(function));
      Object result =
          source
              ? pass.evaluation().call(callee, resource.sourceName(), resource.name())
              : pass.evaluation().call(callee, resource.name());
      String text = Printer.text(result).strip();
      boolean isName =
          pass.problems().isEmpty()
              && !text.isEmpty()
              && text.indexOf('(') < 0
              && text.indexOf('\n') < 0;
      return new Visible(
          isName ? text : resource.referenced().text(),
          result instanceof Relation relation ? relation : null);
    } catch (JinjaException e) {
      // Each model that calls the macro reports it.
      return new Visible(resource.referenced().text(), null);
    }
  }
}
