// The rows of an answer: as figures, a chart and a table, whichever suit them.

import { barChart, lineChart } from "./chart.js";
import { fill, h } from "./dom.js";
import { choice, field, panel, table, tile } from "./parts.js";
import { count, number } from "./words.js";

const [MOST_BARS, MOST_LINES, MOST_TILES] = [30, 5, 4];
const DATE = /^\d{4}-\d\d(-\d\d([ T][\d:.+Z-]+)?)?$/;
const MIDNIGHT = /(?<=^\d{4}-\d\d-\d\d)[ T]00:00(:00(\.0+)?)?$/;
/** Numbers in such a column name something, and are neither grouped by thousands nor drawn. */
const LABEL = /(^|_)(id|key|code|zip)$|^([a-z]+_)?(year|quarter|month|week|day|hour)$/i;

/** @typedef {{ name: string, cells: unknown[], measure: boolean }} Column */

/**
 * @param {string} name
 * @param {unknown[]} values
 * @returns {Column}
 */
function column(name, values) {
  const known = values.filter((value) => value !== null);
  const numeric = known.length > 0 && known.every((value) => typeof value === "number");
  const days = known.every((value) => MIDNIGHT.test(String(value)));
  const cells = values.map((value) =>
    days && value !== null ? String(value).replace(MIDNIGHT, "") : value,
  );
  return { name, cells, measure: numeric && !LABEL.test(name) };
}

/**
 * @param {Column} of
 * @param {number} row
 */
function text(of, row) {
  const value = of.cells[row];
  if (of.measure && typeof value === "number") {
    return number(value);
  }
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/**
 * A measure as lines over time, or else as bars.
 * @param {Column[]} keys Those that name each row. The first is the axis.
 * @param {Column} measure
 * @param {string} title
 */
function plot(keys, measure, title) {
  const points = measure.cells.flatMap((value, row) => {
    const [name = "", ...rest] = keys.map((key) => text(key, row));
    const line = rest.join(" · ");
    return value === null ? [] : [{ name, line, value: Number(value), at: Date.parse(name) }];
  });
  const overTime = points.every((point) => DATE.test(point.name) && !Number.isNaN(point.at));
  if (overTime && new Set(points.map((point) => point.line)).size <= MOST_LINES) {
    return lineChart(
      title,
      points.toSorted((a, b) => a.at - b.at),
    );
  }
  const bars = points.map(({ name, line, value }) => ({
    name: line ? `${name} · ${line}` : name,
    value,
  }));
  return bars.length <= MOST_BARS && barChart(title, bars);
}

/**
 * Draws a measure by as few of the other columns as tell the rows apart.
 * @param {Column[]} columns
 * @param {number} length
 */
function chart(columns, length) {
  const measures = columns.filter((each, i) => i > 0 && each.measure);
  const others = columns.filter((each) => !measures.includes(each));
  const keys = others
    .map((_, i) => others.slice(0, i + 1))
    .find((some) => {
      const names = Array.from({ length }, (_, row) =>
        some.map((key) => text(key, row)).join("\n"),
      );
      return new Set(names).size === length;
    });
  const last = measures.at(-1);
  if (!keys || !last || length < 2) {
    return false;
  }
  const picker = choice(
    "measure",
    measures.map((each) => each.name),
    last.name,
  );
  const [title, figure] = [h("h2", ""), h("div", "")];
  const draw = () => {
    const measure = measures[picker.selectedIndex] ?? last;
    title.textContent = `${measure.name} by ${keys.map((key) => key.name).join(" and ")}`;
    return fill(figure, plot(keys, measure, title.textContent)).hasChildNodes();
  };
  picker.addEventListener("change", draw);
  const top = h("div", "row apart wraps", title, measures.length > 1 && field("Show", picker));
  return draw() && h("section", "panel stack", top, figure);
}

/**
 * @param {string[]} names
 * @param {unknown[][]} rows
 * @param {string | undefined} cut Why there are no more, if some are left out.
 */
export function rowsShown(names, rows, cut) {
  const columns = names.map((name, i) =>
    column(
      name,
      rows.map((row) => row[i]),
    ),
  );
  if (rows.length === 1 && !cut && columns.length <= MOST_TILES) {
    return h(
      "div",
      "tiles",
      columns.map((each) => tile(text(each, 0), each.name)),
    );
  }
  const titles = columns.map((each) => `${each.measure ? "#" : " "}${each.name}`);
  /** @param {number} row */
  const cells = (row) =>
    columns.map((each) => {
      const value = each.cells[row];
      const title = each.measure && String(value);
      return h("span", { class: value === null && "dim", title }, text(each, row));
    });
  return [
    chart(columns, rows.length),
    panel(
      `${cut ? "The first " : ""}${count(rows.length, "row")}`,
      table(titles, [...rows.keys()], cells) || h("p", "dim", "The query found none."),
    ),
  ];
}
