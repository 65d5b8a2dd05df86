package grainline.diff;

import grainline.compiler.Compiled;
import grainline.core.Phrases;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sql.diff.Steps;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import grainline.sql.syntax.From;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether an edit changes what one row stands for. */
public final class GrainChange {
  static final String REGROUPED = "its rows are grouped differently";
  static final String UNSURE = "possibly several";

  private GrainChange() {}

  public static List<Constraint.Unique> keys(Table table) {
    return table.constraints().stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .toList();
  }

  /** The columns by which an incremental run replaces rows, so that no second run repeats them. */
  private static List<String> mergedOn(Compiled model) {
    Node node = model.definition().node();
    return node.type() == NodeType.MODEL
            && Set.of("", "merge", "delete+insert").contains(node.attribute("incremental_strategy"))
        ? List.of(node.attribute("unique_key").toLowerCase(Locale.ROOT).split(", ", -1))
        : List.of();
  }

  public static boolean hasKey(Table table, List<String> columns) {
    return keys(table).stream().anyMatch(key -> columns.containsAll(key.columns()));
  }

  static Table before(Change change) {
    return change.grainBefore().result();
  }

  private static long repeating(List<JoinFact> joins) {
    return joins.stream().filter(join -> !join.isLookUp()).count();
  }

  /**
   * Whether the edit does more than filter, so that a key which only a test promised may be gone.
   */
  static boolean mayRepeatRows(Change change) {
    if (change.before.isEmpty() || change.after.isEmpty()) {
      return true;
    }
    List<Steps.Step> old = Steps.of(change.before.getFirst());
    List<Steps.Step> now = Steps.of(change.after.getFirst());
    return !Steps.missingFrom(now, old).isEmpty()
        || Steps.missingFrom(old, now).stream().anyMatch(step -> step.kind() != Steps.Kind.FILTER)
        || Steps.missingFrom(old, now).isEmpty();
  }

  /**
   * The changed model's table, with only those declared constraints that the change cannot have
   * broken.
   */
  static Table table(Change change, Compiled now) {
    Table declared = now.table();
    List<Constraint> own =
        now.definition().constraints().stream().map(Definition.Stated::constraint).toList();
    Table derived = change.analyses.getFirst().result();
    boolean once =
        now.definition().node().type() != NodeType.SNAPSHOT
            && change.analyses.size() == 1
            && now.definition().build().rewrites().isEmpty()
            && !now.definition().build().storage().isIncremental();
    List<Constraint> constraints =
        new ArrayList<>(
            derived.constraints().stream()
                .filter(constraint -> once || declared.constraints().contains(constraint))
                .toList());
    for (Constraint constraint : own) {
      boolean holds =
          constraint instanceof Constraint.Repeats
              || (constraint instanceof Constraint.Unique key
                  && hasKey(derived, key.columns())
                  && (once || key.columns().equals(mergedOn(now))))
              || (!change.grainChanged
                  && about(constraint).stream().noneMatch(change.total.changed()::contains));
      if (holds) {
        constraints.add(constraint);
      }
    }
    return new Table(declared.id(), declared.columns(), declared.open(), constraints);
  }

  static Table withoutKeys(Table table) {
    return new Table(
        table.id(),
        table.columns(),
        table.open(),
        table.constraints().stream()
            .filter(
                known ->
                    !(known instanceof Constraint.Unique
                        || known instanceof Constraint.Probable
                        || known instanceof Constraint.DisjointWindows))
            .toList());
  }

