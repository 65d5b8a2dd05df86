"""Counts the answers to one SQL question that `check` proves the same as its reference answer.

Takes the `benchmarks/leetcode` folder of polygon-sql/polygon. Each answer that DuckDB runs becomes
an edit to a view of the reference answer. DuckDB then runs both on random rows that keep the
question's primary and foreign keys: a pair that differs there must never be called the same.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

from measure import GRAINLINE
from polygon import SETS, Question, questions

# Every pair is run on the first few sets of rows, and one that is called the same on all of them.
FEW = 3


def called_the_same(program: str, question: Question) -> set[str]:
    """The answers about which `check` has nothing to say."""
    report = question.check([program, "check"], question.answers)
    parts = report["findings"] + report["affected"] + report["unchecked"]
    named = set(re.findall(r"answer(\d+)", json.dumps(parts)))
    return {text for i, text in enumerate(question.answers) if str(i) not in named}


def score(question: Question, programs: list[str]) -> Counter[str]:
    proofs = [called_the_same(program, question) for program in programs]
    tally = Counter(questions=1)
    for answer in question.answers:
        differs = question.differs(answer, SETS if any(answer in each for each in proofs) else FEW)
        tally["differ" if differs else "agree"] += 1
        for program, proved in zip(programs, proofs, strict=True):
            tally[f"{program} {'false' if differs else 'proved'}"] += answer in proved
            if differs and answer in proved:
                print(f"{program} is wrong on {question.number}: {answer}", file=sys.stderr)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--before", help="another build's launcher, to compare with")
    parser.add_argument("--most", type=int, default=0, help="answers drawn for each question")
    parser.add_argument("--only", choices=["even", "odd"], help="the questions' numbers")
    arguments = parser.parse_args()
    programs = [str(GRAINLINE), *([arguments.before] if arguments.before else [])]
    wrong = 0
    for half in [arguments.only] if arguments.only else ["even", "odd"]:
        tally: Counter[str] = Counter()
        for question in questions(arguments.folder, half, arguments.most):
            tally.update(score(question, programs))
        agree = tally["agree"]
        print(f"{tally['questions']} {half} questions: {tally['differ']} differ, {agree} agree")
        for program in programs:
            proved, false = tally[f"{program} proved"], tally[f"{program} false"]
            print(f"  {program}: {proved} proved ({proved / agree:.1%}), {false} false", flush=True)
        wrong += tally[f"{programs[0]} false"]
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
