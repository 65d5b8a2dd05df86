package grainline.warehouse.history;

import grainline.warehouse.profile.Personal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of a job, or one check of a table.
 *
 * @param key tells it from every other run; a later report with this key replaces it
 * @param system what reported it: airflow, openlineage, dbt, fivetran or mlflow
 * @param job the id of the job's node, or "" if it has none, as for dbt
 * @param name what a person calls the job
 * @param started an ISO instant, or "" if it is not known
 * @param ended an ISO instant, or "" if it is not known or still runs
 * @param outputs the nodes that the report itself says it loaded or checked
 * @param origin the file that reported it
 */
public record Run(
    String key,
    String system,
    Run.Kind kind,
    String job,
    String name,
    Run.Status status,
    String started,
    String ended,
    String message,
    List<Run.Output> outputs,
    String origin) {

  /** What a run does to its outputs. */
  public enum Kind {
    LOAD,
    TEST,
    FRESHNESS
  }

  /** How a run ended. */
  public enum Status {
    SUCCEEDED,
    /** A test or a freshness check passed its threshold for a warning. */
    WARNED,
    FAILED,
    /** It did not run, as when something before it failed. */
    SKIPPED,
    RUNNING
  }

  /** A node, with the number of rows that were written or failed a test; -1 if not reported. */
  public record Output(String node, long rows) {}

  /** When it ended, or else started; the epoch if neither is known. */
  public Instant time() {
    String time = ended.isEmpty() ? started : ended;
    return time.isEmpty() ? Instant.EPOCH : Instant.parse(time);
  }

  /** This run without the data and SQL that its message quotes, as an engine's error may. */
  Run masked() {
    return new Run(
        key,
        system,
        kind,
        job,
        name,
        status,
        started,
        ended,
        system.equals("grainline") ? Personal.masked(message) : RunMessage.reduced(message),
        outputs,
        origin);
  }

  /** What two reports of one run say together. An outcome is never replaced by "running". */
  public Run with(Run other) {
    boolean later =
        (other.status == Status.RUNNING) == (status == Status.RUNNING)
            ? !other.time().isBefore(time())
            : status == Status.RUNNING;
    Run last = later ? other : this;
    Run first = later ? this : other;
    Map<String, Output> all = new LinkedHashMap<>();
    first.outputs.forEach(output -> all.put(output.node(), output));
    last.outputs.forEach(
        output -> all.merge(output.node(), output, (old, now) -> now.rows() < 0 ? old : now));
    return new Run(
        key,
        system,
        kind,
        last.job,
        last.name,
        last.status,
        first.started.isEmpty() ? last.started : first.started,
        last.ended,
        last.message.isEmpty() && first.status == last.status ? first.message : last.message,
        List.copyOf(all.values()),
        last.origin);
  }
}
