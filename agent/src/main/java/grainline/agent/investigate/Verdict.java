package grainline.agent.investigate;

import grainline.agent.loop.ToolLoop;
import grainline.agent.model.ToolSpec;
import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.workspace.findings.SavedFinding;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the model concluded, once each thing that it cites is known to have been inspected.
 *
 * @param subject an id
 * @param builtOn the earlier findings that it rests on
 */
record Verdict(
    Verdict.Kind kind,
    String subject,
    String title,
    String summary,
    List<String> evidence,
    List<SavedFinding> builtOn) {
  /** What was found. */
  enum Kind {
    FAULT,
    IMPACT,
    ANSWER
  }

  /** {@code choices} are the only ids that may be cited, or none for any name. */
  static ToolSpec spec(List<String> choices) {
    Map<String, Object> name =
        new TreeMap<>(
            choices.isEmpty()
                ? Map.of("type", "string")
                : Map.of("type", "string", "enum", choices));
    Arguments.Field subject =
        new Arguments.Field("subject", "What it is about. For a fault, the faulty model or table.");
    return Arguments.spec(
        "conclude",
        "End with a conclusion, which is saved as a finding.",
        new Arguments.Field(
                "kind", "fault for a root cause, impact for what a change reaches, else answer.")
            .with("enum", List.of("fault", "impact", "answer")),
        choices.isEmpty() ? subject : subject.with("enum", choices),
        new Arguments.Field(
                "evidence", "What you inspected that shows it, or an earlier finding's id.")
            .with("type", "array")
            .with("items", name)
            .with("maxItems", 8),
        new Arguments.Field("title", "The conclusion in one line.").with("maxLength", 160),
        new Arguments.Field("summary", "How you know, what is not known, and what to do.")
            .with("maxLength", 1500));
  }

  /** Throws {@link UsageException}, for the model to read, if it cites what was not inspected. */
  static Verdict read(
      Map<String, Object> values, InvestigationTools toolbox, List<SavedFinding> earlier) {
    String kind = Arguments.text(values, "kind").toUpperCase(Locale.ROOT);
    if (Stream.of(Kind.values()).noneMatch(each -> each.name().equals(kind))) {
      throw new UsageException("'kind' takes fault, impact or answer.");
    }
    List<String> vouched = earlier.stream().flatMap(finding -> finding.grounds().stream()).toList();
    Set<String> ids = new LinkedHashSet<>();
    List<String> unseen = new ArrayList<>();
    for (String name :
        Stream.concat(
                Stream.of(Arguments.text(values, "subject")),
                Arguments.texts(values, "evidence").stream())
            .toList()) {
      earlier.stream()
          .filter(finding -> finding.id().equals(name))
          .map(SavedFinding::subject)
          .findFirst()
          .or(() -> toolbox.cited(name, vouched))
          .ifPresentOrElse(ids::add, () -> unseen.add(Phrases.brief(name, 80)));
    }
    if (!unseen.isEmpty()) {
      throw new UsageException(
          "You have not inspected "
              + Phrases.some(unseen, 8)
              + ". Describe each first, or leave it out. A search hit is not inspected.");
    }
    Set<String> nodes = ids.stream().map(id -> Address.of(id).node()).collect(Collectors.toSet());
    return new Verdict(
        Kind.valueOf(kind),
        ids.iterator().next(),
        Phrases.brief(Arguments.text(values, "title"), 200),
        ToolLoop.cut(Arguments.text(values, "summary").strip(), 4000),
        ids.stream().skip(1).toList(),
        earlier.stream()
            .filter(
                finding ->
                    finding.grounds().stream()
                        .anyMatch(id -> nodes.contains(Address.of(id).node())))
            .toList());
  }
}
