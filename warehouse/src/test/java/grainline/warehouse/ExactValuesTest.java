package grainline.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.query.AllowedFunctions;
import grainline.warehouse.query.Guard;
import grainline.warehouse.query.Rows;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Sheet;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Values come back as they are stored or written, on any machine. */
class ExactValuesTest {
  @TempDir Path folder;

  private static List<List<Object>> rows(Session session, String sql) {
    Guard.Passed passed =
        Guard.parse(sql, session.engine())
            .pass(AllowedFunctions.of(session, List.of()), name -> Database.table(session, "t"));
    return Rows.of(session, passed, new Rows.Caps(Database.PATIENCE, 0, 10_000)).rows();
  }

  @ParameterizedTest
  @EnumSource(names = {"DUCKDB", "POSTGRES"})
  void timesDoNotDependOnTheMachinesZone(Engine engine) {
    TimeZone own = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try (Database database = new Database(engine, folder)) {
      database.write(
          "create table t (skipped timestamp, twice timestamptz, night timestamptz)",
          "insert into t values ('2024-03-10 02:30:00', '2024-11-03 06:30:00+00', '2024-01-01 02:00:00+00')");
      try (Session session = database.open()) {
        assertThat(
                rows(session, "select skipped, twice, cast(night as date), array[skipped] from t")
                    .toString())
            .matches(
                ".*2024-03-10 02:30:00, 2024-11-03.06:30.*, 2024-01-01, .*2024-03-10 02:30:00.*");
        assertThat(Database.profile(session, "t").columns())
            .extracting(column -> column.max())
            .containsExactly("2024-03-10 02:30:00", "2024-11-03 06:30:00", "2024-01-01 02:00:00");
      }
    } finally {
      TimeZone.setDefault(own);
    }
  }

