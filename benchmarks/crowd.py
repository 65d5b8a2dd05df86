"""Many MCP clients over HTTP, as thin as can be, since they share the server's cores."""

import asyncio
import json
import random
import re
import time
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import urlsplit

Question = tuple[str, dict[str, str]]

REVISION = re.compile(rb'"revision":\{"id":"(\w+)"')
EDITION = re.compile(rb"probe_edition_(\d+)")
STALE = re.compile(rb'"stale":\w+')
LENGTH = re.compile(rb"(?i)content-length: (\d+)")


@dataclass
class Tally:
    """What the clients saw."""

    millis: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[bytes] = field(default_factory=list)
    editions: dict[bytes, set[bytes]] = field(default_factory=lambda: defaultdict(set))
    answers: dict[tuple[bytes, bytes], set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, request: bytes, head: bytes, body: bytes) -> None:
        answer = body.partition(b'"structuredContent":')[2]
        revision = REVISION.search(answer)
        if not head.startswith(b"HTTP/1.1 200") or not revision:
            self.errors.append(head[:12] + body[:300])
            return
        self.editions[revision[1]].update(EDITION.findall(answer))
        self.answers[revision[1], request].add(zlib.crc32(STALE.sub(b"", answer)))

    def mixed(self) -> int:
        """Revisions that showed two editions of the probe, or answered a question in two ways."""
        editions = sum(len(seen) > 1 for seen in self.editions.values())
        return editions + sum(len(seen) > 1 for seen in self.answers.values())


async def client(
    url: str, questions: list[Question], pause: float, end: float, tally: Tally
) -> None:
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    while True:
        await asyncio.sleep(random.uniform(0, 2 * pause))
        if time.monotonic() > end:
            break
        tool, arguments = random.choice(questions)
        call = {"name": tool, "arguments": {**arguments, "json": True}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        request = json.dumps(message).encode()
        start = time.perf_counter()
        writer.write(
            f"POST /mcp HTTP/1.1\r\nHost: {address.netloc}\r\n".encode()
            + b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(request)
            + request
        )
        head = await reader.readuntil(b"\r\n\r\n")
        length = LENGTH.search(head)
        body = await reader.readexactly(int(length[1]) if length else 0)
        tally.millis[tool].append((time.perf_counter() - start) * 1000)
        tally.add(request, head, body)
    writer.close()


def crowd(url: str, questions: list[Question], clients: int, pause: float, seconds: float) -> Tally:
    """Each client asks, waits for the answer, and pauses for `pause` seconds on average."""
    tally = Tally()

    async def together() -> None:
        end = time.monotonic() + seconds
        await asyncio.gather(*(client(url, questions, pause, end, tally) for _ in range(clients)))

    asyncio.run(together())
    return tally
