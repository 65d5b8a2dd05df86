package grainline.sources.dbt.artifacts;

import grainline.core.Code;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.sources.dbt.project.DataFunctions;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Layout;
import grainline.sources.dbt.project.Paths;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The artifacts in one folder. Each is read when first asked for, and a broken one reads as empty.
 * Thread-safe.
 */
public final class Artifacts {
  public static final String MANIFEST = "manifest.json";
  public static final String CATALOG = "catalog.json";
  public static final String RESULTS = "run_results.json";
  private static final int OLDEST_MANIFEST = 7;
  private static final Set<String> SECTIONS =
      Set.of(
          "metadata",
          "nodes",
          "sources",
          "macros",
          "exposures",
          "groups",
          "results",
          "semantic_models",
          "metrics");
  private static final Set<String> UNUSED =
      Set.of(
          "unrendered_config",
          "stats",
          "docs",
          "timing",
          "adapter_response",
          "doc_blocks",
          "freshness",
          "external",
          "refs");

  private final Inputs inputs;
  private final String folder;
  private final Map<String, Yaml> read = new ConcurrentHashMap<>();
  private final Map<String, Yaml> results = new HashMap<>();

  /** Artifacts in this folder, which need not have any. */
  public Artifacts(Inputs inputs, String folder) {
    this.inputs = inputs;
    this.folder = folder;
    for (Yaml result : file(RESULTS).get("results").items()) {
      results.put(result.get("unique_id").text(), result);
    }
  }

  public static boolean isArtifact(String path) {
    return path.endsWith(".json") && Set.of(MANIFEST, CATALOG, RESULTS).contains(Paths.name(path));
  }

  /** The folders that have a manifest or a catalog by dbt. */
  public static List<Artifacts> discover(Inputs inputs) {
    Set<String> folders = new LinkedHashSet<>();
    for (String file : inputs.snapshot().files()) {
      if (isArtifact(file)
          && !file.endsWith(RESULTS)
          && !Layout.isInstalled(file)
          && metadata(inputs, file).has("dbt_schema_version")) {
        folders.add(Paths.folder(file));
      }
    }
    return folders.stream().map(found -> new Artifacts(inputs, found)).toList();
  }

  private static Yaml metadata(Inputs inputs, String file) {
    if (!inputs.snapshot().exists(file)) {
      return Yaml.ABSENT;
    }
    try (InputStream in = inputs.snapshot().open(file)) {
      return JsonTree.readKey(in, "metadata");
    } catch (IOException | UncheckedIOException e) {
      // Many tools write a manifest.json. Only in dbt's own folder is a broken one surely dbt's.
      if (Paths.name(Paths.folder(file)).equals("target") || Paths.folder(file).isEmpty()) {
        broken(inputs, file, e);
      }
      return Yaml.ABSENT;
    }
  }

  private static void broken(Inputs inputs, String file, Exception cause) {
    inputs.note(
        Code.BROKEN_ARTIFACT,
        new Location(file, cause instanceof IOException io ? JsonTree.line(io) : 1),
        "the file is not whole JSON, so it is not used",
        "write it again with `dbt docs generate`, or delete it");
  }

  public String folder() {
    return folder;
  }

  public String path(String name) {
    return Paths.join(folder, name);
  }

  /** The manifest's metadata, without reading the rest. */
  public Yaml metadata() {
    return read.computeIfAbsent("", key -> metadata(inputs, path(MANIFEST)));
  }

  /**
   * Whether the manifest was written for a project of this name. Before v10 it has only the name's
   * hash.
   */
  public boolean isOf(String project) {
    return metadata().get("project_name").text().equals(project)
        || (metadata().has("project_id")
            && metadata().get("project_id").text().equals(DataFunctions.hash("MD5", project)));
  }

  public Yaml manifest() {
    return !metadata().isNull() && isSupported() ? file(MANIFEST) : Yaml.ABSENT;
  }

  private boolean isSupported() {
    Matcher version =
        Pattern.compile("/v(\\d{1,4})\\.json").matcher(metadata().get("dbt_schema_version").text());
    if (version.find() && Integer.parseInt(version.group(1)) < OLDEST_MANIFEST) {
      inputs.note(
          Code.OLD_MANIFEST,
          new Location(path(MANIFEST), 1),
          "manifest v" + version.group(1) + " is older than v7, so it is not used",
          "write it with dbt 1.3 or later, or index the project's source");
      return false;
    }
    return true;
  }

  /** Notes that one version of a manifest was read without a problem. */
  record Checked() {}

  /** Reports a broken or old manifest now, though only a partial model would ever read it. */
  public void check() {
    if (!metadata().isNull()) {
      String key =
          Digest.of("dbt manifest", path(MANIFEST), inputs.snapshot().version(path(MANIFEST)));
      if (inputs.cache().get(key, Checked.class).isEmpty()
          && isSupported()
          && !load(MANIFEST, (depth, name) -> false).isNull()) {
        inputs.cache().put(key, new Checked());
      }
    }
  }

  public Yaml catalog() {
    return file(CATALOG);
  }

  /** A table's columns in the catalog, in order. Fields inside a struct are left out. */
  public List<Yaml> columns(String uniqueId) {
    List<Yaml> columns =
        new ArrayList<>(
            catalog()
                .get(uniqueId.startsWith("source.") ? "sources" : "nodes")
                .get(uniqueId)
                .get("columns")
                .entries()
                .values());
    columns.removeIf(column -> column.get("name").text().contains("."));
    columns.sort(
        Comparator.comparingLong(
            column -> column.get("index").plain() instanceof Number index ? index.longValue() : 0));
    return columns;
  }

  /**
   * The status of a node's last run, or "". Compiling gives every node a success, which says
   * nothing.
   */
  public String status(String uniqueId) {
    String status = results.getOrDefault(uniqueId, Yaml.ABSENT).get("status").text();
    return Set.of("generate", "compile").contains(file(RESULTS).get("args").get("which").text())
        ? ""
        : status;
  }

  public String lastRunTime() {
    return file(RESULTS).get("metadata").get("generated_at").text();
  }

  /**
   * A node's compiled SQL in the manifest, or else in the results of the same invocation, or "".
   */
  public String compiled(Yaml node) {
    boolean sameRun =
        metadata()
            .get("invocation_id")
            .text()
            .equals(file(RESULTS).get("metadata").get("invocation_id").text());
    return node.get("compiled_code")
        .or(
            sameRun
                ? results
                    .getOrDefault(node.get("unique_id").text(), Yaml.ABSENT)
                    .get("compiled_code")
                : Yaml.ABSENT)
        .text();
  }

  /** Whether the last run has a result for any test. */
  public boolean hasTestResults() {
    return results.keySet().stream()
        .anyMatch(id -> id.startsWith("test.") && !status(id).isEmpty());
  }

  private Yaml file(String name) {
    return read.computeIfAbsent(name, key -> load(key, Artifacts::isUsed));
  }

  private static boolean isUsed(int depth, String key) {
    return switch (depth) {
      case 0 -> SECTIONS.contains(key) || key.equals("args");
      case 1 -> !key.startsWith("macro.dbt.");
      case 2 -> !UNUSED.contains(key);
      default -> true;
    };
  }

  private Yaml load(String name, JsonTree.Filter filter) {
    String file = path(name);
    if (!inputs.snapshot().exists(file)) {
      return Yaml.ABSENT;
    }
    try (InputStream in = inputs.snapshot().open(file)) {
      return JsonTree.read(in, filter);
    } catch (IOException | UncheckedIOException e) {
      broken(inputs, file, e);
      return Yaml.ABSENT;
    }
  }
}
