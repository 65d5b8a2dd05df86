package grainline.workspace.edit;

import grainline.core.JsonField;
import java.util.List;

/**
 * Edits to the files as they are, and what is left for a person.
 *
 * @param title what it does
 * @param edits in the order of files and lines; a file that moves has them under its old path
 * @param diff the same as a unified diff
 * @param files how many files change
 * @param verified whether {@code check} and {@code sql} find nothing in it but what is meant, or
 *     what {@code manual} accounts for
 * @param applied whether the files were written
 */
public record Patch(
    String title,
    List<Patch.Edit> edits,
    List<Patch.Move> moves,
    List<Manual> manual,
    String diff,
    int files,
    boolean verified,
    boolean applied) {
  /** Whole lines from {@code line} on, and those that take their place. */
  public record Edit(String file, int line, String old, @JsonField("new") String now) {}

  /** A file that gets another path. */
  public record Move(String from, String to) {}
}
