"""The row diff of `check --measure` equals one that is counted here, row by row.

Each model reads one seeded table before the change and another after it. Keys have none to three
columns of several types, with NULLs and duplicates on either side. PostgreSQL needs the server of
.ci/postgres.sh. GRAINLINE_MODELS makes a longer run, and GRAINLINE_SEED another one.
"""

import json
import math
import os
import random
import shutil
import sqlite3
import subprocess
import uuid
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest
from conftest import CHECKOUT

MODELS = int(os.environ.get("GRAINLINE_MODELS", 30))
SEED = int(os.environ.get("GRAINLINE_SEED", 1))
SERVER = os.environ.get("GRAINLINE_TEST_POSTGRES")

# Each list starts with the value that a careless join would put in the place of NULL.
KEYS = {
    "integer": [0, -1, 2, 3, 4, 5],
    "text": ["", "a", "A", "it's", "b-1", "0"],
    "date": ["2000-01-01", "2024-02-29", "2025-01-01"],
    "boolean": [False, True],
}
VALUES = {
    "integer": [0, 1, 2],
    "text": ["", "x", "NULL"],
    "double precision": [0.0, 0.3, 0.1 + 0.2, -0.3, 0.3001, 1e20, math.inf, -math.inf],
}


@dataclass
class Case:
    name: str
    key: list[str]
    types: dict[str, str]
    old: list[tuple]
    new: list[tuple]


