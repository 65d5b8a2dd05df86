package grainline.app.page;

import grainline.app.view.Assets;
import grainline.app.view.ColumnTrace;
import grainline.app.view.Columns;
import grainline.app.view.Drawing;
import grainline.app.view.Links;
import grainline.app.view.Rests;
import grainline.app.view.SourceText;
import grainline.app.view.TraceSketch;
import grainline.app.view.Views;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Cuts;
import grainline.core.UsageException;
import grainline.documents.index.Selection;
import grainline.documents.store.Link;
import grainline.graph.NodeType;
import grainline.io.file.FileTrees;
import grainline.io.json.Json;
import grainline.tools.Tools;
import grainline.tools.describe.DescribeTool;
import grainline.tools.describe.Description;
import grainline.tools.describe.TableMeanings;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.tools.outline.OutlineTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.export.Written;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the page beside every answer that its read-only views need. Answers are scripts, which a
 * browser loads even from a folder on disk, and each lies in the file that its key's hash names.
 */
final class SiteWriter {
  private static final int ASSETS_PER_FILE = 2;

  /** So many pages share the plans of the models above them, which are then let go. */
  private static final int ASSETS_PER_BATCH = 500;

  /** The problems and findings that may quote a value from the warehouse. */
  private static final Set<String> QUOTING =
      Set.of(
          Code.CONTRADICTED_BY_DATA.label(),
          Code.ABSENT_VALUE.label(),
          Code.PARTIAL_PERIOD.label());

  private final Context context;
  private final Map<String, Tool<?, ?>> tools = new HashMap<>();
  private final Set<String> kept = new HashSet<>();
  private final Map<String, Set<String>> columns = new LinkedHashMap<>();
  private Path data = Path.of("");
  private int buckets;
  private @Nullable TableMeanings meanings;

  SiteWriter(Context context) {
    this.context = context;
    Stream.of(Tools.all(), List.of(new DescribeTool(this::meanings)), Views.all(this::meanings))
        .<Tool<?, ?>>flatMap(List::stream)
        .forEach(tool -> tools.put(tool.offer().command(), tool));
  }

  /** The context holds one index, so a model's grain is not worked out anew for each reader. */
  private TableMeanings meanings(Index index) {
    if (meanings == null) {
      meanings = new TableMeanings(index);
    }
    return meanings;
  }

