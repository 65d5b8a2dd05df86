package grainline.io.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.io.http.StandIn.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JsonClientTest {
  private final StandIn service = new StandIn().on("/ok", "{\"a\": 1}").on("/empty", "");
  private final JsonClient client = client(Duration.ofSeconds(30));

  private JsonClient client(Duration reply) {
    return new JsonClient(
            "Shop",
            service.url(),
            new JsonClient.Patience(reply, Duration.ofMillis(1), Duration.ofSeconds(5)))
        .authorize("Authorization", "Bearer ", "s3cret");
  }

  @AfterEach
  void close() {

    service.close();
  }

  @Test
  void triesAReadAgainAfterALimitOrAFault() {
    service.first(
        Reply.retryAfter("0"),
        Reply.retryAfter("Wed, 21 Oct 2015 07:28:00 GMT"),
        Reply.status(503, ""));
    assertThat(client.get("/ok").get("a").text()).isEqualTo("1");
    assertThat(service.requests()).hasSize(4);
    assertThat(service.requests().getLast().headers())
        .containsEntry("authorization", "Bearer s3cret");
    assertThat(client.get("/empty").isNull()).isTrue();
  }

  @Test
  void neverSendsAWriteTwiceAfterAFault() {
    service.first(Reply.status(500, ""));
    assertThatThrownBy(() -> client.post("/ok", Map.of("a", List.of(1))))
        .hasMessageContaining("500");
    assertThat(service.requests()).extracting(StandIn.Request::body).containsExactly("{\"a\":[1]}");
  }

  @Test
  void givesUpOnALongWaitOrALastingFault() {
    service.first(Reply.retryAfter("3600")).on("/down", request -> Reply.status(502, "<html>"));
    assertThatThrownBy(() -> client.get("/ok")).hasMessageEndingWith("Try again in 3600 s.");
    assertThatThrownBy(() -> client.get("/down")).hasMessageContaining("502 to GET /down. Try");
    assertThat(service.requests()).hasSize(5);
  }

  @Test
  void reportsARefusalWithoutTheToken() {
    service.first(
        Reply.status(401, "bad token s3cret"),
        Reply.status(412, ""),
        new Reply(302, "", Map.of("Location", "/ok")));
    assertThatThrownBy(() -> client.get("/ok"))
        .hasMessageContaining("bad token *****. Check the credentials.");
    assertThatThrownBy(() -> client.post("/ok", Map.of()))
        .isInstanceOfSatisfying(ServiceException.class, e -> assertThat(e.status()).isEqualTo(412));
    assertThatThrownBy(() -> client.get("/ok")).hasMessageContaining("302");
    assertThatThrownBy(
            () -> new JsonClient("Shop", "http://me:s3cret@127.0.0.1", JsonClient.Patience.USUAL))
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void reportsSilenceAndAPageThatIsNotJson() {
    service.on("/page", "<html>Log in</html>").on("/slow", request -> Reply.HANG);
    assertThatThrownBy(() -> client.get("/page")).hasMessageContaining("with JSON");
    JsonClient hasty = client(Duration.ofMillis(100));
    assertThatThrownBy(() -> hasty.get("/slow")).hasMessageContaining("did not answer in time");
  }
}
