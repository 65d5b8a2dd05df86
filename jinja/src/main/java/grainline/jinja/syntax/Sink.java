package grainline.jinja.syntax;

import grainline.core.SourceMap;
import grainline.core.Span;
import grainline.jinja.value.Budget;
import java.util.ArrayList;
import java.util.List;

/** Collects output, and for the template itself where each part is written. */
final class Sink {
  private final StringBuilder text = new StringBuilder();
  private final List<Integer> offsets = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final List<SourceMap.Piece> pieces = new ArrayList<>();
  private final boolean mapped;
  private final Budget budget;

  Sink(boolean mapped, Budget budget) {
    this.mapped = mapped;
    this.budget = budget;
  }

  /** Adds the template's own text, whose lines are source lines. */
  void literal(String piece, int firstLine, int offset) {
    int start = text.length();
    add(piece, firstLine, new Span(offset, offset + piece.length()), true);
    int line = firstLine;
    for (int at = mapped ? piece.indexOf('\n') : -1;
        at >= 0 && at + 1 < piece.length();
        at = piece.indexOf('\n', at + 1)) {
      mark(start + at + 1, ++line);
    }
  }

  /** Adds what a tag prints. */
  void computed(String piece, int line, Span tag) {
    add(piece, line, tag, false);
  }

  private void add(String piece, int line, Span written, boolean verbatim) {
    if (mapped && !piece.isEmpty()) {
      mark(text.length(), line);
      budget.spend(4);
      pieces.add(
          new SourceMap.Piece(new Span(0, piece.length()).moved(text.length()), written, verbatim));
    }
    Budget.checkText((long) text.length() + piece.length());
    budget.spend(piece.length() >> 4);
    text.append(piece);
  }

  private void mark(int offset, int line) {
    if (lines.isEmpty() || lines.getLast() != line) {
      budget.spend(4);
      offsets.add(offset);
      lines.add(line);
    }
  }

  String text() {
    return text.toString();
  }

  Rendered rendered() {
    return new Rendered(text(), new SourceMap(offsets, lines, pieces));
  }
}
