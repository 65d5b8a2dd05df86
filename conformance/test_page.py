"""The web page and the static site, in headless Chromium."""

import os
import re
from contextlib import contextmanager
from urllib.parse import quote

import duckdb
import pytest
from browsing import assert_accessible, copied, cut_boxes, panel, tab_to, visit
from conftest import grainline
from playwright.sync_api import expect
from serving import MARKUP, PERIODS, Model, serve

RECORD_STATES = """() => {
  window.states = [];
  const text = (selector) => document.querySelector(selector).textContent;
  const note = () => states.push([text(".stamp"), text("main").includes("30.4×"), scrollY]);
  new MutationObserver(note).observe(document.body, {subtree: true, childList: true});
}"""

# Each view's address, and something that only it shows.
READ_ONLY = {
    "": "with a known grain",
    "assets?type=exposure": "board_deck",
    "search?query=churn": "int_churned_customers",
    "asset?name=fct_invoices": "900 rows on",
    "asset?name=int_customer_periods": "Do not add up arr",
    "asset?name=metric:tidewell.arr": "It is at list price",
    "asset?name=doc:/library/finance/revenue-policy.md": "ARR is a balance",
    "lineage?name=arr_by_channel&open=model:tidewell.dim_channels": "channel_id",
    "lineage?name=arr_by_month.arr": "stripe.subscriptions.seats",
    "change": "arr_by_month.arr will be about 4.3× too large",
    "findings": "<a@b>",
    "gaps": "made in Looker's UI",
    "documents?uri=doc:/library/finance/": "Review churn",
    "themes": "Revenue policy",
    "domains?pick=domain:finance": "billings_by_region",
    f"source?file={PERIODS}&line=6": "date_trunc('week', day)",
}
SERVED = {
    "impact?name=stg_subscriptions.seats": "board_deck",
    "asset?name=fct_invoices.status": "paid, open",
    "joins?from=customer_arr&to=dim_channels": "12%",
    "causes?name=board_deck&symptom=high": "reporting_periods changes grain",
    "ask": "Question",
    "agents": "never called",
}


@pytest.fixture(scope="module")
def site(company, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    grainline(company, "export", "site", folder)
    return folder


@pytest.mark.parametrize(("view", "text"), (READ_ONLY | SERVED).items())
def test_a_view_opens_at_its_address_and_is_accessible_in_both_themes(page, served, view, text):
    expect(visit(page, served, view)).to_contain_text(text)
    assert_accessible(page)


def test_search_as_you_type_by_keyboard(page, served):
    visit(page, served, "")
    page.keyboard.type("/fct_invo")
    expect(page.get_by_role("option").first).to_contain_text("fct_invoices")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".grain")).to_contain_text("One row per invoice_id")
    expect(page.locator("main")).to_be_focused()
    expect(page.locator(".line.marked").first).to_contain_text("left join lines")
    expect(page.locator(".chart circle")).to_have_count(2)
    page.go_back()
    expect(page.locator("h1")).to_have_text("tidewell")


