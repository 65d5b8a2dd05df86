// Source text with line numbers, and the evidence marked on its lines.

import { call } from "./api.js";
import { h } from "./dom.js";
import { badge, button, heading, tone } from "./parts.js";
import { count, number } from "./words.js";

const KEYWORDS =
  "select|from|where|group by|order by|partition by|having|qualify|with|as|on|using|join|left|right|inner|full|outer|cross|union|all|distinct|case|when|then|else|end|and|or|not|in|is|null|over|limit|between";
const TOKENS = new RegExp(
  String.raw`(--.*|\{#.*?#\})|(\{\{.*?\}\}|\{%.*?%\})|('[^']*')|\b(${KEYWORDS})\b`,
  "gi",
);
const CLASSES = ["comment", "template", "string", "keyword"];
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

/** @param {string} text */
export function sqlBlock(text) {
  return h("pre", { class: "sql", tabindex: 0 }, coloured(text));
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
      own.map((mark) => mark.text && h("span", "remark", badge(mark.word), " ", mark.text)),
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
  const all = button(
    `Show ${source.lines.length < source.total ? "" : "all "}${count(source.lines.length, "line")}`,
    () => {
      part.replaceWith(lines(source, marks, () => true));
      all.hidden = true;
    },
  );
  all.hidden = source.lines.every((_, i) => shows(source.first + i));
  return [part, all];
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
  return [heading(file.replace(/.*\//s, ""), `${file} · ${extent}`), h("div", "panel", listing)];
}
