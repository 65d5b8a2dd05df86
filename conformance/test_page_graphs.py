"""The page's graphs at a real project's size: lineage, a column's trace, and a change."""

import pytest
from browsing import assert_accessible, broken_words, cut_boxes, panel, settled, visit
from conftest import grainline
from playwright.sync_api import expect
from sprawl import DEPTH, LONG, WIDTH

SMALLEST_TEXT = """stage => Math.min(...[...stage.querySelectorAll("*")]
  .filter((each) => [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE))
  .map((each) => parseFloat(getComputedStyle(each).fontSize))) * getComputedStyle(stage).scale"""


@pytest.fixture(scope="module", params=["served", "saved"])
def root(request, shop, sprawl, tmp_path_factory):
    if request.param == "served":
        return shop
    folder = tmp_path_factory.mktemp("site")
    grainline(sprawl, "export", "site", folder)
    return (folder / "index.html").as_uri()


def card(page, name, kind="model"):
    return page.locator(f'.card[data-id="{kind}:shop.{name}"]')


def drawn(page, selector):
    return set(page.locator(selector).evaluate_all("all => all.map((each) => each.dataset.key)"))


def flags(page):
    return dict(
        page.locator(".card:has(.badge)").evaluate_all(
            "all => all.map((card) => "
            "[card.dataset.id.split('.')[1], card.querySelector('.flags').innerText])"
        )
    )


def test_choosing_a_column_draws_its_whole_path_and_nothing_else(page, root, sprawl):
    visit(page, root, "lineage?name=final")
    card(page, "final").get_by_role("button", name="Columns of final").click()
    card(page, "final").get_by_role("link", name="due").click()
    expect(page.locator("h1")).to_have_text("final.due")
    edges = grainline(sprawl, "lineage", "final.due", "--up", "--limit", "0")["upstream"]["edges"]
    values = [edge for edge in edges if edge["kind"] in ("copy", "transform")]
    assert drawn(page, ".rows a") == {edge[end] for edge in values for end in ("from", "to")}
    assert drawn(page, ".rows .origin") == {
        "source:shop.raw.orders#total",
        "source:shop.raw.items#price",
    }
    expect(page.locator(".card")).to_have_count(DEPTH + 6)
    expect(page.locator(".thread")).to_have_count(DEPTH + 5)


def test_a_source_that_only_filters_the_model_is_set_apart(page, root):
    visit(page, root, "lineage?name=orders.order_id")
    assert drawn(page, ".rows .origin") == {"source:shop.raw.orders#order_id"}
    assert drawn(page, ".rows .aside") == {"source:shop.raw.orders#state"}
    expect(panel(page, "Sources")).to_contain_text("Its rows are decided by raw.orders.state")
    expect(panel(page, "Expression")).to_contain_text("A copy of raw.orders.order_id.")


def test_a_trace_has_every_reader_and_no_fold(page, root):
    visit(page, root, "lineage?name=orders.total")
    expect(page.locator(".card.use")).to_have_count(WIDTH)
    expect(card(page, "final").locator(".rows")).to_have_text("due")
    expect(page.locator(".fold, .further")).to_have_count(0)
    expect(card(page, "items")).to_have_count(0)


def test_a_trace_comes_with_the_expression_the_sources_and_the_definition(page, root):
    main = visit(page, root, "lineage?name=final.due")
    expect(panel(page, "Expression").locator("pre")).to_have_text("due = amount + price")
    expect(panel(page, "Sources").locator("li")).to_have_text(
        ["raw.items.price", "raw.orders.total"]
    )
    expect(panel(page, "Definition")).to_contain_text("What the customer owes.")
    expect(panel(page, "Definition").locator("pre")).to_have_text("amount = total * 100")
    expect(main).not_to_contain_text("join items")


def test_the_filters_on_the_way_are_there_on_request(page, shop):
    visit(page, shop, "lineage?name=final.due")
    page.get_by_text("Filters and joins on the way").click()
    expect(panel(page, "Definition")).to_contain_text("state <> 'void'")
    assert_accessible(page)


def test_a_trace_says_where_it_stops_and_no_box_there_looks_tested(page, root):
    visit(page, root, "lineage?name=behind.twice")
    expect(card(page, "opaque").locator(".flags")).to_have_text("not understood")
    expect(panel(page, "Sources")).to_contain_text("The trace stops at opaque")
    for name in "opaque", "scored":
        visit(page, root, f"lineage?name={name}&pick=model:shop.{name}")
        expect(card(page, name).locator(".flags")).to_have_text("not understood")
        expect(page.locator(".details")).to_contain_text("Lines may be missing")
        expect(page.locator("main .badge.good")).to_have_count(0)


@pytest.mark.parametrize("view", ["lineage", "asset"])
def test_a_column_that_does_not_exist_is_not_called_tested(page, shop, view):
    for name, said in ("orders.nope", "Nothing is called"), ("loose.nope", "may not exist"):
        main = visit(page, shop, f"{view}?name={name}")
        expect(main.locator(".callout.warn")).to_contain_text(said)
        expect(main.locator(".badge.good")).to_have_count(0)


