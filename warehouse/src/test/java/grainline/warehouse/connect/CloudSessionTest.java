package grainline.warehouse.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.warehouse.Database;
import grainline.warehouse.catalog.BigQueryRegion;
import grainline.warehouse.catalog.CatalogReader;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudSessionTest {
  private static final String NOTHING = "select 1 where false";
  private static final String SNOWFLAKE =
      """
      create macro iff(c, a, b) as if(c, a, b);
      create macro to_varchar(v) as v::varchar;
      create table sf_schemata as from (values ('INFORMATION_SCHEMA'), ('Mixed'), ('HUGE'), ('RAW')) t(schema_name);
      create table sf_tables as
        select 'DB' table_catalog, schema_name table_schema, 'RATES' table_name, 'BASE TABLE' table_type,
          null "comment", 1 row_count, 1 bytes, 1 last_altered
        from sf_schemata;
      create table sf_views as select *, '' view_definition from sf_tables where false;
      create table sf_columns as
        select *, 'YES' is_nullable
        from sf_tables, (values (1, 'ID', 'NUMBER', 38, 0), (2, 'RATE', 'NUMBER', 10, 4), (3, 'NAME', 'TEXT', null, null))
          c(ordinal_position, column_name, data_type, numeric_precision, numeric_scale);
      """;

  private static Inventory read(Cloud cloud, String target, CatalogReader.Scope... others)
      throws SQLException {
    try (Session session = cloud.session(target)) {
      return CatalogReader.read(session, List.of(others), Database.NOW);
    }
  }

  private static List<String> names(Inventory inventory) {
    return inventory.tables().stream().map(table -> table.relation().toString()).toList();
  }

  private static String snowflake(String sql) {
    return sql.startsWith("show") || sql.contains("result_scan")
        ? NOTHING
        : sql.replace("\"DB\".information_schema.", "sf_");
  }

  @Test
  void snowflakeIsReadBySchemaWhereItRefusesTheDatabase() throws SQLException {
    Cloud cloud =
        new Cloud(
            SNOWFLAKE,
            sql -> {
              if (sql.contains(".columns")
                  && !sql.matches("(?s).*table_schema = '(RAW|Mixed)'.*")) {
                throw new SQLException(
                    "Information schema query returned too much data. Please repeat query with more selective predicates.",
                    "22000",
                    90030);
              }
              return snowflake(sql);
            });
    Inventory inventory = read(cloud, "type=snowflake account=a database=db schema=raw");
    assertThat(names(inventory)).containsExactly("DB.Mixed.RATES", "DB.RAW.RATES");
    assertThat(inventory.notes()).singleElement().asString().contains("DB HUGE", "too much data");
    assertThat(cloud.sent).contains("show primary keys in schema \"DB\".\"Mixed\"");
  }

  @Test
  void snowflakeKeepsTheScaleOfANumber() throws SQLException {
    Inventory inventory =
        read(
            new Cloud(SNOWFLAKE, CloudSessionTest::snowflake),
            "type=snowflake account=a database=db schema=raw");
    assertThat(inventory.tables()).hasSize(3);
    assertThat(inventory.tables().getFirst().columns())
        .extracting(StoredTable.Column::type)
        .containsExactly("NUMBER", "NUMBER(10,4)", "TEXT");
  }

  @Test
  void redshiftKeepsScalesAndLengthsAndTakesTheTargetsRoleAndGroup() throws SQLException {
    Cloud cloud =
        new Cloud(
            """
            create table svv_tables as
              select 'memory' table_catalog, 's' table_schema, 't' table_name, 'BASE TABLE' table_type, null remarks;
            create table svv_columns as
              select *, 'c' || ordinal_position column_name, 'YES' is_nullable
              from svv_tables, (values (1, 'numeric', 10, 4, null), (2, 'character', null, null, 3), (3, 'integer', 32, 0, null))
                c(ordinal_position, data_type, numeric_precision, numeric_scale, character_maximum_length);
            """,
            sql -> sql.matches("(?s).*svv_(tables|columns).*") ? sql : NOTHING);
    Inventory inventory = read(cloud, "type=redshift host=h dbname=d role=reader query_group=it's");
    assertThat(inventory.tables().getFirst().columns())
        .extracting(StoredTable.Column::type)
        .containsExactly("numeric(10,4)", "character(3)", "integer");
    assertThat(cloud.sent).startsWith("set role \"reader\"", "set query_group to 'it\\'s'");
  }

  @Test
  void theHiveMetastoreIsReadWithoutAnInformationSchema() throws SQLException {
    Cloud cloud =
        new Cloud(
            "select 1",
            sql ->
                switch (sql) {
                  case "show table extended in `hive_metastore`.`shop` like '*'" ->
                      """
                      values ('shop', 'orders', false, 'Database: shop
                      Table: orders
                      Type: MANAGED
                      Provider: delta
                      Comment: Every sale
                      Statistics: 2048 bytes, 7 rows
                      '), ('shop', 'paid', false, 'Type: VIEW
                      View Text: select id
                      from orders
                      View Original Text: select id
                      from orders
                      View Catalog and Namespace: hive_metastore.shop
                      '), ('', 'scratch', true, 'Type: VIEW')
                      """;
                  case "describe table `hive_metastore`.`shop`.`orders`" ->
                      """
                      values ('total', 'decimal(10,2)', 'With tax'), ('day', 'date', null),
                        ('# Partition Information', '', ''), ('# col_name', 'data_type', 'comment'), ('day', 'date', null)
                      """;
                  case "describe table `hive_metastore`.`shop`.`paid`" ->
                      "values ('id', 'int', null)";
                  default ->
                      throw new SQLException("[TABLE_OR_VIEW_NOT_FOUND] or [SCHEMA_NOT_FOUND]");
                });
    Inventory inventory =
        read(
            cloud,
            "type=databricks host=h http_path=/p token=dapi0 schema=Shop",
            new CatalogReader.Scope("", "unbuilt"));
    assertThat(names(inventory))
        .containsExactly("hive_metastore.shop.orders", "hive_metastore.shop.paid");
    assertThat(inventory.notes()).singleElement().asString().contains("unbuilt");
    StoredTable orders = inventory.tables().getFirst();
    assertThat(List.of(orders.comment(), orders.rows(), orders.bytes(), orders.view()))
        .isEqualTo(List.of("Every sale", 7L, 2048L, false));
    assertThat(orders.columns())
        .containsExactly(
            new StoredTable.Column("total", "decimal(10,2)", true, "With tax"),
            new StoredTable.Column("day", "date", true, ""));
    assertThat(inventory.tables().getLast().sql()).isEqualTo("select id\nfrom orders");
  }

  /** A project in the EU with one dataset, whose name is case-sensitive. */
  private static String bigQuery(String sql) throws SQLException {
    if (sql.contains("SCHEMATA")) {
      return sql.contains("region-us") ? NOTHING : "values ('Raw_Data')";
    }
    if (!sql.contains("`Raw_Data`")) {
      throw new SQLException("Not found: Dataset p:raw_data was not found in location EU");
    }
    return sql.contains("__TABLES__")
        ? "values ('p', 'Raw_Data', 'Orders', 0, null, null, 1, 1, '1')"
        : NOTHING;
  }

  @ParameterizedTest
  @CsvSource({"Raw_Data", "raw_data"})
  void aBigQueryDatasetIsFoundOnceInItsOwnCase(String dataset) throws SQLException {
    Inventory inventory =
        read(
            new Cloud("select 1", CloudSessionTest::bigQuery),
            "type=bigquery project=p location=EU dataset=" + dataset,
            new CatalogReader.Scope("p", "raw_data"));
    assertThat(names(inventory)).containsExactly("p.Raw_Data.Orders");
    assertThat(inventory.notes()).isEmpty();
  }

  @Test
  void bigQuerysHistoryIsThatOfTheTargetsRegion() throws SQLException {
    try (Session named =
            new Cloud("select 1", CloudSessionTest::bigQuery)
                .session("type=bigquery project=p location=EU");
        Session unnamed =
            new Cloud("select 1", CloudSessionTest::bigQuery).session("type=bigquery project=p");
        Session american =
            new Cloud("select 1", sql -> "values ('d')").session("type=bigquery project=p")) {
      assertThat(BigQueryRegion.of(named)).isEqualTo("`region-eu`");
      assertThat(BigQueryRegion.of(american)).isEqualTo("`region-us`");
      assertThatThrownBy(() -> BigQueryRegion.of(unnamed)).hasMessageContaining("Set location");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type=snowflake account=a                                         | timeout 62
      type=bigquery project=p                                          | timeout 62
      type=bigquery project=p job_execution_timeout_seconds=30         | timeout 30
      type=bigquery project=p timeout_seconds=300                      | timeout 62
      type=databricks host=h token=t http_path=sql/protocolv1/o/1/c    | timeout 62
      type=databricks host=h token=t http_path=/sql/1.0/warehouses/w   | timeout 62,set statement_timeout = 62
      """)
  void theServerIsGivenTheTimeOutBeforeTheQuery(String target, String before) throws SQLException {
    Cloud cloud = new Cloud("select 1", sql -> sql);
    try (Session session = cloud.session(target)) {
      session.query("select 2", Duration.ofMinutes(1), 0, Session::texts);
    }
    assertThat(String.join(",", cloud.sent)).isEqualTo(before + ",select 2");
  }

  @Test
  void aQueryOverTheCapOnBytesSaysHowToRaiseIt() throws SQLException {
    Cloud cloud =
        new Cloud(
            "select 1",
            sql -> {
              throw new SQLException(
                  "Query exceeded limit for bytes billed: 107374182400. 207374182400 or higher required.");
            });
    try (Session session = cloud.session("type=bigquery project=p")) {
      assertThatThrownBy(() -> session.query("select 1", Duration.ofMinutes(1), 0, Session::texts))
          .hasMessageContaining("Raise maximum_bytes_billed");
    }
  }
}
