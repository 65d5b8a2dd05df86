package grainline.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.app.Store;
import grainline.app.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
  private static final int READERS = 12;

  @TempDir static Path folder;
  private static Store store;
  private static Served served;

  @BeforeAll
  static void start() throws IOException {
    store = Store.in(folder.resolve("store")).write(".env", "PASSWORD=hunter2");
    for (int i = 0; i < READERS; i++) {
      store.write("models/reader_" + i + ".sql", "select total from {{ ref('sold') }}");
    }
    store.write(
        "models/one.sql",
        "select total from {{ ref('items') }} join {{ ref('orders') }} using (order_id)");
    store.write(
        "models/many.sql",
        """
        with daily as (select order_id, item_id, count(*) as n from {{ ref('items') }} group by 1, 2)
        select total, n from {{ ref('orders') }} join daily using (order_id)""");
    store.write("load.py", "def load(): pass").commit();
    Files.writeString(folder.resolve("outside.sql"), "select hunter2 from nowhere");

    served = new Served(store, "", 0);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void aToolAnswersAsItDoesOnTheCommandLine() {
    JsonNode expected = Exchange.json(Run.in(store.folder(), "impact", "sales", "--json").out());
    assertThat(served.get("/api/impact?name=sales").json().get("affected"))
        .isNotEmpty()
        .isEqualTo(expected.get("affected"))
        .isEqualTo(served.post("/api/impact", "{\"name\":\"sales\"}").json().get("affected"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      POST /api/search              | {"query":          | 400 | not JSON: see line 1
      POST /api/search              | {} {}              | 400 | not JSON
      POST /api/search              | [1]                | 400 | one JSON object
      POST /api/search              | {"qery":"a"}       | 400 | query
      POST /api/search              | {"query":{"a":1}}  | 400 | query
      POST /mcp                     | {                  | 400 | JSON-RPC
      POST /mcp                     | null               | 400 | JSON-RPC
      POST /api/v1/lineage          | {"job":{}}         | 400 | eventTime
      POST /api/v1/lineage          |                    | 400 | eventTime
      POST /api/root-cause          | {"name":"sales","file_issue":"a/b"} | 400 | file_issue
      GET /api/describe?name=salez  |                    | 400 | Did you mean sales
      GET /api/map?name=sold&up=x   |                    | 400 | up
      GET /api/findings             |                    | 405 | POST
      GET /mcp                      |                    | 405 | POST
      POST /api/export              | {}                 | 404 | openapi.json
      GET /../dbt_project.yml       |                    | 404 | openapi.json
      """)
  void badInputGetsItsStatusAndTheMend(String line, String body, int status, String message) {
    Served.Reply reply =
        served.send(line, (body == null ? "" : body).getBytes(StandardCharsets.UTF_8));
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    assertThat(reply.json().get("error").asText()).contains(message);
  }

  @Test
  void tooLargeIsRefusedHoweverItIsPacked() throws IOException {
    byte[] large = new byte[Exchange.MAX_BYTES + 1];
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(large);
    }
    for (Served.Reply reply :
        List.of(
            served.send("POST /mcp", large),
            served.send("POST /api/search", packed.toByteArray(), "Content-Encoding: gzip"))) {
      assertThat(reply.status()).isEqualTo(413);
      assertThat(reply.body()).contains("2 MB");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.sql",
        "models/../../outside.sql",
        "..%5Coutside.sql",
        "FOLDER/outside.sql",
        "profiles.yml",
        ".env",
        ".git/config",
        "seeds/orders.csv",
        "a%00.sql"
      })
  void noPathReadsWhatIsNotSource(String path) {
    String file = path.replace("FOLDER", folder.toString());
    for (String tool : List.of("source", "sql")) {
      Served.Reply reply = served.get("/api/" + tool + "?file=" + file);
      assertThat(reply.status()).as(tool + reply.body()).isEqualTo(400);
      assertThat(reply.body()).doesNotContain("hunter2");
    }
    assertThat(served.get("/api/source?file=models/sales.sql").body()).contains("max(total)");
  }

  @ParameterizedTest
  @CsvSource({"hunter2, 0", "item_id%2Corder_id, 0", "max(total), 1"})
  void aSearchOfLinesLeavesOutCredentialsAndRows(String text, int hits) {
    assertThat(served.get("/api/search?type=line&query=" + text).json().get("hits")).hasSize(hits);
  }

  @Test
  void norDoesALinkThatLeadsOut() throws IOException {
    Path link = store.folder().resolve("linked.sql");
    Files.createSymbolicLink(link, folder.resolve("outside.sql"));
    served.live.refresh();
    try {
      noPathReadsWhatIsNotSource("linked.sql");
    } finally {
      Files.delete(link);
      served.live.refresh();
    }
  }

  @Test
  void aWideLevelIsFoldedAndNothingIsDropped() {
    JsonNode map = served.get("/api/map?name=sold&up=0&down=1&width=5").json();
    List<JsonNode> cards = map.findValues("card");
    assertThat(cards).hasSize(1 + 5);
    assertThat(cards.getLast().get("folded")).hasSize(READERS + 1 - 4);
    assertThat(map.get("wires")).hasSize(5);
    assertThat(map.get("boxes").valueStream().map(box -> box.get("column") + " " + box.get("y")))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "one, seed:store.orders, many-to-one, false",
    "many, seed:store.items, one-to-many, true"
  })
  void aWireCarriesItsJoin(String model, String from, String cardinality, boolean fansOut) {
    JsonNode map = served.get("/api/map?name=" + model).json();
    List<JsonNode> joined =
        map.get("wires").valueStream().filter(wire -> !wire.get("joins").isEmpty()).toList();
    assertThat(joined).hasSize(1);
    assertThat(joined.getFirst().get("from").asText()).isEqualTo(from);
    assertThat(joined.getFirst().at("/joins/0/cardinality").asText()).isEqualTo(cardinality);
    assertThat(joined.getFirst().at("/joins/0/fans_out").asBoolean()).isEqualTo(fansOut);
  }

  @Test
  void aChangeIsDrawnFromTheEditToTheDashboard() throws IOException {
    String before = Files.readString(store.folder().resolve("models/sales.sql"));
    store.write("models/sales.sql", before.replace("max", "min"));
    served.live.refresh();
    Served.Reply reply = served.get("/api/change");
    store.write("models/sales.sql", before);
    served.live.refresh();
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    JsonNode drawing = reply.json().get("drawing");
    assertThat(drawing.get("focus").toString()).isEqualTo("[\"model:store.sales\"]");
    assertThat(drawing.at("/wires/0/to").asText()).isEqualTo("exposure:store.board");
  }

  @Test
  void aBatchOfEventsIsKeptWholeOrNotAtAll() {
    String event =
        """
        {"eventType":"FAIL","eventTime":"2025-01-01T00:00:00Z","producer":"p","run":{"runId":"r1"},
         "job":{"namespace":"cron","name":"NAME"},"outputs":[{"namespace":"pg","name":"db.raw.t"}]}""";
    String path = RunEvents.PATH;
    assertThat(served.post(path, "[" + event.replace("NAME", "lost") + ",{}]").status())
        .isEqualTo(400);
    assertThat(served.post(path, event.replace("NAME", "nightly")).body()).contains("\"kept\":1");
    served.live.refresh();
    assertThat(served.get("/api/describe?name=nightly").json().at("/runs/latest/0/status").asText())
        .isEqualTo("failed");
    assertThat(served.get("/api/describe?name=lost").status()).isEqualTo(400);
  }

  @Test
  void aCheckoutStartsFromTheServerOrAFile(@TempDir Path other) throws IOException {
    Path file = other.resolve("main.db");
    assertThat(Run.in(store.folder(), "export", "index", file.toString()).status()).isZero();
    int made = 0;
    for (String from : List.of(served.server.url(), file.toString())) {
      Path clone = other.resolve("clone" + made++);
      store.git("clone", "--quiet", ".", clone.toString());
      new Store(clone).write("models/mine.sql", "select 1 as one");
      assertThat(Run.in(clone, "index", "--from", from).out()).contains("Analyzed 1 anew");
    }
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5000));
    assertThat(Run.in(other.resolve("clone0"), "index", "--from", file.toString()).err())
        .contains("is no whole index");
  }
}
