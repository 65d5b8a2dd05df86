"""Each "and 7 more" in the server's sentences leads to the rest."""

import json

import pytest
from browsing import panel, visit
from conftest import grainline
from playwright.sync_api import expect
from serving import serve
from sprawl import commit, ref

PARTS = [f"part_{n:02}" for n in range(14)]


def grouped(parts):
    listed = ", ".join(parts)
    return f"select {listed}, sum(n) as n from {{{{ source('raw', 'facts') }}}} group by {listed}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("cuts")
    facts = {"name": "facts", "columns": [{"name": name} for name in [*PARTS, "n"]]}
    files = {
        "dbt_project.yml": "name: shop\n",
        "grainline.yml": "dialect: duckdb\n",
        "models/schema.yml": json.dumps({"sources": [{"name": "raw", "tables": [facts]}]}),
        "models/wide.sql": grouped(PARTS),
        "models/flat.sql": "select 1 as one, 2 as two",
        "models/joined.sql": f"select n from {ref('flat')} join {ref('wide')} on one = part_00",
    }
    copies = ", ".join(f"{n} as {name}" for n, name in enumerate(PARTS))
    reader = {"models/reader.sql": f"select * from {ref('flat')}"}
    commit(
        made, "start", files | reader | {"models/flat.sql": f"select 1 as one, 2 as two, {copies}"}
    )
    commit(made, "narrowed", files)
    return made


@pytest.fixture(scope="module")
def server(folder):
    with serve(folder) as page:
        yield page


@pytest.fixture(scope="module", params=["served", "saved"])
def root(request, server, folder, tmp_path_factory):
    if request.param == "served":
        return server
    site = tmp_path_factory.mktemp("site")
    grainline(folder, "export", "site", site)
    return (site / "index.html").as_uri()


def test_a_long_grain_unfolds(page, root):
    # The second drawing has its grain from the server's cache.
    box = "lineage?name=wide&pick=model:shop.wide"
    for view, part in ("asset?name=wide", ".grain"), (box, ".details"), (box, ".lead"):
        said = visit(page, root, view).locator(part)
        said.get_by_role("button", name="and 9 more").click()
        expect(said).to_contain_text(f"{', '.join(PARTS)} columns", use_inner_text=True)


def test_a_key_that_the_index_holds_cut_leads_to_its_table(page, root):
    visit(page, root, "asset?name=joined")
    panel(page, "Joins").get_by_role("link", name="and 8 more").click()
    expect(page.locator("h1")).to_have_text("wide")


def test_a_finding_of_a_change_unfolds(page, server):
    main = visit(page, server, "change?commit=narrowed")
    finding = main.locator(".finding h2", has_text="flat no longer has")
    finding.get_by_role("button", name="and 9 more").click()
    expect(finding).to_contain_text(", ".join(PARTS))


def test_other_callers_get_no_rests(page, server):
    assert "rests" not in page.request.get(f"{server}api/describe?name=wide").json()


def test_a_name_with_too_many_meanings_to_list_leads_to_search(page, shop):
    main = visit(page, shop, "asset?name=order_id")
    main.get_by_role("link", name="Search for order_id").click()
    expect(page.locator("h1")).to_have_text("Search: order_id")
