package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.documents.index.Changes;
import grainline.documents.store.Library;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.tools.answer.Connections;
import grainline.workspace.Context;
import grainline.workspace.findings.Earlier;
import grainline.workspace.library.DocumentSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Describes a document, section or glossary term: its text, its owners and its ties. */
final class PlaceDescriber {
  /** An agent gets this much of a long document, and the outline for the rest. */
  private static final int AGENT_CHARACTERS = 24_000;

  private static final int TIES = 25;

  private PlaceDescriber() {}

  static Description describe(
      DocumentSession session, String uri, DescribeTool.Request request, Context context) {
    Library library = session.library();
    Place place =
        library
            .place(uri)
            .orElseThrow(
                () ->
                    new UsageException(
                        uri + " is a folder. `outline " + uri + "` lists what it holds."));
    List<Place> parts = library.parts(Uris.document(uri));
    Place document = parts.getFirst();
    Map<String, String> attributes = new LinkedHashMap<>();
    if (place.parent() != 0) {
      attributes.put("document", document.name());
    }
    document.attributes().forEach(attribute -> attributes.put(attribute.name(), attribute.value()));
    attributes.keySet().removeAll(List.of("id", "owner", "updated"));
    Changes.Change change =
        Objects.requireNonNull(session.changes(List.of(document)).get(document.uri()));
    attributes.put(
        "changed",
        change.date()
            + (change.commit() == null
                ? ""
                : " by " + change.author() + " in " + change.commit().substring(0, 8)));
    String text = text(place, parts, library);
    List<String> notes = new ArrayList<>();
    library.unread().stream()
        .filter(p -> p.location().file().equals(place.file()))
        .forEach(p -> notes.add(p.message()));
    int limit = Objects.requireNonNullElse(request.limit(), TIES);
    if (request.caller().isAgent() && limit != 0 && text.length() > AGENT_CHARACTERS) {
      notes.add(
          "This is the first %s of %s characters. `outline` lists the sections; limit 0 gives all."
              .formatted(Phrases.number(AGENT_CHARACTERS), Phrases.number(text.length())));
      text = text.substring(0, text.offsetByCodePoints(AGENT_CHARACTERS + 1, -1)) + "…";
    }
    Description.Neighbours none = new Description.Neighbours(List.of(), 0);
    return new Description(
        uri,
        place.name(),
        place.type(),
        place.file(),
        place.line(),
        text,
        attributes,
        session.owners(document),
        null,
        null,
        List.of(),
        null,
        List.of(),
        0,
        List.of(),
        List.of(),
        0,
        List.of(),
        false,
        List.of(),
        null,
        List.of(),
        none,
        none,
        null,
        null,
        List.of(),
        List.of(),
        null,
        notes,
        Earlier.on(context, session.index(), List.of(uri)),
        Connections.ofPlace(session, uri, limit),
        null,
        false,
        session.stamp());
  }

  /** Its own text and that of all inside it, with their headings. */
  private static String text(Place place, List<Place> parts, Library library) {
    StringJoiner text = new StringJoiner("\n\n");
    Map<Long, Integer> depths = new HashMap<>();
    for (Place part : parts) {
      if (Uris.isWithin(part.uri(), place.uri())) {
        int depth = depths.getOrDefault(part.parent(), 0) + 1;
        depths.put(part.key(), depth);
        if (depth > 1) {
          text.add("#".repeat(depth) + " " + part.name());
        }
        String body = library.body(part.key()).replaceFirst("^\\s*\\n", "");
        if (!body.isBlank()) {
          text.add(body);
        }
      }
    }
    return text.toString();
  }
}
