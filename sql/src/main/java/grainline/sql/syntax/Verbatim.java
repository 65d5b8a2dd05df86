package grainline.sql.syntax;

import grainline.core.Span;

/** SQL that a user wrote, to be written out as it stands. The parser never makes one. */
public record Verbatim(String sql) implements Expr, From, Query {
  @Override
  public Span span() {
    return Span.NONE;
  }

  /** The error for code that needs a parsed tree and is given this. */
  public IllegalArgumentException unparsed() {
    return new IllegalArgumentException("verbatim SQL has to be written out and parsed first");
  }
}
