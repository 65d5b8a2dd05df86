package grainline.warehouse.profile;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.NULL;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.countDistinct;
import static grainline.sql.write.SqlBuilder.countIf;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.rowsPerKey;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.total;
import static grainline.sql.write.SqlBuilder.unionAll;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.DialectFunctions;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.Times;
import grainline.warehouse.connect.WarehouseException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Profiles a table inside its engine. One scan gives counts and ranges. A second lists the values
 * of the columns that have few, and exact counts follow only for what may be a key.
 */
public final class Profiler {
  /** A column with more different values than this is not listed. */
  public static final int MAX_VALUES = 25;

  private static final int LONGEST_VALUE = 100;
  private static final int COLUMNS_PER_SCAN = 200;
  private static final int COLUMNS_PER_LISTING = 30;
  private static final int MAX_PAIRS = 3;
  private static final int CHEAP_TO_COUNT = 100_000;
  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(.*_)?(id|key|code|uuid|guid|pk|sk|sku|no|nr|num|number|name|slug)|.*[^aeiou_]id|id_.*");
  private static final Pattern POSITION =
      Pattern.compile(
          "(.*_)?(seq\\w*|line|position|index|version|rank|date|day|week|month|year|period)");

  /**
   * What to find out about a table.
   *
   * @param keys column sets that somebody says are unique
   * @param personal columns whose values must not be kept
   * @param maxRows a table that the catalog says is larger is sampled down to about this
   */
  public record Task(
      StoredTable table, List<List<String>> keys, Set<String> personal, long maxRows) {
    public boolean samples() {
      return maxRows > 0 && table.rows() > maxRows && !table.view();
    }
  }

  private final Session session;
  private final Engine engine;
  private final Task task;
  private final Duration timeout;
  private final From source;
  private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
  private final List<TableProfile.KeyCheck> keys = new ArrayList<>();

  /** PostgreSQL's estimates of distinct counts; a negative one is a share of the rows. */
  private final Map<String, Double> statistics = new HashMap<>();

  private long rows;
  private String checksum = "";

  private Profiler(Session session, Task task, Duration timeout) {
    this.session = session;
    this.task = task;
    this.timeout = timeout;
    engine = session.engine();
    From table = task.table().relation().from();
    source = task.samples() ? engine.sample(table, task.maxRows(), task.table().rows()) : table;
  }

  /** Throws {@link WarehouseException} if a query fails or takes longer than {@code timeout}. */
  public static TableProfile profile(Session session, Task task, Duration timeout, Instant now) {
    Profiler profiler = new Profiler(session, task, timeout);
    if (task.table().columns().isEmpty()) {
      throw new WarehouseException(
          WarehouseException.Kind.FAILED, "The catalog lists no columns for it.");
    }
    profiler.readStatistics();
    batches(task.table().columns(), COLUMNS_PER_SCAN).forEach(profiler::scan);

    batches(
            profiler.columns.values().stream().filter(Profiler::hasFewValues).toList(),
            COLUMNS_PER_LISTING)
        .forEach(profiler::list);
    batches(
            profiler.columns.values().stream().filter(QuotedPersonal::isOpen).toList(),
            COLUMNS_PER_SCAN)
        .forEach(profiler::sample);
    profiler.checkKeys();
    if (profiler.rows <= CHEAP_TO_COUNT && !profiler.engine.isMetered() && !task.samples()) {
      batches(
              profiler.columns.values().stream().filter(ColumnProfile::estimated).toList(),
              COLUMNS_PER_LISTING)
          .forEach(profiler::replaceEstimates);
    }
    return new TableProfile(
        now.toString(),
        task.table().version(),
        profiler.checksum,
        profiler.rows,
        task.samples(),
        List.copyOf(profiler.columns.values()),
        List.copyOf(profiler.keys));
  }

  /**
   * Whether the rows are still those of the profile. A DuckDB file has one time stamp for all of
   * its tables, and a sum over the rows costs a fraction of a profile.
   */
  public static boolean hasSameRows(
      Session session, StoredTable table, TableProfile profile, Duration timeout) {
    String sql =
        session.engine().unparser().query(select(checksum(table)).from(table.relation().from()));
    return !profile.checksum().isEmpty()
        && profile.columns().stream()
            .map(c -> c.name() + c.kind())
            .toList()
            .equals(table.columns().stream().map(c -> c.name() + ColumnKind.of(c.type())).toList())
        && session.query(
            sql,
            timeout,
            0,
            result -> result.next() && profile.checksum().equals(result.getString(1)));
  }

