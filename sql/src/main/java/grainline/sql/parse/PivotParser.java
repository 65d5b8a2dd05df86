package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Item;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PIVOT and UNPIVOT, after a table or as DuckDB's statements. */
final class PivotParser {
  private final Grammar grammar;
  private final Cursor in;

  PivotParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  From suffix(From input) {
    int start = in.start();
    return in.next().key().equals("pivot") ? pivot(input, start) : unpivot(input, start);
  }

  private From pivot(From input, int start) {
    in.expect("(");
    List<Item> aggregates = new ArrayList<>();
    do {
      aggregates.add(grammar.queries.item());
    } while (in.take(",") && !in.is("for"));
    in.expect("for");
    List<Expr> on = new ArrayList<>();
    List<Item> values = null;
    do {
      values = target(on, values);
    } while (in.peek().isName() && !in.is("group") && !in.is("default"));
    if (in.take("default", "on", "null")) {
      Expr fallback = grammar.expression();
      aggregates.replaceAll(
          item ->
              new Item(
                  Expr.Call.plain("coalesce", List.of(item.value(), fallback), item.span()),
                  item.alias(),
                  item.span()));
    }
    List<Expr> keep = in.take("group", "by") ? in.list(grammar::expression) : null;
    in.expect(")");
    return new From.Pivot(input, aggregates, on, values, keep, in.from(start));
  }

  /** Adds a pivoted expression, and gives the combinations of values so far, if they are listed. */
  private @Nullable List<Item> target(List<Expr> on, @Nullable List<Item> before) {
    boolean first = on.isEmpty();
    on.add(grammar.expressions.operand());
    if (!in.take("in")) {
      return null;
    }
    if (in.is("(") && grammar.words.startsQuery(1)) {
      Expr subject = on.removeLast();
      Query listed = grammar.queries.parenthesized();
      on.add(
          new Expr.Operator(
              "row",
              List.of(subject, new Expr.Subquery(SubqueryForm.ARRAY, listed, listed.span())),
              subject.span()));
      return null;
    }
    if (!in.is("(") || in.key(1).equals("any")) {
      in.skip();
      return null;
    }
    List<Item> values = in.group(this::labelled);
    if (first || before == null) {
      return first ? values : null;
    }
    List<Item> pairs = new ArrayList<>();
    for (Item left : before) {
      for (Item right : values) {
        pairs.add(
            new Item(
                new Expr.Operator("row", List.of(left.value(), right.value()), right.span()),
                null,
                right.span()));
      }
    }
    return pairs;
  }

  private Item labelled() {
    int start = in.start();
    Expr value = grammar.expression();
    in.take("as");
    boolean named =
        in.peek().isName() || in.peek().kind() == Kind.STRING || in.peek().kind() == Kind.NUMBER;
    return new Item(value, named && !in.is("into") ? in.next().name() : null, in.from(start));
  }

  private From unpivot(From input, int start) {
    boolean keepNulls = in.take("include", "nulls");
    in.take("exclude", "nulls");
    in.expect("(");
    List<Name> values = grammar.values.oneOrGroup(in::name);
    in.expect("for");
    Name label = in.name();
    in.expect("in");
    List<Item> folded = in.group(this::labelled);
    in.expect(")");
    return new From.Unpivot(input, values, label, folded, keepNulls, in.from(start));
  }

  From statement() {
    int start = in.start();
    boolean widens = Set.of("pivot", "pivot_wider").contains(in.next().key());
    From input = grammar.tables.item();
    if (!widens) {
      in.expect("on");
      List<Item> folded = new ArrayList<>();
      do {
        folded.add(grammar.values.field());
      } while (in.take(",") && !in.is("into"));
      Name label = in.take("into", "name") ? in.name() : new Name("name", false, in.from(start));
      List<Name> values =
          in.takeAny("value", "values")
              ? in.list(in::name)
              : List.of(new Name("value", false, in.from(start)));
      return new From.Unpivot(input, values, label, folded, false, in.from(start));
    }
    List<Expr> on = new ArrayList<>();
    List<Item> values = null;
    for (boolean more = in.take("on"); more; more = in.take(",")) {
      values = target(on, values);
    }
    Span span = in.from(start);
    List<Item> aggregates =
        in.take("using")
            ? in.list(grammar.queries::item)
            : List.of(new Item(Expr.Call.plain("count", List.of(), span), null, span));
    List<Expr> keep = in.take("group", "by") ? in.list(grammar::expression) : null;
    return new From.Pivot(input, aggregates, on, values, keep, in.from(start));
  }
}
