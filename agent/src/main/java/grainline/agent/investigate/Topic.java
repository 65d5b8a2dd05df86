package grainline.agent.investigate;

import grainline.agent.context.Questions;
import grainline.agent.context.Stems;
import grainline.agent.model.ToolCall;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.Walk;
import grainline.io.json.Json;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.findings.SavedFinding;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What can be told of a question before any model reads it.
 *
 * @param named the nodes that it names, the most exactly named first
 */
record Topic(String question, List<Node> named) {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+(\\.[\\p{L}\\p{N}_]+)*");
  private static final Pattern CHANGE =
      Pattern.compile(
          "(?i)\\b(if|before|want to|plan to|safe to|can (i|we))\\b.*\\b(drop|delet|remov|renam|chang|retyp|replac|mak|switch|mov)|^(drop|delete|remove|rename|change)\\b|blast radius|impact of|depends on");
  private static final Pattern WRONG =
      Pattern.compile(
          "(?i)\\b(wrong|off|broken|incorrect|doubl\\w+|too (high|low|large|small)|jump\\w*|spik\\w+|inflated|dropped|fell|stale|out of date|nulls?|empty)\\b");
  private static final int LONGEST_NAME = 4;

  static Topic of(String question, Index index) {
    List<String> words =
        WORD.matcher(question).results().map(MatchResult::group).limit(200).toList();
    Map<String, Node> found = new LinkedHashMap<>();
    List<Node> plain = new ArrayList<>();
    for (int start = 0; start < words.size(); start++) {
      for (int end = Math.min(words.size(), start + LONGEST_NAME); end > start; end--) {
        String name = String.join("_", words.subList(start, end));
        List<Node> nodes = index.names().resolve(name);
        if (nodes.size() == 1 && isMeant(nodes.getFirst(), name)) {
          if (name.matches(".*[_.].*")) {
            found.put(nodes.getFirst().id(), nodes.getFirst());
          } else {
            plain.add(nodes.getFirst());
          }
          start = end - 1;
          break;
        }
      }
    }
    plain.forEach(node -> found.putIfAbsent(node.id(), node));
    return new Topic(question, Phrases.first(List.copyOf(found.values()), 5));
  }

  /** Nearly any word is the name of some column. */
  private static boolean isMeant(Node node, String name) {
    return switch (node.type()) {
      case COLUMN, FIELD, MACRO -> name.matches(".*[_.].*");
      case TEST, PROJECT, GROUP, JOIN -> false;
      default -> true;
    };
  }

  /** The id of its finding, which only the same words share. */
  String findingId() {
    String words = Questions.normalized(question);
    String slug = words.replaceAll("[^a-z0-9]+", "-");
    return (slug.substring(0, Math.min(40, slug.length()))
            + "-"
            + Digest.of(words).substring(0, 10))
        .replaceAll("-+", "-")
        .replaceFirst("^-", "");
  }

  /** The call that any model would make first. Making it here saves a turn. */
  ToolCall opening() {
    if (!named.isEmpty() && CHANGE.matcher(question).find()) {
      return call("impact", Map.of("name", named.getFirst().id()));
    }
    Matcher wrong = WRONG.matcher(question);
    if (!named.isEmpty() && wrong.find()) {
      return call(
          "root_cause",
          new TreeMap<>(
              Map.of(
                  "name",
                  named.getFirst().id(),
                  "symptom",
                  symptom(question.toLowerCase(Locale.ROOT)))));
    }
    return call("search", new TreeMap<>(Map.of("query", question.replace('"', ' '), "limit", 8)));
  }

  private static String symptom(String words) {
    for (String pattern :
        List.of(
            "doubled:doubl|twice",
            "high:too high|too large|jump|spik|inflated",
            "dropped:dropped|fell",
            "low:too low|too small",
            "stale:stale|out of date",
            "nulls:null|empty")) {
      if (Pattern.compile(pattern.substring(pattern.indexOf(':') + 1)).matcher(words).find()) {
        return pattern.substring(0, pattern.indexOf(':'));
      }
    }
    return "wrong";
  }

  private static ToolCall call(String tool, Map<String, Object> arguments) {
    return new ToolCall("opening", tool, Json.write(arguments));
  }

  /** The findings that still hold and bear on it, the nearest first. */
  List<SavedFinding> nearby(FindingStore store, Index index, int most) {
    Set<String> ids =
        named.stream().map(node -> Address.of(node.id()).node()).collect(Collectors.toSet());
    Set<String> upstream =
        Walk.reach(
            ids,
            id -> index.graph().edgesInto(id).stream().map(edge -> Address.of(edge.from()).node()));
    Set<String> asked = Set.copyOf(Stems.of(question));
    ToDoubleFunction<SavedFinding> nearness =
        finding -> {
          Set<String> told =
              Set.copyOf(
                  Stems.of(finding.title() + " " + finding.body().lines().findFirst().orElse("")));
          double shared =
              asked.stream().filter(told::contains).count() / (double) Math.max(2, asked.size());
          return (finding.grounds().stream().anyMatch(id -> ids.contains(Address.of(id).node()))
                  ? 2
                  : 0)
              + (upstream.contains(Address.of(finding.subject()).node()) ? 1 : 0)
              + (shared >= 0.5 ? shared : 0);
        };
    return store
        .list(finding -> !finding.id().equals(findingId()) && nearness.applyAsDouble(finding) > 0)
        .stream()
        .filter(finding -> !finding.stale())
        .sorted(Comparator.comparingDouble(nearness).reversed())
        .limit(most)
        .toList();
  }
}
