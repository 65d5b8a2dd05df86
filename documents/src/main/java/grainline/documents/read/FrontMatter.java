package grainline.documents.read;

import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a document says of itself: YAML at the top of Markdown, or lines such as "Owner: Finance".
 */
final class FrontMatter {
  private static final Pattern FIELD =
      Pattern.compile(
          "(?i)(document(?: id| no\\.?| number)?|doc id|id|owner|author): +(\\S.{0,80})");
  private static final Pattern ENTRY = Pattern.compile("([\\w-]+) *[:=] +(\\S.*)");
  private static final int OPENING_LINES = 12;

  private FrontMatter() {}

  /** Reads the block at the top, if there is one, and empties its lines. */
  static void take(String[] lines, Draft draft) {
    String fence = lines[0].strip();
    if (!fence.equals("---") && !fence.equals("+++")) {
      return;
    }
    for (int end = 1; end < lines.length; end++) {
      if (lines[end].stripTrailing().equals(fence) || lines[end].equals("...")) {
        Map<String, List<String>> fields = fields(Arrays.asList(lines).subList(1, end));
        if (!fields.isEmpty()) {
          fields.forEach((name, values) -> put(name, values, draft));
          Arrays.fill(lines, 0, end + 1, "");
        }
        return;
      }
    }
  }

  private static Map<String, List<String>> fields(List<String> lines) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    try {
      Yaml.parse(String.join("\n", lines))
          .entries()
          .forEach((name, value) -> fields.put(name, value.texts()));
    } catch (YamlException e) {
      // A title with a colon in it is not YAML, and is common.
      fields.clear();
    }
    if (fields.isEmpty()) {
      for (String line : lines) {
        Matcher entry = ENTRY.matcher(line.stripTrailing());
        if (entry.matches()) {
          fields.put(entry.group(1), List.of(entry.group(2).replaceAll("^[\"']|[\"']$", "")));
        }
      }
    }
    return fields;
  }

  private static void put(String name, List<String> values, Draft draft) {
    String value = String.join(", ", values);
    switch (name.toLowerCase(Locale.ROOT)) {
      case "title" -> draft.title = Draft.squeeze(value);
      case "id", "uid", "slug", "permalink", "alias", "aliases", "redirect_from" ->
          draft.aliases.addAll(values);
      case "owner", "owners", "maintainer", "maintainers", "dri" ->
          draft.set(Property.OWNER, value);
      case "author", "authors" -> draft.set(Property.AUTHOR, value);
      case "updated", "updated_at", "last_updated", "lastmod", "last_modified", "modified" ->
          draft.set(Property.UPDATED, value);
      default -> draft.attribute(name, value);
    }
  }

  /** Reads the fields that a printed document has above its first section. */
  static void inOpening(Draft draft) {
    for (Draft.Line line : draft.lines.subList(0, Math.min(OPENING_LINES, draft.lines.size()))) {
      Matcher field = FIELD.matcher(line.text.strip());
      if (field.matches()) {
        String name = field.group(1).toLowerCase(Locale.ROOT);
        put(name.startsWith("doc") ? "id" : name, List.of(field.group(2)), draft);
      }
    }
  }
}
