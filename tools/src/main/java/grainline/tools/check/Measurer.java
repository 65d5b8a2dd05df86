package grainline.tools.check;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;

import grainline.compiler.view.RevisionView;
import grainline.core.UsageException;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sql.schema.Table;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.workspace.Context;
import grainline.workspace.change.Amounts;
import grainline.workspace.change.Inliner;
import grainline.workspace.change.PrivateUses;
import grainline.workspace.change.Unmeasurable;
import grainline.workspace.rowdiff.RowDiff;
import grainline.workspace.rowdiff.RowDiffer;
import grainline.workspace.warehouse.Trial;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the old and the new SQL of what a change affects, over the same unchanged parents. */
final class Measurer {
  private static final int MAX_SUMS = 20;

  private final Comparison comparison;
  private final Trial trial;
  private final PrivateUses uses;
  private final Set<String> changed;
  private final Unmeasurable unmeasurable;
  private final Amounts oldAmounts;
  private final Amounts newAmounts;

  private Measurer(Comparison comparison, Trial trial, PrivateUses uses) {
    this.uses = uses;
    this.comparison = comparison;
    this.trial = trial;
    changed =
        Stream.concat(comparison.affected().stream(), comparison.rewritten().stream())
            .map(Node::id)
            .collect(Collectors.toSet());
    unmeasurable = new Unmeasurable(comparison, changed, trial);
    oldAmounts = new Amounts(comparison.base(), true);
    newAmounts = new Amounts(comparison.head(), false);
  }

  /** The figures of models and metrics, of which a dry run has none, and the models' diffs. */
  record Outcome(List<Measurement> figures, List<RowDiff> diffs) {}

  /** Measures the affected models and metrics, parents first. */
  static Outcome measure(Comparison comparison, Context context, MeasureOptions options) {
    List<Node> nodes =
        comparison.affected().stream()
            .filter(
                node ->
                    (node.type() == NodeType.MODEL
                            || comparison.metrics.after.metric(node.id()) != null)
                        && comparison.base().node(node.id()) != null)
            .toList();
    for (String name : options.diff().models()) {
      if (nodes.stream()
          .noneMatch(node -> node.type() == NodeType.MODEL && node.name().equalsIgnoreCase(name))) {
        throw new UsageException(
            "'" + name + "' is no model that the change affects. `grainline check` lists those.");
      }
    }
    // A server's callers choose the SQL, and could work a value out of the figures.
    PrivateUses uses =
        context.indexed().isPublished() ? PrivateUses.NONE : PrivateUses.of(comparison.base());
    return Trial.with(
        context,
        options.timeout(),
        trial -> new Measurer(comparison, trial, uses).measureAll(nodes, context, options));
  }

  private Outcome measureAll(List<Node> nodes, Context context, MeasureOptions options) {
    RowDiffer differ = new RowDiffer(comparison, changed, trial, uses, context, options.diff());
    long started = System.nanoTime();
    List<Measurement> figures = new ArrayList<>();
    List<RowDiff> diffs = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      context.progress().report("Measuring " + node.name(), i, nodes.size());
      String reason = null;
      if (options.limit() > 0 && i >= options.limit()) {
        reason = "Raise --limit.";
      } else if (options.budget() > 0
          && System.nanoTime() - started > Duration.ofSeconds(options.budget()).toNanos()) {
        reason = "The budget of " + options.budget() + " s was spent. Raise --budget.";
      }
      long rows = 0;
      if (!options.diff().dryRun()) {
        Measurement measured =
            reason == null ? measure(node) : new Measurement(node.id(), node.name(), reason);
        figures.add(measured);
        reason = measured.reason();
        rows = node.type() == NodeType.MODEL ? mostRows(measured) : 0;
      } else if (reason == null) {
        reason = unmeasurable.why(node.id()).orElse(null);
      }
      if (node.type() == NodeType.MODEL) {
        diffs.add(reason == null ? differ.diff(node, rows) : RowDiff.untaken(node, reason));
      }
    }
    return new Outcome(figures, diffs);
  }

  /** A model's first figure is its number of rows. */
  private static long mostRows(Measurement model) {
    return model.figures().stream()
        .limit(1)
        .flatMap(rows -> Stream.concat(rows.before().stream(), rows.after().stream()))
        .mapToLong(BigDecimal::longValue)
        .max()
        .orElse(0);
  }

  private Measurement measure(Node node) {
    Optional<String> obstacle = unmeasurable.why(node.id());
    if (obstacle.isPresent()) {
      return new Measurement(
          node.id(),
          (node.type() == NodeType.METRIC ? "metric " : "") + node.name(),
          obstacle.get());
    }
    if (node.type() == NodeType.METRIC) {
      return new MetricMeasurer(comparison, changed, trial, uses).measure(node);
    }
    Map<String, Optional<BigDecimal>> before;
    Map<String, Optional<BigDecimal>> after;
    String side = "Before the change: ";
    try {
      before = figures(comparison.base(), node);
      side = "After the change: ";
      after = figures(comparison.head(), node);
    } catch (Trial.Failure failure) {
      return new Measurement(node.id(), node.name(), side + failure.getMessage());
    }
    List<Measurement.Figure> figures = new ArrayList<>();
    for (Map.Entry<String, Optional<BigDecimal>> old : before.entrySet()) {
      figures.add(
          new Measurement.Figure(
              old.getKey(), old.getValue(), after.getOrDefault(old.getKey(), Optional.empty())));
    }
    Change change = comparison.change(node.id());
    List<String> others =
        comparison.base().table(node.id()).columns().stream()
            .map(Table.Column::name)
            .filter(column -> change.alters(column) && !before.containsKey(label(column)))
            .toList();
    return new Measurement(node.id(), node.name(), figures, others, null);
  }

  private static String label(String column) {
    return "sum(" + column.toLowerCase(Locale.ROOT) + ")";
  }

  private Map<String, Optional<BigDecimal>> figures(RevisionView side, Node node) {
    Inliner inliner = new Inliner(side, changed, trial, uses);
    From table = inliner.table(node.id());
    List<String> summed =
        inliner
            .run(
                select(STAR).from(table).where(infix(number(1), "=", number(0))),
                trial::numericColumns)
            .stream()
            .filter(
                column -> oldAmounts.has(node.id(), column) && newAmounts.has(node.id(), column))
            .limit(MAX_SUMS)
            .toList();
    SelectBuilder select = select(COUNT_ALL).from(table);
    summed.forEach(column -> select.item(call("sum", storedColumn(column))));
    List<Optional<BigDecimal>> row = inliner.run(select, trial::numbers);
    Map<String, Optional<BigDecimal>> figures = new LinkedHashMap<>();
    for (int i = 0; i < row.size(); i++) {
      figures.put(i == 0 ? "rows" : label(summed.get(i - 1)), row.get(i));
    }
    return figures;
  }
}
