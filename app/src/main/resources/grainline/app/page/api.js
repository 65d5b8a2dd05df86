// Asks the server, or reads the answers that `export site` saved.

import { withValues } from "./address.js";
import { noteRests } from "./rests.js";
import { IS_SAVED, savedAnswer } from "./saved.js";

const TOKEN = "grainline-token";
const RETRIES = 2;
/** The questions that cost or write something, which no link may set off. */
const POSTED = ["ask", "findings", "measure"];

/** A question that was not answered. `status` is HTTP's, or 0 if the server was not reached. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} token Kept until the tab closes, and never put in an address. */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
}

export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN));
}

/**
 * @template {keyof Answers} T
 * @param {T} tool
 * @param {Values} values
 * @returns {Promise<Answers[T]>}
 */
export async function call(tool, values = {}) {
  const query = withValues(new URLSearchParams(), values);
  const answer = await (IS_SAVED ? savedAnswer(tool, query) : servedAnswer(tool, query));
  noteRests(answer);
  return /** @type {Answers[T]} */ (answer);
}

/**
 * @param {string} tool
 * @param {URLSearchParams} query
 * @returns {Promise<unknown>}
 */
async function servedAnswer(tool, query) {
  for (let tries = 0; ; tries++) {
    const response = await send(tool, query);
    if (response.ok) {
      return JSON.parse(await response.text(), POSTED.includes(tool) ? exactly : undefined);
    }
    if (response.status !== 429 || tries === RETRIES) {
      const body = await response.json().catch(() => ({}));
      throw new Refusal(response.status, body.error ?? `The server answered ${response.status}.`);
    }
    await new Promise((resume) => setTimeout(resume, 1000));
  }
}

/**
 * Keeps as text an integer that a JavaScript number would round, such as an id of 64 bits.
 * @param {string} _name
 * @param {unknown} value
 * @param {{ source?: string }} [written]
 */
function exactly(_name, value, written) {
  const digits = written?.source ?? "";
  return /^-?\d+$/.test(digits) && !Number.isSafeInteger(value) ? digits : value;
}

/**
 * @param {string} tool
 * @param {URLSearchParams} query
 */
async function send(tool, query) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  headers.set("Grainline-Rests", "1");
  try {
    if (!POSTED.includes(tool)) {
      return await fetch(`api/${tool}?${query}`, { headers });
    }
    headers.set("Content-Type", "application/json");
    const body = JSON.stringify(Object.fromEntries(query));
    return await fetch(`api/${tool}`, { method: "POST", headers, body });
  } catch {
    throw new Refusal(0, "The server cannot be reached. Is `grainline serve` still running?");
  }
}

/** @param {unknown} failure */
export function reason(failure) {
  return failure instanceof Error ? failure.message : String(failure);
}
