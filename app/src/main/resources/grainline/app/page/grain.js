// A relation's keys and joins, and where its source says so.

import { href } from "./address.js";
import { h } from "./dom.js";
import { badge, breakable, panel, place, sentence, table } from "./parts.js";
import { cardinality } from "./words.js";

/** @typedef {NonNullable<Description["grain"]>} Grain */

/** @param {Grain["joins"][number]} join */
function verdict({ left }) {
  if (left.repeated === "never") {
    return left.strength;
  }
  return left.repeated === "unknown" ? "unknown" : "repeats_rows";
}

/** @param {Grain["keys"][number]} key */
function why(key) {
  return [sentence(key.why), !key.strict && h("span", "dim", " (but for rows where it is null)")];
}

/** @param {Description} asset Its summary has the first key already, unless its grain is presumed. */
export function keysPanel({ grain }) {
  return (
    grain &&
    grain.keys.length > (grain.presumes.length > 0 ? 0 : 1) &&
    panel(
      "Keys",
      table(["Key", "Strength", "Because"], grain.keys, (key) => [
        h("code", "", key.columns.join(", ")),
        badge(key.strength),
        why(key),
      ]),
    )
  );
}

/**
 * The index keeps a join's reason with a long key cut short, and that table's page has all of it.
 * @param {string} reason
 * @param {{ id: string, name: string }[]} tables
 */
export function ownerOfKey(reason, tables) {
  const owner = tables.find(({ name }) => reason.startsWith(`${name} has one row per `));
  return owner && href("asset", { name: owner.id });
}

/**
 * @param {Grain["joins"][number]} join
 * @param {Description["upstream"]} upstream
 */
function wholeReason({ left, file, line }, upstream) {
  return ownerOfKey(left.why, upstream.nodes) ?? href("source", { file, line });
}

/** @param {Description} asset */
export function joinsPanel({ grain, upstream }) {
  return panel(
    "Joins",
    table(["Join", "Rows", "Verdict", "Why"], grain?.joins ?? [], (join) => [
      [h("span", "dim", `${join.kind} `), breakable(join.table)],
      h("code", { title: join.cardinality }, cardinality(join.cardinality)),
      badge(
        verdict(join),
        join.left.repeated === "never" ? `no fan-out: ${join.left.strength}` : undefined,
      ),
      [sentence(join.left.why, { elsewhere: wholeReason(join, upstream) }), " ", place(join)],
    ]),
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
      elsewhere: wholeReason(join, asset.upstream),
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
