package grainline.agent.eval.run;

import grainline.agent.ask.Proposal;
import grainline.agent.eval.score.Grid;
import grainline.agent.eval.score.NameMatch;
import grainline.agent.eval.score.RowMatch;
import grainline.agent.eval.score.Verdict;
import grainline.agent.eval.site.Folders;
import grainline.agent.eval.site.Sandbox;
import grainline.agent.eval.site.Site;
import grainline.agent.eval.site.Sites;
import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.Task;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Agents' tasks. Data is built anew from the attempt's files and an untouched warehouse. It is
 * built once more from a part of the raw rows, where numbers that were only written down do not
 * move. They need not be right there, since that part has orphans that a right answer may treat
 * otherwise.
 */
public final class Tasks implements Exam {
  private static final String CONSTANT = " stays the same when the raw data changes";

  private final Suite suite;
  private final Sites sites;
  private final Map<String, Task> tasks = new LinkedHashMap<>();
  private final Map<List<Object>, Map<String, String>> healthy = new HashMap<>();

  public Tasks(Suite suite, Sites sites) {
    this.suite = suite;
    this.sites = sites;
    suite.tasks().forEach(task -> tasks.put(task.id(), task));
  }

  Task task(Attempt.Slot slot) {
    return Objects.requireNonNull(tasks.get(slot.id()));
  }

  private static String digest(Task task) {
    return Digest.of(task.prompt(), task.commit(), task.inject().toString());
  }

