package grainline.core;

/** A range of characters in the analyzed text: {@code start} inclusive, {@code end} exclusive. */
public record Span(int start, int end) {
  public static final Span NONE = new Span(0, 0);

  /** The smallest span that covers this one and {@code other}. */
  public Span through(Span other) {
    return new Span(Math.min(start, other.start), Math.max(end, other.end));
  }

  public boolean contains(Span other) {
    return start <= other.start && other.end <= end;
  }

  public Span moved(int by) {
    return new Span(start + by, end + by);
  }

  public String of(String text) {
    return text.substring(start, end);
  }
}
