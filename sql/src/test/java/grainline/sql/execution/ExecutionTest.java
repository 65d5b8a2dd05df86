package grainline.sql.execution;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Code;
import grainline.sql.Analysis;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.ddl.ScriptCatalog;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.identity.RowIdentity;
import grainline.sql.identity.Subject;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.RoundTrip;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks what the analysis claims against DuckDB, on tiny tables full of NULLs and duplicates. Set
 * {@code grainline.queries} and {@code grainline.seed} for a longer or another run.
 */
class ExecutionTest {
  private static final int QUERIES = Integer.getInteger("grainline.queries", 1500);
  private static final long SEED = Long.getLong("grainline.seed", 1);
  private static final List<String> DATES =
      List.of("2024-01-30", "2024-01-31", "2024-02-01", "2024-02-20", "2023-12-31");

  private static final List<List<String>> EDITS =
      Stream.of(
              "x.a|x.b",
              "y.a|y.b",
              "x.b|x.c",
              "y.c|x.c",
              "x.a|y.a",
              "x.m|y.m",
              " = | <> ",
              " < | <= ",
              " and | or ",
              "left join|join",
              " join |  left join ",
              "union all|union",
              "min(|max(",
              "month|year",
              "is null|is not null",
              "t0|t3",
              "t2|t0",
              "distinct |",
              " + | - ",
              "= 1|= 2")
          .map(edit -> List.of(edit.split("\\|", -1)))
          .toList();

  private final List<String> faults = new ArrayList<>();
  private final Map<String, Integer> tally = new TreeMap<>();

  private void count(String what) {
    tally.merge(what, 1, Integer::sum);
  }