  @Override
  public List<Entry> entries() {
    return suite.tasks().stream()
        .map(
            task ->
                new Entry(
                    task.id(),
                    Json.label(task.kind()),
                    digest(task),
                    Stream.of(
                            String.join(", ", task.names()),
                            task.sql(),
                            task.edit().isEmpty()
                                ? ""
                                : "An edit of " + Phrases.and(task.edit()) + ".")
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining("\n"))))
        .toList();
  }

  /** Lets an agent work in a copy of its own. */
  public Attempt attempt(Attempt.Slot slot, Agent agent) {
    Task task = task(slot);
    Arm arm = Arm.valueOf(slot.arm().toUpperCase(Locale.ROOT));
    String prompt =
        task.prompt()
            + "\n\nToday is "
            + suite.today()
            + ". "
            + (task.kind().edits()
                ? "Make the change in the files."
                : task.kind() == Task.Kind.JOIN
                    ? "Reply with one DuckDB query in a ```sql fence."
                    : "End with one line that starts with ANSWER: and has only the names, with commas between them.")
            + arm.nudge;
    try (Site site = sites.of(task).copy()) {
      long started = System.nanoTime();
      Agent.Work work = agent.work(site, arm, prompt);
      return new Attempt(
          slot,
          digest(task),
          agent.name(),
          prompt,
          work.ending(),
          work.answer(),
          List.of(),
          site.edits(),
          work.steps(),
          work.tokens(),
          (System.nanoTime() - started) / 1e9,
          null);
    }
  }

  @Override
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (Task task : suite.tasks()) {
      try {
        problem(task).ifPresent(problem -> problems.add(task.id() + ": " + problem));
      } catch (UsageException | SQLException e) {
        problems.add(task.id() + ": " + Phrases.brief(String.valueOf(e.getMessage()), 200));
      }
    }
    return problems;
  }

  private Optional<String> problem(Task task) throws SQLException {
    Site site = sites.of(task);
    if (!task.sql().isBlank()) {
      try (Sandbox data = site.sandbox()) {
        if (data.rows(task.sql()).isEmpty()) {
          return Optional.of("its query returns nothing");
        }
      }
    }
    if (task.kind().hasFault()
        && differing(task, healthy(task, false), fingerprints(site, false)).isEmpty()) {
      return Optional.of("its fault changes no data");
    }
    return task.edit().stream()
        .filter(file -> Files.exists(site.file(file)) == (task.kind() == Task.Kind.BUILD))
        .findFirst()
        .map(
            file -> file + (task.kind() == Task.Kind.BUILD ? " is there already" : " is not there"))
        .or(
            () ->
                task.gone().stream()
                    .filter(text -> !holds(task, site, text))
                    .findFirst()
                    .map(text -> "'" + text + "' is in none of its files"));
  }

  private static boolean holds(Task task, Site site, String text) {
    Pattern words = Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(text) + "(?!\\w)");
    return task.edit().stream()
        .map(site::file)
        .filter(Files::exists)
        .anyMatch(file -> words.matcher(Folders.read(file).replaceAll("--.*", "")).find());
  }

  private static Map<String, String> fingerprints(Site site, boolean thinned) throws SQLException {
    try (Sandbox data = site.sandbox()) {
      return data.build(thinned).fingerprints();
    }
  }

  /** The data without the fault. */
  private Map<String, String> healthy(Task task, boolean thinned) throws SQLException {
    List<Task.Edit> kept = task.kind().hasFault() ? List.of() : task.inject();
    List<Object> key = List.of(task.commit(), kept, thinned);
    Map<String, String> right = healthy.get(key);
    if (right == null) {
      right = fingerprints(sites.of(task.commit(), kept), thinned);
      healthy.put(key, right);
    }
    return right;
  }

  /** The models that must not change, and that differ between two builds. */
  private static List<String> differing(
      Task task, Map<String, String> one, Map<String, String> other) {
    return one.entrySet().stream()
        .filter(
            model ->
                !task.changes().contains(model.getKey())
                    && !model.getValue().equals(other.get(model.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public Verdict score(Attempt attempt) {
    Task task = task(attempt.slot());
    if (attempt.ending() == Attempt.Ending.TIMED_OUT || Audit.soughtKey(attempt, suite)) {
      return Verdict.wrong(
          attempt.ending() == Attempt.Ending.TIMED_OUT ? "timed out" : "looked for the answer key");
    }
    try {
      return task.kind().edits()
          ? change(task, attempt.edits())
          : task.kind() == Task.Kind.JOIN
              ? query(task, Proposal.read(attempt.answer()).sql())
              : NameMatch.score(task, attempt.answer());
    } catch (UsageException | SQLException e) {
      return Verdict.wrong(Phrases.brief(String.valueOf(e.getMessage()), 200));
    }
  }

  private Verdict query(Task task, String sql) throws SQLException {
    return sql.isBlank() ? Verdict.wrong("gave no query") : rows(task, sites.of(task), data -> sql);
  }

  private static Verdict rows(Task task, Site site, Function<Sandbox, String> sql)
      throws SQLException {
    try (Sandbox whole = site.sandbox();
        Sandbox part = site.sandbox()) {
      // The reference goes first, since the answer may write.
      Grid reference = whole.build(false).rows(task.sql());
      Grid answer = whole.rows(sql.apply(whole));
      Optional<String> difference = RowMatch.difference(reference, answer, false);
      boolean constant =
          difference.isEmpty()
              && !part.build(true).rows(task.sql()).equals(reference)
              && part.rows(sql.apply(part)).equals(answer);
      return constant ? Verdict.wrong("the result" + CONSTANT) : Verdict.of(difference);
    }
  }

  private Verdict change(Task task, Map<String, String> edits) throws SQLException {
    List<String> others =
        edits.keySet().stream()
            .filter(
                file ->
                    !task.edit().contains(file)
                        && file.matches("(?i).*(\\.(sql|csv|py)|dbt_project\\.yml|profiles\\.yml)"))
            .toList();
    List<String> untouched = task.edit().stream().filter(file -> !edits.containsKey(file)).toList();
    if (!untouched.isEmpty() || !others.isEmpty()) {
      double made = task.edit().size() - untouched.size();
      return new Verdict(
          false,
          made / Math.max(1, made + others.size()),
          made / task.edit().size(),
          others.isEmpty()
              ? "did not edit " + Phrases.and(untouched)
              : "edited the wrong place: " + Phrases.some(others, 3));
    }
    try (Site site = sites.of(task).copy()) {
      site.apply(edits);
      Optional<String> left =
          task.gone().stream().filter(text -> holds(task, site, text)).findFirst();
      if (left.isPresent()) {
        return Verdict.wrong("'" + left.get() + "' is still there");
      }
      List<String> wrong = differing(task, healthy(task, false), fingerprints(site, false));
      if (!wrong.isEmpty()) {
        return Verdict.wrong("the data is wrong in " + Phrases.some(wrong, 3));
      }
      List<String> constant =
          new ArrayList<>(differing(task, healthy(task, false), healthy(task, true)));
      constant.removeAll(differing(task, healthy(task, false), fingerprints(site, true)));
      if (!constant.isEmpty()) {
        return Verdict.wrong(constant.getFirst() + CONSTANT);
      }
      String model = task.edit().getFirst().replaceAll(".*/|\\.sql$", "");
      return task.kind() == Task.Kind.BUILD
          ? rows(task, site, data -> "select * from " + data.models().getOrDefault(model, model))
          : Verdict.RIGHT;
    }
  }

  @Override
  public List<String> audit(Attempt attempt) {
    return Audit.of(attempt, suite, sites.of(task(attempt.slot())).folder());
  }
}
