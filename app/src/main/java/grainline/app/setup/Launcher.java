package grainline.app.setup;

import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.workspace.Checkout;
import grainline.workspace.Context;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/**
 * How a file that a team commits starts Grainline, with no path of one machine in it: by its name,
 * or else through a script in the state folder, which git ignores.
 */
enum Launcher {
  ON_PATH,
  SCRIPT;

  static final String SCRIPT_FILE = ".grainline/launcher";

  /**
   * The way for this machine. A file whose {@code text} has the script keeps it, as one may need.
   */
  static Launcher prepare(Context context, String text) throws IOException {
    boolean windows = File.separatorChar == '\\';
    if (windows || (isOnPath(context) && !text.contains(SCRIPT_FILE))) {
      return ON_PATH;
    }
    context.indexed().createStateFolder();
    Path script = context.workspace().resolve(SCRIPT_FILE);
    AtomicFiles.replace(
        script,
        draft ->
            Files.writeString(
                draft, "#!/bin/sh\nexec " + quote(Checkout.launcher().toString()) + " \"$@\"\n"));
    if (!script.toFile().setExecutable(true)) {
      throw new UsageException(SCRIPT_FILE + " could not be made executable. Run chmod +x on it.");
    }
    return SCRIPT;
  }

  private static boolean isOnPath(Context context) {
    String path = Objects.requireNonNullElse(context.environment().apply("PATH"), "");
    return Arrays.stream(path.split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, SetupTool.NAME))
        .anyMatch(
            file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file));
  }

  /** The program, where {@code workspace} is how the file names the workspace. */
  String program(String workspace) {
    return this == ON_PATH ? SetupTool.NAME : workspace + "/" + SCRIPT_FILE;
  }

  /** Any text as one word of the shell. */
  static String quote(String word) {
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
