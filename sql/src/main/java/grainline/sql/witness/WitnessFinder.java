package grainline.sql.witness;

import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.core.Witness;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.schema.Table;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a few rows on which a query goes wrong, or on which two queries differ. */
public final class WitnessFinder {
  private static final int DRAWS = 400;
  private static final int FEW_COLUMNS = 3;
  private static final int MAX_COLUMNS = 40;

  /** What the two results are called, and how the second stands to the first. */
  private enum Contrast {
    FAULT("should be", "is"),
    ORDER("with the rows in the opposite order", "is"),
    CONDITION("without the condition", "is"),
    CHANGE("before", "after");

    private final String expected;
    private final String actual;

    Contrast(String expected, String actual) {
      this.expected = expected;
      this.actual = actual;
    }
  }

  private final Runner runner;
  private final Function<String, Table> tables;
  private final LocalDateTime now;
  private final BooleanSupplier hasTime;

  /**
   * A finder that gives up once {@code hasTime} says no.
   *
   * @param tables finds by its id a table that a foreign key refers to
   */
  public WitnessFinder(
      Runner runner, Function<String, Table> tables, LocalDate today, BooleanSupplier hasTime) {
    this.runner = runner;
    this.tables = tables;
    this.hasTime = hasTime;
    now = today.atStartOfDay();
  }

  /** For a finding of one query that is not yet placed in its file. Throws {@link NoWitness}. */
  public Witness of(Diagnostic finding, Story story) {
    NoWitness none = new NoWitness("rows are not made for a finding of this kind");
    for (Variants.Variant meant : Variants.of(story, finding)) {
      Definitions definitions = new Definitions(story.query());
      List<String> likely =
          story.query().outputs().stream()
              .filter(
                  output ->
                      !Collections.disjoint(
                          definitions.sources(List.of(output.column())), meant.columns()))
              .map(BoundQuery.Output::name)
              .toList();
      try {
        return find(
            meant.story(),
            story,
            likely,
            Direction.EITHER,
            meant.story().reversed()
                ? Contrast.ORDER
                : Variants.dropsCondition(finding) ? Contrast.CONDITION : Contrast.FAULT);
      } catch (NoWitness e) {
        none = e;
      }
    }
    throw none;
  }

  /**
   * For two revisions. Throws {@link NoWitness}.
   *
   * @param likely the columns whose values may differ
   * @param direction which way the number of rows should differ, if rows can be found on which it
   *     does
   */
  public Witness between(Story before, Story after, List<String> likely, Direction direction) {
    return find(before, after, likely, direction, Contrast.CHANGE);
  }

  /** For an edit that takes columns away: what they held, beside the row that is given now. */
  public Witness without(Story before, Story after, List<String> lost) {
    List<String> had = names(before);
    List<String> has = names(after);
    List<String> kept = has.stream().filter(had::contains).limit(1).toList();
    List<String> old = Stream.concat(kept.stream(), lost.stream().limit(FEW_COLUMNS)).toList();
    List<String> fresh =
        Stream.concat(
                kept.stream(), has.stream().filter(name -> !had.contains(name)).limit(FEW_COLUMNS))
            .toList();
    Trial trial = new Trial(before, after, old, fresh, inputs(before, after), now, runner);
    Search search =
        new Search(
            trial,
            results ->
                !results.actual().isEmpty()
                    && results.expected().stream().anyMatch(row -> row.get(kept.size()) != null),
            hasTime);
    World world = search.shrink(search.find(DRAWS).orElseThrow(() -> none(search.reachedResult())));
    Trial.Results results = trial.run(world);
    return new Witness(
        lost.getFirst() + " is gone, and was " + values(results.expected(), kept.size()),
        world.shown(trial.used),
        new Witness.Rows("", Contrast.CHANGE.expected, old, results.expected()),
        new Witness.Rows(
            "", Contrast.CHANGE.actual, fresh.isEmpty() ? List.of("row") : fresh, results.actual()),
        trial.assumed(world),
        null);
  }

  private static List<String> names(Story story) {
    return story.query().outputs().stream().map(BoundQuery.Output::name).distinct().toList();
  }

  private Inputs inputs(Story expected, Story actual) {
    Inputs inputs = new Inputs(tables);
    Demands.read(expected, inputs, now);
    Demands.read(actual, inputs, now);
    Pools.settle(inputs);
    return inputs;
  }

