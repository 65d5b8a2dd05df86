"""The page's lists, impact and asset pages at a real project's size."""

import os
import re
from urllib.parse import urlparse

import pytest
from browsing import panel, settled, visit
from conftest import grainline
from playwright.sync_api import expect
from serving import serve
from sprawl import DEPTH, LAST, LONG, WIDTH


@pytest.mark.parametrize("name", ["orders", "raw.orders.state"])
def test_impact_lists_the_tests_of_what_it_reaches(page, shop, sprawl, name):
    main = visit(page, shop, f"impact?name={name}")
    total = grainline(sprawl, "impact", name)["tests"]
    expect(main.locator(".lead")).to_contain_text(f"and {total} tests")
    tests = panel(page, "Tests \\d")
    expect(tests.get_by_role("link")).to_have_count(total)
    expect(tests).to_contain_text(f"unique_{LAST}_order_id")


def test_a_long_name_leaves_every_column_of_impact_in_sight(page, shop):
    visit(page, shop, "impact?name=orders").get_by_role("button", name="Show more").click()
    expect(page.locator(".affected")).to_contain_text(LONG)
    page.evaluate("scrollTo(0, 0)")
    assert page.locator(".affected .table").evaluate("t => t.scrollWidth - t.clientWidth") == 0
    for title in "Hops", "Evidence", "Owner":
        expect(page.get_by_role("columnheader", name=title)).to_be_in_viewport(ratio=1)


def test_impact_keeps_its_column_by_way_of_lineage(page, shop):
    visit(page, shop, "impact?name=orders.total")
    for tab, part in ("Lineage", ".rows [aria-current]"), ("Impact", ".affected"):
        page.locator(".tabs").get_by_text(tab).click()
        expect(page.locator(part)).to_be_visible()
        expect(page.locator("h1")).to_have_text("orders.total")


def test_a_note_on_the_whole_workspace_does_not_open_impact(page, shop):
    main = visit(page, shop, "impact?name=step_20")
    expect(main.locator(".callout")).to_have_count(0)
    main.get_by_text("The workspace has gaps").click()
    expect(main.get_by_text("unread.yml")).to_be_visible()


def test_a_model_leads_with_grain_population_and_measures(page, shop):
    main = visit(page, shop, "asset?name=final")
    titles = main.locator(".stack").first.locator("h2")
    assert titles.all_inner_texts()[:4] == ["Grain", "Population", "Measures", "Description"]
    expect(main.locator(".summary")).to_be_in_viewport(ratio=1)
    expect(panel(page, "Population")).to_contain_text("amount > 0")
    expect(panel(page, "Measures").get_by_role("link")).to_have_text(["due"])


def test_assets_are_browsed_by_folder(page, shop):
    visit(page, shop, "assets")
    tree = page.get_by_role("navigation", name="Folders")
    tree.get_by_role("link", name=f"chain {DEPTH + 1}").click()
    expect(page.locator("tbody tr")).to_have_count(DEPTH + 1)
    tree.get_by_role("link", name="step_03").click()
    expect(page.locator("h1")).to_have_text("step_03")


def test_a_column_links_to_its_model(page, shop):
    visit(page, shop, "asset?name=final.due").locator(".lead").get_by_text(
        "final", exact=True
    ).click()
    expect(page.locator("h1")).to_have_text("final")


def test_the_links_of_a_document_work(page, shop):
    guide = "asset?name=doc:/notes/guide.md"
    for words, title in (
        ("the rules", "Voids"),
        ("the model", "orders.sql"),
        ("the rules again", "Rules"),
    ):
        for part in "Text", "Links":
            visit(page, shop, guide)
            panel(page, part).get_by_role("link", name=words, exact=True).click()
            expect(page.locator("h1")).to_have_text(title)
    visit(page, shop, guide)
    for part in panel(page, "Text"), panel(page, "Links"):
        expect(part.get_by_role("link")).to_have_count(4)
        vendor = part.get_by_role("link", name="the vendor")
        expect(vendor).to_have_attribute("href", "https://vendor.example/docs")
        expect(part.locator(".badge.warn")).to_contain_text("broken")


