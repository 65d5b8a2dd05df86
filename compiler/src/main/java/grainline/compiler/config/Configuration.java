package grainline.compiler.config;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.query.NearMisses;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.sources.Disclosure;
import grainline.sources.Secrets;
import grainline.sources.Settings;
import grainline.sql.text.Dialect;
import grainline.warehouse.sheet.Hints;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The optional grainline.yml. A fault in it becomes a problem, and the rest still applies. */
public final class Configuration {
  public static final String FILE = "grainline.yml";

  /** Every top-level key. A feature with a section of its own adds its key here. */
  private static final List<String> KEYS =
      List.of(
          "version",
          "target",
          "vars",
          "dialect",
          "exclude",
          "warehouse",
          "joins",
          "pins",
          "tables",
          "roots",
          "concepts",
          "model",
          "systems",
          "owners",
          "edges",
          "public");

  private static final List<String> PUBLIC = List.of("env", "vars", "target");

  private static final String VERSION = "1";

  private final Snapshot snapshot;
  private final Yaml root;
  private final List<Diagnostic> problems = new ArrayList<>();

  private final List<Join> joins = new ArrayList<>();

  /** A join that the file lists: columns, each named with its table, that refer to others. */
  public record Join(List<String> from, List<String> to, Location location) {}

  private Configuration(Snapshot snapshot) {
    Yaml parsed = Yaml.ABSENT;
    try {
      parsed = snapshot.exists(FILE) ? Yaml.parse(snapshot.text(FILE)) : Yaml.ABSENT;
    } catch (YamlException e) {
      report(e.line(), e.reason(), "Fix the YAML; until then none of this file applies.");
    } catch (UncheckedIOException e) {
      report(1, "cannot be read: " + e.getMessage(), "Check the file's permissions.");
    }
    boolean withheld =
        snapshot.isWithheld(FILE) || (snapshot.isProposed(FILE) && snapshot.isUnshared(FILE));
    root = withheld ? withoutOwners(parsed) : parsed;
    this.snapshot = snapshot;
    check();
  }

  public static Configuration read(Snapshot snapshot) {
    return new Configuration(snapshot);
  }

  /** Whether the file may have vars and is not shared, which makes them as private as --vars. */
  public static boolean mayHavePrivateVars(Snapshot files) {
    try {
      return files.exists(FILE) && files.text(FILE).contains("vars") && files.isUnshared(FILE);
    } catch (UncheckedIOException e) {
      return false;
    }
  }

  /** The file without the people that it names. */
  private static Yaml withoutOwners(Yaml file) {
    Map<String, Yaml> sections = new LinkedHashMap<>(file.entries());
    sections.remove("owners");
    sections.computeIfPresent("systems", (key, section) -> unowned(section));
    sections.computeIfPresent("concepts", (key, section) -> unowned(section));
    return new Yaml(file.kind(), file.text(), file.line(), file.items(), sections);
  }

  private static Yaml unowned(Yaml value) {
    Map<String, Yaml> entries = new LinkedHashMap<>(value.entries());
    entries.keySet().removeAll(Set.of("owner", "owners"));
    entries.replaceAll((key, entry) -> unowned(entry));
    List<Yaml> items = value.items().stream().map(Configuration::unowned).toList();
    return new Yaml(value.kind(), value.text(), value.line(), items, entries);
  }

  private void check() {
    if (!root.isNull() && !root.isMap()) {
      report(root.line(), "the file is not a mapping", "Write lines such as `target: prod`.");
    }
    for (Map.Entry<String, Yaml> entry : root.entries().entrySet()) {
      if (!KEYS.contains(entry.getKey())) {
        List<String> near = NearMisses.of(entry.getKey(), KEYS, 1);
        report(
            entry.getValue().line(),
            "unknown key " + entry.getKey(),
            "Write " + String.join(" or ", near.isEmpty() ? KEYS : near) + ".");
      }
    }
    checkKeys(root.get("warehouse"), List.of("personal", "query", "files"));
    root.get("warehouse")
        .get("files")
        .entries()
        .values()
        .forEach(file -> checkKeys(file, Hints.KEYS));
    checkKeys(root.get("warehouse").get("query"), List.of("agents", "schemas", "functions"));
    checkKeys(root.get("public"), PUBLIC);
    for (String kind : List.of("env", "target")) {
      Yaml names = root.get("public").get(kind);
      for (String name : names.texts().stream().filter(Secrets::isName).toList()) {
        report(
            names.line(),
            name + " is named like a secret, so it stays private",
            "Rename it, or take it off the list.");
      }
    }
    Yaml version = root.get("version");
    if (!version.textOr(VERSION).equals(VERSION)) {
      report(version.line(), "version " + version.text() + " is not known", "Upgrade Grainline.");
    }
    Yaml dialect = root.get("dialect");
    if (!dialect.isNull() && Dialect.named(dialect.text()).isEmpty()) {
      report(dialect.line(), "unknown dialect " + dialect.text(), "Use " + dialects() + ".");
    }
    Yaml vars = root.get("vars");
    if (!vars.isNull() && !vars.isMap()) {
      report(vars.line(), "vars is not a mapping", "Write `vars: {name: value}`.");
    }
    Yaml listed = root.get("joins");
    for (Yaml join : listed.isList() || listed.isNull() ? listed.items() : List.of(listed)) {
      List<String> from = join.get("from").texts();
      List<String> to = join.get("to").texts();
      if (from.isEmpty() || from.size() != to.size()) {
        report(
            join.line(),
            "a join needs as many columns in `from` as in `to`, and at least one",
            "Write `- {from: orders.customer_id, to: customers.id}`.");
      } else {
        joins.add(new Join(from, to, new Location(FILE, join.line())));
      }
    }
  }

