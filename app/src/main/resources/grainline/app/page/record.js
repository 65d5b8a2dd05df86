// The form that records a finding.

import { go, href } from "./address.js";
import { call, reason } from "./api.js";
import { fill, h } from "./dom.js";
import { callout, choice, field, folded, message } from "./parts.js";

/**
 * An id from a title. Its random end keeps it from updating someone else's finding.
 * @param {string} title
 */
function idOf(title) {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return [...words.slice(0, 6), Math.random().toString(36).slice(2, 7)].join("-").slice(-80);
}

/** @param {string} name The id of what it is about. */
export function recordForm(name) {
  const title = h("input", { type: "text", name: "title", required: true, pattern: ".*\\S.*" });
  const body = h("textarea", { name: "body", rows: 4 });
  // The server takes a finding with no author for an agent's.
  const author = h("input", { type: "text", name: "author", autocomplete: "name", required: true });
  const severity = choice("severity", ["note", "warning", "error"], "note");
  const send = h("button", { type: "submit", class: "button primary" }, "Record");
  const outcome = h("div", { role: "alert" });
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    send.disabled = true;
    const id = idOf(title.value);
    try {
      await call("findings", {
        name,
        id,
        title: title.value.trim(),
        body: body.value,
        severity: severity.value,
        author: author.value.trim(),
      });
      go(href("findings", { id }));
    } catch (failure) {
      fill(outcome, callout("bad", message(reason(failure))));
      send.disabled = false;
    }
  };
  return folded(
    "Record a finding",
    h(
      "form",
      { class: "body", onsubmit },
      field("Conclusion", title),
      field("How it was reached", body),
      field("Severity", severity),
      field("Your name", author),
      send,
      outcome,
    ),
  );
}
