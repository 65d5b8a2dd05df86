package grainline.code.evidence;

import grainline.code.unit.Paths;
import grainline.io.process.Subprocess;
import grainline.io.snapshot.Snapshot;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Runs the tools that make compilers' files. They may run the code's own build scripts. */
public final class Compilers {
  private Compilers() {}

  private record Run(String folder, List<String> command) {}

  /** Runs each that the workspace calls for, and says how each went. */
  public static List<String> run(Path root, Snapshot files, Consumer<String> progress) {
    List<Run> runs = new ArrayList<>();
    outermost(files, "Cargo.toml")
        .forEach(
            folder ->
                runs.add(
                    new Run(
                        folder,
                        List.of(
                            "cargo",
                            "doc",
                            "--workspace",
                            "--no-deps",
                            "--document-private-items",
                            "--target-dir",
                            "target"))));
    outermost(files, "tsconfig.json")
        .forEach(
            folder ->
                runs.add(
                    new Run(
                        folder,
                        List.of("scip-typescript", "index", "--output", "typescript.scip"))));
    outermost(files, "pyproject.toml")
        .forEach(
            folder ->
                runs.add(
                    new Run(
                        folder,
                        List.of(
                            "scip-python",
                            "index",
                            ".",
                            "--project-name",
                            "workspace",
                            "--project-version",
                            "0",
                            "--output",
                            "python.scip"))));
    List<String> outcomes = new ArrayList<>();
    for (Run run : runs) {
      String name =
          run.command().getFirst() + (run.folder().isEmpty() ? "" : " in " + run.folder());
      progress.accept("Running " + name);
      outcomes.add(name + " " + outcome(root, run));
    }
    return runs.isEmpty()
        ? List.of("No Cargo.toml, tsconfig.json or pyproject.toml says which compiler to run.")
        : outcomes;
  }

  private static List<String> outermost(Snapshot files, String name) {
    List<String> folders =
        files.files().stream()
            .filter(path -> path.equals(name) || path.endsWith("/" + name))
            .map(Paths::folder)
            .toList();
    return folders.stream()
        .filter(
            folder ->
                folders.stream()
                    .noneMatch(outer -> !outer.equals(folder) && folder.startsWith(outer)))
        .toList();
  }

  private static String outcome(Path root, Run run) {
    try {
      // rustdoc's JSON is unstable, and these variables let a stable toolchain write it.
      Subprocess.Result result =
          new Subprocess(root.resolve(run.folder()), run.command())
              .with("RUSTC_BOOTSTRAP", "1")
              .with("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
              .merged()
              .run(Duration.ofDays(1));
      List<String> lines = result.output().strip().lines().toList();
      return result.succeeded()
          ? "ran."
          : "failed: "
              + lines.stream()
                  .filter(line -> line.toLowerCase(Locale.ROOT).contains("error"))
                  .findFirst()
                  .orElse(lines.isEmpty() ? "" : lines.getLast());
    } catch (InterruptedIOException e) {
      return "was interrupted.";
    } catch (IOException e) {
      return "did not start. Install it and put it on the PATH.";
    }
  }
}
