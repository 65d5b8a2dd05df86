"""Grainline's reading of the example equals real dbt's."""

import subprocess
import sys

import duckdb
import pytest
from conftest import CHECKOUT, EXAMPLE, artifact, copy_example, dbt, grainline

MODELS = sorted(path.stem for path in EXAMPLE.glob("models/**/*.sql"))


def squeezed(sql):
    return "".join(sql.split())


def own_sql(manifest, model):
    """A model's compiled SQL without the CTEs that dbt puts in for ephemeral parents."""
    node = manifest["nodes"][f"model.tidewell.{model}"]
    sql = squeezed(node["compiled_code"])
    injected = ",".join(squeezed(cte["sql"]) for cte in node["extra_ctes"])
    if not injected:
        return sql
    return sql.replace(f"with{injected},", "with", 1).replace(f"with{injected}", "", 1)


def test_every_model_is_found_and_analyzed_whole(raw, built):
    nodes = artifact(built, "manifest")["nodes"].values()
    assert MODELS == sorted(node["name"] for node in nodes if node["resource_type"] == "model")
    whole = {"total": len(MODELS), "analyzed": len(MODELS), "partial": 0, "failed": 0}
    assert grainline(raw, "index")["models"] == whole


@pytest.mark.parametrize("model", MODELS)
def test_rendering_columns_and_parents(raw, built, model):
    manifest = artifact(built, "full_build")
    node = manifest["nodes"][f"model.tidewell.{model}"]
    ours = grainline(raw, "describe", model, "--sql")
    assert squeezed(ours["sql"]) == own_sql(manifest, model)

    parents = {parent["name"] for parent in ours["upstream"]["nodes"] if parent["kind"] == "reads"}
    assert {name.split(".")[-1] for name in parents} == {
        parent.split(".")[-1] for parent in node["depends_on"]["nodes"]
    }

    with duckdb.connect(built / "tidewell.duckdb", read_only=True) as warehouse:
        result = warehouse.sql(node["compiled_code"])
        assert [column["name"] for column in ours["columns"]] == result.columns
        for key in ours["keys"]:
            assert result.project(", ".join(key)).distinct().shape[0] == result.shape[0], key


def test_the_incremental_body(raw, built):
    theirs = own_sql(artifact(built, "manifest"), "fct_daily_usage")
    assert theirs != own_sql(artifact(built, "full_build"), "fct_daily_usage")
    assert squeezed(grainline(raw, "render", "fct_daily_usage", "--incremental")["sql"]) == theirs


@pytest.mark.parametrize("name", ["customer_history", "plans"])
def test_columns_of_snapshots_and_seeds(raw, built, name):
    tables = artifact(built, "catalog")["nodes"]
    theirs = next(table["columns"] for id, table in tables.items() if id.endswith(f".{name}"))
    assert [column["name"] for column in grainline(raw, "describe", name)["columns"]] == list(
        theirs
    )


def test_another_target_and_vars(tmp_path):
    options = ["--target", "dev", "--vars", "{payment_methods: [cheque], as_of: '2025-01-31'}"]
    theirs, ours = copy_example(tmp_path / "theirs"), copy_example(tmp_path / "ours")
    dbt(theirs, "compile", *options)
    with (ours / "grainline.yml").open("a") as settings:
        settings.write("\npublic: {vars: [payment_methods, as_of]}\n")
    grainline(ours, "index", *options)
    for model in ["cash_by_month", "customer_health"]:
        rendered = grainline(ours, "render", model)["sql"]
        assert squeezed(rendered) == own_sql(artifact(theirs, "manifest"), model)


def test_every_table_that_dbt_built_is_linked_and_keeps_its_promises(built):
    catalog = artifact(built, "catalog")
    warehouse = grainline(built, "index", "--warehouse", "dbt")["warehouse"]
    assert warehouse["linked"] == len(catalog["nodes"]) + len(catalog["sources"])
    assert warehouse["profiled"] == warehouse["tables"] == warehouse["linked"]
    assert warehouse["profiling"]["contradictions"] == []


def test_the_demo_builds_the_rows_that_dbt_does(built, tmp_path):
    kept = tmp_path / "demo"
    subprocess.run(
        [CHECKOUT / "grainline", "demo", "--keep", kept], check=True, capture_output=True
    )
    with duckdb.connect() as both:
        both.execute(f"attach '{built}/tidewell.duckdb' as theirs (read_only)")
        both.execute(f"attach '{kept}/tidewell.duckdb' as ours (read_only)")
        marts = [path.stem for path in EXAMPLE.glob("models/marts/*/*.sql")]
        assert marts
        for mart in marts:
            rows = [
                both.sql(f"from {side}.marts.{mart} order by all").fetchall()
                for side in ["ours", "theirs"]
            ]
            assert rows[0] == rows[1] != [], mart


def test_the_raw_data_is_what_its_generator_writes(tmp_path):
    subprocess.run([sys.executable, CHECKOUT / "examples" / "generate.py", tmp_path], check=True)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_text() for path in (EXAMPLE / "raw").iterdir()}
