"""Times `check` on one very large query, at doubling sizes, with a heap of 512 MB."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from checking import commit
from measure import GRAINLINE, Case, compare
from wide import editor

TABLE = "{{ ref('events') }}"
FILTER = "kind > 0"
SCHEMA = "models: [{name: events, columns: [{name: id, tests: [unique, not_null]}]}]\n"


def ctes(count: int) -> str:
    steps = [f"c0 as (select id, amount, kind from {TABLE} where {FILTER})"]
    steps += [
        f"c{i} as (select id, amount + {i} as amount, kind from c{i - 1} where kind <> {i})"
        for i in range(1, count)
    ]
    return "with " + ",\n".join(steps) + f"\nselect * from c{count - 1}"


def joins(count: int) -> str:
    columns = ", ".join(f"t{i}.amount as amount_{i}" for i in range(count))
    joined = "\n".join(
        f"left join {TABLE} t{i} on t{i}.id = t{i - 1}.kind" for i in range(1, count)
    )
    return f"select t0.id, {columns}\nfrom {TABLE} t0\n{joined}\nwhere t0.{FILTER}"


def arms(count: int) -> str:
    tests = [FILTER, *(f"kind = {i}" for i in range(1, count))]
    return "\nunion all\n".join(
        f"select id, amount, {i} as arm from {TABLE} where {test}" for i, test in enumerate(tests)
    )


FORMS: dict[str, tuple[Callable[[int], str], int]] = {
    "chained CTEs": (ctes, 2000),
    "joins": (joins, 600),
    "union arms": (arms, 5000),
}


def checking(folder: Path, name: str, sql: str) -> Case:
    (folder / "models").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text("name: large\n")
    (folder / "grainline.yml").write_text("dialect: snowflake\n")
    (folder / "models/schema.yml").write_text(SCHEMA)
    (folder / "models/events.sql").write_text("select id, amount, kind from raw.events")
    (folder / "models/large.sql").write_text(sql)
    commit(folder)
    edit = editor(folder / "models/large.sql", FILTER, "kind > N")
    command: list[str | Path] = [GRAINLINE, "check", "--format", "select"]
    return Case(name, command, folder, edit, {"GRAINLINE_JAVA_OPTIONS": "-Xmx512m"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [
            checking(Path(scratch, f"{write.__name__}{size}"), f"{size:,} {form}", write(size))
            for form, (write, largest) in FORMS.items()
            for size in (largest // 4, largest // 2, largest)
        ]
        compare(cases, options.runs)


if __name__ == "__main__":
    main()
