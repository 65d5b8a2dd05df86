package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.sql.diff.RowChange;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Steps;
import java.util.List;
import java.util.Set;

/**
 * A join compared text whatever its case or padding, and now compares it as it is.
 *
 * <pre>- on lower(u.email) = lower(c.email)
 * + on u.email = c.email</pre>
 *
 * Rows that differ only in that no longer match.
 */
final class NormalizationRemoved {
  private NormalizationRemoved() {}

  private static final Set<String> NORMALIZERS = Set.of("lower", "upper", "trim", "ltrim", "rtrim");

  static void check(EditedQuery query) {
    for (EditedQuery.Rewrite rewrite : query.rewrites()) {
      if (rewrite.row() instanceof RowChange.JoinChanged join
          && count(rewrite.after(), query.now) < count(rewrite.before(), query.old)
          && query.isSame(plain(rewrite.before()), plain(rewrite.after()))
          && !query.readsEdited(join.after().plan())) {
        query.regression(
            join,
            Diagnostic.at(
                    query.edit.locate(rewrite.span()),
                    Code.POPULATION_CHANGE,
                    Code.NORMALIZATION_REMOVED,
                    Severity.ERROR,
                    query.edit.name()
                        + " no longer matches the rows of "
                        + join.after().plan().label()
                        + " that differ only in case or padding",
                    "normalize both sides in the join, or in the models that it reads")
                .moving(Direction.FEWER),
            List.of(
                query.meant(
                    Steps.place(rewrite.before(), join.before().span()),
                    "the base matched on "
                        + Phrases.brief(query.edit.oldPrinter().print(rewrite.before()), 140))));
      }
    }
  }

  private static boolean normalizes(Scalar scalar) {
    return scalar instanceof Scalar.Apply call
        && NORMALIZERS.contains(call.name())
        && call.arguments().size() == 1;
  }

  private static Scalar plain(Scalar scalar) {
    return normalizes(scalar)
        ? plain(Scalars.children(scalar).getFirst())
        : Scalars.map(scalar, NormalizationRemoved::plain);
  }

  /** The calls that normalize its operands, in itself or in an earlier CTE. */
  private static int count(Scalar scalar, Definitions definitions) {
    Scalar value = definitions.resolve(scalar);
    boolean follows = normalizes(value) || !(scalar instanceof Scalar.Ref);
    return (normalizes(value) ? 1 : 0)
        + (follows
            ? Scalars.children(value).stream().mapToInt(part -> count(part, definitions)).sum()
            : 0);
  }
}
