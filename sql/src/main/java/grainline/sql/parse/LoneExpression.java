package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Trees;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Text that is one expression and no more.
 *
 * @param text the text without the comments and space at its end
 */
public record LoneExpression(Expr expression, String text) {
  /** Throws {@link SqlException} if the text is anything else. */
  public static LoneExpression parse(String text, Dialect dialect) {
    Grammar grammar = new Grammar(text, dialect);
    Expr expression = grammar.expression();
    if (grammar.in.peek().kind() != Token.Kind.END) {
      throw grammar.in.expected("the end of the expression");
    }
    return new LoneExpression(expression, grammar.in.textFrom(0));
  }

  /** Whether it has a query inside, whose names {@link #names} leaves out. */
  public boolean hasSubquery() {
    List<Record> found = new ArrayList<>();
    Trees.walk(expression, found::add);
    return found.stream().anyMatch(Expr.Subquery.class::isInstance);
  }

  /** The names that stand for values, in order: not units of time, nor a lambda's parameters. */
  public List<Expr.Ref> names(Dialect dialect) {
    List<Expr.Ref> names = new ArrayList<>();
    List<Span> skipped = new ArrayList<>();
    Set<String> parameters = new HashSet<>();
    Trees.walk(
        expression,
        node -> {
          switch (node) {
            case Expr.Ref ref -> names.add(ref);
            case Expr.Subquery subquery -> skipped.add(subquery.query().span());
            case Expr.Lambda lambda ->
                lambda.parameters().forEach(name -> parameters.add(name.lower()));
            case Expr.Call call -> {
              List<Expr> arguments = call.arguments();
              for (int i = 0; i < arguments.size(); i++) {
                if (arguments.get(i) instanceof Expr.Ref word
                    && TimeUnit.named(word.parts().getFirst().lower()) != null
                    && Functions.takesKeyword(call.name(), i, arguments.size(), dialect)) {
                  skipped.add(word.span());
                }
              }
            }
            default -> {}
          }
        });
    return names.stream()
        .filter(ref -> !parameters.contains(ref.parts().getFirst().lower()))
        .filter(
            ref ->
                skipped.stream()
                    .noneMatch(
                        span ->
                            span.start() <= ref.span().start() && ref.span().end() <= span.end()))
        .distinct()
        .sorted(Comparator.comparingInt(ref -> ref.span().start()))
        .toList();
  }
}
