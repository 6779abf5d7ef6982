// JSON as tupleToJSON, mapToJSON and toJSON write it, which is RapidJSON's way.
import { digitsOf, isPlain } from "./grisu.mjs";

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
  if (x === 0) return Object.is(x, -0) ? "-0.0" : "0.0";
  if (isPlain(Math.abs(x))) return Number.isInteger(x) ? `${x}.0` : String(x);
  return (x < 0 ? "-" : "") + laidOut(...digitsOf(Math.abs(x)));
}

/**
 * @param {string} digits
 * @param {number} exponent That of the last digit.
 */
function laidOut(digits, exponent) {
  const point = digits.length + exponent;
  if (point > 21 || point <= -6) return `${digits.replace(/^\d(?=\d)/, "$&.")}e${point - 1}`;
  if (exponent >= 0) return `${digits.padEnd(point, "0")}.0`;
  return point > 0 ? `${digits.slice(0, point)}.${digits.slice(point)}` : `0.${digits.padStart(-exponent, "0")}`;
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
