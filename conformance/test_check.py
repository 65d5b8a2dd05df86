"""`check` names every table whose rows differ in real dbt, or that real dbt fails to build.

Each round builds a base on one day's data. On the next day's data it builds the base again, and
beside that each edit, so the second run of incremental models and snapshots counts. dbt may run
with a target and vars that Grainline is not told of.

GRAINLINE_ROUNDS and GRAINLINE_EDITS make a longer run, and GRAINLINE_SEED another one.
"""

import json
import os
import random
import shutil
import subprocess

import duckdb
import editable
import pytest
from conftest import CHECKOUT
from dbt_builds import build, differ

ROUNDS = int(os.environ.get("GRAINLINE_ROUNDS", 2))
EDITS = int(os.environ.get("GRAINLINE_EDITS", 6))
SEED = int(os.environ.get("GRAINLINE_SEED", 1))
TABLES = ("model", "seed", "snapshot")
VALUES = [(name, n) for name, values in editable.CHOICES.items() for n in range(len(values))]


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *words], check=True, capture_output=True)


def load(folder, script):
    with duckdb.connect(folder / "library.duckdb") as warehouse:
        warehouse.execute(script)


def second_day(first, folder, chosen, words):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(first, folder)
    editable.write(folder, chosen)
    return build(folder, words)


def check(folder):
    command = [CHECKOUT / "grainline", "-C", folder, "check", "--base", "HEAD", "--limit", "0"]
    done = subprocess.run([*command, "--json"], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return json.loads(done.stdout)


def failed(nodes):
    """The tables that fail, and those that are skipped because of one."""
    names = set()
    for name, node in nodes.items():
        skipped = node.status == "skipped" and names & set(node.parents)
        if node.kind in TABLES and (node.status in ("error", "partial success") or skipped):
            names.add(name)
    return names


def misses(before, after, answer):
    """What dbt shows and the answer does not, and whether dbt shows anything."""
    errors = [finding for finding in answer["findings"] if finding["severity"] == "error"]
    if isinstance(after, str):
        return ([] if errors else [f"no error for: {after}"]), True
    changed = failed(after) | {
        name
        for name, node in after.items()
        if node.status == "success" and name in before and differ(before[name], node)
    }
    broken = [
        name for name, node in after.items() if "test" in node.kind and node.status == "error"
    ]
    missed = sorted(changed - {node["name"] for node in answer["affected"]})
    return missed + ([] if errors else broken), bool(changed or broken)


@pytest.mark.parametrize("number", range(ROUNDS))
def test_all_that_differs_or_fails_is_affected(tmp_path, number):
    draw = random.Random(f"{SEED} {number}")
    base = dict(draw.sample([value for value in VALUES if value not in editable.BREAKING], 12))
    words = ["--target", "nightly", "--vars", "{strict: true}"] if number % 2 else []
    checkout, first = tmp_path / "checkout", tmp_path / "first"
    for folder in (checkout, first):
        editable.write(folder, base)
    git(checkout, "init", "-q")
    git(checkout, "add", "-A")
    git(checkout, "commit", "-qm", "Start")
    load(first, editable.FIRST_DAY)
    built = build(first, words)
    load(first, editable.SECOND_DAY)
    before = second_day(first, tmp_path / "second", base, words)
    for nodes in (built, before):
        assert not isinstance(nodes, str), nodes
        assert not {name: node.message for name, node in nodes.items() if node.status == "error"}

    others = [(name, n) for name, n in VALUES if n != base.get(name, 0)]
    missed, effects, silent = {}, 0, 0
    for value in draw.sample(others, EDITS):
        edit = dict([value, *draw.sample(others, draw.choice([0, 0, 1]))])
        editable.write(checkout, base | edit)
        answer = check(checkout)
        after = second_day(first, tmp_path / "second", base | edit, words)
        unseen, effect = misses(before, after, answer)
        effects += effect
        silent += not effect and not answer["affected"]
        if unseen:
            missed[str(edit)] = unseen
    print(f"{EDITS} edits: {effects} had an effect, {len(missed)} missed; {silent} others silent")
    assert not missed, base
    assert effects > 0
