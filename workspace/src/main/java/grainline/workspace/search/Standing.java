package grainline.workspace.search;

import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.store.Graph;
import grainline.graph.store.Stemmer;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a model is the one to use.
 *
 * @param readers how many models and other things read it
 * @param exposures how many of those are exposures, or belong to a BI tool or the semantic layer
 * @param access dbt's setting, or null for the default
 */
public record Standing(
    Standing.Role role, int readers, int exposures, int tests, @Nullable String access) {
  private static final Pattern RETIRED =
      Pattern.compile(
          "(?i)^\\W*(?:(?:this|the) (?:\\w+ )?(?:is|has been|was) (?:now )?)?"
              + "(?:deprecated|obsolete|superseded|no longer (?:used|maintained)|do not use)\\b");

  /** What a model is for, with the words of its name, folders and tags that say so. */
  public enum Role {
    /** It is public, or the best supported of several models on one subject. */
    CANONICAL(1),
    /** Nothing marks it as any of the others. */
    FINAL(1, "mart", "marts", "fct", "fact", "dim", "rpt", "gold"),
    INTERMEDIATE(0.85, "int", "intermediate", "prep", "silver"),
    STAGING(0.8, "stg", "staging", "base", "bronze"),
    SANDBOX(
        0.55,
        "sandbox",
        "sandboxes",
        "scratch",
        "tmp",
        "wip",
        "playground",
        "adhoc",
        "workspace",
        "workspaces",
        "experimental",
        "poc"),
    LEGACY(0.55, "legacy", "old", "archive", "backup", "bak"),
    DEPRECATED(0.45, "deprecated", "obsolete");

    private final double weight;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of gives an immutable set.
    private final Set<String> words;

    Role(double weight, String... words) {
      this.weight = weight;
      this.words = Set.of(words);
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Whether it is an experiment, or on its way out. */
    public boolean isRetired() {
      return this == SANDBOX || this == LEGACY || this == DEPRECATED;
    }

    /** Whether it is meant to be queried. */
    public boolean isFinal() {
      return this == CANONICAL || this == FINAL;
    }
  }

  /** The standings of the workspace's own models among these nodes, by their ids. */
  public static Map<String, Standing> of(Collection<Node> nodes, Graph graph) {
    List<Node> models =
        nodes.stream()
            .filter(node -> node.type() == NodeType.MODEL && !node.isInstalled())
            .toList();
    Map<String, Map<NodeType, Integer>> users =
        graph.userCounts(models.stream().map(Node::id).toList());
    Map<String, Standing> standings = new HashMap<>();
    Map<List<String>, List<String>> bySubject = new HashMap<>();
    for (Node model : models) {
      standings.put(model.id(), of(model, users.getOrDefault(model.id(), Map.of())));
      bySubject.computeIfAbsent(subject(model), key -> new ArrayList<>()).add(model.id());
    }
    bySubject.values().forEach(rivals -> crown(rivals, standings));
    return standings;
  }

  private static Standing of(Node model, Map<NodeType, Integer> users) {
    int tests = users.getOrDefault(NodeType.TEST, 0);
    int readers = users.values().stream().mapToInt(Integer::intValue).sum() - tests;
    int exposures =
        Stream.of(
                NodeType.EXPOSURE,
                NodeType.DASHBOARD,
                NodeType.CHART,
                NodeType.DATASET,
                NodeType.SEMANTIC_MODEL,
                NodeType.ML_MODEL)
            .mapToInt(type -> users.getOrDefault(type, 0))
            .sum();
    String access = model.get(Property.ACCESS);
    return new Standing(
        role(model),
        readers,
        exposures,
        tests,
        access.equals("protected") ? null : Phrases.orNull(access));
  }

  /** What the project declares counts before what its names suggest. */
  private static Role role(Node model) {
    if (!model.get(Property.DEPRECATION_DATE).isEmpty()
        || model.get(Property.meta("deprecated")).equalsIgnoreCase("true")
        || RETIRED.matcher(model.description()).find()) {
      return Role.DEPRECATED;
    }
    if (model.get(Property.SUPERSEDED)) {
      return Role.LEGACY;
    }
    if (model.get(Property.ACCESS).equals("public")) {
      return Role.CANONICAL;
    }
    List<String> name = Words.of(model.name());
    List<String> folders =
        List.of(
            model
                .location()
                .file()
                .replaceFirst("^(.*?/)??models/", "")
                .replaceFirst("[^/]*$", "")
                .toLowerCase(Locale.ROOT)
                .split("/", -1));
    List<String> marks = new ArrayList<>(folders);
    marks.addAll(model.get(Property.TAGS));
    // In a name, a word such as "workspace" or "archive" is more often the subject than a mark.
    Stream.concat(name.stream().limit(1), name.reversed().stream().limit(1))
        .filter(word -> name.size() > 1 && !word.startsWith("workspace") && !word.equals("archive"))
        .filter(word -> word.equals(name.getFirst()) || !word.equals("base"))
        .forEach(marks::add);
    folders.stream()
        .filter(folder -> folder.startsWith("workspace_"))
        .forEach(folder -> marks.add("workspace"));
    Optional<Role> marked =
        Stream.of(Role.DEPRECATED, Role.LEGACY, Role.SANDBOX, Role.STAGING, Role.INTERMEDIATE)
            .filter(role -> marks.stream().anyMatch(role.words::contains))
            .findFirst();
    boolean inner = model.get(Property.EPHEMERAL) || model.get(Property.ACCESS).equals("private");
    return marked.orElse(inner ? Role.INTERMEDIATE : Role.FINAL);
  }

  /** The words of its name, without a source's prefix and those that tell its role or version. */
  private static List<String> subject(Node model) {
    return Words.of(model.name().replaceFirst("^.*__(?=.)", "")).stream()
        .filter(
            word ->
                !word.matches("v\\d+|new|final|copy")
                    && Stream.of(Role.values()).noneMatch(role -> role.words.contains(word)))
        .map(Stemmer::singular)
        .toList();
  }

  /** Of several models on one subject, the final one with clearly the most support is canonical. */
  private static void crown(List<String> rivals, Map<String, Standing> standings) {
    List<Map.Entry<String, Standing>> finals =
        rivals.stream()
            .map(id -> Map.entry(id, Objects.requireNonNull(standings.get(id))))
            .filter(entry -> entry.getValue().role.isFinal())
            .sorted(Comparator.comparingDouble(entry -> -entry.getValue().weight()))
            .toList();
    if (rivals.size() > 1 && !finals.isEmpty()) {
      Standing best = finals.getFirst().getValue();
      boolean clear = finals.stream().skip(1).map(Map.Entry::getValue).allMatch(best::outdoes);
      if (clear && best.weight() > 1) {
        standings.put(
            finals.getFirst().getKey(),
            new Standing(Role.CANONICAL, best.readers, best.exposures, best.tests, best.access));
      }
    }
  }

  /** Readers pile up on an old model, so they do not outweigh another's tests or exposures. */
  private boolean outdoes(Standing other) {
    return weight() > 1.05 * other.weight()
        && (tests > 0 || other.tests == 0)
        && (exposures > 0 || other.exposures == 0);
  }

  /** About 1 for a final model that nothing reads or tests. */
  public double weight() {
    return role.weight * support();
  }

  /** The same for someone who may have asked for its role in so many words. */
  double weight(List<String> asked) {
    return asked.stream().anyMatch(role.words::contains) ? support() : weight();
  }

  private double support() {
    return 1
        + 0.06 * Math.log1p(readers)
        + 0.1 * Math.log1p(exposures)
        + 0.03 * Math.log1p(tests)
        + ("public".equals(access) ? 0.15 : 0);
  }

  /** Such as "12 readers, 2 exposures, 3 tests, public", or "". */
  public String evidence() {
    return String.join(
        ", ",
        Stream.of(
                readers == 0 ? "" : Phrases.count(readers, "reader"),
                exposures == 0 ? "" : Phrases.count(exposures, "exposure"),
                tests == 0 ? "" : Phrases.count(tests, "test"),
                access == null ? "" : access)
            .filter(part -> !part.isEmpty())
            .toList());
  }
}
