package grainline.workspace.lookup;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.query.Flow;
import grainline.graph.query.NearMisses;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.search.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Turns the name in a request into one node, or into an error that says what to ask instead. */
public final class Lookup {
  private static final int CANDIDATES = 12;

  private static final Set<Code> HIDING_NOTHING =
      Set.of(
          Code.CONTRADICTED_BY_DATA,
          Code.DUPLICATE_KEY,
          Code.RUNS_NOT_KEPT,
          Code.MISSING_PACKAGE,
          Code.UNKNOWN_TARGET,
          Code.GUESSED_ADAPTER,
          Code.UNKNOWN_ADAPTER);

  private Lookup() {}

  public static Node node(Index index, String name) {
    List<Node> found = index.names().resolve(name);
    if (found.size() == 1) {
      return found.getFirst();
    }
    if (found.isEmpty()) {
      List<String> near = suggest(index, name);
      int unread = unread(index).size();
      throw new UsageException(
          "Nothing is called '"
              + Phrases.brief(name, 200)
              + "'. "
              + (near.isEmpty() ? "Try `search`." : "Did you mean " + String.join(", ", near) + "?")
              + (unread == 0 ? "" : "\nNot every file was understood; `status` says which."));
    }
    StringBuilder message =
        new StringBuilder("'" + name + "' could mean " + found.size() + " things. Use one of:");
    for (Node node : Phrases.first(found, CANDIDATES)) {
      message.append("\n  ").append(node.id()).append("  ").append(node.location());
    }
    if (found.size() > CANDIDATES) {
      message.append("\n  and ").append(found.size() - CANDIDATES).append(" more; try `search`");
    }
    throw new UsageException(message.toString());
  }

  /** The model, table or other relation with this name. */
  public static Outline relation(Index index, String name) {
    Node node = node(index, name);
    return index
        .outline(node.id())
        .orElseThrow(
            () ->
                new UsageException(
                    "%s is not a model or a table: its type is %s."
                        .formatted(node.name(), node.type().label())));
  }

  /** What an answer about this node has to own up to, beside the gaps that it crosses. */
  public static List<String> caveats(Index index, Node node) {
    List<String> notes = new ArrayList<>();
    Address address = Address.of(node.id());
    if (index.graph().node(node.id()).isEmpty()) {
      List<String> inUse = new Flow(index.graph()).columnsInUse(address.node());
      if (!inUse.contains(address.column())) {
        Set<String> known = new TreeSet<>(inUse);
        index.table(address.node()).columns().forEach(column -> known.add(column.name()));
        List<String> near = NearMisses.of(address.column(), known, 3);
        notes.add(
            "Nothing lists or names "
                + Labels.label(node)
                + ", so it may not exist; the columns of "
                + index.names().node(address.node()).name()
                + " are not all known."
                + (near.isEmpty() ? "" : " Did you mean " + String.join(", ", near) + "?"));
      }
    }
    return notes;
  }

  /** The problems that may have kept something out of the graph. */
  private static List<Diagnostic> unread(Index index) {
    return index.graph().problems("").stream()
        .filter(p -> !HIDING_NOTHING.contains(p.code()))
        .toList();
  }

  /** The ways in which readers may be missing from the graph altogether. */
  public static List<String> blindSpots(Index index) {
    List<String> notes = new ArrayList<>();
    List<String> blind = index.overview().blind();
    if (!blind.isEmpty()) {
      List<String> names =
          Phrases.first(blind, 3).stream().map(id -> index.names().node(id).name()).toList();
      notes.add("Could not tell which tables these read: " + Phrases.some(names, 3, blind.size()));
    }
    List<String> files = unread(index).stream().map(p -> p.location().file()).distinct().toList();
    if (!files.isEmpty()) {
      notes.add("`status` lists problems in " + Phrases.some(files, 2) + ", which may hide more.");
    }
    return notes;
  }

  /** The names that may have been meant by one that matches nothing. */
  public static List<String> suggest(Index index, String name) {
    Search search = new Search(index.graph());
    return index
        .names()
        .suggest(name, (words, wanted, limit) -> search.first(words, wanted, limit).ids());
  }
}
