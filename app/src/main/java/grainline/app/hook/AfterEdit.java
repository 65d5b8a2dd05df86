package grainline.app.hook;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.compiler.Compiler;
import grainline.compiler.Sources;
import grainline.core.Digest;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.sources.Source;
import grainline.tools.frame.Outcome;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells a coding agent what its edits since the last commit alter. It informs, and never blocks.
 */
final class AfterEdit {
  private static final Pattern EDITS =
      Pattern.compile("(?i)edit|write|replace|create|insert|patch|delete");

  /** The lines of a patch that name its files. */
  private static final Pattern PATCHED =
      Pattern.compile("(?m)^(?:\\*{3} (?:\\w+ File|Move to):|\\+{3}|-{3}) (.+)$");

  private static final int LONGEST = 9000;

  private AfterEdit() {}

  static HookTool.Result run(HookTool.Request request, Context context) {
    JsonNode event;
    try {
      event = Json.mapper().readTree(request.caller().input().orElse(""));
    } catch (IOException e) {
      throw new UsageException(
          "Standard input is not the JSON of a hook's event. To check by hand, run grainline check.");
    }
    // Some agents call a hook after every tool, so anything but an edit must cost nothing.
    if (!EDITS.matcher(event.path("tool_name").asText()).find()
        || !namesAnInput(event.path("tool_input"), Sources.all())) {
      return new HookTool.Result("", false);
    }
    String report;
    try {
      // It blocks nothing, so it also tells of the changes that would pass.
      Outcome outcome =
          request.check(
              context,
              Map.of("base", HookTool.lastCommits(context), "limit", 10, "fail_on", "warning"));
      report =
          outcome.isNegative()
              ? "Grainline checked the edits since the last commit. Fix what is not intended, and tell the user what is.\n\n"
                  + outcome.text(false)
              : "";
    } catch (UsageException e) {
      report = "Grainline could not check this edit: " + e.getMessage();
    }
    String session = event.path("session_id").asText() + event.path("conversation_id").asText();
    if (!isNews(context, Digest.of(session, report)) || report.isEmpty()) {
      return new HookTool.Result("", false);
    }
    String text =
        report.length() > LONGEST
            ? report.substring(0, LONGEST) + "\n… check_change gives the rest."
            : report;
    Map<String, Object> reply =
        request.host() == HookTool.Host.CURSOR
            ? Map.of("additional_context", text)
            : Map.of(
                "hookSpecificOutput",
                Map.of("hookEventName", "PostToolUse", "additionalContext", text));
    return new HookTool.Result(Json.write(reply) + "\n", false);
  }

  /** Each agent has its own fields for paths, so any text of one line may be one. */
  private static boolean namesAnInput(JsonNode input, List<Source> sources) {
    if (input.isContainerNode()) {
      return input.valueStream().anyMatch(part -> namesAnInput(part, sources));
    }
    String text = input.asText().strip();
    Stream<String> paths =
        text.contains("\n")
            ? PATCHED.matcher(text).results().map(line -> line.group(1).strip())
            : Stream.of(text);
    return paths.anyMatch(path -> Compiler.watches(sources, path.replace('\\', '/')));
  }

  /** The same report after every further edit would only teach the agent to ignore it. */
  private static boolean isNews(Context context, String digest) {
    Path last = context.indexed().createStateFolder().resolve("cache").resolve("last-hook");
    try {
      boolean known =
          Files.exists(last) && Files.readString(last, StandardCharsets.ISO_8859_1).equals(digest);
      Files.writeString(last, digest);
      return !known;
    } catch (IOException e) {
      return true;
    }
  }
}
