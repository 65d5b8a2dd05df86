// A drawing of whole assets, whose boxes open to their columns. What is open is kept in the address.

import { remember } from "./address.js";
import { call, reason } from "./api.js";
import { Canvas } from "./canvas.js";
import { columnRow } from "./card.js";
import { h } from "./dom.js";
import { number } from "./words.js";

const ROWS_AT_FIRST = 14;
const KINDS = { source: "Source", model: "Model", meaning: "Metric or BI", use: "Dashboard" };

class Graph {
  traced = false;

  /**
   * @param {Drawing} drawing
   * @param {URLSearchParams} query
   * @param {(box: Box) => Flag | undefined} flagOf
   */
  constructor(drawing, query, flagOf) {
    this.flagOf = flagOf;
    this.open = new Set(
      query.getAll("open").filter((id) => drawing.boxes.some((box) => box.id === id)),
    );
    /** The open boxes that show every column. */
    this.whole = new Set(query.getAll("whole"));
    this.loaded = /** @type {Map<string, Answers["columns"]>} */ (new Map());
    this.failures = /** @type {Map<string, string>} */ (new Map());
    this.canvas = new Canvas(drawing, query, this);
  }

  async changed() {
    remember({ open: [...this.open], whole: [...this.whole] });
    this.canvas.element.setAttribute("aria-busy", "true");
    await this.load();
    this.canvas.draw();
    this.canvas.element.removeAttribute("aria-busy");
  }

  async load() {
    this.failures.clear();
    const wanted = [...this.open].filter((id) => !this.loaded.has(id));
    await Promise.all(
      wanted.map((id) =>
        call("columns", { name: id }).then(
          (columns) => this.loaded.set(id, columns),
          (failure) => this.failures.set(id, reason(failure)),
        ),
      ),
    );
  }

  /** @param {string} id */
  columnsShown(id) {
    const all = (this.open.has(id) && this.loaded.get(id)?.columns) || [];
    return this.whole.has(id) ? all : all.slice(0, ROWS_AT_FIRST);
  }

  /** @param {Box} box */
  rowsOf({ id }) {
    const known = this.open.has(id) ? this.loaded.get(id) : undefined;
    const failure = this.failures.get(id);
    const shown = this.columnsShown(id);
    const left = (known?.columns.length ?? 0) - shown.length;
    const onclick = () => {
      this.whole.add(id);
      this.changed();
    };
    return [
      ...shown.map(({ name }) => columnRow(id, name)),
      left > 0 &&
        h(
          "button",
          { type: "button", class: "dim", "data-key": `open ${id}`, onclick },
          `${number(left)} more…`,
        ),
      known && (known.open || shown.length === 0) && h("span", "dim", "may have other columns"),
      failure && h("span", { class: "dim", title: failure }, "could not be loaded"),
    ].filter((row) => row instanceof HTMLElement);
  }

  threads() {
    return [...this.open].flatMap((to) =>
      this.columnsShown(to).flatMap((column, toRow) =>
        column.from.flatMap(({ node: from, column: name, kind }) => {
          const fromRow = this.columnsShown(from).findIndex(
            (each) => each.name.toLowerCase() === name.toLowerCase(),
          );
          return fromRow < 0 ? [] : [{ from, to, fromRow, toRow, kind }];
        }),
      ),
    );
  }

  /** @param {Box} box */
  toggleOf({ id, card }) {
    const onclick = () => {
      if (!this.open.delete(id)) {
        this.open.add(id);
      }
      this.whole.delete(id);
      this.changed();
    };
    return (
      card.has_columns &&
      h("button", {
        type: "button",
        class: "toggle",
        title: "Columns: choose one to trace it",
        "aria-label": `Columns of ${card.name}`,
        "aria-expanded": String(this.open.has(id)),
        "data-key": `open ${id}`,
        onclick,
      })
    );
  }
}

/**
 * @param {Drawing} drawing
 * @param {URLSearchParams} query
 * @param {{ flagOf?: (box: Box) => Flag | undefined, settings?: Child }} extras
 */
export async function graph(drawing, query, { flagOf = () => undefined, settings }) {
  const made = new Graph(drawing, query, flagOf);
  await made.load();
  const kinds = Object.entries(KINDS).map(([kind, name]) => h("span", `named ${kind}`, name));
  return made.canvas.panel([settings, h("span", "key", kinds)]);
}
