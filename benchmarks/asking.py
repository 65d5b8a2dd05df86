"""Scores the context that `ask` assembles, beside `search`, and times `ask` in one process."""

import argparse
import json
import os
import re
import statistics
import subprocess
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from measure import CHECKOUT, GRAINLINE

HERE = Path(__file__).resolve().parent
# The tables of which any will do, each with the columns that are needed of it.
Need = dict[str, list[str]]


@dataclass
class Question:
    text: str
    needs: list[Need]


def read_questions(file: Path) -> dict[str, list[Question]]:
    sets: dict[str, list[Question]] = {}
    current: list[Question] = []
    for line in file.read_text().splitlines():
        if line.startswith("["):
            current = sets.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            text, _, tables = line.partition(" :: ")
            groups = [
                re.findall(r"(\w+)\((.*?)\)", group) for group in re.split(r"(?<=\)) ", tables)
            ]
            current.append(Question(text, [{t: c.split() for t, c in group} for group in groups]))
    return sets


class ScriptedModel(BaseHTTPRequestHandler):
    """Replies at once with a query over the first table of the prompt, and times itself."""

    seconds = 0.0

    def do_POST(self) -> None:
        start = time.perf_counter()
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        table = re.findall(r"create table (\S+)", request["messages"][1]["content"])[0]
        message = {"role": "assistant", "content": f"```sql\nselect count(*) from {table}\n```"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1}
        body = json.dumps({"choices": [{"message": message}], "usage": usage})
        ScriptedModel.seconds = time.perf_counter() - start
        self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())


class Resident:
    def __init__(self, workspace: Path, java: str, classpath: str, port: int) -> None:
        model = {"GRAINLINE_MODEL": "scripted", "GRAINLINE_MODEL_URL": f"http://127.0.0.1:{port}"}
        options = ["-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED", "-cp", classpath]
        self.process = subprocess.Popen(
            [java, *options, "-Dstdout.encoding=UTF-8", HERE / "Resident.java", workspace],
            env=os.environ | model,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def run(self, command: str, **values: object) -> tuple[float, Any]:
        assert self.process.stdin and self.process.stdout
        words = [command, *(str(word) for pair in values.items() for word in pair)]
        print("\t".join(words), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        return reply["millis"], reply["answer"]


def name_of(node: str) -> str:
    return node.partition("#")[0].rpartition(".")[2]


def score(resident: Resident, label: str, questions: list[Question]) -> None:
    tables = columns = searched = 0
    sizes, counts = [], []
    for question in questions:
        _, answer = resident.run("ask", question=question.text, show_context=True)
        blocks = re.findall(r"(?ms)^create table \S+ \((.*?)^\);", answer["prompt"][-1]["content"])
        shown: dict[str, set[str]] = {}
        for node, block in zip(answer["tables"], blocks, strict=True):
            declared = re.findall(r"\w+", re.sub("--.*", "", block))
            if node.startswith("model:"):
                shown.setdefault(name_of(node), set()).update(declared)
        has_tables = all(need.keys() & shown.keys() for need in question.needs)
        has_columns = all(
            any(table in shown and set(wanted) <= shown[table] for table, wanted in need.items())
            for need in question.needs
        )
        _, found = resident.run("search", query=question.text, limit=0)
        models = [name_of(hit["id"]) for hit in found["hits"] if hit["id"].startswith("model:")]
        as_many = list(dict.fromkeys(models))[: len(blocks)]
        searched += all(need.keys() & set(as_many) for need in question.needs)
        tables += has_tables
        columns += has_columns
        sizes.append(answer["prompt_tokens"])
        counts.append(len(blocks))
        if not has_columns:
            print(f"  missed a {'column' if has_tables else 'table'}: {question.text}")
    print(
        f"{label}: of {len(questions)} questions, every table in {tables}, and every column too in "
        f"{columns}; at most {max(sizes)} tokens, and a median of {statistics.median(counts):.0f} "
        f"tables. As many models from search have every table in {searched}."
    )


def time_asks(resident: Resident, questions: list[Question], rounds: int) -> None:
    own, searches = [], []
    for _ in range(rounds + 1):
        for question in questions:
            millis, answer = resident.run("ask", question=question.text, fresh=True)
            query = sum(step["millis"] for step in answer["states"] if step["state"] == "execute")
            own.append(millis - query - 1000 * ScriptedModel.seconds * answer["usage"]["calls"])
            searches.append(resident.run("search", query=question.text)[0])
    for label, times in (("ask, model and query aside", own), ("search", searches)):
        warm = times[len(questions) :]
        print(f"{label}, first round: median {statistics.median(times[1 : len(questions)]):.0f} ms")
        median, slow = statistics.median(warm), statistics.quantiles(warm, n=20)[-1]
        print(f"{label}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, {len(warm)} runs")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


def launcher_build() -> tuple[str, str]:
    """The JDK and the class path that the launcher runs."""
    subprocess.run([GRAINLINE, "--version"], stdout=subprocess.DEVNULL, check=True)
    builds = CHECKOUT / "target" / "launcher"
    name, java, _ = (builds / "current").read_text().splitlines()
    return java, (builds / name / "classpath").read_text().strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--questions", type=Path, default=HERE / "mattermost-questions.txt")
    parser.add_argument("--rounds", type=int, default=2, help="timed rounds, after one to warm up")
    parser.add_argument("--classpath", help="run these classes, and not the launcher's build")
    arguments = parser.parse_args()
    java, classpath = ("java", arguments.classpath) if arguments.classpath else launcher_build()
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        resident = Resident(arguments.workspace, java, classpath, server.server_port)
        with resident.process:
            sets = read_questions(arguments.questions)
            if arguments.rounds:
                time_asks(resident, [q for each in sets.values() for q in each], arguments.rounds)
            for label, questions in sets.items():
                score(resident, label, questions)
        server.shutdown()


if __name__ == "__main__":
    main()
