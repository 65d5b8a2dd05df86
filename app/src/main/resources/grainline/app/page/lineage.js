// The flow of data around one asset, or through one column.

import { altered, go, href } from "./address.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { nameInput } from "./finder.js";
import { graph } from "./graph.js";
import {
  blindSpots,
  breakable,
  choice,
  field,
  form,
  heading,
  list,
  panel,
  sentence,
} from "./parts.js";
import { IS_SAVED, savedColumn } from "./saved.js";
import { assetTabs } from "./tabs.js";
import { traceView } from "./trace.js";
import { capital, label } from "./words.js";

const LEVELS = ["0", "1", "2", "3", "4", "6", "12"];
const WIDTHS = ["5", "9", "15", "30", "60"];
const DRAWN = /^(?!document|section|term|test|folder)/;

async function chooser() {
  const status = await call("status");
  /** @param {{ id: string, name: string }} item */
  const link = (item) => h("a", { href: href("lineage", { name: item.id }) }, item.name);
  return [
    heading("Lineage", "Where data comes from and where it goes, down to columns."),
    form(
      "lineage",
      "Draw",
      field("Around", nameInput("name", "", "A model, column or dashboard", DRAWN)),
    ),
    h(
      "div",
      "pair",
      panel("Most read", list(status.most_read, link)),
      panel("Dashboards and other uses", list(status.exposures, link)),
    ),
  ];
}

/**
 * @param {string} title
 * @param {string} name
 * @param {string[]} options
 * @param {string} chosen
 */
function setting(title, name, options, chosen) {
  const select = choice(name, options, chosen);
  select.addEventListener("change", () => go(altered({ [name]: select.value })));
  return field(title, select);
}

/** @type {View} */
export async function lineageView(query) {
  const name = query.get("name");
  if (!name) {
    return chooser();
  }
  // The id of a column names its relation, and then itself.
  const column = name.includes("#") ? name : IS_SAVED && (await savedColumn(name));
  if (column) {
    return traceView(column, query);
  }
  const [up, down, width] = ["up", "down", "width"].map((key) =>
    IS_SAVED ? null : query.get(key),
  );
  const drawing = await call("map", { name, up, down, width });
  const [id = name] = drawing.focus;
  const card = drawing.boxes.find((box) => box.id === id)?.card;
  if (!card) {
    return traceView(id, query);
  }
  const settings = !IS_SAVED && [
    setting("Up", "up", LEVELS, up ?? "2"),
    setting("Down", "down", LEVELS, down ?? "2"),
    setting("Fold over", "width", WIDTHS, width ?? "9"),
  ];
  return [
    heading(
      breakable(card.name),
      h(
        "span",
        { class: "brief", title: card.grain },
        sentence(capital(card.grain ?? label(card.type ?? ""))),
      ),
      assetTabs({ id, type: card.type ?? "" }, "lineage"),
    ),
    h("div", "filling", await graph(drawing, query, { settings })),
    blindSpots(drawing.notes),
  ];
}