  private static Expr checksum(StoredTable table) {
    return call(
        "sum",
        call(
            "hash",
            table.columns().stream()
                .map(column -> storedColumn(column.name()))
                .toArray(Expr[]::new)));
  }

  private String sql(SelectBuilder select) {
    return engine.unparser().query(select.from(source));
  }

  private Optional<Expr> estimate(Expr column) {
    return new DialectFunctions(engine.dialect()).estimateDistinct(column);
  }

  /** Whether a column's name suggests that it identifies something. */
  public static boolean looksLikeIdentifier(String column) {
    return IDENTIFIER.matcher(Personal.words(column)).matches();
  }

  /** PostgreSQL cannot estimate in a query, and sorts the table once for each exact count. */
  private void readStatistics() {
    if (engine == Engine.POSTGRES && task.table().rows() > CHEAP_TO_COUNT) {
      StoredName name = task.table().relation();
      String sql =
          "select attname, n_distinct from pg_stats where n_distinct != 0 and schemaname = "
              + engine.literal(name.schema())
              + " and tablename = "
              + engine.literal(name.name())
              + " order by inherited";
      session
          .query(sql, timeout, 0, Session::texts)
          .forEach(row -> statistics.put(row.get(0), Double.valueOf(row.get(1))));
    }
  }

  private void scan(List<StoredTable.Column> batch) {
    boolean sums =
        engine == Engine.DUCKDB && !session.isFolder() && !task.samples() && checksum.isEmpty();
    SelectBuilder select = select(COUNT_ALL, sums ? checksum(task.table()) : NULL);
    for (StoredTable.Column column : batch) {
      Expr name = storedColumn(column.name());
      ColumnKind kind = ColumnKind.of(column.type());
      boolean personal = isPersonal(column);
      boolean ranged =
          !personal
              && (kind == ColumnKind.NUMBER || kind == ColumnKind.FLOAT || kind == ColumnKind.DATE);
      select.item(kind == ColumnKind.OTHER ? countIf(not(isNull(name))) : call("count", name));
      select.item(
          kind == ColumnKind.OTHER || statistics.containsKey(column.name())
              ? number(-1)
              : estimate(name).orElse(countDistinct(name)));
      select.item(ranged ? call("min", name) : NULL);
      // One text is fetched to see whether it looks personal. It is not kept.
      select.item(ranged || (!personal && kind == ColumnKind.TEXT) ? call("max", name) : NULL);
      select.item(personal ? NULL : QuotedPersonal.candidate(engine, name, kind));
    }
    session.query(
        sql(select),
        timeout,
        0,
        result -> {
          result.next();
          rows = result.getLong(1);
          checksum = sums ? Objects.requireNonNullElse(result.getString(2), "") : checksum;
          for (int i = 0; i < batch.size(); i++) {
            columns.put(batch.get(i).name(), read(batch.get(i), result, 3 + 5 * i));
          }
          return rows;
        });
  }

  private ColumnProfile read(StoredTable.Column column, ResultSet result, int at)
      throws SQLException {
    ColumnKind kind = ColumnKind.of(column.type());
    long filled = result.getLong(at);
    Double planned = kind == ColumnKind.OTHER ? null : statistics.get(column.name());
    long distinct =
        Math.min(
            filled,
            planned == null
                ? result.getLong(at + 1)
                : Math.round(planned < 0 ? -planned * rows : planned));
    String min = kind.plain(text(result, at + 2));
    String max = kind.plain(text(result, at + 3));
    boolean estimated = distinct > 0 && (planned != null || estimate(NULL).isPresent());
    ColumnProfile profile =
        new ColumnProfile(
            column.name(),
            kind,
            rows - filled,
            distinct,
            estimated,
            min,
            min == null ? null : max,
            null,
            false);
    if (isPersonal(column) || (max != null && Personal.isValue(max))) {
      return profile.asPersonal();
    }
    String candidate = result.getString(at + 4);
    return (max != null && Personal.isIn(max)) || (candidate != null && Personal.isIn(candidate))
        ? profile.quotingPersonal()
        : profile;
  }

