package grainline.sources.bi;

import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The forms that SQL with Liquid, or Jinja of the same shape, in it may take. Every branch shows in
 * at least one form, though not every combination of branches does. Each form keeps the lines of
 * the text.
 */
public final class Liquid {
  private static final Pattern TAG =
      Pattern.compile("(?s)\\{%-?\\s*(\\w*)(.*?)-?%}|\\{\\{-?(.*?)-?}}");
  private static final Set<String> BRANCHES = Set.of("elsif", "elif", "else", "when");

  private final String text;
  private final Matcher tags;
  private final Function<String, List<String>> parameters;
  private final Map<String, List<String>> assigned = new HashMap<>();
  private int at;
  private String stop = "";

  private Liquid(String text, Function<String, List<String>> parameters) {
    this.text = text;
    this.tags = TAG.matcher(text);
    this.parameters = parameters;
  }

  /** {@code parameters} gives the SQL that a parameter may stand for, or none if it is a value. */
  public static List<String> forms(String sql, Function<String, List<String>> parameters) {
    String text =
        sql.contains("-- if ")
            ? sql.replaceAll("-- if dev --.*", "").replace("-- if prod --", "")
            : sql;
    if (!text.contains("{%") && !text.contains("{{")) {
      return List.of(text);
    }
    Liquid liquid = new Liquid(text, parameters);
    List<String> forms = liquid.sequence();
    while (!liquid.stop.isEmpty()) {
      forms = join(forms, liquid.sequence());
    }
    return forms.stream().distinct().toList();
  }

  /** Reads up to the tag that ends a branch, and leaves that tag's name in {@code stop}. */
  private List<String> sequence() {
    List<String> forms = List.of("");
    while (tags.find(at)) {
      forms =
          join(forms, List.of(text.substring(at, tags.start()) + lines(tags.start(), tags.end())));
      at = tags.end();
      String name = tags.group(1);
      if (name != null && (name.startsWith("end") || BRANCHES.contains(name))) {
        stop = name;
        return forms;
      }
      forms =
          join(
              forms,
              name == null ? value(tags.group(3).strip()) : tag(name, tags.group(2).strip()));
    }
    forms = join(forms, List.of(text.substring(at)));
    at = text.length();
    stop = "";
    return forms;
  }

  private List<String> tag(String name, String argument) {
    int start = at;
    return switch (name) {
      case "if", "unless", "case" -> branches(name.equals("case"));
      case "condition", "incrementcondition" ->
          sequence().stream().map(form -> "(" + form + ") = ?").toList();
      case "for" -> sequence();
      case "comment", "capture" -> {
        List<String> inside = sequence();
        assigned.put(argument, inside);
        yield List.of(lines(start, at));
      }
      case "assign", "set" -> {
        String[] sides = argument.split("\\s*=\\s*", 2);
        String value = sides[sides.length - 1];
        List<String> values =
            value.matches("'[^']*'|\"[^\"]*\"")
                ? List.of(value.substring(1, value.length() - 1))
                : value(value);
        assigned.merge(
            sides[0],
            values,
            (old, now) -> Stream.concat(old.stream(), now.stream()).distinct().toList());
        yield List.of("");
      }
      case "parameter" -> value(argument + "._parameter_value");
      case "date_start", "date_end" -> List.of("?");
      default -> List.of(Placeholder.UNKNOWN);
    };
  }

  private List<String> branches(boolean isCase) {
    int start = at;
    List<String> forms = new ArrayList<>();
    List<int[]> spans = new ArrayList<>();
    boolean complete = isCase;
    if (isCase) {
      sequence();
    }
    do {
      int from = at;
      for (String form : sequence()) {
        forms.add(form);
        spans.add(new int[] {from, at});
      }
      complete |= stop.equals("else");
    } while (BRANCHES.contains(stop));
    List<String> padded = new ArrayList<>();
    for (int i = 0; i < forms.size(); i++) {
      padded.add(lines(start, spans.get(i)[0]) + forms.get(i) + lines(spans.get(i)[1], at));
    }
    // With several branches and no else, taking none of them rarely leaves valid SQL.
    if (!complete && forms.size() == 1) {
      padded.add(lines(start, at));
    }
    return padded;
  }

  private List<String> value(String expression) {
    String name = expression.replaceFirst("(?s)\\s*\\|.*", "");
    List<String> known =
        name.endsWith("._parameter_value")
            ? parameters.apply(name.substring(0, name.lastIndexOf('.')))
            : assigned.getOrDefault(name, List.of());
    if (!known.isEmpty()) {
      return known;
    }
    boolean inName =
        (tags.start() > 0 && isNamePart(text.charAt(tags.start() - 1)))
            || (at < text.length() && isNamePart(text.charAt(at)));
    boolean value =
        name.endsWith("._parameter_value")
            || name.startsWith("_filters")
            || name.startsWith("_user_attributes");
    return List.of(value && !inName ? "?" : Placeholder.UNKNOWN);
  }

  private static boolean isNamePart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.';
  }

  private String lines(int from, int to) {
    return "\n".repeat((int) text.substring(from, to).chars().filter(c -> c == '\n').count());
  }

  private static List<String> join(List<String> first, List<String> second) {
    List<String> forms = new ArrayList<>();
    for (int i = 0; i < Math.max(first.size(), second.size()); i++) {
      forms.add(
          first.get(Math.min(i, first.size() - 1)) + second.get(Math.min(i, second.size() - 1)));
    }
    return forms;
  }
}
