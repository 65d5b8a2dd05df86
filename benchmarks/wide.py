"""Times a first index, a question and `check` after one edit, on a project of wide models.

Without a folder it generates one for Snowflake: hundreds of columns, long chains of CTEs over
`select *`, unions, and a model with 50 readers, which is the one that is edited.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from checking import commit
from measure import GRAINLINE, Case, compare, copy
from server import serving

READERS = 50
EDITED = "models/area_0/stg_0.sql"


def chain(rng: random.Random, source: str, name: str, columns: int) -> str:
    """Each step keeps all columns and adds one."""
    steps = [f"step_0 as (select * from {source})"]
    for step in range(1, rng.randint(4, 12)):
        one, other = (f"c{rng.randrange(columns)}" for _ in range(2))
        value = rng.choice(
            [
                f"coalesce({one}, {other})",
                f"case when {one} > {step} then {other} else 0 end",
                f"sum({one}) over (partition by account_id order by day)",
                f"{one} * {step} + {other}",
            ]
        )
        where = f" where {other} is not null" if rng.random() < 0.2 else ""
        steps.append(
            f"step_{step} as (select *, {value} as {name}_{step} from step_{step - 1}{where})"
        )
    return "with " + ",\n".join(steps) + f"\nselect * from step_{len(steps) - 1}\n"


def area(folder: Path, number: int, readers: int) -> int:
    """A source, its staging model, readers of that, and unions and summaries of those."""
    rng = random.Random(number)
    columns = rng.randint(100, 300)
    listed = ",\n".join(f"    raw_{i}::number as c{i}" for i in range(columns))
    staging = f"stg_{number}"
    models = {
        staging: "{{ config(materialized='view') }}\n"
        f"select\n    id,\n    account_id,\n    loaded_at::date as day,\n{listed}\n"
        f"from {{{{ source('raw_{number}', 'events') }}}}\nwhere kind <> 'test'\n"
    }
    names = [f"int_{number}_{i}" for i in range(readers)]
    for name in names:
        models[name] = chain(rng, f"{{{{ ref('{staging}') }}}}", "v", columns)
    shared = ", ".join(["id", "account_id", "day", *(f"c{i}" for i in range(columns))])
    for i in range(0, readers, 5):
        arms = [f"select {shared} from {{{{ ref('{name}') }}}}" for name in names[i : i + 5]]
        models[f"all_{number}_{i}"] = chain(
            rng, "(\n" + "\nunion all\n".join(arms) + "\n)", "u", columns
        )
        sums = ", ".join(f"sum(c{j}) as total_{j}" for j in range(0, columns, 4))
        models[f"fct_{number}_{i}"] = (
            f"select account_id, day, {sums}\n"
            f"from {{{{ ref('all_{number}_{i}') }}}}\ngroup by 1, 2\n"
        )
    folder.mkdir(parents=True)
    for name, text in models.items():
        (folder / f"{name}.sql").write_text(text)
    (folder / "schema.yml").write_text(
        f"sources: [{{name: raw_{number}, tables: [{{name: events}}]}}]\n"
        f"models:\n  - name: {staging}\n    description: Events\n"
        "    columns: [{name: id, tests: [unique, not_null]}]\n"
    )
    return len(models)


def generate(folder: Path, models: int) -> Path:
    made = 0
    for number in count():
        made += area(folder / "models" / f"area_{number}", number, 10 if number else READERS)
        if made >= models:
            break
    (folder / "dbt_project.yml").write_text("name: wide\nprofile: wide\n")
    (folder / "profiles.yml").write_text(
        "wide: {target: prod, outputs: {prod: {type: snowflake, database: db, schema: marts}}}\n"
    )
    return folder


def editor(file: Path, old: str, new: str) -> Callable[[], None]:
    """Each call makes an edit that was not made before, so that nothing of it is cached."""
    original = file.read_text()
    if old not in original:
        raise SystemExit(f"{file} does not have {old}")
    numbers = count(1)

    def edit() -> None:
        file.write_text(original.replace(old, new.replace("N", str(next(numbers))), 1))

    return edit


def together(*edits: Callable[[], None]) -> Callable[[], None]:
    def edit() -> None:
        for each in edits:
            each()

    return edit


def in_server(folder: Path, edits: dict[str, Callable[[], None]], calls: int) -> None:
    with serving(folder) as call:
        call("check_change", {})
        for name, edit in edits.items():
            subprocess.run(["git", "checkout", "-q", "."], cwd=folder, check=True)
            seconds = []
            for _ in range(calls):
                edit()
                start = time.perf_counter()
                call("check_change", {})
                seconds.append(time.perf_counter() - start)
            print(f"In a server, {name}: {1000 * statistics.median(seconds):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=2500)
    parser.add_argument("--project", type=Path, help="a real project in its place")
    parser.add_argument(
        "--edit",
        nargs=3,
        default=[EDITED, "'test'", "'test_N'"],
        metavar=("FILE", "OLD", "NEW"),
        help="N in NEW stands for a new number each time",
    )
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        if options.project:
            copy(options.project, folder)
        else:
            generate(folder, options.models)
        commit(folder)
        file, old, new = options.edit
        edit = editor(folder / file, old, new)
        edits = {"SQL": edit}
        if not options.project:
            edits["config"] = editor(folder / EDITED, "'view'", "'view', tags=['tN']")
            edits["YAML"] = editor(folder / "models/area_0/schema.yml", "Events", "Events N")
            edits["SQL and YAML"] = together(edit, edits["YAML"])
        name = Path(file).stem
        index = Case(
            "`index`, first",
            [GRAINLINE, "index"],
            folder,
            lambda: shutil.rmtree(folder / ".grainline", ignore_errors=True),
        )
        check = Case(
            "`check`, after one edit", [GRAINLINE, "check", "--format", "select"], folder, edit
        )
        question = Case("`describe`, after one edit", [GRAINLINE, "describe", name], folder, edit)
        compare([index], 1)
        compare([check, question], options.runs)
        for case in (check, question):
            print(f"{case.name}: 1/{index.median / case.median:.1f} of a first index")
        in_server(folder, edits, 15)


if __name__ == "__main__":
    main()
