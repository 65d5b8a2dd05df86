package grainline.agent.eval.suite;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;

/**
 * A file of cases.
 *
 * @param project a folder from the file's own, {@link #GENERATED}, or "" for the workspace
 * @param warehouse the project's DuckDB file, which attempts get a copy of, or ""
 */
public record Suite(
    Path file,
    String project,
    String warehouse,
    LocalDate today,
    List<Golden> questions,
    List<Task> tasks) {
  public static final String FILE = "evals.yml";
  public static final String GENERATED = "generated";

  /** The cases whose id or kind is among these; with none, all. */
  public Suite only(List<String> wanted) {
    return wanted.isEmpty()
        ? this
        : new Suite(
            file,
            project,
            warehouse,
            today,
            questions.stream()
                .filter(
                    each ->
                        wanted.contains(each.id())
                            || (each.sql().isEmpty() && wanted.contains("decline")))
                .toList(),
            tasks.stream()
                .filter(
                    each -> wanted.contains(each.id()) || wanted.contains(Json.label(each.kind())))
                .toList());
  }

  /** Throws if there is any problem, naming each. */
  public void refuse(List<String> problems) {
    if (!problems.isEmpty()) {
      throw new UsageException(
          file.getFileName()
              + " has "
              + Phrases.count(problems.size(), "problem")
              + ", so nothing was run:\n  "
              + String.join("\n  ", problems));
    }
  }
}
