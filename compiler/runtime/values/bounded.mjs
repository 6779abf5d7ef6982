// Collections with a capacity. A list is an Array of its used part. A set or a map is a table of
// slots, probed upwards from the hash, and gone through in their order.
import { outOfRange } from "../app/errors.mjs";
import { bucket } from "./hashing.mjs";

/** @import { Hash } from "./hashing.mjs" */
/** @import { Int64 } from "./int64.mjs" */

/**
 * @template T
 * @param {T[]} list
 * @param {Int64} index
 * @param {number} bound
 * @param {() => T} zero
 */
export function at(list, index, bound, zero) {
  if (!(index >= 0 && index < bound)) outOfRange(index, bound);
  return index < list.length ? list[Number(index)] : zero();
}

/**
 * Like at, for a mutable list, which grows to hold the element.
 * @template T
 * @param {T[]} list
 * @param {Int64} index
 * @param {number} bound
 * @param {() => T} zero
 */
export function reach(list, index, bound, zero) {
  while (index < bound && list.length <= index) list.push(zero());
  return at(list, index, bound, zero);
}

/**
 * @template T
 * @param {T[]} list
 * @param {Int64} index
 * @param {T} value
 * @param {number} bound
 * @param {() => T} zero
 */
export function put(list, index, value, bound, zero) {
  reach(list, index, bound, zero);
  list[Number(index)] = value;
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} value
 * @param {number} bound
 */
export function append(list, value, bound) {
  if (list.length < bound) list.push(value);
}

/**
 * @param {unknown[]} list
 * @param {number} bound
 */
export function cut(list, bound) {
  if (list.length > bound) list.length = bound;
}

/**
 * Pairs lists whose sizes may differ: the unused part of the second holds default values.
 * @template A, B, R
 * @param {A[]} a
 * @param {B[]} b
 * @param {(a: A, b: B) => R} operate
 * @param {B} zero
 */
export function pairs(a, b, operate, zero) {
  return a.map((element, i) => operate(element, i < b.length ? b[i] : zero));
}

/** @template K, V */
class Slots {
  /** @type {(readonly [K, V] | undefined)[]} */
  slots;
  size = 0;
  /** It never grows, so table.mjs has no past to keep track of. */
  buckets = Infinity;

  /**
   * @param {number} bound
   * @param {(key: K) => Hash} hashOf
   * @param {(a: K, b: K) => boolean} same
   */
  constructor(bound, hashOf, same) {
    this.slots = Array.from({ length: bound }, () => undefined);
    this.hashOf = hashOf;
    this.same = same;
  }

  /**
   * The first slot that holds the key, or if wanted is free, or else -1.
   * @param {K} key
   */
  probe(key, orFree = false) {
    const { slots } = this;
    const start = bucket(this.hashOf(key), slots.length);
    for (let step = 0; step < slots.length; step++) {
      const i = (start + step) % slots.length;
      const entry = slots[i];
      if (entry ? this.same(entry[0], key) : orFree) return i;
    }
    return -1;
  }

  /**
   * Takes the first slot that will do, even if the key is also further on. In a full table, a new
   * key displaces the one in its own slot.
   * @param {K} key
   * @param {V} value
   */
  insert(key, value) {
    const found = this.probe(key, true);
    const i = found < 0 ? bucket(this.hashOf(key), this.slots.length) : found;
    if (!this.slots[i]) this.size++;
    this.slots[i] = [key, value];
    return this;
  }

  /** @param {K} key */
  has(key) {
    return this.probe(key) >= 0;
  }

  /** @param {K} key */
  delete(key) {
    const i = this.probe(key);
    if (i < 0) return false;
    this.slots[i] = undefined;
    this.size--;
    return true;
  }

  clear() {
    this.slots.fill(undefined);
    this.size = 0;
  }

  entries() {
    return this.slots.filter((entry) => entry !== undefined);
  }

  keys() {
    return this.entries().map(([key]) => key);
  }
}

/**
 * @template K, V
 * @extends {Slots<K, V>}
 */
export class BoundedMap extends Slots {
  /**
   * @param {number} bound
   * @param {(key: K) => Hash} hashOf
   * @param {(a: K, b: K) => boolean} same
   * @param {[K, V][]} entries
   */
  constructor(bound, hashOf, same, entries = []) {
    super(bound, hashOf, same);
    for (const [key, value] of entries) this.insert(key, value);
  }

  /** @param {K} key */
  get(key) {
    return this.slots[this.probe(key)]?.[1];
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  set(key, value) {
    const i = this.probe(key);
    if (i < 0) return this.insert(key, value);
    this.slots[i] = [key, value];
    return this;
  }
}

/**
 * @template K
 * @extends {Slots<K, K>}
 */
export class BoundedSet extends Slots {
  /**
   * @param {number} bound
   * @param {(key: K) => Hash} hashOf
   * @param {(a: K, b: K) => boolean} same
   * @param {K[]} elements
   */
  constructor(bound, hashOf, same, elements = []) {
    super(bound, hashOf, same);
    for (const element of elements) this.add(element);
  }

  /** @param {K} element */
  add(element) {
    return this.insert(element, element);
  }
}
