package grainline.sql.witness;

import grainline.sql.grain.ColumnWords;
import grainline.sql.type.DataType;

/** The types that a witness tells apart. */
enum Kind {
  NUMBER("bigint"),
  TEXT("varchar"),
  DATE("date"),
  TIMESTAMP("timestamp"),
  BOOLEAN("boolean"),
  LIST("varchar[]"),
  /** That of a bare NULL, which fits any other. */
  ANY("varchar");

  /** DuckDB's type for an input's column. */
  final String type;

  Kind(String type) {
    this.type = type;
  }

  boolean isTime() {
    return this == DATE || this == TIMESTAMP;
  }

  /**
   * ANY for a type that is not known, and for documents and structs, whose fields may be anything.
   */
  static Kind of(DataType type) {
    return switch (type.family()) {
      case INTEGER, DECIMAL, FLOAT -> NUMBER;
      case TEXT -> TEXT;
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      case BOOLEAN -> BOOLEAN;
      case OTHER, UNKNOWN -> type instanceof DataType.Array ? LIST : ANY;
    };
  }

  /** What a column of this name mostly holds. */
  static Kind named(String column) {
    if (column.matches("(?i)(.*_)?(is|has)_.*")) {
      return BOOLEAN;
    }
    if (column.matches("(?i)(.*_)?(date|day|dt|on|month|week|period|from|to)")) {
      return DATE;
    }
    if (ColumnWords.isTime(column) && !column.matches("(?i).*(year|quarter)")) {
      return TIMESTAMP;
    }
    return ColumnWords.isDescriptive(column)
            || column.matches(
                "(?i)(.*_)?(type|status|kind|method|region|code|category|platform|plan)")
        ? TEXT
        : NUMBER;
  }

  /** The kind in which values of both can be compared or chosen from. */
  Kind with(Kind other) {
    if (this == other || other == ANY) {
      return this;
    }
    if (this == ANY) {
      return other;
    }
    if (isTime() && other.isTime()) {
      return TIMESTAMP;
    }
    return this == LIST || other == LIST ? LIST : TEXT;
  }
}
