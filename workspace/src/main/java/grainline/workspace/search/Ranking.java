package grainline.workspace.search;

import grainline.core.Address;
import grainline.documents.store.Uris;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.graph.store.NodeKey;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Puts the matches of one search in order. */
final class Ranking {
  static final double IN_NAME = 1;
  static final double STARTS_NAME_WORD = 0.55;

  /** So many of the best are looked at more closely. */
  private static final int RERANKED = 200;

  private static final int INDEX_BITS = Integer.SIZE - NodeKey.HASH_BITS;
  private static final long INDEX = (1L << INDEX_BITS) - 1;
  private static final Comparator<Scored> BEST =
      (one, other) ->
          one.score() != other.score()
              ? Double.compare(other.score(), one.score())
              : one.match().id().compareTo(other.match().id());

  private final Graph graph;
  private final Passages passages;
  private final List<Weights> terms;
  private final double[] rarities;
  private final List<String> asked;
  private Map<String, Standing> standings = Map.of();

  /** The first matches, or all of them, and how many there are. */
  record Ranked(List<Graph.Match> matches, int total) {}

  private record Scored(Graph.Match match, double score) {
    long standing() {
      return Ranking.standing(score, match.key());
    }
  }

  /** One word's weight in each candidate, and how many nodes have it in all. */
  record Word(Weights weights, int count) {}

  Ranking(Graph graph, Passages passages, List<Word> words, String query) {
    this.graph = graph;
    this.passages = passages;
    this.terms = words.stream().map(Word::weights).toList();
    this.asked = Words.of(query);
    // Rare words say more.
    rarities = words.stream().mapToDouble(word -> 1 / Math.log(8.0 + word.count())).toArray();
  }

  /** The standings of the models that were last looked at closely. */
  Map<String, Standing> standings() {
    return standings;
  }

