package grainline.workspace.edit;

import grainline.core.Replacement;
import grainline.core.SourceMap;
import grainline.core.Span;
import grainline.sources.Rendering;
import grainline.sql.edit.NameChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The way from edits of a rendered query to edits of its file. Beside what the source map knows, it
 * has anchors: words of the file that are known to be printed at some place.
 */
public final class Placement {
  private final Rendering.Query query;
  private final String file;
  private final Map<Span, Span> anchors = new LinkedHashMap<>();

  public Placement(Rendering.Query query, String file) {
    this.query = query;
    this.file = file;
  }

  public Rendering.Query query() {
    return query;
  }

  /** Whether the source map says that the query has this part of the file as it is. */
  public boolean shows(Span written) {
    return query.map().pieces().stream()
        .anyMatch(piece -> piece.verbatim() && piece.written().contains(written));
  }

  public boolean isVerbatim(Span rendered) {
    return query.map().pieces().isEmpty() || query.map().verbatim(rendered).isPresent();
  }

  public void anchor(Span rendered, Span written) {
    anchors.put(rendered, written);
  }

  /** Where only lines are mapped, pairs the old name's places on each line that has as many. */
  public void anchorByLine(NameChange change) {
    SourceMap lines = SourceMap.fromLine(file, 1);
    Map<Integer, List<Span>> written =
        change.wordsIn(file).stream().collect(Collectors.groupingBy(w -> lines.line(w.start())));
    change.wordsIn(query.sql()).stream()
        .collect(Collectors.groupingBy(word -> query.map().line(word.start())))
        .forEach(
            (line, words) -> {
              List<Span> there = written.getOrDefault(line, List.of());
              for (int i = 0; i < words.size() && there.size() == words.size(); i++) {
                anchor(words.get(i), there.get(i));
              }
            });
  }

  /** The file's place for an offset that is in its own text, or at the end of what a tag prints. */
  private Optional<Span> between(int offset) {
    return query
        .map()
        .verbatim(new Span(offset - 1, offset))
        .or(
            () ->
                query.map().pieces().stream()
                    .filter(
                        piece ->
                            piece.rendered().end() == offset && piece.rendered().start() < offset)
                    .map(SourceMap.Piece::written)
                    .findFirst())
        .map(last -> new Span(last.end(), last.end()));
  }

  /** The same edit in the file, if the file has that text. */
  public Optional<Replacement> place(Replacement edit) {
    Span span = edit.span();
    Optional<Span> written =
        span.start() < span.end() ? query.map().verbatim(span) : between(span.start());
    if (written.isPresent()) {
      return Optional.of(new Replacement(written.get(), edit.text()));
    }
    for (Map.Entry<Span, Span> anchor : anchors.entrySet()) {
      int shift = anchor.getValue().start() - anchor.getKey().start();
      Span around = span.through(anchor.getKey());
      int length = around.end() - around.start();
      if (file.regionMatches(true, around.start() + shift, query.sql(), around.start(), length)) {
        // A filter such as upper stands between the two.
        boolean raised =
            !span.moved(shift).of(file).equals(span.of(query.sql()))
                && span.of(query.sql()).toLowerCase(Locale.ROOT).equals(span.moved(shift).of(file));
        return Optional.of(
            new Replacement(
                span.moved(shift), raised ? edit.text().toLowerCase(Locale.ROOT) : edit.text()));
      }
    }
    return Optional.empty();
  }
}
