// Says how many boxes lie out of sight on each side of a frame, names the dashboards, and leads there.

import { fill, h } from "./dom.js";
import { number } from "./words.js";

/** @type {{ side: string, arrow: string, x: number, y: number, hides: (box: DOMRect, frame: DOMRect) => boolean }[]} */
const SIDES = [
  { side: "left", arrow: "←", x: -1, y: 0, hides: (box, frame) => box.left < frame.left },
  { side: "above", arrow: "↑", x: 0, y: -1, hides: (box, frame) => box.top < frame.top },
  { side: "below", arrow: "↓", x: 0, y: 1, hides: (box, frame) => box.bottom > frame.bottom },
  { side: "right", arrow: "→", x: 1, y: 0, hides: (box, frame) => box.right > frame.right },
];
/** More dashboards than this are counted, and shown one after another. */
const MOST_NAMED = 2;

/** @param {Element | undefined} card */
function reveal(card) {
  card?.scrollIntoView({ block: "nearest", inline: "center" });
  card?.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {HTMLElement} frame */
export function beyond(frame) {
  const buttons = SIDES.map(({ x, y }) =>
    h("button", {
      type: "button",
      hidden: true,
      onclick: () => frame.scrollBy(x * frame.clientWidth, y * frame.clientHeight * 0.8),
    }),
  );
  const boards = h("div", "zoom boards");
  /** The dashboards that "next" has led to, so that it comes to each in turn. */
  const visited = new Set();

  /** @param {HTMLElement[]} hidden */
  const next = (hidden) => {
    if (hidden.every((card) => visited.has(card.dataset.id))) {
      visited.clear();
    }
    const card = hidden.find((each) => !visited.has(each.dataset.id));
    visited.add(card?.dataset.id);
    reveal(card);
  };

  const update = () => {
    const { x, y } = frame.getBoundingClientRect();
    const inner = new DOMRect(x, y, frame.clientWidth + 1, frame.clientHeight + 1);
    const hidden = [...frame.querySelectorAll("div")]
      .filter((each) => each.matches(".card"))
      .map((card) => {
        const box = card.getBoundingClientRect();
        return { card, sides: SIDES.filter(({ hides }) => hides(box, inner)) };
      })
      .filter(({ sides }) => sides.length > 0);
    SIDES.forEach((each, i) => {
      const { length } = hidden.filter(({ sides }) => sides.includes(each));
      Object.assign(buttons[i] ?? {}, {
        hidden: length === 0,
        textContent: `${each.arrow} ${number(length)}`,
        title: `${number(length)} out of sight: ${each.side}`,
      });
    });
    const unseen = hidden.filter(({ card }) => card.dataset.board);
    /** @type {(text: string, onclick: () => void) => HTMLElement} */
    const lead = (text, onclick) => h("button", { type: "button", title: text, onclick }, text);
    fill(
      boards,
      unseen.length > MOST_NAMED
        ? lead(`${number(unseen.length)} more dashboards: next`, () =>
            next(unseen.map(({ card }) => card)),
          )
        : unseen.map(({ card, sides }) =>
            lead(`${sides.at(-1)?.arrow} ${card.dataset.board}`, () => reveal(card)),
          ),
    );
  };
  frame.addEventListener("scroll", update);
  return { element: [h("div", "zoom beyond", buttons), boards], update };
}
