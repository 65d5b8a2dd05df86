package grainline.workspace.meaning;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sql.identity.RowIdentity;
import grainline.sql.identity.Subject;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.Placeholder;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the rows of each relation stand for, given those of all that it reads. */
public final class Identities {
  /** Past this many tables between a relation and its sources, a table's SQL is not read. */
  private static final int MAX_DEPTH = 30;

  /** The materializations of a table that holds the result of one run. */
  private static final Set<String> REBUILT =
      Set.of("", "table", "view", "ephemeral", "materialized_view", "dynamic_table");

  private final ModelPlans plans;
  private final Index index;
  private final Flow flow;
  private final Map<String, RowIdentity> known = new HashMap<>();
  private final Set<String> open = new HashSet<>();

  public Identities(ModelPlans plans) {
    this.plans = plans;
    index = plans.index();
    flow = new Flow(index.graph());
  }

  public RowIdentity of(String id) {
    RowIdentity identity = known.get(id);
    if (identity != null) {
      return identity;
    }
    if (open.size() > MAX_DEPTH || !open.add(id)) {
      return RowIdentity.of(subject(id, Set.of()));
    }
    identity =
        plans
            .of(id)
            .map(
                model ->
                    RowIdentity.of(
                        subject(id, model.lookUps()), model.query(), table -> of(table.id())))
            .or(() -> plans.original(id).filter(original -> keys(id).isEmpty()).map(this::of))
            .orElseGet(() -> RowIdentity.of(subject(id, Set.of())));
    open.remove(id);
    known.put(id, identity);
    return identity;
  }

  private Subject subject(String id, Set<Span> lookUps) {
    Table table = index.table(id);
    Optional<Node> node = index.graph().node(id);
    Optional<Outline> outline = index.outline(id);
    boolean accumulates =
        node.filter(each -> each.type() == NodeType.SNAPSHOT).isPresent()
            || node.filter(each -> !REBUILT.contains(each.get(Property.MATERIALIZED))).isPresent();
    return new Subject(
        node.map(Labels::label).orElse(Placeholder.UNKNOWN),
        table,
        keys(id),
        outline.stream()
            .flatMap(each -> each.namedColumns().stream())
            .filter(column -> column.setting().equals("unique_key"))
            .map(BuildConfig.NamedColumn::column)
            .toList(),
        table.open() ? flow.columnsInUse(id) : List.of(),
        lookUps,
        accumulates);
  }

  private List<Subject.Key> keys(String id) {
    Set<Set<String>> declared = new HashSet<>();
    for (Definition.Stated stated : index.outline(id).map(Outline::constraints).orElse(List.of())) {
      if (stated.constraint() instanceof Constraint.Unique key
          && key.strength() != Strength.OBSERVED) {
        declared.add(Set.copyOf(key.columns()));
      }
    }
    Set<String> filled = new HashSet<>();
    List<Constraint> constraints = index.table(id).constraints();
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.NotNull notNull) {
        filled.add(notNull.column());
      }
    }
    List<String> missing = index.outline(id).map(Outline::missingColumns).orElse(List.of());
    Set<Subject.Key> keys = new LinkedHashSet<>();
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.Unique key
          && Collections.disjoint(key.columns(), missing)) {
        keys.add(
            new Subject.Key(
                key.columns(),
                declared.contains(Set.copyOf(key.columns())),
                key.strict() || filled.containsAll(key.columns())));
      }
    }
    return List.copyOf(keys);
  }
}
