package grainline.sources.bi.powerquery;

import grainline.sources.bi.Workbook.Column;
import grainline.sources.bi.powerquery.Value.Closure;
import grainline.sources.bi.powerquery.Value.Items;
import grainline.sources.bi.powerquery.Value.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call of a function of {@code Table}, and what it does to columns and rows. */
final class Step {
  private final Reads reads;
  private final String function;
  private final List<Value> arguments;
  private final Rows input;
  private final Map<String, Value> made = new LinkedHashMap<>();

  /** Whether a column's name was computed, so that the step is not understood after all. */
  private boolean unnamed;

  private Step(Reads reads, String function, List<Value> arguments) {
    this.reads = reads;
    this.function = function;
    this.arguments = arguments;
    input =
        function.equals("Table.Combine")
            ? argument(0).asList().stream().map(reads::rows).reduce(Rows::and).orElse(Rows.OUTSIDE)
            : reads.rows(argument(0));
  }

  static Value apply(Reads reads, String function, List<Value> arguments) {
    Step step = new Step(reads, function, arguments);
    if (function.equals("Table.RowCount")) {
      return Scalar.UNKNOWN;
    }
    Rows result = step.ofColumns() ? step.input.with(step.made) : step.ofRows();
    return result == null || step.unnamed ? step.unknown() : result;
  }

