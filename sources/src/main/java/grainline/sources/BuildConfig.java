package grainline.sources;

import java.util.List;
import java.util.Map;

/**
 * All that decides a table's rows beside its query.
 *
 * @param materialized dbt's name for the materialization
 * @param settings every setting that is not known to be harmless
 * @param conditionals the text of the settings that YAML chooses by target, var or environment
 * @param hookTemplates its hooks as they are written
 * @param scripts the statements of its hooks and its {@code sql_header}
 * @param rewrites the hooks, its own or those of others, that may add to its rows or alter them
 * @param columns the columns that its settings name
 * @param latentParents the ids of what only a branch that was not taken refers to
 * @param files the files that may configure it, the nearest first
 * @param code a digest of a Python model's syntax tree, or ""
 */
public record BuildConfig(
    BuildConfig.Storage storage,
    String materialized,
    Map<String, BuildConfig.Setting> settings,
    Map<String, String> conditionals,
    List<String> hookTemplates,
    List<Script> scripts,
    List<Script> rewrites,
    List<BuildConfig.NamedColumn> columns,
    BuildConfig.Governance governance,
    List<String> latentParents,
    List<String> files,
    String code) {
  /** The key of the parents that dbt filters for each batch of a microbatch model. */
  public static final String BATCH_FILTERS = "filtered inputs";

  /** For what dbt does not build. */
  public static final BuildConfig NONE =
      new BuildConfig(
          Storage.EXTERNAL,
          "",
          Map.of(),
          Map.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          new Governance("", "", false, false, ""),
          List.of(),
          List.of(),
          "");

  /** What a run does with the rows that are stored. */
  public enum Storage {
    /** Something else fills it. */
    EXTERNAL,
    EPHEMERAL,
    /** It holds what its query gives now, as a table or a view does. */
    REBUILT,
    /** A seed whose table is emptied and filled again, and so keeps its columns. */
    RELOADED,
    APPENDED,
    REPLACED_BY_KEY,
    /** Partitions, or whatever else a strategy chooses, are replaced. */
    REPLACED_IN_PARTS,
    MICROBATCH,
    SNAPSHOT,
    /** A materialization that is not dbt's own. */
    CUSTOM;

    /** Whether rows of earlier runs stay. */
    public boolean keepsRows() {
      return isIncremental() || this == SNAPSHOT;
    }

    public boolean isIncremental() {
      return this == APPENDED
          || this == REPLACED_BY_KEY
          || this == REPLACED_IN_PARTS
          || this == MICROBATCH;
    }
  }

  /** What a setting decides. */
  public enum Role {
    /** Which stored rows a run takes for the same row. */
    GRAIN,
    /** Which rows a run reads, keeps or updates. */
    HISTORY,
    /** What a run does when the query's columns differ from the table's. */
    SCHEMA_CHANGE,
    /** The column by which microbatch models filter it. */
    EVENT_TIME,
    /** Where a source's rows are, or how they are read. */
    LOCATION,

    UNKNOWN
  }

  /**
   * A setting's value.
   *
   * @param meaning the same for two ways to write one value
   */
  public record Setting(Role role, String text, String meaning) {}

  /** A column that a setting names. */
  public record NamedColumn(String setting, String column, Need need) {}

  /** How much a setting needs a column. */
  public enum Need {
    /** The build fails without it, and its values decide which rows a run keeps. */
    CHOOSES_ROWS,
    REQUIRED,
    /** It is there for other models, or is only a word that may be a column. */
    MENTIONED
  }

  /**
   * Who may refer to a model, and what they are promised.
   *
   * @param deprecation the date after which it may be removed, or ""
   */
  public record Governance(
      String access, String group, boolean contracted, boolean versioned, String deprecation) {}

  /** A setting's text, or "". */
  public String text(String key) {
    Setting setting = settings.get(key);
    return setting == null ? "" : setting.text();
  }

  /** A setting's meaning, or "". */
  public String meaning(String key) {
    Setting setting = settings.get(key);
    return setting == null ? "" : setting.meaning();
  }

  public BuildConfig rewrittenBy(List<Script> writers) {
    return new BuildConfig(
        storage,
        materialized,
        settings,
        conditionals,
        hookTemplates,
        scripts,
        writers,
        columns,
        governance,
        latentParents,
        files,
        code);
  }
}
