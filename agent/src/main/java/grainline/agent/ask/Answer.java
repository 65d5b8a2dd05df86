package grainline.agent.ask;

import grainline.agent.model.Prompt;
import grainline.agent.model.Usage;
import grainline.core.Diagnostic;
import grainline.warehouse.query.Rows;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a question.
 *
 * @param reason why there are no rows
 * @param sentSql {@code sql} as it was run, with each table's full name
 * @param findings what {@code check_sql} says of {@code sql}
 * @param states each state that was passed, with what went wrong in it
 * @param tables the ids of the tables in the context
 * @param promptTokens the size of the first prompt
 * @param prompt what is to be sent next, if the status is {@code needs_reply}
 */
public record Answer(
    String question,
    Answer.Status status,
    @Nullable String reason,
    @Nullable String sql,
    @Nullable String sentSql,
    List<String> columns,
    List<List<@Nullable Object>> rows,
    Rows.@Nullable Cap cut,
    List<String> assumptions,
    List<String> caveats,
    List<Diagnostic> findings,
    List<Answer.Step> states,
    List<String> tables,
    int promptTokens,
    @Nullable List<Prompt.Part> prompt,
    Usage usage,
    boolean cached,
    List<String> notes,
    Stamp revision,
    Answer.Format format) {
  /** The forms of the answer, beside JSON. */
  public enum Format {
    TABLE,
    CSV
  }

  Answer as(Format other) {
    return new Answer(
        question,
        status,
        reason,
        sql,
        sentSql,
        columns,
        rows,
        cut,
        assumptions,
        caveats,
        findings,
        states,
        tables,
        promptTokens,
        prompt,
        usage,
        cached,
        notes,
        revision,
        other);
  }

  /** How it ended. */
  public enum Status {
    ANSWERED,
    /** There is SQL, and no warehouse that it may run on. */
    NOT_RUN,
    DECLINED,
    /** No query that the model wrote could run. */
    FAILED,
    /** No model was called, and the given replies are used up. */
    NEEDS_REPLY
  }

  /** The states of the machine. */
  public enum State {
    ASSEMBLE,
    GENERATE,
    GUARD,
    CHECK,
    EXECUTE,
    REPAIR,
    ANSWER
  }

  /** One visit of a state. {@code sql} is what was generated in it. */
  public record Step(State state, @Nullable String sql, @Nullable String problem, double millis) {}
}
