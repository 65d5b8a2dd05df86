package grainline.compiler.semantic;

import grainline.core.Address;
import grainline.core.Location;
import grainline.graph.EdgeKind;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a metric is made of, down to the columns of tables, as far as it can be resolved. */
public final class Ingredients {
  /** The words of a line that holds a filter. */
  private static final String FILTERS = " counts only rows where ";

  static final String CIRCULAR = " is computed from itself";
  private static final int DEEPEST = 40;

  /** A column that is used. It is "" where only the table's rows are. */
  public record Use(String table, String column, EdgeKind kind, Location location) {}

  /** One line of the definition, over the columns of tables. */
  public record Line(String text, Location location, String condition) {}

  /** An aggregate that the metric is computed from, which may be the metric itself. */
  public record Leaf(Metric metric, Calculation.Simple simple) {}

  /** Something that was not understood, or that is {@code missing}. */
  public record Fault(String reason, boolean missing, Location location) {}

  private final Layer layer;
  private final boolean deep;
  private final Deque<String> open = new ArrayDeque<>();
  private final Set<Use> uses = new LinkedHashSet<>();
  private final Set<Line> lines = new LinkedHashSet<>();
  private final Set<Leaf> leaves = new LinkedHashSet<>();
  private final List<Calculation.Simple> grouped = new ArrayList<>();
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Map<String, Location> parents = new LinkedHashMap<>();

  private Ingredients(Layer layer, boolean deep) {
    this.layer = layer;
    this.deep = deep;
  }

  /** What the metric itself adds to the metrics that it is computed from. */
  public static Ingredients own(Layer layer, Metric metric) {
    return new Ingredients(layer, false).add(metric, List.of(), true);
  }

  /** The same, with all that those metrics are made of. */
  public static Ingredients all(Layer layer, Metric metric) {
    return new Ingredients(layer, true).add(metric, List.of(), true);
  }

  /** What one field of a semantic model is made of. */
  static Ingredients of(Layer layer, SemanticModel model, String name, Formula formula) {
    Resolver resolver = new Resolver(layer, model, "");
    Formula value =
        formula.overFields() && name.matches("\\w+")
            ? Formula.ofFields(Resolver.MARK + name, formula.location())
            : formula;
    Ingredients found = new Ingredients(layer, false);
    found.attempt(
        formula.location(),
        List.of(model.id()),
        () -> found.use(resolver, value, EdgeKind.TRANSFORM));
    return found;
  }

  public List<Use> uses() {
    return List.copyOf(uses);
  }

  public List<Line> lines() {
    return List.copyOf(lines);
  }

  /** Its filters, over columns. */
  public List<String> conditions() {
    return lines.stream().map(Line::condition).filter(condition -> !condition.isEmpty()).toList();
  }

  public List<Leaf> leaves() {
    return List.copyOf(leaves);
  }

  /**
   * The names that all of its aggregates can be grouped by. A conversion is grouped as its base.
   */
  public List<String> dimensions() {
    List<List<String>> each =
        grouped.stream().map(simple -> new Resolver(layer, simple).dimensions()).toList();
    return each.isEmpty()
        ? List.of()
        : each.getFirst().stream()
            .filter(name -> each.stream().allMatch(names -> names.contains(name)))
            .toList();
  }

  public List<Fault> faults() {
    return List.copyOf(faults);
  }

  /** The ids of the metrics and semantic models that it names, and where. */
  public Map<String, Location> parents() {
    return parents;
  }

  /** Where the work fails, any column of these models may be used. */
  private void attempt(Location at, List<String> models, Runnable work) {
    try {
      work.run();
    } catch (Refused refused) {
      faults.add(new Fault(refused.reason(), refused.isMissing(), at));
      models.stream()
          .map(layer::findModel)
          .filter(Objects::nonNull)
          .forEach(
              home -> {
                parents.putIfAbsent(home.id(), at);
                for (SemanticModel model :
                    refused.isMissing() ? List.<SemanticModel>of() : inReach(home)) {
                  uses.add(new Use(model.rows().id(), Address.ANY_COLUMN, EdgeKind.UNKNOWN, at));
                }
              });
    }
  }

  /** Entities lead only to unique keys. SQL may name any table of its layer. */
  private List<SemanticModel> inReach(SemanticModel home) {
    return home.entities().isEmpty()
        ? layer.modelsIn(home.layer())
        : layer.paths(home).stream().map(path -> layer.end(home, path)).toList();
  }

