package grainline.workspace.rowdiff;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.columns;
import static grainline.sql.write.SqlBuilder.flag;
import static grainline.sql.write.SqlBuilder.in;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.over;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;
import static grainline.sql.write.SqlBuilder.total;
import static grainline.sql.write.SqlBuilder.when;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.profile.ColumnKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two versions of a model by a full join on a key of the old one. NULL is a value of the
 * key like any other, and the new version may repeat it.
 */
final class KeyedDiff {
  private static final Expr WAS = infix(column("in_old"), "=", number(1));
  private static final Expr IS = infix(column("in_new"), "=", number(1));
  private static final Expr IN_BOTH = and(List.of(WAS, IS));
  private static final Expr CHANGED = infix(column("changed"), "=", number(1));

  private final Versions versions;
  private final List<ColumnPair> key;
  private final List<ColumnPair> values;
  private final double tolerance;
  private final KeyCheck check;

  /**
   * What differs.
   *
   * @param matched the keys in both versions
   * @param columns the keys for which each compared column changed
   * @param leads for each sort of difference that occurs, the least and the greatest value of the
   *     key's first column that has it; or none if that column cannot be searched for
   */
  record Counts(
      long added,
      long removed,
      long changed,
      long repeated,
      long matched,
      List<Long> columns,
      List<@Nullable Object> leads) {}

  /** The key must have passed its check, so that the join gives no more rows than it reads. */
  KeyedDiff(
      Versions versions,
      List<ColumnPair> key,
      KeyCheck check,
      List<ColumnPair> values,
      double tolerance) {
    this.versions = versions;
    this.key = key;
    this.check = check;
    this.values = values;
    this.tolerance = tolerance;
  }

  /**
   * Grouping the joined rows by key costs as much as the join. It is needed only if an old row
   * found several new ones, which shows as more old rows than the key's check counted.
   */
  Counts count() {
    Counts quick = count(false);
    return quick.matched() + quick.removed() == check.rows() ? quick : count(true);
  }

  private Counts count(boolean byKey) {
    Expr keys = column("n_keys");
    Expr extra = infix(column("n_rows"), "-", keys);
    List<Expr> sorts = List.of(not(WAS), not(IS), CHANGED, infix(extra, ">", number(0)));
    SelectBuilder select =
        select(
                total(when(not(WAS), keys)),
                total(when(not(IS), keys)),
                total(when(CHANGED, keys)),
                total(extra),
                total(when(IN_BOTH, keys)))
            .from(groups(byKey));
    numbered("d", values.size()).forEach(differs -> select.item(total(when(IN_BOTH, differs))));
    if (hasLeads()) {
      for (Expr sort : sorts) {
        select.item(call("min", when(sort, column("lowest"))));
        select.item(call("max", when(sort, column("highest"))));
      }
    }
    List<@Nullable Object> row = versions.rows(select).getFirst();
    int firstLead = 5 + values.size();
    List<@Nullable Object> leads = new ArrayList<>();
    for (int i = firstLead; i < row.size(); i++) {
      if (Versions.count(row, (i - firstLead) / 2) > 0) {
        leads.add(row.get(i));
      }
    }
    return new Counts(
        Versions.count(row, 0),
        Versions.count(row, 1),
        Versions.count(row, 2),
        Versions.count(row, 3),
        Versions.count(row, 4),
        IntStream.range(5, firstLead).mapToObj(i -> Versions.count(row, i)).toList(),
        leads);
  }

  /** In SQLite, a column's type does not say what its values are. */
  private boolean hasLeads() {
    return !key.isEmpty()
        && versions.engine() != Engine.SQLITE
        && List.of(ColumnKind.NUMBER, ColumnKind.TEXT).contains(key.getFirst().kind());
  }

  /** A row for each key; or else for each new key, and three for all the old ones. */
  private From groups(boolean byKey) {
    List<Expr> by =
        Stream.concat(
                columns(
                    byKey ? List.of("in_old", "in_new") : List.of("in_old", "in_new", "differs"))
                    .stream(),
                numbered(byKey ? "k" : "new_k", key.size()).stream())
            .toList();
    SelectBuilder select =
        select(column("in_old"), column("in_new"))
            .item(call("max", column("differs")), "changed")
            .item(COUNT_ALL, "n_rows")
            .item(byKey ? number(1) : call("coalesce", when(WAS, COUNT_ALL), number(1)), "n_keys")
            .from(judged(List.of(), List.of()))
            .groupBy(by);
    for (int i = 0; i < values.size(); i++) {
      select.item(call(byKey ? "max" : "sum", column("v_differs" + i)), "d" + i);
    }
    if (hasLeads()) {
      select.item(call("min", column("k0")), "lowest").item(call("max", column("k0")), "highest");
    }
    return select.as("grouped");
  }

  /** The joined rows, with whether a row of both versions differs in any column. */
  private From judged(List<ColumnPair> shown, List<Expr> leads) {
    Expr any =
        operator(
            "or",
            Stream.concat(
                    Stream.of(infix(number(1), "=", number(0))),
                    numbered("v_differs", values.size()).stream()
                        .map(differs -> infix(differs, "=", number(1))))
                .toList());
    return select(STAR)
        .item(flag(and(List.of(WAS, IS, any))), "differs")
        .from(joined(shown, leads))
        .as("judged");
  }

