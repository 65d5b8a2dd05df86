// The pieces that views are made of.

import { alteredLink, go, href } from "./address.js";
import { reason } from "./api.js";
import { fill, h, styled } from "./dom.js";
import { inSteps, several, unfolding } from "./more.js";
import { restOf } from "./rests.js";
import { capital, count, distinctName, label, nameOf, number, pieces, plural } from "./words.js";

/** The colour family of each type of node. */
const FAMILIES = Object.entries({
  source: "source seed table stream system",
  model: "model snapshot view query derived_table feature_table column",
  meaning: "metric semantic_model dataset explore field join concept",
  use: "exposure dashboard chart ml_model",
  text: "document section term folder library domain",
});

const STRENGTHS = new Map([
  ["proved", "It follows from the SQL alone."],
  ["enforced", "The warehouse enforces it."],
  ["tested", "It rests on a test."],
  ["observed", "It was seen in the data, and may change."],
  ["declared", "Someone wrote it down, and nothing checks it."],
  ["assumed", "It is a guess."],
  ["generated", "It was worked out, or written by a language model."],
]);

const TONES = Object.entries({
  good: "proved enforced tested safe succeeded confirmed answered tight",
  warn: "warning warned assumed partial drops_rows stale",
  bad: "error failed fans_out",
});

/** In a table, a longer name wraps, so that it pushes no column out of sight. */
const LONG_NAME = 24;
const LONG_WORD = new RegExp(`([\\w./]{${LONG_NAME + 1},})`);

/** Files that the server does not show as source, and SQL that is in no file. */
export const UNSHOWN_FILES =
  /\.(csv|tsv|xlsx|parquet|pdf|twbx|tdsx|zip|db|duckdb)$|^\.grainline\/|^<sql>$/i;

/** @param {{ type?: string }} item */
export function isDashboard({ type }) {
  return type === "dashboard" || type === "exposure";
}

/** @param {string | undefined} type */
export function family(type) {
  return FAMILIES.find(([, types]) => types.split(" ").includes(type ?? ""))?.[0] ?? "other";
}

/** @param {string} word A strength, severity, status or verdict. */
export function tone(word) {
  return TONES.find(([, words]) => words.split(" ").includes(word))?.[0] ?? "plain";
}

/**
 * @param {string} word
 * @param {string} text
 */
export function badge(word, text = label(word)) {
  return h("span", { class: `badge ${tone(word)}`, title: STRENGTHS.get(word) }, text);
}

/** @param {string} type */
export function typeTag(type) {
  return h("span", `type ${family(type)}`, label(type));
}

/**
 * A name that may wrap after its dots, slashes and underscores.
 * @param {string} name
 */
export function breakable(name) {
  const parts = pieces(name).map((part, i) => [i > 0 && h("wbr", ""), part]);
  return name.length > LONG_NAME ? h("span", "wraps", parts) : parts;
}

/**
 * A sentence of the server's. Its long names may wrap, and its "and 7 more" unfolds.
 * @param {string} text
 * @param {{ before?: string, elsewhere?: string | undefined }} around The text that leads up to it, and where
 *   to look for a rest that the server did not send.
 * @returns {Child[]}
 */
export function sentence(text, { before = "", elsewhere } = {}) {
  const parts = text.split(/( and [\d,]+ more)/);
  return parts.map((part, i) => {
    if (i % 2 === 0) {
      return part.split(LONG_WORD).map((piece, k) => (k % 2 ? breakable(piece) : piece));
    }
    const rest = restOf(before + parts.slice(0, i + 1).join(""));
    if (rest.length > 0) {
      return unfolding(part.trim(), () => sentence(rest.join(", ")));
    }
    return elsewhere ? [" ", h("a", { class: "more", href: elsewhere }, part.trim())] : part;
  });
}

/** @param {{ id: string, name: string, type?: string }} item */
export function assetLink(item) {
  return h(
    "a",
    {
      href: href("asset", { name: item.id }),
      class: item.type && `named ${family(item.type)}`,
      title: item.type && label(item.type),
    },
    h("span", "", breakable(distinctName(item.id, item.name))),
  );
}

/** @param {string} id */
export function idLink(id) {
  return assetLink({ id, name: nameOf(id) });
}

