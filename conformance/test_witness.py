"""Real dbt runs the unit tests that are written from witnesses: on each bug, and on its fix."""

import subprocess

import duckdb
from conftest import CHECKOUT, artifact, dbt

TABLES = """
create schema raw;
create table raw.members (member_id int, branch varchar, deposit int, referrer_id int);
create table raw.loans (loan_id int, member_id int, fee int, kind varchar, returned_on date);
"""
FILES = {
    "dbt_project.yml": "name: library\nprofile: library\n",
    "profiles.yml": "library: {target: dev, outputs: {dev: {type: duckdb, path: library.duckdb}}}",
    ".gitignore": "*.duckdb\ntarget\nlogs\n.user.yml\n",
    "models/members.sql": "select member_id, branch, deposit, referrer_id from raw.members",
    "models/schema.yml": """
sources:
  - name: raw
    tables:
      - name: loans
        columns:
          - {name: loan_id, data_tests: [unique, not_null]}
          - {name: member_id, data_tests: [not_null]}
          - {name: kind, data_tests: [{accepted_values: {values: [book, film]}}]}
models:
  - name: members
    columns: [{name: member_id, data_tests: [unique, not_null]}]
""",
}
MEMBERS = "{{ ref('members') }}"
LOANS = "{{ source('raw', 'loans') }}"
INCREMENTAL = "{{ config(materialized='incremental') }}"

# Each model with its bug, and fixed.
MODELS = {
    "deposits": (
        f"select branch, sum(deposit) as deposits from {MEMBERS} m "
        f"join {LOANS} l on l.member_id = m.member_id where kind = 'film' group by 1",
        f"select branch, sum(deposit) as deposits from {MEMBERS} "
        f"where member_id in (select member_id from {LOANS} where kind = 'film') group by 1",
    ),
    "unreferring": (
        f"select member_id from {MEMBERS} "
        f"where member_id not in (select referrer_id from {MEMBERS})",
        f"select member_id from {MEMBERS} m "
        f"where not exists (select 1 from {MEMBERS} r where r.referrer_id = m.member_id)",
    ),
    "open_loans": (
        f"{INCREMENTAL} select loan_id from {LOANS} where returned_on = null",
        f"{INCREMENTAL} select loan_id from {LOANS} where returned_on is null",
    ),
    "film_fees": (
        f"select m.member_id, l.fee from {MEMBERS} m "
        f"left join {LOANS} l on l.member_id = m.member_id where l.kind <> 'book'",
        f"select m.member_id, l.fee from {MEMBERS} m "
        f"left join {LOANS} l on l.member_id = m.member_id and l.kind <> 'book'",
    ),
    "loan_branches": (
        f"select loan_id, branch from {LOANS} l join {MEMBERS} m using (member_id)",
        f"select loan_id, branch from {LOANS} l left join {MEMBERS} m using (member_id)",
    ),
}
BUG, FIX = 0, 1


def write_models(project, side):
    for name, texts in MODELS.items():
        (project / "models" / f"{name}.sql").write_text(texts[side])


def written(project, *words):
    command = [CHECKOUT / "grainline", "-C", project, *words, "--format", "unit_tests"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def outcomes(project):
    try:
        dbt(project, "test", "--select", "test_type:unit")
    except subprocess.CalledProcessError as failure:
        assert failure.returncode == 1
    results = artifact(project, "run_results")["results"]
    return {each["unique_id"].split(".", 2)[2]: each["status"] for each in results}


def test_written_tests_fail_on_the_bug_and_pass_on_the_fix(tmp_path):
    (tmp_path / "models").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    with duckdb.connect(tmp_path / "library.duckdb") as warehouse:
        warehouse.execute(TABLES)
    write_models(tmp_path, FIX)
    git = ["git", "-C", tmp_path, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *words], check=True, capture_output=True)

    write_models(tmp_path, BUG)
    tests = {
        "standing": written(tmp_path, "sql", "--all", "--notes"),
        "changed": written(tmp_path, "check"),
    }
    for name, text in tests.items():
        (tmp_path / "models" / f"{name}.yml").write_text(text)
    dbt(tmp_path, "run")
    on_bugs = outcomes(tmp_path)
    write_models(tmp_path, FIX)
    on_fixes = outcomes(tmp_path)

    assert {name.split(".")[0] for name in on_bugs if "as_before" in name} == set(MODELS)
    assert {name.split(".")[0] for name in on_bugs if "as_before" not in name} == set(MODELS) - {
        "loan_branches"
    }
    assert set(on_bugs.values()) == {"fail"}
    assert on_fixes == dict.fromkeys(on_bugs, "pass")
