package grainline.sql.diff;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One use of a source within a block.
 *
 * @param arguments the values of the source's parameters
 */
record Factor(Id id, Source source, Role role, List<Scalar> arguments) {
  /** What a column is read from. It stays the same when the factor is rewritten. */
  static final class Id {
    /** The factor's columns, by what each is within its source. */
    final IdentityHashMap<Scalar, Scalar> columns = new IdentityHashMap<>();
  }

  /** What it does to the rows of the other factors. */
  enum Role {
    /** It may drop them and repeat them. */
    REQUIRED,
    /** It may repeat them, as a left join does. */
    OPTIONAL,
    /** It only adds columns: each row comes out once, with it or without it. */
    LOOK_UP
  }

  Factor(Source source, Role role) {
    this(new Id(), source, role, source.parameters());
  }

  Factor with(Source other) {
    return new Factor(id, other, role, arguments);
  }

  Factor withArguments(UnaryOperator<Scalar> change) {
    return arguments.isEmpty()
        ? this
        : new Factor(id, source, role, Scalars.map(arguments, change));
  }
}
