package grainline.tools.code;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.graph.NodeType;
import grainline.tools.Shop;
import grainline.tools.impact.ImpactTool;
import grainline.tools.status.StatusTool;
import grainline.workspace.impact.Impact;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where code meets the warehouse, another language, another repository or a compiler's file. */
class BoundaryTest {
  @TempDir Path folder;

  private static List<String> code(Shop shop, String name) {
    return shop.run(new ImpactTool(), "name", name, "limit", 0).affected().stream()
        .filter(each -> each.effect() == Impact.Effect.DEPENDS && each.type() != NodeType.MODULE)
        .map(each -> each.name().replaceFirst(".*[.:/]", ""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      app.py | def report(db, since):\\n  return db.execute(f"select region from main.revenue where region > {since}")
      app.py | def report(db):\\n  return db.execute("select r.region "\\n "from revenue r where r.region = %s", [1])
      app.py | class Row(Base):\\n  __tablename__ = "revenue"\\n  report = Column("region", String)
      App.java | class App { void report() { run("select region " + "from revenue where region = ?"); } }
      App.java | @Entity @Table(name = "revenue") class App { @Column(name = "region") String report; }
      app.ts | export function report(id: string) { return db.query(`select region from revenue where region = ${id}`); }
      app.rs | fn report() { sqlx::query!(r#"select region from revenue where region = $1"#, 1); }
      """)
  void aColumnReachesTheCodeThatNamesIt(String file, String text) {
    Shop shop = new Shop(folder).stocked().write(file, text.replace("\\n", "\n"));
    assertThat(code(shop, "revenue.region")).contains("report");
    assertThat(code(shop, "stg_customers.region")).contains("report");
    assertThat(code(shop, "revenue.revenue")).doesNotContain("report");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pd.read_sql_table("revenue", db)
      spark.table("main.revenue")
      db.execute("select * from revenue")
      """)
  void whatReadsAWholeTableDependsOnEachColumnAndSoDoItsCallers(String call) {
    Shop shop =
        new Shop(folder)
            .stocked()
            .write("app.py", "def fetch():\n  return " + call + "\ndef main():\n  fetch()\n");
    assertThat(code(shop, "stg_orders.total")).containsExactly("fetch", "main");
  }

  @Test
  void aWriterIsNamedForItsTableAndNotForWhatFeedsIt() {
    Shop shop =
        new Shop(folder)
            .stocked()
            .write("app.py", "def save(frame):\n  frame.to_sql('revenue', db)\n");
    assertThat(code(shop, "revenue")).containsExactly("save");
    assertThat(code(shop, "stg_orders")).isEmpty();
  }

  @Test
  void aPythonModelsFunctionReadsItsRefs() {
    Shop shop =
        new Shop(folder)
            .stocked()
            .write("models/score.py", "def model(dbt, session):\n  return dbt.ref('revenue')\n");
    assertThat(code(shop, "revenue")).containsExactly("model");
  }

  @Test
  void aNewModelIsLinkedToCodeThatDidNotChange() {
    Shop shop =
        new Shop(folder)
            .stocked()
            .write("app.py", "def fetch():\n  run('select region from later')\n");
    assertThat(code(shop, "revenue")).isEmpty();
    shop.model("later", "select region from {{ ref('revenue') }}");
    assertThat(code(shop, "revenue")).containsExactly("fetch");
  }

  @Test
  void pythonCallsRustThroughPyO3() {
    Shop shop =
        new Shop(folder)
            .write("native/Cargo.toml", "[package]\nname = 'native'\n")
            .write(
                "native/src/lib.rs",
                """
        #[pyfunction]
        #[pyo3(name = "quick_sum")]
        fn add() {}
        #[pyclass(name = "Counter")]
        struct Tally;
        #[pymethods]
        impl Tally { fn bump(&self) {} }
        #[pymodule]
        fn fast(m: &Module) {}
        """)
            .write(
                "app.py",
                "import fast\nfrom fast import Counter\ndef one():\n  fast.quick_sum()\ndef two():\n  Counter().bump()\n");
    assertThat(code(shop, "native::add")).containsExactly("one");
    assertThat(code(shop, "Tally::bump")).containsExactly("two");
  }

  @Test
  void aCallThroughASupertypeMayReachAnImplementation() {
    Shop shop =
        Sample.PYTHON
            .writeTo(folder)
            .write("bill.py", "from goods import Priced\ndef bill(it: Priced):\n  it.price()\n");
    assertThat(shop.text(new ImpactTool(), "name", "Item._markup"))
        .contains("bill.bill  (hop 2, calls Item.price, assumed)");
  }

  @Test
  void importsCrossRepositories() {
    new Shop(folder.resolve("library"))
        .write("src/money/__init__.py", "def cents():\n  pass\n")
        .write("pyproject.toml", "")
        .write("dbt_project.yml", "name: other\n");
    Shop shop =
        new Shop(folder.resolve("app"))
            .write("grainline.yml", "roots: [../library]\n")
            .write("app.py", "from money import cents\ndef main():\n  cents()\n");
    assertThat(code(shop, "money.cents")).containsExactly("main");
  }

  @Test
  void aCompilersFileThatCannotBeUsedIsNamed() {
    Shop shop =
        Sample.RUST
            .writeTo(folder)
            .write("target/doc/goods.json", "{\"format_version\": 9999}")
            .write("index.scip", "not an index");
    assertThat(shop.text(new StatusTool()))
        .contains("target/doc/goods.json", "version 9999", "index.scip");
    assertThat(code(shop, Sample.RUST.namesake)).containsExactly("choose");
  }
}
