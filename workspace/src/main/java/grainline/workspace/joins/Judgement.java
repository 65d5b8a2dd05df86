package grainline.workspace.joins;

import grainline.core.Phrases;
import grainline.warehouse.profile.JoinMeasure;
import grainline.workspace.joins.JoinPaths.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a path does to the rows of its first table.
 *
 * @param firstFanning the position of the first step that repeats rows or may, or -1
 * @param onKeys it is not measured, and each step is on a key, if only an assumed one
 */
record Judgement(
    Verdict verdict,
    Optional<Double> fanOut,
    Optional<Double> rowsLost,
    boolean measured,
    int firstFanning,
    boolean onKeys,
    String why) {

  static Judgement of(List<Link.Step> steps, Tables tables, Measures measures) {
    return measures
        .of(steps)
        .map(measure -> fromData(steps, measure, tables, measures))
        .orElseGet(() -> fromKeys(steps, tables, measures));
  }

  private static Judgement fromData(
      List<Link.Step> steps, JoinMeasure measure, Tables tables, Measures measures) {
    String first = tables.name(steps.getFirst().near().table());
    boolean fans = measure.rowsOut() > measure.matched();
    boolean drops = measure.matched() < measure.rows();
    List<String> facts = new ArrayList<>();
    int fanning = fans ? culprit(steps, measures, m -> m.rowsOut() > m.matched()) : -1;
    if (fans) {
      Link.Step step = steps.get(fanning);
      facts.add(
          "%s of %s become %s, since %s"
              .formatted(
                  Phrases.count(measure.matched(), "row"),
                  first,
                  Phrases.number(measure.rowsOut()),
                  repeats(step, tables)));
      if (tables.isUnique(step.far())) {
        facts.add("that contradicts its key");
      }
    }
    if (drops) {
      int losing = culprit(steps, measures, m -> m.matched() < m.rows());
      Link.Step step = steps.get(losing);
      boolean all =
          measures
              .of(steps.subList(0, losing + 1))
              .filter(m -> m.matched() == measure.matched())
              .isPresent();
      facts.add(
          "%s of the %s of %s find no match in %s"
              .formatted(
                  Phrases.number(measure.rows() - measure.matched()),
                  Phrases.count(measure.rows(), "row"),
                  first,
                  tables.name(step.far().table()) + (all ? "" : " or beyond")));
    }
    if (facts.isEmpty()) {
      facts.add(
          "each of the "
              + Phrases.count(measure.rows(), "row")
              + " of "
              + first
              + " comes out once");
      steps.stream()
          .filter(step -> !tables.isSurelyUnique(step.far()))
          .findFirst()
          .ifPresent(
              step -> facts.add("no key of " + tables.name(step.far().table()) + " keeps it so"));
    }
    return new Judgement(
        fans ? Verdict.FANS_OUT : drops ? Verdict.DROPS_ROWS : Verdict.SAFE,
        Optional.of(measure.fanOut()),
        Optional.of(measure.rowsLost()),
        true,
        fanning,
        false,
        String.join("; ", facts) + " (measured " + measure.takenAt().substring(0, 10) + ")");
  }

  /** The first step after which the harm shows, or may show. */
  private static int culprit(
      List<Link.Step> steps, Measures measures, Predicate<JoinMeasure> harmed) {
    int step = 0;
    while (step < steps.size() - 1
        && !measures.of(steps.subList(0, step + 1)).map(harmed::test).orElse(true)) {
      step++;
    }
    return step;
  }

  private static Judgement fromKeys(List<Link.Step> steps, Tables tables, Measures measures) {
    int fanning = -1;
    for (int i = steps.size() - 1; i >= 0; i--) {
      fanning = tables.isSurelyUnique(steps.get(i).far()) ? fanning : i;
    }
    Optional<String> loss = steps.stream().flatMap(step -> loss(step, tables).stream()).findFirst();
    Optional<Link.Step> many = steps.stream().filter(tables::isToMany).findFirst();
    List<String> facts = new ArrayList<>();
    if (steps.stream().anyMatch(step -> measures.isUnconfirmed(step.link()))) {
      facts.add("only names suggest this path");
    }
    if (many.isPresent()) {
      facts.add(repeats(many.get(), tables).replace(" has several", " can have several"));
    } else if (fanning >= 0) {
      End end = steps.get(fanning).far();
      String name = tables.name(end.table());
      facts.add(
          "may repeat rows, since "
              + tables
                  .keysWithin(end)
                  .findFirst()
                  .map(key -> "the key of " + name + " is only assumed (" + key.reason() + ")")
                  .orElse("no key of " + name + " is known"));
    } else {
      facts.add("never repeats a row, since each join is on a key");
    }
    facts.add(loss.orElse("never drops a row, since each value is known to be found"));
    Verdict verdict =
        many.isPresent()
            ? Verdict.FANS_OUT
            : fanning < 0 && loss.isEmpty() ? Verdict.SAFE : Verdict.UNKNOWN;
    return new Judgement(
        verdict,
        fanning < 0 ? Optional.of(1.0) : Optional.empty(),
        loss.isEmpty() ? Optional.of(0.0) : Optional.empty(),
        false,
        fanning,
        steps.stream().allMatch(step -> tables.isUnique(step.far())),
        String.join("; ", facts));
  }

  /** Why a step may drop rows, if it may. */
  private static Optional<String> loss(Link.Step step, Tables tables) {
    String near = tables.name(step.near().table()) + "." + String.join(", ", step.near().columns());
    if (!step.link().contained.contains(step.near())) {
      return Optional.of(
          "may drop rows, since nothing says that each "
              + near
              + " is in "
              + tables.name(step.far().table()));
    }
    if (!step.link().surelyContained.contains(step.near())) {
      return Optional.of(
          "may drop rows, since a build passes even if some "
              + near
              + " is not in "
              + tables.name(step.far().table()));
    }
    return tables.isNeverNull(step.near())
        ? Optional.empty()
        : Optional.of("drops any row in which " + near + " is null");
  }

  private static String repeats(Link.Step step, Tables tables) {
    return tables.name(step.far().table())
        + " has several rows for one "
        + Phrases.and(step.far().columns());
  }

  /** Safe paths come first, then those that never repeat, and last those that match nothing. */
  int rank() {
    if (verdict == Verdict.SAFE) {
      return 0;
    }
    if (onKeys) {
      return 1;
    }
    return rowsLost.orElse(0.0) < 1 ? 2 : 3;
  }
}
