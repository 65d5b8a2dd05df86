package grainline.documents.read;

import grainline.documents.store.Page;
import grainline.documents.store.Prose;
import grainline.documents.store.Uris;
import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Cuts a draft at its headings, and gives each part its URI. */
final class Sections {
  private static final int LONGEST_NAME = 300;

  private final String uri;
  private final List<Open> parts = new ArrayList<>();
  private final Map<String, Integer> taken = new HashMap<>();

  private record Open(
      String uri, Draft.Heading heading, int parent, int line, List<Draft.Line> lines) {}

  private Sections(String uri) {
    this.uri = uri;
  }

  /** {@code path} is the document's file; for a ticket, the export with the ticket's key added. */
  static Page of(Draft draft, String path) {
    lowerAnchors(draft);
    takeTitle(draft);
    String name = path.substring(path.lastIndexOf('/') + 1).replaceFirst("(?<=.)\\.\\w+$", "");
    String title = draft.title.isBlank() ? name : draft.title;
    Glossary.mark(draft, path + " " + title);
    Sections sections = new Sections(Uris.of(path));
    sections.cut(draft, title);
    List<Node.Attribute> attributes = new ArrayList<>();
    draft.attributes.forEach((key, value) -> attributes.add(new Node.Attribute(key, value)));
    return new Page(
        draft.aliases.stream().filter(alias -> !alias.isBlank()).distinct().toList(),
        attributes,
        sections.parts.stream().map(Sections::finish).toList());
  }

  /** An anchor on a line of its own belongs to the heading below it. */
  private static void lowerAnchors(Draft draft) {
    Draft.Line below = null;
    for (Draft.Line line : draft.lines.reversed()) {
      if (line.heading != null) {
        below = line;
      } else if (below != null && Prose.of(line.text).isBlank()) {
        below.anchors.addAll(line.anchors);
        line.anchors.clear();
      } else {
        below = null;
      }
    }
  }

  /** A first heading that has no equal is the document's title, and not a section of it. */
  private static void takeTitle(Draft draft) {
    List<Draft.Line> headed = draft.lines.stream().filter(line -> line.heading != null).toList();
    if (headed.isEmpty() || headed.getFirst().docsBlock) {
      return;
    }
    Draft.Line line = headed.getFirst();
    Draft.Heading first = Objects.requireNonNull(line.heading);
    boolean alone =
        headed.stream()
            .skip(1)
            .allMatch(other -> other.heading != null && other.heading.level() > 1);
    boolean same = Slugs.key(draft.title).equals(Slugs.key(first.title()));
    if (first.level() == 1 && alone && (same || draft.title.isBlank())) {
      draft.title = first.title();
      line.heading = null;
    }
  }

  private void cut(Draft draft, String title) {
    int first = draft.lines.isEmpty() ? 1 : draft.lines.getFirst().number;
    parts.add(
        new Open(
            uri, new Draft.Heading(0, title, NodeType.DOCUMENT), -1, first, new ArrayList<>()));
    for (Draft.Line line : draft.lines) {
      Draft.Heading heading = line.heading;
      if (heading != null) {
        int parent = parts.size() - 1;
        while (parent > 0 && parts.get(parent).heading().level() >= heading.level()) {
          parent = parts.get(parent).parent();
        }
        String own =
            parts.get(parent).uri() + (parent == 0 ? "#" : "/") + Slugs.of(heading.title());
        // No slug has a tilde, so a repeat cannot take the URI of another heading.
        int count = taken.merge(own, 1, Integer::sum);
        String unique = count == 1 ? own : own + "~" + count;
        parts.add(new Open(unique, heading, parent, line.number, new ArrayList<>()));
      }
      parts.getLast().lines().add(line);
    }
  }

  private static Page.Part finish(Open part) {
    String body =
        part.lines().stream()
            .map(line -> line.text)
            .collect(Collectors.joining("\n"))
            .stripTrailing();
    String title = part.heading().title();
    return new Page.Part(
        part.uri(),
        part.heading().type(),
        title.length() > LONGEST_NAME ? title.substring(0, LONGEST_NAME) + "…" : title,
        part.parent(),
        part.line(),
        body,
        part.lines().stream().flatMap(line -> line.anchors.stream()).distinct().toList(),
        part.lines().stream().flatMap(line -> line.references.stream()).toList(),
        Identifiers.in(part.heading(), part.line(), part.lines(), body));
  }
}
