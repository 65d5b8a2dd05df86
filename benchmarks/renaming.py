"""Times `rename`, which verifies its patch, beside `check` on that patch once it is written."""

import argparse
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from checking import commit
from measure import GRAINLINE, Case, compare, copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the folder with dbt_project.yml")
    parser.add_argument("column", help="MODEL.COLUMN")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [copy(options.project, Path(scratch, name)) for name in ("rename", "check")]
        for folder in folders:
            commit(folder)
        # Each run has a name of its own, so that nothing of it is cached.
        names = (f"renamed_{number}" for number in count())
        words: list[str | Path] = [GRAINLINE, "rename", options.column, ""]

        def choose() -> None:
            words[-1] = next(names)

        def write() -> None:
            subprocess.run(["git", "checkout", "-q", "."], cwd=folders[1], check=True)
            subprocess.run([*words, "--apply"], cwd=folders[1], check=True, capture_output=True)

        rename = Case("`grainline rename`", words, folders[0], before=choose)
        checking: list[str | Path] = [GRAINLINE, "check", "--format", "select"]
        check = Case("`grainline check`", checking, folders[1], before=write)
        compare([rename, check], options.runs)
        print(f"A rename costs {rename.median / check.median:.1f} checks.")


if __name__ == "__main__":
    main()
