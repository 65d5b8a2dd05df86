"""Times whole commands, and prints what they took as a Markdown table."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
GRAINLINE = Path(os.environ.get("GRAINLINE_LAUNCHER", CHECKOUT / "grainline"))
QUIET = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1"}
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass
class Case:
    """A command to time. `before` runs ahead of each run and is not timed."""

    name: str
    command: Sequence[str | Path]
    folder: Path
    before: Callable[[], object] = lambda: None
    environment: dict[str, str] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def run(self) -> str:
        """Runs it once, records the time and peak memory, and returns its output."""
        self.before()
        with tempfile.TemporaryFile("w+") as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=os.environ | QUIET | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
            _, status, usage = os.wait4(process.pid, 0)
            self.seconds.append(time.perf_counter() - start)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        if process.returncode != 0:
            sys.exit(f"{self.name} exited with {process.returncode}:\n{text[-2000:]}")
        self.megabytes = max(self.megabytes, usage.ru_maxrss * BYTES_PER_RSS_UNIT / 1e6)
        return text

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def copy(project: Path, destination: Path) -> Path:
    made = shutil.ignore_patterns("target", "logs", ".grainline", ".git")
    return Path(shutil.copytree(project, destination, ignore=made))


def compare(cases: Sequence[Case], runs: int) -> None:
    """Runs the cases in turn, so that a busy spell hits them all, after one round to warm up."""
    for case in cases:
        case.run()
        case.seconds.clear()
        case.megabytes = 0
    load = os.getloadavg()[0]
    for _ in range(runs):
        for case in cases:
            case.run()
    print(f"{runs} runs each, {os.cpu_count()} cores, load average {load:.1f} at the start\n")
    print("| Command | Median | Range | Peak memory |\n|---|---|---|---|")
    for case in cases:
        spread = f"{min(case.seconds):.2f}–{max(case.seconds):.2f} s"
        print(f"| {case.name} | {case.median:.2f} s | {spread} | {case.megabytes:.0f} MB |")
    print()
