package grainline.code.typescript;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import grainline.code.unit.Layout;
import grainline.code.unit.Paths;
import grainline.io.json.Json;
import grainline.io.snapshot.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the file that an import names: by its path, a tsconfig's alias, or a package's exports. */
final class Specifiers implements Layout {
  private static final Pattern EXTENSION = Pattern.compile("(\\.d)?\\.[cm]?[jt]sx?$");
  private static final ObjectReader JSON =
      Json.mapper()
          .reader()
          .withFeatures(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Map<String, String> modules = new HashMap<>();
  private final Set<String> names = new HashSet<>();
  private final Map<String, JsonNode> options = new HashMap<>();
  private final Map<String, Map.Entry<String, JsonNode>> packages = new HashMap<>();

  Specifiers(Set<String> sources, List<String> manifests, Snapshot files) {
    // A source comes before the declaration file that was built from it.
    for (String path :
        sources.stream().sorted(Comparator.comparing(each -> each.contains(".d."))).toList()) {
      String name = EXTENSION.matcher(path).replaceFirst("");
      modules.put(path, names.add(name) ? name : path);
    }
    for (String path : manifests) {
      JsonNode manifest = read(path, files);
      if (path.endsWith("package.json")) {
        packages.putIfAbsent(
            manifest.path("name").asText(), Map.entry(Paths.folder(path), manifest));
      } else {
        String base = Paths.resolve(Paths.folder(path), manifest.path("extends").asText(""));
        boolean inherits = !manifest.path("compilerOptions").has("paths") && files.exists(base);
        options.put(
            Paths.folder(path),
            Json.mapper()
                .createObjectNode()
                .put("folder", Paths.folder(inherits ? base : path))
                .set("options", (inherits ? read(base, files) : manifest).path("compilerOptions")));
      }
    }
  }

  /** A manifest that cannot be read says nothing, and its imports stay unresolved. */
  private static JsonNode read(String path, Snapshot files) {
    try {
      return JSON.readTree(files.text(path));
    } catch (IOException | UncheckedIOException e) {
      return JSON.missingNode();
    }
  }

  @Override
  public String module(String path) {
    return Objects.requireNonNull(modules.get(path));
  }

  private Optional<String> file(String folder, String relative) {
    String name = EXTENSION.matcher(Paths.resolve(folder, relative)).replaceFirst("");
    return Stream.of(name, name.isEmpty() ? "index" : name + "/index")
        .filter(names::contains)
        .findFirst();
  }

  @Override
  public @Nullable String find(String written, String path, String module) {
    String specifier = written.replace('\t', ' ');
    return (specifier.startsWith(".")
            ? file(Paths.folder(path), specifier)
            : aliased(specifier, path).or(() -> packaged(specifier)))
        .orElse(null);
  }

  private Optional<String> aliased(String specifier, String path) {
    String folder = Paths.folder(path);
    while (!folder.isEmpty() && !options.containsKey(folder)) {
      folder = Paths.folder(folder);
    }
    JsonNode config = options.getOrDefault(folder, JSON.missingNode());
    JsonNode own = config.path("options");
    String base = config.path("folder").asText("") + own.path("baseUrl").asText(".") + "/";
    return targets(own.path("paths"), specifier)
        .flatMap(target -> file(base, target).stream())
        .findFirst()
        .or(() -> own.has("baseUrl") ? file(base, specifier) : Optional.empty());
  }

  /** Every path that a table of patterns gives for a name, under any condition. */
  private static Stream<String> targets(JsonNode table, String name) {
    return table.properties().stream()
        .flatMap(
            entry -> {
              String[] ends = entry.getKey().split("\\*", -1);
              if (ends.length == 2
                  && name.startsWith(ends[0])
                  && name.substring(ends[0].length()).endsWith(ends[1])) {
                return texts(entry.getValue())
                    .map(
                        target ->
                            target.replace(
                                "*",
                                name.substring(
                                    ends[0].length(), name.length() - ends[1].length())));
              }
              return entry.getKey().equals(name) ? texts(entry.getValue()) : Stream.empty();
            });
  }

  private static Stream<String> texts(JsonNode node) {
    return node.isTextual()
        ? Stream.of(node.asText())
        : node.valueStream().flatMap(Specifiers::texts);
  }

  /** A package names what it builds, so the same path is tried among its sources. */
  private Optional<String> packaged(String specifier) {
    int end = specifier.indexOf('/', specifier.startsWith("@") ? specifier.indexOf('/') + 1 : 0);
    Map.Entry<String, JsonNode> known =
        packages.get(end < 0 ? specifier : specifier.substring(0, end));
    if (known == null) {
      return Optional.empty();
    }
    String inside = end < 0 ? "." : "." + specifier.substring(end);
    JsonNode manifest = known.getValue();
    Stream<String> main =
        end < 0
            ? Stream.of("exports", "source", "types", "main")
                .filter(key -> !manifest.path(key).has("."))
                .flatMap(key -> texts(manifest.path(key)))
            : Stream.empty();
    return Stream.of(targets(manifest.path("exports"), inside), main, Stream.of(inside))
        .flatMap(each -> each)
        .flatMap(
            target ->
                Stream.of(
                    "src/"
                        + target.replaceFirst(
                            "^(\\./)?(dist|lib|build|out)/((esm|cjs|types)/)?", ""),
                    target))
        .flatMap(target -> file(known.getKey(), target).stream())
        .findFirst();
  }

  @Override
  public @Nullable String child(String module, String name) {
    return null;
  }
}
