// Descriptions and documents, with the commonest marks of Markdown. HTML in them stays text. A link to the
// web works, and any other is only marked, for links.js to resolve.

import { h } from "./dom.js";
import { table } from "./parts.js";

const INLINE = new RegExp(
  [
    "`(?<code>[^`\\n]+)`",
    String.raw`\*\*(?<strong>[^*\n]+)\*\*`,
    String.raw`\[\[(?<page>[^[\]|\n]+)(?:\|(?<alias>[^[\]\n]*))?\]\]`,
    String.raw`!?\[(?<words>(?:[^[\]]|!\[[^[\]]*\]\([^()]*\))*)\]\(<?(?<target>(?:[^()\s<>]|\([^()\s]*\))*)>?(?: +"[^"\n]*")?\)`,
    String.raw`<(?<angled>https?://[^\s<>]+)>`,
    String.raw`(?<bare>https?://[^\s<>()\x60"]*[^\s<>()\x60".,;:!?'*\]…])(?![^\s]*…)`,
    String.raw`\\(?<escaped>[!-/:-@[-\x60{-~])`,
    String.raw`&#(?<point>\d{1,5}|x[\da-f]{1,4});`,
  ].join("|"),
  "gi",
);
const DEFINITION = /^ {0,3}\[([^[\]^]+)\]: +<?([^\s<>]+)>?.*$/gm;
const REFERENCE = /\[([^[\]]+)\](?:\[([^[\]]*)\])?(?![(:\]])/g;
const ITEM = /^ *([-*+]|\d{1,3}\.) +/;
const RULE = /^[-:| ]+$/;

/**
 * A link to another site, if that is what the address is.
 * @param {string} address
 * @param {Child} words
 */
export function webLink(address, words) {
  return (
    /^(https?:\/\/|mailto:)/i.test(address) &&
    h("a", { href: address, rel: "noopener noreferrer", target: "_blank" }, words)
  );
}

/**
 * @param {string} target
 * @param {string} label A link inside it would be a link in a link, so only its text is kept.
 */
function link(target, label) {
  const words = h("span", "", inline(label)).textContent || target;
  return webLink(target, words) || h("span", { "data-link": target, title: target }, words);
}

/**
 * @param {string} text
 * @returns {Child[]}
 */
export function inline(text) {
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (const found of text.matchAll(INLINE)) {
    const { code, strong, page, alias, words, target, angled, bare, escaped, point } =
      found.groups ?? {};
    const address = angled ?? bare;
    parts.push(
      text.slice(done, found.index),
      code && h("code", "", code),
      strong && h("strong", "", inline(strong)),
      page && link(page, alias ?? page),
      target !== undefined && link(target, words ?? ""),
      address && webLink(address, address),
      escaped,
      point && String.fromCodePoint(Number(`0${point}`)),
    );
    done = found.index + found[0].length;
  }
  return [...parts, text.slice(done)];
}

/** @param {string} text */
export function prose(text) {
  const defined = new Map(
    [...text.matchAll(DEFINITION)].map(([, name = "", to]) => [name.toLowerCase(), to]),
  );
  /** @type {(whole: string, words: string, name?: string) => string} */
  const spelledOut = (whole, words, name) => {
    const target = defined.get((name || words).toLowerCase());
    return target ? `[${words}](${target})` : whole;
  };
  const blocks = text.split(/^ *```.*$/m).map((part, i) =>
    i % 2
      ? h("pre", "", part.trim())
      : part
          .replace(DEFINITION, "")
          .replace(REFERENCE, spelledOut)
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
