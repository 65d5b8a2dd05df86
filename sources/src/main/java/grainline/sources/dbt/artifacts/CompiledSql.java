package grainline.sources.dbt.artifacts;

import grainline.core.Location;
import grainline.core.SourceMap;
import grainline.io.yaml.Yaml;
import grainline.sources.Rendering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** dbt's own compiled SQL for a node, made to read like our rendering of it. */
public final class CompiledSql {
  private static final Pattern WITH =
      Pattern.compile("(?is)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+with\\b(?:\\s+recursive\\b)?");

  private CompiledSql() {}

  /** The SQL with these CTEs before its own, as dbt puts in those of ephemeral models. */
  public static String withCtes(String sql, List<String> ctes) {
    if (ctes.isEmpty()) {
      return sql;
    }
    Matcher with = WITH.matcher(sql);
    String all = String.join(", ", ctes);
    return with.lookingAt()
        ? with.group() + " " + all + ", " + sql.substring(with.end())
        : "with " + all + " " + sql;
  }

  /**
   * The SQL without the CTEs that dbt put in for ephemeral models, which have nodes of their own.
   */
  public static String withoutEphemerals(String sql, Yaml node) {
    String injected =
        node.get("extra_ctes").items().stream()
            .map(cte -> cte.get("sql").text())
            .collect(Collectors.joining(", "));
    int start = injected.isBlank() ? -1 : sql.indexOf(injected);
    if (start < 0) {
      return sql;
    }
    String before = sql.substring(0, start);
    String after = sql.substring(start + injected.length());
    if (after.startsWith(",")) {
      return before + " " + after.substring(1);
    }
    return before.strip().equalsIgnoreCase("with") ? after : sql;
  }

  /** Replaces whole relation names, all in one pass. */
  public static String renamed(String sql, Map<String, String> names) {
    if (names.isEmpty()) {
      return sql;
    }
    String any = names.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    return Pattern.compile("(?<![\\w$])(" + any + ")(?![\\w$])")
        .matcher(sql)
        .replaceAll(found -> Matcher.quoteReplacement(names.getOrDefault(found.group(), "")));
  }

  /**
   * Maps each line of compiled SQL to the next line of the source that reads the same. A line that
   * a template wrote maps to the next line that has Jinja.
   */
  public static Rendering.Query located(String sql, String source, Location start) {
    List<String> written = source.lines().map(String::strip).toList();
    List<Integer> offsets = new ArrayList<>();
    List<Integer> lines = new ArrayList<>();
    int next = 0;
    int offset = 0;
    for (String line : sql.split("\n", -1)) {
      String text = line.strip();
      // Short lines such as "end" are everywhere, so they match only where they are expected.
      int end = text.length() > 12 ? written.size() : Math.min(written.size(), next + 2);
      int found = text.isEmpty() ? -1 : find(text, written.subList(next, end));
      int at = next + Math.max(0, found);
      while (found < 0 && at + 1 < written.size() && !written.get(at).contains("{{")) {
        at++;
      }
      next = found < 0 ? next : written.get(at).equals(text) ? at + 1 : at;
      if (!text.isEmpty() || offsets.isEmpty()) {
        offsets.add(offset);
        lines.add(start.line() + Math.clamp(at, 0, Math.max(0, written.size() - 1)));
      }
      offset += line.length() + 1;
    }
    return new Rendering.Query(sql, start.file(), SourceMap.ofLines(offsets, lines));
  }

  /** The first line that is this text, or that starts as it does and goes on with Jinja; or -1. */
  private static int find(String text, List<String> written) {
    for (int i = 0; i < written.size(); i++) {
      int jinja = written.get(i).indexOf("{{");
      if (jinja > 3
          ? text.regionMatches(0, written.get(i), 0, jinja)
          : written.get(i).equals(text)) {
        return i;
      }
    }
    return -1;
  }
}
