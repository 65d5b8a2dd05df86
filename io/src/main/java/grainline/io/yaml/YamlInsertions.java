package grainline.io.yaml;

import grainline.core.Replacement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Adds to a YAML text in the style and with the indent of what is around. */
public record YamlInsertions(String text) {
  /**
   * Edits that add what a mapping lacks of a map. An item of a list goes into the one of the same
   * {@code name}, or else after the last.
   */
  public List<Replacement> merged(YamlSyntax map, Map<?, ?> wanted) {
    List<Replacement> inner = new ArrayList<>();
    List<Replacement> added = new ArrayList<>();
    wanted.forEach(
        (key, value) -> {
          YamlSyntax present = map.get(key.toString());
          if (present.isAbsent()) {
            String flow = YamlText.flow(key) + ": " + YamlText.flow(value);
            YamlSyntax.Pair after =
                value instanceof String
                    ? map.own("name").orElse(map.written().getLast())
                    : map.written().getLast();
            added.add(entry(map, after, YamlText.block(Map.of(key, value)), flow));
          } else if (value instanceof List<?> items
              && (present.isFlow() || !present.items().isEmpty())) {
            inner.addAll(merged(present, items));
          } else if (present.text().isBlank()) {
            inner.add(
                new Replacement(
                    present.span(),
                    (present.span().of(text).isEmpty() ? " " : "") + YamlText.flow(value)));
          }
        });
    inner.addAll(added);
    return inner;
  }

  private List<Replacement> merged(YamlSyntax list, List<?> items) {
    List<Replacement> edits = new ArrayList<>();
    List<Object> fresh = new ArrayList<>();
    for (Object item : items) {
      Map<?, ?> map = item instanceof Map<?, ?> entries ? entries : Map.of();
      list.items().stream()
          .filter(
              each ->
                  map.get("name") instanceof String name
                      && name.equalsIgnoreCase(each.get("name").text()))
          .findFirst()
          .ifPresentOrElse(each -> edits.addAll(merged(each, map)), () -> fresh.add(item));
    }
    if (!fresh.isEmpty()) {
      edits.add(items(list, fresh));
    }
    return edits;
  }

  /**
   * A new entry of a mapping, after one that is written there.
   *
   * @param block the entry as lines, with no indent of its own
   * @param flow the same for a mapping in braces
   */
  private Replacement entry(YamlSyntax map, YamlSyntax.Pair after, String block, String flow) {
    return map.isFlow()
        ? Replacement.insert(after.value().span().end(), ", " + flow)
        : below(after.value(), column(after.key().span().start()), block);
  }

  /** A new entry of one line, after the one with this key or else after the first. */
  public Replacement entry(YamlSyntax map, String afterKey, String line) {
    return entry(map, map.own(afterKey).orElse(map.written().getFirst()), line, line);
  }

  /** New last items of a list, which must have one already unless it is in brackets. */
  private Replacement items(YamlSyntax list, List<Object> items) {
    if (list.isFlow()) {
      String flow = items.stream().map(YamlText::flow).collect(Collectors.joining(", "));
      return list.items().isEmpty()
          ? Replacement.insert(list.span().end() - 1, flow)
          : Replacement.insert(list.items().getLast().span().end(), ", " + flow);
    }
    int dash = text.lastIndexOf('-', list.items().getFirst().span().start() - 1);
    // An anchor or a comment between the dash and the item may have hyphens too.
    while (!text.substring(dash - column(dash), dash).isBlank()) {
      dash = text.lastIndexOf('-', dash - 1);
    }
    return below(list, column(dash), YamlText.block(items));
  }

  /** Turns an item that is an alias into a mapping that merges it in and has one entry more. */
  public Replacement merging(YamlSyntax list, YamlSyntax alias, String line) {
    String merge = "<<: " + alias.span().of(text);
    return new Replacement(
        alias.span(),
        list.isFlow()
            ? "{" + merge + ", " + line + "}"
            : merge + "\n" + " ".repeat(column(alias.span().start())) + line);
  }

  private Replacement below(YamlSyntax value, int indent, String block) {
    int end = text.indexOf('\n', value.span().end());
    return Replacement.insert(
        end < 0 ? text.length() : end, "\n" + block.indent(indent).stripTrailing());
  }

  private int column(int offset) {
    return offset - text.lastIndexOf('\n', offset - 1) - 1;
  }
}
