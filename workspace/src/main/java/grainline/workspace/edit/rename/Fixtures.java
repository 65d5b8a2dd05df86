package grainline.workspace.edit.rename;

import grainline.core.Location;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.io.yaml.YamlSyntax;
import grainline.sources.dbt.project.Reference;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.DbtFiles;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Renames a column in the rows that unit tests give and expect. */
final class Fixtures {
  private final DbtFiles project;
  private final RenamedTables tables;
  private final Draft draft;

  /**
   * For each fixture's file, the edits that some use asks for; and the files that some use keeps.
   */
  private final Map<String, List<Replacement>> wanted = new TreeMap<>();

  private final Set<String> kept = new HashSet<>();

  Fixtures(DbtFiles project, RenamedTables tables, Draft draft) {
    this.project = project;
    this.tables = tables;
    this.draft = draft;
  }

  /** Edits the files of fixtures, once all their uses are known. */
  void finish() {
    wanted.forEach(
        (file, edits) -> {
          if (kept.contains(file) && !edits.isEmpty()) {
            draft.leave(
                new Location(file, 1),
                Manual.Kind.PROPERTIES,
                "this fixture also stands for a table that keeps the name "
                    + tables.change().from()
                    + ", so it needs a copy");
          } else {
            draft.edit(file, edits, Manual.Kind.PROPERTIES);
          }
        });
  }

  void edit(YamlEdits yaml) {
    for (YamlSyntax test : yaml.root.get("unit_tests").items()) {
      boolean own =
          tables.isMeant(project, new Reference(false, "", test.get("model").text(), "", 1));
      fixture(yaml, test.get("expect"), own);
      for (YamlSyntax given : test.get("given").items()) {
        List<Reference> input = Reference.scan(given.get("input").text(), 1);
        fixture(yaml, given, input.isEmpty() ? own : tables.isMeant(project, input.getFirst()));
      }
    }
  }

  private void fixture(YamlEdits yaml, YamlSyntax fixture, boolean renamed) {
    String format = fixture.get("format").text();
    String name = fixture.get("fixture").text();
    List<String> files = name.isEmpty() ? List.of() : project.ending("/" + name + "." + format);
    if (!renamed) {
      kept.addAll(files);
      return;
    }
    YamlSyntax rows = fixture.get("rows");
    rows.items().forEach(row -> row.entries().values().forEach(cell -> yaml.name(cell.key())));
    if (name.isEmpty()) {
      yaml.words(rows, columns(yaml, format, rows.text(), rows));
    }
    for (String file : files) {
      String text = draft.text(file);
      List<Span> words = columns(yaml, format, text, fixture);
      wanted.put(file, words.stream().map(word -> tables.change().at(word, text)).toList());
    }
  }

  /** Where a fixture in CSV or SQL names the column. */
  private List<Span> columns(YamlEdits yaml, String format, String text, YamlSyntax at) {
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
