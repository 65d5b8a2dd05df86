package grainline.sql.edit;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Replacement;
import grainline.sql.bind.NameUses;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Edits of a query's text that would remove a finding.
 *
 * @param title what they do, as a verb phrase
 * @param safe they alter no result that the query gives now
 */
public record Fix(String title, boolean safe, List<Replacement> edits) {
  /** The rules that have fixes. */
  public static final Set<Code> RULES =
      Collections.unmodifiableSet(
          EnumSet.of(
              Code.UNKNOWN_COLUMN,
              Code.ABSENT_VALUE,
              Code.NULL_COMPARISON,
              Code.NOT_IN_NULLABLE,
              Code.PARTIAL_KEY_JOIN,
              Code.MISSING_JOIN_COLUMN,
              Code.UNUSED_ROW_NUMBER,
              Code.ARBITRARY_ROW));

  /** For a finding of this query that is not yet placed in its file. */
  public static Optional<Fix> of(Diagnostic finding, NameUses query) {
    SqlText sql = new SqlText(query.text(), query.dialect());
    Optional<Diagnostic.Hint> hint =
        Optional.ofNullable(finding.hint()).filter(each -> !each.meant().isEmpty());
    Optional<Fix> fix =
        switch (finding.code()) {
          case UNKNOWN_COLUMN -> hint.flatMap(each -> Misspellings.column(each, query, sql));
          case ABSENT_VALUE -> hint.flatMap(each -> Misspellings.value(each, query));
          case NULL_COMPARISON -> NullTests.fix(finding.span(), query, sql);
          case NOT_IN_NULLABLE -> NotExists.fix(finding.span(), query, sql);
          case PARTIAL_KEY_JOIN, MISSING_JOIN_COLUMN ->
              hint.flatMap(each -> JoinColumns.fix(each, query, sql));
          case UNUSED_ROW_NUMBER -> Dedupes.keepFirst(finding.span(), query, sql);
          case ARBITRARY_ROW -> hint.flatMap(each -> Dedupes.breakTies(each, query, sql));
          default -> Optional.empty();
        };
    return fix.filter(each -> !each.edits.isEmpty() && !Replacement.conflict(each.edits));
  }
}
