package grainline.compiler.view;

import grainline.compiler.config.Configuration;
import grainline.io.json.Json;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a change from hiding itself: only what both revisions exclude is left out of either. */
public record Exclusions(Snapshot base, Snapshot head) {
  public static Exclusions agreed(Snapshot base, Snapshot head) {
    List<String> old = Configuration.read(base).section("exclude").texts();
    List<String> now = Configuration.read(head).section("exclude").texts();
    List<String> both = old.stream().filter(now::contains).toList();
    return new Exclusions(
        old.equals(both) ? base : excluding(base, both),
        now.equals(both) ? head : excluding(head, both));
  }

  /** JSON is YAML too. */
  private static Snapshot excluding(Snapshot files, List<String> patterns) {
    Map<String, @Nullable Object> configuration = new LinkedHashMap<>();
    Yaml.parse(files.text(Configuration.FILE))
        .entries()
        .forEach((key, value) -> configuration.put(key, value.plain()));
    configuration.put("exclude", patterns);
    return new Overlay(files, Map.of(Configuration.FILE, Json.write(configuration)), Set.of());
  }
}
