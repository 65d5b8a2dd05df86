package grainline.tools.cypher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.UsageException;
import grainline.tools.Shop;
import grainline.workspace.projection.GraphSchema;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CypherToolTest {
  @TempDir static Path folder;
  private static Shop shop;

  @BeforeAll
  static void write() {
    shop = new Shop(folder).stocked().write("a.md", "# Guide\n## Sums\nRead `revenue.revenue`.\n");
  }

  private static CypherTool.Result run(String query, Object... more) {
    return shop.run(
        new CypherTool(), Stream.concat(Stream.of("query", query), Arrays.stream(more)).toArray());
  }

  @Test
  void walksFromADocumentToASourcesColumn() {
    CypherTool.Result result =
        run(
            """
            MATCH (d:Document)-[:CONTAINS]->(:Section)-[m:MENTIONS]->(:Column)-[:DERIVES_FROM*]->(c:Column {table: 'base_orders'})
            WHERE d.name <> 'set; delete' // create
            RETURN d.name, m.line AS line, toUpper(c.name) AS source;""");
    assertThat(result.columns()).containsExactly("d.name", "line", "source");
    assertThat(result.rows()).containsExactly(List.of("Guide", 3, "CENTS"));
  }

  @Test
  void theSchemaCountsWhatAQueryFindsInBothDirections() {
    GraphSchema schema = shop.run(new CypherTool(), "schema", true).schema();
    List<List<Object>> types =
        schema.types().stream()
            .map(type -> List.<Object>of(type.type(), (long) type.count()))
            .toList();
    assertThat(types).hasSizeGreaterThan(5);
    assertThat(
            run("MATCH (a) WITH a MATCH (a)-[r]->() RETURN type(r) AS t, count(*) ORDER BY t")
                .rows())
        .isEqualTo(types);
    assertThat(
            run("MATCH (a) WITH a MATCH (a)<-[r]-() RETURN type(r) AS t, count(*) ORDER BY t")
                .rows())
        .isEqualTo(types);
  }

  @Test
  void saysWhenRowsAreCutOrALabelIsUnknown() {
    assertThat(run("MATCH (m:Model) RETURN m", "limit", 2))
        .extracting(r -> r.rows().size(), CypherTool.Result::cut)
        .containsExactly(2, "rows");
    CypherTool.Result none = run("MATCH (m:model) RETURN m.name");
    assertThat(none.columns()).containsExactly("m.name");
    assertThat(none.notes()).singleElement().asString().endsWith("Did you mean Model?");
    assertThatThrownBy(() -> run("MATCH (m RETURN m"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("line 1");
  }

  @Test
  void aSlowQueryIsStoppedAndTheNextOneRuns() {
    assertThatThrownBy(
            () ->
                run(
                    "MATCH (a), (b), (c), (d), (e), (f), (g) WHERE a.id + b.id + c.id + d.id = e.id + f.id + g.id RETURN a",
                    "timeout",
                    1))
        .hasMessageContaining("stopped after 1 s");
    assertThat(run("RETURN 1 AS n").rows()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE (n:Model)",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) /* x */ SeT n.name = 'x' RETURN n",
        "MATCH (n) REMOVE n.name",
        "WITH 1 AS x MERGE (n:Model) RETURN n",
        "CALL { CREATE (n) } RETURN 1",
        "LOAD CSV FROM 'rows.csv' AS row RETURN row",
        "WITH 1 AS x LOAD /* */ CSV FROM 'rows.csv' AS row RETURN row",
        "CALL db.labels()",
        "RETURN sql.version()",
        "RETURN `uuid`()",
        "RETURN 1; RETURN 2",
        "DROP INDEX x",
        "SHOW USERS"
      })
  void refusesAllButReading(String query) {
    CypherTool.Result result = run(query);
    assertThat(new CypherTool().isNegative(result)).isTrue();
    assertThat(result.rows()).isEmpty();
  }
}
