// All that a search finds.

import { call } from "./api.js";
import { h } from "./dom.js";
import { assetLink, empty, heading, kinds, list, notes, place } from "./parts.js";
import { inline } from "./prose.js";
import { count, label } from "./words.js";

const STEP = 50;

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
  const found = await call("search", { query: words, limit: 0 });
  const remarks = [
    ...Object.entries(found.corrections).map(([typed, meant]) => `Read '${typed}' as '${meant}'.`),
    ...(found.all_words || found.total === 0 ? [] : ["Nothing has all of the words."]),
    ...found.notes.filter((note) => !note.startsWith("--")),
  ];
  const [chips, kept] = kinds(found.hits, (hit) => hit.type, query.get("type"));
  const hits = list(
    kept,
    (hit) => [
      h(
        "div",
        "row",
        hit.type === "line" ? h("code", "", hit.name) : assetLink(hit),
        h("span", "dim", label(hit.type)),
        place(hit),
      ),
      hit.excerpt && h("p", "dim", excerpt(hit.excerpt)),
    ],
    STEP,
  );
  return [
    heading(`Search: ${words}`, `${count(found.total, "match")}, best first`),
    chips,
    notes(remarks),
    hits ? h("div", "panel results", hits) : empty("Nothing matches", "Try fewer words."),
  ];
}
