package grainline.workspace.edit.rename;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.io.yaml.YamlException;
import grainline.io.yaml.YamlInsertions;
import grainline.io.yaml.YamlSyntax;
import grainline.sql.edit.NameChange;
import grainline.sql.function.Functions;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The edits to one YAML file. An anchor lets several tables share a value, which is then edited
 * only if every one of them asks for that.
 */
final class YamlEdits {
  private static final Set<String> SECTIONS =
      Functions.words(
          """
          models seeds snapshots sources analyses exposures unit_tests semantic_models metrics
          saved_queries functions pins tables joins edges owners concepts selectors
          """);

  final String file;
  final String text;
  final YamlSyntax root;
  final YamlInsertions insertions;
  private final Draft draft;
  private final NameChange change;
  private final Map<YamlSyntax, Integer> asked = new LinkedHashMap<>();
  private final Map<YamlSyntax, List<Replacement>> wanted = new HashMap<>();
  private final List<Replacement> certain = new ArrayList<>();

  YamlEdits(Draft draft, String file, NameChange change) {
    this.draft = draft;
    this.file = file;
    this.change = change;
    text = draft.text(file);
    root = read();
    insertions = new YamlInsertions(text);
  }

  private YamlSyntax read() {
    try {
      return YamlSyntax.parse(text);
    } catch (YamlException e) {
      change.wordsIn(text).stream()
          .limit(1)
          .forEach(
              word ->
                  draft.leave(
                      draft.locate(file, word.start()),
                      Manual.Kind.PROPERTIES,
                      "this file is not valid YAML, so it is not edited"));
      return YamlSyntax.ABSENT;
    }
  }

  /** Asks for edits to a value, on behalf of one of the places that reach it. */
  void ask(YamlSyntax value, List<Replacement> edits) {
    if (!edits.isEmpty()) {
      asked.merge(value.target(), 1, Integer::sum);
      wanted.put(value.target(), edits);
    }
  }

  /** Makes an edit whose effect on other tables the caller has seen to. */
  void make(Replacement edit) {
    certain.add(edit);
  }

  /** Renames the column in a scalar that is a name or an expression, or in each of a list. */
  void expressions(YamlSyntax value) {
    value.items().forEach(this::expressions);
    words(value, change.inExpression(value.text()).stream().map(Replacement::span).toList());
  }

  /** The same for one value of a setting. */
  void setting(YamlSyntax value) {
    words(value, change.inSetting(value.text()).stream().map(Replacement::span).toList());
  }

  /** Renames a scalar that is the old name and no more. */
  void name(YamlSyntax value) {
    if (change.isOld(value.text())) {
      words(value, change.wordsIn(value.text()));
    }
  }

  /** Renames some of the words of a scalar, given by their places in its value. */
  void words(YamlSyntax scalar, List<Span> chosen) {
    if (chosen.isEmpty()) {
      return;
    }
    Span span = scalar.target().span();
    List<Span> inValue = change.wordsIn(scalar.text());
    List<Span> written = change.wordsIn(span.of(text));
    if (written.size() != inValue.size()) {
      leave(scalar, "it is written with escapes, and is not edited");
      return;
    }
    ask(
        scalar,
        chosen.stream()
            .map(word -> change.at(written.get(inValue.indexOf(word)).moved(span.start()), text))
            .toList());
  }

  /** Whether the old name stands anywhere in a value as a column would. */
  boolean mentions(YamlSyntax value) {
    return value.flatten().anyMatch(each -> !change.inExpression(each.text()).isEmpty());
  }

  void leave(YamlSyntax at, String reason) {
    draft.leave(draft.locate(file, at.span().start()), Manual.Kind.PROPERTIES, reason);
  }

  void finish() {
    Map<YamlSyntax, Long> reached =
        asked.isEmpty()
            ? Map.of()
            : SECTIONS.stream()
                .flatMap(section -> root.get(section).flatten())
                .collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    asked.forEach(
        (value, times) -> {
          if (times >= reached.getOrDefault(value, 1L)) {
            certain.addAll(wanted.getOrDefault(value, List.of()));
          } else {
            leave(
                value, "an anchor shares this with something that keeps the name " + change.from());
          }
        });
    draft.edit(file, certain, Manual.Kind.PROPERTIES);
  }
}
