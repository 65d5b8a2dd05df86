package grainline.core;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Made-up rows on which a finding shows. It is made only after both results were computed.
 *
 * @param summary what the rows show, such as "revenue is 20, and should be 10"
 * @param tables the rows of the inputs. A column that is not listed is NULL.
 * @param expected the result before the change, or without the fault
 * @param actual the result of the SQL as it is
 * @param assumes what was taken for granted to run it, such as the meaning of a function
 * @param unitTest the same as an entry of dbt's {@code unit_tests}, if one can hold it
 */
public record Witness(
    String summary,
    List<Witness.Rows> tables,
    Witness.Rows expected,
    Witness.Rows actual,
    List<String> assumes,
    @Nullable String unitTest) {
  /**
   * A small table. A value is a number, a text, a boolean, a list of those, or null.
   *
   * @param id the id of the relation, or "" for a result
   * @param unread the columns that have a value only to keep a constraint
   */
  public record Rows(
      String id,
      String name,
      List<String> columns,
      List<List<@Nullable Object>> rows,
      List<String> unread) {
    public Rows(String id, String name, List<String> columns, List<List<@Nullable Object>> rows) {
      this(id, name, columns, rows, List.of());
    }
  }

  /** The same, with a summary that names the model whose results it has. */
  public Witness of(String model) {
    return new Witness("in " + model + ", " + summary, tables, expected, actual, assumes, unitTest);
  }

  /** The same, with the name that {@code names} finds for each table's id. */
  public Witness named(Function<String, Optional<String>> names) {
    List<Rows> named =
        tables.stream()
            .map(
                each ->
                    new Rows(
                        each.id,
                        names.apply(each.id).orElse(each.name),
                        each.columns,
                        each.rows,
                        each.unread))
            .toList();
    return new Witness(summary, named, expected, actual, assumes, unitTest);
  }

  public Witness keptAs(String yaml) {
    return new Witness(summary, tables, expected, actual, assumes, yaml);
  }

  /** How many rows its inputs have. */
  public int size() {
    return tables.stream().mapToInt(table -> table.rows().size()).sum();
  }
}
