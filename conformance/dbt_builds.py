"""Runs real dbt in forked processes, which spares its start-up, and reads what it built."""

import multiprocessing
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import duckdb

# These differ from one run to the next.
CLOCK = {"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to"}


@dataclass
class Node:
    kind: str
    status: str
    message: str
    parents: list
    columns: list
    rows: list

    def counts(self, columns):
        places = [self.columns.index(column) for column in columns]
        return Counter(tuple(row[place] for place in places) for row in self.rows)


def differ(one, other):
    """Whether two builds of a table differ in the columns that the first has."""
    kept = [column for column in one.columns if column not in CLOCK]
    return not set(kept) <= set(other.columns) or one.counts(kept) != other.counts(kept)


def _build(folder, words):
    os.chdir(folder)
    os.environ.update(DBT_SEND_ANONYMOUS_USAGE_STATS="false", DO_NOT_TRACK="1")
    from dbt.cli.main import dbtRunner

    silent = ["--log-level", "none", "--log-level-file", "none", "--no-write-json"]
    done = dbtRunner().invoke(
        ["build", "--profiles-dir", ".", "--no-partial-parse", *silent, *words]
    )
    if done.exception:
        return str(done.exception)
    return {
        result.node.name: (
            str(result.node.resource_type),
            str(result.status),
            result.message or "",
            [parent.split(".")[2] for parent in result.node.depends_on_nodes],
            getattr(result.node, "relation_name", None),
        )
        for result in done.result.results
    }


def build(folder, words):
    """Each node's outcome and rows by its name, or dbt's message if it refuses the project."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["dbt.cli.main", "dbt.task.build", "dbt_builds"])
    with ProcessPoolExecutor(1, context) as pool:
        results = pool.submit(_build, folder, words).result()
    if isinstance(results, str):
        return results
    nodes = {}
    with duckdb.connect(folder / "library.duckdb") as warehouse:
        for name, (kind, status, message, parents, relation) in results.items():
            built = status == "success" and kind in ("model", "seed", "snapshot")
            table = warehouse.sql(f"from {relation}") if built else None
            columns, rows = (table.columns, table.fetchall()) if built else ([], [])
            nodes[name] = Node(kind, status, message, parents, columns, rows)
    return nodes
