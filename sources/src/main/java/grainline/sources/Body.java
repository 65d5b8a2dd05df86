package grainline.sources;

import grainline.sql.schema.Table;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL of a definition, which may depend on the columns of what it reads. Thread-safe. */
@FunctionalInterface
public interface Body {
  /** Called once the definition's dependencies are analyzed. Never throws for bad input. */
  Rendering render(Upstream upstream);

  /** A body that can tell, without rendering, that it would render as it did before. */
  interface Repeatable extends Body {
    /** A hash of what the rendering depends on, beside what its receipt lists. */
    String key();

    Receipted renderWithReceipt(Upstream upstream);

    /** Whether all that a receipt lists is as it was, for a body with the same key. */
    boolean holds(Record receipt, Upstream upstream);

    @Override
    default Rendering render(Upstream upstream) {
      return renderWithReceipt(upstream).rendering();
    }
  }

  /** A body that can be rendered from an edit of its file, with no reading of the project. */
  interface Editable extends Body {
    /** The body of that text, with the present config and refs; or none if it is no whole file. */
    Optional<Body> withFile(String text);
  }

  /** A rendering, and what it looked up. There is no receipt if that cannot be listed. */
  record Receipted(Rendering rendering, @Nullable Record receipt) {}

  /** The tables analyzed so far. */
  @FunctionalInterface
  interface Upstream {
    /** The table of the definition with this id, or an unknown table. */
    Table table(String definitionId);
  }
}