  private Witness find(
      Story expected, Story actual, List<String> likely, Direction direction, Contrast contrast) {
    Inputs inputs = inputs(expected, actual);
    List<String> common =
        names(actual).stream()
            .filter(name -> Story.output(expected.query(), name).isPresent())
            .toList();
    List<String> few =
        common.size() <= 1 + FEW_COLUMNS
            ? common
            : Stream.concat(
                    common.stream().limit(1),
                    likely.stream().filter(common::contains).limit(FEW_COLUMNS))
                .distinct()
                .toList();
    List<String> many =
        Stream.concat(few.stream(), common.stream()).distinct().limit(MAX_COLUMNS).toList();
    Predicate<Trial.Results> moves =
        results ->
            switch (direction) {
              case MORE -> results.actual().size() > results.expected().size();
              case FEWER -> results.actual().size() < results.expected().size();
              case EITHER, NONE -> results.differ();
            };
    // Few columns are quick to run. Some faults, such as keeping another row, show only in the
    // others.
    List<Stage> stages =
        List.of(
            new Stage(few, moves, 0),
            new Stage(many, Trial.Results::differ, 0),
            new Stage(few, Trial.Results::differ, DRAWS),
            new Stage(many, Trial.Results::differ, DRAWS));
    boolean reached = false;
    NoWitness refusal = null;
    for (Stage stage : stages.stream().distinct().toList()) {
      Function<List<String>, Trial> trials =
          columns -> new Trial(expected, actual, columns, inputs, now, runner);
      try {
        Trial trial = trials.apply(stage.columns());
        Search search = new Search(trial, stage.shows(), hasTime);
        Optional<World> found = search.find(stage.draws());
        if (found.isPresent()) {
          return witness(search.shrink(found.get()), trial, trials, stage.shows(), contrast);
        }
        reached |= search.reachedResult();
      } catch (NoWitness e) {
        refusal = e;
      }
    }
    if (refusal != null && !reached) {
      throw refusal;
    }
    throw none(reached);
  }

  private NoWitness none(boolean reached) {
    return new NoWitness(
        !reached
            ? "no rows were found that pass all of its filters and joins"
            : hasTime.getAsBoolean()
                ? "no rows that were tried gave different results"
                : "the search ran out of time");
  }

  private record Stage(List<String> columns, Predicate<Trial.Results> shows, int draws) {}

  /** Keeps only the columns that tell the story, if they still show it. */
  private Witness witness(
      World found,
      Trial wide,
      Function<List<String>, Trial> trials,
      Predicate<Trial.Results> shows,
      Contrast contrast) {
    World world = found;
    Trial trial = wide;
    Trial.Results first = wide.run(found);
    if (wide.columns.size() > 1 + FEW_COLUMNS) {
      trial =
          trials.apply(
              Stream.concat(
                      Stream.of(0),
                      IntStream.range(0, wide.columns.size())
                          .filter(first::differIn)
                          .limit(FEW_COLUMNS)
                          .boxed())
                  .distinct()
                  .map(wide.columns::get)
                  .toList());
      Search narrow = new Search(trial, shows, hasTime);
      if (narrow.shows(found.within(trial.inputs))) {
        world = narrow.shrink(found.within(trial.inputs));
      } else {
        trial = trials.apply(wide.columns);
      }
    }
    Trial.Results results = trial.run(world);
    if (!results.differ()) {
      throw new NoWitness("its result is not the same in each run");
    }
    List<String> columns = trial.columns.isEmpty() ? List.of("row") : trial.columns;
    return new Witness(
        summary(columns, results, contrast),
        world.shown(trial.used),
        new Witness.Rows("", contrast.expected, columns, results.expected()),
        new Witness.Rows("", contrast.actual, columns, results.actual()),
        trial.assumed(world),
        null);
  }

  private static String summary(List<String> columns, Trial.Results results, Contrast contrast) {
    String subject = "the result has ";
    String actual = rows(results.actual().size());
    String expected = rows(results.expected().size());
    boolean counts = !actual.equals(expected);
    if (!counts) {
      int column =
          IntStream.range(0, columns.size())
              .filter(results::differIn)
              .reduce((earlier, later) -> later)
              .orElse(0);
      subject = columns.get(column) + " is ";
      actual = values(results.actual(), column);
      expected = values(results.expected(), column);
    }
    return subject
        + actual
        + switch (contrast) {
          case FAULT -> (counts ? ", and should have " : ", and should be ") + expected;
          case ORDER -> ", and " + expected + " with the rows in the opposite order";
          case CONDITION -> ", and " + expected + " without the condition";
          case CHANGE -> (counts ? ", and had " : ", and was ") + expected;
        };
  }

  private static String rows(int count) {
    return count == 0 ? "no rows" : Phrases.count(count, "row");
  }

  private static String values(List<List<@Nullable Object>> rows, int column) {
    return Phrases.some(
        rows.stream()
            .map(
                row ->
                    row.get(column) instanceof BigDecimal number
                        ? number.toPlainString()
                        : Objects.toString(row.get(column), "NULL"))
            .toList(),
        FEW_COLUMNS);
  }
}
