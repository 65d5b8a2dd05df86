package grainline.agent.context;

import grainline.core.Phrases;
import grainline.workspace.joins.DirectJoin;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Orders tables by what a question needs. They are chosen one at a time: a word that a chosen table
 * answers counts less for the next, and a table that joins a chosen one counts more. So a question
 * about two things gets both, and not ten versions of the first.
 */
final class Ranking {
  private static final double IN_NAME = 2.0;
  private static final double IN_VALUE = 1.2;
  private static final double IN_COLUMN = 1.0;
  private static final double IN_DESCRIPTION = 0.9;
  private static final double IN_COLUMN_DESCRIPTION = 0.4;
  private static final double ANSWERED = 0.75;
  private static final double JOINED = 1.3;
  private static final int CANDIDATES = 150;

  /** So many of the first tables draw in the ones that they join. */
  private static final int ANCHORS = 3;

  private final List<Sheet> sheets;
  private final Map<String, Integer> positions;
  private final Map<String, List<DirectJoin>> joins;
  private final Postings postings;

  Ranking(List<Sheet> sheets, Map<String, Integer> positions, Map<String, List<DirectJoin>> joins) {
    this.sheets = sheets;
    this.positions = positions;
    this.joins = joins;
    postings = new Postings(sheets.size());
    for (int i = 0; i < sheets.size(); i++) {
      Sheet sheet = sheets.get(i);
      // A table of 300 columns has a column for nearly any word.
      double width = 1 / (0.85 + 0.15 * Math.sqrt(Math.max(1, sheet.columns().size() / 15.0)));
      postings.add(i, sheet.stems(), IN_NAME);
      postings.add(i, Stems.of(sheet.sqlName()), IN_DESCRIPTION);
      postings.add(i, Stems.of(sheet.description()), IN_DESCRIPTION);
      for (Sheet.Column column : sheet.columns()) {
        postings.add(i, column.stems(), IN_COLUMN * width);
        postings.add(i, column.descriptionStems(), IN_COLUMN_DESCRIPTION * width);
        postings.add(i, Stems.of(String.join(" ", column.values())), IN_VALUE * width);
      }
    }
  }

  double rarity(String stem) {
    return postings.rarity(stem);
  }

  /** {@code first} are tables that something else in the context reads. */
  List<Sheet> best(Set<String> asked, List<String> first, int count) {
    double[] plain = postings.scores(asked);
    for (int i = 0; i < plain.length; i++) {
      plain[i] = (plain[i] + 0.01) * sheets.get(i).standing();
    }
    Map<Integer, Double> fits = new LinkedHashMap<>();
    Phrases.first(Postings.ranked(plain, 0), CANDIDATES)
        .forEach(i -> fits.put(i, fit(sheets.get(i), asked)));
    Map<String, Double> worth = new LinkedHashMap<>();
    asked.stream()
        .filter(stem -> !postings.of(stem).isEmpty())
        .forEach(stem -> worth.put(stem, postings.rarity(stem)));
    Set<Integer> joined = new HashSet<>();
    Set<Integer> chosen = new LinkedHashSet<>();
    while (chosen.size() < count && !fits.isEmpty()) {
      int next =
          Collections.max(
              fits.keySet(),
              Comparator.comparingDouble(
                  i ->
                      score(i, worth)
                          * fits.getOrDefault(i, 0.0)
                          * (joined.contains(i) ? JOINED : 1)));
      fits.remove(next);
      chosen.add(next);
      worth.replaceAll(
          (stem, value) ->
              value * (1 - (1 - ANSWERED) * postings.of(stem).getOrDefault(next, 0f) / IN_NAME));
      if (chosen.size() == 1) {
        first.stream().map(positions::get).filter(Objects::nonNull).forEach(chosen::add);
        chosen.forEach(fits::remove);
      }
      for (int anchor : Phrases.first(List.copyOf(chosen), ANCHORS)) {
        joined.addAll(neighbours(anchor));
      }
    }
    return bridged(List.copyOf(chosen)).stream().map(sheets::get).toList();
  }

  private double score(int table, Map<String, Double> worth) {
    double score = 0.01;
    for (Map.Entry<String, Double> stem : worth.entrySet()) {
      score += stem.getValue() * postings.of(stem.getKey()).getOrDefault(table, 0f);
    }
    return score;
  }

  /** A table is more likely meant if the question has all of its name, or of a column's. */
  private static double fit(Sheet sheet, Set<String> asked) {
    double name =
        sheet.stems().stream().filter(asked::contains).count()
            / (double) Math.max(1, sheet.stems().size());
    long whole =
        sheet.columns().stream()
            .filter(column -> column.stems().size() > 1 && asked.containsAll(column.stems()))
            .count();
    return sheet.standing() * (1 + 0.5 * name * name + 0.1 * Math.min(3, whole));
  }

  private Set<Integer> neighbours(int table) {
    Set<Integer> found = new TreeSet<>();
    for (DirectJoin join : joins.getOrDefault(sheets.get(table).id(), List.of())) {
      Stream.of(join.left(), join.right())
          .map(positions::get)
          .filter(Objects::nonNull)
          .forEach(found::add);
    }
    found.remove(table);
    return found;
  }

  /** Two leading tables that do not join each other need the one between them, named or not. */
  private List<Integer> bridged(List<Integer> chosen) {
    List<Integer> leading = Phrases.first(chosen, ANCHORS);
    Set<Integer> order = new LinkedHashSet<>(leading);
    for (int other : leading) {
      Set<Integer> between = neighbours(leading.getFirst());
      if (other != leading.getFirst() && !between.contains(other)) {
        between.retainAll(neighbours(other));
        between.stream()
            .min(
                Comparator.comparingInt(
                    i -> chosen.contains(i) ? chosen.indexOf(i) : chosen.size()))
            .ifPresent(order::add);
      }
    }
    order.addAll(chosen);
    return List.copyOf(order);
  }
}
