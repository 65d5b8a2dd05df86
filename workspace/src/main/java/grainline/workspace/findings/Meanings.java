package grainline.workspace.findings;

import grainline.code.link.Program;
import grainline.compiler.Understanding;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.documents.store.Library;
import grainline.documents.store.Uris;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import grainline.workspace.Context;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.symbols.Codebase;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What nodes mean, as a set of short hashes: one for the rows and one for each column, each over
 * the meanings upstream. A meaning still holds while all its hashes are there, so new columns and
 * rewrites that are proved equivalent leave it alone. Needs a deep stack.
 */
final class Meanings implements Inputs {
  private static final int WIDTH = 6;

  private final Index index;
  private final Snapshot files;
  private final Context context;
  private final Fingerprint.Reliance reliance;
  private final Fingerprint.Typing typing;
  private final Map<String, Fingerprint> known = new HashMap<>();

  Meanings(
      Index index,
      Snapshot files,
      Context context,
      Fingerprint.Reliance reliance,
      Fingerprint.Typing typing) {
    this.index = index;
    this.files = files;
    this.context = context;
    this.reliance = reliance;
    this.typing = typing;
  }

  /** The hashes of these nodes and columns, written one after another. */
  String of(List<String> ids) {
    return String.join("", parts(ids));
  }

  boolean holds(String meaning, List<String> ids) {
    Set<String> now = parts(ids);
    for (int start = 0; start < meaning.length(); start += WIDTH) {
      if (!now.contains(meaning.substring(start, Math.min(meaning.length(), start + WIDTH)))) {
        return false;
      }
    }
    return !meaning.isEmpty();
  }

  private Set<String> parts(List<String> ids) {
    Set<String> parts = new TreeSet<>();
    Set<String> seen = new HashSet<>();
    ids.forEach(id -> collect(id, seen, parts));
    return parts;
  }

  private static String part(String... pieces) {
    return Base64.getUrlEncoder()
        .encodeToString(HexFormat.of().parseHex(Digest.of(pieces)))
        .substring(0, WIDTH);
  }

  private void collect(String id, Set<String> seen, Set<String> parts) {
    if (DocumentSession.isUri(id)) {
      parts.add(
          part(
              id,
              DocumentSession.ask(context, index, false, session -> words(session.library(), id))));
      return;
    }
    if (id.startsWith(Program.SCHEME)) {
      try (Codebase code = new Codebase(context, index)) {
        parts.add(part(id, code.meant(id).map(this::source).orElse("")));
      }
      return;
    }
    Address address = Address.of(id);
    Node node = index.graph().node(address.node()).orElse(null);
    if (node == null || !seen.add(id)) {
      return;
    }
    if (index.outline(node.id()).isPresent()) {
      Fingerprint print = fingerprint(node.id());
      parts.add(part(print.rows()));
      if (address.isColumn()) {
        parts.add(
            part(print.rows(), address.column(), column(index.table(node.id()), address.column())));
      } else {
        print.columns().forEach((name, hash) -> parts.add(part(print.rows(), name, hash)));
      }
      return;
    }
    List<Edge> inputs =
        index.graph().edgesInto(node.id()).stream()
            .filter(edge -> edge.kind().carriesMeaning())
            .toList();
    String definition = node.definition();
    parts.add(part(node.id(), definition.isEmpty() && inputs.isEmpty() ? text(node) : definition));
    for (Edge edge : inputs) {
      boolean namesColumns =
          inputs.stream()
              .anyMatch(
                  other ->
                      Address.of(other.from()).isColumn()
                          && Address.of(other.from()).node().equals(edge.from()));
      if (edge.kind() == EdgeKind.OVER && index.outline(edge.from()).isPresent()) {
        parts.add(part(fingerprint(edge.from()).rows()));
      } else if (!namesColumns) {
        collect(edge.from(), seen, parts);
      }
    }
  }

  private String source(CodeSymbol symbol) {
    return index
        .files()
        .text(symbol.file())
        .lines()
        .limit(symbol.lastLine())
        .skip(Math.max(0, symbol.line() - 1))
        .map(String::strip)
        .collect(Collectors.joining(" "));
  }

  /** What a document or a section says, however its lines are wrapped. */
  private static String words(Library library, String uri) {
    return Stream.concat(library.place(uri).stream(), library.parts(Uris.document(uri)).stream())
        .filter(place -> Uris.isWithin(place.uri(), uri))
        .distinct()
        .map(place -> place.name() + " " + library.body(place.key()))
        .collect(Collectors.joining(" "))
        .replaceAll("\\s+", " ")
        .strip();
  }

  /** The text of a node's file, for what has no other definition. */
  private String text(Node node) {
    try {
      String file = node.location().file();
      return files.exists(file) ? files.text(file).replaceAll("\\s+", " ").strip() : "";
    } catch (UncheckedIOException e) {
      return "unreadable";
    }
  }

  private Fingerprint fingerprint(String id) {
    Fingerprint print = known.get(id);
    if (print == null) {
      // What an incremental model, or a cycle, reads of itself.
      known.put(id, new Fingerprint(id, Map.of()));
      print = index.outline(id).map(this::compute).orElseGet(() -> new Fingerprint(id, Map.of()));
      known.put(id, print);
    }
    return print;
  }

  private Fingerprint compute(Outline outline) {
    Node node = index.names().node(outline.relation().id());
    Digest rows = new Digest();
    Map<String, String> columns = new TreeMap<>();
    List<StoredQuery> queries = index.queries(node.id());
    for (StoredQuery query : queries) {
      if (query.analysis() != null) {
        Fingerprint print =
            Fingerprint.of(
                SqlAnalyzer.bind(query.query().sql(), outline.dialect(), index.catalog(outline)),
                this,
                reliance,
                typing);
        rows.add(print.rows());
        print.columns().forEach((name, hash) -> columns.merge(name, hash, String::concat));
      }
    }
    boolean given =
        node.type() != NodeType.MODEL && node.type() != NodeType.SEED && queries.isEmpty();
    if (queries.isEmpty() || outline.understanding() != Understanding.ANALYZED) {
      rows.add(given ? node.id() : text(node));
      for (Edge edge : index.graph().dependencies(node.id())) {
        if (edge.kind() == EdgeKind.READS) {
          Fingerprint parent = fingerprint(edge.from());
          rows.add(parent.rows()).add(new TreeMap<>(parent.columns()).toString());
        }
      }
    }
    return new Fingerprint(rows.finish(), columns);
  }

  @Override
  public String rows(Table table) {
    return fingerprint(table.id()).rows();
  }

  @Override
  public String column(Table table, String name) {
    Map<String, String> columns = fingerprint(table.id()).columns();
    return columns.getOrDefault(name, columns.getOrDefault(Address.ANY_COLUMN, "") + " " + name);
  }

  @Override
  public @Nullable BoundQuery inlined(Table table, List<String> read) {
    return null;
  }
}
