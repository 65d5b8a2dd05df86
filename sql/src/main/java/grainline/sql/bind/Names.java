package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Resolves the names in expressions. */
final class Names {
  private static final Set<String> PSEUDO_COLUMNS =
      Functions.words(
          """
          _partitiontime _partitiondate _table_suffix _file_name _metadata rowid ctid xmin xmax oid
          tableoid rownum level nextval currval user default
          """);

  private final Binder binder;

  Names(Binder binder) {
    this.binder = binder;
  }

  Scalar resolve(Expr.Ref ref, Scope scope) {
    List<Name> parts = ref.parts();
    for (Name part : parts) {
      if (part.lower().contains(Placeholder.UNKNOWN)) {
        return binder.placeholder(ref.span());
      }
    }
    Scalar value = parts.size() > 1 ? search(ref, scope, false) : null;
    value = value != null ? value : search(ref, scope, true);
    return value != null ? spelled(value, parts.getLast()) : unresolved(ref, scope);
  }

  /**
   * A name finds its column in any case, since documentation seldom has it right. Where the engine
   * tells {@code "Total"} from {@code total}, they may be two columns all the same.
   */
  private Scalar spelled(Scalar value, Name name) {
    String spelling = name.spelling(binder.dialect);
    return binder.dialect.has(Dialect.Behaviour.QUOTED_NAMES_KEEP_CASE)
            && value instanceof Scalar.Ref ref
            && ref.column().name().equalsIgnoreCase(name.text())
            && !ref.column().name().equals(spelling)
        ? new Scalar.Ref(ref.column(), ref.span(), spelling)
        : value;
  }

  /** How the fields spell a column. */
  static String spelling(Column column, List<Field> fields) {
    for (Field field : fields) {
      if (field.column().equals(column)) {
        return field.spelling();
      }
    }
    return column.name();
  }

  /**
   * Plain SQL may be SQLite's or MySQL's, where a word in double quotes is text if no column has
   * that name. One that is nearly a column's name is taken for a slip.
   */
  boolean isText(Expr.Ref ref, Scope scope) {
    Name name = ref.parts().getFirst();
    return binder.dialect == Dialect.ANSI
        && ref.parts().size() == 1
        && name.quoted()
        && search(ref, scope, true) == null
        && Spelling.near(
                name.lower(),
                fieldsOf(scope, List.of()).stream()
                    .filter(Field::isNamed)
                    .map(Field::name)
                    .toList())
            .stream()
            .noneMatch(near -> Math.abs(near.length() - name.text().length()) <= 2);
  }

  /**
   * Looks outwards through the scopes. A dotted name is first looked for among what is known, so
   * that an outer table's alias is not taken for a struct column of an inner open table.
   */
  private @Nullable Scalar search(Expr.Ref ref, Scope start, boolean guess) {
    String first = ref.parts().getFirst().in(binder.dialect);
    List<Set<Column>> boundaries = new ArrayList<>(0);
    List<Scalar> inStructs = new ArrayList<>(0);
    Scope.Aliases aliases = null;
    for (Scope scope = start; scope != null; scope = scope.outer()) {
      Scalar value = null;
      switch (scope) {
        case Scope.Locals locals -> {
          int index = locals.names().indexOf(first);
          value =
              index < 0
                  ? null
                  : path(
                      new Apply("<local>", index + "." + lambdasAround(locals), List.of()), ref, 1);
        }
        case Scope.Boundary boundary -> boundaries.add(boundary.crossed());
        case Scope.Aliases found -> aliases = found;
        case Scope.Rows rows -> {
          value = inRows(ref, rows.fields(), aliases, guess && inStructs.isEmpty());
          aliases = null;
          if (value != null
              && guess
              && inStructs.isEmpty()
              && onlyInStructs(ref, rows.fields(), value)) {
            // The struct may lack the field, and an outer query is then where the name is found.
            inStructs.add(crossing(value, boundaries));
            value = null;
          }
        }
        default -> {}
      }
      if (value != null) {
        inStructs.add(crossing(value, boundaries));
        break;
      }
    }
    return inStructs.isEmpty() ? null : oneOf(inStructs);
  }

  private static int lambdasAround(Scope.Locals locals) {
    return locals.parent() instanceof Scope.Locals outer ? lambdasAround(outer) + 1 : 0;
  }

  private boolean onlyInStructs(Expr.Ref ref, List<Field> fields, Scalar value) {
    return ref.parts().size() == 1
        && value instanceof Apply apply
        && apply.is("field")
        && apply.argument(0) instanceof Scalar.Ref owner
        && fields.stream()
            .anyMatch(field -> field.rest() != null && field.column().equals(owner.column()));
  }

