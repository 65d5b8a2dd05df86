package grainline.sources.dbt.render;

import grainline.core.Digest;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.sources.Script;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sql.parse.ScriptReader;
import grainline.sql.parse.ScriptStatement;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders hooks, headers and the bodies of functions, and reads their statements. Thread-safe. */
public final class HookRenderer {
  record Cached(Lookups.Trace trace, Hooks hooks) {}

  private final Renderer renderer;
  private final Resource resource;
  private final @Nullable Steering steering;
  private final Lookups lookups;
  private final List<Script> scripts = new ArrayList<>();
  private final Set<String> writing = new LinkedHashSet<>();
  private final Set<Reference> references = new LinkedHashSet<>();
  private final Set<String> macros = new LinkedHashSet<>();

  private HookRenderer(Renderer renderer, Resource resource, @Nullable Steering steering) {
    this.renderer = renderer;
    this.resource = resource;
    this.steering = steering;
    lookups = new Lookups(renderer.project(), renderer.macros(), resource.owner(), Table::unknown);
  }

  /** A resource's own hooks and header. dbt runs none for an ephemeral model. */
  public static List<Hooks.Template> templates(Resource resource) {
    List<Hooks.Template> templates = new ArrayList<>();
    if (resource.isBuilt()) {
      Map<String, Script.Phase> phases = new LinkedHashMap<>();
      phases.put(Config.PRE_HOOK, Script.Phase.PRE_HOOK);
      phases.put("sql_header", Script.Phase.HEADER);
      phases.put(Config.POST_HOOK, Script.Phase.POST_HOOK);
      phases.forEach(
          (key, phase) ->
              resource
                  .config()
                  .texts(key)
                  .forEach(
                      text -> templates.add(new Hooks.Template(phase, text, resource.location()))));
    }
    if (resource.isBuilt()
        && Stream.of("post_hook", "post-hook")
            .anyMatch(key -> resource.config().get(Config.UNRENDERED + key) != None.NONE)) {
      templates.add(
          new Hooks.Template(Script.Phase.POST_HOOK, Placeholder.UNKNOWN, resource.location()));
    }
    return templates;
  }

  /** Renders templates in a resource's context, from the cache unless they are steered. */
  public static Hooks render(
      Renderer renderer,
      Resource resource,
      List<Hooks.Template> templates,
      @Nullable Steering steering) {
    if (templates.isEmpty()) {
      return Hooks.NONE;
    }
    HookRenderer fresh = new HookRenderer(renderer, resource, steering);
    if (steering != null) {
      return fresh.render(templates);
    }
    String key = Digest.of("dbt hooks", renderer.key(resource), templates.toString());
    Cached cached = renderer.cache().get(key, Cached.class).orElse(null);
    if (cached != null && fresh.lookups.holds(cached.trace())) {
      return cached.hooks();
    }
    Hooks hooks = fresh.render(templates);
    if (fresh.lookups.isRepeatable()) {
      renderer.cache().put(key, new Cached(fresh.lookups.trace(), hooks));
    }
    return hooks;
  }

  private Hooks render(List<Hooks.Template> templates) {
    TableName own = resource.tableName();
    for (Hooks.Template template : templates) {
      Pass full = pass(Pass.Mode.FULL);
      List<Script> found = new ArrayList<>(run(full, template));
      if (full.askedIfIncremental() && resource.materialized().contains("incremental")) {
        found.addAll(run(pass(Pass.Mode.INCREMENTAL), template));
      }
      scripts.addAll(found);
      if (found.stream().anyMatch(script -> script.statement().writes(own))) {
        writing.add(template.text().strip().replaceAll("\\s+", " "));
      }
    }
    return new Hooks(
        List.copyOf(scripts), List.copyOf(writing), List.copyOf(references), List.copyOf(macros));
  }

  private Pass pass(Pass.Mode mode) {
    return new Pass(renderer, resource, mode, lookups).steered(steering).ofHook();
  }

  private List<Script> run(Pass pass, Hooks.Template template) {
    String sql;
    boolean whole = true;
    try {
      sql = pass.evaluation().render(pass.template(template.text(), 1)).text();
    } catch (JinjaException e) {
      sql = Placeholder.UNKNOWN;
      whole = false;
    }
    references.addAll(pass.references());
    for (Macros.Entry macro : pass.scope().called().keySet()) {
      if (renderer.hasNode(macro)) {
        macros.add(renderer.id(macro));
      }
    }
    String variant =
        (pass.isIncrementalRun() ? "incremental" : "")
            + (whole && pass.problems().isEmpty() ? "" : written(template, pass));
    Dialect dialect = renderer.project().target().dialect();
    List<ScriptStatement> statements = new ArrayList<>();
    pass.scripts().forEach(script -> statements.add(script.statement()));
    statements.addAll(
        template.phase() == Script.Phase.FUNCTION
            ? List.of(ScriptReader.routine(resource.tableName(), sql, dialect))
            : ScriptReader.read(sql, dialect).stream().map(HookRenderer::asHook).toList());
    return statements.stream()
        .map(statement -> new Script(template.phase(), statement, variant, template.location()))
        .toList();
  }

  /** A hash of all that a hook which does not render is made from. */
  private static String written(Hooks.Template template, Pass pass) {
    Digest digest = new Digest().add(spaced(template.text())).add(pass.unknownInputs());
    for (Macros.Entry macro : pass.scope().called().keySet()) {
      digest.add(spaced(macro.macro().block().source()));
    }
    return digest.finish();
  }

  /** Nothing reads a hook's result, so a query in one is there for what its functions do. */
  private static ScriptStatement asHook(ScriptStatement statement) {
    return statement.action() == ScriptStatement.Action.READ && statement.text().contains("(")
        ? statement.unknown()
        : statement;
  }

  private static String spaced(String template) {
    return template.replaceAll("\\s+", " ").replace('"', '\'').strip();
  }
}
