package grainline.workspace.cypher;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets through one query that only reads: no clause that writes or loads, no procedure, and only
 * openCypher's own functions. The engine's read-only mode stands behind it.
 */
public final class CypherGuard {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)//[^\\r\\n]*+|/\\*.*?\\*/|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|(?:`[^`]*+`)++"
              + "|[\\p{L}_][\\p{L}\\d_]*+|\\d++(?:\\.\\d++)?|[^\\s\\p{Z}\\p{Cc}]");
  private static final Set<String> OPENING = words("match optional with unwind return call");
  private static final Set<String> WRITING =
      words("create merge delete detach set remove insert foreach drop alter grant");
  private static final Set<String> BEFORE_PARENTHESIS =
      words(
          "match where and or xor not in return with distinct unwind when then else case by as is contains skip limit call shortest");
  private static final Set<String> FUNCTIONS =
      words(
          "abs acos all allshortestpaths any asin atan atan2 avg ceil char_length coalesce collect cos count date datetime"
              + " degrees duration e endnode exists exp floor head id isempty isnan keys labels last left length localdatetime"
              + " log log10 lower ltrim max min nodes none nullif percentilecont percentiledisc pi properties radians rand"
              + " range reduce relationships replace reverse right round rtrim shortestpath sign sin single size split sqrt"
              + " startnode stdev stdevp substring sum tail tan timestamp toboolean tofloat tointeger tolower tostring"
              + " toupper trim type upper");
  private static final Set<String> TEMPORAL = words("date datetime duration localdatetime");

  private final List<String> tokens = new ArrayList<>();
  private final String query;

  public CypherGuard(String written) {
    int end = 0;
    for (Matcher token = TOKEN.matcher(written); token.find(); ) {
      if (!token.group().startsWith("//") && !token.group().startsWith("/*")) {
        tokens.add(token.group());
        end = token.group().equals(";") ? end : token.end();
      }
    }
    while (!tokens.isEmpty() && tokens.getLast().equals(";")) {
      tokens.removeLast();
    }
    query = written.substring(0, end);
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" "));
  }

  /** The query without the semicolon at its end. */
  public String query() {
    return query;
  }

  /** Why the query may not run, or null if it may. */
  public @Nullable String refusal() {
    // Cypher turns such an escape into its character before it looks for the end of a string.
    if (query.toLowerCase(Locale.ROOT).contains("\\u")) {
      return "It has a \\u escape. Write the character itself.";
    }
    for (int i = 0; i < tokens.size(); i++) {
      String word = at(i);
      boolean isName = at(i - 1).equals(".") || at(i - 1).equals(":") || at(i + 1).equals(":");
      if (word.equals(";")) {
        return "It holds more than one statement.";
      } else if (word.equals("load") && at(i + 1).equals("csv")) {
        return "LOAD CSV reads a file. Only the graph can be read.";
      } else if (WRITING.contains(word) && !isName) {
        return tokens.get(i).toUpperCase(Locale.ROOT)
            + " writes. The graph is made from the workspace's files and can only be read.";
      } else if (word.equals("call")
          && !isName
          && !at(i + 1).equals("{")
          && !at(i + 1).equals("(")) {
        return "Procedures are not run. For the labels and types, ask for the schema.";
      } else if (at(i + 1).equals("(") && word.matches("(?s)[\\p{L}_`].*") && !isAllowedCall(i)) {
        return tokens.get(i) + "() is not one of openCypher's read-only functions.";
      }
    }
    return OPENING.contains(at(0))
        ? null
        : "Only a query that starts with MATCH, WITH, UNWIND, RETURN or CALL { } is run.";
  }

  private boolean isAllowedCall(int i) {
    return at(i - 1).equals(".")
        ? TEMPORAL.contains(at(i - 2)) && !at(i - 3).equals(".")
        : FUNCTIONS.contains(at(i)) || BEFORE_PARENTHESIS.contains(at(i));
  }

  /** The labels and relationship types that its patterns name. */
  public Set<String> labels() {
    Set<String> labels = new LinkedHashSet<>();
    Deque<String> open = new ArrayDeque<>();
    int last = -1;
    for (int i = 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      if (token.matches("[(\\[{]")) {
        open.push(token);
      } else if (token.matches("[)\\]}]")) {
        open.poll();
      } else if (token.matches("[\\p{L}`].*")
          && ((at(i - 1).equals(":") && !"{".equals(open.peek()))
              || (at(i - 1).equals("|") && last == i - 2))) {
        labels.add(token.replace("`", ""));
        last = i;
      }
    }
    return labels;
  }

  private String at(int i) {
    return i < 0 || i >= tokens.size() ? "" : tokens.get(i).toLowerCase(Locale.ROOT);
  }
}
