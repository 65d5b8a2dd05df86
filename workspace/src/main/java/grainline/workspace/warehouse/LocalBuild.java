package grainline.workspace.warehouse;

import grainline.graph.Node;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import grainline.sql.write.Quoting;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Builds a dbt-duckdb project from Grainline's own rendering, for the demo and for evaluations.
 * Every model becomes a table. A source is loaded from {@code raw/NAME.csv} if there is such a
 * file.
 */
public final class LocalBuild {
  private final Index index;
  private final Path project;
  private final Statement statement;
  private final Map<String, String> tables = new LinkedHashMap<>();
  private final Set<String> visited = new HashSet<>();
  private final Set<String> views = new HashSet<>();
  private boolean thinned;

  public LocalBuild(Index index, Path project, Statement statement) {
    this.index = index;
    this.project = project;
    this.statement = statement;
  }

  /** Leaves out about a seventh of each source's rows, the same ones each time. */
  public LocalBuild thinned() {
    thinned = true;
    return this;
  }

  /** Builds or replaces every table. Gives each model's name in SQL by its own, parents first. */
  public Map<String, String> run() throws SQLException {
    try (ResultSet rows =
        statement.executeQuery(
            "select lower(schema_name || '.' || view_name) from duckdb_views() where not internal")) {
      while (rows.next()) {
        views.add(rows.getString(1));
      }
    }
    statement.execute("begin");
    for (Node node : index.relations()) {
      build(node.id());
    }
    statement.execute("commit");
    return tables;
  }

  private void build(String id) throws SQLException {
    Outline outline = index.outline(id).orElse(null);
    if (outline == null || !visited.add(id)) {
      return;
    }
    for (String parent : outline.dependencies()) {
      build(parent);
    }
    Node node = index.names().node(id);
    TableName name = outline.relation().name();
    try {
      switch (node.type()) {
        case SOURCE -> source(name);
        case SEED -> create(name, csv(node.location().file()));
        case MODEL -> {
          create(
              name,
              index.queries(id).stream()
                  .findFirst()
                  .orElseThrow(() -> new SQLException("it has no SQL that is understood"))
                  .query()
                  .sql());
          tables.put(node.name(), name.toString());
        }
        default -> {}
      }
    } catch (SQLException e) {
      throw new SQLException(
          node.name()
              + " does not build: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          e);
    }
  }

  private void source(TableName name) throws SQLException {
    String file = "raw/" + name.table() + ".csv";
    boolean saved = Files.exists(project.resolve(file));
    if (saved) {
      create(name, csv(file));
    }
    if (thinned && (saved || !views.contains(inSchema(name)))) {
      statement.execute(
          "delete from " + name + " where hash(rowid + " + name.table().length() + ") % 7 = 0");
    }
  }

  private static String inSchema(TableName name) {
    return String.join(
            ".", name.parts().subList(Math.max(0, name.parts().size() - 2), name.parts().size()))
        .toLowerCase(Locale.ROOT);
  }

  private void create(TableName name, String query) throws SQLException {
    if (query.contains(Placeholder.PRIVATE)) {
      throw new SQLException(
          "its SQL holds a private value. List the variable under `public` in grainline.yml");
    }
    if (query.contains(Placeholder.CONSTANT)) {
      throw new SQLException("a string in its SQL is not known. `grainline render` shows which");
    }
    if (name.parts().size() == 1) {
      // An ephemeral model, which its readers call by this name.
      statement.execute("create temporary table " + name + " as " + query);
      return;
    }
    statement.execute("create schema if not exists " + name.parts().get(name.parts().size() - 2));
    if (views.contains(inSchema(name))) {
      statement.execute("drop view " + name);
    }
    statement.execute("create or replace table " + name + " as " + query);
  }

  private String csv(String file) {
    return "select * from read_csv("
        + Quoting.string(project.resolve(file).toString(), Dialect.DUCKDB)
        + ")";
  }
}
