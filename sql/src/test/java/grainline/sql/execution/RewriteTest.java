package grainline.sql.execution;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.diff.Fingerprint.Typing;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.simplify.Rule;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Draws pairs of queries from the families in {@code rewrites.txt}, which mix right rewrites with
 * tempting wrong ones. Whatever any level of reliance calls the same must be so on DuckDB.
 */
class RewriteTest {
  private static final int PAIRS = Math.max(1500, Integer.getInteger("grainline.queries", 0));
  private static final long SEED = Long.getLong("grainline.seed", 1);
  private static final String DDL =
      """
    create table p (id int primary key, k int, v int not null, s text, n decimal(3, 1));
    create table c (id int primary key, k int, v int, s text, n decimal(3, 1),
      pid int not null references p (id), qid int references p (id));
    create table e (id int, k int, v int, s text, n decimal(3, 1));
    """;
  private static final Pattern SHARED =
      Pattern.compile("<([^<>]*\\|[^<>]*)>|\\$([CV])([a-z]?)(\\d?)");
  private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

  private final Catalog catalog = Fixtures.catalog(DDL);
  private final List<String> faults = new ArrayList<>();
  private final Set<Rule> fired = EnumSet.noneOf(Rule.class);
  private final Map<String, Integer> tally = new TreeMap<>();

