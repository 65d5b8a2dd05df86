package grainline.workspace.symbols;

import grainline.core.Phrases;
import grainline.graph.query.Keywords;
import grainline.graph.query.NearMisses;
import grainline.graph.store.Words;
import grainline.io.text.TextDecoder;
import grainline.workspace.code.CodeSymbol;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds symbols by their names and doc comments, and lines by their text. */
public final class CodeSearch {
  private static final int RERANKED = 100;
  private static final int LARGEST = 4 << 20;

  private final Codebase code;

  /** A symbol. It is {@code exact} if its name is just what was asked for. */
  public record Found(CodeSymbol symbol, boolean exact, double score) {}

  /** A line that has the text. */
  public record Line(String file, int number, String text) {}

  public CodeSearch(Codebase code) {
    this.code = code;
  }

  private static String phrase(String text, boolean prefix) {
    return "\"" + String.join(" ", Words.of(text)) + "\"" + (prefix ? " *" : "");
  }

  /** The symbols that have every word, best first. */
  public List<Found> symbols(String query, Predicate<CodeSymbol> wanted) {
    List<String> needs =
        Keywords.of(query).stream()
            .map(
                need ->
                    need.inNames().stream()
                        .map(text -> phrase(text, need.loose() && text.length() > 2))
                        .collect(Collectors.joining(" OR ", "(", ")")))
            .toList();
    if (needs.isEmpty()) {
      return List.of();
    }
    String last = Codebase.parts(query.strip()).getLast();
    Set<CodeSymbol> matches =
        new LinkedHashSet<>(
            code.graph()
                .matching(
                    String.join(" AND ", needs)
                        + " AND {name text}: ("
                        + String.join(" OR ", needs)
                        + ")"));
    List<CodeSymbol> named =
        code.graph().named(last).stream()
            .filter(
                symbol ->
                    last.equals(query.strip())
                        || matches.contains(symbol)
                        || code.graph().aliases(symbol.key()).contains(query.strip()))
            .toList();
    matches.addAll(named);
    List<String> asked = Words.of(query);
    Comparator<Found> best =
        Comparator.comparingDouble(Found::score)
            .reversed()
            .thenComparing(found -> found.symbol().id());
    List<Found> found =
        matches.stream()
            .filter(symbol -> !symbol.qualified().endsWith(".java"))
            .filter(wanted)
            .map(symbol -> score(symbol, asked, named.contains(symbol), last))
            .sorted(best)
            .collect(Collectors.toCollection(ArrayList::new));
    List<Found> top = found.subList(0, Math.min(RERANKED, found.size()));
    top.replaceAll(
        hit ->
            new Found(
                hit.symbol(),
                hit.exact(),
                hit.score()
                    * (1 + 0.05 * Math.log1p(code.graph().popularity(hit.symbol().key())))));
    top.sort(best);
    return found;
  }

  private static Found score(CodeSymbol symbol, List<String> asked, boolean named, String last) {
    List<String> words = Words.of(symbol.name());
    long shared =
        asked.stream()
            .filter(
                word ->
                    words.stream()
                        .anyMatch(
                            own ->
                                own.startsWith(word) || (own.length() > 3 && word.startsWith(own))))
            .count();
    boolean exact = named || words.equals(asked);
    double match =
        exact
            ? (symbol.name().equals(last) ? 4 : 2.5)
            : 0.35
                + shared
                    / (double) Math.max(1, asked.size())
                    * (1 + 0.5 * shared / Math.max(1, words.size()));
    double prominence =
        switch (symbol.kind()) {
          case CLASS, STRUCT, ENUM, TRAIT, INTERFACE -> 1;
          case FUNCTION, ALIAS, MACRO -> 0.9;
          case METHOD, VARIABLE -> 0.8;
          case IMPL -> 0.3;
          default -> 0.65;
        };
    boolean test = symbol.qualified().matches("(?i).*(\\b|_)(tests?|bench(es)?|spec)(\\b|_).*");
    return new Found(
        symbol, exact, match * prominence * (test ? 0.6 : 1) * (symbol.doc().isEmpty() ? 1 : 1.05));
  }

  /** Symbols with names like this one, for a name that means nothing. */
  List<CodeSymbol> nearest(String name) {
    List<String> starts =
        Words.of(name).stream()
            .map(word -> phrase(word.substring(0, Math.min(3, word.length())), true))
            .toList();
    List<CodeSymbol> some =
        starts.isEmpty()
            ? List.of()
            : code.graph().matching("name: (" + String.join(" AND ", starts) + ")");
    List<String> close =
        NearMisses.of(
            Words.fold(name),
            some.stream().map(symbol -> Words.fold(symbol.name())).distinct().toList(),
            4);
    return Stream.concat(
            code.graph().named(name).stream(),
            close.stream()
                .flatMap(
                    each -> some.stream().filter(symbol -> symbol.name().equalsIgnoreCase(each))))
        .distinct()
        .toList();
  }

  /** Every line of these files that has the text, in any letter case. Personal data is masked. */
  public List<Line> lines(String query, List<String> paths) {
    String text = query.strip().replaceFirst("^\"(.*)\"$", "$1").toLowerCase(Locale.ROOT);
    DataLines data = code.dataLines();
    List<Line> lines = new ArrayList<>();
    for (List<Line> found :
        paths.parallelStream()
            .map(path -> lines(text, path))
            .filter(found -> !found.isEmpty())
            .toList()) {
      String path = found.getFirst().file();
      (DataLines.isData(path) ? data.masked(path, text(path), found) : found)
          .forEach(line -> lines.add(excerpt(line, text)));
    }
    return lines;
  }

  private static Line excerpt(Line line, String wanted) {
    String text = line.text();
    int at = text.toLowerCase(Locale.ROOT).indexOf(wanted);
    return new Line(
        line.file(),
        line.number(),
        Phrases.brief(
            text.substring(
                Math.clamp(at - 80, 0, text.length()), Math.min(text.length(), at + 240)),
            160));
  }

  /** The start of a file's text, or "" if it is binary or cannot be read. */
  private String text(String path) {
    try (InputStream in = code.files.open(path)) {
      byte[] start = in.readNBytes(1024);
      if (TextDecoder.decode(start).indexOf('\0') >= 0) {
        return "";
      }
      byte[] rest = in.readNBytes(LARGEST);
      byte[] all = Arrays.copyOf(start, start.length + rest.length);
      System.arraycopy(rest, 0, all, start.length, rest.length);
      return TextDecoder.decode(all);
    } catch (IOException | UncheckedIOException e) {
      return "";
    }
  }

  private List<Line> lines(String wanted, String path) {
    String text = text(path);
    List<Line> lines = new ArrayList<>();
    int number = 0;
    for (String line :
        text.toLowerCase(Locale.ROOT).contains(wanted) ? text.split("\n", -1) : new String[0]) {
      number++;
      if (line.toLowerCase(Locale.ROOT).contains(wanted)) {
        lines.add(new Line(path, number, line));
      }
    }
    return lines;
  }
}
