package grainline.sql.witness;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a world in which a trial's two results differ, and then makes it as small as it can.
 */
final class Search {
  static final int MAX_RESULT = 2000;
  private static final int MAX_ROWS = 40;
  private static final int MAX_SEEDS = 12;

  private final Trial trial;
  private final Predicate<Trial.Results> shows;
  private final BooleanSupplier hasTime;
  private final Random random = new Random(1);
  private final Set<World> tried = new HashSet<>();

  /** Worlds in which some row gets through, to go on from. */
  private final List<World> seeds = new ArrayList<>();

  private @Nullable NoWitness failure;
  private boolean ran;

  Search(Trial trial, Predicate<Trial.Results> shows, BooleanSupplier hasTime) {
    this.trial = trial;
    this.shows = shows;
    this.hasTime = hasTime;
  }

  /** Tries each single change of the likeliest world, and then up to {@code draws} random ones. */
  Optional<World> find(int draws) {
    World start = World.start(trial.inputs);
    Mutations mutations = new Mutations(trial.inputs, trial.used, random);
    Optional<World> found = attempt(start);
    if (trial.inputs.isEmpty()) {
      return found;
    }
    found = found.or(() -> first(mutations.around(start)));
    if (found.isEmpty()
        && !seeds.isEmpty()
        && !start.repaired(new Random(1)).equals(Optional.of(seeds.getFirst()))) {
      found = first(mutations.around(seeds.getFirst()));
    }
    for (int i = 0; found.isEmpty() && i < draws && hasTime.getAsBoolean(); i++) {
      found =
          attempt(
              mutations.from(
                  seeds.isEmpty() || i % 4 == 0 ? start : seeds.get(random.nextInt(seeds.size()))));
    }
    if (found.isEmpty() && draws > 0 && !seeds.isEmpty()) {
      World seed = seeds.getFirst();
      found =
          first(mutations.around(barely(seed, false)))
              .or(() -> first(mutations.around(barely(seed, true))));
    }
    if (!ran && failure != null) {
      throw failure;
    }
    return found;
  }

  /**
   * A world with the same results, in which each value that they do not need is NULL or the least
   * likely to pass. One branch of an OR then no longer hides a change to another.
   */
  private World barely(World seed, boolean backwards) {
    Optional<Trial.Results> results = run(seed);
    World world = seed;
    for (Inputs.Input input : trial.inputs) {
      for (Slot slot : backwards ? input.columns().reversed() : input.columns()) {
        if (trial.used.contains(slot) && !world.rows(input).isEmpty() && hasTime.getAsBoolean()) {
          World bare =
              world.with(
                  input,
                  0,
                  slot,
                  slot.notNull ? Optional.of(slot.pool.getLast()) : Optional.empty());
          world = bare.isValid() && run(bare).equals(results) ? bare : world;
        }
      }
    }
    return world;
  }

  /** Whether some world had a row that got through all filters and joins. */
  boolean reachedResult() {
    return !seeds.isEmpty();
  }

  private Optional<World> first(List<World> worlds) {
    for (World world : worlds) {
      Optional<World> found =
          hasTime.getAsBoolean() && (ran || tried.size() < MAX_SEEDS)
              ? attempt(world)
              : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private Optional<World> attempt(World proposed) {
    Optional<World> valid =
        proposed.repaired(random).filter(world -> world.size() <= MAX_ROWS && tried.add(world));
    Optional<Trial.Results> results = valid.flatMap(this::run);
    if (results.isPresent() && results.get().isAlive()) {
      if (seeds.size() < MAX_SEEDS) {
        seeds.add(valid.orElseThrow());
      } else if (valid.orElseThrow().size() < MAX_ROWS / 2) {
        seeds.set(1 + random.nextInt(MAX_SEEDS - 1), valid.orElseThrow());
      }
    }
    return results.filter(shows).flatMap(each -> valid);
  }

  /**
   * Nothing if the engine refuses these rows, as when a subquery gives two values, or a result is
   * cut.
   */
  private Optional<Trial.Results> run(World world) {
    try {
      Trial.Results results = trial.run(world);
      ran = true;
      return Optional.of(results)
          .filter(each -> Math.max(each.expected().size(), each.actual().size()) <= MAX_RESULT);
    } catch (NoWitness e) {
      failure = e;
      return Optional.empty();
    }
  }

  boolean shows(World world) {
    return world.isValid() && run(world).filter(shows).isPresent();
  }

  /**
   * Leaves out each row that the difference does not need, and gives each value that it does not
   * need the usual one.
   */
  World shrink(World found) {
    World world = found;
    int size;
    do {
      size = world.size();
      for (Inputs.Input input : trial.inputs) {
        for (int row = world.rows(input).size() - 1; row >= 0; row--) {
          world = preferring(world.without(input, row), world);
        }
      }
      world = plainer(world);
    } while (world.size() < size);
    return world;
  }

  private World plainer(World start) {
    World world = start;
    for (Inputs.Input input : trial.inputs) {
      for (int row = 0; row < world.rows(input).size(); row++) {
        for (Slot slot : input.columns()) {
          Optional<Object> usual = Optional.ofNullable(slot.preferred());
          if (!World.get(world.rows(input).get(row), slot).equals(usual)
              && hasTime.getAsBoolean()) {
            world = preferring(world.with(input, row, slot, usual), world);
          }
        }
      }
    }
    return world;
  }

  private World preferring(World simpler, World known) {
    return shows(simpler) ? simpler : known;
  }
}
