package grainline.code.evidence;

import grainline.code.unit.Paths;
import grainline.io.snapshot.Snapshot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    ProcessBuilder builder =
        new ProcessBuilder(run.command())
            .directory(root.resolve(run.folder()).toFile())
            .redirectErrorStream(true);
    // rustdoc's JSON is unstable, and this lets a stable toolchain write it.
    builder
        .environment()
        .putAll(
            Map.of(
                "RUSTC_BOOTSTRAP",
                "1",
                "RUSTDOCFLAGS",
                "-Z unstable-options --output-format json"));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      List<String> lines =
          new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
              .strip()
              .lines()
              .toList();
      return process.waitFor() == 0
          ? "ran."
          : "failed: "
              + lines.stream()
                  .filter(line -> line.toLowerCase(Locale.ROOT).contains("error"))
                  .findFirst()
                  .orElse(lines.isEmpty() ? "" : lines.getLast());
    } catch (IOException e) {
      return "did not start. Install it and put it on the PATH.";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "was interrupted.";
    }
  }
}
