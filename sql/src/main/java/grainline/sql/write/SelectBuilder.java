package grainline.sql.write;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers the clauses of one SELECT. {@link SqlBuilder#select} starts one. */
public final class SelectBuilder {
  private final List<Query.Cte> ctes = new ArrayList<>();
  private final List<Expr.Item> items = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final List<Expr.Order> order = new ArrayList<>();
  private boolean distinct;
  private @Nullable From from;
  private Query.@Nullable Grouping grouping;
  private @Nullable Expr having;
  private @Nullable Expr limit;

  SelectBuilder() {}

  public SelectBuilder with(String name, Query query) {
    ctes.add(new Query.Cte(SqlBuilder.name(name), List.of(), query));
    return this;
  }

  public SelectBuilder distinct() {
    distinct = true;
    return this;
  }

  public SelectBuilder item(Expr value) {
    items.add(new Expr.Item(value, null, Span.NONE));
    return this;
  }

  public SelectBuilder item(Expr value, String alias) {
    items.add(new Expr.Item(value, SqlBuilder.name(alias), Span.NONE));
    return this;
  }

  public SelectBuilder item(Expr value, Name alias) {
    items.add(new Expr.Item(value, alias, Span.NONE));
    return this;
  }

  /** Adds a value under a name exactly as the warehouse spells it. */
  public SelectBuilder storedItem(Expr value, String alias) {
    items.add(new Expr.Item(value, new Name(alias, true, Span.NONE), Span.NONE));
    return this;
  }

  public SelectBuilder items(List<Expr> values) {
    values.forEach(this::item);
    return this;
  }

  /** Adds the values under the names k0, k1 and so on, which {@link #keys} reads. */
  public SelectBuilder keyItems(List<Expr> values) {
    for (int i = 0; i < values.size(); i++) {
      item(values.get(i), "k" + i);
    }
    return this;
  }

  /** The columns that {@link #keyItems} gave a subquery. */
  public static List<Expr> keys(String alias, int count) {
    return IntStream.range(0, count).mapToObj(i -> SqlBuilder.column(alias, "k" + i)).toList();
  }

  public SelectBuilder from(From table) {
    from = table;
    return this;
  }

  public SelectBuilder join(From.Join.Kind kind, From table, Expr on) {
    return from(SqlBuilder.join(Objects.requireNonNull(from), kind, table, on));
  }

  /** Adds a condition to those that it has. */
  public SelectBuilder where(Expr condition) {
    conditions.add(condition);
    return this;
  }

  public SelectBuilder groupBy(List<Expr> keys) {
    grouping = new Query.Grouping(false, keys, Span.NONE);
    return this;
  }

  /** Groups by so many of its first items, by their positions. With none, it does not group. */
  public SelectBuilder groupByFirst(int count) {
    return count == 0 ? this : groupBy(positions(count));
  }

  /** Sorts by so many of its first items. */
  public SelectBuilder orderByFirst(int count) {
    positions(count).forEach(key -> order.add(SqlBuilder.sorted(key, false)));
    return this;
  }

  private static List<Expr> positions(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(SqlBuilder::number).toList();
  }

  public SelectBuilder having(Expr condition) {
    having = condition;
    return this;
  }

  public SelectBuilder orderByDescending(Expr key) {
    order.add(SqlBuilder.sorted(key, true));
    return this;
  }

  public SelectBuilder limit(long rows) {
    limit = SqlBuilder.number(rows);
    return this;
  }

  /** Its distinct rows that the other query does not have, as a subquery in FROM. */
  public From except(SelectBuilder other, String alias) {
    return SqlBuilder.derived(
        new Query.Combine(
            Query.Combine.Kind.EXCEPT, false, false, build(), other.build(), Span.NONE),
        alias);
  }

  /** It as a subquery in FROM. */
  public From as(String alias) {
    return SqlBuilder.derived(build(), alias);
  }

  /** It as a subquery that gives one value. */
  public Expr scalar() {
    return new Expr.Subquery(SubqueryForm.SCALAR, build(), Span.NONE);
  }

  /** The names of its items, each of which has to have been given one. */
  public List<String> aliases() {
    return items.stream().map(item -> Objects.requireNonNull(item.alias()).text()).toList();
  }

  public Query build() {
    Expr where = conditions.isEmpty() ? null : SqlBuilder.and(List.copyOf(conditions));
    Query query =
        new Query.Select(
            distinct,
            List.of(),
            false,
            List.copyOf(items),
            from,
            where,
            grouping,
            having,
            List.of(),
            null,
            List.of(),
            List.of(),
            Span.NONE);
    if (limit != null || !order.isEmpty()) {
      query = new Query.Ordered(query, List.copyOf(order), limit, null, false, Span.NONE);
    }
    return ctes.isEmpty() ? query : new Query.With(false, List.copyOf(ctes), query, Span.NONE);
  }
}
