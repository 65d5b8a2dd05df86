package grainline.workspace.edit.fix;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.sql.edit.Fix;
import grainline.workspace.Context;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.LineEdits;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Patch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes the patch of {@code fix}.
 *
 * @param named the rules whose fixes are wanted; with none, the safe fixes of all
 * @param notes whether notes are fixed too
 */
public record Fixer(Set<String> named, boolean notes) {
  private static final String SAFE = "safe";
  private static final String UNIQUE_TEST = "unique_test";
  private static final String DESCRIPTIONS = "descriptions";

  /** Reads a list of names. Throws {@link UsageException} for one that has no fix. */
  public static Fixer of(String list, boolean notes) {
    List<String> known =
        Stream.concat(Fix.RULES.stream().map(Code::label), Stream.of(UNIQUE_TEST, DESCRIPTIONS))
            .toList();
    Set<String> named =
        new TreeSet<>(List.of(list.strip().toLowerCase(Locale.ROOT).split("[\\s,]+", -1)));
    named.removeAll(Set.of("", SAFE));
    for (String name : named) {
      if (!known.contains(name)) {
        throw new UsageException(
            "There is no fix called '"
                + Phrases.brief(name, 80)
                + "'. There are "
                + Phrases.and(known)
                + ".");
      }
    }
    return new Fixer(named, notes);
  }

  /** The verified patch for some models of the working tree, which {@code apply} also writes. */
  public Patch patch(Context context, Collection<Node> chosen, boolean apply) {
    return DryRun.onWorkingTree(
        context,
        dryRun -> {
          RevisionView base = dryRun.base();
          Draft draft = new Draft(context.workspace(), base.files());
          List<Compiled> models = own(base, chosen.stream().map(Node::id));
          List<String> done = new ArrayList<>(findings(dryRun, draft, models));
          Properties properties = new Properties(base, draft);
          if (named.contains(UNIQUE_TEST)) {
            done.addAll(new KeyTests(base, properties).add(models));
          }
          if (named.contains(DESCRIPTIONS)) {
            done.addAll(new Descriptions(base, properties).add(models));
          }
          properties.finish(dryRun);
          if (done.isEmpty()) {
            done.add(
                (draft.manual().isEmpty() ? "No fix applies in " : "No fix is made in ")
                    + Phrases.count(models.size(), "model")
                    + ".");
          }
          long unread =
              models.stream()
                  .filter(model -> model.understanding() != Understanding.ANALYZED)
                  .count();
          if (unread > 0) {
            done.add(
                Phrases.count(unread, "model")
                    + " could not be checked in full; `status` says why.");
          }
          return draft.finish(String.join("\n", done), apply);
        });
  }

  private static List<Compiled> own(RevisionView view, Stream<String> ids) {
    return ids.distinct()
        .flatMap(id -> Stream.ofNullable(view.relation(id)))
        .filter(
            model -> !model.definition().node().isInstalled() && model.definition().body() != null)
        .toList();
  }

  /** Drafts the fixes of findings, and gives a line for each. */
  private List<String> findings(DryRun dryRun, Draft draft, List<Compiled> models) {
    Predicate<Diagnostic> wanted =
        finding ->
            (named.isEmpty() || named.contains(finding.code().label()))
                // A value that is merely absent is no slip.
                && (finding.reaches(Severity.WARNING)
                    || (notes && finding.code() != Code.ABSENT_VALUE));
    List<Candidate> candidates =
        named.isEmpty() || Fix.RULES.stream().anyMatch(rule -> named.contains(rule.label()))
            ? models.stream()
                .flatMap(model -> Candidate.in(dryRun.base(), model, draft, wanted).stream())
                .toList()
            : List.of();
    List<Candidate> asked = new ArrayList<>();
    for (Candidate each : candidates) {
      Fix fix = each.fix();
      if (named.isEmpty() && fix != null && !fix.safe()) {
        draft.leave(
            each.finding().location(),
            Manual.Kind.OPT_IN,
            each.finding().message()
                + " (`fix "
                + each.finding().code().label()
                + "` would "
                + fix.title()
                + ")");
      } else {
        asked.add(each);
      }
    }
    List<String> done = new ArrayList<>();
    for (Candidate each :
        FixVerification.of(
            dryRun.base(),
            (files, work) -> work.apply(dryRun.compiler().apply(files)),
            draft,
            asked)) {
      Diagnostic finding = each.finding();
      Fix fix = each.fix();
      if (fix != null) {
        draft.edit(finding.file(), fix.edits(), Manual.Kind.SQL);
        done.add(
            finding.location()
                + ": "
                + finding.code().label()
                + ": "
                + fix.title()
                + (fix.safe() ? "" : ". This changes results."));
      } else {
        draft.leave(
            finding.location(), Manual.Kind.SQL, finding.message() + " (" + each.obstacle() + ")");
      }
    }
    return done;
  }

  /**
   * The verified fixes of some findings of {@code check}. They are compiled as its head is, so that
   * their templates learn no more of private values.
   */
  public static List<Suggestion> suggestions(
      Context context, Comparison comparison, List<Diagnostic> findings) {
    RevisionView head = comparison.head();
    List<Diagnostic> fixable =
        findings.stream().filter(finding -> Fix.RULES.contains(finding.code())).toList();
    Draft draft = new Draft(context.workspace(), head.files());
    Predicate<Diagnostic> listed =
        found ->
            fixable.stream()
                .anyMatch(
                    each ->
                        each.code() == found.code() && each.location().equals(found.location()));
    List<Candidate> candidates =
        own(head, fixable.stream().map(Diagnostic::node)).stream()
            .flatMap(model -> Candidate.in(head, model, draft, listed).stream())
            .filter(each -> each.fix() != null)
            .toList();
    List<Suggestion> suggestions = new ArrayList<>();
    for (Candidate each :
        FixVerification.of(
            head,
            (files, work) ->
                context
                    .indexed()
                    .compare(comparison.base().files(), files, (old, now) -> work.apply(now)),
            draft,
            candidates)) {
      Diagnostic finding = each.finding();
      Fix fix = each.fix();
      if (fix != null) {
        suggestions.add(
            new Suggestion(
                finding.code(),
                finding.file(),
                finding.line(),
                fix.title(),
                fix.safe(),
                LineEdits.of(finding.file(), draft.text(finding.file()), fix.edits())));
      }
    }
    return suggestions;
  }
}
