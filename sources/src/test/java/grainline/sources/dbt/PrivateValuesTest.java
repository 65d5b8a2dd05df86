package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sources.Rendering;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Private values steer a rendering, and show in it only as symbols. */
class PrivateValuesTest {
  private final Shop shop =
      new Shop(
          "profiles.yml",
          "shop:\n  outputs:\n    prod: {type: snowflake, database: \"{{ env_var('DB') }}\", schema: main, role: FAKE_role, port: 70707}\n",
          ".env",
          "FILED=FAKE_filed\n");

  PrivateValuesTest() {
    shop.environment.putAll(
        Map.of(
            "URL", "https://hooks.example.invalid/FAKE_hook",
            "JSON", "{\"host\": \"FAKE_host\", \"FAKE_key\": [70707], \"on\": true}",
            "STAGE", "FAKE_prod",
            "DAYS", "70707",
            "DB", "lake",
            "RAW", "landing",
            "OFF", "False",
            "KIND", "incremental",
            "LIST", "FAKE_a','FAKE_b",
            "API_KEY", "FAKE_key"));
    shop.vars =
        "{n: 3, from: '70707-01-01', kinds: [FAKE_a, FAKE_b], flag: false, where: 'FAKE_a > 1', t: \"{{ ref('a') }}\"}";
  }

  /** The hash in the name of a derived symbol is written as #. */
  private String expand(String template) {
    String sql = shop.with("models/a.sql", "select 1 as x").expand(template);
    assertNothingShows();
    return sql.replaceAll("_\\p{XDigit}{12}__", "_#__")
        .replace("__private_", "<")
        .replaceAll("(<\\S+?)__(?!\\w*__)", "$1>");
  }

