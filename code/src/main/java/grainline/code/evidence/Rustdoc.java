package grainline.code.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.code.link.Place;
import grainline.code.link.Sighting;
import grainline.code.unit.Paths;
import grainline.graph.EdgeKind;
import grainline.io.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the signatures and impls of one crate from rustdoc's JSON. */
final class Rustdoc {
  private static final int OLDEST = 50;
  private static final int NEWEST = 57;

  private final JsonNode index;
  private final JsonNode paths;
  private final String folder;
  private final Report report = new Report();

  private Rustdoc(JsonNode root, String folder) {
    index = root.path("index");
    paths = root.path("paths");
    this.folder = folder;
  }

  /** {@code folder} is that of the Cargo workspace, from which the file's paths count. */
  static Report read(Path file, String folder) throws IOException {
    JsonNode root = Json.mapper().readTree(file.toFile());
    int version = root.path("format_version").asInt();
    if (version < OLDEST || version > NEWEST) {
      throw new IOException(
          "its format is version "
              + version
              + ", and only "
              + OLDEST
              + " to "
              + NEWEST
              + " are known");
    }
    Rustdoc reader = new Rustdoc(root, folder);
    reader.index.forEach(reader::item);
    return reader.report;
  }

  private @Nullable Place place(JsonNode item) {
    String file = item.path("span").path("filename").asText("");
    return file.isEmpty() || Path.of(file).isAbsolute()
        ? null
        : new Place(
            Paths.resolve(folder, file.replace('\\', '/')),
            item.path("span").path("begin").path(0).asInt(),
            item.path("name").asText(""));
  }

  private @Nullable Place target(JsonNode id) {
    Place local = place(index.path(id.asText()));
    List<String> parts =
        paths.path(id.asText()).path("path").valueStream().map(JsonNode::asText).toList();
    return local != null
        ? local
        : parts.isEmpty() ? null : new Place("", 0, String.join("::", parts));
  }

  private void item(JsonNode item) {
    Place own = place(item);
    if (own == null) {
      return;
    }
    report.in(own.path());
    JsonNode inner = item.path("inner");
    types(inner.path("function").path("sig").path("inputs"), own, own, EdgeKind.TAKES);
    types(inner.path("function").path("sig").path("output"), own, own, EdgeKind.RETURNS);
    for (JsonNode bound : inner.path("trait").path("bounds")) {
      see(own, own, EdgeKind.EXTENDS, bound.path("trait_bound").path("trait").path("id"));
    }
    for (String kind : List.of("struct", "union", "enum")) {
      fields(inner.path(kind), own);
    }
    JsonNode impl = inner.path("impl");
    Place type = target(impl.path("for").path("resolved_path").path("id"));
    if (type != null
        && !impl.path("blanket_impl").isObject()
        && !impl.path("is_synthetic").asBoolean()) {
      see(own, type, EdgeKind.IMPLEMENTS, impl.path("trait").path("id"));
    }
  }

  private void fields(JsonNode shape, Place holder) {
    JsonNode kind = shape.path("kind");
    for (JsonNode ids :
        List.of(
            shape.path("fields"),
            shape.path("variants"),
            kind.path("tuple"),
            kind.path("plain").path("fields"),
            kind.path("struct").path("fields"))) {
      for (JsonNode id : ids) {
        JsonNode member = index.path(id.asText());
        types(
            member.path("inner").path("struct_field"),
            Objects.requireNonNullElse(place(member), holder),
            holder,
            EdgeKind.HOLDS);
        fields(member.path("inner").path("variant"), holder);
      }
    }
  }

  private void types(JsonNode type, Place at, Place from, EdgeKind kind) {
    if (type.has("id") && type.has("path")) {
      see(at, from, kind, type.path("id"));
    }
    // The trait of a projection, as in Self::Item, is rustdoc's addition.
    (type.has("qualified_path") ? List.of(type.path("qualified_path").path("self_type")) : type)
        .forEach(part -> types(part, at, from, kind));
  }

  private void see(Place at, Place from, EdgeKind kind, JsonNode id) {
    Place to = target(id);
    if (to != null) {
      report.in(at.path()).add(new Sighting(at.line(), from, kind, to));
    }
  }
}
