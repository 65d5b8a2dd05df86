package grainline.workspace.code;

import grainline.code.Languages;
import grainline.code.evidence.CompilerFiles;
import grainline.code.link.Linked;
import grainline.code.link.Program;
import grainline.code.link.Ripple;
import grainline.code.unit.Unit;
import grainline.compiler.Progress;
import grainline.compiler.Workers;
import grainline.compiler.cache.Codec;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.store.Words;
import grainline.io.snapshot.Snapshot;
import grainline.io.store.Database;
import grainline.workspace.index.Index;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One refresh of the store: reads what changed, and links again what that may bear on. */
final class Refresh {
  static final String VERSION = "version";
  static final String DATA = "data";
  static final String SUMMARY = "summary";
  private static final String LAYOUT = "layout";

  private final CodeGraph graph;
  private final Database database;
  private final Snapshot files;
  private final Progress progress;
  private final Map<String, Long> keys = new HashMap<>();
  private final Map<String, String> linked = new HashMap<>();
  private final Set<Long> rewritten = new HashSet<>();

  Refresh(CodeGraph graph, Snapshot files, Progress progress) {
    this.graph = graph;
    database = graph.database;
    this.files = files;
    this.progress = progress;
    database.each(
        "SELECT path, key, linked FROM files",
        row -> {
          keys.put(row.getString(1), row.getLong(2));
          linked.put(row.getString(1), row.getString(3));
        });
  }

  void note(String name, String value) {
    database.update(
        "INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value.getBytes(StandardCharsets.UTF_8));
  }

  /** Takes the files as they were, and gives them as they are. */
  Map<String, SourceFile> sources(
      Map<String, SourceFile> before,
      List<String> paths,
      CompilerFiles compilerFiles,
      String manifests) {
    Map<String, SourceFile> fresh =
        read(
            paths.stream()
                .filter(
                    path ->
                        !before.containsKey(path)
                            || !before.get(path).version().equals(files.version(path)))
                .toList());
    Map<String, SourceFile> now = new TreeMap<>();
    NavigableMap<String, Unit> units = new TreeMap<>();
    for (String path : paths) {
      SourceFile file = Objects.requireNonNull(fresh.getOrDefault(path, before.get(path)));
      now.put(path, file);
      if (file.unit() != null) {
        units.put(path, file.unit());
      }
    }
    before.keySet().stream().filter(path -> !now.containsKey(path)).forEach(this::remove);
    compilerFiles.read(units::containsKey);
    String layout =
        Digest.of(manifests, units.keySet().toString(), compilerFiles.used().toString());
    Set<String> stale =
        new TreeSet<>(
            graph.text(LAYOUT).equals(layout)
                ? Ripple.readers(units, changedNames(before, fresh))
                : units.keySet());
    fresh.keySet().stream().filter(units::containsKey).forEach(stale::add);
    progress.report("Linking code", 0, 0);
    Future<Map<String, Linked>> linking =
        Workers.start(
            () -> {
              Program program = new Program(units, files);
              Map<String, Linked> all = new LinkedHashMap<>();
              stale.forEach(path -> all.put(path, program.link(path, compilerFiles.in(path))));
              return all;
            });
    fresh.forEach(this::keep);
    write(Workers.await(linking));
    note(LAYOUT, layout);
    Packing.legend().forEach(this::note);
    database.update(
        "INSERT OR REPLACE INTO meta VALUES (?, ?)",
        SUMMARY,
        Codec.encode(summary(now, compilerFiles)));
    return now;
  }

  private static Set<String> changedNames(
      Map<String, SourceFile> before, Map<String, SourceFile> fresh) {
    Set<String> names = new HashSet<>();
    fresh.forEach(
        (path, file) -> {
          SourceFile old = before.get(path);
          if (old != null && old.unit() != null && file.unit() != null) {
            names.addAll(Ripple.changedNames(old.unit(), file.unit()));
          }
        });
    return names;
  }

  private Map<String, SourceFile> read(List<String> paths) {
    Map<String, SourceFile> read = new ConcurrentHashMap<>();
    AtomicInteger next = new AtomicInteger();
    List<Future<Boolean>> workers =
        Stream.generate(
                () ->
                    Workers.start(
                        () -> {
                          for (int i = next.getAndIncrement();
                              i < paths.size();
                              i = next.getAndIncrement()) {
                            progress.report("Reading code", i, paths.size());
                            read.put(paths.get(i), SourceFile.read(paths.get(i), files));
                          }
                          return true;
                        }))
            .limit(Math.min(paths.size(), Runtime.getRuntime().availableProcessors()))
            .toList();
    workers.forEach(Workers::await);
    return new TreeMap<>(read);
  }

  private void keep(String path, SourceFile file) {
    Long key = keys.get(path);
    if (key == null) {
      key = database.number("SELECT coalesce(max(key), 0) + 1 FROM files");
      keys.put(path, key);
    } else if (file.unit() == null) {
      clear(key);
      linked.remove(path);
    }
    database.update(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)",
        key,
        path,
        file.version(),
        file.skipped(),
        linked.getOrDefault(path, ""));
    database.update("INSERT OR REPLACE INTO units VALUES (?, ?)", key, Codec.encode(file));
  }

  private void remove(String path) {
    long key = Objects.requireNonNull(keys.remove(path));
    clear(key);
    database.update("DELETE FROM files WHERE key = ?", key);
    database.update("DELETE FROM units WHERE file = ?", key);
  }

