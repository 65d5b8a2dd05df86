package grainline.diff;

import grainline.core.Code;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.sources.Definition;
import grainline.sql.diff.Difference;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table that its query, as rendered, does not show.
 *
 * @param summary what changes, to follow the table's name
 * @param effect what may differ in the table because of it
 * @param identity tells it from like changes in a fingerprint; "" if the summary does
 * @param at where it is written, or null for the table's own file
 * @param origin what was edited, if that is shared by many tables; otherwise ""
 */
public record MaterializationChange(
    Code kind,
    Code code,
    String summary,
    String help,
    Difference effect,
    String identity,
    @Nullable Location at,
    String origin) {

  /** A change that is understood, and that may alter any row. */
  static MaterializationChange of(Code kind, String summary, String help) {
    return new MaterializationChange(
        kind, Code.BUILD_CHANGE, summary, help, Change.allRows(""), "", null, "");
  }

  /** A change whose effect is not known. */
  static MaterializationChange unknown(String summary, String help, String identity) {
    return new MaterializationChange(
        Code.DEFINITION_CHANGE,
        Code.CANNOT_TELL,
        summary,
        help,
        Change.allRows(""),
        summary + identity,
        null,
        "");
  }

  MaterializationChange identified(String by) {
    return new MaterializationChange(kind, code, summary, help, effect, summary + by, at, origin);
  }

  MaterializationChange under(Code otherRule) {
    return new MaterializationChange(kind, otherRule, summary, help, effect, identity, at, origin);
  }

  MaterializationChange limitedTo(Difference only) {
    return new MaterializationChange(kind, code, summary, help, only, identity, at, origin);
  }

  MaterializationChange from(@Nullable Location place, String edited) {
    return new MaterializationChange(kind, code, summary, help, effect, identity, place, edited);
  }

  public String message(String name) {
    return (code.equals(Code.CANNOT_TELL)
            ? "could not tell what becomes of " + name + ": it"
            : name)
        + " "
        + summary;
  }

  /** Tells two changes apart in a fingerprint. */
  public String hash(Definition now) {
    if (!identity.isEmpty()) {
      return Digest.of(identity);
    }
    String hooks = now.writingHooks().replaceAll("\\s+", "");
    List<String> parts =
        hooks.contains("'")
            ? List.of(hooks)
            : Stream.of(hooks.toLowerCase(Locale.ROOT).split(",", -1)).sorted().toList();
    return Digest.of(summary, parts.toString());
  }
}
