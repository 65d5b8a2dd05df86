package grainline.workspace.meaning;

import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Phrases;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sql.Analysis;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Printer;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.text.Placeholder;
import grainline.sql.type.DataType;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.meaning.Derivation.Taken;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Puts the steps of a {@link Derivation} into words, and leaves out those that add nothing. */
final class Wording {
  private static final int MAX_FLAG = 120;
  private static final int MAX_COMPARED = 60;
  private static final int MAX_KEYS = 8;

  private final Derivation derivation;
  private final Origins origins;
  private final Index index;

  Wording(Derivation derivation, Origins origins) {
    this.derivation = derivation;
    this.origins = origins;
    index = derivation.plans.index();
  }

  Map<Taken, Clause> clauses() {
    Map<Taken, Scope> steps = derivation.steps();
    dropImplied(steps);
    Map<Taken, Clause> clauses = new LinkedHashMap<>();
    Set<List<String>> told = new HashSet<>();
    Set<Clause> seen = new HashSet<>();
    steps.forEach(
        (taken, scope) ->
            clause(taken, scope)
                .filter(
                    clause ->
                        told.add(List.of(clause.of(), clause.text()))
                            || scope.kind() != Scope.Kind.LATER)
                .filter(seen::add)
                .ifPresent(clause -> clauses.put(taken, clause)));
    return clauses;
  }

  /** Of two filters on all the same rows, one that the other implies says nothing new. */
  private void dropImplied(Map<Taken, Scope> steps) {
    Map<Taken, Scalar> kept = new LinkedHashMap<>();
    Simplifier simplifier = null;
    for (Map.Entry<Taken, Scope> entry : new LinkedHashMap<>(steps).entrySet()) {
      Model model = entry.getKey().model();
      if (model == null
          || !(entry.getKey().step() instanceof Step.Filter filter)
          || !entry.getValue().equals(Scope.ALL)
          || kept.size() == MAX_COMPARED) {
        continue;
      }
      simplifier = simplifier == null ? new Simplifier(model.query().dialect()) : simplifier;
      Scalar condition = origins.of(model, filter.condition());
      if (simplifier.isVolatile(condition)
          || Scalars.any(condition, Scalar.Aggregate.class::isInstance)) {
        continue;
      }
      if (!kept.isEmpty()
          && simplifier.implies(Scalars.and(List.copyOf(kept.values())), condition)) {
        steps.remove(entry.getKey());
      } else {
        kept.put(entry.getKey(), condition);
      }
    }
  }

  private Optional<Clause> clause(Taken taken, Scope scope) {
    Model model = taken.model();
    Step step = taken.step();
    if (model == null || step == null) {
      return table(taken.table(), scope).or(() -> runs(taken.table(), scope));
    }
    if (step instanceof Step.Grouping group
        && !group.dedupes()
        && !scope.joins().isEmpty()
        && !derivation.isAggregateUsed(taken.table(), group.plan())) {
      return Optional.empty();
    }
    return Optional.of(
        new Clause(
            model.node().name(),
            kind(step),
            text(model, step),
            scope,
            weight(model, step),
            model.locate(step.span())));
  }

  private Clause.Weight weight(Model model, Step step) {
    return switch (step) {
      case Step.Value value when !derivation.isWanted(model.node().id(), value.column()) ->
          Clause.Weight.INDIRECT;
      case Step.Value value ->
          isConversion(value.value()) ? Clause.Weight.ROUTINE : Clause.Weight.TELLING;
      case Step.Filter filter ->
          isGuard(filter.condition()) ? Clause.Weight.ROUTINE : Clause.Weight.TELLING;
      case Step.Grouping group ->
          group.pick() == null && group.dedupes() ? Clause.Weight.ROUTINE : Clause.Weight.TELLING;
      case Step.Join join when !Plans.isSame(Needs.optional(join.plan()), join.plan()) ->
          derivation.isUsed(model.node().id(), join.plan())
              ? Clause.Weight.TELLING
              : Clause.Weight.ROUTINE;
      default -> Clause.Weight.TELLING;
    };
  }

