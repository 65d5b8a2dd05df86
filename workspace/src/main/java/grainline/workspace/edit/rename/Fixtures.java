package grainline.workspace.edit.rename;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.io.yaml.YamlSyntax;
import grainline.sources.dbt.project.Reference;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.DbtFiles;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.List;

/** Renames a column in the rows that unit tests give and expect. */
record Fixtures(YamlEdits yaml, DbtFiles project, RenamedTables tables, Draft draft) {
  void edit() {
    for (YamlSyntax test : yaml.root.get("unit_tests").items()) {
      boolean own =
          tables.isMeant(project, new Reference(false, "", test.get("model").text(), "", 1));
      fixture(test.get("expect"), own);
      for (YamlSyntax given : test.get("given").items()) {
        List<Reference> input = Reference.scan(given.get("input").text(), 1);
        fixture(given, input.isEmpty() ? own : tables.isMeant(project, input.getFirst()));
      }
    }
  }

  private void fixture(YamlSyntax fixture, boolean renamed) {
    if (!renamed) {
      return;
    }
    YamlSyntax rows = fixture.get("rows");
    rows.items().forEach(row -> row.entries().values().forEach(cell -> yaml.name(cell.key())));
    String format = fixture.get("format").text();
    String name = fixture.get("fixture").text();
    if (name.isEmpty()) {
      yaml.words(rows, columns(format, rows.text(), rows));
    }
    for (String file :
        name.isEmpty() ? List.<String>of() : project.ending("/" + name + "." + format)) {
      String text = draft.text(file);
      List<Span> words = columns(format, text, fixture);
      draft.edit(
          file,
          words.stream().map(word -> tables.change().at(word, text)).toList(),
          Manual.Kind.PROPERTIES);
    }
  }

  /** Where a fixture in CSV or SQL names the column. */
  private List<Span> columns(String format, String text, YamlSyntax at) {
    if (format.equals("csv")) {
      return inHeader(text, tables.change());
    }
    List<Span> words = tables.change().wordsIn(text);
    List<Span> aliases =
        words.stream()
            .filter(word -> text.substring(0, word.start()).matches("(?is).*\\bas\\s+[\"`]?"))
            .toList();
    if (!tables.change().inExpression(text).stream()
        .map(Replacement::span)
        .allMatch(aliases::contains)) {
      yaml.leave(at, "this fixture's SQL does more with the column than to name it");
      return List.of();
    }
    return aliases;
  }

  /** Where the first line of a CSV text has the old name as a whole cell. */
  static List<Span> inHeader(String csv, NameChange change) {
    int start = csv.length() - csv.stripLeading().length();
    int end = (csv + "\n").indexOf('\n', start);
    return change.wordsIn(csv.substring(0, end)).stream()
        .filter(word -> csv.substring(start, word.start()).matches("(.*[,;|\t])? *\"?"))
        .filter(word -> csv.substring(word.end(), end).matches("\"? *([,;|\t].*)?"))
        .toList();
  }
}
