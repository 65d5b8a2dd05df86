package grainline.compiler.semantic.sql;

import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.as;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.join;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.over;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.sorted;
import static grainline.sql.write.SqlBuilder.table;

import grainline.compiler.semantic.Field;
import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Resolver;
import grainline.compiler.semantic.Term;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Metric;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles one aggregate over the rows of one table, which no join on the way repeats. */
final class Aggregation {
  private final MetricSql compiler;
  private final Metric metric;
  private final Calculation.Simple simple;
  private final Cut cut;
  private final Idioms idioms;
  private final Resolver resolver;
  private final Calendar calendar;
  private final List<Term> keys;
  private final List<Term> filters;
  private final Name name;

  Aggregation(MetricSql compiler, Metric metric, Calculation.Simple simple, Cut cut) {
    this.compiler = compiler;
    this.metric = metric;
    this.simple = simple;
    this.cut = cut;
    idioms = new Idioms(metric.dialect());
    resolver = new Resolver(compiler.layer, simple);
    calendar = new Calendar(metric, idioms, compiler.script);
    keys = cut.keys(resolver);
    filters = cut.where(metric.filters()).filters().stream().map(resolver::term).toList();
    name = idioms.name(metric.name());
  }

  Resolver resolver() {
    return resolver;
  }

  /** The aggregate over its fields. MetricFlow's count of no rows at all is NULL. */
  Term aggregate() {
    if (simple.value().text().equals("*")) {
      return Term.of("*").inside(idioms.aggregate(simple.function()));
    }
    boolean asSum = simple.function().equals("count") && keys.isEmpty() && !simple.time().isEmpty();
    return resolver
        .term(simple.value())
        .inside(
            asSum
                ? "sum(case when $ is null then 0 else 1 end)"
                : idioms.aggregate(simple.function()));
  }

  /** The step that has the value for each group, over the window of {@code total} if given. */
  String compile(Calculation.@Nullable Cumulative total) {
    OptionalInt finest = Calendar.finest(keys);
    Offset offset = calendar.offset(cut, keys);
    if (finest.isEmpty()
        && total != null
        && (total.window() != null
            || total.toDate() != null
            || filters.stream()
                .flatMap(term -> term.fields().stream())
                .anyMatch(Field::metricTime))) {
      throw new Refused(
          "a cumulative metric with a window, or with a condition on time, has to be grouped by time; add --grain");
    }
    if (offset != null) {
      offset.checkHasStart(metric.name());
    }
    boolean shiftsRows =
        offset != null
            && (!offset.fits(offset.shown()) || filters.stream().anyMatch(offset::isCutBy));
    boolean shiftsGroups = offset != null && !shiftsRows;
    List<Term> early =
        filters.stream().filter(filter -> !shiftsGroups || !filter.isOnlyTime()).toList();
    String table = grouped(finest.isPresent() ? total : null, shiftsRows ? offset : null, early);
    if (finest.isPresent() && (shiftsGroups || simple.everyPeriod())) {
      Cut joined = new Cut(cut.groups(), List.of(), shiftsGroups ? cut.offset() : null);
      table =
          calendar.join(
              table,
              joined,
              keys,
              filters.stream().filter(Term::isOnlyTime).toList(),
              simple.everyPeriod());
      table = withoutFilteredGroups(table);
    }
    return simple.fill().isEmpty() || simple.function().isEmpty()
        ? table
        : compiler.script.step(
            metric.name(),
            cut.select(table)
                .item(
                    call("coalesce", SqlBuilder.column(name), new Verbatim(simple.fill())), name));
  }

  /**
   * The spine adds rows whose other groups are NULL, which the conditions on those must judge too.
   */
  private String withoutFilteredGroups(String table) {
    Function<Field, Optional<String>> alias =
        field ->
            IntStream.range(0, keys.size())
                .filter(
                    i -> keys.get(i).isOneField() && keys.get(i).fields().getFirst().isSame(field))
                .mapToObj(i -> idioms.sql(SqlBuilder.column(cut.aliases().get(i))))
                .findFirst();
    List<String> conditions =
        cut.filters().stream()
            .map(resolver::term)
            .filter(
                term ->
                    !term.isOnlyTime()
                        && term.fields().stream().allMatch(field -> alias.apply(field).isPresent()))
            .map(term -> term.sql(field -> alias.apply(field).orElseThrow()))
            .toList();
    return conditions.isEmpty()
        ? table
        : compiler.script.step(
            metric.name(),
            Script.where(cut.select(table).item(SqlBuilder.column(name)), conditions));
  }

