package grainline.compiler.intent;

import grainline.compiler.intent.Models.Model;
import grainline.compiler.intent.Models.Query;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sql.Analysis;
import grainline.sql.grain.Multiplier;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The one step that turns an analysis into findings, for {@code sql} and for {@code check}. */
public final class Judge {
  private static final int MAX_DEPTH = 8;

  private final Intents intents;

  public Judge(Models models) {
    intents = new Intents(models);
  }

  /** The findings of one query of a model, not yet placed in its file. */
  public List<Diagnostic> findings(Model model, Analysis analysis) {
    List<Diagnostic> findings = new ArrayList<>();
    for (Diagnostic finding : analysis.findings()) {
      if (skipsLoadedRows(finding, model, analysis)
          || comparesTwoTags(finding, model, analysis)
          || joinsVersionsUnderTest(finding, model, analysis)) {
        findings.add(finding.as(Severity.NOTE, finding.change()));
      } else {
        traced(finding, analysis).ifPresent(findings::add);
      }
    }
    Set<List<Object>> told = new HashSet<>();
    List<String> outputs = analysis.lineage().outputs().stream().map(Lineage.Output::name).toList();
    List<String> described =
        analysis.repetitions().multipliers().isEmpty()
            ? List.of()
            : Intents.describedKey(model, analysis);
    for (Multiplier join : analysis.repetitions().multipliers()) {
      JoinCase found =
          new JoinCase(
              join,
              intents.brokenBy(join, model, analysis),
              intents.peers(join.table(), join.matched(), model));
      if (findings.stream().anyMatch(finding -> tells(finding, join.span()))) {
        continue;
      }

      Stream.of(
              MissingJoinColumn.check(found),
              PartialKeyJoin.check(found),
              JoinBreaksKey.check(found),
              JoinAgainstDescription.check(found, described, outputs))
          .flatMap(Optional::stream)
          .min(Comparator.comparing(Diagnostic::severity))
          .map(
              finding ->
                  intents.isDescribedAsToOne(join) && finding.severity() == Severity.WARNING
                      ? finding.as(Severity.NOTE, null)
                      : finding)
          // One table or CTE that is joined several times in one way is one cause.
          .filter(
              finding ->
                  told.add(
                      List.of(
                          finding.code(),
                          join.matched(),
                          join.table(),
                          join.table().isEmpty() && join.madeAt().equals(Span.NONE)
                              ? join.span()
                              : join.madeAt())))
          .ifPresent(findings::add);
    }
    FinerThanKey.check(Intents.ownKeys(model), analysis).ifPresent(findings::add);
    return findings;
  }

  /** A NOT IN over the model's own table lets no NULL in, so later runs meet none there. */
  private static boolean skipsLoadedRows(Diagnostic finding, Model model, Analysis analysis) {
    return finding.code() == Code.NOT_IN_NULLABLE
        && !finding.because().isEmpty()
        && finding.because().stream()
            .allMatch(
                place ->
                    analysis
                        .lineage()
                        .reads()
                        .contains(new Lineage.Read(model.id(), place.span())));
  }

  /** A template's two expressions may give one name in some turn of a loop, on purpose. */
  private static boolean comparesTwoTags(Diagnostic finding, Model model, Analysis analysis) {
    return finding.code() == Code.SELF_COMPARISON
        && model.queries().stream()
                .filter(query -> query.analysis().equals(analysis))
                .flatMap(query -> query.text().map().pieces().stream())
                .filter(piece -> !piece.verbatim() && finding.span().contains(piece.rendered()))
                .count()
            > 1
        && finding.severity() == Severity.WARNING;
  }

  /** A second version of a row would fail a test that stops the build. */
  private boolean joinsVersionsUnderTest(Diagnostic finding, Model model, Analysis analysis) {
    return finding.code() == Code.VERSIONS_MIXED
        && analysis.repetitions().multipliers().stream()
            .filter(join -> join.span().equals(finding.span()))
            .flatMap(join -> intents.brokenBy(join, model, analysis).stream())
            .anyMatch(DeclaredKey::isChecked);
  }

  /** Whether a finding already says that this join repeats rows. */
  private static boolean tells(Diagnostic finding, Span join) {
    return finding.reaches(Severity.WARNING)
        && ((finding.kind() == Code.FAN_OUT && isCausedBy(finding, join))
            || (finding.direction() == Direction.MORE && join.contains(finding.span())));
  }

  private static boolean isCausedBy(Diagnostic finding, Span join) {
    return !finding.because().isEmpty() && finding.because().getFirst().span().equals(join);
  }

  /**
   * A sum of a repeated column gets the join upstream that repeats it, unless a test rules that
   * out.
   */
  private Optional<Diagnostic> traced(Diagnostic finding, Analysis analysis) {
    Optional<Origin> origin =
        analysis.repetitions().inherited().stream()
            .filter(
                sum -> finding.code() == Code.REPEATED_MEASURE && sum.span().equals(finding.span()))
            .findFirst()
            .flatMap(sum -> origin(sum.table(), sum.column(), 0));
    if (origin.isEmpty()) {
      return Optional.of(finding);
    }
    Origin cause = origin.get();
    Location at = cause.query().text().locate(cause.join().span().start());
    Diagnostic.Place place =
        new Diagnostic.Place(
            at.file(),
            at.line(),
            "the join to " + cause.join().label() + " in " + cause.model().name() + " repeats it");
    return intents.brokenBy(cause.join(), cause.model(), cause.query().analysis()).stream()
            .anyMatch(DeclaredKey::isChecked)
        ? Optional.empty()
        : Optional.of(
            finding.explained(
                Stream.concat(Stream.of(place), finding.because().stream()).toList()));
  }

  private record Origin(Model model, Query query, Multiplier join) {}

  private Optional<Origin> origin(String table, String column, int depth) {
    Model model =
        intents
            .model(table)
            .filter(each -> depth < MAX_DEPTH && !each.queries().isEmpty())
            .orElse(null);
    if (model == null) {
      return Optional.empty();
    }
    Query query = model.queries().getFirst();
    return query.analysis().repetitions().multipliers().stream()
        .filter(
            join ->
                join.cause().risk().worseThan(Risk.UNKNOWN)
                    && join.repeats(List.of(column), List.of(column)))
        .min(Comparator.comparing(join -> join.cause().ground()))
        .map(join -> new Origin(model, query, join))
        .or(
            () ->
                query.analysis().lineage().outputs().stream()
                    .filter(output -> output.name().equals(column))
                    .flatMap(output -> output.uses().stream())
                    .filter(use -> use.kind().isDirect())
                    .findFirst()
                    .flatMap(use -> origin(use.table(), use.column(), depth + 1)));
  }
}
