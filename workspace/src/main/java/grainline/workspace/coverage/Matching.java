package grainline.workspace.coverage;

import grainline.core.UsageException;
import grainline.documents.index.KeyValues;
import grainline.documents.store.Mention;
import grainline.documents.store.Uris;
import grainline.graph.Node;
import grainline.warehouse.profile.Personal;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.warehouse.ColumnValues;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A column's values, and the places that name them.
 *
 * @param mentions in the order of the documents' paths
 */
public record Matching(Node column, ColumnValues.Counts counts, List<Mention> mentions) {
  /** Reads the column, looks for each value in every document, and stores the links. */
  public static Matching of(
      Node column, ColumnValues warehouse, DocumentSession session, Context context) {
    if (!session.library().hasDocuments(Uris.LIBRARY)) {
      throw new UsageException(
          "This workspace has no documents to compare the data with. Put them in a folder of it.");
    }
    ColumnValues.Counts counts = warehouse.count(column);
    Map<String, Set<String>> values = Map.of(column.id(), counts.rows().keySet());
    Map<Mention, Long> found = KeyValues.find(session.library(), values, 0);
    boolean personal =
        counts.personal() || found.keySet().stream().map(Mention::text).anyMatch(Personal::isIn);
    Set<Mention> kept = personal ? Set.of() : found.keySet();
    if (!kept.equals(new HashSet<>(session.library().valuesOf(column.id())))) {
      store(personal ? Map.of(column.id(), Set.of()) : values, context);
    }
    return new Matching(
        column,
        counts,
        found.keySet().stream().sorted(Comparator.comparing(m -> m.location().file())).toList());
  }

  /** Links documents to the codes in a local warehouse's key columns. Gives a note if it cannot. */
  public static Optional<String> linkKeys(DocumentSession session, Context context) {
    if (!session.library().hasDocuments(Uris.LIBRARY)) {
      return Optional.empty();
    }
    try {
      Map<String, Set<String>> codes = new TreeMap<>();
      ColumnValues.with(
          context,
          session.index(),
          Caller.PERSON,
          warehouse -> {
            for (Node column : warehouse.keyColumns()) {
              codes.put(
                  column.id(),
                  warehouse.count(column).rows().keySet().stream()
                      .filter(value -> Shapes.isCode(value) && !Personal.isIn(value))
                      .collect(Collectors.toSet()));
            }
            return codes;
          });
      codes.values().removeIf(Set::isEmpty);
      store(codes, context);
      return Optional.empty();
    } catch (UsageException e) {
      return Optional.of("Documents were not linked to key values: " + e.getMessage());
    }
  }

  /** Places are looked for again under the write lock, since their keys may have changed. */
  private static void store(Map<String, Set<String>> values, Context context) {
    DocumentSession.store(context)
        .write(
            writer -> {
              KeyValues.store(writer, values.keySet(), KeyValues.find(writer.library(), values, 0));
              return values;
            });
  }

  /** The values that each document names, by its URI. */
  public Map<String, Set<String>> byDocument() {
    Map<String, Set<String>> values = new TreeMap<>();
    mentions.forEach(
        m -> values.computeIfAbsent(Uris.document(m.uri()), uri -> new TreeSet<>()).add(m.text()));
    return values;
  }

  /** How many rows hold one of these values. */
  public long rows(Collection<String> values) {
    return values.stream().mapToLong(value -> counts.rows().getOrDefault(value, 0L)).sum();
  }
}
