package grainline.agent.eval.suite;

import grainline.core.Phrases;
import grainline.core.UsageException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task for an agent, and the evidence that a right answer must hold.
 *
 * @param commit the revision that it starts from, or "" for the files as they are
 * @param inject edits that are made before the agent starts
 * @param names what the answer must name
 * @param allowed what it may name besides
 * @param sql the query whose rows the answer's query, or the new model, must give; or ""
 * @param edit the files that must be changed, and the only ones but for documentation that may be
 * @param changes the models whose columns may differ afterwards
 * @param gone text that none of the edited files may still hold
 * @param lookup how {@code eval retrieval} finds the evidence, or null
 */
public record Task(
    String id,
    Task.Kind kind,
    String prompt,
    String commit,
    List<Task.Edit> inject,
    List<String> names,
    List<String> allowed,
    String sql,
    List<String> edit,
    List<String> changes,
    List<String> gone,
    Task.@Nullable Lookup lookup) {
  /** What is asked for. */
  public enum Kind {
    IMPACT,
    ORIGIN,
    CODE,
    DIAGNOSIS,
    JOIN,
    REFACTOR,
    BUILD,
    REPAIR;

    /** Whether what is injected is a fault, which must show in the data. */
    public boolean hasFault() {
      return this == DIAGNOSIS || this == REPAIR;
    }

    /** Whether the answer is a change to files. */
    public boolean edits() {
      return this == REFACTOR || this == BUILD || this == REPAIR;
    }
  }

  /** Replaces the one place in a file that has a text. */
  public record Edit(String file, String old, String now) {
    /** Throws {@link UsageException} unless the text is there exactly once. */
    public String apply(String text) {
      int at = text.indexOf(old);
      if (old.isEmpty() || at < 0 || text.indexOf(old, at + 1) >= 0) {
        throw new UsageException(
            file + " must have '" + Phrases.brief(old, 60) + "' exactly once.");
      }
      return text.substring(0, at) + now + text.substring(at + old.length());
    }
  }

  /** The question behind a prompt, and what it is about. */
  public record Lookup(Lookup.Way way, String subject) {
    /** The kinds of question that need no model. */
    public enum Way {
      /** What depends on a model, or on {@code model.column}. */
      DOWN,
      /** Where {@code model.column} comes from. */
      UP,
      /** What uses a symbol of code. */
      USERS,
      /** Which files have a text. */
      TEXT
    }
  }

  /** A task whose answer is a list of names. */
  public static Task naming(
      String id,
      Kind kind,
      String prompt,
      List<String> names,
      List<String> allowed,
      @Nullable Lookup lookup) {
    return new Task(
        id, kind, prompt, "", List.of(), names, allowed, "", List.of(), List.of(), List.of(),
        lookup);
  }
}
