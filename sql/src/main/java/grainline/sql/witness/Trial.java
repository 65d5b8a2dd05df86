package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.select;

import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two stories, written for some columns of their results, to run on one world after another. */
final class Trial {
  private static final Unparser DUCKDB = Unparser.of(Dialect.DUCKDB);

  /** Both results on one world. */
  record Results(List<List<@Nullable Object>> expected, List<List<@Nullable Object>> actual) {
    boolean differ() {
      return !counts(expected).equals(counts(actual));
    }

    /** Whether any row with a value got through. An aggregate over no rows gives one without. */
    boolean isAlive() {
      return Stream.concat(expected.stream(), actual.stream())
          .flatMap(List::stream)
          .anyMatch(
              value ->
                  value != null && !(value instanceof BigDecimal number && number.signum() == 0));
    }

    boolean differIn(int column) {
      return !counts(expected.stream().map(row -> row.subList(column, column + 1)).toList())
          .equals(counts(actual.stream().map(row -> row.subList(column, column + 1)).toList()));
    }

    private static Map<List<@Nullable Object>, Long> counts(List<List<@Nullable Object>> rows) {
      return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
  }

  final List<String> columns;
  final List<Inputs.Input> inputs;

  /** The columns of the inputs that the stories read. */
  final Set<Slot> used = new HashSet<>();

  private final Set<String> assumes = new LinkedHashSet<>();
  private final List<Story> stories;
  private final List<String> bodies = new ArrayList<>();
  private final Map<Integer, String> failingOnZero = new HashMap<>();
  private final Runner runner;

  /** Only the newest trial of the same {@code tables} can be run. */
  Trial(
      Story expected,
      Story actual,
      List<String> columns,
      Inputs tables,
      LocalDateTime now,
      Runner runner) {
    this(expected, actual, columns, columns, tables, now, runner);
  }

  /** For results that do not have the same columns. */
  Trial(
      Story expected,
      Story actual,
      List<String> columns,
      List<String> actualColumns,
      Inputs tables,
      LocalDateTime now,
      Runner runner) {
    this.columns = columns;
    this.runner = runner;
    stories = List.of(expected, actual);
    tables.clear();
    for (Story story : stories) {
      List<String> names = bodies.isEmpty() ? columns : actualColumns;
      PlanWriter.Shared shared = new PlanWriter.Shared(story, tables, now, assumes);
      String body = DUCKDB.query(new PlanWriter(shared, story.query()).result(names));
      if (shared.divides) {
        PlanWriter.Shared strict = new PlanWriter.Shared(story, tables, now, assumes);
        strict.failsOnZero = true;
        failingOnZero.put(
            bodies.size(), DUCKDB.query(new PlanWriter(strict, story.query()).result(names)));
      }
      bodies.add(
          DUCKDB.query(
              select(SqlBuilder.STAR)
                  .from(SqlBuilder.derived(new Verbatim(body), "result"))
                  .limit(Search.MAX_RESULT + 1)
                  .build()));
    }
    tables.all().forEach(input -> used.addAll(input.filled));
    inputs = tables.completed();
  }

  /** What the results on a world rest on. */
  List<String> assumed(World world) {
    try {
      failingOnZero.forEach(
          (side, body) -> runner.rows(world.read(stories.get(side).reversed()), body));
      return List.copyOf(assumes);
    } catch (NoWitness e) {
      return Stream.concat(assumes.stream(), Stream.of("a division by zero gives NULL")).toList();
    }
  }

  Results run(World world) {
    return new Results(run(world, 0), run(world, 1));
  }

  private List<List<@Nullable Object>> run(World world, int side) {
    return runner.rows(world.read(stories.get(side).reversed()), bodies.get(side)).stream()
        .sorted(Trial::compare)
        .toList();
  }

  /** Both results are in one order, so that a reader can pair their rows. */
  private static int compare(List<@Nullable Object> one, List<@Nullable Object> other) {
    return IntStream.range(0, one.size())
        .map(i -> compareValues(one.get(i), other.get(i)))
        .filter(order -> order != 0)
        .findFirst()
        .orElse(0);
  }

  private static int compareValues(@Nullable Object one, @Nullable Object other) {
    if (one instanceof BigDecimal number) {
      return other instanceof BigDecimal second ? number.compareTo(second) : -1;
    }
    return other instanceof BigDecimal ? 1 : String.valueOf(one).compareTo(String.valueOf(other));
  }
}
