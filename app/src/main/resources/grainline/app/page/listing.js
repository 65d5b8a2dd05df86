// Source text with line numbers, and the evidence marked on its lines.

import { altered, href } from "./address.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { moreButton } from "./more.js";
import { badge, button, callout, heading, sentence, tone } from "./parts.js";
import { count, number } from "./words.js";

const KEYWORDS =
  "select|from|where|group by|order by|partition by|having|qualify|with|as|on|using|join|left|right|inner|full|outer|cross|union|all|distinct|case|when|then|else|end|and|or|not|in|is|null|over|limit|between";
const TOKENS = new RegExp(
  String.raw`(--.*|\{#.*?#\})|(\{\{.*?\}\}|\{%.*?%\})|('[^']*')|\b(${KEYWORDS})\b`,
  "gi",
);
const CLASSES = ["comment", "template", "string", "keyword"];
/** As in Placeholder.java. */
const PLACEHOLDER = /__unknown__|__private_/;
const SHOWN_AT_FIRST = 60;

/** @param {string} text */
function coloured(text) {
  const parts = [];
  let done = 0;
  for (const found of text.matchAll(TOKENS)) {
    const kind = CLASSES[found.slice(1).findIndex(Boolean)] ?? "";
    parts.push(text.slice(done, found.index), h("span", kind, found[0]));
    done = found.index + found[0].length;
  }
  return [...parts, text.slice(done)];
}

/**
 * A piece of SQL that is only to be read.
 * @param {string} text
 * @param {string} [name] What it is the value of.
 */
export function expression(text, name) {
  return h(
    "pre",
    { class: "sql", tabindex: 0 },
    name && h("span", "dim", `${name} = `),
    coloured(text),
  );
}

/**
 * A whole query, which is offered for copying if it can be run.
 * @param {string} text
 */
export function sqlBlock(text, runnable = !PLACEHOLDER.test(text)) {
  const shown = expression(text);
  if (!runnable) {
    return [
      callout("warn", "It cannot be run as it is: a part is unknown or private."),
      text && shown,
    ];
  }
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      // A page that comes over plain HTTP from another machine may not write to the clipboard.
      getSelection()?.selectAllChildren(shown);
      copy.textContent = "Selected: copy it by key";
    }
  });
  copy.ariaLive = "polite";
  copy.addEventListener("blur", () => {
    copy.textContent = "Copy";
  });
  return h("div", "copyable", copy, shown);
}

/**
 * @param {Answers["source"]} source
 * @param {Mark[]} marks
 * @param {(line: number) => boolean} shows
 */
function lines(source, marks, shows) {
  const isSql = /\.sql(\.j2)?$/i.test(source.file);
  const rows = source.lines.map((text, i) => {
    const line = source.first + i;
    if (!shows(line)) {
      return (i === 0 || shows(line - 1)) && h("div", "line gap", h("span", "at", "⋯"));
    }
    const own = marks.filter((mark) => mark.line === line);
    const worst = ["bad", "warn", "good", "plain"].find((mood) =>
      own.some((mark) => tone(mark.word) === mood),
    );
    return h(
      "div",
      worst ? `line marked ${worst}` : "line",
      h("span", "at", String(line)),
      h("code", "", isSql ? coloured(text) : text),
      own.map(
        (mark) =>
          mark.text && h("span", "remark", badge(mark.word), " ", sentence(mark.text, mark)),
      ),
    );
  });
  return h("div", "listing", rows);
}

/**
 * A file around one line and its marks, which opens to the whole.
 * @param {string} file
 * @param {Mark[]} marks
 * @param {number} [from] The line at which the thing that is shown starts.
 */
export async function excerpt(file, marks, from) {
  const source = await call("source", { file, line: from ?? marks[0]?.line });
  const length = from === 1 ? SHOWN_AT_FIRST : 14;
  /** @param {number} line */
  const shows = (line) =>
    (from !== undefined && line >= from && line < from + length) ||
    marks.some((mark) => Math.abs(mark.line - line) <= 2);
  const part = lines(source, marks, shows);
  const all = moreButton("lines", "button", () => {
    part.replaceWith(lines(source, marks, () => true));
    all.hidden = true;
  });
  const isWhole = source.lines.length === source.total;
  all.textContent = `Show ${isWhole ? "all " : ""}${count(source.lines.length, "line")}`;
  all.hidden = source.lines.every((_, i) => shows(source.first + i));
  const rest = h(
    "a",
    { class: "button", href: href("source", { file }) },
    `Open all ${count(source.total, "line")}`,
  );
  return [part, all, !isWhole && rest];
}

/** @type {View} */
export async function sourceView(query) {
  const file = query.get("file") ?? "";
  const line = Number(query.get("line"));
  const source = await call("source", { file, line: line || undefined });
  const last = source.first + source.lines.length - 1;
  const listing = lines(source, [{ line, word: "", text: "" }], () => true);
  listing.querySelector(".marked")?.setAttribute("data-reveal", "");
  const extent =
    source.lines.length < source.total
      ? `lines ${number(source.first)} to ${number(last)} of ${number(source.total)}`
      : count(source.total, "line");
  const pages = () => [
    source.first > 1 &&
      h("a", { class: "button", href: altered({ line: source.first - 1 }) }, "Earlier lines"),
    last < source.total &&
      h("a", { class: "button", href: altered({ line: last + 1 }) }, "Later lines"),
  ];
  return [
    heading(file.replace(/.*\//s, ""), `${file} · ${extent}`, ...pages()),
    h("div", "panel", listing),
    source.lines.length < source.total && h("div", "row", pages()),
  ];
}
