package grainline.sources.bi.powerquery;

import grainline.sources.bi.Workbook.Column;
import grainline.sql.text.Placeholder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** As much of a value in M as can be known without data. */
sealed interface Value
    permits Value.Scalar, Value.Items, Value.Fields, Value.Closure, Value.Row, Folder, Rows {

  /**
   * A text or a number, or the values of a column.
   *
   * @param text with {@link Placeholder#UNKNOWN} for each part that is computed
   * @param sources the columns of databases that it comes from
   * @param formula how it comes from them, or "" if it is a copy
   */
  record Scalar(String text, List<Column> sources, String formula) implements Value {
    static final Scalar UNKNOWN = of(Placeholder.UNKNOWN);

    static Scalar of(String text) {
      return new Scalar(text, List.of(), "");
    }

    static Scalar computed(List<Column> sources, String formula) {
      return new Scalar(Placeholder.UNKNOWN, sources.stream().distinct().toList(), formula);
    }
  }

  record Items(List<Value> items) implements Value {}

  record Fields(Map<String, Value> fields) implements Value {}

  /** A function. {@code written} is its text, or its name if it is the library's. */
  record Closure(String written, boolean library, Function<List<Value>, Value> body)
      implements Value {}

  /** Any one row of a table. */
  record Row(Rows table) implements Value {}

  /** Its text, if all of that is known. */
  default Optional<String> literal() {
    return this instanceof Scalar scalar && !scalar.text().contains(Placeholder.UNKNOWN)
        ? Optional.of(scalar.text())
        : Optional.empty();
  }

  /** The items of a list. Where M takes a list it mostly takes one item too. */
  default List<Value> asList() {
    return this instanceof Items list ? list.items() : List.of(this);
  }
}
