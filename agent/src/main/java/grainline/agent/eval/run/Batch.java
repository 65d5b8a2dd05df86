package grainline.agent.eval.run;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import grainline.agent.eval.site.Folders;
import grainline.agent.model.Prompt;
import grainline.agent.model.Reply;
import grainline.agent.model.Stop;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The ladder without a model at hand: prompts to a file, and replies from one. Repairs take further
 * rounds.
 */
public final class Batch {
  private final Ladder ladder;
  private final Run run;
  private final String model;

  /** Whose batch API the lines are for. */
  public enum Format {
    OPENAI,
    ANTHROPIC
  }

  public Batch(Ladder ladder, Run run, String model) {
    this.ladder = ladder;
    this.run = run;
    this.model = model;
  }

  /** The replies so far of each attempt that needs another, by the id of that request. */
  private Map<String, Attempt.Slot> waiting() {
    Map<String, Attempt.Slot> waiting = new LinkedHashMap<>();
    run.missing(model)
        .forEach(slot -> waiting.put(slot.name() + "-" + (replies(slot).size() + 1), slot));
    return waiting;
  }

  private List<String> replies(Attempt.Slot slot) {
    return run.stored(slot).map(Attempt::replies).orElse(List.of());
  }

  /** Writes a request for each attempt that needs a reply, and says how many. */
  public String write(Path file, Format format) {
    StringBuilder lines = new StringBuilder();
    Map<String, Attempt.Slot> waiting = waiting();
    waiting.forEach(
        (id, slot) -> {
          List<Prompt.Part> parts = ladder.next(slot, replies(slot));
          String name = model.replaceFirst("^(anthropic|openai)/", "");
          lines
              .append(
                  Json.write(
                      new TreeMap<>(
                          switch (format) {
                            case OPENAI ->
                                Map.of(
                                    "custom_id",
                                    id,
                                    "method",
                                    "POST",
                                    "url",
                                    "/v1/chat/completions",
                                    "body",
                                    new TreeMap<>(Map.of("model", name, "messages", parts)));
                            case ANTHROPIC ->
                                Map.of(
                                    "custom_id",
                                    id,
                                    "params",
                                    new TreeMap<>(
                                        Map.of(
                                            "model",
                                            name,
                                            "max_tokens",
                                            ladder.batchReplyTokens(),
                                            "system",
                                            parts.getFirst().content(),
                                            "messages",
                                            parts.subList(1, parts.size()))));
                          })))
              .append('\n');
        });
    Folders.write(file, lines.toString());
    return "Wrote " + Phrases.count(waiting.size(), "prompt") + " to " + file + ".";
  }

  /**
   * Takes each reply that an attempt waits for, and says how many. A line with an error or a
   * cut-off reply leaves its attempt waiting, and a refusal ends it.
   */
  public String read(Path file) {
    Map<String, Attempt.Slot> waiting = waiting();
    List<JsonNode> lines = parse(file);
    int taken = 0;
    int cut = 0;
    for (JsonNode line : lines) {
      JsonNode body =
          line.has("result")
              ? line.path("result").path("message")
              : line.path("response").path("body");
      JsonNode text =
          Stream.concat(
                  Stream.of(
                      line.path("reply"),
                      body.path("choices").path(0).path("message").path("content")),
                  body.path("content").valueStream().map(block -> block.path("text")))
              .filter(JsonNode::isTextual)
              .findFirst()
              .orElse(null);
      Stop stop = Stop.of(body);
      String id = line.path("custom_id").asText();
      Attempt.Slot slot = waiting.get(id);
      if (slot != null && stop.cutOff()) {
        // The start of a query is often a query too, with its filter missing.
        cut++;
      } else if (slot != null && (text != null || stop.refusal() != null)) {
        waiting.remove(id);
        long used =
            Stream.of("prompt_tokens", "completion_tokens", "input_tokens", "output_tokens")
                    .mapToLong(name -> body.path("usage").path(name).asLong())
                    .sum()
                + run.stored(slot).map(Attempt::tokens).orElse(0L);
        run.keep(
            ladder.replay(
                slot,
                model,
                replies(slot),
                Reply.of(text == null ? "" : text.asText(), stop.refusal()),
                used == 0 ? null : used));
        taken++;
      }
    }
    return "Took "
        + Phrases.count(taken, "reply")
        + (taken + cut == lines.size()
            ? "."
            : "; "
                + Phrases.count(lines.size() - taken - cut, "line")
                + " had none, or an id that nothing waits for.")
        + (cut == 0
            ? ""
            : " Left out "
                + Phrases.count(cut, "cut-off reply")
                + ": raise reply_tokens under model in grainline.yml, and write the prompts again.");
  }

  private static List<JsonNode> parse(Path file) {
    ObjectMapper mapper = Json.mapper();
    List<JsonNode> lines = new ArrayList<>();
    int number = 0;
    for (String line : Folders.read(file).split("\n", -1)) {
      number++;
      try {
        if (!line.isBlank()) {
          lines.add(mapper.readTree(line));
        }
      } catch (JacksonException e) {
        throw new UsageException(
            file
                + ":"
                + number
                + " is not JSON. Each line takes {\"custom_id\": …, \"reply\": …}, or a provider's result.");
      }
    }
    return lines;
  }
}
