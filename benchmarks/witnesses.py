"""Asks a running server for the witnesses of each model that has a warning or an error."""

import argparse
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

from server import serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--notes", action="store_true", help="take the models with notes too")
    arguments = parser.parse_args()
    with serving(arguments.project) as call:

        def findings(**asked: object) -> Any:
            return call("check_sql", {"limit": 0, **asked})["findings"]

        seconds = []
        outcomes: Counter[str] = Counter()
        for file in sorted({str(f["file"]) for f in findings(all=True, notes=arguments.notes)}):
            start = time.perf_counter()
            found = findings(file=file, witness=True)
            taken = time.perf_counter() - start
            for each in found:
                seconds.append(taken / len(found))
                outcome = "a witness" if each.get("witness") else "none"
                outcomes[f"{each['severity']}: {outcome}"] += 1
                if not each.get("witness"):
                    place = f"{each['file']}:{each['line']}"
                    print(f"{each['severity']} {each['rule']} {place}: {each['no_witness']}")
        print(dict(sorted(outcomes.items())))
        print(
            f"{statistics.median(seconds):.2f} s a finding (median), at most {max(seconds):.1f} s"
        )


if __name__ == "__main__":
    main()
