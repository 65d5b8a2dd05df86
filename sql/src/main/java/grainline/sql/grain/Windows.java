package grainline.sql.grain;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Risk;
import grainline.sql.syntax.Frame;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Window functions. */
final class Windows {

  private Windows() {}

  static Variable derive(Deriver deriver, Scalar.Aggregate call, Facts facts) {
    List<Variable> arguments = deriver.expressions.of(call.arguments(), facts);
    List<Variable> partition =
        deriver.expressions.of(Objects.requireNonNullElse(call.partition(), List.of()), facts);
    List<Variable> order = deriver.expressions.of(call.ordering(), facts);
    new AggregateCheck(deriver, call, partition, facts).check(arguments);
    Variable variable = deriver.variable(call.name(), facts);
    variable.type = call.type();
    variable.counts = call.name().equals("count");
    variable.tables = variable.counts ? Variable.tables(facts.row) : Set.of();
    variable.shifted =
        Set.of("lag", "lead").contains(call.name()) && !arguments.isEmpty()
            ? arguments.getFirst()
            : null;
    variable.origins = List.of(Variable.set(facts.row));
    facts.determine(facts.row, variable);
    List<Variable> place = Facts.concat(partition, List.of(variable));
    String over =
        partition.isEmpty()
            ? ""
            : " for each "
                + partition.stream().map(key -> key.name).collect(Collectors.joining(", "));
    Basis key =
        deriver.has(call, Trait.RANKS) ? facts.proof(partition, facts.row, facts.notNull) : null;
    if (key != null && !key.mayFail()) {
      deriver.observe(
          new Observation.OneRowEach(
              key.strength(), String.join("; ", key.reasons()), call.span()));
    }
    switch (call.name()) {
      case "row_number" -> facts.determine(place, facts.row, Basis.making("row_number()" + over));
      case "rank", "dense_rank" -> {
        // Rows that tie share a rank, so it gives their sort keys and no more.
        facts.determine(place, order, Basis.making(call.name() + "()" + over));
        facts.determine(Facts.concat(partition, order), variable);
      }
      default -> {
        if (coversPartition(call, deriver.dialect)) {
          perPartition(deriver, call, variable, partition, facts);
        }
      }
    }
    variable.ranks = deriver.has(call, Trait.RANKS);
    if (variable.ranks || variable.counts) {
      facts.markNotNull(variable, Basis.PROVED);
    }
    return variable;
  }

  /** Whether every row of a partition gets one value. */
  private static boolean coversPartition(Scalar.Aggregate call, Dialect dialect) {
    Frame<Scalar> frame = call.frame();
    if (!Functions.isAggregate(call.name()) && !call.name().endsWith("_value")) {
      return false;
    }
    if (frame != null) {
      return frame.isWhole();
    }
    if (call.window() != null && call.window().order().isEmpty()) {
      return true;
    }
    boolean first = call.name().equals("first_value") && !call.ignoresNulls();
    // Snowflake's default frame for these is the whole partition.
    return first
        || (dialect == Dialect.SNOWFLAKE
            && (call.name().equals("first_value") || call.name().equals("last_value")));
  }

  private static void perPartition(
      Deriver deriver,
      Scalar.Aggregate call,
      Variable variable,
      List<Variable> partition,
      Facts facts) {
    facts.determine(partition, variable);
    if (!call.name().equals("sum") && !call.name().equals("count")) {
      return;
    }
    Variable origin = deriver.rowId("partition", facts);
    facts.determine(facts.row, origin);
    facts.determine(List.of(origin), partition, Basis.PROVED);
    variable.origins = List.of(Variable.set(origin));
    facts.repetitions.add(
        new Facts.Repetition(
            origin.id,
            origin.id + 1,
            facts.row,
            new Observation.Cause(
                Risk.BY_DESIGN,
                Ground.STRUCTURE,
                "row of its partition",
                "it is already a total over a window",
                true,
                "",
                call.span())));
  }
}
