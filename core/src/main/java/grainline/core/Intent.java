package grainline.core;

/**
 * Evidence of what an author meant. SQL that contradicts it is probably a bug.
 *
 * @param text what is meant, and what says so
 * @param span where it is in the analyzed SQL, until it is placed in a file
 */
public record Intent(
    Intent.Source source,
    Strength strength,
    String text,
    String file,
    int line,
    @JsonField(JsonField.NONE) Span span) {
  /** Where the evidence comes from. */
  public enum Source {
    /** A test on the model itself, its {@code unique_key} or its contract. */
    DECLARED_KEY,
    /** The same on a model that reads it. */
    READER_KEY,
    PREVIOUS_REVISION,
    /** Another part of the same query, such as a dedupe that was built for a join. */
    QUERY,
    /** How the rest of the project joins the same table. */
    USUAL_JOIN,
    /** A name or a description. */
    WORDS
  }

  /** Evidence at a place in a file. */
  public static Intent at(Location at, Source source, Strength strength, String text) {
    return new Intent(source, strength, text, at.file(), at.line(), Span.NONE);
  }

  /** Evidence in the analyzed SQL. */
  public static Intent inQuery(Span span, Strength strength, String text) {
    return new Intent(Source.QUERY, strength, text, "", 0, span);
  }
}