  /** The steps that keep each row. */
  private boolean ofColumns() {
    switch (function.substring("Table.".length())) {
      case "Buffer", "StopFolding" -> {}
      case "RemoveColumns", "ReorderColumns" -> names(argument(1)).forEach(this::column);
      case "TransformColumnTypes" -> pairs(1).forEach(pair -> column(name(pair.getFirst())));
      case "RenameColumns" -> {
        pairs(1).forEach(pair -> made.put(name(pair.getFirst()), Scalar.UNKNOWN));
        pairs(1).forEach(pair -> made.put(name(pair.getLast()), column(name(pair.getFirst()))));
      }
      case "DuplicateColumn" -> made.put(name(argument(2)), column(name(argument(1))));
      case "AddColumn" -> made.put(name(argument(1)), computed(argument(2), new Value.Row(input)));
      case "AddIndexColumn" -> made.put(name(argument(1)), Scalar.computed(List.of(), function));
      case "TransformColumns", "ReplaceErrorValues" -> {
        for (List<Value> pair : pairs(1)) {
          String name = name(pair.getFirst());
          Value how = pair.get(Math.min(1, pair.size() - 1));
          made.put(name, changed(column(name), computed(how, column(name))));
        }
        // A third argument changes all the other columns.
        return !(argument(2) instanceof Closure given && !given.library());
      }
      case "ReplaceValue" -> {
        Value.Row row = new Value.Row(input);
        for (String name : names(argument(4))) {
          made.put(
              name, changed(column(name), computed(argument(1), row), computed(argument(2), row)));
        }
      }
      case "SplitColumn" ->
          names(argument(3)).forEach(name -> made.put(name, changed(column(name(argument(1))))));
      case "CombineColumns" -> made.put(name(argument(3)), changed(columns(input, argument(1))));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** The steps that choose, join or group rows, or list the columns anew. Null for any other. */
  private @Nullable Rows ofRows() {
    switch (function.substring("Table.".length())) {
      case "SelectColumns" -> {
        names(argument(1)).forEach(name -> made.put(name, column(name)));
        return new Rows(List.of(), made, input.whole());
      }
      case "Sort" -> {
        for (Value key : argument(1).asList()) {
          // A lone key may stand beside its direction, with no list around them.
          if (!(key instanceof Closure direction && direction.library())) {
            Value by = key.asList().stream().findFirst().orElse(Scalar.UNKNOWN);
            reads.sorting.addAll(reads.sources(column(name(by)), function));
          }
        }
        return input;
      }
      case "SelectRows" -> choose(computed(argument(1), new Value.Row(input)));
      case "Distinct" -> {
        choose(arguments.size() > 1 ? columns(input, argument(1)) : input);
        reads.choosing.addAll(reads.sorting);
      }
      case "Combine" -> {}
      case "Join", "NestedJoin" -> {
        Rows other = reads.rows(argument(2));
        choose(columns(input, argument(1)));
        choose(columns(other, argument(3)));
        if (function.equals("Table.Join")) {
          return input.and(other);
        }
        made.put(name(argument(4)), other);
      }
      case "ExpandTableColumn" -> {
        if (!(input.column(name(argument(1))) instanceof Rows nested)) {
          return null;
        }
        List<String> inner = names(argument(2));
        List<String> outer = arguments.size() > 3 ? names(argument(3)) : inner;
        made.put(name(argument(1)), Scalar.UNKNOWN);
        for (int i = 0; i < Math.min(inner.size(), outer.size()); i++) {
          made.put(outer.get(i), nested.column(inner.get(i)));
        }
      }
      case "Group" -> {
        names(argument(1)).forEach(name -> made.put(name, column(name)));
        made.values().forEach(this::choose);
        for (List<Value> pair : pairs(2)) {
          made.put(name(pair.getFirst()), computed(pair.get(Math.min(1, pair.size() - 1)), input));
        }
        return new Rows(List.of(), made, false);
      }
      default -> {
        return null;
      }
    }
    return input.with(made).reshaped();
  }

  /** Its result may have any column of any table that it is given, under the same name. */
  private Rows unknown() {
    Rows result = input.and(Rows.OUTSIDE);
    List<Column> known = new ArrayList<>(reads.sources(input, function));
    for (Value argument : arguments.stream().skip(1).toList()) {
      known.addAll(reads.sources(argument, function));
      result = argument instanceof Rows other ? result.and(other) : result;
    }
    if (!known.isEmpty()) {
      reads.unknownSteps.add(function);
    }
    return result;
  }

  private Value argument(int index) {
    return index < arguments.size() ? arguments.get(index) : Scalar.UNKNOWN;
  }

  private String name(Value value) {
    Optional<String> name = value.literal();
    unnamed |= name.isEmpty();
    return name.orElse("");
  }

  private List<String> names(Value value) {
    return value.asList().stream().map(this::name).toList();
  }

  /** Lists that each start with a column's name. One alone needs no list around it. */
  private List<List<Value>> pairs(int index) {
    List<Value> items = argument(index).asList();
    return items.stream().allMatch(Items.class::isInstance)
        ? items.stream().map(Value::asList).filter(pair -> !pair.isEmpty()).toList()
        : List.of(items);
  }

  private Value column(String name) {
    boolean optional =
        arguments.stream()
            .anyMatch(
                argument ->
                    argument instanceof Closure option
                        && option.written().matches("MissingField\\.(Ignore|UseNull)"));
    return name.isEmpty()
        ? Scalar.UNKNOWN
        : optional ? input.optionalColumn(name) : reads.require(input, name);
  }

  private Value columns(Rows table, Value names) {
    return new Items(
        names(names).stream()
            .filter(name -> !name.isEmpty())
            .map(name -> reads.require(table, name))
            .toList());
  }

  /** What a function gives for a row, a group or a value. Any other value stands for itself. */
  private Value computed(Value how, Value given) {
    if (!(how instanceof Closure closure)) {
      return how;
    }
    Value result = closure.body().apply(List.of(given));
    return result instanceof Rows
        ? result
        : Scalar.computed(reads.sources(result, function), closure.written());
  }

  private Value changed(Value... from) {
    StringBuilder formula = new StringBuilder(function);
    for (Value each : from) {
      if (each instanceof Scalar scalar) {
        formula.append(' ').append(scalar.literal().orElse(scalar.formula()));
      }
    }
    return Scalar.computed(
        reads.sources(new Items(List.of(from)), function), formula.toString().strip());
  }

  private void choose(Value value) {
    reads.choosing.addAll(reads.sources(value, function));
  }
}
