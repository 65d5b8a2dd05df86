"""The official MCP, OpenLineage and Prometheus clients, and an OpenAPI validator, on `serve`."""

import asyncio
import json
import subprocess
import time
import uuid
from datetime import UTC, datetime
from urllib.error import HTTPError
from urllib.request import urlopen

import jsonschema
import openapi_spec_validator
import pytest
from conftest import CHECKOUT
from mcp import Client
from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.transport.http import HttpConfig, HttpTransport
from prometheus_client.parser import text_string_to_metric_families


def get(served, path):
    with urlopen(served + path) as response:
        return response.read().decode()


def test_the_python_client_works_over_http_and_is_counted(served):
    async def ask():
        async with Client(served + "mcp") as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            asked = {"sql": "select email from dim_users limit 1", "json": True}
            query = await client.call_tool("query", asked)
            return tools, query.structured_content

    tools, query = asyncio.run(asyncio.wait_for(ask(), 120))
    assert tools[0] == "overview"
    assert query["rows"] == [["[masked]"]]
    calls = {row["tool"]: row["calls"] for row in json.loads(get(served, "api/usage"))["tools"]}
    assert (calls["query"], calls["cypher"]) == (1, 0)


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_the_typescript_client_works(served, company, transport):
    stdio = [CHECKOUT / "grainline", "-C", company, "mcp"]
    target = [served + "mcp"] if transport == "http" else stdio
    command = ["node", CHECKOUT / "web/client.js", *target]
    found = json.loads(subprocess.check_output(command, timeout=120))
    assert found["tools"][0]["name"] == "overview"
    affected = found["impact"]["structuredContent"]["affected"]
    assert "board_deck" in [node["name"] for node in affected]
    assert found["wrong"]["isError"]
    assert "fct_invoices" in found["wrong"]["content"][0]["text"]


@pytest.mark.parametrize("compression", [None, "gzip"])
def test_events_of_the_openlineage_client_arrive(served, compression):
    config = HttpConfig.from_dict({"url": served, "compression": compression})
    client = OpenLineageClient(transport=HttpTransport(config))
    job, run = Job("cron", f"copy_{compression}"), Run(str(uuid.uuid4()))
    for state in RunState.START, RunState.FAIL:
        now = datetime.now(UTC).isoformat()
        outputs = [OutputDataset("duckdb://tidewell", "tidewell.raw.tickets")]
        client.emit(RunEvent(eventType=state, eventTime=now, run=run, job=job, outputs=outputs))

    statuses, deadline = [], time.monotonic() + 60
    while statuses != ["failed"] and time.monotonic() < deadline:
        time.sleep(0.2)
        try:
            described = json.loads(get(served, f"api/describe?name={job.name}"))
        except HTTPError:
            continue
        statuses = [each["status"] for each in described.get("runs", {}).get("latest", [])]
    assert statuses == ["failed"]
    assert "tickets" in described["downstream"]["nodes"][0]["name"]


def test_the_schema_is_valid_and_every_read_route_keeps_to_it(served):
    schema = json.loads(get(served, "api/openapi.json"))
    openapi_spec_validator.validate(schema)
    values = {"name": "fct_invoices", "query": "arr", "from": "customer_arr", "to": "dim_channels"}
    values["file"] = "models/marts/finance/fct_invoices.sql"
    subjects = {
        "/api/trace": "fct_invoices.total",
        "/api/links": "doc:/library/finance/month-end-close.md",
    }
    routes = {path: item["get"] for path, item in schema["paths"].items() if "get" in item}
    assert len(routes) > 20
    for path, operation in routes.items():
        needed = [each["name"] for each in operation.get("parameters", []) if each["required"]]
        needed += ["file"] if path == "/api/sql" else []
        given = values | {"name": subjects.get(path, values["name"])}
        query = "&".join(f"{name}={given[name]}" for name in needed)
        answer = json.loads(get(served, f"{path[1:]}?{query}"))
        jsonschema.validate(answer, schema["components"]["schemas"][path.split("/")[-1]])


def test_prometheus_reads_the_metrics(served):
    def health_checks():
        return sum(
            sample.value
            for family in text_string_to_metric_families(get(served, "metrics"))
            for sample in family.samples
            if sample.name == "grainline_requests_total" and sample.labels["route"] == "/health"
        )

    before = health_checks()
    assert json.loads(get(served, "health"))["status"] == "ok"
    # A request is counted just after it is answered.
    assert any(health_checks() == before + 1 for _ in range(100))
