package grainline.sql.syntax;

import grainline.core.Span;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Visits every node of a tree, so that an allow-list cannot miss a kind of node. */
public final class Trees {
  private Trees() {}

  /** The nodes of one kind, from {@code node} down, parents first. */
  public static <T> List<T> all(Object node, Class<T> kind) {
    List<T> found = new ArrayList<>();
    walk(
        node,
        each -> {
          if (kind.isInstance(each)) {
            found.add(kind.cast(each));
          }
        });
    return found;
  }

  /** Calls {@code visitor} with {@code node} and each record below it, parents first. */
  public static void walk(@Nullable Object node, Consumer<Record> visitor) {
    if (node instanceof List<?> list) {
      list.forEach(element -> walk(element, visitor));
    } else if (node instanceof Record record && !(node instanceof Span)) {
      visitor.accept(record);
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        try {
          walk(component.getAccessor().invoke(record), visitor);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("a syntax node is not public", e);
        }
      }
    }
  }
}
