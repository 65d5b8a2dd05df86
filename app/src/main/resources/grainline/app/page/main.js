// The frame of the page, and the one list of its views.

import { go, here, href } from "./address.js";
import { askView } from "./ask.js";
import { assetView } from "./asset.js";
import { causesView } from "./causes.js";
import { changeView } from "./change.js";
import { documentsView } from "./documents.js";
import { fill, h } from "./dom.js";
import { finder } from "./finder.js";
import { findingsView } from "./findings.js";
import { gapsView } from "./gaps.js";
import { impactView } from "./impact.js";
import { joinsView } from "./joins.js";
import { lineageView } from "./lineage.js";
import { sourceView } from "./listing.js";
import { domainsView, themesView } from "./maps.js";
import { overviewView } from "./overview.js";
import { button } from "./parts.js";
import { IS_SAVED } from "./saved.js";
import { assetsView, searchView } from "./search.js";
import { banner, failed, session, signOut, stamp, watch } from "./session.js";
import { usageView } from "./usage.js";

/** @type {{ path: string, view: View, title?: string, group?: string, served?: boolean }[]} */
const ROUTES = [
  { path: "", view: overviewView, title: "Overview", group: "Explore" },
  { path: "assets", view: assetsView, title: "Assets", group: "Explore" },
  { path: "lineage", view: lineageView, title: "Lineage", group: "Explore" },
  { path: "domains", view: domainsView, title: "Domains", group: "Explore" },
  { path: "change", view: changeView, title: "Change", group: "Check" },
  { path: "joins", view: joinsView, title: "Joins", group: "Check", served: true },
  { path: "causes", view: causesView, title: "Root cause", group: "Check", served: true },
  { path: "findings", view: findingsView, title: "Findings", group: "Check" },
  { path: "gaps", view: gapsView, title: "Gaps", group: "Check" },
  { path: "documents", view: documentsView, title: "Documents", group: "Read" },
  { path: "themes", view: themesView, title: "Themes", group: "Read" },
  { path: "ask", view: askView, title: "Ask", group: "AI", served: true },
  { path: "agents", view: usageView, title: "Agents", group: "AI", served: true },
  { path: "asset", view: assetView },
  { path: "impact", view: impactView, served: true },
  { path: "search", view: searchView },
  { path: "source", view: sourceView },
];
const THEME = "grainline-theme";

const offered = ROUTES.filter((route) => !(IS_SAVED && route.served));
const main = h("main", { tabindex: -1 });
const menu = h("nav", { class: "menu", "aria-label": "Views" });
let turn = 0;
let shown = "";

/** @param {string} current */
function drawMenu(current) {
  const groups = Map.groupBy(
    offered.filter((route) => route.group),
    (route) => route.group,
  );
  fill(
    menu,
    [...groups].map(([group, routes]) => [
      h("span", "group", group),
      routes.map(({ path, title }) =>
        h("a", { href: href(path), "aria-current": path === current && "page" }, title),
      ),
    ]),
  );
  // On a phone the menu is one row that scrolls.
  const link = menu.querySelector("[aria-current]");
  if (link instanceof HTMLElement) {
    menu.scrollLeft = link.offsetLeft - (menu.clientWidth - link.offsetWidth) / 2;
  }
}

async function draw() {
  const mine = ++turn;
  const { view, query } = here();
  main.setAttribute("aria-busy", "true");
  let content;
  try {
    const route = offered.find((each) => each.path === view);
    const known = await session();
    if (!route) {
      throw new Error(
        ROUTES.some((each) => each.path === view)
          ? "This view needs `grainline serve`."
          : "There is no such view.",
      );
    }
    content = await route.view(query, known);
  } catch (failure) {
    content = failed(failure, draw);
  }
  if (mine === turn) {
    show(
      view,
      `${view} ${query.get("name") ?? query.get("file") ?? query.get("uri") ?? query.get("id")}`,
      content,
    );
  }
}

/**
 * What tells a control from the others, also after its view is drawn anew.
 * @param {Element | null} control
 */
function keyOf(control) {
  return control?.getAttribute("name") ?? control?.getAttribute("href");
}

/**
 * @param {string} view
 * @param {string} subject Where it stays the same, so do the focus and the scroll.
 * @param {Child} content
 */
function show(view, subject, content) {
  const control = keyOf(main.querySelector(":focus"));
  const typing = document.activeElement?.id === "search" && view !== "search";
  drawMenu(view);
  fill(main, content).removeAttribute("aria-busy");
  main.dataset.view = view;
  document.title = `${main.querySelector("h1")?.textContent} · Grainline`;
  if (shown && !typing) {
    const again =
      subject === shown &&
      control &&
      [...main.querySelectorAll("select, .chip")].find((each) => keyOf(each) === control);
    (again instanceof HTMLElement ? again : main).focus({ preventScroll: true });
  }
  if (subject !== shown) {
    scrollTo(0, 0);
  }
  shown = subject;
  main.querySelector("[data-reveal]")?.scrollIntoView({ block: "center" });
}

function searchBox() {
  const box = finder(
    {
      id: "search",
      "aria-label": "Search",
      placeholder: "Search models, columns, dashboards and documents",
    },
    (hit, input) => {
      input.value = "";
      input.blur();
      const { id, type, file, line } = hit;
      go(type === "line" ? href("source", { file, line }) : href("asset", { name: id }));
    },
  );
  const input = box.querySelector("input");
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, select");
    if ((event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      input?.focus();
      input?.select();
    }
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(href("search", { query: input?.value.trim() }));
  };
  return h("form", { role: "search", onsubmit }, box, h("kbd", "", "/"));
}

/** Follows the system until it is pressed. */
function themeSwitch() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {string} theme */
  const use = (theme) => {
    root.dataset.theme = theme;
    control.textContent = theme === "dark" ? "Light theme" : "Dark theme";
  };
  const follow = () => use(localStorage.getItem(THEME) ?? (system.matches ? "dark" : "light"));
  const control = button("", () => {
    localStorage.setItem(THEME, root.dataset.theme === "dark" ? "light" : "dark");
    follow();
  });
  system.addEventListener("change", follow);
  follow();
  return control;
}

const skip = button("Skip to the content", () => main.focus());
skip.classList.add("skip");
const brand = h(
  "a",
  { class: "brand", href: href("") },
  h("img", { src: "icon.svg", alt: "" }),
  "Grainline",
);
fill(
  document.body,
  h("header", "", skip, brand, searchBox(), stamp, signOut, themeSwitch()),
  menu,
  banner,
  main,
);
drawMenu(here().view);
addEventListener("hashchange", draw);
watch(draw, () => here().view === "change" && !main.querySelector(":focus"));
draw();
