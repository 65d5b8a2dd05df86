// The list of every asset, beside the tree of their folders.

import { remember } from "./address.js";
import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { folderTree } from "./folders.js";
import { assetLink, breakable, empty, heading, kinds, table, typeTag } from "./parts.js";
import { inline } from "./prose.js";

const ALPHABET = new Intl.Collator("en", { ignorePunctuation: true, numeric: true });

/** @type {View} */
export async function assetsView(query) {
  const { assets } = await call("assets");
  const first = assets.some((asset) => asset.type === "model") ? "model" : null;
  const [chips, ofType] = kinds(assets, (asset) => asset.type, query.get("type") ?? first);
  ofType.sort((a, b) => ALPHABET.compare(a.name, b.name));
  const asked = query.get("folder") ?? "";
  const folder = ofType.some((asset) => asset.file.startsWith(asked)) ? asked : "";
  const filter = h("input", {
    type: "text",
    name: "filter",
    "aria-label": "Filter by name or path",
    placeholder: "Filter by name or path",
    value: query.get("filter") ?? "",
  });
  const results = h("div", "browser");
  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const kept = ofType.filter((asset) =>
      words.every((w) => `${asset.name} ${asset.file}`.toLowerCase().includes(w)),
    );
    const inFolder = kept.filter((asset) => asset.file.startsWith(folder));
    const rows = table(["Name", "Type", "Description"], inFolder, (asset) => [
      assetLink({ id: asset.id, name: asset.name }),
      ofType === assets && typeTag(asset.type),
      asset.description ? inline(asset.description) : h("span", "dim", breakable(asset.file)),
    ]);
    const none = empty("Nothing matches", "Try another type or folder, or a shorter filter.");
    fill(results, folderTree(kept, folder), h("div", "panel", rows || none));
  };
  filter.addEventListener("input", () => {
    remember({ filter: filter.value });
    show();
  });
  show();
  return [heading("Assets", folder, filter), chips, results];
}
