package grainline.sources.snowflake;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.Rendering;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.parse.SemanticViewParser;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.SemanticView;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads Snowflake's semantic views. Each logical table becomes a semantic model, as does the view.
 */
public final class SemanticViews {
  private static final Pattern NON_ADDITIVE =
      Pattern.compile(
          "(?is)non\\s+additive\\s+by\\s*\\(\\s*([\\w.]+)(?:\\s+(asc|desc))?(?:\\s+nulls\\s+\\w+)?\\s*\\)");

  private final List<Node> nodes = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final List<Diagnostic> problems = new ArrayList<>();
  private final List<SemanticModel> models = new ArrayList<>();
  private final List<Metric> metrics = new ArrayList<>();

  /** Whether a statement starts as CREATE SEMANTIC VIEW does. */
  public static boolean isDefinition(String sql) {
    return sql.regionMatches(true, 0, "create", 0, 6)
        && sql.substring(0, Math.min(80, sql.length()))
            .matches("(?is)create\\s+(or\\s+\\w+\\s+)?semantic\\s+view\\b.*");
  }

  /** What has been read, to be merged into a source's contribution. */
  public List<Node> nodes() {
    return nodes;
  }

  public List<Edge> edges() {
    return edges;
  }

  public List<Diagnostic> problems() {
    return problems;
  }

  public Semantics semantics() {
    return new Semantics(models, metrics);
  }

  /** Adds the view that a statement creates. */
  public void add(Rendering.Query statement) {
    parse(statement, "")
        .ifPresent(
            view -> {
              TableName name = Name.table(view.name());
              Node node =
                  new Node(
                      NodeType.SEMANTIC_MODEL.id(name.toString()),
                      NodeType.SEMANTIC_MODEL,
                      name.table(),
                      statement.locate(0));
              if (nodes.stream().anyMatch(other -> other.id().equals(node.id()))) {
                problems.add(
                    Diagnostic.problem(
                        node.id(),
                        Code.DUPLICATE_NAME,
                        node.location(),
                        "the semantic view "
                            + name
                            + " is created twice, and only the first is read",
                        "Remove one, or exclude its file in grainline.yml."));
              } else {
                new Reader(node, view, statement, Map.of()).read(name);
              }
            });
  }

  /**
   * Adds a view of which a dbt model has the clauses. {@code tables} has ids by their names in SQL.
   */
  public void add(
      Node node, TableName name, Rendering.@Nullable Query clauses, Map<String, String> tables) {
    Optional<SemanticView> view = clauses == null ? Optional.empty() : parse(clauses, node.id());
    if (clauses != null && view.isPresent()) {
      new Reader(node, view.get(), clauses, tables).read(name);
    } else {
      nodes.add(node.with(Property.SEMANTIC_VIEW, name.parts()));
      tables.values().forEach(id -> edge(id, node.id(), node.location()));
    }
  }

  private Optional<SemanticView> parse(Rendering.Query text, String id) {
    try {
      return Optional.of(SemanticViewParser.definition(text.sql()));
    } catch (SqlException e) {
      problems.add(
          Diagnostic.problem(
              id,
              Code.SQL_SYNTAX,
              text.locate(e.span().start()),
              "the semantic view does not parse: " + e.reason(),
              "Fix its definition."));
      return Optional.empty();
    }
  }

  private void edge(String from, String to, Location at) {
    edges.add(new Edge(from, to, EdgeKind.READS, new Evidence(at, Strength.DECLARED)));
  }

  /** Turns one parsed view into nodes. */
  private final class Reader {
    private final Node whole;
    private final SemanticView view;
    private final Rendering.Query text;
    private final Map<String, String> tables;

    Reader(Node whole, SemanticView view, Rendering.Query text, Map<String, String> tables) {
      this.whole = whole;
      this.view = view;
      this.text = text;
      this.tables = tables;
    }

    void read(TableName name) {
      nodes.add(
          whole
              .describedAs(whole.description().isEmpty() ? view.comment() : whole.description())
              .with(Property.SEMANTIC_VIEW, name.parts()));
      view.tables().forEach(this::table);
      view.members().stream()
          .filter(member -> member.clause().equals("metrics"))
          .forEach(this::metric);
    }

    private String id(NodeType type, String name) {
      return type.id(whole.id().substring(whole.id().indexOf(':') + 1) + "." + name);
    }

