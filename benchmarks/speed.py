"""Runs Grainline and its peers side by side, and prints the ratios. Each part is optional."""

import argparse
import shutil
import sys
from pathlib import Path

import indexing
import peers
import scale
import statements


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, nargs="?", help="a folder with dbt_project.yml")
    parser.add_argument("--dbt", default="dbt", help="the dbt program, or '' to leave dbt out")
    parser.add_argument(
        "--peer", action="append", help="in place of dbt, another command to run in the project"
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sql", type=Path, help="a folder of SQL files, for sqlglot")
    parser.add_argument("--dialect", default="bigquery")
    parser.add_argument("--most", type=int, default=5000, help="how many of those files")
    parser.add_argument("--sqlglotc", type=Path, help="a Python that has sqlglot[c]")
    parser.add_argument("--models", type=int, help="a generated project's size, such as 50000")
    options = parser.parse_args()
    if not (options.project or options.sql or options.models):
        parser.error("give a project, --sql or --models")
    if options.project and options.peer:
        peers.measure(options.project, options.peer, options.runs)
    elif options.project:
        dbt = shutil.which(options.dbt)
        if options.dbt and not dbt:
            parser.error(f"{options.dbt} is not a program")
        indexing.measure(options.project, dbt, options.runs)
    if options.sql:
        pythons = [Path(sys.executable), *filter(None, [options.sqlglotc])]
        statements.measure(options.sql, options.dialect, options.most, pythons)
    if options.models:
        scale.measure(options.models)


if __name__ == "__main__":
    main()
