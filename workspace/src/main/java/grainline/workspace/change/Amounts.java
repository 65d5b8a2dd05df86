package grainline.workspace.change;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Strength;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.warehouse.profile.Personal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells which numeric columns hold amounts, whose sum means something. Ratios, averages, distinct
 * counts, ranks and identifiers do not, however many models have passed them on.
 */
public final class Amounts {
  private static final Pattern NOT_AN_AMOUNT =
      Pattern.compile(
          "(?i)(.*_)?(id|key|code|sk|pk|fk|no|nr|number|zip|year|quarter|month|week|day|hour|rank|index|version"
              + "|rate|ratio|pct|percent|percentage|share|score|avg|average|mean|median|lat|latitude|lon|lng|longitude)"
              + "|(id|avg|average|mean|median|pct|percent|min|max|distinct|unique)_.*|.*_per_.*|.*(?-i:[a-z]I[dD])");

  /** Ordered so that a mix of values is of the last kind among them. */
  private enum Kind {
    CONSTANT,
    AMOUNT,
    OTHER
  }

  private final RevisionView side;
  private final boolean byName;
  private final Map<List<String>, Kind> known = new HashMap<>();
  private final Map<String, List<BoundQuery>> bound = new HashMap<>();

  /** Without {@code byName}, only the way that a column is computed counts against it. */
  public Amounts(RevisionView side, boolean byName) {
    this.side = side;
    this.byName = byName;
  }

  public boolean has(String relation, String column) {
    return of(relation, column) != Kind.OTHER;
  }

  private Kind of(String id, String column) {
    Kind kind = known.putIfAbsent(List.of(id, column), Kind.OTHER);
    if (kind == null) {
      kind = find(side.revision().mirrors().getOrDefault(id, id), column);
      known.put(List.of(id, column), kind);
    }
    return kind;
  }

  private Kind find(String id, String column) {
    if (byName
        && (NOT_AN_AMOUNT.matcher(column).matches()
            || Personal.isName(column)
            || isKey(id, column))) {
      return Kind.OTHER;
    }
    Compiled relation = side.relation(id);
    if (relation == null || relation.queries().isEmpty()) {
      return Kind.AMOUNT;
    }
    List<BoundQuery> queries = bound.computeIfAbsent(id, key -> side.bind(relation, side::table));
    if (queries.isEmpty()) {
      return Kind.OTHER;
    }
    BoundQuery query = queries.getFirst();
    Walk walk = new Walk(new Definitions(query), column);
    List<Scalar> values =
        query.outputs().stream()
            .filter(output -> output.name().equalsIgnoreCase(column))
            .<Scalar>map(output -> new Scalar.Ref(output.column()))
            .toList();
    if (values.isEmpty()) {
      values = query.rests().stream().<Scalar>map(rest -> new Scalar.Ref(rest.column())).toList();
    }
    return values.isEmpty() ? Kind.OTHER : walk.mix(values);
  }

  /** A key that only a profile found may be an amount that happens not to repeat. */
  private boolean isKey(String id, String column) {
    return side.table(id).constraints().stream()
        .filter(constraint -> constraint.strength() != Strength.OBSERVED)
        .flatMap(
            constraint ->
                switch (constraint) {
                  case Constraint.Unique key -> key.columns().stream();
                  case Constraint.References key -> key.columns().stream();
                  default -> Stream.<String>empty();
                })
        .anyMatch(column::equalsIgnoreCase);
  }

  /**
   * Follows one column of a query. {@code wanted} is its name, for when it comes through a star.
   */
  private final class Walk {
    private final Definitions definitions;
    private final String wanted;
    private final Map<Scalar.Ref, Kind> seen = new HashMap<>();

    Walk(Definitions definitions, String wanted) {
      this.definitions = definitions;
      this.wanted = wanted;
    }

    Kind mix(List<Scalar> values) {
      return values.stream().map(this::kind).max(Comparator.naturalOrder()).orElse(Kind.OTHER);
    }

    private Kind kind(Scalar value) {
      return switch (value) {
        case Scalar.Constant constant -> Kind.CONSTANT;
        case Scalar.Ref ref -> column(ref);
        case Scalar.Apply apply -> applied(apply);
        case Scalar.Aggregate call -> aggregated(call);
        case Scalar.Subquery query ->
            mix(query.columns().stream().<Scalar>map(Scalar.Ref::new).toList());
      };
    }

    private Kind column(Scalar.Ref ref) {
      Kind kind = seen.putIfAbsent(ref, Kind.OTHER);
      Definitions.Definition definition = definitions.of(ref.column());
      if (kind != null || definition == null) {
        return kind == null ? Kind.OTHER : kind;
      }
      String name = ref.column().name();
      kind =
          definition.plan() instanceof Plan.Scan scan
              ? of(scan.table().id(), name.equals("*") ? wanted : name)
              : mix(definition.values());
      seen.put(ref, kind);
      return kind;
    }

    private Kind aggregated(Scalar.Aggregate call) {
      if (call.isWindow() || call.distinct()) {
        return Kind.OTHER;
      }
      return switch (call.name()) {
        case "count", "count_if", "countif" -> Kind.AMOUNT;
        case "sum" -> mix(call.arguments()) == Kind.OTHER ? Kind.OTHER : Kind.AMOUNT;
        case "any_value" -> mix(call.arguments());
        default -> Kind.OTHER;
      };
    }

    private Kind applied(Scalar.Apply apply) {
      List<Scalar> arguments = apply.arguments();
      return switch (arguments.isEmpty() ? "" : apply.name()) {
        case "+", "-", "coalesce", "greatest", "least", Scalar.Apply.GUESS -> mix(arguments);
        case "cast", "try_cast", "round", "abs", "floor", "ceil", "nullif", "zeroifnull" ->
            kind(apply.argument(0));
        case "*" ->
            arguments.stream().anyMatch(factor -> kind(factor) == Kind.AMOUNT)
                ? Kind.AMOUNT
                : mix(arguments);
        case "/" ->
            kind(arguments.getLast()) == Kind.CONSTANT ? kind(apply.argument(0)) : Kind.OTHER;
        case "case" -> {
          List<Scalar> results = new ArrayList<>(List.of(arguments.getLast()));
          for (int i = 1; i < arguments.size(); i += 2) {
            results.add(arguments.get(i));
          }
          // A choice between constants varies by row, so dividing by it gives a ratio.
          yield mix(results) == Kind.OTHER ? Kind.OTHER : Kind.AMOUNT;
        }
        default -> Kind.OTHER;
      };
    }
  }
}
