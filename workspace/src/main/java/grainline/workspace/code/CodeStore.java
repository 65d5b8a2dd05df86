package grainline.workspace.code;

import grainline.code.Ignored;
import grainline.code.Languages;
import grainline.code.evidence.CompilerFiles;
import grainline.compiler.Progress;
import grainline.compiler.Workers;
import grainline.compiler.cache.Build;
import grainline.compiler.cache.Codec;
import grainline.core.Digest;
import grainline.io.snapshot.Snapshot;
import grainline.io.store.Database;
import grainline.io.store.DerivedStore;
import grainline.io.store.StoreException;
import grainline.workspace.index.Index;
import grainline.workspace.index.Workspace;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The file {@code code.db}. */
public final class CodeStore {

  private static final List<String> TABLES =
      List.of(
          "meta (name TEXT PRIMARY KEY, value BLOB)",
          "files (key INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, skipped TEXT, linked TEXT)",
          "units (file INTEGER PRIMARY KEY, value BLOB)",
          "symbols (key INTEGER PRIMARY KEY, id TEXT, kind TEXT, name TEXT, qualified TEXT, owner INTEGER, file INTEGER, line INTEGER, last INTEGER, signature TEXT, doc TEXT, visibility TEXT)",
          "uses (file INTEGER, target INTEGER, places BLOB)",
          "aliases (file INTEGER, name TEXT, last TEXT, target INTEGER)",
          "touches (file INTEGER, value BLOB)",
          "table_uses (file INTEGER, source INTEGER, node TEXT, col TEXT, kind TEXT, line INTEGER, strength TEXT)");
  private static final List<String> INDEXES =
      List.of(
          "symbols (file)",
          "symbols (owner)",
          "symbols (name COLLATE NOCASE)",
          "uses (file)",
          "uses (target)",
          "aliases (target)",
          "aliases (last COLLATE NOCASE)",
          "table_uses (node)",
          "table_uses (source)");

  /** What a long-lived process has read, so that an edit costs it one file. */
  private static final Map<Path, SoftReference<Map<String, SourceFile>>> READ =
      new ConcurrentHashMap<>();

  private final Workspace workspace;
  private final Path root;
  private final Snapshot files;
  private final List<String> paths = new ArrayList<>();
  private final String layout;
  private final String version;

  /** Looks at the files' names and versions only. */
  public CodeStore(Workspace workspace, Path root, Snapshot files) {
    this.workspace = workspace;
    this.root = root;
    this.files = files;
    StringBuilder manifests = new StringBuilder();
    StringBuilder sources = new StringBuilder();
    for (String path : files.files()) {
      if (Languages.of(path) != null) {
        paths.add(path);
        sources.append(path).append(files.version(path)).append('\0');
      }
      if (path.endsWith(".gitignore")
          || Languages.ALL.stream().anyMatch(language -> language.isManifest(path))) {
        manifests.append(path).append(files.version(path)).append('\0');
      }
    }
    layout = Digest.of(manifests.toString(), new CompilerFiles(root, files).version());
    version = Digest.of(layout, sources.toString());
  }

  /** Whether any file is in a language that is read. */
  public boolean hasCode() {
    return !paths.isEmpty();
  }

  private DerivedStore store() {
    return new DerivedStore(file(workspace), DerivedStore.formatOf(Build.STAMP), CodeStore::create);
  }

  private static void create(Database database) {
    database.dropTables();
    TABLES.forEach(table -> database.run("CREATE TABLE " + table));
    database.run(
        "CREATE VIRTUAL TABLE words USING fts5 (name, context, text, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2')");
  }

  private static Path file(Workspace workspace) {
    return workspace.createStateFolder().resolve("code.db");
  }

  public void delete() {
    store().delete();
    READ.remove(root);
  }

  /** The graph, brought up to date with the files and with the data graph that it is joined to. */
  public CodeGraph open(Index index, Progress progress) {
    try {
      CodeGraph stored = read(index);
      if (stored != null && isCurrent(stored, index)) {
        return stored;
      }
      if (stored != null) {
        stored.close();
      }
      // A server answers from its last revision while it writes the next one's code graph.
      Database held = store().heldIn(index.graph().neighbours()).orElse(null);
      if (held != null && isCurrent(new CodeGraph(held), index)) {

        return new CodeGraph(held);
      }
      Workers.call(() -> store().write(database -> write(database, index, progress)));
      CodeGraph written = Objects.requireNonNull(read(index));
      if (!workspace.isPublished() || isCurrent(written, index)) {
        return written;
      }
      // Another process has written the code graph of all files since.
      written.close();
      return open(index, progress);
    } catch (StoreException e) {
      if (e.isDamage()) {
        delete();
      }
      throw e;
    }
  }

  private boolean isCurrent(CodeGraph stored, Index index) {
    return stored.text(Refresh.VERSION).equals(version)
        && stored.text(Refresh.DATA).equals(index.overview().revision());
  }

  /** Makes an index hold on to the code graph as it is now. */
  public static void holdIn(Index index, Workspace workspace) {
    index.graph().neighbours().hold(file(workspace));
  }

  private @Nullable CodeGraph read(Index index) {
    return store().read(index.graph().neighbours()::open).map(CodeGraph::new).orElse(null);
  }

  /** Every source file as the graph has it. */
  public Map<String, SourceFile> sources(CodeGraph graph) {
    Map<String, SourceFile> warm =
        Optional.ofNullable(READ.get(root)).map(SoftReference::get).orElse(Map.of());
    Map<String, SourceFile> sources = new HashMap<>();
    Map<String, byte[]> encoded = new HashMap<>();
    graph.database.each(
        "SELECT path, version, key FROM files",
        row -> {
          SourceFile known = warm.get(row.getString(1));
          if (known != null && known.version().equals(row.getString(2))) {
            sources.put(row.getString(1), known);
          } else {
            encoded.put(
                row.getString(1),
                graph
                    .database
                    .first(
                        "SELECT value FROM units WHERE file = ?",
                        unit -> unit.getBytes(1),
                        row.getLong(3))
                    .orElseThrow());
          }
        });
    sources.putAll(
        encoded.entrySet().parallelStream()
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, entry -> Codec.decode(entry.getValue(), SourceFile.class))));
    return sources;
  }

  private boolean write(Database database, Index index, Progress progress) {
    CodeGraph graph = new CodeGraph(database);
    Refresh refresh = new Refresh(graph, files, progress);
    if (!graph.text(Refresh.VERSION).equals(version)) {
      List<String> wanted =
          paths.stream().filter(new Ignored(workspace.roots().present()).negate()).toList();
      READ.put(
          root,
          new SoftReference<>(
              refresh.sources(sources(graph), wanted, new CompilerFiles(root, files), layout)));
      refresh.note(Refresh.VERSION, version);
    }
    refresh.tables(index);
    // Made after a first load, which is quicker than keeping them up during it.
    INDEXES.forEach(
        columns ->
            database.run(
                "CREATE INDEX IF NOT EXISTS "
                    + columns.replaceAll("\\W+", "_")
                    + " ON "
                    + columns));
    return true;
  }
}
