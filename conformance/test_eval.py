"""The bundled suites are sound, give nothing for nothing, and leave room for context to help."""

import pytest
from conftest import CHECKOUT, grainline


@pytest.mark.parametrize("name", ["tidewell", pytest.param("generated", marks=pytest.mark.long)])
def test_an_agent_that_does_nothing_scores_zero(name, tmp_path):
    suite = CHECKOUT / "examples" / "suites" / f"{name}.yml"
    words = ["--suite", suite, "--agent", "true", "--arms", "files", "--run", tmp_path / "run"]
    # A run first checks each query and each fault, and exits with 2 if one is unsound.
    board = grainline(tmp_path, "eval", "agent", *words)["board"]
    assert len(board["attempts"]) == suite.read_text().count("- id:")
    assert not [each for each in board["attempts"] if each["verdict"]["passed"]]


def test_retrieval_finds_what_grep_does_and_follows_a_column_in_fewer_tokens(tmp_path):
    found = grainline(tmp_path, "eval", "retrieval")
    assert found["graph"]["recall"] >= found["grep"]["recall"] > 0
    columns = [case for case in found["cases"] if case["question"] == "down a column"]
    graph, grep = (sum(case[side]["tokens"] for case in columns) for side in ("graph", "grep"))
    assert graph < grep


def test_the_context_separates_right_from_tempting_where_the_ddl_does_not(tmp_path):
    suite = CHECKOUT / "examples" / "suites" / "kettlebank.yml"
    separation = grainline(tmp_path, "eval", "validate", "--suite", suite)["separation"]
    assert separation["separated"] >= 40
    assert not separation["in_ddl"]
