package grainline.tools.coverage;

import grainline.core.Phrases;
import grainline.documents.index.KeyValues;
import grainline.documents.index.ValueMatcher;
import grainline.documents.store.Mention;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.store.Words;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.warehouse.profile.Personal;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.coverage.Matching;
import grainline.workspace.coverage.Shapes;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.warehouse.ColumnValues;
import grainline.workspace.warehouse.QueryRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code coverage}: what the data has and no document does, and the other way round. */
public final class CoverageTool implements Tool<CoverageTool.Request, CoverageTool.Result> {
  /** The column, and which documents count. */
  public record Request(
      @Parameter(
              help = "A column of codes or names, as TABLE.COLUMN.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String column,
      @Parameter(help = "Count only the documents in this folder or under this URI.")
          @Nullable String under,
      @Parameter(help = Help.LIMIT, fallback = "50") int limit,
      Caller caller) {}

  /** A value of the column, and how many rows hold it. */
  public record Value(String value, long rows) {}

  /** A value that documents name and no row holds. */
  public record Absent(String value, int documents) {}

  /** A document that names values of the column's kind, none of which any row holds. */
  public record Unused(String uri, String name, String file, List<String> values) {}

  /**
   * The gaps on both sides. Values add up as documented, undocumented and unsought; documents as
   * used, unused and silent.
   *
   * @param emptyRows rows with null or a blank, which count for no value
   * @param unsoughtValues values that are too long, or have no letter or digit, to be looked for
   * @param silentDocuments documents that name no value of this kind
   */
  public record Result(
      String column,
      int totalValues,
      long totalRows,
      long emptyRows,
      int documentedValues,
      int unsoughtValues,
      List<Value> undocumented,
      int totalUndocumented,
      long undocumentedRows,
      int totalDocuments,
      int usedDocuments,
      int silentDocuments,
      List<Unused> unused,
      int totalUnused,
      List<Absent> absent,
      int totalAbsent,
      List<String> notes,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "coverage",
        "coverage",
        "List the values that no document names, and the documents that no row uses.",
        "Says what is missing, which a search cannot. For a column of fault codes, part numbers or names,"
            + " gives each value that occurs in the data and in no document, with its rows, and each document"
            + " whose values never occur in the data. Totals are exact.",
        "grainline coverage work_orders.dtc_code");
  }

  @Override
  public Result run(Request request, Context context) {
    ColumnValues.require(context);
    return DocumentSession.ask(
        context,
        session -> {
          Node column = ColumnValues.column(session.index(), request.column());
          String under = request.under() == null ? Uris.LIBRARY : session.require(request.under());
          Matching matching =
              ColumnValues.with(
                  context,
                  session.index(),
                  request.caller(),
                  w -> Matching.of(column, w, session, context));
          return answer(matching, under, request, session);
        });
  }

  private static Result answer(
      Matching all, String under, Request request, DocumentSession session) {
    int limit = request.limit();
    UnaryOperator<String> shown = request.caller().isAgent() ? Personal::masked : value -> value;
    Matching matching =
        new Matching(
            all.column(),
            all.counts(),
            all.mentions().stream().filter(m -> Uris.isWithin(m.uri(), under)).toList());
    Map<String, Long> rows = matching.counts().rows();
    Set<String> documented =
        matching.mentions().stream().map(Mention::text).collect(Collectors.toSet());
    List<Value> undocumented =
        rows.entrySet().stream()
            .filter(
                value ->
                    !documented.contains(value.getKey()) && ValueMatcher.canFind(value.getKey()))
            .map(value -> new Value(shown.apply(value.getKey()), value.getValue()))
            .sorted(Comparator.comparingLong(Value::rows).reversed())
            .toList();
    Set<String> used = matching.byDocument().keySet();
    Shapes shapes = new Shapes(rows.keySet());
    Map<String, Set<String>> others = otherValues(matching, shapes, under, session);
    Map<String, Integer> naming = new TreeMap<>();
    others
        .values()
        .forEach(values -> values.forEach(value -> naming.merge(value, 1, Integer::sum)));
    List<Absent> absent =
        naming.entrySet().stream()
            .map(value -> new Absent(value.getKey(), value.getValue()))
            .sorted(Comparator.comparingInt(Absent::documents).reversed())
            .toList();
    List<Place> documents =
        session.library().documents(Uris.LIBRARY).stream()
            .filter(d -> Uris.isWithin(d.uri(), under) || Uris.isWithin(under, d.uri()))
            .toList();
    List<Unused> unused =
        documents.stream()
            .filter(d -> others.containsKey(d.uri()) && !used.contains(d.uri()))
            .map(
                d ->
                    new Unused(
                        d.uri(),
                        d.name(),
                        d.file(),
                        List.copyOf(others.getOrDefault(d.uri(), Set.of()))))
            .toList();
    List<String> notes = new ArrayList<>(session.caveats());
    if (shapes.isEmpty() && others.isEmpty()) {
      notes.add(
          "These values are not codes, so a document about one that the data lacks cannot be told from a silent one.");
    }
    if (documented.stream().anyMatch(value -> value.matches("[\\d.-]+"))) {
      notes.add(
          "A number counts as documented wherever it stands, even if it means something else there.");
    }
    return new Result(
        Labels.label(matching.column()),
        rows.size(),
        matching.rows(rows.keySet()) + matching.counts().empty(),
        matching.counts().empty(),
        documented.size(),
        rows.size() - documented.size() - undocumented.size(),
        Phrases.first(undocumented, limit),
        undocumented.size(),
        undocumented.stream().mapToLong(Value::rows).sum(),
        documents.size(),
        used.size(),
        documents.size() - used.size() - unused.size(),
        Phrases.first(unused, limit),
        unused.size(),
        Phrases.first(absent, limit),
        absent.size(),
        notes,
        session.stamp());
  }

