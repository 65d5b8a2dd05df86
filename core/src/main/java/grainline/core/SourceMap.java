package grainline.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The way back from rendered text to the file as it is written. Every position has a line. One that
 * lies in a piece also has offsets, which count the characters of the file's decoded text.
 *
 * @param offsets ascending positions in the rendered text, from 0, at which the line changes
 * @param lines the file's line from each of those positions on
 * @param pieces in the order of the rendered text
 */
public record SourceMap(List<Integer> offsets, List<Integer> lines, List<SourceMap.Piece> pieces) {
  /**
   * A part of the rendered text, and the part of the file that gave it.
   *
   * @param verbatim whether both hold the same characters; if not, the file has a tag there
   */
  public record Piece(Span rendered, Span written, boolean verbatim) {
    private Piece within(int start, int end) {
      int shift = written.start() - rendered.start();
      return new Piece(
          new Span(start, end),
          verbatim ? new Span(start + shift, end + shift) : written,
          verbatim);
    }

    private Piece moved(int by) {
      return new Piece(rendered.moved(by), written, verbatim);
    }
  }

  /** Text of which only one line is known. */
  public static SourceMap atLine(int line) {
    return ofLines(List.of(0), List.of(line));
  }

  public static SourceMap ofLines(List<Integer> offsets, List<Integer> lines) {
    return new SourceMap(offsets, lines, List.of());
  }

  /**
   * Text whose lines are the file's from this one on, though it may be indented or escaped there.
   */
  public static SourceMap fromLine(String text, int line) {
    List<Integer> offsets = new ArrayList<>(List.of(0));
    List<Integer> lines = new ArrayList<>(List.of(line));
    for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) {
      offsets.add(end + 1);
      lines.add(lines.getLast() + 1);
    }
    return ofLines(offsets, lines);
  }

  /** Text that stands in the file as it is, from this line and offset on. */
  public static SourceMap verbatim(String text, int line, int offset) {
    SourceMap byLine = fromLine(text, line);
    Span whole = new Span(0, text.length());
    return new SourceMap(
        byLine.offsets, byLine.lines, List.of(new Piece(whole, whole.moved(offset), true)));
  }

  public int line(int offset) {
    int found = Collections.binarySearch(offsets, offset);
    int index = found >= 0 ? found : -found - 2;
    return index < 0 ? 1 : lines.get(index);
  }

  /** The part of the file that gave a span. A tag that gave any of it is taken whole. */
  public Optional<Span> origin(Span span) {
    List<Piece> parts = parts(span);
    boolean covered =
        !parts.isEmpty()
            && parts.getFirst().rendered.start() == span.start()
            && parts.getLast().rendered.end() == span.end();
    return covered ? parts.stream().map(Piece::written).reduce(Span::through) : Optional.empty();
  }

  /**
   * Where the file holds a span's very characters. A loop may render them more than once, so an
   * edit there can change other spans too.
   */
  public Optional<Span> verbatim(Span span) {
    List<Piece> parts = parts(span);
    return parts.size() == 1 && parts.getFirst().verbatim && parts.getFirst().rendered.equals(span)
        ? Optional.of(parts.getFirst().written)
        : Optional.empty();
  }

  private List<Piece> parts(Span span) {
    return pieces.stream()
        .filter(piece -> piece.rendered.start() < span.end() && span.start() < piece.rendered.end())
        .map(
            piece ->
                piece.within(
                    Math.max(span.start(), piece.rendered.start()),
                    Math.min(span.end(), piece.rendered.end())))
        .toList();
  }

  /**
   * The map of a template that starts at this offset of its file, or somewhere unknown if it is
   * negative.
   */
  public SourceMap startingAt(int offset) {
    return offset < 0
        ? ofLines(offsets, lines)
        : new SourceMap(
            offsets,
            lines,
            pieces.stream()
                .map(
                    piece -> new Piece(piece.rendered, piece.written.moved(offset), piece.verbatim))
                .toList());
  }

  /** The map after a span of the rendered text is replaced by so many other characters. */
  public SourceMap replaced(Span span, int length) {
    int shift = span.start() + length - span.end();
    SortedMap<Integer, Integer> byOffset = new TreeMap<>();
    for (int i = 0; i < offsets.size(); i++) {
      int offset = offsets.get(i);
      byOffset.put(
          offset <= span.start() ? offset : Math.max(offset, span.end()) + shift, lines.get(i));
    }
    List<Piece> kept = new ArrayList<>(parts(new Span(0, span.start())));
    origin(span)
        .ifPresent(
            written ->
                kept.add(new Piece(new Span(span.start(), span.start() + length), written, false)));
    parts(new Span(span.end(), Integer.MAX_VALUE)).forEach(piece -> kept.add(piece.moved(shift)));
    return new SourceMap(List.copyOf(byOffset.keySet()), List.copyOf(byOffset.values()), kept);
  }
}
