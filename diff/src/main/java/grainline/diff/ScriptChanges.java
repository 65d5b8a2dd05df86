package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.sources.ProjectConfig;
import grainline.sources.Script;
import grainline.sql.parse.ScriptStatement;
import grainline.sql.parse.ScriptStatement.Action;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares the code that runs beside the queries: hooks, headers, run_query and functions. */
public final class ScriptChanges {

  private final Comparison comparison;
  private final ScriptIndex before;
  private final ScriptIndex after;

  /** For each routine whose result may differ, the edited routine that it is or calls. */
  private final Map<String, String> edited = new TreeMap<>();

  /** For each routine that reads tables of the workspace, their ids. */
  private final Map<String, Set<String>> reading = new TreeMap<>();

  ScriptChanges(Comparison comparison) {
    this.comparison = comparison;
    Map<String, List<Script>> old = new TreeMap<>();
    Map<String, List<Script>> now = new TreeMap<>();
    for (ProjectConfig project : comparison.head.revision().projects()) {
      ProjectConfig was = comparison.base.project(project.id());
      if (was != null) {
        old.put(project.id(), new ArrayList<>(was.scripts()));
        now.put(project.id(), new ArrayList<>(project.scripts()));
        addBranches(was, project, old.get(project.id()), now.get(project.id()));
      }
    }
    before = new ScriptIndex(comparison.base, old);
    after = new ScriptIndex(comparison.head, now);
    findRoutines();
  }

  /** Adds the statements of a project's other branches, if an edit may lie in one. */
  private void addBranches(
      ProjectConfig was, ProjectConfig is, List<Script> old, List<Script> now) {
    if (comparison.files.paths().stream()
        .noneMatch(
            file ->
                is.files().contains(file)
                    || is.macroFiles().contains(file)
                    || is.scripts().stream()
                        .anyMatch(script -> script.location().file().equals(file)))) {
      return;
    }
    for (BranchWalk.Way way :
        BranchWalk.of(was.branching(), comparison.base, is.branching(), comparison.head).ways()) {
      if (!way.outsideProduction()) {
        addNew(way.old().rendering().scripts(), old);
        addNew(way.now().rendering().scripts(), now);
      }
    }
  }

  private static void addNew(List<Script> scripts, List<Script> into) {
    List<String> known = meanings(into);
    for (Script script : scripts) {
      Script untaken =
          new Script(
              script.phase(),
              script.statement(),
              script.variant() + " in another branch",
              script.location());
      if (!known.contains(script.meaning()) && !known.contains(untaken.meaning())) {
        into.add(untaken);
      }
    }
  }

  private void findRoutines() {
    Set<String> names = new TreeSet<>(before.routines().keySet());
    names.addAll(after.routines().keySet());
    for (String name : names) {
      List<Script> now = after.routines().getOrDefault(name, List.of());
      if (!distinct(before.routines().getOrDefault(name, List.of())).equals(distinct(now))) {
        edited.put(name, name);
      }
      now.stream()
          .flatMap(script -> script.statement().names().stream())
          .flatMap(table -> comparison.head.named(table).stream())
          .forEach(id -> reading.computeIfAbsent(name, key -> new TreeSet<>()).add(id));
    }
    for (int round = 0; round < names.size(); round++) {
      after
          .routines()
          .forEach(
              (caller, scripts) -> {
                for (String called : names) {
                  if (!called.equals(caller)
                      && (edited.containsKey(called) || reading.containsKey(called))
                      && scripts.stream()
                          .anyMatch(script -> calls(script.statement().text(), called))) {
                    Optional.ofNullable(edited.get(called))
                        .ifPresent(cause -> edited.putIfAbsent(caller, cause));
                    Optional.ofNullable(reading.get(called))
                        .ifPresent(
                            ids ->
                                reading
                                    .computeIfAbsent(caller, key -> new TreeSet<>())
                                    .addAll(ids));
                  }
                }
              });
    }
  }

  private static boolean calls(String sql, String routine) {
    return sql.toLowerCase(Locale.ROOT).contains(routine)
        && Pattern.compile("(?i)\\b" + Pattern.quote(routine) + "[\"`]?\\s*\\(")
            .matcher(sql)
            .find();
  }

  private static boolean calls(Compiled table, ScriptIndex scripts, String routine) {
    return Stream.concat(
            table.queries().stream().map(query -> query.query().sql()),
            scripts.of(table.id()).stream().map(script -> script.statement().text()))
        .anyMatch(sql -> calls(sql, routine));
  }

  static boolean isOfRun(Script script) {
    return script.phase() == Script.Phase.RUN_START || script.phase() == Script.Phase.RUN_END;
  }

  private static List<String> meanings(List<Script> scripts) {
    return scripts.stream().map(Script::meaning).toList();
  }

  /** Many models may have one header that defines the same routine. */
  private static List<String> distinct(List<Script> scripts) {
    return scripts.stream()
        .map(script -> script.variant() + script.statement().text())
        .distinct()
        .toList();
  }

