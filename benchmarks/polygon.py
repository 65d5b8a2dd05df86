"""The questions and answers in `benchmarks/leetcode` of polygon-sql/polygon, on random rows."""

import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb
from checking import commit

SETS = 8
DAYS = ["2019-06-30", "2019-07-01", "2019-07-02", "2020-02-29"]

Rows = Counter[str]


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    is_key: bool = False
    parent: tuple[int, str] | None = None

    def sql_type(self) -> str:
        known = {"int": "int", "date": "date", "bool": "boolean", "numeric": "decimal(9, 2)"}
        return known.get(self.kind, "text")


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]

    def key(self) -> list[str]:
        return [column.name for column in self.columns if column.is_key]


def read_tables(path: Path) -> list[Table]:
    """A foreign key is kept only if it refers to the whole primary key of another table."""
    listed = json.loads(path.read_text())["Tables"]
    tables = []
    for own, table in enumerate(listed):
        columns = {c["Name"]: Column(c["Name"], c["Type"], True) for c in table["PKeys"]}
        columns |= {c["Name"]: Column(c["Name"], c["Type"]) for c in table["Others"]}
        for link in table["FKeys"]:
            name, index, target = link["FName"], int(link["PTable"]), link["PName"]
            keys = listed[index]["PKeys"]
            kinds = {c["Name"]: c["Type"] for c in keys + listed[index]["Others"]}
            whole = index != own and [c["Name"] for c in keys] == [target]
            is_key = name in columns and columns[name].is_key
            parent = (index, target) if whole else None
            columns[name] = Column(name, kinds.get(target, "int"), is_key, parent)
        tables.append(Table(table["TableName"], list(columns.values())))
    return tables


def parents_first(tables: list[Table]) -> list[Table]:
    parents = {i: [c.parent[0] for c in t.columns if c.parent] for i, t in enumerate(tables)}
    return [tables[i] for i in TopologicalSorter(parents).static_order()]


def ddl(tables: list[Table], constraints: bool) -> str:
    statements = []
    for table in parents_first(tables):
        parts = []
        for column in table.columns:
            parts.append(f'"{column.name}" {column.sql_type()}')
            if constraints and column.parent:
                parts[-1] += f' references {tables[column.parent[0]].name} ("{column.parent[1]}")'
        if constraints and table.key():
            parts.append("primary key (" + ", ".join(f'"{name}"' for name in table.key()) + ")")
        statements.append(f"create table {table.name} ({', '.join(parts)});\n")
    return "".join(statements)


def candidates(column: Column, reference: str) -> list[str]:
    """Small values, and those at and beside the literals of the reference answer."""
    texts = re.findall(r"'([^']*)'", reference)
    if column.kind.startswith("enum,"):
        return column.kind.split(",")[1:]
    if column.kind == "date":
        return DAYS + [text for text in texts if re.fullmatch(r"\d{4}-\d\d-\d\d", text)]
    if column.kind == "bool":
        return ["true", "false"]
    if column.sql_type() == "text":
        return ["a", "b", "A", *texts]
    numbers = [int(number) for number in re.findall(r"(?<![\w'-])\d{1,8}\b", reference)]
    return [str(n) for n in [1, 2, 3, 1, 2, 3, 4] + [n + d for n in numbers for d in (-1, 0, 1)]]


def empty(tables: list[Table], constraints: bool) -> duckdb.DuckDBPyConnection:
    # The answers are other people's text, so they get no file, extension or setting.
    limits = {"threads": "1", "memory_limit": "200MB", "enable_external_access": "false"}
    connection = duckdb.connect(config=dict(limits))
    connection.execute(ddl(tables, constraints))
    return connection


