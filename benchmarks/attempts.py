"""Times the setting up of an attempt on the demo company, beside a copy and `dbt build`.

The agent is `true`, so all the time is Grainline's: copying, comparing, scoring and deleting.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from measure import CHECKOUT, GRAINLINE, Case, compare, copy

EXAMPLES = CHECKOUT / "examples"


def attempts(count: int, scratch: Path) -> Case:
    run = scratch / "run"
    return Case(
        f"`eval agent`, {count} attempts",
        [
            *(GRAINLINE, "eval", "agent", "--suite", EXAMPLES / "suites" / "tidewell.yml"),
            *("--only", "cents", "--arms", "grainline", "--agent", "true"),
            *("--tries", str(count), "--run", run),
        ],
        scratch,
        before=lambda: shutil.rmtree(run, ignore_errors=True),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=1000)
    most = parser.parse_args().attempts
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        project = copy(EXAMPLES / "tidewell", scratch / "dbt")
        dbt = [str(Path(sys.executable).parent / "dbt"), "build", "--profiles-dir", "."]
        few, many = attempts(most // 10, scratch), attempts(most, scratch)
        compare([Case("`dbt build`", dbt, project), attempts(1, scratch)], 1)
        for case in (few, many):
            case.run()
            print(f"{case.name}: {case.median:.1f} s, {case.megabytes:.0f} MB")
        print(f"Each further attempt: {(many.median - few.median) / (most - most // 10):.3f} s")


if __name__ == "__main__":
    main()
