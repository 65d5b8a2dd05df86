// What is wrong or in doubt: a check's findings, recorded findings, and gaps in the analysis.

import { href } from "./address.js";
import { call } from "./api.js";
import { between, h } from "./dom.js";
import { clipped, several } from "./more.js";
import {
  assetLink,
  badge,
  empty,
  facts,
  heading,
  idLink,
  kinds,
  list,
  message,
  notes,
  place,
  sentence,
  tone,
} from "./parts.js";
import { prose } from "./prose.js";
import { witness } from "./witness.js";
import { capital, count, day, direction, label } from "./words.js";

const LONG_BODY = 600;

/** @param {Diagnostic} finding */
function quoted({ source, marked, label: remark }) {
  if (!source) {
    return undefined;
  }
  const text = source.trim();
  const at = marked ? text.indexOf(marked) : -1;
  return h(
    "pre",
    "quoted",
    marked && at >= 0
      ? [text.slice(0, at), h("mark", "", marked), text.slice(at + marked.length)]
      : text,
    remark && h("span", "remark", sentence(`← ${remark}`)),
  );
}

/** @param {{ file: string, line: number, text: string }[]} all */
export function evidence(all) {
  return list(all, (each) => [
    sentence(each.text, { elsewhere: href("source", { file: each.file, line: each.line }) }),
    " ",
    place(each),
  ]);
}

/**
 * @param {Diagnostic} finding
 * @param {(text: string) => Child} reached How to show each thing that it reaches.
 */
export function diagnostic(finding, reached = (text) => text) {
  return h(
    "article",
    `panel finding ${tone(finding.severity)}`,
    h("div", "row", badge(finding.severity), h("span", "dim", label(finding.kind)), place(finding)),
    h("h2", "", sentence(finding.message)),
    quoted(finding),
    facts([
      ["Because", evidence(finding.because)],
      ["Intent", evidence(finding.intent)],
      ["Rows", finding.direction && finding.direction !== "none" && direction(finding.direction)],
      ["Witness", witness(finding)],
      ["Reaches", several(finding.reaches.map(reached))],
      ["Help", finding.help && message(finding.help)],
      ["Accepted", finding.change?.accepted],
    ]),
  );
}

/** @param {Doubt} doubt */
export function doubt({ id, name, message: text, help, file, line }) {
  return [
    id && name && [assetLink({ id, name }), ": "],
    message(text),
    " ",
    place({ file, line }),
    help && h("p", "dim", message(help)),
  ];
}

/** @param {Answers["describe"]["earlier_findings"]} all */
export function earlier(all) {
  return list(all, (finding) => [
    h("a", { class: "title", href: href("findings", { id: finding.id }) }, finding.title),
    h(
      "p",
      "row dim",
      badge(finding.severity),
      finding.stale && badge("stale"),
      between([finding.author, day(finding.time)], " · "),
    ),
  ]);
}

/**
 * @param {Answers["saved-findings"]["findings"][number]} finding
 * @param {boolean} whole
 */
function recorded(finding, whole) {
  /** @param {string} id */
  const link = (id, text = id) => h("a", { class: "title", href: href("findings", { id }) }, text);
  return h(
    "article",
    `panel finding ${tone(finding.severity)}`,
    h(
      "div",
      "row",
      badge(finding.severity),
      idLink(finding.subject),
      finding.stale && badge("stale", "stale: what it rests on has changed"),
    ),
    h("h2", "", link(finding.id, finding.title)),
    whole || finding.body.length < LONG_BODY ? prose(finding.body) : clipped(prose(finding.body)),
    facts([
      ["Evidence", several(finding.evidence.map(idLink))],
      ["Builds on", several(finding.built_on.map((id) => link(id)))],
      ["Recorded", between([finding.author, day(finding.time), place(finding)], " · ")],
    ]),
  );
}

/** @type {View} */
export async function findingsView(query) {
  const saved = await call("saved-findings");
  const id = query.get("id");
  if (id) {
    const one = saved.findings.find((finding) => finding.id === id);
    return [
      heading("Finding", h("a", { href: href("findings") }, "All findings")),
      one ? recorded(one, true) : empty("There is no such finding", "Its file may be gone."),
    ];
  }
  const [chips, kept] = kinds(
    saved.findings,
    (finding) => (finding.stale ? "stale" : "current"),
    query.get("type"),
    capital,
  );
  return [
    heading("Findings", `${count(saved.total, "finding")} that people and agents have recorded`),
    chips,
    notes(saved.notes),
    kept.map((finding) => recorded(finding, false)),
    kept.length === 0 &&
      empty(
        "None is recorded yet",
        "Record one on an asset's page, or with `grainline findings add`.",
      ),
  ];
}
