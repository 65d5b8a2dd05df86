"""Times a first index of code beside tree-sitter's parsing alone, and an edit in a server.

Works on a copy of the folder. The peers parse every source file on one thread and keep nothing.
"""

import argparse
import importlib
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measure import CHECKOUT, GRAINLINE, Case, compare, copy
from server import serving

GRAMMARS = {
    ".rs": ("rust", "language"),
    ".py": ("python", "language"),
    ".java": ("java", "language"),
    ".ts": ("typescript", "language_typescript"),
}
FUNCTIONS = {
    ".rs": "fn {}() {{}}",
    ".py": "def {}(): pass",
    ".java": "class {} {{}}",
    ".ts": "function {}() {{}}",
}
PEER = CHECKOUT / "code/src/test/java/grainline/code/ParsingAlone.java"


def parse(folder: Path) -> None:
    binding = importlib.import_module("tree_sitter")
    for suffix, (name, loader) in GRAMMARS.items():
        grammar = getattr(importlib.import_module(f"tree_sitter_{name}"), loader)()
        parser = binding.Parser(binding.Language(grammar))
        for file in folder.rglob(f"*{suffix}"):
            parser.parse(file.read_bytes())


def edits(folder: Path, file: Path) -> list[float]:
    """Each edit adds a symbol, and the clock stops when the server has described it."""
    seconds = []
    with serving(folder) as call:
        for number in range(30):
            with file.open("a") as out:
                print(FUNCTIONS[file.suffix].format(f"added_{number}"), file=out)
            start = time.perf_counter()
            call("describe", {"name": f"added_{number}"})
            seconds.append(time.perf_counter() - start)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("file", nargs="?", help="the file to edit; without it, only parse")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if not options.file:
        return parse(options.folder)
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy(options.folder, Path(scratch, "copy"))
        ours = Case(
            "`grainline index`, first",
            [GRAINLINE, "index"],
            folder,
            before=lambda: shutil.rmtree(folder / ".grainline", ignore_errors=True),
        )
        ours.run()
        builds = CHECKOUT / "target" / "launcher"
        build, java = (builds / "current").read_text().splitlines()[:2]
        path = (builds / build / "classpath").read_text()
        peers = [
            Case(
                "Parsing, with the Java binding that Grainline uses",
                [java, "--enable-native-access=ALL-UNNAMED", "-cp", path, PEER],
                folder,
            ),
            Case("Parsing, with the Python binding", [sys.executable, __file__, "."], folder),
        ]
        compare([ours, *peers], options.runs)
        for peer in peers:
            print(f"{ours.median / peer.median:.1f} times as long as: {peer.name}")
        edit = statistics.median(edits(folder, folder / options.file)[10:])
        print(f"An edit in a server: {1000 * edit:.0f} ms, 1/{ours.median / edit:.0f} of the index")


if __name__ == "__main__":
    main()
