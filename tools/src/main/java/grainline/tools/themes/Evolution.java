package grainline.tools.themes;

import grainline.core.Phrases;
import grainline.tools.frame.Text;
import grainline.workspace.themes.ThemeHistory;
import grainline.workspace.themes.ThemeSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What became of the themes of one snapshot in another. */
public record Evolution(ThemeSnapshot from, ThemeSnapshot to, List<Evolution.Event> events) {
  /** Two themes are kin if they share at least this much of the smaller. */
  private static final double KIN = 0.5;

  /** What happened to a family of themes. */
  public enum Kind {
    BORN,
    MERGED,
    SPLIT,
    /** Several themes became several others. */
    REGROUPED,
    DISSOLVED,
    /** One theme gained or lost documents. */
    CHANGED,
    UNCHANGED
  }

  /** A theme by its id in its own snapshot, with its most central document. */
  public record Side(String id, int size, String central) {}

  /** {@code joined} and {@code left} count the documents that only one of the sides has. */
  public record Event(Kind kind, List<Side> before, List<Side> after, int joined, int left) {}

  static Evolution between(ThemeHistory.Kept earlier, ThemeHistory.Kept later) {
    List<List<String>> themes = new ArrayList<>(earlier.themes());
    int old = themes.size();
    themes.addAll(later.themes());
    Map<String, Integer> was = new HashMap<>();
    int[] family = IntStream.range(0, themes.size()).toArray();
    for (int theme = 0; theme < themes.size(); theme++) {
      Map<Integer, Integer> shared = new TreeMap<>();
      for (String uri : themes.get(theme)) {
        Integer before = was.putIfAbsent(uri, theme);
        if (before != null) {
          shared.merge(before, 1, Integer::sum);
        }
      }
      for (Map.Entry<Integer, Integer> kin : shared.entrySet()) {
        if (kin.getValue()
            >= KIN * Math.min(themes.get(theme).size(), themes.get(kin.getKey()).size())) {
          int gone = family[theme];
          int kept = family[kin.getKey()];
          Arrays.setAll(family, i -> family[i] == gone ? kept : family[i]);
        }
      }
    }
    List<Event> events =
        IntStream.range(0, themes.size())
            .boxed()
            .collect(
                Collectors.groupingBy(theme -> family[theme], TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(members -> event(members, themes, old))
            .sorted(Comparator.comparing(Event::kind))
            .toList();
    return new Evolution(earlier.about(), later.about(), events);
  }

  private static Event event(List<Integer> family, List<List<String>> themes, int old) {
    List<Side> before = new ArrayList<>();
    List<Side> after = new ArrayList<>();
    Set<String> had = new HashSet<>();
    Set<String> has = new HashSet<>();
    for (int theme : family) {
      List<String> documents = themes.get(theme);
      (theme < old ? before : after)
          .add(
              new Side(
                  "T" + (theme < old ? theme + 1 : theme - old + 1),
                  documents.size(),
                  documents.getFirst()));
      (theme < old ? had : has).addAll(documents);
    }
    int stayed = (int) had.stream().filter(has::contains).count();
    Kind kind;
    if (before.isEmpty() || after.isEmpty()) {
      kind = before.isEmpty() ? Kind.BORN : Kind.DISSOLVED;
    } else if (before.size() > 1) {
      kind = after.size() > 1 ? Kind.REGROUPED : Kind.MERGED;
    } else {
      kind = after.size() > 1 ? Kind.SPLIT : had.equals(has) ? Kind.UNCHANGED : Kind.CHANGED;
    }
    return new Event(kind, before, after, has.size() - stayed, had.size() - stayed);
  }

  void print(Text out) {
    out.add(Text.Style.STRONG, "From " + from.label() + " to " + to.label()).line();
    for (Event event : events) {
      if (event.kind() != Kind.UNCHANGED) {
        out.add(
            Text.Style.NAME, String.format("%-10s", event.kind().name().toLowerCase(Locale.ROOT)));
        out.add(sides(event.before()) + " → " + sides(event.after()));
        out.add(Text.Style.DIM, "  +" + event.joined() + " −" + event.left() + " documents").line();
      }
    }
    out.line(
        Phrases.count(
                events.stream().filter(event -> event.kind() == Kind.UNCHANGED).count(), "theme")
            + " unchanged");
  }

  private static String sides(List<Side> sides) {
    return sides.isEmpty()
        ? "none"
        : sides.stream()
            .map(s -> s.id() + " (" + s.size() + ", around " + s.central() + ")")
            .collect(Collectors.joining(" + "));
  }
}
