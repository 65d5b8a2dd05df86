package grainline.sources.dbt;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import grainline.sources.Contribution;
import grainline.sources.DbtGraph;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import grainline.sources.Rendering;
import grainline.sources.Script;
import grainline.sources.dbt.artifacts.Artifacts;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.dbt.render.Hooks;
import grainline.sources.dbt.render.Macros;
import grainline.sources.semantic.Semantics;
import grainline.sources.snowflake.SemanticViews;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns loaded projects into definitions, nodes and edges. */
final class Assembler {
  private final Inputs inputs;
  private final List<LoadedProject> projects;
  private final Ids ids;
  private final List<Definition> definitions = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final List<Definition> tests = new ArrayList<>();
  private final List<ProjectConfig> configs = new ArrayList<>();
  private final List<DbtGraph> graphs = new ArrayList<>();
  private final HookLinker hooks = new HookLinker();
  private final Set<String> claimed = new LinkedHashSet<>();
  private final SemanticViews views = new SemanticViews();
  private final Map<String, Model> models = new HashMap<>();

  /** What a table's definition is made from. */
  record Model(LoadedProject loaded, Resource resource, List<Definition.Stated> tested) {}

  Assembler(Inputs inputs, List<LoadedProject> projects, Ids ids) {
    this.inputs = inputs;
    this.projects = projects;
    this.ids = ids.copy();
  }

  Contribution assemble() {
    Set<String> countedFiles = new HashSet<>();
    Semantics semantics = Semantics.NONE;
    for (LoadedProject loaded : projects) {
      Project project = loaded.project();
      Describer describer = new Describer(loaded);
      GraphBuilder graph = new GraphBuilder(loaded);
      project(loaded);
      TestAssembler generic = new TestAssembler(loaded, ids, graph);
      nodes.addAll(generic.nodes());
      edges.addAll(generic.edges());
      List<Resource> own =
          project.registry().resources().stream().filter(resource -> !resource.isShared()).toList();
      loaded.renderer().findVisibleNames(own);
      hooks.render(loaded, own);
      projectConfig(loaded, describer, graph);
      List<Model> tables = new ArrayList<>();
      Set<Resource> counted = new HashSet<>();
      for (Resource resource : own) {
        if (resource.kind() == Resource.Kind.TEST) {
          singularTest(loaded, describer, resource);
        } else if (resource.isSemanticView()) {
          semanticView(loaded, describer, resource);
        } else {
          Model model = new Model(loaded, resource, generic.constraintsOn(resource));
          tables.add(model);
          hooks.linkCalls(project, resource, edges);
          if (resource.kind() == Resource.Kind.MODEL
              && resource.hasSql()
              && !resource.owner().installed()
              && countedFiles.add(resource.location().file() + " " + resource.uniqueId())) {
            counted.add(resource);
            if (resource.inlineCode() == null) {
              models.put(resource.location().file(), model);
            }
          }
        }
      }
      definitions.addAll(
          tables.parallelStream()
              .map(
                  table ->
                      definition(
                          loaded,
                          describer,
                          table.resource(),
                          table.tested(),
                          counted.contains(table.resource())))
              .toList());
      SemanticReader metrics = new SemanticReader(loaded, describer, ids);
      for (ResourceFinder.Entry exposure : loaded.exposures()) {
        exposure(project, describer, exposure, metrics, graph);
      }
      graph.add(metrics.semantics());
      graphs.add(graph.graph());
      semantics = semantics.and(metrics.semantics());
      edges.addAll(metrics.edges());
      for (ResourceFinder.Entry group : loaded.groups()) {
        nodes.add(entry(project, describer, NodeType.GROUP, group, List.of()));
      }
    }
    nodes.addAll(views.nodes());
    edges.addAll(views.edges());
    views.problems().forEach(inputs::report);
    configs.forEach(config -> config.scripts().forEach(hooks::noteRewrite));
    definitions.forEach(definition -> definition.build().scripts().forEach(hooks::noteRewrite));
    definitions.replaceAll(hooks::withRewrites);
    return new Contribution(
        definitions,
        nodes,
        edges,
        inputs.problems(),
        List.copyOf(claimed),
        semantics.and(views.semantics()),
        tests,
        configs,
        graphs,
        null);
  }

  private void singularTest(LoadedProject loaded, Describer describer, Resource test) {
    nodes.add(describer.node(test));
    link(
        loaded.project(),
        test.owner(),
        test.references(),
        test.location().file(),
        test.id(),
        EdgeKind.TESTS);
    if (!test.owner().installed()) {
      tests.add(definition(loaded, describer, test, List.of(), false));
    }
  }

