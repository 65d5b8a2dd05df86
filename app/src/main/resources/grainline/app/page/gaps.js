// All that was not understood, by kind.

import { call } from "./api.js";
import { h } from "./dom.js";
import { doubt } from "./findings.js";
import { empty, heading, kinds, table } from "./parts.js";
import { capital, count, label } from "./words.js";

/** @type {View} */
export async function gapsView(query) {
  const { problems } = await call("status", { limit: 0 });
  const [chips, kept] = kinds(
    problems,
    (each) => each.code,
    query.get("type"),
    (code) => capital(label(code)),
  );
  const rows = table(["Kind", "What was not understood"], kept, (each) => [
    h("span", "dim unbroken", label(each.code)),
    doubt(each),
  ]);
  return [
    heading("Gaps", `${count(problems.length, "thing")} that answers may miss, each with its fix`),
    chips,
    rows ? h("div", "panel", rows) : empty("There are none", "All that was read was understood."),
  ];
}
