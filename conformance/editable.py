"""A small dbt project in which configs, hooks, vars, YAML and macros can each take several values.

A file marks the place of a choice with <<name>>, and the first value of each choice is its default.
"""

import re
from datetime import date, timedelta

MONTH = date.today().replace(day=1)
LAST_MONTH = (MONTH - timedelta(days=1)).replace(day=1)
BEGIN = (LAST_MONTH - timedelta(days=1)).replace(day=1)

FIRST_DAY = f"""
create schema raw;
create table raw.members as from (values (1, 'ana', 'north', 10), (2, 'bo', 'south', 20),
  (3, 'cy', 'south', 30), (4, 'di', 'east', 40)) t(member_id, name, branch, deposit);
create table raw.loans as from (values
  (1, 1, 10, 3, 'book', timestamp '{BEGIN}', timestamp '{BEGIN}'),
  (2, 1, 4, 9, 'film', timestamp '{BEGIN}', timestamp '{LAST_MONTH}'),
  (3, 2, 7, 1, 'book', timestamp '{LAST_MONTH}', timestamp '{LAST_MONTH}'),
  (4, 3, 2, 5, 'map', timestamp '{LAST_MONTH}', timestamp '{BEGIN}'),
  (5, 4, 12, 2, 'film', timestamp '{MONTH}', timestamp '{LAST_MONTH}'))
  t(loan_id, member_id, fee, days, kind, out_at, due_at);
create table raw.old_loans as from raw.loans where loan_id < 4;
"""

# Rows are changed, removed and added, some of them late.
SECOND_DAY = f"""
update raw.loans set fee = fee + 1, days = days + 1 where loan_id in (1, 3);
update raw.loans set days = 8 where loan_id = 5;
delete from raw.loans where loan_id = 4;
insert into raw.loans values (6, 2, 5, 4, 'map', timestamp '{MONTH}', timestamp '{BEGIN}'),
  (7, 3, 9, 6, 'book', timestamp '{BEGIN}', timestamp '{MONTH}');
update raw.members set deposit = 25 where member_id = 2;
update raw.members set branch = 'west' where member_id = 3;
delete from raw.members where member_id = 4;
"""