  private From joined(List<ColumnPair> shown, List<Expr> leads) {
    Expr isNew = isNull(column("o", "present"));
    SelectBuilder select =
        select()
            .item(call("coalesce", column("o", "present"), number(0)), "in_old")
            .item(call("coalesce", column("n", "present"), number(0)), "in_new");
    List<Expr> on = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      Expr old = column("o", "k" + i);
      Expr now = column("n", "k" + i);
      select.item(call("coalesce", old, now), "k" + i).item(when(isNew, now), "new_k" + i);
      on.add(
          check.nullable().get(i)
              ? key.get(i).matchesWithNulls(old, now, versions.engine())
              : infix(old, "=", now));
    }
    if (on.isEmpty()) {
      on.add(infix(column("o", "present"), "=", column("n", "present")));
    }
    for (int i = 0; i < values.size(); i++) {
      Expr old = column("o", "v" + i);
      Expr now = column("n", "v" + i);
      select.item(
          infix(number(1), "-", flag(values.get(i).same(old, now, tolerance))), "v_differs" + i);
      int place = shown.indexOf(values.get(i));
      if (place >= 0) {
        select.item(old, "old_v" + place).item(now, "new_v" + place);
      }
    }
    return select
        .from(version(Side.BEFORE, leads).as("o"))
        .join(From.Join.Kind.FULL, version(Side.AFTER, leads).as("n"), and(on))
        .as("joined");
  }

  private SelectBuilder version(Side side, List<Expr> leads) {
    List<Expr> keys = key.stream().map(each -> each.value(side, Versions.MODEL)).toList();
    SelectBuilder select = versions.from(side).item(number(1), "present").keyItems(keys);
    for (int i = 0; i < values.size(); i++) {
      select.item(values.get(i).value(side, Versions.MODEL), "v" + i);
    }
    return leads.isEmpty() ? select : select.where(in(keys.getFirst(), leads));
  }

  /**
   * A few rows of each sort of difference, with the key and then the shown values.
   *
   * @param search whether the leads may be written into the query, which spares a second full join
   */
  List<RowDiff.Sample> samples(Counts counts, List<ColumnPair> shown, boolean search) {
    List<Expr> keys = numbered("k", key.size());
    List<Expr.When> sorts = new ArrayList<>();
    if (counts.repeated() > 0) {
      Expr copies = over("count", List.of(STAR), keys, List.of());
      sorts.add(FirstRows.sort(infix(copies, ">", number(1)), RowDiff.Kind.REPEATED));
    }
    sorts.add(FirstRows.sort(not(WAS), RowDiff.Kind.ADDED));
    sorts.add(FirstRows.sort(not(IS), RowDiff.Kind.REMOVED));
    sorts.add(FirstRows.sort(infix(column("differs"), "=", number(1)), RowDiff.Kind.BEFORE));
    List<Expr> old = numbered("old_v", shown.size());
    List<Expr> now = numbered("new_v", shown.size());
    List<Expr> cells = Stream.of(keys, now, old).flatMap(List::stream).toList();
    From rows = judged(shown, search ? literals(counts.leads()) : List.of());

    List<RowDiff.Sample> samples = new ArrayList<>();
    int width = key.size() + shown.size();
    for (RowDiff.Sample pair : FirstRows.of(versions, rows, sorts, cells)) {
      List<@Nullable Object> after = new ArrayList<>(pair.values().subList(0, width));
      List<@Nullable Object> before = new ArrayList<>(pair.values().subList(0, key.size()));
      before.addAll(pair.values().subList(width, cells.size()));
      boolean isChange = pair.kind() == RowDiff.Kind.BEFORE;
      samples.add(
          new RowDiff.Sample(
              pair.kind(), isChange || pair.kind() == RowDiff.Kind.REMOVED ? before : after));
      if (isChange) {
        samples.add(new RowDiff.Sample(RowDiff.Kind.AFTER, after));
      }
    }
    return samples;
  }

  /** All of the values as constants, or none unless each is sure to be read back as itself. */
  private static List<Expr> literals(List<@Nullable Object> leads) {
    List<Expr> literals = new ArrayList<>();
    for (Object lead : leads) {
      Optional<Expr> literal = lead == null ? Optional.empty() : literal(lead);
      if (literal.isEmpty()) {
        return List.of();
      }
      literals.add(literal.get());
    }
    return literals;
  }

  private static Optional<Expr> literal(Object value) {
    String text = value.toString();
    if (value instanceof Number && text.matches("-?\\d{1,18}")) {
      return Optional.of(new Expr.Literal(Expr.Literal.Kind.NUMBER, text, Span.NONE));
    }
    return value instanceof String && text.matches("[\\w.:-]+")
        ? Optional.of(string(text))
        : Optional.empty();
  }

  private static List<Expr> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> column(prefix + i)).toList();
  }
}
