"""Times `grainline sql --jsonl` beside sqlglot's lineage, on the SQL files of a folder."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

from measure import GRAINLINE

PEER = Path(__file__).resolve().with_name("sqlglot_peer.py")
ONE_THREAD = "-XX:ActiveProcessorCount=1 -XX:TieredStopAtLevel=4"
WARM_UP_PASSES = 3


def requests(folder: Path, dialect: str, most: int) -> list[str]:
    """Each different file that is no template, taken evenly from all of the folder."""
    texts = dict.fromkeys(
        file.read_text(errors="replace") for file in sorted(folder.rglob("*.sql")) if file.is_file()
    )
    plain = [text for text in texts if "{{" not in text and "{%" not in text]
    count = min(most, len(plain))
    chosen = [plain[i * len(plain) // count] for i in range(count)]
    return [json.dumps({"dialect": dialect, "sql": text}) + "\n" for text in chosen]


def passes(
    command: Sequence[str | Path], lines: list[str], times: int, options: str = ""
) -> tuple[list[float], list[bool]]:
    """The seconds of each pass over the lines in one process, the first with its start-up.

    Also gives whether each line had an answer with columns.
    """
    start = time.perf_counter()
    seconds, answers = [], []
    environment = os.environ | {"GRAINLINE_JAVA_OPTIONS": options}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as process:
        assert process.stdin and process.stdout
        requests, text = process.stdin, "".join(lines).encode()

        def send() -> None:
            requests.write(text)
            requests.flush()

        for _ in range(times):
            threading.Thread(target=send).start()
            answers = [process.stdout.readline() for _ in lines]
            seconds.append(time.perf_counter() - start)
            start = time.perf_counter()
    return seconds, [bool(json.loads(answer).get("columns")) for answer in answers]


def answered(command: Sequence[str | Path], lines: list[str]) -> list[str]:
    return list(compress(lines, passes(command, lines, 1)[1]))


def measure(folder: Path, dialect: str, most: int, pythons: Sequence[Path]) -> None:
    """Times only what both can trace, since giving up is quick."""
    ours: list[str | Path] = [GRAINLINE, "sql", "--jsonl"]
    lines = requests(folder, dialect, most)
    by_us, by_them = answered(ours, lines), answered([pythons[-1], PEER], lines)
    both = list(filter(set(by_them).__contains__, by_us))
    print(f"Of {len(lines)} files, Grainline traces {len(by_us)} and sqlglot {len(by_them)}.")
    if not both:
        return
    whole = min(passes(ours, both, 1)[0][0] for _ in range(2))
    warm = passes(ours, both, WARM_UP_PASSES + 1, ONE_THREAD)[0][-1]
    print(
        f"On the {len(both)} that both do, Grainline takes {whole:.1f} s as a process;"
        f" warm, {1000 * warm / len(both):.2f} ms each."
    )
    for python in pythons:
        # CPython has next to nothing to warm up, so its start-up is all that is taken off.
        start_up = passes([python, PEER], both[:1], 1)[0][0]
        seconds = passes([python, PEER], both, 1)[0][0]
        print(
            f"sqlglot of {python}: {seconds:.1f} s. Grainline is {seconds / whole:.1f}× as fast"
            f" as a process, {(seconds - start_up) / warm:.1f}× warm."
        )
    print()
