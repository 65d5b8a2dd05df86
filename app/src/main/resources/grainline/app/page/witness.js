// The made-up rows on which a finding shows.

import { h } from "./dom.js";
import { sentence } from "./parts.js";
import { capital, count } from "./words.js";

/** @typedef {NonNullable<Diagnostic["witness"]>} Witness */

const MAX_ROWS = 12;

/** @param {unknown} value */
function cell(value) {
  return value === null
    ? h("td", "dim", "null")
    : h("td", "", typeof value === "object" ? JSON.stringify(value) : String(value));
}

/**
 * @param {Witness["actual"]} rows
 * @param {string} mood
 */
function grid({ name, columns, rows }, mood = "") {
  const shown = columns.length === 0 ? [] : rows.slice(0, MAX_ROWS);
  const whole = shown.length === rows.length && rows.length > 0;
  return h(
    "figure",
    mood,
    h("figcaption", "", name, !whole && h("span", "dim", `: ${count(rows.length, "row")}`)),
    shown.length > 0 &&
      h(
        "table",
        "",
        h(
          "thead",
          "",
          h(
            "tr",
            "",
            columns.map((column) => h("th", "", column)),
          ),
        ),
        h(
          "tbody",
          "",
          shown.map((row) => h("tr", "", row.map(cell))),
        ),
      ),
  );
}

/** @param {Diagnostic} finding */
export function witness({ witness: found, no_witness: reason }) {
  if (!found) {
    return reason && h("span", "dim", sentence(`None, which proves nothing: ${reason}.`));
  }
  return [
    sentence(`${capital(found.summary)}, on these made-up rows.`),
    h(
      "div",
      { class: "witness", tabindex: 0 },
      found.tables.map((table) => grid(table)),
      grid(found.expected, "good"),
      grid(found.actual, "bad"),
    ),
    found.assumes.length > 0 && h("p", "dim", sentence(`If ${found.assumes.join("; ")}.`)),
  ];
}
