"""Each way of installing Grainline indexes a project that lies outside the checkout."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import CHECKOUT, copy_example

TOOLS = "bash dirname mkdir mktemp chmod touch mv rm ls tail flock readlink".split()


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_indexes(launcher, folder, environment):
    project = copy_example(folder)
    answer = run(launcher, "index", "--warehouse", "raw", "--json", cwd=project, env=environment)
    models = json.loads(answer)["models"]
    assert models["analyzed"] == models["total"] > 0


def unpack(archive, folder):
    run("tar", "-xzf", archive, "-C", folder)
    return next(folder.iterdir())


def state(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """The one without Java, and the one with it."""
    archives = run(CHECKOUT / "launcher/release/package", tmp_path_factory.mktemp("archives"))
    paths = [line[line.index("/") :] for line in archives.splitlines() if line.endswith(".tar.gz")]
    return [unpack(path, tmp_path_factory.mktemp("a release")) for path in paths]


@pytest.fixture
def bare(tmp_path):
    """An environment in which no Java and no Maven can be found."""
    (tmp_path / "bin").mkdir()
    for tool in TOOLS:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    return {
        "PATH": str(tmp_path / "bin"),
        "HOME": str(tmp_path),
        "GRAINLINE_JDKS": str(tmp_path / "none"),
    }


def test_the_archive_needs_only_a_jre_and_writes_nothing_to_its_folder(releases, bare, tmp_path):
    plain, whole = releases
    missing = subprocess.run([plain / "grainline"], env=bare, capture_output=True, text=True)
    assert missing.returncode == 2 and "needs Java, version 21" in missing.stderr

    jre = whole / "runtime"
    assert not (jre / "bin" / "javac").exists()
    before = state(plain)
    # Root could write to a read-only folder, so it is checked that nothing was written.
    # A file in the cache folder's place leaves the launcher nowhere to write either.
    (tmp_path / "blocked").touch()
    blocked = {"JAVA_HOME": str(jre), "XDG_CACHE_HOME": str(tmp_path / "blocked")}
    assert_indexes(plain / "grainline", tmp_path, bare | blocked)
    assert state(plain) == before


def test_the_archive_with_java_needs_nothing(releases, bare, tmp_path):
    whole = releases[1]
    before = state(whole)
    assert_indexes(whole / "grainline", tmp_path, bare)
    assert list(tmp_path.glob(".cache/grainline/launcher/*/build.*/classes.*"))
    assert state(whole) == before


def test_the_api_example_compiles_and_runs(releases, tmp_path):
    plain, whole = releases
    jdk = Path(run("bash", "-c", ". launcher/jdk.sh; find_jdk", cwd=CHECKOUT).strip())
    jars = f"{plain}/lib/*"
    run(
        jdk / "bin/javac",
        "-Werror",
        "-cp",
        jars,
        "-d",
        tmp_path,
        plain / "examples/api/Example.java",
    )
    java = [whole / "runtime/bin/java", "-cp", f"{jars}:{tmp_path}", "Example"]
    output = run(*java, copy_example(tmp_path), "stg_subscriptions.seats")
    for part in ("revenue from [orders.total]", "one row per [region]", "fan_out: ", "board_deck"):
        assert part in output


def test_a_clone_builds_itself(tmp_path):
    git = [
        "git",
        "--git-dir",
        tmp_path / "origin",
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@t.invalid",
    ]
    run(*git, "init", "--bare")
    run(*git, "--work-tree", CHECKOUT, "add", "--all", cwd=CHECKOUT)
    run(*git, "--work-tree", CHECKOUT, "commit", "--no-gpg-sign", "-m", "Start", cwd=CHECKOUT)
    run("git", "clone", (tmp_path / "origin").as_uri(), tmp_path / "clone")
    quick = os.environ | {"GRAINLINE_SKIP_WARM_UP": "1"}
    assert_indexes(tmp_path / "clone" / "grainline", tmp_path, quick)
