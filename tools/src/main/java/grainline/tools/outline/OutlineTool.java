package grainline.tools.outline;

import grainline.code.Languages;
import grainline.code.link.Program;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.answer.Totals;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.tools.outline.Containment.Entry;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code outline}: what something holds, in reading order. */
public final class OutlineTool implements Tool<OutlineTool.Request, OutlineTool.Result> {
  /** Unless a depth is given, a second level is shown only if all fits in this many rows. */
  private static final int SCREENFUL = 60;

  private static final int WIDEST = 56;

  /** Where to start, and how far to go. */
  public record Request(
      @Parameter(
              help =
                  "A URI from an earlier answer, a path, a name, or domain:WORD. Without it, the workspace.",
              form = Parameter.Form.ARGUMENT)
          @Nullable String uri,
      @Parameter(
              help = "How many levels to show; 0 shows all. By default 2 if that is short, else 1.")
          @Nullable Integer depth,
      @Parameter(help = Help.LIMIT, fallback = "300") int limit) {}

  /**
   * One row. A row of type "link", "broken_link" or "mention" is a reference, and comes after all
   * that its parent holds.
   *
   * @param holds how many things it holds directly, shown or not
   */
  public record Row(
      int depth,
      String name,
      String type,
      String uri,
      @Nullable String file,
      @Nullable Integer line,
      int holds) {}

  /** The rows in reading order. */
  public record Result(List<Row> rows, int total, List<String> notes, Stamp revision) {}

  private record Start(Containment tree, Entry entry) {}

  @Override
  public Offer offer() {
    return new Offer(
        "outline",
        "outline",
        "Show what the library, a folder, a document or a domain holds.",
        "A table of contents: folders, documents and sections; files and what they define; with domain:WORD, a business domain's models. Pass a row's URI back to go deeper, or to describe for its text.",
        "grainline outline doc:/handbook/ --depth 2");
  }

  @Override
  public Result run(Request request, Context context) {
    return DocumentSession.ask(
        context,
        session -> {
          try (Codebase code = new Codebase(context, session.index())) {
            return answer(request, session, code, context);
          }
        });
  }

  private static Result answer(
      Request request, DocumentSession session, Codebase code, Context context) {
    List<Start> starts = starts(request.uri(), session, code, context);
    Integer depth = request.depth();
    List<Row> rows = rows(starts, depth == null ? 1 : depth == 0 ? Integer.MAX_VALUE : depth);
    if (depth == null && rows.stream().mapToInt(Row::holds).sum() < SCREENFUL) {
      List<Row> deeper = rows(starts, 2);
      rows = deeper.size() <= SCREENFUL ? deeper : rows;
    }
    List<String> notes = new ArrayList<>(request.uri() == null ? session.caveats() : List.of());
    notes.addAll(
        starts.isEmpty()
            ? Totals.notes(session.index().overview(), context.workspace())
            : List.of());
    return new Result(Phrases.first(rows, request.limit()), rows.size(), notes, session.stamp());
  }

  private static List<Start> starts(
      @Nullable String name, DocumentSession session, Codebase code, Context context) {
    Containment symbols = new CodeTree(code);
    Containment library = new LibraryTree(session);
    Containment files = new FileTree(session.index());
    Containment domains = new DomainTree(context, session.index());
    if (name == null || name.isBlank()) {
      return Stream.of(library, domains, files, symbols)
          .flatMap(tree -> tree.tops().stream().map(top -> new Start(tree, top)))
          .toList();
    }
    List<Start> starts = new ArrayList<>();
    for (Containment tree : List.of(domains, files, library)) {
      // A folder may hold both definitions and documents.
      if (starts.isEmpty()
          || (starts.getFirst().entry().type().equals("folder") && !name.startsWith("file:"))) {
        tree.find(name).ifPresent(entry -> starts.add(new Start(tree, entry)));
      }
    }
    // A file of code may define a DAG or a model as well.
    if (starts.isEmpty()
        || starts.getFirst().entry().type().equals("folder")
        || Languages.of(name) != null) {
      symbols.find(name).ifPresent(entry -> starts.add(new Start(symbols, entry)));
    }
    if (starts.isEmpty()
        && session.isMeantFor(name)
        && (DocumentSession.isUri(name) || !code.exists())) {
      session.require(name);
    }
    return starts.isEmpty() ? List.of(new Start(files, Entry.of(code.node(name)))) : starts;
  }

  private static List<Row> rows(List<Start> starts, int deepest) {
    List<Row> rows = new ArrayList<>();
    starts.forEach(start -> add(start.tree(), start.entry(), 0, deepest, rows));
    return rows;
  }

  private static void add(Containment tree, Entry entry, int depth, int deepest, List<Row> rows) {
    List<Entry> children = tree.children(entry);
    rows.add(row(entry, depth, children.size()));
    if (depth < deepest) {
      children.forEach(child -> add(tree, child, depth + 1, deepest, rows));
      tree.links(entry).forEach(link -> rows.add(row(link, depth + 1, 0)));
    }
  }

  private static Row row(Entry entry, int depth, int holds) {
    Location at = entry.location();
    return new Row(
        depth,
        entry.name(),
        entry.type(),
        entry.uri(),
        at == null ? null : at.file(),
        at == null ? null : at.line(),
        holds);
  }

  @Override
  public void print(Result result, Text out) {
    List<Row> rows = result.rows();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      boolean closed =
          row.holds() > 0 && (i + 1 == rows.size() || rows.get(i + 1).depth() <= row.depth());
      names.add(
          "  ".repeat(row.depth())
              + (row.type().matches("link|broken_link|mention") ? "→ " : "")
              + Phrases.brief(row.name(), 120)
              + (closed ? " (+" + Phrases.number(row.holds()) + ")" : ""));
    }
    int width = Math.min(WIDEST, names.stream().mapToInt(String::length).max().orElse(0));
    int typeWidth = rows.stream().mapToInt(row -> row.type().length()).max().orElse(0);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      out.add(Text.Style.NAME, names.get(i))
          .add(" ".repeat(2 + Math.max(0, width - names.get(i).length())));
      out.add(Text.Style.DIM, row.type())
          .add(" ".repeat(2 + typeWidth - row.type().length()))
          .add(row.uri())
          .line(row.uri().startsWith(Program.SCHEME) ? "  line " + row.line() : "");
    }
    Print.cut(rows.size(), result.total(), out);
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }
}
