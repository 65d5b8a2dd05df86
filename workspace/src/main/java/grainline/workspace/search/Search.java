package grainline.workspace.search;

import grainline.documents.store.Library;
import grainline.documents.store.Place;
import grainline.graph.NodeType;
import grainline.graph.query.Keywords;
import grainline.graph.query.NearMisses;
import grainline.graph.store.ColumnRuns;
import grainline.graph.store.Graph;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks nodes and documents by some words. A word matches by its stem, by its start, through
 * initials, or else by a near miss.
 */
public final class Search {

  private static final double IN_TEXT = 0.35;
  private static final double IN_CONTEXT = 0.3;
  private static final double UNDER_HEADING = 0.09;

  private final Graph graph;
  private final Passages passages;
  private @Nullable Set<String> vocabulary;

  /**
   * What was found.
   *
   * @param ids the matches, best first
   * @param total how many there are, in the list or not
   * @param corrections the word searched for in place of each one that matched nothing
   * @param allWords whether the matches have every word, and not just some
   * @param places the place of each match in the library, and the comment by which a node matched
   * @param standings those of the models among the first matches
   */
  public record Result(
      List<String> ids,
      int total,
      Map<String, String> corrections,
      boolean allWords,
      Map<String, Place> places,
      Map<String, Standing> standings) {}

  /**
   * One word's weight in each node that has it.
   *
   * @param own the nodes that have it as their own
   * @param under the columns that have it through their relation's name, which are too many to list
   */
  private record Term(String word, Weights weights, Weights own, List<ColumnRuns> under) {}

  public Search(Graph graph) {
    this(graph, null);
  }

  /** A search of the graph and of a library together. */
  public Search(Graph graph, @Nullable Library library) {
    this.graph = graph;
    this.passages = new Passages(graph, library);
  }

  /** Every match that is wanted. */
  public Result find(String query, Predicate<Graph.Match> wanted) {
    return find(query, (ranking, keys) -> ranking.all(keys, wanted));
  }

  /** At least the first {@code most} matches of some types, in time that grows with that number. */
  public Result first(String query, Predicate<NodeType> types, int most) {
    return find(query, (ranking, keys) -> ranking.first(keys, types, most));
  }

  private Result find(String query, BiFunction<Ranking, Weights, Ranking.Ranked> rank) {
    Map<String, String> corrections = new LinkedHashMap<>();
    List<Term> terms = new ArrayList<>();
    List<Keywords.Need> needs = Keywords.of(query);
    Initials initials =
        new Initials(
            graph,
            query,
            needs.stream()
                .filter(Keywords.Need::loose)
                .map(need -> need.inNames().getFirst())
                .toList());
    for (Keywords.Need need : needs) {
      Term term = term(need, initials);
      // One fault code is a near miss of the next, and never a slip for it.
      boolean mayBeSlip =
          need.loose() && String.join("", need.inProse()).chars().noneMatch(Character::isDigit);
      List<String> meant =
          term.weights().size() == 0 && mayBeSlip ? correct(term.word()) : List.of();
      meant = meant.equals(List.of(term.word())) ? List.of() : meant;
      if (meant.isEmpty()) {
        terms.add(term);
      } else {
        corrections.put(term.word(), String.join(" ", meant));
        meant.forEach(other -> terms.add(term(Keywords.Need.word(other), initials)));
      }
    }
    Weights some = Weights.NONE;
    for (Term term : terms) {
      some = some.or(term.own());
    }
    // "HubSpot" and "user id" are also spelled as one word.
    String oneWord = terms.stream().map(Term::word).collect(Collectors.joining());
    Weights joined = terms.size() > 1 ? named(oneWord) : Weights.NONE;
    Weights all = some;
    List<Ranking.Word> words = new ArrayList<>();
    for (Term term : terms) {
      Weights weights = term.weights();
      int count = weights.or(joined).size();
      for (ColumnRuns columns : term.under()) {
        count += columns.size() - weights.within(columns).size();
        weights = weights.or(some.within(columns).each(IN_CONTEXT), (had, more) -> had);
      }
      all = all.within(weights);
      words.add(new Ranking.Word(weights.or(joined), count));
    }
    Ranking ranking = new Ranking(graph, passages, words, query);
    Ranking.Ranked complete = rank.apply(ranking, all.or(joined));
    Ranking.Ranked found = complete.total() == 0 ? rank.apply(ranking, some) : complete;
    Map<String, Place> places = passages.places(found.matches());
    List<String> ids = found.matches().stream().map(Graph.Match::id).toList();
    return new Result(
        ids, found.total(), corrections, complete.total() > 0, places, ranking.standings());
  }

