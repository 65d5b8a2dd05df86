"""Times `serve`: lineage views in Chromium, and 32 agents while the files keep changing.

It works in the folder that it is given, where it adds two models and removes them afterwards.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

from crowd import Question, Tally, crowd
from measure import GRAINLINE
from playwright.sync_api import sync_playwright

CLIENTS = 32
TOOLS = ["search", "describe", "impact"]
PAINTED = """() => new Promise((done) => {
  const look = () => document.querySelector(".card.focus")
    ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
    : setTimeout(look, 5);
  look();
})"""


def get(url: str) -> Any:
    with urlopen(url) as response:
        return json.load(response)


@contextmanager
def served(folder: Path) -> Iterator[tuple[str, int]]:
    """Gives the address of a server that has no limit on its rate, and its process's id."""
    command: list[str | Path] = [GRAINLINE, "-C", folder, "serve", "--port", "0", "--rate", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.terminate()


def draw(url: str, hubs: list[str], others: list[str]) -> None:
    """From opening the address in a blank tab until the graph is painted."""
    print("| Lineage view | Median | Slowest | Most boxes | Most in folds |\n|---|---|---|---|---|")
    cases = {
        f"The {len(hubs)} most read nodes": (hubs, ""),
        f"{len(others)} random models": (others, ""),
        "The same most read, 12 levels each way": (hubs, "&up=12&down=12"),
    }
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        ).new_page()
        page.goto(url)
        for title, (names, options) in cases.items():
            seconds, boxes, folded = [], 0, 0
            for name in names:
                page.goto("about:blank")
                page.goto(f"{url}#/lineage?name={quote(name)}{options}", wait_until="commit")
                seconds.append(page.evaluate(PAINTED) / 1000)
                boxes = max(boxes, page.locator(".card").count())
                folds = page.locator(".fold strong").all_text_contents()
                folded = max(folded, sum(int(re.sub(r"\D", "", fold)) for fold in folds))
            times = f"{statistics.median(seconds):.2f} s | {max(seconds):.2f} s"
            print(f"| {title} | {times} | {boxes} | {folded} |", flush=True)


@contextmanager
def editing(url: str, model: Path) -> Iterator[None]:
    """Renames a probe's column as soon as the last edit is in service, so refreshes never stop."""
    probe, reader = model.with_name("probe.sql"), model.with_name("probe_reader.sql")
    if probe.exists() or reader.exists():
        raise SystemExit(f"{probe} or {reader.name} is in the way.")
    stop, ready = threading.Event(), threading.Event()

    def git(*words: str) -> None:
        """A server shows only what git tracks. Outside git this fails, and is not needed."""
        subprocess.run(["git", *words, probe.name, reader.name], cwd=model.parent, check=False)

    def edit() -> None:
        for edition in count():
            draft = probe.with_name(".probe")
            draft.write_text(
                f"select 1 as probe_edition_{edition} from {{{{ ref('{model.stem}') }}}}"
            )
            draft.replace(probe)
            if edition == 0:
                reader.write_text("select * from {{ ref('probe') }}")
                git("add", "--intent-to-add")
            wanted = f"probe_reader.probe_edition_{edition}"
            while wanted not in [
                hit["name"] for hit in get(f"{url}api/search?query=probe_edition_{edition}")["hits"]
            ]:
                if stop.wait(0.5):
                    return
            ready.set()

    editor = threading.Thread(target=edit)
    editor.start()
    try:
        if not ready.wait(900):
            raise SystemExit("The server did not take in the edit.")
        yield
    finally:
        stop.set()
        editor.join()
        git("rm", "--cached", "--force", "--quiet")
        probe.unlink()
        reader.unlink()


def report(title: str, tally: Tally) -> None:
    cuts = [statistics.quantiles(tally.millis[tool], n=100) for tool in TOOLS]
    times = " | ".join(f"{cut[49]:.0f}, {cut[94]:.0f} ms" for cut in cuts)
    calls = sum(map(len, tally.millis.values()))
    seen = f"{len(tally.editions)} | {len(tally.errors)} | {tally.mixed()}"
    print(f"| {title} | {calls:,} | {times} | {seen} |", *tally.errors[:3], flush=True)


def measure(url: str, folder: Path, seconds: float) -> bool:
    """Says whether every call was answered, and from one revision."""
    random.seed(1)
    models = [each for each in get(url + "api/assets")["assets"] if each["type"] == "model"]
    sample = random.sample(models, min(500, len(models)))
    hubs = [hub["id"] for hub in get(url + "api/status")["most_read"]]
    draw(url, hubs, [model["id"] for model in sample[:8]])
    questions: list[Question] = []
    for model in sample:
        questions.append(("search", {"query": " ".join(model["name"].split("_")[-2:])}))
        questions += [(tool, {"name": model["id"]}) for tool in TOOLS[1:]]
    probes: list[Question] = [("search", {"query": "probe edition"})]
    probes += [("describe", {"name": name}) for name in ("probe", "probe_reader")]
    crowd(url, questions, 4, 0, 10)
    titles = " | ".join(f"`{tool}` p50, p95" for tool in TOOLS)
    print(
        f"\n| {CLIENTS} clients | Calls | {titles} | Revisions | Errors | Mixed |"
        + "\n"
        + "|---" * 8
        + "|"
    )
    tallies = []
    with editing(url, folder / sample[0]["file"]):
        for title, pause, share in ("2 calls a second each", 0.5, 1), ("With no pause", 0, 0.5):
            tallies.append(crowd(url, questions + probes * 25, CLIENTS, pause, seconds * share))
            report(f"{title}, {seconds * share:.0f} s", tallies[-1])
    return not any(tally.errors or tally.mixed() for tally in tallies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a copy of a workspace, indexed by this build")
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} at the start")
    start = time.monotonic()
    with served(arguments.folder) as (url, pid):
        print(f"Serving after {time.monotonic() - start:.1f} s\n")
        sound = measure(url, arguments.folder, arguments.seconds)
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
        print(f"\nPeak resident memory: {int(peak[0]) * 1024 / 1e6:.0f} MB")
    raise SystemExit(0 if sound else 1)


if __name__ == "__main__":
    main()
