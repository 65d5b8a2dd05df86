package grainline.sql.witness;

import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of an input, and what the conditions on the way ask of it. */
final class Slot {
  /**
   * A comparison with a value that rows must pass. {@code operator} is one of {@code = <> < <= >
   * >=}, or {@code in}.
   */
  record Test(String operator, List<Object> values) {
    boolean passes(Object value, Kind kind) {
      return values.stream()
          .map(each -> Literals.convert(each, kind))
          .filter(Objects::nonNull)
          .map(each -> Literals.compare(value, each))
          .filter(Objects::nonNull)
          .anyMatch(
              order ->
                  switch (operator) {
                    case "<>" -> order != 0;
                    case "<" -> order < 0;
                    case "<=" -> order <= 0;
                    case ">" -> order > 0;
                    case ">=" -> order >= 0;
                    default -> order == 0;
                  });
    }
  }

  final String table;
  final String name;

  /** Its declared kind, or ANY until {@link Pools} has settled one. */
  Kind kind;

  /** The kind that its documentation gives, which may be stale. */
  Kind documented = Kind.ANY;

  /** The kinds that its uses call for, and those that they merely allow. */
  final List<Kind> demanded = new ArrayList<>();

  final List<Kind> suggested = new ArrayList<>();
  final List<Test> tests = new ArrayList<>();

  /** The values that it is compared with anywhere. */
  final List<Object> mentioned = new ArrayList<>();

  /** The columns that it must exceed. */
  final List<Slot> above = new ArrayList<>();

  /** How many more conditions ask for NULL in it than for a value. */
  int askedNull;

  boolean notNull;

  /** Whether its type has no fractions. */
  boolean whole;

  /** The only values that it may hold, or null. */
  @Nullable List<String> accepted;

  @Nullable TimeUnit period;

  /**
   * The values to try, the likeliest to pass first. Columns that are equated have them in one
   * order.
   */
  List<Object> pool = List.of();

  private Slot parent = this;

  Slot(String table, String name, Kind kind) {
    this.table = table;
    this.name = name;
    this.kind = kind;
  }

  /** One slot for all that are equated with each other. */
  @SuppressWarnings("ReferenceEquality") // Each column has one slot.
  Slot root() {
    if (parent != this) {
      parent = parent.root();
    }
    return parent;
  }

  void equate(Slot other) {
    root().parent = other.root();
  }

  @Nullable Object preferred() {
    return askedNull > 0 && !notNull ? null : pool.getFirst();
  }
}