  private void sample(List<ColumnProfile> batch) {
    QuotedPersonal.inFirstRows(session, source, batch, timeout)
        .forEach(column -> columns.put(column.name(), column.quotingPersonal()));
  }

  private @Nullable String text(ResultSet result, int at) throws SQLException {
    return Times.text(
        engine, result, at, String.valueOf(result.getMetaData().getColumnTypeName(at)));
  }

  /** Engines estimate differently, and a small table's profile should not depend on which it is. */
  private void replaceEstimates(List<ColumnProfile> batch) {
    String sql =
        sql(
            select(
                batch.stream().map(column -> countDistinct(storedColumn(column.name()))).toList()));
    List<String> counts = session.query(sql, timeout, 0, Session::texts).getFirst();
    for (int i = 0; i < batch.size(); i++) {
      columns.put(batch.get(i).name(), batch.get(i).counted(Long.parseLong(counts.get(i)), null));
    }
  }

  private boolean isPersonal(StoredTable.Column column) {
    return task.personal().contains(column.name())
        || Personal.isName(column.name())
        || Personal.isTag(column.comment());
  }

  private static boolean hasFewValues(ColumnProfile column) {
    boolean listable =
        column.kind() == ColumnKind.TEXT
            || column.kind() == ColumnKind.NUMBER
            || column.kind() == ColumnKind.BOOLEAN;
    return listable
        && !column.personal()
        && column.distinct() > 0
        && column.distinct() <= (column.estimated() ? 2L : 1L) * MAX_VALUES;
  }

  /** Each row of the result has a value in at most one column, and then its count. */
  private void list(List<ColumnProfile> batch) {
    List<Expr> names = batch.stream().map(column -> storedColumn(column.name())).toList();
    List<Expr> sets = names.stream().map(name -> operator("row", List.of(name))).toList();
    // DuckDB reads one column for each branch, and that is faster there than grouping sets.
    String sql =
        engine.isLocal()
            ? engine
                .unparser()
                .query(
                    unionAll(
                        names.stream()
                            .map(
                                name ->
                                    select(
                                            names.stream()
                                                .map(other -> other.equals(name) ? name : NULL)
                                                .toList())
                                        .item(COUNT_ALL)
                                        .from(source)
                                        .groupBy(List.of(name)))
                            .toList()))
            : sql(select(names).item(COUNT_ALL).groupBy(List.of(operator("grouping sets", sets))));
    int most = batch.size() * MAX_VALUES * 10;
    Map<ColumnProfile, List<ColumnProfile.Value>> found = new HashMap<>();
    boolean whole =
        session.query(
            sql,
            timeout,
            most + 1,
            result -> {
              int read = 0;
              while (read++ <= most && result.next()) {
                for (int i = 0; i < batch.size(); i++) {
                  String value =
                      batch.get(i).kind() == ColumnKind.BOOLEAN
                          ? Objects.toString(result.getObject(i + 1), null)
                          : result.getString(i + 1);
                  if (value != null) {
                    found
                        .computeIfAbsent(batch.get(i), column -> new ArrayList<>())
                        .add(new ColumnProfile.Value(value, result.getLong(batch.size() + 1)));
                  }
                }
              }
              return read <= most + 1;
            });
    if (whole) {
      found.forEach(this::keep);
    }
  }

  private void keep(ColumnProfile column, List<ColumnProfile.Value> values) {
    values.sort(
        Comparator.comparingLong(ColumnProfile.Value::rows)
            .reversed()
            .thenComparing(ColumnProfile.Value::value));
    boolean few =
        values.size() <= MAX_VALUES
            && values.stream().allMatch(value -> value.value().length() <= LONGEST_VALUE);
    ColumnProfile checked =
        column.counted(values.size(), List.copyOf(values)).withoutQuotedPersonal();
    ColumnProfile counted = few ? checked : checked.counted(values.size(), null);
    columns.put(
        column.name(),
        values.stream().anyMatch(value -> Personal.isValue(value.value()))
            ? counted.asPersonal()
            : counted);
    if (looksLikeIdentifier(column.name()) || isClaimed(column.name())) {
      keys.add(
          new TableProfile.KeyCheck(
              List.of(column.name()),
              values.stream().mapToLong(ColumnProfile.Value::rows).sum(),
              values.size()));
    }
  }

