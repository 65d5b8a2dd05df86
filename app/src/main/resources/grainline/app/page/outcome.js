// The summary of a check: its verdict, and what it does to each model.

import { h } from "./dom.js";
import { several } from "./more.js";
import { assetLink, badge, breakable, callout, facts, isDashboard, panel, table } from "./parts.js";
import { count, direction } from "./words.js";

/** @param {Check} check */
export function verdict({ findings, affected, affected_total: total, failed, base, head }) {
  const tally = ["error", "warning", "note"].flatMap((severity) => {
    const { length } = findings.filter((each) => each.severity === severity);
    return length > 0 ? [count(length, severity)] : [];
  });
  const shown = affected.filter(isDashboard);
  const owners = new Set(findings.flatMap((each) => each.change?.owners ?? []));
  const alarm = findings.some((each) => each.severity === "error") ? "bad" : "warn";
  return callout(
    failed ? alarm : "good",
    h(
      "strong",
      "",
      `The check ${failed ? "fails" : "passes"}: ${tally.join(", ") || "no findings"}. `,
    ),
    `Against ${base.slice(0, 8)}, ${head?.slice(0, 8) ?? "the checkout"} reaches ${count(total, "asset")}`,
    shown.length > 0
      ? [
          `, and among them ${count(shown.length, "dashboard")}: `,
          h(
            "span",
            "linked",
            several(
              shown.map(({ id, name }) => assetLink({ id, name })),
              3,
            ),
          ),
        ]
      : ".",
    owners.size > 0 &&
      h("p", "", "Sign-off: ", several([...owners].map((owner) => owner.replace(/ <.*>$/, "")))),
  );
}

/** @param {Check["models"][number]} model */
function rowsOf({ status, direction: way }) {
  switch (status) {
    case "new":
    case "deleted":
      return status;
    case "broken":
      return badge("error", "will not build");
    case "unknown":
      return badge("warning", "could not tell");
    default:
      return way ? direction(way) : "the same";
  }
}

/** @param {Check} check */
export function modelsPanel({ models }) {
  return panel(
    "Models changed",
    table(
      ["Model", "Rows", "Columns"],
      models,
      (model) => [
        model.status === "deleted" ? breakable(model.name) : assetLink(model),
        rowsOf(model),
        facts([
          ["added", several(model.added, 4)],
          ["dropped", several(model.dropped, 4)],
          ["retyped", several(model.retyped, 4)],
          ["recomputed", several(model.recomputed, 4)],
        ]),
      ],
      8,
    ),
  );
}