def database(tables: list[Table], reference: str, seed: int) -> duckdb.DuckDBPyConnection:
    chance = random.Random(seed)
    connection = empty(tables, constraints=False)
    filled: dict[int, list[dict[str, str | None]]] = {}
    for table in parents_first(tables):
        index = tables.index(table)
        rows: dict[object, dict[str, str | None]] = {}
        for number in range((24, 8, 14)[seed % 3]):
            row: dict[str, str | None] = {}
            for column in table.columns:
                values: list[str | None] = list(candidates(column, reference))
                if column.parent:
                    values = [parent[column.parent[1]] for parent in filled[column.parent[0]]]
                missing = not column.is_key and chance.random() < 0.15
                row[column.name] = None if missing else chance.choice(values)
            rows[tuple(row[name] for name in table.key()) or number] = row
        filled[index] = list(rows.values())
        written = ", ".join(
            "(" + ", ".join("null" if v is None else f"'{v}'" for v in row.values()) + ")"
            for row in filled[index]
        )
        connection.execute(f"insert into {table.name} values {written}")
    return connection


def result(connection: duckdb.DuckDBPyConnection, sql: str) -> tuple[int, Rows] | None:
    """Its width and rows, or None if DuckDB does not run it."""
    try:
        cursor = connection.execute(f"select * from (\n{sql}\n)")
        rows = cursor.fetchall()
    except duckdb.Error:
        return None
    return len(cursor.description), Counter(
        repr([round(float(v), 6) if hasattr(v, "as_integer_ratio") else v for v in row])
        for row in rows
    )


def queries(path: Path, field: str) -> list[str]:
    """The distinct single statements. A recursive one might never end."""
    with path.open(newline="") as file:
        texts = [row[field].strip().rstrip(";") for row in csv.DictReader(file)]
    return [t for t in dict.fromkeys(texts) if ";" not in t and "RECURSIVE" not in t.upper()]


@dataclass(frozen=True)
class Question:
    """A reference answer, its results on each set of rows, and the answers that DuckDB runs."""

    number: str
    tables: list[Table]
    reference: str
    databases: list[duckdb.DuckDBPyConnection]
    expected: list[tuple[int, Rows]]
    answers: list[str]

    def differs(self, answer: str, sets: int) -> bool:
        return any(
            result(self.databases[i], answer) not in (self.expected[i], None) for i in range(sets)
        )

    def check(self, command: list[str], answers: list[str]) -> Any:
        """The report on a workspace where each answer is an edit to a view of the reference."""
        names = ", ".join(f"c{i}" for i in range(self.expected[0][0]))
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)

            def write(texts: list[str]) -> None:
                for i, text in enumerate(texts):
                    view = f"create view answer{i} as select * from (\n{text}\n) q({names});\n"
                    (folder / f"answer{i}.sql").write_text(view)

            (folder / "grainline.yml").write_text("dialect: duckdb\n")
            (folder / "schema.sql").write_text(ddl(self.tables, constraints=True))
            write([self.reference] * len(answers))
            commit(folder)
            write(answers)
            whole = [*command, "--base", "HEAD", "--limit", "0", "--json"]
            done = subprocess.run(whole, cwd=folder, capture_output=True, text=True, check=False)
            return json.loads(done.stdout or sys.exit(done.stderr))


def question(folder: Path, number: str, most: int) -> Question | None:
    tables = read_tables(folder / "schemas" / f"{number}.json")
    for reference in queries(folder / "groundtruths" / f"{number}.csv", "mysql_groundtruth"):
        databases = [database(tables, reference, seed) for seed in range(SETS)]
        expected = [found for each in databases if (found := result(each, reference))]
        if len(expected) == SETS:
            break
    else:
        return None
    listed = queries(folder / "verieql_queries" / f"{number}.csv", "mysql_query")
    listed = [answer for answer in listed if answer.upper().split() != reference.upper().split()]
    random.Random(number).shuffle(listed)
    answers = [
        answer
        for answer in listed[: most or None]
        if (found := result(databases[0], answer)) and found[0] == expected[0][0]
    ]
    return Question(number, tables, reference, databases, expected, answers) if answers else None


def questions(folder: Path, half: str, most: int) -> Iterator[Question]:
    """Those with an even or an odd number, each with up to `most` answers drawn, or 0 for all."""
    parts = ["schemas", "groundtruths", "verieql_queries"]
    listed = [{path.stem for path in (folder / part).iterdir()} for part in parts]
    for number in sorted(set.intersection(*listed)):
        if (int(number) % 2 == 0) == (half == "even") and (found := question(folder, number, most)):
            yield found
