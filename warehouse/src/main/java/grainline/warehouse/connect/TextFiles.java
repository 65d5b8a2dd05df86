package grainline.warehouse.connect;

import de.siegmar.fastcsv.writer.CsvWriter;
import grainline.io.text.Bytes;
import grainline.io.text.TextDecoder;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Row;
import grainline.warehouse.sheet.Sheet;
import grainline.warehouse.sheet.Typing;
import grainline.warehouse.sheet.ValueType;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Converts CSV files, workbooks and JSON to Parquet. */
final class TextFiles {
  private TextFiles() {}

  static void convert(
      Statement duckDb, List<Path> files, Hints hints, Path parquet, List<String> notes)
      throws IOException, SQLException {
    String name = files.getFirst().getFileName().toString();
    boolean json = name.matches("(?i).*json(l)?(\\.gz)?");
    List<Path> clean = new ArrayList<>();
    try {
      for (int i = 0; i < (json ? files.size() : 1); i++) {
        clean.add(parquet.resolveSibling("clean" + i));
      }
      String source = json ? json(files, clean) : sheets(files, hints, clean.getFirst(), notes);
      duckDb.execute(
          "copy (from "
              + source
              + ") to "
              + Engine.DUCKDB.literal(parquet.toString())
              + " (format parquet)");
    } catch (SQLException e) {
      throw new SQLException(
          String.valueOf(e.getMessage()).replace(clean.getFirst().toString(), name), e);
    } finally {
      for (Path copy : clean) {
        Files.deleteIfExists(copy);
      }
    }
  }

  private static String json(List<Path> files, List<Path> clean) throws IOException {
    for (int i = 0; i < files.size(); i++) {
      Path file = files.get(i);
      Bytes bytes = ((Bytes) () -> Files.newInputStream(file)).unpacked(file.toString());
      try (Reader in = TextDecoder.reader(bytes, TextDecoder.charset(bytes));
          Writer out = Files.newBufferedWriter(clean.get(i))) {
        if (in.transferTo(out) == 0) {
          throw new IOException("it is empty");
        }
      }
    }
    return "read_json("
        + LocalFiles.list(clean.stream().map(Path::toString).toList())
        + ", sample_size = -1)";
  }

  /** One pass settles the types, and a second writes each value as DuckDB reads it. */
  private static String sheets(List<Path> files, Hints hints, Path clean, List<String> notes)
      throws IOException {
    Typing typing = new Typing(hints, Map.of());
    for (Path file : files) {
      try (Sheet sheet = open(file, hints)) {
        typing.read(sheet);
      }
    }
    List<Typing.Column> columns = typing.columns();
    try (CsvWriter out = CsvWriter.builder().build(clean)) {
      out.writeRecord(columns.stream().map(Typing.Column::name).toList());
      for (Path file : files) {
        try (Sheet sheet = open(file, hints)) {
          Stream.concat(sheet.notes().stream(), write(sheet, columns, hints, out).stream())
              .forEach(note -> notes.add(file.getFileName() + ": " + note + "."));
        }
      }
    }
    StringJoiner types = new StringJoiner(", ");
    for (Typing.Column column : columns) {
      types.add(Engine.DUCKDB.literal(column.name()) + ": '" + sqlType(column.type()) + "'");
      String why = column.doubt().isEmpty() ? column.note() : column.doubt();
      if (!why.isEmpty()) {
        notes.add(
            files.getFirst().getFileName()
                + ": "
                + column.name()
                + " is kept as text, since "
                + why
                + ".");
      }
    }
    return "read_csv(%s, auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"', new_line = '\\r\\n', max_line_size = 20000000, columns = {%s})"
        .formatted(Engine.DUCKDB.literal(clean.toString()), types);
  }

  private static Sheet open(Path file, Hints hints) throws IOException {
    return Sheet.openData(file.toString(), () -> Files.newInputStream(file), hints);
  }

  /** Writes the rows, and says which were not as the header has it. */
  private static List<String> write(
      Sheet sheet, List<Typing.Column> columns, Hints hints, CsvWriter out) throws IOException {
    List<String> names = sheet.names();
    int[] places = columns.stream().mapToInt(column -> names.indexOf(column.name())).toArray();
    Map<Row.Flaw, LongSummaryStatistics> flawed = new EnumMap<>(Row.Flaw.class);
    String[] cells = new String[places.length];
    for (Row row = sheet.next(); row != null; row = sheet.next()) {
      if (row.flaw() == Row.Flaw.LONG) {
        throw new IOException(
            "line "
                + row.line()
                + " has more cells than the header. Quote cells that hold the delimiter, or set `delimiter` or `header`.");
      }
      if (row.flaw() != Row.Flaw.NONE) {
        flawed.computeIfAbsent(row.flaw(), flaw -> new LongSummaryStatistics()).accept(row.line());
      }
      if (row.flaw() == Row.Flaw.NONE || row.flaw() == Row.Flaw.SHORT) {
        for (int i = 0; i < places.length; i++) {
          String value = places[i] < 0 ? null : hints.value(row.cell(places[i]));
          cells[i] = value == null ? "" : written(columns.get(i), value);
        }
        out.writeRecord(cells);
      }
    }
    List<String> notes = new ArrayList<>();
    flawed.forEach(
        (flaw, lines) ->
            notes.add(
                "line "
                    + lines.getMin()
                    + (flaw == Row.Flaw.SHORT ? " is filled up with nulls" : " is skipped")
                    + ", since "
                    + flaw.reason()
                    + (lines.getCount() > 1
                        ? ", and so are " + (lines.getCount() - 1) + " more"
                        : "")));
    return notes;
  }

  private static String written(Typing.Column column, String text) throws IOException {
    Object value = column.type().read(text, column.spelling());
    if (value == null) {
      throw new IOException(
          "its column "
              + column.name()
              + " has a value that no "
              + column.type().label()
              + " holds");
    }
    return value instanceof LocalDateTime time
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
        : value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** DuckDB keeps a product of decimals within 18 digits unless one of them is wider. */
  private static String sqlType(ValueType type) {
    return switch (type.kind()) {
      case INTEGER -> "bigint";
      case DECIMAL -> "decimal(38," + type.scale() + ")";
      default -> type.label();
    };
  }
}
