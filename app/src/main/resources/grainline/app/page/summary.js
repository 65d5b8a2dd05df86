// What a relation's page leads with: what one row is, which rows there are, and what adds up.

import { href } from "./address.js";
import { h } from "./dom.js";
import { several } from "./more.js";
import { badge, breakable, callout, list, message, place, sentence } from "./parts.js";
import { capital } from "./words.js";

const MOST_CONDITIONS = 3;

/** @typedef {NonNullable<Description["grain"]>} Grain */

/** @param {Grain} grain */
function grainOf({ sentence: said, keys, presumes, key_notes: notes }) {
  const key = presumes.length > 0 ? undefined : keys[0];
  return [
    h("p", "grain", sentence(capital(said ?? "no key is known")), " ", key && badge(key.strength)),
    presumes.length > 0 &&
      h("p", "dim", message(`Not proved. It holds if ${presumes.join("; ")}.`)),
    key &&
      h(
        "p",
        "dim",
        "Because ",
        sentence(key.why),
        !key.strict && " (but for rows where it is null)",
      ),
    notes.map((note) =>
      callout(
        note.kind === "untested" ? "plain" : "warn",
        sentence(note.message),
        " ",
        place(note.location),
      ),
    ),
  ];
}

/** @param {Description} asset */
function populationOf({ population, population_from: from, understanding }) {
  const nearest = population.toReversed().sort((a, b) => a.remoteness - b.remoteness);
  const none =
    understanding === "analyzed" ? "No condition leaves rows out." : "No condition is known.";
  return [
    from.length > 0 && h("p", "", "Rows of ", several(from.map(breakable), 3)),
    list(
      nearest,
      (each) => [
        h(each.kind === "unknown" ? "span" : "code", "", sentence(each.text)),
        " ",
        place(each),
      ],
      MOST_CONDITIONS,
    ) || h("p", "dim", none),
  ];
}

/** @param {Grain["measures"][number]} measure */
function repeated({ columns, per, risk, repeated_for_each: each }) {
  return callout(
    "warn",
    h("strong", "", `Do not add up ${columns.join(", ")}. `),
    per.length > 0 && `The value belongs to one ${per.join(", ")}. `,
    sentence(`It ${risk === "unknown" ? "may be" : "is"} repeated for each ${each}.`),
  );
}

/**
 * @param {Description} asset
 * @param {Grain} grain
 */
function measuresOf({ id, columns }, grain) {
  const links = columns
    .filter((column) => column.measure)
    .map(({ name }) =>
      h("a", { class: "mono", href: href("lineage", { name: `${id}#${name}` }) }, name),
    );
  return [
    links.length > 0
      ? h("p", "linked", several(links))
      : h("p", "dim", "No column is known to be one."),
    grain.measures.filter((measure) => measure.risk !== "never").map(repeated),
  ];
}

/** @param {Description} asset */
export function summaryPanel(asset) {
  const { grain } = asset;
  if (!grain) {
    return undefined;
  }
  const parts = Object.entries({
    Grain: grainOf(grain),
    Population: asset.understanding !== "listed" && populationOf(asset),
    Measures: measuresOf(asset, grain),
  });
  return h(
    "div",
    "panel summary",
    parts.map(
      ([title, body]) => body && h("section", "", h("h2", "", title), h("div", "body", body)),
    ),
  );
}
