package grainline.tools.check;

import grainline.compiler.Revision;
import grainline.compiler.view.RevisionView;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a change edits, adds, deletes and reaches, and which of those read which. */
public record ChangeGraph(List<ChangeGraph.Member> members) {
  private static final Set<NodeType> UNDRAWN =
      Set.of(NodeType.TEST, NodeType.COLUMN, NodeType.GROUP, NodeType.PROJECT, NodeType.MACRO);

  /** What the change does to a node. */
  public enum Role {
    /** Its own text differs. */
    EDITED,
    NEW,
    DELETED,
    /** Its text is as it was, but a macro, a var or a setting makes it another. */
    ALTERED,
    /** What it reads differs. */
    AFFECTED
  }

  /** A node, and the ids of the members that it reads in either revision. */
  public record Member(Node node, Role role, List<String> reads) {}

  static ChangeGraph of(Comparison comparison) {
    Map<String, Role> roles = roles(comparison);
    List<Member> members = new ArrayList<>();
    roles.forEach(
        (id, role) -> {
          RevisionView side = role == Role.DELETED ? comparison.base : comparison.head;
          Set<String> reads = new LinkedHashSet<>(side.macros(id));
          reads.addAll(role == Role.DELETED ? side.parents(id) : comparison.parents(id));
          comparison.base.parents(id).stream()
              .filter(parent -> roles.get(parent) == Role.DELETED)
              .forEach(reads::add);
          reads.remove(id);
          Node node = side.node(id);
          if (node != null) {
            members.add(new Member(node, role, reads.stream().filter(roles::containsKey).toList()));
          }
        });
    return new ChangeGraph(members);
  }

  private static Map<String, Role> roles(Comparison comparison) {
    Set<String> affected = ids(comparison.affected());
    Set<String> rewritten = ids(comparison.rewritten());
    Map<String, Role> roles = new LinkedHashMap<>();
    Revision before = comparison.base.revision();
    Stream.concat(before.relations().keySet().stream(), before.nodes().stream().map(Node::id))
        .filter(id -> isDefined(comparison.base, id) && !isDefined(comparison.head, id))
        .forEach(id -> roles.put(id, Role.DELETED));
    for (Change change : comparison.changes()) {
      String id = change.id();
      Node node = comparison.head.node(id);
      if (node == null || !isDefined(node)) {
        continue;
      }
      boolean differs = change.isEdit() || rewritten.contains(id);
      List<String> macros = differs ? editedMacros(comparison, id) : List.of();
      if (!isDefined(comparison.base, id)) {
        roles.put(id, Role.NEW);
      } else if (differs && comparison.files.contains(node.location().file())) {
        roles.put(id, Role.EDITED);
      } else if (affected.contains(id) || change.isEdit()) {
        boolean orphaned =
            comparison.base.parents(id).stream()
                .anyMatch(parent -> roles.get(parent) == Role.DELETED);
        boolean own = !macros.isEmpty() || (!orphaned && change.roots().equals(Set.of(id)));
        roles.put(id, differs && own ? Role.ALTERED : Role.AFFECTED);
      }
      if (roles.containsKey(id)) {
        macros.forEach(macro -> roles.put(macro, Role.EDITED));
      }
    }
    comparison.affected().forEach(node -> roles.putIfAbsent(node.id(), Role.AFFECTED));
    return roles;
  }

  private static List<String> editedMacros(Comparison comparison, String id) {
    return comparison.head.macros(id).stream()
        .filter(
            macro -> {
              Node node = comparison.head.node(macro);
              return node != null && comparison.templates.edits(node);
            })
        .toList();
  }

  /** A table that is only named by its readers comes and goes with them. */
  private static boolean isDefined(Node node) {
    return !node.isUndefined() && !UNDRAWN.contains(node.type());
  }

  private static boolean isDefined(RevisionView side, String id) {
    Node node = side.node(id);
    return node != null && isDefined(node);
  }

  private static Set<String> ids(List<Node> nodes) {
    return nodes.stream().map(Node::id).collect(Collectors.toSet());
  }
}
