// Where a reader is in a view, so that it can be drawn anew, or left and come back to.

/** @typedef {ReturnType<typeof capture>} Position */

const MORE = "[data-more]";
const SCROLLED = ".frame, .details, .tall, .folders";
const CONTROLS = "a, button, input, select, textarea, summary, .frame";

/**
 * The elements that match, each under a name that it keeps when its view is drawn anew.
 * @param {HTMLElement} root
 * @param {string} selector
 */
function named(root, selector) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, HTMLElement>} */
  const found = new Map();
  for (const element of root.querySelectorAll(selector)) {
    const own = ["data-more", "data-key", "name", "href"].map((name) => element.getAttribute(name));
    const title = element.closest("section, article")?.querySelector("h2")?.firstChild?.textContent;
    const name = `${title} ${own.find(Boolean) ?? `${element.tagName}.${element.className}`}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    if (element instanceof HTMLElement) {
      found.set(`${name} ${counts.get(name)}`, element);
    }
  }
  return found;
}

/** @param {HTMLElement} root */
export function capture(root) {
  const active = root.querySelector(":focus");
  return {
    top: scrollY,
    presses: [...named(root, MORE)]
      .map(([name, button]) => ({ name, times: Number(button.dataset.presses) }))
      .filter(({ times }) => times > 0),
    opened: [...named(root, "details")]
      .filter(([, each]) => each.matches("[open]"))
      .map(([name]) => name),
    scrolls: [...named(root, SCROLLED)].map(([name, box]) => ({
      name,
      left: box.scrollLeft,
      top: box.scrollTop,
      scale: Number(box.dataset.scale),
    })),
    focus: active && [...named(root, CONTROLS)].find(([, each]) => each === active)?.[0],
    typed: active instanceof HTMLInputElement && active.type === "text" ? active.value : undefined,
  };
}

/**
 * Waits for each part that is still on its way.
 * @param {HTMLElement} root
 */
export async function filled(root) {
  while (root.querySelector(".slot[aria-busy]")) {
    await new Promise((done) => root.addEventListener("filled", done, { once: true }));
  }
}

/**
 * Puts the keyboard's focus on the control that had it, or else on the view.
 * @param {HTMLElement} root
 * @param {Position | undefined} position
 */
export function refocus(root, position) {
  const control = (position?.focus && named(root, CONTROLS).get(position.focus)) || root;
  control.focus({ preventScroll: true });
  return control;
}

/**
 * Opens what was open, and scrolls to where the reader was.
 * @param {HTMLElement} root
 * @param {Position} position
 * @param {() => boolean} isCurrent Whether the view is still shown.
 */
export async function resume(root, position, isCurrent) {
  const folds = named(root, "details");
  for (const name of position.opened) {
    folds.get(name)?.querySelector("summary")?.click();
  }
  await filled(root);
  if (!isCurrent()) {
    return;
  }
  // What one button brings in may hold others, which come before it.
  for (const { name, times } of position.presses.toReversed()) {
    const button = named(root, MORE).get(name);
    for (let done = 0; done < times; done++) {
      button?.click();
    }
  }
  const boxes = named(root, SCROLLED);
  for (const { name, left, top, scale } of position.scrolls) {
    boxes.get(name)?.dispatchEvent(new CustomEvent("rescale", { detail: scale }));
    boxes.get(name)?.scrollTo(left, top);
  }
  scrollTo(0, position.top);
}
