package grainline.tools.themes;

import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.tools.answer.Resolution;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.coverage.Matching;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.themes.Theme;
import grainline.workspace.themes.ThemeHistory;
import grainline.workspace.themes.Themes;
import grainline.workspace.warehouse.ColumnValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code themes}: how the library hangs together. */
public final class ThemesTool implements Tool<ThemesTool.Request, ThemesResult> {
  private static final int AGENT_DOCUMENTS = 10;
  private static final int THEMES = 30;
  private static final int AGENT_DOCUMENTS_OF_ONE = 200;

  /** Which themes, and what to say of them. */
  public record Request(
      @Parameter(help = Resolution.HELP, fallback = "1") String resolution,
      @Parameter(help = "Only themes of at least this many documents.") int minSize,
      @Parameter(help = "Only themes that are at least this closely knit.")
          Theme.@Nullable Cohesion cohesion,
      @Parameter(help = "Only this theme, such as T3, with all its documents.")
          @Nullable String theme,
      @Parameter(help = "Count the rows whose value in this TABLE.COLUMN a theme's documents name.")
          @Nullable String by,
      @Parameter(help = "With by: also count this column's distinct values.")
          @Nullable String distinct,
      @Parameter(help = "What changed since this snapshot: its number, its name or 'previous'.")
          @Nullable String since,
      @Parameter(help = "With since: compare with this snapshot, and not with the present.")
          @Nullable String until,
      @Parameter(help = "List the snapshots.") boolean snapshots,
      @Parameter(help = "Keep a snapshot under this name.", mcp = false) @Nullable String save,
      @Parameter(help = "The most themes to list, 30 by default; 0 lists all.")
          @Nullable Integer limit,
      Caller caller) {}

  @Override
  public Offer offer() {
    return new Offer(
        "themes",
        "themes",
        "Group documents into themes by their links.",
        "For questions about the whole library: what it covers and what changed. Each theme has its size, cohesion, link labels and central documents; name it from those. Ids such as T1 change, so keep URIs.",
        "grainline themes --by work_orders.dtc_code --distinct vin");
  }

  @Override
  public ThemesResult run(Request request, Context context) {
    double resolution = Resolution.parse(request.resolution());
    if (request.distinct() != null && request.by() == null) {
      throw new UsageException(
          "'distinct' needs 'by', as in --by work_orders.dtc_code --distinct vin.");
    }
    if (request.until() != null && request.since() == null) {
      throw new UsageException("'until' needs 'since', as in --since 1 --until 2.");
    }
    if (request.by() != null) {
      ColumnValues.require(context);
    }
    return DocumentSession.ask(context, session -> answer(request, resolution, session, context));
  }

