// One box of a graph, and the panel that tells more of it.

import { href } from "./address.js";
import { h } from "./dom.js";
import { assetLink, badge, breakable, callout, family, list, typeTag } from "./parts.js";
import { IS_SAVED } from "./saved.js";
import { capital, cardinality, count, distinctName, label } from "./words.js";

/** How many letters of a name fit on one line, and on two. */
const [ONE_LINE, LONGEST_NAME] = [22, 46];

/**
 * Long names mostly differ at their ends, so the middle goes.
 * @param {string} name
 */
function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME
    ? `${letters.slice(0, 24).join("")}…${letters.slice(25 - LONGEST_NAME).join("")}`
    : name;
}

/**
 * @param {Box} box
 * @param {{ open: boolean, picked: boolean, flag: Flag | undefined, pick: () => void, toggle: () => void }} state
 */
export function cardHead({ id, card }, { open, picked, flag, pick, toggle }) {
  const name = distinctName(id, card.name);
  const kind = card.type ? label(card.type) : "folded: choose to list them";
  const line =
    card.grain?.replace(/^one row per/, "per") ??
    (card.has_columns ? `${kind}, grain unknown` : kind);
  /** @type {Flag[]} */
  const flags = [
    ...(card.fans_out ? [{ mood: "bad", text: "repeats rows" }] : []),
    ...(card.unsure ? [{ mood: "warn", text: "partly known" }] : []),
  ];
  return h(
    "div",
    "head",
    h(
      "button",
      {
        type: "button",
        class: "pick",
        title: `${name}\n${card.grain ?? kind}`,
        "data-key": id,
        "aria-pressed": String(picked),
        onclick: pick,
      },
      name.length > ONE_LINE
        ? h("strong", "long", breakable(shortened(name)))
        : h("strong", "", name),
      h("small", "", line),
    ),
    card.has_columns &&
      h("button", {
        type: "button",
        class: "toggle",
        title: "Columns",
        "aria-label": `Columns of ${name}`,
        "aria-expanded": String(open),
        "data-key": `open ${id}`,
        onclick: toggle,
      }),
    h(
      "span",
      "flags",
      (flag ? [flag] : flags).map(({ mood, text }) => h("span", `badge ${mood}`, text)),
    ),
  );
}

/** @param {Box} box */
export function cardClass({ card }) {
  return `card ${card.type ? family(card.type) : "fold"}`;
}

/**
 * @param {Box} box
 * @param {Drawing} drawing
 * @param {string} column The column that is traced, if one is.
 */
export function cardDetails({ id, card }, drawing, column) {
  if (!card.type) {
    return [h("h2", "", card.name), list(card.folded, assetLink, card.folded_total)];
  }
  const subject = column ? `${id}#${column}` : id;
  const names = new Map(drawing.boxes.map((box) => [box.id, box.card.name]));
  const joins = drawing.wires
    .filter((wire) => wire.to === id)
    .flatMap((wire) => wire.joins.map((join) => ({ ...join, source: names.get(wire.from) ?? "" })));
  return [
    h("h2", "", breakable(column ? `${card.name}.${column}` : card.name)),
    h("div", "row", typeTag(card.type), card.strength && badge(card.strength)),
    card.has_columns && h("p", "", capital(card.grain ?? "no key is known")),
    card.unsure && callout("warn", "It was not fully analyzed, so lines may be missing."),
    column &&
      h(
        "p",
        "dim",
        "The trace covers the tables that are drawn. Metrics and dashboards may use the column too.",
      ),
    card.further > 0 && h("p", "dim", `${count(card.further, "neighbour")} not drawn.`),
    list(joins, (join) => [
      h("span", `badge ${join.fans_out ? "bad" : "plain"}`, cardinality(join.cardinality)),
      ` ${join.kind} join `,
      breakable(join.label),
      join.label !== join.source && h("span", "dim", ", from ", breakable(join.source)),
      h("p", "dim", join.why),
    ]),
    h(
      "div",
      "row",
      h("a", { class: "button primary", href: href("asset", { name: subject }) }, "Open"),
      h(
        "a",
        { class: "button", href: href("lineage", { name: id, pick: column && id, column }) },
        "Centre here",
      ),
      !IS_SAVED && h("a", { class: "button", href: href("impact", { name: subject }) }, "Impact"),
    ),
  ];
}
