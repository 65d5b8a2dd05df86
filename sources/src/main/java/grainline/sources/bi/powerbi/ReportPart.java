package grainline.sources.bi.powerbi;

import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.sources.bi.Workbook.Ref;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one JSON file of a report says. Its references name tables, and not yet the model.
 *
 * @param title a page's name, or the relative path or published name of the report's semantic model
 * @param filters the fields that filter the report or its pages
 */
record ReportPart(String title, List<ReportPart.Visual> visuals, List<Ref> filters) {
  /** {@code page} is "" where a file of its own names it. */
  record Visual(String key, String page, String title, List<Ref> fields, int line) {}

  static ReportPart parse(Yaml file) throws IOException {
    List<Visual> visuals = new ArrayList<>();
    Set<Ref> filters = new LinkedHashSet<>();
    if (file.has("visual")) {
      visuals.add(
          visual(file.get("name").text(), "", file.get("visual"), List.of(file), file.line()));
    } else {
      fields(inner(file.get("filters")).or(file.get("filterConfig")), Map.of(), filters);
    }
    for (Yaml page : file.get("sections").items()) {
      fields(inner(page.get("filters")), Map.of(), filters);
      for (Yaml container : page.get("visualContainers").items()) {
        Yaml config = inner(container.get("config"));
        visuals.add(
            visual(
                config.get("name").text(),
                page.get("displayName").text(),
                config.get("singleVisual"),
                List.of(config, inner(container.get("filters"))),
                container.get("config").line()));
      }
    }
    visuals.removeIf(visual -> visual.fields().isEmpty());
    return new ReportPart(
        file.get("displayName").textOr(model(file.get("datasetReference"))),
        visuals,
        List.copyOf(filters));
  }

  private static String model(Yaml reference) {
    Matcher catalog =
        Pattern.compile("(?i)initial catalog\\s*=\\s*\"?([^;\"]+)")
            .matcher(reference.get("byConnection").get("connectionString").text());
    return reference
        .get("byPath")
        .get("path")
        .textOr(catalog.find() ? catalog.group(1).strip() : "");
  }

  /** The older format keeps JSON in strings. */
  private static Yaml inner(Yaml value) throws IOException {
    return value.isScalar() && !value.text().isBlank() ? JsonTree.parse(value.text()) : value;
  }

  private static Visual visual(String key, String page, Yaml visual, List<Yaml> parts, int line) {
    Set<Ref> fields = new LinkedHashSet<>();
    parts.forEach(part -> fields(part, Map.of(), fields));
    String title =
        visual
            .get("vcObjects")
            .or(visual.get("visualContainerObjects"))
            .get("title")
            .items()
            .stream()
            .map(
                each ->
                    Tmdl.unquote(
                        each.get("properties")
                            .get("text")
                            .get("expr")
                            .get("Literal")
                            .get("Value")
                            .text()))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse(visual.get("visualType").text());
    return new Visual(key, page, title, List.copyOf(fields), line);
  }

  private static void fields(Yaml value, Map<String, String> outer, Set<Ref> found) {
    Map<String, String> aliases = value.has("From") ? new HashMap<>(outer) : outer;
    value
        .get("From")
        .items()
        .forEach(from -> aliases.put(from.get("Name").text(), from.get("Entity").text()));
    Yaml expression = value.get("Expression");
    Yaml source =
        expression
            .get("SourceRef")
            .or(expression.get("Hierarchy").get("Expression").get("SourceRef"));
    String table =
        source.get("Entity").textOr(aliases.getOrDefault(source.get("Source").text(), ""));
    String field = value.get("Property").or(value.get("Level")).text();
    if (!table.isEmpty() && !field.isEmpty()) {
      // A measure's KPI makes hidden measures of its own.
      found.add(new Ref(table, field.replaceFirst("^_(.*) (Goal|Status|Trend)$", "$1")));
    }
    value.items().forEach(item -> fields(item, aliases, found));
    // Formatting and the sort order keep the names of fields long after they have left the visual.
    value
        .entries()
        .forEach(
            (key, entry) ->
                fields(
                    key.equals("selector") || key.equals("sortDefinition") ? Yaml.ABSENT : entry,
                    aliases,
                    found));
  }
}
