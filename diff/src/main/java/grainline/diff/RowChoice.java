package grainline.diff;

import grainline.core.Phrases;
import grainline.sql.diff.Steps.Kind;
import grainline.sql.diff.Steps.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says in a few words how an edit chooses a model's rows, from the steps that are gone and new. */
record RowChoice(List<Step> gone, List<Step> added) {
  private static final Pattern FIRST_ROW =
      Pattern.compile("\\w+ row_number\\(\\) over \\(partition by (.+?)( order by .*)?\\) <?= 1");

  /** A filter that comes or goes, such as "now requires paid", or "" if there is more to it. */
  String loneFilter(int length) {
    List<Step> steps = gone.isEmpty() ? added : gone;
    if (gone.size() + added.size() != 1 || steps.getFirst().kind() != Kind.FILTER) {
      return "";
    }
    String text = steps.getFirst().text();
    Matcher first = FIRST_ROW.matcher(text);
    return (gone.isEmpty() ? "now " : "no longer ")
        + Phrases.brief(
            first.matches()
                ? "keeps only one row per " + first.group(1)
                : "requires " + text.replaceFirst("\\w+ ", ""),
            length);
  }

  /**
   * Such as "it now reads refunds, and filters differently", or "" if no step differs. It takes all
   * that was and is read.
   */
  String summary(Set<String> readBefore, Set<String> readNow) {
    List<String> parts = new ArrayList<>();
    List<String> dropped = tables(gone, Kind.READ);
    List<String> taken = new ArrayList<>(tables(added, Kind.READ));
    List<String> again = taken.stream().filter(readBefore::contains).toList();
    taken.removeAll(again);
    List<String> replaced = dropped.stream().filter(table -> !readNow.contains(table)).toList();
    if (!taken.isEmpty()) {
      parts.add(
          "now reads "
              + Phrases.some(taken, 3)
              + (replaced.isEmpty() ? "" : " in place of " + Phrases.some(replaced, 3)));
    } else if (!dropped.isEmpty()) {
      parts.add("drops a read of " + Phrases.some(dropped, 3));
    }
    if (!again.isEmpty()) {
      parts.add("reads " + Phrases.some(again, 3) + " in another place");
    }
    List<String> joined =
        parts.isEmpty()
            ? tables(tables(added, Kind.JOIN).isEmpty() ? gone : added, Kind.JOIN)
            : tables(added, Kind.JOIN).stream().filter(tables(gone, Kind.JOIN)::contains).toList();
    if (!joined.isEmpty()) {
      parts.add("joins " + Phrases.some(joined, 3) + " differently");
    }
    if (parts.isEmpty() && differs(Kind.COMBINE)) {
      parts.add("combines its parts differently");
    }
    if (differs(Kind.FILTER)) {
      parts.add("filters differently");
    }
    if (differs(Kind.GROUP)) {
      parts.add("groups differently");
    }
    if (differs(Kind.LIMIT)) {
      parts.add("is limited differently");
    }
    if (parts.isEmpty()) {
      return differs(Kind.VALUE)
          ? "a value that it filters, joins, groups or removes duplicates by has changed"
          : "";
    }
    return "it " + String.join(", and ", parts);
  }

  boolean differs(Kind kind) {
    return gone.stream().anyMatch(step -> step.kind() == kind)
        || added.stream().anyMatch(step -> step.kind() == kind);
  }

  static List<String> tables(List<Step> steps, Kind kind) {
    return steps.stream()
        .filter(step -> step.kind() == kind)
        .map(
            step ->
                step.text().replaceFirst("(?s)^.*?(?:from|join) (.*?)(?: (?:on|using) .*)?$", "$1"))
        .distinct()
        .toList();
  }
}
