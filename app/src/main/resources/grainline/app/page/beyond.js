// Says how many boxes lie out of sight on each side of a frame, and leads there.

import { h } from "./dom.js";
import { number } from "./words.js";

/** @type {{ side: string, arrow: string, x: number, y: number }[]} */
const SIDES = [
  { side: "left", arrow: "←", x: -1, y: 0 },
  { side: "above", arrow: "↑", x: 0, y: -1 },
  { side: "below", arrow: "↓", x: 0, y: 1 },
  { side: "right", arrow: "→", x: 1, y: 0 },
];

/** @param {HTMLElement} frame */
export function beyond(frame) {
  const buttons = SIDES.map(({ x, y }) =>
    h("button", {
      type: "button",
      hidden: true,
      onclick: () => frame.scrollBy(x * frame.clientWidth, y * frame.clientHeight * 0.8),
    }),
  );
  const update = () => {
    const outer = frame.getBoundingClientRect();
    const boxes = [...frame.querySelectorAll(".card")].map((card) => card.getBoundingClientRect());
    const amounts = [
      boxes.filter((box) => box.left < outer.left),
      boxes.filter((box) => box.top < outer.top),
      boxes.filter((box) => box.bottom > outer.bottom),
      boxes.filter((box) => box.right > outer.right),
    ].map((some) => some.length);
    buttons.forEach((button, i) => {
      const amount = number(amounts[i] ?? 0);
      button.hidden = !amounts[i];
      button.textContent = `${SIDES[i]?.arrow} ${amount}`;
      button.title = `${amount} out of sight: ${SIDES[i]?.side}`;
    });
  };
  frame.addEventListener("scroll", update);
  return { element: h("div", "zoom beyond", buttons), update };
}