FILES = {
    "profiles.yml": """library:
  target: dev
  outputs:
    dev: {type: duckdb, path: library.duckdb<<profile>>}
    nightly: {type: duckdb, path: library.duckdb<<profile>>}
""",
    "dbt_project.yml": """name: library
profile: library
vars: {floor: <<floor>>, cap: <<cap>>, strict_cap: <<strict_cap>>}
on-run-start: ["create or replace macro late_fee(fee) as <<function>>", <<run_start>>]
on-run-end: [<<run_end>>]
models:
  library:
    +materialized: table
    reports: {+tags: [<<tag>>], +post-hook: [<<folder_hook>>]}
""",
    "macros/fees.sql": """{% macro net(column) %}{{ column }} * <<rate>>{% endmacro %}
{% macro purge(table) %}delete from {{ table }} where fee > <<purge>>{% endmacro %}
{% macro nightly_filter() %}
  {% if target.name == 'nightly' %} and days < <<nightly>> {% endif %}
{% endmacro %}
{% macro unused() %}<<unused>>{% endmacro %}
<<override>>
""",
    "data/bans_a.csv": "member_id\n1\n",
    "data/bans_b.csv": "member_id\n2\n<<ban_row>>",
    "seeds/kinds.csv": "<<seed>>",
    "models/sources.yml": """sources:
  - name: raw
    tables:
      - {name: members}
      - {name: loans, identifier: <<identifier>>, config: {event_time: <<event_time>>}}
      - {name: bans, config: {meta: {external_location: data/<<bans>>.csv}}}
""",
    "models/properties.yml": """groups: [{name: desk, owner: {name: Desk}}]
models:
  - name: stg_members
    description: <<description>>
    config: {group: desk, access: <<access>>}
    columns:
      - name: member_id
        data_tests: [{not_null: {config: {where: "<<test_where>>"}}}]
  - name: totals
    config: {contract: {enforced: true}}
    columns: [{name: fees, data_type: "<<contract_type>>"}]
unit_tests:
  - name: fees_add_up
    model: totals
    given: [{input: "ref('stg_loans')", rows: [{fee: 2, kind: book}]}]
    expect: {rows: [{fees: 2}]}
""",
    "tests/no_negative_deposit.sql": "select * from {{ ref('stg_members') }} where deposit < 0",
    "models/stg_members.sql": """{{ config(materialized='<<members_as>>') }}
select member_id, <<member_columns>> from {{ source('raw', 'members') }}<<semicolon>>""",
    "models/stg_loans.sql": """select loan_id, member_id, fee, days, out_at<<loan_columns>>
from {{ source('raw', 'loans') }}
where fee > {{ var('floor') }} {{ nightly_filter() }}
{% if var('strict', false) %} and fee < {{ var('strict_cap') }} <<strict>> {% endif %}""",
    "models/totals.sql": """select cast(sum(fee) as decimal(9, 2)) as fees
from {{ ref('stg_loans') }}""",
    "models/banned.sql": "select member_id from {{ source('raw', 'bans') }}",
    "models/hooked.sql": """{{ config(pre_hook=[<<pre_hook>>], post_hook=[<<post_hook>>]) }}
select loan_id, member_id, fee from {{ source('raw', 'loans') }}""",
    "models/history.sql": """{{ config(<<history>>) }}
select loan_id, member_id, <<history_columns>> from {{ source('raw', 'loans') }}
<<history_filter>>""",
    "models/batches.sql": f"""{{{{ config(materialized='incremental', event_time='out_at',
  incremental_strategy='microbatch', begin='{BEGIN}', batch_size='month', <<batches>>) }}}}
select loan_id, fee, out_at from {{{{ source('raw', 'loans') }}}}""",
    "models/headed.sql": """{% call set_sql_header(config) %}
create or replace temp macro rebate(x) as x - <<header>>;
{% endcall %}
select loan_id, rebate(fee) as rebated, {{ net('fee') }} as net,
  late_fee(fee) as late
from {{ source('raw', 'loans') }}""",
    "models/queried.sql": """{% set found = run_query(
  'select max(fee) from raw.loans where fee < ' ~ <<query_bound>>) %}
select loan_id from {{ source('raw', 'loans') }}
where fee <= {{ found.columns[0].values()[0] if execute else 0 }}""",
    "models/scored.py": """def model(dbt, session):
    loans = dbt.source("raw", "loans")
    if dbt.is_incremental:
        loans = loans.filter("fee > 1")
<<indent>>loans = loans.filter("fee > 5")
    return loans.project("loan_id, fee")
""",
    "models/listed.sql": """select 1 as one
{% for column in adapter.get_columns_in_relation(ref('stg_members')) %}, {{ column.name }}
{% endfor %} from {{ ref('stg_members') }}""",
    "snapshots/members.yml": """snapshots:
  - name: member_history
    relation: ref('stg_members')
    config: {unique_key: member_id, strategy: check, <<snapshot>>}
""",
    "models/reports/by_member.sql": """{{ config(alias='<<alias>>') }}
select member_id, count(*) as loans, <<reader_column>> as most
from {{ ref('history') }} group by 1""",
    "models/reports/by_kind.sql": """select k.kind, k.weight, count(l.loan_id) as loans
from {{ ref('kinds') }} k left join {{ source('raw', 'loans') }} l on l.kind = k.kind
group by 1, 2""",
    "models/reports/cash.sql": "select sum(fee) as fees, count(*) as n from {{ ref('hooked') }}",
    "models/reports/versions.sql": "select count(*) as versions from {{ ref('member_history') }}",
}

INCREMENTAL = "materialized='incremental', unique_key='loan_id'"
LATER = "{% if is_incremental() %} where loan_id > (select max(loan_id) from {{ this }}){% endif %}"
BANNED = "select member_id from {{ ref('banned') }}"

