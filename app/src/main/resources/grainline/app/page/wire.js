// The line between two boxes.

import { svg } from "./dom.js";
import { cardinality } from "./words.js";

/** @typedef {import("./geometry.js").Point} Point */

/**
 * A wire's line, and its label if it is joined and a key of either side is known.
 * @param {Drawing["wires"][number]} wire
 * @param {ReturnType<typeof import("./geometry.js").arrange>} places
 * @param {boolean} lit
 * @param {Point[]} labels Where labels stand already. This one keeps clear of them, and is added.
 */
export function drawnWire(wire, places, lit, labels) {
  const { path, spots } = places.route(wire);
  const line = svg("path", { class: lit ? "wire lit" : "wire", d: path });
  /** @param {Point} spot */
  const isFree = (spot) =>
    labels.every(({ x, y }) => Math.abs(x - spot.x) > 33 || Math.abs(y - spot.y) > 19);
  const middle = spots.find(isFree) ?? spots[0];
  const join = wire.joins.find((each) => each.fans_out) ?? wire.joins[0];
  if (!join || !middle || !/[1N]/.test(cardinality(join.cardinality))) {
    return [line];
  }
  labels.push(middle);
  const reasons = wire.joins.map((j) => `${j.kind} join ${j.label}, ${j.cardinality}: ${j.why}`);
  return [
    line,
    svg(
      "g",
      {
        class: join.fans_out ? "ratio many" : "ratio",
        transform: `translate(${middle.x} ${middle.y})`,
      },
      svg("title", "", reasons.join("\n")),
      svg("rect", { x: -16, y: -9, width: 32, height: 18, rx: 9 }),
      svg("text", { y: 4, "text-anchor": "middle" }, cardinality(join.cardinality)),
    ),
  ];
}
