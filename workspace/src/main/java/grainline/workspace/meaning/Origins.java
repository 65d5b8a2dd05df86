package grainline.workspace.meaning;

import grainline.graph.Node;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataTypes;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Restates expressions over the columns of the sources, so that those of different models can be
 * compared whatever their aliases are.
 */
final class Origins {
  /** A larger expression is known only as the column that holds it. */
  private static final int MAX_SIZE = 120;

  /** Above the id of any column of one query. */
  private static final int FIRST_ID = 1 << 24;

  private static final String UNION = "union";

  private record Place(String table, Object column) {}

  private final ModelPlans plans;
  private final Map<Place, Scalar> resolved = new HashMap<>();
  private final Map<Place, Column> columns = new HashMap<>();
  private final Map<String, Set<Plan>> repeats = new HashMap<>();

  Origins(ModelPlans plans) {
    this.plans = plans;
  }

  /** The value of a table's column. */
  Scalar of(String table, String name) {
    Place place = new Place(table, name);
    Scalar known = resolved.get(place);
    if (known != null) {
      return known;
    }
    Scalar own = column(place, label(table, name));
    resolved.put(place, own);
    Model model = plans.of(table).orElse(null);
    // A calendar that SQL makes up is as good as a source.
    Scalar value =
        model != null && model.query().scans().isEmpty()
            ? own
            : model == null
                ? plans.original(table).map(original -> of(original, name)).orElse(own)
                : output(model, name).orElse(own);
    resolved.put(place, value);
    return value;
  }

  private Optional<Scalar> output(Model model, String name) {
    return model.query().outputs().stream()
        .filter(output -> output.name().equals(name))
        .findFirst()
        .map(output -> of(model, output.column()))
        .or(
            () -> {
              List<String> starred = model.starred(name);
              return starred.size() == 1
                  ? Optional.of(of(starred.getFirst(), name))
                  : Optional.empty();
            });
  }

  Scalar of(Model model, Scalar scalar) {
    return switch (scalar) {
      case Scalar.Ref ref -> of(model, ref.column());
      case Scalar.Subquery query -> column(new Place(model.node().id(), query), "(select …)");
      default -> Scalars.map(scalar, part -> of(model, part));
    };
  }

  private Scalar of(Model model, Column column) {
    Place place = new Place(model.node().id() + "\n" + model.position(), column);
    Scalar known = resolved.get(place);
    if (known != null) {
      return known;
    }
    Scalar own = column(place, model.node().name() + "." + column.name());
    resolved.put(place, own);
    Definitions.Definition definition = model.definitions().of(column);
    if (definition == null
        || repeats(model).contains(definition.plan())
        || (definition.plan() instanceof Plan.Reference use && tables(use).isEmpty())) {
      return own;
    }
    List<Scalar> values =
        definition.values().stream().map(value -> of(model, value)).distinct().toList();
    Scalar value =
        switch (definition.plan()) {
          case Plan.Scan scan -> of(scan.table().id(), column.name());
          case Plan.SetOperation union ->
              values.size() == 1 ? values.getFirst() : new Scalar.Apply(UNION, "", values);
          case Plan.Unnest unnest -> new Scalar.Apply(unnest.function(), column.name(), values);
          default ->
              values.size() == 1 && !(definition.plan() instanceof Plan.Opaque)
                  ? values.getFirst()
                  : own;
        };
    value = size(value) > MAX_SIZE ? own : value;
    resolved.put(place, value);
    return value;
  }

  /**
   * Whether an expression reads only columns of tables, and none that stands for a part of a query.
   */
  boolean isWhole(Scalar value) {
    Set<Column> read = Scalars.columns(value);
    return columns.entrySet().stream()
        .noneMatch(
            entry ->
                read.contains(entry.getValue()) && !(entry.getKey().column() instanceof String));
  }

  /**
   * A column's value for a person to read. A part of a query is named after its model and column,
   * like the result that it feeds, so there the name would read as if it defined itself.
   */
  Scalar shown(String table, String name) {
    Scalar value = of(table, name);
    Set<Column> parts = new HashSet<>();
    columns.forEach(
        (place, column) -> {
          if (!(place.column() instanceof String)) {
            parts.add(column);
          }
        });
    Scalar merged = withoutRepeatedArms(value, parts);
    return merged instanceof Scalar.Ref ? merged : elided(merged, label(table, name), parts);
  }

  private static Scalar withoutRepeatedArms(Scalar value, Set<Column> parts) {
    Scalar inner = Scalars.map(value, part -> withoutRepeatedArms(part, parts));
    if (!(inner instanceof Scalar.Apply union && union.is(UNION))) {
      return inner;
    }
    Set<String> names = new HashSet<>();
    List<Scalar> arms =
        union.arguments().stream()
            .filter(
                arm ->
                    !(arm instanceof Scalar.Ref ref && parts.contains(ref.column()))
                        || names.add(ref.column().name()))
            .toList();
    return arms.size() == 1 ? arms.getFirst() : new Scalar.Apply(UNION, "", arms);
  }

  private static Scalar elided(Scalar value, String name, Set<Column> parts) {
    return value instanceof Scalar.Ref ref
            && parts.contains(ref.column())
            && ref.column().name().equals(name)
        ? new Scalar.Ref(new Column(ref.column().id(), "…", ref.type()))
        : Scalars.map(value, part -> elided(part, name, parts));
  }

  private String label(String table, String column) {
    return plans.index().graph().node(table).map(Node::name).orElse(table) + "." + column;
  }

  private Scalar column(Place place, String name) {
    return new Scalar.Ref(
        columns.computeIfAbsent(
            place, key -> new Column(FIRST_ID + columns.size(), name, DataTypes.UNKNOWN)));
  }

  private static int size(Scalar scalar) {
    return 1 + Scalars.children(scalar).stream().mapToInt(Origins::size).sum();
  }

  /**
   * The right sides of joins that read a table again, whose columns are not those of its first use.
   */
  private Set<Plan> repeats(Model model) {
    return repeats.computeIfAbsent(
        model.node().id() + "\n" + model.position(),
        key -> {
          Set<Plan> again = Collections.newSetFromMap(new IdentityHashMap<>());
          for (Plan plan : model.definitions().plans()) {
            if (plan instanceof Plan.Join join
                && !Collections.disjoint(tables(join.left()), tables(join.right()))) {
              Plan side = join.right();
              while (!(side instanceof Plan.Reference) && side.inputs().size() == 1) {
                side = side.inputs().getFirst();
              }
              again.addAll(side instanceof Plan.Reference ? List.of(side) : Plans.reachable(side));
            }
          }
          return again;
        });
  }

  private static Set<String> tables(Plan root) {
    return Plans.reachable(root).stream()
        .flatMap(
            plan -> plan instanceof Plan.Scan scan ? Stream.of(scan.table().id()) : Stream.empty())
        .collect(Collectors.toSet());
  }
}
