package grainline.tools.check;

import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;

import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.sql.MetricSql;
import grainline.compiler.view.RevisionView;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sql.schema.Constraint;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.workspace.change.Inliner;
import grainline.workspace.change.PrivateUses;
import grainline.workspace.warehouse.Trial;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Computes a metric as each revision defines it: for one recent month, and in total where that
 * means something.
 */
record MetricMeasurer(Comparison comparison, Set<String> changed, Trial trial, PrivateUses uses) {
  private static final String MONTH = "metric_time__month";
  private static final int MAX_NESTED = 20;

  Measurement measure(Node node) {
    Metric old = comparison.metrics.before.metric(node.id());
    Metric now = comparison.metrics.after.metric(node.id());
    if (old == null || now == null) {
      return new Measurement(node.id(), node.name(), "Only its own tool can compute it.");
    }
    List<Measurement.Figure> figures = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    try {
      figures.add(inMonth(old, now));
    } catch (Refused | Trial.Failure failure) {
      reasons.add(String.valueOf(failure.getMessage()));
    }
    try {
      // A ratio of totals is given only for a metric that has no months.
      boolean plain =
          old.calculation() instanceof Calculation.Simple
              && now.calculation() instanceof Calculation.Simple;
      if ((plain || figures.isEmpty())
          && hasTotal(old, comparison.metrics.before, 0)
          && hasTotal(now, comparison.metrics.after, 0)) {
        figures.add(figure("over all time", old, now, List.of(), SqlBuilder::select));
      }
    } catch (Refused | Trial.Failure failure) {
      reasons.add(String.valueOf(failure.getMessage()));
    }
    return new Measurement(
        node.id(),
        "metric " + node.name(),
        figures,
        List.of(),
        figures.isEmpty() ? reasons.getLast() : null);
  }

  /**
   * A balance, a running total and a comparison with an earlier period hold for one period only.
   */
  private static boolean hasTotal(Metric metric, Layer layer, int depth) {
    return switch (metric.calculation()) {
      case Calculation.Simple simple ->
          simple.nonAdditive() == null && !namesBalance(simple.value(), simple.model(), layer);
      case Calculation.Expression expression ->
          expression.nonAdditive() == null
              && !namesBalance(expression.sql(), expression.model(), layer)
              && depth < MAX_NESTED
              && words(expression.sql())
                  .map(layer.metricsIn(metric.layer())::get)
                  .allMatch(
                      named ->
                          named == null
                              || named.equals(metric)
                              || hasTotal(named, layer, depth + 1));
      case Calculation.Cumulative cumulative -> false;
      default ->
          depth < MAX_NESTED
              && metric.calculation().inputs().stream()
                  .allMatch(
                      input ->
                          !input.isOffset()
                              && hasTotal(layer.input(metric, input), layer, depth + 1));
    };
  }

  /**
   * Whether a formula names a column that its table repeats from row to row, as it does a balance.
   */
  private static boolean namesBalance(Formula formula, String model, Layer layer) {
    SemanticModel home = layer.findModel(model);
    return home != null
        && layer.table(home).constraints().stream()
            .anyMatch(
                constraint ->
                    constraint instanceof Constraint.Repeats repeats
                        && words(formula).anyMatch(repeats.columns()::contains));
  }

  private static Stream<String> words(Formula formula) {
    return Stream.of(formula.text().toLowerCase(Locale.ROOT).split("\\W+", -1));
  }

  /** The last month with a value is seldom over, so this takes the one before it. */
  private Measurement.Figure inMonth(Metric old, Metric now) {
    Expr time = column(MONTH);
    Expr month =
        infix(
            infix(call("extract", string("year"), time), "*", number(100)),
            "+",
            call("extract", string("month"), time));
    List<Optional<BigDecimal>> found =
        run(
            comparison.base(),
            comparison.metrics.before,
            old,
            List.of(MONTH),
            (table, value) ->
                select(call("min", column("recent")))
                    .from(
                        select()
                            .item(month, "recent")
                            .from(table)
                            .where(infix(value, "<>", number(0)))
                            .where(infix(time, "<=", call("current_date")))
                            .orderByDescending(number(1))
                            .limit(2)
                            .as("months")));
    int chosen =
        found.stream()
            .flatMap(Optional::stream)
            .findFirst()
            .orElseThrow(() -> new Trial.Failure("It has no value in any month."))
            .intValue();
    return figure(
        String.format(Locale.ROOT, "in %d-%02d", chosen / 100, chosen % 100),
        old,
        now,
        List.of(MONTH),
        value -> select(value).where(infix(month, "=", number(chosen))));
  }

  private Measurement.Figure figure(
      String of, Metric old, Metric now, List<String> by, Function<Expr, SelectBuilder> reading) {
    BiFunction<From, Expr, SelectBuilder> select =
        (table, value) -> reading.apply(value).from(table);
    return new Measurement.Figure(
        of,
        run(comparison.base(), comparison.metrics.before, old, by, select).stream()
            .flatMap(Optional::stream)
            .findFirst(),
        run(comparison.head(), comparison.metrics.after, now, by, select).stream()
            .flatMap(Optional::stream)
            .findFirst());
  }

  private List<Optional<BigDecimal>> run(
      RevisionView side,
      Layer layer,
      Metric metric,
      List<String> by,
      BiFunction<From, Expr, SelectBuilder> select) {
    MetricSql.Query query = MetricSql.compile(layer, List.of(metric), by, List.of(), false);
    Inliner inliner = new Inliner(side, changed, trial, uses);
    From table = inliner.query(query.sql());
    return inliner.run(
        select.apply(
            table, SqlBuilder.column(new Idioms(metric.dialect()).name(query.columns().getLast()))),
        trial::numbers);
  }
}
