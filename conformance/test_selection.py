"""A selection, in an Airflow task or in `--select`, chooses what `dbt ls` lists."""

import json
import os
import subprocess
import sys

import pytest
from conftest import QUIET, grainline

FILES = {
    "dbt_project.yml": """
name: lib
profile: lib
model-paths: [models, more]
models:
  lib:
    marts: {+materialized: table, +tags: [Daily], finance: {+schema: money, +group: money}}
""",
    "profiles.yml": "lib: {target: prod, outputs: {prod: {type: duckdb, path: ':memory:'}}}",
    "packages.yml": "packages: [{local: vendor/kit}]",
    "dbt_packages/kit/dbt_project.yml": "name: kit",
    "dbt_packages/kit/models/staging/kit_days.sql": "select 1 as id",
    "dbt_packages/kit/models/own/kit_weeks.sql": "select * from {{ ref('kit_days') }}",
    "seeds/towns.csv": "id\n1\n",
    "snapshots/history.sql": """{% snapshot loan_history %}
        {{ config(unique_key='id', strategy='check', check_cols='all') }}
        select * from {{ ref('stg_loans') }} {% endsnapshot %}""",
    "tests/fees_add_up.sql": "select * from {{ ref('fees') }}, {{ ref('spare') }}",
    "models/staging/stg_loans.sql": "select id from {{ source('app', 'loans') }}",
    "models/staging/stg_members.sql": "select id from {{ source('app', 'members') }}",
    "models/staging/marts/odd.sql": "{{ config(tags='daily') }} select id from main.stg_loans",
    "models/marts/loans.sql": "select * from {{ ref('stg_loans') }}",
    "models/marts/dim_v1.sql": "select * from {{ ref('towns') }}",
    "models/marts/dim.sql": "select * from {{ ref('stg_members') }}",
    "models/marts/dim_v3.sql": "select * from {{ ref('kit_weeks') }}",
    "models/marts/finance/fees.sql": """{{ config(materialized='incremental', access='public',
        unique_key=['id', 'day'], meta={'pii': true, 'team': {'name': 'ops'}, 'tier': 1}) }}
        select id, 1 as day from {{ ref('loans') }}""",
    "more/finance/spare.sql": "select 1 as id",
    "more/metricflow_time_spine.sql": "select current_date as date_day",
    "models/sources.yml": """
sources:
- {name: app, config: {tags: [raw]}, tables: [{name: loans}, {name: members}]}
groups: [{name: money, owner: {name: Ann}}]
""",
    "models/marts/marts.yml": """
models:
- name: loans
  columns:
  - name: id
    config: {tags: [key]}
    data_tests: [unique, {relationships: {arguments: {to: ref('stg_members'), field: id}}}]
- name: dim
  latest_version: 2
  config: {tags: [dims]}
  versions: [{v: 1, config: {tags: [old]}}, {v: 2}, {v: 3}]
exposures:
- {name: board, type: dashboard, owner: {name: Ann}, depends_on: ["ref('dim', v=1)"]}
- {name: wall, type: dashboard, owner: {name: Ann}, depends_on: ["metric('twice')"]}
semantic_models:
- name: lending
  model: ref('loans')
  defaults: {agg_time_dimension: out}
  entities: [{name: loan, type: primary, expr: id}]
  dimensions: [{name: out, type: time, type_params: {time_granularity: day}}]
  measures: [{name: lent, agg: count, expr: id}]
metrics:
- {name: lent, label: Lent, type: simple, type_params: {measure: lent}}
- {name: twice, label: Twice, type: derived, type_params: {expr: lent * 2, metrics: [lent]}}
unit_tests:
- {name: copies, model: loans, given: [{input: ref('stg_loans'), rows: []}], expect: {rows: []}}
""",
    "selectors.yml": """
selectors:
- name: money
  definition:
    union: [{method: group, value: money, parents: true, parents_depth: 1}, 'tag:old']
- name: rest
  default: true
  definition:
    union: [{method: path, value: models}, {exclude: [{method: selector, value: money}]}]
""",
}

