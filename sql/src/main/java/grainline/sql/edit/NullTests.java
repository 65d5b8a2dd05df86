package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameUses;
import grainline.sql.function.Functions;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a comparison with NULL into a test for it. */
final class NullTests {
  private static final Pattern OPERATOR = Pattern.compile("\\s*(==?|<>|!=)\\s*");

  private NullTests() {}

  static Optional<Fix> fix(Span finding, NameUses query, SqlText sql) {
    return query.nodes(Expr.Case.class).reversed().stream()
        .filter(choice -> isReported(choice, finding))
        .findFirst()
        .map(choice -> searched(choice, sql))
        .orElseGet(() -> operators(finding, query, sql));
  }

  /** Whether the finding is about the subject of a {@code case x when null}. */
  private static boolean isReported(Expr.Case choice, Span finding) {
    Expr subject = choice.subject();
    return subject != null
        && subject.span().contains(finding)
        && choice.branches().stream().anyMatch(branch -> isNull(branch.condition()));
  }

  /** Moves the subject of a CASE into each arm, which can then test it for NULL. */
  private static Optional<Fix> searched(Expr.Case choice, SqlText sql) {
    Expr subject = Objects.requireNonNull(choice.subject());
    int start = choice.span().start() + "case".length();
    if (!sql.text().regionMatches(true, choice.span().start(), "case", 0, "case".length())
        || Trees.all(subject, Expr.Call.class).stream()
            .anyMatch(call -> Functions.isVolatile(call.name()))) {
      return Optional.empty();
    }
    Span whole = parenthesized(subject, sql);
    String tested = isBare(subject, sql) ? "(" + sql.of(whole) + ")" : sql.of(whole);
    List<Replacement> edits = new ArrayList<>();
    // Only white space goes with the subject, so that a comment before it stays.
    edits.add(
        new Replacement(
            new Span(sql.next(start) == whole.start() ? start : whole.start(), whole.end()), ""));
    for (Expr.When branch : choice.branches()) {
      Expr value = branch.condition();
      Span at = parenthesized(value, sql);
      if (isNull(value)) {
        edits.add(new Replacement(at, tested + sql.keyword(" is null")));
      } else if (isBare(value, sql)) {
        edits.add(Replacement.insert(at.start(), tested + " = ("));
        edits.add(Replacement.insert(at.end(), ")"));
      } else {
        edits.add(Replacement.insert(at.start(), tested + " = "));
      }
    }
    return Optional.of(new Fix("write IS NULL", false, edits));
  }

  /** Whether an operand needs parentheses, and has none. */
  private static boolean isBare(Expr operand, SqlText sql) {
    return (operand instanceof Expr.Operator || operand instanceof Expr.Subquery)
        && parenthesized(operand, sql).equals(operand.span());
  }

  private static Span parenthesized(Expr value, SqlText sql) {
    Span span = value.span();
    while (sql.is(sql.previous(span.start()), '(') && sql.is(sql.next(span.end()), ')')) {
      span = new Span(sql.previous(span.start()), sql.next(span.end()) + 1);
    }
    return span;
  }

  private static Optional<Fix> operators(Span finding, NameUses query, SqlText sql) {
    List<Expr.Operator> operators = query.nodes(Expr.Operator.class);
    return operators.stream()
        .filter(test -> test.span().contains(finding) || finding.contains(test.span()))
        .filter(test -> test.operands().stream().anyMatch(NullTests::isNull))
        .map(
            test ->
                switch (test.name()) {
                  case "=" -> comparison(test, "is null", sql);
                  case "<>" -> comparison(test, "is not null", sql);
                  case "in" ->
                      list(
                          test,
                          operators.stream()
                              .anyMatch(
                                  outer ->
                                      outer.name().equals("not")
                                          && outer.operands().contains(test)),
                          sql);
                  default -> Optional.<Fix>empty();
                })
        .flatMap(Optional::stream)
        .reduce(
            (first, next) ->
                new Fix(
                    first.title(),
                    false,
                    Stream.concat(first.edits().stream(), next.edits().stream()).toList()));
  }

  private static boolean isNull(Expr value) {
    return value instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.NULL;
  }

  private static Optional<Fix> comparison(Expr.Operator test, String words, SqlText sql) {
    Span left = test.operands().getFirst().span();
    Span right = test.operands().getLast().span();
    Matcher operator = OPERATOR.matcher(sql.text()).region(left.end(), right.start());
    String written = " " + sql.keyword(words);
    if (!operator.find()) {
      return Optional.empty();
    }
    return Optional.of(
        new Fix(
            "write " + words.toUpperCase(Locale.ROOT),
            false,
            isNull(test.operands().getLast())
                ? List.of(
                    new Replacement(
                        new Span(operator.start(), operator.end()),
                        written.substring(0, written.lastIndexOf(' ') + 1)),
                    new Replacement(right, sql.keyword("null")))
                : List.of(
                    new Replacement(new Span(left.start(), operator.end()), ""),
                    Replacement.insert(test.span().end(), written))));
  }

  /** NOT IN drops the rows with a NULL anyway, so its list only has to lose the NULL. */
  private static Optional<Fix> list(Expr.Operator test, boolean negated, SqlText sql) {
    List<Expr> operands = test.operands();
    int at =
        IntStream.range(0, operands.size())
            .filter(i -> isNull(operands.get(i)))
            .max()
            .orElseThrow();
    if (operands.size() < 3 || at == 0) {
      return Optional.empty();
    }
    Span entry = operands.get(at).span();
    Replacement removal =
        new Replacement(
            at == 1
                ? new Span(entry.start(), sql.next(sql.next(entry.end()) + 1))
                : new Span(sql.previous(entry.start()), entry.end()),
            "");
    return Optional.of(
            negated
                ? new Fix("take NULL out of the list", false, List.of(removal))
                : new Fix(
                    "test for NULL beside the list",
                    false,
                    List.of(
                        Replacement.insert(test.span().start(), "("),
                        removal,
                        Replacement.insert(
                            test.span().end(),
                            sql.keyword(" or ")
                                + sql.of(operands.getFirst().span())
                                + sql.keyword(" is null)")))))
        .filter(fix -> negated || operands.getFirst() instanceof Expr.Ref);
  }
}
