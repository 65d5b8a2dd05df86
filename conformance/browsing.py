"""Headless Chromium, and the steps that the page's tests share."""

import re
import shutil
from urllib.parse import quote

import pytest
from conftest import CHECKOUT
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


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
    page = browser.new_page(
        viewport={"width": 1280, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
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


def settled(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator("main")


def visit(page, root, view):
    page.goto("about:blank")
    page.goto(f"{root}#/{quote(view, safe='?=&%:/')}")
    return settled(page)


def panel(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=re.compile(f"^{title}")))


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def copied(page, within):
    """What each Copy button puts on the clipboard, once every fold is open."""
    for fold in within.locator("details:not([open]):not(:has(form)) > summary").element_handles():
        fold.click()
    settled(page)
    texts = []
    for button in within.locator(".copyable > button").all():
        button.click()
        expect(button).to_have_text("Copied")
        texts.append(page.evaluate("navigator.clipboard.readText()"))
    return texts


def cut_boxes(page):
    """The boxes that an edge of the graph's frame runs through."""
    return page.locator(".frame").evaluate(
        """frame => {
          const { left, top } = frame.getBoundingClientRect();
          const [right, bottom] = [left + frame.clientWidth, top + frame.clientHeight];
          return [...frame.querySelectorAll(".card")].filter((card) => {
            const box = card.getBoundingClientRect();
            return box.right > left && box.left < right && box.bottom > top && box.top < bottom
              && (box.left < left || box.right > right || box.top < top || box.bottom > bottom);
          }).map((card) => card.dataset.id);
        }"""
    )


def broken_words(page):
    """The names that wrap between two letters."""
    return page.locator("main").evaluate(
        r"""main => {
          const found = [];
          const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
          while (texts.nextNode()) {
            const node = texts.currentNode;
            if (node.parentElement.closest("pre, .listing")) continue;
            for (const word of node.data.matchAll(/[a-z0-9]{2,20}/gi)) {
              const range = new Range();
              range.setStart(node, word.index);
              range.setEnd(node, word.index + word[0].length);
              const tops = new Set([...range.getClientRects()].map((box) => box.top));
              if (tops.size > 1) found.push(node.data);
            }
          }
          return found;
        }"""
    )


def assert_accessible(page):
    """By axe-core's rules in both themes, and at a phone's width."""
    page.evaluate((CHECKOUT / "web/node_modules/axe-core/axe.min.js").read_text())
    rules = {"light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "dark": ["color-contrast"]}
    for theme, tags in rules.items():
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_css("color-scheme", theme)
        found = page.evaluate("tags => axe.run({runOnly: tags})", tags)["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
