// Shows the start of something long, and the rest on request.

import { between, fill, h } from "./dom.js";
import { number } from "./words.js";

/**
 * A button that counts its presses, so that position.js can press it again.
 * @param {string} kind Tells it from the other such buttons of its panel.
 * @param {string} look Its class.
 * @param {() => void} action
 */
export function moreButton(kind, look, action) {
  const onclick = () => {
    made.dataset.presses = String(Number(made.dataset.presses) + 1);
    const holder = made.matches(":focus") && made.closest("ul, .table, .stack, dd, td, .body");
    action();
    if (holder instanceof HTMLElement && made.closest("[hidden]")) {
      holder.tabIndex = Math.max(holder.tabIndex, -1);
      holder.focus({ preventScroll: true });
    }
  };
  const made = h("button", {
    type: "button",
    class: look,
    "data-more": kind,
    "data-presses": 0,
    onclick,
  });
  return made;
}

/**
 * Adds some items at once, and gives the button that adds the next.
 * @template T
 * @param {T[]} items
 * @param {{ kind: string, first: number, step: number, inline?: boolean }} pace
 * @param {(some: T[], left: number) => void} add
 */
export function inSteps(items, { kind, first, step, inline }, add) {
  let shown = 0;
  /** @param {number} amount */
  const grow = (amount) => {
    const some = items.slice(shown, shown + amount);
    shown += some.length;
    const left = items.length - shown;
    add(some, left);
    more.hidden = left === 0;
    more.textContent = inline ? `and ${number(left)} more` : `Show more (${number(left)} left)`;
  };
  const more = moreButton(kind, inline ? "more" : "button", () => grow(step));
  grow(first);
  return more;
}

/**
 * The first of some names, with commas between.
 * @param {Child[]} all
 */
export function several(all, first = 8) {
  const names = h("span", "");
  const pace = { kind: "names", first, step: all.length, inline: true };
  const more = inSteps(all, pace, (some) =>
    names.append(h("span", "", names.hasChildNodes() && ", ", between(some, ", "))),
  );
  return all.length > 0 && [names, all.length > first && [" ", more]];
}

/**
 * "and 7 more", which gives way to the items that it stands for.
 * @param {string} words
 * @param {() => Child} rest
 */
export function unfolding(words, rest) {
  const shown = h("span", "", " ");
  const more = moreButton("rest", "more", () => {
    fill(shown, ", ", rest());
    more.hidden = true;
  });
  more.textContent = words;
  return [shown, more];
}

/**
 * The top of a long text.
 * @param {Child} content
 */
export function clipped(content) {
  const body = h("div", { class: "clipped", onfocusin: () => all.hidden || all.click() }, content);
  const all = moreButton("text", "button", () => {
    body.className = "";
    all.hidden = true;
  });
  all.textContent = "Show all";
  return [body, all];
}
