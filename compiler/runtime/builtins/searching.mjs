// The find functions of lists. They give -1 for no match.

/**
 * @template T
 * @typedef {(a: T, b: T) => boolean} Same
 */

/** IBM's runtime hashes the items sought when there are more than this. */
const FEW = 16;

/**
 * @template T
 * @param {T} item
 * @param {Same<T>} same
 */
export function is(item, same) {
  return (/** @type {T} */ value) => same(value, item);
}

/**
 * @template T
 * @param {T[]} items
 * @param {Same<T>} same
 * @param {(value: T) => unknown} keyOf
 * @returns {(value: T) => boolean}
 */
export function isAmong(items, same, keyOf) {
  if (items.length <= FEW) return (value) => items.some((item) => same(item, value));
  const keys = new Set(items.map((item) => keyOf(item)));
  return (value) => keys.has(keyOf(value));
}

/**
 * @template T
 * @param {T[]} items
 * @param {Same<T>} same
 * @param {(value: T) => unknown} keyOf
 */
export function isNotAmong(items, same, keyOf) {
  const among = isAmong(items, same, keyOf);
  return (/** @type {T} */ value) => !among(value);
}

/**
 * @template T
 * @param {T[]} list
 * @param {(value: T) => boolean} test
 */
export function all(list, test) {
  const positions = [];
  for (let i = 0; i < list.length; i++) if (test(list[i])) positions.push(i);
  return positions;
}

/**
 * @template T
 * @param {T[]} list
 * @param {(value: T, index: number) => boolean} test
 * @param {number} start
 */
export function first(list, test, start) {
  for (let i = Math.max(start, 0); i < list.length; i++) if (test(list[i], i)) return i;
  return -1;
}

/**
 * @template T
 * @param {T[]} list
 * @param {(value: T, index: number) => boolean} test
 * @param {number} start
 */
export function last(list, test, start) {
  for (let i = Math.min(start, list.length - 1); i >= 0; i--) if (test(list[i], i)) return i;
  return -1;
}

/**
 * @template T
 * @param {T[]} list
 * @param {T[]} run
 * @param {Same<T>} same
 * @returns {(value: T, index: number) => boolean}
 */
function startsRun(list, run, same) {
  return (_, start) => start + run.length <= list.length && run.every((item, i) => same(list[start + i], item));
}

/**
 * @template T
 * @param {T[]} list
 * @param {T[]} run
 * @param {number} start
 * @param {Same<T>} same
 */
export function firstRun(list, run, start, same) {
  return first(list, startsRun(list, run, same), start);
}

/**
 * @template T
 * @param {T[]} list
 * @param {T[]} run
 * @param {number} end The last position that the run may cover.
 * @param {Same<T>} same
 */
export function lastRun(list, run, end, same) {
  return run.length === 0 ? -1 : last(list, startsRun(list, run, same), end - run.length + 1);
}
