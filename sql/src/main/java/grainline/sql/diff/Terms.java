package grainline.sql.diff;

import grainline.sql.function.Functions;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Brings expressions that mean the same to one form. Each rule holds under three-valued logic. */
final class Terms {
  static final String TRUE = "BOOLEAN:true";
  private static final String NUMBER = "NUMBER:";
  private static final int LONG_LIST = 1000;
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*");
  private static final Pattern WHOLE = Pattern.compile(NUMBER + "-?\\d{1,9}");
  private static final Pattern TAKES_UNIT =
      Pattern.compile("(date|time).*(trunc|add|diff|part)|interval|extract");

  private static final Map<String, String> TYPES =
      Map.of(
          "int",
          "integer",
          "int4",
          "integer",
          "int8",
          "bigint",
          "varchar",
          "text",
          "string",
          "text",
          "bool",
          "boolean",
          "float8",
          "double",
          "double precision",
          "double");
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "substr",
          "substring",
          "len",
          "length",
          "ceiling",
          "ceil",
          "pow",
          "power",
          "countif",
          "count_if",
          "lcase",
          "lower",
          "ucase",
          "upper");

  private Terms() {}

  static Term constant(Scalar.Constant constant) {
    return Term.of(constant.kind().name() + ":" + constant.value());
  }

  /** Whether it is a call that gives another value each time, as {@code random()} does. */
  static boolean isDrawn(Scalar scalar) {
    return scalar instanceof Apply call
        && Functions.isVolatile(call.name())
        && !call.name().startsWith("<");
  }

  static Term apply(Apply apply, List<Term> given, Assumptions assumptions) {
    Dialect dialect = assumptions.dialect();
    List<Term> operands = assumptions.takesNumbers(apply.name()) ? numbers(given) : given;
    Term folded = dialect == Dialect.SNOWFLAKE ? respelled(apply, operands) : null;
    folded = folded != null ? folded : folded(apply.name(), operands);
    if (folded != null) {
      return folded;
    }
    return switch (apply.name()) {
      case "and", "or" -> chain(apply.name(), operands);
      case "not" -> not(operands.getFirst());
      case "=" ->
          operands.get(1).is(TRUE) && apply.argument(0).type().family() == DataType.Family.BOOLEAN
              ? operands.getFirst()
              : equality("=", apply, 1, operands, assumptions);
      case "<>" -> equality("<>", apply, 1, operands, assumptions);
      case "<=>", "*" -> Term.unordered(apply.name(), operands);
      case "+" ->
          assumptions.commutes(apply) ? Term.unordered("+", operands) : Term.of("+", operands);
      case "<", "<=" -> ordered(apply.name(), apply, operands, assumptions);
      case ">" -> ordered("<", apply, operands.reversed(), assumptions);
      case ">=" -> ordered("<=", apply, operands.reversed(), assumptions);
      case "between" ->
          chain(
              "and",
              List.of(
                  Term.of("<=" + partial(apply, dialect), operands.get(1), operands.get(0))
                      .doubted(!assumptions.isTotallyOrdered(apply)),
                  Term.of("<=" + partial(apply, dialect), operands.get(0), operands.get(2))
                      .doubted(!assumptions.isTotallyOrdered(apply))));
      case "in" -> among(apply, operands, assumptions);
      case "cast", "try_cast" ->
          Term.of(
              apply.name()
                  + " "
                  + (assumptions.hasSynonym(apply) ? type(apply.detail()) : apply.detail()),
              operands);
      default ->
          Term.of(
              (assumptions.hasSynonym(apply) ? name(apply.name()) : apply.name())
                  + (apply.detail().isEmpty() ? "" : " " + apply.detail())
                  + assumptions.spelling(apply),
              units(apply, operands));
    };
  }

  /** The operands of a function of numbers, where a sum's order means nothing. */
  static List<Term> numbers(List<Term> operands) {
    return operands.stream()
        .map(term -> term.is("+") && !term.unordered ? Term.unordered("+", term.operands) : term)
        .toList();
  }

  /** Compares the first argument with the one at {@code position}. */
  private static Term equality(
      String operator, Apply apply, int position, List<Term> operands, Assumptions assumptions) {
    Scalar left = apply.argument(0);
    Scalar right = apply.argument(position);
    return Term.unordered(
            operator + coercion(left, right), List.of(operands.getFirst(), operands.get(position)))
        .doubted(!assumptions.areInterchangeable(left, right));
  }

  static String type(String written) {
    return TYPES.getOrDefault(written, written);
  }

  /** Functions that Snowflake's manual gives as other spellings of an operator or a cast. */
  private static @Nullable Term respelled(Apply apply, List<Term> operands) {
    if (apply.is("concat") && operands.size() > 1) {
      return operands.stream().reduce((left, right) -> Term.of("||", left, right)).orElseThrow();
    }
    if (operands.size() != 1) {
      return null;
    }
    return switch (apply.name()) {
      case "to_date" -> Term.of("cast date", operands);
      case "year", "quarter", "month", "day" ->
          Term.of("extract", Term.of("unit " + TimeUnit.named(apply.name())), operands.getFirst());
      default -> null;
    };
  }

  /** Sums and products of small whole numbers, which every engine computes and types alike. */
  private static @Nullable Term folded(String operator, List<Term> operands) {
    if (operands.size() != 2
        || !ARITHMETIC.contains(operator)
        || !operands.stream().allMatch(operand -> WHOLE.matcher(operand.operator).matches())) {
      return null;
    }
    long left = Long.parseLong(operands.get(0).operator.substring(NUMBER.length()));
    long right = Long.parseLong(operands.get(1).operator.substring(NUMBER.length()));
    long value =
        switch (operator) {
          case "+" -> left + right;
          case "-" -> left - right;
          default -> left * right;
        };
    return Math.abs(value) <= Integer.MAX_VALUE ? Term.of(NUMBER + value) : null;
  }

  /** In these engines a NaN fails every comparison, so NOT cannot be moved into one. */
  static boolean hasUnorderedNan(Dialect dialect) {
    return dialect == Dialect.BIGQUERY || dialect == Dialect.TRINO || dialect == Dialect.ATHENA;
  }

  private static String partial(Apply comparison, Dialect dialect) {
    return hasUnorderedNan(dialect)
            && comparison.arguments().stream()
                .anyMatch(value -> value.type().family() == DataType.Family.FLOAT)
        ? " partial"
        : "";
  }

  /** IN as its equalities. A long list of literals is hashed once, as a set, to save the work. */
  private static Term among(Apply apply, List<Term> operands, Assumptions assumptions) {
    Term subject = operands.getFirst();
    List<Term> values = operands.subList(1, operands.size());
    if (values.size() > LONG_LIST
        && apply.arguments().stream().skip(1).allMatch(Scalar.Constant.class::isInstance)) {
      List<String> set = values.stream().map(value -> value.operator).sorted().distinct().toList();
      return Term.of("in " + Hasher.digest(set), subject);
    }
    List<Term> equalities = new ArrayList<>();
    for (int i = 1; i < operands.size(); i++) {
      equalities.add(equality("=", apply, i, operands, assumptions));
    }
    return chain("or", equalities);
  }

  /** Ranks start at 1, so {@code <= 1} and {@code < 2} both mean the first. */
  private static Term ordered(
      String plain, Apply apply, List<Term> operands, Assumptions assumptions) {
    String operator = plain + partial(apply, assumptions.dialect());
    Term low = operands.getFirst();
    return low.is("window")
            && low.operands.getFirst().operator.matches("(row_number|rank|dense_rank) .*")
            && operands.getLast().is(operator.equals("<") ? "NUMBER:2" : "NUMBER:1")
        ? isFirst(low)
        : Term.of(operator, operands).doubted(!assumptions.isTotallyOrdered(apply));
  }

  static Term isFirst(Term rank) {
    return Term.unordered("=", List.of(rank, Term.of("NUMBER:1")));
  }

  static String name(String function) {
    return SYNONYMS.getOrDefault(function, function);
  }

  /**
   * Marks a comparison whose sides can be equal without being the same value, as 1.0 and 1.000 are.
   * A literal is never merged with a column, so it needs no mark.
   */
  private static String coercion(Scalar left, Scalar right) {
    DataType first = left.type();
    DataType second = right.type();
    boolean same =
        !first.isKnown()
            || !second.isKnown()
            || kind(first).equals(kind(second))
            || left instanceof Scalar.Constant
            || right instanceof Scalar.Constant;
    return same ? "" : " coerced";
  }

  private static String kind(DataType type) {
    DataType.Family family = type.family();
    boolean padded = type instanceof DataType.Text text && text.padded();
    return family == DataType.Family.INTEGER || (family == DataType.Family.TEXT && !padded)
        ? family.name()
        : type(type.name());
  }

  /** A unit of time may be a word or a string, in any case and any of its spellings. */
  private static List<Term> units(Apply apply, List<Term> operands) {
    if (!TAKES_UNIT.matcher(apply.name()).matches()) {
      return operands;
    }
    List<Term> named = new ArrayList<>(operands);
    for (int i = 0; i < named.size(); i++) {
      TimeUnit unit =
          apply.argument(i) instanceof Scalar.Constant word && word.value().length() > 2
              ? TimeUnit.named(word.value().toLowerCase(Locale.ROOT))
              : null;
      if (unit != null
          && apply.argument(i) instanceof Scalar.Constant word
          && word.value().toLowerCase(Locale.ROOT).startsWith(unit.label())) {
        named.set(i, Term.of("unit " + unit));
      }
    }
    return named;
  }

  private static Term chain(String operator, List<Term> operands) {
    List<Term> flat = new ArrayList<>();
    for (Term operand : operands) {
      if (operand.is(operator)) {
        flat.addAll(operand.operands);
      } else if (!(operator.equals("and") && operand.is(TRUE))) {
        flat.add(operand);
      }
    }
    return flat.size() == 1
        ? flat.getFirst()
        : flat.isEmpty() && operator.equals("and") ? Term.of(TRUE) : Term.unordered(operator, flat);
  }

  /** A condition, with {@code 1 = 1} left out. */
  static Scalar withoutTruisms(Scalar condition) {
    return Scalars.and(
        Scalars.terms("and", condition).stream()
            .filter(
                term ->
                    !(term instanceof Apply test
                        && test.is("=")
                        && test.argument(0) instanceof Scalar.Constant value
                        && value.kind() == Expr.Literal.Kind.NUMBER
                        && value.equals(test.argument(1))))
            .toList());
  }

  private static Term not(Term term) {
    return switch (term.operator) {
      case "not" -> term.operands.getFirst();
      case "=", "= coerced" ->
          Term.unordered(term.operator.replace("=", "<>"), term.operands).doubted(term.doubted);
      case "<>", "<> coerced" ->
          Term.unordered(term.operator.replace("<>", "="), term.operands).doubted(term.doubted);
      case "<", "<=" ->
          term.doubted
              ? Term.of("not", term)
              : Term.of(term.is("<") ? "<=" : "<", term.operands.reversed());
      case "and", "or" ->
          chain(term.is("and") ? "or" : "and", term.operands.stream().map(Terms::not).toList());
      default -> Term.of("not", term);
    };
  }
}
