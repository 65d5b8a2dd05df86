"""All SQL that the page offers for copying runs. PostgreSQL needs the server of .ci/postgres.sh."""

import json
import os
import uuid

import duckdb
import pytest
from browsing import copied, settled, visit
from conftest import grainline
from playwright.sync_api import expect
from serving import serve, stand_in
from sprawl import commit
from test_row_diff import psql

SERVER = os.environ.get("GRAINLINE_TEST_POSTGRES")
EPHEMERAL = "{{ config(materialized='ephemeral') }}\n"
ROWS = """create schema raw; create schema marts;
create table raw.orders (order_id int, total int); insert into raw.orders values (1, 10), (2, 20);
create table raw.payments (order_id int, amount int, method text);
insert into raw.payments values (1, 4, 'card'), (1, 6, 'cash'), (2, 0, 'card');"""
PAID = EPHEMERAL + "select order_id, sum(amount) as paid from {{ ref('real') }} group by order_id"
MODELS = {
    "orders": "select order_id, total from {{ source('raw', 'orders') }}",
    "real": EPHEMERAL
    + "select * from {{ source('raw', 'payments') }} where amount > 0 -- no tests",
    "paid": PAID,
    "owed": """-- What is left to pay.
        with due as (select * from {{ ref('orders') }})
        select due.order_id, total - coalesce(paid, 0) as owed
        from due left join {{ ref('paid') }} as p on p.order_id = due.order_id""",
}


@pytest.fixture(params=["duckdb", "postgres"])
def warehouse(request, tmp_path):
    """The profile's output, the address, and a function that gives a query's rows as texts."""
    if request.param == "duckdb":
        file = tmp_path / "till.duckdb"

        def run(sql):
            with duckdb.connect(file, read_only=not sql.startswith("create")) as connection:
                return ["|".join(map(str, row)) for row in connection.execute(sql).fetchall()]

        yield {"type": "duckdb", "path": "till.duckdb"}, file, run
        return
    if not SERVER:
        pytest.skip("GRAINLINE_TEST_POSTGRES is not set")
    database = f"test_{uuid.uuid4().hex}"
    psql(SERVER, f"create database {database}")
    address = SERVER.replace("/postgres?", f"/{database}?")
    yield (
        {"type": "postgres", "dbname": database},
        address,
        lambda sql: psql(address, sql).splitlines(),
    )
    psql(SERVER, f"drop database {database} with (force)")


def project(folder, output):
    keyed = [{"name": "order_id", "tests": ["unique", "not_null"]}]
    tables = [
        {"name": "orders"},
        {
            "name": "payments",
            "columns": [{"name": each} for each in ("order_id", "amount", "method")],
        },
    ]
    schema = {
        "sources": [{"name": "raw", "tables": tables}],
        "models": [{"name": name, "columns": keyed} for name in ("orders", "paid", "owed")],
    }
    profile = {"till": {"target": "prod", "outputs": {"prod": output | {"schema": "marts"}}}}
    files = {f"models/{name}.sql": sql for name, sql in MODELS.items()} | {
        "dbt_project.yml": "name: till\nprofile: till\n",
        "profiles.yml": json.dumps(profile),
        "models/schema.yml": json.dumps(schema),
    }
    commit(folder, "start", files)
    commit(folder, "filtered", {"models/owed.sql": MODELS["owed"] + " where total > 0"})
    commit(folder, "regrouped", {"models/paid.sql": PAID + ", method"})


def test_what_is_copied_runs(page, warehouse, tmp_path):
    output, _, run = warehouse
    folder = tmp_path / "till"
    project(folder, output)
    run(ROWS)
    with serve(folder) as root:

        def offered(view):
            return copied(page, visit(page, root, view))

        for model in "orders", "owed":
            [sql] = offered(f"asset?name={model}")
            run(f"create table marts.{model} as {sql}")
        assert sorted(run("select * from marts.owed")) == ["1|4", "1|6", "2|20"]
        [sql] = offered("asset?name=paid")
        assert sorted(run(sql)) == ["1|4", "1|6"]

        for view in (
            "joins?from=orders&to=paid",
            "joins?from=real&to=owed",
            "causes?name=owed&symptom=doubled",
            "causes?name=owed&symptom=dropped",
        ):
            queries = offered(view)
            assert any("ephemeral_" in sql for sql in queries), view
            for sql in queries:
                assert run(sql), sql


def test_what_ask_offers_runs(page, warehouse, tmp_path):
    output, address, run = warehouse
    folder = tmp_path / "till"
    project(folder, output)
    run(ROWS + "create table marts.owed as select order_id, total as owed from raw.orders")
    allowed = {"warehouse": {"query": {"agents": True, "schemas": ["marts", "raw"]}}}
    commit(folder, "allowed", {"grainline.yml": json.dumps(allowed)})
    grainline(folder, "index", "--warehouse", address)
    password = str(address).partition("password=")[2]
    with stand_in() as model, serve(folder, GRAINLINE_WAREHOUSE_PASSWORD=password, **model) as root:

        def ask(question):
            visit(page, root, f"ask?question=Amounts {question}")
            page.get_by_role("button", name="Ask").click()
            return settled(page)

        [sql] = copied(page, ask("still due"))
        assert sorted(run(sql)) == ["1|10", "2|20"]

        # An ephemeral model is no table, so a query of one is neither run nor offered.
        refused = ask("by ephemeral")
        expect(refused).to_contain_text("paid is not among the warehouse's tables")
        assert copied(page, refused) == []