/**
 * A link to a line of a file, if there is one.
 * @param {{ file: string, line?: number }} at
 * @param {boolean} whole Whether to give the folders too.
 */
export function place({ file, line }, whole = false) {
  const text = `${whole ? file : file.replace(/.*\//s, "")}${line ? `:${line}` : ""}`;
  if (UNSHOWN_FILES.test(file)) {
    return h("span", "place", file === "<sql>" ? `line ${line}` : breakable(text));
  }
  const address = href("source", { file, line });
  return file !== "" && h("a", { class: "place", href: address, title: file }, breakable(text));
}

/**
 * @param {Child} title
 * @param {Child} lead
 * @param {...Child} tools
 */
export function heading(title, lead, ...tools) {
  return h(
    "div",
    "heading",
    h("div", "", h("h1", "", title), lead && h("p", "lead", lead)),
    tools.some(Boolean) && h("div", "tools", tools),
  );
}

/**
 * A titled panel, or nothing if it would be empty.
 * @param {Child} title
 * @param {...Child} children
 */
export function panel(title, ...children) {
  const body = h("div", "body", children);
  return body.hasChildNodes() && h("section", "panel", h("h2", "", title), body);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child} show
 * @param {number} first How many to show until more are asked for.
 */
export function list(items, show, first = items.length) {
  const last = h("li", "");
  const all = h("ul", "list", last);
  const more = inSteps(items, { kind: "list", first, step: 100, inline: true }, (some, left) => {
    last.before(...some.map((item) => h("li", "", show(item))));
    last.hidden = left === 0;
  });
  if (items.length > first) {
    last.append(more);
  } else {
    last.remove();
  }
  return items.length > 0 && all;
}

/**
 * Rows under their titles. A title that starts with # is of a column of numbers. A column is hidden
 * while it is empty.
 * @template T
 * @param {string[]} titles
 * @param {T[]} items
 * @param {(item: T) => Child[]} cells
 * @param {number} step How many rows to show at first.
 */
export function table(titles, items, cells, step = 100) {
  const classes = titles.map((title) => (title.startsWith("#") ? "number" : ""));
  const head = titles.map((title, i) => h("th", classes[i] ?? "", title.replace(/^#/, "")));
  /**
   * @param {Child} content
   * @param {number} i
   */
  const cellOf = (content, i) => {
    const cell = h("td", classes[i] ?? "", content);
    cell.dataset.title = head[i]?.textContent ?? "";
    cell.classList.toggle("blank", !cell.textContent && !cell.querySelector(".meter"));
    return cell;
  };
  const body = h("tbody", "");
  const more = inSteps(items, { kind: "table", first: step, step: Math.max(step, 100) }, (some) => {
    for (const item of some) {
      body.append(h("tr", "", cells(item).map(cellOf)));
    }
    head.forEach((title, i) => {
      const column = [...body.rows].flatMap((row) => row.cells[i] ?? []);
      const blank = column.every((cell) => cell.matches(".blank"));
      for (const cell of [title, ...column]) {
        cell.hidden = blank;
      }
    });
  });
  const whole = h("table", "", h("thead", "", h("tr", "", head)), body);
  return items.length > 0 && h("div", { class: "table", tabindex: 0 }, whole, more);
}

/**
 * @param {Attributes} link
 * @param {string} text
 * @param {number} amount
 */
export function chip(link, text, amount, current = false) {
  const attributes = {
    ...link,
    class: "chip",
    "data-key": text,
    "aria-current": current && "true",
  };
  return h("a", attributes, text, h("span", "dim", number(amount)));
}

/** @param {string} type */
export function typeTitle(type) {
  return capital(plural(label(type)));
}

/**
 * Chips that set `type` in the address, and the items of the chosen type.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} typeOf
 * @param {string | null} chosen
 * @returns {[Child, T[]]}
 */
export function kinds(items, typeOf, chosen, title = typeTitle) {
  const groups = Map.groupBy(items, typeOf);
  const kept = groups.get(chosen ?? "") ?? items;
  const chips = [...groups]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([type, some]) => chip(alteredLink({ type }), title(type), some.length, some === kept));
  const all = chip(alteredLink({ type: "all" }), "All", items.length, kept === items);
  return [groups.size > 1 && h("div", "chips", all, chips), kept];
}

/** @param {[string, Child][]} pairs */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  const rows = given.map(([name, value]) => [h("dt", "", name), h("dd", "", value)]);
  return given.length > 0 && h("dl", "facts", rows);
}

/**
 * @param {string} mood good, warn, bad or plain
 * @param {...Child} children
 */
export function callout(mood, ...children) {
  return h("div", `callout ${mood}`, children);
}

/**
 * A message of the server's, with what is between backticks as code.
 * @param {string} text
 */
export function message(text) {
  const parts = text.split(/`([^`\n]+)`/);
  return parts.map((part, i) =>
    i % 2 ? command(part) : sentence(part, { before: `${parts.slice(0, i).join("`")}\`` }),
  );
}

