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
import grainline.workspace.warehouse.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the SQL of a path, and a form of it that keeps each row of the first table once. */
final class PathSql {
  private final List<Link.Step> steps;
  private final Tables tables;
  private final Probe probe;
  private final Dialect dialect;
  private final List<String> aliases = new ArrayList<>();

  PathSql(List<Link.Step> steps, Tables tables, Probe probe) {
    this.steps = steps;
    this.tables = tables;
    this.probe = probe;
    this.dialect = tables.outline(table(0)).dialect();
    for (int i = 0; i <= steps.size(); i++) {
      String name = tables.outline(table(i)).relation().name().table();
      String initials =
          Words.of(name).stream().map(word -> word.substring(0, 1)).collect(Collectors.joining());
      // Longer initials could spell a keyword of some dialect.
      String alias = initials.substring(Math.max(0, initials.length() - 2));
      aliases.add(Quoting.isPlain(alias) && !aliases.contains(alias) ? alias : "t" + i);
    }
  }

  String plain() {
    return Unparser.of(dialect)
        .lines(joins(select(STAR), 0, steps.size(), From.Join.Kind.INNER).build());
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
    return Unparser.of(dialect).lines(select.build());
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