  private void assertNothingShows() {
    String all = shop.render("probe") + " " + shop.read() + " " + shop.stored;
    assertThat(all).doesNotContainIgnoringCase("FAKE_").doesNotContain("70707");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '^',
      textBlock =
          """
          select '{{ env_var('URL') }}' ==> select '<env_URL>'
          select '{{ env_var('FILED') }} {{ target.role }}' ==> select '<env_FILED> <target_role>'
          select '{{ env_var('UNSET', 'own') }}' ==> select 'own'
          select '{{ var('from') }}' ==> select '<var_from>'
          select '{{ env_var('URL') | upper }}' ==> select '<env_URL_#>'
          select '{{ env_var('URL')[8:] }}' ==> select '<env_URL_#>'
          select '{{ env_var('URL').split('/')[-1] }}' ==> select '<env_URL_#>'
          select '{{ env_var('URL') | reverse }}' ==> select '<env_URL_#>'
          select '{{ local_md5(env_var('URL')) }}' ==> select '<env_URL_#>'
          select '{{ modules.re.sub('.*/', '', env_var('URL')) }}' ==> select '<env_URL_#>'
          select '{{ modules.re.search('/(F.*)', env_var('URL')).group(1) }}' ==> select '<env_URL_#>'
          select '{{ 'a ' ~ env_var('URL') + ' b' }}' ==> select 'a <env_URL> b'
          select '{{ '%s and %d' % (env_var('URL'), var('n')) }}' ==> select '<env_URL> and <var_n>'
          select '{{ fromjson(env_var('JSON')).host }}' ==> select '<env_JSON_#>'
          select '{{ fromjson(env_var('JSON')) | first }}' ==> select '<env_JSON_#>'
          select '{{ env_var('API_KEY') | trim }}' ==> select '<env_API_KEY_#>'
          {% set q %} SELECT '{{ env_var('URL') }}' {% endset %}{{ q | trim | lower }} ==> select '<env_URL_#>'
          {% set q %} select '{{ env_var('API_KEY') }}' {% endset %}{{ q | trim }} ==> select '<env_API_KEY>'
          select {{ 1 if env_var('STAGE') == 'FAKE' ~ '_prod' else 2 }} ==> select 1
          select {{ 1 if env_var('STAGE') | lower in ['dev', 'fake' ~ '_prod'] else 2 }} ==> select 1
          select {{ 1 if env_var('STAGE').endswith('dev') else 2 }} ==> select 2
          select {{ 1 if env_var('DAYS') | int > 70000 else 2 }} ==> select 1
          select {{ 1 if target.port is number and target.role[-4:] == 'role' else 2 }} ==> select 1
          select {{ 1 if fromjson(env_var('JSON')).get('on') and 'host' in fromjson(env_var('JSON')) }} ==> select 1
          select {{ 1 if var('flag') or var('n') - 3 else 2 }} ==> select 2
          select {{ {'lake': 1, 'pond': 2}[env_var('DB')] }} ==> select 1
          select {{ var('kinds') | map('lower') | select('eq', 'fake' ~ '_b') | length }} ==> select 1
          select {% for i in range(var('n')) %}c{{ i }} {% endfor %} ==> select c0 c1 c2
          select {% for k in var('kinds') %}'{{ k }}', {% endfor %} 1 ==> select '<var_kinds_#>', '<var_kinds_#>', 1
          select x from t limit {{ env_var('DAYS') }} ==> select x from t limit :<env_DAYS>
          select x[{{ var('n') * 2 }}] from t ==> select x[(:<var_n_#>)] from t
          select x from {{ env_var('RAW') }}.app.t where y = '{{ env_var('RAW') }}' ==> select x from landing.app.t where y = '<env_RAW>'
          select x from t_{{ var('n') }}, {{ var('t') }}, {{ this }} ==> select x from t_3, lake.main.a, lake.main.probe
          select {{ env_var('STAGE') }}.udfs.f(x) from t ==> select <env_STAGE>.udfs.f(x) from t
          select x from "{{ env_var('URL') }}" ==> select x from "<env_URL>"
          select x from {{ env_var('API_KEY') }}.t ==> select x from <env_API_KEY>.t
          """)
  void aValueSteersAndShowsAsASymbol(String template, String sql) {
    assertThat(expand(template)).isEqualTo(sql);
    assertThat(shop.render("probe").problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '^',
      textBlock =
          """
          select x from t where {{ var('where') }} ==> select x from t where __unknown__ /* <var_where> */
          select 1 as {{ var('kinds')[0] }}_total ==> select 1 as __unknown___total
          select x from t group by y, {{ var('n') }} ==> select x from t group by y, __unknown__ /* <var_n> */
          select x from t where y in ('{{ env_var('LIST') }}') ==> select x from t where y in ('__unknown__')
          select extract(day from {{ env_var('STAGE') }}) ==> select extract(day from __unknown__ /* <env_STAGE> */)
          """)
  void aValueThatIsMoreThanAConstantLeavesAGap(String template, String sql) {
    assertThat(expand(template)).isEqualTo(sql);
    assertThat(shop.render("probe").problems())
        .extracting(each -> each.code().label())
        .containsExactly("private_value");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '^',
      delimiter = ';',
      textBlock =
          """
          {{ exceptions.raise_compiler_error('bad ' ~ env_var('URL')) }}
          {{ modules.datetime.datetime.strptime(env_var('URL'), '%Y') }}
          {{ modules.re.compile(env_var('URL') ~ '(') }}
          {{ {}[env_var('URL')].x }}
          {{ {}.pop(env_var('URL')) }}
          {{ ref(env_var('URL')) }}
          {{ env_var(env_var('URL')) }}
          {{ var(env_var('STAGE')) }}
          """)
  void anErrorDoesNotQuoteAValue(String template) {
    shop.with("models/probe.sql", "select " + template);
    assertThat(shop.render("probe").problems()).isNotEmpty();
    assertNothingShows();
  }

  @Test
  void twoVariablesAndTwoOperationsAreTwoSymbols() {
    shop.environment.put("SAME", shop.environment.get("URL"));
    String sql =
        shop.expand(
            "{% for v in [env_var('URL'), env_var('SAME'), env_var('API_KEY')] %}'{{ v }}' '{{ v[:30] }}' '{{ v[:31] }}' {% endfor %}");
    assertThat(sql.split(" ", -1)).hasSize(9).doesNotHaveDuplicates();
  }

  @Test
  void valuesPickSettingsAndNamesButDoNotShowInDescriptions() {
    shop.settings("models:\n  shop:\n    'off': {+enabled: \"{{ env_var('OFF') | as_bool }}\"}\n")
        .with(
            "models/off/a.sql",
            "select 1",
            "models/b.sql",
            "{{ config(enabled=env_var('OFF')) }} select 1",
            "models/probe.sql",
            "{{ config(materialized=env_var('KIND'), schema=env_var('RAW'), tags=[env_var('STAGE')]) }} select * from {{ source('app', 't') }}",
            "models/p.yml",
            """
            sources: [{name: app, database: "{{ env_var('RAW') | upper }}", tables: [{name: t}]}]
            models: [{name: probe, description: "See {{ env_var('URL') }}", meta: {on: "{{ var('from') }}"}}]
            """);
    assertThat(shop.read().definitions())
        .extracting(found -> found.node().name())
        .containsExactlyInAnyOrder("probe", "t");
    assertThat(shop.definition("probe").node().attribute("materialized")).isEqualTo("incremental");
    assertThat(shop.definition("probe").relation()).hasToString("lake.main_landing.probe");
    assertThat(shop.definition("probe").node().description()).isEqualTo("See __private_env_URL__");
    assertThat(shop.sql("probe")).isEqualTo("select * from LANDING.app.t");
    assertNothingShows();
  }

  @Test
  void aChangedValueSteersTheNextRendering() {
    String template =
        "select {{ 1 if target.role.endswith('role') else 2 }}, {{ 1 if env_var('DB') == 'lake' else 2 }}";
    assertThat(expand(template)).isEqualTo("select 1, 1");
    shop.environment.put("DB", "pond");
    shop.files.compute("profiles.yml", (path, text) -> text.replace("FAKE_role", "FAKE_other"));
    assertThat(expand(template)).isEqualTo("select 2, 2");
  }

  @Test
  void linesStillMapBackAfterANameIsFilledIn() {
    Rendering.Query query =
        shop.with("models/probe.sql", "select x\nfrom {{ env_var('RAW') }}.t\nwhere y\n")
            .render("probe")
            .queries()
            .getFirst();
    assertThat(query.locate(query.sql().indexOf("where")).line()).isEqualTo(3);
    assertThat(query.locate(query.sql().indexOf(".t")).line()).isEqualTo(2);
  }
}