  private void projectConfig(LoadedProject loaded, Describer describer, GraphBuilder graph) {
    Project project = loaded.project();
    for (Resource function : project.registry().functions()) {
      nodes.add(describer.node(function));
      link(
          project,
          function.owner(),
          function.references(),
          function.location().file(),
          function.id(),
          EdgeKind.READS);
    }
    if (!loaded.fromManifest()) {
      UnitTests unitTests = new UnitTests(loaded, ids, graph);
      nodes.addAll(unitTests.nodes());
      edges.addAll(unitTests.edges());
      Set<String> groups =
          loaded.groups().stream()
              .map(group -> describer.text(group, "name"))
              .collect(Collectors.toSet());
      configs.add(new ProjectSettings(loaded).config(groups, unitTests.tests()));
    }
  }

  /**
   * The model that was assembled from a file, unless the file may also be read as anything else.
   */
  @Nullable Model modelIn(String file) {
    long readings =
        projects.stream()
            .flatMap(loaded -> loaded.project().layout().packages().stream())
            .flatMap(owner -> DbtPackage.KINDS.stream().flatMap(kind -> owner.paths(kind).stream()))
            .filter(folder -> Paths.isUnder(file, folder))
            .count();
    return readings == 1 ? models.get(file) : null;
  }

  private void semanticView(LoadedProject loaded, Describer describer, Resource resource) {
    Rendering rendering = new ModelBody(loaded, resource).render(Table::unknown);
    rendering.problems().forEach(inputs::report);
    edges.addAll(rendering.edges());
    Map<String, String> tables = new LinkedHashMap<>();
    for (Reference reference : resource.references()) {
      Resource parent = loaded.project().registry().find(reference, resource.owner());
      if (parent != null) {
        tables.put(loaded.renderer().visibleName(parent), parent.id());
      }
    }
    views.add(
        describer.node(resource),
        new TableName(tableName(loaded, resource)),
        rendering.queries().stream().findFirst().orElse(null),
        tables);
  }

  private void project(LoadedProject loaded) {
    Project project = loaded.project();
    Artifacts artifacts = loaded.artifacts();
    String file =
        !loaded.fromManifest()
            ? project.root().file()
            : artifacts.path(
                artifacts.manifest().isNull() ? Artifacts.CATALOG : Artifacts.MANIFEST);
    List<Node.Attribute> attributes = new ArrayList<>();
    Describer.add(attributes, "dialect", project.target().dialect().label());
    Describer.add(attributes, "target", loaded.fromManifest() ? "" : project.target().name());
    nodes.add(
        new Node(
            project.id(),
            NodeType.PROJECT,
            project.label(),
            new Location(file, 1),
            "",
            List.of(),
            attributes));
    for (DbtPackage owner : project.layout().packages()) {
      if (!loaded.fromManifest()) {
        claimed.addAll(owner.installFolders());
        claimed.add(owner.targetFolder());
        claimed.addAll(owner.allPaths());
      }
      for (Macros.Entry macro :
          owner.installed()
              ? List.<Macros.Entry>of()
              : loaded.renderer().macros().of(owner.name())) {
        nodes.add(
            new Node(
                loaded.renderer().id(macro),
                NodeType.MACRO,
                macro.name(),
                new Location(macro.macro().file(), macro.macro().block().line())));
      }
    }
  }

  Definition definition(
      LoadedProject loaded,
      Describer describer,
      Resource resource,
      List<Definition.Stated> tested,
      boolean counted) {
    Project project = loaded.project();
    Map<String, Definition.Dependency> dependencies = new LinkedHashMap<>();
    String file = resource.location().file();
    for (Reference reference : resource.references()) {
      Resource parent = project.registry().find(reference, resource.owner());
      if (parent != null && parent.kind() != Resource.Kind.FUNCTION) {
        dependencies.putIfAbsent(
            parent.id(),
            new Definition.Dependency(parent.id(), new Location(file, reference.line())));
      } else if (parent == null && !resource.hasSql()) {
        inputs.report(project.registry().missing(resource.id(), reference, file));
      }
    }
    Hooks rendered = hooks.of(loaded, resource);
    for (String parent : HookLinker.idsOf(project, resource, rendered.references())) {
      dependencies.putIfAbsent(parent, new Definition.Dependency(parent, resource.location()));
    }
    Node node = describer.node(resource);
    List<String> name = tableName(loaded, resource);
    String cased = String.join(".", name);
    if (project.target().dialect() == Dialect.BIGQUERY
        && resource.kind() != Resource.Kind.ANALYSIS
        && !cased.equals(cased.toLowerCase(Locale.ROOT))) {
      node = node.with(Property.CASED_NAME, cased);
    }
    if (!rendered.writing().isEmpty()) {
      node = node.with(Property.WRITING_HOOKS, String.join(", ", rendered.writing()));
    }
    if (rendered.scripts().stream()
        .anyMatch(
            script ->
                script.phase() == Script.Phase.POST_HOOK
                    && script.statement().mayWriteAnywhere())) {
      node = node.with(Property.UNREAD_HOOK, true);
    }
    if (resource.isPython()) {
      inputs.report(
          Diagnostic.problem(
              resource.id(),
              Code.PYTHON_MODEL,
              resource.location(),
              "a Python model is followed by table, not by column",
              "write it in SQL to follow its columns"));
    }
    List<Definition.Stated> constraints = new ArrayList<>(BuildConstraints.of(project, resource));
    constraints.addAll(tested);
    Describer.Columns columns = describer.columns(resource);
    boolean hasBody = resource.hasSql() && !file.endsWith(Artifacts.CATALOG);
    return hooks.withRewrites(
        new Definition(
            node,
            project.id(),
            counted && hasBody,
            new TableName(name),
            project.target().dialect(),
            columns.list(),
            columns.complete(),
            constraints,
            List.copyOf(dependencies.values()),
            hasBody ? new ModelBody(loaded, resource) : null,
            new BuildSettings(loaded.renderer(), resource)
                .config(
                    rendered, HookLinker.idsOf(project, resource, resource.latentReferences()))));
  }