  /**
   * For each document, what it names of the column's kind that no row holds: codes of the same
   * shape, and the values of a key column that shares most of the documented ones.
   */
  private static Map<String, Set<String>> otherValues(
      Matching matching, Shapes shapes, String under, DocumentSession session) {
    Set<String> held =
        matching.counts().rows().keySet().stream()
            .map(v -> Words.fold(v.strip()))
            .collect(Collectors.toSet());
    Set<String> documented =
        matching.mentions().stream().map(Mention::text).collect(Collectors.toSet());
    Set<String> kin = new HashSet<>();
    Set<String> foreign = new HashSet<>();
    for (Set<String> values : session.library().keyValues().values()) {
      long shared = documented.stream().filter(values::contains).count();
      (shared > 0 && 2 * shared >= documented.size() ? kin : foreign).addAll(values);
    }
    ValueMatcher matcher = new ValueMatcher(kin);
    Map<String, Set<String>> others = new TreeMap<>();
    session
        .library()
        .read(
            0,
            (place, body) -> {
              if (Uris.isWithin(place.uri(), under)) {
                String text = KeyValues.text(place, body);
                Set<String> found = shapes.isEmpty() ? new TreeSet<>() : shapes.in(text);
                found.removeIf(foreign::contains);
                matcher.find(text).forEach(value -> found.add(value.value()));
                found.removeIf(value -> held.contains(Words.fold(value.strip())));
                if (!found.isEmpty()) {
                  others
                      .computeIfAbsent(Uris.document(place.uri()), uri -> new TreeSet<>())
                      .addAll(found);
                }
              }
            });
    return others;
  }

  @Override
  public void print(Result result, Text out) {
    out.add(Text.Style.NAME, result.column())
        .add(": " + Phrases.count(result.totalValues(), "value"));
    out.add(" in " + Phrases.count(result.totalRows() - result.emptyRows(), "row"));
    out.line(
        result.emptyRows() == 0
            ? ""
            : ", and none in " + Phrases.number(result.emptyRows()) + " more");
    out.add("Values: " + Phrases.number(result.documentedValues()) + " documented, ");
    out.add(Phrases.number(result.totalUndocumented()) + " in no document");
    out.line(
        result.unsoughtValues() == 0
            ? ""
            : ", " + Phrases.number(result.unsoughtValues()) + " too long or too bare to look for");
    out.line(
        "Documents: %s name a value in the data, %s only values that never occur, %s none; %s in all"
            .formatted(
                Phrases.number(result.usedDocuments()),
                Phrases.number(result.totalUnused()),
                Phrases.number(result.silentDocuments()),
                Phrases.number(result.totalDocuments())));
    if (result.totalUndocumented() > 0) {
      Print.heading(
          "In the data and in no document ("
              + Phrases.count(result.undocumentedRows(), "row")
              + ")",
          out);
      for (Value value : result.undocumented()) {
        out.add("  ")
            .add(Text.Style.WARNING, Phrases.brief(value.value(), 100))
            .line("  " + Phrases.count(value.rows(), "row"));
      }
      Print.cut(result.undocumented().size(), result.totalUndocumented(), out);
    }
    if (result.totalUnused() > 0) {
      Print.heading("Documents whose values never occur in the data", out);
      for (Unused document : result.unused()) {
        Print.place(document.file(), 1, out)
            .add(Text.Style.NAME, Phrases.brief(document.name(), 80));
        out.add("  " + document.uri())
            .add(Text.Style.DIM, "  " + Phrases.some(document.values(), 5))
            .line();
      }
      Print.cut(result.unused().size(), result.totalUnused(), out);
    }
    if (result.totalAbsent() > 0) {
      Print.heading("In documents and not in the data", out);
      List<String> values =
          result.absent().stream().map(a -> a.value() + " (" + a.documents() + ")").toList();
      out.line("  " + Phrases.some(values, 0, result.totalAbsent()));
    }
    out.line();
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }

  @Override
  public boolean isOffered(Context context) {
    return QueryRules.allowsAgents(context) && DocumentSession.hasLibrary(context);
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}
