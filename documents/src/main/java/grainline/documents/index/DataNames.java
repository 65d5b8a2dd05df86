package grainline.documents.index;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.documents.store.Library;
import grainline.documents.store.LibraryWriter;
import grainline.documents.store.Mention;
import grainline.documents.store.Page;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.query.Names;
import grainline.graph.store.Graph;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Links the names in documents to the tables, columns and metrics that they mean. */
final class DataNames {
  /** A name that could mean more things than this says too little to link. */
  private static final int MAX_MEANINGS = 4;

  private static final Set<NodeType> NEVER =
      Set.of(NodeType.TEST, NodeType.PROJECT, NodeType.GROUP);

  private final Graph graph;
  private final Names names;
  private final Map<String, List<Node>> meanings = new HashMap<>();
  private final Map<String, Map<String, List<Node>>> byTable = new HashMap<>();
  private @Nullable Map<String, List<Node>> byDescription;

  DataNames(Graph graph) {
    this.graph = graph;
    this.names = new Names(graph, id -> false);
  }

  /** Links the places whose key is at least this one. */
  void link(LibraryWriter writer, long firstKey) {
    Map<Long, List<Library.Named>> byDocument =
        writer.library().names(firstKey).stream()
            .collect(
                Collectors.groupingBy(
                    Library.Named::document, LinkedHashMap::new, Collectors.toList()));
    for (List<Library.Named> document : byDocument.values()) {
      Map<Long, Set<String>> tables = new HashMap<>();
      for (Library.Named named : document) {
        List<Node> meant = meanings(named.name());
        if (named.name().naming() == Page.Naming.IDENTIFIER && !isBareColumn(named.name(), meant)) {
          for (Node node : meant) {
            tables
                .computeIfAbsent(named.place(), key -> new HashSet<>())
                .add(Address.of(node.id()).node());
          }
        }
      }
      Set<String> anywhere =
          tables.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
      Set<String> seen = new HashSet<>();
      for (Library.Named named : document) {
        Page.Name name = named.name();
        List<Node> all = meanings(name);
        List<Node> chosen =
            choose(name, all, tables.getOrDefault(named.place(), Set.of()), anywhere);
        boolean described = name.naming() == Page.Naming.DESCRIPTION;
        boolean sure =
            described
                || (all.size() == 1
                    && name.naming() == Page.Naming.IDENTIFIER
                    && !isBareColumn(name, all)
                    && !isPlain(name.text()));
        for (Node node : chosen) {
          if (seen.add(named.place() + " " + node.id())) {
            writer.mention(
                named.place(),
                new Mention(
                    named.uri(),
                    new Location(named.file(), name.line()),
                    node.id(),
                    described ? "docs block" : name.text(),
                    sure ? Strength.DECLARED : Strength.ASSUMED));
          }
        }
      }
    }
  }

  /** Whether any name in a library has one of these folded texts at its start or its end. */
  static boolean usesAny(Library library, Set<String> texts) {
    return library.names(0).stream().anyMatch(named -> usesAny(named.name(), texts));
  }

  private static boolean usesAny(Page.Name name, Set<String> texts) {
    if (texts.contains(Words.fold(name.text().strip()))) {
      return true;
    }
    if (name.naming() == Page.Naming.DESCRIPTION) {
      return false;
    }
    String bare = Words.fold(Names.bare(name.text()));
    for (int at = 0; at < bare.length(); at++) {
      if ((bare.charAt(at) == '.' || bare.charAt(at) == '#')
          && (texts.contains(bare.substring(0, at)) || texts.contains(bare.substring(at + 1)))) {
        return true;
      }
    }
    return texts.contains(bare);
  }

  private static boolean isBareColumn(Page.Name name, List<Node> meant) {
    return !name.text().contains(".")
        && !meant.isEmpty()
        && meant.getFirst().type() == NodeType.COLUMN;
  }

  /**
   * A column without its table is that of a table which its section names, or else its document.
   */
  private List<Node> choose(Page.Name name, List<Node> all, Set<String> near, Set<String> far) {
    if (name.naming() == Page.Naming.DESCRIPTION) {
      return all;
    }
    boolean bare = isBareColumn(name, all);
    Set<String> tables = near.isEmpty() ? far : near;
    List<Node> own = bare ? inTables(name.text(), all, tables) : List.of();
    if (!own.isEmpty()) {
      return own.size() > MAX_MEANINGS ? List.of() : own;
    }
    boolean commonWord =
        name.naming() == Page.Naming.IDENTIFIER && isPlain(name.text()) && (bare || all.size() > 1);
    return commonWord || all.size() > MAX_MEANINGS ? List.of() : all;
  }

  /** Thousands of tables may have a column of one name, and a document may name it many times. */
  private List<Node> inTables(String name, List<Node> all, Set<String> tables) {
    Map<String, List<Node>> held =
        byTable.computeIfAbsent(
            name,
            key -> all.stream().collect(Collectors.groupingBy(n -> Address.of(n.id()).node())));
    List<Node> own = new ArrayList<>();
    new TreeSet<>(tables).forEach(table -> own.addAll(held.getOrDefault(table, List.of())));
    return own;
  }

  /** Whether a name is one word, which a text may use in any other sense. */
  private static boolean isPlain(String name) {
    return !name.contains("_") && !name.contains(".");
  }

  private List<Node> meanings(Page.Name name) {
    if (name.naming() != Page.Naming.DESCRIPTION) {
      return meanings.computeIfAbsent(name.text(), this::lookUp);
    }
    if (byDescription == null) {
      byDescription =
          graph.described().stream()
              .collect(Collectors.groupingBy(node -> node.description().strip()));
    }
    return byDescription.getOrDefault(name.text(), List.of());
  }

  private List<Node> lookUp(String text) {
    List<Node> found = names.resolve(text);
    int dot = text.lastIndexOf('.');
    if (found.isEmpty() && dot > 0 && (text.endsWith(".sql") || text.lastIndexOf('_', dot) > 0)) {
      // A model's file, or a column that the table is not known to have.
      found =
          names.resolve(text.substring(0, dot)).stream()
              .filter(node -> node.type().isRelation())
              .toList();
    }
    return found.stream()
        .filter(node -> !NEVER.contains(node.type()))
        .filter(node -> !isPlain(text) || isPlainlyNamed(node))
        .toList();
  }

  /** Few who write a plain word in code mean a macro, or a table that nothing defines. */
  private static boolean isPlainlyNamed(Node node) {
    return node.type() != NodeType.MACRO && !node.isUndefined() && !node.isInstalled();
  }
}
