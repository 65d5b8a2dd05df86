package grainline.warehouse.delta;

import static grainline.sql.text.Dialect.DUCKDB;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.sql.write.Quoting;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB query for the rows of a Delta table's newest version.
 *
 * @param files all that it reads
 */
public record DeltaScan(String sql, List<Path> files) {
  private static final String FILE = "grainline_file";

  /** Replays the log. Deleted rows, if there are any, are listed in the file {@code deleted}. */
  public static DeltaScan of(DeltaLog log, Path table, Statement duckDb, Path deleted)
      throws IOException, SQLException {
    Path list = Files.createTempFile(Objects.requireNonNull(deleted.getParent()), "draft", ".csv");
    try {
      DeltaLog.State state;
      try (Writer out = Files.newBufferedWriter(list)) {
        state = log.read(table, (file, row) -> out.write(file + "," + row + "\n"));
      }
      List<Path> files = new ArrayList<>();
      for (DeltaLog.DataFile file : state.files()) {
        if (!Files.isRegularFile(file.path())) {
          throw new IOException("its log lists a file that is missing: " + file.path());
        }
        if (file.path().toString().matches(".*[*?\\[].*")) {
          throw new IOException(
              "DuckDB would take the *, ? or [ in " + file.path() + " for a pattern");
        }
        files.add(file.path());
      }
      String sql = select(state, duckDb);
      if (Files.size(list) > 0) {
        duckDb.execute(
            "copy (from read_csv(%s, header = false, columns = {place: 'BIGINT', position: 'BIGINT'})) to %s (format parquet)"
                .formatted(
                    Quoting.string(list.toString(), DUCKDB),
                    Quoting.string(deleted.toString(), DUCKDB)));
        sql +=
            " anti join read_parquet(%s) as gone on gone.place = part.place and gone.position = data.file_row_number"
                .formatted(Quoting.string(deleted.toString(), DUCKDB));
        files.add(deleted);
      }
      return new DeltaScan(sql, files);
    } finally {
      Files.deleteIfExists(list);
    }
  }

  private static String select(DeltaLog.State state, Statement duckDb)
      throws IOException, SQLException {
    DeltaSchema schema = new DeltaSchema(state.schema(), !state.mapping().equals("none"));
    String paths =
        state.files().stream()
            .map(file -> Quoting.string(file.path().toString(), DUCKDB))
            .collect(Collectors.joining(", ", "[", "]"));
    String scan =
        "read_parquet("
            + paths
            + ", union_by_name = true, hive_partitioning = false, filename = '"
            + FILE
            + "')";
    Set<String> stored = state.files().isEmpty() ? Set.of() : columns(duckDb, scan);
    if (stored.contains("file_row_number")) {
      throw new IOException(
          "its column file_row_number hides the one by which DuckDB numbers rows");
    }
    if (state.mapping().equals("id") && !state.files().isEmpty()) {
      requireNamesToFollowIds(duckDb, paths, schema.namesById());
    }
    StringJoiner items = new StringJoiner(", ");
    List<String> partitions = new ArrayList<>();
    for (JsonNode field : schema.fields()) {
      String name = field.path("name").asText();
      String physical = schema.physical(field);
      String value =
          stored.contains(physical.toLowerCase(Locale.ROOT))
              ? "data." + Quoting.identifier(physical, DUCKDB)
              : "null";
      if (!stored.isEmpty() && state.partitionColumns().stream().anyMatch(name::equalsIgnoreCase)) {
        value =
            schema.type(field).equals("BLOB")
                ? "encode(part.p" + partitions.size() + ")"
                : "part.p" + partitions.size();
        partitions.add(physical);
      }
      items.add(
          schema.renamed("cast(" + value + " as " + schema.type(field) + ")", field.path("type"), 0)
              + " as "
              + Quoting.identifier(name, DUCKDB));
    }
    return state.files().isEmpty()
        ? "select " + items + " where false"
        : "select "
            + items
            + " from "
            + scan
            + " as data join "
            + parts(state.files(), partitions)
            + " on part.path = data."
            + FILE;
  }

  /** A row for each file, with its partition's values from the log and never from its path. */
  private static String parts(List<DeltaLog.DataFile> files, List<String> partitions) {
    StringJoiner rows = new StringJoiner(", ");
    for (int i = 0; i < files.size(); i++) {
      StringJoiner row =
          new StringJoiner(", ", "(", ")")
              .add(Quoting.string(files.get(i).path().toString(), DUCKDB))
              .add(String.valueOf(i));
      Map<String, @Nullable String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      values.putAll(files.get(i).partition());
      for (String column : partitions) {
        String value = values.get(column);
        row.add(value == null || value.isEmpty() ? "null::varchar" : Quoting.string(value, DUCKDB));
      }
      rows.add(row.toString());
    }
    return "(values "
        + rows
        + ") as part(path, place"
        + IntStream.range(0, partitions.size())
            .mapToObj(i -> ", p" + i)
            .collect(Collectors.joining())
        + ")";
  }

  private static Set<String> columns(Statement duckDb, String scan) throws SQLException {
    Set<String> names = new HashSet<>();
    try (ResultSet found = duckDb.executeQuery("describe from " + scan)) {
      while (found.next()) {
        names.add(found.getString(1).toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  /** Columns are read by name, which under mapping by id is right only if the two agree. */
  private static void requireNamesToFollowIds(
      Statement duckDb, String paths, Map<Long, String> names) throws IOException, SQLException {
    try (ResultSet fields =
        duckDb.executeQuery(
            "select distinct field_id, name from parquet_schema("
                + paths
                + ") where field_id is not null")) {
      while (fields.next()) {
        String name = fields.getString(2);
        String expected = names.get(fields.getLong(1));
        if (expected == null ? names.containsValue(name) : !expected.equals(name)) {
          throw new IOException(
              "it has column mapping by id, and its files name the columns otherwise than its log");
        }
      }
    }
  }
}
