// All that depends on an asset or a column.

import { call } from "./api.js";
import { assetTabs } from "./asset.js";
import { h } from "./dom.js";
import { doubt } from "./findings.js";
import {
  assetLink,
  badge,
  breakable,
  empty,
  heading,
  isDashboard,
  kinds,
  list,
  notes,
  ownerNames,
  panel,
  place,
  table,
} from "./parts.js";
import { count, label, number } from "./words.js";

const MOST = 1000;

/** @type {View} */
export async function impactView(query) {
  const impact = await call("impact", { name: query.get("name"), limit: MOST });
  const [chips, kept] = kinds(impact.affected, (each) => each.type, query.get("type"));
  const owners = list(impact.owners, (owner) => [
    h(
      "div",
      "row apart",
      owner.name ? h("strong", "", owner.name) : "No owner",
      h("span", "dim kind", count(owner.nodes, "asset")),
    ),
    h("p", "dim", owner.contact),
  ]);
  const rows = table(["Affected", "Type", "#Hops", "How", "Evidence", "Owner"], kept, (each) => [
    assetLink(each),
    kept === impact.affected && h("span", "dim unbroken", label(each.type)),
    number(each.hops),
    [each.effect, each.columns.length > 0 && h("span", "dim", `: ${each.columns.join(", ")}`)],
    badge(each.strength),
    ownerNames(each.owners),
  ]);
  return [
    heading(
      breakable(impact.subject.name),
      `A change here reaches ${count(impact.total, "asset")}`,
      assetTabs(impact.subject, "impact"),
    ),
    chips,
    notes(impact.notes),
    panel(
      "Could not tell",
      list(
        impact.unknown.slice(0, 20),
        (each) => [assetLink(each), h("div", "", doubt(each.reason))],
        impact.total_unknown,
      ),
    ),
    rows &&
      h(
        "div",
        "split",
        h("div", "panel", rows),
        h(
          "div",
          "stack side",
          panel("Dashboards", list(impact.affected.filter(isDashboard), assetLink)),
          panel("Sign-off", owners),
        ),
      ),
    impact.total > impact.affected.length &&
      notes([`These are the nearest ${number(MOST)}. \`grainline impact --limit 0\` lists all.`]),
    impact.named_by.length > 0 &&
      panel(
        "Tests and settings that name it",
        list(impact.named_by, (each) => [each.name, " ", place(each, true)]),
      ),
    impact.total + impact.total_unknown + impact.named_by.length === 0 &&
      empty("Nothing depends on it", "No model, metric or dashboard in this workspace reads it."),
  ];
}
