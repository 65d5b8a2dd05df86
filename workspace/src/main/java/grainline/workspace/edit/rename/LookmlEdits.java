package grainline.workspace.edit.rename;

import grainline.core.Location;
import grainline.core.Replacement;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Renames a column or a table in LookML. Fields keep their names, so dashboards need no edit. */
record LookmlEdits(Draft draft, NameChange change) {
  private static final Pattern SQL =
      Pattern.compile("(?s)\"(?:[^\"\\\\]|\\\\.)*+\"|#[^\\n]*|\\b(html|sql\\w*)\\s*:\\s*(.*?);;");

  static boolean isLookml(Location at) {
    return at.file().endsWith(".lkml");
  }

  /** The parameters of SQL whose text starts on a line. */
  private List<MatchResult> parameters(Location at) {
    return SQL.matcher(draft.text(at.file()))
        .results()
        .filter(found -> found.group(1) != null && !found.group(1).equals("html"))
        .filter(found -> draft.locate(at.file(), found.start(2)).equals(at))
        .toList();
  }

  /** Edits the place where a field or a join is known to read the column. */
  void column(Location at) {
    List<Replacement> edits = new ArrayList<>();
    for (MatchResult sql : parameters(at)) {
      for (Replacement edit : change.inExpression(sql.group(2))) {
        edits.add(new Replacement(edit.span().moved(sql.start(2)), edit.text()));
      }
    }
    draft.edit(at.file(), edits.isEmpty() ? implied(at) : edits, Manual.Kind.OUTSIDE);
  }

  /** A field with no {@code sql} reads the column that it is named after. */
  private List<Replacement> implied(Location at) {
    Pattern field =
        Pattern.compile(
            "(?i)\\b(?:dimension|dimension_group|measure)\\s*:\\s*"
                + Pattern.quote(change.from())
                + "\\s*\\{([ \\t]*\\n([ \\t]*))?");
    String sql = "sql: ${TABLE}." + change.to() + " ;;";
    return field
        .matcher(draft.text(at.file()))
        .results()
        .filter(found -> draft.locate(at.file(), found.start()).equals(at))
        .map(
            found ->
                Replacement.insert(
                    found.end(), found.group(1) == null ? " " + sql : sql + "\n" + found.group(2)))
        .toList();
  }

  /** Edits the place where a view is known to name the table. */
  void table(Location at) {
    for (MatchResult sql : parameters(at)) {
      if (sql.group(1).equals("sql_table_name")) {
        draft.edit(
            at.file(),
            change.wordsIn(sql.group(2)).stream()
                .filter(word -> !sql.group(2).substring(word.end()).matches("(?s)[\"`]?[.}].*"))
                .map(word -> change.at(word.moved(sql.start(2)), draft.text(at.file())))
                .toList(),
            Manual.Kind.OUTSIDE);
      }
    }
  }
}
