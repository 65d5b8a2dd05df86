package grainline.workspace.meaning;

import java.util.List;
import java.util.stream.Stream;

/**
 * Which of a table's rows a step upstream bears on.
 *
 * @param label the arms of a union, or the joined table or subquery
 * @param joins the joins between the step and the rows that the table starts from
 */
public record Scope(Scope.Kind kind, String label, List<String> joins) {
  static final Scope ALL = new Scope(Kind.ALL, "", List.of());

  /** The widest comes first. */
  public enum Kind {
    ALL,
    /** Only the rows that come from some arms of a union. */
    ARM,
    /** Only the rows that are looked up, or looked for. */
    MATCH,
    /** Only the rows that incremental runs or later statements add. */
    LATER
  }

  /** The same, seen from beyond a join or a union. */
  Scope within(Kind outer, String name) {
    return outer.compareTo(kind) > 0 ? new Scope(outer, name, joins) : this;
  }

  Scope joinedAs(String name) {
    return new Scope(kind, label, Stream.concat(joins.stream(), Stream.of(name)).toList());
  }

  /** How far it lies from the rows that the table starts from. */
  public int distance() {
    int own =
        switch (kind) {
          case ALL -> 0;
          case ARM -> 2;
          case MATCH -> 4;
          case LATER -> 6;
        };
    return own + Math.min(joins.size(), 3);
  }
}
