// Draws the view that the address names, and keeps the reader's place in those that are left.

import { here, href } from "./address.js";
import { fill, h } from "./dom.js";
import { capture, filled, refocus, resume } from "./position.js";

/** Where the views stand. */
export const main = h("main", { tabindex: -1 });

/** @type {Map<string, import("./position.js").Position>} */
const positions = new Map();
/** The address at which each view was last left. */
const lastLeft = /** @type {Map<string, string>} */ (new Map());
const shown = { address: "", view: "", subject: "" };
let turn = 0;

/**
 * The address for a menu's link: with the view's filters as they were left, or none if it is shown.
 * @param {string} view
 */
export function lastAddress(view) {
  return (view !== shown.view && lastLeft.get(view)) || href(view);
}

/**
 * @param {Child} content
 * @param {"new" | "return" | "refresh"} how
 * @param {() => boolean} isCurrent
 */
async function show(content, how, isCurrent) {
  const { view, query } = here();
  const subject = [view, ...["name", "file", "uri", "id"].map((name) => query.get(name))].join(" ");
  const same = subject === shown.subject;
  const before = capture(main);
  const position = { new: undefined, return: positions.get(location.hash), refresh: before }[how];
  const typing = document.activeElement?.id === "search" && view !== "search";
  const movesFocus = how === "refresh" ? main.matches(":focus-within") : shown.subject && !typing;
  Object.assign(shown, { address: location.hash, view, subject });
  fill(main, content).removeAttribute("aria-busy");
  main.dataset.view = view;
  document.title = `${main.querySelector("h1")?.textContent} · Grainline`;
  const control = movesFocus && refocus(main, position ?? (same ? before : undefined));
  if (how === "refresh" && control instanceof HTMLInputElement) {
    control.value = before.typed ?? control.value;
  }
  scrollTo(0, same && query.get("line") === null ? before.top : 0);
  main.querySelector("[data-reveal]")?.scrollIntoView({ block: "center" });
  if (position) {
    await resume(main, position, isCurrent);
  }
}

/**
 * Starts to follow the address, and gives the function that draws the present view anew.
 * @param {() => Promise<{ content: Child, onShown: () => void }>} make
 */
export function navigate(make) {
  /** @param {"new" | "return" | "refresh"} how */
  async function draw(how) {
    const mine = ++turn;
    const isCurrent = () => mine === turn;
    main.setAttribute("aria-busy", "true");
    // A view that is only brought up to date is still being read, so it does not fade.
    main.classList.toggle("leaving", how !== "refresh");
    const { content, onShown } = await make();
    const ready = h("div", "", content);
    // The old view stays until the new one is whole, so the page never shrinks under the reader.
    if (how === "refresh") {
      await filled(ready);
    }
    if (isCurrent()) {
      const showing = show([...ready.childNodes], how, isCurrent);
      onShown();
      await showing;
    }
  }

  let byTab = false;
  addEventListener("click", ({ target }) => {
    byTab = target instanceof Element && target.closest(".tabs, .menu") !== null;
  });
  addEventListener("remembered", () => {
    shown.address = location.hash;
  });
  addEventListener("hashchange", () => {
    if (!main.matches("[aria-busy]") && !main.querySelector(".slot[aria-busy]")) {
      positions.set(shown.address, capture(main));
    }
    if (!/[?&]id=/.test(shown.address)) {
      lastLeft.set(shown.view, shown.address);
    }
    // Only an entry of the history that was shown before has a state.
    const returning = byTab || history.state !== null;
    byTab = false;
    history.replaceState("shown", "");
    draw(returning ? "return" : "new");
  });
  history.scrollRestoration = "manual";
  history.replaceState("shown", "");
  draw("new");
  return () => draw(shown.address === location.hash ? "refresh" : "new");
}
