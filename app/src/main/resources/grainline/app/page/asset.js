// The page of one asset, and what depends on it.

import { call } from "./api.js";
import { columnsPanel, knownPanel, profilesPanel } from "./columns.js";
import { outlinePanel } from "./documents.js";
import { between, h } from "./dom.js";
import { doubt, earlier } from "./findings.js";
import { joinsPanel, keysPanel, marksOf } from "./grain.js";
import { linkedText, tieLink } from "./links.js";
import { excerpt, expression, sqlBlock } from "./listing.js";
import { clipped, several } from "./more.js";
import {
  assetLink,
  badge,
  breakable,
  callout,
  facts,
  family,
  foldedUntilOpened,
  heading,
  later,
  list,
  message,
  notes,
  panel,
  place,
  sentence,
  table,
  tone,
  typeTag,
  UNSHOWN_FILES,
} from "./parts.js";
import { prose } from "./prose.js";
import { recordForm } from "./record.js";
import { summaryPanel } from "./summary.js";
import { assetTabs, columnLead } from "./tabs.js";
import { capital, label, moment, number } from "./words.js";

const MOST_NEIGHBOURS = 12;
const LONG_DESCRIPTION = 600;
/** The attributes that a metric's own panel shows. */
const TOLD_OF_METRIC = ["synonym", "pitfall"];

/** @param {Description} asset */
function warnings({ caveats, problems, understanding }) {
  return [
    caveats.map((caveat) =>
      callout(
        tone(caveat.severity),
        h("strong", "", `Caveat from ${caveat.table}, ${caveat.check}: `),
        sentence(`${caveat.message} `),
        h("span", "dim", `${moment(caveat.time)} `),
        place(caveat),
      ),
    ),
    problems.length > 0 &&
      callout(
        "warn",
        h("strong", "", understanding === "failed" ? "Not analyzed" : "Not all is understood"),
        list(problems, doubt),
      ),
  ];
}

/** @param {Description} asset */
async function metricPanel(asset) {
  const { metric } = await call("metric", { name: asset.id, limit: 0 });
  return (
    metric &&
    panel(
      "What it counts",
      metric.pitfalls.length > 0 && callout("warn", list(metric.pitfalls, message)),
      table(
        ["In", "Step", "Definition", "Where"],
        [...metric.definition.entries()],
        ([i, step]) => [
          step.of !== metric.definition[i - 1]?.of && sentence(step.of),
          h("span", "dim", step.kind),
          h("span", "mono", sentence(step.text)),
          place(step),
        ],
      ),
      facts([
        ["Also called", metric.synonyms.join(", ")],
        ["Dimensions", metric.dimensions.join(", ")],
        ["Unknown", list(metric.unknown, doubt)],
      ]),
    )
  );
}

/** @param {string} name */
async function compiled(name) {
  const { sql, runnable } = await call("compiled", { name });
  return sqlBlock(sql, runnable);
}

/** @param {Description} asset */
function sourcePanel(asset) {
  const files = marksOf(asset).filter(({ file }) => !UNSHOWN_FILES.test(file));
  return panel(
    "Source and evidence",
    asset.type === "model" &&
      asset.file.endsWith(".sql") &&
      foldedUntilOpened("Compiled SQL", () => compiled(asset.id)),
    files.map(({ file, marks }) => [
      place({ file }, true),
      later(excerpt(file, marks, file === asset.file ? asset.line : undefined)),
    ]),
  );
}

/** @param {Description["upstream"]} neighbours */
function near({ nodes }) {
  /** @param {(typeof nodes)[number]} node */
  const entry = (node) =>
    h(
      "div",
      "row apart",
      assetLink(node),
      node.type !== "model" && h("span", "dim kind", label(node.type)),
    );
  return list(nodes, entry, MOST_NEIGHBOURS);
}

/** @param {Description} asset */
function ties({ documents, code }) {
  const linked = Object.entries(documents ?? {}).map(([kind, { items }]) =>
    panel(
      capital(label(kind)),
      list(items, kind === "links" ? tieLink : assetLink, MOST_NEIGHBOURS),
    ),
  );
  return [
    linked,
    code && [
      panel("Members", list(code.members, assetLink, MOST_NEIGHBOURS)),
      panel("Implemented by", list(code.implementers, assetLink, MOST_NEIGHBOURS)),
      panel("Uses", list([...code.tables, ...code.uses], assetLink)),
    ],
  ];
}

/**
 * @param {Description} asset
 * @param {Session} session
 */
function side(asset, session) {
  const owners = list([...Map.groupBy(asset.owners, (owner) => owner.source)], ([source, some]) => [
    several(
      some.map(({ name }) => h("strong", "", name)),
      4,
    ),
    h("p", "dim", between([some.length === 1 && some[0]?.contact, `from ${source}`], " · ")),
  ]);
  const { latest = [], total = 0 } = asset.runs ?? {};
  const runs = list(latest, (run) => [
    h("div", "row apart", h("span", "", breakable(run.name)), badge(run.status)),
    h("p", "dim", between([moment(run.ended || run.started), run.message], " · ")),
  ]);
  /** @type {[string, Child][]} */
  const details = Object.entries(asset.attributes)
    .filter(([name]) => asset.type !== "metric" || !TOLD_OF_METRIC.includes(name))
    .map(([name, value]) => [
      capital(label(name)),
      /^\d{4}-\d\d-\d\dT/.test(value) ? moment(value) : breakable(value),
    ]);
  return [
    panel("Owners", owners || h("p", "dim", "Nobody is named.")),
    panel(
      "Findings",
      earlier(asset.earlier_findings),
      session.scopes.includes("write") && !asset.code && recordForm(asset.id),
    ),
    asset.type === "document" && later(outlinePanel(asset.id)),
    panel("Details", facts(details)),
    panel("Upstream", near(asset.upstream)),
    panel("Downstream", near(asset.downstream)),
    ties(asset),
    panel(
      total > latest.length ? `The latest ${latest.length} of ${number(total)} runs` : "Runs",
      runs,
    ),
  ];
}

/** @type {View} */
export async function assetView(query, session) {
  const asset = await call("describe", { name: query.get("name"), limit: 0 });
  const isText = family(asset.type) === "text";
  const unsure = asset.understanding === "partial" || asset.understanding === "failed";
  const text = isText ? await linkedText(asset) : prose(asset.description);
  const isLong = asset.grain && asset.description.length > LONG_DESCRIPTION;
  return [
    heading(
      breakable(asset.name),
      h(
        "span",
        "row",
        asset.type === "column" ? columnLead(asset) : typeTag(asset.type),
        unsure && badge(asset.understanding ?? ""),
        place(asset, true),
      ),
      assetTabs(asset, "asset"),
    ),
    h(
      "div",
      "split",
      h(
        "div",
        "stack",
        warnings(asset),
        summaryPanel(asset),
        panel(isText ? "Text" : "Description", isLong ? clipped(text) : text),
        asset.type === "column"
          ? asset.notes.map((note) => callout("warn", message(note)))
          : notes(asset.notes),
        asset.expression &&
          asset.expression !== "*" &&
          panel("Computed as", expression(asset.expression)),
        asset.type === "metric" && later(metricPanel(asset)),
        asset.type === "column" ? knownPanel(asset) : columnsPanel(asset),
        keysPanel(asset),
        joinsPanel(asset),
        asset.profile && later(profilesPanel(asset, query.get("series") ?? "rows")),
        !isText && sourcePanel(asset),
      ),
      h("div", "stack side", side(asset, session)),
    ),
  ];
}