def draw(name, chance):
    """Most of the old tables keep their key, and half of the new ones may repeat an old value."""
    key = {f"k{i}": chance.choice(list(KEYS)) for i in range(chance.choice([0, 1, 1, 2, 2, 3]))}
    values = {f"v{i}": chance.choice(list(VALUES)) for i in range(chance.randint(1, 3))}
    nulls = [None] * chance.choice([0, 1, 1])
    pools = [KEYS[t] + nulls for t in key.values()] + [VALUES[t] + [None] for t in values.values()]

    def row():
        return tuple(chance.choice(pool) for pool in pools)

    def altered(one):
        at = chance.randrange(len(key), len(pools))
        return (*one[:at], chance.choice(pools[at]), *one[at + 1 :])

    old = [row() for _ in range(chance.choice([0, 3, 8, 20, 20]))]
    if key and chance.random() < 0.75:
        old = list({one[: len(key)]: one for one in old}.values())
    new = [altered(one) if chance.random() < 0.4 else one for one in old if chance.random() < 0.8]
    fresh = [row() for _ in range(chance.choice([0, 2, 6]))]
    if chance.random() < 0.5:
        new += fresh + chance.sample(new, len(new) // 3)
    else:
        taken = {one[: len(key)] for one in old}
        new += [one for one in fresh if one[: len(key)] not in taken]
    return Case(name, list(key), key | values, old, new)


def literal(value, engine):
    if isinstance(value, float):
        text = repr(value)
        return text.replace("inf", "9e999") if engine == "sqlite" else f"'{text}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "null" if value is None else str(value)


def script(cases, engine):
    for case in cases:
        columns = ", ".join(f"{name} {kind}" for name, kind in case.types.items())
        for side, rows in (("old", case.old), ("new", case.new)):
            yield f"create table {case.name}_{side} ({columns});"
            for row in rows:
                cells = ", ".join(literal(value, engine) for value in row)
                yield f"insert into {case.name}_{side} values ({cells});"


def psql(url, sql):
    program = shutil.which("psql") or next(Path("/usr/lib/postgresql").glob("*/bin/psql"))
    command = [program, "-XqAt", "-v", "ON_ERROR_STOP=1", url.removeprefix("jdbc:")]
    return subprocess.run(command, input=sql, text=True, check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(params=["duckdb", "postgres", "sqlite"])
def warehouse(request, tmp_path):
    """The engine, its address, and the cases that it holds."""
    engine = request.param
    chance = random.Random(SEED)
    cases = [draw(f"m{n}", chance) for n in range(MODELS)]
    sql = "\n".join(script(cases, engine))
    if engine == "postgres":
        if not SERVER:
            pytest.skip("GRAINLINE_TEST_POSTGRES is not set")
        database = f"test_{uuid.uuid4().hex}"
        psql(SERVER, f"create database {database}")
        request.addfinalizer(lambda: psql(SERVER, f"drop database {database} with (force)"))
        address = SERVER.replace("/postgres?", f"/{database}?")
        psql(address, sql)
    else:
        address = str(tmp_path / f"rows.{engine}")
        with closing((duckdb if engine == "duckdb" else sqlite3).connect(address)) as connection:
            run = connection.execute if engine == "duckdb" else connection.executescript
            run(f"begin; {sql} commit;")
    return engine, address, cases


def write_project(folder, cases, engine, side):
    (folder / "models").mkdir(parents=True, exist_ok=True)
    (folder / "dbt_project.yml").write_text("name: rows\n")
    dialect = "ansi" if engine == "sqlite" else engine
    (folder / "grainline.yml").write_text(f"dialect: {dialect}\n")
    tables = [{"name": f"{case.name}_{each}"} for case in cases for each in ("old", "new")]
    schema = "public" if engine == "postgres" else "main"
    test = "dbt_utils.unique_combination_of_columns"
    models = [
        {"name": case.name, "tests": [{test: {"combination_of_columns": case.key}}]}
        for case in cases
        if case.key
    ]
    sources = [{"name": "raw", "schema": schema, "tables": tables}]
    (folder / "models/schema.yml").write_text(json.dumps({"sources": sources, "models": models}))
    for case in cases:
        table = f"{{{{ source('raw', '{case.name}_{side}') }}}}"
        sql = f"select {', '.join(case.types)} from {table}"
        (folder / "models" / f"{case.name}.sql").write_text(sql)
    one_row = f"select count(*) + {int(side == 'new')} as n from {{{{ source('raw', 'm0_old') }}}}"
    (folder / "models/one_row.sql").write_text(one_row)


def diffs(folder, cases, engine, address):
    write_project(folder, cases, engine, "old")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-C", folder, *identity, *words], check=True)
    password = {"GRAINLINE_WAREHOUSE_PASSWORD": address.partition("password=")[2]}

    def grainline(*words):
        command = [CHECKOUT / "grainline", "-C", folder, *words, "--json"]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | password)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return json.loads(done.stdout)

    grainline("index", "--warehouse", address, "--no-profile")
    write_project(folder, cases, engine, "new")
    named = [word for case in cases for word in ("--diff", case.name)] + ["--diff", "one_row"]
    answer = grainline("check", "--base", "HEAD", "--measure", "--limit", "0", *named)
    return {diff["name"]: diff for diff in answer["row_diffs"]}


def plain(row):
    """The generated floats are either the same to 12 digits or far apart."""
    return tuple(float(f"{value:.12g}") if isinstance(value, float) else value for value in row)


def brute_force(case):
    """The expected fields, and for each kind of sample the rows that it may show."""
    old, new, width = [plain(r) for r in case.old], [plain(r) for r in case.new], len(case.key)
    before = {row[:width]: row for row in old}
    if not case.key or len(before) < len(old):
        added, removed = Counter(new) - Counter(old), Counter(old) - Counter(new)
        copies = [row for row in added.elements() if row in old]
        counts = {"added": added.total(), "removed": removed.total(), "repeated": len(copies)}
        fields = counts | {"by": "whole_rows", "key": [], "changed": None, "columns": {}}
        return fields, {"added": added, "removed": removed, "repeated": copies}
    after = Counter(row[:width] for row in new)
    changed = [(before[r[:width]], r) for r in new if before.get(r[:width], r) != r]
    fields = {
        "by": "key",
        "key": case.key,
        "added": len(after.keys() - before.keys()),
        "removed": len(before.keys() - after.keys()),
        "changed": len({row[:width] for row, _ in changed}),
        "repeated": len(new) - len(after),
        "columns": {
            name: len({a[:width] for a, b in changed if a[at] != b[at]})
            for at, name in enumerate(case.types)
            if at >= width
        },
    }
    return fields, {
        "added": [row for row in new if row[:width] not in before],
        "removed": [row for row in old if row[:width] not in after],
        "before": [row for row, _ in changed],
        "after": [row for _, row in changed],
        "repeated": [row for row in new if after[row[:width]] > 1],
    }


def sampled(case, samples):
    """Each sample's kind and row. JSON has infinity as text."""
    for sample in samples["rows"]:
        cells = dict(zip(samples["columns"], sample["values"], strict=True))
        yield (
            sample["kind"],
            plain(
                float(cells[name]) if cells[name] and kind == "double precision" else cells[name]
                for name, kind in case.types.items()
            ),
        )


def test_the_diff_equals_a_brute_force_one(warehouse, tmp_path):
    engine, address, cases = warehouse
    found = diffs(tmp_path / "project", cases, engine, address)
    assert [found["one_row"][name] for name in ("key", "added", "changed")] == [[], 0, 1]
    seen = Counter()
    for case in cases:
        diff = found[case.name]
        fields, allowed = brute_force(case)
        diff["columns"] = {column["name"]: column["changed"] for column in diff["columns"]}
        assert {name: diff.get(name) for name in fields} == fields, (case, diff)
        counted = [name for name in ("added", "removed", "changed", "repeated") if fields[name]]
        seen.update((fields["by"], name) for name in counted)
        if fields["by"] == "key" and any(None in row[: len(case.key)] for row in case.old):
            seen["null key"] += 1
        if counted:
            rows = list(sampled(case, diff["samples"]))
            assert rows, (case, diff)
            assert all(row in allowed[kind] for kind, row in rows), (case, diff)
    assert len(seen) == 8, f"the cases miss a kind of difference: {seen}"
