package grainline.workspace.themes;

import grainline.core.Phrases;
import grainline.documents.store.Library;
import grainline.documents.store.Link;
import grainline.documents.store.Uris;
import grainline.graph.community.Communities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds themes: each link between two documents, from any section, adds 1 to their tie. */
public final class Themes {
  private static final int SHOWN = 3;
  private static final Pattern SAYS_NOTHING =
      Pattern.compile(
          "(?i)|(click |see |read |learn )?(here|this( \\w+)?|more|link|page|docs?|documentation)|https?://.*");

  private final Communities graph = new Communities();
  private final Map<String, Set<String>> labels = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();

  private Themes(Library library) {
    library.documents(Uris.LIBRARY).forEach(document -> names.put(document.uri(), document.name()));
    for (Link.State state : List.of(Link.State.RESOLVED, Link.State.NO_SECTION)) {
      for (Link link : library.links(state)) {
        String from = Uris.document(link.from());
        String to = Uris.document(link.to());
        // A table of contents links to everything, and would make one theme of it.
        if (!from.equals(to) && names.containsKey(to) && !from.endsWith("/SUMMARY.md")) {
          graph.tie(from, to, 1);
          labels.computeIfAbsent(from, key -> new HashSet<>()).add(link.label());
        }
      }
    }
  }

  /** The themes, the largest first. A document that none holds is tied to no other. */
  public static List<Theme> of(Library library, double resolution) {
    Themes themes = new Themes(library);
    List<Theme> found = new ArrayList<>();
    for (List<String> members : themes.graph.find(resolution)) {
      if (members.size() > 1) {
        found.add(themes.theme("T" + (found.size() + 1), members));
      }
    }
    return found;
  }

  private Theme theme(String id, List<String> documents) {
    Set<String> members = new LinkedHashSet<>(documents);
    Map<String, Integer> used = new TreeMap<>();
    List<Theme.Central> ranked = new ArrayList<>();
    for (String uri : documents) {
      labels.getOrDefault(uri, Set.of()).forEach(label -> used.merge(label, 1, Integer::sum));
      double inside =
          graph.edges(uri).entrySet().stream()
              .filter(edge -> members.contains(edge.getKey()))
              .mapToDouble(Map.Entry::getValue)
              .sum();
      ranked.add(new Theme.Central(uri, names.getOrDefault(uri, ""), (int) inside));
    }
    ranked.sort(Comparator.comparingInt(Theme.Central::links).reversed());
    double conductance = Math.round(1000 * graph.conductance(members)) / 1000.0;
    return new Theme(
        id,
        documents.size(),
        conductance,
        Theme.Cohesion.of(conductance),
        used.entrySet().stream()
            .filter(label -> !SAYS_NOTHING.matcher(label.getKey()).matches())
            .map(label -> new Theme.Label(label.getKey(), label.getValue()))
            .sorted(Comparator.comparingInt(Theme.Label::documents).reversed())
            .limit(SHOWN)
            .toList(),
        List.copyOf(Phrases.first(ranked, SHOWN)),
        ranked.stream().map(Theme.Central::uri).toList(),
        null);
  }
}
