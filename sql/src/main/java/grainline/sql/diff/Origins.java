package grainline.sql.diff;

import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.simplify.Simplifier;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import java.util.HashMap;
import java.util.Map;

/** Columns that two queries share, so that an expression of one can equal one of the other. */
final class Origins {
  /** For expressions over these columns. */
  final Simplifier simplifier;

  private final Map<Object, Scalar.Ref> known = new HashMap<>();

  Origins(Dialect dialect) {
    simplifier = new Simplifier(dialect);
  }

  /** The one column for all that is described in this way. */
  Scalar.Ref of(Object description, DataType type) {
    return known.computeIfAbsent(
        description, key -> new Scalar.Ref(new Column(known.size(), "", type)));
  }
}
