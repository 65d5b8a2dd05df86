package grainline.lake.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Loaded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadTest {
  private static final String ORDERS =
      """
      tables:
        orders:
          file: orders*.csv
          columns:
            id: integer
            zip: text
            total: decimal(9,2) as amount
            day: date
          deduplicate: id
          checks:
            - {range: amount, min: 0}
            - {not_null: zip, severity: warning}
      """;
  private static final String HEADER = "id,zip,total,day\n";

  @TempDir Path folder;

  @Test
  void aFileWithNoHeaderKeepsItsFirstRowAndItsDigits() throws IOException {
    Workbench bench = new Workbench(folder).write("parts.csv", "12E3,1.10\n45E1,2.25\n");
    bench.write("pipeline.yml", "tables: {parts: {file: parts.csv}}");
    assertThat(bench.load().get("parts").reason())
        .contains("{column1: text, column2: decimal(18,2)}");
    bench.write(
        "pipeline.yml",
        "tables: {parts: {file: parts.csv, columns: {column1: text, column2: 'decimal(18,2)'}}}");
    bench.load();
    assertThat(bench.query("select column1, column2 from silver.parts order by 1"))
        .isEqualTo("[[12E3, 1.10], [45E1, 2.25]]");
  }

  @Test
  void filesAreAddedReplacedAndNeverLoadedTwice() throws IOException {
    Workbench bench = new Workbench(folder).write("pipeline.yml", ORDERS);
    bench.write(
        "orders 1's.csv",
        HEADER
            + "1,01234,1.50,2024-01-15\n2,,2,2024-01-16\n3,x,lots,2024-01-17\n4,x,1,2024-01-18,more\n");
    bench.write(
        "orders 2.csv",
        "Export\n\nDay;ID;Zip;Total\n31.01.2024;2;;1.000,25\n01.02.2024;;a;1\n01.02.2024;;a;1\n");
    Loaded first = bench.load().get("orders");
    assertThat(List.of(first.received(), first.rejected(), first.rows()))
        .containsExactly(7L, 2L, 4L);
    assertThat(first.checks())
        .filteredOn(check -> !check.passed())
        .extracting(Check.Result::check)
        .containsExactly("no_rejects", "not_null(zip)");
    assertThat(
            bench.query("select id, zip, amount, day from silver.orders where id > 0 order by 1"))
        .isEqualTo("[[1, 01234, 1.50, 2024-01-15], [2, null, 1000.25, 2024-01-31]]");
    assertThat(bench.query("select _line, total, _surplus, _reason from rejects.orders order by 1"))
        .isEqualTo(
            "[[4, lots, null, total is not of the type decimal(9,2)], [5, 1, more, it has more cells than the header]]");

    List<String> before = bench.lake();
    Files.setLastModifiedTime(folder.resolve("orders 2.csv"), FileTime.fromMillis(0));
    Loaded again = bench.load().get("orders");
    assertThat(again.state()).isEqualTo(Loaded.State.UNCHANGED);
    assertThat(again.checks()).isEqualTo(first.checks());
    assertThat(bench.lake()).isEqualTo(before);

    Files.delete(folder.resolve("orders 2.csv"));
    bench.write("orders 1's.csv", HEADER + "3,x,7,2024-01-17\n");
    assertThatThrownBy(() -> bench.load(step -> assertThat(step).doesNotStartWith("Publishing")))
        .hasMessageContaining("Publishing");
    assertThat(bench.query("select count(*) from silver.orders")).isEqualTo("[[4]]");
    assertThat(bench.load().get("orders").state()).isEqualTo(Loaded.State.PUBLISHED);
    assertThat(
            bench.query(
                "select sum(amount), (select count(*) from rejects.orders) from silver.orders"))
        .isEqualTo("[[1009.25, 0]]");
  }

  @Test
  void aFailedCheckHoldsBackItsTableAndWhatDependsOnIt() throws IOException {
    String more =
        """
          totals:
            sql: select sum(amount) as amount from silver.orders
          notes:
            file: notes.csv
            columns: {order: integer}
            checks: [{relationship: order, to: orders.id}]
        """;
    Workbench bench = new Workbench(folder).write("pipeline.yml", ORDERS + more);
    bench
        .write("orders.csv", HEADER + "1,a,5,2024-01-15\n")
        .write("notes.csv", "order\n1\n")
        .load();
    bench
        .write("orders.csv", HEADER + "1,a,5,2024-01-15\n2,a,-1,2024-01-15\n")
        .write("notes.csv", "order\n1\n2\n");
    Map<String, Loaded> tables = bench.load();
    assertThat(tables.get("orders").reason()).isEqualTo("its new rows fail range(0 <= amount)");
    assertThat(tables.get("totals").state()).isEqualTo(Loaded.State.SKIPPED);
    assertThat(tables.get("notes").reason())
        .isEqualTo("its new rows fail relationship(order in orders)");
    assertThat(tables.values()).extracting(Loaded::version).containsOnly(0L);
    assertThat(bench.query("select amount, (select count(*) from silver.notes) from silver.totals"))
        .isEqualTo("[[5.00, 1]]");
  }

  @Test
  void aChangedSchemaOrADoubtIsNamedBeforeAnythingIsWritten() throws IOException {
    Workbench bench =
        new Workbench(folder)
            .write("pipeline.yml", ORDERS + "  fine: {file: fine.csv, columns: {a: text}}\n");
    bench.write("fine.csv", "a\nx\n").write("orders1.csv", "id,zip,sum,day\n1,a,1.5,2024-01-01\n");
    Map<String, Loaded> tables = bench.write("orders2.csv", HEADER + "1,a,1,01/02/2024\n").load();
    assertThat(tables.get("orders").reason())
        .contains(
            "orders1.csv: it lacks total",
            "{sum: double}",
            "orders2.csv: in day, 01/02/2024 on line 2",
            "Set `dates`");
    assertThat(tables.get("fine").state()).isEqualTo(Loaded.State.SKIPPED);
    assertThat(folder.resolve("lake")).doesNotExist();
  }
}
