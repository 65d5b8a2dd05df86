// A question in words, answered with rows, a chart and the SQL behind them.

import { remember } from "./address.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { diagnostic } from "./findings.js";
import { expression, sqlBlock } from "./listing.js";
import {
  callout,
  empty,
  facts,
  field,
  heading,
  later,
  list,
  message,
  notes,
  panel,
} from "./parts.js";
import { rowsShown } from "./rows.js";
import { capital, count, label } from "./words.js";

/** Answers cost money, so going back shows the one that was given. */
const given = /** @type {Map<string, Answers["ask"]>} */ (new Map());

/** The questions that are on their way, which a second press must not send again. */
const pending = /** @type {Map<string, Promise<Answers["ask"]>>} */ (new Map());

/** @param {string} question */
async function ask(question) {
  const coming = pending.get(question) ?? call("ask", { question });
  pending.set(question, coming);
  try {
    const answer = await coming;
    given.set(question, answer);
    return shown(answer);
  } finally {
    pending.delete(question);
  }
}

/** @param {Answers["ask"]} answer */
function shown(answer) {
  const { status, usage } = answer;
  const cost = `${count(usage.calls, "call")}, ${count(usage.input_tokens + usage.output_tokens, "token")}`;
  const outcome =
    status === "answered"
      ? rowsShown(answer.columns, answer.rows ?? [], answer.cut)
      : callout(
          status === "failed" ? "bad" : "warn",
          h("strong", "", `${capital(label(status))}. `),
          message(answer.reason ?? ""),
        );
  return h(
    "div",
    "split wide",
    h(
      "div",
      "stack",
      answer.findings.map((each) => diagnostic(each)),
      outcome,
    ),
    h(
      "div",
      "stack side",
      panel(
        "Caveats",
        answer.caveats.map((caveat) => callout("warn", message(caveat))),
      ),
      panel(
        status === "answered" ? "How it was found" : "What was tried",
        answer.sent_sql ? sqlBlock(answer.sent_sql) : answer.sql && expression(answer.sql),
        facts([
          ["Assumed", list(answer.assumptions, message)],
          ["Cost", answer.cached ? "None: the SQL was kept from before" : cost],
        ]),
      ),
      notes(answer.notes),
    ),
  );
}

/** @type {View} */
export async function askView(query, session) {
  const top = heading("Ask", "A model writes the SQL. Grainline checks it, and runs it read-only.");
  if (!session.hasModel) {
    return [
      top,
      empty(
        "No model is set up",
        "Start the server with `GRAINLINE_MODEL=PROVIDER/MODEL`, or name one in `grainline.yml`.",
      ),
    ];
  }
  // An address only fills the box, so that following a link never calls the model.
  const value = query.get("question") ?? "";
  const input = h("input", {
    type: "text",
    value,
    required: true,
    placeholder: "What was revenue by month?",
  });
  const earlier = given.get(value);
  const result = h("div", { class: "stack", "aria-live": "polite" }, earlier && shown(earlier));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const question = input.value.trim();
    remember({ question });
    fill(result, later(ask(question), "Asking the model, and checking its SQL…"));
  };
  // The first click of a double one may have been answered already.
  /** @param {Event} event */
  const onclick = (event) =>
    event instanceof MouseEvent && event.detail > 1 && event.preventDefault();
  const send = h("button", { type: "submit", class: "button primary", onclick }, "Ask");
  return [top, h("form", { class: "form wide", onsubmit }, field("Question", input), send), result];
}
