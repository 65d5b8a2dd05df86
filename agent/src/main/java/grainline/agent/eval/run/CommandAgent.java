package grainline.agent.eval.run;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import grainline.agent.eval.site.Folders;
import grainline.agent.eval.site.Site;
import grainline.agent.loop.ToolLoop;
import grainline.agent.loop.Transcript;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.io.process.Subprocess;
import grainline.workspace.Checkout;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Any command-line agent. It starts in the attempt's folder with the prompt on standard input, and
 * {@code GRAINLINE_MCP_CONFIG} names a file that lists the arm's MCP servers.
 */
public record CommandAgent(String name, Duration time) implements Agent {
  private static final int NOT_FOUND = 127;
  private static final int LONGEST = 20_000;
  private static final String TRACED = "tee -a \"$0\" | \"$1\" -C \"$2\" mcp | tee -a \"$0\"";

  @Override
  public Work work(Site site, Arm arm, String prompt) {
    Path notes = Folders.scratch();
    try {
      Folders.write(notes.resolve("in"), prompt);
      Folders.write(notes.resolve("calls"), "");
      Folders.write(
          notes.resolve("mcp.json"),
          Json.write(
              Map.of(
                  "mcpServers",
                  arm == Arm.FILES
                      ? Map.of()
                      : Map.of(
                          "grainline",
                          Map.of(
                              "command",
                              "sh",
                              "args",
                              List.of(
                                  "-c",
                                  TRACED,
                                  notes.resolve("calls").toString(),
                                  Checkout.launcher().toString(),
                                  site.folder().toString()))))));
      if (arm == Arm.FILES) {
        Folders.delete(site.folder().resolve(".grainline"));
      }
      Subprocess.Result result =
          new Subprocess(site.folder(), List.of("sh", "-c", name))
              .reading(notes.resolve("in"))
              .without("OLDPWD")
              .with("PWD", site.folder().toString())
              .with("GRAINLINE_MCP_CONFIG", notes.resolve("mcp.json").toString())
              .with("GRAINLINE_ARM", Json.label(arm))
              .run(time);
      if (result.status() == NOT_FOUND) {
        throw new UsageException("The agent did not start: " + Phrases.brief(result.errors(), 200));
      }
      return read(
          !result.finished()
              ? Attempt.Ending.TIMED_OUT
              : result.succeeded() ? Attempt.Ending.ANSWERED : Attempt.Ending.GAVE_UP,
          result.output(),
          Folders.read(notes.resolve("calls")));
    } catch (InterruptedIOException e) {
      throw new UsageException("The run was interrupted. The same command resumes it.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Folders.delete(notes);
    }
  }

  private static List<JsonNode> objects(String text) {
    ObjectMapper mapper = Json.mapper();
    return text.lines()
        .filter(line -> line.startsWith("{"))
        .map(
            line -> {
              try {
                return mapper.readTree(line);
              } catch (JacksonException e) {
                return MissingNode.getInstance();
              }
            })
        .toList();
  }

  /**
   * The output is the answer, unless its last line is JSON with a {@code result}, as Claude Code's
   * is.
   */
  private static Work read(Attempt.Ending ending, String output, String traffic) {
    List<JsonNode> messages = objects(traffic);
    List<Transcript.Step> steps = new ArrayList<>();
    for (JsonNode call : messages) {
      if (call.path("method").asText().equals("tools/call")) {
        JsonNode result =
            messages.stream()
                .filter(reply -> reply.has("result") && reply.path("id").equals(call.path("id")))
                .findFirst()
                .orElse(MissingNode.getInstance())
                .path("result");
        steps.add(
            new Transcript.Step(
                call.path("params").path("name").asText(),
                call.path("params").path("arguments").toString(),
                ToolLoop.cut(result.path("content").path(0).path("text").asText(), LONGEST),
                result.path("isError").asBoolean(),
                0));
      }
    }
    List<JsonNode> events = objects(output);
    events.stream()
        .flatMap(event -> event.path("message").path("content").valueStream())
        .filter(
            block ->
                block.path("type").asText().equals("tool_use")
                    && !block.path("name").asText().startsWith("mcp__"))
        .forEach(
            block ->
                steps.add(
                    new Transcript.Step(
                        block.path("name").asText(),
                        block.path("input").toString(),
                        "(not recorded)",
                        false,
                        0)));
    JsonNode last = events.isEmpty() ? MissingNode.getInstance() : events.getLast();
    long tokens =
        last.path("usage")
            .propertyStream()
            .filter(count -> count.getKey().endsWith("put_tokens"))
            .mapToLong(count -> count.getValue().asLong())
            .sum();
    return new Work(
        ending,
        last.path("result").isTextual()
            ? last.path("result").asText()
            : output.substring(Math.max(0, output.length() - LONGEST)),
        steps,
        tokens == 0 ? null : tokens);
  }
}
