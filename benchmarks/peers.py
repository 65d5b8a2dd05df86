"""Times a first index beside any other commands, each in its own copy of a folder."""

import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measure import GRAINLINE, Case, compare, copy


def measure(project: Path, commands: Sequence[str], runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ours = copy(project, Path(scratch, "ours"))
        first = Case(
            "`grainline index`, first",
            [GRAINLINE, "index"],
            ours,
            before=lambda: shutil.rmtree(ours / ".grainline", ignore_errors=True),
        )
        peers = [
            Case(f"`{command}`", shlex.split(command), copy(project, Path(scratch, str(number))))
            for number, command in enumerate(commands)
        ]
        compare([first, *peers], runs)
        for peer in peers:
            print(f"A first index is {peer.median / first.median:.1f}× as fast as {peer.name}.")
        print()
