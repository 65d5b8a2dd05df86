package grainline.tools.warehouse;

import grainline.compiler.Progress;
import grainline.tools.Tools;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A small dbt project beside the DuckDB file that it would build. */
final class Shop {
  final Path folder;
  final Map<String, String> environment = new HashMap<>();

  Shop(Path folder) {
    this.folder = folder;
    environment.put("GRAINLINE_HOME", folder.resolve(".home").toString());
    file("dbt_project.yml", "name: shop\nprofile: shop\n");
    file(
        "profiles.yml",
        "shop: {target: prod, outputs: {prod: {type: duckdb, path: shop.duckdb, schema: marts}}}");
    file(
        "models/sources.yml",
        """
        sources:
          - name: raw
            tables:
              - name: people
                columns: [{name: alias, meta: {contains_pii: true}}]
              - name: orders
                columns:
                  - {name: ref, tests: [unique]}
                  - name: person_id
                    tests: [{relationships: {to: "source('raw', 'people')", field: id}}]
        """);
    file(
        "models/buyers.sql",
        "select id, upper(alias) as label, contact as reach, tier from {{ source('raw', 'people') }}");
    sql(
        "create schema raw",
        "create schema marts",
        "create table raw.people as from (values (1, 'Kit', 'k@x.example', 'gold'), (2, 'Lou', 'l@x.example', 'free')) t (id, alias, contact, tier)",
        "create table raw.orders as from (values (1, 'a', 1), (2, 'a', 1), (3, 'b', 9)) t (id, ref, person_id)",
        "create table marts.buyers as select id, upper(alias) as label, contact as reach, tier from raw.people",
        "create view marts.extra (who, level) as select label, tier from marts.buyers");
  }

  void file(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void sql(String... statements) {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("shop.duckdb"));
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs a command with names and values in turn. */
  Outcome run(Caller caller, String command, Object... arguments) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      values.put((String) arguments[i], arguments[i + 1]);
    }
    Tool<?, ?> tool =
        Tools.all().stream()
            .filter(found -> found.offer().command().equals(command))
            .findFirst()
            .orElseThrow();
    try (Context context = new Context(folder, environment::get, Progress.SILENT)) {
      return Outcome.of(tool, values, caller, context);
    }
  }

  String text(String command, Object... arguments) {
    return run(Caller.PERSON, command, arguments).text(false);
  }

  /** Every byte that Grainline has kept, as text. */
  String kept() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder.resolve(".grainline"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return all.toString();
  }
}
