package grainline.agent.enrich;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.workspace.Context;
import grainline.workspace.domains.Domains;
import grainline.workspace.generated.Blank;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Selection;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Gathers the blanks of a workspace: domains, then models with their columns, then code. */
record Blanks(Context context, Index index) {
  private static final Set<NodeType> TABLES =
      Set.of(
          NodeType.MODEL,
          NodeType.SNAPSHOT,
          NodeType.SEED,
          NodeType.SOURCE,
          NodeType.TABLE,
          NodeType.VIEW);

  List<Blank> all() {
    List<Blank> blanks = new ArrayList<>(domains());
    blanks.addAll(of(index.relations()));
    try (Codebase code = new Codebase(context, index)) {
      for (String file : code.exists() ? code.graph().files() : List.<String>of()) {
        code.graph().in(file).forEach(symbol -> blanks.addAll(Blank.of(symbol, index)));
      }
    }
    return blanks;
  }

  List<Blank> selected(String selection) {
    return of(Selection.of(index, selection));
  }

  private List<Blank> of(List<Node> tables) {
    return tables.stream()
        .filter(node -> TABLES.contains(node.type()) && !node.isInstalled() && !node.isUndefined())
        .flatMap(node -> Blank.of(node, index).stream())
        .toList();
  }

  private List<Blank> domains() {
    return Domains.of(context, index).all().stream()
        .flatMap(domain -> domain.blank().stream())
        .toList();
  }

  /** The blanks of a domain, a symbol or a column; for a table, with those of its columns. */
  List<Blank> named(String name) {
    if (name.startsWith("domain:")) {
      return Domains.of(context, index).all().stream()
          .filter(domain -> domain.id().equalsIgnoreCase(name))
          .findFirst()
          .orElseThrow(
              () ->
                  new UsageException(
                      "There is no "
                          + Phrases.brief(name, 80)
                          + ". `grainline domains` lists them."))
          .blank()
          .stream()
          .toList();
    }
    try (Codebase code = new Codebase(context, index)) {
      return code.meant(name)
          .map(symbol -> Blank.of(symbol, index))
          .orElseGet(
              () -> {
                Address address = Address.of(code.node(name).id());
                return of(List.of(index.names().node(address.node()))).stream()
                    .filter(blank -> !address.isColumn() || blank.id().equals(address.id()))
                    .toList();
              });
    }
  }
}
