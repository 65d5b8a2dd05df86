package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;

import grainline.core.Span;
import grainline.core.Witness;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import grainline.sql.witness.Inputs.Input;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows for each input. A change gives a new world. */
record World(Map<Input, List<Map<Slot, Optional<Object>>>> tables) {
  private static final int MAX_REPAIRS = 40;

  /** One row in each table, with the values that are likeliest to pass and to match. */
  static World start(List<Input> inputs) {
    Map<Input, List<Map<Slot, Optional<Object>>>> tables = new LinkedHashMap<>();
    inputs.forEach(input -> tables.put(input, input.read ? List.of(usual(input)) : List.of()));
    return new World(tables);
  }

  static Map<Slot, Optional<Object>> usual(Input input) {
    Map<Slot, Optional<Object>> row = new HashMap<>();
    input.filled.forEach(slot -> row.put(slot, Optional.ofNullable(slot.preferred())));
    return row;
  }

  static Optional<Object> get(Map<Slot, Optional<Object>> row, Slot slot) {
    return row.getOrDefault(slot, Optional.empty());
  }

  static Map<Slot, Optional<Object>> set(
      Map<Slot, Optional<Object>> row, Slot slot, Optional<Object> value) {
    Map<Slot, Optional<Object>> changed = new HashMap<>(row);
    changed.put(slot, value);
    return changed;
  }

  List<Map<Slot, Optional<Object>>> rows(Input input) {
    return tables.getOrDefault(input, List.of());
  }

  int size() {
    return tables.values().stream().mapToInt(List::size).sum();
  }

  private World edited(Input input, Consumer<List<Map<Slot, Optional<Object>>>> edit) {
    List<Map<Slot, Optional<Object>>> rows = new ArrayList<>(rows(input));
    edit.accept(rows);
    Map<Input, List<Map<Slot, Optional<Object>>>> all = new LinkedHashMap<>(tables);
    all.put(input, rows);
    return new World(all);
  }

  World plus(Input input, Map<Slot, Optional<Object>> row) {
    return edited(input, rows -> rows.add(row));
  }

  World without(Input input, int row) {
    return edited(input, rows -> rows.remove(row));
  }

  World with(Input input, int row, Slot slot, Optional<Object> value) {
    return edited(input, rows -> rows.set(row, set(rows.get(row), slot, value)));
  }

  /** The same rows in these tables, with only the columns that they have now. */
  World within(List<Input> inputs) {
    Map<Input, List<Map<Slot, Optional<Object>>>> all = new LinkedHashMap<>();
    for (Input input : inputs) {
      all.put(
          input,
          rows(input).stream()
              .<Map<Slot, Optional<Object>>>map(
                  row ->
                      input.filled.stream()
                          .collect(Collectors.toMap(slot -> slot, slot -> get(row, slot))))
              .toList());
    }
    return new World(all);
  }

  boolean isValid() {
    return tables.keySet().stream()
        .allMatch(
            input ->
                IntStream.range(0, rows(input).size())
                    .allMatch(
                        row -> clash(input, row).isEmpty() && orphaned(input, row).isEmpty()));
  }

  /**
   * It with other values where keys clash, and with the rows that foreign keys need; or nothing.
   */
  Optional<World> repaired(Random random) {
    World world = this;
    for (int i = 0; i < MAX_REPAIRS; i++) {
      Optional<World> next = world.repairedOnce(random);
      if (next.isEmpty()) {
        return Optional.of(world);
      }
      world = next.get();
    }
    return Optional.empty();
  }

