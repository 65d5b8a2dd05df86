package grainline.app.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import grainline.io.json.Json;
import grainline.workspace.Context;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Which tools agents call. Arguments and answers are never kept. */
public final class CallLog {
  private static final String FILE = "calls.jsonl";
  private static final String OLDER = "calls.1.jsonl";
  private static final long MAX_BYTES = 2 << 20;

  private final Context context;

  /** One call. {@code characters} is the length of the answer's text. */
  public record Call(
      String time, String tool, String client, long millis, int characters, boolean failed) {}

  public CallLog(Context context) {
    this.context = context;
  }

  /** Runs a call and notes it. */
  McpSchema.CallToolResult record(
      String tool, String client, Supplier<McpSchema.CallToolResult> call) {
    long start = System.nanoTime();
    McpSchema.CallToolResult result = call.get();
    int characters =
        result.content().stream()
            .mapToInt(part -> part instanceof McpSchema.TextContent text ? text.text().length() : 0)
            .sum();
    append(
        new Call(
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            tool,
            client.substring(0, Math.min(client.length(), 60)),
            (System.nanoTime() - start) / 1_000_000,
            characters,
            Objects.equals(result.isError(), true)));
    return result;
  }

  private synchronized void append(Call call) {
    Path file = context.indexed().stateFolder().resolve(FILE);
    try {
      if (file.toFile().length() > MAX_BYTES) {
        Files.move(file, file.resolveSibling(OLDER), StandardCopyOption.REPLACE_EXISTING);
      }
      Files.writeString(
          file, Json.write(call) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      // The answer matters more than the count of it.
    }
  }

  /** The calls that are still kept, oldest first. */
  public List<Call> read() {
    ObjectMapper mapper = Json.mapper();
    List<Call> calls = new ArrayList<>();
    for (String name : List.of(OLDER, FILE)) {
      Path file = context.indexed().stateFolder().resolve(name);
      try {
        String text =
            Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
        text.lines().forEach(line -> parse(mapper, line).ifPresent(calls::add));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return calls;
  }

  /** A process that was killed may have left half a line. */
  private static Optional<Call> parse(ObjectMapper mapper, String line) {
    try {
      return Optional.ofNullable(mapper.readValue(line, Call.class))
          .filter(call -> call.time() != null && call.tool() != null && call.client() != null);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
