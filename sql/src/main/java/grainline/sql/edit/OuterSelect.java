package grainline.sql.edit;

import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import grainline.sql.write.Feature;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A SELECT to put around a query, which renames one of its columns. It serves where a macro prints
 * the select list, so that there is no item to edit.
 */
public record OuterSelect(String before, String after) {
  /**
   * Nothing if the dialect can only list the columns, and some are not known.
   *
   * @param inner its old name is the one that the column has in {@code query}
   * @param inOrder the columns must keep their places, which they do not under EXCEPT
   */
  public static Optional<OuterSelect> renaming(
      NameUses query, NameChange change, NameChange inner, boolean inOrder) {
    SqlText sql = new SqlText(query.text(), query.dialect());
    // BigQuery takes WITH RECURSIVE only at the top.
    if (query.dialect() == Dialect.BIGQUERY
        && query.nodes(Query.With.class).stream().anyMatch(Query.With::recursive)) {
      return Optional.empty();
    }
    String item = sql.name(change.from()) + sql.keyword(" as ") + sql.name(change.to());
    String list;
    if (sql.has(Feature.STAR_RENAME)) {
      list = sql.keyword("* rename (") + item + ")";
    } else if (sql.has(Feature.STAR_EXCLUDE) && (!inOrder || !query.plan().rests().isEmpty())) {
      list = "*" + sql.exclusion(sql.name(change.from())) + ", " + item;
    } else if (query.plan().rests().isEmpty()) {
      list =
          query.outputs().stream()
              .map(column -> inner.isOld(column.name()) ? item : sql.name(column.name()))
              .collect(Collectors.joining("\n    , "));
    } else {
      return Optional.empty();
    }
    return Optional.of(
        new OuterSelect(
            sql.keyword("select ") + list + sql.keyword("\nfrom (\n"),
            sql.keyword(") as ") + "renamed"));
  }
}
