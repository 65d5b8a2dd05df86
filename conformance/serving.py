"""A server on the example, with an edit, two profiles, HTML in its texts and a stand-in model."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import duckdb
import pytest
from conftest import CHECKOUT, grainline

MARKUP = "<img src=x onerror=alert(1)></script><b id=injected>bold</b>"
BODY = f"{MARKUP}\n\n| To |\n|---|\n| \\<a&#64;b\\> |"
PERIODS = "models/intermediate/reporting_periods.sql"
QUERIES = {
    "by channel": "select channel_name, arr from arr_by_channel order by 2 desc",
    "over time": "select issued_on, sum(total) as billed from fct_invoices group by 1 order by 1",
    "by status": "select date_trunc('month', issued_on), status, sum(total) "
    "from fct_invoices group by 1, 2",
    "in one row": "select 1234567 as total, 0.00123 as rate, 9007199254740993 as order_id",
    "still due": "select order_id, owed from owed",
    "by ephemeral": "select order_id, paid from paid",
    "of nothing": "select total from nowhere",
}


class Model(BaseHTTPRequestHandler):
    """Answers chat completions with the query whose name comes last in the prompt."""

    calls = 0

    def do_POST(self):
        Model.calls += 1
        prompt = self.rfile.read(int(self.headers["Content-Length"])).decode()
        sql = QUERIES[max(QUERIES, key=prompt.rfind)]
        message = {"role": "assistant", "content": f"```sql\n{sql}\n```"}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        body = json.dumps({"id": "1", "model": "stand-in", "choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder, port=0, **environment):
    """Gives the page's address, which ends in a slash."""
    command = [CHECKOUT / "grainline", "-C", folder, "serve", "--port", str(port)]
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def commit(folder):
    git = ["git", "-c", "user.name=Tidewell", "-c", "user.email=data@tidewell.example"]
    for words in ["init", "-qb", "main"], ["add", "."], ["commit", "-qm", MARKUP, "--no-gpg-sign"]:
        subprocess.run(git + words, cwd=folder, check=True)


@pytest.fixture(scope="session")
def company(built, tmp_path_factory):
    made = shutil.ignore_patterns("target", "logs", ".grainline")
    folder = shutil.copytree(built, tmp_path_factory.mktemp("served") / "tidewell", ignore=made)
    (folder / "models/marked.sql").write_text(f'-- {MARKUP}\nselect 1 as "{MARKUP}"\n')
    model = {"name": "marked", "description": f"{MARKUP} [go](javascript:alert)"}
    exposure = {"name": MARKUP, "type": "dashboard", "owner": {"name": MARKUP}}
    listed = {"models": [model], "exposures": [exposure | {"depends_on": ["ref('marked')"]}]}
    (folder / "models/marked.yml").write_text(json.dumps(listed, indent=2))
    commit(folder)
    grainline(folder, "index", "--warehouse", "dbt")
    with duckdb.connect(folder / "tidewell.duckdb") as warehouse:
        warehouse.sql("delete from marts.fct_invoices where invoice_id > 900")
    grainline(folder, "index", "--warehouse", "dbt")
    grainline(folder, "findings", "add", "marked", "--id", "m", "--title", MARKUP, "--body", BODY)
    # A site holds only what git tracks.
    subprocess.run(["git", "add", "grainline-findings"], cwd=folder, check=True)
    periods = folder / PERIODS
    periods.write_text(periods.read_text().replace("'month'", "'week'"))
    return folder


@contextmanager
def stand_in():
    """Gives the environment in which a server calls `Model`."""
    with HTTPServer(("127.0.0.1", 0), Model) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}/v1"
        try:
            yield {"GRAINLINE_MODEL": "compatible/stand-in", "GRAINLINE_MODEL_URL": url}
        finally:
            model.shutdown()


@pytest.fixture(scope="session")
def served(company):
    with stand_in() as environment, serve(company, **environment) as page:
        yield page
