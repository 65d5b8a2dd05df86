package grainline.sql.diff;

import grainline.sql.plan.Scalar;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A block as a source, whose rows also depend on {@code how}. */
final class Sealed extends Source {
  /** What the block is to the one that reads it. */
  enum Form {
    /** The right side of a left join, with the ON clause among its conditions. */
    LEFT_JOIN,
    /** The query of an EXISTS. */
    EXISTS,
    /** The query of an EXISTS, which finds one row at most. */
    EXISTS_ONCE,
    OTHER
  }

  final Block block;
  final Form form;
  private final Symbols symbols;
  private final Scalar how;

  /** {@code values} are all that may be read from it. */
  Sealed(Symbols symbols, Block block, Form form, Scalar how, List<Scalar> values) {
    this(
        symbols,
        block,
        form,
        how,
        symbols
            .outerColumns(block, Stream.concat(values.stream(), Stream.of(how)).toList())
            .stream());
  }

  private Sealed(Symbols symbols, Block block, Form form, Scalar how, Stream<Scalar> parameters) {
    super(parameters.toList());
    this.symbols = symbols;
    this.block = block;
    this.form = form;
    this.how = how;
  }

  /** The same block, with the same parameters, in another form. */
  Sealed as(Form other) {
    return new Sealed(symbols, block, other, how, parameters().stream());
  }

  @Override
  Hashes hash(Map<Scalar, String> outer) {
    boolean exists = form == Form.EXISTS || form == Form.EXISTS_ONCE;
    Hasher hasher = new Hasher(symbols, block, outer, exists ? List.of() : null);
    return new Hashes(
        exists ? hasher.distinctRows() : Hasher.digest(hasher.rows(), hasher.value(how)),
        hasher::value);
  }
}
