"""Real dbt builds the example after `rename` and `fix` have edited it."""

import json
import random
import subprocess
from collections import Counter

import duckdb
from conftest import CHECKOUT, artifact, copy_example, dbt, grainline

RENAMES = 12
USERS = "{{ ref('people') }}"

# Each model with its bug, and as a person would fix it.
BUGS = {
    "null_comparison": (
        f"select user_id from {USERS} where email != null",
        f"select user_id from {USERS} where email is not null",
    ),
    "not_in_nullable": (
        f"select user_id from {USERS} "
        f"where user_id not in (select nullif(customer_id, 1) as id from {USERS})",
        f"select user_id from {USERS} "
        f"where user_id not in (select customer_id from {USERS} where customer_id <> 1)",
    ),
    "unused_row_number": (
        "with ranked as (select user_id, row_number() over "
        f"(partition by customer_id order by user_id) as n from {USERS}) "
        "select user_id from ranked",
        f"select min(user_id) from {USERS} group by customer_id",
    ),
}


def edit(project, *words):
    """`fix` answers no where it leaves a finding, so the exit status is not asked."""
    command = [CHECKOUT / "grainline", "-C", project, *words, "--apply", "--json"]
    patch = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
    assert patch.get("applied"), patch
    return patch


def rows(project):
    """Each table's rows by its name. dbt stamps a snapshot's own columns with the time."""
    columns = "columns(lambda name: not starts_with(name, 'dbt_'))"
    with duckdb.connect(project / "tidewell.duckdb", read_only=True) as db:
        db.execute(f"set file_search_path = '{project}'")
        tables = db.sql("select table_schema, table_name from information_schema.tables").fetchall()
        return {
            name: Counter(db.sql(f"select {columns} from {schema}.{name}").fetchall())
            for schema, name in tables
        }


def test_renamed_and_fixed_models_build_with_the_same_rows(built, tmp_path):
    project = copy_example(tmp_path)
    columns = sorted(
        f"{id.split('.')[-1]}.{column}"
        for id, table in artifact(built, "catalog")["nodes"].items()
        if not id.startswith("snapshot.")
        for column in table["columns"]
    )
    chosen = random.Random(1).sample(columns, RENAMES)
    # A renamed column may be gone from a reader's star by the time that it is drawn there.
    done = 0
    for number, column in enumerate(chosen):
        model, name = column.split(".")
        listed = grainline(project, "describe", model, "--limit", "0")["columns"]
        if name in [each["name"] for each in listed]:
            edit(project, "rename", column, f"renamed_{number}", *["--through"][: number % 2])
            done += 1
    assert done > RENAMES // 2
    edit(project, "rename", "stg_invoices", "stg_bills")
    for rule, (bug, fixed) in BUGS.items():
        (project / "models" / f"{rule}.sql").write_text(bug)
        (project / "models" / f"{rule}_by_hand.sql").write_text(fixed)
    (project / "models" / "people.sql").write_text(
        "select * from (values (1, 1, 'a'), (2, 1, null), (3, 2, 'c')) "
        "as t (user_id, customer_id, email)"
    )
    edit(project, "fix", *BUGS, "--notes")
    written = edit(project, "fix", "unique_test", "descriptions")
    assert "unique" in written["diff"] and "description" in written["diff"]

    dbt(project, "build")

    results = artifact(project, "run_results")["results"]
    assert {each["status"] for each in results} <= {"success", "pass", "no-op"}
    before, after = rows(built), rows(project)
    before["stg_bills"] = before.pop("stg_invoices")
    assert {name: after[name] for name in before} == before
    for rule in BUGS:
        assert after[rule] and after[rule] == after[f"{rule}_by_hand"], rule
