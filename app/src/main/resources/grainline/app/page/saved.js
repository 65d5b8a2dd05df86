// The answers of a static site. Each is a script, in the file that its key's hash names.

const BUCKETS = Number(document.documentElement.dataset.buckets);
/** As in SourceText.java. */
const LINES_PER_PAGE = 3000;

/** Whether this is a site that `export site` wrote. */
export const IS_SAVED = BUCKETS > 0;

/** @type {Map<string, { error?: string }>} */
const answers = new Map();
/** @type {Map<number, Promise<unknown>>} */
const loading = new Map();

window.grainlineAnswer = (key, answer) => answers.set(key, answer);

/**
 * @param {string} key As SiteWriter makes it.
 * @returns {Promise<unknown>}
 */
async function read(key) {
  const hash = key
    .split("")
    .reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  const bucket = ((hash % BUCKETS) + BUCKETS) % BUCKETS;
  if (!loading.has(bucket)) {
    const script = document.createElement("script");
    script.src = `data/${bucket}.js`;
    loading.set(
      bucket,
      new Promise((done) => {
        script.addEventListener("load", done);
        script.addEventListener("error", () => done(loading.delete(bucket)));
      }),
    );
    document.head.append(script);
  }
  await loading.get(bucket);
  const answer = answers.get(key);
  if (!answer || answer.error) {
    throw new Error(answer?.error ?? "This copy does not hold that. `grainline serve` can answer.");
  }
  return answer;
}

/** When the site was written, and from what. */
export async function savedSite() {
  return /** @type {Site} */ (await read("site"));
}

async function assets() {
  return /** @type {Answers["assets"]} */ (await read("assets")).assets;
}

/** The library's rows, or none where there are no documents. */
async function library() {
  const outline = await read("outline&depth=20&limit=0&uri=doc:/").catch(() => ({ rows: [] }));
  return /** @type {Answers["outline"]} */ (outline).rows;
}

/**
 * @param {string} tool
 * @param {URLSearchParams} query
 */
export async function savedAnswer(tool, query) {
  if (tool === "search") {
    return search(query.get("query") ?? "", query.get("type"), Number(query.get("limit")));
  }
  if (tool === "outline") {
    return outline(query.get("uri") ?? "", Number(query.get("depth")));
  }
  const name = query.get("name");
  if (tool === "trace") {
    return trace(name ?? "");
  }
  if (name) {
    query.set("name", await pageOf(name));
  }
  if (tool === "source") {
    const line = Math.max(1, Number(query.get("line")));
    query.set("line", String(line - ((line - 1) % LINES_PER_PAGE)));
  }
  query.sort();
  return read([tool, ...[...query].map((pair) => pair.join("="))].join("&"));
}

/**
 * A trace is saved with the key of its drawing, which other columns share.
 * @param {string} id
 */
async function trace(id) {
  const saved = /** @type {{ drawing: string }} */ (await read(`trace&name=${id}`));
  return { ...saved, drawing: await read(saved.drawing) };
}

/**
 * The id of the column that a name such as `orders.total` means, if it means one.
 * @param {string} name
 */
export async function savedColumn(name) {
  const at = name.lastIndexOf(".");
  const table = at > 0 && (await pageOf(name.slice(0, at)));
  const columns = /** @type {Record<string, string[]>} */ (await read("column-names"));
  const column =
    table &&
    Object.hasOwn(columns, table) &&
    columns[table]?.find((each) => each.toLowerCase() === name.slice(at + 1).toLowerCase());
  return column && `${table}#${column}`;
}

/**
 * The id that a name was saved under. A column or a section is shown with what holds it.
 * @param {string} name
 */
async function pageOf(name) {
  const all = await assets();
  const found = all.find((asset) => asset.id === name);
  const named = all.filter((asset) => asset.name.toLowerCase() === name.toLowerCase());
  const only = named.length === 1 ? named[0] : named.find((asset) => asset.type === "model");
  return (found ?? only)?.id ?? name.replace(/#.*/s, "");
}

/**
 * @param {string} uri
 * @param {number} depth
 */
async function outline(uri, depth) {
  const all = await library();
  const start = all.findIndex((row) => row.uri === uri && row.type !== "link");
  const top = all[start]?.depth ?? 0;
  const end = all.findIndex((row, i) => i > start && row.depth <= top);
  const rows = (start < 0 ? [] : all.slice(start, end < 0 ? undefined : end))
    .map((row) => ({ ...row, depth: row.depth - top }))
    .filter((row) => row.depth <= depth);
  return { rows, total: rows.length, notes: [] };
}

/** Everything that can be searched for. */
async function entries() {
  const all = await assets();
  const columns = /** @type {Record<string, string[]>} */ (await read("column-names"));
  return [
    ...all.map((asset) => ({ ...asset, excerpt: asset.description })),
    ...(await library())
      .filter((row) => ["document", "section", "term"].includes(row.type))
      .map((row) => ({ ...row, id: row.uri, excerpt: "" })),
    ...all.flatMap((asset) =>
      (columns[asset.id] ?? []).map((column) => ({
        id: `${asset.id}#${column}`,
        name: `${asset.name}.${column}`,
        type: "column",
        file: asset.file,
        excerpt: "",
      })),
    ),
  ].map((hit) => ({ hit, name: hit.name.toLowerCase(), text: hit.excerpt.toLowerCase() }));
}

/** @type {ReturnType<typeof entries> | undefined} */
let searchable;

/**
 * Finds all of the words in names, and then in the starts of descriptions.
 * @param {string} text
 * @param {string | null} type
 * @param {number} limit
 */
async function search(text, type, limit) {
  searchable ??= entries();
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const found = (await searchable)
    .filter((entry) => !type || entry.hit.type === type)
    .filter((entry) =>
      words.every((word) => entry.name.includes(word) || entry.text.includes(word)),
    )
    .map(({ hit, name }) => ({
      hit: { line: 1, ...hit },
      cost:
        words.filter((word) => !name.includes(word)).length * 1000 +
        (hit.type === "column" ? 200 : 0) +
        name.length,
    }))
    .sort((a, b) => a.cost - b.cost);
  return {
    hits: found.slice(0, limit || undefined).map((each) => each.hit),
    total: found.length,
    corrections: {},
    all_words: true,
    notes: [],
  };
}
