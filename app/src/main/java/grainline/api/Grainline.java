package grainline.api;

import grainline.agent.Agents;
import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A workspace to ask questions of. Each question first catches up with the files on disk. Safe to
 * share between threads.
 *
 * {@snippet :
 * try (Grainline grainline = Grainline.open(Path.of("analytics"))) {
 *   System.out.print(grainline.ask("impact", Map.of("name", "orders.total")).text());
 * }
 * }
 */
public final class Grainline implements AutoCloseable {
  private final Context context;

  private Grainline(Context context) {
    this.context = context;
  }

  /** Opens the folder that holds a dbt project, several, or plain SQL. Reads nothing yet. */
  public static Grainline open(Path workspace) {
    if (!Files.isDirectory(workspace)) {
      throw new GrainlineException(workspace + " is not a folder.");
    }
    return new Grainline(
        new Context(workspace.toAbsolutePath().normalize(), System::getenv, Progress.SILENT));
  }

  /** The names that {@link #ask} takes. */
  public static List<String> commands() {
    return Agents.withTools().stream().map(tool -> tool.offer().command()).toList();
  }

  /**
   * Runs a command.
   *
   * @param arguments its options and arguments by their snake_case names
   * @throws GrainlineException for bad usage or input
   */
  public Answer ask(String command, Map<String, ?> arguments) {
    for (Tool<?, ?> tool : Agents.withTools()) {
      if (tool.offer().command().equals(command)) {
        try {
          Outcome outcome = Outcome.of(tool, arguments, Caller.PERSON, context);
          return new Answer(
              Json.fields(outcome.result()), outcome.text(false), outcome.isNegative());
        } catch (UsageException e) {
          throw new GrainlineException(String.valueOf(e.getMessage()));
        }
      }
    }
    throw new GrainlineException(
        "There is no command '" + command + "'. Use " + String.join(", ", commands()) + ".");
  }

  @Override
  public void close() {
    context.close();
  }
}
