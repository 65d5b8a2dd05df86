package grainline.sources.dbt.project;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.graph.Property;
import grainline.io.text.TextDecoder;
import grainline.sources.Definition;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Row;
import grainline.warehouse.sheet.Sheet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads a seed's CSV, however it was saved. Its columns keep the names that dbt gives them. */
public final class SeedFile {
  private static final int HEADER_BYTES = 1 << 16;
  private static final int SAMPLE_ROWS = 8;

  private SeedFile() {}

  /** What the start of a file shows. */
  record Start(List<Column> columns, boolean titled, boolean commas) {}

  /** A column's name as it is written, and what its cells are. */
  public record Column(String name, SeedTypes.Cells cells) {}

  /** The columns, without reading a large file whole; or none and a problem if in doubt. */
  public static List<Column> columns(Inputs inputs, Resource seed) {
    String file = seed.location().file();
    String delimiter = seed.config().text("delimiter", "");
    try {
      String key = Digest.of("seed", file, inputs.snapshot().version(file), delimiter);
      Start start = inputs.cache().get(key, Start.class).orElse(null);
      if (start == null) {
        start = start(inputs, file, delimiter);
        inputs.cache().put(key, start);
      }
      if (start.titled()) {
        inputs.note(
            Code.SEED_NOT_FOR_DBT,
            seed.location(),
            "it is read from below its title, but dbt would take the title for the header",
            "remove what stands above the header");
      } else if (delimiter.isEmpty() && !start.commas()) {
        inputs.note(
            Code.SEED_NOT_FOR_DBT,
            seed.location(),
            "its delimiter was detected, but dbt would expect commas",
            "set `delimiter` in the seed's config");
      }
      return start.columns();
    } catch (IOException | UncheckedIOException e) {
      inputs.report(
          Diagnostic.problem(
              seed.id(),
              Code.BROKEN_SEED,
              seed.location(),
              String.valueOf(e.getMessage()),
              "make the header the first row, and quote values that hold the delimiter"));
      return List.of();
    }
  }

  private static Start start(Inputs inputs, String file, String delimiter) throws IOException {
    byte[] bytes;
    try (InputStream in = inputs.snapshot().open(file)) {
      bytes = in.readNBytes(HEADER_BYTES);
    }
    try (Sheet sheet = open(bytes, inputs, file, delimiter)) {
      for (int i = 0; i < SAMPLE_ROWS; i++) {
        Row row = sheet.next();
        if (row != null && row.flaw() == Row.Flaw.LONG) {
          throw new IOException("line " + row.line() + " has more cells than the header");
        }
      }
      return new Start(
          typed(sheet.header(), bytes, delimiter), sheet.hasTitle(), sheet.isDelimitedBy(','));
    }
  }

  private static List<Column> typed(List<String> header, byte[] start, String delimiter)
      throws IOException {
    List<List<String>> records = cells(TextDecoder.decode(start), delimiter);
    boolean whole = start.length < HEADER_BYTES;
    // The last record of a part of a file may be cut short.
    List<List<String>> rows =
        records.stream()
            .limit(whole ? records.size() : Math.max(0, records.size() - 1))
            .skip(1)
            .filter(row -> !row.equals(List.of("")))
            .toList();
    boolean regular =
        records.stream().limit(1).allMatch(header::equals)
            && rows.stream().allMatch(row -> row.size() == header.size());
    return IntStream.range(0, header.size())
        .mapToObj(
            i ->
                new Column(
                    header.get(i),
                    regular
                        ? SeedTypes.of(rows.stream().map(row -> row.get(i)).toList(), whole)
                        : SeedTypes.Cells.UNKNOWN))
        .toList();
  }

  /** The start of a file will do, unless it was cut inside a quoted cell or a character. */
  private static Sheet open(byte[] start, Inputs inputs, String file, String delimiter)
      throws IOException {
    if (start.length < HEADER_BYTES) {
      return Sheet.of(TextDecoder.decode(start), hints(delimiter));
    }
    int end = start.length;
    while (end > 0 && start[end - 1] != '\n') {
      end--;
    }
    String text = TextDecoder.decode(Arrays.copyOf(start, end));
    try {
      rows(text, delimiter, SAMPLE_ROWS + 1);
    } catch (IOException cut) {
      return Sheet.open(file, () -> inputs.snapshot().open(file), hints(delimiter));
    }
    return Sheet.of(text, hints(delimiter));
  }

  private static Hints hints(String delimiter) {
    return new Hints(delimiter.replace("\\t", "\t"), "", "", "", "quote", "", 0, List.of());
  }

  /**
   * Every record as dbt reads it, the header first: nothing is detected, trimmed or left out. A
   * blank line has one empty cell, and a file that is no CSV is one cell.
   */
  public static List<List<String>> cells(String text, String delimiter) {
    String separator = delimiter.isEmpty() ? "," : delimiter.replace("\\t", "\t");
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .allowExtraCharsAfterClosingQuote(true)
            .ofCsvRecord(text)) {
      return reader.stream().map(CsvRecord::getFields).toList();
    } catch (IOException | CsvParseException | IllegalArgumentException e) {
      return List.of(List.of(text));
    }
  }

  /** Up to {@code limit} rows, the header first. */
  public static List<List<String>> rows(String text, Resource seed, int limit) throws IOException {
    return rows(text, seed.config().text("delimiter", ""), limit);
  }

  /** The same for a delimiter, which is detected if it is "". */
  public static List<List<String>> rows(String text, String delimiter, int limit)
      throws IOException {
    try (Sheet sheet = Sheet.of(text, hints(delimiter))) {
      List<List<String>> rows = new ArrayList<>(List.of(sheet.header()));
      for (Row row = sheet.next(); row != null && rows.size() < limit; row = sheet.next()) {
        rows.add(
            row.flaw() == Row.Flaw.NONE
                ? IntStream.range(0, rows.getFirst().size()).mapToObj(row::cell).toList()
                : row.cells());
      }
      return rows;
    }
  }

  /** The cells of a seed, with its own delimiter. */
  public static List<List<String>> cells(String text, Definition seed) {
    return cells(text, seed.node().get(Property.DELIMITER));
  }

  /** The columns to which {@code column_types} gives a type, in lower case. */
  public static List<String> typedColumns(Definition seed) {
    return seed.node().get(Property.TYPED_COLUMNS);
  }
}
