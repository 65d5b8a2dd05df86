package grainline.tools.check;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.documents.store.Library;
import grainline.documents.store.Mention;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.graph.Node;
import grainline.graph.store.Words;
import grainline.tools.answer.Connections;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A place in a document that describes something which a change alters, and so may be out of date.
 *
 * @param names what it names: a table that is edited or has a finding, a metric or dashboard that
 *     is affected, and a column if its values do or it is gone
 */
public record Describing(
    String uri, String title, String file, int line, List<String> names, List<String> owners) {
  /**
   * In the order of the documents' paths. A workspace without documents is not indexed for this.
   * {@code flagged} has the ids of the nodes with findings.
   */
  static List<Describing> of(Comparison comparison, Set<String> flagged, Context context) {
    List<Change> changes =
        comparison.changes().stream()
            .filter(change -> comparison.base.node(change.id()) != null)
            .filter(change -> change.isAffected() || comparison.head.node(change.id()) == null)
            .toList();
    return changes.isEmpty() || !DocumentSession.hasDocuments(context)
        ? List.of()
        : DocumentSession.ask(context, session -> of(changes, flagged, comparison, session));
  }

  private static List<Describing> of(
      List<Change> changes, Set<String> flagged, Comparison comparison, DocumentSession session) {
    List<Mention> mentions = new ArrayList<>();
    Map<String, String> gone = new HashMap<>();
    for (Change change : changes) {
      Node node = Objects.requireNonNull(comparison.base.node(change.id()));
      boolean removed = comparison.head.node(change.id()) == null;
      for (Mention mention : session.library().mentionsOf(change.id())) {
        Address address = Address.of(mention.node());
        // Other rows upstream seldom make the description of a table or of a column wrong.
        boolean outdated =
            address.isColumn()
                ? change.total().changed().contains(address.column())
                    || change.total().removed().contains(address.column())
                : change.isEdit() || flagged.contains(change.id()) || !node.type().isRelation();
        if (removed || outdated) {
          mentions.add(
              named(mention.uri(), mention.location(), Connections.name(session, mention.node())));
        }
      }
      if (removed) {
        gone.put(Words.fold(node.name()), node.name());
      }
      for (String column : change.total().removed()) {
        String name = node.name() + "." + column;
        gone.put(Words.fold(name), name);
        if (column.contains("_") && session.index().graph().named(column).isEmpty()) {
          gone.putIfAbsent(Words.fold(column), name);
        }
      }
    }
    // What is gone has no node for a mention to end in, but documents still spell its name.
    for (Library.Named named :
        gone.isEmpty() ? List.<Library.Named>of() : session.library().names(0)) {
      List<String> parts = List.of(named.name().text().split("\\.", -1));
      Stream.concat(
              IntStream.range(0, parts.size())
                  .mapToObj(i -> String.join(".", parts.subList(i, parts.size()))),
              parts.stream())
          .map(gone::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(
              name ->
                  mentions.add(
                      named(named.uri(), new Location(named.file(), named.name().line()), name)));
    }
    return mentions.stream()
        .sorted(
            Comparator.comparing((Mention m) -> m.location().file())
                .thenComparingInt(m -> m.location().line()))
        .collect(Collectors.groupingBy(Mention::uri, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(place -> of(place, session))
        .toList();
  }

  private static Mention named(String uri, Location at, String name) {
    return new Mention(uri, at, "", name, Strength.DECLARED);
  }

  private static Describing of(List<Mention> place, DocumentSession session) {
    Mention first = place.getFirst();
    Place document = session.library().place(Uris.document(first.uri())).orElseThrow();
    return new Describing(
        first.uri(),
        session.title(first.uri()),
        first.location().file(),
        first.location().line(),
        place.stream().map(Mention::text).distinct().toList(),
        session.owners(document).stream().map(Owner::name).toList());
  }

  /** What it names and whose it is, in words. */
  String sentence() {
    return title
        + " describes "
        + Phrases.some(names, 3)
        + (owners.isEmpty() ? "" : " (" + Phrases.some(owners, 2) + ")");
  }

  static void print(List<Describing> shown, int total, Text out) {
    if (total > 0) {
      out.line().add(Text.Style.STRONG, "Documents to review").line();
      shown.forEach(place -> Print.place(place.file(), place.line(), out).line(place.sentence()));
      Print.cut(shown.size(), total, out);
    }
  }
}
