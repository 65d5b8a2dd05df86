package grainline.diff;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.sources.Script;
import grainline.sql.text.Placeholder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how the statements of one kind that reach a table differ between the revisions. */
record ScriptEdit(
    Comparison comparison, Compiled old, Compiled now, List<Script> was, List<Script> is) {
  private static final String READ_IT = "read the statement: it is compared as text";
  private static final int LENGTH = 140;

  MaterializationChange describe() {
    Optional<Script> added = firstOnlyIn(is, was);
    Optional<Script> gone = firstOnlyIn(was, is);
    Script script = added.or(() -> gone).orElseGet(is::getFirst);
    String identity =
        Stream.of(was, is)
            .map(side -> side.stream().map(each -> each.variant() + text(each)).toList())
            .toList()
            .toString();
    Location at = place(script, added.isPresent());
    String file = now.definition().node().location().file();
    boolean shared =
        ScriptChanges.isOfRun(script)
            || (!comparison.files.contains(file) && script.location().file().equals(file));
    String origin =
        !shared
            ? ""
            : ScriptChanges.isOfRun(script) || at == null ? script.phase().label() : at.file();
    String hooks = now.definition().writingHooks();
    String oldHooks = old.definition().writingHooks();
    if (script.statement().writes() && !hooks.equals(oldHooks)) {
      MaterializationChange own =
          MaterializationChange.of(Code.POPULATION_CHANGE, ownHook(oldHooks, hooks), READ_IT)
              .from(at, origin);
      // The text as written tells the whole change only if it names nothing but its own table.
      return shared || hooks.replaceAll("\\{\\{-? ?this ?-?}}", "").contains("{")
          ? own.identified(identity)
          : own;
    }
    String when =
        added.isPresent() == gone.isPresent() ? "" : added.isPresent() ? "now " : "no longer ";
    String what =
        (when.isEmpty() ? "another " : ScriptChanges.isOfRun(script) ? "an " : "a ")
            + script.phase().label()
            + " statement"
            + excerpt(script, when.isEmpty() ? gone : Optional.empty());
    return (script.statement().writes()
            ? MaterializationChange.of(
                    Code.POPULATION_CHANGE, "is " + when + "written to by " + what, READ_IT)
                .identified(identity)
            : MaterializationChange.unknown("is " + when + "built with " + what, READ_IT, identity))
        .from(at, origin);
  }

  private static Optional<Script> firstOnlyIn(List<Script> scripts, List<Script> others) {
    return scripts.stream()
        .filter(
            script -> others.stream().noneMatch(other -> other.meaning().equals(script.meaning())))
        .findFirst();
  }

  private static String ownHook(String old, String now) {
    return old.isEmpty()
        ? "now has a hook that writes to it: " + Phrases.brief(now, LENGTH)
        : now.isEmpty()
            ? "no longer has the hook that wrote to it: " + Phrases.brief(old, LENGTH)
            : "has a different hook that writes to it";
  }

  /** A hook is written wherever the table is configured. */
  private @Nullable Location place(Script script, boolean exists) {
    boolean own = script.location().file().equals(now.definition().node().location().file());
    return own && script.phase() != Script.Phase.QUERY && !ScriptChanges.isOfRun(script)
        ? comparison.files.locate(
            now.definition().build().files(), script.phase().label().replace('-', '_'))
        : exists || ScriptChanges.isOfRun(script) ? script.location() : null;
  }

  /** With the table's own name as {@code this}, one hook of many tables reads the same for all. */
  private String text(Script script) {
    String text = script.statement().text();
    return now.definition().build().scripts().contains(script)
            || old.definition().build().scripts().contains(script)
        ? text.replaceAll(
            "(?i)[\\w\"`.-]+\\.[\"`]?"
                + Pattern.quote(now.definition().relation().table())
                + "\\b[\"`]?",
            "this")
        : text;
  }

  /** A long statement is shown from just before where it parts from the one that it replaces. */
  private String excerpt(Script script, Optional<Script> replaced) {
    String text = text(script);
    if (text.contains(Placeholder.UNKNOWN)) {
      return " that does not render";
    }
    int parting =
        replaced
            .map(other -> Arrays.mismatch(text.toCharArray(), text(other).toCharArray()))
            .orElse(0);
    return parting < LENGTH / 2 || text.length() <= LENGTH
        ? ": " + Phrases.brief(text, LENGTH)
        : ": … "
            + Phrases.brief(
                text.substring(text.lastIndexOf(' ', parting - LENGTH / 4) + 1), LENGTH);
  }
}
