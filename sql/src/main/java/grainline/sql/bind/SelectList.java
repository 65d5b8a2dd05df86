package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns select items into columns: names them, and expands stars. */
final class SelectList {
  private final ExprBinder expressions;
  private final Binder binder;

  SelectList(ExprBinder expressions) {
    this.expressions = expressions;
    binder = expressions.binder();
  }

  List<Selected> expand(List<Expr.Item> items) {
    List<Selected> selected = new ArrayList<>();
    for (Expr.Item item : items) {
      add(item, selected);
    }
    return selected;
  }

  void add(Expr.Item item, List<Selected> selected) {
    if (item.value() instanceof Expr.Star star) {
      star(star, selected);
    } else if (item.value() instanceof Expr.Call call
        && call.name().equals("columns")
        && call.arguments().size() == 1
        && call.arguments().getFirst() instanceof Expr.Star star
        && item.alias() == null) {
      star(star, selected);
    } else {
      String name =
          item.alias() != null
              ? item.alias().in(binder.dialect)
              : name(item.value(), selected.size());
      Scalar value = expressions.bind(item.value());
      boolean many =
          value instanceof Apply apply
              && apply.is(Apply.OPAQUE)
              && item.alias() == null
              && item.value() instanceof Expr.Call;
      if (name.toLowerCase(Locale.ROOT).contains(Placeholder.UNKNOWN)) {
        selected.add(rest(binder.placeholder(item.span(), value), item.span()));
      } else {
        selected.add(
            many
                ? rest(value, item.span())
                : new Selected(name, spelling(item, name, value), value, item.span(), null));
      }
    }
  }

  /**
   * A copied column keeps its own spelling in DuckDB, and takes that of the reference elsewhere.
   */
  private String spelling(Expr.Item item, String name, Scalar value) {
    if (item.alias() != null) {
      return item.alias().spelling(binder.dialect);
    }
    if (!(item.value() instanceof Expr.Ref ref)) {
      return name;
    }
    if (binder.dialect != Dialect.DUCKDB) {
      return ref.parts().getLast().spelling(binder.dialect);
    }
    return value instanceof Scalar.Ref copy
        ? Names.spelling(copy.column(), Names.fieldsOf(expressions.scope(), List.of()))
        : name;
  }

  /** The name that an expression gets when it is given none. */
  String name(Expr expression, int position) {
    boolean postgres = binder.dialect == Dialect.POSTGRES || binder.dialect == Dialect.REDSHIFT;
    return switch (expression) {
      case Expr.Ref ref -> ref.parts().getLast().in(binder.dialect);
      case Expr.Field field -> field.name().lower();
      case Expr.Cast cast -> name(cast.value(), position);
      case Expr.Call call when postgres || call.name().equals("unnest") ->
          call.name().substring(call.name().lastIndexOf('.') + 1);
      case Expr.Call call when call.name().startsWith("explode") -> "col";
      default -> "_col_" + position;
    };
  }

  private Selected rest(Scalar value, Span span) {
    return new Selected(
        Field.STAR,
        value,
        span,
        Field.rest(binder.column(Field.STAR, DataTypes.UNKNOWN), Field.Rest.INSIDE, span));
  }