  private String grouped(
      Calculation.@Nullable Cumulative total, @Nullable Offset offset, List<Term> conditions) {
    Term aggregate = aggregate();
    List<Term> balance = balanceTerms();
    Rows rows =
        rows(
            Stream.of(conditions, balance, List.of(aggregate)).flatMap(List::stream).toList(),
            total != null || offset != null);
    List<String> where = new ArrayList<>();
    List<UnaryOperator<From>> joins = new ArrayList<>();
    Function<Field, String> unshifted =
        total == null ? rows::column : accumulated(rows, total, joins);
    Function<Field, String> column = offset == null ? unshifted : shifted(unshifted, offset, joins);
    Function<Field, String> tested =
        field ->
            field.metricTime() && !joins.isEmpty()
                ? column.apply(field)
                : rows.columnInOwnType(field);
    conditions.forEach(condition -> where.add(condition.sql(tested)));
    SelectBuilder select = items(column);
    if (balance.isEmpty()) {
      select.item(new Verbatim(aggregate.sql(column)), name).groupByFirst(keys.size());
      return compiler.script.step(
          metric.name(), Script.where(select, where).from(from(rows, joins)));
    }
    String outer = carried(aggregate, column, select);
    // Several days may be moved to the last of a month, and only one of them is the latest.
    Expr time = new Verbatim(balance.getFirst().sql(unshifted));
    Script.where(select, where)
        .item(time, "balance_time")
        .item(chosenTime(time, balance, column), "chosen_time");
    balance.stream()
        .skip(1)
        .forEach(entity -> select.where(not(isNull(new Verbatim(entity.sql(column))))));
    String balances = compiler.script.step("balances", select.from(from(rows, joins)));
    return compiler.script.step(
        metric.name(),
        cut.select(balances)
            .item(new Verbatim(outer), name)
            .where(infix(SqlBuilder.column("balance_time"), "=", SqlBuilder.column("chosen_time")))
            .groupByFirst(keys.size()));
  }

  private static From from(Rows rows, List<UnaryOperator<From>> joins) {
    From from = rows.from();
    for (UnaryOperator<From> join : joins) {
      from = join.apply(from);
    }
    return from;
  }

  /** A join to each start of a period. */
  private UnaryOperator<From> toPeriods(TimeUnit unit, String alias, Expr on) {
    From periods = as(table(calendar.periods(unit)), alias);
    return from -> join(from, Kind.INNER, periods, on);
  }

  private Rows rows(List<Term> terms, boolean joined) {
    return new Rows(
        compiler.layer,
        resolver,
        Stream.concat(keys.stream(), terms.stream()).toList(),
        joined,
        compiler::perEntity);
  }

  private SelectBuilder items(Function<Field, String> column) {
    SelectBuilder select = select();
    for (int i = 0; i < keys.size(); i++) {
      select.item(new Verbatim(keys.get(i).sql(column)), cut.aliases().get(i));
    }
    return select;
  }

  /** Adds an aggregate's fields to a select list, and gives the aggregate over those columns. */
  private static String carried(
      Term aggregate, Function<Field, String> column, SelectBuilder select) {
    List<String> aliases = new ArrayList<>();
    return aggregate.sql(
        field -> {
          aliases.add("value_" + (aliases.size() + 1));
          select.item(new Verbatim(column.apply(field)), aliases.getLast());
          return aliases.getLast();
        });
  }

