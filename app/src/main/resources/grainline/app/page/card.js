// One box of a graph, and the panel that tells more of it.

import { href } from "./address.js";
import { h } from "./dom.js";
import { ownerOfKey } from "./grain.js";
import {
  assetLink,
  badge,
  breakable,
  callout,
  family,
  list,
  message,
  place,
  sentence,
  tone,
  typeTag,
} from "./parts.js";
import { IS_SAVED } from "./saved.js";
import { capital, cardinality, count, distinctName, label, pieces } from "./words.js";

/** As in graph.css: the width of a name's line, and how much larger a short name is written. */
const [LINE_WIDTH, LARGER] = [182, 13 / 12];
const MOST_FOLDED = 50;

const ruler = new OffscreenCanvas(0, 0).getContext("2d");

/** @param {string} text As part of a long name. */
function widthOf(text) {
  if (ruler && !ruler.font.startsWith("bold")) {
    ruler.font = `bold 12px ${getComputedStyle(document.body).fontFamily}`;
  }
  return ruler?.measureText(text).width ?? 0;
}

/** @param {string[]} parts How many of them fit on a line. */
function fitting(parts) {
  const over = parts.findIndex((_, i) => widthOf(parts.slice(0, i + 1).join("")) > LINE_WIDTH);
  return over < 0 ? parts.length : over;
}

/**
 * A long name takes two lines. Such names mostly differ at their ends, so its middle goes.
 * @param {string} name
 */
function title(name) {
  if (widthOf(name) * LARGER <= LINE_WIDTH) {
    return h("strong", "", name);
  }
  // A word that is wider than a line has to break between its letters.
  const words = pieces(name)
    .flatMap((piece) => piece.split(/(?<= )/))
    .flatMap((word) => (fitting([word]) ? [word] : [...word]));
  const [top, bottom] = [fitting(words), words.length - fitting(words.toReversed())];
  const letters = [...words.slice(0, Math.max(top, bottom)).join("")];
  const first = bottom > top ? [...letters.slice(0, fitting(["…", ...letters]) - 1), "…"] : letters;
  return h(
    "strong",
    "long",
    first.join(""),
    h("wbr", ""),
    words.slice(Math.max(top, bottom)).join(""),
  );
}

/**
 * Red is for errors alone. A join that repeats rows is often meant, and is no flag.
 * @param {Box["card"]} card
 * @returns {Flag[]}
 */
function flagsOf({ gap, findings }) {
  const worst = findings[0]?.severity;
  const alike = findings.filter((each) => each.severity === worst);
  return [
    ...(gap ? [{ mood: "warn", text: gap.whole ? "not understood" : "partly known" }] : []),
    ...(worst ? [{ mood: tone(worst), text: count(alike.length, worst) }] : []),
  ];
}

/**
 * @param {Box} box
 * @param {boolean} picked
 * @param {Flag | undefined} flag What to write on it, in the place of its own flags.
 * @param {() => void} onclick
 */
export function cardHead({ id, card }, picked, flag, onclick) {
  const name = distinctName(id, card.name);
  const kind = card.type ? label(card.type) : "folded: choose to list them";
  const line =
    card.grain?.replace(/^(probably )?one row per/, "$1per") ??
    (card.has_columns ? `${kind}, grain unknown` : kind);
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
        onclick,
      },
      title(name),
      h("small", "", line),
    ),
    h(
      "span",
      "flags",
      (flag ? [flag] : flagsOf(card)).map(
        ({ mood, text }) => text && h("span", `badge ${mood}`, text),
      ),
    ),
  );
}

/** @param {Box} box */
export function cardClass({ card }) {
  return `card ${card.type ? family(card.type) : "fold"}`;
}

/**
 * A column in its box, which leads to its trace.
 * @param {string} id
 * @param {string} column
 */
export function columnRow(id, column) {
  const name = `${id}#${column}`;
  return h("a", { href: href("lineage", { name }), title: column, "data-key": name }, column);
}

/** @param {NonNullable<Box["card"]["gap"]>} gap */
export function gapText(gap) {
  return [message(capital(gap.message)), " ", place(gap)];
}

/**
 * @param {Box} box
 * @param {Drawing} drawing
 * @param {Flag | undefined} flag
 */
export function cardDetails({ id, card }, drawing, flag) {
  if (!card.type) {
    return [h("h2", "", card.name), list(card.folded, assetLink, MOST_FOLDED)];
  }
  const top = [h("h2", "", breakable(card.name)), typeTag(card.type)];
  if (flag?.gone) {
    return [top, h("p", "", "The change deletes it.")];
  }
  const { gap, strength } = card;
  const names = new Map(drawing.boxes.map((box) => [box.id, box.card.name]));
  const tables = drawing.boxes.map((box) => ({ id: box.id, name: box.card.name }));
  const joins = drawing.wires
    .filter((wire) => wire.to === id)
    .flatMap((wire) => wire.joins.map((join) => ({ ...join, source: names.get(wire.from) ?? "" })));
  return [
    top,
    h(
      "div",
      "row",
      h("a", { class: "button primary", href: href("asset", { name: id }) }, "Open"),
      h("a", { class: "button", href: href("lineage", { name: id }) }, "Centre"),
      !IS_SAVED && h("a", { class: "button", href: href("impact", { name: id }) }, "Impact"),
    ),
    gap && callout("warn", h("strong", "", "Lines may be missing. "), gapText(gap)),
    card.findings.map((each) =>
      callout(tone(each.severity), sentence(each.message), " ", place(each)),
    ),
    card.has_columns &&
      h(
        "p",
        "",
        sentence(capital(card.grain ?? "no key is known")),
        " ",
        strength && !gap && badge(strength),
      ),
    card.further > 0 && h("p", "dim", `${count(card.further, "neighbour")} not drawn.`),
    list(joins, (join) => [
      h("span", "badge plain", cardinality(join.cardinality)),
      ` ${join.kind} join `,
      breakable(join.label),
      join.label !== join.source && h("span", "dim", ", from ", breakable(join.source)),
      h(
        "p",
        "dim",
        sentence(join.why, {
          elsewhere: ownerOfKey(join.why, tables) ?? href("asset", { name: id }),
        }),
      ),
    ]),
  ];
}