  private Weights named(String words) {
    return Weights.of(graph.keysMatching(Graph.Field.NAME, words, false), Ranking.IN_NAME);
  }

  private Term term(Keywords.Need need, Initials initials) {
    Weights own = Weights.NONE;
    for (String words : need.inNames()) {
      own = own.or(Weights.of(graph.keysMatching(Graph.Field.TEXT, words, false), IN_TEXT));
      // The index holds stems, so a prefix is stemmed too: "active" must not find "activation_code"
      // ahead of its own matches, hence the lower weight.
      if (need.loose() && words.length() >= 3) {
        long[] started = graph.keysMatching(Graph.Field.NAME, words, true);
        own = own.or(Weights.of(started, Ranking.STARTS_NAME_WORD));
      }
      Weights named = named(words);
      own = own.or(named).or(need.loose() ? initials.of(words, named.size()) : Weights.NONE);
    }
    for (String words : need.inProse()) {
      Map<Long, Double> shares = passages.matching(Graph.Field.TEXT, words);
      own = own.or(Weights.of(shares, share -> IN_TEXT * (0.7 + 0.6 * share)));
      own = own.or(Weights.of(passages.matching(Graph.Field.NAME, words), any -> Ranking.IN_NAME));
    }
    Weights weights = own;
    List<ColumnRuns> under = new ArrayList<>();
    for (String words : need.inNames()) {
      under.add(graph.columnsUnder(words));
      long[] around = graph.keysMatching(Graph.Field.CONTEXT, words, false);
      weights = weights.or(Weights.of(around, IN_CONTEXT), (had, more) -> had);
    }
    for (String words : need.inProse()) {
      // A section that has a word and lies under a heading with it is about that word.
      weights =
          weights.or(
              Weights.of(passages.matching(Graph.Field.CONTEXT, words), any -> IN_CONTEXT),
              (had, more) -> Math.min(Ranking.IN_NAME, had + UNDER_HEADING));
    }
    return new Term(need.inNames().getFirst(), weights, own, under);
  }

  /** The known word nearest to this one, or the two known words that it runs together. */
  private List<String> correct(String word) {
    if (vocabulary == null) {
      Map<String, Integer> counts = new TreeMap<>();
      Stream.concat(graph.names().stream(), passages.headings().stream())
          .forEach(name -> Words.of(name).forEach(w -> counts.merge(w, 1, Integer::sum)));
      vocabulary =
          counts.entrySet().stream()
              .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
              .map(Map.Entry::getKey)
              .collect(Collectors.toCollection(LinkedHashSet::new));
    }
    for (int cut = 2; cut <= word.length() - 2; cut++) {
      List<String> halves = List.of(word.substring(0, cut), word.substring(cut));
      if (word.length() > 5 && vocabulary.containsAll(halves)) {
        return halves;
      }
    }
    // A letter left out is the commonest slip, so "customr" is "customer" before it is "custom".
    List<String> longer =
        vocabulary.stream().filter(known -> known.length() >= word.length()).toList();
    return NearMisses.of(word, Stream.concat(longer.stream(), vocabulary.stream()).toList(), 1);
  }
}
