package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.sources.Cache;
import grainline.sources.PythonSource;
import grainline.sources.Settings;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The files, settings and cache of one reading, and the problems met so far. Thread-safe. */
public final class Inputs {
  private final Snapshot snapshot;
  private final Settings settings;
  private final Cache cache;
  private final Set<Diagnostic> problems = ConcurrentHashMap.newKeySet();
  private final Map<String, Yaml> parsed = new ConcurrentHashMap<>();

  public Inputs(Snapshot snapshot, Settings settings, Cache cache) {
    this.snapshot = snapshot;
    this.settings = settings;
    this.cache = cache;
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public Settings settings() {
    return settings;
  }

  public Cache cache() {
    return cache;
  }

  /**
   * A Python model's text without comments, the digest of its syntax tree, and the arguments of
   * each {@code dbt.config}.
   */
  public record Python(String code, String digest, List<String> configs) {}

  /** Parses Python only if the cache does not have the text. */
  public Python python(String text) {
    String key = Digest.of("python", text);
    return cache
        .get(key, Python.class)
        .orElseGet(
            () -> {
              Python python =
                  new Python(
                      PythonSource.withoutComments(text),
                      PythonSource.digest(text),
                      PythonSource.arguments(text, "dbt.config"));
              cache.put(key, python);
              return python;
            });
  }

  /** Reports something that concerns no single node. */
  public void note(Code code, Location location, String message, String help) {
    report(Diagnostic.problem("", code, location, message, help));
  }

  public void report(Diagnostic problem) {
    problems.add(problem);
  }

  /** The problems, in file order. */
  public List<Diagnostic> problems() {
    List<Diagnostic> sorted = new ArrayList<>(problems);
    sorted.sort(
        Comparator.comparing(
            problem ->
                String.format(
                    Locale.ROOT,
                    "%s %9d %s %s",
                    problem.location().file(),
                    problem.location().line(),
                    problem.node(),
                    problem.message())));
    return sorted;
  }

  /** A file's text, or "" and a problem if it cannot be read. */
  public String text(String path) {
    try {
      return snapshot.text(path);
    } catch (UncheckedIOException e) {
      unreadable(path);
      return "";
    }
  }

  public void unreadable(String path) {
    note(
        Code.UNREADABLE_FILE,
        new Location(path, 1),
        "the file cannot be read",
        "check its permissions");
  }

  /**
   * A YAML file that may hold secrets, and so is never cached. Absent if it is missing or broken.
   */
  public Yaml privateYaml(String path) {
    return snapshot.exists(path) ? checked(path, parse(path, text(path))) : Yaml.ABSENT;
  }

  /** A YAML file of properties. Absent if it is broken. */
  public Yaml yaml(String path) {
    Yaml known = parsed.get(path);
    if (known == null) {
      String key = Digest.of("dbt yaml", path, snapshot.version(path));
      Yaml.Document document = cache.get(key, Yaml.Document.class).orElse(null);
      if (document == null) {
        document = parse(path, text(path));
        // A profile is read as properties if it lies in a folder of models.
        if (!document.root().isNull()
            && document.root().entries().values().stream().noneMatch(top -> top.has("outputs"))) {
          cache.put(key, document);
        }
      }
      known = checked(path, document);
      parsed.put(path, known);
    }
    return known;
  }

  Yaml.Document parse(String path, String text) {
    try {
      return Yaml.document(text);
    } catch (YamlException e) {
      note(
          Code.BROKEN_YAML,
          new Location(path, e.line()),
          "not valid YAML: " + e.reason(),
          "fix the YAML; until then nothing in this file is used");
      return new Yaml.Document(Yaml.ABSENT, List.of());
    }
  }

  private Yaml checked(String path, Yaml.Document document) {
    for (Yaml.Duplicate duplicate : document.duplicates()) {
      note(
          Code.DUPLICATE_KEY,
          new Location(path, duplicate.line()),
          "the key '" + duplicate.key() + "' is written twice, and only the last counts",
          "merge the two");
    }
    if (!document.root().isNull() && !document.root().isMap()) {
      note(
          Code.BROKEN_YAML,
          new Location(path, document.root().line()),
          "dbt expects keys such as 'models:' at the top of the file",
          "fix the YAML; until then nothing in this file is used");
    }
    return document.root();
  }
}