    private Node node(
        NodeType type, String key, String name, Name written, SemanticView.Remarks remarks) {
      List<Node.Attribute> attributes = new ArrayList<>();
      remarks
          .synonyms()
          .forEach(synonym -> attributes.addAll(Property.SYNONYMS.of(List.of(synonym))));
      if (type == NodeType.METRIC && !view.instructions().isEmpty()) {
        attributes.add(new Node.Attribute(Metric.PITFALL, view.instructions()));
      }
      return new Node(
          id(type, key),
          type,
          name,
          text.locate(written.span().start()),
          remarks.comment(),
          whole.owners(),
          attributes);
    }

    private Formula formula(Span span) {
      return Formula.ofFields(span.of(text.sql()), text.locate(span.start()));
    }

    private List<String> written(List<Name> names) {
      return names.stream().map(name -> name.span().of(text.sql())).toList();
    }

    private void table(SemanticView.Table table) {
      String name = table.alias().lower();
      Node node =
          node(
              NodeType.SEMANTIC_MODEL,
              name,
              whole.name() + "." + name,
              table.alias(),
              table.remarks());
      List<SemanticModel.Dimension> dimensions =
          view.members().stream()
              .filter(
                  member ->
                      !member.clause().equals("metrics")
                          && member.table() != null
                          && member.table().lower().equals(name))
              .map(
                  member ->
                      new SemanticModel.Dimension(
                          member.name().lower(),
                          member.clause().equals("facts")
                              ? SemanticModel.Dimension.Kind.FACT
                              : SemanticModel.Dimension.Kind.CATEGORY,
                          formula(member.value()),
                          null,
                          false,
                          member.remarks().comment()))
              .toList();
      List<SemanticModel.Join> joins =
          view.relationships().stream()
              .filter(join -> join.from().lower().equals(name))
              .map(this::join)
              .toList();
      String source = table.source().of(text.sql());
      models.add(
          new SemanticModel(
              node,
              whole.id(),
              name,
              Dialect.SNOWFLAKE,
              new SemanticModel.Rows(tables.getOrDefault(source, ""), source, node.location()),
              "",
              List.of(),
              dimensions,
              joins));
      edge(node.id(), whole.id(), node.location());
    }

    private SemanticModel.Join join(SemanticView.Relationship join) {
      List<Name> key =
          !join.toColumns().isEmpty()
              ? join.toColumns()
              : view.tables().stream()
                  .filter(table -> table.alias().lower().equals(join.to().lower()))
                  .flatMap(table -> table.primaryKey().stream())
                  .toList();
      String about = "the relationship from " + join.from().lower() + " to " + join.to().lower();
      String obstacle =
          !join.plain()
              ? about + " matches by time or by a range, which is not compiled"
              : key.size() != join.columns().size() ? about + " does not lead to a key" : "";
      return new SemanticModel.Join(
          id(NodeType.SEMANTIC_MODEL, join.to().lower()),
          written(join.columns()),
          written(key),
          obstacle,
          text.locate(join.from().span().start()));
    }

    private void metric(SemanticView.Member member) {
      Name table = member.table();
      String name = (table == null ? "" : table.lower() + ".") + member.name().lower();
      String model = table == null ? "" : id(NodeType.SEMANTIC_MODEL, table.lower());
      String qualifiers = member.qualifiers().of(text.sql());
      Matcher balance = NON_ADDITIVE.matcher(qualifiers);
      Formula value = formula(member.value());
      Calculation calculation;
      if (balance.matches()) {
        calculation =
            new Calculation.Expression(
                model,
                value,
                new Calculation.NonAdditive(
                    balance.group(1), !"desc".equalsIgnoreCase(balance.group(2)), List.of()));
      } else if (qualifiers.isEmpty()) {
        calculation = new Calculation.Expression(model, value, null);
      } else {
        calculation =
            new Calculation.Opaque(
                qualifiers + " as " + value.text(),
                qualifiers + " is not compiled",
                model.isEmpty() ? List.of() : List.of(model));
      }
      Node node =
          node(NodeType.METRIC, name, member.name().lower(), member.name(), member.remarks());
      metrics.add(new Metric(node, whole.id(), name, Dialect.SNOWFLAKE, calculation, List.of()));
      edge(node.id(), whole.id(), node.location());
    }
  }
}
