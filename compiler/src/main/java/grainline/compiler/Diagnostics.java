package grainline.compiler;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sources.Rendering;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Places what the analysis of a statement found in the file as it is written. */
public final class Diagnostics {
  private static final Pattern BRANCH = Pattern.compile("\\{%[-+]?\\s*(end)?if\\b");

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
      because.add(
          note.file().isEmpty()
              ? new Diagnostic.Place(place.file(), place.line(), note.text())
              : note);
    }
    return new Diagnostic(
        finding.kind(),
        finding.code(),
        isSwitch(finding, query, lines.subList(0, Math.min(at.line(), lines.size())))
                || restsOnPrintedValue(finding, query)
            ? Severity.NOTE
            : finding.severity(),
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
        null,
        finding.witness(),
        finding.noWitness(),
        null);
  }

  /**
   * Whether a result is empty by the template's choice: a tag prints the condition, or it stands in
   * a branch that is open at the end of {@code lines}.
   */
  private static boolean isSwitch(Diagnostic finding, Rendering.Query query, List<String> lines) {
    if (finding.code() != Code.EMPTY_RESULT) {
      return false;
    }
    String text = String.join("\n", lines);
    Optional<Span> written = query.map().verbatim(finding.span());
    if (written.isEmpty() && !query.map().pieces().isEmpty()) {
      return true;
    }
    int end = Math.min(text.length(), written.map(Span::start).orElse(text.length()));
    return BRANCH
            .matcher(text.substring(0, end))
            .results()
            .mapToInt(tag -> tag.group(1) == null ? 1 : -1)
            .sum()
        > 0;
  }

  /**
   * Whether conditions conflict only for the value that a tag prints, such as a variable's default.
   */
  private static boolean restsOnPrintedValue(Diagnostic finding, Rendering.Query query) {
    return finding.code() == Code.CONFLICTING_VALUES
        && !query.map().pieces().isEmpty()
        && Stream.concat(Stream.of(finding.span()), finding.intent().stream().map(Intent::span))
            .map(
                test ->
                    new Span(
                        test.start(),
                        test.start()
                            + query
                                .sql()
                                .substring(test.start())
                                .lines()
                                .findFirst()
                                .orElse("")
                                .stripTrailing()
                                .length()))
            .anyMatch(line -> query.map().verbatim(line).isEmpty());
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
