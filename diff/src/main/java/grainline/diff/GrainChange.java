package grainline.diff;

import grainline.compiler.Compiled;
import grainline.core.Direction;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sql.diff.ColumnChange;
import grainline.sql.diff.PlanDiff;
import grainline.sql.diff.RowChange;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whether an edit changes what one row stands for. */
public final class GrainChange {

  private GrainChange() {}

  public static List<Constraint.Unique> keys(Table table) {
    return table.constraints().stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .toList();
  }

  /** The columns by which an incremental run replaces rows, so that no second run repeats them. */
  private static List<String> mergedOn(Compiled model) {
    BuildConfig build = model.definition().build();
    return build.storage() != BuildConfig.Storage.REPLACED_BY_KEY
        ? List.of()
        : build.columns().stream()
            .filter(named -> named.setting().equals("unique_key"))
            .map(BuildConfig.NamedColumn::column)
            .toList();
  }

  public static boolean hasKey(Table table, List<String> columns) {
    return keys(table).stream().anyMatch(key -> columns.containsAll(key.columns()));
  }

  /**
   * Whether the edit does more than filter, so that a key which only a test promised may be gone.
   */
  static boolean mayRepeatRows(Change change) {
    if (change.queries.before.isEmpty() || change.queries.after.isEmpty()) {
      return true;
    }
    PlanDiff diff = change.diff(0);
    boolean filters =
        !diff.rows().isEmpty()
            && diff.rows().stream().allMatch(RowChange.FilterAdded.class::isInstance);
    return !(filters || diff.direction() == Direction.FEWER)
        || !diff.columns(ColumnChange.Recomputed.class).isEmpty();
  }

  /**
   * The changed model's table, with only those declared constraints that the change cannot have
   * broken.
   */
  static Table table(Change change, Compiled now) {
    Table declared = now.table();
    List<Constraint> own =
        now.definition().constraints().stream().map(Definition.Stated::constraint).toList();
    Table derived = change.queries.analyses.getFirst().result();
    boolean once =
        now.definition().node().type() != NodeType.SNAPSHOT
            && change.queries.analyses.size() == 1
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
                        || known instanceof Constraint.Determines
                        || known instanceof Constraint.DisjointWindows))
            .toList());
  }

  /** The columns whose values a constraint is about. */
  public static List<String> about(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Unique key -> key.columns();
      case Constraint.NotNull notNull -> List.of(notNull.column());
      case Constraint.Values values -> List.of(values.column());
      case Constraint.References references -> references.columns();
      default -> List.of();
    };
  }

  /** The period that a column is cut to, or null. */
  public static @Nullable TimeUnit unit(Table table, String column) {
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

  /**
   * How many rows there now are for each one before, if a change of time unit says so, or else 0.
   */
  public static double factor(Change change) {
    if (change.queries.before.isEmpty() || change.queries.analyses.isEmpty()) {
      return 0;
    }
    Table old = change.grainBefore().result();
    Table now = change.queries.analyses.getFirst().result();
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
}