  private void checkKeys() {
    List<ColumnProfile> candidates =
        columns.values().stream()
            .filter(
                column -> column.kind() != ColumnKind.OTHER && !isChecked(List.of(column.name())))
            .filter(column -> isClaimed(column.name()) || mayBeKey(column))
            .toList();
    if (!candidates.isEmpty()) {
      countExactly(candidates);
    }
    task.keys().stream().filter(key -> key.size() > 1).forEach(this::checkTogether);
    if (rows > 1
        && task.keys().stream().noneMatch(key -> key.size() > 1)
        && keys.stream().noneMatch(key -> key.distinct() == rows)) {
      for (List<String> pair : likelyPairs()) {
        checkTogether(pair);
        if (keys.stream().anyMatch(key -> key.distinct() == rows)) {
          break;
        }
      }
    }
  }

  /** Amounts and time stamps are often unique by accident, so only identifiers are tried. */
  private boolean mayBeKey(ColumnProfile column) {
    boolean named =
        column.kind() == ColumnKind.UUID
            || looksLikeIdentifier(column.name())
            || column.equals(columns.values().iterator().next());
    // DuckDB's estimate can be off by a third.
    return named
        && column.kind() != ColumnKind.FLOAT
        && column.distinct() > 0
        && 2 * column.distinct() >= rows - column.nulls();
  }

  private void countExactly(List<ColumnProfile> candidates) {
    if (candidates.stream().noneMatch(ColumnProfile::estimated)) {
      candidates.forEach(
          column ->
              keys.add(
                  new TableProfile.KeyCheck(
                      List.of(column.name()), rows - column.nulls(), column.distinct())));
      return;
    }
    // Both counts come from one scan, so a write between scans cannot fake a key.
    SelectBuilder counts = select();
    candidates.stream()
        .map(column -> storedColumn(column.name()))
        .forEach(name -> counts.item(call("count", name)).item(countDistinct(name)));
    session.query(
        sql(counts),
        timeout,
        0,
        result -> {
          result.next();
          for (int i = 0; i < candidates.size(); i++) {
            ColumnProfile column = candidates.get(i);
            keys.add(
                new TableProfile.KeyCheck(
                    List.of(column.name()), result.getLong(2 * i + 1), result.getLong(2 * i + 2)));
            columns.put(column.name(), column.counted(keys.getLast().distinct(), column.values()));
          }
          return keys;
        });
  }

  /** The first identifier with each of the next few identifiers, positions or periods. */
  private List<List<String>> likelyPairs() {
    List<ColumnProfile> parts =
        columns.values().stream()
            .filter(
                column ->
                    column.nulls() == 0
                        && column.distinct() > 1
                        && column.kind() != ColumnKind.FLOAT)
            .filter(
                column ->
                    looksLikeIdentifier(column.name())
                        || POSITION.matcher(Personal.words(column.name())).matches())
            .toList();
    return parts.stream()
        .skip(1)
        .filter(second -> 4.0 * parts.getFirst().distinct() * second.distinct() >= rows)
        .limit(MAX_PAIRS)
        .map(second -> List.of(parts.getFirst().name(), second.name()))
        .toList();
  }

  private void checkTogether(List<String> key) {
    if (isChecked(key)
        || key.stream()
            .map(columns::get)
            .anyMatch(column -> column == null || column.kind() == ColumnKind.OTHER)) {
      return;
    }
    From counted = rowsPerKey(source, key.stream().map(SqlBuilder::storedColumn).toList());
    String sql = engine.unparser().query(select(total(column("n")), COUNT_ALL).from(counted));
    keys.add(
        session.query(
            sql,
            timeout,
            0,
            result -> {
              result.next();
              return new TableProfile.KeyCheck(key, result.getLong(1), result.getLong(2));
            }));
  }

  private boolean isClaimed(String column) {
    return task.keys().contains(List.of(column));
  }

  private boolean isChecked(List<String> key) {
    return keys.stream().anyMatch(check -> Set.copyOf(check.columns()).equals(Set.copyOf(key)));
  }

  private static <T> List<List<T>> batches(List<T> all, int size) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
        .toList();
  }
}
