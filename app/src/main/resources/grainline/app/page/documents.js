// Outlines of the library: folders, documents, sections and terms.

import { href } from "./address.js";
import { call } from "./api.js";
import { between, h, styled } from "./dom.js";
import { empty, heading, notes, panel } from "./parts.js";
import { count, number } from "./words.js";

const ROOT = "doc:/";
const PARTS = ["folder", "document", "section", "term"];
const MOST_ROWS = 150;

/** @typedef {Answers["outline"]["rows"][number]} Row */

/** @param {Row} row */
function entry(row) {
  const address = href(row.type === "folder" ? "documents" : "asset", {
    [row.type === "folder" ? "uri" : "name"]: row.uri,
  });
  return styled(
    h(
      "li",
      `is-${row.type}`,
      h("a", { href: address }, row.name),
      row.type === "folder" && h("span", "dim kind", count(row.holds, "item")),
    ),
    { "--depth": String(row.depth - 1) },
  );
}

/**
 * One list for each document with its sections, and the folders that lead to it, so that no break
 * between columns parts them.
 * @param {Row[]} rows
 */
function tree(rows) {
  /** @type {Row[][]} */
  const runs = [];
  for (const row of rows.filter((each) => each.depth > 0 && PARTS.includes(each.type))) {
    const run = runs.at(-1) ?? [];
    const last = run.at(-1);
    const isPart = row.type === "section" || row.type === "term";
    if (last && (isPart || (last.type === "folder" && last.depth < row.depth))) {
      run.push(row);
    } else {
      runs.push([row]);
    }
  }
  return runs.map((run) => h("ul", "tree", run.map(entry)));
}

/** @param {string} uri */
export async function outlinePanel(uri) {
  return panel("Outline", tree((await call("outline", { uri, depth: 6, limit: 0 })).rows));
}

/**
 * As many levels as fit on a page, and at least one.
 * @param {string} uri
 */
async function levels(uri) {
  let best = await call("outline", { uri, depth: 1, limit: 0 });
  for (let depth = 2; depth <= 5; depth++) {
    const deeper = await call("outline", { uri, depth, limit: MOST_ROWS });
    if (deeper.total > MOST_ROWS || deeper.total === best.total) {
      break;
    }
    best = deeper;
  }
  return best;
}

/** @type {View} */
export async function documentsView(query) {
  const uri = query.get("uri") ?? ROOT;
  const { library } = await call("status");
  if (!library?.documents) {
    return [
      heading("Documents", ""),
      empty("There are no documents", "Markdown, HTML, PDF and exported tickets are read."),
    ];
  }
  const outline = await levels(uri);
  const folders = uri.slice(ROOT.length).split("/").filter(Boolean);
  const trail = ["All", ...folders].map((name, i) =>
    h(
      "a",
      { href: href("documents", { uri: ROOT + [...folders.slice(0, i), ""].join("/") }) },
      name,
    ),
  );
  const { documents, sections, resolved_links: links, broken_links: broken } = library;
  const summary = `${count(documents, "document")} · ${count(sections, "section")} · ${count(links, "link")}, and ${number(broken)} broken`;
  return [
    heading("Documents", folders.length > 0 ? between(trail, " / ") : summary),
    notes(outline.notes),
    h("div", "panel library", tree(outline.rows)),
  ];
}
