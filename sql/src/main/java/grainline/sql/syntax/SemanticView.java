package grainline.sql.syntax;

import grainline.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Snowflake's CREATE SEMANTIC VIEW. Its {@code name} is empty where only the clauses are given. */
public record SemanticView(
    List<Name> name,
    List<SemanticView.Table> tables,
    List<SemanticView.Relationship> relationships,
    List<SemanticView.Member> members,
    String comment,
    String instructions) {
  /** What is said of a table or a member in words. */
  public record Remarks(List<String> synonyms, String comment) {}

  /** A logical table. {@code source} is where its table's name, or its query, is written. */
  public record Table(Name alias, Span source, List<Name> primaryKey, Remarks remarks) {}

  /** A join to a key of {@code to}. It is not {@code plain} if it matches by time or by a range. */
  public record Relationship(
      Name from, List<Name> columns, Name to, List<Name> toColumns, boolean plain) {}

  /**
   * A fact, a dimension or a metric.
   *
   * @param clause {@code facts}, {@code dimensions} or {@code metrics}
   * @param table its logical table, or null for a metric over other metrics
   * @param qualifiers where USING and NON ADDITIVE BY are written, or {@link Span#NONE}
   */
  public record Member(
      String clause,
      @Nullable Name table,
      Name name,
      Span value,
      Span qualifiers,
      Remarks remarks) {}

  /** A {@code SEMANTIC_VIEW(...)} in a query. It is {@code plain} if it only names members. */
  public record Query(
      List<Name> view,
      List<String> metrics,
      List<String> dimensions,
      List<String> conditions,
      boolean plain,
      Span span) {}
}
