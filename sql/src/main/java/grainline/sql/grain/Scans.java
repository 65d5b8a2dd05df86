package grainline.sql.grain;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts of operators that read no other: tables, literal rows and table functions. */
final class Scans {
  private Scans() {}

  static Facts table(Deriver deriver, Plan.Scan scan) {
    Facts facts = deriver.unknown(List.of(), scan.label());
    List<Variable> variables = deriver.define(scan.columns(), facts);
    List<String> names = new ArrayList<>(variables.size());
    for (Variable variable : variables) {
      variable.scan = scan;
      names.add(variable.name);
    }
    facts.whole.addAll(variables);
    facts.row.getFirst().tables = Set.of(scan.table().id());
    stated(deriver, facts, names, variables, scan.table(), scan.label(), scan.span());
    Additivity.balances(scan, variables);
    // A name says less about the key than a join that is known to repeat the rows.
    if (scan.table().constraints().stream()
        .noneMatch(
            known -> known instanceof Constraint.Unique || known instanceof Constraint.Repeats)) {
      for (Variable variable : variables) {
        if (looksLikeKey(variable.name, scan.written())) {
          facts.addHeuristic(List.of(variable), facts.row);
        }
      }
    }
    return facts;
  }

  /** {@code id}, or {@code order_id} in a table such as {@code stg_shop__orders}. */
  private static boolean looksLikeKey(String column, String table) {
    int end = column.lastIndexOf('_');
    if (!Set.of("id", "sfid", "uuid", "key", "pk").contains(column.substring(end + 1))) {
      return false;
    }
    String thing = end < 0 ? "" : column.substring(0, end);
    return table.endsWith(thing)
        || table.endsWith(thing + "s")
        || table.endsWith(thing + "es")
        || (thing.endsWith("y") && table.endsWith(thing.substring(0, end - 1) + "ies"));
  }

  /** Takes in a table's constraints. One that names a column which is not there says nothing. */
  static void stated(
      Deriver deriver,
      Facts facts,
      List<String> names,
      List<Variable> variables,
      Table table,
      String label,
      Span span) {
    Map<String, Variable> byName = new HashMap<>();
    for (int i = names.size() - 1; i >= 0 && !table.constraints().isEmpty(); i--) {
      byName.put(names.get(i), variables.get(i));
    }
    Set<Variable> repeated = new HashSet<>();
    for (Constraint constraint : table.constraints()) {
      List<Variable> own = find(columns(constraint), byName);
      if (own == null) {
        continue;
      }
      Basis basis =
          constraint.strength() == Strength.ASSUMED
              ? Basis.unchecked(constraint.reason())
              : Basis.of(constraint.strength(), constraint.reason());
      switch (constraint) {
        case Constraint.Unique unique -> {
          boolean brief =
              label.isEmpty()
                  || (unique.reason().contains(label) && !unique.reason().contains("; "));
          String grain =
              own.isEmpty()
                  ? "at most one row"
                  : "one row per "
                      + own.stream()
                          .map(variable -> variable.name)
                          .collect(Collectors.joining(", "));
          facts.determine(
              own,
              facts.row,
              unique.strict() ? List.of() : own,
              new Basis(
                  unique.strength(),
                  brief ? basis.reasons() : List.of(label + " has " + grain),
                  unique.mayFail(),
                  unique.derivation().made()));
        }
        case Constraint.Probable probable -> facts.addHeuristic(own, facts.row);
        case Constraint.OneRun run -> {}
        case Constraint.Determines dependency ->
            facts.determine(
                own,
                dependency.dependents().stream().map(byName::get).filter(Objects::nonNull).toList(),
                basis);
        case Constraint.NotNull notNull -> facts.markNotNull(own.getFirst(), basis);
        case Constraint.Values values -> {
          Variable.Values before = own.getFirst().values;
          if (before == null || values.values().size() < before.values().size()) {
            own.getFirst().values = new Variable.Values(values.values(), basis);
          }
          if (values.values().size() == 1) {
            facts.determine(List.of(), own, own, basis);
          }
        }
        case Constraint.Period period -> own.getFirst().period = period;
        case Constraint.Covers covers -> own.getFirst().covers = covers;
        case Constraint.References references ->
            own.forEach(variable -> variable.references = references);
        case Constraint.DisjointWindows windows ->
            facts.validities.add(
                new Facts.Validity(
                    own.subList(2, own.size()),
                    own.get(0),
                    own.get(1),
                    windows.openEnd(),
                    facts.row.getFirst(),
                    basis));
        case Constraint.Repeats repeats -> {
          if (!isRuledOut(repeats, table)) {
            repeats(deriver, facts, repeats, byName, repeated, label, span);
          }
        }
        case Constraint.NotAdditive value ->
            own.getFirst().notAdditive =
                new Additivity.Mark(value.kind(), own.subList(1, own.size()), true, span);
      }
    }
  }

  /** A test of a key on which the copies would agree shows that there are none. */
  private static boolean isRuledOut(Constraint.Repeats repeats, Table table) {
    return table.constraints().stream()
        .anyMatch(
            each ->
                each instanceof Constraint.Unique key
                    && key.strength() != Strength.PROVED
                    && key.strength().atLeast(Strength.OBSERVED)
                    && !key.columns().isEmpty()
                    && repeats.agreeOn(key.columns())
                    && Collections.disjoint(key.columns(), repeats.across()));
  }

