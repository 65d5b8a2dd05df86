"""Times `check --measure` on a generated DuckDB table, beside a hand-written full join.

Every side is a whole process, and the join must give the same counts. Needs the duckdb package.
With --sqlmesh, that program's `table_diff` compares two views with the same SQL.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
from measure import GRAINLINE, Case, compare
from profiling import TABLE, live_heap

VALUES = ["customer_id", "status", "region", "total", "placed_at", "is_gift", "note"]
BEFORE = f"select order_id, {', '.join(VALUES)} from {{orders}}"
DOUBLED = BEFORE.replace("total", "if(customer_id % 10 = 0, total * 2, total) as total")

# Each edit's SQL, and the columns that it can reach.
EDITS = {
    "a formula": (DOUBLED, ["total"]),
    "a formula and a filter": (DOUBLED + " where customer_id % 100 <> 1", VALUES),
}
SCHEMA = """
sources: [{name: raw, schema: main, tables: [{name: orders}]}]
models: [{name: sales, columns: [{name: order_id, tests: [unique]}]}]
"""
SQLMESH = """
gateways: {local: {connection: {type: duckdb, database: big.duckdb}}}
model_defaults: {dialect: duckdb}
disable_anonymized_analytics: true
"""
RUN = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
connection.execute("set enable_progress_bar = false")
print(json.dumps(connection.sql(sys.argv[2]).fetchall()[0]))
"""
WRITE = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2])"


def by_hand(after: str, columns: list[str]) -> str:
    """The counts alone, by somebody who trusts the key and knows which columns to look at."""
    differs = [f"a.{name} is distinct from b.{name}" for name in columns]
    changed = [f"a.order_id = b.order_id and ({test})" for test in [" or ".join(differs), *differs]]
    tests = ["b.order_id is null", "a.order_id is null", *changed]
    return (
        f"select {', '.join(f'count(*) filter ({test})' for test in tests)} "
        f"from ({BEFORE}) as b full join ({after}) as a on a.order_id = b.order_id"
    ).format(orders="orders")


def generate(database: Path, rows: int) -> Path:
    with duckdb.connect(database) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(TABLE.format(rows=rows))
    return database


def edited(folder: Path, database: Path, after: str, name: str) -> Case:
    """A project whose one model has an edit that is not committed."""
    (folder / "models").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text("name: big\n")
    (folder / "grainline.yml").write_text("dialect: duckdb\n")
    (folder / "models/schema.yml").write_text(SCHEMA)
    model, source = folder / "models/sales.sql", "{{ source('raw', 'orders') }}"
    model.write_text(BEFORE.format(orders=source))
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *identity, *words], cwd=folder, check=True)
    grainline: list[str | Path] = [GRAINLINE, "-C", folder]
    Case("index", [*grainline, "index", "--warehouse", database, "--no-profile"], folder).run()
    model.write_text(after.format(orders=source))
    return Case(name, [*grainline, "check", "--base", "HEAD", "--measure", "--json"], folder)


def table_diff(program: Path, folder: Path, rows: int, after: str, name: str) -> Case:
    """SQLMesh writes to its database and pins an older DuckDB, which makes a copy for it."""
    folder.mkdir()
    (folder / "config.yaml").write_text(SQLMESH)
    (folder / "models").mkdir()
    (folder / "models/one.sql").write_text("MODEL (name main.one); select 1 as n")
    views = [f"create view was as {BEFORE}", f"create view now as {after}"]
    script = ";".join([TABLE, *views]).format(rows=rows, orders="orders")
    Case("copy", [program.with_name("python"), "-c", WRITE, "big.duckdb", script], folder).run()
    words = ["table_diff", "main.was:main.now", "--on", "order_id", "--show-sample"]
    return Case(name, [program, *words], folder)


def require_same_counts(ours: Case, join: Case) -> None:
    answer = next(line for line in ours.run().splitlines() if line.startswith("{"))
    (diff,) = json.loads(answer)["row_diffs"]
    counts = [diff["added"], diff["removed"], diff["changed"]]
    counts += [column["changed"] for column in diff["columns"]]
    if counts != json.loads(join.run()) or not diff["samples"]["rows"]:
        sys.exit(f"The hand-written join does not agree with {diff}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sqlmesh", type=Path, help="the program, in an environment of its own")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        large = generate(scratch / "large.duckdb", options.rows)
        pairs = []
        for number, (edit, (after, columns)) in enumerate(EDITS.items()):
            ours = edited(scratch / f"edit{number}", large, after, f"`check --measure`, {edit}")
            command: list[str | Path] = [sys.executable, "-c", RUN, large, by_hand(after, columns)]
            pairs.append((ours, Case(f"The hand-written join, {edit}", command, scratch)))
            require_same_counts(*pairs[-1])

        edit, (after, _) = list(EDITS.items())[-1]
        few = generate(scratch / "small.duckdb", 1000)
        small = edited(scratch / "small", few, after, f"`check --measure`, {edit}, 1,000 rows")
        compare([*(case for pair in pairs for case in pair), small], options.runs)
        for ours, join in pairs:
            whole, net = ours.median / join.median, (ours.median - small.median) / join.median
            print(f"{ours.name}: {whole:.2f} times the join, {net:.2f} without its fixed cost.")
        print(f"Live Java heap: {live_heap(small)} MB small, {live_heap(pairs[-1][0])} MB large.")
        if options.sqlmesh:
            name = f"`sqlmesh table_diff`, {edit}"
            peer = table_diff(options.sqlmesh, scratch / "peer", options.rows, after, name)
            print(peer.run())
            print(f"{name}, one run: {peer.median:.2f} s, {peer.megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
