package grainline.sql.rules;

import grainline.core.Diagnostic;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The outer join that fills a column with NULL where a row has no match.
 *
 * @param column the column as that join's input has it
 */
record Padding(Plan.Join join, Column column) {
  /** The join whose unmatched rows are still among an operator's rows, or null if there is none. */
  static @Nullable Padding of(Inspection in, Plan rows, Column column) {
    return find(in, rows, column, new HashSet<>(), Inspection.LOOK_BACK);
  }

  Diagnostic.Place place() {
    return new Diagnostic.Place(join.span(), "this join keeps rows without a match");
  }

  /** {@code present} gathers the columns that the conditions on the way keep from being NULL. */
  private static @Nullable Padding find(
      Inspection in, Plan plan, Column column, Set<Column> present, int depth) {
    if (depth == 0) {
      return null;
    }
    return switch (plan) {
      case Plan.Filter filter -> {
        present.addAll(in.notNullWhere(filter.condition()));
        yield find(in, filter.input(), column, present, depth - 1);
      }
      case Plan.Project project -> {
        Column source = column;
        for (Plan.Assignment each : project.assignments().reversed()) {
          if (each.value() instanceof Scalar.Ref ref) {
            source = each.column().equals(source) ? ref.column() : source;
          }
          if (present.contains(each.column())) {
            present.addAll(Scalars.columns(each.value()));
          }
        }
        yield find(in, project.input(), source, present, depth - 1);
      }
      case Plan.Reference use -> {
        for (int i = 0; i < use.columns().size(); i++) {
          if (present.contains(use.columns().get(i))) {
            present.add(use.sources().get(i));
          }
        }
        int index = use.columns().indexOf(column);
        yield index < 0
            ? null
            : find(in, use.target(), use.sources().get(index), present, depth - 1);
      }
      case Plan.Join join -> {
        boolean right = Plans.columns(join.right()).contains(column);
        Plan side = right ? join.right() : join.left();
        if (join.kind() == From.Join.Kind.INNER) {
          present.addAll(in.notNullWhere(join.condition()));
        } else if (pads(join, right) && !SelfSummary.alwaysMatches(in.definitions, join)) {
          Set<Column> padded = Plans.columns(side);
          if (padded.contains(column) && Collections.disjoint(padded, present)) {
            yield new Padding(join, column);
          }
        }
        yield find(in, side, column, present, depth - 1);
      }
      default -> null;
    };
  }

  private static boolean pads(Plan.Join join, boolean right) {
    return !join.condition().equals(Scalar.TRUE)
        && (join.kind() == From.Join.Kind.FULL
            || join.kind() == (right ? From.Join.Kind.LEFT : From.Join.Kind.RIGHT));
  }
}
