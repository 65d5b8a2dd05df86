package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Replacement;
import grainline.sources.BuildConfig;
import grainline.sources.BuildConfig.Role;
import grainline.sources.BuildConfig.Storage;
import grainline.sources.Definition;
import grainline.sources.dbt.ModelText;
import grainline.sources.dbt.project.Config;
import grainline.sql.diff.Difference;
import grainline.sql.edit.NameChange;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Judges each setting of a table that differs between the revisions. */
final class SettingChanges {
  private static final String REBUILD =
      "rows that are already there were kept by the old rule; rebuild it in full if they should follow the new one";
  private static final String LOOK_UP =
      "see what the adapter or the materialization does with this setting";

  /** The settings that are told of first. */
  private static final List<String> FIRST =
      List.of("unique_key", "incremental_strategy", "strategy", "check_cols", "updated_at");

  private final Comparison comparison;
  private final Compiled old;
  private final Compiled now;
  private final Map<String, String> renamed;
  private final BuildConfig was;
  private final BuildConfig is;
  private final List<MaterializationChange> found = new ArrayList<>();

  private SettingChanges(
      Comparison comparison, Compiled old, Compiled now, Map<String, String> renamed) {
    this.renamed = renamed;
    this.comparison = comparison;
    this.old = old;
    this.now = now;
    was = old.definition().build();
    is = now.definition().build();
  }

  /** {@code renamed} has the old name of each column that the edit renames. */
  static List<MaterializationChange> between(
      Comparison comparison, Compiled old, Compiled now, Map<String, String> renamed) {
    SettingChanges changes = new SettingChanges(comparison, old, now, renamed);
    // A template that does not render has no config.
    changes.eventTimes();
    if (!old.definitionHash().equals(now.definitionHash())
        && isConfigured(old)
        && isConfigured(now)) {
      if (!changes.materialization()) {
        changes.settings();
        changes.conditionals();
      }
      changes.types();
      changes.place();
    }
    if (changes.found.isEmpty() && isConfigured(old) && isConfigured(now)) {
      changes.incrementalBranch();
    }
    return changes.found;
  }

  private static boolean isConfigured(Compiled table) {
    return table.definition().body() == null
        || table.understanding() == Understanding.ANALYZED
        || !table.queries().isEmpty();
  }

  /** What is wrong with how a new model is built. */
  static List<MaterializationChange> ofNew(Compiled model) {
    return appendsAll(model) ? List.of(appending("is incremental and")) : List.of();
  }

  private static MaterializationChange appending(String lead) {
    return MaterializationChange.of(
        Code.GRAIN_CHANGE,
        lead + " adds all of its rows again on every run",
        "give it a unique_key, or choose the new rows under is_incremental()");
  }

  private static boolean appendsAll(Compiled model) {
    return model.definition().build().storage() == Storage.APPENDED && model.queries().size() == 1;
  }

  /** Whether the two are stored in such different ways that their settings cannot be compared. */
  private boolean materialization() {
    if (was.materialized().equals(is.materialized())
        && was.storage().keepsRows() == is.storage().keepsRows()) {
      return false;
    }
    if (was.storage() == Storage.CUSTOM || is.storage() == Storage.CUSTOM) {
      add(
          MaterializationChange.unknown(
              "is materialized as " + is.materialized() + " in place of " + was.materialized(),
              "read the materialization's macro",
              ""),
          "materialized");
    } else if (appendsAll(now)) {
      found.add(appending("now"));
    } else if (was.storage().keepsRows() || is.storage().keepsRows()) {
      add(
          is.storage().keepsRows()
              ? MaterializationChange.of(
                      Code.POPULATION_CHANGE,
                      "is now "
                          + is.materialized()
                          + ", so it will keep rows that its query no longer gives",
                      "make sure that deleted, updated and late rows are handled as its readers expect")
                  .identified("")
              : MaterializationChange.of(
                      Code.POPULATION_CHANGE,
                      "is no longer "
                          + was.materialized()
                          + ", so it will lose the stored rows that its query no longer gives",
                      "make sure that its inputs still hold all of its history")
                  .identified(""),
          "materialized");
    }
    return !found.isEmpty();
  }

