package grainline.app.setup;

import com.fasterxml.jackson.core.JsonProcessingException;
import grainline.core.Resources;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.json.Json;
import grainline.io.snapshot.Git;
import grainline.io.snapshot.Repositories;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Checkout;
import grainline.workspace.Context;
import grainline.workspace.warehouse.ServerVariables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code setup}: registers the MCP server and the skill that steers an agent to it. */
public final class SetupTool implements Tool<SetupTool.Request, SetupTool.Result> {
  static final String NAME = "grainline";

  /** Which agent to set up. */
  public record Request(
      @Parameter(
              help = "The coding agent, or git for a pre-commit hook.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          Client client,
      @Parameter(
              help = "Also run check after each of the agent's edits, and tell it what they break.")
          boolean hook) {}

  /** What became of a file. */
  public enum Change {
    CREATED,
    UPDATED,
    UNCHANGED,
    /** It differs from what would be written, and may hold the user's edits. */
    KEPT
  }

  /** A file, relative to the workspace. */
  public record Written(String file, Change change) {}

  /** The files, and what the user does next. */
  public record Result(List<Written> files, String next) {}

  @Override
  public Offer offer() {
    return new Offer(
        "setup",
        null,
        "Register the MCP server and a skill with a coding agent.",
        "Writes the agent's project settings in the workspace. Other servers, settings and comments in those files stay as they are.",
        "grainline setup claude --hook");
  }

  @Override
  public Result run(Request request, Context context) {
    Client client = request.client();
    Path workspace = context.workspace().toAbsolutePath();
    try {
      if (client == Client.GIT) {
        return new Result(List.of(addCommitHook(workspace, context)), client.next);
      }
      List<Written> files = new ArrayList<>();
      files.add(edit(workspace, client.settings, text -> register(text, client, context)));
      files.add(addSkill(client, workspace));
      if (request.hook()) {
        files.add(
            edit(
                workspace,
                client.hooks,
                text -> Hooks.afterEdit(text, client, Launcher.prepare(context, text))));
      }
      boolean scripted =
          Files.readString(workspace.resolve(client.settings)).contains(Launcher.SCRIPT_FILE);
      return new Result(
          files,
          client.next
              + (scripted
                  ? "\nThe settings start Grainline through "
                      + Launcher.SCRIPT_FILE
                      + ", which git ignores. Whoever shares them runs setup once."
                  : ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String register(String text, Client client, Context context) throws IOException {
    Map<String, Object> server = new LinkedHashMap<>();
    if (client != Client.CODEX) {
      server.put("type", "stdio");
    }
    String workspace = client.serversWorkspace();
    server.put("command", Launcher.prepare(context, text).program(workspace));
    server.put("args", List.of("-C", workspace, "mcp"));
    if (client != Client.CODEX) {
      return JsonSettings.register(text, client.section, server);
    }
    // Codex passes on no variable that is not named here.
    server.put(
        TomlSettings.VARIABLES,
        TomlSettings.variables(text, client.section, ServerVariables.of(context)));
    return TomlSettings.register(text, client.section, server);
  }

  /** A change to a file's text, which has {@code \n} line ends and is "" if there is no file. */
  @FunctionalInterface
  private interface Edit {
    String apply(String text) throws IOException;
  }

  private static Written addCommitHook(Path workspace, Context context) throws IOException {
    String hook =
        Git.line(workspace, "rev-parse", "--git-path", "hooks/pre-commit")
            .orElseThrow(
                () ->
                    new UsageException(
                        workspace + " is not in a git repository. Run git init first."));
    String folder = Launcher.quote("./" + Repositories.prefix(workspace));
    // With core.hooksPath a hook may be committed. Git's own folder is this machine's.
    boolean shared = Git.line(workspace, "config", "core.hooksPath").isPresent();
    Written written =
        edit(
            workspace,
            hook,
            text ->
                Hooks.beforeCommit(
                    text,
                    shared
                        ? Launcher.prepare(context, text).program(folder)
                        : Launcher.quote(Checkout.launcher().toString()),
                    folder));
    if (!workspace.resolve(hook).toFile().setExecutable(true)) {
      throw new UsageException(hook + " could not be made executable. Run chmod +x on it.");
    }
    return written;
  }

  private static Written edit(Path workspace, String name, Edit edit) throws IOException {
    Path file = workspace.resolve(name);
    boolean existed = Files.exists(file);
    String before;
    String after;
    try {
      before = existed ? Files.readString(file) : "";
      String mark = before.startsWith("\uFEFF") ? "\uFEFF" : "";
      String text = before.substring(mark.length()).replace("\r\n", "\n");
      String edited = edit.apply(text);
      after =
          edited.equals(text)
              ? before
              : mark + (before.contains("\r\n") ? edited.replace("\n", "\r\n") : edited);
    } catch (CharacterCodingException e) {
      throw unreadable(name, "it is not saved as UTF-8");
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
      throw unreadable(
          name,
          (line > 0 ? "line " + line + ": " : "")
              + e.getOriginalMessage().lines().findFirst().orElse(""));
    } catch (UsageException e) {
      throw unreadable(name, String.valueOf(e.getMessage()));
    }
    if (after.equals(before)) {
      return new Written(name, Change.UNCHANGED);
    }
    replace(file, after);
    return new Written(name, existed ? Change.UPDATED : Change.CREATED);
  }

  private static UsageException unreadable(String name, String cause) {
    return new UsageException(
        name + " was left as it is: " + cause + "\nMend the file and run setup again.");
  }

  private static Written addSkill(Client client, Path workspace) throws IOException {
    String name = client.skills + "/" + NAME + "/SKILL.md";
    Path file = workspace.resolve(name);
    String skill = Resources.text(SetupTool.class, "SKILL.md");
    if (Files.exists(file)) {
      boolean same =
          Arrays.equals(Files.readAllBytes(file), skill.getBytes(StandardCharsets.UTF_8));
      return new Written(name, same ? Change.UNCHANGED : Change.KEPT);
    }
    replace(file, skill);
    return new Written(name, Change.CREATED);
  }

  /** Writes by rename, through any link and with the file's permissions: it may hold secrets. */
  private static void replace(Path file, String text) throws IOException {
    Path real = Files.exists(file) ? file.toRealPath() : file;
    AtomicFiles.replace(
        real,
        draft -> {
          if (Files.exists(real)) {
            Files.copy(real, draft, StandardCopyOption.COPY_ATTRIBUTES);
          }
          return Files.writeString(draft, text);
        });
  }

  @Override
  public void print(Result result, Text out) {
    for (Written written : result.files()) {
      out.add(String.format("%-10s", Json.label(written.change())))
          .add(Text.Style.PATH, written.file());
      out.line(
          written.change() == Change.KEPT
              ? " (yours differs; delete it to get the current one)"
              : "");
    }
    out.line(result.next());
  }
}
