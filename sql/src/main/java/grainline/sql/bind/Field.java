package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.plan.Column;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A column as a name can reach it.
 *
 * @param spelling its name as the engine keeps it
 * @param qualifier the table name or alias that may come before it
 * @param rest if not null, the field stands for columns whose names are not known
 * @param maybe it is there only because a name could belong to its table
 * @param merged USING has merged it with another, so only a qualified name reaches it
 * @param origin what gave it its name
 */
record Field(
    String name,
    String spelling,
    Column column,
    List<String> qualifier,
    Field.@Nullable Rest rest,
    boolean maybe,
    boolean merged,
    Span span,
    NameOrigin origin) {
  static final String STAR = "*";

  /**
   * Columns of unknown names.
   *
   * @param tables the open tables that hold them; if none, they are fields of the column itself
   * @param certain a name found here is in every one of the tables
   * @param unlikely it is not known that there are any, as with an array that may not hold structs
   */
  record Rest(List<String> tables, boolean certain, Set<String> except, boolean unlikely) {
    static final Rest INSIDE = new Rest(List.of(), true, Set.of(), false);

    Rest without(Collection<String> names) {
      Set<String> all = new TreeSet<>(except);
      all.addAll(names);
      return new Rest(tables, certain, all, unlikely);
    }
  }

  static Field of(String name, Column column, Span span) {
    return new Field(
        name, name, column, List.of(), null, false, false, span, new NameOrigin.Written(span));
  }

  /** A column that has its name from elsewhere than this query's text. */
  static Field given(String name, Column column, boolean maybe, NameOrigin origin) {
    return new Field(name, name, column, List.of(), null, maybe, false, Span.NONE, origin);
  }

  static Field rest(Column column, Rest rest, Span span) {
    return new Field(
        STAR, STAR, column, List.of(), rest, false, false, span, new NameOrigin.Written(span));
  }

  Field under(List<String> newQualifier) {
    return new Field(name, spelling, column, newQualifier, rest, maybe, merged, span, origin);
  }

  Field spelled(String written) {
    return new Field(name, written, column, qualifier, rest, maybe, merged, span, origin);
  }

  Field renamed(String newName, Span at) {
    return new Field(
        newName, newName, column, qualifier, null, false, merged, at, new NameOrigin.Written(at));
  }

  Field holding(Column other) {
    return new Field(name, spelling, other, qualifier, rest, maybe, merged, span, origin);
  }

  Field asMerged() {
    return new Field(name, spelling, column, qualifier, rest, maybe, true, span, origin);
  }

  /** The field as a star outputs it. */
  Field output(Collection<String> except, Span star) {
    return new Field(
        name,
        spelling,
        column,
        List.of(),
        rest == null ? null : rest.without(except),
        maybe,
        false,
        span.equals(Span.NONE) ? star : span,
        origin);
  }

  boolean isNamed() {
    return rest == null && !maybe;
  }

  /** Whether it answers to this qualifier. No qualifier reaches every field that is not merged. */
  boolean answersTo(List<String> wanted) {
    if (wanted.isEmpty() || qualifier.isEmpty()) {
      return wanted.isEmpty() && !merged;
    }
    int shared = Math.min(wanted.size(), qualifier.size());
    for (int i = 1; i <= shared; i++) {
      if (!wanted.get(wanted.size() - i).equals(qualifier.get(qualifier.size() - i))) {
        return false;
      }
    }
    return true;
  }
}