  /** Every key that is wanted. */
  Ranked all(Weights keys, Predicate<Graph.Match> wanted) {
    passages.load(keys);
    List<Long> every = new ArrayList<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      every.add(keys.key(i));
    }
    List<Scored> scored = new ArrayList<>();
    for (Graph.Match match : passages.matches(every)) {
      if (wanted.test(match)) {
        scored.add(new Scored(match, score(match)));
      }
    }
    return new Ranked(ordered(scored), scored.size());
  }

  /**
   * The same first {@code most} as {@link #all} gives. It reads nodes in the order of the best
   * scores that their keys allow, until none of the rest can be among the first.
   */
  Ranked first(Weights keys, Predicate<NodeType> types, int most) {
    if (most > RERANKED || keys.size() > INDEX) {
      return all(keys, match -> types.test(match.type()));
    }
    passages.load(keys);
    int hash = NodeKey.hash(asked);
    long[] queue = new long[keys.size()];
    int total = 0;
    for (int i = 0; i < keys.size(); i++) {
      long key = keys.key(i);
      Graph.Match place = key < 0 ? passages.match(key) : null;
      if (types.test(place != null ? place.type() : NodeKey.type(key))) {
        queue[total++] = standing(place != null ? score(place) : bound(key, hash), key) | i;
      }
    }
    Arrays.sort(queue, 0, total);
    List<Scored> scored = new ArrayList<>();
    int left = total;
    while (left > 0 && !isSettled(scored, queue[left - 1] & ~INDEX)) {
      List<Long> batch = new ArrayList<>();
      while (left > 0 && batch.size() < RERANKED + RERANKED / 4) {
        batch.add(keys.key((int) (queue[--left] & INDEX)));
      }
      passages.matches(batch).forEach(match -> scored.add(new Scored(match, score(match))));
    }
    List<Graph.Match> best = ordered(scored);
    return new Ranked(best.subList(0, Math.min(most, best.size())), total);
  }

  private static boolean isSettled(List<Scored> scored, long next) {
    int ahead = 0;
    for (Scored each : scored) {
      ahead += each.standing() > next ? 1 : 0;
    }
    return ahead >= RERANKED;
  }

  /** Orders by score, and thousands of copies of a column by something that their keys show. */
  private static long standing(double score, long key) {
    long tie = key < 0 ? 0 : NodeKey.nameHash(key);
    return (long) Float.floatToIntBits((float) score) << Integer.SIZE | tie << INDEX_BITS;
  }

  private List<Graph.Match> ordered(List<Scored> scored) {
    scored.sort(
        (one, other) ->
            one.standing() != other.standing()
                ? Long.compare(other.standing(), one.standing())
                : BEST.compare(one, other));
    List<Scored> top = scored.subList(0, Math.min(RERANKED, scored.size()));
    scored.subList(top.size(), scored.size()).sort(BEST);
    // Among good matches, the model to use, or what much else reads, is more likely to be meant.
    Set<String> nodes = new HashSet<>();
    top.forEach(hit -> nodes.add(Address.of(hit.match().id()).node()));
    Map<String, Integer> readers = graph.readerCounts(nodes);
    List<String> models =
        nodes.stream().filter(id -> id.startsWith(NodeType.MODEL.id(""))).toList();
    graph.remember(models);
    standings = Standing.of(models.stream().flatMap(id -> graph.node(id).stream()).toList(), graph);
    List<Scored> ranked = new ArrayList<>();
    for (Scored hit : top) {
      String node = Address.of(hit.match().id()).node();
      Standing model = standings.get(node);
      double weight =
          model != null
              ? model.weight(asked)
              : 1 + 0.04 * Math.log1p(readers.getOrDefault(node, 0));
      ranked.add(new Scored(hit.match(), hit.score() * weight));
    }
    ranked.sort(BEST);
    // A column is copied from model to model; its copies must not fill the whole answer, nor must
    // the sections of one document.
    Map<String, Integer> copies = new HashMap<>();
    ranked.replaceAll(
        hit -> {
          String id = hit.match().id();
          String column = hit.match().key() < 0 ? Uris.document(id) : Address.of(id).column();
          int earlier = column.isEmpty() ? 0 : copies.merge(column, 1, Integer::sum) - 1;
          return new Scored(hit.match(), hit.score() / (1 + 0.35 * earlier));
        });
    ranked.sort(BEST);
    ranked.addAll(scored.subList(ranked.size(), scored.size()));
    return ranked.stream().map(Scored::match).toList();
  }

  private double score(Graph.Match match) {
    Address address = Address.of(match.id());
    boolean column = address.isColumn() && match.key() > 0;
    List<String> words = Words.of(column ? address.column() : match.name());
    boolean exact =
        words.equals(asked)
            || (column && words.size() < asked.size() && Words.of(match.name()).equals(asked));
    return fit(match.key(), words.size(), exact)
        * worth(match.type(), match.name().contains("."), match.installed(), match.documented());
  }

  /** No less than the score of the node with this key. */
  private double bound(long key, int askedHash) {
    return fit(key, NodeKey.words(key), NodeKey.mayBeNamed(key, askedHash))
        * worth(
            NodeKey.type(key),
            NodeKey.hasDottedName(key),
            NodeKey.isInstalled(key),
            NodeKey.isDocumented(key));
  }

  private double fit(long key, int wordsInName, boolean exact) {
    double found = 0;
    double possible = 0;
    int inName = 0;
    for (int i = 0; i < rarities.length; i++) {
      double weight = terms.get(i).get(key);
      found += weight * rarities[i];
      possible += rarities[i];
      inName += weight >= STARTS_NAME_WORD ? 1 : 0;
    }
    double coverage = Math.min(1, inName / (double) Math.max(1, wordsInName));
    return found / possible * (1 + 0.5 * coverage) + (exact ? 0.5 : 0);
  }

  private static double worth(
      NodeType type, boolean dotted, boolean installed, boolean documented) {
    // A BI tool has thousands of measures, each named with its dataset.
    return (type == NodeType.METRIC && dotted ? 0.6 : prominence(type))
        * (installed ? 0.5 : 1)
        * (documented ? 1.1 : 1);
  }

  private static double prominence(NodeType type) {
    return switch (type) {
      case METRIC, SEMANTIC_MODEL, MODEL, EXPOSURE, SNAPSHOT -> 1;
      case SEED, TABLE, VIEW, QUERY -> 0.85;
      case SOURCE -> 0.6;
      case PROJECT, GROUP, MACRO -> 0.65;
      case TERM -> 1;
      case LIBRARY, FOLDER, DOCUMENT, DOMAIN -> 0.8;
      case SECTION -> 0.7;
      case DASHBOARD, ML_MODEL, CONCEPT -> 1;
      case DERIVED_TABLE, FEATURE_TABLE, CHART, DAG, SYSTEM -> 0.8;
      case DATASET, EXPLORE, JOB, STREAM -> 0.65;
      case COLUMN -> 0.55;
      case FIELD, JOIN -> 0.45;
      case MODULE,
          CLASS,
          STRUCT,
          ENUM,
          TRAIT,
          INTERFACE,
          ALIAS,
          IMPL,
          FUNCTION,
          METHOD,
          PROPERTY,
          VARIANT,
          VARIABLE,
          LINE ->
          0.5;
      case TEST -> 0.25;
    };
  }
}