  /** Joins each row to the periods that count it, whose time then stands for its own. */
  private Function<Field, String> accumulated(
      Rows rows, Calculation.Cumulative total, List<UnaryOperator<From>> joins) {
    compiler.spreads = true;
    Term own = resolver.named(Resolver.METRIC_TIME, Resolver.REQUEST);
    Expr time = new Verbatim(own.sql(rows::column));
    String end = "window_end.period_start";
    List<Expr> on = new ArrayList<>(List.of(infix(time, "<=", new Verbatim(end))));
    if (total.window() != null) {
      on.add(infix(time, ">", new Verbatim(idioms.before(end, total.window()))));
    } else if (total.toDate() != null) {
      on.add(infix(time, ">=", new Verbatim(idioms.cut(total.toDate(), end))));
    }
    joins.add(toPeriods(Calendar.grain(own), "window_end", and(on)));
    return withTime(rows::column, end, Calendar.grain(own));
  }

  /** Joins each row to the later time that reads it. */
  private Function<Field, String> shifted(
      Function<Field, String> column, Offset offset, List<UnaryOperator<From>> joins) {
    compiler.spreads = true;
    Term own = resolver.named(Resolver.METRIC_TIME, Resolver.REQUEST);
    TimeUnit unit = Calendar.grain(own);
    offset.checkMoves(metric.name(), unit);
    Offset.Move move = offset.move(own.sql(column), unit, "shifted.period_start");
    joins.add(toPeriods(move.periods(), "shifted", move.condition()));
    return withTime(column, move.time(), unit);
  }

  /** The same columns, with another time of this unit as the metric's. */
  private Function<Field, String> withTime(
      Function<Field, String> column, String time, TimeUnit unit) {
    return field ->
        !field.metricTime()
            ? column.apply(field)
            : field.grain() == unit ? time : idioms.cut(Calendar.grain(Term.of(field)), time);
  }

  /** The time that a balance is not added over, and then the entities that each have their own. */
  private List<Term> balanceTerms() {
    Calculation.NonAdditive balance = simple.nonAdditive();
    return balance == null
        ? List.of()
        : Stream.concat(Stream.of(balance.dimension()), balance.entities().stream())
            .map(field -> resolver.named(field, simple.value().location()))
            .toList();
  }

  private Expr chosenTime(Expr own, List<Term> balance, Function<Field, String> column) {
    List<String> time =
        balance.getFirst().fields().stream()
            .map(field -> field.path() + field.value().text())
            .toList();
    List<Expr> partition =
        Stream.concat(
                balance.stream().skip(1),
                keys.stream()
                    .filter(
                        key ->
                            key.fields().stream()
                                .map(field -> field.path() + field.value().text())
                                .toList()
                                .equals(time)))
            .<Expr>map(term -> new Verbatim(term.sql(column)))
            .toList();
    return over(
        Objects.requireNonNull(simple.nonAdditive()).last() ? "max" : "min",
        List.of(own),
        partition,
        List.of());
  }

  /** A step with one row for each event, and the aggregate over the {@code values} that it has. */
  record Events(String table, String aggregate, int values) {}

  /**
   * The rows before they are added up, with a number as {@code event_id}, the groups, and the
   * fields with these names as {@code match_1} and so on.
   */
  Events events(List<String> names) {
    if (simple.nonAdditive() != null) {
      throw new Refused("a conversion of a non-additive measure is not compiled");
    }
    List<Term> matched =
        names.stream().map(field -> resolver.named(field, Resolver.REQUEST)).toList();
    Term aggregate = aggregate();
    Rows rows =
        rows(Stream.of(filters, matched, List.of(aggregate)).flatMap(List::stream).toList(), false);
    SelectBuilder select = items(rows::column);
    String outer = carried(aggregate, rows::column, select);
    List<Verbatim> values =
        matched.stream().map(term -> new Verbatim(term.sql(rows::column))).toList();
    for (int i = 0; i < values.size(); i++) {
      select.item(values.get(i), "match_" + (i + 1));
    }
    select.item(
        over("row_number", List.of(), List.of(), List.of(sorted(values.getFirst(), false))),
        "event_id");
    List<String> where = filters.stream().map(filter -> filter.sql(rows::columnInOwnType)).toList();
    return new Events(
        compiler.script.step(
            metric.name() + "_events", Script.where(select, where).from(rows.from())),
        outer,
        aggregate.fields().size());
  }
}
