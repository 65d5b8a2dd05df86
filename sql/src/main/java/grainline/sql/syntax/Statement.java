package grainline.sql.syntax;

import grainline.core.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface Statement {
  Span span();

  /** A query. */
  record Read(Query query, Span span) implements Statement {}

  /** CREATE TABLE or VIEW. Storage options are not kept. {@code like} names a table to copy. */
  record Create(
      List<Name> name,
      boolean view,
      boolean temporary,
      List<Column> columns,
      List<Rule> rules,
      @Nullable Query query,
      List<Name> like,
      String comment,
      Span span)
      implements Statement {}

  /** ALTER TABLE that adds columns or constraints. */
  record Alter(List<Name> name, List<Column> columns, List<Rule> rules, Span span)
      implements Statement {}

  /** A column definition. Its type and comment may be "". */
  record Column(Name name, String type, String comment) {}

  /** A constraint. {@code table} and {@code tableColumns} are what a foreign key refers to. */
  record Rule(
      Rule.Kind kind,
      List<Name> columns,
      List<Name> table,
      List<Name> tableColumns,
      boolean enforced) {
    /** The constraints that say something about keys. */
    public enum Kind {
      PRIMARY_KEY,
      UNIQUE,
      NOT_NULL,
      FOREIGN_KEY
    }
  }

  /** INSERT. {@code onConflict} holds the assignments of DO UPDATE. */
  record Insert(
      List<Name> table,
      List<Name> columns,
      boolean byName,
      Query query,
      List<Assignment> onConflict,
      Span span)
      implements Statement {}

  /** UPDATE, DELETE or MERGE: actions on the rows of a target that a source and condition pick. */
  record Change(
      List<Query.Cte> with,
      List<Name> table,
      @Nullable Name alias,
      @Nullable From source,
      @Nullable Expr condition,
      List<Action> actions,
      Span span)
      implements Statement {}

  /**
   * One thing that a change does. A delete has no assignments.
   *
   * @param inserts its values are read from the source alone
   * @param copied source columns that it copies to the target's columns of the same names
   */
  record Action(
      @Nullable Expr condition,
      boolean inserts,
      Expr.@Nullable Star copied,
      List<Assignment> assignments) {}

  /** A value for a column, or for the column at this position if it names none. */
  record Assignment(@Nullable Name column, Expr value) {}

  /** USE or SET search_path: where later names are looked for. */
  record Use(List<Name> name, boolean database, Span span) implements Statement {}

  /**
   * A statement that is known by its first words only, such as GRANT or a script's IF.
   *
   * @param movesData it may read or write rows, as COPY, CALL and EXECUTE do
   */
  record Other(String words, boolean movesData, Span span) implements Statement {}

  /** Text that does not parse. {@code at} is where it went wrong. */
  record Invalid(String reason, Span at, Span span) implements Statement {}
}
