package grainline.sources.sqlfiles;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.sqlfiles.Script.Kind;
import grainline.sources.sqlfiles.Script.Step;
import grainline.sql.ddl.Declarations;
import grainline.sql.syntax.Statement;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One table, view or saved query, gathered from all the statements about it. */
final class Target {
  private record Part(Script script, Step step) {
    Location location() {
      return new Location(script.file(), step.line());
    }
  }

  final String id;
  final TableName relation;
  private final NodeType type;
  private final List<Part> parts = new ArrayList<>();

  Target(NodeType type, String qualifiedName, TableName relation) {
    this.type = type;
    this.relation = relation;
    id = type.id(qualifiedName);
  }

  void add(Script script, Step step) {
    parts.add(new Part(script, step));
  }

  /**
   * The definition that its statements add up to.
   *
   * @param tableId gives the id of a table that a foreign key names
   * @param temporaries the temporary tables of each file
   */
  Definition define(Function<TableName, String> tableId, Map<String, List<Target>> temporaries) {
    Part first = parts.getFirst();
    Map<String, Definition.Column> columns = new LinkedHashMap<>();
    List<Definition.Stated> constraints = new ArrayList<>();
    List<Rendering.Query> queries = new ArrayList<>();
    Set<Definition.Dependency> dependencies = new LinkedHashSet<>();
    boolean changed = false;
    for (Part part : parts) {
      Step step = part.step();
      step.columns().forEach(column -> columns.putIfAbsent(column.name(), column));
      for (Statement.Rule rule : step.rules()) {
        Declarations.constraints(rule, relation.table(), part.script().dialect(), tableId)
            .forEach(
                constraint -> constraints.add(new Definition.Stated(constraint, part.location())));
      }
      changed |= step.kind() == Kind.CHANGE || (!queries.isEmpty() && !step.sql().isEmpty());
      if (!step.sql().isEmpty()) {
        queries.add(step.query(part.script().file()));
        for (Target temporary : temporaries.getOrDefault(part.script().file(), List.of())) {
          if (!temporary.id.equals(id)
              && temporary.parts.getFirst().step().line() <= step.line()
              && names(step.sql(), temporary.relation.table())) {
            dependencies.add(new Definition.Dependency(temporary.id, part.location()));
          }
        }
      }
    }
    Step head = first.step();
    boolean created = head.kind() != Kind.CHANGE && head.kind() != Kind.ALTERATION;
    boolean complete = created && head.sql().isEmpty() && !head.columns().isEmpty();
    List<Node.Attribute> attributes =
        new ArrayList<>(List.of(new Node.Attribute("dialect", first.script().dialect().label())));
    if (changed) {
      attributes.addAll(
          Property.WRITES.of(created ? Property.Writes.CHANGED : Property.Writes.ONLY_CHANGED));
    }
    Node node =
        new Node(
            id, type, relation.table(), first.location(), head.comment(), List.of(), attributes);
    Rendering rendering = new Rendering(queries, List.of(), List.of(), List.of());
    return new Definition(
        node,
        "",
        false,
        relation,
        first.script().dialect(),
        List.copyOf(columns.values()),
        complete,
        constraints.stream().distinct().toList(),
        List.copyOf(dependencies),
        queries.isEmpty() ? null : upstream -> rendering);
  }

  private static boolean names(String sql, String table) {
    return Pattern.compile("(?i)(from|join|using|,)\\s+[`\"]?" + Pattern.quote(table) + "(?!\\w)")
        .matcher(sql)
        .find();
  }
}
