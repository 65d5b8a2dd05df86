"""Prints the grain that `describe` gives for a project's central models, to be labelled."""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from measure import GRAINLINE

READS = "MATCH (m:Model) OPTIONAL MATCH (r)-[:READS]->(m) RETURN m.id, m.file, r.id"
PREPARATORY = re.compile(r"(^|/)(staging|intermediate|base|stg_|int_|base_)")


def ask(workspace: Path, *words: str) -> str:
    command = [str(GRAINLINE), "-C", str(workspace), *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def central(workspace: Path, count: int) -> list[str]:
    """The models outside staging and intermediate folders with the most readers, then reach."""
    readers: dict[str, set[str]] = defaultdict(set)
    files: dict[str, str] = {}
    for model, file, reader in json.loads(
        ask(workspace, "cypher", READS, "--limit", "0", "--json")
    )["rows"]:
        readers[model] |= {reader} if reader else set()
        files[model] = file

    def reach(model: str) -> int:
        seen = {model}
        waiting = [model]
        while waiting:
            new = readers[waiting.pop()] - seen
            seen |= new
            waiting += new
        return len(seen)

    models = [model for model, file in files.items() if not PREPARATORY.search(file)]
    return sorted(models, key=lambda model: (-len(readers[model]), -reach(model), model))[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--count", type=int, default=30)
    arguments = parser.parse_args()
    for model in central(arguments.workspace, arguments.count):
        answer: Any = json.loads(ask(arguments.workspace, "describe", model, "--json"))
        print(answer["file"], answer.get("grain", {}).get("sentence") or "unknown", sep="\t")


if __name__ == "__main__":
    main()
