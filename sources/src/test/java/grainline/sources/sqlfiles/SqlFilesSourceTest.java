package grainline.sources.sqlfiles;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Location;
import grainline.io.snapshot.MemorySnapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.Settings;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqlFilesSourceTest {
  private static Contribution read(String... pathsAndTexts) {
    return new SqlFilesSource()
        .read(
            MemorySnapshot.of(pathsAndTexts),
            new Settings(null, "", null, name -> null, Instant.EPOCH),
            Cache.NONE);
  }

  @Test
  void gathersATableFromEveryFileThatSpeaksOfIt() {
    Definition orders =
        read(
                "a_load.sql",
                    "\\set x 1\n\ninsert into orders\nselect * from raw.orders;\nalter table orders add primary key (id);",
                "z_schema.sql", "create table shop.orders (id int, total int)")
            .definitions()
            .getFirst();
    assertThat(orders.id()).isEqualTo("table:shop.orders");
    assertThat(orders.columns()).extracting(Definition.Column::name).containsExactly("id", "total");
    assertThat(orders.constraints()).hasSize(2);
    Rendering.Query load = orders.body().render(Table::unknown).queries().getFirst();
    assertThat(load.locate(load.sql().indexOf("raw"))).isEqualTo(new Location("a_load.sql", 4));
  }

  @Test
  void aTemporaryTableBelongsToItsFile() {
    String script = "create temp table t as select 1 a; create table %s as select a from t";
    List<Definition> found =
        read("a.sql", script.formatted("x"), "b.sql", script.formatted("y")).definitions();
    assertThat(found)
        .extracting(Definition::id)
        .containsExactly("table:a/t", "table:x", "table:b/t", "table:y");
    assertThat(found.getLast().dependencies())
        .extracting(Definition.Dependency::id)
        .containsExactly("table:b/t");
  }

  @Test
  void aBadStatementIsNamedAndTheRestAreRead() {
    Contribution found = read("q.sql", "select 1;\nselect from from;\ncall tidy();");
    assertThat(found.definitions()).extracting(Definition::id).containsExactly("query:q");
    assertThat(found.problems())
        .extracting(problem -> problem.code() + " " + problem.location())
        .containsExactly("sql_syntax q.sql:2", "not_analyzed q.sql:3");
  }

  @Test
  void guessesTheDialect() {
    assertThat(read("q.sql", "select v:a from t", "r.sql", "select a from `p.d.t`").definitions())
        .extracting(Definition::dialect)
        .containsExactly(Dialect.SNOWFLAKE, Dialect.BIGQUERY);
  }
}
