// A map for an operator's state, whose keys are strings, 64-bit integers or tuples.
//
// A native Map leaves the compiled code to hash a new string or a BigInt, visits every key in a
// chain, and needs a tuple turned into a string. Here a digest, which is any int32 that equal keys
// share, leads to a slot in one typed array. It acts as a Map does, and so keeps the order of insertion.
import { detached } from "./slicing.mjs";

/** @import { Int64 } from "./int64.mjs" */

const FIRST_SLOTS = 16;
/** Input cannot be made to collide without knowing this. No result depends on it. */
const SEED = (Math.random() * 2 ** 32) | 0;
const word = new DataView(new ArrayBuffer(8));

/**
 * @param {number} digest
 * @param {number} part
 */
function mix(digest, part) {
  const product = Math.imul(digest ^ part, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** @param {string} s */
export function digestString(s, digest = SEED) {
  for (let i = 0; i < s.length; i++) digest = mix(digest, s.charCodeAt(i));
  return mix(digest, s.length);
}

/** @param {Int64} n */
export function digestInteger(n, digest = SEED) {
  if (typeof n === "number") return mix(mix(digest, n), n / 2 ** 32);
  word.setBigInt64(0, n);
  return mix(mix(digest, word.getInt32(4)), word.getInt32(0));
}

/** @template K, V */
export class FlatMap {
  size = 0;
  /** Pairs of a digest and 1 more than the position of an entry, or 0 there if the slot is free. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  /** @type {any[]} Keys and values in turn. Both are undefined where an entry was removed. */
  #entries = [];
  /** The position of the entry last found, which is the likeliest to be set next. */
  #recent = 0;

  /**
   * @param {(key: K) => number} digest
   * @param {(a: K, b: K) => boolean} same
   * @param {(key: K) => unknown} [keyOf] What a copy needs, if a native Map cannot hold such keys.
   */
  constructor(digest, same, keyOf) {
    this.digest = digest;
    this.same = same;
    this.keyOf = keyOf;
  }

  /**
   * The slot that has the key, or else the free one where it would go.
   * @param {K} key
   * @param {number} digest
   */
  #find(key, digest) {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = digest & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === digest && this.#holds(slots[slot + 1] - 1, key)) break;
    }
    return slot;
  }

  /**
   * @param {number} position
   * @param {K} key
   */
  #holds(position, key) {
    const held = this.#entries[position];
    return held !== undefined && this.same(held, key);
  }

  /**
   * @param {K} key
   * @returns {V | undefined}
   */
  get(key) {
    const next = this.#slots[this.#find(key, this.digest(key)) + 1];
    if (next === 0) return undefined;
    this.#recent = next - 1;
    return this.#entries[next];
  }

  /** @param {K} key */
  has(key) {
    return this.get(key) !== undefined;
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  set(key, value) {
    if (this.size > 0 && this.#holds(this.#recent, key)) this.#entries[this.#recent + 1] = value;
    else this.#put(key, value);
    return this;
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  #put(key, value) {
    const digest = this.digest(key);
    const slots = this.#slots;
    const found = slots[this.#find(key, digest) + 1];
    if (found !== 0) {
      this.#entries[found] = value;
      return;
    }
    // Taking over the slot of a removed entry keeps a key that comes and goes from making a long run.
    const mask = slots.length - 2;
    let slot = digest & mask;
    while (slots[slot + 1] !== 0 && this.#entries[slots[slot + 1] - 1] !== undefined) slot = (slot + 2) & mask;
    slots[slot] = digest;
    slots[slot + 1] = this.#entries.push(typeof key === "string" ? detached(key) : key, value) - 1;
    this.size++;
    if (2 * this.#entries.length > slots.length) this.#rebuild();
  }

  /** Drops what was removed, and leaves at most a third of the slots taken. */
  #rebuild() {
    const [oldSlots, oldEntries] = [this.#slots, this.#entries];
    const moved = new Int32Array(oldEntries.length);
    const entries = [];
    for (let i = 0; i < oldEntries.length; i += 2) {
      if (oldEntries[i] !== undefined) moved[i + 1] = entries.push(oldEntries[i], oldEntries[i + 1]) - 1;
    }
    let count = FIRST_SLOTS;
    while (count < 3 * this.size) count *= 2;
    const slots = new Int32Array(2 * count);
    const mask = slots.length - 2;
    for (let old = 0; old < oldSlots.length; old += 2) {
      const next = moved[oldSlots[old + 1]];
      if (next === 0) continue;
      let slot = oldSlots[old] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = oldSlots[old];
      slots[slot + 1] = next;
    }
    this.#slots = slots;
    this.#entries = entries;
    this.#recent = 0;
  }

  /** @param {K} key */
  delete(key) {
    if (!this.has(key)) return false;
    this.#entries[this.#recent] = this.#entries[this.#recent + 1] = undefined;
    this.size--;
    return true;
  }

  clear() {
    this.#slots = new Int32Array(2 * FIRST_SLOTS);
    this.#entries = [];
    this.size = this.#recent = 0;
  }

  entries() {
    /** @type {[K, V][]} */
    const pairs = [];
    const entries = this.#entries;
    for (let i = 0; i < entries.length; i += 2) if (entries[i] !== undefined) pairs.push([entries[i], entries[i + 1]]);
    return pairs;
  }

  keys() {
    return this.entries().map(([key]) => key);
  }
}
