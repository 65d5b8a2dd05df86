package grainline.sql.identity;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.identity.Value.Kind;
import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SetFunctions;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives each column and expression of a query its {@link Value}. */
final class Expressions {
  /** The operator of a value that is the date of its argument. */
  static final String DAY = "<day>";

  private static final Set<String> CONVERSIONS =
      Set.of(
          "cast",
          "try_cast",
          "lower",
          "upper",
          "trim",
          "to_varchar",
          "to_char",
          "to_utf8",
          "hash",
          "to_json_string",
          "struct",
          "row");
  private static final Set<String> SHIFTS =
      Set.of(
          "+", "-", "dateadd", "date_add", "date_sub", "timestampadd", "timestamp_add", "nullif");

  private record Shape(String operator, String detail, List<Value> arguments) {}

  private final Dialect dialect;
  private final Dependencies dependencies;
  private final Map<Column, Value> columns = new HashMap<>();
  private final Map<Shape, Value> computed = new HashMap<>();
  private final Map<Scalar.Constant, Value> literals = new HashMap<>();
  private final Map<Value, Value> equated = new HashMap<>();
  private final List<Value> values = new ArrayList<>();

  /** The values that were computed before the last outer join. */
  private final Set<Value> stale = new HashSet<>();

  Expressions(Dialect dialect, Dependencies dependencies) {
    this.dialect = dialect;
    this.dependencies = dependencies;
  }

  Value add(Value value) {
    values.add(value);
    return value;
  }

  /** How many values there are. Those of one input of a join lie between two such counts. */
  int count() {
    return values.size();
  }

  List<Value> between(int first, int end) {
    return List.copyOf(values.subList(first, end));
  }

  /** Notes that an outer join may make these NULL, where their formulas would not. */
  void pad(List<Value> padded) {
    padded.forEach(value -> value.paddings++);
    stale.addAll(computed.values());
  }

  void noteEqual(Value one, Value other) {
    equated.put(other, equated.getOrDefault(one, one));
  }

  Value define(Column column) {
    Value value = add(Value.column(column.name()));
    bind(column, value);
    return value;
  }

  void bind(Column column, Value value) {
    Value held = value;
    if (value.is(Kind.CONSTANT)) {
      held = add(Value.column(column.name()));
      held.literal = value.literal;
      dependencies.add(List.of(), List.of(held));
    }
    if (held.unit == null && column.type().family() == DataType.Family.DATE) {
      held.unit = TimeUnit.DAY;
    }
    // The binder calls a grouping's expressions "key", and a computed value keeps its input's name.
    boolean unnamed = column.name().equals("key") && !held.isSurrogate() && !held.is(Kind.COLUMN);
    if (!unnamed && !held.is(Kind.ELEMENT) && (!held.named || !Role.isGeneric(column.name()))) {
      held.name = column.name();
      held.named = true;
    }
    columns.put(column, held);
  }

  /**
   * Walks a lateral query with copies of the outer columns that it reads. What it tests or selects
   * holds only where it has a row, and so says nothing of the columns themselves.
   */
  Rows correlated(List<Column> outer, Supplier<Rows> walk) {
    Map<Column, Value> originals = new HashMap<>();
    for (Column column : Set.copyOf(outer)) {
      Value original = of(column);
      Value copy = add(Value.column(original.name));
      copy.unit = original.period();
      dependencies.add(original, copy);
      originals.put(column, original);
      columns.put(column, copy);
    }
    Rows rows = walk.get();
    columns.putAll(originals);
    return rows;
  }

  Value of(Column column) {
    Value known = columns.get(column);
    return known == null ? define(column) : known;
  }

  List<Value> of(List<? extends Scalar> scalars, Rows rows) {
    return scalars.stream().map(scalar -> of(scalar, rows)).toList();
  }

  Value of(Scalar scalar, Rows rows) {
    return switch (scalar) {
      case Scalar.Ref ref -> of(ref.column());
      case Scalar.Constant constant -> literal(constant);
      case Scalar.Aggregate call -> window(call, rows);
      case Scalar.Subquery subquery -> {
        Value value = add(new Value(Kind.COMPUTED, "a subquery"));
        dependencies.add(Scalars.columns(subquery).stream().map(this::of).toList(), List.of(value));
        yield value;
      }
      case Scalar.Apply apply -> apply(apply, rows);
    };
  }

  private Value literal(Scalar.Constant constant) {
    return literals.computeIfAbsent(
        constant,
        key -> {
          Value value = new Value(Kind.CONSTANT, constant.value());
          value.literal = constant;
          return value;
        });
  }

  private Value window(Scalar.Aggregate call, Rows rows) {
    List<Value> arguments = of(call.arguments(), rows);
    Value value = add(new Value(Kind.WINDOW, call.name()));
    value.operator = call.name();
    value.arguments = arguments;
    value.partition = of(Objects.requireNonNullElse(call.partition(), List.<Scalar>of()), rows);
    value.order = of(call.ordering(), rows);
    value.over = rows.key();
    dependencies.add(rows.key(), List.of(value));
    if (Functions.of(call.name(), dialect).is(Trait.RANKS)) {
      List<Value> place = Stream.concat(value.partition.stream(), Stream.of(value)).toList();
      dependencies.add(place, call.name().equals("row_number") ? rows.key() : value.order);
    } else if (value.order.isEmpty() || call.name().endsWith("_value")) {
      dependencies.add(value.partition, List.of(value));
    }
    return value;
  }

