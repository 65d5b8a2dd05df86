package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.store.Graph;
import grainline.sql.schema.Constraint;
import java.util.List;
import java.util.Locale;

/** Words for constraints. */
final class Claims {
  private static final int VALUES = 12;

  private Claims() {}

  /** The columns that a constraint is about. */
  static List<String> columns(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Unique unique -> unique.columns();
      case Constraint.Probable probable -> probable.columns();
      case Constraint.OneRun run -> run.columns();
      case Constraint.Determines dependency -> dependency.columns();
      case Constraint.NotNull notNull -> List.of(notNull.column());
      case Constraint.References references -> references.columns();
      case Constraint.Values values -> List.of(values.column());
      case Constraint.Period period -> List.of(period.column());
      case Constraint.Covers covers -> List.of(covers.column());
      case Constraint.Repeats repeats -> repeats.columns();
      case Constraint.NotAdditive value -> List.of(value.column());
      case Constraint.DisjointWindows windows -> List.of(windows.from(), windows.to());
    };
  }

  /** What it says of its columns, such as "not null". */
  static String predicate(Constraint constraint, Graph graph) {
    return switch (constraint) {
      case Constraint.Unique unique -> unique.columns().size() > 1 ? "unique together" : "unique";
      case Constraint.Probable probable -> "probably unique";
      case Constraint.OneRun run -> "replaced together";
      case Constraint.Determines dependency ->
          "determines " + Phrases.some(dependency.dependents(), VALUES);
      case Constraint.NotNull notNull -> "not null";
      case Constraint.References references ->
          "references "
              + graph.node(references.table()).map(Node::name).orElse(references.table())
              + "."
              + String.join(", ", references.tableColumns());
      case Constraint.Values values -> "one of " + Phrases.some(values.values(), VALUES);
      case Constraint.Period period -> "by " + period.unit().name().toLowerCase(Locale.ROOT);
      case Constraint.Covers covers -> "from " + covers.first() + " to " + covers.last();
      case Constraint.Repeats repeats ->
          (repeats.grain().isEmpty()
                  ? ""
                  : "defined per " + Phrases.and(repeats.grain()) + ", and ")
              + "repeated for each "
              + repeats.reason();
      case Constraint.NotAdditive value ->
          "not additive over " + Phrases.some(value.across(), VALUES);
      case Constraint.DisjointWindows windows ->
          "no overlap for one " + String.join(", ", windows.partition());
    };
  }

  static String sentence(Constraint constraint, Graph graph) {
    return String.join(", ", columns(constraint)) + ": " + predicate(constraint, graph);
  }
}
