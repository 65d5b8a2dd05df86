package grainline.tools.check;

import grainline.compiler.Compiled;
import grainline.compiler.Compiler;
import grainline.compiler.Understanding;
import grainline.graph.Location;
import grainline.graph.Node;
import grainline.graph.Problem;
import grainline.sources.dbt.project.Profiles;
import grainline.sources.snapshot.Digest;
import grainline.sources.yaml.Yaml;
import grainline.sources.yaml.YamlException;
import grainline.sql.rules.Finding.Severity;
import grainline.tools.answer.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Findings on changes that belong to no node and cannot be judged. */
final class Unread {
  private static final Set<String> PACKAGE_FILES =
      Set.of("packages.yml", "dependencies.yml", "package-lock.yml");
  private static final Pattern BY_TARGET = Pattern.compile("\\{%-?\\s*(el)?if\\b[^%]*\\btarget\\b");

  private final Comparison comparison;
  private final List<Diagnostic> found = new ArrayList<>();

  private Unread(Comparison comparison) {
    this.comparison = comparison;
  }

  static List<Diagnostic> of(Comparison comparison) {
    Unread unread = new Unread(comparison);
    unread.find();
    comparison.changes().forEach(unread::otherBranch);
    return unread.found;
  }

  /** Files that could not be read, and packages whose new version is not there to compare. */
  private void find() {
    List<String> known = comparison.base.problems("").stream().map(Problem::message).toList();
    for (Problem problem : comparison.head.problems("")) {
      // What lies outside the roots is in no revision, so it is no part of a change.
      if (!known.contains(problem.message()) && !problem.code().equals(Compiler.OUTSIDE)) {
        loose(
            problem.location(),
            "could not tell what " + problem.location().file() + " changes: " + problem.message(),
            problem.mend());
      }
    }
    for (Change change : comparison.changes()) {
      Compiled now = comparison.head.relation(change.id);
      if (now != null
          && comparison.base.relation(change.id) == null
          && now.understanding() == Understanding.FAILED
          && change.faults.isEmpty()
          && !now.problems().isEmpty()) {
        loose(
            now.problems().getFirst().location(),
            "could not check the new "
                + now.definition().node().name()
                + ": "
                + now.problems().getFirst().message(),
            now.problems().getFirst().mend());
      }
    }
    for (String file : comparison.head.files().files()) {
      if (file.endsWith(".yml")
          && PACKAGE_FILES.contains(file.substring(file.lastIndexOf('/') + 1))
          && comparison.base.files().exists(file)) {
        List<Object> gone = packages(comparison.base.text(file));
        gone.removeAll(packages(comparison.head.text(file)));
        if (!gone.isEmpty()) {
          loose(
              new Location(file, 1),
              "could not tell what the new package versions change: only one version of each is at hand",
              "read the packages' release notes, or compare the output of dbt compile");
        }
      }
    }
  }

  /**
   * An edit to SQL that only another target renders. That may be production, if this one is not.
   */
  private void otherBranch(Change change) {
    Compiled old = comparison.base.relation(change.id);
    Compiled now = comparison.head.relation(change.id);
    if (old == null || now == null || change.isEdit()) {
      return;
    }
    Location at = now.definition().node().location();
    String target = trialTarget(comparison.head, now);
    if (target.isEmpty()
        || comparison
            .base
            .files()
            .version(old.definition().node().location().file())
            .equals(comparison.head.files().version(at.file()))
        || now.queries().isEmpty()) {
      return;
    }
    String text = comparison.head.text(at.file());
    String before = comparison.base.text(old.definition().node().location().file());
    if (BY_TARGET.matcher(text + before).find()
        && Unrendered.sql(old).equals(Unrendered.sql(now))
        && !withoutTags(before).equals(withoutTags(text))) {
      loose(
          at,
          "could not tell what the edit to "
              + now.definition().node().name()
              + " does: it is in a branch that the target "
              + target
              + " does not render",
          "run `grainline index --target NAME` with the name of the production target, and check again");
    }
  }

  /** The target that a model is rendered for, or "" if that is production or not known. */
  private static String trialTarget(Side side, Compiled model) {
    Node project = side.node(model.definition().project());
    String target = project == null ? "" : project.attribute("target");
    return Profiles.isProduction(target) ? "" : target;
  }

  /** Whether production may run other SQL for a model than the SQL that was rendered. */
  static boolean hidesBranch(Side side, Compiled model) {
    return !trialTarget(side, model).isEmpty()
        && BY_TARGET.matcher(side.text(model.definition().node().location().file())).find();
  }

  private static String withoutTags(String text) {
    return text.replaceAll("(?s)\\{#.*?#}|\\{[{%].*?[%}]}|--[^\\n]*|\\s+", "");
  }

  private static List<Object> packages(String text) {
    try {
      return Yaml.parse(text).get("packages").items().stream()
          .map(entry -> (Object) String.valueOf(entry.plain()))
          .collect(Collectors.toCollection(ArrayList::new));
    } catch (YamlException e) {
      return new ArrayList<>();
    }
  }

  private void loose(Location at, String message, String help) {
    found.add(finding(comparison.head, at, message, help));
  }

  /** A warning that something about a file could not be told. */
  static Diagnostic finding(Side head, Location at, String message, String help) {
    Diagnostic.Change about =
        new Diagnostic.Change(
            List.of(at.file()),
            Digest.of(message, head.text(at.file())).substring(0, 12),
            List.of(),
            null);
    return new Diagnostic(
        "definition_change",
        Findings.CANNOT_TELL,
        Severity.WARNING,
        message,
        at.file(),
        at.line(),
        null,
        null,
        null,
        "",
        List.of(),
        List.of(),
        help,
        about);
  }
}
