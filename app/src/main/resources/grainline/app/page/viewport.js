// A window on a large drawing. It scrolls natively, so whatever has the focus is brought in sight.

import { h, styled } from "./dom.js";

const [SMALLEST, LEGIBLE, LARGEST] = [0.2, 0.72, 1.6];
/** A drawing is shrunk this far if all of it can then be seen. */
const LEGIBLE_WHOLE = 0.6;
const STEP = 1.2;

/** @param {HTMLElement} stage The drawing, at its own size. */
export function viewport(stage) {
  const paper = h("div", "paper", stage);
  const help =
    "Graph. The arrow keys scroll, + and - zoom, 0 fits it, and P goes to the panel of the chosen box.";
  const frame = h("div", { class: "frame", tabindex: 0, role: "group", "aria-label": help }, paper);
  let scale = 1;
  let size = { width: 1, height: 1 };

  function apply() {
    styled(stage, { width: `${size.width}px`, height: `${size.height}px`, scale: String(scale) });
    styled(paper, { width: `${size.width * scale}px`, height: `${size.height * scale}px` });
  }

  /**
   * Zooms, and keeps one point of the screen where it is: by default, the frame's middle.
   * @param {number} next
   * @param {{ clientX: number, clientY: number }} [at]
   */
  function zoom(next, at) {
    const outer = frame.getBoundingClientRect();
    const before = paper.getBoundingClientRect();
    const x = at?.clientX ?? outer.left + outer.width / 2;
    const y = at?.clientY ?? outer.top + outer.height / 2;
    const old = scale;
    scale = Math.min(LARGEST, Math.max(SMALLEST, next));
    apply();
    const after = paper.getBoundingClientRect();
    frame.scrollLeft += after.left + ((x - before.left) * scale) / old - x;
    frame.scrollTop += after.top + ((y - before.top) * scale) / old - y;
  }

  function fitting() {
    return Math.min(
      1,
      (frame.clientWidth - 2) / size.width,
      (frame.clientHeight - 2) / size.height,
    );
  }

  /** @type {[string, string, () => void][]} */
  const actions = [
    ["-", "Zoom out", () => zoom(scale / STEP)],
    ["+", "Zoom in", () => zoom(scale * STEP)],
    ["0", "Fit", () => zoom(fitting())],
  ];
  frame.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) {
      actions.find(([key]) => key === event.key.replace("=", "+"))?.[2]();
    }
  });
  frame.addEventListener("wheel", (event) => {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      zoom(scale * Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 200), event);
    }
  });
  frame.addEventListener("pointerdown", (event) => {
    const onPaper = event.target instanceof Element && !event.target.closest(".card");
    if (event.pointerType === "mouse" && onPaper) {
      frame.setPointerCapture(event.pointerId);
    }
  });
  frame.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && frame.hasPointerCapture(event.pointerId)) {
      frame.scrollBy(-event.movementX, -event.movementY);
    }
  });
  const buttons = actions.map(([key, name, onclick]) =>
    h(
      "button",
      { type: "button", "aria-label": name, onclick },
      key === "0" ? name : key.replace("-", "−"),
    ),
  );

  return {
    element: h("div", "viewport", frame, h("div", "zoom", buttons)),
    /**
     * @param {number} width
     * @param {number} height
     */
    resize(width, height) {
      size = { width, height };
      apply();
    },
    /**
     * Once it is on the page, shows as much as can be read around one element.
     * @param {() => Element | null | undefined} centre
     */
    start(centre) {
      const watcher = new ResizeObserver(() => {
        if (frame.clientWidth === 0) {
          return;
        }
        watcher.disconnect();
        zoom(fitting() >= LEGIBLE_WHOLE ? fitting() : LEGIBLE);
        const outer = frame.getBoundingClientRect();
        const inner = centre()?.getBoundingClientRect() ?? outer;
        frame.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
        frame.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
      });
      watcher.observe(frame);
    },
  };
}
