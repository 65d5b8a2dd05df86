package grainline.sources.bi.powerbi;

import grainline.core.Location;
import grainline.sources.BadFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An object or a property of TMDL.
 *
 * @param value a property's text, or the expression after {@code =}
 */
record Tmdl(
    String key, String name, String value, String description, List<Tmdl> children, Location at) {
  static final String NAME = "'(?:[^']|'')*+'";

  private static final Pattern PROPERTY = Pattern.compile("(\\w+):\\s*(.*)");
  private static final Pattern OBJECT =
      Pattern.compile("(\\w+)(?:\\s+(" + NAME + "|[^=]*?))?\\s*(?:(=)\\s*(.*))?");
  private static final String FENCE = "```";

  static Tmdl parse(String file, String text) throws BadFileException {
    List<String> lines = text.replace("\t", "    ").lines().toList();
    Tmdl root = new Tmdl("", "", "", "", new ArrayList<>(), new Location(file, 1));
    NavigableMap<Integer, Tmdl> open = new TreeMap<>(Map.of(-1, root));
    StringBuilder description = new StringBuilder();
    for (int at = 0; at < lines.size(); ) {
      String line = lines.get(at++).strip();
      if (line.isEmpty() || line.startsWith("//")) {
        description.append(line.startsWith("///") ? line.substring(3) : "");
        continue;
      }
      Location start = new Location(file, at);
      int indent = indent(lines.get(at - 1));
      Matcher property = PROPERTY.matcher(line);
      Matcher object = OBJECT.matcher(line);
      Tmdl next;
      if (property.matches()) {
        next = new Tmdl(property.group(1), "", property.group(2), "", new ArrayList<>(), start);
      } else if (object.matches()) {
        String value = Objects.requireNonNullElse(object.group(4), "");
        if (object.group(3) != null && (value.isEmpty() || value.equals(FENCE))) {
          int end = end(lines, at, indent, !value.isEmpty());
          String expression = String.join("\n", lines.subList(at, end));
          at = value.isEmpty() ? end : end + 1;
          value = expression;
        }
        next =
            new Tmdl(
                object.group(1),
                unquote(Objects.requireNonNullElse(object.group(2), "")),
                value,
                description.toString().strip(),
                new ArrayList<>(),
                start);
      } else {
        throw new BadFileException("expected an object or a property", at);
      }
      description.setLength(0);
      open.tailMap(indent, true).clear();
      open.lastEntry().getValue().children.add(next);
      open.put(indent, next);
    }
    return root;
  }

  /**
   * Where an expression of several lines ends. It lies deeper than the properties that follow it.
   */
  private static int end(List<String> lines, int from, int indent, boolean fenced)
      throws BadFileException {
    int depth =
        Math.max(
            indent + 1,
            lines.stream()
                .skip(from)
                .filter(line -> !line.isBlank())
                .findFirst()
                .map(Tmdl::indent)
                .orElse(0));
    int end = from;
    while (end < lines.size()
        && (fenced
            ? !lines.get(end).strip().equals(FENCE)
            : lines.get(end).isBlank() || indent(lines.get(end)) >= Math.min(depth, indent + 5))) {
      end++;
    }
    if (fenced && end == lines.size()) {
      throw new BadFileException(FENCE + " is not closed", from);
    }
    return end;
  }

  private static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }

  static String unquote(String name) {
    boolean quoted = name.length() > 1 && (name.matches(NAME) || name.matches("\".*\""));
    return quoted
        ? name.substring(1, name.length() - 1)
            .replace(name.substring(0, 1).repeat(2), name.substring(0, 1))
        : name;
  }

  List<Tmdl> all(String wanted) {
    return children.stream().filter(child -> child.key.equals(wanted)).toList();
  }

  String get(String wanted) {
    return all(wanted).stream().map(Tmdl::value).findFirst().orElse("");
  }
}
