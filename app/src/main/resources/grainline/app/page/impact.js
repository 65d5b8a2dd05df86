// All that depends on an asset or a column.

import { call } from "./api.js";
import { h } from "./dom.js";
import { doubt } from "./findings.js";
import { several } from "./more.js";
import {
  assetLink,
  badge,
  blindSpots,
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
import { assetTabs } from "./tabs.js";
import { count, label, number } from "./words.js";

const MOST_LISTED = 6;
const MOST_ROWS = 15;

/** @param {Answers["dependents"]["tests"]} tests */
function testsPanel(tests) {
  return panel(
    ["Tests ", h("span", "dim", number(tests.length))],
    table(["Test", "Of"], tests, (test) => [assetLink(test), breakable(test.of)], MOST_ROWS) ||
      h("p", "dim", "No test checks what a change here would reach."),
  );
}

/** @param {Answers["dependents"]} answer */
function side({ impact }) {
  return [
    panel("Dashboards", list(impact.affected.filter(isDashboard), assetLink, MOST_LISTED)),
    panel(
      "Tests and settings that name it",
      list(impact.named_by, (each) => [breakable(each.name), " ", place(each)], MOST_LISTED),
    ),
    panel(
      "Sign-off",
      list(
        impact.owners,
        (owner) => [
          h(
            "div",
            "row apart",
            owner.name ? h("strong", "", owner.name) : "No owner",
            h("span", "dim kind", count(owner.nodes, "asset")),
          ),
          owner.contact !== owner.name && h("p", "dim", breakable(owner.contact)),
        ],
        MOST_LISTED,
      ),
    ),
  ];
}

/** @type {View} */
export async function impactView(query) {
  const answer = await call("dependents", { name: query.get("name") });
  const { impact, tests, blind_spots: general } = answer;
  const [chips, kept] = kinds(impact.affected, (each) => each.type, query.get("type"));
  const rows = table(
    ["Affected", "#Hops", "How", "Evidence", "Owner"],
    kept,
    (each) => [
      [assetLink(each), each.type !== "model" && h("span", "dim kind", ` ${label(each.type)}`)],
      number(each.hops),
      [
        each.effect,
        each.columns.length > 0 && h("span", "dim", ": ", several(each.columns.map(breakable), 3)),
      ],
      badge(each.strength),
      ownerNames(each.owners),
    ],
    MOST_ROWS,
  );
  const unknown = list(
    impact.unknown,
    (each) => [assetLink(each), h("div", "", doubt(each.reason))],
    3,
  );
  return [
    heading(
      breakable(impact.subject.name),
      `A change here reaches ${count(impact.total, "asset")} and ${count(tests.length, "test")}`,
      assetTabs(impact.subject, "impact"),
    ),
    chips,
    notes(impact.notes.filter((note) => !general.includes(note))),
    h(
      "div",
      "split narrow",
      h(
        "div",
        "stack",
        panel("Could not tell", unknown),
        rows && h("div", "panel affected", rows),
        !rows &&
          !unknown &&
          empty(
            "Nothing is known to depend on it",
            "No model, metric or dashboard that was read here reads it.",
          ),
        testsPanel(tests),
        blindSpots(general),
      ),
      h("div", "stack side", side(answer)),
    ),
  ];
}
