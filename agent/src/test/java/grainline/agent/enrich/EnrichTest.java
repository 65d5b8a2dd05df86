package grainline.agent.enrich;

import static grainline.agent.Scripted.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.agent.Business;
import grainline.agent.Scripted;
import grainline.core.Strength;
import grainline.core.UsageException;
import grainline.io.http.StandIn;
import grainline.io.yaml.Yaml;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnrichTest {
  @TempDir Path root;
  private final Scripted model =
      new Scripted()
          .always(
              body ->
                  say(
                      "```json\n{\"role\": \"Measure\", \"label\": \"Made: {{ up }}\", \"summary\": \"It is \\\"made\\\" up.\", \"title\": \"Trade\"}\n```"));
  private Business shop;

  @BeforeEach
  void start() {
    shop = new Business(root).using(model, "openai");
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private EnrichTool.Result enrich(String action, Object... options) {
    return (EnrichTool.Result)
        shop.run("enrich", Stream.concat(Stream.of("action", action), Stream.of(options)).toArray())
            .result();
  }

  @Test
  void estimatesFirstAndAsksEachQuestionOnceUntilItsFactsChange() {
    shop.write("grainline.yml", "model: {price: {input: 3, output: 15}}")
        .write(
            "app/tax.py",
            "def rate():\n    return 7\n\ndef told():\n    \"\"\"By a person.\"\"\"\n");
    EnrichTool.Estimate estimate = enrich("estimate").estimate();
    assertThat(estimate.usage().cost()).isPositive();
    assertThat(model.calls()).isZero();
    assertThat(enrich("run").work().done())
        .isEqualTo(estimate.questions())
        .isEqualTo(model.calls());
    assertThat(enrich("list", "limit", 0).texts())
        .allMatch(text -> text.strength() == Strength.GENERATED)
        .extracting(text -> text.name() + " " + text.aspect())
        .contains("takings SUMMARY", "orders.total ROLE", "orders.status LABEL")
        .doesNotContain("orders SUMMARY", "orders.total LABEL")
        .noneMatch(text -> text.contains("told"));
    assertThat(shop.run("describe", "name", "rate").text(false)).contains("summary (generated)");
    assertThat(shop.run("domains").text(false)).contains("title (generated)  Trade");
    assertThat(shop.run("ask", "question", "takings", "show_context", true).text(false))
        .contains("up. (generated)");
    shop.run("index", "rebuild", true);
    assertThat(enrich("run").work().done()).isZero();
    shop.edit("models/takings.sql", "sum(o.total)", "max(o.total)");
    assertThat(shop.run("describe", "name", "takings.taken").text(false))
        .doesNotContain("generated");
    assertThat(enrich("run").work().done()).isEqualTo(3);
  }

  @Test
  void keepsWhatItFinishedWhenItIsInterrupted() throws InterruptedException {

    model.always(
        body -> {
          if (model.calls() == 2) {
            model.server.first(StandIn.Reply.HANG);
          }
          return say("{\"role\": \"dimension\"}");
        });
    Thread run =
        Thread.ofPlatform()
            .start(() -> enrich("run", "name", "orders", "only", "role", "threads", 1));
    while (model.calls() < 3 && run.isAlive()) {
      Thread.sleep(5);
    }
    assertThat(enrich("list").total()).isEqualTo(2);
    run.interrupt();
    run.join();
    assertThat(enrich("run", "name", "orders", "only", "role").work().done()).isEqualTo(3);
  }

  @Test
  void keepsNoAnswerOfTheWrongTypeAndStopsAtTheCap() {
    model.then(
        say("{\"role\": \"banana\"}"),
        say("measure, I think"),
        Scripted.cutOff("{\"role\": \"meas"));
    assertThat(enrich("run", "name", "orders", "only", "role").work())
        .extracting(EnrichTool.Work::done, EnrichTool.Work::malformed, EnrichTool.Work::left)
        .containsExactly(2, 3, 3);
    shop.write("grainline.yml", "model: {max_tokens: 1500}");
    EnrichTool.Work capped = enrich("run").work();
    assertThat(capped.stopped()).contains("would pass the cap");
    assertThat(capped.done()).isBetween(3, 12);
  }

  @Test
  void aPersonsTextWins() {
    enrich("run", "name", "takings");
    enrich("correct", "name", "takings.taken", "only", "label", "text", "Net takings");
    enrich("run", "name", "takings", "fresh", true);
    assertThat(shop.run("describe", "name", "takings.taken").text(false))
        .containsPattern("label \\(corrected\\) +Net takings")
        .containsPattern("role \\(generated\\) +measure");
    shop.write("models/takings.yml", "models: [{name: takings, description: By a person.}]");
    assertThat(shop.run("describe", "name", "takings").text(false))
        .contains("By a person.")
        .doesNotContain("made");
    assertThatThrownBy(() -> enrich("correct", "name", "takings", "text", "x"))
        .hasMessageContaining("edit it in its own file");
    assertThatThrownBy(
            () -> enrich("correct", "name", "takings.taken", "only", "role", "text", "x"))
        .hasMessageContaining("measure or dimension");
  }

  @Test
  void exportsPropertiesThatAProjectCanTakeIn() {
    enrich("run", "name", "takings");
    enrich("run", "name", "raw.sales");
    assertThat(
            Yaml.parse(enrich("export").yaml())
                .get("sources")
                .items()
                .getFirst()
                .get("tables")
                .items()
                .getFirst()
                .get("name")
                .text())
        .isEqualTo("sales");
    shop.write("models/takings.yml", enrich("export", "name", "takings").yaml());
    assertThat(shop.run("describe", "name", "takings").text(false))
        .contains("\nIt is \"made\" up.\n", "meta.generated");
    assertThat(shop.run("describe", "name", "takings.taken").text(false))
        .containsPattern("meta.label +Made: \\{ \\{ up }}");
    assertThat(enrich("estimate", "name", "takings").estimate().questions()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ask", "investigate", "enrich"})
  void withNoModelEachCommandSaysWhatToSet(String command) {
    shop.environment.clear();
    assertThatThrownBy(
            () ->
                shop.run(
                    command,
                    command.equals("enrich") ? new Object[0] : new Object[] {"question", "Why?"}))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("Set GRAINLINE_MODEL");
  }
}
