package grainline.sql.rules;

import grainline.core.Severity;
import grainline.core.Span;
import java.util.List;

/**
 * Something that a statement gets wrong, or may.
 *
 * @param kind the family that scripts match on, such as {@code fan_out}
 * @param rule the rule that found it, by which it can be silenced
 * @param label a few words to put under the text at {@code span}
 * @param because other places that explain it
 */
public record Finding(
    String kind,
    String rule,
    Severity severity,
    String message,
    Span span,
    String label,
    List<Finding.Note> because,
    String help) {

  /** A place and what it has to do with the finding. */
  public record Note(Span span, String text) {}
}
