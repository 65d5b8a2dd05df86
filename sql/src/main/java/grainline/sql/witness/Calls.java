package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.string;

import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.write.SqlBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes an operator or a function of one row for DuckDB, with the meaning that its dialect gives
 * it. Only the functions that are listed here are ever called, so the SQL can reach no file.
 */
record Calls(ValueWriter values) {
  /**
   * A function that DuckDB has: the kinds of its arguments, of which the first {@code least} are
   * needed.
   */
  private record Known(String name, Kind result, int least, List<Kind> arguments) {}

  private static final Set<String> COMPARISONS =
      Set.of("=", "<>", "<", "<=", ">", ">=", "<=>", "in", "between");
  private static final Set<String> CHOICES =
      Set.of("coalesce", "nullif", "greatest", "least", Scalar.Apply.GUESS);
  private static final Set<String> LOGIC = Set.of("and", "or", "not", "is true", "is false");
  private static final Map<String, Known> KNOWN = new HashMap<>();

  static {
    known("lower upper md5 sha1 sha256 reverse", Kind.TEXT, 1, Kind.TEXT);
    known("trim ltrim rtrim", Kind.TEXT, 1, Kind.TEXT, Kind.TEXT);
    known("replace", Kind.TEXT, 3, Kind.TEXT, Kind.TEXT, Kind.TEXT);
    known("substring", Kind.TEXT, 2, Kind.TEXT, Kind.NUMBER, Kind.NUMBER);
    known("left right", Kind.TEXT, 2, Kind.TEXT, Kind.NUMBER);
    known("split_part", Kind.TEXT, 3, Kind.TEXT, Kind.TEXT, Kind.NUMBER);
    known("length", Kind.NUMBER, 1, Kind.TEXT);
    known("starts_with ends_with", Kind.BOOLEAN, 2, Kind.TEXT, Kind.TEXT);
    known("abs ceil floor sign", Kind.NUMBER, 1, Kind.NUMBER);
    known("round", Kind.NUMBER, 1, Kind.NUMBER, Kind.NUMBER);
    known("power", Kind.NUMBER, 2, Kind.NUMBER, Kind.NUMBER);
    for (String name : List.of("split", "string_split", "string_to_array")) {
      KNOWN.put(name, new Known("string_split", Kind.LIST, 2, List.of(Kind.TEXT, Kind.TEXT)));
    }
  }

  private static void known(String names, Kind result, int least, Kind... arguments) {
    Functions.words(names)
        .forEach(name -> KNOWN.put(name, new Known(name, result, least, List.of(arguments))));
  }

  static boolean compares(Scalar.Apply call) {
    return COMPARISONS.contains(call.name()) || call.is("nullif");
  }

  static boolean joinsText(Scalar.Apply call) {
    return call.is("||") || call.is("concat") || call.is("concat_ws");
  }

  /** The arguments whose values its own follows. */
  static List<Scalar> carried(Scalar.Apply call) {
    List<Scalar> arguments = call.arguments();
    if (call.is("case")) {
      return IntStream.range(0, arguments.size())
          .filter(i -> i % 2 == 1 || i == arguments.size() - 1)
          .mapToObj(arguments::get)
          .toList();
    }
    if (CHOICES.contains(call.name()) || call.is(Scalar.Apply.EACH)) {
      return arguments;
    }
    return (Kind.of(call.type()) == Kind.BOOLEAN && !call.isCast())
            || Times.givesNumber(call)
            || call.is("length")
        ? List.of()
        : arguments.stream()
            .filter(
                each ->
                    !Scalars.columns(each).isEmpty()
                        && !(each instanceof Scalar.Apply span && span.is("interval")))
            .limit(1)
            .toList();
  }

  /** The kind that an argument must have, or ANY. */
  static Kind argument(Scalar.Apply call, int position, Dialect dialect) {
    Known known = KNOWN.get(Functions.of(call.name(), dialect).canonical());
    if (known != null) {
      return position < known.arguments().size() ? known.arguments().get(position) : Kind.ANY;
    }
    if (LOGIC.contains(call.name())
        || (call.is("case") && position % 2 == 0 && position < call.arguments().size() - 1)) {
      return Kind.BOOLEAN;
    }
    return switch (call.name()) {
      case "*", "/", "%", "safe_divide", "div0" -> Kind.NUMBER;
      case "like", "ilike", "like any", "ilike any" -> Kind.TEXT;
      default -> Times.argument(call, position);
    };
  }

