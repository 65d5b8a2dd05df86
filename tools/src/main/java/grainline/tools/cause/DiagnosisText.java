package grainline.tools.cause;

import grainline.core.Phrases;
import grainline.io.json.Json;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.cause.Diagnosis;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Writes a {@link Diagnosis} for people and agents. */
final class DiagnosisText {
  private static final int LONGEST_QUERY = 400;

  private DiagnosisText() {}

  static void print(Diagnosis diagnosis, Text out) {
    out.add(Text.Style.NAME, diagnosis.subject().label())
        .line(
            ": "
                + (diagnosis.total() == 0
                    ? "no candidate"
                    : Phrases.count(diagnosis.total(), "candidate"))
                + " in "
                + searched(diagnosis)
                + ".");
    if (diagnosis.candidates().stream().allMatch(candidate -> candidate.kind().equals("created"))
        && diagnosis.commits() + diagnosis.profiled() + diagnosis.runs() > 1) {
      out.line(
          "None of that shows a change. If it was wrong from the start, `sql --select +MODEL` may say why.");
    }
    Print.earlier(diagnosis.earlierFindings(), out);
    int rank = 0;
    for (Diagnosis.Candidate candidate : diagnosis.candidates()) {
      out.line()
          .add(Text.Style.STRONG, ++rank + ". " + candidate.summary())
          .add(Text.Style.DIM, "  [" + percent(candidate) + ", " + candidate.kind() + "]")
          .line();
      out.add("  --> ").add(Text.Style.PATH, candidate.file()).line(":" + candidate.line());
      if (!candidate.kind().equals("created") || rank == 1) {
        candidate
            .evidence()
            .forEach(
                place ->
                    field("because", place.file() + ":" + place.line() + "  " + place.text(), out));
        facts(candidate).forEach((label, value) -> field(label, value, out));
        query(candidate, out);
      } else {
        field("commit", facts(candidate).getOrDefault("commit", ""), out);
      }
    }
    out.line();
    Print.cut(diagnosis.candidates().size(), diagnosis.total(), out);
    Print.notes(diagnosis.notes(), out);
    Print.revision(diagnosis.revision(), out);
  }

  static String searched(Diagnosis diagnosis) {
    return Phrases.count(diagnosis.upstream(), "node")
        + " upstream, from "
        + Phrases.count(diagnosis.commits(), "commit")
        + ", "
        + Phrases.count(diagnosis.profiled(), "profiled table")
        + " and "
        + Phrases.count(diagnosis.runs(), "run");
  }

  static String percent(Diagnosis.Candidate candidate) {
    return "confidence " + Math.round(candidate.confidence() * 100) + "%";
  }

  /** The commit, run, path, owner and verdict, by their labels. */
  static Map<String, String> facts(Diagnosis.Candidate candidate) {
    Map<String, String> facts = new LinkedHashMap<>();
    String commit = candidate.commit();
    if (commit != null) {
      facts.put(
          "commit",
          commit.substring(0, 8)
              + " "
              + minute(candidate.time())
              + " by "
              + candidate.author()
              + ": "
              + candidate.message());
    } else if (Set.of("profile", "test", "run", "freshness").contains(candidate.kind())) {
      facts.put("seen", minute(candidate.time()));
    } else if (!candidate.kind().equals("standing")) {
      facts.put("commit", "not committed yet");
    }
    Diagnosis.Load run = candidate.run();
    if (run != null) {
      facts.put(
          "run",
          run.name()
              + " ("
              + run.system()
              + "), "
              + Json.label(run.status())
              + " "
              + minute(run.time()));
    }
    if (candidate.path().size() > 1) {
      facts.put("path", String.join(" → ", candidate.path()));
    }
    facts.put(
        "ask",
        candidate.owners().isEmpty()
            ? (commit == null
                ? "no owner is known"
                : candidate.author() + ", the commit's author; no owner is known")
            : Phrases.some(
                candidate.owners().stream()
                    .map(owner -> Phrases.owner(owner) + " (" + owner.source() + ")")
                    .toList(),
                3));
    if (candidate.verdict() != null) {
      facts.put(
          "verdict",
          Json.label(candidate.verdict()).replace('_', ' ') + ": " + candidate.measured());
    }
    return facts;
  }

  private static String minute(String instant) {
    return instant.substring(0, 16).replace('T', ' ') + " UTC";
  }

  private static void query(Diagnosis.Candidate candidate, Text out) {
    String query = candidate.query();
    if (query != null && candidate.verdict() == null) {
      field(
          "confirm",
          "if "
              + candidate.confirmedIf()
              + (query.length() > LONGEST_QUERY
                  ? "; the query is in --json, and --confirm runs it"
                  : ": " + Phrases.brief(query, LONGEST_QUERY)),
          out);
    }
  }

  private static void field(String label, String value, Text out) {
    out.add(Text.Style.DIM, "  " + label + " ".repeat(9 - label.length())).line(value);
  }
}
