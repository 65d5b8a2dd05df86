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
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;

import grainline.sql.syntax.Expr;
import grainline.sql.write.DialectFunctions;
import grainline.sql.write.SelectBuilder;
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
import java.util.HashMap;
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

  private static final int COLUMNS_PER_SCAN = 200;
  private static final int COLUMNS_PER_LISTING = 30;
  private static final int CHEAP_TO_COUNT = 100_000;
  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(.*_)?(id|key|code|uuid|guid|pk|sk|sku|no|nr|num|number|name|slug)|.*[^aeiou_]id|id_.*");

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

  private final Profiling profile;

  /** PostgreSQL's estimates of distinct counts; a negative one is a share of the rows. */
  private final Map<String, Double> statistics = new HashMap<>();

  private String checksum = "";

  private Profiler(Profiling profile) {
    this.profile = profile;
  }

  /** Throws {@link WarehouseException} if a query fails or takes longer than {@code timeout}. */
  public static TableProfile profile(Session session, Task task, Duration timeout, Instant now) {
    Profiling found = new Profiling(session, task, timeout);
    Profiler profiler = new Profiler(found);
    if (task.table().columns().isEmpty()) {
      throw new WarehouseException(
          WarehouseException.Kind.FAILED, "The catalog lists no columns for it.");
    }
    profiler.readStatistics();
    batches(task.table().columns(), COLUMNS_PER_SCAN).forEach(profiler::scan);

    batches(
            found.columns.values().stream().filter(ValueLister::hasFewValues).toList(),
            COLUMNS_PER_LISTING)
        .forEach(new ValueLister(found)::list);
    batches(
            found.columns.values().stream().filter(QuotedPersonal::isOpen).toList(),
            COLUMNS_PER_SCAN)
        .forEach(profiler::sample);
    new KeyChecker(found).checkKeys();
    if (found.rows <= CHEAP_TO_COUNT && !found.engine.isMetered() && !task.samples()) {
      batches(
              found.columns.values().stream().filter(ColumnProfile::estimated).toList(),
              COLUMNS_PER_LISTING)
          .forEach(profiler::replaceEstimates);
    }
    return new TableProfile(
        now.toString(),
        task.table().version(),
        profiler.checksum,
        found.rows,
        task.samples(),
        List.copyOf(found.columns.values()),
        List.copyOf(found.keys));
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

  private Optional<Expr> estimate(Expr column) {
    return new DialectFunctions(profile.engine.dialect()).estimateDistinct(column);
  }

  /** Whether a column's name suggests that it identifies something. */
  public static boolean looksLikeIdentifier(String column) {
    return IDENTIFIER.matcher(Personal.words(column)).matches();
  }

  /** PostgreSQL cannot estimate in a query, and sorts the table once for each exact count. */
  private void readStatistics() {
    if (profile.engine == Engine.POSTGRES && profile.task.table().rows() > CHEAP_TO_COUNT) {
      StoredName name = profile.task.table().relation();
      String sql =
          "select attname, n_distinct from pg_stats where n_distinct != 0 and schemaname = "
              + profile.engine.literal(name.schema())
              + " and tablename = "
              + profile.engine.literal(name.name())
              + " order by inherited";
      profile
          .session
          .query(sql, profile.timeout, 0, Session::texts)
          .forEach(row -> statistics.put(row.get(0), Double.valueOf(row.get(1))));
    }
  }

  private void scan(List<StoredTable.Column> batch) {
    boolean sums =
        profile.engine == Engine.DUCKDB
            && !profile.session.isFolder()
            && !profile.task.samples()
            && checksum.isEmpty();
    SelectBuilder select = select(COUNT_ALL, sums ? checksum(profile.task.table()) : NULL);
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
      select.item(personal ? NULL : QuotedPersonal.candidate(profile.engine, name, kind));
    }
    profile.session.query(
        profile.sql(select),
        profile.timeout,
        0,
        result -> {
          result.next();
          profile.rows = result.getLong(1);
          checksum = sums ? Objects.requireNonNullElse(result.getString(2), "") : checksum;
          for (int i = 0; i < batch.size(); i++) {
            profile.columns.put(batch.get(i).name(), read(batch.get(i), result, 3 + 5 * i));
          }
          return profile.rows;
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
                : Math.round(planned < 0 ? -planned * profile.rows : planned));
    String min = kind.plain(text(result, at + 2));
    String max = kind.plain(text(result, at + 3));
    boolean estimated = distinct > 0 && (planned != null || estimate(NULL).isPresent());
    ColumnProfile read =
        new ColumnProfile(
            column.name(),
            kind,
            profile.rows - filled,
            distinct,
            estimated,
            min,
            min == null ? null : max,
            null,
            false);
    if (isPersonal(column) || (max != null && Personal.isValue(max))) {
      return read.asPersonal();
    }
    String candidate = result.getString(at + 4);
    return (max != null && Personal.isIn(max)) || (candidate != null && Personal.isIn(candidate))
        ? read.quotingPersonal()
        : read;
  }

  private void sample(List<ColumnProfile> batch) {
    QuotedPersonal.inFirstRows(profile.session, profile.source, batch, profile.timeout)
        .forEach(column -> profile.columns.put(column.name(), column.quotingPersonal()));
  }

  private @Nullable String text(ResultSet result, int at) throws SQLException {
    return Times.text(
        profile.engine, result, at, String.valueOf(result.getMetaData().getColumnTypeName(at)));
  }

  /** Engines estimate differently, and a small table's profile should not depend on which it is. */
  private void replaceEstimates(List<ColumnProfile> batch) {
    String sql =
        profile.sql(
            select(
                batch.stream().map(column -> countDistinct(storedColumn(column.name()))).toList()));
    List<String> counts = profile.session.query(sql, profile.timeout, 0, Session::texts).getFirst();
    for (int i = 0; i < batch.size(); i++) {
      profile.columns.put(
          batch.get(i).name(), batch.get(i).counted(Long.parseLong(counts.get(i)), null));
    }
  }

  private boolean isPersonal(StoredTable.Column column) {
    return profile.task.personal().contains(column.name())
        || Personal.isName(column.name())
        || Personal.isTag(column.comment());
  }

  private static <T> List<List<T>> batches(List<T> all, int size) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
        .toList();
  }
}
