package grainline.tools;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A small dbt project on disk, and a way to ask the tools about it. */
public final class Shop {
  private static final AtomicLong CLOCK = new AtomicLong();

  private final Path root;
  private final Map<String, String> environment = new HashMap<>();
  private final Context context;

  /** A project with one source, {@code raw}, whose tables' columns nobody lists. */
  public Shop(Path root) {
    this.root = root;
    this.context = new Context(root, environment::get, Progress.SILENT);
    write("dbt_project.yml", "name: shop\nprofile: shop\n");
    write(
        "profiles.yml",
        "shop: {target: prod, outputs: {prod: {type: duckdb, path: shop.duckdb, schema: main}}}");
    write(
        "models/sources.yml",
        "sources: [{name: raw, tables: [{name: orders}, {name: customers}]}]");
  }

  /** Adds a staging layer, marts and a dashboard. */
  public Shop stocked() {
    model("base_orders", "select * exclude (secret) from {{ source('raw', 'orders') }}");
    model(
        "stg_orders",
        """
        {# A comment
           on two lines #}
        select id as order_id, customer_id, status, note,
          {{ dollars('cents') }} as total
        from {{ ref('base_orders') }}
        """);
    model(
        "stg_customers", "select id as customer_id, region from {{ source('raw', 'customers') }}");
    model(
        "revenue",
        """
        with orders as (select customer_id, total, status, note from {{ ref('stg_orders') }})
        select c.region, sum(o.total) as revenue
        from orders o join {{ ref('stg_customers') }} c on c.customer_id = o.customer_id
        where o.status = 'paid'
        group by 1
        """);
    model("regions", "select region from {{ ref('revenue') }}");
    write("macros/dollars.sql", "{% macro dollars(c) %}{{ c }} / 100{% endmacro %}");
    write(
        "models/schema.yml",
        """
        models:
          - name: stg_customers
            description: Everyone who has signed up.
            columns:
              - {name: customer_id, tests: [unique, not_null]}
              - {name: region, description: The sales territory.}
        exposures:
          - name: board_deck
            type: dashboard
            owner: {name: Finance, email: finance@example.com}
            depends_on: ["ref('revenue')"]
        """);
    return this;
  }

  public Context context() {
    return context;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public Shop model(String name, String sql) {
    return write("models/" + name + ".sql", sql);
  }

  /** Writes a file with a time long past, so that it counts as settled. */
  public Shop write(String path, String text) {
    try {
      Path file = root.resolve(path);
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
      Files.setLastModifiedTime(file, FileTime.from(CLOCK.incrementAndGet(), TimeUnit.SECONDS));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a tool with a parameter's name, its value, the next name, and so on. */
  public <Q extends Record, R extends Record> R run(Tool<Q, R> tool, Object... parameters) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 0; i < parameters.length; i += 2) {
      values.put((String) parameters[i], parameters[i + 1]);
    }
    return tool.run(Requests.bind(tool.requestType(), values, Caller.PERSON), context);
  }

  /** A tool's text, without the line that names the revision. */
  public <Q extends Record, R extends Record> String text(Tool<Q, R> tool, Object... parameters) {
    Text out = new Text(false);
    tool.print(run(tool, parameters), out);
    assertThat(out.toString()).containsPattern("revision [0-9a-f]{8} ");
    return out.toString().replaceAll("(?m)^.*revision [0-9a-f]{8} .*\n", "").stripTrailing() + "\n";
  }
}
