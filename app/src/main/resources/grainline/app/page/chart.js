// Line and bar charts. A table of the same figures always stands near.

import { h, styled, svg } from "./dom.js";
import { number, shortNumber } from "./words.js";

const WIDEST = 720;
const HEIGHT = 210;
const LETTER = 6.5;
const TONES = ["good", "use", "model", "meaning", "bad"];
const EDGE = { left: 52, right: 16, top: 12, bottom: 26 };

/**
 * Round values that span the figures and zero.
 * @param {number[]} values
 */
function ticks(values) {
  const low = Math.min(0, ...values);
  const span = Math.max(0, ...values) - low || 1;
  const power = 10 ** Math.floor(Math.log10(span / 4));
  const step = power * ([1, 2, 5].find((factor) => span / (factor * power) <= 4) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.ceil((low + span) / step) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step);
}

/**
 * @param {string} title
 * @param {{ at: number, name: string, value: number, line?: string }[]} points In the order of `at`.
 * @param {(value: number) => string} format
 */
export function lineChart(title, points, format = shortNumber) {
  const marks = ticks(points.map((point) => point.value));
  const [low = 0, high = 1] = [marks[0], marks.at(-1)];
  const [start = 0, end = 0] = [points[0]?.at, points.at(-1)?.at];
  const exact = format === shortNumber ? number : format;
  // It is scaled to the screen, so on a phone it is drawn narrower to keep its text legible.
  const whole = Math.min(WIDEST, innerWidth - 40);
  const right = whole - EDGE.right;
  const bottom = HEIGHT - EDGE.bottom;
  /** @param {number} at */
  const x = (at) =>
    EDGE.left + (right - EDGE.left) * (end > start ? (at - start) / (end - start) : 0.5);
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - EDGE.top) * (value - low)) / (high - low);
  const lines = [...Map.groupBy(points, (point) => point.line ?? "")];
  const drawn = lines.map(([name, own], i) => {
    const path = own.map((point) => `${x(point.at)},${y(point.value)}`).join(" ");
    return svg(
      "g",
      TONES[i] ?? "",
      lines.length === 1 &&
        svg("polygon", { points: `${x(start)},${y(0)} ${path} ${x(end)},${y(0)}` }),
      svg("polyline", { points: path }),
      own.map((point) =>
        svg(
          "circle",
          { cx: x(point.at), cy: y(point.value), r: own.length > 40 ? 2 : 3.5 },
          svg("title", "", `${point.name} ${name}: ${exact(point.value)}`),
        ),
      ),
    );
  });
  let free = 0;
  const names = points.map(({ at, name }) => {
    const width = name.length * LETTER;
    const left = Math.min(Math.max(x(at) - width / 2, 0), whole - width);
    if (left < free) {
      return undefined;
    }
    free = left + width + 36;
    return [
      svg("line", { x1: x(at), x2: x(at), y1: bottom, y2: bottom + 5 }),
      svg("text", { x: left + width / 2, y: HEIGHT - 6, "text-anchor": "middle" }, name),
    ];
  });
  return [
    svg(
      "svg",
      { class: "chart", viewBox: `0 0 ${whole} ${HEIGHT}`, role: "img", "aria-label": title },
      marks.map((mark) => [
        svg("line", { x1: EDGE.left, x2: right, y1: y(mark), y2: y(mark) }),
        svg("text", { x: EDGE.left - 8, y: y(mark) + 4, "text-anchor": "end" }, format(mark)),
      ]),
      names,
      drawn,
    ),
    lines.length > 1 &&
      h(
        "p",
        "row keys",
        lines.map(([name], i) => h("span", `named ${TONES[i]}`, name)),
      ),
  ];
}

/**
 * @param {string} title
 * @param {{ name: string, value: number }[]} bars
 */
export function barChart(title, bars) {
  const low = Math.min(0, ...bars.map((bar) => bar.value));
  const span = Math.max(0, ...bars.map((bar) => bar.value)) - low || 1;
  const rows = bars.map(({ name, value }) => [
    h("span", "name", name),
    h(
      "span",
      "",
      styled(h("span", "bar"), {
        "margin-left": `${((Math.min(value, 0) - low) / span) * 100}%`,
        width: `${(Math.abs(value) / span) * 100}%`,
      }),
    ),
    h("span", "number", number(value)),
  ]);
  return h("figure", { class: "bars", "aria-label": title }, rows);
}
