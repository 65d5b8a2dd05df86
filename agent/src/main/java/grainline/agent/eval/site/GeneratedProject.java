package grainline.agent.eval.site;

import grainline.core.Resources;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A dbt project of 300 models with its data and some application code, the same each time. Each of
 * twenty lines of business has the same fifteen models, so names are easy to confuse, as they are
 * in a large project. Each line also reads from the one before it.
 */
public final class GeneratedProject {
  public static final LocalDate TODAY = LocalDate.of(2026, 6, 30);
  static final List<String> LINES =
      List.of(
          "bikes", "books", "candles", "cheese", "coffee", "games", "gardens", "hats", "kites",
          "lamps", "maps", "paint", "pens", "rugs", "seeds", "shoes", "soap", "tea", "tents",
          "tiles");

  private GeneratedProject() {}

  /** The text of each file. */
  public static Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    files.put("dbt_project.yml", "name: bazaar\nprofile: bazaar\n");
    files.put(
        "profiles.yml",
        "bazaar:\n  target: prod\n  outputs:\n    prod: {type: duckdb, path: bazaar.duckdb}\n");
    files.put("app/__init__.py", "");
    String template = Resources.text(GeneratedProject.class, "line.txt");
    for (int i = 0; i < LINES.size(); i++) {
      String line = LINES.get(i);
      String filled =
          template
              .replace("LINE", line)
              .replace("BEFORE", LINES.get((i + LINES.size() - 1) % LINES.size()));
      Pattern.compile("(?m)^=== ")
          .splitAsStream(filled)
          .skip(1)
          .forEach(
              file ->
                  files.put(
                      file.substring(0, file.indexOf('\n')),
                      file.substring(file.indexOf('\n') + 1)));
      data(line, new Random(i), files);
    }
    return files;
  }

  private static void data(String line, Random random, Map<String, String> files) {
    StringBuilder buyers = new StringBuilder("id,region,is_test\n");
    StringBuilder orders = new StringBuilder("id,buyer_id,ordered_on,status,discount_cents\n");
    StringBuilder items = new StringBuilder("id,order_id,quantity,unit_cents\n");
    StringBuilder refunds = new StringBuilder("id,order_id,refunded_on,cents\n");
    for (int id = 1; id <= 30; id++) {
      row(
          buyers,
          id,
          List.of("north", "south", "east", "west").get(random.nextInt(4)),
          id % 10 == 0);
    }
    for (int id = 1; id <= 120; id++) {
      LocalDate day = TODAY.minusDays(3L * (120 - id));
      row(
          orders,
          id,
          1 + random.nextInt(26),
          day,
          random.nextInt(8) == 0 ? "void" : "paid",
          50 * random.nextInt(4));
      for (int item = random.nextInt(3); item >= 0; item--) {
        row(items, 3 * id + item, id, 1 + random.nextInt(4), 500 + 25 * random.nextInt(90));
      }
      for (int refund = random.nextInt(12) - 9; refund > 0; refund--) {
        row(
            refunds,
            3 * id + refund,
            id,
            Collections.min(List.of(day.plusDays(refund), TODAY)),
            100 + random.nextInt(150));
      }
    }
    Map.of("buyers", buyers, "orders", orders, "items", items, "refunds", refunds)
        .forEach((name, rows) -> files.put("raw/" + line + "_" + name + ".csv", rows.toString()));
  }

  private static void row(StringBuilder table, Object... values) {
    table
        .append(Arrays.stream(values).map(String::valueOf).collect(Collectors.joining(",")))
        .append('\n');
  }
}
