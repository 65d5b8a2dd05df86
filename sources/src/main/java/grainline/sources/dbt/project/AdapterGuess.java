package grainline.sources.dbt.project;

import grainline.core.Phrases;
import grainline.io.yaml.Yaml;
import grainline.sources.DialectSigns;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The adapter of a project that has no profile, as its own files suggest it.
 *
 * @param adapter the adapter's type, or "" if nothing points to one
 * @param evidence what points to it
 */
record AdapterGuess(String adapter, String evidence) {
  private static final String ADAPTERS =
      "(snowflake|bigquery|postgres|redshift|duckdb|databricks|spark|trino|athena)";
  private static final Pattern REQUIREMENT = Pattern.compile("dbt-" + ADAPTERS);
  private static final Pattern LINTED = Pattern.compile("(?m)^dialect\\s*=\\s*\"?" + ADAPTERS);
  private static final Pattern PACKAGE = Pattern.compile("(?:^|_)" + ADAPTERS + "(?:_|$)");

  /** A lead of so many votes ends the reading of SQL. */
  private static final double CLEAR_LEAD = 20;

  private static final int MAX_FILES = 500;

  static AdapterGuess of(Inputs inputs, Layout layout) {
    DbtPackage root = layout.root();
    for (String folder : List.of(root.folder(), Paths.folder(root.folder()), "")) {
      for (String name :
          List.of("requirements.txt", "pyproject.toml", "Pipfile", "Dockerfile", ".sqlfluff")) {
        String file = Paths.join(folder, name);
        List<String> named =
            named(
                name.equals(".sqlfluff") ? LINTED : REQUIREMENT,
                inputs.snapshot().exists(file) ? inputs.text(file) : "");
        if (named.size() == 1) {
          return new AdapterGuess(named.getFirst(), file + " names it");
        }
      }
    }
    return bySigns(inputs, layout);
  }

  private static List<String> named(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> found.group(1)).distinct().toList();
  }

  private static AdapterGuess bySigns(Inputs inputs, Layout layout) {
    DbtPackage root = layout.root();
    DialectSigns signs = new DialectSigns();
    List.of("models", "seeds", "snapshots")
        .forEach(kind -> settings(root.settings().get(kind), signs));
    Map<String, Dialect> packages = packages(layout);
    packages.values().forEach(dialect -> signs.vote(dialect, 2));
    // Macros are left out, since they often hold a version for each adapter. The order spreads the
    // reading over all folders, and a new file does not change it.
    List<String> files = new ArrayList<>(root.files(inputs.snapshot(), root.paths("model"), "sql"));
    files.sort(Comparator.comparingInt(file -> Integer.reverse(file.hashCode())));
    for (String file : Phrases.first(files, MAX_FILES)) {
      if (lead(signs) < CLEAR_LEAD) {
        signs.read(inputs.text(file));
      }
    }
    if (signs.ranking().isEmpty()) {
      return new AdapterGuess("", "");
    }
    Dialect best = signs.ranking().getFirst();
    List<String> evidence = new ArrayList<>(Phrases.first(signs.of(best), 3));
    packages.forEach(
        (name, dialect) -> evidence.addAll(dialect == best ? List.of(name) : List.of()));
    return new AdapterGuess(best.label(), "the project uses " + Phrases.and(evidence));
  }

  private static double lead(DialectSigns signs) {
    List<Dialect> ranking = signs.ranking();
    return (ranking.isEmpty() ? 0 : signs.votes(ranking.getFirst()))
        - (ranking.size() < 2 ? 0 : signs.votes(ranking.get(1)));
  }

  /** The packages that are named after an engine, such as trino_utils. */
  private static Map<String, Dialect> packages(Layout layout) {
    List<String> names = new ArrayList<>(layout.missing().keySet());
    layout.packages().stream().skip(1).forEach(installed -> names.add(installed.name()));
    Map<String, Dialect> found = new LinkedHashMap<>();
    // Fivetran's packages bring spark_utils with them, whatever the engine.
    names.remove("spark_utils");
    for (String name : names) {
      named(PACKAGE, name)
          .forEach(engine -> Dialect.named(engine).ifPresent(dialect -> found.put(name, dialect)));
    }
    return found;
  }

  /** Without a plus, a key that holds a mapping is a folder. */
  private static void settings(Yaml level, DialectSigns signs) {
    level
        .entries()
        .forEach(
            (key, value) -> {
              if (value.isMap() && !key.startsWith("+")) {
                settings(value, signs);
              } else {
                signs.setting(key.replace("+", ""));
              }
            });
  }
}
