package grainline.sources.bi.powerquery;

import grainline.sources.bi.Workbook.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table.
 *
 * @param open the aliases of the origins whose other columns it has under their own names
 * @param made the columns that steps have made or listed
 * @param whole whether it has one row for each row of its one origin
 */
record Rows(List<String> open, Map<String, Value> made, boolean whole) implements Value {
  /** Stands among the aliases for what is no database's table, such as a file. */
  private static final String ELSEWHERE = "elsewhere";

  static final Rows OUTSIDE = new Rows(List.of(ELSEWHERE), Map.of(), false);

  static Rows of(String alias) {
    return new Rows(List.of(alias), Map.of(), true);
  }

  /** Whether it has columns of a database that no step has listed. */
  boolean isOpen() {
    return open.stream().anyMatch(alias -> !alias.equals(ELSEWHERE));
  }

  Value column(String name) {
    return made.containsKey(name) ? made.get(name) : passed(name, open.size() > 1);
  }

  /** A column that it need not have. */
  Value optionalColumn(String name) {
    return made.containsKey(name) ? made.get(name) : passed(name, true);
  }

  private Value passed(String name, boolean optional) {
    return Scalar.computed(
        open.stream()
            .filter(alias -> !alias.equals(ELSEWHERE))
            .map(alias -> new Column(alias, name, optional))
            .toList(),
        "");
  }

  Rows with(Map<String, Value> columns) {
    Map<String, Value> all = new LinkedHashMap<>(made);
    all.putAll(columns);
    return new Rows(open, all, whole);
  }

  Rows reshaped() {
    return new Rows(open, made, false);
  }

  /** A table with the columns of both. */
  Rows and(Rows other) {
    Map<String, Value> all = new LinkedHashMap<>();
    Stream.concat(made.keySet().stream(), other.made.keySet().stream())
        .forEach(name -> all.put(name, either(optionalColumn(name), other.optionalColumn(name))));
    return new Rows(
        Stream.concat(open.stream(), other.open.stream()).distinct().toList(), all, false);
  }

  private static Value either(Value left, Value right) {
    if (left instanceof Scalar one && right instanceof Scalar two) {
      return Scalar.computed(
          Stream.concat(one.sources().stream(), two.sources().stream()).toList(),
          one.formula().isEmpty() ? two.formula() : one.formula());
    }
    return new Items(List.of(left, right));
  }
}
