package grainline.sql.witness;

import grainline.core.Strength;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** The tables that get made-up rows, with the columns and the constraints that matter. */
final class Inputs {
  /** A foreign key, with the columns that it refers to. */
  record Link(List<Slot> from, Input parent, List<Slot> to) {}

  /** Rows that agree on {@code from} agree on {@code to}. */
  record Dependency(List<Slot> from, List<Slot> to) {}

  /** Unless it is {@code strict}, rows with a NULL in it are exempt. */
  record Key(List<Slot> columns, boolean strict) {}

  /** One table. */
  static final class Input {
    final String id;
    final String label;
    final String alias;
    final Map<String, Slot> slots = new LinkedHashMap<>();
    final Set<Constraint> constraints = new LinkedHashSet<>();

    /** The columns that get values. */
    final Set<Slot> filled = new LinkedHashSet<>();

    final List<Key> keys = new ArrayList<>();
    final List<Link> links = new ArrayList<>();
    final List<Dependency> dependencies = new ArrayList<>();
    boolean read;

    private Input(String id, String label, String alias) {
      this.id = id;
      this.label = label;
      this.alias = alias;
    }

    Slot slot(String name) {
      return slots.computeIfAbsent(name, key -> new Slot(id, name, Kind.ANY));
    }

    private List<Slot> slots(List<String> names) {
      return names.stream().map(this::slot).toList();
    }

    /** The filled columns, in the table's order. */
    List<Slot> columns() {
      return slots.values().stream().filter(filled::contains).toList();
    }
  }

  private final Map<String, Input> byId = new LinkedHashMap<>();
  private final Function<String, Table> tables;

  /** {@code tables} finds the tables that foreign keys refer to, and documented types. */
  Inputs(Function<String, Table> tables) {
    this.tables = tables;
  }

  Input of(Plan.Scan scan) {
    return add(scan.table(), scan.label());
  }

  private Input add(Table table, String label) {
    Input input = byId.get(table.id());
    if (input == null) {
      input = new Input(table.id(), label, "t" + byId.size());
      byId.put(table.id(), input);
      for (Table.Column column : tables.apply(table.id()).columns()) {
        input.slot(column.name()).documented = Kind.of(column.type());
      }
    }
    for (Table.Column column : table.columns()) {
      Slot slot = input.slot(column.name());
      slot.kind = slot.kind == Kind.ANY ? Kind.of(column.type()) : slot.kind;
      slot.whole |= column.type().family() == DataType.Family.INTEGER;
    }
    for (Constraint constraint : table.constraints()) {
      if (input.constraints.add(constraint)) {
        note(input, constraint);
      }
    }
    return input;
  }

  private void note(Input input, Constraint constraint) {
    switch (constraint) {
      case Constraint.NotNull known -> input.slot(known.column()).notNull = true;
      case Constraint.Unique key ->
          input.keys.add(new Key(input.slots(key.columns()), key.strict()));
      case Constraint.Determines fixed ->
          input.dependencies.add(
              new Dependency(input.slots(fixed.columns()), input.slots(fixed.dependents())));
      // What a profile saw is data, which a witness never holds.
      case Constraint.Values listed
          when listed.strength() != Strength.OBSERVED && !listed.values().isEmpty() ->
          input.slot(listed.column()).accepted = listed.values();
      case Constraint.Period period when period.aligned() ->
          input.slot(period.column()).period = period.unit();
      case Constraint.References link when link.columns().size() == link.tableColumns().size() -> {
        Input parent =
            byId.containsKey(link.table())
                ? byId.get(link.table())
                : add(
                    tables.apply(link.table()).named(link.table()),
                    link.table().replaceFirst(".*[.:]", ""));
        input.links.add(
            new Link(
                input.slots(link.columns()),
                Objects.requireNonNull(parent),
                parent.slots(link.tableColumns())));
        for (int i = 0; i < link.columns().size(); i++) {
          input.slot(link.columns().get(i)).equate(parent.slot(link.tableColumns().get(i)));
        }
      }
      default -> {}
    }
  }

  Collection<Input> all() {
    return byId.values();
  }

  /** Forgets which tables and columns are read. */
  void clear() {
    for (Input input : all()) {
      input.filled.clear();
      input.read = false;
    }
  }

  /**
   * The tables that are read, and those that their foreign keys need, each with all that may not be
   * NULL.
   */
  List<Input> completed() {
    List<Input> needed = new ArrayList<>(all().stream().filter(input -> input.read).toList());
    int before;
    do {
      before = needed.stream().mapToInt(input -> 1 + input.filled.size()).sum();
      for (Input input : List.copyOf(needed)) {
        input.slots.values().stream().filter(slot -> slot.notNull).forEach(input.filled::add);
        input.keys.stream()
            .filter(key -> key.strict() || !Collections.disjoint(key.columns(), input.filled))
            .forEach(key -> input.filled.addAll(key.columns()));
        for (Link link : input.links) {
          if (input.filled.containsAll(link.from())) {
            link.parent().filled.addAll(link.to());
            if (!needed.contains(link.parent())) {
              needed.add(link.parent());
            }
          }
        }
      }
    } while (before != needed.stream().mapToInt(input -> 1 + input.filled.size()).sum());
    return needed;
  }
}
