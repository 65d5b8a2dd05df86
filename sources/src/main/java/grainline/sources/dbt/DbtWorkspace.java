package grainline.sources.dbt;

import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Body;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.Settings;
import grainline.sources.dbt.artifacts.Artifacts;
import grainline.sources.dbt.artifacts.CompiledSql;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Layout;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.render.GenericTests;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The dbt projects of one snapshot, loaded. */
public final class DbtWorkspace {
  private final Inputs inputs;
  private final List<LoadedProject> projects = new ArrayList<>();
  private final Ids ids = new Ids();
  private final Set<String> labels = new HashSet<>();

  private DbtWorkspace(Inputs inputs) {
    this.inputs = inputs;
  }

  public static DbtWorkspace open(Snapshot snapshot, Settings settings, Cache cache) {
    DbtWorkspace workspace = new DbtWorkspace(new Inputs(snapshot, settings, cache));
    workspace.load();
    return workspace;
  }

  private void load() {
    List<Artifacts> found = Artifacts.discover(inputs);
    List<Artifacts> alone = new ArrayList<>(found);
    List<Layout> layouts = Layout.discover(inputs);
    for (Layout layout : layouts) {
      DbtPackage root = layout.root();
      Artifacts artifacts =
          found.stream()
              .filter(candidate -> candidate.folder().equals(root.targetFolder()))
              .findFirst()
              .or(() -> found.stream().filter(candidate -> candidate.isOf(root.name())).findFirst())
              .orElseGet(() -> new Artifacts(inputs, root.targetFolder()));
      alone.removeIf(
          candidate ->
              candidate.folder().equals(root.targetFolder())
                  || layout.packages().stream().anyMatch(owner -> candidate.isOf(owner.name())));
      Project project =
          new Project(
              inputs,
              layout,
              label(root.name(), root.folder()),
              artifacts.metadata().get("adapter_type").text());
      projects.add(LoadedProject.fromSource(project, artifacts, ids));
    }
    for (Artifacts artifacts : alone) {
      boolean fixture =
          !layouts.isEmpty()
              && ("/" + artifacts.folder() + "/").matches(".*/(tests?|fixtures?|test_?data)/.*");
      if (!fixture && (!artifacts.manifest().isNull() || !artifacts.catalog().isNull())) {
        projects.add(
            ManifestProject.load(inputs, artifacts, name -> label(name, artifacts.folder()), ids));
      }
    }
    List<Project> all = projects.stream().map(LoadedProject::project).toList();
    all.forEach(project -> project.registry().meet(all));
  }

  private String label(String name, String folder) {
    return labels.add(name) ? name : name + "@" + folder.replace('.', '_');
  }

  public Contribution contribution() {
    Assembler assembler = new Assembler(inputs, projects, ids);
    Contribution found = assembler.assemble();
    return found.with(found.definitions(), new ModelEdits(inputs, assembler, found));
  }

  /**
   * Unsaved text as a model, with its refs and macros. Empty if there is no project.
   *
   * @param path the file that it would be saved as, or "". A model's own path gives the draft that
   *     model's id and configuration. With no path, the project is the one that defines the most of
   *     its refs.
   */
  public Optional<Definition> draft(String path, String text) {
    List<Reference> references = Reference.scan(text, 1);
    return projects.stream()
        .max(Comparator.comparingLong(loaded -> fit(loaded.project(), path, references)))
        .map(loaded -> draft(loaded, path, text));
  }

  private static long fit(Project project, String path, List<Reference> references) {
    long depth =
        path.isEmpty()
            ? 0
            : project.layout().packages().stream()
                .filter(owner -> Paths.isUnder(path, owner.folder()))
                .mapToInt(owner -> owner.folder().length() + 1)
                .max()
                .orElse(0);
    return (depth << 32)
        + references.stream()
            .filter(reference -> project.registry().find(reference, project.root()) != null)
            .count();
  }

  private Definition draft(LoadedProject loaded, String path, String text) {
    Project project = loaded.project();
    Resource saved =
        project.registry().resources().stream()
            .filter(
                resource ->
                    resource.kind() == Resource.Kind.MODEL
                        && resource.location().file().equals(path))
            .findFirst()
            .orElse(null);
    String name = saved != null ? saved.name() : path.isEmpty() ? "draft" : Paths.stem(path);
    Resource draft =
        new Resource(
            Resource.Kind.MODEL,
            saved != null ? saved.owner() : project.root(),
            name,
            new Location(path.isEmpty() ? "<sql>" : path, 1),
            saved != null ? saved.fqn() : List.of(project.root().name(), name));
    draft.setInlineCode(text);
    draft.setId(saved != null ? saved.id() : NodeType.QUERY.id(project.label() + ".draft"));
    if (saved != null) {
      draft.describe(saved.properties());
      draft.setVersion(saved.version(), saved.isLatest());
    }
    loaded.renderer().configure(draft);
    List<Definition.Stated> deferredFragments = new ArrayList<>();
    GenericTests testMacros = TestConstraints.macros(loaded);
    for (DataTest test : DataTest.declared(project, draft)) {
      new TestConstraints(project, test)
          .constraints(testMacros)
          .forEach(
              constraint ->
                  deferredFragments.add(new Definition.Stated(constraint, test.location())));
    }
    LoadedProject fromText =
        new LoadedProject(
            loaded.renderer(),
            loaded.artifacts(),
            false,
            List.of(),
            List.of(),
            loaded.groups(),
            List.of(),
            List.of(),
            List.of());
    return new Assembler(inputs, projects, ids)
        .definition(fromText, new Describer(loaded), draft, deferredFragments, false);
  }

  /**
   * What {@code dbt compile} writes for a full build: the rendering with a CTE for each ephemeral
   * model. Empty if it does not render.
   */
  public Optional<String> compiledSql(String id, Body.Upstream upstream) {
    return compiledSql(id, upstream, false);
  }

  /**
   * The same, or with {@code incremental} what it writes once an incremental model's table exists.
   */
  public Optional<String> compiledSql(String id, Body.Upstream upstream, boolean incremental) {
    for (LoadedProject loaded : projects) {
      for (Resource resource : loaded.project().registry().resources()) {
        if (resource.id().equals(id) && resource.hasSql()) {
          return sql(loaded, resource, upstream, incremental)
              .map(sql -> withEphemerals(sql, loaded, resource, upstream));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<String> sql(
      LoadedProject loaded, Resource resource, Body.Upstream upstream, boolean incremental) {
    List<Rendering.Query> bodies = new ModelBody(loaded, resource).compile(upstream);
    return bodies.isEmpty()
        ? Optional.empty()
        : Optional.of((incremental ? bodies.getLast() : bodies.getFirst()).sql());
  }

  private static String withEphemerals(
      String sql, LoadedProject loaded, Resource resource, Body.Upstream upstream) {
    List<String> ctes = new ArrayList<>();
    addEphemerals(loaded, resource, upstream, new HashSet<>(), ctes);
    return CompiledSql.withCtes(sql, ctes);
  }

  private static void addEphemerals(
      LoadedProject loaded,
      Resource resource,
      Body.Upstream upstream,
      Set<String> seen,
      List<String> ctes) {
    for (Reference reference : resource.references()) {
      Resource parent = loaded.project().registry().find(reference, resource.owner());
      if (parent != null && parent.isEphemeral() && seen.add(parent.id())) {
        addEphemerals(loaded, parent, upstream, seen, ctes);
        ctes.add(
            parent.referenced().text()
                + " as (\n"
                + sql(loaded, parent, upstream, false).orElse(Placeholder.UNKNOWN)
                + "\n)");
      }
    }
  }
}
