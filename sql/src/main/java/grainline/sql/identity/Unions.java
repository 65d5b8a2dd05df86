package grainline.sql.identity;

import grainline.core.Phrases;
import grainline.sql.identity.Value.Kind;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.step.StepText;
import grainline.sql.syntax.Query;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A union's rows are told apart by what identifies those of each arm, and by the arms' tags. */
final class Unions {
  private final Walker walker;
  private final Plan.SetOperation union;
  private final List<Rows> arms = new ArrayList<>();
  private final List<List<Value>> values = new ArrayList<>();

  Unions(Walker walker, Plan.SetOperation union) {
    this.walker = walker;
    this.union = union;
    for (Plan.Arm arm : union.arms()) {
      arms.add(walker.rows(arm.plan()));
      values.add(walker.expressions.of(arm.values(), arms.getLast()));
    }
  }

  Rows rows() {
    if (union.kind() != Query.Combine.Kind.UNION) {
      for (int i = 0; i < union.columns().size(); i++) {
        walker.expressions.bind(union.columns().get(i), values.getFirst().get(i));
      }
      return arms.getFirst();
    }
    List<Value> outputs =
        IntStream.range(0, union.columns().size()).mapToObj(this::output).toList();
    for (int i = 0; i < outputs.size(); i++) {
      pack(i, outputs);
    }
    Set<Integer> positions = new TreeSet<>();
    Set<String> unknown = new LinkedHashSet<>();
    List<List<Value>> unknownArms = new ArrayList<>();
    Rows rows = new Rows(List.of()).presuming(Premise.Kind.UNION, "");
    for (int arm = 0; arm < arms.size(); arm++) {
      List<Value> own = values.get(arm);
      List<Value> given = positions.stream().map(own::get).toList();
      Set<Value> known = walker.dependencies.closure(given);
      List<Value> missing =
          walker.visibleKey(arms.get(arm), own).key().stream()
              .filter(part -> !known.contains(part))
              .toList();
      missing.stream().filter(own::contains).forEach(part -> positions.add(own.indexOf(part)));
      if (!own.containsAll(missing)) {
        unknownArms.add(own);
        unknown.add(StepText.subject(union.arms().get(arm).plan()));
      }
      rows = rows.presuming(arms.get(arm).premises());
    }
    // The arms of a union are most often of one grain, so a few take it from the rest. An arm that
    // leaves those columns NULL does not.
    boolean blank =
        unknownArms.stream()
            .flatMap(arm -> positions.stream().map(arm::get))
            .anyMatch(Unions::isBlank);
    if (2 * unknownArms.size() < arms.size() && !positions.isEmpty() && !blank) {
      unknown.clear();
    }
    tag().ifPresent(positions::add);
    List<Value> key = positions.stream().map(outputs::get).toList();
    if (!unknown.isEmpty()) {
      key =
          List.of(
              walker.expressions.add(
                  new Value(
                      Kind.ROW,
                      "the union of "
                          + Phrases.some(
                              union.arms().stream()
                                  .map(arm -> StepText.subject(arm.plan()))
                                  .distinct()
                                  .toList(),
                              3))));
      key.getFirst().named = unknown.stream().noneMatch(name -> name.contains(Placeholder.UNKNOWN));
    }
    walker.dependencies.addKey(key, outputs);
    return unknown.isEmpty() || union.all()
        ? rows.withKey(key)
        : Narrowing.group(
            outputs, new Rows(positions.stream().map(outputs::get).toList()), walker.dependencies);
  }

  private static boolean isBlank(Value value) {
    return value.sparse || (value.literal != null && value.literal.isNull());
  }

  private List<Value> column(int position) {
    return values.stream().map(arm -> arm.get(position)).toList();
  }

  private Value output(int position) {
    Column column = union.columns().get(position);
    boolean packed = column(position).stream().allMatch(Value::isSurrogate);
    Value output =
        walker.expressions.add(new Value(packed ? Kind.PACKED : Kind.COLUMN, column.name()));
    if (column(position).stream().map(Value::period).distinct().count() == 1) {
      output.unit = column(position).getFirst().period();
    }
    // The arms may start their periods on different days, unless each cuts its values down.
    if (column(position).stream().anyMatch(value -> !value.is(Kind.TRUNCATED))
        && output.unit != null) {
      output.unit = output.unit.days() > 1 ? TimeUnit.DAY : output.unit;
    }
    output.named = true;
    output.sparse = column(position).stream().anyMatch(Unions::isBlank);
    output.hashed = packed;
    walker.expressions.bind(column, output);
    return output;
  }

  /** A surrogate key whose parts are columns of every arm is packed from those of the union. */
  private void pack(int position, List<Value> outputs) {
    Set<Integer> parts = new TreeSet<>();
    Value output = outputs.get(position);
    for (int arm = 0; arm < arms.size() && output.is(Kind.PACKED); arm++) {
      List<Value> own = values.get(arm);
      Surrogates.parts(own.get(position), own::contains)
          .forEach(part -> parts.add(own.indexOf(part)));
    }
    // Each arm may pack a literal of its own, which the tag stands for.
    tag().filter(tag -> !parts.isEmpty() && tag != position).ifPresent(parts::add);
    if (!parts.isEmpty()
        && !parts.contains(-1)
        && parts.stream()
            .noneMatch(part -> outputs.get(part).is(Kind.PACKED) && part >= position)) {
      output.operator = "md5";
      output.inexact = true;
      output.arguments = parts.stream().map(outputs::get).toList();
      walker.dependencies.add(List.of(output), output.arguments);
      walker.dependencies.add(output.arguments, List.of(output));
    }
  }

  /** The column that has a literal in the most arms, if that tells some of them apart. */
  private Optional<Integer> tag() {
    return IntStream.range(0, union.columns().size())
        .boxed()
        .filter(position -> tags(position) > 1)
        .max(Comparator.comparingLong(this::tags).thenComparing(Comparator.reverseOrder()));
  }

  private long tags(int position) {
    return column(position).stream()
        .map(value -> value.literal)
        .filter(literal -> literal != null && !literal.isNull())
        .distinct()
        .count();
  }
}
