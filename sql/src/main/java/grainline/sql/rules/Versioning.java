package grainline.sql.rules;

import grainline.sql.plan.Plan;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a table keeps several versions or daily copies of a row, by its constraints and its names.
 *
 * @param times the columns that tell the versions apart
 * @param entity the columns that are known to stay the same from version to version
 * @param certain more than a pair of names says so. A coupon, too, is valid from and to a date.
 */
public record Versioning(Table table, List<String> times, Set<String> entity, boolean certain) {
  private static final Predicate<String> START =
      named(
          "_*(dbt_|row_)?(valid_from|effective_(from|start|date))(_at|_date|_ts)?|_fivetran_start");
  private static final Predicate<String> END =
      named("_*(dbt_|row_)?(valid|effective)_(to|until|end)(_at|_date|_ts)?|_fivetran_end");
  private static final Predicate<String> CURRENT =
      named("_*is_(current|latest)(_version|_record|_row)?|current_flag|_fivetran_active");
  private static final Predicate<String> COPY = named("_*(snapshot|as_of)_(date|day|dt|at)");
  private static final Predicate<String> PERIOD =
      named("(.*_)?(version|date|dt|day|week|month|quarter|year)");
  private static final Predicate<String> BOUND = named("(.*_)?(start|begin|end|from|until)(_.*)?");
  private static final Predicate<String> SURROGATE = named("(.*_)?(key|sk|scd_id|version_id)");
  private static final Predicate<String> HISTORY =
      named("(.*_)?(dim|hist|history|snapshots?|scd2?|versions?)(_.*)?");
  private static final Predicate<String> LATEST = named("(.*_)?(latest|current)(_.*)?");

  private static final List<String> MARKS =
      List.of("valid", "effective", "fivetran", "current", "latest", "snapshot", "as_of");

  private static Predicate<String> named(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).asMatchPredicate();
  }

  /** Whether a column's name says that it tells the current version of a row from the others. */
  public static boolean marksVersion(String column) {
    return START.or(END).or(CURRENT).test(column);
  }

  /** A quick test that every name of a start, an end, a flag or a copy passes. */
  private static boolean mayMark(String column) {
    String name = column.toLowerCase(Locale.ROOT);
    for (String word : MARKS) {
      if (name.contains(word)) {
        return true;
      }
    }
    return false;
  }

  /** Null if the table is not known to keep versions, or holds only the current ones. */
  public static @Nullable Versioning of(Plan.Scan scan) {
    Table table = scan.table();
    List<String> names =
        table.columns().stream().map(Table.Column::name).filter(Versioning::mayMark).toList();
    Set<String> times = new LinkedHashSet<>();
    Set<String> entity = new HashSet<>();
    for (Constraint known : table.constraints()) {
      if (known instanceof Constraint.DisjointWindows windows) {
        times.addAll(List.of(windows.from(), windows.to()));
        entity.addAll(windows.partition());
      } else if (known instanceof Constraint.Unique key && key.columns().size() > 1) {
        Predicate<String> time = scan.written().contains("snapshot") ? START.or(PERIOD) : START;
        if (key.columns().stream().anyMatch(time)) {
          key.columns().forEach(name -> (time.test(name) ? times : entity).add(name));
        }
      }
    }
    boolean stated = !times.isEmpty();
    boolean flagged = names.stream().anyMatch(CURRENT);
    boolean copied = names.stream().anyMatch(COPY);
    boolean history = HISTORY.test(scan.written());
    boolean starts = names.stream().anyMatch(START);
    if (!(stated
        || copied
        || (flagged && (starts || history))
        || (starts && names.stream().anyMatch(END)))) {
      return null;
    }
    names.stream().filter(START.or(END).or(CURRENT).or(COPY)).forEach(times::add);
    return LATEST.test(scan.written()) || times.stream().anyMatch(name -> isConstant(table, name))
        ? null
        : new Versioning(table, List.copyOf(times), entity, stated || flagged || copied || history);
  }

  private static boolean isConstant(Table table, String column) {
    return table.constraints().stream()
        .anyMatch(
            known ->
                (known instanceof Constraint.Values values
                        && values.column().equals(column)
                        && values.values().size() == 1)
                    || (known instanceof Constraint.Determines fixed
                        && fixed.columns().isEmpty()
                        && fixed.dependents().contains(column)));
  }

  /** Whether a value of this column picks out a version, as a surrogate key or a time does. */
  public boolean namesOne(String column) {
    return PERIOD.test(column)
        || BOUND.test(column)
        || (SURROGATE.test(column) && !entity.contains(column))
        || table.constraints().stream()
            .anyMatch(
                known ->
                    known instanceof Constraint.Unique key
                        && key.columns().equals(List.of(column)));
  }
}