/** @param {string} text What `status` would list is a link to the same list. */
function command(text) {
  const status = /^(?:grainline )?status(?: (\w+))?$/.exec(text);
  const code = h("code", "", sentence(text));
  return status ? h("a", { href: href("gaps", { type: status[1] }) }, code) : code;
}

/** @param {string[]} texts What could not be told. */
export function notes(texts) {
  return texts.length > 0 && callout("plain", list(texts, message));
}

/** @param {string[]} texts What may be missing from any answer, and so stays out of the way. */
export function blindSpots(texts) {
  const all = h("a", { class: "button", href: href("gaps") }, "See the gaps");
  const title = `The workspace has gaps that may hide more (${count(texts.length, "note")})`;
  return texts.length > 0 && folded(title, h("div", "body", list(texts, message), all));
}

/**
 * @param {string} title
 * @param {string} help
 */
export function empty(title, help) {
  return h("div", "empty", h("strong", "", title), h("p", "", message(help)));
}

/**
 * @param {string} figure
 * @param {Child} caption
 */
export function tile(figure, caption, mood = "", address = "") {
  const attributes = { class: `tile ${mood}`, href: address || undefined };
  return h(address ? "a" : "div", attributes, h("strong", "", figure), h("span", "", caption));
}

/**
 * A bar that repeats a figure which stands beside it.
 * @param {number} share
 */
export function meter(share) {
  return h("span", "meter", styled(h("span", ""), { width: `${share * 100}%` }));
}

/**
 * @param {string} text
 * @param {() => void} action
 */
export function button(text, action) {
  return h("button", { type: "button", class: "button", onclick: action }, text);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function folded(title, ...children) {
  return h("details", "", h("summary", "", title), children);
}

/**
 * A fold whose content is fetched when it is first opened.
 * @param {string} title
 * @param {() => Promise<Child>} fetch
 */
export function foldedUntilOpened(title, fetch) {
  const fold = folded(title);
  fold.addEventListener("click", () => fold.append(later(fetch())), { once: true });
  return fold;
}

/** @param {{ name: string, contact: string }[]} all */
export function ownerNames(all) {
  return several(
    all.map((owner) => h("span", { title: owner.contact }, owner.name)),
    all.length > 2 ? 1 : 2,
  );
}

/**
 * Holds the place of a part that is still on its way, and shows its failure there.
 * @param {Promise<Child>} coming
 */
export function later(coming, doing = "Working…") {
  const slot = h("div", { class: "slot", "aria-busy": "true" }, h("p", "waiting", doing));
  coming
    .catch((failure) => callout("warn", message(reason(failure))))
    .then((child) => {
      fill(slot, child).removeAttribute("aria-busy");
      slot.dispatchEvent(new Event("filled", { bubbles: true }));
    });
  return slot;
}

/**
 * A form whose named fields become the values of a view's address.
 * @param {string} view
 * @param {string} verb
 * @param {...Child} fields
 */
export function form(view, verb, ...fields) {
  const send = h("button", { type: "submit", class: "button primary" }, verb);
  const element = h("form", "form", fields, send);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const given = [...new FormData(element)].map(([name, value]) => [name, String(value).trim()]);
    go(href(view, Object.fromEntries(given)));
  });
  return element;
}

/**
 * @param {string} title
 * @param {Child} control
 */
export function field(title, control) {
  return h("label", "field", h("span", "", title), control);
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {string} chosen
 */
export function choice(name, options, chosen) {
  const all = options.includes(chosen) ? options : [...options, chosen];
  return h(
    "select",
    { name },
    all.map((each) => h("option", { selected: each === chosen }, each)),
  );
}
