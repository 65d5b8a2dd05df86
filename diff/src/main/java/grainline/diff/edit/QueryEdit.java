package grainline.diff.edit;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Span;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.Rendering;
import grainline.sql.diff.ColumnChange;
import grainline.sql.diff.PlanDiff;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.step.Printer;
import grainline.sql.step.SettlingQuery;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From;
import grainline.sql.text.Placeholder;
import grainline.sql.write.SqlBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An edit to a model's SQL: what differs, and where. */
public final class QueryEdit {
  private static final int MAX_DETAILS = 6;
  static final int STEP_LENGTH = 140;

  private final Change change;
  private final Comparison comparison;
  private final Node node;
  private final int query;
  private final PlanDiff diff;
  private final Rendering.Query oldSql;
  private final Rendering.Query newSql;
  private final StepText oldText;
  private final StepText newText;

  /** For one of a model's queries, which must be bound in both revisions. */
  public QueryEdit(Change change, Comparison comparison, int query) {
    this.change = change;
    this.comparison = comparison;
    node = Objects.requireNonNull(comparison.head.node(change.id()));
    this.query = query;
    diff = change.diff(query);
    oldSql = sql(comparison.base, query);
    newSql = sql(comparison.head, query);
    oldText = new StepText(new Definitions(change.before().get(query)));
    newText = new StepText(new Definitions(change.after().get(query)));
  }

  private Rendering.Query sql(RevisionView side, int number) {
    return Objects.requireNonNull(side.relation(change.id())).queries().get(number).query();
  }

  public Change change() {
    return change;
  }

  public PlanDiff diff() {
    return diff;
  }

  public String name() {
    return node.name();
  }

  /** Which of the model's queries differs. */
  public int query() {
    return query;
  }

  /** Says on which runs it holds, or is "". */
  String runs() {
    return query > 0 && node.type() == NodeType.MODEL ? " on incremental runs" : "";
  }

  /** Prints the expressions of the old query. */
  public Printer oldPrinter() {
    return oldText.printer();
  }

  /** Where a part of the old query was written. */
  public Location locateOld(Span span) {
    return oldSql.locate(span.start());
  }

  /**
   * The query that says whether a join of the new query repeats rows, as a sentence to append, or
   * "".
   */
  public String settling(Span join) {
    BoundQuery plan = change.after().get(query);
    Definitions definitions = new Definitions(plan);
    return Steps.of(plan, definitions).stream()
        .filter(step -> step instanceof Step.Join && step.span().equals(join))
        .map(Step.Join.class::cast)
        .findFirst()
        .flatMap(
            step ->
                SettlingQuery.of(step, plan.dialect(), this::relation)
                    .map(
                        sql ->
                            "; it repeats none if this gives no rows"
                                + (step.plan().right() instanceof Plan.Reference
                                    ? ", in place of the model's last SELECT: "
                                    : ": ")
                                + sql))
        .orElse("");
  }

  private From relation(Plan.Scan scan) {
    Compiled table = comparison.head.relation(scan.table().id());
    return table == null ? SqlBuilder.table(scan.written()) : KeyQuery.table(table);
  }

  /** The query that says whether the edited model keeps a key, as a sentence to append. */
  String settling(List<String> key) {
    return KeyQuery.settling(Objects.requireNonNull(comparison.head.relation(change.id())), key);
  }

  public RowPhrases phrases() {
    return new RowPhrases(oldText.printer(), newText.printer());
  }

  /** What each join of the new query does. */
  public List<JoinFact> joins() {
    return change.analyses().get(query).joins();
  }

  /** The joins that are new, or whose kind or conditions are. */
  List<JoinFact> editedJoins() {
    Set<Span> spans =
        diff.rows().stream()
            .flatMap(each -> each.added().stream())
            .filter(Step.Join.class::isInstance)
            .map(Step::span)
            .collect(Collectors.toSet());
    return joins().stream().filter(join -> spans.contains(join.span())).toList();
  }

  /** Where a part of the new query is written. */
  public Location locate(Span span) {
    return newSql.locate(span.start());
  }

  /** Where a change is in the working tree: at its new step, or where its old one was cut out. */
  public Location locate(RowChange row) {
    if (row instanceof RowChange.JoinChanged join && !join.gained().isEmpty()) {
      return locate(Steps.place(join.gained().getFirst(), join.after().span()));
    }
    return !row.added().isEmpty()
        ? locate(row.added().getFirst().span())
        : row.gone().isEmpty()
            ? newSql.locate(firstDifference())
            : newSql.locate(
                TextPositions.follow(
                    oldSql.sql(), newSql.sql(), row.gone().getFirst().span().start()));
  }

  private int firstDifference() {
    return Math.max(
        0,
        Math.min(
            Arrays.mismatch(oldSql.sql().toCharArray(), newSql.sql().toCharArray()),
            newSql.sql().stripTrailing().length() - 1));
  }

  Edit describe() {
    if (change.own().rows()) {
      Optional<Edit> regrained = GrainEdit.of(this);
      return LookUpEdit.of(this, comparison, regrained.isPresent())
          .or(() -> regrained)
          .orElseGet(() -> RowEdit.of(this));
    }
    if (!change.own().changed().isEmpty() && recomputed().isEmpty() && !steps().isEmpty()) {
      return RowEdit.behindValues(this);
    }
    if (!change.own().changed().isEmpty()) {
      String what = Edit.recomputed(name(), change.own().changed()) + runs();
      return as(
          Code.DEFINITION_CHANGE,
          what,
          what,
          "if the new meaning is wanted, consider a new column name, so that readers move over on purpose");
    }
    return Edits.removal(change, name(), output(change.own().renamed().keySet()));
  }

