package grainline.app.cli;

import grainline.core.UsageException;
import grainline.io.file.FileErrors;
import grainline.io.json.Json;
import grainline.tools.frame.Text;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntSupplier;

/** Turns whatever goes wrong in a command into a message and an exit status. */
final class Failures {
  private Failures() {}

  static int caught(Terminal terminal, String[] words, IntSupplier command) {
    boolean json = Arrays.asList(words).contains(ToolCall.JSON);
    try {
      return command.getAsInt();
    } catch (UsageException e) {
      return fail(terminal, Cli.BAD_USAGE, String.valueOf(e.getMessage()), json);
    } catch (UncheckedIOException e) {
      return fail(
          terminal, Cli.BAD_USAGE, String.valueOf(FileErrors.explain(e).getMessage()), json);
    } catch (OutOfMemoryError e) {
      return fail(
          terminal,
          Cli.DEFECT,
          "Out of memory. Allow more, as in GRAINLINE_JAVA_OPTIONS=-Xmx8g.",
          json);
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      if (terminal.isSet("GRAINLINE_DEBUG")) {
        e.printStackTrace(terminal.err());
      }
      return fail(
          terminal,
          Cli.DEFECT,
          "Grainline failed: "
              + e
              + "\nThis is a defect. GRAINLINE_DEBUG=1 prints the trace to report.",
          json);
    } finally {
      terminal.out().flush();
      terminal.err().flush();
    }
  }

  private static int fail(Terminal terminal, int status, String message, boolean json) {
    Text text = new Text(terminal.hasColour(Terminal.Channel.ERR));
    terminal.err().print(text.add(Text.Style.ERROR, "error").add(": ").line(message));
    if (json) {
      terminal.out().println(Json.write(Map.of("error", message)));
    }
    return status;
  }
}
