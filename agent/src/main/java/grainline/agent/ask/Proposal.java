package grainline.agent.ask;

import grainline.agent.model.Replies;
import grainline.core.Phrases;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a model's reply holds: SQL, a reason to decline, or neither.
 *
 * @param sql "" if there is none
 */
public record Proposal(String sql, List<String> assumptions, @Nullable String declined) {
  private static final Pattern FENCE =
      Pattern.compile("(?s)```[ \\t]*(?:([\\w+-]*)[ \\t]*\\r?\\n|sql )?(.*?)(?:```|\\z)");
  private static final Pattern DECLINE =
      Pattern.compile("(?ims)^[\\s*`#-]*DECLINED?\\b[*\\s]*(?:[:.-]|$)[*\\s]*(.*)");
  private static final Pattern ASSUMED =
      Pattern.compile("(?ims)^[\\s*#-]*Assum(?:es|ed|ptions?)[*\\s]*:.*");
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?ims)^[ \\t]*(?:SQL:\\s*)?([(\\s]*(select|with\\s+(recursive\\s+)?\\S+\\s*(\\(.*?\\))?\\s+as|insert\\s+into|update|delete\\s+from|drop|create|alter|truncate|copy|attach|pragma)\\b.*)");

  /** Models stray from the form that they are asked for, so bare SQL and JSON are read too. */
  public static Proposal read(String reply) {
    String text = Replies.withoutThoughts(reply);
    Map<String, Object> json =
        text.matches("(?s)(```\\w*\\s*)?\\{.*")
            ? Replies.objectIn(text).orElse(Map.of())
            : Map.of();
    if (json.get("sql") instanceof String sql && !sql.isBlank()) {
      return new Proposal(
          sql.strip(),
          json.get("assumptions") instanceof List<?> listed
              ? listed.stream().map(String::valueOf).toList()
              : List.of(),
          null);
    }
    String sql = "";
    boolean marked = false;
    for (Matcher fence = FENCE.matcher(text); fence.find(); ) {
      boolean isSql = "sql".equalsIgnoreCase(fence.group(1));
      // A model that corrects itself means its last query.
      if ((isSql || (!marked && sql.isEmpty())) && !fence.group(2).isBlank()) {
        sql = fence.group(2);
        marked = isSql;
      }
    }
    Matcher declined =
        DECLINE.matcher(
            DECLINE.matcher(sql).lookingAt() ? sql : FENCE.matcher(text).replaceAll(""));
    if (declined.find()) {
      String why = Phrases.brief(declined.group(1), 600);
      return new Proposal("", List.of(), why.isEmpty() ? "The data cannot answer this." : why);
    }
    Matcher assumed = ASSUMED.matcher(FENCE.matcher(text).replaceAll("\n"));
    List<String> assumptions =
        !assumed.find()
            ? List.of()
            : assumed
                .group()
                .lines()
                .map(
                    line ->
                        line.replaceFirst(
                                "(?i)^[\\s*#-]*(\\d+\\.\\s|Assum\\w+[*\\s]*:[*\\s]*)?", "")
                            .strip())
                .filter(line -> !line.matches("(?i)(none|nothing|n/a)?\\.?"))
                .distinct()
                .limit(8)
                .toList();
    Matcher bare = STATEMENT.matcher(ASSUMED.matcher(text).replaceFirst(""));
    return new Proposal(
        (sql.isEmpty() && bare.find() ? bare.group(1) : sql).strip().replaceFirst("\\s*;\\z", ""),
        assumptions,
        null);
  }
}