  Typed write(Scalar.Apply call) {
    Optional<Typed> time = new Times(values).write(call);
    if (time.isPresent()) {
      return time.get();
    }
    if (call.is(Scalar.Apply.OPAQUE)) {
      throw new NoWitness("a part of its SQL is not understood");
    }
    if (call.name().matches("i?like (any|all)")
        && call.arguments().stream().skip(1).allMatch(each -> Literals.of(each) != null)) {
      return eachPattern(call);
    }
    String name = Functions.of(call.name(), values.dialect()).canonical();
    List<Typed> arguments = values.write(call.arguments());
    if (COMPARISONS.contains(name)) {
      return new Typed(operator(name, Typed.all(arguments, Typed.common(arguments))), Kind.BOOLEAN);
    }
    if (LOGIC.contains(name)) {
      return new Typed(operator(name, Typed.all(arguments, Kind.BOOLEAN)), Kind.BOOLEAN);
    }
    if (CHOICES.contains(name)) {
      return choice(name, arguments);
    }
    if (countsFromZeroToo(name) && arguments.size() > 1) {
      int place = name.equals("substring") ? 1 : arguments.size() - 1;
      Expr position = call("nullif", arguments.get(place).as(Kind.NUMBER), number(0));
      Expr given = not(isNull(arguments.get(place).sql()));
      arguments = new ArrayList<>(arguments);
      arguments.set(
          place,
          new Typed(SqlBuilder.when(given, call("coalesce", position, number(1))), Kind.NUMBER));
    }
    return write(call, name, arguments);
  }

  /** Whether a position of 0 means the first, which in DuckDB it does not. */
  private boolean countsFromZeroToo(String name) {
    return name.equals("substring")
        ? isOneOf(Dialect.SNOWFLAKE, Dialect.BIGQUERY, Dialect.SPARK, Dialect.DATABRICKS)
        : name.equals("split_part") && isOneOf(Dialect.SNOWFLAKE);
  }

  private Typed write(Scalar.Apply call, String name, List<Typed> arguments) {
    Known known = KNOWN.get(name);
    if (known != null
        && call.detail().isEmpty()
        && arguments.size() >= known.least()
        && arguments.size() <= known.arguments().size()) {
      return new Typed(
          Expr.Call.plain(
              known.name(),
              IntStream.range(0, arguments.size())
                  .mapToObj(
                      i ->
                          i > 0
                                  && known.arguments().get(i) == Kind.NUMBER
                                  && !known.name().equals("power")
                              ? cast(arguments.get(i).as(Kind.NUMBER), "integer")
                              : arguments.get(i).as(known.arguments().get(i)))
                  .toList(),
              Span.NONE),
          known.result());
    }
    return switch (name) {
      case "is null" -> new Typed(isNull(arguments.getFirst().sql()), Kind.BOOLEAN);
      case "like", "ilike" ->
          new Typed(operator(name, Typed.all(arguments, Kind.TEXT)), Kind.BOOLEAN);
      case "case" -> choose(arguments);
      case "cast", "try_cast" -> convert(call, arguments.getFirst());
      case "+", "-", "*", "%", "unary -" ->
          new Typed(operator(name, Typed.all(arguments, Kind.NUMBER)), Kind.NUMBER);
      case "/", "safe_divide", "div0" -> divide(call, Typed.all(arguments, Kind.NUMBER));
      case "||", "concat", "concat_ws" -> concatenate(name, Typed.all(arguments, Kind.TEXT));
      case "row", "struct" ->
          new Typed(
              Expr.Call.plain(
                  "concat_ws",
                  Stream.concat(
                          Stream.of(string(","), string("")),
                          Typed.all(arguments, Kind.TEXT).stream())
                      .toList(),
                  Span.NONE),
              Kind.TEXT);
      case "array" ->
          new Typed(
              cast(operator(name, Typed.all(arguments, Kind.TEXT)), Kind.LIST.type), Kind.LIST);
      case "=>" -> arguments.getFirst();
      default -> unknown(call, arguments);
    };
  }

  private Typed eachPattern(Scalar.Apply call) {
    String[] words = call.name().split(" ", 2);
    return call.arguments().stream()
        .skip(1)
        .map(pattern -> Scalar.Apply.of(words[0], call.argument(0), pattern))
        .reduce((one, other) -> Scalar.Apply.of(words[1].equals("any") ? "or" : "and", one, other))
        .map(this::write)
        .orElseThrow(() -> new NoWitness("a list of patterns is empty"));
  }

  /** Where a dialect's GREATEST is NULL with any NULL, DuckDB's skips them. */
  private Typed choice(String name, List<Typed> arguments) {
    Kind kind = Typed.common(arguments);
    List<Expr> all = Typed.all(arguments, kind);
    if (name.equals(Scalar.Apply.GUESS)) {
      values.assume("a name that several tables could have is the first one's");
      return arguments.getFirst();
    }
    Expr chosen = Expr.Call.plain(name, all, Span.NONE);
    boolean strict = name.equals("greatest") || name.equals("least");
    return new Typed(
        strict && isOneOf(Dialect.SNOWFLAKE, Dialect.BIGQUERY, Dialect.TRINO, Dialect.ATHENA)
            ? SqlBuilder.when(SqlBuilder.filled(all), chosen)
            : chosen,
        kind);
  }

  private boolean isOneOf(Dialect... dialects) {
    return List.of(dialects).contains(values.dialect());
  }

  private static Typed choose(List<Typed> parts) {
    Kind kind =
        Typed.common(
            IntStream.range(0, parts.size())
                .filter(i -> i % 2 == 1 || i == parts.size() - 1)
                .mapToObj(parts::get)
                .toList());
    List<Expr.When> arms =
        IntStream.range(0, parts.size() / 2)
            .mapToObj(
                i ->
                    new Expr.When(parts.get(2 * i).as(Kind.BOOLEAN), parts.get(2 * i + 1).as(kind)))
            .toList();
    return new Typed(new Expr.Case(null, arms, parts.getLast().as(kind), Span.NONE), kind);
  }