  private Value apply(Scalar.Apply apply, Rows rows) {
    List<Value> arguments = of(apply.arguments(), rows);
    Shape shape = new Shape(apply.name(), apply.detail() + apply.spelling(), arguments);
    Value earlier = computed.get(shape);
    if (earlier != null && !stale.contains(earlier)) {
      return earlier;
    }
    SqlFunction function = Functions.of(apply.name(), dialect);
    List<Value> inputs = arguments.stream().filter(each -> !each.is(Kind.CONSTANT)).toList();
    boolean varies = Functions.isVolatile(apply.name()) || apply.name().startsWith("<");
    Value value = add(create(apply, function, arguments, inputs));
    dependencies.add(varies && !apply.is(Scalar.Apply.GUESS) ? rows.key() : inputs, List.of(value));
    if (!varies && SetFunctions.possibleIn(apply, dialect).isEmpty()) {
      computed.put(shape, value);
    }
    if (earlier != null) {
      dependencies.equate(earlier, value);
    }
    if (value.is(Kind.PACKED)
        || keepsApart(apply, inputs.stream().filter(each -> !each.is(Kind.RUN_TIME)).toList())) {
      dependencies.add(List.of(value), inputs);
    }
    if (apply.is(Scalar.Apply.GUESS)) {
      dependencies.add(List.of(value), inputs);
    }
    if (apply.is("coalesce") && inputs.size() > 1 && keepsApart(apply, inputs)) {
      inputs.forEach(input -> dependencies.add(input, value));
    }
    value.hashed =
        apply.is("coalesce") && !inputs.isEmpty() && inputs.stream().allMatch(Value::isHash);
    value.packedPer = value.is(Kind.PACKED) ? rows.key() : null;
    return value;
  }

  private Value create(
      Scalar.Apply apply, SqlFunction function, List<Value> arguments, List<Value> inputs) {
    TimeUnit named =
        arguments.stream()
            .filter(argument -> argument.is(Kind.CONSTANT))
            .map(argument -> TimeUnit.named(argument.name.toLowerCase(Locale.ROOT)))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    boolean toDate =
        apply.is("date")
            || apply.is("to_date")
            || (apply.isCast() && apply.type().family() == DataType.Family.DATE);
    boolean extracts = apply.is("extract") || apply.is("date_part");
    TimeUnit unit = null;
    Kind kind = Kind.COMPUTED;
    boolean plain =
        !Functions.isVolatile(apply.name())
            && !apply.name().startsWith("<")
            && SetFunctions.possibleIn(apply, dialect).isEmpty();
    if (plain && inputs.stream().allMatch(input -> input.is(Kind.RUN_TIME))) {
      kind =
          inputs.isEmpty() && !arguments.isEmpty() && !function.is(Trait.STABLE)
              ? Kind.CONSTANT
              : Kind.RUN_TIME;
      unit = toDate ? TimeUnit.DAY : null;
    } else if (inputs.size() == 1 && toDate) {
      kind = Kind.TRUNCATED;
      unit = TimeUnit.DAY;
    } else if (inputs.size() == 1 && (function.is(Trait.TRUNCATES) || apply.is("last_day"))) {
      unit = named == null && apply.is("last_day") ? TimeUnit.MONTH : named;
      kind = unit == null ? Kind.COMPUTED : Kind.TRUNCATED;
    } else if (inputs.size() == 1
        && (apply.is("day") || apply.is("dayofmonth") || (extracts && named == TimeUnit.DAY))) {
      kind = Kind.DAY_OF_MONTH;
    } else if (packs(apply, function, inputs)) {
      kind = Kind.PACKED;
    }
    Value value = new Value(kind, inputs.isEmpty() ? apply.name() : inputs.getFirst().name);
    value.operator = toDate && arguments.size() == 1 ? DAY : apply.name();
    if (kind == Kind.CONSTANT) {
      List<String> texts =
          arguments.stream().map(each -> each.literal == null ? "" : each.literal.value()).toList();
      value.literal =
          apply.isCast() ? arguments.getFirst().literal : Scalar.Constant.of(apply.name() + texts);
    }
    value.arguments = unit != null || kind == Kind.DAY_OF_MONTH ? inputs : arguments;
    TimeUnit own = kind != Kind.TRUNCATED ? null : inputs.getFirst().period();
    value.unit = unit != null && own != null && unit.determines(own) ? own : unit;
    return value;
  }

  private static boolean packs(Scalar.Apply apply, SqlFunction function, List<Value> inputs) {
    return !inputs.isEmpty()
        && (function.is(Trait.HASH)
            || function.is(Trait.ENCODES)
            || function.is(Trait.JOINS_TEXT)
            || CONVERSIONS.contains(apply.name())
            || (inputs.size() == 1 && Set.of("coalesce", "ifnull", "nvl").contains(apply.name())));
  }

  /** Whether rows that differ in the inputs most likely differ in the result. */
  private boolean keepsApart(Scalar.Apply apply, List<Value> inputs) {
    if (inputs.size() != 1) {
      // The two sides of a full join's key are merged so.
      return apply.is("coalesce")
          && (inputs.stream().map(each -> equated.getOrDefault(each, each)).distinct().count() == 1
              || inputs.stream().map(each -> each.name).distinct().count() == 1);
    }
    Value input = inputs.getFirst();
    boolean toDate = apply.isCast() || apply.is("date") || apply.is("to_date");
    return SHIFTS.contains(apply.name())
        || apply.is("interval")
        || apply.is(Scalar.Apply.GUESS)
        || (toDate && (Role.of(input) == Role.PERIOD || SHIFTS.contains(input.operator)));
  }
}