  private void clear(long file) {
    database.update(
        "DELETE FROM words WHERE rowid IN (SELECT key FROM symbols WHERE file = ?)", file);
    for (String table : List.of("symbols", "uses", "aliases", "touches", "table_uses")) {
      database.update("DELETE FROM " + table + " WHERE file = ?", file);
    }
  }

  private void write(Map<String, Linked> all) {
    Map<Long, Linked> changed = new LinkedHashMap<>();
    Map<String, String> hashes =
        all.entrySet().parallelStream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> Codec.hash(entry.getValue())));
    // All old rows go first, since a symbol may have moved from one file to another.
    all.forEach(
        (path, rows) -> {
          long key = Objects.requireNonNull(keys.get(path));
          String old = linked.getOrDefault(path, "");
          if (!old.equals(hashes.get(path))) {
            if (!old.isEmpty()) {
              clear(key);
            }
            database.update(
                "UPDATE files SET linked = ? WHERE key = ?",
                Objects.requireNonNull(hashes.get(path)),
                key);
            changed.put(key, rows);
          }
        });
    // Rows are written in the order of their keys, which the full-text index needs to be quick.
    changed.entrySet().stream()
        .flatMap(
            entry ->
                entry.getValue().symbols().stream()
                    .map(symbol -> Map.entry(entry.getKey(), symbol)))
        .sorted(Comparator.comparingLong(entry -> entry.getValue().key()))
        .forEachOrdered(entry -> symbol(entry.getKey(), entry.getValue()));
    changed.forEach(this::edges);
    rewritten.addAll(changed.keySet());
  }

  private void symbol(long file, Linked.Declared symbol) {
    database.update(
        "INSERT OR REPLACE INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        symbol.key(),
        symbol.id(),
        symbol.kind().name(),
        symbol.name(),
        symbol.qualified(),
        symbol.owner(),
        file,
        symbol.line(),
        symbol.lastLine(),
        symbol.signature(),
        symbol.doc(),
        symbol.visibility());
    database.update(
        "INSERT OR REPLACE INTO words (rowid, name, context, text) VALUES (?, ?, ?, ?)",
        symbol.key(),
        Words.indexed(symbol.name()),
        Words.indexed(
            symbol
                .qualified()
                .substring(0, Math.max(0, symbol.qualified().length() - symbol.name().length()))),
        symbol.doc());
  }

  private void edges(long file, Linked rows) {
    Map<Long, List<Linked.Use>> byTarget = new LinkedHashMap<>();
    Stream.concat(
            rows.uses().stream(),
            rows.loose().stream()
                .map(
                    call ->
                        new Linked.Use(
                            call.source(),
                            Packing.looseKey(call.name()),
                            EdgeKind.CALLS,
                            call.line(),
                            Strength.ASSUMED)))
        .forEach(
            use -> byTarget.computeIfAbsent(use.target(), target -> new ArrayList<>()).add(use));
    byTarget.forEach(
        (target, uses) ->
            database.update("INSERT INTO uses VALUES (?, ?, ?)", file, target, Packing.pack(uses)));
    for (Linked.Alias alias : rows.aliases()) {
      database.update(
          "INSERT INTO aliases VALUES (?, ?, ?, ?)",
          file,
          alias.name(),
          alias
              .name()
              .substring(
                  Math.max(alias.name().lastIndexOf('.'), alias.name().lastIndexOf(':')) + 1),
          alias.target());
    }
    rows.touches()
        .forEach(
            touch ->
                database.update("INSERT INTO touches VALUES (?, ?)", file, Codec.encode(touch)));
  }

  /** Joins the files that were written to the data graph, or all files if that has changed. */
  void tables(Index index) {
    boolean all = !graph.text(DATA).equals(index.overview().revision());
    if (all) {
      database.update("DELETE FROM table_uses");
    }
    TableLinker linker = new TableLinker(index);
    for (Map.Entry<Long, byte[]> touch :
        database.list(
            "SELECT file, value FROM touches", row -> Map.entry(row.getLong(1), row.getBytes(2)))) {
      for (TableUse use :
          all || rewritten.contains(touch.getKey())
              ? linker.link(Codec.decode(touch.getValue(), Linked.Touch.class))
              : List.<TableUse>of()) {
        database.update(
            "INSERT INTO table_uses VALUES (?, ?, ?, ?, ?, ?, ?)",
            touch.getKey(),
            use.source(),
            use.table(),
            use.column(),
            use.kind().name(),
            use.line(),
            use.strength().name());
      }
    }
    note(DATA, index.overview().revision());
  }

  private CodeSummary summary(Map<String, SourceFile> sources, CompilerFiles compilerFiles) {
    Map<String, Integer> languages = new TreeMap<>();
    Map<String, Integer> skipped = new TreeMap<>();
    List<Diagnostic> problems = new ArrayList<>(compilerFiles.problems());
    sources.forEach(
        (path, file) -> {
          Unit unit = file.unit();
          (unit == null ? skipped : languages)
              .merge(
                  unit == null ? file.skipped() : Objects.requireNonNull(Languages.of(path)).name(),
                  1,
                  Integer::sum);
          if (unit != null && unit.errorLine() > 0) {
            problems.add(
                Diagnostic.problem(
                    "",
                    Code.CODE_SYNTAX,
                    new Location(path, unit.errorLine()),
                    "the syntax here is not understood, so some of the file's symbols may be missing",
                    "Fix it, if it is an error."));
          }
        });
    return new CodeSummary(
        languages,
        (int) database.number("SELECT count(*) FROM symbols"),
        skipped,
        compilerFiles.used(),
        problems);
  }
}
