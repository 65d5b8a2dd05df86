package grainline.graph.store;

import java.util.List;
import java.util.Map;

/** Reduces a word in lower case to a form that its variants share. */
public final class Stemmer {
  private static final Map<String, String> IRREGULAR =
      Map.of(
          "people",
          "person",
          "children",
          "child",
          "statuses",
          "status",
          "movies",
          "movie",
          "warehouses",
          "warehouse",
          "series",
          "series",
          "aliases",
          "alias",
          "buses",
          "bus");
  private static final Map<String, String> SAME =
      Map.ofEntries(
          Map.entry("daily", "day"),
          Map.entry("paid", "pay"),
          Map.entry("sold", "sale"),
          Map.entry("sent", "send"),
          Map.entry("avg", "average"),
          Map.entry("amt", "amount"),
          Map.entry("qty", "quantity"),
          Map.entry("cnt", "count"),
          Map.entry("num", "number"),
          Map.entry("acct", "account"),
          Map.entry("txn", "transaction"),
          Map.entry("cust", "customer"));

  private Stemmer() {}

  /** The word without its plural's ending. */
  public static String singular(String word) {
    if (IRREGULAR.containsKey(word)) {
      return IRREGULAR.get(word);
    }
    if (word.endsWith("ies")) {
      return word.substring(0, word.length() - 3) + "y";
    }
    if (word.endsWith("sses")
        || word.endsWith("xes")
        || word.endsWith("ches")
        || word.endsWith("shes")) {
      return word.substring(0, word.length() - 2);
    }
    boolean plural =
        word.length() > 1
            && word.endsWith("s")
            && !word.endsWith("ss")
            && (!word.endsWith("us") || word.endsWith("skus"));
    return plural ? word.substring(0, word.length() - 1) : word;
  }

  /** The word without any common ending, and spelled out if it is a usual abbreviation. */
  public static String stem(String given) {
    String word = SAME.getOrDefault(given, given.length() > 3 ? singular(given) : given);
    for (String ending : List.of("ation", "ated", "ate", "ion", "ment", "ing", "ed", "ly", "e")) {
      if (word.endsWith(ending)
          && word.length() - ending.length()
              >= (ending.equals("ing") || ending.equals("ed") || ending.equals("ment") ? 3 : 4)) {
        word = word.substring(0, word.length() - ending.length());
        break;
      }
    }
    int last = word.length() - 1;
    if (last > 2
        && word.charAt(last) == word.charAt(last - 1)
        && Character.isLetter(word.charAt(last))) {
      return word.substring(0, last);
    }
    return last > 2 && word.charAt(last) == 'y' ? word.substring(0, last) + "i" : word;
  }
}
