"""Opens the trace of every mart column in Chromium, times it, and compares it with `lineage --up`.

Exits 1 if the sources differ, a trace takes over a second, or it opens cut or in small text.
"""

import argparse
import os
import re
import shutil
import statistics
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import sync_playwright
from team import get, served

ROW_KINDS = {"filter", "join", "group", "order", "unknown"}
COMPUTED = ("model:", "snapshot:", "view:")
# From the change of address until the frame after the one in which the graph opened.
OPEN = """(name) => new Promise((done, fail) => {
  const start = performance.now();
  const old = document.querySelector("h1");
  location.hash = `#/lineage?name=${encodeURIComponent(name)}`;
  const read = () => {
    const milliseconds = performance.now() - start;
    const stage = document.querySelector(".stage");
    const frame = document.querySelector(".frame").getBoundingClientRect();
    const box = stage.querySelector(".focus").getBoundingClientRect();
    const sizes = [...stage.querySelectorAll(".focus :is(strong, small, a)")].map(
      (each) => parseFloat(getComputedStyle(each).fontSize));
    done({
      milliseconds,
      boxes: stage.querySelectorAll(".card").length,
      sources: [...stage.querySelectorAll(".origin, .aside")].map((each) => each.dataset.key),
      text: Math.min(...sizes) * getComputedStyle(stage).scale,
      whole: box.left >= frame.left && box.right <= frame.right && box.top >= frame.top
        && box.bottom <= Math.min(frame.bottom, innerHeight),
    });
  };
  const look = () => {
    if (document.querySelector("h1") === old) setTimeout(look, 2);
    else if (document.querySelector(".stage")) requestAnimationFrame(() => setTimeout(read));
    else fail(new Error(document.querySelector("main").innerText));
  };
  look();
})"""


def mart_columns(url: str, pattern: str) -> list[str]:
    return [
        f"{asset['id']}#{column['name']}"
        for asset in get(f"{url}api/assets")["assets"]
        if asset["type"] == "model" and re.search(pattern, asset["file"])
        for column in get(f"{url}api/columns?name={quote(asset['id'])}")["columns"]
    ]


def ends(url: str, column: str) -> tuple[set[str], set[str]]:
    """Where `lineage --up` ends, and the ends that are sources: not those in other models
    that only filter, join or group the rows of the column's own."""
    edges = get(f"{url}api/lineage?direction=up&limit=0&name={quote(column)}")["upstream"]["edges"]
    leaves = {edge["from"] for edge in edges} - {edge["to"] for edge in edges}
    feeding = {e["from"] for e in edges if e["to"] != column or e["kind"] not in ROW_KINDS}
    return leaves, {end for end in leaves if end in feeding or not end.startswith(COMPUTED)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--marts", default="/marts?/", help="a pattern for their files' paths")
    parser.add_argument("--every", type=int, default=1, help="take only each Nth column")
    options = parser.parse_args()
    traces: dict[str, Any] = {}
    differing = []
    with served(options.folder) as (url, _), sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-ipc-flooding-protection"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(url)
        page.wait_for_selector("h1")
        for column in mart_columns(url, options.marts)[:: options.every]:
            traces[column] = page.evaluate(OPEN, column)
            drawn = set(traces[column]["sources"])
            leaves, sources = ends(url, column)
            if not sources <= drawn <= leaves:
                differing.append(column)
    times = sorted(trace["milliseconds"] / 1000 for trace in traces.values())
    slow = [column for column, trace in traces.items() if trace["milliseconds"] > 1000]
    unread = [column for column, t in traces.items() if t["text"] < 12 or not t["whole"]]
    print(f"{len(traces):,} columns, {os.cpu_count()} cores, load average {os.getloadavg()[1]:.1f}")
    print(f"median {statistics.median(times):.2f} s, slowest {times[-1]:.2f} s")
    print(f"at most {max(trace['boxes'] for trace in traces.values())} boxes")
    faults = {"have other sources": differing, "took over 1 s": slow, "open cut or small": unread}
    for title, columns in faults.items():
        print(len(columns), title, *columns[:5])
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
