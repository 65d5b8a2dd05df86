package grainline.app.http;

import grainline.app.Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A workspace with a made-up value of its own in every input that is not for everyone. */
final class Planted {
  /** The kinds of value. Each starts with its kind's mark, and goes on to say where it lies. */
  enum Kind {
    /** Looks like a credential. */
    SECRET("zqs"),
    /** Any other text of the environment, .env or a profile. */
    PRIVATE("zqp"),
    /** Given to --vars, which has to be remembered. */
    VAR("zqv"),
    /** Says where the warehouse is, which its owner is told. */
    PLACE("zql"),
    /** In a file that git does not track. */
    UNTRACKED("zqu"),
    /** Personal data in the warehouse or a seed. */
    PERSONAL("zqm"),
    /** Any other value in the warehouse. */
    ROW("zqr");

    private final Pattern pattern;

    Kind(String mark) {
      // The last letters keep random bytes from matching. The warehouse's dates are of one month.
      pattern = Pattern.compile(mark + "[a-z]{2,20}xj" + (mark.equals("zqr") ? "|1987-03" : ""));
    }

    Set<String> in(String text) {
      return new TreeSet<>(
          pattern
              .matcher(text.toLowerCase(Locale.ROOT))
              .results()
              .map(MatchResult::group)
              .toList());
    }
  }

  static final String VARS =
      "{since: zqvplainxj, kinds: [zqvlistxj], shape: {zqvkeyxj: zqvitemxj}}";

  /** Each way in which a template could print a private value. */
  static final String PRINTED =
      """
      '{{ env_var('ALERT_URL') }} {{ env_var('ALERT_URL') | upper }} {{ env_var('ALERT_URL')[8:] }}
       {{ env_var('API_KEY') }} {{ env_var('LAKE_CREDS') }} {{ env_var('FILED') }}
       {{ env_var('FILED_TOKEN') }} {{ env_var('LINK') }} {{ fromjson(env_var('CONNECTION')).host }}
       {{ var('since') }} {{ var('kinds') | join }} {{ var('shape') | list | first }}
       {{ var('shape').values() | first }} {{ target.role }} {{ target.password }} {{ target.user }}'
      """;

  final Store store;
  final Path folder;
  final Map<String, String> environment = new HashMap<>();

  Planted(Path parent) throws IOException, SQLException {
    folder = Files.createDirectories(parent.resolve("shop"));
    store = new Store(folder);
    environment.putAll(
        Map.of(
            "GRAINLINE_HOME",
            parent.resolve("home").toString(),
            "ALERT_URL",
            "https://hooks.example.invalid/zqphookxj",
            "API_KEY",
            "zqsnamedxj",
            "LINK",
            "postgres://me:zqsshapedxj@db.example.invalid/x",
            "LAKE_CREDS",
            "sv=1&sig=zqpsasxj",
            "CONNECTION",
            "{\"host\": \"zqpjsonxj\"}",
            "LOGIN",
            "zqploginxj",
            "LAKE_DIR",
            parent.resolve("zqlfolderxj").toString(),
            "UNUSED",
            "zqpunusedxj"));
    tracked();
    store.commit();
    store.write("models/alerts.sql", "select id, " + PRINTED + " as told from {{ ref('buyers') }}");
    store.commit();
    untracked();
    warehouse();
    // An edit that is not committed, so that `check` has something to report.
    store.write(
        "models/sales.sql",
        "select state, count(*) as n from {{ source('raw', 'orders') }} where state <> "
            + PRINTED
            + " group by 1");
    edit(
        "models/hooked.sql", "id =", "id <>", "set x", "set y", "first", "second", "= ''", "<> ''");
    edit("functions/tell.sql", "first", "second");
    edit("models/schema.yml", "x.parquet", "y.parquet");
    edit("dbt_project.yml", "select '", "delete from raw.orders where code = '");
    edit(
        "packages.yml",
        "1.0.0}",
        "1.0.0}, {git: \"https://{{ env_var('LOGIN') }}.example.invalid/p\"}");
    store.write(
        "models/odd.sql",
        "select tier, date_trunc('month', placed) as month, count(*) as n from {{ source('raw', 'orders') }} o"
            + " join {{ ref('buyers') }} b on b.id = o.person_id where tier = 'never' and state = 'never' group by 1, 2");
  }

  /** Replaces texts in a file, each by the one after it. */
  private void edit(String file, String... texts) throws IOException {
    String text = Files.readString(folder.resolve(file));
    for (int i = 0; i < texts.length; i += 2) {
      text = text.replace(texts[i], texts[i + 1]);
    }
    store.write(file, text);
  }

