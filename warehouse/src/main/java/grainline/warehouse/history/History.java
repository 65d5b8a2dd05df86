package grainline.warehouse.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import grainline.io.json.Json;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.profile.JoinMeasure;
import grainline.warehouse.profile.JoinPath;
import grainline.warehouse.profile.TableProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.sqlite.JDBC;

/**
 * The file {@code history.db}. Records are kept as JSON under their components' names, so renaming
 * a component of one needs a new format version and a migration. A damaged file is never written
 * to: it is {@link SetAside set aside}, and the next use starts a new one. Not thread-safe.
 */
public final class History implements AutoCloseable {
  private static final int FORMAT = 2;
  private static final int SQLITE_CORRUPT = 11;
  private static final int SQLITE_NOT_A_DATABASE = 26;
  private static final List<String> SCHEMA =
      List.of(
          "create table if not exists warehouse (place text primary key, is_current integer not null, changes integer not null, choice text not null, inventory text not null)",
          "create table if not exists profile (id integer primary key, place text not null, relation text not null, made_by text not null, body text not null)",
          "create index if not exists profile_by_relation on profile (place, relation, id)",
          "create table if not exists join_measure (id integer primary key, place text not null, path text not null, version text not null, body text not null)",
          "create index if not exists join_measure_by_path on join_measure (place, path, id)",
          "create table if not exists run (key text primary key, job text not null, body text not null)",
          "create index if not exists run_by_job on run (job)",
          "create table if not exists run_output (node text not null, run text not null, primary key (node, run)) without rowid",
          "pragma user_version = " + FORMAT);
  private static final String CURRENT = "(select place from warehouse where is_current)";

  /** The warehouse that was read last. {@code place} is its URL or path. */
  public record Current(String place, Choice choice, Inventory inventory) {}

  /** A profile, with a digest of the SQL that built the table as the workspace had it then. */
  public record Kept(TableProfile profile, String madeBy) {}

  /**
   * A table that has profiles, in this warehouse or another.
   *
   * @param columns those that any of its profiles has and does not know to be personal
   * @param quotesPersonal whether a value that is kept has an email or the like in it
   */
  public record Profiled(
      String place, String relation, Set<String> columns, boolean quotesPersonal) {
    /** The table's bare name. */
    public String name() {
      return relation.endsWith("\"")
          ? relation.substring(relation.lastIndexOf(".\"") + 2, relation.length() - 1)
          : relation.substring(relation.lastIndexOf('.') + 1);
    }
  }

  /** A measure, with the version of its tables then. */
  public record Measured(JoinMeasure measure, String version) {}

  private final Path file;
  private final Connection connection;
  private boolean sound;

  private History(Path file, Connection connection) {
    this.file = file;
    this.connection = connection;
  }

  /** Opens the file, and creates it if need be. Throws {@link WarehouseException} if it cannot. */
  public static History open(Path file) {
    History history;
    try {
      Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
      Properties properties = new Properties();
      properties.setProperty("busy_timeout", "30000");
      properties.setProperty("secure_delete", "true");
      history = new History(file, new JDBC().connect("jdbc:sqlite:" + file.toUri(), properties));
    } catch (SQLException | IOException e) {
      throw unusable(file, e);
    }
    try {
      history.run("pragma synchronous = normal");
      int format = Integer.parseInt(history.run("pragma user_version").getFirst().getFirst());
      if (format > FORMAT) {
        throw WarehouseException.unreachable(
            file + " was written by a newer Grainline. Upgrade to use it.");
      }
      if (format < FORMAT) {
        history.together(() -> SCHEMA.forEach(history::run));
      }
      return history;
    } catch (WarehouseException e) {
      history.close();
      throw e;
    }
  }

  /**
   * A value that changes with the current warehouse's catalog or profiles, or "" if there is none.
   */
  public String version() {
    return run("select place || ' ' || changes from warehouse where is_current").stream()
        .map(List::getFirst)
        .findFirst()
        .orElse("");
  }

  public Optional<Current> current() {
    return run("select place, choice, inventory from warehouse where is_current").stream()
        .map(
            row ->
                new Current(
                    row.get(0), read(row.get(1), Choice.class), read(row.get(2), Inventory.class)))
        .findFirst();
  }