CHOICES = {
    "profile": ["", ", threads: 2", ", settings: {integer_division: true}"],
    "floor": ["0", "3"],
    "cap": ["11", "6"],
    "strict_cap": ["100", "8"],
    "run_start": [
        "",
        '"create schema if not exists spare"',
        '"delete from raw.loans where fee = 5"',
    ],
    "run_end": ["", '"analyze"', '"delete from main.by_kind where loans > 1"'],
    "tag": ["daily", "hourly"],
    "folder_hook": ["", '"analyze {{ this }}"', '"insert into {{ this }} from {{ this }}"'],
    "rate": ["2", "3", "2 /* the same */", "3 / 2"],
    "purge": ["9", "4"],
    "nightly": ["100", "5"],
    "unused": ["1", "2"],
    "override": ["", "{% macro snapshot_hash_arguments(args) %}'same'{% endmacro %}"],
    "ban_row": ["", "3\n"],
    "seed": [
        "kind,weight\nbook,1\nfilm,2\n",
        "kind,weight\nfilm,2\nbook,1\n",
        "kind,weight\nbook,1\nfilm,2\n,\n",
        "kind,weight\nbook ,1\nfilm,2\n",
        "kind,weight,shelf\nbook,1,a\nfilm,2,b\n",
    ],
    "function": ["fee * 2", "fee * 3", "FEE  *  2"],
    "identifier": ["loans", "old_loans"],
    "event_time": ["out_at", "due_at"],
    "bans": ["bans_b", "bans_a"],
    "description": ["Members", "Those who borrow"],
    "access": ["protected", "private"],
    "test_where": ["name <> ''", "member_id > 0"],
    "contract_type": ["decimal(9, 2)", "decimal(9, 0)"],
    "members_as": ["table", "view", "ephemeral"],
    "member_columns": [
        "name, branch, deposit",
        "name, branch, deposit, deposit * 2 as credit",
        "name, upper(branch) as branch, deposit",
        "name, deposit",
        "name, branch",
        "branch, deposit",
    ],
    "semicolon": ["", ";"],
    "loan_columns": [", kind", "", ", kind, due_at"],
    "strict": ["", "and days > 2"],
    "pre_hook": ["", '"update raw.loans set fee = 3 where loan_id = 2"'],
    "post_hook": [
        '"{{ purge(this) }}"',
        "",
        "\"delete from {{ this }} where fee > {{ var('cap') }}\"",
        f'"delete from {{{{ this }}}} where member_id in ({BANNED})"',
        '"update {{ this.schema }}.{{ this.identifier }} set fee = 0"',
        '"create or replace table {{ this }} as from {{ this }} where fee < 6"',
        "\"{% if target.name == 'nightly' %}delete from {{ this }}{% endif %}\"",
    ],
    "history": [
        INCREMENTAL,
        "materialized='table'",
        "materialized='incremental'",
        "materialized='incremental', unique_key='member_id'",
        INCREMENTAL + ", incremental_strategy='delete+insert'",
        INCREMENTAL + ", incremental_strategy='append'",
        INCREMENTAL + ", incremental_predicates=['loan_id > 2']",
        INCREMENTAL + ", predicates=['loan_id > 2']",
        INCREMENTAL + ", on_schema_change='fail'",
        INCREMENTAL + ", on_schema_change='append_new_columns'",
        INCREMENTAL + ", on_schema_change='sync_all_columns'",
        INCREMENTAL + ", full_refresh=true",
    ],
    "history_columns": ["fee, kind", "fee, kind, days", "fee", "fee / 2 as fee, kind"],
    "history_filter": ["", LATER],
    "reader_column": ["max(fee)", "max(days)"],
    "batches": ["lookback=1", "lookback=2", "lookback=1, concurrent_batches=false"],
    "header": ["1", "2"],
    "query_bound": ["var('cap')", "var('floor') ~ ' + 8'"],
    "indent": ["        ", "    "],
    "snapshot": [
        "check_cols: all",
        "check_cols: [branch]",
        "check_cols: [branch, deposit]",
        "check_cols: [deposit, branch]",
        "check_cols: all, hard_deletes: new_record",
    ],
    "alias": ["by_member", "by_kind"],
}

# Values that break the build on their own, and so are only ever edited in.
BREAKING = {
    ("access", 1),
    ("alias", 1),
    ("semicolon", 1),
    ("reader_column", 1),
    ("loan_columns", 1),
    ("member_columns", 3),
    ("member_columns", 4),
    ("member_columns", 5),
    ("members_as", 2),
    ("contract_type", 1),
}


def write(folder, chosen):
    """Writes the project, with the default for each choice that is not given."""
    for name, text in FILES.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(re.sub(r"<<(\w+)>>", lambda m: CHOICES[m[1]][chosen.get(m[1], 0)], text))
