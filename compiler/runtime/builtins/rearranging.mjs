// Functions that make a new list from a rule, or from parts of another.
import { SplError } from "../app/errors.mjs";

/**
 * first + 0, first + 1, and so on.
 * @template T
 * @param {T} first
 * @param {number} count
 * @param {(a: T, b: T) => T} add
 * @param {(n: number) => T} fromCount
 */
export function counted(first, count, add, fromCount) {
  return Array.from({ length: checked(count) }, (_, i) => add(first, fromCount(i)));
}

/**
 * @template T
 * @param {T} first
 * @param {number} count
 * @param {T} step
 * @param {(a: T, b: T) => T} add
 */
export function stepped(first, count, step, add) {
  const values = [];
  for (let value = first; values.length < checked(count); value = add(value, step)) values.push(value);
  return values;
}

/** @param {number} count */
function checked(count) {
  if (count < 0) throw new SplError(`a sequence cannot have ${count} elements`);
  return count;
}

/**
 * The elements at those of the positions that exist.
 * @template T
 * @param {T[]} list
 * @param {number[]} positions
 */
export function pick(list, positions) {
  return positions.filter((i) => i < list.length).map((i) => list[i]);
}

/**
 * @template T
 * @param {T[]} list
 * @param {number[]} positions
 */
export function without(list, positions) {
  const unwanted = new Set(positions);
  return list.filter((_, i) => !unwanted.has(i));
}

/**
 * Takes groups of 1 + tape elements, with skip elements between them. A group that starts outside
 * the list is dropped, and still counts.
 * @template T
 * @param {T[]} list
 * @param {number} from
 * @param {number} count
 */
export function groups(list, from, count, skip = 0, tape = 0) {
  if (count < 0) return [];
  if (skip < 0 || tape < 0) throw new SplError(`the ${skip < 0 ? "skip" : "tape"} of a slice is negative`);
  const stride = 1 + tape + skip;
  const end = Math.min(from + count * stride, list.length);
  const taken = [];
  for (let start = from < 0 ? ((from % stride) + stride) % stride : from; start < end; start += stride) {
    for (let i = start; i <= start + tape && i < list.length; i++) taken.push(list[i]);
  }
  return taken;
}
