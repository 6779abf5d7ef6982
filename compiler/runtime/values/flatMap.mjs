// A map for an operator's state, whose keys are strings, 64-bit integers or tuples.
//
// A native Map leaves the compiled code to hash a new string or a BigInt, visits every key in a chain,
// and needs a tuple turned into a string. Here each slot of one typed array holds a key's print: three
// words that spell out an integer or a short string, so that finding one touches no key. The print of any
// other key is its digest, an int32 that equal keys share. It acts as a Map does, and so keeps the order of insertion.
import { halvesOf } from "./int64.mjs";
import { detached } from "../formats/slicing.mjs";

/** @import { Int64 } from "./int64.mjs" */

const FIRST_SLOTS = 16;
/** A slot is a print, and then the position of its entry, which is 0 if the slot has never been used. */
const [WORDS, POSITION] = [4, 3];
/** The longest string that fits in a print, after a 1 that marks its start. */
const PRINTED_BYTES = 11;
/** Third words that no string has: in a print that is only a digest, and in a slot whose entry was removed. */
const [DIGESTED, REMOVED] = [-1, -2];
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

/** The print of the key last sought. */
const print = new Int32Array(3);

/**
 * Sets the print, if the key fits in one.
 * @param {string} key
 */
function spellString(key) {
  if (key.length > PRINTED_BYTES) return false;
  let low = 1;
  let middle = 0;
  let high = 0;
  let all = 0;
  for (let i = 0; i < key.length; i++) {
    const code = key.charCodeAt(i);
    all |= code;
    high = (high << 8) | (middle >>> 24);
    middle = (middle << 8) | (low >>> 24);
    low = (low << 8) | code;
  }
  setPrint(low, middle, high);
  return all <= 0xff;
}

/** @param {Int64} key */
function spellInteger(key) {
  if (typeof key === "number") return setPrint(key, Math.floor(key / 2 ** 32), 0);
  const halves = halvesOf(key);
  setPrint(halves[0], halves[1], 1);
}

/**
 * @param {number} first
 * @param {number} second
 * @param {number} third
 */
function setPrint(first, second, third) {
  print[0] = first;
  print[1] = second;
  print[2] = third;
}

/**
 * Where the search for a print starts, before it is cut to the size of a table.
 * @param {number} first
 * @param {number} second
 * @param {number} third
 */
function home(first, second, third) {
  return mix(mix(mix(SEED, third), second), first) << 2;
}

/** @template K, V */
export class FlatMap {
  size = 0;
  #slots = new Int32Array(WORDS * FIRST_SLOTS);
  /** @type {(K | undefined)[]} By position. There is none at 0, or where an entry was removed. */
  #keys = [undefined];
  /** @type {(V | undefined)[]} The same. */
  #values = [undefined];
  /** The slot last found, which is the likeliest to be set next. */
  #recent = 0;
  /** @type {K | undefined} What it was found by. */
  #recentKey;

  /**
   * Only a map whose keys are tuples needs arguments.
   * @param {(key: any) => number} digest
   * @param {(a: K, b: K) => boolean} same
   * @param {(key: K) => unknown} [keyOf] What a copy needs, as a native Map cannot hold such keys.
   */
  constructor(digest = digestString, same = Object.is, keyOf) {
    this.digest = digest;
    this.same = same;
    this.keyOf = keyOf;
  }

  /**
   * The slot that holds a key, or else an unused one.
   * @param {any} key
   */
  #find(key) {
    if (typeof key === "number" || typeof key === "bigint") spellInteger(key);
    else if (typeof key !== "string" || !spellString(key)) setPrint(this.digest(key), 0, DIGESTED);
    const first = print[0];
    const second = print[1];
    const third = print[2];
    const slots = this.#slots;
    const mask = slots.length - WORDS;
    let slot = home(first, second, third) & mask;
    for (; slots[slot + POSITION] !== 0; slot = (slot + WORDS) & mask) {
      if (slots[slot] === first && slots[slot + 1] === second && slots[slot + 2] === third && (third !== DIGESTED || this.#holds(slot, key))) break;
    }
    return slot;
  }

  /**
   * @param {number} slot
   * @param {K} key
   */
  #holds(slot, key) {
    const held = this.#keys[this.#slots[slot + POSITION]];
    return held !== undefined && this.same(held, key);
  }

  /** @param {K} key */
  get(key) {
    const slot = this.#find(key);
    this.#recent = slot;
    this.#recentKey = key;
    return this.#values[this.#slots[slot + POSITION]];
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
    const isRecent = typeof key === "object" ? this.#holds(this.#recent, key) : key === this.#recentKey;
    const position = isRecent ? this.#slots[this.#recent + POSITION] : 0;
    if (position !== 0) this.#values[position] = value;
    else this.#put(key, value);
    return this;
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  #put(key, value) {
    const slots = this.#slots;
    const position = slots[this.#find(key) + POSITION];
    if (position !== 0) {
      this.#values[position] = value;
      return;
    }
    this.#values.push(value);
    this.#keys.push(typeof key === "string" ? /** @type {K} */ (detached(key)) : key);
    place(slots, print, 0, this.#keys.length - 1);
    this.#recentKey = undefined;
    this.size++;
    if (2 * WORDS * this.#keys.length > slots.length) this.#rebuild();
  }

  /** Drops what was removed, and leaves at most a third of the slots taken. */
  #rebuild() {
    const [old, keys, values] = [this.#slots, this.#keys, this.#values];
    const moved = new Int32Array(keys.length);
    let end = 1;
    for (let i = 1; i < keys.length; i++) {
      if (keys[i] === undefined) continue;
      keys[end] = keys[i];
      values[end] = values[i];
      moved[i] = end++;
    }
    keys.length = values.length = end;
    let count = FIRST_SLOTS;
    while (count < 3 * this.size) count *= 2;
    this.#slots = new Int32Array(WORDS * count);
    for (let slot = 0; slot < old.length; slot += WORDS) {
      const position = moved[old[slot + POSITION]];
      if (position !== 0) place(this.#slots, old, slot, position);
    }
    this.#recent = 0;
  }

  /** @param {K} key */
  delete(key) {
    if (!this.has(key)) return false;
    const position = this.#slots[this.#recent + POSITION];
    this.#slots[this.#recent + 2] = REMOVED;
    this.#keys[position] = this.#values[position] = this.#recentKey = undefined;
    this.size--;
    return true;
  }

  clear() {
    this.#slots = new Int32Array(WORDS * FIRST_SLOTS);
    this.#keys = [undefined];
    this.#values = [undefined];
    this.size = this.#recent = 0;
    this.#recentKey = undefined;
  }

  keys() {
    return this.#keys.filter((key) => key !== undefined);
  }

  /** @returns {[K, V][]} */
  entries() {
    const values = this.#values.filter((value) => value !== undefined);
    return this.keys().map((key, i) => [key, values[i]]);
  }
}

/**
 * Gives a print a slot. Taking over that of a removed entry keeps a key that comes and goes from making a long run.
 * @param {Int32Array} slots
 * @param {Int32Array} words They hold the print.
 * @param {number} at
 * @param {number} position
 */
function place(slots, words, at, position) {
  const mask = slots.length - WORDS;
  let slot = home(words[at], words[at + 1], words[at + 2]) & mask;
  while (slots[slot + POSITION] !== 0 && slots[slot + 2] !== REMOVED) slot = (slot + WORDS) & mask;
  for (let i = 0; i < POSITION; i++) slots[slot + i] = words[at + i];
  slots[slot + POSITION] = position;
}
