package grainline.workspace.warehouse;

import grainline.graph.Node;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.Personal;
import grainline.warehouse.query.AllowedFunctions;
import grainline.warehouse.query.Guard;
import grainline.warehouse.query.Refusal;
import grainline.workspace.Context;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Runs SQL that is not built yet against the warehouse, read-only and behind the guard. */
public final class Trial {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final Access access;
  private final Session session;
  private final Inventory inventory;
  private final AllowedFunctions functions;

  /** A query that was refused or failed. The message says why. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String reason) {
      super(reason, null, false, false);
    }
  }

  private Trial(Access access) {
    this.access = access;
    inventory = access.current().inventory();
    session = access.session();
    functions = AllowedFunctions.of(session, QueryRules.of(access, false).functions());
  }

  /** Connects for the length of the work. Throws {@link UsageException} if it cannot. */
  public static <T> T with(Context context, Function<Trial, T> work) {
    return Access.with(context, access -> work.apply(new Trial(access)));
  }

  /** The same, after reading the catalog again, for tables that were built a moment ago. */
  public static <T> T onFreshCatalog(Context context, Function<Trial, T> work) {
    return Access.with(
        context,
        access -> {
          access.readCatalog();
          return work.apply(new Trial(access));
        });
  }

  public Engine engine() {
    return session.engine();
  }

  /** The physical table of a node. */
  public Optional<StoredTable> table(Node node) {
    return access.table(node);
  }

  /** The names of a query's numeric columns. No rows are asked for. */
  public List<String> numericColumns(String sql) {
    return run(
        sql,
        result -> {
          ResultSetMetaData shape = result.getMetaData();
          List<String> names = new ArrayList<>();
          for (int i = 1; i <= shape.getColumnCount(); i++) {
            ColumnKind kind =
                ColumnKind.of(Objects.requireNonNullElse(shape.getColumnTypeName(i), ""));
            if (kind == ColumnKind.NUMBER || kind == ColumnKind.FLOAT) {
              names.add(shape.getColumnLabel(i));
            }
          }
          return names;
        });
  }

  /** The one row of a query, as text with "" for null. */
  public List<String> row(String sql) {
    return run(sql, result -> Session.texts(result).getFirst());
  }

  /** The one row of a query that gives numbers. One that is null or not finite is empty. */
  public List<Optional<BigDecimal>> numbers(String sql) {
    return run(
        sql,
        result ->
            Session.texts(result).stream()
                .limit(1)
                .flatMap(List::stream)
                .map(
                    text ->
                        Optional.of(text)
                            .filter(number -> number.matches("-?[\\d.]+([eE][-+]?\\d+)?"))
                            .map(BigDecimal::new))
                .toList());
  }

  private <T> T run(String sql, Session.Reading<T> reading) {
    try {
      return session.query(
          Guard.parse(sql, engine()).pass(functions, this::find).sql(), TIMEOUT, 1, reading);
    } catch (Refusal refusal) {
      throw new Failure(String.valueOf(refusal.getMessage()));
    } catch (WarehouseException e) {
      if (e.kind() == WarehouseException.Kind.UNREACHABLE) {
        throw e;
      }
      throw new Failure(
          e.kind() == WarehouseException.Kind.TIMED_OUT
              ? "It took over " + TIMEOUT.toSeconds() + " s."
              : Personal.masked(e.reason()));
    }
  }

  private StoredTable find(List<String> name) {
    List<StoredTable> found = inventory.find(name);
    if (found.size() != 1) {
      throw new Refusal(String.join(".", name) + " is not in the warehouse.");
    }
    return found.getFirst();
  }
}
