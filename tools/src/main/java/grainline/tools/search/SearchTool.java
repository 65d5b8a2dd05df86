package grainline.tools.search;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.documents.store.Place;
import grainline.documents.store.Prose;
import grainline.documents.store.Uris;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.io.snapshot.Snapshot;
import grainline.tools.answer.Connections;
import grainline.tools.answer.Print;
import grainline.tools.answer.Totals;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.search.Search;
import grainline.workspace.search.Standing;
import grainline.workspace.symbols.Codebase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds models, columns, dashboards, documents and the rest by their names and text. */
public final class SearchTool implements Tool<SearchTool.Request, SearchTool.Result> {

  /** The words, and where to look. */
  public record Request(
      @Parameter(
              help =
                  "Keywords, such as 'monthly active users'. Double quotes make a phrase, and OR joins alternatives.",
              form = Parameter.Form.WORDS,
              required = true)
          String query,
      @Parameter(help = "Only what lies in this folder, file, model or table, or under this URI.")
          @Nullable String under,
      @Parameter(help = "Only things of this type.") @Nullable NodeType type,
      @Parameter(help = "Also find what is near in meaning. It needs `grainline add embeddings`.")
          boolean semantic,
      @Parameter(help = Help.LIMIT, fallback = "20") int limit,
      @Parameter(help = Help.AT) @Nullable String at) {}

  /**
   * One match, with the part of its text that is most to the point.
   *
   * @param document the title of the document that holds a section or term
   * @param standing for a model, how far it is the one to use
   */
  public record Hit(
      String id,
      String name,
      NodeType type,
      String file,
      int line,
      @Nullable String document,
      @Nullable String excerpt,
      @Nullable Standing standing) {
    Hit(
        String id,
        String name,
        NodeType type,
        String file,
        int line,
        @Nullable String document,
        @Nullable String excerpt) {
      this(id, name, type, file, line, document, excerpt, null);
    }

    private Hit with(@Nullable Standing found) {
      return new Hit(id, name, type, file, line, document, excerpt, found);
    }
  }

