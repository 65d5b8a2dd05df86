package grainline.compiler.semantic.sql;

import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.as;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.join;
import static grainline.sql.write.SqlBuilder.name;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.over;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.sorted;

import grainline.compiler.semantic.Field;
import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Lowering;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Resolver;
import grainline.compiler.semantic.Term;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compiles metrics to one query. Each aggregate runs over its own table, joined only towards unique
 * keys, and the results meet when they have one row for each group. So no row is counted twice.
 */
public final class MetricSql {
  private static final int DEEPEST = 40;

  final Layer layer;
  final Script script;
  final Set<String> notes = new LinkedHashSet<>();
  boolean spreads;
  private final Idioms idioms;
  private int depth;

  /**
   * A query with a column for each dimension and then for each metric, and what to know of it. It
   * {@code spreads} if it joins a row to several periods on purpose.
   */
  public record Query(String sql, List<String> columns, List<String> notes, boolean spreads) {}

  /** A step that has a metric's value in the column {@code column}, to be read as {@code alias}. */
  private record Part(String table, Name column, Name alias, String fill) {}

  private MetricSql(Layer layer, Dialect dialect) {
    this.layer = layer;
    idioms = new Idioms(dialect);
    script = new Script(dialect);
  }

  /** Throws {@link Refused} with the reason if there is no query that is sure to be right. */
  public static Query compile(
      Layer layer, List<Metric> metrics, List<String> by, List<String> where, boolean ordered) {
    MetricSql compiler = new MetricSql(layer, metrics.getFirst().dialect());
    List<Cut.Group> groups = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (String name :
        by.stream().map(written -> compiler.withGrain(written, metrics)).distinct().toList()) {
      String last = name.substring(name.lastIndexOf('.') + 1).replace("\"", "");
      columns.add(columns.contains(last) ? name.replace('.', '_') : last);
      groups.add(new Cut.Group(name, compiler.idioms.name(columns.getLast())));
    }
    Cut cut =
        new Cut(
            groups,
            where.stream().map(text -> Formula.ofFields(text, Resolver.REQUEST)).toList(),
            null);
    List<Part> parts = new ArrayList<>();
    for (Metric metric : metrics) {
      for (Ingredients.Fault fault : Ingredients.all(layer, metric).faults()) {
        if (fault.missing()) {
          throw new Refused(fault.reason() + ", at " + fault.location());
        }
      }
      columns.add(metric.name().substring(metric.name().lastIndexOf('.') + 1));
      if (columns.indexOf(columns.getLast()) < columns.size() - 1) {
        throw new Refused("two columns would be called " + columns.getLast());
      }
      parts.add(compiler.part(metric, cut, columns.getLast()));
    }
    return new Query(
        compiler.script.finish(compiler.combine(parts, cut), ordered ? groups.size() : 0),
        columns,
        List.copyOf(compiler.notes),
        compiler.spreads);
  }

  /** A time gets its unit: for {@code metric_time}, a day or the unit that every aggregate has. */
  private String withGrain(String written, List<Metric> metrics) {
    String name =
        written.contains("\"") ? written.strip() : written.strip().toLowerCase(Locale.ROOT);
    if (!name.matches("(\\w+|\"[^\"]+\")(\\.(\\w+|\"[^\"]+\"))?")) {
      throw new Refused("'" + written + "' is not the name of a dimension");
    }
    if (!name.equals(Resolver.METRIC_TIME)) {
      return Ingredients.all(layer, metrics.getFirst()).leaves().stream()
          .limit(1)
          .map(leaf -> new Resolver(layer, leaf.simple()).named(name, Resolver.REQUEST))
          .filter(Term::isOneField)
          .map(term -> inFull(name, term.fields().getFirst()))
          .findFirst()
          .orElse(name);
    }
    return name
        + "__"
        + coarsest(
                metrics.stream()
                    .flatMap(
                        metric ->
                            Stream.of(
                                ownGrain(metric),
                                Objects.requireNonNullElse(metric.grain(), TimeUnit.DAY))))
            .label();
  }

  /** The name as MetricFlow spells its column, with the first entity and the unit. */
  private static String inFull(String name, Field field) {
    boolean shortened =
        field.path().size() == 2 && name.startsWith(field.path().getLast().entity() + "__");
    return (shortened ? field.path().getFirst().entity() + "__" : "")
        + name
        + (field.grain() == null || Resolver.grainOf(name) != null
            ? ""
            : "__" + field.grain().label());
  }

