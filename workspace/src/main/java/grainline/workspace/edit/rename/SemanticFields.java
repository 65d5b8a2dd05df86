package grainline.workspace.edit.rename;

import grainline.core.Replacement;
import grainline.io.yaml.YamlSyntax;
import grainline.sql.edit.NameChange;
import java.util.List;

/** Renames the column under dimensions, entities and measures. Those keep their own names. */
record SemanticFields(YamlEdits yaml, NameChange change) {
  /** An entry of {@code semantic_models}. */
  void ofSemanticModel(YamlSyntax model) {
    for (String kind : List.of("entities", "dimensions", "measures")) {
      model.get(kind).items().forEach(this::field);
    }
  }

  /** A model that has its semantics among its own properties. */
  void ofModel(YamlSyntax model) {
    ofSemanticModel(model.get("derived_semantics"));
    model.get("metrics").items().stream()
        .filter(metric -> !metric.get("agg").isAbsent())
        .forEach(this::field);
    for (YamlSyntax column : model.get("columns").items()) {
      if (change.isOld(column.get("name").text())) {
        keepName(column.get("entity"), column.get("name").text());
        keepName(column.get("dimension"), column.get("name").text());
      }
    }
  }

  /** With no {@code expr}, a field reads the column that it is named after. */
  private void field(YamlSyntax field) {
    yaml.expressions(field.get("expr"));
    if (field.get("expr").isAbsent() && change.isOld(field.get("name").text())) {
      yaml.ask(field, List.of(yaml.insertions.entry(field, "name", "expr: " + change.to())));
    }
  }

  private void keepName(YamlSyntax field, String name) {
    if (!field.written().isEmpty() && field.get("name").isAbsent()) {
      yaml.ask(field, List.of(yaml.insertions.entry(field, "type", "name: " + name)));
    } else if (!field.text().isEmpty()) {
      String both = "{type: " + field.text() + ", name: " + name + "}";
      yaml.ask(field, List.of(new Replacement(field.target().span(), both)));
    }
  }
}