  /** The changes of the tables that reach a table through its scripts and its functions. */
  List<Change> alteredInputs(Compiled table) {
    Set<String> ids = new TreeSet<>();
    for (String id : after.reads(table.id())) {
      Change input = comparison.change(id);
      Set<String> columns = new HashSet<>(input.total.changed());
      columns.addAll(input.total.removed());
      if (input.broken
          || input.total.rows()
          || after.of(table.id()).stream().anyMatch(script -> script.statement().mayUse(columns))) {
        ids.add(id);
      }
    }
    reading.forEach(
        (routine, tables) -> ids.addAll(calls(table, after, routine) ? tables : Set.of()));
    ids.remove(table.id());
    return ids.stream().map(comparison::change).filter(Change::isAffected).toList();
  }

  /** A statement that writes to a table may pick rows by its columns, or fill them by position. */
  void followOwnColumns(ChangeDraft change, Compiled table) {
    List<ScriptStatement> writers =
        after.of(table.id()).stream()
            .map(Script::statement)
            .filter(ScriptStatement::writes)
            .toList();
    if (writers.stream().anyMatch(statement -> statement.mayUse(change.total.changed()))) {
      change.widen(Change.allRows(""));
    }
    if (change.reshaped && writers.stream().anyMatch(statement -> statement.positional())) {
      change.buildings.add(
          MaterializationChange.unknown(
              "has other columns, and a hook inserts into it by position",
              "name the columns in the INSERT",
              table.table().columns().toString()));
    }
  }

  /** Whether any statement beside its query may decide a table's rows. */
  boolean reaches(RevisionView side, String id) {
    return (side == comparison.base ? before : after)
        .of(id).stream()
            .anyMatch(
                script ->
                    script.statement().writes()
                        || (script.statement().action() == Action.UNKNOWN && !isOfRun(script)));
  }

  /**
   * With {@code altered}, any row is known to differ anyway, so another query's result is no news.
   */
  List<MaterializationChange> between(Compiled old, Compiled now, boolean altered) {
    List<MaterializationChange> found = new ArrayList<>();
    for (Set<Action> actions :
        List.of(Set.of(Action.WRITE, Action.DELETE), Set.of(Action.UNKNOWN), Set.of(Action.READ))) {
      List<Script> was =
          before.of(old.id()).stream()
              .filter(script -> actions.contains(script.statement().action()))
              .toList();
      List<Script> is =
          after.of(now.id()).stream()
              .filter(script -> actions.contains(script.statement().action()))
              .toList();
      // A query that comes or goes shows in the SQL, if its result is used.
      boolean shown =
          actions.contains(Action.READ)
              && (altered
                  || was.isEmpty()
                  || is.isEmpty()
                  || is.getFirst().phase() != Script.Phase.QUERY);
      if (!shown && !meanings(was).equals(meanings(is))) {
        found.add(new ScriptEdit(comparison, old, now, was, is).describe());
      }
    }
    boolean becomesView =
        now.definition().build().materialized().equals("view")
            && !old.definition().build().materialized().equals("view");
    if (becomesView
        && now.definition().build().scripts().stream()
            .map(script -> script.statement().target())
            .anyMatch(target -> target != null && target.matches(now.definition().relation()))) {
      found.add(
          MaterializationChange.unknown(
              "is now a view, and a hook treats it as a table",
              "remove the hook, or keep the table",
              ""));
    }
    for (Map.Entry<String, String> routine : edited.entrySet()) {
      if (calls(now, after, routine.getKey()) && calls(old, before, routine.getKey())) {
        found.add(ofRoutine(routine.getValue(), now));
      }
    }
    return found.stream().distinct().toList();
  }

  private MaterializationChange ofRoutine(String name, Compiled caller) {
    List<Script> now = after.routines().getOrDefault(name, List.of());
    Script script =
        now.stream()
            .filter(caller.definition().build().scripts()::contains)
            .findFirst()
            .or(() -> now.stream().findFirst())
            .orElse(null);
    return MaterializationChange.of(
            Code.DEFINITION_CHANGE,
            "calls the function "
                + name
                + ", which is "
                + (script == null ? "no longer defined" : "defined differently"),
            "read the function: it is compared as text")
        .identified(distinct(now).toString())
        .from(script == null ? null : script.location(), "function " + name);
  }

  /** The new, edited and removed statements whose effect, if any, lies outside the workspace. */
  public List<Unchecked> unchecked() {
    return Stream.concat(
            after.loose().stream()
                .filter(script -> !meanings(before.loose()).contains(script.meaning())),
            before.loose().stream()
                .filter(script -> !meanings(after.loose()).contains(script.meaning())))
        .filter(script -> script.statement().writes())
        .map(
            script ->
                new Unchecked(
                    script.location().file(),
                    "its "
                        + script.phase().label()
                        + " writes to "
                        + script.statement().target()
                        + ", which nothing here reads"))
        .distinct()
        .toList();
  }
}
