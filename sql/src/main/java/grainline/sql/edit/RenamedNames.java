package grainline.sql.edit;

import grainline.core.Span;
import grainline.sql.bind.NameOrigin;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which of a query's own names change along with a column that it reads or defines. */
final class RenamedNames {
  private final NameUses names;
  private final ColumnRename.Goal goal;
  private final Set<Span> renamed = new HashSet<>();
  private final Set<Span> replacing = new HashSet<>();

  /** The select items that give the old name. */
  final List<Expr.Item> items = new ArrayList<>();

  RenamedNames(NameUses names, ColumnRename.Goal goal) {
    this.names = names;
    this.goal = goal;
    Set<Span> fields = new HashSet<>();
    names
        .nodes(Expr.Struct.class)
        .forEach(struct -> struct.fields().forEach(field -> fields.add(field.span())));
    for (Query.Select select : names.nodes(Query.Select.class)) {
      select.items().stream().filter(item -> select.asStruct()).forEach(i -> fields.add(i.span()));
    }
    names
        .nodes(Expr.Star.class)
        .forEach(star -> star.replace().forEach(i -> replacing.add(i.span())));
    for (Expr.Item item : names.nodes(Expr.Item.class)) {
      Name name = name(item);
      if (name != null && goal.change().isOld(name.text())) {
        items.add(item);
      }
    }
    if (goal.defines() && output() instanceof NameOrigin.Written(Span span) && isEditable(span)) {
      renamed.add(span);
    }
    for (int known = -1; known != renamed.size(); ) {
      known = renamed.size();
      // The name of a struct's field is a part of its value.
      items.stream()
          .filter(item -> !fields.contains(item.span()) && follows(item))
          .forEach(item -> renamed.add(item.span()));
      names.combined().forEach(this::alignArms);
    }
  }

  /** The name that an item gives its column, as it is written, if it gives one. */
  static @Nullable Name name(Expr.Item item) {
    Expr value = item.value();
    while (value instanceof Expr.Cast cast) {
      value = cast.value();
    }
    return item.alias() == null && value instanceof Expr.Ref ref
        ? ref.parts().getLast()
        : item.alias();
  }

  private boolean isEditable(Span origin) {
    return !replacing.contains(origin)
        && (items.stream().anyMatch(item -> item.span().equals(origin))
            || names.nodes(Name.class).stream().anyMatch(name -> name.span().equals(origin)));
  }

  /** What names the result's column of the old name, or null if it has none. */
  @Nullable NameOrigin output() {
    return originIn(names.outputs());
  }

  @Nullable NameOrigin originIn(List<NameUses.Named> columns) {
    return columns.stream()
        .filter(column -> goal.change().isOld(column.name()))
        .map(NameUses.Named::origin)
        .findFirst()
        .orElse(null);
  }

  private boolean follows(Expr.Item item) {
    Name name = Objects.requireNonNull(name(item));
    if (replacing.contains(item.span())) {
      return readsRenamed(name.span());
    }
    return readsRenamed(item.value().span())
        && ((goal.through() && isCopy(item)) || goal.unchangeable().test(name.span()));
  }

  private boolean isCopy(Expr.Item item) {
    return item.value() instanceof Expr.Ref ref
        && goal.change().isOld(ref.parts().getLast().text());
  }

  private boolean readsRenamed(Span within) {
    return names.uses().stream()
        .anyMatch(use -> within.contains(use.span()) && isRenamed(use.origin()));
  }

  /** The later arms of a set operation name a column as the first does. */
  private void alignArms(List<List<NameUses.Named>> arms) {
    if (isRenamed(originIn(arms.getFirst()))) {
      for (List<NameUses.Named> arm : arms) {
        if (originIn(arm) instanceof NameOrigin.Written(Span span) && isEditable(span)) {
          renamed.add(span);
        }
      }
    }
  }

  /** Whether an item only says what a star's REPLACE puts in the place of a column. */
  boolean replaces(Expr.Item item) {
    return replacing.contains(item.span());
  }

  boolean isRenamed(Span written) {
    return renamed.contains(written);
  }

  boolean isRenamed(@Nullable NameOrigin origin) {
    return switch (origin) {
      case null -> false;
      case NameOrigin.Stored stored ->
          goal.tables().contains(stored.table()) && goal.change().isOld(stored.column());
      case NameOrigin.Written written -> renamed.contains(written.span());
      case NameOrigin.Merged merged ->
          merged.kind() == From.Join.Kind.FULL
              ? isRenamed(merged.left().origin()) && isRenamed(merged.right().origin())
              : isRenamed(merged.kept().origin());
    };
  }
}
