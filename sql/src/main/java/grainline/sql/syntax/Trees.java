package grainline.sql.syntax;

import grainline.core.Span;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Visits every node of a tree, so that an allow-list cannot miss a kind of node. */
public final class Trees {
  private Trees() {}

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
