"""Scores `domains` against the subjects of a dbt project that keeps models/LAYER/SUBJECT/.

A model's subject is the first word of its second folder. Since folders are one of the things that
`domains` reads, it is also scored on a copy in which all models lie in one folder.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from math import comb
from pathlib import Path
from typing import Any

from measure import GRAINLINE, copy


def subjects(project: Path) -> dict[str, str]:
    models = project / "models"
    paths = (file.relative_to(models) for file in models.rglob("*.sql"))
    return {path.stem: words(path.parts[1])[0] for path in paths if len(path.parts) > 2}


def words(name: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", name.lower())]


def flatten(project: Path) -> None:
    for file in list((project / "models").rglob("*.sql")):
        file.rename(project / "models" / file.name)


def find_domains(project: Path) -> Any:
    command = [str(GRAINLINE), "-C", str(project), "domains", "--limit", "0", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["domains"]


def adjusted_rand(groups: list[Counter[str]]) -> float:
    """How far the groups and the subjects agree on pairs of models: 0 by chance, and 1 at most."""
    totals = sum(groups, Counter[str]())
    both = sum(comb(count, 2) for group in groups for count in group.values())
    grouped = sum(comb(group.total(), 2) for group in groups)
    alike = sum(comb(count, 2) for count in totals.values())
    chance = grouped * alike / comb(totals.total(), 2)
    return (both - chance) / ((grouped + alike) / 2 - chance)


def score(title: str, project: Path, truth: dict[str, str]) -> None:
    domains = find_domains(project)
    found = {
        domain["name"]: Counter(truth[m["name"]] for m in domain["models"] if m["name"] in truth)
        for domain in domains
    }
    found = {name: group for name, group in found.items() if group}
    grouped = {model["name"] for domain in domains for model in domain["models"]}
    alone = [Counter([subject]) for model, subject in truth.items() if model not in grouped]
    pure = sum(max(group.values()) for group in found.values())
    misnamed = [
        name for name, group in found.items() if group.most_common()[0][0] not in words(name)
    ]
    print(
        f"{title}: {len(truth)} models of {len(set(truth.values()))} subjects"
        f" in {len(found)} domains;"
        f" purity {pure / len(truth):.0%},"
        f" adjusted Rand index {adjusted_rand([*found.values(), *alone]):.2f};"
        f" {len(found) - len(misnamed)} are named after their main subject, and not {misnamed}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the folder of a dbt project")
    arguments = parser.parse_args()
    truth = subjects(arguments.project)
    with tempfile.TemporaryDirectory() as folder:
        project = copy(arguments.project, Path(folder) / "project")
        score("As it is", project, truth)
        flatten(project)
        score("Without folders", project, truth)


if __name__ == "__main__":
    main()
