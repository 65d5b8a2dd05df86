// Descriptions and documents, with the commonest marks of Markdown. HTML in them stays text, and a
// link shows only its words.

import { h } from "./dom.js";
import { table } from "./parts.js";

const INLINE =
  /`([^`\n]+)`|\*\*([^*\n]+)\*\*|!?\[([^[\]\n]*)\]\([^()\s]*\)|\\([!-/:-@[-`{-~])|&#(\d{1,5}|x[\da-f]{1,4});/gi;
const ITEM = /^ *([-*+]|\d{1,3}\.) +/;
const RULE = /^[-:| ]+$/;

/**
 * @param {string} text
 * @returns {Child[]}
 */
export function inline(text) {
  const parts = [];
  let done = 0;
  for (const found of text.matchAll(INLINE)) {
    const [whole, code, strong, words, escaped, point] = found;
    parts.push(text.slice(done, found.index));
    parts.push(code && h("code", "", code), strong && h("strong", "", inline(strong)), words);
    parts.push(escaped, point && String.fromCodePoint(Number(`0${point}`)));
    done = found.index + whole.length;
  }
  return [...parts, text.slice(done)];
}

/** @param {string} text */
export function prose(text) {
  const blocks = text.split(/^ *```.*$/m).map((part, i) =>
    i % 2
      ? h("pre", "", part.trim())
      : part
          .replace(/^#{1,6} .*$/gm, "\n$&\n")
          .split(/\n\s*\n/)
          .map(block),
  );
  return text.trim() !== "" && h("div", "prose", blocks);
}

/**
 * @param {string} raw
 * @returns {Child}
 */
function block(raw) {
  const text = raw.trim();
  if (/^#{1,6} /.test(text)) {
    return h("p", "title", inline(text.replace(/^#+ /, "")));
  }
  if (text.startsWith(">")) {
    return h("blockquote", "", inline(text.replace(/^> ?/gm, "")));
  }
  const lines = text.split("\n");
  const listAt = lines.findIndex((line) => ITEM.test(line));
  if (listAt > 0) {
    return [lines.slice(0, listAt), lines.slice(listAt)].map((some) => block(some.join("\n")));
  }
  if (listAt === 0) {
    const items = text
      .split(/\n(?= *(?:[-*+]|\d{1,3}\.) )/)
      .map((item) =>
        h("li", { value: /^ *(\d+)/.exec(item)?.[1] }, inline(item.replace(ITEM, ""))),
      );
    return h("ul", "", items);
  }
  if (text.startsWith("|") && RULE.test(lines[1] ?? "")) {
    const [titles = [], , ...rows] = lines.map((line) =>
      line
        .trim()
        .replace(/^\||\|$/g, "")
        .split(/(?<!\\)\|/),
    );
    const plain = titles.map((title) => ` ${title.replaceAll("*", "")}`);
    return table(plain, rows, (row) => row.map(inline));
  }
  return text.startsWith("|") ? h("pre", "", text) : text && h("p", "", inline(text));
}