  private static List<String> columns(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Unique unique -> unique.columns();
      case Constraint.Probable probable -> probable.columns();
      case Constraint.OneRun run -> run.columns();
      case Constraint.Determines dependency -> dependency.columns();
      case Constraint.NotNull notNull -> List.of(notNull.column());
      case Constraint.Values values -> List.of(values.column());
      case Constraint.Period period -> List.of(period.column());
      case Constraint.Covers covers -> List.of(covers.column());
      case Constraint.References references -> references.columns();
      case Constraint.Repeats repeats -> repeats.columns();
      case Constraint.NotAdditive value ->
          Stream.concat(Stream.of(value.column()), value.across().stream()).toList();
      case Constraint.DisjointWindows windows ->
          Stream.concat(Stream.of(windows.from(), windows.to()), windows.partition().stream())
              .toList();
    };
  }

  private static @Nullable List<Variable> find(List<String> names, Map<String, Variable> byName) {
    List<Variable> found = new ArrayList<>(names.size());
    for (String name : names) {
      Variable variable = byName.get(name);
      if (variable == null) {
        return null;
      }
      found.add(variable);
    }
    return found;
  }

  /** Gives repeated columns a row id of their own, coarser than the table's. */
  static void repeats(
      Deriver deriver,
      Facts facts,
      Constraint.Repeats repeats,
      Map<String, Variable> byName,
      Set<Variable> repeated,
      String label,
      Span span) {
    Variable origin = deriver.rowId(label, facts);
    facts.determine(facts.row, origin);
    List<Variable> grain = Objects.requireNonNullElse(find(repeats.grain(), byName), List.of());
    List<Variable> across = Objects.requireNonNullElse(find(repeats.across(), byName), List.of());
    // These only settle whether a sum is safe. No key can follow: no column determines the origin.
    facts.determine(List.of(origin), grain, Basis.PROVED);
    if (!across.isEmpty()) {
      facts.determine(Facts.concat(List.of(origin), across), facts.row, Basis.PROVED);
    }
    for (Variable variable :
        Stream.concat(repeats.columns().stream(), repeats.companions().stream())
            .distinct()
            .map(byName::get)
            .filter(Objects::nonNull)
            .toList()) {
      List<BitSet> origins =
          new ArrayList<>(
              repeated.add(variable) ? List.of() : Objects.requireNonNull(variable.origins));
      origins.add(Variable.set(origin));
      variable.origins = origins;
    }
    String detail =
        grain.isEmpty()
            ? ""
            : "in "
                + label
                + " it is defined for each "
                + grain.stream()
                    .map(variable -> variable.name)
                    .collect(Collectors.joining(" and "));
    String each =
        across.isEmpty() || across.size() > 3
            ? repeats.reason()
            : across.stream().map(Scans::withUnit).collect(Collectors.joining(" and "));
    facts.repetitions.add(
        new Facts.Repetition(
            origin.id,
            origin.id + 1,
            facts.row,
            new Observation.Cause(
                repeats.risk(),
                repeats.strength() == Strength.ASSUMED ? Ground.STATED_KEY : Ground.STRUCTURE,
                each,
                detail,
                true,
                "",
                span)));
  }

  private static String withUnit(Variable variable) {
    return variable.period == null || variable.name.equals(variable.period.unit().label())
        ? variable.name
        : variable.name + " (" + variable.period.unit().label() + ")";
  }

  static Facts values(Deriver deriver, Plan.Values values) {
    Facts facts = deriver.unknown(List.of(), "");
    facts.inhabited = true;
    if (values.rows().size() == 1) {
      facts.determine(List.of(), facts.row, Basis.proved("it is a single row"));
      for (int i = 0; i < values.columns().size(); i++) {
        deriver.bind(
            values.columns().get(i),
            deriver.expressions.of(values.rows().getFirst().get(i), facts));
      }
      return facts;
    }
    List<Variable> variables = deriver.define(values.columns(), facts);
    for (int i = 0; i < variables.size(); i++) {
      Set<String> seen = new LinkedHashSet<>();
      boolean literal = variables.get(i).type.isKnown();
      for (List<Scalar> row : values.rows()) {
        String value =
            row.get(i) instanceof Scalar.Constant constant
                ? Expressions.comparable(constant)
                : null;
        literal &= value != null;
        seen.add(String.valueOf(value));
      }
      if (literal) {
        facts.markNotNull(variables.get(i), Basis.PROVED);
        variables.get(i).values = new Variable.Values(List.copyOf(seen), Basis.PROVED);
      }
      if (literal && seen.size() == values.rows().size()) {
        facts.determine(
            List.of(variables.get(i)), facts.row, Basis.proved("the listed values differ"));
      }
    }
    return facts;
  }

  static Facts expansion(Deriver deriver, Plan.Unnest expand) {
    Facts facts =
        deriver.unknown(
            expand.columns().stream().map(Plan.Assignment::column).toList(), expand.function());
    for (Column column : expand.ordinals()) {
      Variable ordinal = deriver.of(column, facts);
      facts.determine(
          List.of(ordinal),
          facts.row,
          List.of(ordinal),
          Basis.proved(column.name() + " numbers the rows of " + expand.function()));
      if (expand.numbered()) {
        facts.markNotNull(ordinal, Basis.PROVED);
      }
    }
    if (!expand.columns().isEmpty()) {
      Times.series(deriver, expand, deriver.of(expand.columns().getFirst().column(), facts), facts);
    }
    return facts;
  }
}
