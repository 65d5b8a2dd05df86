package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.SourceMap;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.jinja.syntax.Rendered;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Values;
import grainline.sources.Body;
import grainline.sources.Cache;
import grainline.sources.Rendering;
import grainline.sources.Script;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.YamlRenderer;
import grainline.sql.schema.Table;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs a project's templates, first for their config and refs and later for their SQL, and caches
 * both. Thread-safe.
 */
public final class Renderer {
  private static final Body.Upstream NOTHING = Table::unknown;
  private static final List<Pass.Mode> RUN = List.of(Pass.Mode.FULL, Pass.Mode.INCREMENTAL);

  /** What parsing finds: each config() call, each ref and source, and those that it passed by. */
  record Parsed(
      Lookups.Trace trace,
      List<Yaml> configs,
      List<Reference> references,
      List<Reference> latent) {}

  record Cached(Lookups.Trace trace, Rendering rendering) {}

  private final Project project;
  private final Macros macros;
  private final Inputs inputs;
  private final String fingerprint;
  private final Map<?, ?> quoting;
  private final Map<Resource, String> visibleNames = new ConcurrentHashMap<>();
  private final Map<Resource, String> keys = new ConcurrentHashMap<>();

  public Renderer(Project project, Macros macros) {
    this(project, macros, project.inputs());
  }

  /** One that takes the code of resources, and its cache, from other inputs than the project's. */
  public Renderer(Project project, Macros macros, Inputs inputs) {
    this.project = project;
    this.macros = macros;
    this.inputs = inputs;
    quoting = project.quoting();
    fingerprint =
        Digest.of(
            project.label(),
            Printer.repr(project.target().fields()),
            Printer.repr(quoting),
            String.valueOf(project.root().settings().get("dispatch").plain()),
            macros.packageNames().toString(),
            project.layout().missing().keySet().toString());
  }

  public Project project() {
    return project;
  }

  public Macros macros() {
    return macros;
  }

  Cache cache() {
    return inputs.cache();
  }

  /** A resource's code. Throws {@link UncheckedIOException} if its file cannot be read. */
  public String code(Resource resource) {
    String inline = resource.inlineCode();
    return inline != null ? inline : inputs.snapshot().text(resource.location().file());
  }

  /** Where a pass's template starts in its file, or -1 if the file does not hold it as it is. */
  private int offset(Pass pass) {
    String inline = pass.resource().inlineCode();
    if (pass.isSteered() || inline == null) {
      return pass.isSteered() ? -1 : 0;
    }
    String text = inputs.snapshot().text(pass.resource().location().file());
    return text.indexOf(inline) == text.lastIndexOf(inline) ? text.indexOf(inline) : -1;
  }

  private Template template(Pass pass) {
    return pass.template(code(pass.resource()).stripTrailing(), pass.resource().location().line());
  }

  private String key(String step, Resource resource, String state) {
    String inline = resource.inlineCode();
    Resource.Properties properties = resource.properties();
    return Digest.of(
        step,
        fingerprint,
        resource.location().toString(),
        resource.uniqueId(),
        inline != null ? inline : inputs.snapshot().version(resource.location().file()),
        properties.yaml().isNull() ? "" : inputs.snapshot().version(properties.file()),
        state);
  }

  /** Finds a resource's references, and gives it its configuration and its relation. */
  public void configure(Resource resource) {
    resource.setRelation(
        Relation.of(
            project.target(),
            project.target().database(),
            project.target().schema(),
            resource.name(),
            quoting));
    List<Map<Object, Object>> inline = List.of();
    if (resource.kind() != Resource.Kind.SEED && !resource.location().file().endsWith(".js")) {
      Parsed parsed = parse(resource);
      inline = layers(parsed);
      resource.references().addAll(parsed.references());
      resource.latentReferences().addAll(parsed.latent());
    }
    project.configure(resource, inline);
    if (resource.kind() != Resource.Kind.TEST && resource.isEnabled()) {
      new Namer(this, quoting).name(resource);
    }
  }

