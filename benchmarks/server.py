"""The least MCP client, so that a call's time is the server's."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from measure import GRAINLINE


@contextmanager
def session(folder: Path) -> Iterator[Callable[[str, dict[str, Any]], str]]:
    """Gives a function that sends a request and returns the reply's whole line."""
    pipe = subprocess.PIPE
    command: list[str | Path] = [GRAINLINE, "-C", folder, "mcp"]
    numbers = count(1)
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as server:

        def send(message: dict[str, Any]) -> None:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)

        def request(method: str, params: dict[str, Any]) -> str:
            assert server.stdout
            number = next(numbers)
            send({"id": number, "method": method, "params": params})
            return next(line for line in server.stdout if json.loads(line).get("id") == number)

        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        request("initialize", hello)
        send({"method": "notifications/initialized"})
        yield request


@contextmanager
def serving(folder: Path) -> Iterator[Callable[[str, dict[str, Any]], Any]]:
    """Gives a function that calls a tool by its name and returns the structured answer."""
    with session(folder) as request:

        def call(name: str, arguments: dict[str, Any]) -> Any:
            params = {"name": name, "arguments": {**arguments, "json": True}}
            result = json.loads(request("tools/call", params))["result"]
            if result.get("isError"):
                raise SystemExit(f"{name} failed: {result['content']}")
            return result["structuredContent"]

        yield call
