// Numbers, times and labels, as people read them.

const NUMBERS = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const MOMENTS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/** @param {number} value */
export function shortNumber(value) {
  return SHORT.format(value);
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${number(amount)} ${amount === 1 ? noun : plural(noun)}`;
}

/** @param {string} noun */
export function plural(noun) {
  return `${noun.replace(/([^aeiou])y$/, "$1ie").replace(/(s|ch)$/, "$1e")}s`;
}

/**
 * A share from 0 to 1. Some is never rounded to none, nor most to all.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.01) {
    return "<1%";
  }
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** @param {string} name A constant such as `fans_out`. */
export function label(name) {
  return name.replaceAll("_", " ").replace(/\b(ml|dag|sql|yaml)\b/, (short) => short.toUpperCase());
}

/** @param {string} id Such as `model:shop.orders#total`, which is written `orders.total`. */
export function nameOf(id) {
  return id.startsWith("doc:")
    ? id.replace(/^doc:\//, "")
    : id
        .replace(/^(model|seed|snapshot|source|metric|exposure):[^.]*\.|^[a-z_]+:/, "")
        .replace("#", ".");
}

/**
 * Many sources share a table's name, so a source is called with its group.
 * @param {string} id
 * @param {string} name
 */
export function distinctName(id, name) {
  return id.startsWith("source:") && !name.includes(".") ? nameOf(id) : name;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} time */
export function day(time) {
  return Number.isNaN(Date.parse(time)) ? time : DAYS.format(new Date(time));
}

/** @param {string} time */
export function moment(time) {
  return Number.isNaN(Date.parse(time)) ? time : MOMENTS.format(new Date(time));
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) {
    return count(Math.round(seconds), "second");
  }
  if (seconds < 5400) {
    return count(Math.round(seconds / 60), "minute");
  }
  const hours = Math.round(seconds / 3600);
  return hours < 48 ? count(hours, "hour") : count(Math.round(hours / 24), "day");
}

/** @param {string} way What a change can do to the number of rows. */
export function direction(way) {
  return (
    { more: "more: it can only add or repeat rows", fewer: "fewer: it can only lose rows" }[way] ??
    "other: it can add or lose rows"
  );
}

/** @param {string} words Such as `many-to-one`, which is written `N:1`. */
export function cardinality(words) {
  const sides = words.split(/[- ]to[- ]/);
  return sides.length === 2
    ? sides.map((side) => ({ one: "1", many: "N" })[side] ?? "?").join(":")
    : "?";
}

/** @param {string} name It is split after its dots, slashes and underscores. */
export function pieces(name) {
  return name.split(/(?<=[._/])(?![._/])/);
}
