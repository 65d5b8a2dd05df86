package grainline.agent.eval.site;

import grainline.agent.eval.score.Grid;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.workspace.warehouse.LocalBuild;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB in memory, started from a copy of a warehouse. Its SQL can touch no file outside one
 * folder.
 */
public final class Sandbox implements AutoCloseable {
  private static final int SECONDS = 60;
  private static final int MAX_ROWS = 100_000;

  private final Site site;
  private final Connection connection;
  private final Statement statement;
  private Map<String, String> models = Map.of();
  private List<String> names = List.of();

  Sandbox(Site site, Path warehouse) throws SQLException {
    this.site = site;
    connection = DriverManager.getConnection("jdbc:duckdb:");
    statement = connection.createStatement();
    String name =
        Quoting.identifier(
            warehouse.getFileName().toString().replaceFirst("\\.[^.]*$", ""), Dialect.DUCKDB);
    statement.execute("attach ':memory:' as " + name + "; use " + name);
    if (Files.exists(warehouse)) {
      statement.execute(
          "attach "
              + Quoting.string(warehouse.toString(), Dialect.DUCKDB)
              + " as original (read_only); copy from database original to "
              + name
              + "; detach original");
    }
    // Every schema is searched, so that a model can be called by its name.
    String schemas =
        rows("select string_agg('\"' || schema_name || '\"', ',') from duckdb_schemas() where database_name = current_database()")
                .rows()
                .getFirst()
                .getFirst()
            + "";
    statement.execute("set search_path = " + Quoting.string(schemas, Dialect.DUCKDB));
    confine(statement, site.folder());
    statement.setQueryTimeout(SECONDS);
  }

  /** One thread, so that sums and ties come out the same each time. */
  static void confine(Statement statement, Path folder) throws SQLException {
    statement.execute(
        "set threads = 1; set allowed_directories = ["
            + Quoting.string(folder + "/", Dialect.DUCKDB)
            + "]; set enable_external_access = false; set lock_configuration = true");
  }

  /** Builds the site's models as its files now are. */
  public Sandbox build(boolean thinned) throws SQLException {
    Optional<SQLException> failure =
        site.context()
            .ask(
                index -> {
                  try {
                    LocalBuild build = new LocalBuild(index, site.folder(), statement);
                    models = (thinned ? build.thinned() : build).run();
                    return Optional.empty();
                  } catch (SQLException e) {
                    return Optional.of(e);
                  }
                });
    if (failure.isPresent()) {
      throw failure.get();
    }
    return this;
  }

  /** Each built model's name in SQL, by its own. */
  public Map<String, String> models() {
    return models;
  }

  /** The names of the last query's columns. */
  public List<String> names() {
    return names;
  }

  public Grid rows(String sql) throws SQLException {
    try (ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      names = new ArrayList<>();
      for (int column = 1; column <= width; column++) {
        names.add(result.getMetaData().getColumnLabel(column));
      }
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        if (rows.size() == MAX_ROWS) {
          throw new SQLException("the query returns over 100,000 rows, too many to compare");
        }
        List<@Nullable Object> row = new ArrayList<>();
        for (int column = 1; column <= width; column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
      return new Grid(width, rows);
    }
  }

  /** For each built model, a value that is the same when its columns' names and its rows are. */
  public Map<String, String> fingerprints() throws SQLException {
    Map<String, String> prints = new LinkedHashMap<>();
    for (Map.Entry<String, String> model : models.entrySet()) {
      rows("select * from " + model.getValue() + " limit 0");
      List<String> columns =
          names.stream().map(name -> name.toLowerCase(Locale.ROOT)).sorted().toList();
      String values =
          columns.stream()
              .map(
                  name ->
                      "coalesce(round(try_cast(%1$s::varchar as double), 4)::varchar, %1$s::varchar)"
                          .formatted(Quoting.identifier(name, Dialect.DUCKDB)))
              .collect(Collectors.joining(", "));
      prints.put(
          model.getKey(),
          columns
              + " "
              + rows("select count(*), sum(hash([" + values + "])) from " + model.getValue())
                  .rows());
    }
    return prints;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
