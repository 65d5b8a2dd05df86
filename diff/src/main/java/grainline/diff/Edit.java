package grainline.diff;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.Rendering;
import grainline.sql.diff.Steps;
import grainline.sql.diff.Steps.Step;
import grainline.sql.plan.BoundQuery;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One node's own edit in words.
 *
 * @param at where it is in the working tree
 * @param summary a few words, for findings further down to point back with
 * @param details the steps that are gone and new
 * @param slight whether it changes nothing unless an assumption fails
 */
record Edit(
    Code kind,
    String message,
    String summary,
    Location at,
    List<Diagnostic.Place> details,
    String help,
    boolean slight) {
  private static final int DETAILS = 6;
  static final int STEP_LENGTH = 140;
  static final String READ_IT =
      "read the edit yourself; `status` says what is not understood, and how to fix that";

  Edit(
      Code kind,
      String message,
      String summary,
      Location at,
      List<Diagnostic.Place> details,
      String help) {
    this(kind, message, summary, at, details, help, false);
  }

  static Edit of(Change change, Comparison comparison) {
    Node node = Objects.requireNonNull(comparison.head.node(change.id));
    Optional<Edit> semantic =
        comparison.linking.edit(change, node).or(() -> comparison.metrics.edit(change, node));
    if (semantic.isPresent()) {
      return semantic.get();
    }
    String name = node.name();
    MaterializationChange building = change.buildings.stream().findFirst().orElse(null);
    if (building != null
        && change.doubt.isEmpty()
        && (change.own.isEmpty() || change.after.isEmpty())) {
      return new Edit(
          building.kind(),
          building.message(name),
          building.message(name),
          Objects.requireNonNullElse(building.at(), node.location()),
          List.of(),
          building.help());
    }
    if (!change.doubt.isEmpty() && change.own.isEmpty()) {
      return new Edit(
          Code.DEFINITION_CHANGE,
          doubt(change, name),
          "an edit that could not be judged",
          node.location(),
          List.of(),
          READ_IT);
    }
    if (change.before.isEmpty() || change.after.isEmpty()) {
      return withoutSql(change, node, comparison);
    }
    Compiled now = Objects.requireNonNull(comparison.head.relation(change.id));
    List<Step> gone = List.of();
    List<Step> added = List.of();
    RowChoice all = new RowChoice(gone, added);
    int body = -1;
    while (gone.isEmpty()
        && added.isEmpty()
        && body + 1 < Math.min(change.before.size(), change.after.size())) {
      body++;
      List<Step> old = Steps.of(change.before.get(body));
      List<Step> current = Steps.of(change.after.get(body));
      List<Step> allGone =
          unmoved(Steps.missingFrom(current, old), change.id, comparison.head, comparison.base);
      List<Step> allAdded =
          unmoved(Steps.missingFrom(old, current), change.id, comparison.base, comparison.head);
      all = new RowChoice(allGone, allAdded);
      gone = relevant(allGone, change, allAdded);
      added = relevant(allAdded, change, allGone);
    }
    Rendering.Query query = now.queries().get(body).query();
    List<Diagnostic.Place> details =
        details(change, comparison, body, all, new RowChoice(gone, added));
    Location at =
        added.isEmpty()
            ? near(change, query, body, gone, node)
            : query.locate(added.getFirst().span().start());
    String run =
        body > 0 && !(gone.isEmpty() && added.isEmpty()) && node.type() == NodeType.MODEL
            ? " on incremental runs"
            : "";
    if (change.own.rows()) {
      return new RowEdit(change, comparison, body, all, new RowChoice(gone, added))
          .describe(name, at, details, run);
    }
    if (!change.own.changed().isEmpty()) {
      String what = recomputed(name, change.own.changed()) + run;
      return new Edit(
          Code.DEFINITION_CHANGE,
          what,
          what,
          at,
          details,
          "if the new meaning is wanted, consider a new column name, so that readers move over on purpose");
    }
    return removal(
        change,
        name,
        change.after.getFirst().outputs().stream()
            .filter(output -> change.own.renamed().containsKey(output.name()))
            .findFirst()
            .map(output -> now.queries().getFirst().query().locate(output.span().start()))
            .orElse(node.location()));
  }

  /** The steps that are gone and new, the columns that go along with them, and edited macros. */
  private static List<Diagnostic.Place> details(
      Change change, Comparison comparison, int body, RowChoice all, RowChoice shown) {
    List<Step> gone = shown.gone();
    List<Step> added = shown.added();
    Compiled now = Objects.requireNonNull(comparison.head.relation(change.id));
    Rendering.Query query = now.queries().get(body).query();
    Rendering.Query oldQuery =
        Objects.requireNonNull(comparison.base.relation(change.id)).queries().get(body).query();
    List<Diagnostic.Place> details = new ArrayList<>();
    for (Step step : Phrases.first(gone, DETAILS / 2)) {
      details.add(place(oldQuery, step, "was: ", added));
    }
    for (Step step : Phrases.first(added, DETAILS - details.size())) {
      details.add(place(query, step, "now: ", gone));
    }
    if (change.own.rows()) {
      details.addAll(alsoRewritten(all, added, oldQuery, query));
    }
    if (body == 0 && change.before.size() > 1 && change.after.size() > 1) {
      details.addAll(
          incrementalFilters(
              change.before,
              change.after,
              Objects.requireNonNull(comparison.base.relation(change.id)),
              "was"));
      details.addAll(incrementalFilters(change.after, change.before, now, "now"));
    }
    details.removeIf(place -> place.text().contains(Placeholder.UNKNOWN));
    if (!change.own.removed().isEmpty() && (change.own.rows() || !change.own.changed().isEmpty())) {
      Edit removal = removal(change, "it", now.definition().node().location());
      details.add(
          new Diagnostic.Place(removal.at().file(), removal.at().line(), removal.summary()));
    }
    for (Node macro : editedMacros(change.id, comparison)) {
      Location place = macro.location();
      details.add(
          new Diagnostic.Place(
              place.file(), place.line(), "the macro " + macro.name() + " was edited"));
    }
    return details;
  }

  /** The filters that only one side has, and only on its later runs. */
  private static List<Diagnostic.Place> incrementalFilters(
      List<BoundQuery> own, List<BoundQuery> other, Compiled model, String when) {
    List<Step> later = Steps.missingFrom(Steps.of(own.getFirst()), Steps.of(own.get(1)));
    return Steps.missingFrom(Steps.of(other.get(1)), later).stream()
        .filter(step -> step.kind() == Steps.Kind.FILTER)
        .limit(2)
        .map(
            step ->
                place(
                    model.queries().get(1).query(),
                    step,
                    when + ", on incremental runs: ",
                    List.of()))
        .toList();
  }

  static String recomputed(String name, Collection<String> changed) {
    List<String> columns =
        changed.stream()
            .map(column -> column.equals("*") ? "the columns of its star" : column)
            .toList();
    return (columns.size() == 1
            ? name + "." + columns.getFirst() + " is"
            : Phrases.some(columns, 5) + " of " + name + " are")
        + " computed differently";
  }

  /** The steps, without those that are now or were before in a parent that only one side has. */
  private static List<Step> unmoved(
      List<Step> steps, String id, RevisionView side, RevisionView other) {
    Set<String> moved = new HashSet<>();
    for (String parent : side.parents(id)) {
      Compiled extracted = other.relation(parent) == null ? side.relation(parent) : null;
      if (extracted != null) {
        side.bind(extracted, side::table)
            .forEach(plan -> Steps.of(plan).forEach(step -> moved.add(step.text())));
      }
    }
    return steps.stream()
        .filter(step -> step.kind() == Steps.Kind.READ || !moved.contains(step.text()))
        .toList();
  }

  static String doubt(Change change, String name) {
    return "could not tell what the edit to " + name + " does: " + change.doubt;
  }

  /**
   * When rows differ, a value counts only if nothing else explains it. Otherwise only values do.
   */
  private static List<Step> relevant(List<Step> steps, Change change, List<Step> others) {
    if (!change.own.rows() && change.own.changed().isEmpty()) {
      return List.of();
    }
    Predicate<Step> value = step -> step.kind() == Steps.Kind.VALUE;
    Predicate<Step> named = value.and(step -> change.own.changed().contains(column(step)));
    Set<String> computed =
        others.stream().filter(value).map(Edit::column).collect(Collectors.toSet());
    Predicate<Step> replaced = value.and(step -> computed.contains(column(step)));
    Predicate<Step> shaping = value.negate().and(step -> step.kind() != Steps.Kind.READ);
    for (Predicate<Step> test :
        change.own.rows()
            ? List.of(shaping, value.negate(), replaced)
            : List.of(named, replaced, value.negate())) {
      if (steps.stream().anyMatch(test)
          || others.stream().anyMatch(test.and(value.negate().or(named)))) {
        return steps.stream().filter(test).toList();
      }
    }
    return steps;
  }

  /** The last value that an edit of the rows rewrites as well, before and after. */
  private static List<Diagnostic.Place> alsoRewritten(
      RowChoice all, List<Step> shown, Rendering.Query oldQuery, Rendering.Query query) {
    Map<String, Step> old = new HashMap<>();
    all.gone().stream()
        .filter(step -> step.kind() == Steps.Kind.VALUE)
        .forEach(step -> old.put(column(step), step));
    // Inputs come first, and an inner value may only share its name with the result's.
    for (Step step : all.added().reversed()) {
      Step was = step.kind() == Steps.Kind.VALUE ? old.get(column(step)) : null;
      if (was != null && shown.stream().noneMatch(other -> other.kind() == Steps.Kind.VALUE)) {
        return List.of(
            place(oldQuery, was, "was: ", List.of(step)),
            place(query, step, "now: ", List.of(was)));
      }
    }
    return List.of();
  }

  static String column(Step value) {
    return value.text().substring(0, value.text().indexOf(" = "));
  }

  /** Where a step that is gone would be now: at the nearest step of its kind. */
  private static Location near(
      Change change, Rendering.Query query, int body, List<Step> gone, Node node) {
    if (gone.isEmpty()) {
      return change.after.get(body).outputs().stream()
          .filter(output -> change.own.changed().contains(output.name()))
          .findFirst()
          .map(output -> query.locate(output.span().start()))
          .orElse(node.location());
    }
    int was = gone.getFirst().span().start();
    return query.locate(
        Steps.of(change.after.get(body)).stream()
            .filter(step -> step.kind() == gone.getFirst().kind())
            .map(step -> step.span().start())
            .filter(start -> Math.abs(start - was) < 200)
            .min(Comparator.comparingInt(start -> Math.abs(start - was)))
            .orElse(Math.min(was, Math.max(0, query.sql().stripTrailing().length() - 1))));
  }

  /** A long step is shown from just before where it parts from the most similar of the others. */
  private static Diagnostic.Place place(
      Rendering.Query query, Step step, String prefix, List<Step> others) {
    Location at = query.locate(step.span().start());
    String text = step.text();
    int shared =
        others.stream()
            .mapToInt(other -> Arrays.mismatch(text.toCharArray(), other.text().toCharArray()))
            .max()
            .orElse(0);
    String head = text.replaceFirst("(?s)^([a-z ]*join \\S+|\\S+ =|\\S+) .*", "$1");
    int context = shared - STEP_LENGTH / 7;
    int from = Math.max(text.lastIndexOf(' ', context) + 1, context - STEP_LENGTH / 2);
    String shown =
        text.length() <= STEP_LENGTH || shared < STEP_LENGTH / 2 || from <= head.length() + 1
            ? Phrases.brief(text, STEP_LENGTH)
            : head + " … " + Phrases.brief(text.substring(from), STEP_LENGTH);
    return new Diagnostic.Place(
        at.file(), at.line(), prefix + shown.replaceFirst("^_col_\\d+ = ", ""));
  }

  static List<Node> editedMacros(String caller, Comparison comparison) {
    List<Node> edited = new ArrayList<>();
    for (String id : comparison.head.macros(caller)) {
      Node old = comparison.base.node(id);
      Node now = comparison.head.node(id);
      if (old != null
          && now != null
          && !Unrendered.macroText(comparison.base, old)
              .equals(Unrendered.macroText(comparison.head, now))) {
        edited.add(now);
      }
    }
    return edited;
  }

  private static Edit removal(Change change, String name, Location at) {
    List<String> columns = new ArrayList<>();
    for (String column : change.own.removed()) {
      columns.add(
          (column.equals("*") ? "the columns of its star" : column)
              + change.own.renamed().entrySet().stream()
                  .filter(entry -> entry.getValue().equals(column))
                  .findFirst()
                  .map(entry -> " (now " + entry.getKey() + ")")
                  .orElse(""));
    }
    String summary = name + " no longer has " + Phrases.some(columns, 5);
    return new Edit(
        Code.BROKEN_REFERENCE,
        summary,
        summary,
        at,
        List.of(),
        "keep the old name beside the new one until its readers have moved");
  }

  private static Edit withoutSql(Change change, Node node, Comparison comparison) {
    Compiled old = comparison.base.relation(change.id);
    Compiled now = comparison.head.relation(change.id);
    if (old == null || now == null) {
      Node was = Objects.requireNonNull(comparison.base.node(change.id));
      List<Diagnostic.Place> details =
          List.of(
              new Diagnostic.Place(
                  was.location().file(),
                  was.location().line(),
                  "was: " + Phrases.brief(was.attribute("definition"), 300)),
              new Diagnostic.Place(
                  node.location().file(),
                  node.location().line(),
                  "now: " + Phrases.brief(node.attribute("definition"), 300)));
      return new Edit(
          Code.DEFINITION_CHANGE,
          node.type().label() + " " + node.name() + " is defined differently",
          "its definition was edited",
          node.location(),
          details,
          "figures from before and after cannot be compared; consider a new name");
    }
    if (!change.own.rows() && !change.own.changed().isEmpty()) {
      String what =
          "seed "
              + node.name()
              + " has other values or types in "
              + Phrases.some(List.copyOf(change.own.changed()), 5);
      return new Edit(
          Code.DEFINITION_CHANGE,
          what,
          what,
          node.location(),
          List.of(),
          "make sure that its readers expect the new values");
    }
    if (!change.own.rows()) {
      return removal(change, node.name(), node.location());
    }
    String summary =
        node.type() == NodeType.SEED
            ? "has different rows" + Seeds.counts(comparison.base, old, comparison.head, now)
            : "now reads "
                + now.definition().relation()
                + " in place of "
                + old.definition().relation();
    return new Edit(
        Code.POPULATION_CHANGE,
        node.type().label() + " " + node.name() + " " + summary,
        summary,
        node.location(),
        List.of(),
        "make sure that its readers expect the new rows");
  }
}