  private void settings() {
    Set<String> keys = new LinkedHashSet<>(FIRST);
    keys.addAll(was.settings().keySet());
    keys.addAll(is.settings().keySet());
    for (String key : keys) {
      BuildConfig.Setting setting = is.settings().getOrDefault(key, was.settings().get(key));
      // Each strategy has settings of its own, which come and go with it.
      if (setting != null
          && (found.isEmpty() || !key.equals(BuildConfig.BATCH_FILTERS))
          && !was.meaning(key).equals(is.meaning(key))
          && (setting.role() != Role.HISTORY
              || was.meaning("incremental_strategy").equals(is.meaning("incremental_strategy")))) {
        judge(key, setting.role());
      }
    }
  }

  /** Whether a setting names the same columns as it did, some under their new names. */
  private boolean followsRename(String key) {
    String text = was.text(key);
    for (Map.Entry<String, String> rename : renamed.entrySet()) {
      NameChange change = new NameChange(rename.getValue(), rename.getKey());
      String before = text;
      text =
          Replacement.apply(
              before,
              change.wordsIn(before).stream().map(word -> change.at(word, before)).toList());
    }
    return ModelText.COLUMN_SETTINGS.contains(key)
        && !text.equals(was.text(key))
        && text.equals(is.text(key));
  }

  private void judge(String key, Role role) {
    if ((role == Role.GRAIN || role == Role.HISTORY) && followsRename(key)) {
      add(
          MaterializationChange.of(
                  Code.POPULATION_CHANGE,
                  "renames a column of its "
                      + key
                      + ", which its stored rows have under the old name",
                  "rename the column in its table before the next run, or rebuild it in full")
              .identified(is.meaning(key))
              .under(Code.NEEDS_FULL_REFRESH),
          key);
      return;
    }
    String summary =
        "changes its %s from '%s' to '%s'"
            .formatted(key, Phrases.brief(was.text(key), 200), Phrases.brief(is.text(key), 200));
    String plain =
        was.text(key).isEmpty()
            ? "sets %s to '%s'".formatted(key, Phrases.brief(is.text(key), 200))
            : is.text(key).isEmpty() ? "no longer sets " + key : summary;
    switch (role) {
      case GRAIN, HISTORY -> {
        MaterializationChange change =
            MaterializationChange.of(
                role == Role.GRAIN && !keepsGrain() ? Code.GRAIN_CHANGE : Code.POPULATION_CHANGE,
                summary,
                REBUILD);
        found.add(
            (found.isEmpty() ? change : change.identified(is.meaning(key)))
                .from(comparison.files.locate(is.files(), key), ""));
      }
      case LOCATION ->
          add(
              MaterializationChange.of(
                      Code.POPULATION_CHANGE,
                      plain,
                      "make sure that its readers expect the new rows")
                  .identified(is.meaning(key)),
              key);
      case UNKNOWN ->
          add(
              MaterializationChange.unknown(
                  key.startsWith(Config.UNRENDERED)
                      ? "has another "
                          + key.replace(Config.UNRENDERED, "")
                          + ", which does not render"
                      : plain + ", a setting whose effect is not known",
                  LOOK_UP,
                  is.meaning(key)),
              key.replace(Config.UNRENDERED, ""));
      // These take effect only when columns change, and in the models that read it.
      case SCHEMA_CHANGE, EVENT_TIME -> {}
    }
  }

  /** Rows are replaced by a key that they had before, or that is the first. No more can repeat. */
  private boolean keepsGrain() {
    return is.storage() == Storage.REPLACED_BY_KEY
        && (was.meaning("unique_key").isEmpty()
            || was.meaning("unique_key").equals(is.meaning("unique_key")));
  }

  /** A YAML value that gives the same here may give something else for another target or var. */
  private void conditionals() {
    boolean production = comparison.head.isProduction(now);
    Set<String> keys = new TreeSet<>(was.conditionals().keySet());
    keys.addAll(is.conditionals().keySet());
    for (String key : keys) {
      String before = was.conditionals().getOrDefault(key, "");
      String after = is.conditionals().getOrDefault(key, "");
      boolean shown =
          !was.meaning(key).equals(is.meaning(key))
              || !old.definition().relation().equals(now.definition().relation());
      boolean harmless = key.equals("materialized") && !(before + after).contains("incremental");
      if (!before.equals(after)
          && !shown
          && !harmless
          && (!production || (before + after).contains("var("))) {
        add(
            MaterializationChange.unknown(
                "has an edit to its "
                    + key
                    + " that only another target, var or environment renders",
                "check again with `grainline index --target NAME` or `--vars`",
                after),
            key);
      }
    }
  }

