// The folders that assets lie in, as a tree that is open down to the chosen one.

import { alteredLink } from "./address.js";
import { h } from "./dom.js";
import { assetLink, breakable } from "./parts.js";
import { number } from "./words.js";

/** @typedef {Answers["assets"]["assets"][number]} Asset */

/**
 * The folders and the assets right under a path. A folder that holds only one other is joined to it.
 * @param {Asset[]} assets All of them lie under the path.
 * @param {string} path Empty, or with a slash at its end.
 */
function split(assets, path) {
  const groups = Map.groupBy(assets, ({ file }) =>
    file.slice(0, file.indexOf("/", path.length) + 1),
  );
  const folders = [...groups]
    .filter(([folder]) => folder !== "")
    .map(([folder, inside]) => ({ path: deepest(inside, folder), inside }))
    .sort((a, b) => a.path.localeCompare(b.path));
  return { folders, own: groups.get("") ?? [] };
}

/**
 * @param {Asset[]} assets
 * @param {string} path
 * @returns {string}
 */
function deepest(assets, path) {
  const file = assets[0]?.file ?? "";
  const next = file.slice(0, file.indexOf("/", path.length) + 1);
  return next && assets.every((each) => each.file.startsWith(next)) ? deepest(assets, next) : path;
}

/**
 * @param {Asset[]} assets
 * @param {string} path
 * @param {string} chosen
 * @returns {HTMLElement}
 */
function branch(assets, path, chosen) {
  const { folders, own } = split(assets, path);
  const entries = folders.map((folder) => {
    const current = folder.path === chosen;
    const open = chosen.startsWith(folder.path) || (path === "" && folders.length === 1);
    const attributes = {
      ...alteredLink({ folder: current ? path : folder.path }),
      class: open ? "folder open" : "folder",
      "data-key": folder.path,
      "aria-current": current && "true",
    };
    const name = breakable(folder.path.slice(path.length, -1));
    return h(
      "li",
      "",
      h("a", attributes, h("span", "", name), h("span", "dim", number(folder.inside.length))),
      open && branch(folder.inside, folder.path, chosen),
    );
  });
  return h("ul", "", entries, path === chosen && own.map((asset) => h("li", "", assetLink(asset))));
}

/**
 * @param {Asset[]} assets
 * @param {string} chosen
 */
export function folderTree(assets, chosen) {
  return h("nav", { class: "panel folders", "aria-label": "Folders" }, branch(assets, "", chosen));
}
