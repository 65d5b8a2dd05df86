package grainline.diff;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.ChangedFiles;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds edits that lie in a part which is not understood, where equal SQL proves nothing. */
public record Unrendered(RevisionView base, RevisionView head, ChangedFiles files) {
  private static final Pattern TAG = Pattern.compile("(?s)\\{[{%].*?[%}]}");

  public static boolean hasPlaceholder(Compiled relation) {
    return relation.queries().stream()
            .anyMatch(query -> query.query().sql().contains(Placeholder.UNKNOWN))
        || !relation.rendering().problems().isEmpty();
  }

  private static boolean lacksParent(Compiled relation) {
    return relation.problems().stream().anyMatch(problem -> problem.code() == Code.MISSING_REF);
  }

  private static boolean isUnread(Compiled relation) {
    boolean code =
        relation.definition().node().type() == NodeType.MODEL && relation.queries().isEmpty();
    return code
        || relation.understanding() == Understanding.FAILED
        || relation.queries().stream().anyMatch(query -> query.encodedAnalysis().length == 0);
  }

  /** Why the edit to a relation cannot be judged, or "" if it can or there is none. */
  String doubt(Compiled old, Compiled now) {
    boolean unread = isUnread(old) || isUnread(now);
    if (!unread && !hasPlaceholder(old) && !hasPlaceholder(now)) {
      return "";
    }
    boolean same =
        (isUntouched(old, now) || isWrittenAlike(old, now, unread))
            && (old.rendering().unknownInputs().equals(now.rendering().unknownInputs())
                || lacksParent(old) != lacksParent(now))
            && isUnread(old) == isUnread(now)
            && (hasPlaceholder(old) == hasPlaceholder(now) || lacksParent(old) || lacksParent(now));
    if (same && (!unread || tokens(old).equals(tokens(now)))) {
      return "";
    }
    String when =
        now.problems().isEmpty() && now.rendering().problems().isEmpty()
            ? "it is understood now, but was not before: "
            : "";
    return Stream.of(
            now.problems(), old.problems(), now.rendering().problems(), old.rendering().problems())
        .flatMap(List::stream)
        .findFirst()
        .map(problem -> when + Phrases.brief(problem.message(), 200))
        .orElse("it has no SQL");
  }

  private boolean isWrittenAlike(Compiled old, Compiled now, boolean whole) {
    return (now.definition().body() != null || old.definition().body() != null)
        ? written(base, old, whole).equals(written(head, now, whole))
        : old.definition().build().code().equals(now.definition().build().code());
  }

  private static List<List<String>> tokens(Compiled relation) {
    return relation.queries().stream()
        .map(query -> query.query().tokens(relation.definition().dialect()))
        .toList();
  }

  /** Whether its file and those of its macros are the same. */
  private boolean isUntouched(Compiled old, Compiled now) {
    Set<String> macros = head.macros(now.id());
    return macros.equals(base.macros(old.id()))
        && Stream.concat(
                Stream.of(old.definition().node(), now.definition().node()),
                macros.stream().map(head::node).filter(Objects::nonNull))
            .map(node -> node.location().file())
            .allMatch(file -> !files.contains(file));
  }

  static List<String> sql(Compiled relation) {
    return relation.queries().stream()
        .map(query -> query.query().sql().replaceAll("\\s+", " ").strip())
        .toList();
  }

  /** The file's text, or only its template tags, with the text of the macros that it calls. */
  public static List<String> written(RevisionView side, Compiled relation, boolean whole) {
    String text = side.text(relation.definition().node().location().file());
    List<String> parts = new ArrayList<>();
    if (whole) {
      parts.add(text.replaceAll("\\s+", " ").strip());
    } else {
      Set<Integer> unread = unreadLines(relation);
      TAG.matcher(text)
          .results()
          .filter(
              tag -> tag.group().startsWith("{%") || touches(text, tag.start(), tag.end(), unread))
          .map(tag -> tag.group().replaceAll("\\s+", "").replace('"', '\''))
          .filter(
              tag ->
                  !tag.startsWith("{{config(") && !tag.matches("\\{\\{(ref|source)\\([^()]*\\)}}"))
          .forEach(parts::add);
    }
    for (String macro : side.macros(relation.id())) {
      Node node = side.node(macro);
      parts.add(node == null ? macro : macroText(side, node).replaceAll("\\s+", " "));
    }
    return parts;
  }

  private static Set<Integer> unreadLines(Compiled relation) {
    Set<Integer> lines = new HashSet<>();
    for (Diagnostic problem : relation.rendering().problems()) {
      // A problem inside a macro could belong to any of the file's tags.
      lines.add(
          problem.location().file().equals(relation.definition().node().location().file())
              ? problem.location().line()
              : 0);
    }
    for (AnalyzedQuery analyzed : relation.queries()) {
      String sql = analyzed.query().sql();
      for (int at = sql.indexOf(Placeholder.UNKNOWN);
          at >= 0;
          at = sql.indexOf(Placeholder.UNKNOWN, at + 1)) {
        lines.add(analyzed.query().locate(at).line());
      }
    }
    return lines;
  }

  private static boolean touches(String text, int start, int end, Set<Integer> lines) {
    long first = 1 + text.chars().limit(start).filter(c -> c == '\n').count();
    long last = first + text.substring(start, end).chars().filter(c -> c == '\n').count();
    return lines.stream().anyMatch(line -> line == 0 || (line >= first && line <= last));
  }

  public static String macroText(RevisionView side, Node macro) {
    String rest =
        side.text(macro.location().file())
            .lines()
            .skip(Math.max(0, macro.location().line() - 1))
            .collect(Collectors.joining("\n"));
    int end = rest.indexOf("endmacro");
    return end < 0 ? rest : rest.substring(0, end);
  }
}
