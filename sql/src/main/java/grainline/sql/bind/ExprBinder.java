package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.SortKey;
import grainline.sql.plan.Types;
import grainline.sql.plan.Window;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.syntax.Frame;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds expressions in one scope. */
record ExprBinder(Binder binder, Scope scope, List<Query.NamedWindow> windows) {
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "like", "in");

  /** Functions whose named arguments become the names of fields. */
  private static final Set<String> NAME_FIELDS =
      Set.of("struct_insert", "struct_update", "union_value");

  ExprBinder(Binder binder, Scope scope) {
    this(binder, scope, List.of());
  }

  List<Scalar> bind(List<Expr> expressions) {
    List<Scalar> bound = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      bound.add(bind(expression));
    }
    return bound;
  }

  Scalar bind(@Nullable Expr expression, Scalar otherwise) {
    return expression == null ? otherwise : bind(expression);
  }

  Scalar bind(Expr expression) {
    int doubtful = binder.doubtfulAliases;
    Scalar value = unchecked(expression);
    // What an alias stands for is checked where it is written.
    if (doubtful == binder.doubtfulAliases
        && !(expression instanceof Expr.Ref ref && ref.parts().size() == 1)) {
      if (value instanceof Apply call) {
        binder.refuse(
            TypeErrors.of(call.name(), call.detail(), call.arguments(), binder.dialect),
            expression.span());
      } else if (value instanceof Scalar.Aggregate call) {
        binder.refuse(
            TypeErrors.of(call.name(), "", call.arguments(), binder.dialect), call.span());
      }
    }
    return value;
  }

  private Apply apply(String name, String detail, List<Scalar> arguments) {
    return new Apply(
        name, detail, arguments, "", Types.of(name, detail, arguments, binder.dialect));
  }

  private Scalar unchecked(Expr expression) {
    return switch (expression) {
      case Expr.Ref ref -> name(ref);
      case Literal literal -> literal(literal);
      case Expr.Operator operator -> operator(operator);
      case Expr.Call call -> call(withReceiver(call));
      case Expr.Case choice -> choice(choice);
      case Expr.Cast cast ->
          Apply.cast(bind(cast.value()), DataTypes.parse(cast.type(), binder.dialect), cast.safe());
      case Expr.Field field ->
          binder.dialect.has(Dialect.Behaviour.COLON_PATHS)
              ? Apply.field(bind(field.owner()), field.name().text())
              : Apply.field(bind(field.owner()), field.name().lower())
                  .spelled(field.name().spelling(binder.dialect));
      case Expr.Named named -> apply("=>", named.name().lower(), List.of(bind(named.value())));
      case Expr.Star star -> struct(List.of(new Expr.Item(star, null, star.span())));
      case Expr.Struct struct -> struct(struct.fields());
      case Expr.Subquery subquery -> subquery(subquery);
      case Verbatim text -> throw text.unparsed();
      case Expr.Lambda lambda -> {
        List<String> names =
            lambda.parameters().stream().map(name -> name.in(binder.dialect)).toList();
        yield Apply.of(
            "lambda",
            new ExprBinder(binder, new Scope.Locals(scope, names), windows).bind(lambda.body()));
      }
    };
  }

  private Scalar name(Expr.Ref ref) {
    Scalar value = binder.names.resolve(ref, scope);
    if (value instanceof Apply either && either.is(Apply.GUESS)) {
      Ambiguous.report(binder, ref, scope);
    }
    return value;
  }

  private Scalar literal(Literal literal) {
    String value = literal.value();
    if (value.replace(Placeholder.CONSTANT, "").contains(Placeholder.UNKNOWN)) {
      return binder.placeholder(literal.span());
    }
    if (value.contains(Placeholder.CONSTANT)
        || (literal.kind() == Literal.Kind.STRING && value.contains(Placeholder.PRIVATE))) {
      // It is the same in every row, and may equal any other constant.
      return new Constant(Literal.Kind.PARAMETER, "'" + value + "'");
    }
    if (literal.kind() == Literal.Kind.PARAMETER
        && binder.dialect == Dialect.DUCKDB
        && value.matches("#\\d{1,6}")) {
      return positional(Integer.parseInt(value.substring(1)), literal.span());
    }
    if (literal.kind() == Literal.Kind.PARAMETER
        && value.matches("\\$[1-9]\\d?")
        && binder.dialect == Dialect.SNOWFLAKE) {
      List<Field> fields = Names.fieldsOf(scope, List.of());
      int position = Integer.parseInt(value.substring(1));
      if (position <= fields.size() && fields.stream().allMatch(Field::isNamed)) {
        return new Scalar.Ref(fields.get(position - 1).column(), literal.span());
      }
      Scalar column = binder.names.lookup(fields, List.of(), value, literal.span());
      return column != null ? column : new Constant(literal.kind(), value);
    }
    return new Constant(literal.kind(), value);
  }

  /** DuckDB's {@code #2}, which counts the columns of each table in FROM, merged ones too. */
  private Scalar positional(int position, Span span) {
    List<Field> fields = Names.columnsOf(scope);
    if (!fields.stream().allMatch(Field::isNamed)) {
      return binder.gap(
          Code.UNSUPPORTED_SQL,
          "a column is named by position, and the order of the input's columns is not known",
          span,
          fields.stream()
              .map(field -> new Scalar.Ref(field.column(), span))
              .toArray(Scalar[]::new));
    }
    return position < 1 || position > fields.size()
        ? binder.gap(Code.INVALID_SQL, "there is no column at position " + position, span)
        : binder.names.mention(fields.get(position - 1), span);
  }

  private Scalar operator(Expr.Operator operator) {
    List<Scalar> operands = new ArrayList<>(operator.operands().size());
    for (Expr operand : operator.operands()) {
      operands.add(
          !operands.isEmpty()
                  && operand instanceof Expr.Ref ref
                  && COMPARISONS.contains(operator.name())
                  && binder.names.isText(ref, scope)
              ? new Constant(Literal.Kind.STRING, ref.parts().getFirst().text())
              : bind(operand));
    }
    if (operator.name().equals("(+)")) {
      return binder.gap(
          Code.UNSUPPORTED_SQL,
          "an outer join written with (+) is not understood; write LEFT JOIN",
          operator.span(),
          operands.getFirst());
    }
    return apply(operator.name(), "", operands);
  }

  private Scalar choice(Expr.Case choice) {
    Scalar subject = choice.subject() == null ? null : bind(choice.subject());
    List<Scalar> parts = new ArrayList<>();
    for (Expr.When branch : choice.branches()) {
      Scalar condition = bind(branch.condition());
      parts.add(subject == null ? condition : Apply.of("=", subject, condition));
      parts.add(bind(branch.result()));
    }
    parts.add(bind(choice.otherwise(), Scalar.NULL));
    return apply("case", "", parts);
  }

  private Scalar struct(List<Expr.Item> items) {
    StringJoiner names = new StringJoiner(Apply.SEPARATOR);
    StringJoiner spellings = new StringJoiner(Apply.SEPARATOR);
    List<Scalar> values = new ArrayList<>();
    for (Selected selected : new SelectList(this).expand(items)) {
      if (!selected.maybe()) {
        names.add(selected.name());
        spellings.add(selected.spelling());
        values.add(selected.value());
      }
    }
    return apply("struct", names.toString(), values).spelled(spellings.toString());
  }

  private Scalar subquery(Expr.Subquery subquery) {
    List<Scalar> subject =
        subquery.subject() == null ? List.of() : List.of(bind(subquery.subject()));
    Set<Column> outer = new LinkedHashSet<>();
    Relation relation = binder.queries.bind(subquery.query(), new Scope.Boundary(scope, outer));
    if (buildsStruct(subquery.query())) {
      List<Plan.Assignment> assignments = new ArrayList<>();
      Span span = subquery.span();
      Column row =
          binder.assign(
              assignments, "row", binder.names.row(relation.fields(), List.of(), Span.NONE), span);
      relation =
          new Relation(
              Binder.compute(relation.plan(), assignments), List.of(Field.of("row", row, span)));
    }
    List<Column> columns =
        subquery.form() == SubqueryForm.EXISTS
            ? List.of()
            : relation.fields().stream()
                .filter(field -> !field.maybe())
                .map(Field::column)
                .toList();
    return new Scalar.Subquery(
        subquery.form(),
        subquery.comparison(),
        subject,
        relation.plan(),
        columns,
        List.copyOf(outer));
  }

  private static boolean buildsStruct(Query query) {
    return switch (query) {
      case Query.Select select -> select.asStruct();
      case Query.Ordered ordered -> buildsStruct(ordered.query());
      case Query.With with -> buildsStruct(with.body());
      case Query.Combine combine -> buildsStruct(combine.left());
      default -> false;
    };
  }

  /** DuckDB's {@code name.upper()} as {@code upper(name)}, where the name is no schema. */
  private Expr.Call withReceiver(Expr.Call call) {
    if (binder.dialect != Dialect.DUCKDB || !call.name().contains(".")) {
      return call;
    }
    List<String> parts = List.of(call.name().split("\\.", -1));
    boolean column =
        Names.fieldsOf(scope, List.of()).stream()
                .anyMatch(
                    field ->
                        field.name().equals(parts.getFirst())
                            || (field.rest() != null && call.arguments().isEmpty()))
            || (parts.size() > 2 && !Names.fieldsOf(scope, parts.subList(0, 1)).isEmpty());
    if (!column) {
      return call;
    }
    List<Expr> arguments = new ArrayList<>(call.arguments());
    arguments.addFirst(
        new Expr.Ref(
            parts.subList(0, parts.size() - 1).stream()
                .map(part -> new Name(part, false, call.span()))
                .toList(),
            call.span()));
    return new Expr.Call(
        parts.getLast(),
        arguments,
        call.distinct(),
        call.order(),
        call.filter(),
        call.options(),
        call.window(),
        call.span());
  }

  private Scalar call(Expr.Call call) {
    String name = call.name().startsWith("safe.") ? call.name().substring(5) : call.name();
    List<Scalar> arguments = arguments(name, call.arguments());
    if (name.contains(Placeholder.UNKNOWN)) {
      return binder.placeholder(call.span(), arguments.toArray(new Scalar[0]));
    }
    boolean aggregates =
        Functions.isAggregate(name)
            || call.distinct()
            || call.filter() != null
            || !call.order().isEmpty();
    if (!aggregates && call.window() == null) {
      Misplaced.withoutWindow(binder, name, call.span());
      return function(call, arguments);
    }
    List<SortKey> order = order(call.order());
    if (name.startsWith("percentile_") || (name.equals("mode") && arguments.isEmpty())) {
      // An ordered-set aggregate gives one of the values that it sorts, so they are arguments too.
      arguments.addAll(SortKey.values(order));
    }
    Window window = call.window() == null ? null : window(call.window(), 0);
    Scalar.Aggregate bound =
        new Scalar.Aggregate(
            name,
            arguments,
            call.distinct(),
            bind(call.filter(), Scalar.TRUE),
            order,
            window,
            call.options(),
            call.span(),
            Types.of(name, "", arguments, binder.dialect));
    Misplaced.inside(binder, bound, scope);
    return bound;
  }

  /** Gives functions that mean the same one spelling. */
  private Scalar function(Expr.Call call, List<Scalar> arguments) {
    int count = arguments.size();
    return switch (call.name()) {
      case "if", "iff" -> apply(count == 3 ? "case" : call.name(), "", arguments);
      case "nvl", "ifnull" -> apply("coalesce", "", arguments);
      case "zeroifnull" ->
          count == 1
              ? apply(
                  "coalesce",
                  "",
                  List.of(arguments.getFirst(), new Constant(Literal.Kind.NUMBER, "0")))
              : apply(call.name(), "", arguments);
      case "equal_null" -> apply(count == 2 ? "<=>" : call.name(), "", arguments);
      case "named_struct" -> namedStruct(call, arguments);
      case "struct_pack" ->
          struct(
              call.arguments().stream()
                  .map(
                      argument ->
                          argument instanceof Expr.Named named
                              ? new Expr.Item(named.value(), named.name(), named.span())
                              : new Expr.Item(argument, null, argument.span()))
                  .toList());
      case "columns" ->
          binder.dialect == Dialect.DUCKDB
              ? binder.gap(
                  Code.UNSUPPORTED_SQL,
                  "COLUMNS inside an expression is not understood",
                  call.span(),
                  binder.names.row(Names.fieldsOf(scope, List.of()), List.of(), call.span()))
              : apply(call.name(), "", arguments);
      case "identifier" ->
          count == 1
                  && arguments.getFirst() instanceof Constant text
                  && text.kind() == Literal.Kind.STRING
              ? bind(new Expr.Ref(List.of(new Name(text.value(), false, call.span())), call.span()))
              : binder.gap(
                  Code.UNSUPPORTED_SQL, "the name that IDENTIFIER gives is not known", call.span());
      default -> apply(call.name(), call.options(), arguments);
    };
  }

  private Scalar namedStruct(Expr.Call call, List<Scalar> arguments) {
    StringJoiner names = new StringJoiner(Apply.SEPARATOR);
    StringJoiner spellings = new StringJoiner(Apply.SEPARATOR);
    List<Scalar> values = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      if (i + 1 == arguments.size() || !(arguments.get(i) instanceof Constant name)) {
        return apply(call.name(), "", arguments);
      }
      names.add(name.value().toLowerCase(Locale.ROOT));
      spellings.add(name.value());
      values.add(arguments.get(i + 1));
    }
    return apply("struct", names.toString(), values).spelled(spellings.toString());
  }

  private List<Scalar> arguments(String name, List<Expr> written) {
    List<Scalar> arguments = new ArrayList<>(written.size());
    for (int i = 0; i < written.size(); i++) {
      Expr argument = written.get(i);
      boolean word =
          (argument instanceof Expr.Ref ref && ref.parts().size() == 1)
              || (argument instanceof Expr.Call call
                  && (call.name().equals("week") || name.equals("convert")));
      if (word && Functions.takesKeyword(name, i, written.size(), binder.dialect)) {
        arguments.add(Constant.keyword(binder.text(argument.span()).toLowerCase(Locale.ROOT)));
      } else if (argument instanceof Expr.Named named && NAME_FIELDS.contains(name)) {
        arguments.add(((Apply) bind(named)).spelled(named.name().text()));
      } else if (!(name.equals("count")
          && argument instanceof Expr.Star star
          && star.owner() == null)) {
        arguments.add(wholeRowOr(name, argument));
      }
    }
    return arguments;
  }

  /** Functions such as {@code row_to_json(t)} take a table's alias where others take a column. */
  private Scalar wholeRowOr(String function, Expr argument) {
    if (argument instanceof Expr.Ref ref
        && ref.parts().size() == 1
        && (function.contains("to_json")
            || (function.startsWith("json") && function.endsWith("_agg")))) {
      List<String> alias = List.of(ref.parts().getFirst().lower());
      List<Field> fields = Names.fieldsOf(scope, alias);
      if (!fields.isEmpty()
          && fields.stream().noneMatch(field -> field.name().equals(alias.getFirst()))) {
        return binder.names.row(fields, alias, ref.span());
      }
    }
    return bind(argument);
  }

  private List<SortKey> order(List<Expr.Order> keys) {
    return keys.stream().map(key -> new SortKey(bind(key.value()), key.direction())).toList();
  }

  private Window window(Expr.Window window, int depth) {
    Name base = window.base();
    Window inherited = base == null ? new Window(List.of(), List.of(), null) : named(base, depth);
    Frame<Expr> frame = window.frame();
    return new Window(
        Stream.concat(inherited.partition().stream(), bind(window.partition()).stream()).toList(),
        Stream.concat(inherited.order().stream(), order(window.order()).stream()).toList(),
        frame == null ? inherited.frame() : frame.map(this::bind));
  }

  private Window named(Name name, int depth) {
    for (Query.NamedWindow entry : windows) {
      if (entry.name().lower().equals(name.lower()) && depth <= windows.size()) {
        return window(entry.window(), depth + 1);
      }
    }
    return new Window(
        List.of(
            binder.gap(Code.INVALID_SQL, "there is no window called " + name.text(), name.span())),
        List.of(),
        null);
  }
}
