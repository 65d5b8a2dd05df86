package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Item;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Query.Select;
import grainline.sql.syntax.Trees;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the steps of pipe syntax ({@code |> where …}) as the plain query that they stand for. */
final class PipeParser {
  private final Grammar grammar;
  private final Cursor in;

  PipeParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  Query steps(Query input, int start) {
    Query query = input;
    while (in.take("|>")) {
      query = in.take("with") ? with(query, start) : apply(query, start);
    }
    return query;
  }

  /**
   * Only the later steps see the new tables, so an input that reads a namesake goes before them.
   */
  private Query with(Query input, int start) {
    in.enter();
    boolean recursive = in.take("recursive");
    List<Query.Cte> tables = grammar.queries.ctes();
    Set<String> read = new HashSet<>();
    Trees.walk(
        input,
        node -> {
          if (node instanceof From.Named table && table.name().size() == 1) {
            read.add(table.name().getFirst().lower());
          }
        });
    Query query;
    if (tables.stream().anyMatch(table -> read.contains(table.name().lower()))) {
      Span at = new Span(input.span().end(), input.span().end());
      Name name = new Name("pipe input " + at.start(), true, at);
      Query rest = steps(Select.all(new From.Named(List.of(name), at), at), start);
      Query later = new Query.With(recursive, tables, rest, in.from(start));
      query =
          new Query.With(
              false, List.of(new Query.Cte(name, List.of(), input)), later, in.from(start));
    } else {
      query = new Query.With(recursive, tables, steps(input, start), in.from(start));
    }
    in.leave();
    return query;
  }

  private Query apply(Query input, int start) {
    // While nothing has reshaped the rows, the names of the tables stay in scope.
    Select plain = input instanceof Select select && passesRowsOn(select) ? select : null;
    From rows =
        plain != null && plain.from() != null
            ? plain.from()
            : new From.Derived(input, false, input.span());
    Expr where = plain == null ? null : plain.where();
    Span at = in.peek().span();
    if (grammar.words.atJoin()) {
      From left = where == null ? rows : new From.Derived(input, false, input.span());
      return Select.all(grammar.tables.joins(left), in.from(start));
    }
    if (in.is("order") || in.is("limit")) {
      return grammar.queries.tail(input, start);
    }
    if (grammar.words.setOperatorAt(0)) {
      return combine(input, start);
    }
    if (in.is("as") || in.is("pivot") || in.is("unpivot") || in.is("tablesample")) {
      return Select.all(
          grammar.tables.suffixes(new From.Derived(input, false, input.span()), start),
          in.from(start));
    }
    List<Item> items = new ArrayList<>();
    Query.Grouping grouping = null;
    String step = in.next().key();
    switch (step) {
      case "select" -> {
        grouping = in.take("distinct") ? new Query.Grouping(true, List.of(), at) : null;
        items.addAll(grammar.queries.items());
      }
      case "where" -> {
        Expr test = grammar.expression();
        where = where == null ? test : new Expr.Operator("and", List.of(where, test), test.span());
        items.add(star(List.of(), List.of(), List.of(), at));
      }
      case "extend", "window" -> {
        items.add(star(List.of(), List.of(), List.of(), at));
        items.addAll(grammar.queries.items());
      }
      case "drop" -> items.add(star(in.list(grammar.values::reference), List.of(), List.of(), at));
      case "set" -> items.add(star(List.of(), in.list(this::assignment), List.of(), at));
      case "rename" -> items.add(star(List.of(), List.of(), grammar.queries.items(), at));
      case "distinct" -> {
        return new Select(
            true,
            List.of(),
            false,
            List.of(star(List.of(), List.of(), List.of(), at)),
            rows,
            where,
            null,
            null,
            List.of(),
            null,
            List.of(),
            List.of(),
            in.from(start));
      }
      case "aggregate" -> grouping = aggregate(items, at);
      default -> throw new SqlException("the pipe operator `" + step + "` is not supported", at);
    }
    return Select.of(items, rows, where, grouping, in.from(start));
  }

  private static boolean passesRowsOn(Select select) {
    return select.items().size() == 1
        && select.items().getFirst().value() instanceof Expr.Star star
        && star.equals(Expr.Star.all(star.span()))
        && select.equals(
            Select.of(select.items(), select.from(), select.where(), null, select.span()));
  }

  private Query combine(Query input, int start) {
    Query.Combine.Kind kind = QueryParser.setOperator(in.next().key());
    boolean all = in.take("all");
    in.take("distinct");
    boolean byName = in.take("by", "name");
    Query result = input;
    for (Query arm : in.list(grammar.queries::parenthesized)) {
      result = new Query.Combine(kind, all, byName, result, arm, in.from(start));
    }
    return result;
  }

  private Query.@Nullable Grouping aggregate(List<Item> items, Span at) {
    List<Item> aggregates = in.is("group") ? List.of() : in.list(this::sortable);
    List<Expr> keys = new ArrayList<>();
    if (in.take("group", "by") || in.take("group", "and", "order", "by")) {
      items.addAll(in.list(this::sortable));
      items.forEach(item -> keys.add(item.value()));
    }
    items.addAll(aggregates);
    return keys.isEmpty() ? null : new Query.Grouping(false, keys, at);
  }

  private Item sortable() {
    Item item =
        in.key(1).equals("asc") || in.key(1).equals("desc")
            ? grammar.values.field()
            : grammar.queries.item();
    in.takeAny("asc", "desc");
    return item;
  }

  private Item assignment() {
    Name name = in.name();
    in.expect("=");
    return new Item(grammar.expression(), name, in.from(name.span().start()));
  }

  private static Item star(List<Expr.Ref> exclude, List<Item> replace, List<Item> rename, Span at) {
    return new Item(new Expr.Star(null, exclude, replace, rename, null, at), null, at);
  }
}
