"""Each way of installing Grainline indexes a project that lies outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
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
def packaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    run(CHECKOUT / "launcher/release/package", folder)
    return folder


@pytest.fixture(scope="module")
def releases(packaged, tmp_path_factory):
    """The one without Java, and the one with it."""
    paths = sorted(packaged.glob("*.tar.gz"), key=lambda path: len(path.name))
    return [unpack(path, tmp_path_factory.mktemp("a release")) for path in paths]


@pytest.fixture(scope="module")
def wheel(packaged):
    (path,) = packaged.glob("*.whl")
    return path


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


def test_pip_installs_the_wheel_where_there_is_no_java(wheel, bare, tmp_path):
    assert wheel.stat().st_size < 100_000_000
    run(sys.executable, "-m", "venv", tmp_path / "new")
    run(tmp_path / "new/bin/pip", "install", "--no-index", wheel)
    environment = bare | {"PATH": f"{tmp_path}/new/bin:{bare['PATH']}"}
    assert_indexes("grainline", tmp_path, environment)
    # These load the libraries that the wheel holds only in part.
    for words in (["cypher", "match (m:Model) return count(m)"], ["eval", "retrieval"]):
        assert run("grainline", *words, cwd=tmp_path / "tidewell", env=environment)


def test_the_action_checks_a_push_with_the_wheel_and_builds_nothing(wheel, tmp_path):
    project = copy_example(tmp_path)
    git = ["git", "-C", project, "-c", "user.name=t", "-c", "user.email=t@t.invalid"]
    run(*git, "init", "-b", "main")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "-m", "Start")
    model = project / "models/staging/stg_users.sql"
    model.write_text(model.read_text() + "where role <> 'guest'\n")
    run(*git, "commit", "--no-gpg-sign", "-am", "Leave guests out")
    before, after = run(*git, "rev-parse", "HEAD^", "HEAD").split()
    event = {"before": before, "after": after, "ref": "refs/heads/main"}
    event["repository"] = {"default_branch": "main"}
    (tmp_path / "event.json").write_text(json.dumps(event))
    (step,) = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"]
    given = {"WORKSPACE": project, "RELEASE": wheel, "FAIL_ON": "", "ALLOW_UNKNOWN": "false"}
    runner = {
        "PATH": os.environ["PATH"],
        "HOME": tmp_path,
        "RUNNER_TEMP": tmp_path,
        "GITHUB_ACTION_PATH": tmp_path / "no checkout",
        "GITHUB_EVENT_NAME": "push",
        "GITHUB_EVENT_PATH": tmp_path / "event.json",
        "GITHUB_OUTPUT": tmp_path / "output",
    }
    run("bash", "-e", "-c", step["run"], env=step["env"] | given | runner)
    assert "stg_users" in (tmp_path / "output").read_text()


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
