package grainline.workspace.edit.fix;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Phrases;
import grainline.sources.Definition;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.UseKind;
import grainline.workspace.edit.DbtFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a column that has no description that of the column which it copies. */
record Descriptions(RevisionView view, Properties properties) {
  /** Gives a line for each model. */
  List<String> add(List<Compiled> models) {
    List<String> done = new ArrayList<>();
    Map<String, Map<String, ColumnUse>> copies = new HashMap<>();
    for (DbtFiles project : DbtFiles.of(view)) {
      for (Compiled model : models.stream().filter(project::isOwn).toList()) {
        List<String> described = new ArrayList<>();
        for (String column : copies.computeIfAbsent(model.id(), this::copies).keySet()) {
          String text =
              described(model, column).isPresent() || !properties.isPlain(column, model)
                  ? ""
                  : inherited(project, model.id(), column, copies);
          if (!text.isEmpty()
              && properties.add(
                  project,
                  model,
                  column,
                  "description",
                  text,
                  now -> described(now, column).isPresent())) {
            described.add(column);
          }
        }
        if (!described.isEmpty()) {
          done.add(
              model.definition().node().location()
                  + ": descriptions: describe "
                  + Phrases.some(described, 5));
        }
      }
    }
    return done;
  }

  private static Optional<Definition.Column> described(Compiled table, String column) {
    return table.definition().columns().stream()
        .filter(each -> each.name().equals(column) && !each.description().isBlank())
        .findFirst();
  }

  /** A table's columns that are one other column and no more. */
  private Map<String, ColumnUse> copies(String id) {
    Map<String, ColumnUse> copies = new LinkedHashMap<>();
    Stream.ofNullable(view.relation(id))
        .flatMap(table -> table.queries().stream().limit(1))
        .flatMap(query -> query.analysis().stream())
        .flatMap(analysis -> analysis.lineage().outputs().stream())
        .filter(output -> !output.opaque() && output.uses().size() == 1)
        .filter(
            output ->
                output.uses().getFirst().kind() == UseKind.COPY
                    && !output.uses().getFirst().guessed())
        .forEach(output -> copies.put(output.name(), output.uses().getFirst()));
    return copies;
  }

  private String inherited(
      DbtFiles project, String table, String column, Map<String, Map<String, ColumnUse>> copies) {
    Set<ColumnUse> seen = new HashSet<>();
    for (ColumnUse use = copies.computeIfAbsent(table, this::copies).get(column);
        use != null && seen.add(use);
        use = copies.computeIfAbsent(use.table(), this::copies).get(use.column())) {
      Compiled original = view.relation(use.table());
      Definition.Column found =
          original == null ? null : described(original, use.column()).orElse(null);
      if (original != null && found != null) {
        return written(found, project.isOwn(original));
      }
    }
    return "";
  }

  /**
   * A call of {@code doc} is kept as one, within its project. A comment from the warehouse is not
   * copied into a file.
   */
  private String written(Definition.Column column, boolean sameProject) {
    String file = column.location().file();
    if (!file.matches(".*\\.ya?ml") || !view.isQuotable(file)) {
      return "";
    }
    return properties
        .root(file)
        .flatten()
        .filter(
            entry ->
                sameProject
                    && !entry.get("name").isAbsent()
                    && entry.get("name").text().equalsIgnoreCase(column.name()))
        .filter(entry -> properties.line(file, entry) == column.location().line())
        .map(entry -> entry.get("description").text().strip())
        .findFirst()
        .orElse(
            column.description().matches("(?s).*\\{[{%#].*") ? "" : column.description().strip());
  }
}
