package grainline.agent.eval;

import grainline.agent.eval.report.Board;
import grainline.tools.Shop;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A small project with data, and a suite with a task of each kind. */
final class Workbench {
  static final String SUITE =
      """
      warehouse: shop.duckdb
      today: 2026-01-01
      tasks:
        - {id: who, kind: impact, prompt: "Who uses paid.total?", names: [by_region], allowed: [paid], lookup: {down: paid.total}}
        - {id: sum, kind: join, prompt: "What was paid?", sql: "select sum(total) from paid"}
        - {id: tidy, kind: refactor, prompt: "No USING.", edit: [models/by_region.sql], gone: [using]}
        - {id: add, kind: build, prompt: "Count.", edit: [models/counted.sql], sql: "select count(*) from paid"}
        - id: fix
          kind: repair
          prompt: by_region is too high.
          inject: [{file: models/paid.sql, old: " where status = 'paid'", new: ""}]
          edit: [models/paid.sql]
      """;
  static final String PAID =
      "select id, customer_id, total from {{ source('raw', 'orders') }} where status = 'paid'";
  static final String BY_REGION =
      "select region, sum(total) as total from {{ ref('paid') }} join {{ ref('people') }} using (customer_id) group by 1";

  final Shop shop;

  Workbench(Path folder) {
    shop =
        new Shop(folder)
            .model("paid", PAID)
            .model(
                "people", "select id as customer_id, region from {{ source('raw', 'customers') }}")
            .model("by_region", BY_REGION)
            .model("best", "select max(region) as region from {{ ref('by_region') }}")
            .write(
                "raw/orders.csv",
                "id,customer_id,status,total\n"
                    + IntStream.range(0, 40)
                        .mapToObj(
                            i ->
                                i
                                    + ","
                                    + i % 3
                                    + ","
                                    + (i % 4 == 0 ? "void" : "paid")
                                    + ","
                                    + (10 + i))
                        .collect(Collectors.joining("\n")))
            .write("raw/customers.csv", "id,region\n0,north\n1,south\n2,south\n")
            .write("evals.yml", SUITE);
  }

  EvalTool.Result eval(String job, Object... parameters) {
    return shop.run(
        new EvalTool(), Stream.concat(Stream.of("job", job), Arrays.stream(parameters)).toArray());
  }

  /** Each attempt's reason for failing, or "", by its name. */
  static Map<String, String> reasons(Board board) {
    return board.attempts().stream()
        .collect(Collectors.toMap(each -> each.slot().name(), each -> each.verdict().reason()));
  }
}
