package grainline.sql;

import grainline.core.Span;
import grainline.sql.bind.Binder;
import grainline.sql.bind.NameUses;
import grainline.sql.bind.Writes;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Grain;
import grainline.sql.lineage.Lineage;
import grainline.sql.lineage.Tracer;
import grainline.sql.parse.SqlParser;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.rules.Rules;
import grainline.sql.schema.Catalog;
import grainline.sql.step.Steps;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Analyzes statements. Deep SQL needs a deep stack: past it, the answer is an error. */
public final class SqlAnalyzer {
  private SqlAnalyzer() {}

  /**
   * Analyzes one query, or the query of what a CREATE, INSERT, UPDATE or MERGE writes. Throws
   * {@link SqlException} if the text is anything else.
   */
  public static Analysis analyze(String sql, Dialect dialect, Catalog catalog) {
    return analyze(bind(sql, dialect, catalog));
  }

  /** The plan of one statement. */
  public static BoundQuery bind(String sql, Dialect dialect, Catalog catalog) {
    return bind(SqlParser.statement(sql, dialect), sql, dialect, catalog);
  }

  /** The plan of a statement of the script {@code sql}. */
  public static BoundQuery bind(Statement statement, String sql, Dialect dialect, Catalog catalog) {
    Query query = query(statement, catalog);
    return guarded(() -> Binder.bind(query, sql, dialect, catalog));
  }

  /** The plan of one statement, with what each name in its text refers to. */
  public static NameUses names(String sql, Dialect dialect, Catalog catalog) {
    Query query = query(SqlParser.statement(sql, dialect), catalog);
    return guarded(() -> Binder.names(query, sql, dialect, catalog));
  }

  private static Query query(Statement statement, Catalog catalog) {
    Query query = Writes.query(statement, catalog);
    if (query == null) {
      throw new SqlException("expected a statement that reads rows", statement.span());
    }
    return query;
  }

  public static Analysis analyze(BoundQuery query) {
    return guarded(
        () -> {
          Definitions definitions = new Definitions(query);
          Lineage lineage = new Tracer(query, definitions).lineage();
          Grain grain = Deriver.derive(query);
          return new Analysis(
              grain.result(),
              lineage,
              query.gaps(),
              grain.joins(),
              Rules.check(query, definitions, grain),
              grain.repetitions(),
              passedOn(query, definitions));
        });
  }

  private static List<String> passedOn(BoundQuery query, Definitions definitions) {
    return Steps.ungrouped(query, definitions).stream()
        .flatMap(
            plan -> plan instanceof Plan.Scan scan ? Stream.of(scan.table().id()) : Stream.empty())
        .distinct()
        .sorted()
        .toList();
  }

  private static <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (StackOverflowError e) {
      throw new SqlException("the statement is nested or chained too deeply", Span.NONE);
    }
  }
}
