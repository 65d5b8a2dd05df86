package grainline.lake.spark;

import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.warehouse.pipeline.Feed;
import grainline.warehouse.sheet.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * The bronze table of one feed. A new file adds its rows, a changed one replaces its own, and the
 * rows of a file that is gone stay.
 */
final class Bronze {
  /**
   * What the table holds.
   *
   * @param reading the settings and types by which the files were read
   */
  record Note(String reading, String loadedAt, SortedMap<String, RawFile.Survey> files) {}

  private final SparkSession spark;
  private final Feed feed;
  private final DeltaTable table;
  private final String reading;
  private final List<RawFile> changed = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private Note note = new Note("", "", new TreeMap<>());
  private boolean afresh = true;

  Bronze(SparkSession spark, Feed feed, DeltaTable table) {
    this.spark = spark;
    this.feed = feed;
    this.table = table;
    reading =
        Load.digest(
            feed.hints()
                + feed.columns().stream()
                    .map(column -> column.heading() + column.type())
                    .toList()
                    .toString());
  }

  /** Finds the files that are new or changed, and says why any cannot be loaded. Writes nothing. */
  List<String> survey(String from, boolean full) throws IOException {
    Optional<DeltaTable.Noted<Note>> before = full ? Optional.empty() : table.note(Note.class);
    before.ifPresent(noted -> note = noted.note());
    afresh = before.isEmpty();
    boolean trusted =
        before.filter(DeltaTable.Noted::intact).isPresent() && note.reading().equals(reading);
    List<RawFile> found = list(from);
    if (found.isEmpty()) {
      String none = "no file in " + from + " fits " + feed.files();
      notes.add(none + ", so it keeps the rows that it has");
      return afresh ? List.of(none + ". Name the folder with --from") : List.of();
    }
    List<RawFile> touched =
        found.stream()
            .filter(
                file ->
                    !trusted
                        || !file.stamp().equals(known(file).map(RawFile.Survey::stamp).orElse("")))
            .toList();
    List<String> faults = new ArrayList<>();
    List<String> surveys =
        touched.isEmpty()
            ? List.of()
            : spread(touched)
                .map(file -> DeltaTable.JSON.writeValueAsString(file.survey()))
                .collect();
    for (int i = 0; i < touched.size(); i++) {
      RawFile file = touched.get(i);
      RawFile.Survey survey = DeltaTable.JSON.readValue(surveys.get(i), RawFile.Survey.class);
      survey.faults().forEach(fault -> faults.add(file.name() + ": " + fault));
      if (!trusted || known(file).filter(old -> old.digest().equals(survey.digest())).isEmpty()) {
        changed.add(file);
        survey.notes().forEach(text -> notes.add(file.name() + ": " + text));
      }
      note.files().put(file.name(), survey);
    }
    if (note.files().size() > found.size() && !changed.isEmpty()) {
      notes.add(
          "the rows of "
              + (note.files().size() - found.size())
              + " earlier file(s) that are gone are kept; --full drops them");
    }
    return faults;
  }

  private Optional<RawFile.Survey> known(RawFile file) {
    return Optional.ofNullable(note.files().get(file.name()));
  }

  private List<RawFile> list(String from) throws IOException {
    SerializableConfiguration hadoop =
        new SerializableConfiguration(spark.sparkContext().hadoopConfiguration());
    FileSystem files = new Path(from).getFileSystem(hadoop.value());
    Path folder = files.makeQualified(new Path(from));
    // Only * and ? are patterns, so that "orders [1].csv" is a name.
    Path pattern =
        new Path(
            new Path(folder.toString().replaceAll("[\\[\\]{}*?]", "\\\\$0")),
            new Path(null, null, feed.files().replaceAll("[\\[\\]{}]", "\\\\$0")));
    List<RawFile> found = new ArrayList<>();
    for (FileStatus file :
        Objects.requireNonNullElse(files.globStatus(pattern), new FileStatus[0])) {
      String path = file.getPath().toString();
      if (file.isFile() && !file.getPath().getName().matches("(\\.|~\\$).*")) {
        String name =
            path.startsWith(folder + "/") ? path.substring(folder.toString().length() + 1) : path;
        found.add(
            new RawFile(
                name,
                path,
                Load.digest(path + " " + file.getLen() + " " + file.getModificationTime()),
                feed,
                hadoop));
      }
    }
    return found;
  }

  private JavaRDD<RawFile> spread(List<RawFile> files) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(files, files.size());
  }

  /** Commits the new and changed files, if there are any. */
  void write(Instant now) throws IOException {
    if (changed.isEmpty()) {
      return;
    }
    LocalDateTime loadedAt =
        LocalDateTime.ofInstant(now.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC);
    StructType schema = new StructType();
    for (Feed.Column column : feed.columns()) {
      schema = schema.add(column.heading(), DataTypes.StringType);
    }
    schema =
        schema
            .add("_file", DataTypes.StringType)
            .add("_line", DataTypes.LongType)
            .add("_loaded_at", DataTypes.TimestampNTZType)
            .add("_flaw", DataTypes.StringType)
            .add("_surplus", DataTypes.StringType);
    String replaced =
        changed.stream()
            .map(file -> Quoting.string(file.name(), Dialect.SPARK))
            .collect(Collectors.joining(", ", "_file in (", ")"));
    note = new Note(reading, loadedAt.toString(), note.files());
    table.write(
        spark.createDataFrame(spread(changed).flatMap(file -> file.rows(loadedAt)), schema),
        afresh ? "" : replaced,
        note);
  }

  /** Its rows, with the columns that {@link #write} gives them, in that order. */
  Dataset<Row> rows() {
    Dataset<Row> rows = table.read();
    List<String> stored = List.of(rows.columns());
    return rows.selectExpr(
        Stream.concat(feed.columns().stream().map(Feed.Column::heading), Feed.ADDED.stream())
            .map(
                name ->
                    (stored.contains(name) ? "" : "cast(null as string) as ")
                        + Gate.SPARK.identifier(name))
            .toArray(String[]::new));
  }

  /** A value that changes when its rows do. */
  String version() {
    return note.loadedAt();
  }

  Typer typer() {
    Map<String, Map<String, Spelling>> spellings = new HashMap<>();
    note.files().forEach((name, survey) -> spellings.put(name, survey.spellings()));
    return new Typer(feed, spellings);
  }

  int newFiles() {
    return changed.size();
  }

  List<String> notes() {
    return notes;
  }
}
