package grainline.app.demo;

import grainline.compiler.Progress;
import grainline.workspace.Context;
import grainline.workspace.warehouse.LocalBuild;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Builds the example's DuckDB file, so that the demo needs no dbt. */
public final class ExampleWarehouse {
  private ExampleWarehouse() {}

  /** Builds or replaces every table in a copy of the example. */
  public static void build(Path project) {
    try (Context context = new Context(project, name -> null, Progress.SILENT)) {
      context.ask(
          index -> {
            try (Connection connection =
                    DriverManager.getConnection(
                        "jdbc:duckdb:" + project.resolve("tidewell.duckdb"));
                Statement statement = connection.createStatement()) {
              return new LocalBuild(index, project, statement).run();
            } catch (SQLException e) {
              throw new IllegalStateException("the example does not build: " + e.getMessage(), e);
            }
          });
    }
  }
}
