"""Measures whole MCP replies with default arguments, in characters, on every model."""

import argparse
import json
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

from server import session

PAGE = "MATCH (m:Model) RETURN m.id ORDER BY m.id SKIP {} LIMIT 200"


def list_models(request: Callable[[str, dict[str, Any]], str]) -> list[str]:
    """Asks until no more come, since a long reply is cut whatever its limit."""
    models: list[str] = []
    while True:
        arguments = {"query": PAGE.format(len(models)), "limit": 0, "json": True}
        found = json.loads(request("tools/call", {"name": "cypher", "arguments": arguments}))
        rows = found["result"]["structuredContent"]["rows"]
        if not rows:
            return models
        models += [row[0] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    with session(parser.parse_args().project) as request:
        models = list_models(request)
        print(f"{len(models)} models; the tool list has {len(request('tools/list', {}))}")
        for tool in ("describe", "lineage", "impact"):
            sizes = {
                model: len(request("tools/call", {"name": tool, "arguments": {"name": model}}))
                for model in models
            }
            longest = max(sizes, key=lambda model: sizes[model])
            median = statistics.median(sizes.values())
            print(f"{tool}: median {median:.0f}, most {sizes[longest]} ({longest})")


if __name__ == "__main__":
    main()
