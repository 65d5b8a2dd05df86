package grainline.sql.grain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two rows that agree on {@code from}, NULLs counted as equal, agree on {@code to}, provided that
 * neither has a NULL in {@code guard}. A lax key is a dependency guarded by its own columns.
 */
final class Dependency {
  /** The ids of both sides, which closures go through many times. */
  final int[] fromIds;

  final int[] toIds;
  private final List<Variable> from;
  private final List<Variable> to;
  private final List<Variable> guard;
  private final Basis basis;
  private @Nullable Dependency withoutNulls;

  Dependency(List<Variable> from, List<Variable> to, List<Variable> guard, Basis basis) {
    this.from = from;
    this.to = to;
    this.guard = guard;
    this.basis = basis;
    fromIds = ids(from);
    toIds = ids(to);
  }

  private static int[] ids(List<Variable> variables) {
    int[] ids = new int[variables.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = variables.get(i).id;
    }
    return ids;
  }

  List<Variable> from() {
    return from;
  }

  List<Variable> to() {
    return to;
  }

  List<Variable> guard() {
    return guard;
  }

  Basis basis() {
    return basis;
  }

  /** The same as it would be if nothing were NULL, and so every outer join matched. */
  Dependency withoutNulls() {
    if (withoutNulls == null) {
      withoutNulls =
          new Dependency(
              from.stream().filter(variable -> variable.match == null).toList(),
              to,
              List.of(),
              Basis.PROVED);
    }
    return withoutNulls;
  }
}
