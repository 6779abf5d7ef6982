// Integers of up to 32 bits.
import { divisionByZero } from "./errors.mjs";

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
