package grainline.diff;

import grainline.compiler.view.RevisionView;
import grainline.sql.schema.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Seeded edits to a {@link Project}, and what its models then hold on DuckDB. */
public final class Mutations {
  public static final List<String> CHANGES =
      List.of(
          " <> | = ",
          " > 0| > 1",
          " and total| or total",
          "sum(|max(",
          "count(*)|count(distinct 1)",
          "left join|join",
          "o join|o left join",
          "union|union all",
          "distinct |",
          "'month', day|'week', day",
          "desc|asc",
          ") = 1|) <= 2",
          "group by order_id|group by order_id, method",
          " * | + ",
          "then 12|then 13",
          "1 and 3|1 and 2",
          "region, tier|region, tier + 1 as tier",
          "customer_id, region|customer_id + 1 as customer_id, region",
          "as period|as period, status",
          "region, tier|tier as region, region as tier",
          ", total, day|, day",
          "'a', 'b'|'a'",
          "as paid, count|as amount, count",
          "p.order_id = o.order_id|p.order_id <= o.order_id");

  public static final List<String> REWRITES =
      List.of(
          "select |SELECT\n  ",
          "status <> 'b' and total > 0|0 < total and not status = 'b'",
          "group by order_id|group by 1",
          "group by region|group by all",
          "group by 1|group by date_trunc('month', period)",
          "'month', day|'MONTH', day",
          "count(*)|count(1)",
          "between 1 and 3|>= 1 and amount <= 3",
          "in ('a', 'b')|= 'b' or region = 'a'",
          "o.total * c.tier|c.tier * o.total",
          "on c.customer_id = o.customer_id|using (customer_id)",
          "on p.order_id = o.order_id|on o.order_id = p.order_id",
          "case when plan = 'a' then|case plan when 'a' then",
          " cross join |, ",
          "c join|c inner join",
          "left join|left outer join",
          "region, tier from|tier, region, 1 as one from",
          "c.tier from|c.tier, 2 as two from",
          "select distinct date_trunc('month', day) as period from {{ ref('stg_orders') }}|select date_trunc('month', day) as period from {{ ref('stg_orders') }} group by 1",
          "p.paid from {{ ref('stg_orders') }} o|p.paid, n.plan from {{ ref('stg_orders') }} o left join {{ ref('current_plans') }} n on n.customer_id = o.customer_id",
          "^|with wrapped as (#) select * from wrapped",
          "^|-- a comment\n#",
          "^|select * from (#) where 1 = 1");

  private Mutations() {}

  /** Applies one edit of the list to one model that it fits. */
  public static void mutate(Project project, List<String> edits, Random random) {
    while (true) {
      String[] edit = edits.get(random.nextInt(edits.size())).split("\\|", -1);
      List<String> fitting =
          project.models.keySet().stream()
              .filter(name -> edit[0].equals("^") || project.models.get(name).contains(edit[0]))
              .toList();
      if (!fitting.isEmpty()) {
        project.models.compute(
            fitting.get(random.nextInt(fitting.size())),
            (name, sql) ->
                edit[0].equals("^") ? edit[1].replace("#", sql) : sql.replace(edit[0], edit[1]));
        return;
      }
    }
  }

  public static void fill(Statement database, Random random) throws SQLException {
    database.execute(Project.DDL.replace("create table", "create or replace table"));
    Supplier<String> letter = () -> "'" + (char) ('a' + random.nextInt(3)) + "'";
    for (int i = 0; i < 14; i++) {
      database.execute(
          "insert into orders values (%d, %d, %s, %d, date '2024-01-01' + %d)"
              .formatted(
                  i, random.nextInt(7), letter.get(), random.nextInt(4), random.nextInt(60)));
      database.execute(
          "insert into payments values (%d, %d, %s, %d)"
              .formatted(i, random.nextInt(8), letter.get(), random.nextInt(5)));
      database.execute(
          "insert into plans values (%d, %s, %d)".formatted(random.nextInt(6), letter.get(), i));
      if (i < 6) {
        database.execute(
            "insert into customers values (%d, %s, %d)"
                .formatted(i, letter.get(), random.nextInt(3)));
      }
    }
  }

  /** Each model's rows in the columns that the unedited project has, or that it does not build. */
  public static Map<String, String> build(Statement database, Project project, RevisionView base)
      throws SQLException {
    Map<String, String> results = new HashMap<>();
    for (Map.Entry<String, String> model : project.models.entrySet()) {
      String name = model.getKey();
      String columns =
          base.table("model:shop." + name).columns().stream()
              .map(Table.Column::name)
              .collect(Collectors.joining(", "));
      try (Statement step = database.getConnection().createStatement()) {
        step.execute("drop table if exists " + name);
        step.execute(
            "create table "
                + name
                + " as "
                + model
                    .getValue()
                    .replaceAll("\\{\\{ (?:ref\\(|source\\('raw', )'(\\w+)'\\) }}", "$1"));
        try (ResultSet rows =
            step.executeQuery(
                "select list(row("
                    + columns
                    + ")::text order by row("
                    + columns
                    + ")::text)::text from "
                    + name)) {
          rows.next();
          results.put(name, String.valueOf(rows.getString(1)));
        }
      } catch (SQLException e) {
        results.put(name, "fails");
      }
    }
    return results;
  }
}
