package grainline.tools.search;

import grainline.code.Ignored;
import grainline.code.Languages;
import grainline.core.Phrases;
import grainline.graph.NodeType;
import grainline.graph.store.Stemmer;
import grainline.graph.store.Words;
import grainline.io.snapshot.Credentials;
import grainline.io.snapshot.Snapshot;
import grainline.io.snapshot.Tracked;
import grainline.workspace.Context;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.symbols.CodeSearch;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranks symbols among the hits on data and documents, and falls back to lines of text. */
final class CodeHits {
  /** Rows, which a server's readers may not see. */
  private static final Pattern ROWS = Pattern.compile("(?i)\\.[ct]sv$");

  /** All that is served of a folder outside git, where nothing says which files are meant to be. */
  private static final Pattern SOURCE = Pattern.compile("(?i)\\.(sql|mdx?|lkml|rs|py|java|tsx?)$");

  private CodeHits() {}

  /** {@code folder} is where to look, as "" or with a slash at its end. */
  static SearchTool.Result merge(
      SearchTool.Result data,
      SearchTool.Request request,
      String folder,
      Codebase code,
      Context context,
      Snapshot files) {
    CodeSearch search = new CodeSearch(code);
    NodeType type = request.type();
    List<CodeSearch.Found> symbols =
        search.symbols(
            request.query(),
            symbol ->
                (type == null || symbol.kind() == type)
                    && (symbol.file() + "/").startsWith(folder));
    boolean sure = data.total() > 0 && data.allWords() && data.corrections().isEmpty();
    int certain = symbols.size() + (sure ? data.total() : 0);
    // Reading every file takes too long for a server to do it only to fill a page.
    boolean room =
        context.isServed()
            ? symbols.isEmpty() && data.total() == 0
            : request.limit() == 0 || certain < request.limit();
    List<CodeSearch.Line> lines = List.of();
    if (type == NodeType.LINE || (type == null && room)) {
      Ignored ignored = new Ignored(context.indexed().roots().present());
      Predicate<String> served = context.isServed() ? served(context) : path -> true;
      Set<String> known =
          Stream.concat(
                  symbols.stream()
                      .map(found -> found.symbol().file() + ":" + found.symbol().line()),
                  data.hits().stream()
                      .filter(hit -> sure)
                      .map(hit -> hit.file() + ":" + hit.line()))
              .collect(Collectors.toSet());
      lines =
          search
              .lines(
                  request.query(),
                  files.files().stream()
                      .filter(path -> (path + "/").startsWith(folder) && !ignored.test(path))
                      .filter(served)
                      .filter(path -> !Credentials.areIn(context.workspace().resolve(path)))
                      .toList())
              .stream()
              .filter(line -> !known.contains(line.file() + ":" + line.number()))
              .sorted(Comparator.comparing(line -> Languages.of(line.file()) == null))
              .toList();
    }
    if (symbols.isEmpty() && lines.isEmpty()) {
      return data;
    }
    Deque<SearchTool.Hit> theirs = new ArrayDeque<>(sure ? data.hits() : List.of());
    List<SearchTool.Hit> hits = new ArrayList<>();
    for (int i = modelsFirst(List.copyOf(theirs), symbols, request); i > 0; i--) {
      hits.add(theirs.removeFirst());
    }
    for (CodeSearch.Found found : Phrases.first(symbols, request.limit())) {
      if (!found.exact() && !theirs.isEmpty()) {
        hits.add(theirs.removeFirst());
      }
      hits.add(hit(found.symbol(), request.query(), code));
    }
    hits.addAll(theirs);
    Phrases.first(lines, request.limit())
        .forEach(
            line ->
                hits.add(
                    new SearchTool.Hit(
                        line.file(),
                        line.text(),
                        NodeType.LINE,
                        line.file(),
                        line.number(),
                        null,
                        null)));
    List<String> notes =
        new ArrayList<>(
            data.notes().stream()
                .filter(
                    note ->
                        !note.startsWith("There is no dbt project")
                            && !note.startsWith("Without the filter"))
                .toList());
    if (type == null && !room && !symbols.isEmpty()) {
      notes.add("--type line lists each line that has the text, as grep would.");
    }
    return new SearchTool.Result(
        Phrases.first(hits, request.limit()),
        certain + lines.size(),
        Map.of(),
        true,
        notes,
        data.revision());
  }

  /**
   * How many hits on data go before any symbol: all up to the last model or metric, with some room
   * left. A symbol of the very name that was asked for yields only to those named with the words.
   */
  private static int modelsFirst(
      List<SearchTool.Hit> data, List<CodeSearch.Found> symbols, SearchTool.Request request) {
    List<String> asked = Words.of(request.query()).stream().map(Stemmer::stem).toList();
    boolean exact = symbols.stream().anyMatch(CodeSearch.Found::exact);
    int room =
        request.limit() == 0
            ? data.size()
            : request.limit() - Math.min(symbols.size(), request.limit() / 5);
    int count = 0;
    for (int i = 0; i < Math.min(room, data.size()); i++) {
      SearchTool.Hit hit = data.get(i);
      if ((hit.type().isRelation() || hit.type() == NodeType.METRIC)
          && (!exact
              || Words.of(hit.name()).stream().map(Stemmer::stem).toList().containsAll(asked))) {
        count = i + 1;
      }
    }
    return count;
  }

  private static Predicate<String> served(Context context) {
    Map<String, Boolean> inGit = new TreeMap<>(Comparator.reverseOrder());
    context
        .indexed()
        .roots()
        .present()
        .forEach(root -> inGit.put(root.prefix(), Tracked.isInGit(root)));
    return path ->
        SOURCE.matcher(path).find()
            || (!ROWS.matcher(path).find()
                && inGit.entrySet().stream()
                    .filter(root -> path.startsWith(root.getKey()))
                    .findFirst()
                    .map(Map.Entry::getValue)
                    .orElse(false));
  }

  private static SearchTool.Hit hit(CodeSymbol symbol, String query, Codebase code) {
    List<String> aliases = code.graph().aliases(symbol.key());
    Excerpt doc = new Excerpt.Seeker(query).in(symbol.doc());
    String text =
        (symbol.kind() == NodeType.MODULE || doc.hasWord()
                ? doc.text()
                : Phrases.brief(symbol.signature(), 110))
            + (aliases.isEmpty() ? "" : "  (also " + Phrases.some(aliases, 2) + ")");
    return new SearchTool.Hit(
        symbol.id(),
        symbol.qualified(),
        symbol.kind(),
        symbol.file(),
        symbol.line(),
        null,
        Phrases.orNull(text.strip()));
  }
}
