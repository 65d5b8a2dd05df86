// What the server's sentences leave out where they say "a, b and 7 more".

/** After this, a phrase would be only the tail of another list. */
const WITHIN_LIST = /(\w|, )$/;

/** By phrase. A later answer's takes the place of an earlier one's. */
const rests = /** @type {Map<string, string[]>} */ (new Map());

/**
 * Takes note of what Rests.java has put beside an answer.
 * @param {unknown} answer
 */
export function noteRests(answer) {
  const { rests: given = {} } = /** @type {{ rests?: Record<string, string[]> }} */ (answer);
  for (const [phrase, rest] of Object.entries(given)) {
    rests.set(phrase.toLowerCase(), rest);
  }
}

/** @param {string} text It ends with such a phrase, and may have been given a capital. */
export function restOf(text) {
  const said = text.toLowerCase();
  const [longest = ""] = [...rests.keys()]
    .filter((phrase) => said.endsWith(phrase) && !WITHIN_LIST.test(said.slice(0, -phrase.length)))
    .sort((a, b) => b.length - a.length);
  return rests.get(longest) ?? [];
}
