// A check of the working tree, drawn from the edit to the dashboards.

import { call } from "./api.js";
import { h } from "./dom.js";
import { diagnostic, earlier } from "./findings.js";
import { graph } from "./graph.js";
import {
  assetLink,
  button,
  callout,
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
  table,
  tone,
  typeTag,
} from "./parts.js";
import { IS_SAVED } from "./saved.js";
import { count, label } from "./words.js";

const STEP = 12;

/**
 * @param {Answers["change"]} change
 * @param {Box} box
 * @returns {Flag | undefined}
 */
function flagOf({ check, drawing }, box) {
  const own = check.findings.filter(
    (finding) => finding.name === box.card.name && box.card.has_columns,
  );
  const worst = own.find((finding) => finding.severity === "error") ?? own[0];
  const kind = worst && label(worst.kind);
  if (drawing.focus.includes(box.id)) {
    return { mood: "edit", text: kind ? `edited: ${kind}` : "edited" };
  }
  if (worst && kind) {
    return { mood: tone(worst.severity), text: kind };
  }
  return isDashboard(box.card) ? { mood: "warn", text: "affected" } : undefined;
}

/** @param {Answers["change"]["check"]} check */
function verdict({ findings, affected, affected_total: total, failed, base }) {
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
    `Against ${base.replace(/\b([0-9a-f]{8})[0-9a-f]{32}\b/g, "$1")}, the change reaches ${count(total, "asset")}`,
    shown.length > 0 ? `, and among them ${count(shown.length, "dashboard")}.` : ".",
    owners.size > 0 &&
      h("p", "", "Sign-off: ", [...owners].map((owner) => owner.replace(/ <.*>$/, "")).join(", ")),
  );
}

/** @param {Answers["change"]["check"]} check One that found nothing. */
function unchanged({ rewritten, code_files: codeFiles }) {
  if (rewritten > 0) {
    return empty(
      "No existing row or value changes",
      `That is in ${count(rewritten, "edited or new model")}.`,
    );
  }
  const hint = IS_SAVED
    ? "That is as of the export."
    : "Edit a model, and this page shows what the edit does.";
  return codeFiles === 0 && empty("No number changes", hint);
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
  const more = button("", () => grow());
  const grow = () => {
    const from = shown.childElementCount;
    shown.append(...findings.slice(from, from + STEP).map((each) => diagnostic(each, reached)));
    more.hidden = shown.childElementCount === findings.length;
    more.textContent = `Show more (${count(findings.length - shown.childElementCount, "finding")} left)`;
  };
  grow();
  return findings.length > 0 && [shown, more];
}

/** @param {URLSearchParams} query */
async function checked(query) {
  const change = await call("change", { base: query.get("base") });
  const { check, drawing } = change;
  return [
    verdict(check),
    drawing.boxes.length > 0 &&
      h("div", "short", await graph(drawing, query, (box) => flagOf(change, box))),
    drawing.notes.map((note) => h("p", "dim", note)),
    check.total + check.affected_total + check.unchecked_total + check.full_refresh.length === 0 &&
      unchanged(check),
    check.code_files > 0 &&
      notes([`In ${count(check.code_files, "edited code file")}, only signatures were compared.`]),
    findingsOf(check),
    panel(
      "Needs a full refresh",
      list(check.full_refresh, (each) => [assetLink(each), h("span", "dim", `: ${each.reason}`)]),
    ),
    panel(
      "Not checked",
      list(
        check.unchecked,
        (each) => [each.file, h("span", "dim", `: ${each.reason}`)],
        check.unchecked_total,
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
        check.documents_total,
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
export async function changeView(query) {
  const base = h("input", {
    type: "text",
    name: "base",
    value: query.get("base") ?? "",
    placeholder: "A branch, tag or commit",
  });
  return [
    heading(
      "Change",
      "Which numbers the edits in this checkout alter or break.",
      !IS_SAVED && form("change", "Compare", field("Against", base)),
    ),
    later(checked(query), "Comparing what the two revisions mean…"),
  ];
}
