package grainline.warehouse.connect;

import grainline.io.file.AtomicFiles;
import grainline.io.file.FileTrees;
import grainline.io.plugin.Plugins;
import grainline.warehouse.delta.DeltaFolder;
import grainline.warehouse.delta.DeltaScan;
import grainline.warehouse.sheet.Hints;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder of data files and Delta tables as a DuckDB database of views. A text file or a workbook
 * is converted to Parquet once, in the cache, so that its types are settled and scans are fast. One
 * with a personal column is converted for each session.
 *
 * @param database the file of views
 * @param files all that the views read
 * @param versions for each {@code schema.table}, a value that changes when its files do
 * @param notes the files that were left out or read with doubt, and why
 * @param scratch the folder of the copies that are not to be kept, which its user deletes; or null
 */
record DataFolder(
    Path database,
    List<Path> files,
    Map<String, String> versions,
    List<String> notes,
    @Nullable Path scratch) {
  private static final Pattern DATA =
      Pattern.compile("(?i)(.+?)\\.(csv|tsv|psv|xlsx|parquet|json|jsonl|ndjson)(\\.gz)?");
  private static final Pattern PART =
      Pattern.compile("(?i).+=.*|(part|data|chunk)?[-_]?\\d[\\w-]*\\..+");

  /** Raise this when the same file gives another table, so that older copies are made again. */
  private static final String READING = "3";

  private static final String NOTE = ".note";

  private static final String READS = ".reads";

  /** A Delta table's one file is its folder. */
  private record Table(String schema, String name, List<Path> files, Hints hints, String version) {
    boolean isDelta() {
      return Files.isDirectory(files.getFirst());
    }

    boolean isParquet() {
      return files.getFirst().toString().toLowerCase(Locale.ROOT).endsWith(".parquet");
    }
  }

  /** Deletes the copies that were made for one session. */
  void release() throws IOException {
    if (scratch != null) {
      FileTrees.delete(scratch);
    }
  }

  static boolean holdsData(Path path) {
    return Files.isDirectory(path) || DATA.matcher(String.valueOf(path.getFileName())).matches();
  }

  /** Takes the settings of each file by its name, and the folder of Delta Kernel's jars. */
  static DataFolder prepare(Path folder, Path cache, Function<String, Hints> hints, Path kernel)
      throws IOException, SQLException {
    List<String> notes = new ArrayList<>();
    Map<String, Table> tables = new TreeMap<>();
    boolean one = !Files.isDirectory(folder) || DeltaFolder.is(folder);
    find(one ? List.of(folder) : children(folder), "main", hints, tables, notes);
    if (tables.isEmpty()) {
      throw WarehouseException.unreachable(
          folder
              + " holds no CSV, .xlsx, Parquet or JSON files and no Delta table. For a database, name its file. "
              + String.join(" ", notes));
    }
    Path copies = Files.createDirectories(FileCopies.folder(cache));
    Set<String> personal = FileCopies.unkept(cache);
    Set<Table> unkept =
        tables.values().stream()
            .filter(
                table ->
                    !table.isParquet() && personal.contains(table.schema() + "." + table.name()))
            .collect(Collectors.toSet());
    Path scratch = unkept.isEmpty() ? null : Files.createTempDirectory(copies, "draft");
    Path views =
        scratch != null
            ? scratch
            : copies.resolve(digest(copies + " " + tables.values() + Plugins.jars(kernel)));
    if (scratch != null) {
      try {
        build(tables.values(), copies, scratch, unkept, kernel);
      } catch (IOException | SQLException | RuntimeException e) {
        FileTrees.delete(scratch);
        throw e;
      }
      tidy(tables.values(), copies, views);
    } else if (!Files.exists(views)) {
      publish(tables.values(), copies, views, kernel);
    } else if (!isWhole(views)) {
      FileTrees.delete(views);
      publish(tables.values(), copies, views, kernel);
    }
    List<Path> files = new ArrayList<>();
    Files.readAllLines(views.resolve(READS)).forEach(file -> files.add(Path.of(file)));
    Map<String, String> versions = new HashMap<>();
    for (Table table : tables.values()) {

      versions.put(table.schema() + "." + table.name(), table.version());
      Path note = copies.resolve(table.version() + NOTE);
      if (Files.exists(note)) {
        notes.addAll(Files.readAllLines(note));
      }
    }
    return new DataFolder(views.resolve("files.duckdb"), files, versions, notes, scratch);
  }

  /** A copy may have been erased since the views were made. */
  private static boolean isWhole(Path views) throws IOException {
    return Files.readAllLines(views.resolve(READS)).stream().map(Path::of).allMatch(Files::exists);
  }

  /**
   * A file is a table. A subfolder of numbered parts or partitions is one table, any other a
   * schema.
   */
  private static void find(
      List<Path> entries,
      String schema,
      Function<String, Hints> hints,
      Map<String, Table> tables,
      List<String> notes)
      throws IOException {
    for (Path entry : entries) {
      String name = entry.getFileName().toString();
      Matcher data = DATA.matcher(name);
      List<Path> files = List.of(entry);
      String stamp = null;
      String place = schema;
      if (DeltaFolder.is(entry)) {
        stamp = entry + " " + DeltaFolder.version(entry);
        // As in a pipeline and in delta_scan, a Delta table is named by the end of its path.
        Path parent = Objects.requireNonNull(entry.getParent()).getFileName();
        place = parent == null ? schema : parent.toString();
      } else if (Files.isDirectory(entry)) {
        List<Path> inside = children(entry);
        if (!inside.stream()
            .allMatch(
                child ->
                    PART.matcher(child.getFileName().toString()).matches()
                        && !DeltaFolder.is(child))) {
          if (schema.equals("main")) {
            find(inside, name, hints, tables, notes);
          }
          continue;
        }
        files = parts(entry);
      } else if (data.matches()) {
        name = data.group(1);
      } else {
        continue;
      }
      if (!files.isEmpty()) {
        Hints own = hints.apply(entry.getFileName().toString());
        String version =
            digest(
                stamp != null
                    ? stamp
                    : READING
                        + own
                        + files.stream()
                            .map(file -> file + " " + LocalFiles.stamp(file))
                            .toList()
                            .toString());
        if (tables.putIfAbsent(
                (place + "." + name).toLowerCase(Locale.ROOT),
                new Table(place, name, files, own, version))
            != null) {
          notes.add(
              entry.getFileName()
                  + " is left out: another file already gives the table "
                  + name
                  + ".");
        }
      }
    }
  }

  private static List<Path> parts(Path folder) throws IOException {
    List<Path> parts = new ArrayList<>();
    for (Path child : children(folder)) {
      if (Files.isDirectory(child) && !Files.isSymbolicLink(child)) {
        parts.addAll(parts(child));
      } else if (DATA.matcher(child.getFileName().toString()).matches()) {
        parts.add(child);
      }
    }
    return parts;
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(child -> !child.getFileName().toString().matches("[.~].*|_[A-Za-z_]*"))
          .sorted()
          .toList();
    }
  }

  /** Builds beside the final place and renames, so that another process sees all of it or none. */
  private static void publish(Collection<Table> tables, Path copies, Path views, Path kernel)
      throws IOException, SQLException {
    Path draft = Files.createTempDirectory(copies, "draft");
    build(tables, copies, draft, Set.of(), kernel);
    try {
      AtomicFiles.publish(draft, views);
    } catch (IOException e) {
      FileTrees.delete(draft);
      if (!Files.exists(views)) {
        throw e;
      }
    }
    tidy(tables, copies, views);
  }

  /** Makes the views in {@code draft}, and there too the copies of the tables that are not kept. */
  private static void build(
      Collection<Table> tables, Path copies, Path draft, Set<Table> unkept, Path kernel)
      throws IOException, SQLException {
    try (Connection connection =
        LocalFiles.duckDb(draft.resolve("files.duckdb").toString(), false, draft)) {
      List<Path> reads = new ArrayList<>();
      for (Table table : tables) {
        List<String> notes = new ArrayList<>();
        Path home = unkept.contains(table) ? draft : copies;
        if (table.isDelta()) {
          Files.deleteIfExists(copies.resolve(table.version() + NOTE));
        }
        try (Statement statement = connection.createStatement()) {
          String query;
          if (table.isDelta()) {
            DeltaScan scan =
                DeltaScan.of(
                    DeltaFolder.reader(kernel),
                    table.files().getFirst(),
                    statement,
                    copy(home, table));
            reads.addAll(scan.files());
            query = scan.sql();
          } else {
            List<Path> files =
                table.isParquet()
                    ? table.files()
                    : List.of(converted(statement, table, home, draft, notes));
            reads.addAll(files);
            query =
                "select * from read_parquet("
                    + LocalFiles.list(files.stream().map(Path::toString).toList())
                    + ", union_by_name = true, hive_partitioning = "
                    + (table.isParquet() && files.getFirst().toString().matches(".*=[^/]*/[^/]*"))
                    + ")";
          }
          String schema = Engine.DUCKDB.quote(table.schema());
          statement.execute("create schema if not exists " + schema);
          statement.execute(
              "create view files."
                  + schema
                  + "."
                  + Engine.DUCKDB.quote(table.name())
                  + " as "
                  + query);
        } catch (SQLException | IOException e) {
          notes.add(
              table.files().getFirst().getFileName()
                  + " is left out: "
                  + Session.firstLines(String.valueOf(e.getMessage())));
        }
        if (!notes.isEmpty()) {
          Files.write(copies.resolve(table.version() + NOTE), notes);
        }
      }
      Files.write(draft.resolve(READS), reads.stream().map(Path::toString).toList());
    }
  }

  /** Deletes the copies and views of files that have since changed or gone. */
  private static void tidy(Collection<Table> tables, Path copies, Path views) throws IOException {
    Set<String> live = tables.stream().map(Table::version).collect(Collectors.toSet());
    for (Path old : children(copies)) {
      String name = old.getFileName().toString().replaceFirst("\\..*", "");
      boolean inUse =
          name.startsWith("draft")
              && Files.getLastModifiedTime(old)
                  .toInstant()
                  .isAfter(Instant.now().minus(Duration.ofDays(1)));
      if (!old.equals(views) && !live.contains(name) && !inUse) {
        FileTrees.delete(old);
      }
    }
  }

  private static Path converted(
      Statement duckDb, Table table, Path copies, Path draft, List<String> notes)
      throws IOException, SQLException {
    Path copy = copy(copies, table);
    if (!Files.exists(copy)) {
      Path converted = draft.resolve("converted.parquet");
      TextFiles.convert(duckDb, table.files(), table.hints(), converted, notes);
      AtomicFiles.publish(converted, copy);
    }
    return copy;
  }

  private static Path copy(Path copies, Table table) {
    return copies.resolve(table.version() + ".parquet");
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
  }
}
