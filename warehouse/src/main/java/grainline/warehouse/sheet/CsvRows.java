package grainline.warehouse.sheet;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of delimited text. */
final class CsvRows implements Rows {
  /** A last row of our own, which is missing if an open quote has swallowed the file's end. */
  private static final String END = "\uFFFF";

  private final Reader text;
  private final Iterator<CsvRecord> records;
  private long above;
  private long line;
  private boolean ended;

  /** With {@code padded}, spaces may stand between a delimiter and a quote. That is slower. */
  CsvRows(Reader text, char delimiter, boolean padded) {
    this.text = text;
    records =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .trimWhitespacesAroundQuotes(padded)
            .ofCsvRecord(new WithEnd(text))
            .iterator();
  }

  /** Says how many of the file's lines were read before its text. */
  CsvRows below(int lines) {
    above = lines;
    line = lines;
    return this;
  }

  @Override
  public @Nullable Row next() throws IOException {
    try {
      while (!ended && records.hasNext()) {
        CsvRecord record = records.next();
        line = above + record.getStartingLineNumber();
        List<String> cells = new ArrayList<>(record.getFields());
        if (cells.getLast().endsWith(END)) {
          ended = true;
          if (!cells.equals(List.of(END))) {
            throw new IOException("a quote on line " + line + " is never closed");
          }
          break;
        }
        cells.replaceAll(
            cell -> cell.indexOf('\r') < 0 ? cell : cell.replace("\r\n", "\n").replace('\r', '\n'));
        Row row = new Row(line, cells);
        boolean fence = cells.size() == 1 && cells.getFirst().startsWith("```");
        if (row.width() > 0 && !fence) {
          return row;
        }
      }
      return null;
    } catch (CsvParseException e) {
      throw new IOException(
          "the quotes of the row after line "
              + line
              + " do not pair up. Write a quote in a quoted cell twice, or if a backslash stands before it, set `escape` to backslash",
          e);
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CharacterCodingException
          ? new IOException("its text is in another encoding. Set `encoding`", e)
          : e.getCause();
    }
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private static final class WithEnd extends Reader {
    private final Reader text;
    private final Reader end = new StringReader("\n" + END);

    WithEnd(Reader text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int read = text.read(buffer, offset, length);
      return read < 0 ? end.read(buffer, offset, length) : read;
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
