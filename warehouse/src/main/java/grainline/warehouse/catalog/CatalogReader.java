package grainline.warehouse.catalog;

import grainline.core.Resources;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a catalog in a few queries. Each engine has a file of them beside this class, in sections
 * whose results have these columns:
 *
 * <ul>
 *   <li>{@code tables}: database, schema, name, is a view, comment, definition, rows, bytes,
 *       version
 *   <li>{@code columns}, in order: schema, table, name, type, is nullable, comment
 *   <li>{@code keys}, each key's columns in order: schema, table, key, kind, column, the schema,
 *       table and column that it refers to, is enforced
 *   <li>{@code views}, {@code comments} and {@code sizes}, where {@code tables} cannot give them:
 *       schema, table, and then the definition, the comment, or rows and bytes
 * </ul>
 */
public final class CatalogReader {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final Pattern SECTION =
      Pattern.compile("(?ms)^-- (\\w+)\n(.*?)(?=^-- \\w+\n|\\z)");

  /**
   * A place to read. {@code schema} matters only to BigQuery, whose catalogs are per dataset, and
   * to a Hive metastore. Elsewhere the whole database is read.
   */
  public record Scope(String database, String schema) {}

  private static final class Draft {
    final StoredName relation;
    final boolean view;
    final String version;
    String comment;
    String sql;
    long rows;
    long bytes;
    final List<StoredTable.Column> columns = new ArrayList<>();
    final Map<String, List<List<String>>> keys = new TreeMap<>();

    Draft(List<String> row) {
      relation = new StoredName(row.get(0), row.get(1), row.get(2));
      view = row.get(3).equals("1");
      comment = row.get(4);
      sql = row.get(5);
      rows = number(row.get(6));
      bytes = number(row.get(7));
      version = row.get(8);
    }
  }

  private final Session session;
  private final Engine engine;
  private final Set<String> notes;
  private final Map<StoredName, Draft> found = new HashMap<>();
  private boolean readAny;

  private CatalogReader(Session session) {
    this.session = session;
    engine = session.engine();
    notes = new LinkedHashSet<>(session.notes());
  }

  /** Reads the connection's own database and, where the engine can, the {@code others} too. */
  public static Inventory read(Session session, Collection<Scope> others, Instant now) {
    return new CatalogReader(session).read(others, now);
  }

  private Inventory read(Collection<Scope> others, Instant now) {
    String database = engine == Engine.SQLITE ? "" : session.database();
    String schema = engine == Engine.SQLITE ? "main" : session.schema();
    Set<Scope> scopes = new LinkedHashSet<>();
    for (Scope scope :
        Stream.concat(Stream.of(new Scope(database, schema)), others.stream()).toList()) {
      scopes.add(
          spelled(
              scope.database().isEmpty() || !engine.spansDatabases() ? database : scope.database(),
              scope.schema()));
    }
    scopes.removeIf(
        scope ->
            engine.spansDatabases()
                && (scope.database().isEmpty()
                    || (engine == Engine.BIGQUERY && scope.schema().isEmpty())));
    scopes.forEach(this::collect);
    List<Draft> drafts = new ArrayList<>(found.values());
    if (!readAny) {
      throw WarehouseException.unreachable(
          scopes.isEmpty() || notes.isEmpty()
              ? "The connection names no database. Add one to the URL or the dbt target."
              : List.copyOf(notes).getLast());
    }
    drafts.sort(Comparator.comparing(draft -> draft.relation.toString()));
    List<String> versions =
        drafts.stream().filter(draft -> !draft.view).map(this::ownVersion).toList();
    // A view can read any table, so it is unchanged only if they all are.
    String everything =
        versions.contains("")
            ? ""
            : digest(versions + drafts.stream().map(draft -> draft.sql).toList().toString());
    return new Inventory(
        engine,
        database,
        schema,
        session.isFolder(),
        now.toString(),
        drafts.stream().map(draft -> finish(draft, everything)).toList(),
        List.copyOf(notes));
  }

