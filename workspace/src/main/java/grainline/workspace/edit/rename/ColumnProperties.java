package grainline.workspace.edit.rename;

import grainline.io.yaml.YamlSyntax;
import grainline.sources.dbt.ModelText;
import grainline.sources.dbt.project.Reference;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.DbtFiles;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Renames a column in one file of dbt properties: in columns, tests, constraints and settings. */
final class ColumnProperties {
  /** The arguments of a generic test that hold columns or SQL. */
  private static final Pattern NAMING =
      Pattern.compile(
          "(?i).*(column|field|expression|condition|predicate).*|(min|max)_value|(.*_)?(cols?|keys?|where|by|filter)");

  /** Those that hold values and words. */
  private static final Pattern LITERAL =
      Pattern.compile(
          "(?i)name|test_name|description|severity|tags|meta|(?!(min|max)_value).*values?|value_set|.*regex.*|.*pattern.*"
              + "|.*date_?part|interval|period|.*_types?(_list)?|to|.*model|alias|schema");

  /** Those that are about the table that it is compared with. */
  private static final Pattern OF_OTHER = Pattern.compile("field|to_.*|compare_(?!columns).*");

  private final YamlEdits yaml;
  private final DbtFiles project;
  private final RenamedTables tables;
  private final NameChange change;
  private final ColumnEntries entries;
  private final Set<String> tests = new HashSet<>();

  ColumnProperties(YamlEdits yaml, DbtFiles project, RenamedTables tables) {
    this.yaml = yaml;
    this.project = project;
    this.tables = tables;
    change = tables.change();
    entries = new ColumnEntries(yaml, change);
  }

  /** Gives the names of the generic tests that stand on a renamed table. */
  Set<String> edit() {
    SemanticFields semantics = new SemanticFields(yaml, change);
    for (String section : List.of("models", "seeds", "snapshots", "analyses")) {
      for (YamlSyntax entry : yaml.root.get(section).items()) {
        boolean renamed = isRenamed(entry);
        table(entry, renamed);
        for (YamlSyntax version : entry.get("versions").items()) {
          version(entry, version);
        }
        if (renamed) {
          semantics.ofModel(entry);
        }
      }
    }
    for (YamlSyntax source : yaml.root.get("sources").items()) {
      for (YamlSyntax entry : source.get("tables").items()) {
        Reference call =
            new Reference(true, source.get("name").text(), entry.get("name").text(), "", 1);
        table(entry, tables.isMeant(project, call));
      }
    }
    for (YamlSyntax model : yaml.root.get("semantic_models").items()) {
      if (refersToRenamed(model.get("model"))) {
        semantics.ofSemanticModel(model);
      }
    }
    entries.finish();
    return tests;
  }

  /** What versions share is renamed only if it is renamed in all of them. */
  private boolean isRenamed(YamlSyntax entry) {
    List<YamlSyntax> versions = entry.get("versions").items();
    return versions.isEmpty()
        ? isRenamed(entry, "")
        : versions.stream().allMatch(version -> isRenamed(entry, version.get("v").text()));
  }

  private boolean isRenamed(YamlSyntax entry, String version) {
    return tables.isMeant(project, new Reference(false, "", entry.get("name").text(), version, 1));
  }

  private void version(YamlSyntax entry, YamlSyntax version) {
    table(version, isRenamed(entry, version.get("v").text()));
    for (YamlSyntax choice :
        isRenamed(entry) ? version.get("columns").items() : List.<YamlSyntax>of()) {
      Stream.of("include", "exclude").forEach(key -> choice.get(key).items().forEach(yaml::name));
    }
  }

  private boolean refersToRenamed(YamlSyntax value) {
    return Reference.scan(value.text(), 1).stream().anyMatch(call -> tables.isMeant(project, call));
  }

  private void table(YamlSyntax entry, boolean renamed) {
    entries.add(entry.get("columns"), renamed);
    for (YamlSyntax holder :
        Stream.concat(Stream.of(entry), entry.get("columns").items().stream()).toList()) {
      for (String key : List.of("tests", "data_tests")) {
        holder.get(key).items().forEach(test -> test(test, renamed));
      }
      holder.get("constraints").items().forEach(constraint -> constraint(constraint, renamed));
    }
    if (renamed) {
      settings(yaml, entry);
      settings(yaml, entry.get("config"));
      yaml.name(entry.get("time_spine").get("standard_granularity_column"));
      for (YamlSyntax grain : entry.get("time_spine").get("custom_granularities").items()) {
        yaml.name(grain.get("column_name"));
        if (grain.get("column_name").isAbsent() && change.isOld(grain.get("name").text())) {
          yaml.ask(
              grain, List.of(yaml.insertions.entry(grain, "name", "column_name: " + change.to())));
        }
      }
    }
  }

