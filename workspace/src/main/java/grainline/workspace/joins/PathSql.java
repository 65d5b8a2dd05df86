package grainline.workspace.joins;

import grainline.graph.store.Words;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.workspace.warehouse.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
    return "select *\nfrom " + source(0) + joins(0, steps.size(), "join", "");
  }

  /** Left joins as far as {@code fanning}; from there on, one row for each key. */
  String safe(int fanning) {
    if (fanning < 0) {
      return "select *\nfrom " + source(0) + joins(0, steps.size(), "left join", "");
    }
    Link.Step step = steps.get(fanning);
    String keys =
        step.far().columns().stream()
            .map(name -> column(fanning + 1, name))
            .collect(Collectors.joining(", "));
    return "select *\nfrom "
        + source(0)
        + joins(0, fanning, "left join", "")
        + "\nleft join (\n  select "
        + keys
        + ", count(*) as matches -- aggregate what you need here\n  from "
        + source(fanning + 1)
        + joins(fanning + 1, steps.size(), "join", "  ")
        + "\n  group by "
        + keys
        + "\n) as "
        + aliases.get(fanning + 1)
        + " on "
        + condition(fanning);
  }

  private String joins(int start, int end, String kind, String indent) {
    StringBuilder sql = new StringBuilder();
    for (int i = start; i < end; i++) {
      sql.append('\n').append(indent).append(kind).append(' ').append(source(i + 1));
      sql.append(" on ").append(condition(i));
    }
    return sql.toString();
  }

  private String condition(int position) {
    Link.Step step = steps.get(position);
    return IntStream.range(0, step.near().columns().size())
        .mapToObj(
            i ->
                column(position + 1, step.far().columns().get(i))
                    + " = "
                    + column(position, step.near().columns().get(i)))
        .collect(Collectors.joining(" and "));
  }

  private String table(int position) {
    return position == 0 ? steps.getFirst().near().table() : steps.get(position - 1).far().table();
  }

  private String source(int position) {
    String id = table(position);
    String name =
        probe
            .sqlName(tables.node(id))
            .orElseGet(
                () ->
                    tables.outline(id).relation().name().parts().stream()
                        .map(part -> Quoting.folded(part, dialect))
                        .collect(Collectors.joining(".")));
    return name + " as " + aliases.get(position);
  }

  private String column(int position, String name) {
    return aliases.get(position) + "." + Quoting.column(name, dialect);
  }
}
