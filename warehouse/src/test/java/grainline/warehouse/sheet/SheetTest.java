package grainline.warehouse.sheet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SheetTest {
  private static final String CLEAN =
      "order_id,city,price,zip,day\n1,Zürich,1.5,01234,2024-01-15\n2,\"a\nb\",1220.25,99999,2024-02-03\n";
  private static final String TABLE =
      "[order_id integer, city text, price double, zip text, day date] [1, Zürich, 1.5, 01234, 2024-01-15] [2, a\nb, 1220.25, 99999, 2024-02-03]";

  /** The columns, any doubts, and the typed rows. */
  private static String read(String name, byte[] bytes, Hints hints) throws IOException {
    Typing typing = new Typing(hints, Map.of());
    try (Sheet sheet = Sheet.open(name, () -> new ByteArrayInputStream(bytes), hints)) {
      typing.read(sheet);
    }
    List<Typing.Column> columns = typing.columns();
    StringBuilder table =
        new StringBuilder(
            columns.stream()
                .map(c -> (c.name() + " " + c.type().label() + " " + c.doubt()).strip())
                .toList()
                .toString());
    try (Sheet sheet = Sheet.open(name, () -> new ByteArrayInputStream(bytes), hints)) {
      for (Row row = sheet.next(); row != null; row = sheet.next()) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
          String text = hints.value(row.cell(i));
          values.add(
              text == null ? null : columns.get(i).type().read(text, columns.get(i).spelling()));
        }
        table
            .append(' ')
            .append(row.flaw() == Row.Flaw.NONE ? values : row.flaw() + "@" + row.line());
      }
    }
    return table.toString();
  }

  private static String read(String text, String... setting) throws IOException {
    return read(
        "a.csv",
        text.getBytes(StandardCharsets.UTF_8),
        Hints.of(
            key -> setting.length > 0 && key.equals(setting[0]) ? List.of(setting[1]) : List.of()));
  }

  @Test
  void aHashStartsACommentUnlessItsLineFitsTheTable() throws IOException {
    assertThat(read("# By Ann, in May\nname,city\nBo,Oslo\n"))
        .isEqualTo("[name text, city text] [Bo, Oslo]");
    assertThat(read("# note\n".repeat(200) + "name\nBo\n")).isEqualTo("[name text] [Bo]");
    assertThat(read("# note\n# of rooms,city\n3,Oslo\n4,5,6\n"))
        .isEqualTo("[of_rooms integer, city text] [3, Oslo] LONG@4");
    assertThat(read("# x, y\n1,2\n")).isEqualTo("[x integer, y integer] [1, 2]");
    assertThat(read("#tag,name\n#a,Bo\nb,Cy\n"))
        .isEqualTo("[tag text, name text] [#a, Bo] [b, Cy]");
    assertThat(read("\"Open title\nname,n\nBo,1\n", "header", "2"))
        .isEqualTo("[name text, n integer] [Bo, 1]");
  }

  @Test
  void aBackslashEscapesOnlyWhereTheFileNeedsItTo() throws IOException {
    String head = "[id integer, place text] ";
    assertThat(read("id,place\n1,\"the \\\"old\\\", wing\"\n2,\"a\\\\\"\n3,\"b\\c\"\"\"\n"))
        .isEqualTo(head + "[1, the \"old\", wing] [2, a\\] [3, b\\c\"]");
    assertThat(read("id; place\n1; \"5\\\"\"\n2; \"x\"\n")).isEqualTo(head + "[1, 5\"] [2, x]");
    assertThat(read("id,place\n1,\"C:\\dir\\\"\n2,\"\\\\host\"\n"))
        .isEqualTo(head + "[1, C:\\dir\\] [2, \\\\host]");
    String late = "id,place\n" + "1,annex\n".repeat(9000) + "2,\"a \\\"b\\\"\"\n";
    assertThatThrownBy(() -> read(late)).hasMessageContaining("set `escape` to backslash");
    assertThat(read(late, "escape", "backslash")).endsWith("[2, a \"b\"]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "Orders, by city\n\nExported,2024-03-01\n\n" + CLEAN + ",,,,\n  \n",
        "Report,,,,\n,,,,\n" + CLEAN,
        "# Orders, by city, day, price, and zip\n#\n# a;b;c;d;e;f;g\n" + CLEAN,
        "#Exported,\"by hand\n\n// in 2024, or 2025\n" + CLEAN,
        ",order_id,city,price,zip,day\n,1,Zürich,1.5,01234,2024-01-15\n,2,\"a\nb\",1220.25,99999,2024-02-03\n",
        "sep=;\r\n Order ID ;CITY;Price;Zip;Day;\r\n1;Zürich;1,5;01234;15.01.2024;\r\n\r\n2;\"a\r\nb\";1.220,25;99999;03.02.2024;\r\n",
        "order_id|city|price|zip|day\r1|Zu\u0308rich|1.5|01234|1/15/24\r2|\"a\rb\"|1,220.25|99999|2/3/24",
        "order_id\tcity\tprice\tzip\tday\n1\tZürich\t1,5\t01234\t15-Jan-24\n2\t\"a\nb\"\t1\u00a0220,25\t99999\tFebruary 3, 2024\n",
        "order_id, city, price, zip, day\n1, Zürich, 1.5, 01234, 2024/1/15\n2, \"a\nb\", 1.22025E3, 99999, 3 Feb 2024\n"
      })
  void everyWayToSaveATableGivesThatTable(String text) throws IOException {
    assertThat(read(text)).isEqualTo(TABLE);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-16LE,false",
    "windows-1252,false"
  })
  void soDoesEveryEncoding(String charset, boolean marked) throws IOException {
    assertThat(read("a.csv", ((marked ? "\uFEFF" : "") + CLEAN).getBytes(charset), Hints.NONE))
        .isEqualTo(TABLE);
  }

  @Test
  void whatCouldBeReadTwoWaysNamesItsSetting() throws IOException {
    assertThat(read("a,b\n1,01/02/2024\n")).contains("b text 01/02/2024 on line 2", "Set `dates`");
    assertThat(read("a,b\n1,01/02/2024\n", "dates", "month-first")).endsWith("[1, 2024-01-02]");
    assertThat(read("a,b\n13/02/2024,01/02/2024\n")).endsWith("[2024-02-13, 2024-02-01]");
    assertThat(read("a\n13/02/2024\n02/13/2024\n01/02/2024\n")).contains("Set `dates`");
    assertThat(read("a;b\nx;1.234\n")).contains("b text 1.234 on line 2", "Set `decimal`");
    assertThat(read("a;b\nx;1.234\n", "decimal", "comma")).endsWith("[x, 1234]");
    assertThat(read("a;b\n0,5;1.234\n")).endsWith("[0.5, 1234]");
    assertThat(read("a,b\nx,1.234\n")).endsWith("[x, 1.234]");
    assertThatThrownBy(() -> read("a,b;c\n1,2;3\n")).hasMessageContaining("Set `delimiter`");
  }

  @Test
  void codesStayText() throws IOException {
    assertThat(read("a,b,c,d\n+4930123,12345678901234567890,1.2.10,555 123 456\n"))
        .startsWith("[a text, b text, c text, d text]");
  }

  @Test
  void aHeaderIsNotMistakenForATitle() throws IOException {
    assertThat(read(",name\nx,Kit\ny,Lou\n"))
        .isEqualTo("[column1 text, name text] [x, Kit] [y, Lou]");
    assertThat(read("price\n1,5\n2,25\n")).isEqualTo("[price double] [1.5] [2.25]");
    assertThat(read("Sales\nregion,2023,2024\nnorth,1,2\n"))
        .endsWith("2024 integer] [north, 1, 2]");
  }

  @Test
  void rowsThatAreNotTheTablesAreMarked() throws IOException {
    assertThat(read("a,b\nx,1\ny\nz,2,3\na,b\nTotal,3\n"))
        .isEqualTo("[a text, b integer] [x, 1] SHORT@3 LONG@4 HEADER@5 TOTAL@6");
    assertThatThrownBy(() -> read("a,b\n1,\"x\n2,y\n"))
        .hasMessageContaining("line 2 is never closed");
    assertThatThrownBy(() -> read("a,b\n1,\"x\n2,\"y\"\n3,z\n"))
        .hasMessageContaining("do not pair up");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          decimal(5,2) | (1.50)                    | -1.50
          decimal(5,2) | 1.005                     |
          decimal(5,2) | 1000                      |
          integer      | 12.0                      | 12
          integer      | 12.5                      |
          integer      | 9223372036854775808       |
          double       | 10²                       |
          date         | 20240203                  | 2024-02-03
          date         | 2024-02-30                |
          date         | 2024-02-03 10:00          |
          timestamp    | 3/2/2024 12:05 AM         | 2024-02-03T00:05
          timestamptz  | 2024-02-03T01:00:00+02:00 | 2024-02-02T23:00:00Z
          boolean      | Yes                       | true
          """)
  void aTypeTakesOnlyWhatItHoldsWhole(String type, String text, String value) {
    assertThat(
            Objects.toString(ValueType.named(type).orElseThrow().read(text, Spelling.PLAIN), null))
        .isEqualTo(value);
  }

  @Test
  void aWorkbooksDatesAndCodesAreReadByTheirFormats() throws IOException {
    String rows =
        "<row r='1'>%s</row><row r='3'>%s</row><row r='4'>%s</row><row r='5'>%s</row>"
            .formatted(
                cells(1, "Orders"),
                cells(3, "Order ID", "city", "price", "zip", "day"),
                cells(4, 1, "Zürich", 1.5, 1234, 45306),
                cells(5, 2, "a\nb", 1220.2500000000002, 99999, 45325));
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types><Override PartName='/xl/workbook.xml' ContentType='%1$s.sheet.main+xml'/><Override PartName='/xl/styles.xml' ContentType='%1$s.styles+xml'/></Types>"
                .formatted("application/vnd.openxmlformats-officedocument.spreadsheetml"),
            "xl/workbook.xml",
            "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets><sheet name='Data' sheetId='1' r:id='s'/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='s' Target='sheet.xml'/></Relationships>",
            "xl/styles.xml",
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='00000'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='14'/></cellXfs></styleSheet>",
            "xl/sheet.xml",
            "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
      }
    }
    assertThat(read("a.XLSX", bytes.toByteArray(), Hints.NONE)).isEqualTo(TABLE);
    assertThatThrownBy(() -> read("a.xlsx", CLEAN.getBytes(StandardCharsets.UTF_8), Hints.NONE))
        .hasMessageContaining("no .xlsx workbook");
  }

  /** The fourth column has the format of a code, and the fifth that of a date. */
  private static String cells(int row, Object... values) {
    return IntStream.range(0, values.length)
        .mapToObj(
            i ->
                "<c r='"
                    + (char) ('A' + i)
                    + row
                    + (values[i] instanceof String
                            ? "' t='inlineStr'><is><t>%s</t></is></c>"
                            : "' s='" + Math.max(0, i - 2) + "'><v>%s</v></c>")
                        .formatted(values[i]))
        .collect(Collectors.joining());
  }
}