  private static boolean isConversion(Scalar value) {
    return value instanceof Scalar.Ref
        || value instanceof Scalar.Constant
        || (value instanceof Scalar.Apply apply
            && apply.isCast()
            && isConversion(apply.argument(0)));
  }

  /** Whether a filter only leaves out rows that lie in the future. */
  private static boolean isGuard(Scalar condition) {
    return condition instanceof Scalar.Apply test
        && test.is("<=")
        && test.argument(1) instanceof Scalar.Apply now
        && now.name().startsWith("current_");
  }

  /** A table as a whole is worth a clause if it is a source, or if its rows cannot be told. */
  private Optional<Clause> table(String id, Scope scope) {
    Node node = index.graph().node(id).orElse(null);
    Outline outline = index.outline(id).orElse(null);
    if (node == null || outline == null) {
      return Optional.empty();
    }
    Model model = derivation.plans.of(id).orElse(null);
    Analysis analysis = model == null ? null : model.stored().analysis();
    String name = Labels.label(node);
    boolean unread =
        analysis == null
            ? node.type() == NodeType.MODEL || outline.understanding() != Understanding.LISTED
            : analysis.lineage().opaqueRows()
                || analysis.gaps().stream().anyMatch(gap -> gap.code() == Code.UNRENDERED_PART)
                || analysis.lineage().reads().stream()
                    .anyMatch(read -> read.table().contains(Placeholder.UNKNOWN));
    if (unread) {
      String text =
          (analysis == null ? "" : "a part of ")
              + name
              + " is not understood, and may decide rows too";
      return Optional.of(
          new Clause(
              name, Clause.Kind.UNKNOWN, text, scope, Clause.Weight.TELLING, node.location()));
    }
    boolean written =
        !node.get(Property.WRITING_HOOKS).isEmpty()
            || node.get(Property.WRITES) != Property.Writes.ONCE;
    if (written || node.get(Property.UNREAD_HOOK)) {
      String text =
          (written
                  ? "hooks or later statements write to " + name
                  : "a post-hook of " + name + " is not understood")
              + ", and may decide rows too";
      return Optional.of(
          new Clause(
              name, Clause.Kind.UNKNOWN, text, scope, Clause.Weight.TELLING, node.location()));
    }
    if (model != null || !derivation.inputs(id).isEmpty()) {
      return Optional.empty();
    }
    String text =
        "the "
            + (node.get(Property.RAW_FILE).isEmpty() ? node.type().label() : "file")
            + " "
            + (node.type() == NodeType.STREAM ? node.name() : outline.relation().name());
    return Optional.of(
        new Clause(name, Clause.Kind.SOURCE, text, scope, Clause.Weight.TELLING, node.location()));
  }

  /** An incremental model holds what its runs have left, which its query alone does not say. */
  private Optional<Clause> runs(String id, Scope scope) {
    List<String> key =
        index.outline(id).stream()
            .flatMap(outline -> outline.constraints().stream())
            .flatMap(
                stated ->
                    stated.constraint() instanceof Constraint.OneRun run
                        ? run.columns().stream()
                        : Stream.empty())
            .toList();
    String text =
        "built incrementally"
            + (key.isEmpty()
                ? ", from the rows of many runs"
                : ": each run replaces rows by " + Phrases.and(key));
    return index
        .graph()
        .node(id)
        .filter(
            node ->
                !derivation.isForValues()
                    && node.get(Property.MATERIALIZED).startsWith("incremental"))
        .map(
            node ->
                new Clause(
                    node.name(),
                    Clause.Kind.COMBINE,
                    text,
                    scope,
                    Clause.Weight.ROUTINE,
                    node.location()));
  }