  /** Makes this the current warehouse. The profiles of others are kept for when they come back. */
  public void remember(Current current) {
    together(
        () -> {
          run("update warehouse set is_current = 0");
          run(
              "insert into warehouse values (?, 1, 0, ?, ?) on conflict (place) do update set is_current = 1, changes = changes + 1, choice = excluded.choice, inventory = excluded.inventory",
              current.place(),
              write(current.choice()),
              write(current.inventory()));
        });
  }

  /** Leaves the workspace with no current warehouse. Its profiles are kept. */
  public void detach() {
    together(() -> run("update warehouse set is_current = 0"));
  }

  /** The newest profile of each table of the current warehouse, by {@link StoredName#toString}. */
  public Map<String, Kept> latest() {
    Map<String, Kept> latest = new HashMap<>();
    for (List<String> row :
        run(
            "select relation, body, made_by, max(id) from profile where place = "
                + CURRENT
                + " group by relation")) {
      latest.put(row.get(0), new Kept(read(row.get(1), TableProfile.class), row.get(2)));
    }
    return latest;
  }

  /** A table's profiles, newest first. */
  public List<TableProfile> profiles(StoredName relation) {
    return run(
            "select body from profile where place = "
                + CURRENT
                + " and relation = ? order by id desc",
            relation.toString())
        .stream()
        .map(row -> read(row.getFirst(), TableProfile.class))
        .toList();
  }

  /** Adds a profile. One taken at the same time as the table's newest replaces it. */
  public void add(String place, StoredName relation, Kept kept) {
    together(
        () -> {
          run(
              "delete from profile where id = (select max(id) from profile where place = ?1 and relation = ?2) and body ->> 'takenAt' = ?3",
              place,
              relation.toString(),
              kept.profile().takenAt());
          run(
              "insert into profile (place, relation, made_by, body) values (?, ?, ?, ?)",
              place,
              relation.toString(),
              kept.madeBy(),
              write(kept.profile()));
          run("update warehouse set changes = changes + 1 where place = ?", place);
        });
  }

  /** Every table that has a profile, in any warehouse. */
  public List<Profiled> profiled() {
    List<Profiled> tables = new ArrayList<>();
    for (List<String> table : run("select distinct place, relation from profile")) {
      Set<String> columns = new HashSet<>();
      boolean quotes = false;
      for (TableProfile profile : profiles(table.get(0), table.get(1)).values()) {
        profile.columns().stream()
            .filter(column -> !column.personal())
            .forEach(column -> columns.add(column.name()));
        quotes |= !profile.withPersonal(Set.of()).equals(profile);
      }
      tables.add(new Profiled(table.get(0), table.get(1), columns, quotes));
    }
    return tables;
  }

  /** A table's profiles by their ids. */
  private Map<String, TableProfile> profiles(String place, String relation) {
    return run("select id, body from profile where place = ? and relation = ?", place, relation)
        .stream()
        .collect(Collectors.toMap(List::getFirst, row -> read(row.get(1), TableProfile.class)));
  }

  /** Erases the values of each table's columns from all of its profiles, and from the file. */
  public void eraseValues(Map<Profiled, Set<String>> personal) {
    together(
        () -> {
          personal.forEach(
              (table, columns) ->
                  profiles(table.place(), table.relation())
                      .forEach(
                          (id, profile) ->
                              run(
                                  "update profile set body = ? where id = ?",
                                  write(profile.withPersonal(columns)),
                                  id)));
          run("update warehouse set changes = changes + 1");
        });
    // secure_delete clears what is freed, but not every copy that moving a row left in a page.
    run("vacuum");
  }

  /** Whether an earlier build kept a run with data or SQL in its message. */
  public boolean hasQuotingRuns() {
    return !quotingRuns().isEmpty();
  }

  private List<Run> quotingRuns() {
    return run("select body from run where body ->> 'message' != ''").stream()
        .map(row -> read(row.getFirst(), Run.class))
        .filter(run -> !run.masked().equals(run))
        .toList();
  }

  /** Takes the data and SQL out of the messages of such runs, and out of the file. */
  public void maskRuns() {
    List<Run> quoting = quotingRuns();
    if (!quoting.isEmpty()) {
      together(
          () ->
              quoting.forEach(
                  run ->
                      run(
                          "update run set body = ? where key = ?",
                          write(run.masked()),
                          run.key())));
      run("vacuum");
    }
  }

