package grainline.code.rust;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import grainline.io.snapshot.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A Cargo.toml.
 *
 * @param folder "" or a path that ends in a slash
 * @param name the package's name as code writes it, or "" for a bare workspace
 * @param library the name of its library crate
 * @param roots the files that it names as crate roots, its library's first
 * @param dependencies the package that each name in code stands for
 */
record Manifest(
    String folder,
    String name,
    String library,
    List<String> roots,
    Map<String, String> dependencies) {
  private static final TomlMapper TOML = new TomlMapper();

  /** Manifests seldom change, and a server lays the crates out after every edit. */
  private static final Map<String, Map.Entry<String, Manifest>> KNOWN = new ConcurrentHashMap<>();

  static Manifest read(String path, Snapshot files) {
    String version = files.version(path);
    Map.Entry<String, Manifest> known = KNOWN.get(path);
    if (known == null || !known.getKey().equals(version)) {
      known = Map.entry(version, parse(path, files));
      KNOWN.put(path, known);
    }
    return known.getValue();
  }

  private static Manifest parse(String path, Snapshot files) {
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    JsonNode root;
    try {
      root = TOML.readTree(files.text(path));
    } catch (IOException | UncheckedIOException e) {
      // Cargo's defaults still tell where the crates are.
      root =
          TOML.createObjectNode()
              .set(
                  "package",
                  TOML.createObjectNode()
                      .put("name", folder.replaceFirst("/$", "").replaceFirst(".*/", "")));
    }
    String name = root.path("package").path("name").asText("").replace('-', '_');
    List<String> roots =
        new ArrayList<>(
            List.of(
                folder + root.path("lib").path("path").asText("src/lib.rs"),
                folder + "src/main.rs"));
    for (String kind : List.of("bin", "test", "bench", "example")) {
      root.path(kind).forEach(target -> roots.add(folder + target.path("path").asText("")));
    }
    Map<String, String> dependencies = new HashMap<>();
    List<JsonNode> tables = new ArrayList<>(List.of(root, root.path("workspace")));
    root.path("target").forEach(tables::add);
    for (JsonNode table : tables) {
      for (String kind : List.of("dependencies", "dev-dependencies", "build-dependencies")) {
        table
            .path(kind)
            .properties()
            .forEach(
                entry ->
                    dependencies.put(
                        entry.getKey().replace('-', '_'),
                        entry.getValue().path("package").asText(entry.getKey()).replace('-', '_')));
      }
    }
    return new Manifest(
        folder,
        name,
        root.path("lib").path("name").asText(name),
        roots.stream()
            .map(each -> Path.of(each).normalize().toString().replace('\\', '/'))
            .toList(),
        dependencies);
  }
}
