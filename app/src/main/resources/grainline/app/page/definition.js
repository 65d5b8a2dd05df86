// What stands under a column's trace: its expression, its sources and its definition.

import { href } from "./address.js";
import { call } from "./api.js";
import { gapText } from "./card.js";
import { between, h } from "./dom.js";
import { expression } from "./listing.js";
import { several } from "./more.js";
import {
  assetLink,
  breakable,
  callout,
  foldedUntilOpened,
  list,
  panel,
  place,
  sentence,
} from "./parts.js";
import { inline } from "./prose.js";
import { IS_SAVED } from "./saved.js";
import { distinctName } from "./words.js";

const [MOST_SOURCES, MOST_STEPS] = [8, 4];

/**
 * @param {Trace} trace
 * @param {number} stop
 */
function stopLink({ stops, drawing }, stop) {
  const { box = 0, column } = stops[stop] ?? {};
  const { id = "", card } = drawing.boxes[box] ?? {};
  const name = distinctName(id, card?.name ?? "");
  return column && column !== "*"
    ? h("a", { href: href("lineage", { name: `${id}#${column}` }) }, breakable(`${name}.${column}`))
    : [assetLink({ id, name }), column && h("span", "dim", ", columns unknown")];
}

/** @param {Trace["steps"]} steps */
function expressions(steps) {
  return list(steps, (step) => expression(step.expression, step.name), MOST_STEPS);
}

/** @param {Trace} trace */
function expressionPanel(trace) {
  const own = trace.steps.filter((step) => step.stop === 0);
  const copies = trace.flows.filter((flow) => flow.to === 0 && flow.kind === "copy");
  const names = copies.map((flow) => stopLink(trace, flow.from));
  return panel(
    "Expression",
    expressions(own) ||
      (copies.length > 0
        ? h("p", "linked", "A copy of ", between(names, ", "), ".")
        : h("p", "dim", "No SQL that is understood computes it.")),
    place(trace.subject),
  );
}

/** @param {Trace} trace */
function sourcesPanel(trace) {
  const { stops, flows, sources, drawing } = trace;
  const upstream = new Set([0]);
  for (const stop of upstream) {
    for (const flow of flows.filter((each) => each.to === stop)) {
      upstream.add(flow.from);
    }
  }
  const crossed = new Set([...upstream].map((stop) => drawing.boxes[stops[stop]?.box ?? 0]));
  const gaps = [...crossed].flatMap((box) =>
    box?.card.gap ? [{ ...box.card, gap: box.card.gap }] : [],
  );
  return panel(
    "Sources",
    gaps.map(({ name, gap }) =>
      callout(
        "warn",
        h(
          "strong",
          "",
          gap.whole ? "The trace stops at " : "There may be more behind ",
          breakable(name),
          ". ",
        ),
        gapText(gap),
      ),
    ),
    list(sources, (stop) => stopLink(trace, stop), MOST_SOURCES) ||
      (gaps.length === 0 && h("p", "dim", "It starts here: no other column feeds it.")),
    trace.row_sources.length > 0 &&
      h(
        "p",
        "dim linked",
        "Its rows are decided by ",
        several(
          trace.row_sources.map((stop) => stopLink(trace, stop)),
          2,
        ),
      ),
  );
}

/** @param {string} name */
async function conditions(name) {
  const { metric } = await call("metric", { name, limit: 0 });
  const steps = metric?.definition.filter((step) => !["value", "source"].includes(step.kind)) ?? [];
  return (
    list(steps, (step) => [h("code", "", sentence(step.text)), " ", place(step)]) ||
    h("p", "dim", "There are none.")
  );
}

/** @param {Trace} trace */
function definitionPanel(trace) {
  const earlier = Map.groupBy(
    // What a star over unknown columns passes on has no formula.
    trace.steps.filter(
      (step) => step.stop !== 0 && step.name !== "*" && !step.expression.startsWith("*."),
    ),
    (step) => step.stop,
  );
  return panel(
    "Definition",
    trace.description
      ? h("p", "linked", inline(trace.description))
      : h("p", "dim", "It has no description."),
    list(
      [...earlier],
      ([stop, steps]) => [h("p", "", stopLink(trace, stop)), expressions(steps)],
      MOST_STEPS,
    ),
    !IS_SAVED &&
      foldedUntilOpened("Filters and joins on the way", () => conditions(trace.subject.id)),
  );
}

/** @param {Trace} trace */
export function definitionPanels(trace) {
  return h(
    "div",
    "pair top",
    h("div", "stack", expressionPanel(trace), sourcesPanel(trace)),
    definitionPanel(trace),
  );
}