  private void tracked() throws IOException {
    store
        .write(".gitignore", "profiles.yml\n.env\nnotes/\ntarget/\ndbt_packages/\n*.duckdb\n")
        .write(
            "dbt_project.yml",
            """
            name: shop
            profile: shop
            models: {shop: {+meta: {hook: "{{ env_var('ALERT_URL') }}"}}}
            on-run-end: ["select '{{ env_var('ALERT_URL') }}'"]
            """)
        .write("packages.yml", "packages: [{package: acme/kit, version: 1.0.0}]\n")
        .write("grainline.yml", "warehouse: {query: {agents: true}}\n")
        .write(
            "models/schema.yml",
            """
            sources:
              - name: raw
                tables:
                  - name: people
                    columns:
                      - {name: id, tests: [unique, not_null]}
                      - {name: alias, meta: {contains_pii: true}}
                  - name: outside
                    meta: {external_location: "s3://b/x.parquet?{{ env_var('LAKE_CREDS') }}"}
                  - name: orders
                    columns:
                      - {name: code, tests: [unique, not_null]}
                      - {name: state, tests: [{accepted_values: {values: [open]}}]}
                      - name: person_id
                        tests: [{relationships: {to: "source('raw', 'people')", field: id}}]
            seeds: [{name: staff, columns: [{name: holder, tags: [pii]}]}]
            models:
              - name: buyers
                description: "Posts to {{ env_var('ALERT_URL') }} since {{ var('since', '') }}"
                config: {tags: ["{{ env_var('LAKE_CREDS') }}"]}
            exposures:
              - name: board
                type: dashboard
                url: "{{ env_var('ALERT_URL') }}"
                owner: {name: "{{ target.user }}"}
                depends_on: ["ref('sales')"]
            metrics:
              - {name: sold, type: simple, type_params: {measure: n}}
            semantic_models:
              - name: sales
                model: ref('sales')
                entities: [{name: state, type: primary}]
                measures: [{name: n, agg: sum}]
            """)
        .write(
            "seeds/staff.csv", "desk,holder,note\nplanted,zqmseedxj,zqmseedmailxj@mail.example\n")
        .write("models/buyers.sql", "select * from {{ source('raw', 'people') }}")
        .write(
            "models/sales.sql",
            "select state, count(*) as n from {{ source('raw', 'orders') }} group by 1")
        .write("models/odd.sql", "select code from {{ source('raw', 'orders') }}")
        .write(
            "models/hooked.sql",
            """
            {{ config(post_hook="delete from {{ this }} where id = '{{ env_var('ALERT_URL') }}'",
                      pre_hook="grant select on " ~ this ~ " to " ~ target.role,
                      strange=env_var('ALERT_URL') ~ ' first',
                      sql_header="set x = '" ~ var('since') ~ "';") }}
            select id from {{ ref('buyers') }}
            {% if env_var('LOGIN') == 'nobody' %} where '{{ env_var('LAKE_CREDS') }}' = '' {% endif %}
            """)
        .write("functions/tell.sql", "'{{ env_var('ALERT_URL') }}' || 'first'")
        .write("functions/tell.yml", "functions: [{name: tell, returns: {data_type: text}}]\n")
        .write(
            "models/far.sql",
            "select {{ function('tell') }}() as t from {{ source('raw', 'outside') }}")
        .write("models/broken.sql", "{{ exceptions.raise_compiler_error(env_var('ALERT_URL')) }}")
        .write("models/fragment.sql", "select {{ env_var('LOGIN') }} from {{ ref('buyers') }}")
        .write("models/asked.sql", ASKED)
        .write("docs/guide.md", "# Guide\n\nAll about planted `buyers`. See [more](linked.md).\n")
        .write("load.py", "def load():\n    return 'select id from raw.people'  # planted\n");
    Files.createSymbolicLink(folder.resolve("docs/linked.md"), Path.of("../notes/plans.md"));
    Files.createSymbolicLink(folder.resolve("docs/login.md"), Path.of("../profiles.yml"));
    Files.createSymbolicLink(folder.resolve("shelf"), Path.of("notes"));
  }

  private static final String ASKED =
      "select {{ run_query('select 1').columns[0][0] }} as n, '{{ env_var('ALERT_URL') }}' as hook";

