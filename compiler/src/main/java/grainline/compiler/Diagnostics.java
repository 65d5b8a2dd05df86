package grainline.compiler;

import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Location;
import grainline.core.Span;
import grainline.sources.Rendering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places what the analysis of a statement found in the file as it is written. */
public final class Diagnostics {
  private Diagnostics() {}

  /** A statement's finding, placed by its rendering. {@code lines} are those of its file. */
  public static Diagnostic of(
      Diagnostic finding, Rendering.Query query, List<String> lines, @Nullable String name) {
    Location at = query.locate(finding.span().start());
    String source = at.line() <= lines.size() ? lines.get(at.line() - 1) : null;
    Span marked = source == null ? Span.NONE : marked(finding.span(), query, lines, at.line());
    List<Diagnostic.Place> because = new ArrayList<>();
    for (Diagnostic.Place note : finding.because()) {
      Location place = query.locate(note.span().start());
      because.add(new Diagnostic.Place(place.file(), place.line(), note.text()));
    }
    return new Diagnostic(
        finding.kind(),
        finding.code(),
        finding.severity(),
        finding.message(),
        at.file(),
        at.line(),
        marked,
        "",
        name,
        source,
        source == null || marked.start() == marked.end() ? null : marked.of(source),
        finding.label(),
        because,
        finding.intent().stream()
            .map(
                each ->
                    each.file().isEmpty()
                        ? Intent.at(
                            query.locate(each.span().start()),
                            each.source(),
                            each.strength(),
                            each.text())
                        : each)
            .toList(),
        List.of(),
        finding.help(),
        finding.direction(),
        null);
  }

  /** The part of a line that gave a span: its own text, or the tag that printed it. */
  private static Span marked(Span span, Rendering.Query query, List<String> lines, int line) {
    String source = lines.get(line - 1);
    int start = lines.stream().limit(line - 1L).mapToInt(each -> each.length() + 1).sum();
    Span origin = query.map().origin(span).orElse(Span.NONE).moved(-start);
    if (origin.start() >= 0
        && origin.start() < Math.min(origin.end(), source.stripTrailing().length())) {
      return new Span(origin.start(), Math.min(origin.end(), source.stripTrailing().length()));
    }
    String text = span.of(query.sql()).lines().findFirst().orElse("").strip();
    int found = source.indexOf(text);
    return found < 0 ? Span.NONE : new Span(found, found + text.length());
  }
}
