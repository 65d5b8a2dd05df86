package grainline.sql.identity;

import grainline.sql.identity.Value.Kind;
import grainline.sql.text.TimeUnit;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a condition that rows pass says of their identity. */
final class Conditions {
  private final Dependencies dependencies;
  private final Predicate<Value> tested;
  private Rows rows;

  /**
   * Only the values that are {@code tested} are held to it, as the right side of a left join is.
   */
  Conditions(Dependencies dependencies, Rows rows, Predicate<Value> tested) {
    this.dependencies = dependencies;
    this.rows = rows;
    this.tested = tested;
  }

  /** The rows that pass. */
  Rows assume(Value condition) {
    take(condition);
    return rows.withKey(dependencies.reduce(rows.key(), List.of()));
  }

  private void take(Value condition) {
    List<Value> operands = condition.arguments;
    if (tested.test(condition) && Role.marksCurrentVersion(condition)) {
      keepOneVersion();
    }
    switch (operands.isEmpty() ? "" : condition.operator) {
      case "and", "is true" -> operands.forEach(this::take);
      case "=", "<=>" -> {
        equal(operands.getFirst(), operands.getLast());
        equal(operands.getLast(), operands.getFirst());
      }
      case "<=", "<" -> {
        if (isLiteral(operands.getLast(), condition.operator.equals("<") ? "2" : "1")) {
          keepFirst(operands.getFirst());
        }
      }
      case "is null" -> {
        if (tested.test(operands.getFirst()) && Role.endsVersion(operands.getFirst())) {
          keepOneVersion();
        }
        if (tested.test(operands.getFirst()) && operands.getFirst().paddings == 0) {
          dependencies.add(List.of(), operands);
        }
      }
      case "case", "iff", "if" -> {
        if (operands.size() == 3
            && isLiteral(operands.get(1), "true")
            && isLiteral(operands.get(2), "false")) {
          take(operands.getFirst());
        }
      }
      default -> {}
    }
  }

  private static boolean isLiteral(Value value, String text) {
    return value.literal != null && value.literal.value().equals(text);
  }

  private void equal(Value value, Value other) {
    if (value.is(Kind.CONSTANT) || !tested.test(value)) {
      return;
    }
    dependencies.add(other.is(Kind.CONSTANT) ? List.of() : List.of(other), List.of(value));
    if (other.is(Kind.CONSTANT) && value.is(Kind.COLUMN)) {
      value.literal = other.literal;
    }
    if (isLiteral(other, "true")) {
      take(value);
    } else if (isLiteral(other, "1")) {
      keepFirst(value);
    }
    if (other.literal != null && value.is(Kind.DAY_OF_MONTH) && !value.arguments.isEmpty()) {
      value.arguments.getFirst().moment().oneDayOf = TimeUnit.MONTH;
    }
    TimeUnit period = other.period();
    if (period != null && period.days() > 1 && value.moment().oneDayOf == null) {
      TimeUnit own = value.period();
      value.moment().oneDayOf = own == null || own.days() < period.days() ? period : null;
      value.unit = value.unit == null ? TimeUnit.DAY : value.unit;
    }
    if (other.is(Kind.WINDOW) && other.arguments.contains(value) && !other.partition.isEmpty()) {
      rows = rows.presuming(Premise.Kind.TIES, "");
    }
  }

  private void keepFirst(Value rank) {
    if (!rank.is(Kind.WINDOW) || !rank.operator.matches("row_number|(dense_)?rank")) {
      return;
    }
    dependencies.add(rank.partition, rank.order);
    // A dense rank, or a rank over everything, is there to keep a whole batch.
    boolean one = rank.operator.equals("row_number");
    if (one
        || (rank.operator.equals("rank")
            && !rank.partition.isEmpty()
            && new Rows(rank.over).isVague())) {
      dependencies.addKey(rank.partition, rank.over);
      // The rows may have been joined to others since they were numbered.
      Set<Value> numbered = dependencies.closure(rank.partition);
      List<Value> rest = rows.key().stream().filter(part -> !numbered.contains(part)).toList();
      List<Value> key =
          Stream.concat(rest.stream(), Narrowing.opened(rank.partition).stream()).toList();
      rows = rows.key().equals(rank.over) ? new Rows(key) : rows.withKey(key);
    }
    if (!one) {
      rows = rows.presuming(Premise.Kind.TIES, "");
    }
  }

  private void keepOneVersion() {
    List<Value> rest =
        rows.key().stream()
            .filter(part -> !(tested.test(part) && Role.startsVersion(part)))
            .toList();
    if (!rest.isEmpty() && rest.size() < rows.key().size()) {
      dependencies.add(rest, rows.key());
      rows = rows.withKey(rest);
    }
  }
}