@pytest.mark.parametrize(
    "view",
    [
        "lineage?name=orders",
        "lineage?name=step_12&up=12&down=12",
        "lineage?name=orders.total",
        "change?commit=filtered",
    ],
)
def test_a_large_graph_opens_legibly_and_fit_shows_all_of_it(page, shop, view):
    visit(page, shop, view)
    expect(page.locator(".card.focus")).to_be_in_viewport(ratio=1)
    assert page.locator(".stage").evaluate(SMALLEST_TEXT) >= 12
    assert cut_boxes(page) == []
    expect(page.locator(".beyond")).to_be_visible()
    page.get_by_role("button", name="Fit").click()
    expect(page.locator(".beyond")).to_be_hidden()
    spare = "f => [f.scrollWidth - f.clientWidth, f.scrollHeight - f.clientHeight]"
    assert page.locator(".frame").evaluate(spare) == [0, 0]


def test_red_is_only_for_a_model_with_an_error(page, root):
    visit(page, root, "lineage?name=items")
    expect(page.locator(".ratio.many text").first).to_have_text("1:N")
    expect(card(page, "lines").locator(".badge")).to_have_count(0)
    expect(page.locator(".stage .bad")).to_have_text(["1 error"])
    expect(card(page, "doubled").locator(".badge.warn")).to_have_text("1 warning")
    card(page, "unfiltered").locator(".pick").click()
    expect(page.locator(".details .callout.bad")).to_contain_text("NULL", ignore_case=True)
    expect(visit(page, root, "asset?name=lines").locator(".bad")).to_have_count(0)


def test_a_commit_is_reviewed_with_every_dashboard_that_it_reaches(page, shop):
    main = visit(page, shop, "change")
    page.get_by_label("Review").fill("filtered")
    page.keyboard.press("Enter")
    expect(panel(page, "Models changed").locator("tbody tr")).to_have_count(1)
    expect(panel(page, "Models changed")).to_contain_text("fewer: it can only lose rows")
    expect(main.locator(".finding").first).to_contain_text("fewer: it can only lose rows")
    expect(page.locator(".card.use")).to_have_count(WIDTH)
    expect(page.locator(".card.fold")).to_have_count(1)
    assert [name for name, text in flags(page).items() if "edited" in text] == ["orders"]


def test_one_button_leads_to_each_dashboard_that_is_out_of_sight(page, shop):
    visit(page, shop, "change?commit=filtered")
    first = page.locator(".card.use").evaluate_all(
        """all => all.filter((card) => {
          const [box, frame] = [card, card.closest(".frame")].map((e) => e.getBoundingClientRect());
          return box.top < frame.top || box.bottom > frame.bottom;
        }).map((card) => card.dataset.id)"""
    )
    lead = page.get_by_role("button", name="more dashboards: next")
    expect(lead).to_contain_text(str(len(first)))
    reached = set()
    for _ in range(WIDTH):
        lead.click()
        shown = page.locator(".card:has(:focus)")
        expect(shown).to_be_in_viewport(ratio=0.99)
        reached.add(shown.get_attribute("data-id"))
        if reached >= set(first):
            break
    assert reached >= set(first)


@pytest.mark.parametrize("view", ["lineage?name=orders&width=60", "change?commit=filtered"])
def test_a_long_name_wraps_between_its_words(page, shop, view):
    visit(page, shop, view)
    assert broken_words(page) == []
    spare = "all => all.map((each) => each.scrollHeight - each.clientHeight)"
    assert max(page.locator(".pick .long").evaluate_all(spare)) <= 1


def test_a_name_that_is_too_long_for_its_box_loses_its_middle(page, shop):
    visit(page, shop, f"lineage?name={LONG}")
    start, end = card(page, LONG).locator("strong").inner_text().split("…")
    assert len(start) > 15 and LONG.startswith(start) and LONG.endswith(f"_{end}")


def test_an_edited_macro_is_marked_and_not_the_model_that_calls_it(page, shop):
    visit(page, shop, "change?commit=filtered..rescaled")
    assert flags(page) == {"cents": "edited", "step_00": "altered: definition"}


def test_what_was_deleted_is_drawn_and_its_reader_is_not_called_edited(page, shop):
    visit(page, shop, "change?base=rescaled..pruned")
    assert flags(page) == {"spare": "deleted", "needs_spare": "broken reference"}
    expect(page.locator(".wire")).to_have_count(1)
    card(page, "spare").locator(".pick").click()
    expect(page.locator(".details")).to_contain_text("The change deletes it")
    assert_accessible(page)


def test_a_wrong_range_says_what_is_wrong(page, shop):
    expect(visit(page, shop, "change?commit=start..nope")).to_contain_text("no revision nope")


def test_a_graph_keeps_its_settings_and_place_across_tabs_and_back(page, shop):
    visit(page, shop, "lineage?name=model:shop.step_12&up=12")
    frame = page.locator(".frame")
    place = "f => [f.scrollLeft, f.dataset.scale]"
    page.get_by_role("button", name="Zoom in").click()
    frame.evaluate("f => f.scrollTo(700, 0)")
    before = frame.evaluate(place)
    for come_back in page.locator(".tabs").get_by_text("Lineage").click, page.go_back:
        page.get_by_role("link", name="About").click()
        expect(page.locator(".summary")).to_be_visible()
        come_back()
        expect(page.get_by_role("combobox", name="Up")).to_have_value("12")
        settled(page)
        assert frame.evaluate(place) == before
