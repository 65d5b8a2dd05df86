package grainline.sources.dbt;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.SourceMap;
import grainline.graph.Walk;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.Printer;
import grainline.sources.Body;
import grainline.sources.Branching;
import grainline.sources.Branching.Variant;
import grainline.sources.BuildConfig;
import grainline.sources.Cache;
import grainline.sources.Rendering;
import grainline.sources.dbt.artifacts.Artifacts;
import grainline.sources.dbt.artifacts.CompiledSql;
import grainline.sources.dbt.project.DataFunctions;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.render.HookRenderer;
import grainline.sources.dbt.render.Hooks;
import grainline.sources.dbt.render.Macros;
import grainline.sources.dbt.render.Renderer;
import grainline.sources.dbt.render.Steering;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A resource's SQL: our rendering, or dbt's compiled SQL where ours is partial and that is fresh.
 */
record ModelBody(LoadedProject loaded, Resource resource)
    implements Body.Repeatable, Body.Editable, Branching {
  @Override
  public Optional<Body> withFile(String text) {
    if (loaded.fromManifest() || resource.inlineCode() != null) {
      return Optional.empty();
    }
    Snapshot file = MemorySnapshot.of(resource.location().file(), text);
    Inputs inputs = new Inputs(file, loaded.project().inputs().settings(), Cache.NONE);
    return Optional.of(new ModelBody(loaded.over(inputs), resource));
  }

  @Override
  public String key() {
    return loaded.fromManifest() ? "" : loaded.renderer().key(resource);
  }

  @Override
  public boolean holds(Record receipt, Upstream upstream) {
    return loaded.renderer().holds(resource, receipt, upstream);
  }

  @Override
  public Receipted renderWithReceipt(Upstream upstream) {
    if (loaded.fromManifest()) {
      return new Receipted(built(fromManifest(upstream)), null);
    }
    Receipted ours = loaded.renderer().render(resource, upstream);
    // What stands in for a partial rendering depends on the artifacts, which no receipt lists.
    return ours.rendering().problems().isEmpty()
        ? new Receipted(built(ours.rendering()), ours.receipt())
        : new Receipted(built(fixed(ours.rendering(), upstream)), null);
  }

  @Override
  public Variant variant(Map<String, String> choices, Upstream upstream) {
    if (loaded.fromManifest()) {
      return new Variant(render(upstream), BuildConfig.NONE, List.of());
    }
    Renderer renderer = loaded.renderer();
    Steering steering = new Steering(choices);
    Resource steered = renderer.configure(resource, steering);
    Rendering rendering = built(renderer.render(steered, upstream, steering));
    Hooks hooks = HookRenderer.render(renderer, steered, HookRenderer.templates(steered), steering);
    return new Variant(
        rendering,
        steered.isEnabled()
            ? new BuildSettings(renderer, steered).config(hooks, List.of())
            : BuildConfig.NONE,
        steering.alternatives(loaded.project().target().name()));
  }

  private Rendering built(Rendering rendering) {
    return rendering.with(
        rendering.queries(), BuildConstraints.addedColumns(resource), rendering.problems());
  }

  /** The bodies as {@code dbt compile} writes them, before it adds the CTEs of ephemeral models. */
  List<Rendering.Query> compile(Upstream upstream) {
    Rendering ours = loaded.renderer().compile(resource, upstream);
    return (ours.problems().isEmpty() && !loaded.fromManifest() ? ours : render(upstream))
        .queries();
  }

  private Yaml node(Resource of) {
    return loaded
        .artifacts()
        .manifest()
        .get(of.kind() == Resource.Kind.SOURCE ? "sources" : "nodes")
        .get(of.uniqueId());
  }

  private String compiled() {
    Yaml node = loaded.fromManifest() ? resource.properties().yaml() : node(resource);
    return CompiledSql.withoutEphemerals(loaded.artifacts().compiled(node), node);
  }

  private Rendering fromManifest(Upstream upstream) {
    Location location = resource.location();
    String sql = compiled();
    if (!sql.isBlank()) {
      return new Rendering(
          List.of(new Rendering.Query(sql, location.file(), SourceMap.atLine(location.line()))),
          List.of(),
          List.of(),
          List.of());
    }
    String code = loaded.renderer().code(resource);
    if (!code.isBlank() && !code.equals("--placeholder--")) {
      return loaded.renderer().render(resource, upstream).rendering();
    }
    return new Rendering(
        List.of(),
        List.of(),
        List.of(
            Diagnostic.problem(
                resource.id(),
                Code.NO_SQL,
                location,
                "the manifest has no SQL for it",
                "write the manifest with `dbt compile`, or index the project's source")),
        List.of());
  }

  private Rendering fixed(Rendering ours, Upstream upstream) {
    if (compiled().isBlank() || ours.problems().getFirst().code() == Code.UNREADABLE_FILE) {
      return ours;
    }
    Renderer.Ingredients used = loaded.renderer().ingredients(resource, upstream);
    // A template that skips its query when it is only compiled leaves other SQL than it runs.
    if (ours.problems().stream().anyMatch(problem -> problem.code() == Code.MISSING_REF)
        || loaded.renderer().compile(resource, upstream).problems().isEmpty()) {
      return ours;
    }
    // dbt wrote the true values of its variables, and of its queries, into that SQL.
    if (used.readsPrivate()
        || ours.problems().stream().anyMatch(problem -> problem.code() == Code.MISSING_VAR)
        || loaded
            .project()
            .inputs()
            .snapshot()
            .isWithheld(loaded.artifacts().path(Artifacts.MANIFEST))) {
      return ours;
    }
    if (!isFresh(used) || !showsVars(ours, used)) {
      List<Diagnostic> problems =
          ours.problems().stream()
              .map(
                  problem ->
                      Diagnostic.problem(
                          problem.node(),
                          problem.code(),
                          problem.location(),
                          problem.message()
                              + "; the manifest's SQL is not used, as it was compiled from other code or vars",
                          problem.help()))
              .toList();
      return ours.with(ours.queries(), List.of(), problems);
    }
    // The manifest may have been compiled for another target.
    Map<String, String> names = new HashMap<>();
    for (Resource named : Stream.concat(Stream.of(resource), parents(resource).stream()).toList()) {
      String theirs = node(named).get("relation_name").text();
      if (!theirs.isEmpty()) {
        names.put(theirs, named.referenced().text());
      }
    }
    return ours.with(
        List.of(
            CompiledSql.located(
                CompiledSql.renamed(compiled(), names),
                loaded.renderer().code(resource),
                resource.location())),
        List.of(),
        List.of());
  }

  private List<Resource> parents(Resource of) {
    List<Resource> parents = new ArrayList<>();
    for (Reference reference : of.references()) {
      Resource parent = loaded.project().registry().find(reference, of.owner());
      if (parent != null) {
        parents.add(parent);
      }
    }
    return parents;
  }

  /**
   * Whether the manifest was compiled from this code, these macros and these ancestors, whose
   * columns and rows it may have read.
   */
  private boolean isFresh(Renderer.Ingredients used) {
    for (Macros.Entry macro : used.macros()) {
      String theirs =
          loaded
              .artifacts()
              .manifest()
              .get("macros")
              .get("macro." + macro.owner() + "." + macro.name())
              .get("macro_sql")
              .text();
      if (!sameCode(theirs, macro.macro().block().source())) {
        return false;
      }
    }
    return Walk.reach(List.of(resource), next -> parents(next).stream()).stream()
        .allMatch(this::isUnchanged);
  }

  /**
   * A manifest does not record vars, but each value that our SQL shows must show in its SQL too.
   */
  private boolean showsVars(Rendering ours, Renderer.Ingredients used) {
    if (!used.vars().isEmpty() && !loaded.project().inputs().settings().vars().isBlank()) {
      return false;
    }
    String sql = ours.queries().isEmpty() ? "" : ours.queries().getFirst().sql();
    String theirs = compiled();
    return used.vars().stream()
        .flatMap(value -> value instanceof List<?> items ? items.stream() : Stream.of(value))
        .map(Printer::text)
        .allMatch(text -> !sql.contains(text) || theirs.contains(text));
  }

  private boolean isUnchanged(Resource of) {
    Yaml node = node(of);
    if (node.isNull() || of.kind() == Resource.Kind.SOURCE) {
      return !node.isNull();
    }
    try {
      String code = loaded.renderer().code(of);
      String checksum = node.get("checksum").get("checksum").text();
      // dbt keeps no hash of a large seed.
      return (of.kind() == Resource.Kind.SEED
              && node.get("checksum").get("name").text().equals("path"))
          || sameCode(node.get("raw_code").text(), code)
          || Stream.of(
                  code.strip(),
                  code,
                  code.strip().replace("\n", "\r\n"),
                  code.strip().replaceAll("\\s+", " "))
              .anyMatch(form -> DataFunctions.hash("SHA-256", form).equals(checksum));
    } catch (UncheckedIOException unreadable) {
      return false;
    }
  }

  private static boolean sameCode(String theirs, String ours) {
    return theirs.replace("\r\n", "\n").strip().equals(ours.strip());
  }
}
