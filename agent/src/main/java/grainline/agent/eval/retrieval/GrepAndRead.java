package grainline.agent.eval.retrieval;

import grainline.agent.eval.suite.Task;
import grainline.core.Phrases;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an agent with grep is shown on its way to the evidence. The strategy errs in its favour: it
 * reads without a mistake, sees nothing twice, and follows no lead that the case knows to be false.
 */
final class GrepAndRead {
  private static final int CONTEXT = 10;
  private static final Pattern STAR =
      Pattern.compile("(?i)(select|,|\\.|distinct)\\s*\\*|\\bstar\\s*\\(|union_relations");

  private final Sources sources;
  private final Task task;
  private final Set<String> shown = new LinkedHashSet<>();

  private GrepAndRead(Sources sources, Task task) {
    this.sources = sources;
    this.task = task;
  }

  static String shown(Sources sources, Task task, Task.Lookup lookup) {
    GrepAndRead grep = new GrepAndRead(sources, task);
    List<String> parts = List.of(lookup.subject().split("::|\\.", -1));
    switch (lookup.way()) {
      case DOWN ->
          grep.down(
              parts.getFirst(),
              parts.size() == 1 ? null : Sources.word(parts.getLast()),
              new HashSet<>());
      case UP -> grep.up(parts.getFirst(), new HashSet<>());
      case USERS -> grep.users(parts);
      case TEXT ->
          sources
              .paths()
              .forEach(
                  path ->
                      grep.lines(
                          path,
                          Pattern.compile(
                              Pattern.quote(lookup.subject()), Pattern.CASE_INSENSITIVE),
                          0));
    }
    return String.join("\n", grep.shown);
  }

  private boolean leadsOn(String model) {
    return task.names().contains(model) || task.allowed().contains(model);
  }

  private void read(String path) {
    shown.add(path);
    shown.add(sources.text(path));
  }

  /** As {@code grep -n -B}, with the path once. */
  private void lines(String path, Pattern pattern, int before) {
    List<String> lines = sources.text(path).lines().toList();
    String found =
        IntStream.range(0, lines.size())
            .filter(i -> pattern.matcher(lines.get(i)).find())
            .flatMap(i -> IntStream.rangeClosed(Math.max(0, i - before), i))
            .distinct()
            .mapToObj(i -> (i + 1) + ":" + Phrases.brief(lines.get(i), 200))
            .collect(Collectors.joining("\n"));
    if (!found.isEmpty()) {
      shown.add(path + "\n" + found);
    }
  }

  /** Lists a model's readers by path. For a column, it reads those that may use it. */
  private void down(String model, @Nullable Pattern column, Set<String> seen) {
    for (String path : seen.add(model) ? sources.readers(model) : List.<String>of()) {
      shown.add(path);
      String name = Sources.name(path);
      if (!Sources.isModel(path)
          && task.names().stream()
              .anyMatch(
                  each ->
                      !sources.models().containsKey(each)
                          && Sources.word(each).matcher(sources.text(path)).find())) {
        lines(path, Sources.word(model), CONTEXT);
      } else if (Sources.isModel(path)
          && column != null
          && (leadsOn(name)
              || column.matcher(sources.code(path)).find()
              || STAR.matcher(sources.code(path)).find())) {
        read(path);
      }
      if (Sources.isModel(path) && (column == null || leadsOn(name))) {
        down(name, column, seen);
      }
    }
  }

  private void up(String model, Set<String> seen) {
    for (String path :
        seen.add(model) ? sources.models().getOrDefault(model, List.of()) : List.<String>of()) {
      read(path);
      sources.refs(path).stream().filter(this::leadsOn).forEach(parent -> up(parent, seen));
    }
  }

  /**
   * Searches only the code that names the symbol's module, and reads up to the enclosing function.
   */
  private void users(List<String> parts) {
    Pattern module = Sources.word(parts.getFirst());
    sources.paths().stream()
        .filter(
            path ->
                path.matches(".*\\.(py|rs|java|tsx?)")
                    && module.matcher(path + " " + sources.text(path)).find())
        .forEach(path -> lines(path, Sources.word(parts.getLast()), CONTEXT));
  }
}
