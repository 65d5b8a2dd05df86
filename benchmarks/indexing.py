"""Times indexing a dbt project, beside `dbt parse`. Works on copies of the folder.

dbt needs its adapter, the project's packages, a profile and the profile's environment variables.
Any values will do for those, since parsing does not connect.
"""

import json
import shutil
import tempfile
from pathlib import Path

from measure import CHECKOUT, GRAINLINE, Case, compare, copy


def empty_jvm(scratch: Path) -> Case:
    """A class that does nothing, on the Java that the launcher chose."""
    java = Path((CHECKOUT / "target/launcher/current").read_text().splitlines()[1])
    source = scratch / "Empty.java"
    source.write_text("class Empty { public static void main(String[] arguments) {} }")
    Case("javac", [java.with_name("javac"), source], scratch).run()
    return Case("An empty JVM", [java, "-cp", scratch, "Empty"], scratch)


def measure(project: Path, dbt: str | None, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ours = copy(project, Path(scratch, "ours"))
        grainline: list[str | Path] = [GRAINLINE, "-C", ours]
        status = json.loads(
            Case("status", [*grainline, "status", "--json"], ours).run().splitlines()[-1]
        )
        print(f"{project.resolve().name}: {status['models']}")
        hub = next(node for node in status["most_read"] if node["id"].startswith("model:"))
        described = Case("describe", [*grainline, "describe", hub["id"], "--json"], ours).run()
        model = ours / json.loads(described)["file"]

        first = Case(
            "`grainline index`, first",
            [*grainline, "index"],
            ours,
            before=lambda: shutil.rmtree(ours / ".grainline"),
        )
        keyless = Case(
            "`grainline index`, first, deriving no keys or joins",
            first.command,
            ours,
            before=first.before,
            environment={"GRAINLINE_JAVA_OPTIONS": "-Dgrainline.keyEffort=0"},
        )
        edited = Case(
            f"`grainline index`, after a comment is added to {hub['name']}",
            [*grainline, "index"],
            ours,
            before=lambda: model.write_bytes(b"-- edited\n" + model.read_bytes()),
        )
        asked = [
            Case(f"`grainline {command} {hub['name']}`", [*grainline, command, subject], ours)
            for command, subject in (
                ("search", hub["name"]),
                ("describe", hub["id"]),
                ("impact", hub["id"]),
            )
        ]
        empty = empty_jvm(Path(scratch))
        peers = []
        if dbt:
            theirs = copy(project, Path(scratch, "theirs"))
            parse: list[str | Path] = [Path(dbt).absolute(), "--quiet", "parse"]
            peers = [
                Case("`dbt parse --no-partial-parse`", [*parse, "--no-partial-parse"], theirs),
                Case("`dbt parse`, nothing changed", parse, theirs),
            ]
        compare([keyless, first, edited, *asked, empty, *peers], runs)
        if peers:
            print(
                f"A first index is {peers[0].median / first.median:.1f}× as fast as a full parse."
            )
        print(f"Keys and joins add {first.median / keyless.median - 1:.0%} to a first index.")
        print(f"A refresh takes {edited.median / first.median:.0%} of a first index.")
        for case in (edited, *asked):
            print(f"{case.name} takes {case.median / empty.median:.1f}× an empty JVM's start.")
        print()