  private Optional<World> repairedOnce(Random random) {
    for (Input input : tables.keySet()) {
      for (int row = 0; row < rows(input).size(); row++) {
        Optional<List<Slot>> clash = clash(input, row);
        if (clash.isPresent()) {
          return Optional.of(
              clash.get().isEmpty() ? without(input, row) : apart(input, row, clash.get(), random));
        }
        Optional<Inputs.Link> link = orphaned(input, row);
        if (link.isPresent()) {
          Map<Slot, Optional<Object>> parent = usual(link.get().parent());
          List<Optional<Object>> wanted = wanted(rows(input).get(row), link.get());
          IntStream.range(0, wanted.size())
              .forEach(i -> parent.put(link.get().to().get(i), wanted.get(i)));
          return Optional.of(plus(link.get().parent(), parent));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Gives one of the columns a value that no row has yet. One that nothing is joined on does least
   * harm.
   */
  private World apart(Input input, int row, List<Slot> columns, Random random) {
    List<Slot> loose =
        columns.stream()
            .filter(slot -> input.links.stream().noneMatch(link -> link.from().contains(slot)))
            .toList();
    List<Slot> choices = loose.isEmpty() ? columns : loose;
    Slot slot = choices.get(random.nextInt(choices.size()));
    Set<Optional<Object>> taken =
        rows(input).stream().map(each -> get(each, slot)).collect(Collectors.toSet());
    return with(
        input,
        row,
        slot,
        slot.pool.stream()
            .map(Optional::of)
            .filter(value -> !taken.contains(value))
            .findFirst()
            .orElseGet(() -> Optional.of(slot.pool.get(random.nextInt(slot.pool.size())))));
  }

  /**
   * The columns of a key, or the determinant of a dependency, that a row breaks with an earlier
   * one.
   */
  private Optional<List<Slot>> clash(Input input, int position) {
    Map<Slot, Optional<Object>> row = rows(input).get(position);
    for (Map<Slot, Optional<Object>> earlier : rows(input).subList(0, position)) {
      Predicate<Slot> same = slot -> get(row, slot).equals(get(earlier, slot));
      for (Inputs.Key key : input.keys) {
        if (key.columns().stream().allMatch(same)
            && (key.strict()
                || key.columns().stream().allMatch(slot -> get(row, slot).isPresent()))) {
          return Optional.of(key.columns());
        }
      }
      for (Inputs.Dependency known : input.dependencies) {
        if (input.filled.containsAll(known.from())
            && known.from().stream().allMatch(same)
            && !known.to().stream().allMatch(same)) {
          return Optional.of(known.from());
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Inputs.Link> orphaned(Input input, int position) {
    Map<Slot, Optional<Object>> row = rows(input).get(position);
    return input.links.stream()
        .filter(link -> link.from().stream().allMatch(slot -> get(row, slot).isPresent()))
        .filter(
            link ->
                rows(link.parent()).stream()
                    .noneMatch(
                        parent ->
                            link.to().stream()
                                .map(slot -> get(parent, slot))
                                .toList()
                                .equals(wanted(row, link))))
        .findFirst();
  }

  private static List<Optional<Object>> wanted(Map<Slot, Optional<Object>> row, Inputs.Link link) {
    return IntStream.range(0, link.from().size())
        .mapToObj(
            i ->
                get(row, link.from().get(i))
                    .map(
                        value ->
                            Objects.requireNonNullElse(
                                Literals.convert(value, link.to().get(i).kind), value)))
        .toList();
  }

  /** The tables that are read, as CTEs. */
  List<Runner.Table> read(boolean reversed) {
    Unparser duckDb = Unparser.of(Dialect.DUCKDB);
    return tables.keySet().stream()
        .filter(input -> input.read)
        .map(
            input ->
                new Runner.Table(
                    input.alias,
                    duckDb.query(query(input, List.of(widest(input)))),
                    duckDb.query(query(input, reversed ? rows(input).reversed() : rows(input)))))
        .toList();
  }

  /** A row with the widest type of each column: a fraction, where any row has one. */
  private Map<Slot, Optional<Object>> widest(Input input) {
    Map<Slot, Optional<Object>> widest = new HashMap<>();
    for (Map<Slot, Optional<Object>> row : rows(input)) {
      row.forEach(
          (slot, value) -> {
            if (value.orElse(null) instanceof BigDecimal number && number.scale() > 0) {
              widest.put(slot, Optional.of(new BigDecimal("0.5")));
            }
          });
    }
    return widest;
  }

  private static Query query(Input input, List<Map<Slot, Optional<Object>>> rows) {
    List<Name> names = new ArrayList<>(List.of(SqlBuilder.name("one")));
    input.columns().forEach(slot -> names.add(SqlBuilder.name(PlanWriter.name(input, slot))));
    List<List<Expr>> values =
        (rows.isEmpty() ? List.of(Map.<Slot, Optional<Object>>of()) : rows)
            .stream()
                .map(
                    row ->
                        Stream.concat(
                                Stream.of(number(1)),
                                input.columns().stream()
                                    .map(
                                        slot ->
                                            Literals.sql(get(row, slot).orElse(null), slot.kind)))
                            .toList())
                .toList();
    SelectBuilder all =
        select(SqlBuilder.STAR)
            .from(
                new From.Aliased(
                    new From.Derived(new Query.Values(values, Span.NONE), false, Span.NONE),
                    SqlBuilder.name("v"),
                    names,
                    Span.NONE));
    return (rows.isEmpty() ? all.limit(0) : all).build();
  }

  /** The tables that are read, empty or not, and the others that have rows. */
  List<Witness.Rows> shown(Set<Slot> used) {
    return tables.keySet().stream()
        .filter(input -> input.read || !rows(input).isEmpty())
        .map(
            input ->
                new Witness.Rows(
                    input.id,
                    input.label,
                    input.columns().stream().map(slot -> slot.name).toList(),
                    rows(input).stream()
                        .map(
                            row ->
                                input.columns().stream()
                                    .<@Nullable Object>map(
                                        slot ->
                                            Literals.plain(get(row, slot).orElse(null), slot.kind))
                                    .toList())
                        .toList(),
                    input.columns().stream()
                        .filter(slot -> !used.contains(slot) && isPadding(input, slot))
                        .map(slot -> slot.name)
                        .toList()))
        .toList();
  }

  private boolean isPadding(Input input, Slot slot) {
    return input.keys.stream().noneMatch(key -> key.columns().contains(slot))
        && rows(input).stream().map(row -> get(row, slot)).distinct().count() <= 1;
  }
}
