package grainline.sql.plan;

import grainline.core.Diagnostic;
import grainline.core.Span;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Set;

/**
 * A whole query.
 *
 * @param outputs its columns that are known by name, in order
 * @param rests stars that may give further columns
 * @param mentions every column that the text names
 * @param ctes the plan of every CTE, used or not
 */
public record BoundQuery(
    Plan plan,
    List<BoundQuery.Output> outputs,
    List<BoundQuery.Rest> rests,
    List<Scalar.Ref> mentions,
    List<Plan.Scan> scans,
    List<Plan> ctes,
    List<Diagnostic> gaps,
    Dialect dialect) {
  /**
   * A column of the result. The span is that of the select item that named it.
   *
   * @param spelling its name as the engine keeps it
   */
  public record Output(String name, String spelling, Column column, Span span) {}

  /** A column that stands for columns whose names are not known. */
  public record Rest(Column column, Set<String> except, boolean ofTables, Span span) {}
}
