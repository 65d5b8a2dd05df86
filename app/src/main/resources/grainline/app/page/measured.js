// What a change does to today's data: the figures of both revisions, and the rows that differ.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import {
  assetLink,
  breakable,
  button,
  facts,
  later,
  list,
  message,
  panel,
  table,
} from "./parts.js";
import { number, percent } from "./words.js";

/** @typedef {NonNullable<Check["row_diffs"]>[number]} RowDiff */

/** The last measurement, which costs the warehouse's time, and what it was of. */
const last = { of: "", answer: /** @type {Promise<Check> | undefined} */ (undefined) };

/** @param {number | null | undefined} value */
function figure(value) {
  return typeof value === "number" ? number(value) : "none";
}

/** @param {NonNullable<Check["measured"]>} all */
function figures(all) {
  const rows = all.flatMap((each) =>
    each.figures
      .filter(({ before, after }, i) => i === 0 || figure(before) !== figure(after))
      .map((one, i) => ({ ...one, subject: i === 0 && each })),
  );
  return table(["Name", "Figure", "#Before", "#After"], rows, ({ subject, of, before, after }) => [
    subject && assetLink(subject),
    h("code", "", of),
    figure(before),
    h(figure(before) === figure(after) ? "span" : "strong", "", figure(after)),
  ]);
}

/** @param {RowDiff} diff */
function rowsOf(diff) {
  const counts = Object.entries({
    added: diff.added,
    removed: diff.removed,
    changed: diff.changed,
    repeated: diff.repeated,
  }).flatMap(([what, rows]) => (rows ? [`${number(rows)} ${what}`] : []));
  const same = diff.not_compared.length > 0 ? "the compared columns agree" : "no row differs";
  const by =
    diff.by === "whole_rows"
      ? "as whole rows"
      : diff.key.length > 0
        ? `by ${diff.key.join(", ")}`
        : "as one row";
  const changed = diff.columns.filter((column) => column.changed > 0);
  return [
    h("p", "", h("strong", "", breakable(diff.name)), `: ${counts.join(", ") || same} (${by})`),
    facts([
      ["Changed", changed.map(({ name, share }) => `${name} ${percent(share)}`).join(", ")],
      ["Not compared", diff.not_compared.join(", ")],
    ]),
    diff.notes.map((note) => h("p", "dim", message(note))),
  ];
}

/** @param {Check} check */
function measurement(check) {
  const [measured, diffs] = [check.measured ?? [], check.row_diffs ?? []];
  const leftOut = Map.groupBy(
    [...measured, ...diffs].filter((each) => each.reason),
    (each) => each.reason,
  );
  return [
    figures(measured),
    list(
      diffs.filter((diff) => !diff.reason),
      rowsOf,
    ),
    list([...leftOut], ([reason, some]) => [
      `Not measured: ${[...new Set(some.map((each) => each.name))].join(", ")}. `,
      h("span", "dim", message(reason ?? "")),
    ]),
    measured.length === 0 && h("p", "dim", "No model or metric that is affected can be run."),
  ];
}

/**
 * Runs nothing until it is asked to.
 * @param {Values} values What is compared.
 * @param {Check} check
 * @param {Session} session
 */
export function measuredPanel(values, check, session) {
  // A save that alters no meaning keeps the measurement.
  const edits = check.findings.map((finding) => finding.change?.fingerprint);
  const of = JSON.stringify([check.base, check.head, edits, check.models]);
  const place = h("div", "body");
  const run = () => {
    if (last.of !== of || !last.answer) {
      Object.assign(last, { of, answer: call("measure", values) });
    }
    last.answer?.catch(() => {
      last.of = "";
      place.append(button("Try again", run));
    });
    const coming = last.answer?.then(measurement) ?? Promise.resolve(undefined);
    fill(place, later(coming, "Running both revisions on the warehouse…"));
  };
  const offer = h(
    "div",
    "row",
    button("Compare the data", run),
    h("span", "dim", "Runs the old and the new SQL on the warehouse, read-only."),
  );
  if (last.of === of) {
    run();
  } else {
    fill(place, offer);
  }
  return session.hasWarehouse && session.scopes.includes("query") && panel("Data diff", place);
}
