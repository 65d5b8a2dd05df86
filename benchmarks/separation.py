"""Counts the wrong answers to one SQL question for which `check --witness` finds rows.

Takes the `benchmarks/leetcode` folder of polygon-sql/polygon. An answer is wrong if random rows
separate it from the reference answer. A witness counts only if DuckDB, given its rows and the
question's keys, separates the two queries as their authors wrote them.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

import duckdb
from measure import GRAINLINE
from polygon import SETS, Question, empty, parents_first, questions, result


def separates(question: Question, answer: str, witness: Any) -> bool:
    connection = empty(question.tables, constraints=True)
    given = {table["name"].lower(): table for table in witness["tables"]}
    try:
        for table in parents_first(question.tables):
            rows = given.get(table.name.lower(), {"columns": [], "rows": []})
            names = ", ".join(json.dumps(name) for name in rows["columns"])
            marks = ", ".join("?" * len(rows["columns"]))
            values = f"({names}) values ({marks})" if names else "default values"
            for row in rows["rows"]:
                connection.execute(f"insert into {table.name} {values}", row)
    except duckdb.Error:
        return False
    results = result(connection, answer), result(connection, question.reference)
    return all(results) and results[0] != results[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most", type=int, default=20, help="answers drawn for each question")
    parser.add_argument("--only", choices=["even", "odd"], help="the questions' numbers")
    arguments = parser.parse_args()
    for half in [arguments.only] if arguments.only else ["even", "odd"]:
        sizes = []
        misses: Counter[str] = Counter()
        for question in questions(arguments.folder, half, arguments.most):
            wrong = [answer for answer in question.answers if question.differs(answer, SETS)]
            command = [str(GRAINLINE), "check", "--witness"]
            findings = question.check(command, wrong)["findings"] if wrong else []
            for i, answer in enumerate(wrong):
                own = [each for each in findings if each["file"] == f"answer{i}.sql"]
                found = [each["witness"] for each in own if each.get("witness")]
                if good := next((w for w in found if separates(question, answer, w)), None):
                    sizes.append(sum(len(table["rows"]) for table in good["tables"]))
                    continue
                reason = own[0].get("no_witness") if own else "no finding"
                misses["its rows do not separate them" if found else reason] += 1
                print(f"{question.number}: {reason}: {answer}\n  against {question.reference}")
        total = len(sizes) + misses.total()
        print(f"{half} questions: {len(sizes)} of {total} ({len(sizes) / total:.1%}),", end=" ")
        print(f"with a median of {statistics.median(sizes)} rows and at most {max(sizes)}")
        for reason, count in misses.most_common():
            print(f"  {count} {reason}", flush=True)


if __name__ == "__main__":
    main()
