// Where the links of documents lead.

import { href } from "./address.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { badge, breakable } from "./parts.js";
import { prose, webLink } from "./prose.js";

/** The files that the server shows whether or not the graph is made of them. */
const SOURCE = /\.(sql|mdx?|lkml|rs|py|java|tsx?)$/i;

/**
 * The address of a place in the library or of a source file, if it is one.
 * @param {string} target
 */
function addressOf(target) {
  if (target.startsWith("doc:")) {
    return target.endsWith("/")
      ? href("documents", { uri: target })
      : href("asset", { name: target });
  }
  return SOURCE.test(target) && href("source", { file: target });
}

/**
 * A document's text, in which the links lead where the library says.
 * @param {Description} place
 */
export async function linkedText(place) {
  const { links } = await call("links", { name: place.id });
  const targets = new Map(links.map((link) => [link.written, link]));
  const text = prose(place.description);
  for (const words of text ? text.querySelectorAll("span[data-link]") : []) {
    const target = targets.get(words.getAttribute("data-link") ?? "");
    const broken = target?.state === "broken";
    const address = target && !broken && addressOf(target.to);
    if (address) {
      words.replaceWith(h("a", { href: address }, [...words.childNodes]));
    } else if (broken) {
      words.append(" ", badge("warning", "broken link"));
    }
  }
  return text;
}

/** @param {NonNullable<Description["documents"]>["links"]["items"][number]} tie One that is a link. */
export function tieLink({ id, name, note }) {
  const words = breakable(name || id);
  const address = ["", "no section", "file"].includes(note) && addressOf(id);
  if (address) {
    return h("a", { href: address }, words);
  }
  return webLink(id, words) || [words, " ", badge(note === "broken" ? "warning" : "", note)];
}