  private static List<Map<Object, Object>> layers(Parsed parsed) {
    return parsed.configs().stream()
        .map(layer -> Values.asMap(Values.from(layer.plain())))
        .toList();
  }

  /** A resource as it is configured along steered branches. It keeps its relation. */
  public Resource configure(Resource resource, Steering steering) {
    Resource steered = resource.unconfigured();
    steered.setRelation(
        Relation.of(
            project.target(),
            project.target().database(),
            project.target().schema(),
            resource.name(),
            quoting));
    project.configure(
        steered,
        layers(
            parseSql(steered, new Lookups(project, macros, resource.owner(), NOTHING), steering)));
    steered.setRelation(resource.relation());
    return steered;
  }

  private Parsed parse(Resource resource) {
    Lookups lookups = new Lookups(project, macros, resource.owner(), NOTHING);
    String key = key("dbt parse", resource, "");
    Parsed parsed = inputs.cache().get(key, Parsed.class).orElse(null);
    if (parsed != null && lookups.holds(parsed.trace())) {
      return parsed;
    }
    try {
      parsed =
          resource.isPython() ? parsePython(resource, lookups) : parseSql(resource, lookups, null);
    } catch (UncheckedIOException unreadable) {
      // Rendering reports it.
      return new Parsed(lookups.trace(), List.of(), List.of(), List.of());
    }
    if (lookups.isRepeatable()) {
      inputs.cache().put(key, parsed);
    }
    return parsed;
  }

  private Parsed parseSql(Resource resource, Lookups lookups, @Nullable Steering steering) {
    Set<Reference> references = new LinkedHashSet<>();
    List<Yaml> configs = List.of();
    for (Pass.Mode mode : List.of(Pass.Mode.PARSE, Pass.Mode.PARSE_EXECUTING)) {
      Pass pass = new Pass(this, resource, mode, lookups).steered(steering);
      try {
        pass.evaluation().render(template(pass));
        List<Reference> latent = new ArrayList<>(Reference.scan(code(resource), 1));
        pass.references()
            .forEach(taken -> latent.removeIf(other -> other.call().equals(taken.call())));
        return new Parsed(lookups.trace(), pass.configs(), List.copyOf(pass.references()), latent);
      } catch (JinjaException e) {
        // Rendering reports it. What was found so far keeps the model's table-level edges.
        configs = pass.configs().size() > configs.size() ? pass.configs() : configs;
        references.addAll(pass.references());
        if (pass.evaluation().budget().isSpent()) {
          break;
        }
      }
    }
    references.addAll(Reference.scan(code(resource), resource.location().line()));
    return new Parsed(lookups.trace(), configs, List.copyOf(references), List.of());
  }

  /** dbt allows only literals in a Python model's config, so they read the same as Jinja. */
  private Parsed parsePython(Resource resource, Lookups lookups) {
    Inputs.Python python = project.inputs().python(code(resource));
    Pass pass = new Pass(this, resource, Pass.Mode.PARSE, lookups);
    try {
      for (String arguments : python.configs()) {
        pass.evaluation().render(Template.parse("{{ config" + arguments + " }}"));
      }
    } catch (JinjaException e) {
      inputs.note(
          Code.TEMPLATE_ERROR,
          resource.location(),
          "the arguments of dbt.config are not all literals",
          "use literals, as dbt requires");
      lookups.unrepeatable();
    }
    return new Parsed(lookups.trace(), pass.configs(), Reference.scan(python.code(), 1), List.of());
  }

  /** The name that SQL reads a resource by. */
  public String visibleName(Resource resource) {
    String known = visibleNames.get(resource);
    return known != null
        ? known
        : publish(resource, new Namer(this, quoting).visibleName(resource));
  }

  /** Finds many names in parallel. After it, {@link #visibleName} changes nothing for these. */
  public void findVisibleNames(List<Resource> resources) {
    Namer namer = new Namer(this, quoting);
    List<Resource> named =
        resources.stream().filter(resource -> resource.kind() != Resource.Kind.TEST).toList();
    List<Namer.Visible> found = named.parallelStream().map(namer::visibleName).toList();
    for (int i = 0; i < named.size(); i++) {
      visibleNames.put(named.get(i), publish(named.get(i), found.get(i)));
    }
  }

