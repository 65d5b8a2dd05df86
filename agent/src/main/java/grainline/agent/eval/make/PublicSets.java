package grainline.agent.eval.make;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.agent.eval.site.Folders;
import grainline.agent.eval.suite.Golden;
import grainline.io.json.Json;
import grainline.io.json.JsonTree;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns checkouts of public sets of questions into a DuckDB file and golden questions. */
public final class PublicSets {
  private static final Pattern BRACES = Pattern.compile("\\{([^{}]+)}");
  private static final Pattern RANKED =
      Pattern.compile(
          "(?i)\\b(order(ed)? (by|the|them)|sort(ed)?|arrange|descending|ascending)\\b");

  private PublicSets() {}

  /** {@code checkout} is datadotworld/cwd-benchmark-data, or dbt Labs' copy of it. */
  public static List<Golden> acme(Path checkout, Connection warehouse)
      throws SQLException, IOException {
    Path set = checkout.resolve("ACME_Insurance");
    String turtle = Folders.read(set.resolve("investigation/acme-benchmark.ttl"));
    for (String file : Folders.sources(set.resolve("data"))) {
      if (file.matches("\\w+\\.csv")) {
        try (PreparedStatement load =
            warehouse.prepareStatement(
                "create table \""
                    + file.replace(".csv", "").toLowerCase(Locale.ROOT)
                    + "\" as select * from read_csv(?, header = true)")) {
          load.setString(1, set.resolve("data").resolve(file).toString());
          load.execute();
        }
      }
    }
    Map<String, String> blocks = new TreeMap<>();
    Pattern.compile("(?m)^(?=dwt:)")
        .splitAsStream(turtle)
        .forEach(block -> blocks.put(block.lines().findFirst().orElse("").strip(), block));
    List<Golden> questions = new ArrayList<>();
    for (String block : blocks.values()) {
      List<String> sql = new ArrayList<>();
      for (String id :
          Pattern.compile("dwt:query-[\\w-]+")
              .matcher(block)
              .results()
              .map(MatchResult::group)
              .toList()) {
        if (blocks.getOrDefault(id, "").contains("dwt:SqlQuery")) {
          sql.add(literal(Objects.requireNonNull(blocks.get(id)), "QandA:queryText"));
        }
      }
      if (block.contains("QandA:Inquiry") && !sql.isEmpty()) {
        questions.add(
            new Golden(
                "acme-" + (questions.size() + 1), literal(block, "QandA:prompt"), sql, false));
      }
    }
    return questions;
  }

  /** The file has only Turtle's one-line strings, whose escapes are JSON's. */
  private static String literal(String block, String predicate) throws IOException {
    int at = block.indexOf(predicate);
    return at < 0 ? "" : JsonTree.parse(block.substring(block.indexOf('"', at))).text();
  }

  /**
   * {@code questions} is defog-ai/sql-eval, and {@code data} one database's folder in
   * defog-ai/defog-data.
   */
  public static List<Golden> defog(Path questions, Path data, Connection warehouse)
      throws SQLException, IOException {
    String name = String.valueOf(data.getFileName());
    String dump = Folders.read(data.resolve(name + ".sql"));
    try (Statement statement = warehouse.createStatement()) {
      statement.execute(
          dump.replaceAll("(?i)\\bto_char\\(", "strftime(")
              .replace("%H:%i:%s'", "%H:%M:%S'")
              .replace("'Month')", "'%B')")
              .replaceAll(
                  "(?i)\\b(public|consumer_div)\\.|(?m)^(set|drop|create extension) .*;$", "")
              .replaceAll("(?i)\\b(big)?serial\\b", "bigint")
              .replaceAll(
                  "(?i)(,\\s*foreign key\\s*\\(\\w+\\))?\\sreferences\\s+\\w+\\s*\\(\\w+\\)", ""));
      for (Map.Entry<String, JsonNode> table :
          Json.mapper()
              .readTree(data.resolve(name + ".json").toFile())
              .path("table_metadata")
              .properties()) {
        for (JsonNode column : table.getValue()) {
          String place =
              table.getKey().replaceFirst(".*\\.", "") + "." + column.path("column_name").asText();
          String text = column.path("column_description").asText("");
          if (place.matches("\\w+\\.\\w+") && !text.isBlank()) {
            statement.execute(
                "comment on column \""
                    + place.replace(".", "\".\"")
                    + "\" is "
                    + Quoting.string(text, Dialect.DUCKDB));
          }
        }
      }
    }
    List<Golden> found = new ArrayList<>();
    for (String file :
        List.of(
            "questions_gen_postgres",
            "instruct_basic_postgres",
            "instruct_advanced_postgres",
            "idk")) {
      try (PreparedStatement read =
          warehouse.prepareStatement(
              "select to_json(t)::varchar from read_csv(?, header = true, all_varchar = true, delim = ',', quote = '\"', escape = '\"', null_padding = true, strict_mode = false, parallel = false) t where db_name = ?")) {
        read.setString(1, questions.resolve("data/" + file + ".csv").toString());
        read.setString(2, name);
        try (ResultSet rows = read.executeQuery()) {
          while (rows.next()) {
            JsonNode row = Json.mapper().readTree(rows.getString(1));
            String question = row.path("question").asText();
            found.add(
                new Golden(
                    name + "-" + (found.size() + 1),
                    (question + "\n" + row.path("instructions").asText("")).strip(),
                    file.equals("idk") ? List.of() : alternatives(row.path("query").asText()),
                    row.path("query_category").asText().equals("order_by")
                        || RANKED.matcher(question).find()));
          }
        }
      }
    }
    return found;
  }

  /**
   * Queries have semicolons between them. Any one of the columns in braces will do, and {} repeats
   * it.
   */
  private static List<String> alternatives(String queries) {
    return Arrays.stream(queries.replaceAll("(?i)\\b(public|consumer_div)\\.", "").split(";", -1))
        .map(String::strip)
        .filter(sql -> !sql.isEmpty())
        .flatMap(
            sql -> {
              Matcher choice = BRACES.matcher(sql);
              return !choice.find()
                  ? Stream.of(sql)
                  : Arrays.stream(choice.group(1).split(",", -1))
                      .map(
                          column ->
                              sql.replace(choice.group(), column.strip())
                                  .replace("{}", column.strip()));
            })
        .distinct()
        .toList();
  }
}