  /** The newest measure of a path in the current warehouse. */
  public Optional<Measured> measured(JoinPath path) {
    return run(
            "select body, version from join_measure where place = "
                + CURRENT
                + " and path = ? order by id desc limit 1",
            path.label())
        .stream()
        .map(row -> new Measured(read(row.get(0), JoinMeasure.class), row.get(1)))
        .findFirst();
  }

  public void add(String place, JoinPath path, JoinMeasure measure) {
    together(
        () ->
            run(
                "insert into join_measure (place, path, version, body) values (?, ?, ?, ?)",
                place,
                path.label(),
                path.version(),
                write(measure)));
  }

  /** Adds runs. A run that is kept already takes in what is new of it. */
  public void addRuns(Collection<Run> runs) {
    together(
        () -> {
          for (Run reported : runs) {
            Run given = reported.masked();
            String body = write(given);
            List<List<String>> kept = run("select body from run where key = ?", given.key());
            if (!kept.isEmpty() && kept.getFirst().getFirst().equals(body)) {
              continue;
            }
            Run merged =
                kept.isEmpty() ? given : read(kept.getFirst().getFirst(), Run.class).with(given);
            run(
                "insert or replace into run values (?, ?, ?)",
                merged.key(),
                merged.job(),
                write(merged));
            merged
                .outputs()
                .forEach(
                    output ->
                        run(
                            "insert or ignore into run_output values (?, ?)",
                            output.node(),
                            merged.key()));
          }
        });
  }

  /** The runs that name a node as an output or are of one of these jobs, newest first. */
  public List<Run> runs(String node, Collection<String> jobs) {
    List<List<String>> rows =
        new ArrayList<>(
            run("select body from run join run_output on run = key where node = ?", node));
    jobs.forEach(job -> rows.addAll(run("select body from run where job = ?", job)));
    return rows.stream()
        .distinct()
        .map(row -> read(row.getFirst(), Run.class).masked())
        .sorted(Comparator.comparing(Run::time).reversed().thenComparing(Run::key))
        .toList();
  }

  /** The nodes that some run has failed, skipped or warned about. */
  public Set<String> everFailed() {
    return run(
            "select distinct node from run_output where run in (select key from run where body not like '%\"status\":\"SUCCEEDED\"%')")
        .stream()
        .map(List::getFirst)
        .collect(Collectors.toSet());
  }

  /** Reads the whole file, once. Whoever is about to write to it calls this first. */
  public void verify() {
    if (!sound && !run("pragma quick_check(1)").getFirst().getFirst().equals("ok")) {
      throw damaged();
    }
    sound = true;
  }

  private WarehouseException damaged() {
    close();
    return WarehouseException.unreachable(SetAside.move(file));
  }

  private void together(Runnable writes) {
    verify();
    run("begin immediate");
    try {
      writes.run();
    } catch (RuntimeException e) {
      try {
        run("rollback");
      } catch (WarehouseException undone) {
        // On a full disk SQLite has rolled back by itself, and the first failure is the cause.
      }
      throw e;
    }
    run("commit");
  }

  private List<List<String>> run(String sql, String... parameters) {
    List<List<String>> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      if (statement.execute()) {
        try (ResultSet result = statement.getResultSet()) {
          rows.addAll(Session.texts(result));
        }
      }
    } catch (SQLException e) {
      int code = e.getErrorCode() & 0xFF;
      throw code == SQLITE_CORRUPT || code == SQLITE_NOT_A_DATABASE ? damaged() : unusable(file, e);
    }
    return rows;
  }

  private <T> T read(String json, Class<T> type) {
    try {
      return Json.mapper().readValue(json, type);
    } catch (JsonProcessingException e) {
      throw damaged();
    }
  }

  private String write(Record value) {
    try {
      return Json.mapper().writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static WarehouseException unusable(Path file, Exception e) {
    return new WarehouseException(
        WarehouseException.Kind.UNREACHABLE,
        file
            + " cannot be used: "
            + String.valueOf(e.getMessage()).lines().findFirst().orElse("")
            + "\nCheck the space and the permissions of its folder.",
        e);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw unusable(file, e);
    }
  }
}
