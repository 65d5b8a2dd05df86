package grainline.sources;

import grainline.core.Location;
import grainline.sql.parse.ScriptStatement;

/**
 * One statement that runs beside a definition's own query.
 *
 * @param variant what else tells it from another with the same text: the kind of run, and a hash of
 *     what went into a part that could not be rendered
 */
public record Script(
    Script.Phase phase, ScriptStatement statement, String variant, Location location) {
  /** When it runs, with dbt's name for that. */
  public enum Phase {
    RUN_START("on-run-start"),
    FUNCTION("function"),
    QUERY("run_query"),
    PRE_HOOK("pre-hook"),
    HEADER("sql_header"),
    POST_HOOK("post-hook"),
    RUN_END("on-run-end");

    private final String label;

    Phase(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** The same for two scripts that do the same, wherever they stand. */
  public String meaning() {
    return phase + " " + variant + " " + statement.text();
  }
}
