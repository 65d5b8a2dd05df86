package grainline.tools.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.UsageException;
import grainline.tools.Shop;
import grainline.tools.warehouse.AddTool;
import grainline.workspace.export.Neo4jSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs against the server that {@code .ci/run} starts, with the driver that {@code add} installs.
 */
@EnabledIfEnvironmentVariable(named = "GRAINLINE_TEST_NEO4J", matches = ".+")
class Neo4jTest {
  private static final String SERVER = System.getenv("GRAINLINE_TEST_NEO4J");
  private static final String EVERYTHING =
      """
      MATCH (n:Grainline {workspace: $name}) OPTIONAL MATCH (n)-[r]->()
      RETURN elementId(n) AS node, properties(n), labels(n), elementId(r) AS edge, properties(r) ORDER BY node, edge""";

  @TempDir Path folder;

  @Test
  void exportsTwiceAlikeAndRemovesOnlyWhatIsGone() throws IOException {
    Shop shop =
        new Shop(folder)
            .stocked()
            .write("a.md", "# It's `}) x\n[b](b.md) [b](b.md) `revenue.revenue`")
            .write("b.md", "B.");
    shop.environment().put("GRAINLINE_HOME", folder.resolve(".home").toString());
    shop.run(new AddTool(), "name", "neo4j");
    String name = folder.getFileName().toString();
    Supplier<ExportTool.Result> export =
        () -> shop.run(new ExportTool(), "format", "neo4j", "target", SERVER);
    assertThatThrownBy(export::get)
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("NEO4J_PASSWORD");
    shop.environment().put("NEO4J_PASSWORD", System.getenv("GRAINLINE_TEST_NEO4J_PASSWORD"));

    try (Neo4jSession session = new Neo4jSession(SERVER, shop.environment()::get)) {
      Function<String, Object> count =
          match ->
              session
                  .run(match + " RETURN count(*) AS n", Map.of("name", name))
                  .getFirst()
                  .get("n");
      session.run("CREATE (:Model {workspace: $name})", Map.of("name", name));
      ExportTool.Result other =
          shop.run(new ExportTool(), "format", "neo4j", "target", SERVER, "name", name + " too");
      ExportTool.Result first = export.get();
      assertThat(count.apply("MATCH (:Grainline {workspace: $name})"))
          .isEqualTo((long) first.nodes());
      assertThat(count.apply("MATCH (:Grainline {workspace: $name})-->()"))
          .isEqualTo((long) first.relationships());
      assertThat(
              count.apply(
                  "MATCH (:Document {workspace: $name, name: \"It's `}) x\"})-[:LINKS_TO]->()"))
          .isEqualTo(2L);

      List<Map<?, ?>> before = session.run(EVERYTHING, Map.of("name", name));
      assertThat(export.get()).isEqualTo(first);
      assertThat(session.run(EVERYTHING, Map.of("name", name))).isEqualTo(before);

      Files.delete(folder.resolve("models/regions.sql"));
      shop.write("a.md", "[b](b.md)");
      ExportTool.Result smaller = export.get();
      assertThat(smaller.removed()).isPositive();
      assertThat(count.apply("MATCH (:Grainline {workspace: $name})"))
          .isEqualTo((long) smaller.nodes());
      assertThat(count.apply("MATCH (:Grainline {workspace: $name})-->()"))
          .isEqualTo((long) smaller.relationships());
      assertThat(count.apply("MATCH (:Grainline {workspace: $name + ' too'})"))
          .isEqualTo((long) other.nodes());
      assertThat(count.apply("MATCH (n:Model {workspace: $name}) WHERE NOT n:Grainline"))
          .isEqualTo(1L);
    }
  }
}
