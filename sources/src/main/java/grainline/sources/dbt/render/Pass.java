package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.io.yaml.Yaml;
import grainline.jinja.library.Modules;
import grainline.jinja.syntax.Evaluation;
import grainline.jinja.syntax.Forks;
import grainline.jinja.syntax.Host;
import grainline.jinja.syntax.Macro;
import grainline.jinja.syntax.Rendered;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import grainline.sources.Script;
import grainline.sources.dbt.project.DataFunctions;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sql.parse.ScriptReader;
import grainline.sql.parse.ScriptStatement;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run through a resource's template, and what it finds. It is the template's host. */
final class Pass implements Host {
  /** Why the template is run. */
  enum Mode {
    /** To find its config and refs, with {@code execute} false, as dbt parses. */
    PARSE,
    /** The same with {@code execute} true, for a template that fails without it. */
    PARSE_EXECUTING,
    /** To call a macro that names a relation. */
    NAME,
    FULL,
    INCREMENTAL,
    /** The two builds as {@code dbt compile} renders them, which templates can tell from a run. */
    COMPILE_FULL,
    COMPILE_INCREMENTAL
  }

  private final Renderer renderer;
  private final Resource resource;
  private final Mode mode;
  private final Lookups lookups;
  private final Evaluation evaluation;
  private final MacroScope scope = new MacroScope(this);
  private final Queries queries = new Queries(this);
  private final Map<String, Diagnostic> problems = new LinkedHashMap<>();
  private final Map<String, Reference> references = new LinkedHashMap<>();
  private final List<Yaml> configs = new ArrayList<>();
  private final List<Script> scripts = new ArrayList<>();
  private final List<String> unknownInputs = new ArrayList<>();
  private @Nullable Steering steering;
  private boolean hook;
  private boolean askedIfIncremental;

  /** Whether something unknown decided a branch, a loop or a table. */
  private boolean guessed;

  private int printed;

  Pass(Renderer renderer, Resource resource, Mode mode, Lookups lookups) {
    this.renderer = renderer;
    this.resource = resource;
    this.mode = mode;
    this.lookups = lookups;
    evaluation = PrivateSql.evaluation(this);
  }

  /** Lets something else make the template's choices, if it is not null. */
  Pass steered(@Nullable Steering by) {
    steering = by;
    return this;
  }

  /** Makes it the pass of a hook, and not of a query. */
  Pass ofHook() {
    hook = true;
    return this;
  }

  /**
   * A package that reports on the project writes all of its graph out in hooks. Rendering that
   * would be most of each refresh, and would show every edit as a change to the package's tables.
   */
  private Object graph() {
    if (hook && resource.owner().installed()) {
      throw new JinjaException("the hook of an installed package reads graph");
    }
    return GraphView.graph(this);
  }

  /** A macro as this pass runs it. Only the workspace's own are steered. */
  Macro steered(Macros.Entry entry) {
    return steering == null || !renderer.hasNode(entry)
        ? entry.macro()
        : steering.rewrite(entry.macro());
  }

  /** Whether its templates are rewritten to take other branches. */
  boolean isSteered() {
    return steering != null;
  }

  Template template(String code, int line) {
    return Template.parse(steering == null ? code : steering.rewrite(code), line);
  }

  Project project() {
    return renderer.project();
  }

  Macros macros() {
    return renderer.macros();
  }

  Resource resource() {
    return resource;
  }

  Lookups lookups() {
    return lookups;
  }

  Evaluation evaluation() {
    return evaluation;
  }

  MacroScope scope() {
    return scope;
  }

  Collection<Diagnostic> problems() {
    return problems.values();
  }

  Collection<Reference> references() {
    return references.values();
  }

  List<Yaml> configs() {
    return configs;
  }

  /** The statements that the template ran. */
  List<Script> scripts() {
    return scripts;
  }

  /** Notes SQL that the template has the warehouse run. */
  void ran(Object sql) {
    if (!isParsing()) {
      Location location = new Location(resource.location().file(), evaluation.line());
      String text = sql instanceof Unknown ? Placeholder.UNKNOWN : Printer.text(sql);
      for (ScriptStatement statement : ScriptReader.read(text, project().target().dialect())) {
        scripts.add(
            new Script(
                Script.Phase.QUERY, statement, isIncrementalRun() ? "incremental" : "", location));
      }
    }
  }

  /** A hash of what has gone into unknown values so far, and of the vars that may have. */
  String unknownInputs() {
    return Digest.of(unknownInputs.toString(), Printer.repr(lookups.vars()));
  }

  boolean isParsing() {
    return mode == Mode.PARSE || mode == Mode.PARSE_EXECUTING;
  }

  boolean askedIfIncremental() {
    return askedIfIncremental;
  }

  /** Whether the model's own table is there already. */
  boolean isIncremental() {
    askedIfIncremental = true;
    return isIncrementalRun();
  }

  boolean isIncrementalRun() {
    return mode == Mode.INCREMENTAL || mode == Mode.COMPILE_INCREMENTAL;
  }

  /** A value that cannot be known here. The problem is reported only if the value is used. */
  Unknown unknown(Code code, String message, String help) {
    Location location = new Location(resource.location().file(), evaluation.line());
    unknownInputs.add(message);
    Runnable report =
        () -> report(Diagnostic.problem(resource.id(), code, location, message, help));
    return new Unknown(
        Placeholder.UNKNOWN,
        () -> {
          report.run();
          guessed = true;
        },
        () -> {
          report.run();
          printed++;
        });
  }