  /** The columns whose values a constraint is about. */
  static List<String> about(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Unique key -> key.columns();
      case Constraint.NotNull notNull -> List.of(notNull.column());
      case Constraint.Values values -> List.of(values.column());
      case Constraint.References references -> references.columns();
      default -> List.of();
    };
  }

  /** Whether a column of a key is cut to a period on one side only, as when months become days. */
  private static boolean changesPeriod(Table old, Table now, Constraint.Unique key) {
    return key.columns().stream().anyMatch(column -> isCut(old, column) != isCut(now, column));
  }

  private static boolean isCut(Table table, String column) {
    TimeUnit unit = unit(table, column);
    return unit != null && unit.days() > 1;
  }

  private static @Nullable TimeUnit unit(Table table, String column) {
    for (Constraint constraint : table.constraints()) {
      if (constraint instanceof Constraint.Period period && period.column().equals(column)) {
        return period.unit();
      }
    }
    boolean date =
        table.columns().stream()
            .anyMatch(
                each -> each.name().equals(column) && each.type().family() == DataType.Family.DATE);
    return date ? TimeUnit.DAY : null;
  }

  private static String grain(Table table, Constraint.Unique key) {
    List<String> parts = new ArrayList<>();
    for (String column : key.columns()) {
      TimeUnit unit = unit(table, column);
      parts.add(unit == null || unit == TimeUnit.DAY ? column : unit.label());
    }
    return parts.isEmpty()
        ? "one row"
        : "one row per " + Phrases.some(parts, 6).replace(", ", parts.size() == 2 ? " and " : ", ");
  }

  /**
   * How many rows there now are for each one before, if a change of time unit says so, or else 0.
   */
  public static double factor(Change change) {
    if (change.before.isEmpty() || change.analyses.isEmpty()) {
      return 0;
    }
    Table old = before(change);
    Table now = change.analyses.getFirst().result();
    for (Constraint.Unique key : keys(old)) {
      for (String column : key.columns()) {
        TimeUnit was = unit(old, column);
        TimeUnit is =
            Objects.requireNonNullElse(unit(now, column), was == null ? TimeUnit.DAY : was);
        if (was != null && was != is) {
          return was.days() / is.days();
        }
      }
    }
    return 0;
  }

  /** Such as "one row per month → one row per week", or "" if the grain is not seen to change. */
  static String describe(Change change, List<Steps.Step> differing) {
    Table old = before(change);
    Table now = change.analyses.getFirst().result();
    Comparator<Constraint.Unique> smallest =
        Comparator.comparing((Constraint.Unique key) -> key.strength() == Strength.ASSUMED)
            .thenComparingInt(key -> key.columns().size());
    List<String> columns = now.columns().stream().map(Table.Column::name).toList();
    boolean groups =
        differing.stream()
            .anyMatch(step -> step.kind() == Steps.Kind.GROUP || step.kind() == Steps.Kind.COMBINE);
    Optional<Constraint.Unique> was =
        keys(old).stream()
            .filter(key -> groups || columns.containsAll(key.columns()))
            .min(smallest);
    Optional<Constraint.Unique> is = keys(now).stream().min(smallest);
    String after = is.map(key -> grain(now, key)).orElse(UNSURE);
    boolean kept = keys(old).stream().anyMatch(key -> hasKey(now, key.columns()));
    if (was.isPresent()
        && (!kept
            || factor(change) != 0
            || changesPeriod(old, now, was.get())
            || (groups && keys(now).stream().noneMatch(key -> hasKey(old, key.columns()))))) {
      return grain(old, was.get()).equals(after) ? "" : grain(old, was.get()) + " → " + after;
    }
    if (was.isPresent()) {
      return "";
    }
    if (repeating(change.analyses.getFirst().joins()) > repeating(change.grainBefore().joins())
        && change.analyses.getFirst().joins().stream()
            .anyMatch(
                join ->
                    join.left().repeated().worseThan(Risk.UNKNOWN)
                        && differing.stream().anyMatch(step -> step.span().equals(join.span())))) {
      return "a join now repeats its rows";
    }
    List<Span> own =
        Stream.of(change.before, change.after)
            .flatMap(plans -> grouping(plans.getFirst().plan()).stream())
            .toList();
    return differing.stream()
            .anyMatch(step -> step.kind() == Steps.Kind.GROUP && own.contains(step.span()))
        ? REGROUPED
        : "";
  }

  /** The grouping that gives the result its rows, and not one of a table that is joined to them. */
  private static Optional<Span> grouping(Plan plan) {
    if (plan instanceof Plan.Aggregate group) {
      return Optional.of(group.span());
    }
    boolean mixes =
        plan instanceof Plan.SetOperation
            || (plan instanceof Plan.Join join && join.kind() == From.Join.Kind.FULL);
    return mixes || plan.inputs().isEmpty() ? Optional.empty() : grouping(plan.inputs().getFirst());
  }
}
