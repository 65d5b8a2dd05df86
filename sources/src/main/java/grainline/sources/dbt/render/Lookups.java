package grainline.sources.dbt.render;

import grainline.core.Digest;
import grainline.io.yaml.Yaml;
import grainline.jinja.library.Operations;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Values;
import grainline.sources.Body;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sql.schema.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a rendering asks of the world outside its own text. Each question is recorded, failed
 * ones too, so that a cached rendering can be checked by asking them again.
 */
final class Lookups {
  /** What can be asked. */
  enum Topic {
    MACRO,
    VAR,
    ENV,
    REF,
    SOURCE,
    RELATION,
    COLUMNS,
    FILE,
    GRAPH,
    CLOCK
  }

  record Question(Topic topic, List<String> terms) {}

  /** Questions, and one digest of all their answers. */
  record Trace(List<Question> questions, String answers) {}

  private final Project project;
  private final Macros macros;
  private final DbtPackage owner;
  private final Body.Upstream upstream;
  private final Set<List<Object>> asked = new HashSet<>();
  private final List<Question> questions = new ArrayList<>();
  private final List<Operations> renderings = new ArrayList<>();
  private boolean repeatable = true;

  Lookups(Project project, Macros macros, DbtPackage owner, Body.Upstream upstream) {
    this.project = project;
    this.macros = macros;
    this.owner = owner;
    this.upstream = upstream;
  }

  private void ask(Topic topic, String... terms) {
    List<String> list = List.of(terms);
    if (asked.add(List.of(topic, list))) {
      questions.add(new Question(topic, list));
    }
  }

  Macros.@Nullable Entry macro(String from, String name) {
    ask(Topic.MACRO, from, name);
    return macros.find(from, name);
  }

  @Nullable Object var(String name) {
    ask(Topic.VAR, name);
    return project.var(owner, name);
  }

  @Nullable String variable(String name) {
    ask(Topic.ENV, name);
    return project.variables().get(name);
  }

  @Nullable Resource resource(Reference reference) {
    ask(
        reference.source() ? Topic.SOURCE : Topic.REF,
        reference.scope(),
        reference.name(),
        reference.version());
    return project.registry().find(reference, owner);
  }

  @Nullable Resource resource(Relation relation) {
    ask(
        Topic.RELATION,
        relation.database().name(),
        relation.schema().name(),
        relation.identifier().name());
    return project.registry().find(relation);
  }

  Table table(Resource resource) {
    ask(Topic.COLUMNS, resource.id());
    return upstream.table(resource.id());
  }

  String seedText(Resource seed) {
    ask(Topic.FILE, seed.location().file());
    return project.inputs().text(seed.location().file());
  }

  /** A resource's entry in YAML. */
  Yaml properties(Resource resource) {
    ask(Topic.FILE, resource.properties().file());
    return resource.properties().yaml();
  }

  Instant now() {
    ask(Topic.CLOCK, "");
    return project.inputs().settings().now();
  }

  /** Every resource, of which a template may read all that {@link GraphView} shows. */
  List<Resource> resources() {
    ask(Topic.GRAPH, "");
    return project.registry().resources();
  }

  /** Notes a use of something that cannot be asked again, such as a file that failed to open. */
  void unrepeatable() {
    repeatable = false;
  }

  /** Adds a rendering whose use of private values counts. */
  void watch(Operations operations) {
    renderings.add(operations);
  }

  /**
   * What a private value steers is not cached. Even a hash of the value could be guessed from, and
   * each reading has to note what its templates ask of it.
   */
  boolean isRepeatable() {
    return repeatable && renderings.stream().noneMatch(Operations::metSymbol);
  }

  /** Whether SQL that dbt compiled from the same templates could hold a private value. */
  boolean readsPrivateValues() {
    return renderings.stream().anyMatch(Operations::metSymbol)
        || questions.stream()
            .anyMatch(
                question ->
                    question.topic() == Topic.ENV
                        && !project.variables().isPublic(question.terms().getFirst()));
  }

  /** The values of the vars that were asked for and are set. */
  List<Object> vars() {
    List<Object> values = new ArrayList<>();
    for (Question question : questions) {
      Object value =
          question.topic() == Topic.VAR ? project.var(owner, question.terms().getFirst()) : null;
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  Trace trace() {
    return new Trace(questions, answers(questions));
  }

  boolean holds(Trace trace) {
    return answers(trace.questions()).equals(trace.answers());
  }

  private String answers(List<Question> all) {
    StringBuilder answers = new StringBuilder();
    for (Question question : all) {
      answers.append(answer(question.topic(), question.terms())).append('\0');
    }
    return Digest.of(answers.toString());
  }

  private String answer(Topic topic, List<String> terms) {
    String first = terms.getFirst();
    return switch (topic) {
      case MACRO -> {
        Macros.Entry entry = macros.find(first, terms.getLast());
        yield entry == null ? "" : entry.macro().file().isEmpty() ? "built in" : entry.digest();
      }
      case VAR ->
          Printer.repr(Objects.requireNonNullElse(project.var(owner, first), new Undefined(first)));
      case ENV -> Printer.repr(Values.from(project.variables().get(first)));
      case REF, SOURCE -> {
        Reference reference =
            new Reference(topic == Topic.SOURCE, first, terms.get(1), terms.get(2), 1);
        Resource found = project.registry().find(reference, owner);
        yield found == null
            ? project.registry().missing("", reference, "").message()
            : describe(found);
      }
      case RELATION ->
          describe(
              project
                  .registry()
                  .find(
                      Relation.of(project.target(), first, terms.get(1), terms.get(2), Map.of())));
      case COLUMNS -> {
        Table table = upstream.table(first);
        StringBuilder columns = new StringBuilder().append(table.open());
        for (Table.Column column : table.columns()) {
          columns.append('\n').append(column.name()).append('\t').append(column.type());
        }
        yield columns.toString();
      }
      case GRAPH -> project.registry().summary(() -> GraphView.digest(project));
      case CLOCK -> project.inputs().settings().now().toString();
      case FILE -> project.inputs().snapshot().version(first);
    };
  }

  private static String describe(@Nullable Resource resource) {
    return resource == null
        ? ""
        : resource.id()
            + " "
            + resource.referenced().text()
            + " "
            + resource.materialized()
            + (resource.kind() == Resource.Kind.SEED ? resource.config() : "");
  }
}
