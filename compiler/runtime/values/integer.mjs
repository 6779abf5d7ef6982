// Integers of up to 32 bits.
import { divisionByZero } from "../app/errors.mjs";

/**
 * @param {number} a
 * @param {number} b
 */
export function divide(a, b) {
  return b === 0 ? divisionByZero() : (a / b) | 0;
}

/**
 * @param {number} a
 * @param {number} b
 */
export function remainder(a, b) {
  return b === 0 ? divisionByZero() : (a % b) | 0;
}

/**
 * As on x86, what does not fit in an int32 gives its minimum.
 * @param {number} x
 */
export function fromFloat(x) {
  return x > -2147483649 && x < 2147483648 ? x | 0 : -2147483648;
}

const BELOW_THOUSAND = Array.from({ length: 1000 }, (_, n) => String(n));
const THREE_DIGITS = BELOW_THOUSAND.map((digits) => digits.padStart(3, "0"));

/**
 * The text of an integer of any width. String(n) would keep each result in V8's cache, at a cost to every garbage collection.
 * @param {number | bigint} n
 * @returns {string}
 */
export function text(n) {
  if (typeof n !== "number" || n < 0) return String(n);
  if (n < 1000) return BELOW_THOUSAND[n];
  const thousands = Math.floor(n / 1000);
  return text(thousands) + THREE_DIGITS[n - thousands * 1000];
}
