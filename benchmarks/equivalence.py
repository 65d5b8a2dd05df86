"""Counts the answers to one SQL question that `check` proves the same as its reference answer.

Takes the `benchmarks/leetcode` folder of polygon-sql/polygon. Each answer that DuckDB runs becomes
an edit to a view of the reference answer. DuckDB then runs both on random rows that keep the
question's primary and foreign keys: a pair that differs there must never be called the same.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import duckdb
from checking import commit
from measure import GRAINLINE

# Every pair is run on the first few sets of rows, and one that is called the same on all of them.
FEW, ALL = 3, 8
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


def ddl(tables: list[Table], constraints: bool) -> str:
    statements = []
    for table in tables:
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


def database(tables: list[Table], reference: str, seed: int) -> duckdb.DuckDBPyConnection:
    chance = random.Random(seed)
    # The answers are other people's text, so they get no file, extension or setting.
    limits = {"threads": "1", "memory_limit": "200MB", "enable_external_access": "false"}
    connection = duckdb.connect(config=dict(limits))
    connection.execute(ddl(tables, constraints=False))
    filled: dict[int, list[dict[str, str | None]]] = {}
    while len(filled) < len(tables):
        index, table = next(
            (index, table)
            for index, table in enumerate(tables)
            if index not in filled
            and all(not column.parent or column.parent[0] in filled for column in table.columns)
        )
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


def called_the_same(
    programs: list[str], schema: str, reference: str, width: int, answers: list[str]
) -> list[set[str]]:
    """For each program, the answers about which `check` has nothing to say."""
    names = ", ".join(f"c{i}" for i in range(width))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)

        def write(texts: list[str]) -> None:
            for i, text in enumerate(texts):
                view = f"create view answer{i} as select * from (\n{text}\n) q({names});\n"
                (folder / f"answer{i}.sql").write_text(view)

        (folder / "grainline.yml").write_text("dialect: duckdb\n")
        (folder / "schema.sql").write_text(schema)
        write([reference] * len(answers))
        commit(folder)
        write(answers)
        silent = []
        for program in programs:
            command = [program, "check", "--base", "HEAD", "--limit", "0", "--json"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if not done.stdout:
                sys.exit(done.stderr)
            report = json.loads(done.stdout)
            parts = report["findings"] + report["affected"] + report["unchecked"]
            named = set(re.findall(r"answer(\d+)", json.dumps(parts)))
            silent.append({text for i, text in enumerate(answers) if str(i) not in named})
            subprocess.run(["git", "clean", "-qfdx"], cwd=folder, check=True)
        return silent


def question(folder: Path, number: str, programs: list[str], most: int) -> Counter[str]:
    tables = read_tables(folder / "schemas" / f"{number}.json")
    tally: Counter[str] = Counter()
    for reference in queries(folder / "groundtruths" / f"{number}.csv", "mysql_groundtruth"):
        databases = [database(tables, reference, seed) for seed in range(ALL)]
        expected = [result(connection, reference) for connection in databases]
        if expected[0] and all(expected):
            break
    else:
        return tally
    width = expected[0][0]
    listed = queries(folder / "verieql_queries" / f"{number}.csv", "mysql_query")
    listed = [answer for answer in listed if answer.upper().split() != reference.upper().split()]
    random.Random(number).shuffle(listed)
    first = {answer: result(databases[0], answer) for answer in listed[: most or None]}
    answers = [answer for answer, found in first.items() if found and found[0] == width]
    if not answers:
        return tally
    proofs = called_the_same(programs, ddl(tables, constraints=True), reference, width, answers)
    tally["questions"] += 1
    for answer in answers:
        sets = ALL if any(answer in proved for proved in proofs) else FEW
        differs = first[answer] != expected[0] or any(
            result(databases[i], answer) not in (expected[i], None) for i in range(1, sets)
        )
        tally["differ" if differs else "agree"] += 1
        for program, proved in zip(programs, proofs, strict=True):
            tally[f"{program} {'false' if differs else 'proved'}"] += answer in proved
            if differs and answer in proved:
                print(f"{program} is wrong on question {number}: {answer}", file=sys.stderr)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--before", help="another build's launcher, to compare with")
    parser.add_argument("--most", type=int, default=0, help="answers drawn for each question")
    parser.add_argument("--only", choices=["even", "odd"], help="the questions' numbers")
    arguments = parser.parse_args()
    programs = [str(GRAINLINE), *([arguments.before] if arguments.before else [])]
    parts = ["schemas", "groundtruths", "verieql_queries"]
    listed = [{path.stem for path in (arguments.folder / part).iterdir()} for part in parts]
    numbers = sorted(set.intersection(*listed))
    wrong = 0
    for half in [arguments.only] if arguments.only else ["even", "odd"]:
        tally: Counter[str] = Counter()
        for number in numbers:
            if (int(number) % 2 == 0) == (half == "even"):
                tally.update(question(arguments.folder, number, programs, arguments.most))
        agree = tally["agree"]
        print(f"{tally['questions']} {half} questions: {tally['differ']} differ, {agree} agree")
        for program in programs:
            proved, false = tally[f"{program} proved"], tally[f"{program} false"]
            print(f"  {program}: {proved} proved ({proved / agree:.1%}), {false} false", flush=True)
        wrong += tally[f"{programs[0]} false"]
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
