"""A server on a project with what makes a real one hard to show: depth, width and long names."""

import json
import subprocess

import pytest
from serving import serve

DEPTH, WIDTH = 24, 24
LAST = f"step_{DEPTH:02}"
LONG = "int_a_model_with_a_name_that_runs_on__and_on_past_any_column_of_a_table_and_further_still"
ORDERS = "select order_id, total, state from {{ source('raw', 'orders') }} where state <> 'void'"
ITEMS = "from {{ ref('orders') }} join {{ ref('items') }} using (order_id)"
GUIDE = """# Guide

Read [the rules](rules.md#voids), [the model](../models/staging/orders.sql),
[what is lost](lost.md), [the vendor](https://vendor.example/docs),
[the rules again][again] and [a script](javascript:go).

[again]: rules.md
"""


def ref(name):
    return f"{{{{ ref('{name}') }}}}"


def models():
    found = {
        "staging/orders": ORDERS,
        "staging/items": "select item_id, order_id, price from {{ source('raw', 'items') }}",
        "staging/loose": "select * from {{ source('raw', 'unlisted') }}",
        "chain/step_00": "select order_id, {{ cents('total') }} as amount from " + ref("orders"),
        "marts/final": f"""with added as (
            select order_id, amount + price as due
            from {ref(LAST)} join {ref("items")} using (order_id) where amount > 0)
            select * from added""",
        f"marts/{LONG}": f"select order_id, total from {ref('orders')}",
        "marts/lines": f"select item_id, price {ITEMS}",
        "marts/doubled": f"select sum(total) as revenue {ITEMS}",
        "marts/unfiltered": f"select order_id from {ref('items')} where price = null",
        "marts/opaque": f"select order_id, total from {ref('orders')} this is no sql (",
        "marts/behind": f"select total * 2 as twice from {ref('opaque')}",
        "marts/spare": f"select order_id from {ref('items')}",
        "marts/needs_spare": f"select order_id from {ref('spare')}",
        "marts/lengthy": "-- a remark\n" * 3500 + "select 1 as the_end",
    }
    for n in range(1, DEPTH + 1):
        found[f"chain/step_{n:02}"] = f"select order_id, amount from {ref(f'step_{n - 1:02}')}"
    for n in range(WIDTH):
        name = f"regions/report_of_the_daily_takings_for_region_{n:02}"
        found[name] = f"select order_id, total as takings from {ref('orders')}"
    return {f"models/{name}.sql": sql for name, sql in found.items()}


def schema():
    def keyed(name, key):
        return {"name": name, "columns": [{"name": key, "tests": ["unique", "not_null"]}]}

    def listed(name, *columns):
        return {"name": name, "columns": [{"name": column} for column in columns]}

    tables = [
        listed("orders", "order_id", "total", "state"),
        listed("items", "item_id", "order_id", "price"),
        {"name": "unlisted"},
    ]
    tested = [keyed(name, "order_id") for name in ("orders", "opaque", "loose", LAST)]
    due = {"name": "due", "description": "What the customer owes."}
    described = {"name": "final", "description": "Long. " * 300, "columns": [due]}
    boards = [
        {
            "name": f"board_{n:02}",
            "type": "dashboard",
            "owner": {"name": f"Team {n}"},
            "depends_on": [f"ref('report_of_the_daily_takings_for_region_{n:02}')"],
        }
        for n in range(WIDTH)
    ]
    return {
        "sources": [{"name": "raw", "tables": tables}],
        "models": [*tested, keyed("items", "item_id"), keyed("lines", "item_id"), described],
        "exposures": boards,
    }


def commit(folder, tag, files):
    """Writes files, or deletes those without a text, and tags the commit."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text) if text else (folder / name).unlink()
    git = ["git", "-c", "user.name=Tidewell", "-c", "user.email=data@tidewell.example"]
    steps = ["init", "-qb", "main"], ["add", "."], ["commit", "-qm", tag, "--no-gpg-sign"]
    for words in (*steps, ["tag", "--no-sign", tag]):
        subprocess.run(git + words, cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="session")
def sprawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sprawl")
    macros = "{% macro cents(x) %}{{ x }} * FACTOR{% endmacro %}{% macro idle() %}{% endmacro %}"
    start = models() | {
        "dbt_project.yml": "name: shop\n",
        "grainline.yml": "dialect: duckdb\n",
        "models/schema.yml": json.dumps(schema(), indent=1),
        "models/marts/scored.py": "def model(dbt, session):\n    return dbt.ref('orders')\n",
        "models/unread.yml": "models: [",
        "macros/money.sql": macros.replace("FACTOR", "10"),
        "notes/guide.md": GUIDE,
        "notes/rules.md": "# Rules\n\nThere is one.\n\n## Voids\n\nThey do not count.\n",
    }
    orders = "models/staging/orders.sql"
    commit(folder, "start", start | {orders: ORDERS.replace(" where state <> 'void'", "")})
    commit(folder, "filtered", {orders: ORDERS})
    commit(folder, "rescaled", {"macros/money.sql": macros.replace("FACTOR", "100")})
    commit(folder, "pruned", {"models/marts/spare.sql": ""})
    return folder


@pytest.fixture(scope="session")
def shop(sprawl):
    with serve(sprawl) as page:
        yield page
