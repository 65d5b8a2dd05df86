package grainline.diff.rules;

import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.MaterializationChange;
import grainline.diff.edit.Attribution;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The findings so far, and what rules need to tie a new one to the edits behind it. */
final class Report {
  private final Comparison comparison;
  private final Attribution attribution;
  private final KeyDoubts keys;
  private final List<Diagnostic> found = new ArrayList<>();
  private final Set<MaterializationChange> told = new HashSet<>();

  Report(Comparison comparison, Attribution attribution, KeyDoubts keys) {
    this.comparison = comparison;
    this.attribution = attribution;
    this.keys = keys;
  }

  Comparison comparison() {
    return comparison;
  }

  Attribution attribution() {
    return attribution;
  }

  RevisionView base() {
    return comparison.base;
  }

  RevisionView head() {
    return comparison.head;
  }

  List<Diagnostic> findings() {
    return found;
  }

  /** Whether this is the first mention of a change that many tables share. */
  boolean isNews(MaterializationChange shared) {
    return told.add(shared);
  }

  /** Adds a finding that no edit upstream has a part in. */
  void addOwn(Change change, Diagnostic finding) {
    found.add(attribution.attribute(change, finding, Set.of(change.id())));
  }

  /** Adds a finding that the edits which reach its node have caused, and points back at them. */
  void add(Change change, Diagnostic finding) {
    Set<String> grainChangers = finding.kind() == Code.FAN_OUT ? keys.changers(change) : Set.of();
    // A change of grain alone explains a fan-out.
    Set<String> roots = grainChangers.isEmpty() ? change.roots() : grainChangers;
    found.add(
        attribution.attribute(
            change,
            finding.explained(
                Stream.concat(
                        attribution.causes(change, roots).stream(), finding.because().stream())
                    .toList()),
            roots));
  }

  /** Adds a finding that is whole already. */
  void add(Diagnostic finding) {
    found.add(finding);
  }

  /** Adds that something about a file could not be told. */
  void addLoose(Severity severity, Location at, String message, String help) {
    found.add(
        Diagnostic.at(at, Code.DEFINITION_CHANGE, Code.CANNOT_TELL, severity, message, help)
            .brought(
                List.of(at.file()),
                Digest.of(message, comparison.head.text(at.file())),
                List.of()));
  }

  KeyDoubts keys() {
    return keys;
  }

  /** Whether a rule has a finding at a place already. */
  boolean has(Code code, Location at) {
    return found.stream()
        .anyMatch(finding -> finding.code() == code && finding.location().equals(at));
  }

  /** Whether an error already says that the edit to a node repeats rows. */
  boolean repeats(String id) {
    return found.stream()
        .anyMatch(
            finding ->
                finding.node().equals(id)
                    && finding.kind() == Code.FAN_OUT
                    && finding.severity() == Severity.ERROR
                    && !finding.intent().isEmpty());
  }
}
