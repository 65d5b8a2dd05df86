package grainline.workspace.export;

import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.documents.index.Selection;
import grainline.documents.store.Uris;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.projection.Projection;
import grainline.workspace.projection.Relationship;
import grainline.workspace.projection.Vertex;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a page for each model, document and so on, linked to the others. Each fact is on one line
 * with its file, line and strength, so that a line found by grep can be traced.
 */
public final class Pages {
  private static final Set<String> NOT_LISTED =
      Set.of("id", "name", "file", "line", "text", "description", "document", "table");
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]<>#|!&]|(?<![\\p{L}\\d_])_");

  private final Map<String, Vertex> vertices = new LinkedHashMap<>();
  private final Map<String, List<Relationship>> touching = new HashMap<>();
  private final Map<String, List<Vertex>> parts = new LinkedHashMap<>();
  private final Map<String, String> paths = new HashMap<>();
  private int relationships;

  private Pages() {}

  public static Written write(Path folder, DocumentSession session, Context context)
      throws IOException {
    Path mark = folder.resolve(Selection.EXPORT_MARK);
    if (Files.exists(folder) && !Files.exists(mark)) {
      try (Stream<Path> files =
          Files.isDirectory(folder) ? Files.list(folder) : Stream.of(folder)) {
        if (files.anyMatch(file -> !file.endsWith(".git"))) {
          throw new UsageException(
              folder + " is not empty, and no export wrote it. Name a new folder.");
        }
      }
    }
    Pages pages = new Pages();
    Projection.walk(session, context, pages::add, pages::add);
    pages.name();
    Set<String> earlier = new TreeSet<>(Files.exists(mark) ? Files.readAllLines(mark) : List.of());
    Set<String> written = new TreeSet<>(pages.paths.values());
    Files.createDirectories(folder);
    // Both are listed until the old are gone, so an export that is cut short leaves none behind.
    Files.write(mark, Stream.concat(earlier.stream(), written.stream()).distinct().toList());
    for (String id : pages.parts.keySet()) {
      Path file = folder.resolve(pages.path(id));
      Files.createDirectories(Objects.requireNonNull(file.getParent()));
      Files.writeString(file, pages.page(id));
    }
    Files.writeString(folder.resolve("index.md"), pages.index(session.stamp()));
    earlier.removeAll(written);
    earlier.removeIf(path -> !path.matches("[a-z]+/[^/\\\\]+\\.md"));
    for (String path : earlier) {
      Files.deleteIfExists(folder.resolve(path));
    }
    Files.write(mark, written);
    return new Written(written.size(), pages.relationships, earlier.size());
  }

  private void add(Vertex vertex) {
    vertices.put(vertex.id(), vertex);
    parts.computeIfAbsent(owner(vertex.id()), id -> new ArrayList<>()).add(vertex);
  }

  private void add(Relationship relationship) {
    if (!relationship.type().equals("CONTAINS")
        || !owner(relationship.from()).equals(owner(relationship.to()))) {
      relationships++;
      for (String end : new HashSet<>(List.of(relationship.from(), relationship.to()))) {
        touching.computeIfAbsent(end, id -> new ArrayList<>()).add(relationship);
      }
    }
  }

  /** The vertex on whose page another is written. */
  private String owner(String id) {
    Vertex vertex = vertex(id);
    return vertex.properties().containsKey("table") && vertices.containsKey(Address.of(id).node())
        ? Address.of(id).node()
        : id.startsWith(Uris.LIBRARY) ? Uris.document(id) : id;
  }

  private Vertex vertex(String id) {
    return Objects.requireNonNull(vertices.get(id));
  }

  private String path(String id) {
    return Objects.requireNonNull(paths.get(owner(id)));
  }

  /** File names that are safe on any system, and differ in more than letter case. */
  private void name() {
    Set<String> taken = new HashSet<>();
    for (String id : new TreeSet<>(parts.keySet())) {
      String safe =
          Uris.decode(id.substring(id.indexOf(':') + 1))
              .replaceAll("[^\\p{L}\\d_.-]+", "-")
              .replaceAll("^[.-]+|-$|\\.md$", "");
      String path =
          vertex(id).label().toLowerCase(Locale.ROOT) + "/" + (safe.isEmpty() ? "all" : safe);
      if (path.getBytes(StandardCharsets.UTF_8).length > 200
          || !taken.add(path.toLowerCase(Locale.ROOT))) {
        path =
            path.substring(
                    0,
                    path.offsetByCodePoints(0, Math.min(50, path.codePointCount(0, path.length()))))
                + "-"
                + Digest.of(id).substring(0, 8);
      }
      paths.put(id, path + ".md");
    }
  }

  private String page(String id) {
    StringBuilder page = new StringBuilder();
    for (Vertex part : parts.getOrDefault(id, List.of())) {
      page.append(part.id().equals(id) ? "# " : "\n## ").append(escape(title(part))).append("\n\n");
      page.append("- ").append(part.label()).append(' ').append(escape(part.id()));
      page.append(
              part.text("file").isEmpty()
                  ? ""
                  : ", from " + escape(part.text("file")) + ":" + part.text("line"))
          .append('\n');
      part.properties()
          .forEach(
              (name, value) ->
                  page.append(
                      NOT_LISTED.contains(name)
                          ? ""
                          : "- " + name + ": " + escape(value.toString()) + "\n"));
      touching.getOrDefault(part.id(), List.of()).forEach(edge -> page.append(fact(edge, part)));
      String text = part.text("description") + part.text("text");
      if (!text.isBlank()) {
        String fence = "```";
        while (text.contains(fence)) {
          fence += "`";
        }
        page.append('\n')
            .append(fence)
            .append("text\n")
            .append(text.strip())
            .append('\n')
            .append(fence)
            .append('\n');
      }
    }
    return page.toString();
  }

  private String fact(Relationship edge, Vertex here) {
    Map<String, Object> more = new TreeMap<>(edge.properties());
    List<String> notes = new ArrayList<>();
    if (more.containsKey("file")) {
      notes.add(more.remove("file") + ":" + more.remove("line"));
    }
    more.values().stream()
        .map(Object::toString)
        .filter(value -> !value.isEmpty())
        .forEach(notes::add);
    return "- %s %s %s%s\n"
        .formatted(
            end(edge.from(), here),
            edge.type().toLowerCase(Locale.ROOT).replace('_', ' '),
            end(edge.to(), here),
            notes.isEmpty() ? "" : " (" + escape(String.join("; ", notes)) + ")");
  }

  private String end(String id, Vertex here) {
    String name = escape(title(vertex(id)));
    return id.equals(here.id()) ? name : "[" + name + "](../" + path(id) + ")";
  }

  private String title(Vertex vertex) {
    String owner = owner(vertex.id());
    return owner.equals(vertex.id())
        ? vertex.text("name")
        : vertex(owner).text("name")
            + (owner.startsWith(Uris.LIBRARY) ? " › " : ".")
            + vertex.text("name");
  }

  private String index(Stamp revision) {
    StringBuilder page =
        new StringBuilder(
            "# Index\n\nWritten by `grainline export markdown` from revision " + revision.id());
    page.append(revision.head() == null ? "" : " on " + escape(revision.head()))
        .append(". The next export replaces these pages.\n");
    parts.keySet().stream()
        .sorted()
        .collect(Collectors.groupingBy(id -> vertex(id).label(), TreeMap::new, Collectors.toList()))
        .forEach(
            (label, ids) -> {
              page.append("\n## ").append(label).append("\n\n");
              ids.forEach(
                  id ->
                      page.append(
                          "- [" + escape(vertex(id).text("name")) + "](" + path(id) + ")\n"));
            });
    return page.toString();
  }

  /** The text on one line, with nothing that Markdown or HTML would act on. */
  private static String escape(String text) {
    return MARKUP.matcher(Phrases.brief(text, Integer.MAX_VALUE)).replaceAll("\\\\$0");
  }
}