  private static ThemesResult answer(
      Request request, double resolution, DocumentSession session, Context context) {
    List<Theme> all = Themes.of(session.library(), resolution);
    List<Theme> chosen =
        all.stream()
            .filter(theme -> theme.size() >= request.minSize())
            .filter(
                theme ->
                    request.cohesion() == null
                        || theme.cohesion().compareTo(request.cohesion()) <= 0)
            .filter(
                theme -> request.theme() == null || theme.id().equalsIgnoreCase(request.theme()))
            .toList();
    if (request.theme() != null
        && all.stream().noneMatch(theme -> theme.id().equalsIgnoreCase(request.theme()))) {
      throw new UsageException(
          "There is no theme '"
              + request.theme()
              + "' among the "
              + all.size()
              + " at this resolution.");
    }
    List<Theme> listed =
        new ArrayList<>(Phrases.first(chosen, Objects.requireNonNullElse(request.limit(), THEMES)));
    ThemesResult.By by =
        request.by() == null ? null : touch(request.by(), request, all, listed, session, context);
    if (request.caller().isAgent() && !Objects.equals(request.limit(), 0)) {
      int most = request.theme() == null ? AGENT_DOCUMENTS : AGENT_DOCUMENTS_OF_ONE;
      listed.replaceAll(
          theme -> theme.with(Phrases.first(theme.documents(), most), theme.touches()));
    }
    int documents = session.library().counts().getOrDefault(NodeType.DOCUMENT, 0);
    int grouped = all.stream().mapToInt(Theme::size).sum();
    List<String> notes = new ArrayList<>(session.caveats());
    if (all.isEmpty()) {
      notes.add(
          documents == 0
              ? "This workspace has no documents."
              : "Themes come from links between documents, and too few link to each other at this resolution.");
    }
    try (ThemeHistory history = new ThemeHistory(context)) {
      ThemeHistory.Kept now =
          history.keep(
              all,
              resolution,
              session.index().head(),
              Objects.requireNonNullElse(request.save(), ""));
      ThemeHistory.Kept later = request.until() == null ? now : history.find(request.until(), now);
      return new ThemesResult(
          resolution,
          listed,
          all.size(),
          all.size() - listed.size(),
          documents,
          grouped,
          grouped - listed.stream().mapToInt(Theme::size).sum(),
          documents - grouped,
          by,
          now.about(),
          request.snapshots() ? history.all() : List.of(),
          request.since() == null
              ? null
              : Evolution.between(
                  shown(history.find(request.since(), later), session, context),
                  shown(later, session, context)),
          request.theme() != null,
          notes,
          session.stamp());
    }
  }

  /** Gives each listed theme its rows. */
  private static ThemesResult.By touch(
      String name,
      Request request,
      List<Theme> all,
      List<Theme> listed,
      DocumentSession session,
      Context context) {
    Node column = ColumnValues.column(session.index(), name);
    String given = request.distinct();
    Node other =
        given == null
            ? null
            : ColumnValues.column(
                session.index(),
                given.matches(".*[.#].*") ? given : Address.of(column.id()).node() + "#" + given);
    return ColumnValues.with(
        context,
        session.index(),
        request.caller(),
        warehouse -> {
          Matching matching = Matching.of(column, warehouse, session, context);
          Map<String, Set<String>> named = matching.byDocument();
          List<Set<String>> values = new ArrayList<>();
          listed.forEach(theme -> values.add(values(List.of(theme), named)));
          values.add(values(all, named));
          List<Long> distinct = other == null ? null : warehouse.distinct(column, other, values);
          List<Theme.Touch> touches =
              IntStream.range(0, values.size())
                  .mapToObj(
                      i ->
                          new Theme.Touch(
                              values.get(i).size(),
                              matching.rows(values.get(i)),
                              distinct == null ? null : distinct.get(i)))
                  .toList();
          for (int i = 0; i < listed.size(); i++) {
            listed.set(i, listed.get(i).with(listed.get(i).documents(), touches.get(i)));
          }
          return new ThemesResult.By(
              Labels.label(column),
              other == null ? null : Address.of(other.id()).column(),
              matching.rows(matching.counts().rows().keySet()) + matching.counts().empty(),
              touches.getLast());
        });
  }

  private static Set<String> values(List<Theme> themes, Map<String, Set<String>> named) {
    return themes.stream()
        .flatMap(theme -> theme.documents().stream())
        .flatMap(uri -> named.getOrDefault(uri, Set.of()).stream())
        .collect(Collectors.toSet());
  }

  /** A snapshot may be of files that git does not track, so a server names only what it has now. */
  private static ThemeHistory.Kept shown(
      ThemeHistory.Kept kept, DocumentSession session, Context context) {
    UnaryOperator<String> name =
        uri ->
            !context.indexed().isPublished() || session.library().place(uri).isPresent()
                ? uri
                : "a document that is gone (" + Digest.of(uri).substring(0, 8) + ")";
    return new ThemeHistory.Kept(
        kept.about(),
        kept.themes().stream().map(theme -> theme.stream().map(name).toList()).toList());
  }

  @Override
  public void print(ThemesResult result, Text out) {
    result.print(out);
  }

  @Override
  public boolean isOffered(Context context) {
    return DocumentSession.hasLibrary(context);
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}
