package grainline.workspace.joins;

import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.as;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.equal;
import static grainline.sql.write.SqlBuilder.select;

import grainline.graph.store.Words;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import grainline.workspace.sql.Ephemerals;
import grainline.workspace.warehouse.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the SQL of a path, and a form of it that keeps each row of the first table once. */
final class PathSql {
  private final List<Link.Step> steps;
  private final Tables tables;
  private final Probe probe;
  private final Ephemerals ephemerals;
  private final Dialect dialect;
  private final List<String> aliases = new ArrayList<>();

  PathSql(List<Link.Step> steps, Tables tables, Probe probe, Ephemerals ephemerals) {
    this.ephemerals = ephemerals;
    this.steps = steps;
    this.tables = tables;
    this.probe = probe;
    this.dialect = tables.outline(table(0)).dialect();
    for (int i = 0; i <= steps.size(); i++) {
      String name =
          tables.outline(table(i)).relation().name().table().replace(Ephemerals.DBT_PREFIX, "");
      String initials =
          Words.of(name).stream().map(word -> word.substring(0, 1)).collect(Collectors.joining());
      // Longer initials could spell a keyword of some dialect.
      String alias = initials.substring(Math.max(0, initials.length() - 2));
      aliases.add(Quoting.isPlain(alias) && !aliases.contains(alias) ? alias : "t" + i);
    }
  }

  String plain() {
    return write(joins(select(STAR), 0, steps.size(), From.Join.Kind.INNER));
  }

  /** Left joins as far as {@code fanning}; from there on, one row for each key. */
  String safe(int fanning) {
    SelectBuilder select =
        joins(select(STAR), 0, fanning < 0 ? steps.size() : fanning, From.Join.Kind.LEFT);
    if (fanning >= 0) {
      List<Expr> keys = columns(fanning + 1, steps.get(fanning).far().columns());
      SelectBuilder counts =
          select(keys)
              .item(new Verbatim("count(*) as matches -- aggregate what you need here"))
              .groupBy(keys);
      joins(counts, fanning + 1, steps.size(), From.Join.Kind.INNER);
      select.join(From.Join.Kind.LEFT, counts.as(aliases.get(fanning + 1)), condition(fanning));
    }
    return write(select);
  }

  /**
   * Both ends aggregated to the columns that they share, and then joined. No row is repeated or
   * lost.
   */
  String aggregated() {
    int last = steps.size();
    List<String> names = steps.getFirst().near().columns();
    List<Expr> left = columns(0, names);
    List<Expr> right = columns(last, steps.getLast().far().columns());
    SelectBuilder select = select();
    for (int i = 0; i < names.size(); i++) {
      select.item(SqlBuilder.call("coalesce", left.get(i), right.get(i)), names.get(i));
    }
    return write(
        select
            .item(column(aliases.getFirst(), rowsOf(0)))
            .item(column(aliases.get(last), rowsOf(last)))
            .from(counts(0, left))
            .join(
                From.Join.Kind.FULL,
                counts(last, right),
                equal(/* left= */ right, /* right= */ left)));
  }

  private From counts(int position, List<Expr> keys) {
    return select(keys)
        .item(new Verbatim("count(*) as " + rowsOf(position) + " -- aggregate what you need here"))
        .from(source(position))
        .groupBy(keys)
        .as(aliases.get(position));
  }

  private String rowsOf(int position) {
    return aliases.get(position) + "_rows";
  }

  private String write(SelectBuilder select) {
    return ephemerals.prelude() + Unparser.of(dialect).lines(select.build());
  }

  private SelectBuilder joins(SelectBuilder select, int start, int end, From.Join.Kind kind) {
    select.from(source(start));
    for (int i = start; i < end; i++) {
      select.join(kind, source(i + 1), condition(i));
    }
    return select;
  }

  private Expr condition(int position) {
    Link.Step step = steps.get(position);
    return equal(
        columns(position + 1, step.far().columns()), columns(position, step.near().columns()));
  }

  private String table(int position) {
    return position == 0 ? steps.getFirst().near().table() : steps.get(position - 1).far().table();
  }

  private From source(int position) {
    String id = table(position);
    if (tables.isEphemeral(id)) {
      return as(ephemerals.table(id), aliases.get(position));
    }
    return as(
        probe
            .sqlName(tables.node(id))
            .<From>map(Verbatim::new)
            .orElseGet(() -> SqlBuilder.table(tables.outline(id).relation().name().parts())),
        aliases.get(position));
  }

  private List<Expr> columns(int position, List<String> names) {
    return names.stream().map(name -> column(aliases.get(position), name)).toList();
  }
}
