// Follows a box through a drawing.

/**
 * The links that lead to a start or from it, however far, and all that they touch.
 * @template {{ from: string, to: string }} L
 * @param {L[]} links
 * @param {string} start
 */
export function reach(links, start) {
  /** @type {Set<L>} */
  const used = new Set();
  const touched = new Set([start]);
  for (const [near, far] of /** @type {const} */ ([
    ["from", "to"],
    ["to", "from"],
  ])) {
    const leaving = Map.groupBy(links, (link) => link[near]);
    const found = new Set([start]);
    for (const id of found) {
      for (const link of leaving.get(id) ?? []) {
        used.add(link);
        found.add(link[far]);
        touched.add(link[far]);
      }
    }
  }
  return { used, touched };
}
