package grainline.sources.osi;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import grainline.sources.LinkContext;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads one OSI semantic model, each of whose datasets is a {@link SemanticModel}. */
final class OsiModel {
  private static final String ANSI = "ansi_sql";

  private final String file;
  private final Yaml model;
  private final Dialect dialect;
  private final String layer;

  OsiModel(String file, Yaml model, LinkContext linking) {
    this.file = file;
    this.model = model;
    dialect = linking.dialect();
    String name = name(model);
    String first =
        model.get("datasets").items().stream().findFirst().map(OsiModel::name).orElse("");
    boolean taken = linking.node(NodeType.SEMANTIC_MODEL.id(name + "." + first)).isPresent();
    layer = taken ? name + "@" + file.replace('.', '_') : name;
  }

  private static String name(Yaml entry) {
    return entry.get("name").text().toLowerCase(Locale.ROOT);
  }

  Semantics read() {
    return new Semantics(
        model.get("datasets").items().stream().map(this::dataset).toList(),
        model.get("metrics").items().stream().map(this::metric).toList());
  }

  private Location at(Yaml value) {
    return new Location(file, value.line());
  }

  private Node node(NodeType type, Yaml entry) {
    List<Node.Attribute> attributes = new ArrayList<>();
    Yaml context = entry.get("ai_context");
    context
        .get("synonyms")
        .texts()
        .forEach(text -> attributes.addAll(Property.SYNONYMS.of(List.of(text))));
    context
        .get("instructions")
        .or(context)
        .texts()
        .forEach(text -> attributes.add(new Node.Attribute(Metric.PITFALL, text.strip())));
    return new Node(
        type.id(layer + "." + name(entry)),
        type,
        name(entry),
        at(entry),
        entry.get("description").text().strip(),
        List.of(),
        attributes);
  }

  /** The expression for the workspace's dialect, or else in ANSI or any other SQL. */
  private Yaml expression(Yaml entry) {
    Yaml written = entry.get("expression");
    for (String wanted : List.of(dialect.label(), ANSI, "snowflake", "databricks", "bigquery")) {
      for (Yaml choice : written.get("dialects").items()) {
        if (choice.get("dialect").textOr(ANSI).equalsIgnoreCase(wanted)) {
          return choice.get("expression");
        }
      }
    }
    return written.isScalar() ? written : Yaml.ABSENT;
  }

  private SemanticModel dataset(Yaml dataset) {
    List<SemanticModel.Dimension> dimensions = new ArrayList<>();
    for (Yaml field : dataset.get("fields").items()) {
      Yaml value = expression(field);
      boolean time =
          field
              .get("dimension")
              .get("is_time")
              .flagOr(field.get("datatype").text().startsWith("Date"));
      SemanticModel.Dimension.Kind kind =
          time
              ? SemanticModel.Dimension.Kind.TIME
              : field.has("dimension")
                  ? SemanticModel.Dimension.Kind.CATEGORY
                  : SemanticModel.Dimension.Kind.FACT;
      dimensions.add(
          new SemanticModel.Dimension(
              name(field),
              kind,
              Formula.ofColumns(value.text(), at(value.or(field))),
              null,
              false,
              field.get("description").text().strip()));
    }
    List<SemanticModel.Join> joins =
        model.get("relationships").items().stream()
            .filter(join -> join.get("from").text().equalsIgnoreCase(name(dataset)))
            .map(this::join)
            .toList();
    String source = dataset.get("source").text().strip();
    boolean query = source.matches("(?is)(select|with)\\s.*");
    return new SemanticModel(
        node(NodeType.SEMANTIC_MODEL, dataset),
        layer,
        name(dataset),
        dialect,
        new SemanticModel.Rows(
            "", query ? "(" + source + "\n)" : source, at(dataset.get("source").or(dataset))),
        "",
        List.of(),
        dimensions,
        joins);
  }

  private SemanticModel.Join join(Yaml join) {
    String to = join.get("to").text().toLowerCase(Locale.ROOT);
    List<String> columns = join.get("from_columns").texts();
    List<String> toColumns = join.get("to_columns").texts();
    List<String> folded =
        toColumns.stream().map(column -> column.toLowerCase(Locale.ROOT)).toList();
    List<List<String>> keys =
        model.get("datasets").items().stream()
            .filter(dataset -> name(dataset).equals(to))
            .flatMap(
                dataset ->
                    Stream.concat(
                        Stream.of(dataset.get("primary_key")),
                        dataset.get("unique_keys").items().stream()))
            .map(
                key -> key.texts().stream().map(column -> column.toLowerCase(Locale.ROOT)).toList())
            .filter(key -> !key.isEmpty())
            .toList();
    boolean unique =
        !columns.isEmpty()
            && columns.size() == toColumns.size()
            && (keys.isEmpty() || keys.stream().anyMatch(folded::containsAll));
    return new SemanticModel.Join(
        NodeType.SEMANTIC_MODEL.id(layer + "." + to),
        columns,
        toColumns,
        unique
            ? ""
            : "the relationship "
                + name(join)
                + " does not lead to a key of "
                + to
                + ", so it could repeat rows",
        at(join));
  }

  private Metric metric(Yaml metric) {
    Yaml value = expression(metric);
    Calculation calculation =
        value.isScalar()
            ? new Calculation.Expression("", Formula.ofFields(value.text(), at(value)), null)
            : new Calculation.Opaque(
                String.valueOf(metric.get("expression").plain()),
                "it has no expression in SQL",
                model.get("datasets").items().stream()
                    .map(dataset -> NodeType.SEMANTIC_MODEL.id(layer + "." + name(dataset)))
                    .toList());
    return new Metric(
        node(NodeType.METRIC, metric), layer, name(metric), dialect, calculation, List.of());
  }
}