  private Scope spelled(String database, String schema) {
    return switch (engine) {
      case BIGQUERY -> new Scope(database, schema);
      case SNOWFLAKE ->
          new Scope(database.matches("[\\w$]+") ? database.toUpperCase(Locale.ROOT) : database, "");
      default ->
          new Scope(
              database.toLowerCase(Locale.ROOT),
              isHive(database) ? schema.toLowerCase(Locale.ROOT) : "");
    };
  }

  private boolean isHive(String database) {
    return engine == Engine.DATABRICKS && HiveCatalog.isNamed(database);
  }

  /** Reads a place, or else what stands in for it, or notes why it cannot be read. */
  private void collect(Scope scope) {
    try {
      (isHive(scope.database()) ? readHive(scope) : read(scope))
          .forEach(draft -> found.put(draft.relation, draft));
      readAny = true;
    } catch (WarehouseException e) {
      List<String> schemas = schemasInstead(scope, e);
      if (schemas.isEmpty()) {
        note("The catalog of " + (scope.database() + " " + scope.schema()).strip(), e);
      }
      schemas.forEach(schema -> collect(new Scope(scope.database(), schema)));
    }
  }

  /**
   * Each schema of a Snowflake database that is too large for one query, or the BigQuery datasets
   * that have this one's name in another case, since names in SQL files are kept in lower case.
   */
  private List<String> schemasInstead(Scope scope, WarehouseException failure) {
    try {
      if (isTooLarge(scope, failure)) {
        return names("select schema_name from {database}.information_schema.schemata", scope)
            .filter(name -> !name.equals("INFORMATION_SCHEMA"))
            .toList();
      }
      if (engine == Engine.BIGQUERY
          && failure.reason().contains("Not found: Dataset")
          && scope.schema().equals(scope.schema().toLowerCase(Locale.ROOT))) {
        return names("select schema_name from {database}.INFORMATION_SCHEMA.SCHEMATA", scope)
            .filter(name -> name.equalsIgnoreCase(scope.schema()) && !name.equals(scope.schema()))
            .toList();
      }
    } catch (WarehouseException e) {
      note("The schemas of " + scope.database(), e);
    }
    return List.of();
  }

  private Stream<String> names(String sql, Scope scope) {
    return run(sql, scope).stream().map(List::getFirst);
  }

  /** Whether Snowflake refused a whole database with its error 090030. */
  private boolean isTooLarge(Scope scope, WarehouseException failure) {
    return engine == Engine.SNOWFLAKE
        && scope.schema().isEmpty()
        && failure.reason().contains("returned too much data");
  }

  private List<Draft> readHive(Scope scope) {
    HiveCatalog hive =
        new HiveCatalog(scope.database(), sql -> session.query(sql, TIMEOUT, 0, Session::texts));
    List<Draft> drafts =
        (scope.schema().isEmpty() ? hive.schemas() : List.of(scope.schema()))
            .stream().flatMap(schema -> hive.tables(schema).stream()).map(Draft::new).toList();
    for (Draft draft : drafts) {
      try {
        draft.columns.addAll(hive.columns(draft.relation));
      } catch (WarehouseException e) {
        note("The columns of " + draft.relation, e);
      }
    }
    return drafts;
  }

  private Collection<Draft> read(Scope scope) {
    Map<List<String>, Draft> drafts = new HashMap<>();
    Matcher section = SECTION.matcher(Resources.text(CatalogReader.class, engine.label() + ".sql"));
    while (section.find()) {
      String kind = section.group(1);
      try {
        for (List<String> row : run(section.group(2), scope)) {
          if (kind.equals("tables")) {
            drafts.put(row.subList(1, 3), new Draft(row));
          } else {
            Optional.ofNullable(drafts.get(row.subList(0, 2)))
                .ifPresent(draft -> add(kind, draft, row));
          }
        }
      } catch (WarehouseException e) {
        if (kind.equals("tables") || kind.equals("columns") || isTooLarge(scope, e)) {
          throw e;
        }
        note("The " + kind + " of " + scope.database(), e);
      }
    }
    if (engine == Engine.SQLITE) {
      // Asked one at a time, since one broken view would fail a query over all of them.
      drafts.values().stream().filter(draft -> draft.columns.isEmpty()).forEach(this::askColumns);
    }
    return drafts.values();
  }

