package grainline.agent;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.tools.frame.Outcome;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;

/**
 * A small dbt project with a metric and a dashboard, and if asked its DuckDB file and git history.
 */
public final class Business {
  private static final AtomicLong CLOCK = new AtomicLong();
  public final Path root;
  public final Map<String, String> environment = new HashMap<>();
  public final Context context;

  public Business(Path root) {
    this.root = root;
    context = new Context(root, environment::get, Progress.SILENT);
    environment.put("GRAINLINE_HOME", root.resolve(".home").toString());
    write("dbt_project.yml", "name: shop\nprofile: shop\n");
    write(".gitignore", "*.duckdb\n");
    write(
        "profiles.yml",
        "shop: {target: prod, outputs: {prod: {type: duckdb, path: shop.duckdb, schema: main}}}");
    write(
        "models/orders.sql",
        "select id as order_id, customer_id, status, total, ordered_on from {{ source('raw', 'sales') }}\n");
    write(
        "models/items.sql",
        "select id as item_id, order_id, product from {{ source('raw', 'lines') }}\n");
    write(
        "models/customers.sql",
        "select id as customer_id, region, email from {{ source('raw', 'people') }}\n");
    write(
        "models/takings.sql",
        "select o.customer_id, sum(o.total) as taken\nfrom {{ ref('orders') }} as o\nwhere o.status = 'paid'\ngroup by 1\n");
    write(
        "models/schema.yml",
        """
        sources:
          - name: raw
            tables:
              - {name: sales, columns: [{name: id, tests: [unique, not_null]}]}
              - {name: lines, columns: [{name: id, tests: [unique, not_null]}]}
              - {name: people, columns: [{name: id, tests: [unique, not_null]}]}
        models:
          - name: orders
            description: Every sale, paid or not.
            columns:
              - {name: total, description: Dollars with tax., meta: {label: Order total}}
          - name: items
            columns:
              - name: order_id
                tests: [{relationships: {to: "ref('orders')", field: order_id}}]
        exposures:
          - {name: board_deck, type: dashboard, owner: {name: Finance}, depends_on: ["ref('takings')"]}
          - {name: investor_letter, type: dashboard, owner: {name: Finance}, depends_on: ["ref('takings')"]}
        semantic_models:
          - name: sales
            model: ref('orders')
            defaults: {agg_time_dimension: ordered_on}
            entities: [{name: order, type: primary, expr: order_id}]
            dimensions: [{name: ordered_on, type: time, type_params: {time_granularity: day}}]
            measures: [{name: paid_total, agg: sum, expr: "case when status = 'paid' then total end"}]
        metrics:
          - {name: revenue, label: Revenue, description: What was paid., type: simple, type_params: {measure: paid_total}}
        """);
  }

  public Business withWarehouse() {
    sql(
        "create schema raw",
        "create table raw.sales as from (values (1, 1, 'paid', 10, date '2017-01-05'), (2, 1, 'paid', 20, date '2017-06-01'), (3, 2, 'refunded_late', 40, date '2018-02-01'), (4, 2, 'paid', 80, date '2018-03-09')) t (id, customer_id, status, total, ordered_on)",
        "create table raw.lines as from (values (1, 1, 'cup'), (2, 1, '=1+1'), (3, 2, 'cup'), (4, 4, 'a \"big\", pot')) t (id, order_id, product)",
        "create table raw.people as from (values (1, 'Zanzibar', 'k@x.example'), (2, 'Zanzibar', 'l@x.example')) t (id, region, email)",
        "create view orders as select id as order_id, customer_id, status, total, ordered_on from raw.sales",
        "create view items as select id as item_id, order_id, product from raw.lines",
        "create view customers as select id as customer_id, region, email from raw.people");
    run("index", "warehouse", "shop.duckdb");
    return this;
  }

  public Business using(Scripted model, String provider) {
    environment.putAll(model.environment(provider));
    return this;
  }

  public void sql(String... statements) {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + root.resolve("shop.duckdb"));
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Writes a file with a time long past, so that it counts as settled. */
  public Business write(String path, String text) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.setLastModifiedTime(
          Files.writeString(root.resolve(path), text),
          FileTime.from(CLOCK.incrementAndGet(), TimeUnit.SECONDS));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String read(String path) {
    try {
      return Files.readString(root.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Business edit(String path, String old, String now) {
    assertThat(read(path)).contains(old);
    return write(path, read(path).replace(old, now));
  }

  public Business commit() {
    try (Git git = Git.init().setDirectory(root.toFile()).setInitialBranch("main").call()) {
      git.add().addFilepattern(".").call();
      git.commit()
          .setMessage("Work")
          .setAuthor("Test", "test@example.com")
          .setCommitter("Test", "test@example.com")
          .setSign(false)
          .call();
      return this;
    } catch (GitAPIException e) {
      throw new IllegalStateException(e);
    }
  }

  static Map<String, Object> values(Object... arguments) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      values.put((String) arguments[i], arguments[i + 1]);
    }
    return values;
  }

  /** Runs a command with names and values in turn. */
  public Outcome run(String command, Object... arguments) {
    return Outcome.of(
        Agents.withTools().stream()
            .filter(tool -> tool.offer().command().equals(command))
            .findFirst()
            .orElseThrow(),
        values(arguments),
        Caller.PERSON,
        context);
  }
}
