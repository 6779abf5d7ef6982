// The builtins that take values of any type.
import { fromBigInt } from "../values/int64.mjs";

/** @import { Hash } from "../values/hashing.mjs" */
/** @import { Reference } from "../values/references.mjs" */

/**
 * @template T
 * @param {T} value
 * @param {(value: T) => Hash} hashOf
 */
export function hashCode(value, hashOf) {
  const { high, low } = hashOf(value);
  if (high >>> 21 === 0) return high * 2 ** 32 + (low >>> 0);
  return fromBigInt((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0));
}

/**
 * @template T
 * @param {T[]} values
 * @param {(value: T) => Hash} hashOf
 */
export function hashCodes(values, hashOf) {
  return values.map((value) => hashCode(value, hashOf));
}

/**
 * @template T
 * @param {Reference<T>} a
 * @param {Reference<T>} b
 */
export function swap(a, b) {
  const { value } = a;
  a.value = b.value;
  b.value = value;
}

/**
 * @template T
 * @param {T} a
 * @param {T} b
 * @param {(container: T) => T} shallowCopy
 * @param {(container: T, contents: T) => unknown} replace
 */
export function swapContents(a, b, shallowCopy, replace) {
  const contents = shallowCopy(a);
  replace(a, shallowCopy(b));
  replace(b, contents);
}
