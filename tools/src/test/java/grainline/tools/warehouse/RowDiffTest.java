package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.tools.check.CheckTool;
import grainline.workspace.Caller;
import grainline.workspace.rowdiff.RowDiff;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the row diff shows and hides. conformance/test_row_diff.py holds its counts to be right. */
class RowDiffTest {
  private static final String ORDERS = " from {{ source('raw', 'orders') }}";
  private static final String PEOPLE = " from {{ source('raw', 'people') }}";
  private static final String KEYED = "models: [{name: m, columns: [{name: %s, tests: [unique]}]}]";

  @TempDir Path folder;
  private Shop shop;

  @BeforeEach
  void open() {
    shop = new Shop(folder);
    shop.file(".gitignore", "*.duckdb\n.home\n");
    shop.file("models/m.yml", KEYED.formatted("id"));
  }

  private void edit(String before, String after) throws GitAPIException {
    shop.file("models/m.sql", before);
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setAuthor("t", "t@example.org").setSign(false).call();
    }
    shop.text("index", "warehouse", "shop.duckdb", "no_profile", true);
    shop.file("models/m.sql", after);
  }

  private static Object[] measuring(Object... options) {
    return Stream.concat(Stream.of("base", "HEAD", "measure", true), Stream.of(options)).toArray();
  }

  private String text(Object... options) {
    return shop.text("check", measuring(options));
  }

  private RowDiff diff(Object... options) {
    return ((CheckTool.Result) shop.run(Caller.PERSON, "check", measuring(options)).result())
        .rowDiffs()
        .getFirst();
  }

  @Test
  void onlyTheColumnsThatTheChangeReachesAreCompared() throws GitAPIException {
    edit(
        "select id, -id as kept, person_id as n, 1 as gone" + ORDERS,
        "select id, -id as kept, least(person_id, 5) as n" + ORDERS);
    assertThat(diff().columns()).containsExactly(new RowDiff.Column("n", 1, 1 / 3.0));
    assertThat(text())
        .contains(
            """
            Rows compared
              m: 1 changed (by id)
                Changed, of the rows in both: n 33.3%
                Not compared: gone
                        id  n
                before   3  9
                after    3  5
            """);
    assertThat(diff("no_samples", true).samples()).isNull();
  }

  @Test
  void aKeyThatTheRowsRefuteIsNotUsedAndValuesThatTradePlacesShow() throws GitAPIException {
    shop.file("models/m.yml", KEYED.formatted("ref"));
    edit("select ref, id" + ORDERS, "select ref, 4 - id as id" + ORDERS);
    assertThat(diff().changed()).isEmpty();
    assertThat(text())
        .contains("m: 2 added, 2 removed (as whole rows)")
        .contains("1 row repeated a value of ref, so that is no key");
  }

  @Test
  void floatsHaveAToleranceAndAModelOfOneRowNeedsNoKey() throws GitAPIException {
    shop.file("models/m.yml", "");
    edit(
        "select sum(id)::double as x, 'nan'::double + sum(id) as y" + ORDERS,
        "select sum(id)::double + 1e-11 as x, 'nan'::double - sum(id) as y" + ORDERS);
    assertThat(text()).contains("m: no row differs (as one row)");
    assertThat(diff("tolerance", "0").columns())
        .extracting(RowDiff.Column::changed)
        .containsExactly(1L, 0L);
    assertThatThrownBy(() -> text("tolerance", "1"))
        .hasMessageContaining("takes a share from 0 to below 1");
  }

  @Test
  void retypedAndNestedValuesAreCompared() throws GitAPIException {
    edit(
        "select id, id as a, [id] as b, {'email': ref, 'n': 1} as c" + ORDERS,
        "select id, id::varchar as a, [least(id, 2)] as b, {'email': ref, 'n': id} as c" + ORDERS);
    assertThat(diff().columns()).extracting(RowDiff.Column::changed).containsExactly(0L, 1L, 2L);
    assertThat(text()).doesNotContain("'email': a", "'email': b");
  }

  @Test
  void aKeyAndAValueThatEitherRevisionTakesFromPersonalDataAreMasked() throws GitAPIException {
    edit(
        "select lower(alias) as id, alias as was, tier as now, contact as note, tier" + PEOPLE,
        "select lower(alias) as id, tier as was, left(alias, 2) as now, 'to ' || contact as note,"
            + " upper(tier) as tier"
            + PEOPLE);
    RowDiff.Samples samples = diff().samples();
    assertThat(samples.columns()).containsExactly("id", "was", "now", "note", "tier");
    assertThat(samples.rows().get(1).values())
        .containsExactly("[masked]", "[masked]", "[masked]", "to [masked]", "GOLD");
    assertThat(samples.toString()).doesNotContain("Ki", "kit", "Lo", "lou", "x.example");
  }

  @Test
  void aChangeCannotUnmaskAColumnByTakingItsTagAway() throws GitAPIException {
    shop.file("models/a.sql", "select id, tier as plan, tier as level" + PEOPLE);
    shop.file("models/a.yml", "models: [{name: a, columns: [{name: plan, tags: [pii]}]}]");
    shop.file("grainline.yml", "warehouse: {personal: [a.level]}");
    edit(
        "select id, '' as x, '' as y from {{ ref('a') }}",
        "select id, plan as x, level as y from {{ ref('a') }}");
    shop.file("models/a.yml", "");
    shop.file("grainline.yml", "");
    assertThat(text()).contains("2 changed", "[masked]").doesNotContain("gold", "free");
  }

  @Test
  void noRowIsShownOfSqlThatHoldsAPrivateValue() throws GitAPIException {
    shop.environment.put("LABEL", "fakelabel");
    String model = "select id, '{{ env_var('LABEL') }}' as label" + ORDERS;
    edit(model, model + " where id > 1");
    assertThat(text()).contains("1 removed", "holds a private value").doesNotContain("fakelabel");
  }

  @Test
  void whatCouldNotBeComparedHasNoCountsAndQuotesNoValue() throws GitAPIException {
    edit("select id, id as code" + PEOPLE, "select id, alias::int as code" + PEOPLE);
    assertThat(diff().changed()).isEmpty();
    assertThat(text()).contains("m: not compared.").doesNotContain("Kit", "no row differs");
    assertThat(text("max_rows", 1)).contains("2 rows, which is more than --max-rows");
    assertThatThrownBy(() -> text("diff", "buyers"))
        .hasMessageContaining("no model that the change affects");
  }

  @Test
  void aDryRunReadsNoRowAndASlowQueryIsStopped() throws GitAPIException {
    edit(
        "select id, ref" + ORDERS,
        "select id, (select max(a.i::varchar) from generate_series(1, 100000000000) a (i)) as ref"
            + ORDERS);
    assertThat(text("dry_run", true))
        .contains("a dry run", "m: by id", "raw.orders, about 3 rows")
        .doesNotContain("Measured on");
    assertThat(text("timeout", 1)).contains("m: not compared.", "It took over 1 s.");
    assertThatThrownBy(() -> shop.text("check", "base", "HEAD", "dry_run", true))
        .hasMessageContaining("go with --measure");
  }

  @Test
  void valuesAndNamesStayTextInMarkdown() throws GitAPIException {
    edit(
        "select id, ref as \"<b>\"" + ORDERS,
        "select id, ref || chr(10) || '``` @all <img>' as \"<b>\"" + ORDERS);
    assertThat(text("format", "markdown"))
        .contains("- m: 3 changed (by id)", "both: \\<b\\> 100%")
        .containsPattern("(?s)\n````text\n.*a\\\\n``` @all <img>\n.*\n````\n");
  }
}