  public List<Join> joins() {
    return List.copyOf(joins);
  }

  private void checkKeys(Yaml section, List<String> keys) {
    if (!section.isNull() && (!section.isMap() || !keys.containsAll(section.entries().keySet()))) {
      report(
          section.line(),
          "this section is not understood",
          "Its keys are " + String.join(", ", keys) + ".");
    }
  }

  /** The dialect of plain SQL, if the options or this file name one. */
  public Optional<Dialect> dialect(Remembered options) {
    return Dialect.named(choose(options, Remembered.DIALECT));
  }

  /** The dialects' names, for a message. */
  public static String dialects() {
    return "one of "
        + Arrays.stream(Dialect.values()).map(Dialect::label).collect(Collectors.joining(", "));
  }

  private void report(int line, String message, String help) {
    problems.add(
        Diagnostic.problem("", Code.BAD_CONFIGURATION, new Location(FILE, line), message, help));
  }

  public List<Diagnostic> problems() {
    return List.copyOf(problems);
  }

  /** One top-level section, absent if the file does not have it. */
  public Yaml section(String key) {
    return root.get(key);
  }

  /** The snapshot without the files that {@code exclude} names. */
  public Snapshot visible(Snapshot snapshot) {
    Set<String> excluded = new HashSet<>();
    for (String glob : root.get("exclude").texts()) {
      snapshot.files().stream().filter(new PathPattern(glob)::matches).forEach(excluded::add);
    }
    return excluded.isEmpty() ? snapshot : new Overlay(snapshot, Map.of(), excluded);
  }

  /** Whether {@code exclude} names a whole folder. */
  public boolean excludes(String folder) {
    return root.get("exclude").texts().stream()
        .anyMatch(glob -> new PathPattern(glob).matches(folder + "/any"));
  }

  /** What to render for. An option given to {@code index} wins over the file. */
  public Settings settings(
      Remembered options, Function<String, @Nullable String> environment, Instant now) {
    String target = choose(options, Remembered.TARGET);
    String vars = options.get(Remembered.VARS);
    Set<String> own =
        new HashSet<>(
            mayHavePrivateVars(snapshot) ? Set.of() : root.get("vars").entries().keySet());
    if (root.get("vars").isMap()) {
      own.removeAll(Yaml.parse(vars).entries().keySet());
      Map<String, Yaml> merged = new LinkedHashMap<>(root.get("vars").entries());
      merged.putAll(Yaml.parse(vars).entries());
      vars = json(new Yaml(Yaml.Kind.MAP, "", 1, List.of(), merged));
    }
    Dialect dialect = dialect(options).orElse(null);
    Disclosure disclosure =
        environment instanceof Environment seen ? seen.disclosure() : Disclosure.unlimited();
    for (String kind : PUBLIC) {
      root.get("public").get(kind).texts().forEach(name -> disclosure.declarePublic(kind, name));
    }
    return new Settings(
        target.isEmpty() ? null : target, vars, dialect, environment, now, own, disclosure);
  }

  private String choose(Remembered options, String option) {
    return options.get(option).isEmpty() ? root.get(option).textOr("") : options.get(option);
  }

  private static String json(Yaml value) {
    return switch (value.kind()) {
      case STRING -> quote(value.text());
      case NULL, BOOLEAN, INTEGER, FLOAT, TIMESTAMP -> String.valueOf(value.plain());
      case LIST ->
          value.items().stream()
              .map(Configuration::json)
              .collect(Collectors.joining(", ", "[", "]"));
      case MAP ->
          value.entries().entrySet().stream()
              .map(entry -> quote(entry.getKey()) + ": " + json(entry.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
    };
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
