// The links between the views of one asset.

import { href } from "./address.js";
import { h } from "./dom.js";
import { assetLink, family, typeTag } from "./parts.js";
import { IS_SAVED } from "./saved.js";

/** The address at which a tab was left, by its view and its asset. */
const lastLeft = /** @type {Map<string, string>} */ (new Map());

/**
 * @param {{ id: string, type: string }} asset
 * @param {string} current
 */
export function assetTabs({ id, type }, current) {
  const flows =
    !["text", "other"].includes(family(type)) || ["macro", "job", "dag", "test"].includes(type);
  const joins = /^(model|source|seed|snapshot|table|view)$/.test(type) && !IS_SAVED;
  /** @type {[string, string, boolean, Values][]} */
  const tabs = [
    ["asset", "About", true, { name: id }],
    ["lineage", "Lineage", flows, { name: id }],
    ["impact", "Impact", !IS_SAVED && family(type) !== "text", { name: id }],
    ["joins", "Joins", joins, { from: id }],
    ["causes", "Root cause", !IS_SAVED && flows, { name: id }],
  ];
  const links = tabs
    .filter(([, , offered]) => offered)
    .map(([view, title, , values]) => {
      const address = (view !== current && lastLeft.get(`${view} ${id}`)) || href(view, values);
      return h("a", { href: address, "aria-current": view === current && "page" }, title);
    });
  const onclick = () => lastLeft.set(`${current} ${id}`, location.hash);
  return (
    links.length > 1 &&
    h("nav", { class: "tabs", "aria-label": "Views of this asset", onclick }, links)
  );
}

/**
 * The same links, on a view that was reached by one of them and so was given an id.
 * @param {string} name
 * @param {string} current
 */
export function tabsById(name, current) {
  const type = /^([a-z_]+):/.exec(name)?.[1];
  return type && assetTabs({ id: name, type: name.includes("#") ? "column" : type }, current);
}

/**
 * Says whose column it is, with a link there.
 * @param {{ id: string, name: string }} column
 */
export function columnLead({ id, name }) {
  const at = id.indexOf("#");
  const table = { id: id.slice(0, at), name: name.slice(0, at - id.length) };
  return h("span", "row", typeTag("column"), h("span", "", "of ", assetLink(table)));
}
