package grainline.sql.step;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Frame;
import grainline.sql.syntax.SubqueryForm;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a bound expression for people to read. It looks like SQL and is not meant to be run. */
public final class Printer {
  private static final int MAX_LENGTH = 2000;
  private static final Set<String> INFIX =
      Set.of(
          "and", "or", "like", "ilike", "rlike", "at time zone", "similar", "div", "mod", "= any");

  private final Definitions definitions;
  private final boolean namesTables;

  /** Within one expression, the names that several columns have. Null outside any. */
  private final @Nullable Set<String> shared;

  public Printer(Definitions definitions) {
    this(definitions, false, null);
  }

  /** One that names the table of each subquery, and of a column that is tested for NULL. */
  public static Printer namingTables(Definitions definitions) {
    return new Printer(definitions, true, null);
  }

  private Printer(Definitions definitions, boolean namesTables, @Nullable Set<String> shared) {
    this.namesTables = namesTables;
    this.definitions = definitions;
    this.shared = shared;
  }

  public String print(Scalar scalar) {
    if (shared == null) {
      Set<String> names = new HashSet<>();
      Set<String> repeated =
          Scalars.columns(scalar).stream()
              .map(Column::name)
              .filter(name -> !names.add(name))
              .collect(Collectors.toCollection(HashSet::new));
      if (namesTables) {
        Scalars.each(
            scalar,
            part -> {
              if (part instanceof Apply test
                  && test.is("is null")
                  && test.argument(0) instanceof Scalar.Ref ref) {
                repeated.add(ref.column().name());
              }
            });
      }
      return new Printer(definitions, namesTables, repeated).print(scalar);
    }
    String text =
        switch (scalar) {
          case Scalar.Ref ref ->
              (shared.contains(ref.column().name()) ? owner(ref) : "")
                  + (ref.spelling().isEmpty() ? column(ref) : ref.spelling());
          case Scalar.Constant constant ->
              constant.kind() == Expr.Literal.Kind.STRING
                  ? "'" + constant.value().replace("'", "''") + "'"
                  : constant.value();
          case Apply apply -> apply(apply);
          case Scalar.Aggregate call -> aggregate(call);
          case Scalar.Subquery subquery ->
              (list(subquery.subject())
                      + (subquery.form() == SubqueryForm.SCALAR ? "" : " " + subquery.keywords())
                      + (namesTables
                          ? " (select … from " + StepText.subject(subquery.plan()) + ")"
                          : " (select …)"))
                  .strip();
        };
    return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "…" : text;
  }

  /** The expression that a column was last computed by, through copies and CTEs. */
  public String definition(Column column) {
    return print(definitions.resolve(new Scalar.Ref(column)));
  }

  /** A column that the binder made up for an aggregate, a window or a key is spelled out. */
  private String column(Scalar.Ref ref) {
    Definitions.Definition definition = definitions.of(ref.column());
    Scalar value =
        definition == null || definition.values().size() != 1
            ? null
            : definition.values().getFirst();
    if (value instanceof Scalar.Aggregate call && call.span().equals(Span.NONE)) {
      return list(call.arguments());
    }
    return value != null && definitions.isUnnamed(ref.column())
        ? print(value)
        : ref.column().name();
  }

  /** A column with its table or CTE in front. */
  public String qualified(Scalar.Ref ref) {
    return owner(ref) + ref.column().name();
  }

  private String owner(Scalar.Ref ref) {
    Definitions.Definition definition = definitions.of(ref.column());
    Plan plan = definition == null ? null : definition.plan();
    return plan instanceof Plan.Scan scan
        ? scan.label() + "."
        : plan instanceof Plan.Reference cte ? cte.name() + "." : "";
  }

  public String list(List<? extends Scalar> scalars) {
    return scalars.stream().map(this::print).collect(Collectors.joining(", "));
  }