SELECTIONS = """
    loans LOANS marts finance marts.finance lib.marts lib kit staging staging.marts models sql
    lib.marts.finance.fees marts.fees stg_* *s stg_l?ans stg_[lx]oans stg_[!l]* marts.* *.finance.*
    lib.*.odd * fqn:loans dim dim.v1 dim_v2 dim_v1 marts.dim marts.dim.v3 v1 dim* di? towns
    loan_history history models/marts models/marts/ ./models/staging marts/finance more/finance
    path:marts path:models path:models/*/marts path:**/finance path:models/marts/*.sql
    path:models/marts/marts.yml path:models/own path:models/Marts models/marts/loans.sql loans.sql
    dim.sql towns.csv file:history file:stg_* tag:Daily tag:daily tag:D* tag:dims tag:old tag:raw+
    +tag:key source:app+ source:app.loans+1 source:lib.app.m*+ source:loans+ app+ package:kit
    package:this package:k* group:money group:m* access:public access:protected version:latest
    version:old version:prerelease version:none resource_type:seed resource_type:snapshot
    resource_type:source+1 config.materialized:table config.materialized:view config.tags:old
    config.materialized:t* config.materialized:seed config.schema:money config.unique_key:day
    config.meta.pii:True config.meta.team.name:ops config.meta.tier:1 config.enabled:true
    config.on_schema_change:ignore +exposure:board 1+exposure:lib.b* +exposure:wall +metric:twice
    +semantic_model:lending +test_type:singular 1+test_type:generic 1+test_type:unit
    1+test_name:relationships 1+unit_test:copies +fees 1+fees stg_loans+ stg_loans+1 +loans+
    @stg_loans @towns +marts +path:models/marts/finance marts,tag:dims +fees,staging
""".split()
CALLS = [
    *(["--select", selection] for selection in SELECTIONS),
    ["--select", "towns", "tag:old", "spare"],
    ["--select", "marts", "--exclude", "version:old", "finance", "test_type:unit"],
    ["--exclude", "staging"],
    ["--selector", "money"],
    ["--selector", "money", "--exclude", "fees"],
    [],
]

# One process, which parses the project once.
LIST = """
import json, sys
from dbt.cli.main import dbtRunner
flags = ["--quiet", "--log-level-file", "none", "--no-write-json"]
parsed = dbtRunner().invoke(["parse", *flags])
assert parsed.success, parsed.exception
runner = dbtRunner(manifest=parsed.result)
shown = ["--output", "json", "--output-keys", "unique_id"]
found = [runner.invoke(["ls", *flags, *shown, *call]) for call in json.load(sys.stdin)]
assert all(each.success for each in found), found
print(json.dumps([[json.loads(line)["unique_id"] for line in each.result] for each in found]))
"""


def write(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    done = subprocess.run(
        [sys.executable, "-c", LIST],
        cwd=write(tmp_path_factory.mktemp("listed")),
        env=os.environ | QUIET,
        input=json.dumps(CALLS),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    built = ("model.", "seed.", "snapshot.")
    return {
        " ".join(call): sorted(id.replace(".", ":", 1) for id in ids if id.startswith(built))
        for call, ids in zip(CALLS, json.loads(done.stdout.splitlines()[-1]), strict=True)
    }


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    write(folder / "transform")
    tasks = "".join(
        f"    BashOperator(task_id='t{number}', bash_command='dbt build {' '.join(call)}')\n"
        for number, call in enumerate(CALLS)
    )
    (folder / "nightly.py").write_text(f"from airflow import DAG\nwith DAG('nightly'):\n{tasks}")
    return folder


def test_a_task_loads_what_dbt_lists(workspace, listed):
    query = "MATCH (built)-[:USES]->(task) RETURN task.name, built.id"
    rows = grainline(workspace, "cypher", query, "--limit", "0")["rows"]
    loaded = {
        " ".join(call): sorted(built for task, built in rows if task == f"nightly.t{number}")
        for number, call in enumerate(CALLS)
    }
    assert loaded == listed


@pytest.mark.parametrize("selection", ["finance", "+exposure:board", "dim"])
def test_select_chooses_what_dbt_lists(workspace, listed, selection):
    models = [id for id in listed[f"--select {selection}"] if id.startswith("model:lib.")]
    assert grainline(workspace, "sql", "--select", selection)["checked"] == len(models)
