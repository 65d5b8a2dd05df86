package grainline.workspace.warehouse;

import grainline.graph.Node;
import grainline.graph.Property;
import grainline.sql.write.Quoting;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.JoinMeasure;
import grainline.warehouse.profile.JoinPath;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the data about tables and joins, for tools that work without it too. An empty answer means
 * that it could not tell, and {@link #notes} says why. It never throws. Not thread-safe.
 */
public final class Probe implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Duration BUDGET = Duration.ofSeconds(90);

  /** Joins {@code columns} of the table before it to {@code tableColumns} of {@code table}. */
  public record Step(List<String> columns, Node table, List<String> tableColumns) {}

  private final Access access;
  private final Set<String> notes = new LinkedHashSet<>();
  private final long started = System.nanoTime();
  private @Nullable Map<String, History.Kept> profiles;
  private boolean unreachable;

  private Probe(Access access) {
    this.access = access;
  }

  public static Probe open(Context context) {
    return new Probe(new Access(context));
  }

  /** Whether the workspace has a warehouse. It is not contacted. */
  public boolean hasWarehouse() {
    return attempt(access::known).isPresent();
  }

  /** The newest profile of a relation's physical table. The warehouse is not contacted. */
  public Optional<TableProfile> profile(Node table) {
    return attempt(
        () ->
            access
                .table(table)
                .map(stored -> latest().get(stored.relation().toString()))
                .map(History.Kept::profile));
  }

  /** Every profile of a relation's physical table, newest first. The warehouse is not contacted. */
  public List<TableProfile> profiles(Node table) {
    return attempt(
            () -> access.table(table).map(stored -> access.history().profiles(stored.relation())))
        .orElse(List.of());
  }

  private Map<String, History.Kept> latest() {
    if (profiles == null) {
      profiles = access.history().latest();
    }
    return profiles;
  }

  /** The name of a relation's physical table, as a query on the warehouse writes it. */
  public Optional<String> sqlName(Node table) {
    return attempt(
        () ->
            access
                .table(table)
                .map(
                    stored -> {
                      Inventory inventory = access.current().inventory();
                      List<String> parts = stored.relation().parts();
                      int skipped =
                          inventory.engine().spansDatabases()
                              ? 0
                              : parts.size()
                                  - (inventory.find(List.of(parts.getLast())).size() == 1
                                          && parts.get(parts.size() - 2).equals(inventory.schema())
                                      ? 1
                                      : 2);

                      return parts.stream()
                          .skip(skipped)
                          .map(part -> Quoting.stored(part, inventory.engine().dialect()))
                          .collect(Collectors.joining("."));
                    }));
  }

  /**
   * What a chain of inner joins does to the rows of {@code from}. One step tests value inclusion.
   */
  public Optional<JoinMeasure> measure(Node from, List<Step> steps) {
    for (Node node : Stream.concat(Stream.of(from), steps.stream().map(Step::table)).toList()) {
      if (!node.get(Property.OUTDATED).isEmpty()) {
        notes.add(
            "Joins through "
                + node.name()
                + " are not measured: it was built "
                + node.get(Property.OUTDATED)
                + ".");
        return Optional.empty();
      }
    }
    return attempt(
        () ->
            access
                .known()
                .flatMap(known -> path(access, from, steps, notes::add))
                .flatMap(this::measure));
  }

  /** The path among physical tables, if the warehouse has all of its tables and columns. */
  static Optional<JoinPath> path(
      Access access, Node from, List<Step> steps, Consumer<String> missing) {
    List<StoredTable> tables = new ArrayList<>();
    for (Node node : Stream.concat(Stream.of(from), steps.stream().map(Step::table)).toList()) {
      Optional<StoredTable> table = access.table(node);
      if (table.isEmpty()) {
        missing.accept(
            node.name() + " is not in the warehouse, so joins through it are not measured.");
        return Optional.empty();
      }
      tables.add(table.get());
    }
    List<JoinPath.Step> physical = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      Optional<List<String>> left = tables.get(i).spell(steps.get(i).columns());
      Optional<List<String>> right = tables.get(i + 1).spell(steps.get(i).tableColumns());
      if (left.isEmpty()
          || right.isEmpty()
          || left.get().isEmpty()
          || left.get().size() != right.get().size()) {
        missing.accept(
            "The warehouse lacks a column that joins "
                + tables.get(i).relation().name()
                + " to "
                + tables.get(i + 1).relation().name()
                + ".");
        return Optional.empty();
      }
      physical.add(new JoinPath.Step(left.get(), tables.get(i + 1), right.get()));
    }
    return physical.isEmpty()
        ? Optional.empty()
        : Optional.of(new JoinPath(tables.getFirst(), physical));
  }

  private Optional<JoinMeasure> measure(JoinPath path) {
    Optional<History.Measured> before = access.history().measured(path);
    if (!path.version().isEmpty()
        && before.filter(known -> known.version().equals(path.version())).isPresent()) {
      return before.map(History.Measured::measure);
    }
    Engine engine = access.current().inventory().engine();
    Optional<JoinMeasure> now = Optional.empty();
    if (engine.isMetered()) {
      notes.add(
          "Queries on "
              + engine.label()
              + " cost money, so joins are measured only by `grainline profile --select`.");
    } else if (System.nanoTime() - started > BUDGET.toNanos()) {
      notes.add(
          "Measuring stopped after " + BUDGET.toSeconds() + " s. Ask again to go on from there.");
    } else if (!unreachable) {
      now = attempt(() -> Optional.of(path.measure(access.session(), TIMEOUT, Instant.now())));
      now.ifPresent(measure -> access.history().add(access.current().place(), path, measure));
    }
    if (now.isEmpty() && before.isPresent()) {
      notes.add(
          "Some figures are from "
              + before.get().measure().takenAt().substring(0, 10)
              + ", and the tables may have changed since.");
    }
    return now.or(() -> before.map(History.Measured::measure));
  }

  private <T> Optional<T> attempt(Supplier<Optional<T>> work) {
    try {
      return work.get();
    } catch (WarehouseException e) {
      unreachable |= e.kind() == WarehouseException.Kind.UNREACHABLE;
      notes.add(
          "Not measured: "
              + (e.kind() == WarehouseException.Kind.TIMED_OUT
                  ? "a query took over " + TIMEOUT.toSeconds() + " s."
                  : e.reason()));
      return Optional.empty();
    }
  }

  /** Why something was not measured. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void close() {
    access.close();
  }
}
