// A map for an operator's state, whose keys are strings, 64-bit integers or tuples.
//
// A native Map leaves the compiled code to hash a new string or a BigInt, visits every key in a
// chain, and needs a tuple turned into a string. Here a digest, which is any int32 that equal keys
// share, leads to a slot in one typed array. It acts as a Map does, and so keeps the order of insertion.
import { halvesOf } from "./int64.mjs";
import { detached } from "../formats/slicing.mjs";

/** @import { Int64 } from "./int64.mjs" */

const FIRST_SLOTS = 16;
/** The longest string that fits in a print, after a 1 that marks its start. */
const PRINTED_BYTES = 11;
/** Input cannot be made to collide without knowing this. No result depends on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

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
  const halves = halvesOf(n);
  return mix(mix(digest, halves[0]), halves[1]);
}

/** The print of the key being sought: three words that spell a short string, and are 0 for any other key. */
const print = new Int32Array(3);

/**
 * Sets the print, and says whether the key has one. Comparing prints spares a call into the engine.
 * @param {unknown} key
 */
function takePrint(key) {
  print[0] = print[1] = print[2] = 0;
  if (typeof key !== "string" || key.length > PRINTED_BYTES) return false;
  let low = 1;
  let middle = 0;
  let high = 0;
  for (let i = 0; i < key.length; i++) {
    const code = key.charCodeAt(i);
    if (code > 0xff) return false;
    high = (high << 8) | (middle >>> 24);
    middle = (middle << 8) | (low >>> 24);
    low = (low << 8) | code;
  }
  print[0] = low;
  print[1] = middle;
  print[2] = high;
  return true;
}

/** @template K, V */
export class FlatMap {
  size = 0;
  /** Pairs of a digest and 1 more than the position of an entry, or 0 there if the slot is free. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  /** @type {any[]} Keys and values in turn. Both are undefined where an entry was removed. */
  #entries = [];
  /** Three words for each entry, if the keys are strings. */
  #prints = new Int32Array(0);
  /** The position of the entry last found, which is the likeliest to be set next. */
  #recent = 0;
  /** @type {K | undefined} What it was found by. */
  #recentKey;
  /** The digest of the key last sought. */
  #sought = 0;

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
   * 1 more than the position of a key's entry, or else 0.
   * @param {K} key
   */
  #find(key) {
    const printed = takePrint(key);
    const digest = (this.#sought = printed ? mix(mix(mix(SEED, print[0]), print[1]), print[2]) : this.digest(key));
    const slots = this.#slots;
    const mask = slots.length - 2;
    for (let slot = digest & mask; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const position = slots[slot + 1] - 1;
      if (slots[slot] === digest && (printed ? this.#hasPrint(position) : this.#holds(position, key))) return position + 1;
    }
    return 0;
  }

  /** @param {number} position */
  #hasPrint(position) {
    const prints = this.#prints;
    const at = 3 * (position >> 1);
    return prints[at] === print[0] && prints[at + 1] === print[1] && prints[at + 2] === print[2] && this.#entries[position] !== undefined;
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
    const next = this.#find(key);
    if (next === 0) return undefined;
    this.#recent = next - 1;
    this.#recentKey = key;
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
    // A tuple may have changed since it was sought.
    const isRecent = typeof key === "object" ? this.size > 0 && this.#holds(this.#recent, key) : key === this.#recentKey;
    if (isRecent) this.#entries[this.#recent + 1] = value;
    else this.#put(key, value);
    return this;
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  #put(key, value) {
    const found = this.#find(key);
    if (found !== 0) {
      this.#entries[found] = value;
      return;
    }
    // Taking over the slot of a removed entry keeps a key that comes and goes from making a long run.
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = this.#sought & mask;
    while (slots[slot + 1] !== 0 && this.#entries[slots[slot + 1] - 1] !== undefined) slot = (slot + 2) & mask;
    slots[slot] = this.#sought;
    if (typeof key === "string") this.#keepPrint(3 * (this.#entries.length >> 1));
    slots[slot + 1] = this.#entries.push(typeof key === "string" ? detached(key) : key, value) - 1;
    this.size++;
    if (2 * this.#entries.length > slots.length) this.#rebuild();
  }

  /** @param {number} at */
  #keepPrint(at) {
    if (at === this.#prints.length) {
      const prints = new Int32Array(2 * at + 3);
      prints.set(this.#prints);
      this.#prints = prints;
    }
    this.#prints.set(print, at);
  }

  /** Drops what was removed, and leaves at most a third of the slots taken. */
  #rebuild() {
    const [oldSlots, oldEntries] = [this.#slots, this.#entries];
    const moved = new Int32Array(oldEntries.length);
    const entries = [];
    for (let i = 0; i < oldEntries.length; i += 2) {
      if (oldEntries[i] === undefined) continue;
      if (entries.length < i) this.#prints.copyWithin(1.5 * entries.length, 1.5 * i, 1.5 * i + 3);
      moved[i + 1] = entries.push(oldEntries[i], oldEntries[i + 1]) - 1;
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
    this.#recentKey = undefined;
  }

  /** @param {K} key */
  delete(key) {
    if (!this.has(key)) return false;
    this.#entries[this.#recent] = this.#entries[this.#recent + 1] = this.#recentKey = undefined;
    this.size--;
    return true;
  }

  clear() {
    this.#slots = new Int32Array(2 * FIRST_SLOTS);
    this.#entries = [];
    this.size = this.#recent = 0;
    this.#recentKey = undefined;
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
