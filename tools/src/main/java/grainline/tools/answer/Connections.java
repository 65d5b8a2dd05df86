package grainline.tools.answer;

import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.documents.store.Library;
import grainline.documents.store.Link;
import grainline.documents.store.Mention;
import grainline.documents.store.Uris;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.tools.frame.Text;
import grainline.workspace.library.DocumentSession;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a place in the library, or a node that documents name, is tied to the rest. Each list may be
 * cut, and has its true total.
 *
 * @param links where its links lead
 * @param linkedFrom the places outside it that link to it
 * @param mentions the tables, columns and metrics that it names
 * @param values the key values that it names, each with its column
 * @param documentedIn for a table, column or metric, the places that name it
 */
public record Connections(
    Connections.Ties links,
    Connections.Ties linkedFrom,
    Connections.Ties mentions,
    Connections.Ties values,
    Connections.Ties documentedIn) {
  private static final Ties NONE = new Ties(List.of(), 0);

  /** The first ties of a kind, and how many there are. */
  public record Ties(List<Tie> items, int total) {}

  /**
   * The far end of a tie, and the line that makes it.
   *
   * @param note the state of a link that does not end in the library, or a mention's strength
   */
  public record Tie(String id, String name, String note, String file, int line) {}

  /** The ties of a document, section or term, with those of all inside it. */
  public static Connections ofPlace(DocumentSession session, String uri, int limit) {
    Library library = session.library();
    List<Link> incoming =
        library.linksTo(uri).stream().filter(link -> !Uris.isWithin(link.from(), uri)).toList();
    return new Connections(
        ties(
            library.linksFrom(uri),
            Link::written,
            limit,
            link ->
                tie(
                    link.isInside() || link.state() == Link.State.FILE ? link.to() : link.written(),
                    link.label(),
                    link.state() == Link.State.RESOLVED ? "" : link.state().label(),
                    link.location())),
        ties(
            incoming,
            Link::from,
            limit,
            link -> tie(link.from(), session.title(link.from()), "", link.location())),
        ties(
            library.mentionsIn(uri),
            Mention::node,
            limit,
            m -> tie(m.node(), name(session, m.node()), m.strength().label(), m.location())),
        ties(
            library.valuesIn(uri).stream()
                .filter(m -> session.index().graph().node(m.node()).isPresent())
                .toList(),
            m -> m.text() + " " + m.node(),
            limit,
            m -> tie(m.node(), m.text(), name(session, m.node()), m.location())),
        NONE);
  }

  /** The places that name a node or its columns, the surest first, or null if none does. */
  public static @Nullable Connections ofNode(DocumentSession session, Node node, int limit) {
    List<Mention> mentions = new ArrayList<>(session.library().mentionsOf(node.id()));
    mentions.sort(Comparator.comparing(Mention::strength));
    if (node.type() != NodeType.COLUMN) {
      for (Link link : session.library().linksToFile(node.location().file())) {
        mentions.add(
            new Mention(link.from(), link.location(), node.id(), link.label(), Strength.DECLARED));
      }
    }
    Ties ties =
        ties(
            mentions,
            Mention::uri,
            limit,
            m -> tie(m.uri(), session.title(m.uri()), m.strength().label(), m.location()));
    return mentions.isEmpty() ? null : new Connections(NONE, NONE, NONE, NONE, ties);
  }

  /** The name of a node that a document mentions. */
  public static String name(DocumentSession session, String id) {
    return session.index().graph().node(id).map(Labels::label).orElse(id);
  }

  private static Tie tie(String id, String name, String note, Location at) {
    return new Tie(id, name, note, at.file(), at.line());
  }

  private static <T> Ties ties(
      List<T> all, Function<T, String> key, int limit, Function<T, Tie> tie) {
    Map<String, T> first = new LinkedHashMap<>();
    all.forEach(item -> first.putIfAbsent(key.apply(item), item));
    return new Ties(
        Phrases.first(List.copyOf(first.values()), limit).stream().map(tie).toList(), first.size());
  }

  public void print(Text out) {
    print("Links to", links, true, out);
    print("Linked from", linkedFrom, true, out);
    print("Names in the data", mentions, false, out);
    print("Key values", values, false, out);
    print("Documented in", documentedIn, true, out);
  }

  private static void print(String title, Ties ties, boolean withId, Text out) {
    if (ties.total() > 0) {
      Print.heading(title + " (" + Phrases.number(ties.total()) + ")", out);
    }
    for (Tie tie : ties.items()) {
      Print.place(tie.file(), tie.line(), out).add(Text.Style.NAME, Phrases.brief(tie.name(), 120));
      out.add(withId ? (tie.name().isEmpty() ? "" : "  ") + Phrases.brief(tie.id(), 400) : "");
      out.add(Text.Style.DIM, tie.note().isEmpty() ? "" : " (" + tie.note() + ")").line();
    }
    Print.cut(ties.items().size(), ties.total(), out);
  }
}
