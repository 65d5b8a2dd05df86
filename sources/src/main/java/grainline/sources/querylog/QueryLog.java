package grainline.sources.querylog;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import grainline.io.json.Json;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The file that keeps the imported queries: a line with the format's version, then one JSON object
 * on each line. Fields that are not known are passed over.
 */
public final class QueryLog {
  public static final String FILE = ".grainline/query-log.json";

  private static final int FORMAT = 1;

  private QueryLog() {}

  /** The queries in order; the first is on line 2. */
  public static List<LoggedQuery> parse(String text) throws IOException {
    List<LoggedQuery> queries = new ArrayList<>();
    try (JsonParser in = Json.FACTORY.createParser(text)) {
      while (in.nextToken() == JsonToken.START_OBJECT) {
        Map<String, String> fields = new HashMap<>();
        List<String> users = new ArrayList<>();
        long runs = 1;
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
          if (in.nextToken() == JsonToken.START_ARRAY && name.equals("users")) {
            while (in.nextToken() == JsonToken.VALUE_STRING) {
              users.add(in.getText());
            }
          } else if (name.equals("format") && in.getValueAsInt() > FORMAT) {
            throw new IOException("a later release of Grainline wrote it");
          } else {
            runs = name.equals("runs") ? in.getValueAsLong() : runs;
            fields.put(name, in.getText());
            in.skipChildren();
          }
        }
        if (fields.containsKey("sql")) {
          Dialect dialect = Dialect.named(fields.getOrDefault("dialect", "")).orElse(Dialect.ANSI);
          String origin = fields.getOrDefault("origin", "");
          queries.add(new LoggedQuery(fields.get("sql"), dialect, runs, users, origin));
        }
      }
    }
    return queries;
  }

  public static String write(List<LoggedQuery> queries) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = Json.FACTORY.createGenerator(text)) {
      out.setPrettyPrinter(new MinimalPrettyPrinter("\n"));
      out.writeStartObject();
      out.writeNumberField("format", FORMAT);
      out.writeEndObject();
      for (LoggedQuery query : queries) {
        out.writeStartObject();
        out.writeStringField("sql", query.sql());
        out.writeStringField("dialect", query.dialect().label());
        out.writeNumberField("runs", query.runs());
        out.writeFieldName("users");
        out.writeArray(query.users().toArray(String[]::new), 0, query.users().size());
        out.writeStringField("origin", query.origin());
        out.writeEndObject();
      }
    }
    return text + "\n";
  }
}
