package grainline.sql.lineage;

import grainline.core.FieldFlow;
import grainline.core.Span;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The table columns that a value or a set of rows depends on. */
final class Trace {
  static final Trace EMPTY = new Trace();

  /** A table column, and whether it is a direct source or the way in which it is not. */
  private record Key(String table, String column, @Nullable UseKind indirect) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && key.indirect == indirect
          && key.column.equals(column)
          && key.table.equals(table);
    }

    @Override
    public int hashCode() {
      return column.hashCode() * 31 + table.hashCode();
    }
  }

  private final Map<Key, ColumnUse> uses = new LinkedHashMap<>(4);
  private boolean opaque;

  Collection<ColumnUse> uses() {
    return uses.values();
  }

  boolean isOpaque() {
    return opaque;
  }

  void markOpaque() {
    opaque = true;
  }

  /** Of two direct uses of one column, the one that changes the value more is kept. */
  void add(ColumnUse use) {
    Key key = new Key(use.table(), use.column(), use.kind().isDirect() ? null : use.kind());
    ColumnUse before = uses.get(key);
    boolean replaces =
        before == null
            || (before.guessed() && !use.guessed())
            || (use.kind().compareTo(before.kind()) > 0 && use.guessed() == before.guessed());
    uses.put(
        key,
        before == null
            ? use
            : (replaces ? use : before).with(FieldFlow.union(before.flows(), use.flows())));
  }

  /**
   * Adds another trace, as seen through a step of this kind at this place. A use points at the step
   * that gave it its kind, or else at the first place that names its column.
   */
  void add(
      Trace other, UseKind step, Span span, boolean guessed, UnaryOperator<List<FieldFlow>> route) {
    opaque |= other.opaque;
    for (ColumnUse use : other.uses.values()) {
      List<FieldFlow> flows = route.apply(use.flows());
      boolean raised = use.kind().isDirect() && step.compareTo(use.kind()) > 0;
      boolean moves = (raised || use.span().equals(Span.NONE)) && !span.equals(Span.NONE);
      if (!flows.isEmpty()) {
        add(
            raised || moves || (guessed && !use.guessed())
                ? new ColumnUse(
                    use.table(),
                    use.column(),
                    raised ? step : use.kind(),
                    moves ? span : use.span(),
                    guessed || use.guessed(),
                    flows)
                : use.with(flows));
      }
    }
  }

  void add(Trace other) {
    add(other, UseKind.COPY, Span.NONE, false, UnaryOperator.identity());
  }

  /** The same uses with no fields told apart. */
  Trace mixed() {
    Trace mixed = new Trace();
    mixed.add(this, UseKind.COPY, Span.NONE, false, flows -> FieldFlow.MIXED);
    return mixed;
  }

  boolean sameAs(Trace other) {
    return opaque == other.opaque && uses.keySet().equals(other.uses.keySet());
  }
}
