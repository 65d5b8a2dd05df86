"""Injects one fault at a time into a dbt project with no history, and asks `root-cause` for it.

The symptom is at a model three or more steps downstream that `check` says the fault reaches.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import GRAINLINE

COLUMN = r"\w+\.\w+"
TIE = rf"{COLUMN}\s*=\s*{COLUMN}"
WINDOW = r"row_number\(\)\s*over\s*\((?:[^()]|\([^()]*\))*\)"
HOPS = 3


@dataclass(frozen=True)
class Kind:
    name: str
    symptom: str
    pattern: str
    replacement: str


KINDS = [
    Kind("part of a key", "high", rf"(\bon\s+{TIE})\s+and\s+{TIE}", r"\1"),
    Kind("x = x", "high", rf"(\bon\s+{TIE}\s+and\s+)({COLUMN})\s*=\s*{COLUMN}", r"\1\2 = \2"),
    Kind("OR in a join", "high", rf"(\bon\s+{TIE}\s+)and(\s+{TIE})", r"\1or\2"),
    Kind("dedupe removed", "high", rf"\bqualify\s+{WINDOW}\s*=\s*1\b(?!\s*and)", ""),
    Kind(
        "row number unused",
        "high",
        r"\b(where|and)\s+[\w.]*(row_?num\w*|rn|rank)\s*=\s*1\b",
        r"\1 true",
    ),
    Kind(
        "no current filter", "high", r"\b(where|and)\s+[\w.]*is_current\b(\s*=\s*true)?", r"\1 true"
    ),
    Kind("left join made inner", "low", r"\bleft\s+(outer\s+)?join\b(?!\s+unnest)", "inner join"),
    Kind("= null", "low", r"\b(where|and)(\s+[\w.]+)\s+is\s+null\b", r"\1\2 = null"),
]


@dataclass(frozen=True)
class Fault:
    kind: Kind
    file: Path
    text: str


def git(project: Path, *words: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    subprocess.run(["git", "-C", project, *identity, *words], check=True, capture_output=True)


def ask(project: Path, *words: str) -> Any:
    command: list[str | Path] = [GRAINLINE, "-C", project, *words, "--limit", "0", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def distances(model: str, readers: dict[str, set[str]]) -> dict[str, int]:
    hops = {model: 0}
    waiting = [model]
    for name in waiting:
        for reader in sorted(readers.get(name, set()) - hops.keys()):
            hops[reader] = hops[name] + 1
            waiting.append(reader)
    return hops


def faults(files: list[Path], chance: random.Random) -> Iterator[Fault]:
    """The kinds in turn, each at a place drawn at random, until there are no more places."""
    places: list[list[Fault]] = []
    for kind in KINDS:
        found = []
        for file in files:
            text = file.read_text()
            for match in re.finditer(kind.pattern, text, re.IGNORECASE):
                edited = (
                    text[: match.start()] + match.expand(kind.replacement) + text[match.end() :]
                )
                found.append(Fault(kind, file, edited))
        places.append(chance.sample(found, len(found)))
    while any(places):
        yield from (found.pop() for found in places if found)


def place(project: Path, fault: Fault, far: set[str], chance: random.Random) -> int | None:
    """The cause's rank, 0 if it is not listed, or None if the fault shows nowhere far enough."""
    fault.file.write_text(fault.text)
    change = ask(project, "check", "--base", "HEAD")
    reached = sorted(far & {node["name"] for node in change["affected"]})
    if not reached or any(each["kind"] == "broken_reference" for each in change["findings"]):
        return None
    git(project, "commit", "-qa", "--amend", "-m", "Start")
    subject = chance.choice(reached)
    answer = ask(project, "root-cause", subject, "--symptom", fault.kind.symptom)
    names = [each["name"] for each in answer["candidates"] if each["kind"] != "created"]
    rank = names.index(fault.file.stem) + 1 if fault.file.stem in names else 0
    print(
        f"{rank or '-'} of {len(names)}\t{fault.kind.name}\t{fault.file.stem}\t{subject}",
        flush=True,
    )
    return rank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--faults", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        shutil.copytree(
            options.project, project, ignore=shutil.ignore_patterns(".git", ".grainline")
        )
        git(project, "init", "-q")
        git(project, "add", "-A")
        git(project, "commit", "-qm", "Start")
        files = sorted((project / "models").rglob("*.sql"))
        readers: dict[str, set[str]] = {}
        for file in files:
            for parent in re.findall(r"""ref\(\s*['"](\w+)['"]""", file.read_text()):
                readers.setdefault(parent, set()).add(file.stem)
        far = {
            file: {name for name, hops in distances(file.stem, readers).items() if hops >= HOPS}
            for file in files
        }
        tried: Counter[bool] = Counter()
        for fault in faults([file for file in files if far[file]], chance):
            original = fault.file.read_text()
            rank = place(project, fault, far[fault.file], chance)
            fault.file.write_text(original)
            git(project, "commit", "-qa", "--amend", "-m", "Start")
            if rank is not None:
                tried[1 <= rank <= 3] += 1
            if tried.total() == options.faults:
                break
        print(f"The cause is among the first three for {tried[True]} of {tried.total()} faults.")


if __name__ == "__main__":
    main()
