package grainline.agent.eval.make;

import grainline.agent.eval.retrieval.Sources;
import grainline.agent.eval.site.Sandbox;
import grainline.agent.eval.site.Site;
import grainline.agent.eval.suite.Task;
import grainline.core.UsageException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Drafts tasks by breaking a model's text and building everything, so their answers come from the
 * data.
 */
final class FaultCases {
  private static final List<Map.Entry<String, String>> FAULTS =
      List.of(
          Map.entry("\\bleft join\\b", "inner join"),
          Map.entry("\\bsum\\(", "max("),
          Map.entry("count\\(distinct ", "count("),
          Map.entry("'month'", "'week'"),
          Map.entry(" >= ", " > "),
          Map.entry(" - ", " + "),
          Map.entry(" / 100\\b", " / 10"),
          Map.entry("\\bdesc\\b", "asc"),
          Map.entry("^\\s*where \\w.*", ""));

  private final Sources sources;
  private final Site site;
  private final Map<String, String> healthy;

  FaultCases(Sources sources, Site site) throws SQLException {
    this.sources = sources;
    this.site = site;
    try (Sandbox data = site.sandbox()) {
      healthy = data.build(false).fingerprints();
    }
  }

  /**
   * Up to this many tasks: in turn an easy repair, a hard one, and a question of what would change.
   */
  List<Task> draft(int count, Random random) {
    List<Task.Edit> edits =
        sources.models().values().stream()
            .filter(files -> files.size() == 1)
            .flatMap(files -> faults(files.getFirst()))
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(edits, random);
    List<Task> tasks = new ArrayList<>();
    for (Task.Edit edit : edits.subList(0, Math.min(edits.size(), 6 * count))) {
      String model = Sources.name(edit.file());
      List<String> changed =
          tasks.size() == count || sources.downstream(model, file -> true).isEmpty()
              ? List.of()
              : changed(edit);
      if (changed.size() > 1) {
        tasks.add(task(tasks.size() % 3, edit, model, changed));
      }
    }
    return tasks;
  }

  private Stream<Task.Edit> faults(String file) {
    String text = sources.text(file);
    return text.lines()
        .filter(line -> text.indexOf(line) == text.lastIndexOf(line) && !line.contains("--"))
        .flatMap(
            line ->
                FAULTS.stream()
                    .map(fault -> line.replaceFirst("(?i)" + fault.getKey(), fault.getValue()))
                    .filter(now -> !now.equals(line))
                    .map(
                        now ->
                            now.isEmpty()
                                ? new Task.Edit(file, "\n" + line, "")
                                : new Task.Edit(file, line, now)));
  }

  /** The models whose data the edit changes, parents first. None if something no longer builds. */
  private List<String> changed(Task.Edit edit) {
    try (Site broken = site.copy()) {
      broken.apply(Map.of(edit.file(), edit.apply(sources.text(edit.file()))));
      try (Sandbox data = broken.sandbox()) {
        return data.build(false).fingerprints().entrySet().stream()
            .filter(model -> !model.getValue().equals(healthy.get(model.getKey())))
            .map(Map.Entry::getKey)
            .toList();
      }
    } catch (SQLException | UsageException e) {
      return List.of();
    }
  }

  private Task task(int turn, Task.Edit edit, String model, List<String> changed) {
    if (turn == 2) {
      String change =
          edit.now().isEmpty()
              ? "remove `" + edit.old().strip() + "`"
              : "replace `" + edit.old().strip() + "` with `" + edit.now().strip() + "`";
      return Task.naming(
          "",
          Task.Kind.IMPACT,
          "In "
              + model
              + " we want to "
              + change
              + ". Which other models would then hold different data?",
          changed.stream().filter(name -> !name.equals(model)).toList(),
          List.of(model),
          null);
    }
    String prompt =
        turn == 0
            ? "One line of " + model + " was changed by mistake, and its data is wrong. Fix it."
            : "The numbers in "
                + changed.getLast()
                + " are wrong since one line of some model was changed by mistake. Fix it where it is.";
    return new Task(
        "",
        Task.Kind.REPAIR,
        prompt,
        "",
        List.of(edit),
        List.of(),
        List.of(),
        "",
        List.of(edit.file()),
        List.of(),
        List.of(),
        null);
  }
}
