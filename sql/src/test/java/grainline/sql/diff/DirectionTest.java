package grainline.sql.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Direction;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs both sides of random edits on DuckDB. No direction that is claimed may be contradicted by
 * the rows.
 */
class DirectionTest {
  private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

  /** Each pair of braces holds alternatives. */
  private static final List<String> TEMPLATES =
      List.of(
          "select 1 from {loans a left join members b|members b left join loans a|loans a join members b|members b join loans a|members b right join loans a} on a.member_id = b.member_id {|and a.days > b.age} {|where a.days > 1}",
          "select l.loan_id from loans l {|left|right|full} join fines f on l.loan_id = f.loan_id {|and l.branch = f.branch|and f.fee > 1|and f.fee > 2|or l.branch = f.branch} {|left join members m on m.branch = f.branch|join members m on m.member_id = l.member_id} where {true|f.fee is null|f.fee > 0|coalesce(f.fee, 0) < 2} {|and l.days > 1|and l.days >= 1|and l.days < 2}",
          "with f as (select {|distinct} loan_id, branch from fines {|where fee > 1|where fee > 2}) select l.branch, count(*) from loans l {|left|semi|anti} join f on l.loan_id = f.loan_id {|and l.branch = f.branch} group by l.branch {|, l.days} {|having count(*) = 1|having l.branch > 0} {|limit 2}",
          "with f as (select *, row_number() over (partition by loan_id {|, branch} order by {fee|fee desc}, branch) as n from fines {|where fee > 1}) select l.loan_id, f.fee from loans l {|left} join f on l.loan_id = f.loan_id {|and f.n = 1|and f.n <= 2} {|and f.fee > 1} {|where f.fee = 2|where f.fee is null}",
          "select {|distinct} branch from loans l where {|not} exists (select 1 from fines f where f.loan_id = l.loan_id {|and f.fee > 1}) {|and days > 1} and member_id {in|not in} (select age from members {|where age is not null|where branch = 1})",
          "select branch, days from (select branch, days from loans {|where days > 1} {union all|union|except|intersect} select branch, fee from fines {|where fee > 1} {|union all select branch, age from members}) {|where days > 0} {|qualify row_number() over (partition by branch order by days) = 1|qualify row_number() over (partition by branch order by days) = 1 and days = 1|qualify rank() over (partition by branch order by days) = 1}",
          "with t as (select branch, sum(fee) as fee from fines {|where fee > 1} group by branch {|, loan_id}) select a.loan_id from loans a join loans b on {a.days < b.days|b.days < a.days|a.days <= b.days} {|and a.branch = 1|and b.branch = 1} {left|} join t on t.branch = {a|b}.branch {|where t.fee < 3}",
          "select f.branch from (select * from fines {|where fee > 1} qualify row_number() over (partition by {loan_id|loan_id, branch|branch} order by {fee|fee desc}, loan_id, branch) = 1 {|and fee < 3}) f {|join loans l on l.days = f.fee} {|group by f.branch}");

  @Test
  void noDirectionIsContradicted() throws SQLException {
    Random random = new Random(Long.getLong("grainline.seed", 1));
    Map<Direction, Integer> claims = new EnumMap<>(Direction.class);
    List<String> contradicted = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      database.execute("set threads = 1");
      for (int round = 0; round < Integer.getInteger("grainline.queries", 1500); round++) {
        if (round % 25 == 0) {
          fill(database, random);
        }
        List<String> pair = edit(TEMPLATES.get(random.nextInt(TEMPLATES.size())), random);
        Direction direction =
            PlanDiff.between(
                    PlanDiffTest.bind(pair.getFirst()),
                    Inputs.BY_NAME,
                    PlanDiffTest.bind(pair.getLast()),
                    Inputs.BY_NAME)
                .direction();
        claims.merge(direction, 1, Integer::sum);
        long gained =
            direction == Direction.EITHER
                ? 0
                : count(database, pair.getLast()) - count(database, pair.getFirst());
        if (gained != 0 && direction != (gained > 0 ? Direction.MORE : Direction.FEWER)) {
          contradicted.add(direction + "\n" + String.join("\n", pair));
        }
      }
    }
    assertThat(contradicted).isEmpty();
    assertThat(claims).containsOnlyKeys(Direction.values());
    assertThat(claims.get(Direction.MORE) + claims.get(Direction.FEWER))
        .isGreaterThan(claims.get(Direction.EITHER) / 2);
  }

  /** Two fillings of a template that differ in a choice or two. */
  private static List<String> edit(String template, Random random) {
    List<String[]> choices =
        CHOICE.matcher(template).results().map(match -> match.group(1).split("\\|", -1)).toList();
    int[] before = choices.stream().mapToInt(options -> random.nextInt(options.length)).toArray();
    int[] after = before.clone();
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(after.length);
      after[at] =
          (after[at] + 1 + random.nextInt(choices.get(at).length - 1)) % choices.get(at).length;
    }
    return Stream.of(before, after)
        .map(
            picked -> {
              Iterator<String> words =
                  IntStream.range(0, picked.length)
                      .mapToObj(i -> choices.get(i)[picked[i]])
                      .iterator();
              return CHOICE.matcher(template).replaceAll(match -> words.next());
            })
        .toList();
  }

  private static void fill(Statement database, Random random) throws SQLException {
    database.execute(
        "drop table if exists members; drop table if exists loans; drop table if exists fines;"
            + PlanDiffTest.DDL);
    Supplier<String> value =
        () -> random.nextInt(7) == 0 ? "null" : String.valueOf(random.nextInt(4));
    for (int id = 0; id < 5; id++) {
      database.execute(
          "insert into members values (%d, %s, %s)".formatted(id, value.get(), value.get()));
      database.execute(
          "insert into loans values (%d, %s, %s, %s)"
              .formatted(id, value.get(), value.get(), value.get()));
      database.execute(
          "insert into fines values (%s, %s, %s), (%s, %s, %s)"
              .formatted(Stream.generate(value).limit(6).toArray()));
    }
  }

  private static long count(Statement database, String sql) throws SQLException {
    try (ResultSet rows = database.executeQuery("select count(*) from (" + sql + ")")) {
      rows.next();
      return rows.getLong(1);
    }
  }
}
