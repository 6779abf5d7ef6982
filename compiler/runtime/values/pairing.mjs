// Operators and functions that go through collections element by element.
import { SplError } from "../app/errors.mjs";

/** @import { Compare } from "../builtins/sorting.mjs" */

/**
 * @param {unknown[]} a
 * @param {unknown[]} b
 */
function requireEqualSizes(a, b) {
  if (a.length !== b.length) throw new SplError(`lists of the sizes ${a.length} and ${b.length} cannot be paired`);
}

/**
 * @template A, B, R
 * @param {A[]} a
 * @param {B[]} b
 * @param {(a: A, b: B) => R} operate
 */
export function lists(a, b, operate) {
  requireEqualSizes(a, b);
  return a.map((element, i) => operate(element, b[i]));
}

/**
 * @template A, B, R
 * @param {A[]} list
 * @param {B} value
 * @param {(a: A, b: B) => R} operate
 */
export function listWithValue(list, value, operate) {
  return list.map((element) => operate(element, value));
}

/**
 * @template A, B, R
 * @param {A} value
 * @param {B[]} list
 * @param {(a: A, b: B) => R} operate
 */
export function valueWithList(value, list, operate) {
  return list.map((element) => operate(value, element));
}

/**
 * @template K, A, B, R
 * @param {[K, A][]} entries
 * @param {{ size: number, get(key: K): B | undefined }} map
 * @param {(a: A, b: B) => R} operate
 * @returns {[K, R][]}
 */
export function maps(entries, map, operate) {
  return entries.map(([key, value]) => {
    const other = map.get(key);
    if (other === undefined) throw new SplError("the maps cannot be paired, as the second lacks a key of the first");
    return [key, operate(value, other)];
  });
}

/**
 * @template K, A, B, R
 * @param {[K, A][]} entries
 * @param {B} value
 * @param {(a: A, b: B) => R} operate
 * @returns {[K, R][]}
 */
export function mapWithValue(entries, value, operate) {
  return entries.map(([key, element]) => [key, operate(element, value)]);
}

/**
 * @template K, A, B, R
 * @param {A} value
 * @param {[K, B][]} entries
 * @param {(a: A, b: B) => R} operate
 * @returns {[K, R][]}
 */
export function valueWithMap(value, entries, operate) {
  return entries.map(([key, element]) => [key, operate(value, element)]);
}

/**
 * @template T
 * @param {boolean[]} choices
 * @param {T[]} a
 * @param {T[]} b
 */
export function select(choices, a, b) {
  requireEqualSizes(choices, a);
  requireEqualSizes(choices, b);
  return choices.map((first, i) => (first ? a[i] : b[i]));
}

/**
 * @template T
 * @param {T[]} a
 * @param {T[]} b
 * @param {Compare<T>} compare
 */
export function lexicographic(a, b, compare) {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const order = compare(a[i], b[i]);
    if (order) return Math.sign(order);
  }
  return Math.sign(a.length - b.length);
}

/**
 * What is unordered counts as greater.
 * @param {number} order
 */
function sign(order) {
  return order < 0 ? -1 : order === 0 ? 0 : 1;
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} value
 * @param {Compare<T>} compare
 */
export function compareEach(list, value, compare) {
  return list.map((element) => sign(compare(element, value)));
}

/**
 * @template T
 * @param {T} value
 * @param {T[]} list
 * @param {Compare<T>} compare
 */
export function compareToEach(value, list, compare) {
  return list.map((element) => 0 - sign(compare(element, value)));
}

/**
 * @template T
 * @param {T[]} a
 * @param {T[]} b
 * @param {Compare<T>} compare
 */
export function comparePairs(a, b, compare) {
  return a.slice(0, b.length).map((element, i) => sign(compare(element, b[i])));
}

/**
 * Ties go to the shorter list, or else to the second.
 * @template T
 * @param {T[]} a
 * @param {T[]} b
 * @param {Compare<T>} compare
 */
export function lesser(a, b, compare) {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return shorter.map((element, i) => (compare(longer[i], element) < 0 ? longer[i] : element));
}

/**
 * @template T
 * @param {T[]} a
 * @param {T[]} b
 * @param {Compare<T>} compare
 */
export function greater(a, b, compare) {
  return lesser(a, b, (x, y) => compare(y, x));
}
