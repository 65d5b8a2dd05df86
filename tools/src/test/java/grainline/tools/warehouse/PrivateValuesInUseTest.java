package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles, measures, keys and exports work with private values, and show none. */
class PrivateValuesInUseTest {
  private static final String SOME =
      """
      -- for {{ env_var('API_KEY') }}
      select id, person_id from {{ source('raw', 'orders') }}
      where ref <> '{{ env_var('SKIP') }}' and ref <> {{ env_var('QUOTED') }} and id < {{ env_var('MAX') }}
      """;

  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void open() {
    shop = new Shop(folder);
    shop.file(".gitignore", "*.duckdb\n.home\n");
    shop.environment.putAll(
        Map.of("SKIP", "fakeskip", "QUOTED", "'b'", "MAX", "70707", "API_KEY", "fakekey"));
  }

  private void commit() throws GitAPIException {
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setAuthor("t", "t@example.org").setSign(false).call();
    }
  }

  private String measure(String edited) {
    shop.file("models/some.sql", edited);
    String text = shop.text("check", "base", "HEAD", "measure", true);
    assertThat(text).doesNotContain("fakeskip", "70707", "fakekey");
    return text;
  }

  @Test
  void anEditIsMeasuredWithTheValuesWhereTheBaseHasThem() throws GitAPIException, IOException {
    shop.file("models/some.sql", SOME);
    commit();
    shop.text("index", "warehouse", "shop.duckdb");

    assertThat(measure(SOME + "and id > 1")).contains("rows 2 → 1");
    assertThat(measure(SOME + "and id < length('{{ env_var('SKIP') }}')"))
        .contains("uses a private value in a new way");
    assertThat(measure(SOME.replace("SKIP') }}'", "SKIP') }}'::int")))
        .contains("not measured. After the change");
    assertThat(shop.kept()).doesNotContain("fakeskip", "fakekey");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "{%% if var('late', false) %%} %s {%% endif %%}"})
  void anEditThatSharesItsBasesReadingCannotTryOutGuesses(String place) throws GitAPIException {
    shop.file("models/some.sql", SOME);
    commit();
    List<String> answers = new ArrayList<>();
    for (String guess : List.of("f", "x")) {
      String test = "{% if env_var('SKIP')[0] == '" + guess + "' %} and lost > 1 {% endif %}";
      shop.file("models/some.sql", SOME + place.formatted(test));
      answers.add(
          shop.text("check", "base", "HEAD")
              .replace("'" + guess + "'", "GUESS")
              .replaceAll("\\p{XDigit}{8,}", ""));
    }
    assertThat(answers.getFirst()).isEqualTo(answers.getLast());
  }

  @Test
  void aProfileLastsUntilAValueThatIsNoSecretChanges() {
    shop.file("models/some.sql", SOME + "and ref <> '{{ env_var('API_KEY') }}'");
    shop.sql("create table marts.some as select id, person_id from raw.orders");
    shop.text("index", "warehouse", "shop.duckdb");
    shop.environment.put("API_KEY", "other");
    assertThat(shop.text("describe", "name", "some"))
        .contains("Profile (3 rows")
        .doesNotContain("from other SQL");
    shop.environment.put("SKIP", "other");
    assertThat(shop.text("describe", "name", "some")).contains("from other SQL");
  }

  @Test
  void aKeyFromAVariableShowsOnlyIfTheModelNamesItsColumns() throws GitAPIException {
    String model =
        "{{ config(materialized='incremental', incremental_strategy='merge', unique_key=env_var('%s'),"
            + " cluster_by=[env_var('SKIP')]) }} select id, person_id from {{ source('raw', 'orders') }}";
    shop.environment.put("BY", "id");
    shop.file("models/known.sql", model.formatted("BY"));
    shop.file("models/hidden.sql", model.formatted("SKIP"));
    shop.file(
        "models/hidden.yml",
        "models: [{name: hidden, tests: [{unique: {column_name: \"{{ env_var('SKIP') }}\"}}]}]");
    commit();
    assertThat(shop.text("describe", "name", "known")).contains("  one row per id");
    assertThat(shop.text("describe", "name", "hidden")).doesNotContain("  one row per", "fakeskip");

    shop.file("models/known.sql", model.formatted("BY") + " -- the same");
    shop.file("models/hidden.sql", model.formatted("SKIP") + " -- fakeskip is a guess");
    assertThat(shop.text("check", "base", "HEAD")).doesNotContain("error", "warning", "unique_key");
    shop.file("models/known.sql", model.formatted("BY").replace("select id,", "select"));
    assertThat(shop.text("check", "base", "HEAD")).contains("its unique_key names id");
  }

  @Test
  void anUntrackedConfigurationAppliesAndDoesNotShow() throws GitAPIException, IOException {
    shop.file("models/told.sql", "select '{{ var('hook') }}' as hook");
    commit();
    shop.file(
        "grainline.yml",
        """
        vars: {hook: fakehook}
        exclude: [models/buyers.sql]
        owners: [{name: Me, email: fakeme@example.com, owns: [told]}]
        systems: [{name: crm, owner: fakeowner@example.com, reads: [told]}]
        """);
    assertThat(shop.text("render", "name", "told")).contains("__private_var_hook__");
    assertThat(shop.text("describe", "name", "told")).contains("fakeme@example.com");

    Path out = folder.resolve(".home/graph.graphml");
    Files.createDirectories(out.getParent());
    shop.text("export", "format", "graphml", "target", out.toString());
    assertThat(Files.readString(out)).contains("told").doesNotContain("fake", "buyers");

    commit();
    assertThat(shop.text("render", "name", "told")).contains("fakehook");
  }

  @Test
  void onlyAFileThatShouldBeAddedIsNamedAsLeftOut() throws GitAPIException {
    shop.file(".env.production", "A=1");
    assertThat(leftOut()).as("outside git").isEmpty();
    commit();
    shop.file(".env.local", "A=2");
    assertThat(leftOut()).isEmpty();
    shop.file("notes.md", "# Notes");
    assertThat(leftOut()).singleElement().asString().contains("track it: notes.md.");
  }

  private List<String> leftOut() {
    try (Context context = new Context(folder, shop.environment::get, Progress.SILENT)) {
      return context.untracked();
    }
  }

  @Test
  void theNameOfAVariableIsNotStoredIfItIsAPrivateValue() throws IOException {
    shop.environment.put("fakeskip", "fakeinner");
    shop.file("models/told.sql", "select '{{ env_var(env_var('SKIP')) }}' as x");
    assertThat(shop.text("render", "name", "told")).contains("__private_env_");
    assertThat(shop.kept()).doesNotContain("fakeskip", "fakeinner");
  }

  @Test
  void aMessageThatAnEarlierBuildKeptLosesItsData() throws IOException, SQLException {
    shop.text("index", "warehouse", "shop.duckdb");
    Path state = folder.resolve(".grainline");
    try (Connection history =
            DriverManager.getConnection("jdbc:sqlite:" + state.resolve("history.db"));
        Statement statement = history.createStatement()) {
      statement.execute(
          """
          insert into run values ('k', '', '{"key":"k","system":"dbt","kind":"LOAD","job":"",
          "name":"dbt run","status":"FAILED","started":"","ended":"2025-01-02T00:00:00Z",
          "message":"Key (id)=(fakerow) already exists.","outputs":[],"origin":"r.json"}')
          """);
      statement.execute("insert into run_output values ('model:shop.buyers', 'k')");
    }
    Files.delete(state.resolve("graph.db"));
    Files.writeString(state.resolve("cache/summaries.db"), "fakerow", StandardCharsets.UTF_8);

    assertThat(shop.text("describe", "name", "buyers")).contains("Key (id)=… already exists.");
    assertThat(shop.kept()).doesNotContain("fakerow");
  }
}
