// Turns the server's layout into pixels, making room in a column for the boxes that are open.

/** A box's size when it is closed. The heights are as in Layout.java, and all are as in graph.css. */
const [WIDTH, HEIGHT, ROW] = [204, 52, 22];
const TOP = 24;
/** The least and the most from the start of one column to that of the next. */
const [NARROWEST, WIDEST] = [250, 320];

/** @typedef {{ x: number, y: number }} Point */

/**
 * The spacing at which a whole number of columns fills a frame, so that its sides cut no box.
 * @param {number} width
 */
export function pitchFor(width) {
  return Math.min(WIDEST, Math.floor(width / Math.floor(width / NARROWEST)) || NARROWEST);
}

/**
 * @param {Drawing} drawing
 * @param {(box: Box) => number} rows How many rows a box shows below its head.
 * @param {number} pitch
 * @param {boolean} roomy Whether the server has left room for those rows.
 */
export function arrange(drawing, rows, pitch, roomy) {
  const margin = Math.floor((pitch - WIDTH) / 2);
  const boxes = new Map(drawing.boxes.map((box) => [box.id, box]));
  /** @param {Box} box */
  const extra = (box) => (rows(box) ? rows(box) * ROW + 6 : 0);
  const grown = Map.groupBy(roomy ? [] : drawing.boxes.filter(extra), (box) => box.column);

  /**
   * Open boxes push what is below them down, and what is above them up.
   * @param {number} column
   * @param {number} y
   */
  const shifted = (column, y) =>
    (grown.get(column) ?? []).reduce(
      (sum, box) => sum + (box.y < y ? extra(box) : -extra(box)) / 2,
      y,
    );

  const tops = drawing.boxes.map((box) => shifted(box.column, box.y));
  const crossings = drawing.wires.flatMap((wire) =>
    wire.through.map((y, i) => shifted((boxes.get(wire.from)?.column ?? 0) + 1 + i, y)),
  );
  const lift = TOP - Math.min(...tops, ...crossings);
  const bottoms = drawing.boxes.map((box, i) => (tops[i] ?? 0) + HEIGHT + extra(box));

  /**
   * @param {number} column
   * @param {number} y
   */
  const at = (column, y) => ({ x: margin + column * pitch, y: shifted(column, y) + lift });

  /**
   * The middle of a box's head, or of one of its rows, at its left edge.
   * @param {Box} box
   * @param {number | undefined} row
   */
  function port(box, row) {
    const { x, y } = at(box.column, box.y);
    return { x, y: y + (row === undefined ? HEIGHT / 2 : HEIGHT + 2 + (row + 0.5) * ROW) };
  }

  return {
    width: (Math.max(...drawing.boxes.map((box) => box.column)) + 1) * pitch,
    height: Math.max(...bottoms, ...crossings) + lift + TOP,
    /** @param {Box} box */
    corner: (box) => at(box.column, box.y),
    /**
     * A wire's path, and where its label may go. It runs level across each column that it passes.
     * @param {{ from: string, to: string, through: number[] }} wire
     * @param {number} [fromRow]
     * @param {number} [toRow]
     */
    route(wire, fromRow, toRow) {
      const [from, to] = [boxes.get(wire.from), boxes.get(wire.to)];
      if (!from || !to) {
        return { path: "", spots: [] };
      }
      const end = port(to, toRow);
      let last = port(from, fromRow);
      let path = `M${last.x + WIDTH} ${last.y}`;
      for (const next of wire.through.map((y, i) => at(from.column + 1 + i, y))) {
        path += `${bend(last, next)}h${WIDTH}`;
        last = next;
      }
      const spots = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2].map((share) => along(last, end, share));
      return { path: `${path}${bend(last, { ...end, x: end.x - 5 })}m-1 -3l5 3l-5 3`, spots };
    },
  };
}

/**
 * A point of the curve that `bend` draws.
 * @param {Point} from
 * @param {Point} to
 * @param {number} t From 0 to 1.
 */
function along(from, to, t) {
  const start = from.x + WIDTH;
  return {
    x: start + (to.x - start) * (1.5 * t * (1 - t) + t ** 3),
    y: from.y + (to.y - from.y) * t * t * (3 - 2 * t),
  };
}

/**
 * A curve from the right edge of one column to the left edge of another.
 * @param {Point} from
 * @param {Point} to
 */
function bend(from, to) {
  const middle = (from.x + WIDTH + to.x) / 2;
  return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}