def test_a_column_is_traced_by_keyboard_and_kept_in_the_address(page, served):
    visit(page, served, "lineage?name=int_customer_periods")
    expect(page.locator(".ratio.many text")).to_have_text(["N:N"])
    card = page.locator(".card.focus")
    tab_to(page, card.locator(".pick"))
    page.keyboard.press("Enter")
    page.keyboard.press("p")
    expect(page.get_by_role("link", name="Open")).to_be_focused()
    page.keyboard.press("Escape")
    expect(card.locator(".pick")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    column = card.get_by_role("link", name="arr", exact=True)
    expect(column).to_be_visible()
    tab_to(page, column)
    page.keyboard.press("Enter")
    expect(column).to_have_attribute("aria-current", "true")
    page.reload()
    traced = page.locator('[data-id="model:tidewell.stg_subscriptions"] .rows a')
    expect(traced).to_have_text(["seats"])
    expect(page.locator('[data-id="model:tidewell.reporting_periods"]')).to_have_count(0)
    boxes = [each.bounding_box() for each in page.locator(".card").all()]
    for a in boxes:
        below = [b["y"] for b in boxes if b is not a and b["x"] == a["x"] and b["y"] >= a["y"]]
        assert all(y >= a["y"] + a["height"] for y in below)


def test_a_fold_lists_what_it_stands_for(page, served):
    visit(page, served, "lineage?name=board_deck&up=1&width=3")
    page.get_by_role("button", name="4 more").click()
    expect(page.locator(".details li")).to_have_count(4)


def test_an_error_shows_its_witness(page, served):
    visit(page, served, "change")
    witness = page.locator(".finding.bad .witness").first
    expect(witness.locator("figure.good figcaption")).to_contain_text("before")
    assert witness.locator("figure.good td").all_inner_texts() != (
        witness.locator("figure.bad td").all_inner_texts()
    )


def test_the_change_view_follows_the_files(page, served, company):
    visit(page, served, "change")
    expect(page.locator(".card.focus")).to_contain_text("reporting_periods")
    expect(page.locator('[data-id="exposure:tidewell.board_deck"]')).to_contain_text("affected")
    with edited(company / PERIODS, ("'week'", "'month'")):
        expect(page.locator("main")).to_contain_text("The check passes")
    expect(page.locator("main")).to_contain_text("The check fails")


@contextmanager
def edited(file, *replacements):
    before = text = file.read_text()
    for old, new in replacements:
        text = text.replace(old, new)
    file.write_text(text)
    try:
        yield
    finally:
        file.write_text(before)


def test_a_save_keeps_the_place_and_no_old_verdict_is_called_up_to_date(page, served, company):
    main = visit(page, served, "change")
    page.get_by_label("Against").fill("half typed")
    page.evaluate("scrollTo(0, 600)")
    page.evaluate(RECORD_STATES)
    with edited(company / PERIODS, ("'week'", "'day'")):
        expect(main).to_contain_text("30.4× too large")
        expect(page.locator(".stamp")).to_contain_text("Up to date")
        states = page.evaluate("states")
    assert {top for _, _, top in states} == {600}
    # The old verdict is up to date until the page hears of the save, and never after.
    old = ["Up to date" in stamp for stamp, is_new, _ in states if not is_new]
    assert old == sorted(old, reverse=True) and not old[-1]
    expect(page.get_by_label("Against")).to_have_value("half typed")
    expect(page.get_by_label("Against")).to_be_focused()


def test_every_dashboard_of_a_change_is_drawn_and_its_data_is_compared(page, served, company):
    invoices = next(company.glob("models/**/fct_invoices.sql"))
    with (
        edited(company / PERIODS, ("'week'", "'month'")),
        edited(invoices, ("group by invoice_id", "group by invoice_id, kind")),
    ):
        affected = page.request.get(f"{served}api/check?limit=0").json()["affected"]
        boards = {each["id"] for each in affected if each["type"] in ("dashboard", "exposure")}
        visit(page, served, "change")
        ids = page.locator(".card").evaluate_all("all => all.map((each) => each.dataset.id)")
        assert boards <= set(ids)
        collections = page.locator(".card", has_text="collections").first
        expect(collections).to_contain_text("affected")
        assert cut_boxes(page) == []
        for part in page.locator(".card.focus"), page.locator(".card", has_text="board_deck"):
            expect(part).to_be_in_viewport(ratio=1)
        lead = page.get_by_role("button", name="→ collections")
        expect(lead).to_be_in_viewport(ratio=1)
        lead.click()
        expect(collections).to_be_in_viewport(ratio=1)
        expect(panel(page, "Models changed")).to_contain_text("fct_invoices")
        expect(panel(page, "Tests that may break")).to_contain_text("invoice_id")
        page.get_by_role("button", name="Compare the data").click()
        diff = panel(page, "Data diff")
        expect(diff).to_contain_text(re.compile(r"fct_invoices: .*\d+ repeated"))
        expect(diff.locator("tbody tr").first).to_contain_text("fct_invoicesrows")
        assert_accessible(page)


def test_a_double_click_on_ask_pays_once_and_its_sql_runs(page, served, company):
    main = visit(page, served, "ask?question=Billings over time")
    sent = []
    page.on("request", lambda request: request.url.endswith("/api/ask") and sent.append(request))
    page.get_by_role("button", name="Ask").dblclick()
    expect(page.locator(".chart")).to_be_visible()
    assert len(sent) == 1
    [sql] = copied(page, main)
    with duckdb.connect(company / "tidewell.duckdb", read_only=True) as warehouse:
        assert warehouse.execute(sql).fetchall()


@pytest.mark.parametrize(("question", "drawn"), [("by channel", ".bar"), ("over time", ".chart")])
def test_ask_draws_a_chart_and_no_link_calls_the_model(page, served, question, drawn):
    before = Model.calls
    visit(page, served, f"ask?question={quote('Revenue ' + question)}")
    assert Model.calls == before
    page.get_by_role("button", name="Ask").click()
    expect(page.locator(drawn).first).to_be_visible()
    expect(page.locator("pre.sql")).to_contain_text("select")


def test_ask_suits_its_answer_to_the_rows_and_claims_none_for_a_failure(page, served):
    main = visit(page, served, "ask")

    def ask(question):
        page.get_by_label("Question").fill(f"Revenue {question}")
        page.keyboard.press("Enter")

    ask("by status")
    expect(page.locator(".chart polyline")).to_have_count(2)
    ask("in one row")
    expect(page.locator(".tile strong")).to_have_text(["1,234,567", "0.00123", "9007199254740993"])
    ask("of nothing")
    expect(main).to_contain_text("Failed")
    expect(main).not_to_contain_text("0 rows")


def test_a_list_is_narrowed_to_one_type_in_the_address(page, served):
    visit(page, served, "impact?name=stg_subscriptions.seats")
    page.get_by_role("link", name="Exposures 3").click()
    expect(page.locator(".affected tbody tr")).to_have_count(3)
    assert page.url.endswith("&type=exposure")
    expect(page.get_by_role("link", name="Exposures 3")).to_be_focused()


def test_on_a_phone_no_cell_is_cut_off_and_the_menu_shows_the_view(page, served):
    page.set_viewport_size({"width": 390, "height": 800})
    for view in "asset?name=fct_invoices", "impact?name=stg_subscriptions.seats", "agents":
        visit(page, served, view)
        spare = page.locator(".table").evaluate_all(
            "all => all.map(each => each.scrollWidth - each.clientWidth)"
        )
        assert set(spare) == {0}
    expect(page.locator(".menu [aria-current]")).to_be_in_viewport(ratio=1)


def test_a_finding_links_to_what_it_reaches(page, served):
    visit(page, served, "change")
    page.locator(".finding").first.get_by_role("link", name="board_deck").click()
    expect(page.locator("h1")).to_have_text("board_deck")


def test_a_document_stands_with_its_sections_and_is_called_by_its_title(page, served):
    visit(page, served, "documents?uri=doc:/library/finance/")
    names = "Month-end close", "Reconcile", "Review churn"
    lefts = [page.get_by_role("link", name=name).bounding_box()["x"] for name in names]
    assert max(lefts) - min(lefts) < 40
    expect(visit(page, served, "themes").locator(".side")).to_contain_text("Tide charts")


def test_a_source_is_drawn_with_its_group(page, served):
    visit(page, served, "lineage?name=stg_payments")
    expect(page.locator('[data-id^="source:"] strong')).to_have_text("billing.payments")


@pytest.mark.parametrize("saved", [False, True])
def test_html_shows_as_text(page, served, site, saved):
    root = (site / "index.html").as_uri() if saved else served
    lineage = "lineage?name=marked&open=model:tidewell.marked"
    search = f"search?query={quote(MARKUP)}"
    for view in "asset?name=marked", lineage, "findings", "assets?type=exposure", search:
        expect(visit(page, root, view)).to_contain_text(MARKUP)
        expect(page.locator("main img, #injected, a[href^=javascript]")).to_have_count(0)


def test_the_site_shows_each_read_only_view_from_a_folder(page, site):
    root = (site / "index.html").as_uri()
    for view, text in READ_ONLY.items():
        expect(visit(page, root, view)).to_contain_text(text)
        expect(page.locator("main")).not_to_contain_text("does not hold")
    expect(visit(page, root, "joins")).to_contain_text("needs grainline serve")
    measure = visit(page, root, "asset?name=invoices.total_billed")
    expect(measure).to_contain_text("leaves out what a BI measure counts")
    page.keyboard.type("/days_to_pay")
    page.get_by_role("option", name="fct_invoices.days_to_pay").click()
    expect(page.locator("h1")).to_have_text("fct_invoices")


def test_the_site_holds_no_value_from_the_warehouse(company, site):
    profile = grainline(company, "describe", "fct_invoices")["profile"]
    earliest = next(each["min"] for each in profile["columns"] if each["name"] == "issued_on")
    assert earliest not in "".join(file.read_text() for file in site.glob("data/*.js"))


def test_a_token_is_not_left_in_the_field_that_takes_its_place(page, served):
    page.route("**/api/server*", lambda route: route.fulfill(status=401, json={}), times=1)
    visit(page, served, "ask")
    page.get_by_label("Token").fill("secret")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question")).to_have_value("")


def test_a_token_is_asked_for_and_an_old_graph_says_so(page, tmp_path):
    token = os.urandom(12).hex()
    (tmp_path / "a.sql").write_text("create view a as select 1 as one")
    with serve(tmp_path, GRAINLINE_TOKENS=f"read:{token}") as root:
        visit(page, root, "asset?name=a")
        for typed, shown in ("wrong", "does not know that token"), (token, "select 1 as one"):
            page.get_by_label("Token").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(shown)
        assert token not in page.url

        lock = tmp_path / ".grainline/refresh.lock"
        lock.unlink()
        lock.mkdir()
        (tmp_path / "a.sql").write_text("create view a as select 2 as two")
        expect(page.locator(".banner")).to_contain_text(re.compile(r"is \d+ seconds? old"))
        page.reload()
        expect(page.get_by_title("Trace this column")).to_have_text("one")

        lock.rmdir()
        page.get_by_role("button", name="Show the new graph").click()
        expect(page.get_by_title("Trace this column")).to_have_text("two")

        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("a")
    expect(page.locator(".banner")).to_contain_text("cannot be reached")