  private static Scalar crossing(Scalar value, List<Set<Column>> boundaries) {
    for (Set<Column> crossed : boundaries) {
      crossed.addAll(Scalars.columns(value));
    }
    return value;
  }

  private @Nullable Scalar inRows(
      Expr.Ref ref, List<Field> fields, Scope.@Nullable Aliases aliases, boolean guess) {
    List<Name> parts = ref.parts();
    for (int length = Math.min(parts.size() - 1, 3); length > 0; length--) {
      List<String> qualifier = Name.table(parts.subList(0, length)).parts();
      if (has(fields, qualifier)) {
        String name = parts.get(length).in(binder.dialect);
        Scalar value = lookup(fields, qualifier, name, ref.span());
        if (value != null) {
          return path(value, ref, length + 1);
        }
      }
    }
    String name = parts.getFirst().in(binder.dialect);
    Scalar value = aliases != null && aliases.first() ? alias(aliases, name, ref) : null;
    value = value != null ? value : known(fields, List.of(), name, ref.span());
    boolean isTable = value == null && has(fields, List.of(parts.getFirst().lower()));
    if (value == null && aliases != null && (parts.size() == 1 || !isTable)) {
      value = alias(aliases, name, ref);
      if (value != null && !fields.stream().allMatch(Field::isNamed)) {
        binder.doubtfulAliases++;
      }
    }
    if (value == null && isTable && parts.size() == 1 && binder.dialect == Dialect.BIGQUERY) {
      value = row(fields, List.of(name), ref.span());
    }
    boolean dotsReachFields =
        binder.dialect != Dialect.SNOWFLAKE && binder.dialect != Dialect.POSTGRES && !isTable;
    if (value == null
        && guess
        && (parts.size() == 1 || dotsReachFields)
        && !isPseudoColumn(name, fields)) {
      value = unknown(fields, List.of(), name, ref.span());
    }
    return value == null ? null : path(value, ref, 1);
  }

  private @Nullable Scalar alias(Scope.Aliases aliases, String name, Expr.Ref ref) {
    Scalar value = aliases.lookup().apply(name);
    if (value != null) {
      binder.log.use(ref.span(), name, List.of(), aliases.origin().apply(name));
    }
    return value;
  }

  private boolean isPseudoColumn(String name, List<Field> fields) {
    return name.equals("default")
        || (PSEUDO_COLUMNS.contains(name) && name.startsWith("_") && !fields.isEmpty());
  }

  static boolean has(List<Field> fields, List<String> qualifier) {
    for (Field field : fields) {
      if (field.answersTo(qualifier)) {
        return true;
      }
    }
    return false;
  }

  private Scalar path(Scalar owner, Expr.Ref ref, int from) {
    Scalar value = owner;
    for (int i = from; i < ref.parts().size(); i++) {
      if (i > from) {
        Apply inner = (Apply) value;
        binder.refuse(
            TypeErrors.of(inner.name(), inner.detail(), inner.arguments(), binder.dialect),
            ref.span());
      }
      value =
          Apply.field(value, ref.parts().get(i).lower())
              .spelled(ref.parts().get(i).spelling(binder.dialect));
    }
    return value;
  }

  /** A whole row as a struct. */
  Scalar row(List<Field> fields, List<String> qualifier, Span span) {
    StringJoiner names = new StringJoiner(Apply.SEPARATOR);
    StringJoiner spellings = new StringJoiner(Apply.SEPARATOR);
    List<Scalar> values = new ArrayList<>();
    for (Field field : fields) {
      if (field.answersTo(qualifier) && !field.maybe()) {
        names.add(field.name());
        spellings.add(field.spelling());
        values.add(new Scalar.Ref(field.column(), span));
      }
    }
    return new Apply("struct", names.toString(), values).spelled(spellings.toString());
  }

  /** The column of this name among the fields, known or not. */
  @Nullable Scalar lookup(List<Field> fields, List<String> qualifier, String name, Span span) {
    Scalar value = known(fields, qualifier, name, span);
    return value != null ? value : unknown(fields, qualifier, name, span);
  }

  private @Nullable Scalar known(
      List<Field> fields, List<String> qualifier, String name, Span span) {
    Field exact = null;
    Field loose = null;
    for (Field field : fields) {
      if (field.isNamed() && field.name().equalsIgnoreCase(name) && field.answersTo(qualifier)) {
        if (!field.name().equals(name)) {
          loose = loose == null ? field : loose;
        } else if (exact == null) {
          exact = field;
        } else if (!exact.column().equals(field.column())
            && !exact.qualifier().equals(field.qualifier())) {
          // Engines refuse this, or one of the two is documented and gone. Either could be meant.
          return oneOf(List.of(mention(exact, span), mention(field, span)));
        }
      }
    }
    Field found = exact != null ? exact : loose;
    return found == null ? null : mention(found, span);
  }