  private Typed convert(Scalar.Apply call, Typed value) {
    Kind kind = Kind.of(call.type());
    if (call.type() instanceof DataType.Decimal decimal && decimal.precision() > 0) {
      return new Typed(call("round", value.as(kind), number(decimal.scale())), kind);
    }
    if (call.type().family() != DataType.Family.INTEGER) {
      return kind == Kind.ANY ? value : new Typed(value.as(kind), kind);
    }
    // DuckDB rounds half of a float to even, and every quotient is a float here.
    Expr number =
        isOneOf(Dialect.DUCKDB, Dialect.SPARK, Dialect.DATABRICKS)
            ? value.as(kind)
            : call("round", value.as(kind));
    return new Typed(
        new Expr.Cast(
            isOneOf(Dialect.SPARK, Dialect.DATABRICKS) ? call("trunc", number) : number,
            kind.type,
            true,
            Span.NONE),
        kind);
  }

  /** Some engines divide two integers to an integer. */
  private Typed divide(Scalar.Apply call, List<Expr> numbers) {
    Expr quotient = infix(numbers.getFirst(), "/", call("nullif", numbers.getLast(), number(0)));
    if (call.is("div0")) {
      return new Typed(
          new Expr.Case(
              null,
              List.of(new Expr.When(infix(numbers.getLast(), "=", number(0)), number(0))),
              quotient,
              Span.NONE),
          Kind.NUMBER);
    }
    if (call.is("/") && !isOneOf(Dialect.SPARK)) {
      quotient = guarded(quotient, numbers);
    }
    if (!call.is("/")
        || !isOneOf(Dialect.POSTGRES, Dialect.REDSHIFT, Dialect.TRINO, Dialect.ATHENA)
        || call.arguments().stream()
            .anyMatch(each -> each.type().isKnown() && !(each.type() instanceof DataType.Int))) {
      return new Typed(quotient, Kind.NUMBER);
    }
    if (call.arguments().stream().allMatch(each -> each.type().isKnown())) {
      return new Typed(call("trunc", quotient), Kind.NUMBER);
    }
    values.assume("a column of unknown type that is divided is no integer");
    return new Typed(quotient, Kind.NUMBER);
  }

  /** A search goes on past a division by zero. Its result is checked for one afterwards. */
  private Expr guarded(Expr quotient, List<Expr> numbers) {
    values.plans.shared.divides = true;
    if (!values.plans.shared.failsOnZero) {
      return quotient;
    }
    Expr fails =
        infix(not(isNull(numbers.getFirst())), "and", infix(numbers.getLast(), "=", number(0)));
    // A cast fails in place of error(), which DuckDB does not take in the order of a window.
    Expr failure = cast(call("concat", string("by "), numbers.getLast()), "double");
    return new Expr.Case(null, List.of(new Expr.When(fails, failure)), quotient, Span.NONE);
  }

  /** DuckDB's CONCAT skips NULLs, as PostgreSQL's does. Most others give NULL. */
  private Typed concatenate(String name, List<Expr> texts) {
    boolean skips =
        name.equals("concat_ws")
            ? !isOneOf(Dialect.SNOWFLAKE)
            : name.equals("concat") && isOneOf(Dialect.DUCKDB, Dialect.POSTGRES);
    Expr joined = Expr.Call.plain(name.equals("||") ? "concat" : name, texts, Span.NONE);
    return new Typed(skips ? joined : SqlBuilder.when(SqlBuilder.filled(texts), joined), Kind.TEXT);
  }

  /**
   * Any other function is taken as a fixed one: it gives its first column back, or as a test, that
   * it has one.
   */
  private Typed unknown(Scalar.Apply call, List<Typed> arguments) {
    Kind kind = Kind.of(call.type());
    String name =
        call.is("field") || call.name().startsWith("[") ? "a field or an element" : call.name();
    Optional<Typed> given =
        IntStream.range(0, arguments.size())
            .filter(i -> !Scalars.columns(call.argument(i)).isEmpty())
            .mapToObj(arguments::get)
            .findFirst()
            .or(() -> arguments.stream().findFirst());
    if (given.isEmpty()) {
      values.assume(name + " is constant");
      return new Typed(number(1), Kind.NUMBER);
    }
    if (kind == Kind.BOOLEAN
        || (call.name()
                .matches(".*(like|contains|regexp|similar|within|intersects| any| all).*|~.*")
            && !call.name().matches(".*(extract|replace|substr|count).*"))) {
      values.assume(name + " holds of any value");
      return new Typed(not(isNull(given.get().sql())), Kind.BOOLEAN);
    }
    values.assume(name + " gives its argument unchanged");
    Typed value = given.get();
    return call.name().startsWith("[") && value.kind() == Kind.LIST
        ? new Typed(value.as(Kind.TEXT), Kind.TEXT)
        : value;
  }
}
