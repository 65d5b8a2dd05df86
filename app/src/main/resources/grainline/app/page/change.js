// A check of the checkout, a commit or a range, drawn from the edit to the dashboards.

import { call } from "./api.js";
import { h } from "./dom.js";
import { diagnostic, earlier } from "./findings.js";
import { graph } from "./graph.js";
import { measuredPanel } from "./measured.js";
import { inSteps } from "./more.js";
import { modelsPanel, verdict } from "./outcome.js";
import {
  assetLink,
  empty,
  field,
  form,
  heading,
  isDashboard,
  later,
  list,
  notes,
  panel,
  place,
  sentence,
  table,
  tone,
  typeTag,
} from "./parts.js";
import { IS_SAVED } from "./saved.js";
import { count, label } from "./words.js";

const STEP = 12;

/**
 * What to write on each box.
 * @param {Answers["change"]} change
 * @returns {(box: Box) => Flag | undefined}
 */
function flags({ check, marks }) {
  const byId = new Map(marks.map((mark) => [mark.id, mark]));
  return ({ id, card }) => {
    const { role = "affected", finding = -1 } = byId.get(id) ?? {};
    const worst = check.findings[finding];
    const own = role !== "affected" && role;
    const text = [own, worst && label(worst.kind).replace(" change", "")]
      .filter(Boolean)
      .join(": ");
    if (text) {
      const mood = worst && (!own || worst.severity === "error") ? tone(worst.severity) : "edit";
      return { mood, text, gone: role === "deleted" };
    }
    // What a model had before the change is no news here.
    return { mood: "warn", text: isDashboard(card) ? "affected" : "" };
  };
}

/** @param {Answers["change"]["check"]} check One that found nothing. */
function unchanged({ rewritten, head, code_files: codeFiles }) {
  if (rewritten > 0) {
    return empty(
      "No existing row or value changes",
      `That is in ${count(rewritten, "edited or new model")}.`,
    );
  }
  const hint = IS_SAVED
    ? "That is as of the export."
    : "Edit a model, and this page shows what the edit does.";
  return codeFiles === 0 && empty("No number changes", head ? "" : hint);
}

/**
 * A few at a time, so that what follows them can be reached.
 * @param {Answers["change"]["check"]} check
 */
function findingsOf({ findings, affected }) {
  // A name that several assets share, such as a model's and a metric's, is not linked.
  const named = Map.groupBy(affected, (each) => each.name);
  /** @param {string} text A name, and perhaps more of it in brackets. */
  const reached = (text) => {
    const [, name = "", rest = ""] = /^(.*?)( \(.*\))?$/s.exec(text) ?? [];
    const [only, other] = named.get(name) ?? [];
    return [
      only && !other ? assetLink({ id: only.id, name }) : name,
      h("span", "dim", rest.replace(/\(\w+/, label)),
    ];
  };
  const shown = h("div", "stack");
  const more = inSteps(findings, { kind: "findings", first: STEP, step: STEP }, (some) =>
    shown.append(...some.map((each) => diagnostic(each, reached))),
  );
  return findings.length > 0 && [shown, more];
}

/** @type {View} */
async function checked(query, session) {
  const values = { commit: query.get("commit"), base: query.get("base") };
  const change = await call("change", values);
  const { check, drawing } = change;
  return [
    verdict(check),
    drawing.boxes.length > 0 &&
      h("div", "short review", await graph(drawing, query, { flagOf: flags(change) })),
    drawing.notes.map((note) => h("p", "dim", note)),
    modelsPanel(check),
    check.total + check.affected_total + check.unchecked_total + check.full_refresh.length === 0 &&
      unchanged(check),
    check.code_files > 0 &&
      notes([`In ${count(check.code_files, "edited code file")}, only signatures were compared.`]),
    findingsOf(check),
    check.affected_total > 0 && measuredPanel(values, check, session),
    panel(
      "Tests that may break",
      table(
        ["Test", "Why", "Where"],
        check.tests_at_risk,
        (each) => [sentence(each.test), sentence(each.reason), place(each)],
        8,
      ),
    ),
    panel(
      "Needs a full refresh",
      list(check.full_refresh, (each) => [
        assetLink(each),
        h("span", "dim", sentence(`: ${each.reason}`)),
      ]),
    ),
    panel(
      "Not checked",
      list(
        check.unchecked,
        (each) => [each.file, h("span", "dim", sentence(`: ${each.reason}`))],
        STEP,
      ),
    ),
    panel("Known already", earlier(check.earlier_findings)),
    panel(
      "Documents to look over",
      list(
        check.documents,
        (each) => [
          assetLink({ id: each.uri, name: each.title }),
          h("span", "dim", ` describes ${each.names.join(", ")}`),
        ],
        STEP,
      ),
    ),
    panel(
      "Everything affected",
      table(
        ["Name", "Type", "File"],
        check.affected,
        (each) => [assetLink({ id: each.id, name: each.name }), typeTag(each.type), place(each)],
        25,
      ),
    ),
  ];
}

/** @type {View} */
export async function changeView(query, session) {
  /** @type {(name: string, placeholder: string) => HTMLElement} */
  const input = (name, placeholder) =>
    h("input", { type: "text", name, value: query.get(name) ?? "", placeholder });
  return [
    heading(
      "Change",
      "Which numbers a change alters or breaks.",
      !IS_SAVED &&
        form(
          "change",
          "Compare",
          field("Review", input("commit", "A commit, or A..B")),
          field("Against", input("base", "A branch, tag or commit")),
        ),
    ),
    later(checked(query, session), "Comparing what the two revisions mean…"),
  ];
}