  /** The edit with its place and its details. */
  Edit as(Code kind, String message, String summary, String help) {
    return new Edit(kind, message, summary, place(), details(), help);
  }

  private Location output(Set<String> names) {
    return change.after().get(query).outputs().stream()
        .filter(output -> names.contains(output.name()))
        .findFirst()
        .map(output -> locate(output.span()))
        .orElse(node.location());
  }

  /**
   * The expressions that differ and matter: where the rows are the same, those of the columns that
   * are not.
   */
  List<ColumnChange.Recomputed> recomputed() {
    return diff.columns(ColumnChange.Recomputed.class).stream()
        .filter(
            each ->
                change.own().rows()
                    || !Collections.disjoint(each.outputs(), change.own().changed()))
        .toList();
  }

  /** The changes to steps, with those that cannot alter the number of rows last. */
  List<RowChange> steps() {
    return diff.rows().stream()
        .filter(each -> !(each instanceof RowChange.Unexplained))
        .sorted(Comparator.comparing(each -> each.direction() == Direction.NONE))
        .toList();
  }

  private Location place() {
    boolean byValue = !recomputed().isEmpty() && (!change.own().rows() || steps().isEmpty());
    return byValue
        ? locate(recomputed().getFirst().after().span())
        : !steps().isEmpty()
            ? locate(steps().getFirst())
            : change.own().rows()
                ? newSql.locate(firstDifference())
                : output(change.own().changed());
  }

  /** The steps that are gone and new, the columns that go along with them, and edited macros. */
  private List<Diagnostic.Place> details() {
    List<Diagnostic.Place> details = new ArrayList<>();
    List<List<Diagnostic.Place>> values =
        recomputed().stream()
            .map(each -> details(List.of(each.before()), List.of(each.after())))
            .toList();
    if (change.own().rows() || values.isEmpty()) {
      steps().stream()
          .map(this::details)
          .forEach(
              places ->
                  details.addAll(
                      details.size() + places.size() <= MAX_DETAILS ? places : List.of()));
    }
    Phrases.first(values, details.isEmpty() ? MAX_DETAILS / 2 : 1).stream()
        .flatMap(List::stream)
        .filter(place -> !details.contains(place))
        .forEach(details::add);
    if (query == 0 && change.before().size() > 1 && change.after().size() > 1) {
      details.addAll(incrementalFilters());
    }
    details.removeIf(place -> place.text().contains(Placeholder.UNKNOWN));
    if (!change.own().removed().isEmpty()
        && (change.own().rows() || !change.own().changed().isEmpty())) {
      Edit removal = Edits.removal(change, "it", node.location());
      details.add(
          new Diagnostic.Place(removal.at().file(), removal.at().line(), removal.summary()));
    }
    for (Node macro : Edits.editedMacros(change.id(), comparison)) {
      details.add(
          new Diagnostic.Place(
              macro.location().file(),
              macro.location().line(),
              "the macro " + macro.name() + " was edited"));
    }
    return details;
  }

  /** A change's steps as they were and as they are. */
  public List<Diagnostic.Place> details(RowChange row) {
    return details(Phrases.first(row.gone(), 2), Phrases.first(row.added(), 2));
  }

  private List<Diagnostic.Place> details(List<? extends Step> gone, List<? extends Step> added) {
    List<String> was = gone.stream().map(oldText::of).toList();
    List<String> is = added.stream().map(newText::of).toList();
    return Stream.concat(
            gone.stream().map(step -> place(oldSql, step, "was: ", excerpt(oldText.of(step), is))),
            added.stream()
                .map(step -> place(newSql, step, "now: ", excerpt(newText.of(step), was))))
        .toList();
  }

  /** The edits to filters that only later runs have. */
  private List<Diagnostic.Place> incrementalFilters() {
    List<Diagnostic.Place> places = new ArrayList<>();
    for (RevisionView side : List.of(comparison.base, comparison.head)) {
      boolean old = side.equals(comparison.base);
      Function<RowChange, Stream<? extends Step>> steps =
          each -> (old ? each.gone() : each.added()).stream();
      Set<String> always =
          diff.rows().stream()
              .flatMap(steps)
              .map((old ? oldText : newText)::of)
              .collect(Collectors.toSet());
      StepText text =
          new StepText(new Definitions((old ? change.before() : change.after()).get(1)));
      change.diff(1).rows().stream()
          .flatMap(steps)
          .filter(step -> step instanceof Step.Filter && !always.contains(text.of(step)))
          .limit(2)
          .forEach(
              step ->
                  places.add(
                      place(
                          sql(side, 1),
                          step,
                          (old ? "was" : "now") + ", on incremental runs: ",
                          Phrases.brief(text.of(step), STEP_LENGTH))));
    }
    return places;
  }

  private static Diagnostic.Place place(
      Rendering.Query sql, Step step, String prefix, String text) {
    Location at = sql.locate(step.span().start());
    return new Diagnostic.Place(at.file(), at.line(), prefix + text);
  }

  /**
   * A long text is shown by its first words, and then from just before where it parts from the most
   * similar of the others.
   */
  static String excerpt(String text, List<String> others) {
    int shared =
        others.stream()
            .mapToInt(other -> Arrays.mismatch(text.toCharArray(), other.toCharArray()))
            .max()
            .orElse(0);
    int context = shared - STEP_LENGTH / 7;
    int from = Math.max(text.lastIndexOf(' ', context) + 1, context - STEP_LENGTH / 2);
    int head = text.lastIndexOf(' ', STEP_LENGTH / 4);
    return text.length() <= STEP_LENGTH || shared < STEP_LENGTH / 2 || head < 0 || from <= head + 1
        ? Phrases.brief(text, STEP_LENGTH)
        : text.substring(0, head) + " … " + Phrases.brief(text.substring(from), STEP_LENGTH);
  }
}
