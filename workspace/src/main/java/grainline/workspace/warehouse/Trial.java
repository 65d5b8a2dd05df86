package grainline.workspace.warehouse;

import grainline.graph.Node;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.RunMessage;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.Personal;
import grainline.warehouse.query.AllowedFunctions;
import grainline.warehouse.query.Guard;
import grainline.warehouse.query.Refusal;
import grainline.warehouse.query.Rows;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs SQL that is not built yet against the warehouse, read-only and behind the guard. */
public final class Trial {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final int MAX_ROWS = 100;
  private static final long MAX_BYTES = 10_000_000;

  private final Access access;
  private final Session session;
  private final Inventory inventory;
  private final AllowedFunctions functions;
  private final Duration timeout;

  /** A query that was refused or failed. The message says why. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Failure(String reason) {
      super(reason, null, false, false);
    }
  }

  private Trial(Access access, Duration timeout) {
    this.timeout = timeout;
    this.access = access;
    inventory = access.current().inventory();
    session = access.session();
    functions = AllowedFunctions.of(session, QueryRules.of(access, false).functions());
  }

  /** Connects for the length of the work. Throws {@link UsageException} if it cannot. */
  public static <T> T with(Context context, Function<Trial, T> work) {
    return with(context, TIMEOUT, work);
  }

  /** The same, with the time that one query may take. */
  public static <T> T with(Context context, Duration timeout, Function<Trial, T> work) {
    return Access.with(context, access -> work.apply(new Trial(access, timeout)));
  }

  /** The same, after reading the catalog again, for tables that were built a moment ago. */
  public static <T> T onFreshCatalog(Context context, Function<Trial, T> work) {
    return Access.with(
        context,
        access -> {
          access.readCatalog();
          return work.apply(new Trial(access, TIMEOUT));
        });
  }

  public Engine engine() {
    return session.engine();
  }

  /** The physical table of a node. */
  public Optional<StoredTable> table(Node node) {
    return access.table(node);
  }

  /** Which columns of the warehouse are personal. */
  public PersonalColumns personal(Index index) {
    return access.personal(index);
  }

  /** What {@code query} would hide from an agent in a query's result. The query is not run. */
  public Masking masking(String sql, PersonalColumns personal) {
    return new Masking(pass(sql), engine().dialect(), personal, access.history().latest());
  }

  /** The tables that a query reads. It is not run. */
  public List<StoredTable> reads(String sql) {
    return pass(sql).tables();
  }

  /** The names of a query's numeric columns. No rows are asked for. */
  public List<String> numericColumns(String sql) {
    return columns(sql).stream()
        .filter(
            column ->
                List.of(ColumnKind.NUMBER, ColumnKind.FLOAT).contains(ColumnKind.of(column.type())))
        .map(StoredTable.Column::name)
        .toList();
  }

  /** The names and types of a query's columns. No rows are asked for. */
  public List<StoredTable.Column> columns(String sql) {
    return run(
        sql,
        result -> {
          ResultSetMetaData shape = result.getMetaData();
          List<StoredTable.Column> columns = new ArrayList<>();
          for (int i = 1; i <= shape.getColumnCount(); i++) {
            String type = Objects.requireNonNullElse(shape.getColumnTypeName(i), "");
            columns.add(new StoredTable.Column(shape.getColumnLabel(i), type, true, ""));
          }
          return columns;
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

  /** All rows of a query that gives a few. A failure quotes no value of any column. */
  public List<List<@Nullable Object>> rows(String sql) {
    try {
      Rows rows = Rows.of(session, pass(sql), new Rows.Caps(timeout, MAX_ROWS, MAX_BYTES));
      if (rows.cut() != null) {
        throw new Failure("The result is too large.");
      }
      return rows.rows();
    } catch (WarehouseException e) {
      throw failure(e, RunMessage.reduced(e.reason()));
    }
  }

  private <T> T run(String sql, Session.Reading<T> reading) {
    try {
      return session.query(pass(sql).sql(), timeout, 1, reading);
    } catch (WarehouseException e) {
      throw failure(e, Personal.masked(e.reason()));
    }
  }

  private Guard.Passed pass(String sql) {
    try {
      return Guard.parse(sql, engine()).pass(functions, this::find);
    } catch (Refusal refusal) {
      throw new Failure(String.valueOf(refusal.getMessage()));
    }
  }

  private RuntimeException failure(WarehouseException cause, String shown) {
    return switch (cause.kind()) {
      case UNREACHABLE -> cause;
      case TIMED_OUT -> new Failure("It took over " + timeout.toSeconds() + " s.");
      case FAILED -> new Failure(shown);
    };
  }

  private StoredTable find(List<String> name) {
    List<StoredTable> found = inventory.find(name);
    if (found.size() != 1) {
      throw new Refusal(String.join(".", name) + " is not in the warehouse.");
    }
    return found.getFirst();
  }
}
