package grainline.compiler.semantic.sql;

import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.join;
import static grainline.sql.write.SqlBuilder.name;
import static grainline.sql.write.SqlBuilder.select;

import grainline.compiler.semantic.Field;
import grainline.compiler.semantic.Hop;
import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Resolver;
import grainline.compiler.semantic.Term;
import grainline.core.Span;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * The FROM clause that gives some fields: one table, and left joins that each find at most one row.
 */
final class Rows {
  private final Layer layer;
  private final Resolver resolver;
  private final Idioms idioms;
  private final BiFunction<Metric, String, String> perEntity;
  private final Map<List<Hop>, Source> sources = new LinkedHashMap<>();
  private final boolean alone;

  /** One table of the clause, with the expressions that are computed before it is joined. */
  private record Source(Name alias, Map<String, String> computed) {}

  /**
   * Plans the joins.
   *
   * @param joined whether the caller will join more tables, so that names have to be qualified
   * @param perEntity gives the table of a metric for each value of an entity
   */
  Rows(
      Layer layer,
      Resolver resolver,
      List<Term> terms,
      boolean joined,
      BiFunction<Metric, String, String> perEntity) {
    this.layer = layer;
    this.resolver = resolver;
    this.perEntity = perEntity;
    idioms = new Idioms(resolver.home().dialect());
    source(List.of(), resolver.home().name());
    for (Field field : terms.stream().flatMap(term -> term.fields().stream()).toList()) {
      for (int length = 1; length <= field.path().size(); length++) {
        Hop hop = field.path().get(length - 1);
        Metric metric = layer.metric(hop.to());
        source(
            field.path().subList(0, length),
            metric != null ? "per_" + hop.entity() : layer.model(hop.to()).name());
      }
    }
    alone = sources.size() == 1 && !joined;
  }

  private void source(List<Hop> path, String name) {
    if (!sources.containsKey(path)) {
      String plain = name.replaceAll("\\W", "_");
      boolean taken =
          sources.values().stream().anyMatch(other -> other.alias().equals(idioms.name(plain)));
      sources.put(
          path,
          new Source(
              idioms.name(taken ? plain + "_" + sources.size() : plain), new LinkedHashMap<>()));
    }
  }

  private Name alias(List<Hop> path) {
    return Objects.requireNonNull(sources.get(path)).alias();
  }

  String column(Field field) {
    String value = column(field.path(), field.value());
    return field.grain() == null ? value : idioms.cut(field.grain(), value);
  }

  /** The column for a condition that compares it with what a user wrote. */
  String columnInOwnType(Field field) {
    String value = column(field.path(), field.value());
    return field.grain() == null ? value : idioms.cutInOwnType(field.grain(), value);
  }

  private String column(List<Hop> path, Formula formula) {
    Source source = Objects.requireNonNull(sources.get(path));
    String text = formula.text();
    if (text.matches("\\d+|(?i:true|false|null)|\\*")) {
      return text;
    }
    if (text.matches("(?!(?i)current_(date|time|timestamp)$)\\w+|\"[^\"]+\"|`[^`]+`")) {
      return idioms.sql(SqlBuilder.column(source.alias())) + "." + text;
    }
    if (alone) {
      return "(" + text + ")";
    }
    Map<String, String> computed = source.computed();
    computed.putIfAbsent(text, "computed_" + (computed.size() + 1));
    return idioms.sql(SqlBuilder.column(source.alias(), name(computed.get(text))));
  }

  /** To be called once every column has been asked for. */
  From from() {
    Map<List<Hop>, Expr> conditions = new HashMap<>();
    sources.keySet().stream()
        .filter(path -> !path.isEmpty())
        .forEach(path -> conditions.put(path, condition(path)));
    From from = table(List.of());
    for (List<Hop> path : sources.keySet()) {
      if (!path.isEmpty()) {
        from = join(from, Kind.LEFT, table(path), conditions.get(path));
      }
    }
    return from;
  }

  private static From named(From table, Source source) {
    return new From.Aliased(table, source.alias(), List.of(), Span.NONE);
  }

  private From table(List<Hop> path) {
    Source source = Objects.requireNonNull(sources.get(path));
    Metric metric = path.isEmpty() ? null : layer.metric(path.getLast().to());
    if (metric != null) {
      return named(SqlBuilder.table(perEntity.apply(metric, path.getLast().entity())), source);
    }
    SemanticModel model = layer.end(resolver.home(), path);
    if (model.rows().sql().isEmpty()) {
      throw new Refused(model.name() + " has no table that a query can read");
    }
    From table = named(new Verbatim(model.rows().sql()), source);
    SelectBuilder wider = select(SqlBuilder.STAR).from(table);
    source.computed().forEach((sql, alias) -> wider.item(new Verbatim(sql), alias));
    return source.computed().isEmpty()
        ? table
        : named(new From.Derived(wider.build(), false, Span.NONE), source);
  }

  private Expr value(List<Hop> path, Formula formula) {
    return new Verbatim(column(path, formula));
  }

  private Expr condition(List<Hop> path) {
    Hop hop = path.getLast();
    if (!hop.obstacle().isEmpty()) {
      throw new Refused(hop.obstacle());
    }
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < hop.left().size(); i++) {
      Expr right =
          hop.right().isEmpty()
              ? SqlBuilder.column(alias(path), idioms.name(hop.entity()))
              : value(path, hop.right().get(i));
      parts.add(infix(value(path.subList(0, path.size() - 1), hop.left().get(i)), "=", right));
    }
    for (int i = 0; i < hop.origin().size(); i++) {
      parts.add(
          infix(
              value(List.of(), hop.origin().get(i)),
              "=",
              value(path, hop.right().get(hop.left().size() + i))));
    }
    if (!hop.validity().isEmpty()) {
      Expr time =
          new Verbatim(
              resolver.named(Resolver.METRIC_TIME, Resolver.REQUEST).sql(this::columnInOwnType));
      Expr end = value(path, hop.validity().getLast());
      parts.add(infix(time, ">=", value(path, hop.validity().getFirst())));
      parts.add(infix(infix(time, "<", end), "or", isNull(end)));
    }
    return and(parts);
  }
}
