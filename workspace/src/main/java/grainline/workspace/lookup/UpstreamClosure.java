package grainline.workspace.lookup;

import grainline.compiler.Understanding;
import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Star;
import grainline.graph.Walk;
import grainline.graph.query.Flow;
import grainline.sql.lineage.Lineage;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a dashboard, metric or column is made from, and which columns of each it needs. */
public final class UpstreamClosure {

  /**
   * A node of the closure. Its rows always matter. {@code towards} is the next node on the way
   * down.
   */
  public record Member(Node node, int hops, @Nullable Member towards, Set<String> columns) {
    public boolean needsAny(List<String> changed) {
      return columns.contains(Address.ANY_COLUMN)
          || changed.contains(Address.ANY_COLUMN)
          || !Collections.disjoint(columns, changed);
    }

    /** The names from here to the subject. */
    public List<String> path() {
      List<String> names = new ArrayList<>();
      for (Member step = this; step != null; step = step.towards) {
        names.add(Labels.label(step.node));
      }
      return names;
    }
  }

  private record Need(Address address, @Nullable Member reader) {}

  private final Index index;
  private final Flow flow;
  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Map<String, Set<String>> readers = new HashMap<>();

  /** What the present visit has found to be needed next. */
  private final List<Need> wanted = new ArrayList<>();

  public UpstreamClosure(Index index, Node subject) {
    this(index, List.of(whole(subject)));
  }

  /** The closure of some nodes' rows and columns. */
  public UpstreamClosure(Index index, Collection<Address> starts) {
    this.index = index;
    flow = new Flow(index.graph());
    Set<Address> seen = new HashSet<>();
    Walk.inOrder(
        starts.stream()
            .filter(start -> index.graph().node(start.node()).isPresent())
            .map(start -> new Need(start, null))
            .toList(),
        Comparator.comparingInt(need -> need.reader() == null ? 0 : need.reader().hops()),
        (need, onward) -> {
          if (seen.add(need.address())) {
            visit(need);
            wanted.forEach(onward);
            wanted.clear();
          }
        });
  }

  /** A column, or any other node with all of its columns. */
  public static Address whole(Node node) {
    Address start = Address.of(node.id());
    return start.isColumn() ? start : new Address(start.node(), Address.ANY_COLUMN);
  }

  /** The rows and columns that a statement uses. */
  public static List<Address> uses(Lineage lineage) {
    List<Address> used = new ArrayList<>();
    lineage.reads().forEach(read -> used.add(new Address(read.table(), "")));
    lineage.openStars().forEach(star -> used.add(new Address(star.table(), Address.ANY_COLUMN)));
    Stream.concat(
            lineage.influences().stream(),
            lineage.outputs().stream().flatMap(output -> output.uses().stream()))
        .forEach(use -> used.add(new Address(use.table(), use.column())));
    return used;
  }

  private void visit(Need need) {
    String id = need.address().node();
    Member member = members.get(id);
    if (member == null) {
      Member reader = need.reader();
      member =
          new Member(
              index.names().node(id),
              reader == null ? 0 : reader.hops() + 1,
              reader,
              new HashSet<>());
      members.put(id, member);
      rows(member);
    }
    String column = need.address().column();
    member.columns().add(column);
    if (column.equals(Address.ANY_COLUMN)) {
      for (Edge edge : index.graph().edgesInto(id)) {
        follow(edge, member, false);
      }
      for (Star star : index.graph().starsInto(id)) {
        want(new Address(star.from(), Address.ANY_COLUMN), member);
      }
    } else if (!column.isEmpty()) {
      for (Edge edge : flow.upstream(need.address().id())) {
        follow(edge, member, false);
      }
    }
  }

  private void rows(Member member) {
    String id = member.node().id();
    List<Edge> inputs = index.graph().edgesInto(id);
    Set<String> named =
        inputs.stream()
            .map(edge -> Address.of(edge.from()))
            .filter(Address::isColumn)
            .map(Address::node)
            .collect(Collectors.toSet());
    boolean understood =
        !index.queries(id).isEmpty()
            && index
                .outline(id)
                .filter(outline -> outline.understanding() == Understanding.ANALYZED)
                .isPresent();
    // A source that stands for a table built elsewhere has no SQL, but copies each column as it is.
    understood |= member.node().type() == NodeType.SOURCE && !index.graph().starsInto(id).isEmpty();
    for (Edge edge : inputs) {
      if (edge.to().equals(id)) {
        boolean opaque =
            member.node().type().isRelation() ? !understood : !named.contains(edge.from());
        follow(edge, member, opaque && edge.kind() != EdgeKind.OVER);
      }
    }
  }

  private void follow(Edge edge, Member reader, boolean everyColumn) {
    Address from = Address.of(edge.from());
    if (edge.kind().carriesData()) {
      want(
          everyColumn && !from.isColumn() ? new Address(from.node(), Address.ANY_COLUMN) : from,
          reader);
    }
  }

  private void want(Address address, Member reader) {
    readers.computeIfAbsent(address.node(), id -> new HashSet<>()).add(reader.node().id());
    wanted.add(new Need(address, reader));
  }

  /** Nearest first. */
  public Collection<Member> members() {
    return members.values();
  }

  public @Nullable Member member(String id) {
    return members.get(id);
  }

  /** The ids of the members that read a node. */
  public Set<String> readers(String id) {
    return readers.getOrDefault(id, Set.of());
  }

  /** The node, and all in the closure that is made from it. */
  public Set<String> below(String id) {
    return Walk.reach(List.of(id), node -> readers(node).stream());
  }
}
