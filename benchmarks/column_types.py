"""Compares the types that Grainline infers for a dbt project's models with its catalog's.

usage: column_types.py FOLDER, where FOLDER has dbt's manifest.json and catalog.json.
Grainline gets the manifest without its documented types, and the catalog without its models.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import GRAINLINE

SYNONYMS = {
    "int": "integer",
    "int4": "integer",
    "int8": "bigint",
    "decimal": "numeric",
    "float": "double precision",
    "float8": "double precision",
    "bool": "boolean",
    "varchar": "character varying",
    "timestamp": "timestamp without time zone",
    "timestamptz": "timestamp with time zone",
}


def parts(name: str) -> tuple[str, str]:
    """PostgreSQL's own name for a type, and its size."""
    size = re.search(r"\(.*\)", name)
    base = re.sub(r"\(.*\)", "", name).lower().strip()
    return SYNONYMS.get(base, base), size.group().replace(" ", "") if size else ""


def agrees(claimed: str, real: str) -> bool:
    """A type that is claimed without a size says nothing about the size."""
    (base, size), (real_base, real_size) = parts(claimed), parts(real)
    return base == real_base and size in ("", real_size)


def inferred(manifest: dict[str, Any], catalog: dict[str, Any]) -> dict[tuple[str, str], str]:
    """The type of each column that has one, by the names of its table and itself."""
    for node in manifest["nodes"].values():
        for column in node["columns"].values():
            column["data_type"] = None
    seeds = {key: node for key, node in catalog["nodes"].items() if key.startswith("seed.")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "manifest.json").write_text(json.dumps(manifest))
        (folder / "catalog.json").write_text(json.dumps(catalog | {"nodes": seeds}))
        command: list[str | Path] = [GRAINLINE, "export", "openlineage", "events.jsonl"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        events = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    return {
        (output["name"].split(".")[-1].lower(), field["name"].lower()): field["type"]
        for event in events
        for output in event["outputs"]
        for field in output["facets"].get("schema", {}).get("fields", [])
        if field.get("type")
    }


def main(folder: Path) -> None:
    catalog = json.loads((folder / "catalog.json").read_text())
    types = inferred(json.loads((folder / "manifest.json").read_text()), catalog)
    total = claimed = agreeing = 0
    for key, node in catalog["nodes"].items():
        table = node["metadata"]["name"].lower()
        for name, column in node["columns"].items() if key.startswith("model.") else ():
            total += 1
            if claim := types.get((table, name.lower())):
                claimed += 1
                if agrees(claim, column["type"]):
                    agreeing += 1
                else:
                    print(f"{table}.{name}: {claim}, but the catalog says {column['type']}")
    print(f"{total} columns, {claimed} claimed, {agreeing} agree")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
