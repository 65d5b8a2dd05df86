// The frame of the page, and the one list of its views.

import { go, here, href } from "./address.js";
import { askView } from "./ask.js";
import { assetView } from "./asset.js";
import { assetsView } from "./assets.js";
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
import { lastAddress, main, navigate } from "./navigation.js";
import { overviewView } from "./overview.js";
import { button } from "./parts.js";
import { IS_SAVED } from "./saved.js";
import { searchView } from "./search.js";
import { banner, failed, markShown, session, signOut, stamp, watch } from "./session.js";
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
const menu = h("nav", { class: "menu", "aria-label": "Views" });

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
        h("a", { href: lastAddress(path), "aria-current": path === current && "page" }, title),
      ),
    ]),
  );
  // On a phone the menu is one row that scrolls.
  const link = menu.querySelector("[aria-current]");
  if (link instanceof HTMLElement) {
    menu.scrollLeft = link.offsetLeft - (menu.clientWidth - link.offsetWidth) / 2;
  }
}

/** The view that the address names, or why it cannot be shown. */
async function make() {
  const { view, query } = here();
  /** @type {Session | undefined} */
  let known;
  let content;
  try {
    const route = offered.find((each) => each.path === view);
    known = await session();
    if (!route) {
      throw new Error(
        ROUTES.some((each) => each.path === view)
          ? "This view needs `grainline serve`."
          : "There is no such view.",
      );
    }
    content = await route.view(query, known);
  } catch (failure) {
    content = failed(failure, redraw);
  }
  const onShown = () => {
    drawMenu(view);
    markShown(known);
  };
  return { content, onShown };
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
    const typing =
      event.target instanceof Element && event.target.matches("input, select, textarea");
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
/** @type {() => void} */
const redraw = navigate(make);
watch(redraw, () => here().view === "change");
