package grainline.sql.identity;

import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.identity.Value.Kind;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Follows a plan from its tables up, and keeps track of what identifies a row. */
final class Walker {
  /** Each use of a CTE is walked afresh. Past this many operators, its rows count as unknown. */
  private static final int BUDGET = 3000;

  final Dependencies dependencies = new Dependencies();
  final Expressions expressions;

  private final Function<Table, RowIdentity> upstream;
  private final Set<Span> lookUps;
  private int operators;

  Walker(Dialect dialect, Function<Table, RowIdentity> upstream, Set<Span> lookUps) {
    this.upstream = upstream;
    this.lookUps = lookUps;
    expressions = new Expressions(dialect, dependencies);
  }

  boolean isLookUp(Plan.Join join) {
    return lookUps.contains(join.span());
  }

  Rows rows(Plan plan) {
    operators++;
    return switch (plan) {
      case Plan.Scan scan -> upstream.apply(scan.table()).read(scan, expressions, dependencies);
      case Plan.Values values -> listed(values);
      case Plan.Unnest unnest -> elements(unnest);
      case Plan.Feedback feedback -> unknown(feedback.columns(), "the recursion");
      case Plan.Recursive recursive -> rows(recursive.body());
      case Plan.Opaque opaque ->
          unknown(
              opaque.columns().stream().map(Plan.Assignment::column).toList(),
              "a part that is not understood");
      case Plan.Project project -> project(project);
      case Plan.Filter filter -> {
        Rows input = rows(filter.input());
        yield new Conditions(dependencies, input, value -> true)
            .assume(expressions.of(filter.condition(), input));
      }
      case Plan.Join join -> new Joins(this, join).rows();
      case Plan.Aggregate group -> group(group);
      case Plan.SetOperation union -> new Unions(this, union).rows();
      case Plan.Limit limit -> {
        Rows input = rows(limit.input());
        yield limit.count() instanceof Scalar.Constant count && count.value().equals("1")
            ? new Rows(List.of())
            : input;
      }
      case Plan.Reference use -> reference(use);
    };
  }

  private Rows unknown(List<Column> columns, String name) {
    List<Value> key = List.of(expressions.add(new Value(Kind.ROW, name)));
    dependencies.add(key, columns.stream().map(expressions::define).toList());
    return new Rows(key);
  }

  private Rows listed(Plan.Values values) {
    if (values.rows().size() != 1) {
      return unknown(values.columns(), "the listed values");
    }
    Rows one = new Rows(List.of());
    for (int i = 0; i < values.columns().size(); i++) {
      expressions.bind(
          values.columns().get(i), expressions.of(values.rows().getFirst().get(i), one));
    }
    return one;
  }

  private Rows elements(Plan.Unnest unnest) {
    String array =
        expressions.of(unnest.arguments(), new Rows(List.of())).stream()
            .filter(value -> !value.is(Kind.CONSTANT))
            .map(value -> value.name)
            .findFirst()
            .orElse(unnest.function());
    Value element = expressions.add(new Value(Kind.ELEMENT, array));
    for (Plan.Assignment assignment : unnest.columns()) {
      Value value = expressions.define(assignment.column());
      dependencies.add(element, value);
      boolean identifies =
          unnest.function().equals("unpivot")
              ? unnest.ordinals().contains(assignment.column())
              : !unnest.function().equals("flatten") || !value.name.matches("seq|this");
      if (identifies) {
        dependencies.add(value, element);
      }
    }
    return new Rows(List.of(element));
  }

  private Rows project(Plan.Project project) {
    Rows rows = rows(project.input());
    for (Plan.Assignment assignment : project.assignments()) {
      expressions.bind(assignment.column(), expressions.of(assignment.value(), rows));
    }
    return rows;
  }

  private Rows group(Plan.Aggregate group) {
    Rows input = rows(group.input());
    if (!group.sets().isEmpty()) {
      Stream<Column> keys = group.keys().stream().map(Scalar.Ref::column);
      Stream<Column> totals = group.aggregates().stream().map(Plan.Assignment::column);
      return unknown(Stream.concat(keys, totals).toList(), "its grouping sets");
    }
    List<Value> keys = expressions.of(group.keys(), input);
    boolean overStar = keys.stream().anyMatch(Walker::isStar);

    Rows rows =
        overStar
            ? input.withKey(
                dependencies.reduce(
                    keys.stream()
                        .filter(Walker::isStar)
                        .flatMap(star -> star.over.stream())
                        .distinct()
                        .toList(),
                    List.of()))
            : Narrowing.group(keys, withoutDoubts(input, keys), dependencies);
    Set<Value> fixed = dependencies.closure(keys);
    for (Plan.Assignment assignment : group.aggregates()) {
      Scalar.Aggregate call = (Scalar.Aggregate) assignment.value();
      List<Value> arguments = expressions.of(call.arguments(), input);
      Value value = expressions.define(assignment.column());
      dependencies.add(rows.key(), List.of(value));
      if (arguments.size() == 1
          && fixed.contains(arguments.getFirst())
          && Functions.of(call.name(), Dialect.ANSI).is(Trait.PICKS)) {
        dependencies.equate(value, arguments.getFirst());
        value.hashed = arguments.getFirst().isHash();
      }
    }
    return rows;
  }

  private static boolean isStar(Value value) {
    return value.name.equals(ColumnUse.ALL_COLUMNS) && !value.over.isEmpty();
  }

  private Rows reference(Plan.Reference use) {
    if (operators > BUDGET) {
      return unknown(use.columns(), use.name());
    }
    Rows rows = rows(use.target());
    List<Value> sources = use.sources().stream().map(expressions::of).toList();
    for (int i = 0; i < sources.size(); i++) {
      expressions.bind(use.columns().get(i), sources.get(i));
    }
    return rows;
  }

  /** A join that shows nothing of what would tell its matches apart expects only one. */
  private Rows withoutDoubts(Rows rows, List<Value> outputs) {
    if (rows.key().stream().allMatch(part -> part.doubtfulJoin == null)) {
      return rows;
    }
    Rows sure = rows;
    Set<Value> shown =
        dependencies.closure(
            outputs.stream().filter(output -> Role.of(output) != Role.TECHNICAL).toList());
    List<Value> kept = new ArrayList<>();
    for (Value part : rows.key()) {
      String join = part.doubtfulJoin;
      part.doubtfulJoin = null;
      if (join == null || shown.contains(part)) {
        kept.add(part);
      } else {
        sure = sure.presuming(Premise.Kind.JOIN, join);
      }
    }
    dependencies.add(kept, rows.key());
    return sure.withKey(dependencies.reduce(kept, List.of()));
  }

  /** The same rows, with outputs in place of the parts of the key that they stand for. */
  Rows visibleKey(Rows rows, List<Value> outputs) {
    Rows sure = withoutDoubts(rows, outputs);
    return sure.withKey(StandIns.of(sure.key(), outputs, dependencies));
  }
}
