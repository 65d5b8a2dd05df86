// The ways to join two tables, side by side.

import { altered } from "./address.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { nameInput } from "./finder.js";
import { sqlBlock } from "./listing.js";
import {
  assetLink,
  badge,
  empty,
  field,
  folded,
  form,
  heading,
  later,
  list,
  notes,
  place,
  sentence,
  tile,
  tone,
} from "./parts.js";
import { tabsById } from "./tabs.js";
import { capital, cardinality, number, percent } from "./words.js";

const TABLES = /^(model|source|seed|snapshot|table|view)$/;
const STEP = 6;

/** @typedef {Answers["joins"]["paths"][number]} Path */

/** @param {Path["steps"][number]} hop */
function step(hop) {
  const fansOut = hop.cardinality.endsWith("many");
  const on = hop.from_columns.map((column, i) =>
    column === hop.to_columns[i] ? column : `${column} = ${hop.to_columns[i]}`,
  );
  return [
    h(
      "div",
      fansOut ? "hop bad" : "hop",
      h(
        "span",
        { class: `badge ${fansOut ? "bad" : "plain"}`, title: hop.cardinality },
        cardinality(hop.cardinality),
      ),
      h("span", "mono", on.join(", ")),
    ),
    h("div", "stop", assetLink({ id: hop.to, name: hop.to })),
  ];
}

/** @param {Path["steps"][number]["evidence"][number]} reason */
function support({ strength, detail, at }) {
  const [, file = "", line] = /^(.*):(\d+)$/s.exec(at ?? "") ?? [];
  return [badge(strength), sentence(` ${detail} `), place({ file, line: Number(line) })];
}

/**
 * @param {Path} path
 * @param {number} index
 */
function card(path, index) {
  const { fan_out: fanOut, rows_lost: lost, tables } = path;
  const first = tables[0] ?? "";
  return h(
    "article",
    `panel path ${tone(path.verdict)}`,
    h("h2", "row apart", `Path ${index + 1}`, badge(path.verdict)),
    h(
      "div",
      "tiles",
      tile(
        fanOut === null ? "?" : `${number(fanOut)}×`,
        "rows out for each row",
        (fanOut ?? 1) > 1 ? "bad" : "",
      ),
      tile(lost === null ? "?" : percent(lost), "of rows lost", lost ? "warn" : ""),
    ),
    h(
      "div",
      "chain",
      h("div", "stop", assetLink({ id: first, name: first })),
      path.steps.map(step),
    ),
    h(
      "p",
      "",
      sentence(`${path.why.replace(/^(each|never|may|no|only|some|it)\b/, capital)}.`),
      !path.measured && h("span", "dim", " Not measured on data."),
    ),
    folded(
      "Evidence",
      list(
        path.steps.flatMap((hop) => hop.evidence),
        support,
      ),
    ),
    folded("SQL", sqlBlock(path.sql)),
    path.rewrite && folded("A safer form", sqlBlock(path.rewrite)),
  );
}

/**
 * @param {string} from
 * @param {string} to
 * @param {number} limit
 */
async function paths(from, to, limit) {
  const found = await call("joins", { from, to, limit });
  return [
    found.paths.length > 0
      ? h("div", "paths", found.paths.map(card))
      : empty(
          "No path is known",
          "A relationships test, or a model that joins them, would show one.",
        ),
    found.total > found.paths.length &&
      h(
        "a",
        { class: "button", href: altered({ limit: limit + STEP }) },
        `Show more (${number(found.total - found.paths.length)} left)`,
      ),
    notes(found.notes),
  ];
}

/** @type {View} */
export async function joinsView(query) {
  const from = query.get("from") ?? "";
  const to = query.get("to") ?? "";
  return [
    heading(
      "Joins",
      "Every way from one table to another, and what it does to the rows. Best first.",
      tabsById(from, "joins"),
    ),
    form(
      "joins",
      "Find paths",
      field("From", nameInput("from", from, "The table whose rows count", TABLES)),
      field("To", nameInput("to", to, "The table to join to it", TABLES)),
    ),
    from && to && later(paths(from, to, Number(query.get("limit")) || STEP)),
  ];
}
