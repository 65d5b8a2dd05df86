package grainline.sql.edit;

import grainline.core.Diagnostic;
import grainline.core.EditDistance;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.write.Quoting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts right a column or a value that only one other is close to. */
final class Misspellings {
  private static final int MAX_SLIPS = 2;

  /** Words as short as this are often one letter apart. */
  private static final int MAX_SHORT = 4;

  private Misspellings() {}

  /** The query does not run as it is, so a plain slip of the fingers is safe to put right. */
  static Optional<Fix> column(Diagnostic.Hint hint, NameUses query, SqlText sql) {
    return meant(hint)
        .map(
            meant ->
                new Fix(
                    "write " + meant + " for " + hint.written(),
                    isSlip(hint.written(), meant),
                    query.nodes(Name.class).stream()
                        .filter(
                            name ->
                                hint.at().contains(name.span())
                                    && name.text().equalsIgnoreCase(hint.written()))
                        .reduce((qualifier, column) -> column)
                        .stream()
                        .map(
                            name ->
                                name.quoted() || !sql.name(meant).equals(meant)
                                    ? new Replacement(
                                        name.span(), Quoting.column(meant, sql.dialect()))
                                    : new NameChange(name.text(), meant)
                                        .at(name.span(), sql.text()))
                        .toList()));
  }

  /** A value may come from the warehouse, so one that SQL or Jinja would read as more is left. */
  static Optional<Fix> value(Diagnostic.Hint hint, NameUses query) {
    return query.nodes(Expr.Ref.class).stream()
        .filter(ref -> ref.span().equals(hint.at()))
        .findFirst()
        .flatMap(
            column ->
                meant(hint)
                    .filter(meant -> meant.matches("[^'\"\\\\{}\\p{Cntrl}]*"))
                    .map(
                        meant ->
                            new Fix(
                                "write '" + meant + "' for '" + hint.written() + "'",
                                false,
                                comparedWith(column.parts().getLast(), query)
                                    .filter(
                                        literal ->
                                            literal
                                                .span()
                                                .of(query.text())
                                                .matches(
                                                    "['\"]"
                                                        + Pattern.quote(hint.written())
                                                        + "['\"]"))
                                    .map(
                                        literal ->
                                            new Replacement(
                                                new Span(
                                                    literal.span().start() + 1,
                                                    literal.span().end() - 1),
                                                meant))
                                    .toList())));
  }

  private static Stream<Expr.Literal> comparedWith(Name column, NameUses query) {
    Predicate<Expr> isColumn =
        value ->
            value instanceof Expr.Ref ref && ref.parts().getLast().lower().equals(column.lower());
    return Stream.concat(
            query.nodes(Expr.Operator.class).stream()
                .filter(
                    test ->
                        Set.of("=", "<>", "in").contains(test.name())
                            && test.operands().stream().anyMatch(isColumn))
                .flatMap(test -> test.operands().stream()),
            query.nodes(Expr.Case.class).stream()
                .filter(choice -> choice.subject() != null && isColumn.test(choice.subject()))
                .flatMap(choice -> choice.branches().stream().map(Expr.When::condition)))
        .filter(Expr.Literal.class::isInstance)
        .map(Expr.Literal.class::cast);
  }

  /** One letter too few or too many, or two swapped. Another letter may well be another word. */
  private static boolean isSlip(String written, String meant) {
    String longer = written.length() > meant.length() ? written : meant;
    String other = written.length() > meant.length() ? meant : written;
    return longer.length() > MAX_SHORT
        && IntStream.range(0, longer.length())
            .anyMatch(
                at -> {
                  StringBuilder rest = new StringBuilder(longer).deleteCharAt(at);
                  return other.contentEquals(rest)
                      || (at > 0 && other.contentEquals(rest.insert(at - 1, longer.charAt(at))));
                });
  }

  /** Another number is another thing, as address1 is beside address2. */
  private static Optional<String> meant(Diagnostic.Hint hint) {
    String written = hint.written().toLowerCase(Locale.ROOT);
    List<String> close =
        hint.meant().stream()
            .filter(
                each -> EditDistance.between(written, each.toLowerCase(Locale.ROOT)) <= MAX_SLIPS)
            .toList();
    return close.size() == 1
            && close.getFirst().replaceAll("\\D", "").equals(written.replaceAll("\\D", ""))
        ? Optional.of(close.getFirst())
        : Optional.empty();
  }
}
