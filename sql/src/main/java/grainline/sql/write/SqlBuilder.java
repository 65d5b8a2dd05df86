package grainline.sql.write;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SortOrder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the nodes of a syntax tree. A name or a text that is given here never becomes SQL. */
public final class SqlBuilder {
  public static final Expr STAR = Expr.Star.all(Span.NONE);
  public static final Expr NULL = new Expr.Literal(Expr.Literal.Kind.NULL, "null", Span.NONE);
  public static final Expr COUNT_ALL = call("count", STAR);

  private SqlBuilder() {}

  /** A name as {@link Dialect#normalize} spells it. */
  public static Name name(String text) {
    return new Name(text, !Quoting.WORD.matcher(text).matches(), Span.NONE);
  }

  /** A column, perhaps after its table's alias, as {@link Dialect#normalize} spells it. */
  public static Expr column(String... parts) {
    return new Expr.Ref(Stream.of(parts).map(SqlBuilder::name).toList(), Span.NONE);
  }

  public static Expr column(Name... parts) {
    return new Expr.Ref(List.of(parts), Span.NONE);
  }

  public static List<Expr> columns(List<String> names) {
    return names.stream().map(SqlBuilder::column).toList();
  }

  /** A column exactly as the warehouse spells it. */
  public static Expr storedColumn(String name) {
    return new Expr.Ref(List.of(new Name(name, true, Span.NONE)), Span.NONE);
  }

  public static Expr storedColumn(String alias, String name) {
    return new Expr.Ref(List.of(name(alias), new Name(name, true, Span.NONE)), Span.NONE);
  }

  /** A table or CTE whose name is in lower case only because its case was folded. */
  public static From table(List<String> parts) {
    return new From.Named(
        parts.stream().map(part -> new Name(part, false, Span.NONE)).toList(), Span.NONE);
  }

  public static From table(String name) {
    return table(List.of(name));
  }

  /** A table exactly as the warehouse spells it. */
  public static From storedTable(List<String> parts) {
    return new From.Named(
        parts.stream().map(part -> new Name(part, true, Span.NONE)).toList(), Span.NONE);
  }

  public static From as(From from, String alias) {
    return new From.Aliased(from, name(alias), List.of(), Span.NONE);
  }

  /** With no condition, an inner join is a cross join. */
  public static From join(From left, From.Join.Kind kind, From right, @Nullable Expr on) {
    return new From.Join(kind, left, right, on, List.of(), false, null, Span.NONE);
  }

  public static From derived(Query query, String alias) {
    return as(new From.Derived(query, false, Span.NONE), alias);
  }

  public static Expr string(String text) {
    return new Expr.Literal(Expr.Literal.Kind.STRING, text, Span.NONE);
  }

  public static Expr number(long value) {
    return new Expr.Literal(Expr.Literal.Kind.NUMBER, Long.toString(value), Span.NONE);
  }

  public static Expr call(String function, Expr... arguments) {
    return Expr.Call.plain(function, List.of(arguments), Span.NONE);
  }

  /** A window function. */
  public static Expr over(
      String function, List<Expr> arguments, List<Expr> partition, List<Expr.Order> order) {
    return new Expr.Call(
        function,
        arguments,
        false,
        List.of(),
        null,
        "",
        new Expr.Window(null, partition, order, null),
        Span.NONE);
  }

  public static Expr.Order sorted(Expr key, boolean descending) {
    return new Expr.Order(key, new SortOrder(descending, SortOrder.Nulls.DEFAULT, ""));
  }

  public static Expr countDistinct(Expr value) {
    return new Expr.Call("count", List.of(value), true, List.of(), null, "", null, Span.NONE);
  }

  /** The number of rows for which a condition is true. */
  public static Expr countIf(Expr condition) {
    return call("count", when(condition, number(1)));
  }

  /** A sum that is 0 over no rows. */
  public static Expr total(Expr value) {
    return call("coalesce", call("sum", value), number(0));
  }

  public static Expr when(Expr condition, Expr result) {
    return new Expr.Case(null, List.of(new Expr.When(condition, result)), null, Span.NONE);
  }

  /** 1 if a condition is true, and otherwise 0. */
  public static Expr flag(Expr condition) {
    return new Expr.Case(null, List.of(new Expr.When(condition, number(1))), number(0), Span.NONE);
  }

  /** A cast. Each dialect gets its own names for {@code varchar} and {@code double}. */
  public static Expr cast(Expr value, String type) {
    return new Expr.Cast(value, type, false, Span.NONE);
  }

  /** An operator by its name in {@link Expr.Operator}. */
  public static Expr operator(String name, List<Expr> operands) {
    return new Expr.Operator(name, operands, Span.NONE);
  }

  public static Expr infix(Expr left, String operator, Expr right) {
    return operator(operator, List.of(left, right));
  }

  public static Expr and(List<Expr> conditions) {
    return conditions.size() == 1 ? conditions.getFirst() : operator("and", conditions);
  }

  public static Expr not(Expr condition) {
    return operator("not", List.of(condition));
  }

  public static Expr isNull(Expr value) {
    return operator("is null", List.of(value));
  }

  /** Whether none of the values is NULL. */
  public static Expr filled(List<Expr> values) {
    return and(values.stream().map(value -> not(isNull(value))).toList());
  }

  /** Whether each of the left values equals the right one in its place. */
  public static Expr equal(List<Expr> left, List<Expr> right) {
    return and(
        IntStream.range(0, left.size())
            .mapToObj(i -> infix(left.get(i), "=", right.get(i)))
            .toList());
  }

  public static Expr in(Expr value, List<Expr> list) {
    return operator("in", Stream.concat(Stream.of(value), list.stream()).toList());
  }

  public static SelectBuilder select(Expr... items) {
    return select(List.of(items));
  }

  public static SelectBuilder select(List<Expr> items) {
    return new SelectBuilder().items(items);
  }

  public static Query unionAll(List<SelectBuilder> arms) {
    return arms.stream()
        .map(SelectBuilder::build)
        .reduce(
            (left, right) ->
                new Query.Combine(Query.Combine.Kind.UNION, true, false, left, right, Span.NONE))
        .orElseThrow();
  }

  /** Each value of a key that several rows have, with the number of those rows. */
  public static SelectBuilder duplicates(From table, List<Expr> key) {
    return select(key)
        .item(COUNT_ALL)
        .from(table)
        .groupBy(key)
        .having(infix(COUNT_ALL, ">", number(1)));
  }

  /** A table with a row for each value of a key that has no NULL, and its rows counted as n. */
  public static From rowsPerKey(From table, List<Expr> key) {
    return select().item(COUNT_ALL, "n").from(table).where(filled(key)).groupBy(key).as("counted");
  }
}