  private static final String FAILURES =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json",
                    "generated_at": "2025-01-02T00:00:00Z", "invocation_id": "1"},
       "args": {"which": "build"},
       "results": [
        {"unique_id": "model.shop.alerts", "status": "error",
         "message": "invalid input syntax for type integer: \\"zqsnamedxj\\"\\n LINE 3: select 'zqpfiledxj'"},
        {"unique_id": "model.shop.sales", "status": "error", "message": "Bad int64 value: zqvplainxj"},
        {"unique_id": "model.shop.buyers", "status": "error",
         "message": "DETAIL: Key (alias)=(zqmtaggedxj) already exists."}]}
      """;

  /** An OpenLineage event of a run that failed. */
  static final String EVENT =
      """
      {"eventType": "FAIL", "eventTime": "2025-01-02T00:00:00Z",
       "job": {"namespace": "shop", "name": "nightly", "facets": {"sql": {"query": "zqpsqlxj"}}},
       "run": {"runId": "1", "facets": {"errorMessage":
         {"message": "KeyError: 'zqmeventxj'", "stackTrace": "login(zqstracexj)"}}}}
      """;

  private void untracked() throws IOException {
    String profile =
        """
        shop:
          target: prod
          outputs:
            prod:
              type: duckdb
              path: "{{ env_var('LAKE_DIR') }}/shop.duckdb"
              schema: marts
              role: zqprolexj  # planted
              user: "{{ env_var('LOGIN') }}"
              password: zqsprofilexj  # planted
            other: {type: duckdb, path: shop.duckdb, schema: zqpotherxj}
        """;
    store
        .write("profiles.yml", profile)
        .write("profiles.yml.bak", "password: zqubackupxj  # planted\n")
        .write(".env", "FILED=zqpfiledxj # planted\nFILED_TOKEN=zqsfiledxj\n")
        .write("service-account.json", "{\"planted\": \"zqukeyxj\"}\n")
        .write("notes/plans.md", "# Notes zqunotetitlexj\n\nplanted zqunotexj about `buyers`\n")
        .write("docs/zqunamexj.md", "# Draft\n\nplanted zqudraftxj about `buyers`. [g](guide.md)\n")
        .write("scratch.py", "def zqufunctionxj():\n    return 'planted zqucodexj'\n")
        .write(
            "models/wip.sql",
            "-- planted zqucommentxj\nselect 'zqumodelxj' as zqucolumnxj from {{ ref('buyers') }}")
        .write("models/wip.yml", "models: [{name: sales, description: planted zquyamlxj}]\n")
        .write("dbt_packages/kit/dbt_project.yml", "name: kit\n")
        .write(
            "dbt_packages/kit/models/kitted.sql",
            "-- planted zqupackagecommentxj\nselect sum(p.id) as n -- zqupackagelinexj\nfrom {{ ref('buyers') }} p, {{ ref('sales') }}")
        .write(
            "dbt_packages/kit/models/kit.yml",
            "models: [{name: kitted, description: planted zqupackagedocxj, columns: [{name: n, description: zqupackagecolumnxj}]}]\n")
        .write("target/run_results.json", FAILURES)
        .write(
            "target/manifest.json",
            """
            {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json",
                          "project_name": "shop", "adapter_type": "duckdb", "planted": "zqumanifestxj"},
             "nodes": {"model.shop.asked": {"resource_type": "model", "name": "asked",
               "raw_code": "%s", "compiled_code": "select 1 as n, 'zqpcompiledxj' as hook"}}}
            """
                .formatted(ASKED));
    Files.createSymbolicLink(folder.resolve("settings.sql"), Path.of("profiles.yml"));
  }

  private void warehouse() throws SQLException, IOException {
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:duckdb:"
                    + Files.createDirectories(Path.of(environment.get("LAKE_DIR")))
                        .resolve("shop.duckdb"));
        Statement statement = connection.createStatement()) {
      for (String sql :
          List.of(
              "create schema raw",
              "create schema marts",
              """
              create table raw.people as select i as id, 'zqmtaggedxj' as alias,
                'zqmplainxj@mail.example' as contact,
                '{"by": "zqmjsonxj@mail.example"}'::json as doc,
                {'mail': 'zqmstructxj@mail.example'} as who,
                ['zqmlistxj@mail.example'] as copies,
                'Write to zqmtextxj@mail.example today' as note,
                'zqrtierxj' as tier
              from range(1, 21) t (i)""",
              """
              create table raw.orders as select 'zqrcode' || chr((96 + i)::int) || 'xj' as code,
                if(i % 2 = 0, 'zqrstatexj', 'open') as state, i as person_id,
                date '1987-03-01' + i::int as placed
              from range(1, 21) t (i)""",
              "create table marts.buyers as from raw.people",
              "create table marts.sales as select state, count(*) as n from raw.orders group by 1")) {
        statement.execute(sql);
      }
    }
  }

  /** The bytes of each file at or below a path, as text. */
  static Map<Path, String> read(Path start) throws IOException {
    Map<Path, String> texts = new HashMap<>();
    try (Stream<Path> files = Files.walk(start)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        texts.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return texts;
  }
}
