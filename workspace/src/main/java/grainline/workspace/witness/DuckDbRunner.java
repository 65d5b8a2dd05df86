package grainline.workspace.witness;

import grainline.core.Phrases;
import grainline.sql.witness.NoWitness;
import grainline.sql.witness.Runner;
import grainline.warehouse.connect.Scratch;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a witness's SQL on the embedded DuckDB. */
final class DuckDbRunner implements Runner, AutoCloseable {
  private static final int SECONDS = 5;

  /** Sums of floats differ in their last digits with the order of the rows. */
  private static final MathContext DIGITS = new MathContext(10);

  private final Connection connection;
  private final Map<String, Table> loaded = new HashMap<>();

  /** Planning a query takes longer than running it on a few rows, so its plan is kept. */
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  DuckDbRunner() {
    try {
      connection = Scratch.open();
      try (Statement statement = connection.createStatement()) {
        // On a few rows, optimizing a query takes longer than running it.
        statement.execute("pragma disable_optimizer");
        statement.execute("set lock_configuration = true");
      }
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  @Override
  public List<List<@Nullable Object>> rows(List<Table> tables, String sql) {
    try {
      for (Table table : tables) {
        load(table);
      }
      try (ResultSet result = statement(sql).executeQuery()) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (result.next()) {
          List<@Nullable Object> row = new ArrayList<>();
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(plain(result.getObject(column)));
          }
          rows.add(row);
        }
        return rows;
      }
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  private void load(Table table) throws SQLException {
    Table old = loaded.remove(table.name());
    if (!table.equals(old)) {
      try (Statement statement = connection.createStatement()) {
        if (old == null || !old.shape().equals(table.shape())) {
          for (PreparedStatement outdated : prepared.values()) {
            outdated.close();
          }
          prepared.clear();
          statement.execute("create or replace table " + table.name() + " as " + table.shape());
        }
        statement.execute(
            "delete from " + table.name() + "; insert into " + table.name() + " " + table.rows());
      }
    }
    loaded.put(table.name(), table);
  }

  /** The driver closes a statement that fails. */
  private PreparedStatement statement(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null || statement.isClosed()) {
      statement = connection.prepareStatement(sql);
      statement.setQueryTimeout(SECONDS);
      prepared.put(sql, statement);
    }
    return statement;
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> null;
      case Boolean flag -> flag;
      case Double number when !Double.isFinite(number) -> number.toString();
      case Number number -> {
        BigDecimal rounded = new BigDecimal(number.toString()).round(DIGITS).stripTrailingZeros();
        yield rounded.scale() < 0 ? rounded.setScale(0) : rounded;
      }
      case java.sql.Array array -> Arrays.asList((Object[]) array.getArray());
      case java.sql.Timestamp time -> time.toString().replaceFirst("( 00:00:00)?\\.0$", "");
      default -> value.toString();
    };
  }

  private static NoWitness refusal(SQLException e) {
    return new NoWitness(
        "DuckDB could not run it: "
            + Phrases.brief(String.valueOf(e.getMessage()).lines().findFirst().orElse(""), 200));
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
