// What one row of a relation means and why, and where its source says so.

import { h } from "./dom.js";
import { badge, callout, panel, place, table } from "./parts.js";
import { capital, cardinality } from "./words.js";

/** @typedef {NonNullable<Description["grain"]>} Grain */

/** @param {Grain["joins"][number]} join */
function verdict({ left }) {
  if (left.repeated === "never") {
    return left.strength;
  }
  return left.repeated === "unknown" ? "unknown" : "fans_out";
}

/** @param {Grain["measures"][number]} measure */
function repeated({ columns, per, risk, repeated_for_each: each }) {
  return callout(
    "warn",
    h("strong", "", `Do not add up ${columns.join(", ")}. `),
    per.length > 0 && `The value belongs to one ${per.join(", ")}. `,
    `It ${risk === "unknown" ? "may be" : "is"} repeated for each ${each}.`,
  );
}

/** @param {Grain["keys"][number]} key */
function why(key) {
  return [key.why, !key.strict && h("span", "dim", " (but for rows where it is null)")];
}

/** @param {Description} asset */
export function grainPanel({ grain }) {
  if (!grain) {
    return undefined;
  }
  const presumed = grain.presumes.length > 0;
  const first = presumed ? undefined : grain.keys[0];
  return panel(
    "Grain",
    h(
      "p",
      "grain",
      capital(grain.sentence ?? "no key is known"),
      " ",
      first && badge(first.strength),
    ),
    presumed && h("p", "dim", `Not proved. It holds if ${grain.presumes.join("; ")}.`),
    grain.keys.length > (presumed ? 0 : 1)
      ? table(["Key", "Strength", "Because"], grain.keys, (key) => [
          h("code", "", key.columns.join(", ")),
          badge(key.strength),
          why(key),
        ])
      : first && h("p", "", h("span", "dim", "Because "), why(first)),
    grain.key_notes.map((note) =>
      callout(note.kind === "untested" ? "plain" : "warn", note.message, " ", place(note.location)),
    ),
    grain.measures.filter((measure) => measure.risk !== "never").map(repeated),
    table(["Join", "Rows", "Verdict", "Why"], grain.joins, (join) => [
      [h("span", "dim", `${join.kind} `), join.table],
      h("code", { title: join.cardinality }, cardinality(join.cardinality)),
      badge(
        verdict(join),
        join.left.repeated === "never" ? `no fan-out: ${join.left.strength}` : undefined,
      ),
      [join.left.why, " ", place(join)],
    ]),
  );
}

/** @param {Description} asset */
export function populationPanel({ population }) {
  return panel(
    "Population",
    table(["Condition", "Where"], population, (each) => [h("code", "", each.text), place(each)], 8),
  );
}

/**
 * The evidence about an asset, by the file that it stands in.
 * @param {Description} asset
 */
export function marksOf(asset) {
  /** @type {(Mark & { file: string })[]} */
  const all = [
    ...(asset.grain?.joins ?? []).map((join) => ({
      ...join,
      word: verdict(join),
      text: `${join.cardinality}: ${join.left.why}`,
    })),
    ...(asset.grain?.key_notes ?? [])
      .filter((note) => note.kind !== "untested")
      .map((note) => ({ ...note.location, word: "warning", text: note.message })),
    ...asset.constraints.map((each) => ({ ...each, word: each.strength, text: each.claim })),
    ...asset.problems
      .filter((each) => each.file === asset.file)
      .map((each) => ({ ...each, word: "partial", text: each.message })),
  ];
  const files = new Set([asset.file, ...all.map((mark) => mark.file)].filter(Boolean));
  return [...files].map((file) => ({ file, marks: all.filter((mark) => mark.file === file) }));
}