  @Test
  void whatIsCalledTheSameIsTheSame() throws SQLException, IOException {
    List<List<String>> families = families();
    Set<List<String>> unproved = new LinkedHashSet<>(families);
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      database.execute(
          "set threads = 1;" + DDL.replaceAll(" primary key| references p \\(id\\)", ""));
      Random random = new Random(SEED);
      for (int i = 0; i < PAIRS && faults.size() < 10; i++) {
        if (i % 31 == 0) {
          fill(database, random);
        }
        List<String> family = families.get(i % families.size());
        Map<String, String> shared = new HashMap<>();
        int first = random.nextInt(family.size());
        int second = (first + 1 + random.nextInt(family.size() - 1)) % family.size();
        if (check(
            database,
            draw(family.get(first), shared, random),
            draw(family.get(second), shared, random))) {
          unproved.remove(family);
        }
      }
    }
    System.out.println(tally);
    assertThat(faults).isEmpty();
    assertThat(EnumSet.complementOf(EnumSet.copyOf(fired)))
        .as("rules that took part in no proof")
        .isEmpty();
    assertThat(unproved).as("families of which no pair was proved").isEmpty();
    assertThat(tally)
        .containsKeys("proved at KEYS_AND_REFERENCES alone", "not proved, and different");
  }

  private static List<List<String>> families() throws IOException {
    try (InputStream in =
        Objects.requireNonNull(RewriteTest.class.getResourceAsStream("rewrites.txt"))) {
      return Pattern.compile("\n\n")
          .splitAsStream(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .map(family -> family.lines().filter(line -> !line.startsWith("#")).toList())
          .filter(family -> !family.isEmpty())
          .toList();
    }
  }

  private static String draw(String form, Map<String, String> shared, Random random) {
    String filled =
        SHARED
            .matcher(form)
            .replaceAll(
                slot -> {
                  if (slot.group(1) != null) {
                    return Matcher.quoteReplacement(
                        shared.computeIfAbsent(slot.group(), key -> any(slot.group(1), random)));
                  }
                  ExpressionGenerator generator =
                      new ExpressionGenerator(random, "@s", "@n", "@k", "@k", "@v");
                  String drawn =
                      shared.computeIfAbsent(
                          slot.group(2) + slot.group(4),
                          key ->
                              key.startsWith("C")
                                  ? generator.condition(random.nextInt(3))
                                  : generator.value(random.nextInt(3)));
                  return Matcher.quoteReplacement(
                      drawn.replace("@", slot.group(3).isEmpty() ? "" : slot.group(3) + "."));
                });
    return CHOICE
        .matcher(filled)
        .replaceAll(slot -> Matcher.quoteReplacement(any(slot.group(1), random)));
  }

  private static String any(String choices, Random random) {
    String[] all = choices.split("\\|", -1);
    return all[random.nextInt(all.length)];
  }

  private static void fill(Statement database, Random random) throws SQLException {
    int parents = random.nextInt(10) == 0 ? 0 : 4;
    for (String table : List.of("p", "c", "e")) {
      database.execute("delete from " + table);
      int count =
          table.equals("p")
              ? parents
              : (table.equals("c") && parents == 0) || random.nextInt(10) == 0 ? 0 : 8;
      StringJoiner rows = new StringJoiner(", ");
      for (int id = 0; id < count; id++) {
        rows.add(
            "("
                + (table.equals("e") ? any("null|1|1|2", random) : id)
                + ", "
                + any("null|0|1|1|2|3", random)
                + ", "
                + any(table.equals("p") ? "0|1|2|3" : "null|null|0|1|2|3", random)
                + ", "
                + any("null|'a'|'b'|'A'", random)
                + ", "
                + any("null|1|1.5|2.5", random)
                + (table.equals("c")
                    ? ", " + any("0|1|1|2", random) + ", " + any("null|1|3", random)
                    : "")
                + ")");
      }
      if (count > 0) {
        database.execute("insert into " + table + " values " + rows);
      }
    }
  }

  /** Says whether the rows and every shared column were proved the same. */
  private boolean check(Statement database, String first, String second) throws SQLException {
    BoundQuery one = SqlAnalyzer.bind(first, Dialect.DUCKDB, catalog);
    BoundQuery other = SqlAnalyzer.bind(second, Dialect.DUCKDB, catalog);
    List<String> all =
        one.outputs().stream()
            .map(BoundQuery.Output::name)
            .filter(name -> other.outputs().stream().anyMatch(output -> output.name().equals(name)))
            .toList();
    Set<List<String>> claims = new HashSet<>();
    Set<Reliance> proving = EnumSet.noneOf(Reliance.class);
    for (Reliance reliance : Reliance.values()) {
      Typing typing =
          reliance == Reliance.NONE && first.length() % 2 == 0 ? Typing.NONE : Typing.KNOWN;
      Set<Rule> rules = EnumSet.noneOf(Rule.class);
      Fingerprint before = Fingerprint.of(one, Inputs.BY_NAME, reliance, typing, rules::add);
      Fingerprint after = Fingerprint.of(other, Inputs.BY_NAME, reliance, typing, rules::add);
      if (before.rows().equals(after.rows())) {
        List<String> same =
            all.stream()
                .filter(
                    name -> Objects.equals(before.columns().get(name), after.columns().get(name)))
                .toList();
        claims.add(same);
        if (same.equals(all)) {
          proving.add(reliance);
          fired.addAll(rules);
        }
      }
    }
    for (List<String> same : claims) {
      if (differ(database, first, second, same)) {
        // DuckDB's optimizer gives wrong rows for a few queries, so the plain plans decide.
        database.execute("pragma disable_optimizer");
        if (differ(database, first, second, same)) {
          faults.add(same + " of " + first + " and " + second);
        }
        database.execute("pragma enable_optimizer");
      }
    }
    tally.merge(
        proving.equals(Set.of(Reliance.KEYS_AND_REFERENCES))
            ? "proved at KEYS_AND_REFERENCES alone"
            : !proving.isEmpty()
                ? "proved"
                : differ(database, first, second, all)
                    ? "not proved, and different"
                    : "not proved, and alike on these rows",
        1,
        Integer::sum);
    return !proving.isEmpty();
  }

  private static boolean differ(
      Statement database, String first, String second, List<String> columns) throws SQLException {
    return !rows(database, first, columns).equals(rows(database, second, columns));
  }

  private static List<String> rows(Statement database, String sql, List<String> columns)
      throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = database.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(",");
        for (String column : columns) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    } catch (SQLException e) {
      throw new SQLException(sql, e);
    }
    rows.sort(null);
    return rows;
  }
}