  /** A database that only stands in for an unset one is left out, so that the name matches any. */
  private static List<String> tableName(LoadedProject loaded, Resource resource) {
    if (resource.kind() == Resource.Kind.ANALYSIS || resource.kind() == Resource.Kind.TEST) {
      return List.of("__analysis__", resource.id());
    }
    List<String> parts =
        new ArrayList<>(
            List.of(
                loaded
                    .renderer()
                    .visibleName(resource)
                    .replace("\"", "")
                    .replace("`", "")
                    .split("\\.", -1)));
    if (parts.size() == 3 && loaded.project().isStandIn(parts.getFirst())) {
      parts.removeFirst();
    }
    return parts;
  }

  private void exposure(
      Project project,
      Describer describer,
      ResourceFinder.Entry entry,
      SemanticReader metrics,
      GraphBuilder graph) {
    Config config = new Config();
    project.applySettings(
        entry.owner(),
        "exposures",
        List.of(entry.owner().name(), describer.text(entry, "name")),
        config);
    project.applyProperties(entry.owner(), entry.yaml(), entry.file(), config);
    if (!config.flag("enabled", true)) {
      return;
    }
    List<Node.Attribute> attributes = new ArrayList<>();
    for (String key : List.of("type", "label", "url", "maturity")) {
      Describer.add(attributes, key, describer.text(entry, key));
    }
    attributes.addAll(Property.TAGS.of(config.texts("tags")));
    Node node = entry(project, describer, NodeType.EXPOSURE, entry, attributes);
    nodes.add(node);
    int before = edges.size();
    for (Yaml dependency : entry.yaml().get("depends_on").items()) {
      List<Reference> references = Reference.scan(dependency.text(), dependency.line());
      Location at = new Location(entry.file(), dependency.line());
      if (references.isEmpty() && !metrics.link(dependency.text(), node.id(), at)) {
        inputs.report(
            Diagnostic.problem(
                node.id(),
                Code.UNREAD_DEPENDENCY,
                at,
                "only a plain ref, source or metric is followed, not " + dependency.text(),
                "also list the models behind it"));
      }
      link(project, entry.owner(), references, entry.file(), node.id(), EdgeKind.READS);
    }
    graph.add(
        node,
        entry,
        config,
        Stream.concat(edges.subList(before, edges.size()).stream(), metrics.edges().stream())
            .filter(edge -> edge.to().equals(node.id()))
            .map(Edge::from)
            .toList());
  }

  private Node entry(
      Project project,
      Describer describer,
      NodeType type,
      ResourceFinder.Entry entry,
      List<Node.Attribute> attributes) {
    String name = describer.text(entry, "name");
    return new Node(
        ids.next(project, type, entry.owner(), name),
        type,
        name,
        new Location(entry.file(), entry.yaml().line()),
        describer.text(entry, "description"),
        describer.owners(entry, "dbt " + type.name().toLowerCase(Locale.ROOT)),
        attributes);
  }

  private void link(
      Project project,
      DbtPackage owner,
      List<Reference> references,
      String file,
      String to,
      EdgeKind kind) {
    for (Reference reference : references) {
      Resource parent = project.registry().find(reference, owner);
      if (parent != null) {
        edges.add(
            new Edge(
                parent.id(),
                to,
                kind,
                new Evidence(new Location(file, reference.line()), Strength.DECLARED)));
      } else if (kind == EdgeKind.READS) {
        inputs.report(project.registry().missing(to, reference, file));
      }
    }
  }
}
