package grainline.lake.spark;

import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.filled;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.over;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.sorted;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.storedTable;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Feed;
import grainline.warehouse.pipeline.Loaded;
import grainline.warehouse.pipeline.Stage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * One silver table during a load. The view {@code silver.NAME} shows the rows that would be
 * published, and the published ones once that is ruled out.
 */
final class Silver {
  /** What a version was made from, and its counts. */
  record Note(String recipe, long received, long rejected, long rows) {}

  final Stage stage;
  final @Nullable Bronze bronze;
  List<Check.Result> checks = List.of();

  private final SparkSession spark;
  private final DeltaTable table;
  private final DeltaTable rejects;
  private final List<DeltaTable> all = new ArrayList<>();
  private Note note = new Note("", 0, 0, -1);
  private Loaded.State state = Loaded.State.UNCHANGED;
  private String reason = "";
  private @Nullable Dataset<Row> candidate;

  Silver(SparkSession spark, String lake, Stage stage) {
    this.spark = spark;
    this.stage = stage;
    table = new DeltaTable(spark, lake, "silver", stage.name());
    rejects = new DeltaTable(spark, lake, "rejects", stage.name());
    DeltaTable raw = new DeltaTable(spark, lake, "bronze", stage.name());
    Feed feed = stage.feed();
    bronze = feed == null ? null : new Bronze(spark, feed, raw);
    all.addAll(feed == null ? List.of(table) : List.of(raw, rejects, table));
  }

  /** Looks for all that would stop the load. Writes nothing. */
  void survey(String from, boolean full) throws IOException {
    List<String> faults = new ArrayList<>();
    for (DeltaTable each : all) {
      if (!full && each.isForeign()) {
        faults.add(each + " was not made by a load. --full replaces it");
      }
    }
    faults.addAll(bronze == null ? List.of() : bronze.survey(from, full));
    if (!faults.isEmpty()) {
      stop(Loaded.State.REFUSED, String.join("\n", faults));
    }
  }

  /** Makes the view, from new rows unless nothing that the table is made from has changed. */
  void prepare(List<Silver> inputs, boolean full) throws IOException {
    Feed feed = stage.feed();
    List<Object> parts = new ArrayList<>(List.of(stage.sql()));
    inputs.forEach(input -> parts.add(input.note.recipe()));
    if (feed != null && bronze != null) {
      Collections.addAll(parts, bronze.version(), feed.hints(), feed.deduplicate());
      feed.typed().forEach(column -> parts.add(column.heading() + column.type() + column.name()));
    }
    String recipe = Load.digest(parts.toString());
    Optional<DeltaTable.Noted<Note>> before = table.note(Note.class);
    if (!full
        && before
            .filter(noted -> noted.intact() && noted.note().recipe().equals(recipe))
            .isPresent()) {
      note = before.orElseThrow().note();
      if (feed != null && bronze != null) {
        keepRejects(bronze);
      }
      table.read().createOrReplaceGlobalTempView(stage.name());
      return;
    }
    note = new Note(recipe, 0, 0, -1);
    SelectBuilder sql =
        select(STAR).from(new From.Derived(new Verbatim(stage.sql()), false, Span.NONE));
    Dataset<Row> rows =
        feed == null || bronze == null
            ? spark.sql(Gate.SPARK.query(sql))
            : fromFiles(feed, bronze, sql);
    // What is written must be what was checked, even if the SQL gives other rows each time.
    boolean held = feed != null && stage.sql().isEmpty() && feed.deduplicate().isEmpty();
    rows = held ? rows : rows.persist(StorageLevel.DISK_ONLY());
    rows.createOrReplaceGlobalTempView(stage.name());
    note =
        new Note(
            recipe,
            note.received(),
            note.rejected(),
            held ? note.received() - note.rejected() : rows.count());
    candidate = rows;
  }

  private Dataset<Row> fromFiles(Feed feed, Bronze raw, SelectBuilder sql) throws IOException {
    Dataset<Row> received = raw.rows();
    Dataset<Row> typed = raw.typer().typed(received).persist(StorageLevel.DISK_ONLY());
    long count = received.count();
    note = new Note(note.recipe(), count, count - typed.count(), -1);
    keepRejects(raw);
    String view = "grainline_typed_" + stage.name();
    typed.createOrReplaceTempView(view);
    SelectBuilder own =
        select(feed.typed().stream().map(column -> storedColumn(column.name())).toList())
            .from(storedTable(List.of(view)));
    List<Expr> key = feed.deduplicate().stream().map(SqlBuilder::storedColumn).toList();
    if (!key.isEmpty()) {
      List<Expr.Order> latest =
          Stream.of("_loaded_at", "_file", "_line")
              .map(name -> sorted(column(name), true))
              .toList();
      // Rows without a key are not repeats of each other.
      own.from(
              select(STAR)
                  .item(over("row_number", List.of(), key, latest), "grainline_rank")
                  .from(storedTable(List.of(view)))
                  .as("ranked"))
          .where(infix(infix(column("grainline_rank"), "=", number(1)), "or", not(filled(key))));
    }
    return spark.sql(
        Gate.SPARK.query(stage.sql().isEmpty() ? own : sql.with("typed", own.build())));
  }

  /** The rejects table is made when it is first needed, and from then on follows bronze. */
  private void keepRejects(Bronze raw) throws IOException {
    Optional<String> kept = rejects.note(String.class).map(DeltaTable.Noted::note);
    String wanted = note.rejected() == 0 ? "none" : note.recipe();
    if (!kept.orElse("none").equals(wanted)) {
      rejects.write(raw.typer().rejected(raw.rows()), "", wanted);
    }
  }

  /** The check that every table with files has. */
  Optional<Check.Result> rejectsCheck() {
    long rejected = note.rejected();
    return Optional.ofNullable(stage.feed())
        .map(feed -> feed.maxRejected() < 0 ? Math.max(0, note.received() - 1) : feed.maxRejected())
        .map(
            most ->
                new Check.Result(
                    Check.REJECTS,
                    rejected <= most,
                    rejected == 0,
                    rejected,
                    rejected == 0
                        ? ""
                        : Check.share(rejected, note.received())
                            + " could not be read; see rejects."
                            + stage.name()));
  }

  boolean isStopped() {
    return !reason.isEmpty();
  }

  /** Whether it has new rows that may still be published. */
  boolean isPending() {
    return candidate != null;
  }

  void stop(Loaded.State why, String text) {
    state = why;
    reason = text;
    candidate = null;
  }

  /** Points the view of a table that was stopped at what stays published. */
  void fallBack() throws IOException {
    if (table.version() < 0) {
      spark.catalog().dropGlobalTempView(stage.name());
    } else {
      table.read().createOrReplaceGlobalTempView(stage.name());
    }
  }

  void publish() throws IOException {
    if (candidate != null) {
      table.write(candidate, "", note);
      state = Loaded.State.PUBLISHED;
    }
  }

  Loaded report() throws IOException {
    return new Loaded(
        stage.name(),
        state,
        reason,
        bronze == null ? 0 : bronze.newFiles(),
        note.received(),
        note.rejected(),
        table.note(Note.class).map(noted -> noted.note().rows()).orElse(-1L),
        table.version(),
        checks,
        bronze == null || state == Loaded.State.REFUSED ? List.of() : bronze.notes());
  }
}
