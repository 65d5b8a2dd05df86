package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.sources.Definition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the models, queries and singular tests that may read a table. */
final class Readers {
  private Readers() {}

  /** The ids of what one of them reads, along any branch of its template. */
  static Stream<String> inputs(RevisionView view, Compiled reader) {
    return Stream.of(
            reader.metadata().tables().stream(),
            reader.definition().dependencies().stream().map(Definition.Dependency::id),
            reader.definition().build().latentParents().stream(),
            Stream.ofNullable(view.revision().mirrors().get(reader.id())))
        .flatMap(ids -> ids)
        .filter(id -> !id.equals(reader.id()));
  }

  /** All that are downstream of a table, parents first. */
  static List<Compiled> below(RevisionView view, String table) {
    Map<String, Compiled> all = new TreeMap<>(view.revision().relations());
    all.putAll(view.revision().tests());
    Map<String, Set<String>> readers = new HashMap<>();
    for (Compiled reader : all.values()) {
      inputs(view, reader)
          .forEach(id -> readers.computeIfAbsent(id, key -> new TreeSet<>()).add(reader.id()));
    }
    Deque<String> ordered = new ArrayDeque<>();
    visit(table, readers, new HashSet<>(), ordered);
    return ordered.stream().skip(1).map(id -> Objects.requireNonNull(all.get(id))).toList();
  }

  private static void visit(
      String id, Map<String, Set<String>> readers, Set<String> seen, Deque<String> ordered) {
    if (seen.add(id)) {
      readers.getOrDefault(id, Set.of()).forEach(reader -> visit(reader, readers, seen, ordered));
      ordered.push(id);
    }
  }
}
