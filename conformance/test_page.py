"""The web page and the static site, in headless Chromium."""

import os
import re
import shutil
from urllib.parse import quote

import pytest
from conftest import CHECKOUT, grainline
from playwright.sync_api import expect, sync_playwright
from serving import MARKUP, PERIODS, Model, serve

expect.set_options(timeout=60_000)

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
def browser():
    path = shutil.which("chromium")
    assert path, "Put chromium on the PATH, as install_web in .ci/web.sh does."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """Fails a test in which the page throws, breaks its policy or asks another machine."""
    page = browser.new_page(viewport={"width": 1360, "height": 820})
    page.set_default_timeout(60_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    local = re.compile(r"http://127\.0\.0\.1:|file:")
    page.on("request", lambda sent: local.match(sent.url) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def site(company, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    grainline(company, "export", "site", folder)
    return folder


def visit(page, root, view):
    page.goto("about:blank")
    page.goto(f"{root}#/{view}")
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator("main")


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


@pytest.mark.parametrize(("view", "text"), (READ_ONLY | SERVED).items())
def test_a_view_opens_at_its_address_and_is_accessible_in_both_themes(page, served, view, text):
    expect(visit(page, served, view)).to_contain_text(text)
    page.evaluate((CHECKOUT / "web/node_modules/axe-core/axe.min.js").read_text())
    rules = {"light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "dark": ["color-contrast"]}
    for theme, tags in rules.items():
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_css("color-scheme", theme)
        found = page.evaluate("tags => axe.run({runOnly: tags})", tags)["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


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
    expect(page.locator(".ratio.bad text")).to_have_text(["N:N"])
    card = page.locator(".card.focus")
    tab_to(page, card.locator(".toggle"))
    page.keyboard.press("Enter")
    column = card.get_by_role("button", name="arr", exact=True)
    expect(column).to_be_visible()
    tab_to(page, column)
    page.keyboard.press("Enter")
    expect(column).to_have_attribute("aria-pressed", "true")
    expect(column).to_be_focused()
    page.keyboard.press("p")
    expect(page.get_by_role("link", name="Open")).to_be_focused()
    page.keyboard.press("Escape")
    expect(column).to_be_focused()
    page.reload()
    traced = page.locator('[data-id="model:tidewell.stg_subscriptions"] .rows button')
    expect(traced).to_have_text(["seats"])
    expect(page.locator('[data-id="model:tidewell.reporting_periods"].lit')).to_have_count(0)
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
    edited = (company / PERIODS).read_text()
    try:
        (company / PERIODS).write_text(edited.replace("'week'", "'month'"))
        expect(page.locator("main")).to_contain_text("The check passes")
    finally:
        (company / PERIODS).write_text(edited)
    expect(page.locator("main")).to_contain_text("The check fails")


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
    expect(page.locator("tbody tr")).to_have_count(3)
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


def test_a_drawing_that_nearly_fits_is_whole_and_a_source_has_its_group(page, served):
    visit(page, served, "lineage?name=int_customer_periods")
    for card in page.locator(".card").all():
        expect(card).to_be_in_viewport(ratio=0.99)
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