  /** An earlier site is replaced only once the new one is whole, and other files are left alone. */
  Written write(Path folder) throws IOException {
    String[] inside = folder.toFile().list((parent, name) -> !name.startsWith("."));
    if (Files.exists(folder)
        && !Files.exists(folder.resolve(Selection.SITE_MARK))
        && (inside == null || inside.length > 0)) {
      throw new UsageException(
          folder + " exists, and is no export of this kind. Name a new folder.");
    }
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(Selection.SITE_MARK), "");
    // GitHub Pages would otherwise run Jekyll over it.
    Files.writeString(folder.resolve(".nojekyll"), "");
    data = folder.resolve(".draft");
    FileTrees.delete(data);
    Files.createDirectories(data);
    int pages = answers();
    FileTrees.delete(folder.resolve("data"));
    Files.move(data, folder.resolve("data"));
    for (Map.Entry<String, Page.File> file : Page.files().entrySet()) {
      String text =
          file.getValue().text().replace("data-buckets=\"0\"", "data-buckets=\"" + buckets + "\"");
      Files.writeString(folder.resolve(file.getKey()), text);
    }
    return new Written(pages, 0, 0);
  }

  private int answers() throws IOException {
    Assets assets = (Assets) answer("assets", Map.of());
    buckets = 64 + assets.assets().size() / ASSETS_PER_FILE;
    keep("assets", Map.of());
    for (String name : List.of("status", "saved-findings", "change")) {
      keep(name, Map.of());
    }
    for (String name : List.of("status", "themes", "domains")) {
      keep(name, Map.of("limit", "0"));
    }
    int pages = 0;
    for (Assets.Asset asset : assets.assets()) {
      context.progress().report("Writing pages", pages++, assets.assets().size());
      asset(asset);
      if (pages % ASSETS_PER_BATCH == 0) {
        meanings = null;
      }
    }
    pages += documents();
    put("column-names", Json.write(columns));
    put(
        "site",
        Json.write(
            Map.of(
                "workspace", String.valueOf(context.workspace().getFileName()),
                "time", Instant.now().toString(),
                "revision", context.ask(Stamp::of))));
    return pages;
  }

  private void asset(Assets.Asset asset) throws IOException {
    Map<String, String> name = Map.of("name", asset.id());
    if (keep("describe", Map.of("name", asset.id(), "limit", "0"))
        instanceof Description described) {
      source(described.file());
      for (Description.Stated stated : described.constraints()) {
        source(stated.file());
      }
      if (described.profile() != null) {
        keep("profiles", name);
      }
    }
    keep("map", name);
    if (asset.type() == NodeType.MODEL) {
      keep("compiled", name);
    }
    if (asset.type() == NodeType.METRIC) {
      metric(asset.id());
    }
    if (asset.type().isRelation() && keep("columns", name) instanceof Columns listed) {
      Set<String> names =
          listed.columns().stream()
              .map(Columns.Column::name)
              .collect(Collectors.toCollection(LinkedHashSet::new));
      columns.put(asset.id(), names);
      traces(asset.id(), names);
    }
  }

  private void source(String file) throws IOException {
    int line = 1;
    while (keep("source", Map.of("file", file, "line", String.valueOf(line)))
            instanceof SourceText page
        && page.first() + page.lines().size() <= page.total()) {
      line += page.lines().size();
    }
  }

  /** Columns that take the same way share one drawing, which is saved apart from them. */
  private void traces(String table, Set<String> names) throws IOException {
    List<ColumnTrace> traces =
        context.ask(
            index -> {
              TraceSketch sketch = new TraceSketch(index);
              return names.stream()
                  .map(column -> sketch.of(index.names().node(new Address(table, column).id())))
                  .toList();
            });
    Map<Drawing, String> drawings = new HashMap<>();
    for (ColumnTrace trace : traces) {
      String id = trace.subject().id();
      if (drawings.putIfAbsent(trace.drawing(), "drawing&" + id) == null) {
        put("drawing&" + id, Json.write(publishable(Json.fields(trace.drawing()))));
      }
      Map<String, @Nullable Object> fields = Json.fields(trace);
      fields.put("drawing", drawings.get(trace.drawing()));
      put(key("trace", Map.of("name", id)), Json.write(fields));
    }
  }

  /**
   * A BI tool has thousands of measures, and each would repeat the steps of every model above it.
   */
  private void metric(String id) throws IOException {
    Map<String, String> values = Map.of("name", id, "limit", "0");
    if (context.ask(index -> index.names().node(id).isField())) {
      String why = "A site leaves out what a BI measure counts. `grainline metric` gives it.";
      put(key("metric", values), Json.write(Map.of("error", why)));
    } else {
      keep("metric", values);
    }
  }

  private int documents() throws IOException {
    int pages = 0;
    if (keep("outline", Map.of("uri", "doc:/", "depth", "20", "limit", "0"))
        instanceof OutlineTool.Result outline) {
      for (OutlineTool.Row row : outline.rows()) {
        if (row.type().equals("document")) {
          pages++;
          keep("describe", Map.of("name", row.uri(), "limit", "0"));
          if (keep("links", Map.of("name", row.uri())) instanceof Links found) {
            for (Links.Target link : found.links()) {
              if (link.state() == Link.State.FILE) {
                source(link.to());
              }
            }
          }
          if (row.file() != null) {
            source(row.file());
          }
        }
      }
    }
    return pages;
  }

  private Record answer(String tool, Map<String, String> values) {
    return Outcome.of(Objects.requireNonNull(tools.get(tool)), values, Caller.AGENT, context)
        .result();
  }

  /** As in the page's saved.js. */
  private static String key(String tool, Map<String, String> values) {
    StringBuilder key = new StringBuilder(tool);
    new TreeMap<>(values)
        .forEach((name, value) -> key.append('&').append(name).append('=').append(value));
    return key.toString();
  }

  /** Writes an answer or its refusal, once. */
  private @Nullable Record keep(String tool, Map<String, String> values) throws IOException {
    String key = key(tool, values);
    if (!kept.add(key)) {
      return null;
    }
    try {
      Cuts cuts = new Cuts();
      Record result = cuts.during(() -> answer(tool, values));
      put(key, Json.write(Rests.beside(publishable(Json.fields(result)), cuts)));
      return result;
    } catch (UsageException e) {
      String why =
          String.valueOf(e.getMessage()).replace(context.workspace().toString(), "The workspace");
      put(key, Json.write(Map.of("error", why)));
      return null;
    }
  }

  /** A site may be published, so it holds no value from the warehouse and no local path. */
  private static Map<String, @Nullable Object> publishable(Map<String, @Nullable Object> fields) {
    fields.remove("workspace");
    fields.remove("warehouse");
    if (fields.get("profile") instanceof Map<?, ?> profile
        && profile.get("columns") instanceof List<?> all) {
      for (Object column : all) {
        ((Map<?, ?>) column).keySet().removeAll(List.of("min", "max", "values"));
        ((List<?>) Objects.requireNonNull(((Map<?, ?>) column).get("partial_months"))).clear();
      }
    }
    unquote(fields);
    return fields;
  }

  /** Rewords each problem or finding that may quote a row. */
  @SuppressWarnings("unchecked") // Json.fields makes maps of names to any value.
  private static void unquote(@Nullable Object value) {
    if (value instanceof List<?> items) {
      items.forEach(SiteWriter::unquote);
    } else if (value instanceof Map<?, ?> fields) {
      Object kind = fields.containsKey("rule") ? fields.get("rule") : fields.get("code");
      if (kind != null && QUOTING.contains(kind)) {
        Map<String, Object> said = (Map<String, Object>) fields;
        said.replace(
            "message", "the warehouse's rows disagree with this; a site does not quote them");
        said.replace("label", "");
        said.replace("help", "");
      }
      fields.values().forEach(SiteWriter::unquote);
    }
  }

  private void put(String key, String json) throws IOException {
    Files.writeString(
        data.resolve(Math.floorMod(key.hashCode(), buckets) + ".js"),
        "grainlineAnswer(" + Json.write(key) + "," + json + ");\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }
}
