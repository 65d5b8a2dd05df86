package grainline.compiler.intent;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the key that a description states, as in "One row per server per day". It proves nothing.
 */
public final class DescribedKey {
  private static final Pattern SENTENCE =
      Pattern.compile(
          "(?<!than |least |not )\\b(?:one|single|1) (?:row|record) (?:per|for each) (?:unique )?([a-z0-9_, ]+?)"
              + "(?: (?:with|from|who|that|where|using|in|on|of)\\b| ?[.;:]|$)");
  private static final Pattern SEPARATOR = Pattern.compile(",? (?:and per|per|and|x) |, ?");

  private DescribedKey() {}

  /** Its columns, or none unless each thing that it names is one of {@code columns}. */
  public static List<String> of(String description, List<String> columns) {
    String text =
        description.toLowerCase(Locale.ROOT).replace("`", "").replaceAll("\\s+", " ").strip();
    Matcher sentence = SENTENCE.matcher(text);
    if (!sentence.find()) {
      return List.of();
    }
    // What follows the list may add to it, as in "per server with a licence, per day".
    if (text.substring(sentence.end(1)).matches("[^.]* per .*")) {
      return List.of();
    }
    List<String> key = new ArrayList<>();
    for (String thing : SEPARATOR.split(sentence.group(1), -1)) {
      Optional<String> column = column(thing.strip().replace(' ', '_'), columns);
      if (column.isEmpty()) {
        return List.of();
      }
      key.add(column.get());
    }
    return key;
  }

  private static Optional<String> column(String thing, List<String> columns) {
    return Stream.of(thing + "_id", thing + "_key", thing, thing.equals("day") ? "date" : thing)
        .filter(columns::contains)
        .findFirst();
  }
}
