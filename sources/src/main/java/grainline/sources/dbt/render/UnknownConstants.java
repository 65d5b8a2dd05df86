package grainline.sources.dbt.render;

import grainline.core.Digest;
import grainline.core.SourceMap;
import grainline.core.Span;
import grainline.jinja.syntax.Rendered;
import grainline.sql.parse.Places;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Turns unknown text inside string literals, such as a salt, into constants. The query's shape does
 * not depend on that text, so it can be understood in full.
 */
final class UnknownConstants {
  private static final int DIGITS = 8;

  private UnknownConstants() {}

  /**
   * The SQL with a name of its own for each unknown, or nothing if one of them may be more than a
   * constant. No two get the same name, even in different models, since nothing proves them equal.
   *
   * @param printed how often an unknown was made into text. Text that is not in the SQL went
   *     elsewhere, and may have steered the template.
   */
  static Optional<Rendered> named(Rendered rendered, int printed, String model, Dialect dialect) {
    String sql = rendered.text();
    List<Span> found = new ArrayList<>();
    for (int at = sql.indexOf(Placeholder.UNKNOWN);
        at >= 0;
        at = sql.indexOf(Placeholder.UNKNOWN, found.getLast().end())) {
      found.add(new Span(at, at + Placeholder.UNKNOWN.length()));
    }
    if (found.isEmpty() || found.size() < printed) {
      return Optional.empty();
    }
    Places places = new Places(sql, dialect);
    StringBuilder named = new StringBuilder(sql);
    SourceMap map = rendered.map();
    for (int i = found.size() - 1; i >= 0; i--) {
      Span span = found.get(i);
      Places.Place place = places.of(span);
      if (place != Places.Place.COMMENT
          && (place != Places.Place.STRING || places.mayBeList(span))) {
        return Optional.empty();
      }
      String name = Placeholder.CONSTANT + Digest.of(model, String.valueOf(i)).substring(0, DIGITS);
      named.replace(span.start(), span.end(), name);
      map = map.replaced(span, name.length());
    }
    return Optional.of(new Rendered(named.toString(), map));
  }
}