  private static Clause.Kind kind(Step step) {
    return switch (step) {
      case Step.Read read -> Clause.Kind.SOURCE;
      case Step.Filter filter -> Clause.Kind.FILTER;
      case Step.Join join -> Clause.Kind.JOIN;
      case Step.Grouping group -> group.dedupes() ? Clause.Kind.DEDUPE : Clause.Kind.GROUP;
      case Step.Arm arm -> Clause.Kind.COMBINE;
      case Step.Limit limit -> Clause.Kind.LIMIT;
      case Step.Value value -> Clause.Kind.VALUE;
    };
  }

  private String text(Model model, Step step) {
    Printer printer = Printer.namingTables(model.definitions());
    String written = new StepText(printer).of(step);
    return switch (step) {
      case Step.Filter filter -> written + flag(model, filter.condition(), printer);
      case Step.Join join when join.plan().right() instanceof Plan.Unnest unnest ->
          StepText.kind(join)
              + " join "
              + unnest.function()
              + "("
              + printer.list(Phrases.first(unnest.arguments(), 1))
              + ")";
      case Step.Join join ->
          written
              + extremes(model, join, printer)
              + (derivation.isForValues() && !model.lookUps().contains(join.span())
                  ? "  [may repeat rows]"
                  : "");
      case Step.Grouping group -> grouping(group, printer);
      case Step.Arm arm ->
          StepText.operation(arm.plan())
              + " of "
              + Phrases.some(
                  arm.plan().arms().stream().map(each -> StepText.subject(each.plan())).toList(),
                  MAX_KEYS);
      default -> written;
    };
  }

  /** What a flag that is tested stands for, where no other clause says. */
  private String flag(Model model, Scalar condition, Printer printer) {
    Set<Column> columns = Scalars.columns(condition);
    if (derivation.isForValues()
        || columns.size() != 1
        || model.definitions().isUnnamed(columns.iterator().next())) {
      return "";
    }
    Column column = columns.iterator().next();
    Scalar value = origins.of(model, new Scalar.Ref(column));
    String text = printer.print(value);
    boolean telling =
        value instanceof Scalar.Apply apply
            ? !apply.isCast()
                && (value.type().family() == DataType.Family.BOOLEAN || apply.is("case"))
            : value instanceof Scalar.Aggregate;
    return telling && text.length() <= MAX_FLAG ? "  [" + column.name() + " is " + text + "]" : "";
  }

  /** What a join to a table's own least or greatest value compares with, since that is a dedupe. */
  private static String extremes(Model model, Step.Join join, Printer printer) {
    return Scalars.columns(Scalars.and(join.conditions())).stream()
        .flatMap(
            column ->
                model.definitions().resolve(new Scalar.Ref(column)) instanceof Scalar.Aggregate call
                        && (call.name().equals("max") || call.name().equals("min"))
                    ? Stream.of(
                        "  ["
                            + column.name()
                            + " is "
                            + Phrases.brief(printer.print(call), MAX_FLAG)
                            + "]")
                    : Stream.empty())
        .findFirst()
        .orElse("");
  }

  private static String grouping(Step.Grouping group, Printer printer) {
    String keys =
        Phrases.some(group.keys().stream().map(printer::print).distinct().toList(), MAX_KEYS);
    Step.Pick pick = group.pick();
    if (pick != null) {
      String order = printer.order(pick.window().sortKeys());
      return (group.form() == Step.Grouping.Form.FIRST_RANK
              ? "keeps the rows that rank first"
              : "keeps the first row")
          + (keys.isEmpty() ? "" : " per " + keys)
          + (order.isEmpty() ? "" : ", " + order);
    }
    return switch (group.form()) {
      case GROUP_BY -> "group by " + keys;
      case SUBTOTALS -> "group by " + keys + " with subtotals";
      default ->
          group.keys().size() > MAX_KEYS
                  || Scalars.columns(Scalars.and(group.keys())).stream()
                      .anyMatch(column -> column.name().equals(ColumnUse.ALL_COLUMNS))
              ? "distinct rows"
              : "distinct " + keys;
    };
  }
}
