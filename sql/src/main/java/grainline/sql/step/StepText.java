package grainline.sql.step;

import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a step for people to read, such as {@code where status <> 'void'}. */
public record StepText(Printer printer) {
  public StepText(Definitions definitions) {
    this(new Printer(definitions));
  }

  public String of(Step step) {
    return switch (step) {
      case Step.Read read -> "from " + read.plan().label();
      case Step.Filter filter ->
          words(filter.plan().clause()) + " " + printer.print(filter.condition());
      case Step.Join join -> kind(join) + " join " + join.plan().label() + on(join.conditions());
      case Step.Grouping group -> grouping(group);
      case Step.Arm arm -> operation(arm.plan()) + " " + subject(arm.arm().plan());
      case Step.Limit limit ->
          (printer.order(limit.plan().order()) + " limit " + printer.print(limit.plan().count()))
              .strip();
      case Step.Value value -> value(value);
    };
  }

  /** Such as {@code left}. */
  public static String kind(Step.Join join) {
    return join.plan().condition().equals(Scalar.TRUE) && join.plan().kind() == From.Join.Kind.INNER
        ? "cross"
        : words(join.plan().kind());
  }

  /** Such as {@code union all}. */
  public static String operation(Plan.SetOperation set) {
    return words(set.kind()) + (set.all() ? " all" : "");
  }

  /** The table or CTE that some rows start from. */
  public static String subject(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan.label();
      case Plan.Reference use -> use.name();
      default -> plan.inputs().isEmpty() ? "constant rows" : subject(plan.inputs().getFirst());
    };
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private String on(List<Scalar> conditions) {
    List<String> shared = new ArrayList<>();
    for (Scalar term : conditions) {
      if (!(term instanceof Scalar.Apply equal
          && equal.is("=")
          && !equal.argument(0).equals(equal.argument(1))
          && printer.print(equal.argument(0)).equals(printer.print(equal.argument(1))))) {
        return " on " + printer.print(Scalars.and(conditions));
      }
      shared.add(printer.print(equal.argument(0)));
    }
    return shared.isEmpty() ? "" : " using (" + String.join(", ", shared) + ")";
  }

  private String grouping(Step.Grouping group) {
    Step.Pick pick = group.pick();
    if (pick != null) {
      return printer.print(pick.window()) + " = 1";
    }
    return switch (group.form()) {
      case SUBTOTALS -> "group by " + printer.list(group.keys()) + " with subtotals";
      case UNION -> "union, comparing " + printer.list(group.keys());
      default ->
          group.keys().isEmpty()
              ? "aggregate all rows"
              : words(group.form()) + " " + printer.list(group.keys());
    };
  }

  private String value(Step.Value value) {
    String name = value.column().name();
    String text =
        value.value() instanceof Scalar.Ref ref
                && (ref.column().name().equals(name) || ref.column().equals(value.column()))
            ? printer.qualified(ref)
            : printer.print(value.value());
    return (name.startsWith("_col_") ? "" : name + " = ") + text;
  }
}
