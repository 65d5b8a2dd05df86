package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plan.Assignment;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns of one call of a table function, such as UNNEST or FLATTEN. */
final class TableFunctions {
  private final Binder binder;
  private final Scope scope;
  private final List<Assignment> assignments = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final List<Column> ordinals = new ArrayList<>();

  TableFunctions(Binder binder, Scope scope) {
    this.binder = binder;
    this.scope = scope;
  }

  Relation bind(From.Function function, @Nullable Name alias, List<Name> columns) {
    Expr.Call call = function.call();
    String name = call.name().substring(call.name().lastIndexOf('.') + 1);

    List<String> qualifier = List.of(alias == null ? name : alias.lower());
    Span span = function.span();
    if ((name.startsWith("read_") || name.endsWith("_scan"))
        && !call.arguments().isEmpty()
        && call.arguments().getFirst() instanceof Expr.Literal path) {
      String options =
          call.arguments().stream()
              .skip(1)
              .map(option -> " " + binder.text(option.span()))
              .collect(Collectors.joining());
      Relation read =
          name.equals("delta_scan")
              ? binder.tables.delta(path.value(), options, span)
              : binder.tables.file(path.value(), options, span);
      return FromBinder.under(binder.queries.rename(read, columns), qualifier);
    }
    List<Scalar> arguments = new ExprBinder(binder, scope).bind(call.arguments());
    List<String> names = names(name, arguments, alias);
    if (names == null) {
      Scalar gap =
          binder.gap(
              Code.UNSUPPORTED_SQL,
              "the table function " + call.name() + " is not known",
              span,
              arguments.toArray(new Scalar[0]));
      return FromBinder.under(
          binder.queries.rename(binder.opaque(gap, null, span), columns), qualifier);
    }
    int width = Math.max(names.size(), columns.size() - (function.ordinality() ? 1 : 0));
    for (int i = 0; i < width; i++) {
      String role = i < names.size() ? names.get(i) : "";
      // Arrays that are unnested side by side each give their own column.
      List<Scalar> from =
          name.equals("unnest") && width == arguments.size()
              ? List.of(arguments.get(i))
              : arguments;
      Column column =
          add(i < columns.size() ? columns.get(i).in(binder.dialect) : role, name, i, from, span);
      if (numbers(name, role, arguments)) {
        ordinals.add(column);
      }
    }
    if (function.ordinality() || function.offset() != null) {
      Name given =
          function.offset() != null
              ? function.offset()
              : columns.size() > width ? columns.getLast() : null;
      ordinals.add(
          add(
              given == null ? "ordinality" : given.in(binder.dialect),
              "ordinal",
              0,
              arguments,
              span));
    }
    Plan plan =
        new Plan.Unnest(name, arguments, assignments, ordinals, !name.equals("flatten"), span);
    boolean elementIsTable =
        name.equals("unnest")
            && columns.isEmpty()
            && (binder.dialect == Dialect.BIGQUERY || binder.dialect == Dialect.REDSHIFT);
    if (columns.isEmpty()
        && width == 1
        && (name.startsWith("inline")
            || name.endsWith("recordset")
            || (name.equals("unnest")
                && binder.dialect != Dialect.POSTGRES
                && binder.dialect != Dialect.DUCKDB))) {
      plan = spread(plan, alias == null || !elementIsTable, span);
    }
    return elementIsTable
        ? new Relation(plan, fields)
        : FromBinder.under(new Relation(plan, fields), qualifier);
  }

  private Column add(String name, String function, int position, List<Scalar> from, Span span) {
    boolean element =
        (function.equals("unnest") || function.startsWith("explode")) && from.size() == 1;
    Column column =
        binder.column(
            name,
            element && !isSpread(from.getFirst().type().element())
                ? from.getFirst().type().element()
                : function.equals("ordinal")
                    ? DataTypes.integer(64, binder.dialect)
                    : DataTypes.UNKNOWN);
    assignments.add(new Assignment(column, new Apply(function, "#" + position, from), span));
    fields.add(Field.of(name, column, span));
    return column;
  }

  /** Whether UNNEST gives a column for each field of such an element, in place of one for it. */
  private boolean isSpread(DataType element) {
    return element instanceof DataType.Struct
        && Set.of(Dialect.TRINO, Dialect.ATHENA, Dialect.POSTGRES).contains(binder.dialect);
  }

  /** Lets the fields of an element that is a struct be named like columns. */
  private Plan spread(Plan plan, boolean nameless, Span span) {
    Column element = fields.getFirst().column();
    List<String> names =
        element.type().fields().stream().map(DataType.Field::name).distinct().toList();
    List<Assignment> spread = new ArrayList<>();
    for (String name : names) {
      fields.add(
          Field.of(
              name,
              binder.assign(spread, name, Apply.field(new Scalar.Ref(element), name), span),
              span));
    }
    if (names.isEmpty()
        && (!element.type().isKnown() || element.type() instanceof DataType.Struct)) {
      fields.add(Field.rest(element, new Field.Rest(List.of(), true, Set.of(), !nameless), span));
    }
    if (nameless && fields.size() > assignments.size()) {
      fields.removeFirst();
    }
    return Binder.compute(plan, spread);
  }

  /** The names of its columns where the query gives none, or null if the function is not known. */
  private @Nullable List<String> names(
      String function, List<Scalar> arguments, @Nullable Name alias) {
    String own =
        alias == null || binder.dialect == Dialect.DUCKDB ? function : alias.in(binder.dialect);
    boolean map = !arguments.isEmpty() && arguments.getFirst().type() instanceof DataType.Map;
    return switch (function) {
      case "flatten" -> List.of("seq", "key", "path", "index", "value", "this");
      case "split_to_table", "strtok_split_to_table" -> List.of("seq", "index", "value");
      case "generator" -> List.of();
      case "unnest" -> Collections.nCopies(Math.max(1, arguments.size()), own);
      case "explode", "explode_outer" -> map ? List.of("key", "value") : List.of("col");
      case "posexplode", "posexplode_outer" ->
          map ? List.of("pos", "key", "value") : List.of("pos", "col");
      case "variant_explode", "variant_explode_outer" -> List.of("pos", "key", "value");
      case "json_each", "jsonb_each", "json_each_text", "jsonb_each_text" ->
          List.of("key", "value");
      case "json_array_elements",
          "jsonb_array_elements",
          "json_array_elements_text",
          "jsonb_array_elements_text" ->
          List.of("value");
      case "range" -> List.of(binder.dialect == Dialect.DUCKDB ? function : "id");
      case "sequence" -> List.of("sequential_number");
      case "generate_series", "json_tuple", "regexp_matches" -> List.of(own);
      default -> Functions.returnsRows(function, binder.dialect) ? List.of(own) : null;
    };
  }

  private static boolean numbers(String function, String role, List<Scalar> arguments) {
    if (function.equals("flatten")) {
      return role.equals("path")
          || ((role.equals("index") || role.equals("key"))
              && arguments.size() <= 3
              && arguments.stream()
                  .noneMatch(
                      argument ->
                          argument instanceof Apply named && named.detail().equals("recursive")));
    }
    return function.equals("generate_series")
        || function.equals("range")
        || function.equals("sequence")
        || (function.endsWith("_to_table") && role.equals("index"))
        || (function.startsWith("posexplode") && role.equals("pos"));
  }
}
