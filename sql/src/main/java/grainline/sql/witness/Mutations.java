package grainline.sql.witness;

import grainline.core.Phrases;
import grainline.sql.witness.Inputs.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** The small changes by which a search goes from one world to the next. */
final class Mutations {
  private final List<Input> read;
  private final Set<Slot> used;
  private final Random random;

  /** {@code used} has the columns that the plans read. The others only keep constraints. */
  Mutations(List<Input> inputs, Set<Slot> used, Random random) {
    read = inputs.stream().filter(input -> input.read).toList();
    this.used = used;
    this.random = random;
  }

  private List<Slot> varied(Input input) {
    return input.columns().stream().filter(used::contains).toList();
  }

  /**
   * Every single change, with those first that most often show a fault: a second row, and no row.
   */
  List<World> around(World world) {
    List<World> first = new ArrayList<>();
    List<World> then = new ArrayList<>();
    List<World> last = new ArrayList<>();
    for (Input input : read) {
      if (world.rows(input).isEmpty()) {
        first.add(world.plus(input, World.usual(input)));
        continue;
      }
      int position = world.rows(input).size() - 1;
      Map<Slot, Optional<Object>> row = world.rows(input).get(position);
      first.add(world.plus(input, row));
      first.add(world.without(input, position));
      for (Slot slot : input.columns()) {
        List<Optional<Object>> others =
            values(slot).stream().filter(value -> !value.equals(World.get(row, slot))).toList();
        boolean keyed =
            input.keys.stream()
                .anyMatch(key -> key.columns().size() > 1 && key.columns().contains(slot));
        for (int i = 0; i < others.size() && (used.contains(slot) || (keyed && i == 0)); i++) {
          boolean likely = i == 0 || others.get(i).isEmpty();
          (i == 0 ? then : last).add(world.plus(input, World.set(row, slot, others.get(i))));
          if (used.contains(slot)) {
            (likely ? then : last).add(world.with(input, position, slot, others.get(i)));
          }
        }
      }
    }
    return Stream.of(first, then, last).flatMap(List::stream).toList();
  }

  private static List<Optional<Object>> values(Slot slot) {
    return Stream.concat(
            slot.pool.stream().map(Optional::of),
            slot.notNull ? Stream.empty() : Stream.of(Optional.empty()))
        .toList();
  }

  /** A few changes that are drawn at random. */
  World from(World start) {
    World world = start;
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      world = once(world);
    }
    return world;
  }

  private World once(World world) {
    Input input = pick(read);
    List<Map<Slot, Optional<Object>>> rows = world.rows(input);
    if (rows.isEmpty()) {
      return world.plus(input, World.usual(input));
    }
    int position = random.nextInt(rows.size());
    int choice = random.nextInt(10);
    if (choice == 0) {
      return world.without(input, position);
    }
    if (choice <= 2) {
      return doubled(world);
    }
    if (varied(input).isEmpty() || choice == 3) {
      return world.plus(input, rows.get(position));
    }
    Slot slot = pick(varied(input));
    if (choice <= 6) {
      Map<Slot, Optional<Object>> row = World.set(rows.get(position), slot, value(slot));
      Slot second = pick(varied(input));
      return world.plus(input, random.nextBoolean() ? row : World.set(row, second, value(second)));
    }
    return world.with(input, position, slot, value(slot));
  }

  /** A second set of rows that match each other, and that differ from the first in some columns. */
  private World doubled(World world) {
    Map<Slot, Integer> places = new HashMap<>();
    World more = world;
    for (Input input : read) {
      if (!world.rows(input).isEmpty() && random.nextInt(5) > 0) {
        Map<Slot, Optional<Object>> row = new HashMap<>(pick(world.rows(input)));
        for (Slot slot : input.columns()) {
          int place =
              places.computeIfAbsent(
                  slot.root(), root -> slot.tests.isEmpty() ? random.nextInt(3) : 0);
          if (place > 0) {
            row.put(slot, Optional.of(slot.pool.get(place % slot.pool.size())));
          }
        }
        more = more.plus(input, row);
      }
    }
    return more;
  }

  private Optional<Object> value(Slot slot) {
    List<Optional<Object>> values = values(slot);
    return pick(random.nextBoolean() ? values : Phrases.first(values, 3));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
