package grainline.diff.edit;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.Change;
import java.util.Collection;
import java.util.List;

/**
 * One node's own edit in words.
 *
 * @param summary a few words, for findings further down to point back with
 * @param at where it is in the working tree
 * @param details the steps that are gone and new
 * @param slight whether it changes nothing unless an assumption fails
 */
public record Edit(
    Code kind,
    String message,
    String summary,
    Location at,
    List<Diagnostic.Place> details,
    String help,
    boolean slight) {
  public static final String READ_IT =
      "read the edit yourself; `status` says what is not understood, and how to fix that";

  Edit(
      Code kind,
      String message,
      String summary,
      Location at,
      List<Diagnostic.Place> details,
      String help) {
    this(kind, message, summary, at, details, help, false);
  }

  Edit at(Location place) {
    return new Edit(kind, message, summary, place, details, help, slight);
  }

  /** Says that an edit cannot be judged. */
  public static String doubt(Change change, String name) {
    return "could not tell what the edit to " + name + " does: " + change.doubt();
  }

  static String recomputed(String name, Collection<String> changed) {
    List<String> columns =
        changed.stream()
            .map(column -> column.equals("*") ? "the columns of its star" : column)
            .toList();
    return (columns.size() == 1
            ? name + "." + columns.getFirst() + " is"
            : Phrases.some(columns, 5) + " of " + name + " are")
        + " computed differently";
  }
}
