package grainline.workspace.witness;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Witness;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Constraint;
import grainline.sql.text.SqlException;
import grainline.sql.witness.NoWitness;
import grainline.sql.witness.Story;
import grainline.sql.witness.WitnessFinder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks for the witnesses of one request's findings, within a time for each and one for all. */
public final class Witnesses implements AutoCloseable {
  /** Multiplies every time. Tests raise it, so that no result of theirs depends on the machine. */
  private static final long PATIENCE = Long.getLong("grainline.witnessPatience", 1);

  private static final Duration FOR_EACH = Duration.ofSeconds(10).multipliedBy(PATIENCE);
  private static final int MAX_INLINED = 12;

  /** The faults that leave no doubt of the right result, so that any fix passes a test of it. */
  private static final Set<Code> TESTABLE =
      Set.of(
          Code.FAN_OUT,
          Code.CHASM_TRAP,
          Code.REPEATED_MEASURE,
          Code.UNUSED_ROW_NUMBER,
          Code.LEFT_JOIN_UNDONE,
          Code.NOT_IN_NULLABLE,
          Code.LOST_TO_NULL,
          Code.NULL_COMPARISON);

  private final long end;
  private @Nullable DuckDbRunner runner;

  Witnesses(Duration forAll) {
    end = System.nanoTime() + forAll.multipliedBy(PATIENCE).toNanos();
  }

  /** The time that a request for witnesses gets. */
  public static Witnesses asked() {
    return new Witnesses(Duration.ofMinutes(2));
  }

  /** The time for those that nobody asked for. */
  public static Witnesses unasked() {
    return new Witnesses(Duration.ofSeconds(20));
  }

  /**
   * For a finding of one query that is not yet placed in its file.
   *
   * @param models gives the query of a table that has one
   * @param tests writes the tests of the model whose query it is, if there is one
   */
  public Diagnostic of(
      Diagnostic finding,
      BoundQuery query,
      InputTables tables,
      Function<String, Optional<BoundQuery>> models,
      @Nullable UnitTestWriter tests) {
    Map<String, BoundQuery> inlined = new LinkedHashMap<>();
    if (finding.code() == Code.REPEATED_MEASURE) {
      addRepeating(query, models, inlined);
    }
    return tried(
        finding,
        tables,
        List.of(
            finder -> {
              Witness witness = finder.of(finding, new Story(query, inlined));
              return tests != null && inlined.isEmpty() && TESTABLE.contains(finding.code())
                  ? tests.keep(witness, finding.code().toString())
                  : witness;
            }));
  }

  /** A value that its table already repeats takes the models in which that comes about. */
  private static void addRepeating(
      BoundQuery query,
      Function<String, Optional<BoundQuery>> models,
      Map<String, BoundQuery> inlined) {
    for (Plan.Scan scan : query.scans()) {
      if (inlined.size() < MAX_INLINED
          && !inlined.containsKey(scan.table().id())
          && scan.table().constraints().stream()
              .anyMatch(
                  known ->
                      known instanceof Constraint.Repeats
                          || known instanceof Constraint.NotAdditive)) {
        models
            .apply(scan.table().id())
            .ifPresent(
                model -> {
                  inlined.put(scan.table().id(), model);
                  addRepeating(model, models, inlined);
                });
      }
    }
  }

  /**
   * The finding with the witness of the first way that gives one, or with the last one's reason.
   */
  Diagnostic tried(
      Diagnostic finding, InputTables tables, List<Function<WitnessFinder, Witness>> ways) {
    String reason =
        finding.kind() == Code.BROKEN_REFERENCE
            ? "it is about what can be built, and not about rows"
            : "it is not about what a query gives";
    for (Function<WitnessFinder, Witness> way : ways) {
      if (System.nanoTime() - end >= 0) {
        return finding.shown(null, "the search ran out of time");
      }
      try {
        if (runner == null) {
          runner = new DuckDbRunner();
        }
        long limit = System.nanoTime() + Math.min(FOR_EACH.toNanos(), end - System.nanoTime());
        return finding.shown(
            way.apply(
                    new WitnessFinder(
                        runner,
                        tables.tables(),
                        LocalDate.now(ZoneOffset.UTC),
                        () -> System.nanoTime() - limit < 0))
                .named(tables.names()),
            null);
      } catch (NoWitness e) {
        reason = e.reason();
      } catch (SqlException e) {
        reason = e.reason();
      }
    }
    return finding.shown(null, reason);
  }

  @Override
  public void close() {
    if (runner != null) {
      runner.close();
    }
  }
}