  /** The rows that a table has kept stay behind under its old name. */
  private void place() {
    if (was.storage().keepsRows()
        && is.storage().keepsRows()
        && !old.definition().relation().equals(now.definition().relation())) {
      found.add(
          MaterializationChange.of(
                  Code.POPULATION_CHANGE,
                  "will start from nothing in its new place, without the rows that it has kept",
                  "copy the old table there before the first run")
              .identified(now.definition().relation().toString()));
    }
  }

  /** An enforced contract casts each column to its type. */
  private void types() {
    if (!was.governance().contracted() || !is.governance().contracted()) {
      return;
    }
    Map<String, String> before = new HashMap<>();
    old.definition().columns().forEach(column -> before.put(column.name(), column.type()));
    for (Definition.Column column : now.definition().columns()) {
      String type = before.getOrDefault(column.name(), column.type());
      Dialect dialect = now.definition().dialect();
      if (!spelled(type).equals(spelled(column.type()))
          && !DataTypes.parse(type, dialect).sameAs(DataTypes.parse(column.type(), dialect))) {
        found.add(
            MaterializationChange.of(
                    Code.DEFINITION_CHANGE,
                    "has a contract that now makes "
                        + column.name()
                        + " "
                        + column.type()
                        + " in place of "
                        + type,
                    "make sure that the query gives that type, and that no value is cut or rounded")
                .identified("")
                .limitedTo(new Difference(false, Set.of(column.name()), Set.of(), Map.of(), ""))
                .from(column.location(), ""));
      }
    }
  }

  /** dbt itself writes {@code string} as the adapter's type for text. */
  private static String spelled(String type) {
    return type.toLowerCase(Locale.ROOT)
        .replace(" ", "")
        .replaceFirst("^integer$", "int")
        .replaceFirst("^numeric", "decimal")
        .replaceFirst("^bool$", "boolean")
        .replaceFirst("^string$", "text");
  }

  private void incrementalBranch() {
    if (!was.materialized().startsWith("incremental")
        || !is.materialized().startsWith("incremental")
        || now.isSameAs(old)) {
      return;
    }
    if (appendsAll(now) && !appendsAll(old)) {
      found.add(appending("now"));
    } else if (old.queries().size() != now.queries().size()) {
      found.add(
          MaterializationChange.of(
              Code.POPULATION_CHANGE,
              now.queries().size() > 1
                  ? "now runs other SQL on incremental runs than on a full build"
                  : "no longer has SQL of its own for incremental runs",
              "make sure that late rows and updates still arrive as its readers expect"));
    }
  }

  /** dbt filters each parent of a microbatch model by the parent's own event_time. */
  private void eventTimes() {
    if (was.storage() != Storage.MICROBATCH || is.storage() != Storage.MICROBATCH) {
      return;
    }
    Set<String> ids = new LinkedHashSet<>(List.of(now.id()));
    now.definition().dependencies().forEach(parent -> ids.add(parent.id()));
    for (String id : ids) {
      Compiled before = comparison.base.relation(id);
      Compiled after = comparison.head.relation(id);
      if (before == null || after == null) {
        continue;
      }
      BuildConfig from = before.definition().build();
      BuildConfig to = after.definition().build();
      if (!from.meaning("event_time").equals(to.meaning("event_time"))) {
        String name = after.definition().node().name();
        String summary =
            "%s by the event_time '%s' in place of '%s'"
                .formatted(
                    id.equals(now.id()) ? "replaces its batches" : "reads its batches from " + name,
                    to.text("event_time"),
                    from.text("event_time"));
        found.add(
            MaterializationChange.of(Code.POPULATION_CHANGE, summary, REBUILD)
                .identified("")
                .from(
                    comparison.files.locate(to.files(), "event_time"),
                    id.equals(now.id()) ? "" : name));
      }
    }
  }

  /** A setting that is written outside the table's own file may be shared with many others. */
  private void add(MaterializationChange change, String key) {
    Location at = comparison.files.locate(is.files(), key);
    found.add(
        change.from(
            at,
            at == null
                    || (at.file().equals(is.files().getFirst()) && is.storage() != Storage.EXTERNAL)
                ? ""
                : at.file()));
  }
}
