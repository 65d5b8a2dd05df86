package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.plan.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * One column of a select list.
 *
 * @param spelling its name as the engine keeps it
 * @param passed the field that a star passes on unchanged, or that stands for unknown columns
 */
record Selected(String name, String spelling, Scalar value, Span span, @Nullable Field passed) {
  Selected(String name, Scalar value, Span span, @Nullable Field passed) {
    this(name, passed == null ? name : passed.spelling(), value, span, passed);
  }

  NameOrigin origin() {
    return passed == null ? new NameOrigin.Written(span) : passed.origin();
  }

  boolean maybe() {
    return passed != null && passed.maybe();
  }

  boolean isRest() {
    return passed != null && passed.rest() != null;
  }
}
