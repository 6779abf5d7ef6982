// The parts of Aggregate that do not depend on the types of its tuples.
import { SplError } from "../app/errors.mjs";
import { fromBigInt } from "../values/int64.mjs";
import { arranged } from "../values/table.mjs";

/** @import { Hash } from "../values/hashing.mjs" */
/** @import { Int64 } from "../values/int64.mjs" */

/**
 * The next level of an index of groups, which has a level for each part of the key.
 * @param {Map<unknown, any>} index
 * @param {unknown} key
 * @returns {Map<unknown, any>}
 */
export function branch(index, key) {
  let next = index.get(key);
  if (next === undefined) index.set(key, (next = new Map()));
  return next;
}

/**
 * @template {{ hash: Hash }} G
 * @param {G[]} groups In the order in which they were made.
 */
export function inTableOrder(groups) {
  return groups.length < 2 ? groups : arranged(groups, groups.map((group) => group.hash));
}

/**
 * Adds integers without wrapping.
 * @param {Int64} sum
 * @param {Int64} n
 */
export function addExactly(sum, n) {
  if (typeof sum === "number" && typeof n === "number" && Number.isSafeInteger(sum + n)) return sum + n;
  return BigInt(sum) + BigInt(n);
}

/**
 * @param {Int64} sum
 * @param {number} count
 */
export function truncatedMean(sum, count) {
  return typeof sum === "number" ? Math.trunc(sum / count) + 0 : fromBigInt(sum / BigInt(count));
}

/**
 * @param {unknown[]} first
 * @param {unknown[]} other
 */
function unequalSizes(first, other) {
  return new SplError(`lists of ${first.length} and of ${other.length} elements cannot be aggregated together`);
}

/**
 * @template T
 * @param {T[]} result
 * @param {T[]} list
 * @param {(a: T, b: T) => T} combine
 */
export function byElement(result, list, combine) {
  if (list.length !== result.length) throw unequalSizes(result, list);
  return result.map((element, i) => combine(element, list[i]));
}

/**
 * Adds a list to the averages by element. One that is shorter than the first adds to just those it has.
 * @template T
 * @param {{ value: T, count: number }[]} columns
 * @param {T[]} list
 * @param {(value: T, element: T, count: number) => T} add
 */
export function addToColumns(columns, list, add) {
  if (list.length > columns.length) throw unequalSizes(columns, list);
  for (let i = 0; i < list.length; i++) columns[i].value = add(columns[i].value, list[i], ++columns[i].count);
}