  /** Rows are parted by a space, in the file and in the result. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      price 1.10 2.25                              | DECIMAL(38,2) | 1.10 2.25
      price 1.5 2.25 3.0                           | DOUBLE        | 1.5 2.25 3.0
      price;n 1,10;1 2,25;2                        | DECIMAL(38,2) | 1.10 2.25
      build 1.1 1.10 1.2                           | VARCHAR       | 1.1 1.10 1.2
      version 1.2 1.15                             | VARCHAR       | 1.2 1.15
      part 12E3 4500                               | VARCHAR       | 12E3 4500
      mass 1.2E3 5e2                               | DOUBLE        | 1200.0 500.0
      mass 1e-05 0.5                               | DOUBLE        | 1.0E-5 0.5
      sum 12345678901234567.89 0.01                | DECIMAL(38,2) | 12345678901234567.89 0.01
      sum 123456789012345678901 0.5                | DECIMAL(38,1) | 123456789012345678901.0 0.5
      p 0.1234567890123456789012345678901234567891 | VARCHAR       | 0.1234567890123456789012345678901234567891
      1,2024-01-01 2,2024-01-02                    | BIGINT        | 1 2
      Ann,, Bob,x,6 Cy,y,7                         | VARCHAR       | Ann Bob Cy
      sep=, 1,5 2,6                                | BIGINT        | 1 2
      Report,, ,, 1,5,a 2,6,b                      | BIGINT        | 1 2
      Ann,30 Bob,25                                | VARCHAR       | Ann Bob
      AB-101,red AB-102,blue                       | VARCHAR       | AB-101 AB-102
      7                                            | BIGINT        | 7
      region,2023,2024 north,5,6 south,7,8         | VARCHAR       | north south
      region,2024-01-31 north,5                    | VARCHAR       | north
      0,1,2 5,6,7                                  | BIGINT        | 5
      price 19.90 19.9                             | DECIMAL(38,2) | 19.90 19.90
      x 19.90 19.9 100.00                          | DECIMAL(38,2) | 19.90 19.90 100.00
      x;n 1,10;1 1,1;2                             | DECIMAL(38,2) | 1.10 1.10
      v 1.10 1.1                                   | VARCHAR       | 1.10 1.1
      price_version 1.10 1.1                       | VARCHAR       | 1.10 1.1
      fx 1.083450000000000                         | DOUBLE        | 1.08345
      fx 1.000000000000000056e-01                  | DOUBLE        | 0.1
      size,36,38,40 shirt,4,5,6 pants,1,2,3        | VARCHAR       | shirt pants
      cut,36,38,40,total a,40,35,36,111            | VARCHAR       | a
      ,36,38,42 a,4,5,6 b,1,2,3                    | VARCHAR       | a b
      36,38,40 4,5,6 1,2,3                         | BIGINT        | 4 1
      route,50,90,99 a,60,80,120 b,40,95,130       | VARCHAR       | a b
      shop,2023,2024 a,1999,2050 b,1800,2500       | VARCHAR       | a b
      Ann,1990,2020 Bob,1985,2021                  | VARCHAR       | Ann Bob
      Ann,80,85,92 Bob,70,95,60                    | VARCHAR       | Ann Bob
      1,2,3 4,5,6 7,8,9                            | BIGINT        | 1 4 7
      q10,q11 yes,no                               | VARCHAR       | yes
      """)
  void aFilesFirstColumnKeepsEveryRowAndDigit(String file, String type, String values)
      throws IOException {
    Files.writeString(folder.resolve("t.csv"), file.replace(' ', '\n') + "\n");
    try (Session session = Database.open("t.csv", folder)) {
      assertThat(Database.table(session, "t").columns().getFirst().type()).isEqualTo(type);
      assertThat(
              rows(session, "select * from t").stream()
                  .map(row -> String.valueOf(row.getFirst()))
                  .collect(Collectors.joining(" ")))
          .isEqualTo(values);
    }
  }

  @Test
  void decimalsMultiplyAndAFailureGivesItsCause() throws IOException {
    Files.writeString(
        folder.resolve("t.csv"),
        "id,amount,fx,vat\n1,1250000.50,1.083450,1.1900\n2,19.90,0.912340,1.0700\n");
    try (Session session = Database.open("t.csv", folder)) {
      assertThat(rows(session, "select sum(amount * fx * vat) from t"))
          .hasToString("[[1611651.946108370000]]");
      assertThatThrownBy(() -> rows(session, "select sum(cast('x' || id as int)) from t -- why"))
          .hasMessageContaining("Could not convert string 'x1'");
      assertThat(rows(session, "select count(*) from t")).hasToString("[[2]]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "size,36,38,40 shirt,4,5,6 | set `header` to none",
        "Ann,30 Bob,25             | set `header` to 1",
        "v 1.10 1.1                | as versions are"
      })
  void aFileThatCanBeReadInTwoWaysIsNoted(String file, String note) throws IOException {
    Files.writeString(folder.resolve("t.csv"), file.replace(' ', '\n') + "\n");
    try (Session session = Database.open("t.csv", folder)) {
      assertThat(session.notes()).singleElement().asString().contains(note);
    }
  }

  @Test
  void theRunThatLooksForACauseCanBeStopped() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "id\n1\n");
    String endless = "explain analyze select sum(hash(range)) from range(10000000000000)";
    try (Session session = Database.open("t.csv", folder)) {
      assertThatThrownBy(() -> session.query(endless, Duration.ofMillis(300), 0, Session::texts))
          .hasMessageContaining("was stopped");
    }
  }

  @Test
  void aSettingSaysThatThereIsNoHeaderAndASeedAlwaysHasOne() throws IOException {
    Hints none = Hints.of(key -> key.equals("header") ? List.of("none") : List.of());
    byte[] words = "Ann,Oslo\nBob,Rome\n".getBytes(StandardCharsets.UTF_8);
    try (Sheet data = Sheet.openData("t.csv", () -> new ByteArrayInputStream(words), none);
        Sheet seed = Sheet.of("1,5\n2,6\n", Hints.NONE)) {
      assertThat(data.names()).containsExactly("column1", "column2");
      assertThat(data.next().cells()).containsExactly("Ann", "Oslo");
      assertThat(seed.header()).containsExactly("1", "5");
    }
  }
}
