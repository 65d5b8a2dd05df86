package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.sql.diff.RowChange;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window that picks rows by their order keeps its first sort key and loses a later one.
 *
 * <pre>- row_number() over (partition by id order by updated_at desc, line desc)
 * + row_number() over (partition by id order by updated_at desc)</pre>
 *
 * Rows that tie now come in any order, so the result may differ from run to run.
 */
final class TieBreakerRemoved {
  private TieBreakerRemoved() {}

  private static final Set<String> POSITIONAL =
      Set.of("row_number", "lag", "lead", "first_value", "last_value", "nth_value", "ntile");

  static void check(EditedQuery query) {
    for (RowChange.GroupingChanged group : query.diff.rows(RowChange.GroupingChanged.class)) {
      Step.Pick before = group.before() == null ? null : group.before().pick();
      Step.Pick after = group.after() == null ? null : group.after().pick();
      if (before != null && after != null && !query.isBlamed(group)) {
        check(query, group, before.window(), after.window());
      }
    }
    for (EditedQuery.Rewrite rewrite : query.rewrites()) {
      List<Scalar.Aggregate> before = windows(rewrite.before());
      List<Scalar.Aggregate> after = windows(rewrite.after());
      for (int i = 0; i < before.size() && before.size() == after.size(); i++) {
        check(query, rewrite.row(), before.get(i), after.get(i));
      }
    }
  }

  private static List<Scalar.Aggregate> windows(Scalar scalar) {
    List<Scalar.Aggregate> windows = new ArrayList<>();
    Scalars.each(
        scalar,
        part -> {
          if (part instanceof Scalar.Aggregate call && call.isWindow()) {
            windows.add(call);
          }
        });
    return windows;
  }

  private static void check(
      EditedQuery query, @Nullable RowChange row, Scalar.Aggregate before, Scalar.Aggregate after) {
    List<Scalar> was = SortKey.values(before.sortKeys());
    List<Scalar> is = SortKey.values(after.sortKeys());
    if (!POSITIONAL.contains(after.name())
        || is.isEmpty()
        || is.size() >= was.size()
        || !query.isSame(was.getFirst(), is.getFirst())
        || !is.stream().allMatch(key -> was.stream().anyMatch(old -> query.isSame(old, key)))
        || query.readsEdited(query.after.plan())) {
      return;
    }
    List<Scalar> lost =
        was.stream()
            .filter(
                old ->
                    Stream.concat(is.stream(), Objects.requireNonNull(after.partition()).stream())
                        .noneMatch(key -> query.isSame(old, key)))
            .toList();
    if (!lost.isEmpty()) {
      String keys = Phrases.brief(query.edit.oldPrinter().list(lost), 140);
      query.regression(
          row,
          Diagnostic.at(
              query.edit.locate(after.span()),
              Code.DEFINITION_CHANGE,
              Code.TIE_BREAKER_REMOVED,
              Severity.ERROR,
              query.edit.name()
                  + " no longer sorts "
                  + after.name()
                  + "() by "
                  + keys
                  + ", so rows that tie come in any order",
              "sort by enough columns to tell all rows of a partition apart"),
          List.of(query.meant(before.span(), "the base broke ties by " + keys)));
    }
  }
}