  private String publish(Resource resource, Namer.Visible visible) {
    if (visible.relation() != null) {
      project.registry().alias(visible.relation(), resource);
    }
    return visible.name();
  }

  /** The id of a macro's node. */
  public String id(Macros.Entry entry) {
    return NodeType.MACRO.id(
        project.label()
            + "."
            + (entry.owner().equals(project.root().name()) ? "" : entry.owner() + ".")
            + entry.name());
  }

  /** Whether a macro is the workspace's own, and so has a node. */
  public boolean hasNode(Macros.Entry entry) {
    for (DbtPackage owner : project.layout().packages()) {
      if (owner.name().equals(entry.owner())) {
        return !owner.installed();
      }
    }
    return false;
  }

  /** A hash of all that a resource's SQL depends on, beside what it looks up. */
  public String key(Resource resource) {
    return keys.computeIfAbsent(resource, this::renderingKey);
  }

  private String renderingKey(Resource resource) {
    StringBuilder state =
        new StringBuilder(resource.id())
            .append(resource.relation().text())
            .append(resource.config());
    for (Reference reference : resource.references()) {
      state.append(reference.call());
    }
    return key("dbt render", resource, state.toString());
  }

  /** Whether all that a rendering looked up is unchanged. */
  public boolean holds(Resource resource, Record receipt, Body.Upstream upstream) {
    return receipt instanceof Lookups.Trace trace
        && new Lookups(project, macros, resource.owner(), upstream).holds(trace);
  }

  /** A resource's SQL, from the cache if all that it looked up is unchanged. */
  public Body.Receipted render(Resource resource, Body.Upstream upstream) {
    String key = key(resource);
    Cached cached = inputs.cache().get(key, Cached.class).orElse(null);
    if (cached == null || !holds(resource, cached.trace(), upstream)) {
      Lookups lookups = new Lookups(project, macros, resource.owner(), upstream);
      Rendering rendering = draw(resource, lookups, new ArrayList<>(), RUN, null);
      if (!lookups.isRepeatable()) {
        return new Body.Receipted(rendering, null);
      }
      cached = new Cached(lookups.trace(), rendering);
      inputs.cache().put(key, cached);
    }
    return new Body.Receipted(cached.rendering(), cached.trace());
  }

  /** The macros that a rendering calls, the vars that it reads, and whether any is private. */
  public record Ingredients(List<Macros.Entry> macros, List<Object> vars, boolean readsPrivate) {}

  public Ingredients ingredients(Resource resource, Body.Upstream upstream) {
    List<Macros.Entry> called = new ArrayList<>();
    Lookups lookups = new Lookups(project, macros, resource.owner(), upstream);
    draw(resource, lookups, called, RUN, null);
    return new Ingredients(called, lookups.vars(), lookups.readsPrivateValues());
  }

  /** A resource's SQL as {@code dbt compile} renders it. */
  public Rendering compile(Resource resource, Body.Upstream upstream) {
    return draw(
        resource,
        new Lookups(project, macros, resource.owner(), upstream),
        new ArrayList<>(),
        List.of(Pass.Mode.COMPILE_FULL, Pass.Mode.COMPILE_INCREMENTAL),
        null);
  }

  /** A resource's SQL along steered branches. */
  public Rendering render(Resource resource, Body.Upstream upstream, Steering steering) {
    return draw(
        resource,
        new Lookups(project, macros, resource.owner(), upstream),
        new ArrayList<>(),
        RUN,
        steering);
  }

