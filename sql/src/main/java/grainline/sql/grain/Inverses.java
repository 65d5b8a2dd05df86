package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * When an expression's value gives its arguments back. Most do not: {@code lower('A') =
 * lower('a')}.
 */
final class Inverses {
  private Inverses() {}

  static void generated(Variable variable, Facts facts) {
    if (variable.has(Trait.UUID) && variable.arguments.isEmpty()) {
      facts.determine(
          List.of(variable), facts.row, Basis.of(Strength.ASSUMED, "random UUIDs do not collide"));
    }
  }

  /** What a surrogate key, or a part of one, is put together from. */
  static List<Variable> packed(Variable variable) {
    boolean packs =
        variable.has(Trait.HASH)
            || variable.has(Trait.ENCODES)
            || variable.has(Trait.JOINS_TEXT)
            || (variable.is("lower")
                && variable.arguments.size() == 1
                && variable.argument(0).is("to_hex"))
            || (variable.is("cast")
                && variable.type.family() == Family.TEXT
                && !variable.detail.contains("("))
            || (variable.is("coalesce")
                && variable.arguments.size() == 2
                && variable.argument(1).constant != null);
    return packs ? variable.arguments : List.of();
  }

  /**
   * {@code hash} has 64 bits in Snowflake and DuckDB, 32 in Spark, and is a user's own elsewhere.
   */
  private static boolean isWideHash(Variable variable, Dialect dialect) {
    return variable.has(Trait.HASH)
        || (variable.is("hash") && (dialect == Dialect.SNOWFLAKE || dialect == Dialect.DUCKDB));
  }

  static void derive(Variable variable, Facts facts, Dialect dialect) {
    List<Variable> self = List.of(variable);
    List<Variable> arguments = variable.arguments;
    switch (variable.operator) {
      case "cast", "try_cast" -> cast(variable, facts);
      case "unary -", "not", "struct", "row" -> facts.determine(self, arguments, Basis.PROVED);
      case "+", "-" -> {
        if (arguments.size() == 2
            && arguments.getFirst().type.family() == Family.DATE
            && arguments.getLast().constant != null
            && arguments.getLast().type.family() == Family.INTEGER) {
          facts.determine(self, arguments.getFirst());
        }
        // Floats round, and adding a month maps January 30 and 31 to one day.
        if (arguments.stream().allMatch(argument -> argument.type.family() == Family.INTEGER)) {
          variable.type = DataTypes.BIGINT;
          facts.determine(List.of(variable, arguments.get(0)), arguments, arguments, Basis.PROVED);
          facts.determine(List.of(variable, arguments.get(1)), arguments, arguments, Basis.PROVED);
        }
      }
      case "coalesce" -> {
        if (!arguments.isEmpty()) {
          facts.determine(self, arguments.subList(0, 1), arguments.subList(0, 1), Basis.PROVED);
          facts.determine(arguments.subList(0, 1), self, arguments.subList(0, 1), Basis.PROVED);
        }
      }
      case "||", "concat", "concat_ws" -> joined(variable, variable, false, facts);
      case "lower" -> {
        if (arguments.size() == 1 && arguments.getFirst().is("to_hex")) {
          facts.determine(self, arguments, Basis.PROVED);
        }
      }
      default -> {
        if (variable.has(Trait.ENCODES) && arguments.size() == 1) {
          facts.determine(self, arguments, Basis.PROVED);
        } else if (isWideHash(variable, dialect) && !arguments.isEmpty()) {
          // Spark's skips a NULL, so (1, NULL) and (NULL, 1) have one hash.
          boolean skipsNulls = variable.is("xxhash64") && arguments.size() > 1;
          facts.determine(
              self,
              arguments,
              skipsNulls ? arguments : List.of(),
              Basis.of(Strength.ASSUMED, variable.operator + " hashes do not collide"));
          if (!skipsNulls) {
            joined(variable, arguments.getFirst(), true, facts);
          }
        }
      }
    }
  }

  private static void cast(Variable variable, Facts facts) {
    Variable source = variable.argument(0);
    Family from = source.type.family();
    Family to = variable.type.family();
    boolean unbounded =
        !variable.detail.contains("(")
            && !variable.detail.equals("char")
            && !variable.detail.equals("character");
    boolean lossless =
        variable.detail.equals(source.type.name())
            || (to == Family.TEXT
                && unbounded
                && Set.of(Family.INTEGER, Family.TEXT, Family.DATE, Family.BOOLEAN, Family.DECIMAL)
                    .contains(from))
            || (from == Family.DATE && to == Family.TIMESTAMP)
            // A cast that overflows fails. It does not wrap.
            || (from == Family.INTEGER
                && variable.is("cast")
                && (Set.of("bigint", "int64", "int8", "hugeint").contains(variable.detail)
                    || to == Family.DECIMAL));
    if (lossless) {
      facts.determine(List.of(variable), source);
    } else if (to == Family.TEXT && unbounded && !source.is("field")) {
      facts.determine(
          List.of(variable),
          List.of(source),
          Basis.of(Strength.ASSUMED, "different values of " + source.name + " differ as text"));
    }
    if (to == Family.TEXT && unbounded && from == Family.TEXT) {
      variable.values = source.values;
    }
  }

  /** Parts that are joined with separators, as in a surrogate key. */
  private static void joined(Variable result, Variable text, boolean hashed, Facts facts) {
    List<Variable> parts = new ArrayList<>();
    flatten(text, hashed, parts);
    List<Variable> values = new ArrayList<>();
    List<Variable> guard = new ArrayList<>();
    boolean separated = true;
    for (Variable part : parts) {
      if (part.constant != null) {
        separated |= !part.constant.value().isEmpty();
        continue;
      }
      if (!separated) {
        return;
      }
      separated = false;
      boolean marksNull =
          part.is("coalesce")
              && part.arguments.size() == 2
              && part.argument(1).constant != null
              && (hashed || parts.size() > 1);
      Variable value = marksNull ? part.argument(0) : part;
      values.add(value);
      if (!marksNull) {
        guard.add(value);
      }
    }
    boolean exact =
        !hashed
            && values.size() == 1
            && guard.size() == 1
            && Set.of(Family.TEXT, Family.INTEGER).contains(values.getFirst().type.family());
    facts.determine(
        List.of(result),
        values,
        guard,
        exact
            ? Basis.PROVED
            : Basis.of(
                Strength.ASSUMED,
                "the parts of the surrogate key do not run together"
                    + (hashed ? " and its hashes do not collide" : "")));
  }

  private static void flatten(Variable text, boolean hashed, List<Variable> parts) {
    boolean wrapper =
        text.is("to_utf8")
            || (text.is("cast")
                && hashed
                && text.type.family() == Family.TEXT
                && !text.detail.contains("("));
    if (text.is("||") || text.is("concat")) {
      text.arguments.forEach(argument -> flatten(argument, false, parts));
    } else if (text.is("concat_ws") && !text.arguments.isEmpty()) {
      for (Variable argument : text.arguments.subList(1, text.arguments.size())) {
        parts.add(argument);
        parts.add(text.argument(0));
      }
    } else if (wrapper && !text.arguments.isEmpty()) {
      flatten(text.argument(0), hashed, parts);
    } else {
      parts.add(text);
    }
  }
}
