package grainline.tools.outline;

import grainline.documents.index.DocumentIndexer;
import grainline.documents.store.Library;
import grainline.documents.store.Link;
import grainline.documents.store.Mention;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.graph.NodeType;
import grainline.tools.answer.Connections;
import grainline.workspace.library.DocumentSession;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Library, folders, documents and sections. */
final class LibraryTree implements Containment {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,12}");
  private static final Pattern OPENING = Pattern.compile("(?i).*/(readme|index|home)\\.\\w+");

  private final DocumentSession session;
  private final Library library;
  private final Map<String, Integer> listed = new HashMap<>();
  private List<Place> parts = List.of();

  LibraryTree(DocumentSession session) {
    this.session = session;
    this.library = session.library();
    for (String path : library.meta(DocumentIndexer.ORDER).lines().toList()) {
      // A folder comes where the first of its pages does.
      for (String uri = Uris.of(path);
          uri.length() > Uris.LIBRARY.length();
          uri = Uris.folder(uri)) {
        listed.putIfAbsent(uri, listed.size());
        listed.putIfAbsent(uri + "/", listed.size());
      }
    }
  }

  @Override
  public List<Entry> tops() {
    return library.hasDocuments(Uris.LIBRARY) ? List.of(folder(Uris.LIBRARY)) : List.of();
  }

  @Override
  public Optional<Entry> find(String name) {
    return session
        .find(name)
        .map(uri -> library.place(uri).map(LibraryTree::entry).orElseGet(() -> folder(uri)));
  }

  private static Entry entry(Place place) {
    return new Entry(place.uri(), place.name(), place.type().label(), place.location());
  }

  private static Entry folder(String uri) {
    return uri.equals(Uris.LIBRARY)
        ? new Entry(uri, "Documents", NodeType.LIBRARY.label(), null)
        : new Entry(
            uri,
            Uris.decode(uri.substring(Uris.folder(uri).length(), uri.length() - 1)),
            NodeType.FOLDER.label(),
            null);
  }

  @Override
  public List<Entry> children(Entry parent) {
    if (parent.uri().endsWith("/")) {
      Map<String, Entry> entries = new HashMap<>();
      for (Place document : library.documents(parent.uri())) {
        int slash = document.uri().indexOf('/', parent.uri().length());
        Entry entry = slash < 0 ? entry(document) : folder(document.uri().substring(0, slash + 1));
        entries.put(entry.uri(), entry);
      }
      return entries.values().stream()
          .map(entry -> Map.entry(position(entry.uri()), entry))
          .sorted(Map.Entry.comparingByKey())
          .map(Map.Entry::getValue)
          .toList();
    }
    if (parts.isEmpty() || !parts.getFirst().uri().equals(Uris.document(parent.uri()))) {
      parts = library.parts(Uris.document(parent.uri()));
    }
    long key = library.place(parent.uri()).orElseThrow().key();
    return parts.stream().filter(part -> part.parent() == key).map(LibraryTree::entry).toList();
  }

  /** The opening page, then the table of contents, then by name with 2 before 10. */
  private String position(String uri) {
    int rank = OPENING.matcher(uri).matches() ? 0 : 1 + listed.getOrDefault(uri, listed.size());
    return NUMBER
            .matcher(rank + " " + Uris.decode(uri).toLowerCase(Locale.ROOT))
            .replaceAll(number -> "0".repeat(12 - number.group().length()) + number.group())
        + uri;
  }

  @Override
  public List<Entry> links(Entry from) {
    if (from.uri().endsWith("/")) {
      return List.of();
    }
    Map<String, Entry> links = new LinkedHashMap<>();
    for (Link link : library.linksFrom(from.uri())) {
      if (link.from().equals(from.uri())
          && (link.isInside() || link.state() == Link.State.BROKEN)) {
        boolean sound = link.state() == Link.State.RESOLVED;
        String target = sound ? link.to() : link.written();
        links.putIfAbsent(
            target,
            new Entry(target, link.label(), sound ? "link" : "broken_link", link.location()));
      }
    }
    for (Mention mention : library.mentionsIn(from.uri())) {
      if (mention.uri().equals(from.uri())) {
        links.putIfAbsent(
            mention.node(),
            new Entry(
                mention.node(),
                Connections.name(session, mention.node()),
                "mention",
                mention.location()));
      }
    }
    return List.copyOf(links.values());
  }
}
