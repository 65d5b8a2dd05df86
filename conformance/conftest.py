"""Copies of the example, one as checked out and one that real dbt has built."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest_plugins = ["browsing", "serving", "sprawl"]

CHECKOUT = Path(__file__).parent.parent
EXAMPLE = CHECKOUT / "examples" / "tidewell"
QUIET = {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1"}


def copy_example(folder):
    made = shutil.ignore_patterns("target", "logs", ".grainline", "*.duckdb*")
    return Path(shutil.copytree(EXAMPLE, folder / "tidewell", ignore=made))


def dbt(project, *words):
    command = [Path(sys.executable).parent / "dbt", "--quiet", *words, "--profiles-dir", "."]
    subprocess.run(command, cwd=project, env=os.environ | QUIET, check=True)


def grainline(workspace, *words):
    command = [CHECKOUT / "grainline", "-C", workspace, *words, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def artifact(project, name):
    return json.loads((project / "target" / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def raw(tmp_path_factory):
    """No dbt artifact is in it, so Grainline cannot borrow dbt's answers."""
    return copy_example(tmp_path_factory.mktemp("raw"))


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    project = copy_example(tmp_path_factory.mktemp("built"))
    dbt(project, "build")
    shutil.copy(project / "target" / "manifest.json", project / "target" / "full_build.json")
    # The tables exist now, so this compiles an incremental model's other body.
    dbt(project, "docs", "generate")
    return project