  private static TimeUnit coarsest(Stream<TimeUnit> units) {
    return units.max(Comparator.comparingDouble(TimeUnit::days)).orElse(TimeUnit.DAY);
  }

  /** The finest unit of time that all of a metric's aggregates have. */
  private TimeUnit ownGrain(Metric metric) {
    return coarsest(
        Ingredients.all(layer, metric).leaves().stream()
            .map(
                leaf ->
                    Objects.requireNonNullElse(
                        new Resolver(layer, leaf.simple()).timeDimension().grain(), TimeUnit.DAY)));
  }

  /** The step that has a metric for each value of an entity. */
  String perEntity(Metric metric, String entity) {
    return table(
        metric, new Cut(List.of(new Cut.Group(entity, idioms.name(entity))), List.of(), null));
  }

  private Part part(Metric metric, Cut cut, String alias) {
    Calculation calculation = Lowering.of(layer, metric);
    String fill = calculation instanceof Calculation.Simple simple ? simple.fill() : "";
    return new Part(table(metric, cut), idioms.name(metric.name()), idioms.name(alias), fill);
  }

  /** The step that has the groups, and the metric's value under its name. */
  private String table(Metric metric, Cut cut) {
    if (++depth > DEEPEST) {
      throw new Refused(metric.name() + " is computed from itself");
    }
    Calculation calculation = Lowering.of(layer, metric);
    String table =
        switch (calculation) {
          case Calculation.Simple simple ->
              new Aggregation(this, metric, simple, cut).compile(null);
          case Calculation.Cumulative total ->
              cumulative(metric, total, cut.where(metric.filters()));
          case Calculation.Opaque opaque -> throw new Refused(opaque.reason());
          default ->
              cut.offset() != null
                  ? shifted(metric, calculation, cut)
                  : composite(metric, calculation, cut.where(metric.filters()));
        };
    depth--;
    return table;
  }

  private String composite(Metric metric, Calculation calculation, Cut cut) {
    if (calculation instanceof Calculation.Conversion conversion) {
      return conversion(metric, conversion, cut);
    }
    List<Part> parts = new ArrayList<>();
    for (Calculation.Input input : calculation.inputs()) {
      Cut inner =
          new Cut(
              cut.groups(),
              cut.where(input.filters()).filters(),
              input.isOffset() ? input : cut.offset());
      String alias =
          calculation instanceof Calculation.Ratio
              ? (parts.isEmpty() ? "numerator" : "denominator")
              : input.alias();
      parts.add(part(layer.input(metric, input), inner, alias));
    }
    String value =
        calculation instanceof Calculation.Derived derived
            ? Resolver.parse(derived.sql().text(), metric.dialect()).text()
            : idioms.divide("numerator", "denominator");
    return valued(metric, value, combine(parts, cut), cut);
  }

  private String valued(Metric metric, String value, String table, Cut cut) {
    return script.step(
        metric.name(), cut.select(table).item(new Verbatim(value), idioms.name(metric.name())));
  }

