package grainline.app.setup;

import grainline.core.UsageException;
import grainline.io.json.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of the hooks that run {@code grainline hook}. */
final class Hooks {
  private Hooks() {}

  /** An agent's hook settings with our after-edit hook in them. */
  static String afterEdit(String text, Client client, Launcher launcher) throws IOException {
    String call = "hook " + Json.label(client);
    String workspace = client.hooksWorkspace();
    String command = launcher.program(workspace) + " -C " + workspace + " " + call;
    Map<String, Object> run = new LinkedHashMap<>();
    run.put("type", "command");
    run.put("command", command);
    Map<String, Object> entry = new LinkedHashMap<>();
    switch (client) {
      case CURSOR -> {
        entry.put("matcher", "Write|Delete");
        entry.put("command", command);
      }
      case VSCODE -> entry.putAll(run);
      default -> {
        entry.put(
            "matcher", client == Client.CODEX ? "Edit|Write|apply_patch" : "Edit|MultiEdit|Write");
        entry.put("hooks", List.of(run));
      }
    }
    String versioned =
        client == Client.CURSOR && text.isBlank() ? "{\n  \"version\": 1\n}\n" : text;
    List<String> path = List.of("hooks", client == Client.CURSOR ? "postToolUse" : "PostToolUse");
    return JsonSettings.addHook(versioned, path, entry, command, call);
  }

  /**
   * A pre-commit script that starts with our check. {@code workspace} and {@code program} are words
   * of the shell.
   */
  static String beforeCommit(String script, String program, String workspace) {
    String call = " -C " + workspace + " hook git || exit";
    String line = program + call;
    if (script.isBlank()) {
      return "#!/bin/sh\n" + line + "\n";
    }
    Matcher ours = Pattern.compile("(?m)^.*" + Pattern.quote(call) + "$").matcher(script);
    if (ours.find()) {
      return ours.replaceFirst(Matcher.quoteReplacement(line));
    }
    Matcher shell = Pattern.compile("#!.*[/ ](ba|da|z)?sh\\b.*\n").matcher(script);
    if (!shell.lookingAt()) {
      throw new UsageException("it is not a shell script. It should run: " + line);
    }
    return shell.group() + line + "\n" + script.substring(shell.end());
  }
}