  private void star(Expr.Star star, List<Selected> selected) {
    List<String> qualifier =
        star.owner() instanceof Expr.Ref ref ? Name.table(ref.parts()).parts() : List.of();
    boolean ofRows = star.owner() == null || star.owner() instanceof Expr.Ref;
    List<Field> fields = ofRows ? Names.fieldsOf(expressions.scope(), qualifier) : List.of();
    List<Selected> columns = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Expr.Ref ref : star.exclude()) {
      taken.add(ref.parts().getLast().in(binder.dialect));
    }
    Stream.concat(
            star.replace().stream().map(Expr.Item::alias),
            star.rename().stream()
                .map(item -> item.value() instanceof Expr.Ref ref ? ref.parts().getLast() : null))
        .filter(Objects::nonNull)
        .forEach(
            name -> binder.names.lookup(fields, qualifier, name.in(binder.dialect), name.span()));
    star.rename().forEach(item -> taken.add(name(item.value(), 0)));
    star.replace().stream()
        .map(Expr.Item::alias)
        .filter(Objects::nonNull)
        .forEach(name -> taken.add(name.in(binder.dialect)));
    if (fields.isEmpty() && star.owner() != null) {
      spread(expressions.bind(star.owner()), star, taken, columns);
    } else if (fields.isEmpty()) {
      binder.gap(Code.INVALID_SQL, "a star needs a FROM clause", star.span());
    }
    List<Field> kept = new ArrayList<>(taken.isEmpty() ? fields : asStructs(fields));
    if (binder.dialect == Dialect.TRINO || binder.dialect == Dialect.ATHENA) {
      // A column that USING has merged belongs to neither table there.
      kept.removeIf(Field::merged);
    }
    for (Expr.Ref ref : star.exclude()) {
      exclude(ref, qualifier, fields, kept);
    }
    binder.log.star(star, kept);
    for (Field field : kept) {
      Field output = field.output(taken, star.span());
      columns.add(
          new Selected(field.name(), new Scalar.Ref(field.column()), output.span(), output));
    }
    modify(star, columns);
    selected.addAll(columns);
  }

  /** A star that names a column to leave out shows that an array of unknown type holds structs. */
  private static List<Field> asStructs(List<Field> fields) {
    if (fields.size() != 2
        || fields.getLast().rest() == null
        || !fields.getLast().column().equals(fields.getFirst().column())) {
      return fields;
    }
    Field element = fields.getLast();
    return List.of(
        Field.rest(element.column(), Field.Rest.INSIDE, element.span()).under(element.qualifier()));
  }

  private void exclude(
      Expr.Ref ref, List<String> starQualifier, List<Field> fields, List<Field> kept) {
    List<String> parts = Name.table(ref.parts()).parts();
    List<String> qualifier = parts.size() > 1 ? parts.subList(0, parts.size() - 1) : starQualifier;
    String name = ref.parts().getLast().in(binder.dialect);
    if (fields.isEmpty() || !Names.has(fields, qualifier)) {
      return;
    }
    if (binder.names.lookup(fields, qualifier, name, ref.span()) == null) {
      binder.names.missing(name, name, fields, ref.span());
    }
    kept.removeIf(field -> field.name().equalsIgnoreCase(name) && field.answersTo(qualifier));
  }

  /** The fields of a struct, as columns. */
  private void spread(Scalar struct, Expr.Star star, Set<String> taken, List<Selected> columns) {
    List<String> names =
        struct.type().fields().stream().map(DataType.Field::name).distinct().toList();
    for (String name : names) {
      if (star.exclude().stream().noneMatch(ref -> ref.parts().getLast().lower().equals(name))) {
        Scalar value =
            struct instanceof Apply apply && apply.is("struct")
                ? apply.argument(apply.fieldNames().indexOf(name))
                : Apply.field(struct, name);
        columns.add(new Selected(name, value, star.span(), null));
      }
    }
    if (names.isEmpty()) {
      Field rest =
          Field.rest(
              binder.column(Field.STAR, DataTypes.UNKNOWN),
              Field.Rest.INSIDE.without(taken),
              star.span());
      columns.add(new Selected(Field.STAR, struct, star.span(), rest));
    }
  }

  private void modify(Expr.Star star, List<Selected> columns) {
    for (Expr.Item item : star.replace()) {
      String name = item.alias() == null ? "" : item.alias().in(binder.dialect);
      put(columns, name, new Selected(name, expressions.bind(item.value()), item.span(), null));
    }
    for (Expr.Item item : star.rename()) {
      String name = name(item.value(), 0);
      Scalar value =
          columns.stream()
              .filter(column -> column.name().equalsIgnoreCase(name))
              .map(Selected::value)
              .findFirst()
              .orElseGet(() -> expressions.bind(item.value()));
      put(
          columns,
          name,
          new Selected(
              item.alias() == null ? name : item.alias().in(binder.dialect),
              value,
              item.span(),
              null));
    }
    String pattern = star.pattern();
    if (pattern != null) {
      String regex =
          Pattern.quote(pattern.toLowerCase(Locale.ROOT))
              .replace("%", "\\E.*\\Q")
              .replace("_", "\\E.\\Q");
      columns.removeIf(
          column -> !column.isRest() && !column.name().toLowerCase(Locale.ROOT).matches(regex));
      columns.replaceAll(
          column ->
              column.isRest()
                  ? new Selected(
                      column.name(),
                      new Apply(Apply.EACH, "like " + pattern, List.of(column.value())),
                      column.span(),
                      column.passed())
                  : column);
    }
  }

  private static void put(List<Selected> columns, String name, Selected replacement) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(name)) {
        columns.set(i, replacement);
        return;
      }
    }
    columns.add(replacement);
  }
}