  @Test
  void claimsHoldOnRandomData() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      database.execute("set threads = 1");
      database.execute("create macro pair(x, y) as unnest([x, y])");
      for (int i = 0; i < QUERIES && faults.size() < 10; i++) {
        long seed = SEED * 1_000_003 + i;
        if (i % 25 == 0) {
          fill(database, new Random(seed));
        }
        check(connection, seed);
      }
    }
    System.out.println(tally);
    assertThat(faults).isEmpty();
    // An analysis that concludes nothing would pass all of the above.
    assertThat(tally.get("queries with a key")).isGreaterThan(QUERIES / 4);
    assertThat(tally.get("dependencies that are no keys")).isGreaterThan(QUERIES / 10);
    assertThat(tally.get("sums called safe")).isGreaterThan(QUERIES / 2);
    assertThat(tally.get("sums flagged that did repeat")).isPositive();
    assertThat(tally.get("edits said to keep the rows")).isGreaterThan(QUERIES / 30);
    assertThat(tally.get("columns outside the lineage changed")).isGreaterThan(QUERIES / 4);
    assertThat(tally.getOrDefault("refused by DuckDB", 0)).isLessThan(QUERIES / 10);
  }

  /**
   * Runs random queries over a table that has a surrogate key, as a CTE and as a model upstream.
   */
  @Test
  void surrogateKeysFollowFromTheirInputs() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      database.execute("set threads = 1");
      database.execute("create macro pair(x, y) as unnest([x, y])");
      for (int i = 0; i < QUERIES && faults.size() < 10; i++) {
        long seed = SEED * 1_000_003 + i;
        if (i % 25 == 0) {
          fill(database, new Random(seed));
        }
        identity(connection, seed);
      }
    }
    System.out.println(tally);
    assertThat(faults).isEmpty();
    assertThat(tally.get("surrogate keys opened")).isGreaterThan(QUERIES / 10);
    assertThat(tally.get("columns called monthly")).isPositive();
  }

  private void identity(Connection connection, long seed) throws SQLException {
    QueryGenerator generator = new QueryGenerator(seed);
    String keyed =
        "select a, b, try_cast(concat(coalesce(a, 7), coalesce(b, 7)) as int) c, d, m from t3"
            + (seed % 5 == 0 ? " where day(d) = 1" : "");
    Map<String, String> parts = new LinkedHashMap<>(Map.of("keyed", keyed));
    String sql = generator.query((int) (seed % 2)).replaceAll("\\bt[023]\\b", "keyed");
    generator.models.forEach(
        model -> parts.put(model.name(), model.sql().replaceAll("\\bt[023]\\b", "keyed")));
    parts.put(
        "result",
        seed % 3 == 0 ? "select a, b, md5(concat(c, '-', d)) c, d, m from (" + sql + ")" : sql);
    StringJoiner whole = new StringJoiner(", ", "with ", " select * from result");
    parts.forEach((name, part) -> whole.add(name + " as (" + part + ")"));
    List<List<String>> rows;
    try {
      rows = rows(connection, whole.toString());
    } catch (SQLException e) {
      return;
    }
    parts.put("whole", whole.toString());
    ScriptCatalog catalog = Fixtures.catalog(QueryGenerator.DDL);
    Map<String, RowIdentity> known = new HashMap<>();
    parts.forEach(
        (name, part) -> {
          BoundQuery query = SqlAnalyzer.bind(part, Dialect.DUCKDB, catalog);
          Table table = SqlAnalyzer.analyze(query).result().named(name);
          catalog.put(TableName.of(name), table);
          known.put(
              name,
              RowIdentity.of(
                  Subject.of(name, table),
                  query,
                  read ->
                      known.getOrDefault(read.id(), RowIdentity.of(Subject.of(read.id(), read)))));
        });
    formulas(known.get("result"), rows, whole.toString());
    formulas(known.get("whole"), rows, whole.toString());
  }

  private void formulas(RowIdentity identity, List<List<String>> rows, String sql) {
    for (String column : QueryGenerator.COLUMNS) {
      Optional<RowIdentity.Inputs> inputs = identity.inputs(column);
      boolean monthly = identity.period(column) == TimeUnit.MONTH;
      inputs.ifPresent(each -> count("surrogate keys opened"));
      tally.merge("columns called monthly", monthly ? 1 : 0, Integer::sum);
      Map<Object, String> seen = new HashMap<>();
      for (List<String> row : rows) {
        String value = row.get(QueryGenerator.COLUMNS.indexOf(column));
        if (value != null && (monthly || inputs.isPresent())) {
          Object given = monthly ? value.substring(0, 7) : pick(row, inputs.get().columns());
          if (!seen.computeIfAbsent(given, key -> value).equals(value)) {
            faults.add(column + " does not follow from " + given + " in " + sql + " with " + rows);
            return;
          }
        }
      }
    }
  }

  private static void fill(Statement database, Random random) throws SQLException {
    database.execute(QueryGenerator.DDL.replace("create table", "create or replace table"));
    for (int table = 0; table < 5; table++) {
      Set<String> keys = new HashSet<>();
      StringJoiner rows = new StringJoiner(", ");
      for (int row = random.nextInt(12) == 0 ? 7 : 0; row < 7; row++) {
        String a = number(random, table == 2 || table == 3, table == 0 ? 4 : 3);
        String b = number(random, table != 1, 3);
        String d =
            table != 2 && table != 4 && random.nextInt(5) == 0
                ? "null"
                : "'" + DATES.get(random.nextInt(DATES.size())) + "'";
        String key =
            List.of(a, a + b, a.equals("null") ? "" + -row : a, "" + row, a + d).get(table);
        if (keys.add(key) && (table != 4 || b.equals("null") || keys.add("b" + b))) {
          rows.add(
              "("
                  + a
                  + ", "
                  + b
                  + ", "
                  + number(random, table != 0, 2)
                  + ", "
                  + d
                  + ", "
                  + (table * 100 + row + 1)
                  + ")");
        }
      }
      if (rows.length() > 0) {
        database.execute("insert into t" + table + " values " + rows);
      }
    }
  }

  private static String number(Random random, boolean nullable, int most) {
    return nullable && random.nextInt(3) == 0 ? "null" : String.valueOf(1 + random.nextInt(most));
  }

  private static List<List<String>> rows(Connection connection, String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= QueryGenerator.COLUMNS.size(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
    }
    rows.sort(Comparator.comparing(List::toString));
    return rows;
  }

  private void check(Connection connection, long seed) throws SQLException {
    QueryGenerator generator = new QueryGenerator(seed);
    String sql = generator.query((int) (seed % 3));
    ScriptCatalog catalog = Fixtures.catalog(QueryGenerator.DDL);
    List<String> ctes = new ArrayList<>();
    boolean undecided = false;
    for (QueryGenerator.Model model : generator.models) {
      Analysis upstream = SqlAnalyzer.analyze(model.sql(), Dialect.DUCKDB, catalog);
      catalog.put(TableName.of(model.name()), upstream.result());
      ctes.add(model.name() + " as (" + model.sql() + ")");
      // A model reports an undecided join or call itself, and does not pass it on.
      undecided |=
          model.sql().contains("pair(")
              || upstream.joins().stream()
                  .anyMatch(
                      join ->
                          join.left().repeated() == Risk.UNKNOWN
                              || join.right().repeated() == Risk.UNKNOWN);
    }
    String whole =
        ctes.isEmpty() ? sql : "with " + String.join(", ", ctes) + " select * from (" + sql + ")";
    List<List<String>> rows;
    try {
      rows = rows(connection, whole);
    } catch (SQLException e) {
      count("refused by DuckDB");
      return;
    }
    count("queries run");
    String written = RoundTrip.check(whole, Dialect.DUCKDB, catalog);
    if (!rows(connection, written).equals(rows)) {
      faults.add("other rows from " + written + " than from " + whole);
    }
    Analysis analysis = SqlAnalyzer.analyze(sql, Dialect.DUCKDB, catalog);
    if (!analysis.gaps().isEmpty()) {
      faults.add("gap " + analysis.gaps() + " in " + whole);
    }
    constraints(analysis.result(), rows, whole);
    if (!undecided) {
      for (String key : List.of("", "a", "b", "d")) {
        sum(sql, key, catalog, rows, whole);
      }
    }
    if (ctes.isEmpty()) {
      edit(connection, sql, rows, catalog, new Random(seed));
      lineage(connection, sql, analysis.lineage(), rows, new Random(seed));
    }
  }

  private static List<String> pick(List<String> row, List<String> columns) {
    List<String> values = new ArrayList<>();
    columns.forEach(column -> values.add(row.get(QueryGenerator.COLUMNS.indexOf(column))));
    return values;
  }

  private void constraints(Table table, List<List<String>> rows, String sql) {
    count(
        table.constraints().stream().anyMatch(Constraint.Unique.class::isInstance)
            ? "queries with a key"
            : "queries with no key known");
    for (Constraint constraint : table.constraints()) {
      Set<List<String>> seen = new HashSet<>();
      Map<List<String>, List<String>> determined = new HashMap<>();
      tally.merge(
          "dependencies that are no keys",
          constraint instanceof Constraint.Determines ? 1 : 0,
          Integer::sum);
      for (List<String> row : rows) {
        boolean holds =
            switch (constraint) {
              case Constraint.Unique key ->
                  (!key.strict() && pick(row, key.columns()).contains(null))
                      || seen.add(pick(row, key.columns()));
              case Constraint.NotNull column -> !pick(row, List.of(column.column())).contains(null);
              case Constraint.Values column ->
                  pick(row, List.of(column.column())).stream()
                      .allMatch(value -> value == null || column.values().contains(value));
              case Constraint.Determines dependency ->
                  determined
                      .computeIfAbsent(
                          pick(row, dependency.columns()),
                          key -> pick(row, dependency.dependents()))
                      .equals(pick(row, dependency.dependents()));
              default -> true;
            };
        if (!holds) {
          faults.add("false " + constraint + " of " + sql + " with " + rows);
          return;
        }
      }
    }
  }

  private void sum(String sql, String key, Catalog catalog, List<List<String>> rows, String whole) {
    String total = "select sum(m) from (" + sql + ")" + (key.isEmpty() ? "" : " group by " + key);
    boolean flagged =
        SqlAnalyzer.analyze(total, Dialect.DUCKDB, catalog).findings().stream()
            .anyMatch(finding -> finding.kind() == Code.FAN_OUT);
    Set<List<String>> seen = new HashSet<>();
    boolean repeats = false;
    for (List<String> row : rows) {
      repeats |=
          row.getLast() != null
              && !seen.add(pick(row, key.isEmpty() ? List.of("m") : List.of(key, "m")));
    }
    count(
        !flagged
            ? "sums called safe"
            : repeats ? "sums flagged that did repeat" : "sums flagged that did not on this data");
    if (repeats && !flagged) {
      faults.add("unsafe sum by [" + key + "] called safe over " + whole + " with " + rows);
    }
  }

  /** Makes a small random edit. Whatever the fingerprints call unchanged must be so. */
  private void edit(
      Connection connection, String sql, List<List<String>> rows, Catalog catalog, Random random) {
    List<String> swap = EDITS.get(random.nextInt(EDITS.size()));
    int at = sql.indexOf(swap.getFirst(), random.nextInt(sql.length()));
    at = at < 0 ? sql.indexOf(swap.getFirst()) : at;
    if (at < 0) {
      return;
    }
    String edited =
        sql.substring(0, at) + swap.getLast() + sql.substring(at + swap.getFirst().length());
    List<List<String>> after;
    try {
      after = rows(connection, edited);
    } catch (SQLException e) {
      return;
    }
    Function<String, Fingerprint> print =
        text ->
            Fingerprint.of(
                SqlAnalyzer.bind(text, Dialect.DUCKDB, catalog),
                Inputs.BY_NAME,
                Fingerprint.Reliance.KEYS,
                Fingerprint.Typing.KNOWN);
    Fingerprint first = print.apply(sql);
    Fingerprint second = print.apply(edited);
    if (first.rows().equals(second.rows())) {
      count("edits said to keep the rows");
      List<String> same =
          QueryGenerator.COLUMNS.stream()
              .filter(column -> first.columns().get(column).equals(second.columns().get(column)))
              .toList();
      Function<List<List<String>>, List<String>> values =
          all -> all.stream().map(row -> pick(row, same).toString()).sorted().toList();
      if (!values.apply(rows).equals(values.apply(after))) {
        faults.add("false equivalence of " + same + " in " + sql + " and " + edited);
      }
    }
  }

  /** Scrambles every table column that one output is said not to depend on. */
  private void lineage(
      Connection connection, String sql, Lineage lineage, List<List<String>> rows, Random random)
      throws SQLException {
    int output = random.nextInt(QueryGenerator.COLUMNS.size());
    Set<String> used = new HashSet<>();
    Stream.concat(lineage.outputs().get(output).uses().stream(), lineage.influences().stream())
        .forEach(use -> used.add(use.table() + "." + use.column()));
    StringJoiner shadows = new StringJoiner(", ", "with ", " select * from (" + sql + ")");
    for (Lineage.Read read :
        lineage.reads().stream()
            .collect(Collectors.toMap(Lineage.Read::table, each -> each, (a, b) -> a))
            .values()) {
      StringJoiner items = new StringJoiner(", ");
      for (String column : QueryGenerator.COLUMNS) {
        boolean kept = used.contains(read.table() + "." + column);
        items.add(
            kept
                ? column
                : column.equals("d")
                    ? "date '2020-01-01' + cast(m as int) d"
                    : "cast(m % 2 + 7 as int) " + column);
        tally.merge("columns outside the lineage changed", kept ? 0 : 1, Integer::sum);
      }
      shadows.add(
          read.table() + " as (select " + items + " from memory.main." + read.table() + ")");
    }
    List<String> column = List.of(QueryGenerator.COLUMNS.get(output));
    Function<List<List<String>>, List<String>> values =
        all -> all.stream().map(row -> pick(row, column).toString()).sorted().toList();
    if (values.apply(rows(connection, shadows.toString())).equals(values.apply(rows))) {
      return;
    }
    // DuckDB's optimizer gives wrong rows for a few outer joins, so the plain plans decide.
    try (Statement database = connection.createStatement()) {
      database.execute("pragma disable_optimizer");
      if (values
          .apply(rows(connection, shadows.toString()))
          .equals(values.apply(rows(connection, sql)))) {
        count("results that DuckDB's optimizer changed");
      } else {
        faults.add("missing lineage of " + column + " in " + sql + ": only " + used);
      }
      database.execute("pragma enable_optimizer");
    }
  }
}
