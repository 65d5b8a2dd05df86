// A relation's columns, and its profiles over time.

import { href, remember } from "./address.js";
import { call } from "./api.js";
import { lineChart } from "./chart.js";
import { fill, h } from "./dom.js";
import {
  badge,
  breakable,
  choice,
  facts,
  field,
  folded,
  list,
  panel,
  place,
  sentence,
  table,
} from "./parts.js";
import { inline } from "./prose.js";
import { count, moment, number, percent } from "./words.js";

/** @typedef {NonNullable<Description["profile"]>} Profile */

/** @param {Profile["columns"][number]} column */
function values({ personal, values: common, min, max }) {
  if (personal) {
    return "personal, not kept";
  }
  if (common?.length) {
    return (
      common
        .slice(0, 4)
        .map((each) => each.value)
        .join(", ") + (common.length > 4 ? ", …" : "")
    );
  }
  return min === undefined ? "" : `${min} to ${max}`;
}

/** @param {Profile["columns"][number]} column */
function distinct({ distinct: amount, estimated }) {
  return amount !== undefined && `${estimated ? "~" : ""}${number(amount)}`;
}

/** @param {Description} asset */
export function columnsPanel(asset) {
  const { profile } = asset;
  const key = asset.keys[0] ?? [];
  const profiled = new Map(profile?.columns.map((column) => [column.name.toLowerCase(), column]));
  const titles = ["Column", "Type", "About", ...(profile ? ["#Null", "#Distinct"] : [])];
  const rows = table(titles, asset.columns, (column) => {
    const seen = profiled.get(column.name.toLowerCase());
    const trace = href("lineage", { name: `${asset.id}#${column.name}` });
    return [
      [
        h("a", { class: "mono", href: trace, title: "Trace this column" }, breakable(column.name)),
        key.includes(column.name) && h("span", "badge good key", "key"),
      ],
      h("span", "dim mono", column.type),
      [
        column.description && h("p", "", inline(column.description)),
        h(
          "p",
          "dim",
          sentence([...column.facts, seen && values(seen)].filter(Boolean).join(" · ")),
        ),
      ],
      ...(profile
        ? [seen && profile.rows > 0 && percent(seen.nulls / profile.rows), seen && distinct(seen)]
        : []),
    ];
  });
  return panel(
    ["Columns ", asset.total_columns > 0 && h("span", "dim", number(asset.total_columns))],
    rows,
    asset.more_columns && h("p", "dim", "It may have columns that nobody lists."),
    asset.columns_in_use.length > 0 && h("p", "", `In use: ${asset.columns_in_use.join(", ")}`),
  );
}

/** @param {Description} column */
export function knownPanel({ profile, constraints }) {
  const seen = profile?.columns[0];
  const claims = new Map(constraints.map((each) => [each.claim, each]));
  return panel(
    "What is known",
    list([...claims.values()], (each) => [
      badge(each.strength),
      sentence(` ${each.claim} `),
      place(each),
    ]),
    profile &&
      seen &&
      facts([
        ["Values", values(seen)],
        ["Distinct", distinct(seen)],
        ["Null", profile.rows > 0 && percent(seen.nulls / profile.rows)],
      ]),
  );
}

/**
 * @param {Description} asset
 * @param {string} chosen The series to draw: rows, or a column's nulls.
 */
export async function profilesPanel(asset, chosen) {
  const { points } = await call("profiles", { name: asset.id });
  const latest = points.at(-1);
  if (!latest) {
    return undefined;
  }
  const picker = choice(
    "series",
    ["rows", ...Object.keys(latest.nulls).map((name) => `nulls in ${name}`)],
    chosen,
  );
  const plot = h("div", "");
  const draw = () => {
    const column = /^nulls in (.*)/s.exec(picker.value)?.[1];
    const format = column ? percent : number;
    const series = points
      .filter((point) => !column || Object.hasOwn(point.nulls, column))
      .map((point) => ({
        at: Date.parse(point.taken_at),
        name: moment(point.taken_at),
        value: column ? (point.nulls[column] ?? 0) / Math.max(point.rows, 1) : point.rows,
      }));
    const figures = table(["Taken", `#${picker.value}`], series, (p) => [p.name, format(p.value)]);
    fill(
      plot,
      lineChart(picker.value, series, column ? percent : undefined),
      folded("Figures", figures),
    );
  };
  picker.addEventListener("change", () => {
    remember({ series: picker.value });
    draw();
  });
  draw();
  const summary = `${count(latest.rows, "row")}${latest.sampled ? " in a sample" : ""} on ${moment(latest.taken_at)}`;
  return panel(
    "Profiles over time",
    h("div", "row apart wraps", h("p", "", summary), points.length > 1 && field("Show", picker)),
    points.length > 1 ? plot : h("p", "dim", "A chart appears with the second profile."),
  );
}