  /**
   * The matches, best first.
   *
   * @param corrections the word searched for in place of each one that matched nothing
   * @param allWords whether the hits have every word, and not just some
   */
  public record Result(
      List<Hit> hits,
      int total,
      Map<String, String> corrections,
      boolean allWords,
      List<String> notes,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "search",
        "search",
        "Find models, columns, dashboards, documents and code by keywords.",
        "Use this before grep. Matches names, descriptions, tags, owners, SQL comments and documents,"
            + " by stem and despite typos. It also knows columns"
            + " that only a star or a macro produces. It knows no synonyms: widen a query yourself, as in churn OR cancellation OR \"lost customer\". Each hit's id works in other tools.",
        "grainline search monthly active users --type model");
  }

  @Override
  public Result run(Request request, Context context) {
    if (request.query().isBlank()) {
      throw new UsageException("Give at least one word to search for, as in `search revenue`.");
    }
    return context.ask(
        request.at(),
        index ->
            DocumentSession.ask(
                context, index, true, session -> withCode(request, session, context)));
  }

  private static Result withCode(Request request, DocumentSession session, Context context) {
    String under =
        Objects.requireNonNullElse(request.under(), "")
            .replaceFirst("^(file:)?(\\./|\\.$)?", "")
            .replaceFirst("/+$", "");
    Snapshot files = DocumentSession.visible(context, session.index());
    boolean isPath = under.isEmpty() || files.exists(under) || !files.filesUnder(under).isEmpty();
    try (Codebase code = new Codebase(context, session.index())) {
      if (!code.exists() || !isPath) {
        return answer(request, session, context);
      }
      String folder = under.isEmpty() ? "" : under + "/";
      boolean onlyCode =
          !under.isEmpty()
              && !session.index().graph().hasFileUnder(folder)
              && session.find(under).isEmpty();
      Result data =
          onlyCode
              ? new Result(List.of(), 0, Map.of(), true, List.of(), session.stamp())
              : answer(request, session, context);
      return CodeHits.merge(data, request, folder, code, context, files);
    }
  }

  private static Result answer(Request request, DocumentSession session, Context context) {
    Path workspace = context.workspace();
    Index index = session.index();
    Predicate<NodeType> types = type -> request.type() == null || isOfType(type, request.type());
    Predicate<Graph.Match> wanted =
        scope(request.under(), session, workspace).and(match -> types.test(match.type()));
    Search search = new Search(index.graph(), session.library());
    Search.Result byWords =
        request.under() == null && !request.semantic() && request.limit() > 0
            ? search.first(request.query(), types, request.limit())
            : search.find(request.query(), wanted);
    Search.Result found =
        request.semantic()
            ? NearHits.fuse(byWords, request.query(), wanted, session, context)
            : byWords;
    Excerpt.Seeker seeker = new Excerpt.Seeker(request.query());
    List<Hit> hits =
        Phrases.first(found.ids(), request.limit()).stream()
            .map(
                id ->
                    hit(id, found.places().get(id), seeker, session)
                        .with(found.standings().get(id)))
            .toList();
    List<String> notes = new ArrayList<>(session.caveats());
    if (!session.library().hasDocuments(Uris.LIBRARY)) {
      notes.addAll(Totals.notes(index.overview(), workspace));
    }
    if (hits.isEmpty() && (request.under() != null || request.type() != null)) {
      int elsewhere = search.first(request.query(), type -> true, 1).total();
      if (elsewhere > 0) {
        notes.add("Without the filter, this finds " + Phrases.count(elsewhere, "hit") + ".");
      }
    }
    return new Result(
        hits, found.total(), found.corrections(), found.allWords(), notes, session.stamp());
  }

  /** A document's text lies in its sections and terms. */
  private static boolean isOfType(NodeType type, NodeType wanted) {
    return type == wanted
        || (wanted == NodeType.DOCUMENT && (type == NodeType.SECTION || type == NodeType.TERM));
  }

  private static Hit hit(
      String id, @Nullable Place place, Excerpt.Seeker seeker, DocumentSession session) {
    String text = place == null ? "" : Prose.of(session.library().body(place.key()));
    Excerpt passage = seeker.in(text);
    if (place != null && place.uri().equals(id)) {
      Location at = place.locate(text, passage.offset());
      boolean comment = place.document() == 0;
      String excerpt = passage.text();
      if (place.type() == NodeType.TERM) {
        List<String> names =
            session.library().mentionsIn(id).stream()
                .map(m -> Connections.name(session, m.node()))
                .distinct()
                .toList();
        excerpt += names.isEmpty() ? "" : " → " + Phrases.some(names, 4);
      }
      return new Hit(
          comment ? place.file() : id,
          comment ? "(comment)" : place.name(),
          place.type(),
          at.file(),
          at.line(),
          place.parent() == 0 ? null : session.title(Uris.document(id)),
          Phrases.orNull(excerpt));
    }
    Node node = session.index().names().node(id);
    Excerpt excerpt = seeker.in(node.description());
    Location at = node.location();
    if (place != null && !excerpt.hasWord() && !seeker.in(node.name()).hasWord()) {
      excerpt = passage;
      at = place.locate(text, passage.offset());
    }
    return new Hit(
        id, node.name(), node.type(), at.file(), at.line(), null, Phrases.orNull(excerpt.text()));
  }

  private static Predicate<Graph.Match> scope(
      @Nullable String under, DocumentSession session, Path workspace) {
    if (under == null) {
      return match -> true;
    }
    if (session.isMeantFor(under)) {
      String uri = session.require(under);
      return match -> Uris.isWithin(match.id(), uri);
    }
    Index index = session.index();
    String path = under.replaceFirst("^file:(//)?", "").replace('\\', '/') + "/";
    String root = workspace.toAbsolutePath().toString().replace('\\', '/') + "/";
    String relative = path.startsWith(root) ? path.substring(root.length()) : path;
    String folder = relative.replaceAll("/+", "/").replaceFirst("^\\.?/", "");
    if (index.graph().hasFileUnder(folder)) {
      return match -> (match.file() + "/").startsWith(folder);
    }
    Optional<String> uri =
        under.contains("/") || index.names().resolve(under).isEmpty()
            ? session.find(under)
            : Optional.empty();
    if (uri.isPresent()) {
      return match -> Uris.isWithin(match.id(), uri.get());
    }
    Node node = Lookup.node(index, under);
    if (node.type() == NodeType.PROJECT) {
      String file = node.location().file();
      return match -> match.file().startsWith(file.substring(0, file.lastIndexOf('/') + 1));
    }
    return match -> Address.of(match.id()).node().equals(node.id());
  }

  @Override
  public void print(Result result, Text out) {
    result
        .corrections()
        .forEach((word, meant) -> out.line("Nothing has '" + word + "'; using '" + meant + "'."));
    if (result.hits().isEmpty()) {
      out.line("No name, description or document has these words, or anything near them.");
    } else if (!result.allWords()) {
      out.line("Nothing has all the words; these have some.");
    }
    Map<String, Long> namesakes =
        result.hits().stream()
            .collect(
                Collectors.groupingBy(
                    hit -> Labels.label(hit.id(), hit.name()), Collectors.counting()));
    for (Hit hit : result.hits()) {
      if (hit.type() == NodeType.LINE) {
        Print.place(hit.file(), hit.line(), out).line(hit.name());
        continue;
      }
      if (hit.id().startsWith(Uris.LIBRARY)) {
        Print.place(hit.file(), hit.line(), out).add(hit.type().label() + " ");
        out.add(hit.document() == null ? "" : Phrases.brief(hit.document(), 60) + " › ");
        out.add(Text.Style.NAME, hit.name()).line("  " + hit.id());
        out.add(Text.Style.DIM, hit.excerpt() == null ? "" : "    " + hit.excerpt() + "\n");
        continue;
      }
      String name =
          namesakes.getOrDefault(Labels.label(hit.id(), hit.name()), 0L) > 1
              ? hit.id()
              : hit.name();
      Print.item(new Item(hit.id(), name, hit.type(), hit.file(), hit.line()), out);
      print(hit.standing(), out);
      out.add(Text.Style.DIM, hit.excerpt() == null ? "" : "  " + hit.excerpt()).line();
    }
    Print.cut(result.hits().size(), result.total(), out);
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }

  /** The evidence is given only where there is a choice to make by it. */
  private static void print(@Nullable Standing standing, Text out) {
    if (standing != null) {
      String role = standing.role() == Standing.Role.FINAL ? "" : standing.role().label();
      String evidence = standing.role().isFinal() ? standing.evidence() : "";
      String text = role + (role.isEmpty() || evidence.isEmpty() ? "" : ": ") + evidence;
      out.add(text.isEmpty() ? "" : " [" + text + "]");
    }
  }
}
