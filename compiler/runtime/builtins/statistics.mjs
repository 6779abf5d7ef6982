// The functions of spl.math on lists. Each computes in the type of the elements.
import { outOfRange } from "../app/errors.mjs";
import { select } from "./sorting.mjs";

/** @import { Compare } from "./sorting.mjs" */
/**
 * @template T
 * @typedef {Record<"add" | "subtract" | "multiply" | "divide", (a: T, b: T) => T>
 *   & { zero: T, sqrt(x: T): T, fromCount(n: number): T }} Arithmetic
 */

/**
 * @template T
 * @param {T[]} values
 * @param {Compare<T>} compare
 * @param {T} zero
 */
export function max(values, compare, zero) {
  let best = values.length === 0 ? zero : values[0];
  for (let i = 1; i < values.length; i++) if (compare(values[i], best) > 0) best = values[i];
  return best;
}

/**
 * @template T
 * @param {T[]} values
 * @param {Compare<T>} compare
 * @param {T} zero
 */
export function min(values, compare, zero) {
  let best = values.length === 0 ? zero : values[0];
  for (let i = 1; i < values.length; i++) if (compare(values[i], best) < 0) best = values[i];
  return best;
}

/**
 * @template T
 * @param {T[]} values
 * @param {Arithmetic<T>} arithmetic
 */
export function sum(values, { zero, add }) {
  return values.length === 0 ? zero : values.reduce((total, value) => add(total, value));
}

/** @param {number[]} values */
export function sumOfFloats(values) {
  let total = values.length === 0 ? 0 : values[0];
  for (let i = 1; i < values.length; i++) total += values[i];
  return total;
}

/**
 * @template T
 * @param {T[]} values
 * @param {Arithmetic<T>} arithmetic
 */
export function mean(values, arithmetic) {
  return values.length === 0 ? arithmetic.zero : arithmetic.divide(sum(values, arithmetic), arithmetic.fromCount(values.length));
}

/**
 * @template T
 * @param {T[]} values
 * @param {boolean} sample
 * @param {Arithmetic<T>} arithmetic
 */
export function deviation(values, sample, arithmetic) {
  const { zero, subtract, multiply, divide, sqrt, fromCount } = arithmetic;
  if (values.length === 0) return zero;
  const centre = mean(values, arithmetic);
  const squares = values.map((value) => subtract(value, centre)).map((distance) => multiply(distance, distance));
  return sqrt(divide(sum(squares, arithmetic), fromCount(values.length - (sample ? 1 : 0))));
}

/**
 * @template T
 * @param {T[]} values
 * @param {number} k
 * @param {Compare<T>} compare
 */
export function kth(values, k, compare) {
  return k < values.length ? select(values.slice(), k, compare) : outOfRange(k, values.length);
}

/**
 * @template T
 * @param {T[]} values
 * @param {Compare<T>} compare
 * @param {T} zero
 */
export function upperMedian(values, compare, zero) {
  return values.length === 0 ? zero : kth(values, values.length >> 1, compare);
}

/**
 * @template T
 * @param {T[]} values
 * @param {Compare<T>} compare
 * @param {Arithmetic<T>} arithmetic
 */
export function median(values, compare, { zero, add, divide, fromCount }) {
  if (values.length === 0) return zero;
  const rest = values.slice();
  const middle = rest.length >> 1;
  const upper = select(rest, middle, compare);
  return rest.length % 2 === 1 ? upper : divide(add(upper, select(rest, middle - 1, compare)), fromCount(2));
}
