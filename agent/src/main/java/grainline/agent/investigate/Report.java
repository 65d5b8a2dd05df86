package grainline.agent.investigate;

import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.tools.frame.Requests;
import grainline.tools.impact.ImpactTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.findings.SavedFinding;
import grainline.workspace.impact.Impact;
import grainline.workspace.index.Index;
import grainline.workspace.index.Runs;
import grainline.workspace.warehouse.Queryable;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A conclusion as a finding's text. The store knows when the meaning of what a finding rests on has
 * changed. The mark at the end covers the rest: what a change reaches, and the data.
 */
record Report(Context context, Index index) {
  private static final Pattern MARK =
      Pattern.compile("<!-- investigate: (reach|-) (data|-) (\\w+) -->");
  private static final Pattern PATCH =
      Pattern.compile(
          "(?s)\\n## Proposed patch\\n\\nNot applied\\. (?:To approve: ([^\\n]*)\\. )?(With [^\\n]*)\\n\\n(`{3,})diff\\n(--- a/([^\\n]*)\\n.*?)\\3\\n");

  String body(
      String question,
      Verdict verdict,
      @Nullable Patch patch,
      List<String> grounds,
      boolean readData) {
    StringBuilder body =
        new StringBuilder(
            "Asked: "
                + plain(Phrases.brief(question, 500))
                + "\n\n"
                + plain(verdict.summary())
                + "\n");
    if (patch != null) {
      String fence = "```";
      while (patch.diff().contains(fence)) {
        fence += "`";
      }
      body.append("\n## Proposed patch\n\nNot applied. ")
          .append(
              patch.owners().isEmpty()
                  ? ""
                  : "To approve: " + String.join("; ", patch.owners()) + ". ")
          .append(patch.verified())
          .append("\n\n")
          .append(fence)
          .append("diff\n")
          .append(patch.diff())
          .append(fence)
          .append('\n');
    }
    boolean reach = verdict.kind() == Verdict.Kind.IMPACT;
    return body
        + "\n<!-- investigate: "
        + (reach ? "reach " : "- ")
        + (readData ? "data " : "- ")
        + seal(grounds, reach, readData)
        + " -->";
  }

  /** A model's words cannot pass for a mark, a verified patch, HTML or an image that is fetched. */
  private static String plain(String text) {
    return text.replaceAll("<(?=[!/?A-Za-z])", "&lt;")
        .replace("![", "!\\[")
        .replaceAll("(?m)^#", "\\\\#");
  }

  /** The text without its mark. */
  static String shown(SavedFinding finding) {
    return MARK.matcher(finding.body()).replaceAll("").strip();
  }

  static @Nullable Patch patch(SavedFinding finding) {
    Matcher found = PATCH.matcher(finding.body() + "\n");
    return !found.find()
        ? null
        : new Patch(
            Address.of(finding.subject()).node(),
            found.group(5),
            found.group(4),
            found.group(2),
            found.group(1) == null ? List.of() : List.of(found.group(1).split("; ")));
  }

  static boolean restsOnData(SavedFinding finding) {
    return MARK.matcher(finding.body()).results().anyMatch(mark -> mark.group(2).equals("data"));
  }

  /** Whether nothing that bears on a finding has changed. One with no mark is a person's. */
  boolean holds(SavedFinding finding) {
    return !finding.stale()
        && MARK.matcher(finding.body())
            .results()
            .reduce((first, last) -> last)
            .map(
                mark ->
                    mark.group(3)
                        .equals(
                            seal(
                                finding.grounds(),
                                mark.group(1).equals("reach"),
                                mark.group(2).equals("data"))))
            .orElse(true);
  }

  private String seal(List<String> grounds, boolean reach, boolean data) {
    Digest seal = new Digest();
    if (reach) {
      try {
        Impact impact =
            new ImpactTool()
                .run(
                    Requests.bind(
                        ImpactTool.Request.class,
                        Map.of("name", grounds.getFirst(), "limit", 0),
                        Caller.AGENT),
                    context);
        impact.affected().stream()
            .map(node -> node.id() + node.effect() + node.columns())
            .sorted()
            .forEach(seal::add);
        impact.unknown().stream().map(Impact.Unknown::id).sorted().forEach(seal::add);
      } catch (UsageException e) {
        seal.add("nothing depends on it");
      }
    }
    if (data) {
      seal.add(Queryable.version(context));
      for (String id : grounds) {
        Runs.of(context.indexed(), index, Address.of(id).node()).stream()
            .limit(1)
            .forEach(run -> seal.add(run.key() + run.status()));
      }
    }
    return seal.finish().substring(0, 12);
  }
}
