// Maps of themes and domains, on which area stands for size.

import { remember } from "./address.js";
import { call } from "./api.js";
import { fill, h, styled } from "./dom.js";
import { assetLink, badge, breakable, empty, facts, heading, list, notes, panel } from "./parts.js";
import { count, nameOf, number } from "./words.js";

/** A region with less of the whole has no room for its name, and is listed under the map. */
const LEAST_SHARE = 0.035;
const LEAST_DRAWN = 6;
const MOST_LISTED = 100;
const MOST_WORDS = 12;
/** In a larger library, the later documents are called by their paths. */
const MOST_TITLES = 5000;
const HUES = [175, 255, 70, 320, 140, 30, 215, 100];
const ASPECT = 1.4;

/**
 * @typedef {{ id: string, name: string, size: number, caption: string, words: string[], details: () => Child }} Region
 * @typedef {{ x: number, y: number, width: number, height: number }} Area
 */

/**
 * Halves the regions by size and cuts the area across its longer side, until each has its own.
 * @param {Region[]} regions
 * @param {Area} area
 * @returns {Area[]}
 */
function divide(regions, area) {
  if (regions.length <= 1) {
    return regions.map(() => area);
  }
  const total = regions.reduce((sum, region) => sum + region.size, 0);
  let taken = 0;
  let cut = 0;
  for (const region of regions.slice(0, -1)) {
    if (cut > 0 && taken + region.size / 2 > total / 2) {
      break;
    }
    taken += region.size;
    cut++;
  }
  const { x, y, width, height } = area;
  const [w, t] = [(width * taken) / total, (height * taken) / total];
  const wide = width * ASPECT > height * 1.3;
  return [
    ...divide(regions.slice(0, cut), wide ? { ...area, width: w } : { ...area, height: t }),
    ...divide(
      regions.slice(cut),
      wide ? { ...area, x: x + w, width: width - w } : { ...area, y: y + t, height: height - t },
    ),
  ];
}

/**
 * @param {Region[]} all
 * @param {string | null} picked
 */
function map(all, picked) {
  const regions = all.toSorted((a, b) => b.size - a.size);
  const details = h("div", { class: "stack side", "aria-live": "polite" });
  /** @param {Region | undefined} region */
  const show = (region) => {
    fill(details, region && panel(region.name, region.details()));
    buttons.forEach((each, i) => {
      each.setAttribute("aria-pressed", String(regions[i] === region));
    });
  };
  const total = regions.reduce((sum, region) => sum + region.size, 0);
  const drawn = Math.max(
    LEAST_DRAWN,
    regions.filter((region) => region.size >= total * LEAST_SHARE).length,
  );
  const areas = divide(regions.slice(0, drawn), { x: 0, y: 0, width: 100, height: 100 });
  const buttons = regions.map((region, i) => {
    const area = areas[i];
    const onclick = () => {
      remember({ pick: region.id });
      show(region);
    };
    const title = `${region.name}: ${region.caption}`;
    if (!area) {
      return h(
        "button",
        { type: "button", class: "chip", title, onclick },
        region.name,
        h("span", "dim", number(region.size)),
      );
    }
    const text = [
      h("strong", "", breakable(region.name)),
      h("span", "", region.caption),
      h(
        "small",
        "",
        region.words.map((name) => h("span", "", breakable(name))),
      ),
    ];
    return styled(h("button", { type: "button", class: "region", title, onclick }, text), {
      left: `${area.x}%`,
      top: `${area.y}%`,
      width: `${area.width}%`,
      height: `${area.height}%`,
      "--hue": String(HUES[i % HUES.length]),
    });
  });
  show(regions.find((region) => region.id === picked) ?? regions[0]);
  return (
    regions.length > 0 &&
    h(
      "div",
      "split",
      h(
        "div",
        "stack",
        styled(h("div", "regions", buttons.slice(0, drawn)), {
          "--regions": String(regions.length),
        }),
        h("div", "chips", buttons.slice(drawn)),
      ),
      details,
    )
  );
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {Child} drawn The map, unless there is nothing to put on it.
 * @param {string} needs What it takes for there to be something.
 * @param {string[]} remarks
 */
function mapPage(title, lead, drawn, needs, remarks) {
  return [
    heading(title, lead),
    drawn || empty(`No ${title.toLowerCase()} were found`, `They need ${needs}.`),
    notes(remarks),
  ];
}

/** @type {View} */
export async function domainsView(query) {
  const found = await call("domains", { limit: 0 });
  const regions = found.domains.map((domain) => ({
    id: domain.id,
    name: found.titles.find((title) => title.id === domain.id)?.text ?? domain.name,
    size: domain.size,
    caption: count(domain.size, "model"),
    words: domain.models.slice(0, MOST_WORDS).map((model) => model.name),
    details: () => [
      facts([
        [
          "Shared",
          list(domain.evidence, (e) => [
            `${e.kind} ${e.value} `,
            h("span", "dim", `${e.inside} of ${e.total}`),
          ]),
        ],
        [
          "Lineage",
          `${count(domain.lineage_inside, "link")} inside, ${number(domain.lineage_outside)} out`,
        ],
      ]),
      h("div", "tall", list(domain.models, assetLink, MOST_LISTED)),
    ],
  }));
  const lead = `${count(found.total_domains, "group")} of models that belong together, by lineage, keys, folders and names; ${number(found.ungrouped.length)} in none`;
  const needs = "models that read or resemble each other";
  return mapPage("Domains", lead, map(regions, query.get("pick")), needs, found.notes);
}

/** @type {View} */
export async function themesView(query) {
  if (!(await call("status")).library?.documents) {
    return [heading("Themes", ""), empty("There are no documents", "Themes are groups of them.")];
  }
  const [found, outline] = await Promise.all([
    call("themes", { limit: 0 }),
    call("outline", { uri: "doc:/", depth: 20, limit: MOST_TITLES }),
  ]);
  const titles = new Map(
    outline.rows.filter((row) => row.type === "document").map((row) => [row.uri, row.name]),
  );
  /** @param {string} id */
  const titleOf = (id) => titles.get(id) ?? nameOf(id);
  const regions = found.themes.map((theme) => ({
    id: theme.id,
    name: theme.central[0]?.name ?? theme.id,
    size: theme.size,
    caption: `${theme.id} · ${count(theme.size, "document")}`,
    words: theme.documents.slice(0, MOST_WORDS).map(titleOf),
    details: () => [
      facts([
        ["Cohesion", badge(theme.cohesion)],
        ["Linked as", theme.labels.map((each) => each.label).join(", ")],
      ]),
      list(
        theme.documents,
        (id) => assetLink({ id, name: titleOf(id), type: "document" }),
        MOST_WORDS,
      ),
    ],
  }));
  const lead = `${count(found.total_themes, "group")} of documents that link to each other, named after the most linked; ${number(found.ungrouped)} in none`;
  const needs = "documents that link to each other";
  return mapPage("Themes", lead, map(regions, query.get("pick")), needs, found.notes);
}
