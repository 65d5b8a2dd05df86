package grainline.sql.plan;

import grainline.sql.syntax.Frame;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A bound OVER clause. Its frame is null if none is written. */
public record Window(List<Scalar> partition, List<SortKey> order, @Nullable Frame<Scalar> frame) {
  /** The same window with each expression replaced. */
  public Window map(UnaryOperator<Scalar> change) {
    return new Window(
        Scalars.map(partition, change),
        SortKey.map(order, change),
        frame == null ? null : frame.map(change));
  }
}