  /** The SQL with its unknowns as constants, if they are no more than text inside its strings. */
  Optional<Rendered> withConstants(Rendered rendered) {
    return guessed || problems.isEmpty()
        ? Optional.empty()
        : UnknownConstants.named(rendered, printed, resource.id(), project().target().dialect());
  }

  /** Makes notes of the problems, which leave nothing of the query's shape in doubt. */
  void excuseProblems() {
    problems.replaceAll((message, problem) -> problem.as(Severity.NOTE, null));
  }

  private void report(Diagnostic problem) {
    problems.putIfAbsent(problem.message(), problem);
  }

  @Override
  public @Nullable Object global(String name) {
    Steering by = steering;
    if (by != null && name.equals(Forks.FUNCTION)) {
      return (Invocable) arguments -> by.choose(this, arguments);
    }
    Object value = scope.global(name);
    return value != null ? value : builtIn(name);
  }

  @Override
  public Object callUndefined(String name, Arguments arguments) {
    Unknown unknown = missingMacro(name);
    for (Object argument : arguments.positional()) {
      if (argument instanceof Collection<?> || argument instanceof Map<?, ?>) {
        // The macro may have changed it, even if the result is never used.
        unknown.use();
      }
    }
    Stream.concat(
            arguments.positional().stream(), new TreeMap<>(arguments.named()).values().stream())
        .filter(argument -> !(argument instanceof Unknown))
        .forEach(argument -> unknownInputs.add(Printer.repr(argument)));
    return unknown;
  }

  Unknown missingMacro(String name) {
    boolean maybePackage = name.contains(".") || !project().layout().missing().isEmpty();
    return unknown(
        Code.MISSING_MACRO,
        "the macro '" + name + "' is not defined",
        maybePackage
            ? "check the name, or run `dbt deps` if a package defines it"
            : "check the name");
  }

  /** dbt's own member of the context, whatever macro overrides it. */
  @Nullable Object builtIn(String name) {
    return switch (name) {
      case "ref", "source", "var", "env_var", "render", "is_incremental" ->
          new ContextFunction(this, name);
      case "function" -> (Invocable) this::function;
      case "results", "schemas", "database_schemas" ->
          resource.name().isEmpty()
              ? unknown(Code.NEEDS_QUERY, name + " is known only after a run", Queries.HELP)
              : null;
      case "statement", "run_query", "load_result", "store_result" ->
          (Invocable) arguments -> queries.call(name, arguments);
      case "config" -> new ConfigObject(this);
      case "adapter" -> new Adapter(this);
      case "this" -> resource.relation();
      case "target" ->
          Values.from(
              steering == null
                  ? project().target().fields()
                  : steering.target(project().target().fields()));
      case "execute" -> mode != Mode.PARSE && mode != Mode.NAME;
      case "model" -> GraphView.node(project(), resource, !isParsing());
      case "graph" -> graph();
      case "schema", "database" -> resource.relation().attribute(name);
      case "project_name" -> project().root().name();
      case "dbt_version" -> "1.11.0";
      case "invocation_id" -> "00000000-0000-0000-0000-000000000000";
      case "thread_id" -> "MainThread";
      case "selected_resources", "pre_hooks", "post_hooks" -> new ArrayList<>();
      case "flags" ->
          Values.from(
              new TreeMap<>(
                  Map.of(
                      "FULL_REFRESH",
                      false,
                      "STORE_FAILURES",
                      false,
                      "EMPTY",
                      false,
                      "WHICH",
                      command())));
      case "invocation_args_dict" ->
          Values.from(
              new TreeMap<>(Map.of("which", command(), "full_refresh", false, "vars", Map.of())));
      case "dbt_metadata_envs" -> new LinkedHashMap<>();
      case "run_started_at" -> Modules.time(lookups.now());
      case "modules" -> new Modules(lookups::now);
      case "builtins", "context", "exceptions", "api" -> new ContextObject(this, name);
      default -> DataFunctions.named(name);
    };
  }

  private Object function(Arguments arguments) {
    Unknown unknown = arguments.unknown();
    boolean scoped = arguments.positional().size() > 1;
    return unknown != null
        ? unknown
        : resolve(
            Reference.function(
                scoped ? arguments.text(0, "package") : "",
                arguments.text(scoped ? 1 : 0, "name"),
                evaluation.line()));
  }

  private String command() {
    return mode == Mode.COMPILE_FULL || mode == Mode.COMPILE_INCREMENTAL ? "compile" : "run";
  }

  /** The value of a ref or source. */
  Object resolve(Reference reference) {
    if (reference.call().toLowerCase(Locale.ROOT).contains(Placeholder.UNKNOWN)) {
      // The name was built from an unknown, which has been reported.
      return unknownRelation();
    }
    references.putIfAbsent(reference.call(), reference);
    if (isParsing()) {
      return Relation.of(
          project().target(),
          project().target().database(),
          project().target().schema(),
          reference.name(),
          Map.of());
    }
    Resource found = lookups.resource(reference);
    if (found != null) {
      return found.referenced();
    }
    guessed = true;
    report(project().registry().missing(resource.id(), reference, resource.location().file()));
    return unknownRelation();
  }

  private Relation unknownRelation() {
    return Relation.of(
        project().target(), "", "", Placeholder.UNKNOWN, Map.of("identifier", false));
  }
}
