"""Measures whole MCP replies with default arguments, in characters, on every model."""

import argparse
import json
import statistics
from pathlib import Path

from server import session

MODELS = {"query": "MATCH (m:Model) RETURN m.id", "limit": 0, "json": True}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    with session(parser.parse_args().project) as request:
        found = json.loads(request("tools/call", {"name": "cypher", "arguments": MODELS}))
        models = [row[0] for row in found["result"]["structuredContent"]["rows"]]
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
