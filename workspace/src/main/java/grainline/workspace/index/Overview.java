package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.KeyNote;
import grainline.compiler.Revision;
import grainline.compiler.Understanding;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.Definition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What is stored about a revision as a whole.
 *
 * @param revision a hash of the graph's content
 * @param target the target that was asked for, or "" for production
 * @param environment the environment variables that rendering looked up
 * @param questions what its templates asked of private values, which is all that an edit may ask
 * @param statements the same counts for tables, views and queries that plain SQL defines
 * @param counts how many nodes there are of each type, installed packages aside
 * @param failed the ids of relations of which only the dependencies are known
 * @param blind the ids of relations that may read tables which no edge shows
 * @param mostRead the ids of the models that most others read, most first
 */
public record Overview(
    String revision,
    String target,
    List<String> environment,
    List<String> questions,
    Overview.Models models,
    Overview.Models statements,
    List<Overview.Project> projects,
    Map<NodeType, Integer> counts,
    List<String> failed,
    List<String> blind,
    List<String> mostRead,
    Overview.Keys keys,
    List<String> guesses) {
  private static final int MAX_READ = 8;

  /** How many of the workspace's own enabled SQL models are understood how well. */
  public record Models(int total, int analyzed, int partial, int failed) {
    static Models of(Collection<Compiled> relations) {
      return of(relations, Definition::counted);
    }

    static Models of(Collection<Compiled> relations, Predicate<Definition> counted) {
      Map<Understanding, Integer> counts = new EnumMap<>(Understanding.class);
      for (Compiled relation : relations) {
        if (counted.test(relation.definition())) {
          counts.merge(relation.understanding(), 1, Integer::sum);
        }
      }
      int analyzed = counts.getOrDefault(Understanding.ANALYZED, 0);
      int partial = counts.getOrDefault(Understanding.PARTIAL, 0);
      int total = counts.values().stream().mapToInt(Integer::intValue).sum();
      return new Models(total, analyzed, partial, total - analyzed - partial);
    }
  }

  /**
   * What is known of the keys of the workspace's own models.
   *
   * @param known how many models have a key
   * @param untested how many have a proved key and no test of any key
   * @param unsupported declared keys that the SQL is written to repeat
   */
  public record Keys(int known, int untested, List<KeyNote> unsupported) {
    static Keys of(Revision revision) {
      List<Compiled> own =
          revision.relations().values().stream().filter(r -> r.definition().counted()).toList();
      List<KeyNote> notes =
          own.stream().flatMap(model -> model.metadata().keyNotes().stream()).toList();
      return new Keys(
          (int) own.stream().filter(model -> model.metadata().keyed()).count(),
          (int) notes.stream().filter(note -> note.kind() == KeyNote.Kind.UNTESTED).count(),
          notes.stream().filter(note -> note.kind() == KeyNote.Kind.UNSUPPORTED).toList());
    }
  }

  /** A project of the workspace's own. */
  public record Project(String id, String name, String file, String dialect, Models models) {}

  static Overview of(Revision revision, String hash, List<String> environment) {
    Map<String, List<Compiled>> byProject = new HashMap<>();
    Map<NodeType, Integer> counts = new TreeMap<>();
    for (Compiled relation : revision.relations().values()) {
      Definition definition = relation.definition();
      byProject.computeIfAbsent(definition.project(), id -> new ArrayList<>()).add(relation);
      if (!definition.node().isInstalled()) {
        counts.merge(definition.node().type(), 1, Integer::sum);
        counts.merge(NodeType.COLUMN, relation.metadata().columns(), Integer::sum);
      }
    }
    List<Project> projects = new ArrayList<>();
    for (Node node : revision.nodes()) {
      if (node.isInstalled()) {
        continue;
      }
      counts.merge(node.type(), 1, Integer::sum);
      if (node.type() == NodeType.PROJECT) {
        List<Compiled> own = byProject.getOrDefault(node.id(), List.of());
        String dialect = own.isEmpty() ? "" : own.getFirst().definition().dialect().label();
        projects.add(
            new Project(node.id(), node.name(), node.location().file(), dialect, Models.of(own)));
      }
    }
    String target = Objects.requireNonNullElse(revision.settings().target(), "");
    return new Overview(
        hash,
        target,
        environment,
        revision.settings().disclosure().questions(),
        Models.of(revision.relations().values()),
        Models.of(
            revision.relations().values(),
            found -> found.body() != null && found.project().isEmpty()),
        projects,
        counts,
        revision.relations().values().stream()
            .filter(r -> r.understanding() == Understanding.FAILED)
            .map(Compiled::id)
            .toList(),
        revision.relations().values().stream().filter(Overview::isBlind).map(Compiled::id).toList(),
        mostRead(revision),
        Keys.of(revision),
        revision.guesses());
  }

  private static boolean isBlind(Compiled relation) {
    if (relation.understanding() == Understanding.FAILED) {
      return relation.definition().dependencies().isEmpty();
    }
    return relation.metadata().readsUnknownName();
  }

  private static List<String> mostRead(Revision revision) {
    Map<String, Integer> readers = new TreeMap<>();
    for (Edge edge : revision.edges()) {
      Compiled read = edge.kind() == EdgeKind.READS ? revision.relations().get(edge.from()) : null;
      if (read != null && read.definition().counted()) {
        readers.merge(edge.from(), 1, Integer::sum);
      }
    }
    return readers.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(MAX_READ)
        .map(Map.Entry::getKey)
        .toList();
  }
}
