package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.ChangedFiles;
import grainline.compiler.view.RevisionView;
import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.Walk;
import grainline.sources.BuildConfig;
import grainline.sources.BuildConfig.Storage;
import grainline.sources.ProjectConfig;
import grainline.sources.dbt.MacroBlock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The macros and vars that a change edits, and who could use them. It goes by the names in the
 * templates' text, so it also sees the uses that no rendering reached.
 */
public final class TemplateChanges {

  /** The macros that dbt itself calls for one kind of table, and that a project may override. */
  private static final Map<Pattern, Predicate<BuildConfig>> CALLED_BY_DBT =
      Map.of(
          Pattern.compile(
              "get_incremental_\\w+|bq_\\w+|\\w*(merge|insert_overwrite|insert_into)_sql|get_merge_\\w+|\\w*schema_changes?|sync_column_schemas|diff_column\\w+|alter_column_type|alter_relation_add_remove_columns"),
          build -> build.storage().isIncremental(),
          Pattern.compile(
              "snapshot_(\\w+_strategy|get_time|hash_arguments|merge_sql|staging_table|string_as_time|check_\\w+)|(build|post)_snapshot\\w*|get_dbt_valid_to_current|unique_key_(fields|is_\\w+|join_on)|create_columns|current_timestamp"),
          build -> build.storage() == Storage.SNAPSHOT,
          Pattern.compile(
              "(create|reset)_csv_table|load_csv_rows|get_csv_sql|get_seed_column_quoted_csv"),
          build -> build.materialized().equals("seed"),
          Pattern.compile(
              "(get_)?(create|replace)_(or_replace_)?(table|view|materialized_view)(_as)?(_sql)?|get_select_subquery|run_hooks|(un)?set_query_tag|statement|(rename|drop|truncate)_relation|should_full_refresh|get_table_columns_and_constraints|py_script_postfix"),
          build -> build.storage() != Storage.EXTERNAL && build.storage() != Storage.EPHEMERAL);

  private final Comparison comparison;
  private final List<MacroBlock> edited = new ArrayList<>();

  /** For each edited block, it and the blocks that name it, at any depth. */
  private final Map<MacroBlock, Set<MacroBlock>> callers = new LinkedHashMap<>();

  /** The edited vars, and the names of all of those blocks. */
  private final Set<String> names = new HashSet<>();

  private final Set<String> removedTests = new HashSet<>();
  private final Set<MacroBlock> used = new HashSet<>();

  TemplateChanges(Comparison comparison) {
    this.comparison = comparison;
    Set<String> files = new TreeSet<>();
    Set<String> vars = new HashSet<>();
    for (ProjectConfig project : comparison.head.revision().projects()) {
      ProjectConfig was =
          Objects.requireNonNullElse(comparison.base.project(project.id()), project);
      files.addAll(project.macroFiles());
      files.addAll(was.macroFiles());
      differing(was.vars(), project.vars())
          .forEach(name -> vars.add(name.toLowerCase(Locale.ROOT)));
    }
    List<String> changed = files.stream().filter(comparison.files::contains).toList();
    Map<String, MacroBlock> old = blocks(comparison.base, changed);
    Map<String, MacroBlock> now = blocks(comparison.head, changed);
    now.forEach(
        (key, block) ->
            edited.addAll(
                old.containsKey(key) && old.get(key).text().equals(block.text())
                    ? List.of()
                    : List.of(block)));
    old.forEach((key, block) -> edited.addAll(now.containsKey(key) ? List.of() : List.of(block)));
    for (MacroBlock block : old.values()) {
      if (block.kind().equals("test")
          && !block.name().matches("unique|not_null|accepted_values|relationships")
          && now.values().stream()
              .noneMatch(
                  other ->
                      other.name().equals(block.name())
                          || other.name().equals("test_" + block.name()))) {
        removedTests.add(block.name());
      }
    }
    if (!edited.isEmpty() || !vars.isEmpty()) {
      Map<String, Set<MacroBlock>> naming = new HashMap<>();
      for (MacroBlock block : blocks(comparison.head, files).values()) {
        ChangedFiles.words(block.text())
            .forEach(word -> naming.computeIfAbsent(word, key -> new HashSet<>()).add(block));
      }
      for (MacroBlock block : edited) {
        callers.put(block, closure(List.of(block), naming));
      }
      names.addAll(vars);
      Stream.concat(
              callers.values().stream(),
              Stream.of(
                  closure(
                      vars.stream()
                          .flatMap(name -> naming.getOrDefault(name, Set.of()).stream())
                          .toList(),
                      naming)))
          .flatMap(Set::stream)
          .forEach(
              block ->
                  names.addAll(List.of(block.called(), block.name().toLowerCase(Locale.ROOT))));
    }
  }

  /** Whether the change edits the text of this macro. */
  public boolean edits(Node macro) {
    return comparison.files.contains(macro.location().file())
        && edited.stream().anyMatch(block -> block.name().equals(macro.name()));
  }

