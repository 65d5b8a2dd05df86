package grainline.workspace.symbols;

import grainline.code.link.Program;
import grainline.compiler.config.CodeOwners;
import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.workspace.Context;
import grainline.workspace.code.CodeGraph;
import grainline.workspace.code.CodeStore;
import grainline.workspace.code.CodeSummary;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The code graph of the working tree, open for one question. It is refreshed only if it is asked.
 */
public final class Codebase implements AutoCloseable {
  private static final int CANDIDATES = 12;

  private final Context context;
  private final Index index;
  public final Snapshot files;
  final CodeStore store;
  private final Map<Long, Optional<CodeSymbol>> symbols = new HashMap<>();
  private @Nullable CodeGraph graph;
  private @Nullable CodeOwners codeOwners;

  public Codebase(Context context, Index index) {
    this.context = context;
    this.index = index;
    Snapshot visible = DocumentSession.visible(context, index);
    files = visible;
    store =
        context.ofFiles(
            index,
            "code",
            CodeStore.class,
            () -> new CodeStore(context.indexed(), context.workspace(), visible));
  }

  DataLines dataLines() {
    return new DataLines(context, index);
  }

  /** Whether there is code to ask about. Only the working tree's is kept. */
  public boolean exists() {
    return store.hasCode() && !index.isPast();
  }

  public CodeGraph graph() {
    if (graph == null) {
      graph = store.open(index, context.progress());
    }
    return graph;
  }

  /** What it was made from, or null if there is no code. */
  public @Nullable CodeSummary summary() {
    return exists() ? graph().summary() : null;
  }

  /** Throws the stored graph away. */
  public void discard() {
    close();
    store.delete();
  }

  public Optional<CodeSymbol> symbol(long key) {
    return symbols.computeIfAbsent(key, graph()::symbol);
  }

  public List<Owner> owners(String file) {
    if (codeOwners == null) {
      codeOwners = context.indexed().codeOwners(index.files());
    }
    return codeOwners.of(file);
  }

  public static Item item(CodeSymbol symbol) {
    return new Item(symbol.id(), symbol.qualified(), symbol.kind(), symbol.file(), symbol.line());
  }

  /** The symbol that a name means, unless the data graph has something of that name. */
  public Optional<CodeSymbol> meant(String written) {
    String name = written.strip();
    if (!exists()
        || DocumentSession.isUri(name)
        || (!name.startsWith(Program.SCHEME) && !index.names().resolve(name).isEmpty())) {
      return Optional.empty();
    }
    List<CodeSymbol> found = resolve(name);
    if (found.size() > 1) {
      throw new UsageException(
          "'"
              + name
              + "' could mean "
              + found.size()
              + " things. Use one of:"
              + Phrases.first(found, CANDIDATES).stream()
                  .map(each -> "\n  " + each.id() + "  " + each.file() + ":" + each.line())
                  .collect(Collectors.joining())
              + (found.size() > CANDIDATES
                  ? "\n  and " + (found.size() - CANDIDATES) + " more; try `search`"
                  : ""));
    }
    return found.stream().findFirst();
  }

  /**
   * The node of the data graph that a name means. If there is none, the error offers symbols too.
   */
  public Node node(String name) {
    try {
      return Lookup.node(index, name);
    } catch (UsageException e) {
      List<String> near =
          exists() && index.names().resolve(name).isEmpty()
              ? new CodeSearch(this)
                  .nearest(parts(name).getLast()).stream()
                      .limit(4)
                      .map(CodeSymbol::qualified)
                      .toList()
              : List.of();
      throw near.isEmpty()
          ? e
          : new UsageException(
              e.getMessage() + "\nIn code, did you mean " + String.join(", ", near) + "?");
    }
  }

  static List<String> parts(String name) {
    return List.of(
        name.replaceFirst("^" + Program.SCHEME + "(?!:)", "")
            .replaceFirst("\\(\\)$", "")
            .split("::|[./#]", -1));
  }

  private List<CodeSymbol> resolve(String name) {
    Optional<CodeSymbol> exact =
        symbol(Program.key(name))
            .or(() -> graph().in(name.replaceFirst("^(file:|\\./)", "")).stream().findFirst());
    if (exact.isPresent()) {
      return List.of(exact.get());
    }
    List<String> wanted = parts(name);
    Map<CodeSymbol, Integer> distances = new LinkedHashMap<>();
    for (CodeSymbol symbol :
        Stream.of("", "!")
            .flatMap(mark -> graph().named(wanted.getLast() + mark).stream())
            .toList()) {
      int distance = distance(wanted, parts(symbol.qualified().replace("!", "")), 0);
      for (String alias : graph().aliases(symbol.key())) {
        distance = Math.min(distance, distance(wanted, parts(alias), 1));
      }
      // A type is meant before the module or the field that is named after it.
      boolean minor =
          symbol.kind() == NodeType.MODULE
              || symbol.kind() == NodeType.PROPERTY
              || symbol.kind() == NodeType.VARIANT;
      distances.put(
          symbol, distance == Integer.MAX_VALUE ? distance : 2 * distance + (minor ? 1 : 0));
    }
    int nearest =
        distances.values().stream().min(Comparator.naturalOrder()).orElse(Integer.MAX_VALUE);
    return distances.keySet().stream()
        .filter(
            symbol -> nearest < Integer.MAX_VALUE && Objects.equals(distances.get(symbol), nearest))
        .toList();
  }

  /**
   * The whole name is nearest, then its end, then some of its parts in order; each in its own case
   * first.
   */
  private static int distance(List<String> wanted, List<String> name, int alias) {
    int matched = 0;
    for (String part : name.subList(0, name.size() - 1)) {
      matched += matched < wanted.size() - 1 && part.equalsIgnoreCase(wanted.get(matched)) ? 1 : 0;
    }
    if (matched < wanted.size() - 1 || !name.getLast().equalsIgnoreCase(wanted.getLast())) {
      return Integer.MAX_VALUE;
    }
    boolean ends =
        String.join(" ", name.subList(name.size() - wanted.size(), name.size()))
            .equalsIgnoreCase(String.join(" ", wanted));
    return (name.getLast().equals(wanted.getLast()) ? 0 : 8)
        + (name.size() == wanted.size() && wanted.size() > 1 ? 0 : ends ? 2 : 4)
        + alias;
  }

  /** Makes an index answer from the code graph as it is now, even after that is refreshed. */
  public static void holdIn(Context context, Index index) {
    CodeStore.holdIn(index, context.indexed());
  }

  @Override
  public void close() {
    if (graph != null) {
      graph.close();
      graph = null;
    }
  }
}
