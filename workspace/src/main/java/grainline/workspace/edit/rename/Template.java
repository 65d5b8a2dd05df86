package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sources.Body;
import grainline.sources.Branching;
import grainline.sources.Rendering;
import grainline.sources.dbt.ModelText;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.Placement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A model's file, and what becomes of each place where it has the old name. Outside the text that
 * the source map covers, that is found by rendering the file with a marker in the place.
 */
final class Template {
  private static final String MARKER = "zq_marker_qz";
  private static final Pattern MARKED = Pattern.compile(MARKER, Pattern.CASE_INSENSITIVE);
  private static final int MAX_BRANCHES = 32;

  private final RevisionView view;
  private final Compiled model;
  private final String text;

  /** The choices that lead into branches which this target does not take, and have the name. */
  private final List<Map<String, String>> branches = new ArrayList<>();

  /** Each query: of a full build, of an incremental run, and along those branches. */
  final List<Placement> queries = new ArrayList<>();

  /** Places that alter the SQL without being printed, such as a column that a macro is to skip. */
  final List<Span> steering = new ArrayList<>();

  /** Places that have no effect on any of the queries. */
  final List<Span> unseen = new ArrayList<>();

  Template(RevisionView view, Compiled model, String text, NameChange change) {
    this.view = view;
    this.model = model;
    this.text = text;
    if (!isRenderable()) {
      model.rendering().queries().forEach(query -> queries.add(new Placement(query, text)));
      queries.stream()
          .filter(placement -> placement.query().map().pieces().isEmpty())
          .forEach(placement -> placement.anchorByLine(change));
      return;
    }
    List<Span> code = new ModelText(text).code();
    List<Span> words =
        change.wordsIn(text).stream()
            .filter(word -> code.stream().anyMatch(part -> part.contains(word)))
            .toList();
    probe(words);
    if (!unseen.isEmpty() && findBranches()) {
      probe(words);
    }
  }

  /**
   * Whether a place may take more than a name, such as an alias. A string in a tag may not if it is
   * kept in a variable, or if a branch that is not taken could print it elsewhere.
   */
  boolean takesAlias(Span place) {
    String before = text.substring(0, place.start());
    int tag = Math.max(before.lastIndexOf("{%"), before.lastIndexOf("{{"));
    if (tag <= Math.max(before.lastIndexOf("%}"), before.lastIndexOf("}}"))) {
      return true;
    }
    return !before.substring(tag).matches("(?s)\\{%[-+]?\\s*set\\b.*")
        && !(body(text).orElse(null) instanceof Branching forks
            && !forks.variant(Map.of(), view::table).alternatives().isEmpty());
  }

  boolean isRenderable() {
    return body(text).isPresent();
  }

  private Optional<Body> body(String written) {
    return model.definition().body() instanceof Body.Editable editable
        ? editable.withFile(written)
        : Optional.empty();
  }

  /** The SQL of each of {@link #queries} after some edits of the file, over other tables. */
  List<String> render(Collection<Replacement> edits, Body.Upstream tables) {
    return queries(Replacement.apply(text, edits), tables).stream()
        .map(Rendering.Query::sql)
        .toList();
  }

  private List<Rendering.Query> queries(String written, Body.Upstream tables) {
    Body body = body(written).orElseThrow();
    List<Rendering.Query> all = new ArrayList<>(body.render(tables).queries());
    if (body instanceof Branching forks) {
      branches.forEach(choices -> all.addAll(forks.variant(choices, tables).rendering().queries()));
    }
    return all;
  }

  private void probe(List<Span> words) {
    queries.clear();
    steering.clear();
    unseen.clear();
    queries(text, view::table).forEach(query -> queries.add(new Placement(query, text)));
    List<String> plain = queries.stream().map(placement -> placement.query().sql()).toList();
    boolean mapped = queries.stream().noneMatch(each -> each.query().map().pieces().isEmpty());
    for (Span word : words) {
      if (mapped && queries.stream().anyMatch(placement -> placement.shows(word))) {
        continue;
      }
      List<String> marked = render(List.of(new Replacement(word, MARKER)), view::table);
      if (marked.equals(plain)) {
        unseen.add(word);
      } else if (!isOnlyPrinted(word, marked, plain)) {
        steering.add(word);
      } else {
        for (int i = 0; i < marked.size(); i++) {
          anchor(queries.get(i), marked.get(i), word);
        }
      }
    }
  }

  private boolean isOnlyPrinted(Span word, List<String> marked, List<String> plain) {
    String name = Matcher.quoteReplacement(word.of(text));
    return marked.size() == plain.size()
        && IntStream.range(0, plain.size())
            .allMatch(
                i -> MARKED.matcher(marked.get(i)).replaceAll(name).equalsIgnoreCase(plain.get(i)));
  }

  private static void anchor(Placement placement, String marked, Span word) {
    int length = word.end() - word.start();
    int shift = 0;
    for (Matcher marker = MARKED.matcher(marked);
        marker.find();
        shift += length - MARKER.length()) {
      placement.anchor(new Span(0, length).moved(marker.start() + shift), word);
    }
  }

  /** Enters each branch once, and keeps those in which a place that was unseen has an effect. */
  private boolean findBranches() {
    String marked =
        Replacement.apply(text, unseen.stream().map(w -> new Replacement(w, MARKER)).toList());
    if (!(body(marked).orElseThrow() instanceof Branching forks)) {
      return false;
    }
    Set<String> entered = new HashSet<>();
    Deque<Map<String, String>> waiting = new ArrayDeque<>(List.of(Map.of()));
    for (int tried = 0; tried < MAX_BRANCHES && !waiting.isEmpty(); tried++) {
      Map<String, String> choices = waiting.remove();
      Branching.Variant variant = forks.variant(choices, view::table);
      if (variant.rendering().queries().stream().anyMatch(q -> MARKED.matcher(q.sql()).find())) {
        branches.add(choices);
      }
      for (Branching.Alternative other : variant.alternatives()) {
        if (entered.add(other.site() + " " + other.choice())) {
          Map<String, String> further = new HashMap<>(choices);
          further.put(other.expression(), other.choice());
          waiting.add(further);
        }
      }
    }
    return !branches.isEmpty();
  }
}