  /**
   * Puts parts side by side. A NULL group matches nothing in a join, so the rows are grouped again.
   */
  private String combine(List<Part> parts, Cut cut) {
    Part first = parts.getFirst();
    if (parts.size() == 1) {
      return first.alias().equals(first.column())
          ? first.table()
          : script.step(
              "renamed", cut.select(first.table()).item(column(first.column()), first.alias()));
    }
    boolean grouped = !cut.groups().isEmpty();
    From from = as(SqlBuilder.table(first.table()), "p1");
    for (int i = 1; i < parts.size(); i++) {
      int before = i;
      List<Expr> equal =
          cut.aliases().stream()
              .map(alias -> infix(ofAny(alias, before), "=", ofPart(before + 1, alias)))
              .toList();
      from =
          join(
              from,
              grouped ? Kind.FULL : Kind.INNER,
              as(SqlBuilder.table(parts.get(i).table()), "p" + (i + 1)),
              grouped ? and(equal) : null);
    }
    SelectBuilder select = select().from(from).groupByFirst(cut.groups().size());
    cut.aliases().forEach(alias -> select.item(ofAny(alias, parts.size()), alias));
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      Expr value =
          grouped ? call("max", ofPart(i + 1, part.column())) : ofPart(i + 1, part.column());
      select.item(
          part.fill().isEmpty() ? value : call("coalesce", value, new Verbatim(part.fill())),
          part.alias());
    }
    return script.step("combined", select);
  }

  private static Expr ofPart(int number, Name alias) {
    return column(name("p" + number), alias);
  }

  private static Expr ofAny(Name alias, int parts) {
    Expr[] all =
        IntStream.rangeClosed(1, parts).mapToObj(i -> ofPart(i, alias)).toArray(Expr[]::new);
    return parts == 1 ? all[0] : call("coalesce", all);
  }

  /** A metric that is computed from others, read at an earlier time. */
  private String shifted(Metric metric, Calculation calculation, Cut cut) {
    Resolver resolver =
        new Resolver(
            layer,
            Ingredients.all(layer, metric).leaves().stream()
                .findFirst()
                .orElseThrow(
                    () -> new Refused(metric.name() + " has no aggregate that is understood"))
                .simple());
    List<Term> keys = cut.keys(resolver);
    Calendar calendar = new Calendar(metric, idioms, script);
    Offset offset = Objects.requireNonNull(calendar.offset(cut, keys));
    offset.checkHasStart(metric.name());
    boolean fits = offset.fits(offset.shown());
    boolean whole = fits && cut.filters().stream().map(resolver::term).noneMatch(offset::isCutBy);
    if (!whole && offset.input().offset() != null && passesOffsetOn(calculation)) {
      return composite(metric, calculation, cut.where(metric.filters()));
    }
    if (!fits) {
      throw new Refused(
          metric.name()
              + " is read at an earlier "
              + offset.unit().label()
              + ", which is not a whole number of "
              + offset.shown().label()
              + "s back; choose a finer --grain");
    }
    String table = table(metric, new Cut(cut.groups(), timeless(cut, resolver), null));
    return calendar.join(table, cut, keys, onTime(cut, resolver), false);
  }

  /** Whether to read it earlier is to read each of its inputs earlier. */
  private static boolean passesOffsetOn(Calculation calculation) {
    return !(calculation instanceof Calculation.Conversion)
        && calculation.inputs().stream().noneMatch(Calculation.Input::isOffset);
  }

  /** The conditions on the metric's time alone. */
  private static List<Term> onTime(Cut cut, Resolver resolver) {
    return cut.filters().stream().map(resolver::term).filter(Term::isOnlyTime).toList();
  }

  /** The other conditions. Under an offset, they would test the time before it is moved. */
  private static List<Formula> timeless(Cut cut, Resolver resolver) {
    List<Formula> others =
        cut.filters().stream().filter(filter -> !resolver.term(filter).isOnlyTime()).toList();
    for (Formula filter : others) {
      if (cut.offset() != null
          && resolver.term(filter).fields().stream().anyMatch(Field::metricTime)) {
        throw new Refused(
            "under this offset a condition on time has to stand alone; give the rest of '"
                + filter.text()
                + "' as another --where");
      }
    }
    return others;
  }

  private Calculation.Simple simple(Metric input) {
    if (Lowering.of(layer, input) instanceof Calculation.Simple simple) {
      return simple;
    }
    throw new Refused(input.name() + " has to be a simple metric to be accumulated or converted");
  }

  private String cumulative(Metric metric, Calculation.Cumulative total, Cut asked) {
    Metric input = layer.input(metric, total.input());
    Metric renamed =
        new Metric(
            metric.node(),
            metric.layer(),
            metric.name(),
            metric.dialect(),
            input.calculation(),
            input.filters(),
            null,
            metric.spines());
    Cut cut = asked.where(total.input().filters());
    List<Term> keys = cut.keys(new Resolver(layer, simple(input)));
    OptionalInt finest = Calendar.finest(keys);
    if (finest.isEmpty() || Calendar.grain(keys.get(finest.getAsInt())) == ownGrain(input)) {
      return new Aggregation(this, renamed, simple(input), cut).compile(total);
    }
    // A longer period gets the value of its first or last time, or the average of all.
    Resolver resolver = new Resolver(layer, simple(input));
    List<Cut.Group> groups = new ArrayList<>();
    SelectBuilder select = select();
    for (int i = 0; i < keys.size(); i++) {
      boolean time = Calendar.isTime(keys.get(i));
      select.item(column(name(time ? "times" : "counted"), cut.aliases().get(i)));
      if (!time) {
        groups.add(cut.groups().get(i));
      }
    }
    groups.add(new Cut.Group(Resolver.METRIC_TIME, name("counted_to")));
    List<Formula> filters = cut.offset() == null ? cut.filters() : timeless(cut, resolver);
    String table =
        new Aggregation(this, renamed, simple(input), new Cut(groups, filters, null))
            .compile(total);
    boolean average = total.periodValue().equals("average");
    String only = average ? "" : total.periodValue().equals("last") ? "max" : "min";
    String times =
        new Calendar(metric, idioms, script)
            .countedTimes(
                cut, keys, onTime(cut.where(input.filters()), resolver), ownGrain(input), only);
    Name name = idioms.name(metric.name());
    Expr value = column(name("counted"), name);
    return script.step(
        metric.name(),
        select
            .item(average ? call("avg", value) : value, name)
            .from(as(SqlBuilder.table(times), "times"))
            .join(
                Kind.INNER,
                as(SqlBuilder.table(table), "counted"),
                infix(column("counted", "counted_to"), "=", column("times", "counted_to")))
            .groupByFirst(average ? keys.size() : 0));
  }

  /** Each conversion counts once, under the groups of the last base event before it. */
  private String conversion(Metric metric, Calculation.Conversion conversion, Cut asked) {
    Metric base = layer.input(metric, conversion.base());
    Metric converted = layer.input(metric, conversion.converted());
    Cut cut = asked.where(conversion.base().filters());
    String time = Resolver.METRIC_TIME + "__" + ownGrain(metric).label();
    List<String> ours = new ArrayList<>(List.of(time, conversion.entity()));
    List<String> theirs = new ArrayList<>(ours);
    conversion.constants().forEach(constant -> ours.add(constant.base()));
    conversion.constants().forEach(constant -> theirs.add(constant.converted()));
    Aggregation.Events before = new Aggregation(this, base, simple(base), cut).events(ours);
    Aggregation.Events after =
        new Aggregation(
                this,
                converted,
                simple(converted),
                new Cut(List.of(), conversion.converted().filters(), null))
            .events(theirs);
    Expr begun = column("base", "match_1");
    Expr ended = column("converted", "match_1");
    List<Expr> on = new ArrayList<>(List.of(infix(begun, "<=", ended)));
    if (conversion.window() != null) {
      on.add(
          infix(begun, ">", new Verbatim(idioms.before(idioms.sql(ended), conversion.window()))));
    }
    for (int i = 2; i <= ours.size(); i++) {
      on.add(infix(column("base", "match_" + i), "=", column("converted", "match_" + i)));
    }
    List<Expr> groups = cut.aliases().stream().map(alias -> column(name("base"), alias)).toList();
    List<Expr.Order> nearest = new ArrayList<>(List.of(sorted(begun, true)));
    groups.forEach(group -> nearest.add(sorted(group, false)));
    String pairs =
        script.step(
            "pairs",
            select(groups)
                .items(
                    IntStream.rangeClosed(1, after.values())
                        .mapToObj(i -> column("converted", "value_" + i))
                        .toList())
                .item(
                    over(
                        "row_number", List.of(), List.of(column("converted", "event_id")), nearest),
                    "nearness")
                .from(as(SqlBuilder.table(before.table()), "base"))
                .join(Kind.INNER, as(SqlBuilder.table(after.table()), "converted"), and(on)));
    String counted =
        script.step(
            "conversions",
            cut.select(pairs)
                .item(new Verbatim(after.aggregate()), "conversions")
                .where(infix(column("nearness"), "=", number(1)))
                .groupByFirst(cut.groups().size()));
    Resolver resolver = new Resolver(layer, simple(base));
    if (simple(converted).everyPeriod() && Calendar.finest(cut.keys(resolver)).isPresent()) {
      Metric named =
          new Metric(
              metric.node(),
              metric.layer(),
              "conversions",
              metric.dialect(),
              conversion,
              List.of(),
              null,
              metric.spines());
      counted =
          new Calendar(named, idioms, script)
              .join(counted, cut, cut.keys(resolver), onTime(cut, resolver), true);
    }
    String both =
        combine(
            List.of(
                part(base, cut, "base_events"),
                new Part(
                    counted, name("conversions"), name("conversions"), simple(converted).fill())),
            cut);
    return valued(
        metric,
        conversion.rate() ? idioms.divide("conversions", "base_events") : "conversions",
        both,
        cut);
  }
}
