// JSON as tupleToJSON, mapToJSON and toJSON write it, which is RapidJSON's way.

const NEEDS_ESCAPE = /[^ !#-[\]-\xff]/;
const ESCAPES = new RegExp(NEEDS_ESCAPE, "g");

/** @param {string} byte */
function escape(byte) {
  return JSON.stringify(byte).slice(1, -1).replace(/u00../, (hex) => `u${hex.slice(1).toUpperCase()}`);
}

/** @param {string} s An rstring. */
export function string(s) {
  return `"${NEEDS_ESCAPE.test(s) ? s.replace(ESCAPES, escape) : s}"`;
}

/** @param {number} x */
export function float(x) {
  if (!Number.isFinite(x)) return "null";
  if (!Number.isInteger(x)) return String(x);
  return Math.abs(x) < 1e21 ? `${Object.is(x, -0) ? "-0" : x}.0` : String(x).replace("+", "");
}

/**
 * @param {string} name An attribute's.
 * @param {string} prefix
 */
export function unprefixed(name, prefix) {
  return name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

/**
 * @param {string} key
 * @param {string} json
 */
export function singleton(key, json) {
  return `{${string(key)}:${json}}`;
}