  private static void add(String kind, Draft draft, List<String> row) {
    switch (kind) {
      case "columns" ->
          draft.columns.add(
              new StoredTable.Column(row.get(2), row.get(3), !row.get(4).equals("0"), row.get(5)));
      case "keys" ->
          draft
              .keys
              .computeIfAbsent(row.get(3) + " " + row.get(2), key -> new ArrayList<>())
              .add(row);
      case "views" -> draft.sql = row.get(2);
      case "comments" -> draft.comment = row.get(2);
      case "sizes" -> {
        draft.rows = number(row.get(2));
        draft.bytes = number(row.get(3));
      }
      default -> throw new IllegalStateException("no section is called " + kind);
    }
  }

  private void askColumns(Draft draft) {
    try {
      String sql =
          "select name, type from pragma_table_info(" + engine.literal(draft.relation.name()) + ")";
      for (List<String> row : session.query(sql, TIMEOUT, 0, Session::texts)) {
        draft.columns.add(new StoredTable.Column(row.get(0), row.get(1), true, ""));
      }
    } catch (WarehouseException e) {
      note("The columns of " + draft.relation, e);
    }
  }

  private String ownVersion(Draft draft) {
    return engine.isLocal()
        ? session.fileVersion(draft.relation.schema(), draft.relation.name())
        : draft.version;
  }

  private StoredTable finish(Draft draft, String everything) {
    List<StoredTable.Key> keys = new ArrayList<>();
    for (List<List<String>> rows : draft.keys.values()) {
      List<String> first = rows.getFirst();
      List<String> columns = rows.stream().map(row -> row.get(4)).toList();
      boolean foreign = first.get(3).equals("FOREIGN KEY");
      List<String> targets = foreign ? rows.stream().map(row -> row.get(7)).toList() : List.of();
      // An index on an expression has a column with no name.
      if (!columns.contains("") && !targets.contains("")) {
        StoredName target =
            foreign ? new StoredName(draft.relation.database(), first.get(5), first.get(6)) : null;
        keys.add(
            new StoredTable.Key(
                columns,
                first.get(3).equals("PRIMARY KEY"),
                target,
                targets,
                first.get(8).equals("1")));
      }
    }
    boolean view = draft.view && !session.isFolder();
    String version = view ? everything : ownVersion(draft);
    return new StoredTable(
        draft.relation,
        view,
        draft.comment,
        session.isFolder() ? "" : draft.sql,
        draft.rows,
        draft.bytes,
        version.isEmpty() ? "" : digest(version + draft.columns),
        List.copyOf(draft.columns),
        keys);
  }

  /** Runs a section's statements in turn, and gives the rows of the last. */
  private List<List<String>> run(String statements, Scope scope) {
    List<List<String>> rows = List.of();
    for (String statement : statements.replaceAll("(?m)^--.*\n", "").split(";\n", -1)) {
      String sql =
          Pattern.compile("\\{(database|database name|schema|schemas|container)}")
              .matcher(statement.strip())
              .replaceAll(
                  slot ->
                      Matcher.quoteReplacement(
                          switch (slot.group(1)) {
                            case "database" -> engine.quote(scope.database());
                            case "schema" -> engine.quote(scope.schema());
                            case "schemas" ->
                                scope.schema().isEmpty()
                                    ? "table_schema != 'INFORMATION_SCHEMA'"
                                    : "table_schema = " + engine.literal(scope.schema());
                            case "container" ->
                                scope.schema().isEmpty()
                                    ? "database " + engine.quote(scope.database())
                                    : "schema "
                                        + engine.quote(scope.database())
                                        + "."
                                        + engine.quote(scope.schema());
                            default -> engine.literal(scope.database());
                          }));
      rows = session.query(sql, TIMEOUT, 0, Session::texts);
    }
    return rows;
  }

  private void note(String what, WarehouseException e) {
    if (e.kind() == WarehouseException.Kind.UNREACHABLE) {
      throw e;
    }
    notes.add(what + " could not be read: " + e.reason());
  }

  private static long number(String text) {
    return text.isEmpty() ? -1 : new BigDecimal(text).longValue();
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
  }
}
