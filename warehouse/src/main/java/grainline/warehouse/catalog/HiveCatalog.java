package grainline.warehouse.catalog;

import grainline.warehouse.connect.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Databricks's Hive metastore, which has no {@code information_schema}. It gives the rows that
 * {@link CatalogReader} gets from a section of another catalog.
 */
record HiveCatalog(String database, Function<String, List<List<String>>> query) {
  private static final Engine ENGINE = Engine.DATABRICKS;
  private static final Pattern VIEW = Pattern.compile("(?m)^Type: (VIEW)$");
  private static final Pattern COMMENT = Pattern.compile("(?m)^Comment: (.*)$");
  private static final Pattern TEXT =
      Pattern.compile(
          "(?ms)^View Text: (.*?)\n(?:View [A-Z][\\w ]+|Table Properties|Serde Library|Schema): ");
  private static final Pattern BYTES = Pattern.compile("(?m)^Statistics: (\\d+) bytes");
  private static final Pattern ROWS = Pattern.compile("(?m)^Statistics: \\d+ bytes, (\\d+) rows");

  static boolean isNamed(String database) {
    return database.equalsIgnoreCase("hive_metastore")
        || database.equalsIgnoreCase("spark_catalog");
  }

  List<String> schemas() {
    return query.apply("show schemas in " + ENGINE.quote(database)).stream()
        .map(List::getFirst)
        .toList();
  }

  List<List<String>> tables(String schema) {
    List<List<String>> tables = new ArrayList<>();
    // Each row is the schema, the name, whether it is temporary, and lines of "Label: value".
    for (List<String> row :
        query.apply(
            "show table extended in "
                + ENGINE.quote(database)
                + "."
                + ENGINE.quote(schema)
                + " like '*'")) {
      String about = row.get(3);
      if (!Boolean.parseBoolean(row.get(2))) {
        tables.add(
            List.of(
                database,
                schema,
                row.get(1),
                find(VIEW, about).isEmpty() ? "0" : "1",
                find(COMMENT, about),
                find(TEXT, about),
                find(ROWS, about),
                find(BYTES, about),
                ""));
      }
    }
    return tables;
  }

  /** Asked of each table, since the metastore's own list may lack a Delta table's columns. */
  List<StoredTable.Column> columns(StoredName table) {
    // A blank row or a heading starts the partitions, which repeat some columns.
    return query.apply("describe table " + table.sql(ENGINE)).stream()
        .takeWhile(row -> !row.getFirst().isBlank() && !row.getFirst().startsWith("# "))
        .map(row -> new StoredTable.Column(row.get(0), row.get(1), true, row.get(2)))
        .toList();
  }

  private static String find(Pattern line, String text) {
    Matcher found = line.matcher(text);
    return found.find() ? found.group(1) : "";
  }
}
