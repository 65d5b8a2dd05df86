// A drawing that opens to columns. What is open and chosen is kept in the address.

import { remember } from "./address.js";
import { call, reason } from "./api.js";
import { cardClass, cardDetails, cardHead } from "./card.js";
import { fill, h, styled, svg } from "./dom.js";
import { arrange } from "./geometry.js";
import { callout } from "./parts.js";
import { columnKey, flowsOf, reach } from "./trace.js";
import { viewport } from "./viewport.js";
import { cardinality, number } from "./words.js";

const ROWS_AT_FIRST = 14;

/**
 * @typedef {ReturnType<typeof arrange>} Places
 * @typedef {import("./geometry.js").Point} Point
 * @typedef {{ names: string[], left: number, note: string }} Rows
 */

class Graph {
  /**
   * @param {Drawing} drawing
   * @param {URLSearchParams} query
   * @param {(box: Box) => Flag | undefined} flagOf
   */
  constructor(drawing, query, flagOf) {
    this.drawing = drawing;
    this.flagOf = flagOf;
    this.open = new Set(query.getAll("open"));
    /** The open boxes that show every column. */
    this.whole = /** @type {Set<string>} */ (new Set());
    this.loaded = /** @type {Map<string, Answers["columns"]>} */ (new Map());
    this.picked = drawing.boxes.find((box) => box.id === query.get("pick"))?.id ?? "";
    this.column = (this.picked && query.get("column")) || "";
    this.failure = "";
    this.stage = h("div", "stage");
    this.window = viewport(this.stage);
    this.details = h("div", { class: "details", "aria-live": "polite" });
    this.element = h("div", "graph", this.window.element, this.details);
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  /**
   * The panel comes after every box, so a key leads there and back.
   * @param {KeyboardEvent} event
   */
  press({ key, ctrlKey, metaKey, altKey }) {
    const inPanel = this.details.contains(document.activeElement);
    if (key === "Escape" && inPanel) {
      [...this.stage.querySelectorAll("button")]
        .findLast((each) => each.getAttribute("aria-pressed") === "true")
        ?.focus();
    } else if (key === "Escape") {
      this.pick("", "");
    } else if (key === "p" && !(ctrlKey || metaKey || altKey)) {
      this.details.querySelector("a")?.focus();
    }
  }

  /**
   * Chooses a box or one of its columns, or lets go of it if it was chosen.
   * @param {string} id
   * @param {string} column
   */
  pick(id, column) {
    const again = id === this.picked && column === this.column;
    [this.picked, this.column] = again ? ["", ""] : [id, column];
    return this.changed();
  }

  /** @param {string} id */
  toggle(id) {
    if (!this.open.delete(id)) {
      this.open.add(id);
    }
    this.whole.delete(id);
    return this.changed();
  }

  async changed() {
    remember({ open: [...this.open], pick: this.picked, column: this.column });
    this.element.setAttribute("aria-busy", "true");
    await this.load();
    this.draw();
    this.element.removeAttribute("aria-busy");
  }

  /** A trace needs the columns of every box. */
  async load() {
    const wanted = this.drawing.boxes
      .filter((box) => box.card.has_columns && !this.loaded.has(box.id))
      .filter((box) => this.column || this.open.has(box.id));
    this.failure = "";
    await Promise.all(
      wanted.map(async ({ id, card }) => {
        try {
          this.loaded.set(id, await call("columns", { name: id }));
        } catch (failure) {
          this.failure = `The columns of ${card.name} are missing. ${reason(failure)}`;
        }
      }),
    );
  }

  /**
   * The columns that a box shows: the traced ones, and if it is open the first of the others.
   * @param {string} id
   * @param {Set<string>} traced
   * @returns {Rows}
   */
  rowsOf(id, traced) {
    const known = this.loaded.get(id);
    const all = known?.columns.map((column) => column.name) ?? [];
    const open = this.open.has(id);
    const most = this.whole.has(id) ? all.length : ROWS_AT_FIRST;
    const names = all.filter((name, i) => traced.has(columnKey(id, name)) || (open && i < most));
    const unlisted = open && known && (known.open || all.length === 0);
    return {
      names,
      left: open ? all.length - names.length : 0,
      note: unlisted ? "may have other columns" : "",
    };
  }

  draw() {
    const { drawing, picked, column } = this;
    const flows = flowsOf(this.loaded);
    const trace = reach(flows, column ? columnKey(picked, column) : "");
    const around = reach(drawing.wires, column ? "" : picked);
    const rows = new Map(drawing.boxes.map((box) => [box.id, this.rowsOf(box.id, trace.touched)]));
    const heights = [...rows].map(
      ([id, { names, left, note }]) =>
        /** @type {const} */ ([id, names.length + Number(left > 0) + Number(note !== "")]),
    );
    const places = arrange(drawing, new Map(heights));
    const rowOf = new Map(
      [...rows].flatMap(([id, { names }]) => names.map((name, i) => [columnKey(id, name), i])),
    );
    const threads = flows
      .filter((flow) => rowOf.has(flow.from) && rowOf.has(flow.to))
      .map((flow) => {
        const wire = drawing.wires.find((w) => w.from === flow.source && w.to === flow.target);
        const ends = wire ?? { from: flow.source, to: flow.target, through: [] };
        const { path } = places.route(ends, rowOf.get(flow.from), rowOf.get(flow.to));
        return svg("path", {
          class: `thread ${flow.kind}${trace.used.has(flow) ? " lit" : ""}`,
          d: path,
        });
      });
    const cards = drawing.boxes
      .toSorted((a, b) => a.column - b.column || a.y - b.y)
      .map((box) => {
        const own = rows.get(box.id) ?? { names: [], left: 0, note: "" };
        const lit =
          around.touched.has(box.id) ||
          own.names.some((name) => trace.touched.has(columnKey(box.id, name)));
        const { x, y } = places.corner(box);
        const card = styled(this.card(box, own, trace.touched), { left: `${x}px`, top: `${y}px` });
        card.classList.toggle("lit", lit);
        return card;
      });
    const labels = /** @type {Point[]} */ ([]);
    const wires = drawing.wires.map((wire) =>
      drawnWire(wire, places, around.used.has(wire), labels),
    );
    const size = { width: places.width, height: places.height, "aria-hidden": "true" };
    this.replace([
      svg(
        "svg",
        size,
        wires.map(([line]) => line),
        threads,
        wires.map(([, text]) => text),
      ),
      cards,
    ]);
    this.stage.classList.toggle("choosing", picked !== "");
    styled(this.element, { "--drawn": `${places.height}px` });
    this.window.resize(places.width, places.height);
    const box = drawing.boxes.find((each) => each.id === picked);
    fill(
      this.details,
      this.failure && callout("warn", this.failure),
      box && cardDetails(box, drawing, column),
    );
  }

  /**
   * Draws anew, and leaves the keyboard's focus where it was.
   * @param {Child} content
   */
  replace(content) {
    const key = this.stage.querySelector(":focus")?.getAttribute("data-key");
    fill(this.stage, content);
    [...this.stage.querySelectorAll("button")]
      .find((each) => key && each.dataset.key === key)
      ?.focus({ preventScroll: true });
  }

  /**
   * @param {Box} box
   * @param {Rows} rows
   * @param {Set<string>} traced
   */
  card(box, { names, left, note }, traced) {
    const { id } = box;
    const lines = names.map((name) =>
      h(
        "button",
        {
          type: "button",
          class: traced.has(columnKey(id, name)) ? "lit" : undefined,
          title: name,
          "data-key": columnKey(id, name),
          "aria-pressed": String(columnKey(id, name) === columnKey(this.picked, this.column)),
          onclick: () => this.pick(id, name),
        },
        name,
      ),
    );
    const showAll = () => {
      this.whole.add(id);
      this.draw();
    };
    const focus = this.drawing.boxes.find((each) => each.id === this.drawing.focus[0]);
    const side = box.column < (focus?.column ?? 0) ? "before" : "after";
    return h(
      "div",
      {
        class: `${cardClass(box)}${this.drawing.focus.includes(id) ? " focus" : ""}`,
        "data-id": id,
      },
      cardHead(box, {
        open: this.open.has(id),
        picked: id === this.picked,
        flag: this.flagOf(box),
        pick: () => this.pick(id, ""),
        toggle: () => this.toggle(id),
      }),
      (names.length > 0 || note) &&
        h(
          "div",
          "rows",
          lines,
          left > 0 &&
            h(
              "button",
              { type: "button", class: "dim", "data-key": `open ${id}`, onclick: showAll },
              `${number(left)} more…`,
            ),
          note && h("span", "dim", note),
        ),
      box.card.further > 0 &&
        h(
          "span",
          { class: `further ${side}`, title: "Neighbours that are not drawn" },
          `+${box.card.further}`,
        ),
    );
  }
}

/**
 * A wire's line, and its label if it is joined.
 * @param {Drawing["wires"][number]} wire
 * @param {Places} places
 * @param {boolean} lit
 * @param {Point[]} labels Where labels stand already. This one keeps clear of them, and is added.
 */
function drawnWire(wire, places, lit, labels) {
  const { path, spots } = places.route(wire);
  /** @param {Point} spot */
  const isFree = (spot) =>
    labels.every(({ x, y }) => Math.abs(x - spot.x) > 31 || Math.abs(y - spot.y) > 19);
  const middle = spots.find(isFree) ?? spots[0];
  const join = wire.joins.find((each) => each.fans_out) ?? wire.joins[0];
  if (join && middle) {
    labels.push(middle);
  }
  const state = `${join?.fans_out ? " bad" : ""}${lit ? " lit" : ""}`;
  return [
    svg("path", { class: `wire${state}`, d: path }),
    join &&
      middle &&
      svg(
        "g",
        { class: `ratio${state}`, transform: `translate(${middle.x} ${middle.y})` },
        svg(
          "title",
          "",
          wire.joins.map((j) => `${j.kind} join ${j.label}, ${j.cardinality}: ${j.why}`).join("\n"),
        ),
        svg("rect", { x: -15, y: -9, width: 30, height: 18, rx: 9 }),
        svg("text", { y: 4, "text-anchor": "middle" }, cardinality(join.cardinality)),
      ),
  ];
}

function legend() {
  const kinds = Object.entries({
    source: "Source",
    model: "Model",
    meaning: "Metric or BI",
    use: "Dashboard",
  });
  return h(
    "div",
    "legend",
    kinds.map(([kind, name]) => h("span", `named ${kind}`, name)),
    h("span", "", h("span", "badge plain", "N:1"), " join that looks up"),
    h("span", "", h("span", "badge bad", "1:N"), " join that repeats rows"),
    h("span", "", "Open a box and choose a column to trace it."),
  );
}

/**
 * @param {Drawing} drawing
 * @param {URLSearchParams} query
 * @param {(box: Box) => Flag | undefined} flagOf What to write on a box.
 */
export async function graph(drawing, query, flagOf = () => undefined) {
  const made = new Graph(drawing, query, flagOf);
  await made.load();
  made.draw();
  made.window.start(() => made.stage.querySelector(".focus"));
  return h("div", "panel drawing", made.element, legend());
}
