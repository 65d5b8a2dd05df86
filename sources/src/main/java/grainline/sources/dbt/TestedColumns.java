package grainline.sources.dbt;

import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the columns that a generic test names in its {@code where} and its other arguments. */
final class TestedColumns {
  private static final Pattern NAMING =
      Pattern.compile(
          "column_name|.*columns|column_list|column_[ab]|expression|(from_|row_)?condition|field"
              + "|group_by|partition_by|.*_column(_name)?|date_col",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern OF_OTHER_MODEL =
      Pattern.compile("field|compare_.*|exclude_.*|to_.*");

  private TestedColumns() {}

  static Set<String> of(DataTest test, Dialect dialect) {
    List<String> expressions = new ArrayList<>(List.of(test.column()));
    expressions.add(test.config().text("where", ""));
    boolean compares = test.arguments().has("to") || test.arguments().has("compare_model");
    test.arguments()
        .entries()
        .forEach(
            (name, value) -> {
              if (NAMING.matcher(name).matches()
                  && !(compares && OF_OTHER_MODEL.matcher(name).matches())) {
                // On a column, expression_is_true writes the expression after the column's name.
                String before = name.equals("expression") ? test.column() + " " : "";
                value.texts().forEach(text -> expressions.add(before + text));
              }
            });
    Set<String> columns = new LinkedHashSet<>();
    expressions.forEach(expression -> columns.addAll(ColumnNames.in(expression, dialect)));
    return columns;
  }
}
