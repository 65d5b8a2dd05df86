package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.compiler.Diagnostics;
import grainline.compiler.intent.Models;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.GrainChange;
import grainline.graph.Node;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A rule of {@code sql} finds something in a model that it did not find in the base. */
final class NewInSql {
  private NewInSql() {}

  static void check(Change change, Node node, Report report) {
    Compiled now = report.head().relation(change.id());
    Compiled old = report.base().relation(change.id());
    if (now == null
        || change.broken()
        || change.analyses().isEmpty()
        || (old != null && !change.isAffected())) {
      return;
    }
    for (int number = 0; number < change.analyses().size(); number++) {
      check(
          change,
          node,
          old,
          Models.Model.of(now),
          report.keys().analysis(change, now, number),
          now.queries().get(number).query(),
          report);
    }
  }

  private static void check(
      Change change,
      Node node,
      @Nullable Compiled old,
      Models.Model now,
      Analysis analysis,
      Rendering.Query query,
      Report report) {
    List<String> lines = report.head().text(query.file()).lines().toList();
    // A sum that was safe before a grain changed upstream is more than a doubt.
    boolean regrained = old != null && !report.keys().changers(change).isEmpty();

    for (Diagnostic finding : fresh(old, now, analysis, regrained, report)) {
      if (!isLoud(finding)
          && analysis.repetitions().inherited().stream()
              .noneMatch(sum -> sum.span().equals(finding.span()))) {
        continue;
      }
      Diagnostic placed = Diagnostics.of(finding, query, lines, node.name());
      // An error about the edit already says that a join repeats rows.
      boolean told =
          report.has(finding.code(), placed.location())
              || (finding.code() == Code.NOT_IN_NULLABLE
                  && report.has(Code.NULL_GUARD_REMOVED, placed.location()))
              || (finding.direction() == Direction.MORE
                  && finding.severity() == Severity.WARNING
                  && finding.kind() != Code.FAN_OUT
                  && report.repeats(change.id()))
              || (finding.code() != Code.REPEATED_MEASURE
                  && finding.kind() == Code.FAN_OUT
                  && report.repeats(change.id()));
      if (told
          || (isLoud(finding) && placed.severity() == Severity.NOTE)
          || Silencing.silences(lines, placed)) {
        continue;
      }
      String subject =
          node.name()
              + analysis.lineage().outputs().stream()
                  .filter(output -> output.span().contains(finding.span()))
                  .map(output -> "." + output.name())
                  .findFirst()
                  .orElse("");
      double factor =
          change.roots().stream()
              .mapToDouble(root -> GrainChange.factor(report.comparison().change(root)))
              .max()
              .orElse(0);
      Optional<Observation.Repeated> sum =
          factor > 1 && finding.code() == Code.REPEATED_MEASURE
              ? repeatedSum(change, finding)
              : Optional.empty();
      String message =
          sum.isPresent()
              ? String.format(Locale.ROOT, "%s will be about %.1f× too large", subject, factor)
              : subject + ": " + finding.message();
      // The sum was right until an edit upstream changed what one row is.
      boolean regressed = old != null && finding.code() == Code.REPEATED_MEASURE && factor > 1;
      Diagnostic made =
          Diagnostic.at(
                  placed.location(),
                  finding.kind() == Code.FAN_OUT ? Code.FAN_OUT : Code.POPULATION_CHANGE,
                  finding.code(),
                  regressed
                      ? Severity.ERROR
                      : isLoud(finding) ? finding.severity() : Severity.WARNING,
                  message,
                  finding.help())
              .marking(
                  placed.marked(),
                  sum.map(
                          each ->
                              "adds "
                                  + each.value()
                                  + " once for each "
                                  + each.causes().getFirst().each())
                      .orElse(finding.label()))
              .explained(placed.because())
              .against(
                  regressed && placed.intent().isEmpty()
                      ? List.of(
                          Intent.at(
                              placed.location(),
                              Intent.Source.PREVIOUS_REVISION,
                              Strength.PROVED,
                              "before the change, this sum took each value once"))
                      : placed.intent())
              .moving(finding.kind() == Code.FAN_OUT ? Direction.MORE : finding.direction());
      if (old == null) {
        report.addOwn(change, made);
      } else {
        report.add(change, made);
      }
    }
  }

  /**
   * Each old finding excuses one new one: the same one if it is still there, or else another of its
   * kind, which may be it reworded.
   */
  private static List<Diagnostic> fresh(
      @Nullable Compiled old,
      Models.Model now,
      Analysis analysis,
      boolean regrained,
      Report report) {
    Predicate<Diagnostic> wanted =
        finding -> isLoud(finding) || (regrained && finding.code() == Code.REPEATED_MEASURE);
    List<Diagnostic> fresh = new ArrayList<>(report.head().judge().findings(now, analysis));
    // No test has run on the change yet, so none rules out a sum that the change newly distorts.
    fresh.addAll(
        analysis.findings().stream()
            .filter(
                finding ->
                    regrained
                        && finding.code() == Code.REPEATED_MEASURE
                        && fresh.stream().noneMatch(finding::saysSameAs))
            .toList());
    fresh.removeIf(wanted.negate());
    if (old == null || fresh.isEmpty()) {
      return fresh;
    }
    Models.Model before = Models.Model.of(old);
    List<Diagnostic> known =
        before.queries().stream()
            .flatMap(query -> report.base().judge().findings(before, query.analysis()).stream())
            .filter(wanted)
            .collect(Collectors.toCollection(ArrayList::new));
    for (BiPredicate<Diagnostic, Diagnostic> same :
        List.<BiPredicate<Diagnostic, Diagnostic>>of(
            Diagnostic::saysSameAs, (was, is) -> was.kind() == is.kind())) {
      fresh.removeIf(
          finding ->
              known.stream()
                  .filter(was -> same.test(was, finding))
                  .findFirst()
                  .map(known::remove)
                  .orElse(false));
    }
    return fresh;
  }

  private static boolean isLoud(Diagnostic finding) {
    return finding.severity() != Severity.NOTE
        && finding.kind() != Code.BROKEN_REFERENCE
        && finding.kind() != Code.PARTIAL_PERIOD;
  }

  private static Optional<Observation.Repeated> repeatedSum(Change change, Diagnostic finding) {
    return Deriver.derive(change.after().getFirst()).observations().stream()
        .filter(Observation.Repeated.class::isInstance)
        .map(Observation.Repeated.class::cast)
        .filter(
            repeated -> repeated.span().equals(finding.span()) && repeated.function().equals("sum"))
        .findFirst();
  }
}
