// The first page: what is here, and what was not understood.

import { href } from "./address.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { doubt, earlier } from "./findings.js";
import {
  assetLink,
  breakable,
  chip,
  empty,
  facts,
  heading,
  list,
  meter,
  notes,
  panel,
  place,
  tile,
  typeTitle,
} from "./parts.js";
import { count, moment, number } from "./words.js";

const MOST_LISTED = 8;
const UNLISTED = ["column", "test", "project"];

/** @param {Answers["status"]} status */
function tiles({ models, statements, keys, counts, library, total_problems: problems }) {
  const [{ analyzed, total }, noun] =
    models.total > 0 ? [models, "model"] : [statements, "SQL definition"];
  const shown = (counts.dashboard ?? 0) + (counts.exposure ?? 0);
  return h(
    "div",
    "tiles",
    tile(number(analyzed), `of ${count(total, noun)} fully analyzed`, "", href("assets")),
    tile(number(keys.known), "with a known grain"),
    tile(number(shown), "dashboards and exposures"),
    tile(number(library?.documents ?? 0), "documents", "", href("documents")),
    tile(
      number(problems),
      problems === 1 ? "gap" : "gaps",
      problems > 0 ? "warn" : "",
      href("gaps"),
    ),
  );
}

/** @param {Answers["status"]} status Says why its counts of models differ, where they do. */
function uncounted({ models, statements, counts }) {
  const others = (counts.model ?? 0) - models.total;
  const remarks = [
    others > 0 &&
      `Of the ${number(counts.model ?? 0)} models, ${number(models.total)} are the workspace's own SQL. The rest are in Python, or come from packages.`,
    models.total > 0 &&
      statements.total > 0 &&
      `Plain SQL is counted apart: ${number(statements.analyzed)} of ${count(statements.total, "definition")} fully analyzed.`,
  ].filter(Boolean);
  return remarks.length > 0 && h("p", "dim", remarks.join(" "));
}

/**
 * @param {{ link: Child, amount: number }[]} rows
 * @param {string} noun
 */
function ranked(rows, noun) {
  const most = Math.max(...rows.map((row) => row.amount));
  return list(rows, ({ link, amount }) =>
    h("div", "ranked", link, meter(amount / most), h("span", "dim", count(amount, noun))),
  );
}

/** @param {Answers["status"]} status */
function inputs({ projects, roots, warehouse, code }) {
  return facts([
    [
      "Projects",
      list(projects, (p) => `${p.name} (${p.dialect}, ${count(p.models.total, "model")})`),
    ],
    ["Repositories", roots.map((root) => root.name).join(", ")],
    [
      "Warehouse",
      warehouse &&
        `${warehouse.engine}: ${count(warehouse.tables, "table")}, ${number(warehouse.profiled)} profiled` +
          (warehouse.read_at ? `, read ${moment(warehouse.read_at)}` : ""),
    ],
    ["Code", code && count(code.symbols, "symbol")],
  ]);
}

/** @type {View} */
export async function overviewView(_query, session) {
  const status = await call("status");
  const kinds = Object.entries(status.counts).filter(([type]) => !UNLISTED.includes(type));
  if (kinds.length === 0 && !status.library && !status.code && status.total_problems === 0) {
    return [
      heading(session.workspace, ""),
      empty("Nothing was found here", "Start it in a project: `grainline -C DIR serve`."),
    ];
  }
  const hubs = status.most_read.map((hub) => ({
    link: h("a", { href: href("lineage", { name: hub.id }) }, breakable(hub.name)),
    amount: hub.readers,
  }));
  const domains = status.domains.slice(0, MOST_LISTED).map((domain) => ({
    link: h("a", { href: href("domains", { pick: domain.id }) }, domain.name),
    amount: domain.models,
  }));
  const chips = kinds.map(([type, amount]) =>
    chip({ href: href("assets", { type }) }, typeTitle(type), amount),
  );
  return [
    heading(session.workspace, "What one row means, which join is safe, and what a change breaks."),
    tiles(status),
    h("div", "chips", chips),
    uncounted(status),
    notes(status.notes),
    h(
      "div",
      "pair",
      panel("Most read", ranked(hubs, "reader")),
      panel("Domains", ranked(domains, "model")),
      panel(
        "Dashboards and other uses",
        list(status.exposures.slice(0, MOST_LISTED), assetLink),
        (status.counts.exposure ?? 0) > Math.min(MOST_LISTED, status.exposures.length) &&
          h(
            "a",
            { class: "button", href: href("assets", { type: "exposure" }) },
            `All ${count(status.counts.exposure ?? 0, "exposure")}`,
          ),
      ),
      panel("Inputs", inputs(status)),
    ),
    panel("Recent findings", earlier(status.recent_findings)),
    panel(
      "Keys that the SQL does not support",
      list(status.keys.unsupported, (note) => [
        assetLink({ id: note.model, name: note.model }),
        `: ${note.message} `,
        place(note.location),
      ]),
    ),
    panel(
      "Not understood",
      list(status.problems.slice(0, MOST_LISTED), doubt),
      status.total_problems > MOST_LISTED &&
        h(
          "a",
          { class: "button", href: href("gaps") },
          `All ${count(status.total_problems, "gap")}`,
        ),
    ),
  ];
}