  Scalar mention(Field field, Span span) {
    Scalar.Ref ref = new Scalar.Ref(field.column(), span);
    binder.mentions.add(ref);
    binder.log.use(span, field.name(), field.qualifier(), field.origin());
    return ref;
  }

  /** A name that only columns of unknown names can answer to. */
  private @Nullable Scalar unknown(
      List<Field> fields, List<String> qualifier, String name, Span span) {
    List<Field> rests = new ArrayList<>();
    List<Scalar> candidates = new ArrayList<>();
    for (Field field : fields) {
      if (field.answersTo(qualifier)) {
        if (field.rest() != null && !field.rest().except().contains(name)) {
          rests.add(field);
        } else if (field.maybe() && field.name().equals(name)) {
          candidates.add(mention(field, span));
        }
      }
    }
    boolean noted = !candidates.isEmpty();
    for (Field field : rests) {
      Field.Rest rest = Objects.requireNonNull(field.rest());
      for (String table : rest.tables()) {
        binder.open.note(table, name, rest.certain() && rests.size() == 1);
      }
      if (rest.tables().isEmpty() || !noted) {
        candidates.add(Apply.field(new Scalar.Ref(field.column(), span), name));
      }
    }
    return candidates.isEmpty() ? null : oneOf(candidates);
  }

  private static Scalar oneOf(List<Scalar> candidates) {
    return candidates.size() == 1 ? candidates.getFirst() : new Apply(Apply.GUESS, "", candidates);
  }

  /** The columns of each table in the nearest FROM clause, without those that USING adds. */
  static List<Field> columnsOf(Scope start) {
    for (Scope scope = start; scope != null; scope = scope.outer()) {
      if (scope instanceof Scope.Rows rows) {
        boolean merges = rows.fields().stream().anyMatch(Field::merged);
        return rows.fields().stream()
            .filter(
                field ->
                    !merges
                        || field.merged()
                        || !field.qualifier().isEmpty()
                        || !field.span().equals(Span.NONE))
            .toList();
      }
    }
    return List.of();
  }

  /** The fields of the nearest FROM clause that has this qualifier. */
  static List<Field> fieldsOf(Scope start, List<String> qualifier) {
    List<Set<Column>> boundaries = new ArrayList<>();
    for (Scope scope = start; scope != null; scope = scope.outer()) {
      if (scope instanceof Scope.Boundary boundary) {
        boundaries.add(boundary.crossed());
      } else if (scope instanceof Scope.Rows rows
          && (qualifier.isEmpty() || has(rows.fields(), qualifier))) {
        List<Field> fields =
            rows.fields().stream().filter(field -> field.answersTo(qualifier)).toList();
        boundaries.forEach(crossed -> fields.forEach(field -> crossed.add(field.column())));
        return fields;
      }
    }
    return List.of();
  }

  private Scalar unresolved(Expr.Ref ref, Scope scope) {
    List<String> parts = Name.table(ref.parts()).parts();
    String name = parts.getLast();
    if (PSEUDO_COLUMNS.contains(name)
        || name.contains("$")
        || parts.getFirst().equals("_metadata")) {
      return new Apply("<pseudo>", name, List.of());
    }
    List<Field> whole = fieldsOf(scope, parts);
    if (!whole.isEmpty()) {
      return row(whole, parts, ref.span());
    }
    List<String> qualifier = parts.subList(0, parts.size() - 1);
    List<Field> fields = fieldsOf(scope, qualifier);
    if (fields.isEmpty() && !qualifier.isEmpty()) {
      return binder.gap(
          Code.UNKNOWN_COLUMN,
          "no table in scope is called " + String.join(".", qualifier),
          ref.span());
    }
    return missing(String.join(".", parts), name, fields, ref.span());
  }

  Scalar missing(String written, String name, List<Field> fields, Span span) {
    List<String> near =
        Spelling.near(name, fields.stream().filter(Field::isNamed).map(Field::name).toList());
    String hint = near.isEmpty() ? "" : "; did you mean " + String.join(" or ", near) + "?";
    return binder.gap(
        Diagnostic.gap(Code.UNKNOWN_COLUMN, "there is no column " + written + hint, span)
            .hinting(new Diagnostic.Hint(span, name, near)));
  }
}
