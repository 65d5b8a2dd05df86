// One column's whole path, from its sources to its readers.

import { call } from "./api.js";
import { Canvas } from "./canvas.js";
import { columnRow } from "./card.js";
import { definitionPanels } from "./definition.js";
import { h } from "./dom.js";
import { breakable, callout, heading, message } from "./parts.js";
import { assetTabs, columnLead } from "./tabs.js";

const LINES = {
  copy: "copied or computed",
  aggregate: "aggregated",
  filter: "decides rows or order",
  unknown: "not known",
};

/**
 * @param {Trace} trace
 * @returns {import("./canvas.js").Content}
 */
function content({ stops, flows, sources, row_sources: ofRows, drawing }) {
  /** @param {number} stop */
  const boxOf = (stop) => drawing.boxes[stops[stop]?.box ?? 0]?.id ?? "";
  const inBox = Map.groupBy(
    [...stops.keys()].filter((stop) => stops[stop]?.column),
    boxOf,
  );
  /** @param {number} stop */
  const rowOf = (stop) => (stops[stop]?.column ? inBox.get(boxOf(stop))?.indexOf(stop) : undefined);
  /** @param {number} stop */
  const row = (stop) => {
    const column = stops[stop]?.column ?? "";
    const made =
      column === "*" ? h("span", "dim", "unknown columns") : columnRow(boxOf(stop), column);
    made.dataset.key = `${boxOf(stop)}#${column}`;
    made.classList.toggle("origin", sources.includes(stop));
    made.classList.toggle("aside", ofRows.includes(stop));
    made.ariaCurrent = stop === 0 ? "true" : null;
    return made;
  };
  return {
    traced: true,
    rowsOf: (box) => (inBox.get(box.id) ?? []).map(row),
    threads: () =>
      flows.map(({ from, to, kind }) => ({
        from: boxOf(from),
        to: boxOf(to),
        fromRow: rowOf(from),
        toRow: rowOf(to),
        kind,
      })),
  };
}

/**
 * @param {string} name
 * @param {URLSearchParams} query
 */
export async function traceView(name, query) {
  const trace = await call("trace", { name });
  const key = Object.entries(LINES).map(([kind, text]) => h("span", `stroke ${kind}`, text));
  return [
    heading(
      breakable(trace.subject.name),
      columnLead(trace.subject),
      assetTabs(trace.subject, "lineage"),
    ),
    trace.notes.map((note) => callout("warn", message(note))),
    h(
      "div",
      "short",
      new Canvas(trace.drawing, query, content(trace)).panel(h("span", "key", key)),
    ),
    definitionPanels(trace),
  ];
}
