"""Compiled metrics return real MetricFlow's rows, or the true ones where its are wrong."""

import duckdb
import pytest
from conftest import artifact, grainline
from metricflow_peer import engine_of, rows, their_sql

DAY, WEEK, MONTH, QUARTER, YEAR = (
    f"metric_time__{unit}" for unit in ["day", "week", "month", "quarter", "year"]
)
REGION = "customer__region"
CHANNEL = "customer__channel__channel_name"
THIS_YEAR = "{{ TimeDimension('metric_time', 'month') }} >= '2025-03-01'"
ONE_REGION = "{{ Dimension('customer__region') }} = 'Europe'"
BIG_SPENDERS = "{{ Metric('billings', group_by=['customer']) }} > 20000"

CASES = [
    ("billings", [], []),
    ("billings", [WEEK, "invoice__invoice_size"], []),
    ("billings", [CHANNEL, REGION], [THIS_YEAR]),
    ("billings", ["customer"], [BIG_SPENDERS]),
    ("days_to_pay", [QUARTER], [ONE_REGION]),
    ("paying_customers", ["metric_time", REGION], []),
    ("churned_customers", [DAY], [THIS_YEAR]),
    ("churned_customers", [WEEK, REGION], [ONE_REGION]),
    ("arr", [], []),
    ("arr", [QUARTER], []),
    ("opening_arr", [YEAR, REGION], []),
    ("opening_arr", [CHANNEL], [THIS_YEAR]),
    ("churn_rate", [], []),
    ("churn_rate", [MONTH, REGION], []),
    ("paid_channel_share", [QUARTER], []),
    ("billings_growth", [MONTH, REGION], [THIS_YEAR]),
    ("billings_growth", [DAY], []),
    ("billings_to_date", [DAY], [THIS_YEAR]),
    ("billings_to_date", [MONTH, REGION], []),
    ("recent_touchpoints", [DAY, CHANNEL], []),
    ("touch_to_deal_rate", [], []),
    ("touch_to_deal_rate", [MONTH, REGION], []),
    ("touch_to_deal_rate", [QUARTER], [ONE_REGION, THIS_YEAR]),
]

EUROPE = "customer_id in (select customer_id from marts.dim_customers where region = 'Europe')"
BEFORE_MID_MONTH = "{{ TimeDimension('metric_time', 'day') }} < '2025-03-15'"


def growth(unit, customers="true", until="9999-01-01"):
    """Each period's billings beside those of the same stretch of time, a month before."""
    paid = f"select sum(total) from marts.fct_invoices where status = 'paid' and {customers}"
    earlier_end = (
        "a - interval 1 month + interval 7 day" if unit == "week" else "b - interval 1 month"
    )
    return f"""
        select a as metric_time__{unit},
          ({paid} and issued_on >= a and issued_on < b)
          / ({paid} and issued_on >= a - interval 1 month and issued_on < {earlier_end})
          - 1 as billings_growth
        from (select distinct date_trunc('{unit}', issued_on) as a,
                least(a + interval 1 {unit}, date '{until}') as b
              from marts.fct_invoices where issued_on < date '{until}')"""


TOUCHPOINTS_ON_MONDAYS = f"""
    select monday as metric_time__week, count(*) as recent_touchpoints
    from range(date '2001-01-01', date '2030-01-01', interval 7 day) as mondays(monday)
    join marts.fct_touchpoints on touched_at::date between monday - interval 27 day and monday
    where {EUROPE} group by 1"""

# MetricFlow joins a month's offset day by day, compares a part of a month with a whole one, and
# gives a week the value of a later day if its first has none.
TRUE_CASES = [
    ("billings_growth", [QUARTER], [], growth("quarter")),
    ("billings_growth", [QUARTER], [ONE_REGION], growth("quarter", EUROPE)),
    ("billings_growth", [YEAR], [], growth("year")),
    ("billings_growth", [WEEK], [], growth("week")),
    ("billings_growth", [MONTH], [BEFORE_MID_MONTH], growth("month", until="2025-03-15")),
    ("recent_touchpoints", [WEEK], [ONE_REGION], TOUCHPOINTS_ON_MONDAYS),
]


def our_sql(raw, metric, by, where):
    options = [f"--by={name}" for name in by] + [f"--where={text}" for text in where]
    return grainline(raw, "metric", metric, "--sql", *options)["sql"]


@pytest.fixture(scope="module")
def engine(built):
    return engine_of(built)


@pytest.mark.parametrize(("metric", "by", "where"), CASES)
def test_same_rows(raw, built, engine, metric, by, where):
    ours = our_sql(raw, metric, by, where)
    with duckdb.connect(built / "tidewell.duckdb", read_only=True) as warehouse:
        expected = rows(warehouse, their_sql(engine, metric, by, where))
        assert any(dict(row)[metric] is not None for row in expected)
        assert rows(warehouse, ours) == expected


@pytest.mark.parametrize("case", TRUE_CASES, ids=lambda case: f"{case[0]}-{case[1][0]}")
def test_true_rows(raw, built, case):
    metric, by, where, by_hand = case
    with duckdb.connect(built / "tidewell.duckdb", read_only=True) as warehouse:
        ours, expected = (
            rows(warehouse, f"select * from ({sql}) where {metric} is not null")
            for sql in [our_sql(raw, metric, by, where), by_hand]
        )
        assert expected
        assert ours == expected


def test_every_metric_is_found_and_every_type_is_compared(raw, built):
    types = {each["name"]: each["type"] for each in artifact(built, "manifest")["metrics"].values()}
    found = grainline(raw, "metric")["metrics"]
    assert sorted(types) == [each["name"] for each in found if not each["file"].endswith(".lkml")]
    assert set(types) == {metric for metric, _, _ in CASES}
    assert set(types.values()) == {"simple", "ratio", "derived", "cumulative", "conversion"}


def test_a_manifest_alone_gives_the_same_sql(raw, built, tmp_path):
    (tmp_path / "manifest.json").write_bytes((built / "target" / "manifest.json").read_bytes())
    for metric in {metric for metric, _, _ in CASES}:
        ask = ["metric", metric, "--grain", "month"]
        assert grainline(tmp_path, *ask)["sql"] == grainline(raw, *ask)["sql"]