  private Rendering draw(
      Resource resource,
      Lookups lookups,
      List<Macros.Entry> called,
      List<Pass.Mode> modes,
      @Nullable Steering steering) {
    List<Script> scripts = new ArrayList<>();
    Digest unknownInputs = new Digest();
    String file = resource.location().file();
    List<Rendering.Query> queries = new ArrayList<>();
    Map<String, Diagnostic> problems = new LinkedHashMap<>();
    Map<String, Edge> edges = new LinkedHashMap<>();
    for (Pass.Mode mode : modes) {
      Pass pass = new Pass(this, resource, mode, lookups).steered(steering);
      Diagnostic failure = run(pass, queries);
      scripts.addAll(pass.scripts());
      unknownInputs.add(failure == null && pass.problems().isEmpty() ? "" : pass.unknownInputs());
      for (Diagnostic problem : pass.problems()) {
        problems.merge(
            problem.message(),
            problem,
            (first, next) -> first.reaches(next.severity()) ? first : next);
      }
      if (failure != null) {
        problems.put(failure.message(), failure);
      }
      called.addAll(pass.scope().called().keySet());
      for (Map.Entry<Macros.Entry, Integer> call : pass.scope().called().entrySet()) {
        if (hasNode(call.getKey())) {
          edges.putIfAbsent(
              id(call.getKey()),
              edge(
                  id(call.getKey()),
                  resource,
                  EdgeKind.CALLS,
                  new Location(file, call.getValue())));
        }
      }
      for (Reference reference : pass.references()) {
        Resource late = isDeclared(resource, reference) ? null : lookups.resource(reference);
        if (late != null) {
          edges.putIfAbsent(
              late.id(),
              edge(late.id(), resource, EdgeKind.READS, new Location(file, reference.line())));
        }
      }
      if (failure != null
          || !pass.askedIfIncremental()
          || !resource.materialized().contains("incremental")) {
        break;
      }
    }
    return new Rendering(
        queries,
        List.of(),
        List.copyOf(problems.values()),
        List.copyOf(edges.values()),
        scripts,
        problems.isEmpty() ? "" : unknownInputs.finish());
  }

  private static boolean isDeclared(Resource resource, Reference reference) {
    for (Reference declared : resource.references()) {
      if (declared.name().equals(reference.name()) && declared.call().equals(reference.call())) {
        return true;
      }
    }
    return false;
  }

  private static Edge edge(String from, Resource to, EdgeKind kind, Location location) {
    return new Edge(from, to.id(), kind, new Evidence(location, Strength.PROVED));
  }

  /** Adds the pass's query unless it repeats the first, or gives the reason that there is none. */
  private @Nullable Diagnostic run(Pass pass, List<Rendering.Query> queries) {
    Resource resource = pass.resource();
    String file = resource.location().file();
    try {
      Rendered written = pass.evaluation().render(template(pass));
      Optional<Rendered> whole = pass.withConstants(written);
      whole.ifPresent(named -> pass.excuseProblems());
      Rendered rendered = whole.orElse(written);
      String sql =
          pass.problems().isEmpty() ? rendered.text() : Placeholders.readable(rendered.text());
      if (queries.isEmpty() || !queries.getFirst().sql().equals(sql)) {
        queries.add(
            new Rendering.Query(
                sql,
                file,
                file.endsWith(".json")
                    ? SourceMap.atLine(resource.location().line())
                    : rendered.map().startingAt(sql.equals(rendered.text()) ? offset(pass) : -1)));
      }
      return null;
    } catch (JinjaException e) {
      String help =
          e.isUnsupported()
              ? YamlRenderer.OUR_GAP
              : pass.problems().isEmpty()
                  ? "fix the template"
                  : pass.problems().iterator().next().help();
      return Diagnostic.problem(
          resource.id(),
          e.isUnsupported() ? Code.UNSUPPORTED_JINJA : Code.TEMPLATE_ERROR,
          new Location(file, e.line()),
          (queries.isEmpty() ? "" : "in the incremental run, ") + e.reason(),
          help);
    } catch (UncheckedIOException e) {
      pass.lookups().unrepeatable();
      return Diagnostic.problem(
          resource.id(),
          Code.UNREADABLE_FILE,
          resource.location(),
          "the file cannot be read",
          "check its permissions");
    }
  }
}
