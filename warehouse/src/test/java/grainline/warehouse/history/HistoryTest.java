package grainline.warehouse.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Locator;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.JoinMeasure;
import grainline.warehouse.profile.JoinPath;
import grainline.warehouse.profile.TableProfile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private static final StoredName ORDERS = new StoredName("db", "main", "orders");

  @TempDir Path folder;

  private Path write(String... statements) throws SQLException {
    Path file = folder.resolve("history.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
    return file;
  }

  /** A file as the first release wrote it. It must open whole in every later one. */
  private Path firstFormat() throws SQLException {
    return write(
        "pragma user_version = 1",
        "create table warehouse (place text primary key, is_current integer, changes integer, choice text, inventory text)",
        "create table profile (id integer primary key, place text, relation text, made_by text, body text)",
        "create table join_measure (id integer primary key, place text, path text, version text, body text)",
        """
        insert into warehouse values ('p', 1, 0, '{"address":{"place":"p","secrets":["password"]},"target":""}',
        '{"engine":"DUCKDB","database":"db","schema":"main","folder":false,"readAt":"2026-01-02T00:00:00Z","notes":["n"],"tables":[
          {"relation":{"database":"db","schema":"main","name":"orders"},"view":false,"comment":"c","sql":"","rows":2,"bytes":-1,"version":"v",
           "columns":[{"name":"who","type":"text","nullable":true,"comment":""}],
           "keys":[{"columns":["who"],"primary":true,"target":null,"targetColumns":[],"enforced":true}]}]}')""",
        """
        insert into profile values (1, 'p', 'db.main.orders', 'm',
        '{"takenAt":"2026-01-02T00:00:00Z","version":"v","checksum":"9","rows":2,"sampled":false,
          "columns":[{"name":"who","kind":"TEXT","nulls":0,"distinct":1,"estimated":false,"min":null,"max":null,"values":[{"value":"Morgan","rows":2}],"personal":false}],
          "keys":[{"columns":["who"],"rows":2,"distinct":1}]}')""",
        """
        insert into join_measure values (1, 'p', 'db.main.orders[who] = [who]db.main.orders', 'v v',
        '{"takenAt":"t","rows":2,"keyed":2,"matched":2,"rowsOut":4}')""");
  }

  @Test
  void opensTheFirstFormatWhole() throws SQLException {
    try (History history = History.open(firstFormat())) {
      List<String> who = List.of("who");
      StoredTable table =
          new StoredTable(
              ORDERS,
              false,
              "c",
              "",
              2,
              -1,
              "v",
              List.of(new StoredTable.Column("who", "text", true, "")),
              List.of(new StoredTable.Key(who, true, null, List.of(), true)));
      assertThat(history.current())
          .contains(
              new History.Current(
                  "p",
                  new Choice(new Locator("p", List.of("password")), ""),
                  new Inventory(
                      Engine.DUCKDB,
                      "db",
                      "main",
                      false,
                      "2026-01-02T00:00:00Z",
                      List.of(table),
                      List.of("n"))));
      ColumnProfile column =
          new ColumnProfile(
              "who",
              ColumnKind.TEXT,
              0,
              1,
              false,
              null,
              null,
              List.of(new ColumnProfile.Value("Morgan", 2)),
              false);
      assertThat(history.latest())
          .containsExactly(
              entry(
                  "db.main.orders",
                  new History.Kept(
                      new TableProfile(
                          "2026-01-02T00:00:00Z",
                          "v",
                          "9",
                          2,
                          false,
                          List.of(column),
                          List.of(new TableProfile.KeyCheck(who, 2, 1))),
                      "m")));
      assertThat(history.measured(new JoinPath(table, List.of(new JoinPath.Step(who, table, who)))))
          .contains(new History.Measured(new JoinMeasure("t", 2, 2, 2, 4), "v v"));
    }
  }

  @Test
  void erasedValuesLeaveTheFile() throws Exception {
    Path file = firstFormat();
    try (History history = History.open(file)) {
      String before = history.version();
      history.eraseValues(Map.of(history.profiled().getFirst(), Set.of("who")));
      assertThat(history.profiles(ORDERS).getFirst().columns().getFirst().distinct()).isOne();
      assertThat(history.version()).isNotEqualTo(before);
    }
    assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("Morgan");
  }

  @Test
  void aNewerFileIsLeftAloneAndEachDamagedOneIsSetAside() throws Exception {
    Path file = write("pragma user_version = 99");
    assertThatThrownBy(() -> History.open(file)).hasMessageContaining("newer Grainline");
    List<String> names = List.of("history.damaged-1.db", "history.damaged-2.db");
    for (String name : names) {
      Files.writeString(file, name.repeat(100));
      assertThatThrownBy(() -> History.open(file)).hasMessageContaining("set aside as " + name);
    }
    assertThat(SetAside.in(folder))
        .isEqualTo(names)
        .allSatisfy(name -> assertThat(folder.resolve(name)).hasContent(name.repeat(100)));
  }
}
