// list<T>: an Array.
import { outOfRange, SplError } from "../app/errors.mjs";
import { introsort } from "../builtins/sorting.mjs";

/** @import { Int64 } from "./int64.mjs" */

/**
 * @template T
 * @param {T[]} list
 * @param {Int64} index
 */
export function at(list, index) {
  return index >= 0 && index < list.length ? list[/** @type {number} */ (index)] : outOfRange(index, list.length);
}

/**
 * @template T
 * @param {T[]} list
 * @param {Int64} index
 * @param {T} value
 */
export function put(list, index, value) {
  at(list, index);
  list[/** @type {number} */ (index)] = value;
}

/**
 * list[from:to]. A negative bound is a huge unsigned one.
 * @template T
 * @param {T[]} list
 * @param {Int64} from
 * @param {Int64} to
 */
export function slice(list, from, to = list.length) {
  if (from < 0 || from > list.length) outOfRange(from, list.length);
  return list.slice(Number(from), to < 0 ? list.length : Number(to));
}

/**
 * @template T
 * @param {T[]} list
 * @param {Int64} to
 */
export function prefix(list, to) {
  return slice(list, 0, to);
}

/** @param {unknown[]} list */
export function clear(list) {
  // Setting the length calls into the engine, and gives up room that a short list will soon want again.
  if (list.length > 16) list.length = 0;
  else while (list.length > 0) list.pop();
}

/**
 * @template T
 * @param {T[]} list
 * @param {T[]} contents
 */
export function replace(list, contents) {
  list.length = contents.length;
  for (let i = 0; i < contents.length; i++) list[i] = contents[i];
}

/**
 * Puts a value first, and drops the last.
 * @template T
 * @param {T[]} list
 * @param {T} value
 */
export function pushFront(list, value) {
  for (let i = list.length - 1; i > 0; i--) list[i] = list[i - 1];
  list[0] = value;
}

/**
 * @template T
 * @param {T[]} a
 * @param {T[]} b
 * @param {(a: T, b: T) => boolean} same
 */
export function equal(a, b, same) {
  return a.length === b.length && a.every((element, i) => same(element, b[i]));
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} value
 * @param {(a: T, b: T) => boolean} same
 */
export function has(list, value, same) {
  return list.some((element) => same(element, value));
}

/**
 * The order of values that JavaScript's < puts right.
 * @template {number | bigint | string | boolean} T
 * @param {T} a
 * @param {T} b
 */
export function natural(a, b) {
  return a < b ? -1 : a > b ? 1 : a === b ? 0 : NaN;
}

/**
 * Sorts in place, and leaves ties as IBM's runtime does.
 * @template T
 * @param {T[]} list
 * @param {(a: T, b: T) => number} compare
 */
export function sort(list, compare) {
  introsort(list, compare);
  return list;
}

/**
 * @template T
 * @param {T[]} list
 * @param {(a: T, b: T) => number} compare
 */
export function sortIndices(list, compare) {
  return sort(range(0, list.length, 1), (i, j) => compare(list[i], list[j]));
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} value
 * @param {number} index One outside the list stands for the nearer end.
 */
export function insert(list, value, index) {
  list.splice(Math.max(index, 0), 0, value);
  return list;
}

/**
 * @template T
 * @param {T[]} list
 * @param {T[]} values May be the list itself.
 * @param {number} index
 */
export function insertAll(list, values, index) {
  return appendAll(list, values.concat(list.slice(Math.max(index, 0))), Math.min(Math.max(index, 0), list.length));
}

/**
 * @template T
 * @param {T[]} list
 * @param {T[]} values May be the list itself.
 */
export function appendAll(list, values, start = list.length) {
  for (let i = 0, count = values.length; i < count; i++) list[start + i] = values[i];
  return list;
}

/**
 * Removes those of the positions from first to last that exist.
 * @template T
 * @param {T[]} list
 * @param {number} first
 */
export function remove(list, first, last = first) {
  const start = Math.max(first, 0);
  if (start === 0 && last === 0) list.shift();
  else list.splice(start, last - start + 1);
  return list;
}

/**
 * Whether a range with this step counts upwards.
 * @param {number} step
 */
export function rises(step) {
  if (step === 0) throw new SplError("the step of a range is 0");
  return step > 0;
}

/**
 * @param {number} start
 * @param {number} limit
 * @param {number} step
 */
export function range(start, limit, step) {
  const rising = rises(step);
  const values = [];
  for (let i = start; rising ? i < limit : i > limit; i += step) values.push(i);
  return values;
}
