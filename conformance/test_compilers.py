"""Real cargo, scip-typescript and scip-python refine the graph of the test suite's samples."""

import os
import shutil
import time

import pytest
from conftest import CHECKOUT, grainline

SAMPLES = CHECKOUT / "code" / "src" / "test" / "resources" / "samples"
CASES = {
    "rust": ("goods/src/stock.rs", "target/doc/goods.json"),
    "python": ("goods/stock.py", "python.scip"),
    "typescript": ("goods/stock.ts", "typescript.scip"),
}


def dependents(workspace, name):
    affected = grainline(workspace, "impact", name)["affected"]
    return {
        each["name"].replace(":", ".").rpartition(".")[2]: each["strength"]
        for each in affected
        if each["hops"] == 1 and each["type"] != "module"
    }


@pytest.mark.parametrize("language", CASES)
def test_a_compiler_proves_the_same_edges_until_its_file_is_stale(language, tmp_path):
    source, evidence = CASES[language]
    workspace = shutil.copytree(SAMPLES / language, tmp_path / language)
    alone = grainline(workspace, "index")["code"]
    before = dependents(workspace, "stock.Item")
    assert before == dict.fromkeys(["Cart", "pick", "load"], "declared")

    indexed = grainline(workspace, "index", "--compilers")
    assert evidence in indexed["code"]["compiler_files"], indexed
    assert indexed["code"]["symbols"] == alone["symbols"]
    after = dependents(workspace, "stock.Item")
    assert (after["Cart"], after["pick"]) == ("proved", "proved")
    assert dependents(workspace, "menu.Item") == {"choose": "proved"}
    if evidence.endswith(".scip"):
        # Only a compiler knows what the values of a collection are.
        assert dependents(workspace, "stock.Item.weigh") == {"load": "proved", "vague": "proved"}

    later = time.time() + 5
    os.utime(workspace / source, (later, later))
    problems = grainline(workspace, "index")["code"]["problems"]
    assert [each["file"] for each in problems] == [evidence]
    assert dependents(workspace, "stock.Item").keys() == before.keys()
