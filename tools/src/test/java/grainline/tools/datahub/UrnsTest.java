package grainline.tools.datahub;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Company;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UrnsTest {
  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company = new Company(folder);
  }

  private static String dataset(String name, String environment) {
    return "urn:li:dataset:(urn:li:dataPlatform:duckdb," + name + "," + environment + ")";
  }

  private static String aspect(String urn, String name, String json) {
    return "{`entityUrn`: `%s`, `changeType`: `UPSERT`, `aspectName`: `%s`, `aspect`: {`json`: %s}}"
        .formatted(urn, name, json);
  }

  private void metadata(String... aspects) {
    company.json("hub.json", "[" + String.join(",", aspects) + "]");
  }

  private static String owned(String urn, String owner) {
    return aspect(urn, "ownership", "{`owners`: [{`owner`: `urn:li:corpuser:" + owner + "`}]}");
  }

  private static String chart(String name, String input) {
    return aspect(
        "urn:li:chart:(mode," + name + ")",
        "chartInfo",
        "{`inputs`: [{`string`: `" + input + "`}]}");
  }

  private DataHubTool.Result export(String environment) {
    return company.shop.run(
        new DataHubTool(),
        "action",
        "export",
        "env",
        environment,
        "out",
        folder.resolve("out.txt").toString());
  }

  private String exported(String environment) throws IOException {
    export(environment);
    return Files.readString(folder.resolve("out.txt"));
  }

  @Test
  void environmentsStayApart() throws IOException {
    String dev = dataset("scratch.main.orders", "DEV");
    String prod = dataset("shop.main.orders", "PROD");
    String job = "urn:li:dataJob:(urn:li:dataFlow:(airflow,nightly,%s),copy)";
    String flow = "{`inputDatasets`: [`%s`], `outputDatasets`: [`%s`]}";
    metadata(
        owned(dev, "tester"),
        owned(prod, "finance"),
        chart("trial", dev),
        chart("sales", prod),
        aspect(
            job.formatted("dev"),
            "dataJobInputOutput",
            flow.formatted(dev, dataset("out.draft", "DEV"))),
        aspect(
            job.formatted("prod"),
            "dataJobInputOutput",
            flow.formatted(prod, dataset("out.final", "PROD"))));
    assertThat(company.node("model:shop.orders").owners())
        .singleElement()
        .asString()
        .contains("finance");
    assertThat(company.reached("model:shop.orders"))
        .contains("sales", "out.final")
        .doesNotContain("trial", "out.draft");
    assertThat(company.reached("table:scratch.main.orders (dev)")).contains("trial", "out.draft");
    assertThat(exported("PROD")).contains(prod).doesNotContain("DEV");
    assertThat(exported("DEV")).contains(dev).doesNotContain("PROD");
  }

  @Test
  void anExportSaysIfDataHubHasOnlyAnotherEnvironment() throws IOException {
    metadata(owned(dataset("shop.main.orders", "DEV"), "tester"));
    assertThat(exported("PROD")).doesNotContain("DEV");
    assertThat(export("PROD").notes()).singleElement().asString().contains("datasets in DEV");
    assertThat(export("DEV").notes()).isEmpty();
  }

  @Test
  void bigQueryKeepsItsCase() throws IOException {
    String urn = "urn:li:dataset:(urn:li:dataPlatform:bigquery,acme.%s,PROD)";
    company
        .write(
            "profiles.yml",
            "shop: {target: prod, outputs: {prod: {type: bigquery, project: acme, dataset: Sales}}}")
        .write("models/Visits.sql", "select PageId from `acme.Web.Hits`");
    assertThat(exported("PROD"))
        .contains(
            urn.formatted("Sales.Visits"),
            urn.formatted("Sales.orders"),
            urn.formatted("Web.Hits"));
    metadata(
        aspect(
            urn.formatted("Sales.Visits"),
            "schemaMetadata",
            "{`fields`: [{`fieldPath`: `PageId`}]}"));
    assertThat(exported("PROD")).contains(urn.formatted("Sales.Visits") + ",PageId)");
  }
}