  private static boolean isInfix(Apply apply) {
    return INFIX.contains(apply.name())
        || (apply.arguments().size() == 2
            && !Character.isLetter(apply.name().charAt(0))
            && !apply.name().startsWith("[")
            && !apply.name().matches("<\\w+>"));
  }

  private String operand(Scalar scalar, Apply parent) {
    boolean logical = parent.is("and") || parent.is("or");
    boolean enclosed =
        scalar instanceof Apply apply
            && isInfix(apply)
            && (!logical || apply.is("or"))
            && !(apply.is("||") && parent.is("||"));
    return enclosed ? "(" + print(scalar) + ")" : print(scalar);
  }

  private String apply(Apply apply) {
    List<Scalar> arguments = apply.arguments();
    if (isInfix(apply)) {
      return arguments.stream()
          .map(argument -> operand(argument, apply))
          .collect(Collectors.joining(" " + apply.name() + " "));
    }
    if (apply.name().startsWith("is ")) {
      return operand(apply.argument(0), apply) + " " + apply.name();
    }
    return switch (apply.name()) {
      case "not" ->
          apply.argument(0) instanceof Apply test && test.is("is null")
              ? operand(test.argument(0), test) + " is not null"
              : "not " + operand(apply.argument(0), apply);
      case "in" ->
          print(arguments.getFirst())
              + " in ("
              + list(arguments.subList(1, arguments.size()))
              + ")";
      case "between" ->
          print(arguments.get(0))
              + " between "
              + print(arguments.get(1))
              + " and "
              + print(arguments.get(2));
      case "cast", "try_cast" ->
          apply.name() + "(" + list(arguments) + " as " + apply.detail() + ")";
      case "field" ->
          print(arguments.getFirst())
              + "."
              + (apply.spelling().isEmpty() ? apply.detail() : apply.spelling());
      case "unary -" -> "-" + operand(arguments.getFirst(), apply);
      case "interval" -> ("interval " + list(arguments).replace(",", "")).strip();
      case "case" -> choice(arguments);
      case Apply.GUESS -> arguments.isEmpty() ? apply.detail() : print(arguments.getFirst());
      case Apply.OPAQUE, "<sample>", "<pseudo>" -> apply.detail();
      default -> apply.name() + "(" + list(arguments) + ")";
    };
  }

  private String choice(List<Scalar> parts) {
    StringBuilder text = new StringBuilder("case");
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      text.append(" when ")
          .append(print(parts.get(i)))
          .append(" then ")
          .append(print(parts.get(i + 1)));
    }
    return text
        + (parts.getLast().equals(Scalar.NULL) ? "" : " else " + print(parts.getLast()))
        + " end";
  }

  /** An ORDER BY clause, or "". */
  public String order(List<SortKey> keys) {
    StringJoiner order = new StringJoiner(", ", "order by ", "").setEmptyValue("");
    keys.forEach(key -> order.add((print(key.value()) + " " + key.direction().sql()).strip()));
    return order.toString();
  }

  private String aggregate(Scalar.Aggregate call) {
    String arguments =
        call.arguments().isEmpty() && call.name().equals("count") ? "*" : list(call.arguments());
    Frame<Scalar> frame = call.frame();
    String bounds = frame == null ? "" : " " + frame.sql(this::print);
    arguments += call.options().isEmpty() ? "" : " " + call.options();
    String order = order(call.sortKeys());
    List<Scalar> partition = call.partition();
    String text =
        call.name()
            + "("
            + (call.distinct() ? "distinct " : "")
            + (arguments + (partition == null ? " " + order : "")).strip()
            + ")";
    text += call.filter().equals(Scalar.TRUE) ? "" : " filter (where " + print(call.filter()) + ")";
    return partition == null
        ? text
        : text
            + " over ("
            + ((partition.isEmpty() ? "" : "partition by " + list(partition) + " ")
                    + order
                    + bounds)
                .strip()
            + ")";
  }
}
