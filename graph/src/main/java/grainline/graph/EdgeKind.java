package grainline.graph;

import java.util.Locale;

/** How the end of an edge depends on its start. */
public enum EdgeKind {
  /** The end reads the start as a whole: a ref, a source, an exposure's dependency. */
  READS,
  /** The end is made from the start's rows. Each column that it uses has an edge of its own. */
  OVER,
  /** The start is a job that writes the end. */
  LOADS,
  /** The start is a job that runs before the end, or its DAG. No data need pass between them. */
  PRECEDES,
  /** The end calls the start, or is rendered with it if it is a macro. */
  CALLS,
  /** The end is a test of the start. */
  TESTS,
  COPY,
  TRANSFORM,
  AGGREGATE,
  FILTER,
  JOIN,
  GROUP,
  ORDER,
  /** The end names the start, a column, but no value or row comes of it. */
  MENTIONS,
  /** The end is not understood, so it may or may not depend on the start. */
  UNKNOWN,
  /** The end is a module that offers the start under a name of its own. */
  REEXPORTS,
  IMPORTS,
  IMPLEMENTS,
  EXTENDS,
  /** The end is a function with the start in a parameter's type. */
  TAKES,
  RETURNS,
  /** The end is a type with the start in a field's type. */
  HOLDS,
  /** The end is code that names the start in any other way. */
  USES,
  /** The end is code that writes to the start, a table. */
  WRITES;

  /** Whether the start's rows or values may bear on the end's. */
  public boolean carriesData() {
    return this != CALLS && this != TESTS && this != PRECEDES && this != MENTIONS;
  }

  /** Whether the start is a part of the end's definition. The job that loads a table is not. */
  public boolean carriesMeaning() {
    return carriesData() && this != LOADS;
  }

  /** Whether the end's values are computed from the start's, and not only chosen by them. */
  public boolean carriesValues() {
    return this == COPY || this == TRANSFORM || this == AGGREGATE;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
