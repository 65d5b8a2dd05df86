// Addresses of views, such as `#/lineage?name=orders&up=3`. They also work in a folder on disk.

/**
 * @param {string} view
 * @param {Values} values
 */
export function href(view, values = {}) {
  const query = withValues(new URLSearchParams(), values).toString();
  return `#/${view}${query && "?"}${query.replaceAll("%3A", ":").replaceAll("%2F", "/")}`;
}

/**
 * @param {URLSearchParams} query
 * @param {Values} values An empty one removes its name.
 */
export function withValues(query, values) {
  for (const [name, value] of Object.entries(values)) {
    query.delete(name);
    for (const each of [value ?? ""].flat().filter((one) => one !== "")) {
      query.append(name, String(each));
    }
  }
  return query;
}

export function here() {
  const [, view = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, query: new URLSearchParams(query) };
}

/**
 * This view's address with some values changed.
 * @param {Values} values
 */
export function altered(values) {
  const { view, query } = here();
  const kept = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  return href(view, { ...kept, ...values });
}

/**
 * The attributes of a link to the same, which takes along what is remembered after it is made.
 * @param {Values} values
 */
export function alteredLink(values) {
  /** @param {Event} event */
  const update = ({ currentTarget: link }) =>
    link instanceof Element && link.setAttribute("href", altered(values));
  return { href: altered(values), onclick: update, onpointerdown: update };
}

/**
 * Puts in the address what the view already shows, with no new entry in the history.
 * @param {Values} values
 */
export function remember(values) {
  history.replaceState(history.state, "", altered(values));
  dispatchEvent(new Event("remembered"));
}

/**
 * Shows a view, afresh if it is the present one.
 * @param {string} address
 */
export function go(address) {
  const before = location.hash;
  location.hash = address;
  if (location.hash === before) {
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
}
