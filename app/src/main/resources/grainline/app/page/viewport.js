// A window on a large drawing. It scrolls natively, so whatever has the focus is brought in sight.

import { beyond } from "./beyond.js";
import { h, styled } from "./dom.js";
import { opening } from "./framing.js";

const [SMALLEST, LARGEST] = [0.2, 1.6];
const STEP = 1.2;

/**
 * It opens at full size around the box in focus, since smaller text cannot be read.
 * @param {HTMLElement} stage The drawing, at its own size.
 * @param {(width: number) => number} layOut Draws for a frame of this width, and gives the spacing of columns.
 */
export function viewport(stage, layOut) {
  const paper = h("div", "paper", stage);
  const help =
    "Graph. The arrow keys scroll, + and - zoom, 0 fits it, and P goes to the panel of the chosen box.";
  const frame = h("div", { class: "frame", tabindex: 0, role: "group", "aria-label": help }, paper);
  const outside = beyond(frame);
  let opened = false;
  let scale = 1;
  let size = { width: 1, height: 1 };

  function apply() {
    styled(stage, { width: `${size.width}px`, height: `${size.height}px`, scale: String(scale) });
    styled(paper, { width: `${size.width * scale}px`, height: `${size.height * scale}px` });
    frame.dataset.scale = String(scale);
    outside.update();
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
    scale = Math.min(LARGEST, Math.max(Math.min(SMALLEST, fitting()), next));
    apply();
    const after = paper.getBoundingClientRect();
    frame.scrollLeft += after.left + ((x - before.left) * scale) / old - x;
    frame.scrollTop += after.top + ((y - before.top) * scale) / old - y;
  }

  function fitting() {
    return Math.min(
      1,
      (frame.offsetWidth - 2) / size.width,
      (frame.offsetHeight - 2) / size.height,
    );
  }

  function open() {
    if (opened || frame.clientWidth === 0) {
      return;
    }
    opened = true;
    const pitch = layOut(frame.clientWidth);
    const areas = [...stage.children]
      .filter((each) => each instanceof HTMLElement)
      .map((card) => ({
        left: card.offsetLeft,
        top: card.offsetTop,
        right: card.offsetLeft + card.offsetWidth,
        bottom: card.offsetTop + card.offsetHeight,
        inFocus: card.matches(".focus"),
      }));
    const subject = areas.find((area) => area.inFocus) ?? areas[0];
    if (subject) {
      const holder = frame.closest(".drawing");
      const inner = { width: frame.clientWidth, height: frame.clientHeight };
      const { left, top, trim } = opening(subject, areas, inner, { ...size, pitch });
      if (holder instanceof HTMLElement && trim > 0) {
        // An observer may not resize what it observes.
        resizes.disconnect();
        styled(holder, { "--trim": `${trim}px` });
        requestAnimationFrame(() => resizes.observe(frame));
      }
      frame.scrollTo(left, top);
    }
  }

  const resizes = new ResizeObserver(() => {
    open();
    outside.update();
  });
  resizes.observe(frame);
  // position.js sends this before it scrolls to where the reader was.
  frame.addEventListener("rescale", (event) => {
    open();
    zoom(event instanceof CustomEvent ? event.detail : scale);
  });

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
    element: frame,
    controls: [h("div", "zoom", buttons), outside.element],
    /**
     * @param {number} width
     * @param {number} height
     */
    resize(width, height) {
      size = { width, height };
      apply();
    },
  };
}