def test_a_token_that_may_write_records_a_finding_and_a_revoked_one_signs_in_again(page, tmp_path):
    reader, writer = os.urandom(12).hex(), os.urandom(12).hex()
    (tmp_path / "a.sql").write_text("create view a as select 1 as one")
    (tmp_path / "b.sql").write_text("create view b as select 2 as two")

    def sign_in(token):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("a")

    with serve(tmp_path, GRAINLINE_TOKENS=f"read:{reader},read+write:{writer}") as root:
        visit(page, root, "asset?name=a")
        sign_in(reader)
        expect(page.get_by_text("Record a finding")).to_have_count(0)
        page.get_by_role("button", name="Sign out").click()
        sign_in(writer)
        page.get_by_text("Record a finding").click()
        page.get_by_label("Conclusion").fill("One is constant")
        page.get_by_label("How it was reached").press_sequentially("a/b")
        page.get_by_label("Your name").fill("Finance")
        page.get_by_role("button", name="Record").dblclick()
        expect(page.locator(".finding")).to_contain_text("One is constant")
        [saved] = grainline(tmp_path, "findings", "list")["findings"]
        assert saved["body"].strip() == "a/b"

        other = {"name": "b", "id": saved["id"], "title": "Another"}
        token = {"Authorization": f"Bearer {writer}"}
        refused = page.request.post(f"{root}api/findings", data=other, headers=token)
        assert (refused.status, "Choose another id" in refused.text()) == (400, True)
        expect(visit(page, root, "asset?name=a")).to_contain_text("One is constant")
    with serve(tmp_path, urlparse(root).port, GRAINLINE_TOKENS=f"read:{reader}"):
        expect(page.locator("h1")).to_have_text("Sign in")
        sign_in(reader)


def test_search_counts_and_filters_every_hit(page, shop, sprawl):
    hits = grainline(sprawl, "search", "order", "--limit", "0", "--type", "column")["total"]
    visit(page, shop, "search?query=order")
    assert hits > 50
    page.get_by_role("link", name=f"Columns {hits}").click()
    page.get_by_role("button", name=f"and {hits - 50} more").click()
    expect(page.locator(".results li:visible")).to_have_count(hits)


def test_what_is_left_out_of_a_list_or_a_file_can_be_reached(page, shop):
    visit(page, shop, "asset?name=orders")
    readers = panel(page, "Downstream")
    readers.get_by_role("button", name=re.compile(r"and \d+ more")).click()
    expect(readers.get_by_role("link", name="report_of")).to_have_count(WIDTH)
    visit(page, shop, "").get_by_role("link", name=f"All {WIDTH} exposures").click()
    expect(page.locator("tbody tr")).to_have_count(WIDTH)
    main = visit(page, shop, "source?file=models/marts/lengthy.sql")
    main.get_by_role("link", name="Later lines").first.click()
    expect(main).to_contain_text("lines 3,001 to 3,501 of 3,501")
    expect(main.locator(".line").last).to_contain_text("the_end")
    main.get_by_role("link", name="Earlier lines").first.click()
    expect(main).to_contain_text("lines 1 to 3,000")


def test_a_filter_outlives_a_change_of_type_or_of_view(page, shop):
    visit(page, shop, "assets")
    page.get_by_label("Filter by name").fill("_07")
    page.get_by_role("link", name="Exposures").click()
    expect(page.locator("tbody a")).to_have_text(["board_07"])
    for view in "Gaps", "Assets":
        page.locator(".menu").get_by_text(view).click()
        expect(page.locator("h1")).to_have_text(view)
    expect(page.locator("tbody a")).to_have_text(["board_07"])


def test_back_finds_a_list_as_it_was_left(page, shop):
    visit(page, shop, "search?query=order&type=column")
    page.get_by_role("button", name="more").click()
    link = page.locator(".results li").nth(52).get_by_role("link").first
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    expect(page.locator(".tabs")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == top > 800


def test_a_cause_does_not_pass_off_the_owner_of_a_dashboard_as_its_own(page, shop):
    visit(page, shop, "causes?name=board_03&symptom=low")
    cause = page.locator(".finding").first
    expect(cause.locator("dt:text-is('Owner') + dd")).to_have_text("Nobody is named.")
    expect(cause).to_contain_text("Team 3, the owner of board_03, downstream")
    cause.locator("dt:text-is('Commit') + dd a").click()
    expect(panel(page, "Models changed")).to_contain_text("orders")


def test_home_says_why_it_has_two_counts_of_models(page, shop, sprawl):
    own = grainline(sprawl, "status")["models"]["total"]
    main = visit(page, shop, "")
    expect(main.locator(".tile").first).to_contain_text(f"of {own} models")
    expect(main).to_contain_text(f"Of the {own + 1} models, {own} are the workspace's own SQL")


def test_no_name_on_a_domain_is_cut(page, shop):
    visit(page, shop, "domains")
    expect(page.locator(".regions")).to_contain_text("report_of_the_daily_takings_for_region_0")
    page.set_viewport_size({"width": 1060, "height": 800})
    spare = "all => all.map((each) => each.scrollWidth - each.clientWidth)"
    assert set(settled(page).locator(".region :is(strong, small)").evaluate_all(spare)) == {0}
