// All that a search finds, and the list of every asset.

import { altered, remember } from "./address.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { assetLink, empty, heading, kinds, list, notes, place, table, typeTag } from "./parts.js";
import { inline } from "./prose.js";
import { count, label } from "./words.js";

const STEP = 50;
const ALPHABET = new Intl.Collator("en", { ignorePunctuation: true, numeric: true });

/** @param {string} text It has lost the addresses of its links, and may start as a list's item. */
function excerpt(text) {
  return inline(text.replace(/^[-*+] /, "").replace(/\[([^[\]]+)\] /g, "$1"));
}

/** @type {View} */
export async function searchView(query) {
  const words = query.get("query") ?? "";
  if (!words) {
    return [heading("Search", ""), empty("Type in the box above", "Press `/` to go there.")];
  }
  const limit = Number(query.get("limit")) || STEP;
  const found = await call("search", { query: words, limit });
  const remarks = [
    ...Object.entries(found.corrections).map(([typed, meant]) => `Read '${typed}' as '${meant}'.`),
    ...(found.all_words || found.total === 0 ? [] : ["Nothing has all of the words."]),
    ...found.notes.filter((note) => !note.startsWith("--")),
  ];
  const [chips, kept] = kinds(found.hits, (hit) => hit.type, query.get("type"));
  const hits = list(kept, (hit) => [
    h(
      "div",
      "row",
      hit.type === "line" ? h("code", "", hit.name) : assetLink(hit),
      h("span", "dim", label(hit.type)),
      place(hit),
    ),
    hit.excerpt && h("p", "dim", excerpt(hit.excerpt)),
  ]);
  return [
    heading(
      `Search: ${words}`,
      found.total > found.hits.length
        ? `The best ${found.hits.length} of ${count(found.total, "match")}`
        : count(found.total, "match"),
    ),
    chips,
    notes(remarks),
    hits ? h("div", "panel results", hits) : empty("Nothing matches", "Try fewer words."),
    found.total > found.hits.length &&
      h("a", { class: "button", href: altered({ limit: limit * 2 }) }, "Show more"),
  ];
}

/** @type {View} */
export async function assetsView(query) {
  const { assets } = await call("assets");
  const first = assets.some((asset) => asset.type === "model") ? "model" : null;
  const [chips, ofType] = kinds(assets, (asset) => asset.type, query.get("type") ?? first);
  ofType.sort((a, b) => ALPHABET.compare(a.name, b.name));
  const filter = h("input", {
    type: "text",
    "aria-label": "Filter by name or path",
    placeholder: "Filter by name or path",
    value: query.get("filter") ?? "",
  });
  const results = h("div", "panel");
  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const kept = ofType.filter((asset) =>
      words.every((w) => `${asset.name} ${asset.file}`.toLowerCase().includes(w)),
    );
    const rows = table(["Name", "Type", "Description", "File"], kept, (asset) => [
      assetLink({ id: asset.id, name: asset.name }),
      ofType === assets && typeTag(asset.type),
      inline(asset.description),
      place(asset),
    ]);
    fill(results, rows || empty("Nothing matches", "Try another type, or a shorter filter."));
  };
  filter.addEventListener("input", () => {
    remember({ filter: filter.value });
    show();
  });
  show();
  return [heading("Assets", "", filter), chips, results];
}