  private Ingredients add(Metric metric, List<Formula> inherited, boolean told) {
    Location at = metric.node().location();
    String key = metric.id() + " " + metric.name();
    boolean measure =
        metric.calculation() instanceof Calculation.Simple && metric.filters().isEmpty();
    if (!measure && (open.contains(key) || open.size() > DEEPEST)) {
      faults.add(new Fault(metric.name() + CIRCULAR, true, at));
      return this;
    }
    open.push(key);
    int before = faults.size();
    List<Formula> filters = new ArrayList<>(inherited);
    filters.addAll(told ? metric.filters() : List.of());
    List<String> models =
        switch (metric.calculation()) {
          case Calculation.Simple simple -> List.of(simple.model());
          case Calculation.Opaque opaque -> opaque.models();
          case Calculation.Expression sql ->
              sql.model().isEmpty()
                  ? layer.modelsIn(metric.layer()).stream().map(SemanticModel::id).toList()
                  : List.of(sql.model());
          default -> List.of();
        };
    if (told || !filters.isEmpty()) {
      attempt(at, models, () -> calculation(metric, filters, told));
    }
    if (told && faults.size() > before) {
      // What could not be resolved stands as it is written, so that an edit of it still shows.
      line(metric.name() + " is written as " + Wording.written(metric), at);
    }
    open.pop();
    return this;
  }

  private void line(String text, Location at) {
    lines.add(new Line(Wording.tidy(text), at, ""));
  }

  private void filter(Metric metric, String condition, Location at) {
    lines.add(
        new Line(Wording.tidy(metric.name() + FILTERS + condition), at, Wording.tidy(condition)));
  }

  private void calculation(Metric metric, List<Formula> filters, boolean told) {
    Location at = metric.node().location();
    Calculation calculation = Lowering.of(layer, metric);
    if (calculation instanceof Calculation.Opaque opaque) {
      throw new Refused(opaque.reason());
    }
    if (calculation instanceof Calculation.Simple simple) {
      simple(metric, simple, filters, told);
      return;
    }
    if (told) {
      line(metric.name() + " = " + Wording.of(calculation), at);
      if (calculation instanceof Calculation.Cumulative
          || calculation.inputs().stream().anyMatch(Calculation.Input::isOffset)) {
        spine(metric);
      }
    }
    for (Calculation.Input input : calculation.inputs()) {
      attempt(input.location(), List.of(), () -> input(metric, calculation, input, filters, told));
    }
  }

  private void input(
      Metric metric,
      Calculation calculation,
      Calculation.Input input,
      List<Formula> filters,
      boolean told) {
    Metric named = layer.input(metric, input);
    boolean converted =
        calculation instanceof Calculation.Conversion conversion
            && !input.equals(conversion.base());
    List<Formula> passed = new ArrayList<>(converted ? List.of() : filters);
    passed.addAll(told ? input.filters() : List.of());
    if (told && input.measure() == null) {
      parents.putIfAbsent(named.id(), input.location());
    }
    int before = grouped.size();
    add(named, passed, told && (deep || input.measure() != null));
    grouped.subList(converted ? before : grouped.size(), grouped.size()).clear();
    if (told
        && calculation instanceof Calculation.Conversion conversion
        && named.calculation() instanceof Calculation.Simple simple) {
      Resolver resolver = new Resolver(layer, simple);
      List<String> names = new ArrayList<>(List.of(conversion.entity()));
      conversion
          .constants()
          .forEach(constant -> names.add(converted ? constant.converted() : constant.base()));
      for (String name : names) {
        line(
            named.name()
                + " is matched on "
                + use(resolver, resolver.named(name, input.location()), EdgeKind.JOIN),
            input.location());
      }
    }
  }

  private void spine(Metric metric) {
    for (Metric.Spine spine : metric.spines()) {
      uses.add(
          new Use(
              spine.rows().id(),
              spine.column().toLowerCase(Locale.ROOT),
              EdgeKind.JOIN,
              spine.rows().location()));
    }
  }