  /** Renames the column in one table's settings, which dbt_project.yml writes with a plus. */
  static void settings(YamlEdits yaml, YamlSyntax config) {
    config
        .entries()
        .forEach(
            (written, pair) -> {
              String key = written.replaceFirst("^\\+", "");
              if (ModelText.COLUMN_SETTINGS.contains(key) || key.equals("loaded_at_field")) {
                setting(yaml, pair.value());
              } else if (key.equals("column_types")) {
                pair.value().entries().values().forEach(typed -> yaml.name(typed.key()));
              } else if (key.equals("properties")) {
                setting(yaml, pair.value());
              } else if (key.equals("meta")) {
                yaml.expressions(pair.value().get("grainline").get("grain"));
              }
            });
  }

  private static void setting(YamlEdits yaml, YamlSyntax value) {
    if (value.items().isEmpty() && value.entries().isEmpty()) {
      yaml.setting(value);
    }
    value.items().forEach(item -> setting(yaml, item));
    ModelText.COLUMN_KEYS.stream()
        .map(value::get)
        .filter(inner -> !inner.isAbsent())
        .forEach(inner -> setting(yaml, inner));
  }

  private void constraint(YamlSyntax constraint, boolean renamed) {
    if (renamed) {
      yaml.expressions(constraint.get("columns"));
    }
    boolean foreign = constraint.get("type").text().equals("foreign_key");
    String target =
        constraint
            .get("expression")
            .text()
            .replaceFirst("(?s)\\s*\\([^(]*$", "")
            .replaceFirst("(?s).*[.\\s]", "");
    boolean named =
        tables
            .models()
            .anyMatch(table -> table.definition().relation().table().equalsIgnoreCase(target));
    if (foreign ? named || refersToRenamed(constraint.get("expression")) : renamed) {
      yaml.expressions(constraint.get("expression"));
    }
    if (refersToRenamed(constraint.get("to"))) {
      yaml.expressions(constraint.get("to_columns"));
    }
  }

  private void test(YamlSyntax test, boolean renamed) {
    if (renamed) {
      Stream.concat(
              Stream.of(test.text(), test.get("test_name").text()),
              test.entries().keySet().stream())
          .forEach(name -> tests.add(name.substring(name.lastIndexOf('.') + 1)));
    }
    YamlSyntax body =
        test.entries().size() == 1 && test.get("test_name").isAbsent()
            ? test.entries().values().iterator().next().value()
            : test;
    Map<String, YamlSyntax.Pair> arguments = new LinkedHashMap<>(body.entries());
    for (String nested : List.of("arguments", "config")) {
      arguments.remove(nested);
      arguments.putAll(body.get(nested).entries());
    }
    List<YamlSyntax> others =
        arguments.values().stream()
            .map(YamlSyntax.Pair::value)
            .filter(value -> value.text().matches("(?s)[\\s{]*(ref|source)\\s*\\(.*"))
            .toList();
    boolean otherRenamed = others.stream().anyMatch(this::refersToRenamed);
    boolean byName = test.entries().keySet().stream().anyMatch(name -> name.endsWith("equality"));
    if (byName && renamed != otherRenamed) {
      YamlSyntax compared = body.get("arguments").get("compare_columns");
      compared = compared.isAbsent() ? body.get("compare_columns") : compared;
      if (compared.isAbsent() || yaml.mentions(compared)) {
        yaml.leave(
            test, "it compares two tables by the names of their columns, and one is renamed");
      }
      return;
    }
    arguments.forEach(
        (key, pair) -> {
          boolean ofOther = !others.isEmpty() && OF_OTHER.matcher(key).matches();
          if ((ofOther ? otherRenamed : renamed) && !LITERAL.matcher(key).matches()) {
            if (NAMING.matcher(key).matches() && pair.value().entries().isEmpty()) {
              yaml.expressions(pair.value());
            } else if (yaml.mentions(pair.value())) {
              yaml.leave(
                  pair.key(), "could not tell whether this argument of a test is the column");
            }
          }
        });
  }
}
