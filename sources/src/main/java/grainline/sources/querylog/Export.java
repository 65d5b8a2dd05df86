package grainline.sources.querylog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import grainline.io.json.Json;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Row;
import grainline.warehouse.sheet.Sheet;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a query history that was saved as CSV, JSON or JSON Lines, by its usual column names. */
public final class Export {
  private static final List<String> TEXT =
      List.of("querytext", "statementtext", "query", "querytxt", "sql", "sqltext", "statement");
  private static final List<String> USER =
      List.of("username", "useremail", "executedby", "user", "usename", "rolname");
  private static final List<String> RUNS = List.of("calls", "runs", "count", "executions");

  private Export() {}

  /** Counts each row into the tally. Throws {@link IOException}, with the cause, for a bad file. */
  public static void read(String text, Tally tally) throws IOException {
    String start = text.stripLeading();
    boolean found =
        (start.startsWith("{") || start.startsWith("[")) ? json(text, tally) : csv(text, tally);
    if (!found) {
      throw new IOException("it has no column called query_text, statement_text, query or sql");
    }
  }

  private static boolean json(String text, Tally tally) throws IOException {
    boolean found = false;
    Deque<Map<String, String>> open = new ArrayDeque<>();
    try (JsonParser in = Json.FACTORY.createParser(text)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          open.push(new HashMap<>());
        } else if (token == JsonToken.END_OBJECT) {
          found |= add(open.pop(), tally);
        } else if (token.isScalarValue()
            && token != JsonToken.VALUE_NULL
            && in.currentName() != null) {
          open.getFirst().put(key(in.currentName()), in.getText());
        }
      }
    }
    return found;
  }

  private static boolean csv(String text, Tally tally) throws IOException {
    try (Sheet sheet = Sheet.of(text, Hints.NONE)) {
      List<String> header = sheet.header().stream().map(Export::key).toList();
      if (Collections.disjoint(header, TEXT)) {
        return false;
      }
      for (Row row = sheet.next(); row != null; row = sheet.next()) {
        Map<String, String> cells = new HashMap<>();
        for (int column = 0; column < header.size(); column++) {
          cells.putIfAbsent(header.get(column), row.cell(column));
        }
        add(cells, tally);
      }
      return true;
    }
  }

  private static boolean add(Map<String, String> row, Tally tally) {
    String sql = first(row, TEXT);
    tally.add(sql, first(row, USER), runs(first(row, RUNS)));
    return !sql.isEmpty();
  }

  /** A count as a spreadsheet may write it. A row with none stands for one run. */
  private static long runs(String written) {
    String plain =
        written
            .replaceAll("[,.'’\\h](?=\\d{3}(\\D|$))(?!\\d+[eE])", "")
            .replaceAll("[\\h'’]", "")
            .replace(',', '.');
    try {
      return Math.clamp(Math.round(new BigDecimal(plain).doubleValue()), 1L, Integer.MAX_VALUE);
    } catch (NumberFormatException e) {
      return 1;
    }
  }

  private static String first(Map<String, String> row, List<String> names) {
    return names.stream().filter(row::containsKey).map(row::get).findFirst().orElse("");
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
  }
}