  private void simple(
      Metric metric, Calculation.Simple simple, List<Formula> filters, boolean told) {
    Resolver resolver = new Resolver(layer, simple);
    Location at = simple.value().location();
    if (told) {
      leaves.add(new Leaf(metric, simple));
      grouped.add(simple);
      parents.putIfAbsent(simple.model(), at);
      int before = uses.size();
      String value = use(resolver, simple.value(), EdgeKind.AGGREGATE);
      if (uses.size() == before) {
        uses.add(new Use(resolver.home().rows().id(), "", EdgeKind.AGGREGATE, at));
      }
      line(
          metric.name()
              + " = "
              + Wording.of(simple, value)
              + " over "
              + Wording.table(resolver.home()),
          at);
      if (!simple.time().isEmpty()) {
        Term time = resolver.named(Resolver.METRIC_TIME, at);
        line(
            metric.name() + " is dated by " + use(resolver, time, EdgeKind.GROUP),
            resolver.timeDimension().value().location());
      }
      if (simple.everyPeriod()) {
        spine(metric);
      }
      Calculation.NonAdditive balance = simple.nonAdditive();
      if (balance != null) {
        Function<String, String> column =
            name -> use(resolver, resolver.named(name, at), EdgeKind.FILTER);
        line(
            metric.name()
                + " counts only the "
                + (balance.last() ? "last " : "first ")
                + column.apply(balance.dimension())
                + " of a period"
                + balance.entities().stream()
                    .map(column)
                    .map(name -> ", for each " + name)
                    .collect(Collectors.joining()),
            at);
      }
    }
    for (Formula filter : filters) {
      attempt(
          filter.location(),
          List.of(simple.model()),
          () -> filter(metric, use(resolver, filter, EdgeKind.FILTER), filter.location()));
    }
  }

  private String use(Resolver resolver, Formula formula, EdgeKind kind) {
    if (Resolver.parse(formula.text(), resolver.home().dialect()).hasSubquery()) {
      faults.add(new Fault("the tables of a subquery are not followed", false, formula.location()));
    }
    return use(resolver, resolver.term(formula), kind);
  }

  /** Notes the columns of a term, and gives it in words. */
  private String use(Resolver resolver, Term term, EdgeKind kind) {
    return term.sql(
        field -> {
          for (Hop hop : field.path()) {
            hop(hop);
            hop.origin().forEach(formula -> columns(resolver.home(), formula, EdgeKind.JOIN));
          }
          String text = field.value().text();
          if (field.path().isEmpty() || layer.metric(field.path().getLast().to()) == null) {
            SemanticModel owner = layer.end(resolver.home(), field.path());
            columns(owner, field.value(), kind);
            text = Wording.field(field, owner, term.isOneField());
          }
          return text;
        });
  }

  private void hop(Hop hop) {
    SemanticModel from = layer.model(hop.from());
    Location at = hop.left().getFirst().location();
    hop.left().forEach(formula -> columns(from, formula, EdgeKind.JOIN));
    parents.putIfAbsent(hop.to(), at);
    Metric metric = layer.metric(hop.to());
    if (metric != null) {
      line(from.name() + " joins " + metric.name() + " for each " + hop.entity(), at);
      Ingredients inner = new Ingredients(layer, true);
      inner.open.addAll(open);
      for (Leaf leaf : inner.add(metric, List.of(), true).leaves) {
        Resolver resolver = new Resolver(layer, leaf.simple());
        use(resolver, resolver.named(hop.entity(), at), EdgeKind.JOIN);
      }
      if (deep) {
        lines.addAll(inner.lines);
        uses.addAll(inner.uses);
      }
      return;
    }
    SemanticModel to = layer.model(hop.to());
    Stream.concat(hop.right().stream(), hop.validity().stream())
        .forEach(formula -> columns(to, formula, EdgeKind.JOIN));
    line(Wording.of(hop, from, to), at);
  }

  private void columns(SemanticModel model, Formula formula, EdgeKind kind) {
    Table table = layer.table(model);
    List<String> known = table.columns().stream().map(Table.Column::name).toList();
    for (Expr.Ref ref : Resolver.parse(formula.text(), model.dialect()).names(model.dialect())) {
      boolean qualified =
          ref.parts().size() > 1
              && !known.contains(ref.parts().getFirst().in(model.dialect()))
              && Set.copyOf(List.of(model.name(), Wording.table(model)))
                  .contains(ref.parts().getFirst().lower());
      String column = ref.parts().get(qualified ? 1 : 0).in(model.dialect());
      if (known.contains(column) || table.open()) {
        uses.add(new Use(model.rows().id(), column, kind, formula.location()));
      } else {
        faults.add(
            new Fault(Wording.table(model) + " has no column " + column, true, formula.location()));
      }
    }
  }
}
