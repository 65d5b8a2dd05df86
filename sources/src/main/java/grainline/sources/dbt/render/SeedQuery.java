package grainline.sources.dbt.render;

import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.SeedFile;
import grainline.sources.dbt.project.Target;
import grainline.sql.schema.Table;
import grainline.sql.type.DataTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers a query that only picks, groups, sorts and limits the columns of one seed. */
final class SeedQuery {
  private static final int MAX_ROWS = 10_000;
  private static final Pattern QUERY =
      Pattern.compile(
          "(?i)select (distinct )?(.+?) from (\\S+)(?: group by (.+?))?(?: order by (.+?))?(?: limit (\\d{1,9}))? ?;?");
  private static final Pattern ITEM =
      Pattern.compile("(?i)[\"`]?(\\w+)[\"`]?(?: as [\"`]?(\\w+)[\"`]?)?");
  private static final Pattern ORDER =
      Pattern.compile("(?i)[\"`]?(\\w+|count\\(\\*\\))[\"`]?(?: (asc|desc))?");

  private final Target target;
  private final List<String> header = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final List<Integer> picked = new ArrayList<>();

  private SeedQuery(Target target) {
    this.target = target;
  }

  /** The result, or null if the query is of any other kind. */
  static @Nullable ResultTable answer(Pass pass, String sql) {
    Matcher query =
        QUERY.matcher(
            sql.length() > 2000 ? "" : sql.replaceAll("--.*", "").strip().replaceAll("\\s+", " "));
    Target target = pass.project().target();
    Resource seed =
        query.matches() ? pass.lookups().resource(Queries.relation(target, query.group(3))) : null;
    if (seed == null
        || seed.kind() != Resource.Kind.SEED
        || !seed.location().file().endsWith(".csv")) {
      return null;
    }
    List<List<String>> file;
    try {
      file = SeedFile.rows(pass.lookups().seedText(seed), seed, MAX_ROWS);
    } catch (IOException notCsv) {
      return null;
    }
    pass.evaluation().budget().spend(file.size() * 8L);
    return file.isEmpty() || file.size() == MAX_ROWS
        ? null
        : new SeedQuery(target).run(query, file, seed);
  }

  private @Nullable ResultTable run(Matcher query, List<List<String>> file, Resource seed) {
    for (String name : file.getFirst()) {
      header.add(name.strip().toLowerCase(Locale.ROOT));
    }
    for (String item :
        query.group(2).equals("*") ? header : List.of(query.group(2).split(" ?, ?", -1))) {
      Matcher parts = ITEM.matcher(item);
      if (!parts.matches() || !header.contains(parts.group(1).toLowerCase(Locale.ROOT))) {
        return null;
      }
      picked.add(header.indexOf(parts.group(1).toLowerCase(Locale.ROOT)));
      names.add(
          Objects.requireNonNullElse(parts.group(2), parts.group(1)).toLowerCase(Locale.ROOT));
    }
    if (query.group(4) != null
        && !Arrays.stream(query.group(4).split(" ?, ?", -1))
            .map(this::column)
            .collect(Collectors.toSet())
            .equals(Set.copyOf(picked))) {
      return null;
    }
    List<List<Object>> rows = typed(file, seed);
    Map<List<Object>, Integer> counts = new HashMap<>();
    rows.forEach(row -> counts.merge(pick(row), 1, Integer::sum));
    for (String term :
        query.group(5) == null
            ? List.<String>of()
            : List.of(query.group(5).split(" ?, ?", -1)).reversed()) {
      Matcher parts = ORDER.matcher(term);
      if (!parts.matches() || (column(parts.group(1)) < 0 && !term.contains("("))) {
        return null;
      }
      int column = column(parts.group(1));
      Comparator<List<Object>> order =
          column < 0
              ? Comparator.comparing(row -> counts.getOrDefault(pick(row), 0))
              : (a, b) -> nullsLast(a.get(column), b.get(column));
      rows.sort("desc".equalsIgnoreCase(parts.group(2)) ? order.reversed() : order);
    }
    Stream<List<Object>> result = rows.stream().map(this::pick);
    result = query.group(1) != null || query.group(4) != null ? result.distinct() : result;
    return new ResultTable(
        names.stream()
            .map(name -> ColumnObject.of(target, new Table.Column(name, DataTypes.UNKNOWN)).name())
            .toList(),
        result
            .limit(query.group(6) == null ? MAX_ROWS : Integer.parseInt(query.group(6)))
            .toList());
  }

  private static int nullsLast(Object a, Object b) {
    return a == None.NONE || b == None.NONE
        ? Boolean.compare(a == None.NONE, b == None.NONE)
        : Values.compare(a, b);
  }

  private List<Object> pick(List<Object> row) {
    return picked.stream().map(row::get).toList();
  }

  /** The seed's column for an output name, a position or a column's own name, or -1. */
  private int column(String term) {
    String name = term.toLowerCase(Locale.ROOT);
    int output = name.matches("\\d{1,4}") ? Integer.parseInt(name) - 1 : names.indexOf(name);
    return output >= 0 && output < picked.size() ? picked.get(output) : header.indexOf(name);
  }

  /** The rows, with a column of numbers or booleans read as such unless its type is set to text. */
  private List<List<Object>> typed(List<List<String>> file, Resource seed) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 1; row < file.size(); row++) {
      rows.add(new ArrayList<>());
    }
    for (int column = 0; column < header.size(); column++) {
      List<String> cells = new ArrayList<>();
      for (List<String> row : file.subList(1, file.size())) {
        cells.add(
            column < row.size() && !row.get(column).equalsIgnoreCase("null")
                ? row.get(column)
                : "");
      }
      boolean text =
          Printer.text(
                  seed.config().map("column_types").getOrDefault(file.getFirst().get(column), ""))
              .matches("(?i).*(char|text|string).*");
      boolean numbers =
          !text && cells.stream().allMatch(cell -> cell.matches("|-?\\d{1,18}(\\.\\d+)?"));
      boolean flags = !text && cells.stream().allMatch(cell -> cell.matches("(?i)|true|false"));
      for (int row = 0; row < cells.size(); row++) {
        rows.get(row).add(value(cells.get(row), numbers, flags));
      }
    }
    return rows;
  }

  private static Object value(String cell, boolean number, boolean flag) {
    if (cell.isEmpty()) {
      return None.NONE;
    }
    if (number) {
      return cell.contains(".") ? (Object) Double.valueOf(cell) : (Object) Long.valueOf(cell);
    }
    return flag ? Boolean.valueOf(cell) : cell;
  }
}