  /** The keys whose values differ. */
  static Set<String> differing(Map<String, String> one, Map<String, String> other) {
    Set<String> keys = new TreeSet<>(one.keySet());
    keys.addAll(other.keySet());
    keys.removeIf(key -> Objects.equals(one.get(key), other.get(key)));
    return keys;
  }

  private static Set<MacroBlock> closure(
      List<MacroBlock> starts, Map<String, Set<MacroBlock>> naming) {
    return Walk.reach(
        starts,
        block ->
            block.kind().equals("macro")
                ? Stream.of(block.called(), block.name().toLowerCase(Locale.ROOT))
                    .flatMap(name -> naming.getOrDefault(name, Set.of()).stream())
                : Stream.empty());
  }

  private static Map<String, MacroBlock> blocks(RevisionView side, Collection<String> files) {
    Map<String, MacroBlock> blocks = new LinkedHashMap<>();
    for (String file : files) {
      for (MacroBlock block : side.contents().macroBlocks(file)) {
        String key = block.kind() + " " + block.name();
        // One materialization may be written for several adapters, and two projects may share a
        // name.
        while (blocks.containsKey(key)) {
          key += "'";
        }
        blocks.put(key, block);
      }
    }
    return blocks;
  }

  private String templates(Compiled table) {
    Location at = table.definition().node().location();
    return (table.definition().body() == null ? "" : comparison.head.text(at.file()))
        + " "
        + table.definition().build().hookTemplates();
  }

  /** The project's own generic tests that are gone, other than those that dbt has too. */
  public Set<String> removedTests() {
    return removedTests;
  }

  /** Whether a template names an edited macro or var, or a macro that does. */
  boolean names(String template) {
    return ChangedFiles.names(template, names);
  }

  /** Whether a table's own file was edited, or it names an edited macro or var at any depth. */
  boolean reach(Compiled table) {
    if (table.definition().build().storage() == Storage.EXTERNAL) {
      return false;
    }
    boolean named = false;
    if (!names.isEmpty()) {
      Set<String> words =
          ChangedFiles.words(templates(table))
              .filter(names::contains)
              .collect(Collectors.toCollection(HashSet::new));
      comparison.head.macros(table.id()).stream()
          .map(id -> comparison.head.name(id).toLowerCase(Locale.ROOT))
          .filter(names::contains)
          .forEach(words::add);
      named = !words.isEmpty();
      callers.forEach(
          (block, all) ->
              used.addAll(
                  all.stream()
                          .anyMatch(
                              caller ->
                                  words.contains(caller.called()) || words.contains(caller.name()))
                      ? List.of(block)
                      : List.of()));
    }
    return named || comparison.files.contains(table.definition().node().location().file());
  }

  /**
   * The edits to materializations, and to macros that only they or dbt call, that build a table.
   */
  List<MaterializationChange> building(Compiled table) {
    BuildConfig build = table.definition().build();
    List<MaterializationChange> found = new ArrayList<>();
    callers.forEach(
        (block, all) -> {
          if (all.stream().anyMatch(caller -> builds(caller, build))) {
            used.add(block);
            String name = block.kind() + " " + block.name();
            found.add(
                MaterializationChange.unknown(
                        "is built by the " + name + ", which was edited",
                        "read the edit: what builds a table is not rendered",
                        block.text())
                    .from(block.at(), name));
          }
        });
    return found;
  }

  private static boolean builds(MacroBlock block, BuildConfig build) {
    if (block.kind().equals("materialization")) {
      return block.name().equals(build.materialized());
    }
    String custom = block.called().replaceFirst("^get_incremental_(\\w+)_sql$", "$1");
    return block.kind().equals("macro")
        && (custom.equals(block.called())
            || custom.equals("default")
            || custom.equals(build.meaning("incremental_strategy").replace('+', '_')))
        && CALLED_BY_DBT.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getKey().matcher(block.called()).matches()
                        && entry.getValue().test(build));
  }

  /** The edited blocks that nothing compared makes use of. Ask once all tables are compared. */
  public List<Unchecked> unchecked() {
    String hooks =
        comparison.head.revision().projects().stream()
            .map(project -> comparison.head.text(project.file()))
            .collect(Collectors.joining("\n"));
    List<Unchecked> unchecked = new ArrayList<>();
    callers.forEach(
        (block, all) -> {
          Set<String> called = all.stream().map(MacroBlock::called).collect(Collectors.toSet());
          boolean gone = !comparison.head.text(block.at().file()).contains(block.name());
          if (!used.contains(block)
              && !gone
              && !ChangedFiles.names(hooks, called)
              && called.stream().noneMatch(name -> name.matches("generate_\\w+_name|ref|source"))) {
            unchecked.add(
                new Unchecked(
                    block.at().file(),
                    block.kind().equals("test")
                        ? "the SQL of generic tests is not checked"
                        : "no model or hook names the "
                            + block.kind()
                            + " "
                            + block.name()
                            + ", though dbt or an operation may call it"));
          }
        });
    return unchecked;
  }
}
