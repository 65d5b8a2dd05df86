package grainline.workspace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.warehouse.catalog.CatalogReader;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  @TempDir Path folder;

  @Test
  void aBigQueryProjectKeepsTheCaseOfItsDatasetsAndTheItemsOfItsLists() throws IOException {
    Files.createDirectory(folder.resolve("models"));
    Files.writeString(folder.resolve("dbt_project.yml"), "name: shop\nprofile: shop\n");
    Files.writeString(
        folder.resolve("profiles.yml"),
        """
        shop:
          target: prod
          outputs:
            prod: {type: bigquery, project: p, dataset: Marts, impersonate_service_account: e, scopes: [a, b]}
        """);
    Files.writeString(folder.resolve("models/paid.sql"), "select 1 as id");
    Files.writeString(
        folder.resolve("models/sources.yml"),
        "sources: [{name: raw, database: other, schema: Raw_Data, tables: [{name: Orders}]}]");
    try (Context context = new Context(folder, name -> null, Progress.SILENT)) {
      List<CatalogReader.Scope> scopes = context.ask(Access::scopes);
      assertThat(scopes)
          .containsExactlyInAnyOrder(
              new CatalogReader.Scope("p", "Marts"), new CatalogReader.Scope("other", "Raw_Data"));
      assertThat(DbtTarget.login(context, "").setting("ServiceAccountImpersonationScopes"))
          .hasValue("a,b");
    }
  }
}
