package grainline.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Compiler;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.Sources;
import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Remembered;
import grainline.compiler.view.RevisionView;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A small dbt project whose models can be edited and run. */
public final class Project {
  public static final String DDL =
      """
      create table customers (customer_id int, region text, tier int);
      create table orders (order_id int, customer_id int, status text, total int, day date);
      create table payments (payment_id int, order_id int, method text, amount int);
      create table plans (customer_id int, plan text, since int);
      """;

  private static final String SOURCES =
      """
      sources:
        - name: raw
          schema: main
          tables:
            - {name: customers, columns: [{name: customer_id, data_tests: [unique, not_null]}]}
            - {name: orders, columns: [{name: order_id, data_tests: [unique, not_null]}]}
            - {name: payments, columns: [{name: payment_id, data_tests: [unique, not_null]}]}
            - {name: plans}
      exposures:
        - {name: board, type: dashboard, owner: {name: Finance}, depends_on: ["ref('arr')"]}
      """;

  /** Parents first. */
  public final Map<String, String> models = new LinkedHashMap<>();

  public final Map<String, String> others = new HashMap<>();

  public Project() {
    others.put("dbt_project.yml", "name: shop\nprofile: shop\n");
    others.put("profiles.yml", "shop:\n  target: dev\n  outputs:\n    dev: {type: duckdb}\n");
    others.put("models/sources.yml", SOURCES);
    models.put(
        "stg_customers", "select customer_id, region, tier from {{ source('raw', 'customers') }}");
    models.put(
        "stg_orders",
        "select order_id, customer_id, status, total, day from {{ source('raw', 'orders') }} where status <> 'b' and total > 0");
    models.put(
        "paid",
        "select order_id, sum(amount) as paid, count(*) as payments from {{ source('raw', 'payments') }} where amount between 1 and 3 group by order_id");
    models.put(
        "current_plans",
        "select customer_id, plan from {{ source('raw', 'plans') }} qualify row_number() over (partition by customer_id order by since desc, plan) = 1");
    models.put(
        "periods",
        "select distinct date_trunc('month', day) as period from {{ ref('stg_orders') }}");
    models.put(
        "ids",
        "select customer_id from {{ ref('stg_orders') }} union select customer_id from {{ ref('current_plans') }}");
    models.put(
        "facts",
        "select o.order_id, o.customer_id, c.region, o.total * c.tier as weighted, p.paid from {{ ref('stg_orders') }} o join {{ ref('stg_customers') }} c on c.customer_id = o.customer_id left join {{ ref('paid') }} p on p.order_id = o.order_id");
    models.put(
        "plan_periods",
        "select customer_id, period, case when plan = 'a' then 12 else 1 end as arr from {{ ref('current_plans') }} cross join {{ ref('periods') }}");
    models.put(
        "arr",
        "select date_trunc('month', period) as month, sum(arr) as arr from {{ ref('plan_periods') }} group by 1");
    models.put(
        "regions",
        "select region, sum(weighted) as weighted, count(*) as orders from {{ ref('facts') }} group by region");
    models.put(
        "cash",
        "select sum(paid) as paid, max(paid) as most from {{ ref('facts') }} where region in ('a', 'b')");
    models.put(
        "mailing",
        "select c.region, c.tier from {{ ref('stg_customers') }} c join {{ ref('ids') }} i on i.customer_id = c.customer_id");
  }

  public Project edit(String model, String old, String now) {
    assertThat(models.get(model)).contains(old);
    models.put(model, models.get(model).replace(old, now));
    return this;
  }

  public Map<String, String> files() {
    Map<String, String> files = new HashMap<>(others);
    models.forEach((name, sql) -> files.put("models/" + name + ".sql", sql + "\n"));
    return files;
  }

  public RevisionView compile() {
    Snapshot files = new MemorySnapshot(files());
    return new RevisionView(compile(files), files);
  }

  static Revision compile(Snapshot files) {
    return new Compiler(
            Sources.all(),
            new Compiler.Surround(Remembered.NOTHING, name -> null, Instant.now(), CodeOwners.NONE),
            Cache.NONE,
            Progress.SILENT)
        .compile(files);
  }
}
