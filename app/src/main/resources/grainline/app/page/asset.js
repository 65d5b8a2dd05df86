// The page of one asset, and what depends on it.

import { href } from "./address.js";
import { call } from "./api.js";
import { columnsPanel, knownPanel, profilesPanel } from "./columns.js";
import { outlinePanel } from "./documents.js";
import { between, h } from "./dom.js";
import { doubt, earlier } from "./findings.js";
import { grainPanel, marksOf, populationPanel } from "./grain.js";
import { excerpt, sqlBlock } from "./listing.js";
import {
  assetLink,
  badge,
  breakable,
  callout,
  facts,
  family,
  heading,
  later,
  list,
  message,
  notes,
  panel,
  place,
  table,
  tone,
  typeTag,
  UNSHOWN_FILES,
} from "./parts.js";
import { prose } from "./prose.js";
import { IS_SAVED } from "./saved.js";
import { capital, label, moment } from "./words.js";

const MOST_NEIGHBOURS = 12;
/** The attributes that a metric's own panel shows. */
const TOLD_OF_METRIC = ["synonym", "pitfall"];

/**
 * Links to the views of one asset.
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
    .map(([view, title, , values]) =>
      h("a", { href: href(view, values), "aria-current": view === current && "page" }, title),
    );
  return (
    links.length > 1 && h("nav", { class: "tabs", "aria-label": "Views of this asset" }, links)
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

/** @param {Description} asset */
function warnings({ caveats, problems, understanding }) {
  return [
    caveats.map((caveat) =>
      callout(
        tone(caveat.severity),
        h("strong", "", `Caveat from ${caveat.table}, ${caveat.check}: `),
        `${caveat.message} `,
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
          step.of !== metric.definition[i - 1]?.of && breakable(step.of),
          h("span", "dim", step.kind),
          h("span", "mono", step.text),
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

/** @param {Description} asset */
function sourcePanel(asset) {
  const files = marksOf(asset).filter(({ file }) => !UNSHOWN_FILES.test(file));
  return panel(
    "Source and evidence",
    files.map(({ file, marks }) => [
      place({ file }, true),
      later(excerpt(file, marks, file === asset.file ? asset.line : undefined)),
    ]),
  );
}

/** @param {Description["upstream"]} neighbours */
function near({ nodes, total }) {
  /** @param {(typeof nodes)[number]} node */
  const entry = (node) =>
    h(
      "div",
      "row apart",
      assetLink(node),
      node.type !== "model" && h("span", "dim kind", label(node.type)),
    );
  return list(nodes.slice(0, MOST_NEIGHBOURS), entry, total);
}

/** @param {Description} asset */
function ties({ documents, code }) {
  const linked = Object.entries(documents ?? {}).map(([kind, { items, total }]) =>
    panel(capital(label(kind)), list(items.slice(0, MOST_NEIGHBOURS), assetLink, total)),
  );
  return [
    linked,
    code && [
      panel("Members", list(code.members, assetLink, code.total_members)),
      panel("Implemented by", list(code.implementers, assetLink, code.total_implementers)),
      panel("Uses", list([...code.tables, ...code.uses], assetLink)),
    ],
  ];
}

/** @param {Description} asset */
function side(asset) {
  const owners = list(asset.owners, (owner) => [
    h("strong", "", owner.name),
    h("p", "dim", between([owner.contact, `from ${owner.source}`], " · ")),
  ]);
  const runs = list(
    asset.runs?.latest.slice(0, 5) ?? [],
    (run) => [
      h("div", "row apart", h("span", "", breakable(run.name)), badge(run.status)),
      h("p", "dim", between([moment(run.ended || run.started), run.message], " · ")),
    ],
    asset.runs?.total,
  );
  /** @type {[string, Child][]} */
  const details = Object.entries(asset.attributes)
    .filter(([name]) => asset.type !== "metric" || !TOLD_OF_METRIC.includes(name))
    .map(([name, value]) => [
      capital(label(name)),
      /^\d{4}-\d\d-\d\dT/.test(value) ? moment(value) : breakable(value),
    ]);
  return [
    panel("Owners", owners || h("p", "dim", "Nobody is named.")),
    panel("Findings", earlier(asset.earlier_findings)),
    asset.type === "document" && later(outlinePanel(asset.id)),
    panel("Details", facts(details)),
    panel("Upstream", near(asset.upstream)),
    panel("Downstream", near(asset.downstream)),
    ties(asset),
    panel("Latest runs", runs),
  ];
}

/** @type {View} */
export async function assetView(query) {
  const asset = await call("describe", { name: query.get("name"), limit: 0 });
  const isText = family(asset.type) === "text";
  const unsure = asset.understanding === "partial" || asset.understanding === "failed";
  return [
    heading(
      breakable(asset.name),
      h(
        "span",
        "row",
        typeTag(asset.type),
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
        isText ? panel("Text", prose(asset.description)) : prose(asset.description),
        warnings(asset),
        notes(asset.notes),
        asset.expression && panel("Computed as", sqlBlock(asset.expression)),
        grainPanel(asset),
        populationPanel(asset),
        asset.type === "metric" && later(metricPanel(asset)),
        asset.type === "column" ? knownPanel(asset) : columnsPanel(asset),
        asset.profile && later(profilesPanel(asset, query.get("series") ?? "rows")),
        !isText && sourcePanel(asset),
      ),
      h("div", "stack side", side(asset)),
    ),
  ];
}
