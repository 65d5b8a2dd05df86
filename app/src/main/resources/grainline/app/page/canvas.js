// Boxes and lines in a viewport, with a panel for the box that is chosen.

import { remember } from "./address.js";
import { cardClass, cardDetails, cardHead } from "./card.js";
import { fill, h, styled, svg } from "./dom.js";
import { arrange, pitchFor } from "./geometry.js";
import { isDashboard } from "./parts.js";
import { reach } from "./reach.js";
import { viewport } from "./viewport.js";
import { drawnWire } from "./wire.js";

/**
 * A line between two boxes, from and to the rows at these positions, or else their heads.
 * @typedef {{ from: string, to: string, fromRow?: number, toRow?: number, kind: string }} Thread
 */

/**
 * What a kind of graph puts on the canvas.
 * @typedef {object} Content
 * @property {(box: Box) => HTMLElement[]} rowsOf
 * @property {() => Thread[]} threads
 * @property {boolean} traced Whether it is all rows and threads, which the server has laid out.
 * @property {(box: Box) => HTMLElement | false} [toggleOf]
 * @property {(box: Box) => Flag | undefined} [flagOf]
 */

export class Canvas {
  /**
   * @param {Drawing} drawing
   * @param {URLSearchParams} query
   * @param {Content} content
   */
  constructor(drawing, query, content) {
    this.drawing = drawing;
    this.content = content;
    this.focus = drawing.boxes.filter((box) => drawing.focus.includes(box.id));
    this.picked = drawing.boxes.find((box) => box.id === query.get("pick"))?.id ?? "";
    this.pitch = pitchFor(0);
    this.stage = h("div", "stage");
    this.window = viewport(this.stage, (width) => {
      this.pitch = pitchFor(width);
      this.draw();
      return this.pitch;
    });
    this.details = h("div", { class: "details", "aria-live": "polite" });
    this.element = h("div", "graph", this.window.element, this.details);
    this.element.addEventListener("keydown", (event) => this.press(event));
  }

  /**
   * The canvas with its controls and a key to its marks.
   * @param {Child} key
   */
  panel(key) {
    this.draw();
    return h("div", "panel drawing", this.element, h("div", "legend", this.window.controls, key));
  }

  /**
   * The panel comes after every box, so a key leads there and back.
   * @param {KeyboardEvent} event
   */
  press({ key, ctrlKey, metaKey, altKey }) {
    if (key === "Escape" && this.details.contains(document.activeElement)) {
      this.chosen()?.focus();
    } else if (key === "Escape") {
      this.pick("");
    } else if (key === "p" && !(ctrlKey || metaKey || altKey)) {
      this.details.querySelector("a")?.focus();
    }
  }

  chosen() {
    return [...this.stage.querySelectorAll("button")].find((each) => each.ariaPressed === "true");
  }

  /**
   * Chooses a box, or lets go of it if it was chosen.
   * @param {string} id
   */
  pick(id) {
    this.picked = id === this.picked ? "" : id;
    remember({ pick: this.picked });
    this.draw();
    // The panel takes room from the frame.
    this.chosen()?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  draw() {
    const { drawing, content } = this;
    const around = reach(drawing.wires, this.picked);
    const rows = new Map(drawing.boxes.map((box) => [box.id, content.rowsOf(box)]));
    const places = arrange(
      drawing,
      (box) => rows.get(box.id)?.length ?? 0,
      this.pitch,
      content.traced,
    );
    const wireOf = new Map(drawing.wires.map((wire) => [`${wire.from}\n${wire.to}`, wire]));
    const threads = content.threads().map(({ from, to, fromRow, toRow, kind }) => {
      const wire = wireOf.get(`${from}\n${to}`);
      return (
        from !== to &&
        svg("path", {
          class: `thread ${kind}${wire && around.used.has(wire) ? " lit" : ""}`,
          d: places.route(wire ?? { from, to, through: [] }, fromRow, toRow).path,
        })
      );
    });
    const labels = /** @type {import("./geometry.js").Point[]} */ ([]);
    const wires = (content.traced ? [] : drawing.wires).map((wire) =>
      drawnWire(wire, places, around.used.has(wire), labels),
    );
    const cards = drawing.boxes
      .toSorted((a, b) => a.column - b.column || a.y - b.y)
      .map((box) => {
        const { x, y } = places.corner(box);
        const card = this.card(box, rows.get(box.id) ?? []);
        card.classList.toggle("lit", around.touched.has(box.id));
        return styled(card, { left: `${x}px`, top: `${y}px` });
      });
    const size = { width: places.width, height: places.height, "aria-hidden": "true" };
    const lines = svg(
      "svg",
      size,
      wires.map(([line]) => line),
      threads,
      wires.map(([, text]) => text),
    );
    this.replace([lines, cards]);
    this.stage.classList.toggle("choosing", this.picked !== "");
    styled(this.element, { "--drawn": `${places.height}px` });
    const box = drawing.boxes.find((each) => each.id === this.picked);
    fill(this.details, box && cardDetails(box, drawing, content.flagOf?.(box)));
    this.window.resize(places.width, places.height);
  }

  /**
   * Draws anew, and leaves the keyboard's focus where it was.
   * @param {Child} content
   */
  replace(content) {
    const key = this.stage.querySelector(":focus")?.getAttribute("data-key");
    fill(this.stage, content);
    const again = key && this.stage.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (again instanceof HTMLElement) {
      again.focus({ preventScroll: true });
    }
  }

  /**
   * @param {Box} box
   * @param {HTMLElement[]} rows
   */
  card(box, rows) {
    const { id, card } = box;
    const flag = this.content.flagOf?.(box);
    const side = box.column < (this.focus[0]?.column ?? 0) ? "before" : "after";
    const classes = [cardClass(box), this.focus.includes(box) && "focus", flag?.gone && "gone"];
    return h(
      "div",
      {
        class: classes.filter(Boolean).join(" "),
        "data-id": id,
        "data-board": isDashboard(card) && card.name,
      },
      cardHead(box, id === this.picked, flag, () => this.pick(id)),
      this.content.toggleOf?.(box),
      rows.length > 0 && h("div", "rows", rows),
      card.further > 0 &&
        h(
          "span",
          { class: `further ${side}`, title: "Neighbours that are not drawn" },
          `+${card.further}`,
        ),
    );
  }
}
