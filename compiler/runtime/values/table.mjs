// Sets and maps. They are native ones, or, for keys that are compared by value, classes that act alike.
//
// IBM's are libstdc++'s tr1 hash tables, and programs can see their order. That order is worked out
// only when it is asked for, by replaying the insertions, which a native table remembers. A removal
// would make the replay grow at other moments, so it first rearranges the table to need no replay
// of its past, and notes the number of buckets reached.
import { SplError } from "../app/errors.mjs";
import { bucket, combine, FIRST_BUCKETS, grown } from "./hashing.mjs";

/** @import { Hash } from "./hashing.mjs" */
/**
 * @template K
 * @typedef {(Set<K> | Map<K, any> | ValueSet<K> | ValueMap<K, any>) & { buckets?: number }} Table
 */
/**
 * @template K, V
 * @typedef {Map<K, V> | ValueMap<K, V>} AnyMap
 */
/**
 * @template T
 * @typedef {(value: T) => unknown} KeyOf
 */

/**
 * What ValueMap and ValueSet share.
 * @template K, V
 */
class ValueTable {
  /** @type {Map<unknown, [K, V]>} */
  items = new Map();

  /** @param {KeyOf<K>} keyOf */
  constructor(keyOf) {
    this.keyOf = keyOf;
  }

  get size() {
    return this.items.size;
  }

  /** @param {K} key */
  has(key) {
    return this.items.has(this.keyOf(key));
  }

  /** @param {K} key */
  delete(key) {
    return this.items.delete(this.keyOf(key));
  }

  clear() {
    this.items.clear();
  }

  entries() {
    return this.items.values();
  }

  keys() {
    return Array.from(this.items.values(), ([key]) => key);
  }
}

/**
 * @template K, V
 * @extends {ValueTable<K, V>}
 */
export class ValueMap extends ValueTable {
  /**
   * @param {KeyOf<K>} keyOf
   * @param {[K, V][]} entries
   */
  constructor(keyOf, entries = []) {
    super(keyOf);
    for (const [key, value] of entries) this.set(key, value);
  }

  /** @param {K} key */
  get(key) {
    return this.items.get(this.keyOf(key))?.[1];
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  set(key, value) {
    const id = this.keyOf(key);
    const entry = this.items.get(id);
    if (entry) entry[1] = value;
    else this.items.set(id, [key, value]);
    return this;
  }
}

/**
 * @template K
 * @extends {ValueTable<K, K>}
 */
export class ValueSet extends ValueTable {
  /**
   * @param {KeyOf<K>} keyOf
   * @param {K[]} elements
   */
  constructor(keyOf, elements = []) {
    super(keyOf);
    for (const element of elements) this.add(element);
  }

  /** @param {K} element */
  add(element) {
    const id = this.keyOf(element);
    if (!this.items.has(id)) this.items.set(id, [element, element]);
    return this;
  }
}

/**
 * @template K, V
 * @param {AnyMap<K, V>} map
 * @param {K} key
 */
export function get(map, key) {
  const value = map.get(key);
  if (value === undefined) throw new SplError(`the map has no such key${typeof key === "object" ? "" : `: ${key}`}`);
  return value;
}

/**
 * The number of buckets that the table has reached.
 * @param {Table<any>} table
 */
function bucketsOf({ size, buckets = FIRST_BUCKETS }) {
  while (buckets < size) buckets = grown(buckets);
  return buckets;
}

/**
 * The entries in IBM's order. Those of a set are [element, element].
 * @template K
 * @param {Table<K>} table
 * @param {(key: K) => Hash} hashOf
 * @returns {[K, any][]}
 */
export function entries(table, hashOf) {
  const inserted = [...table.entries()];
  if (inserted.length < 2 || "slots" in table) return inserted;
  return arranged(inserted, inserted.map(([key]) => hashOf(key)), table.buckets);
}

/**
 * Puts things in the order of a table into which they were inserted.
 * @template T
 * @param {T[]} inserted
 * @param {Hash[]} hashes
 */
export function arranged(inserted, hashes, buckets = FIRST_BUCKETS) {
  const order = new Int32Array(inserted.length);
  const behind = new Int32Array(inserted.length);
  for (let count = buckets, size = 0; size < order.length; count = grown(count)) {
    // Growing re-inserts the entries in the old order. Each insertion goes to the front of its bucket.
    for (; size < Math.min(count, order.length); size++) order[size] = size;
    const fronts = new Int32Array(count).fill(-1);
    for (let i = 0; i < size; i++) {
      const place = bucket(hashes[order[i]], count);
      behind[order[i]] = fronts[place];
      fronts[place] = order[i];
    }
    for (let place = 0, next = 0; place < count; place++) for (let i = fronts[place]; i >= 0; i = behind[i]) order[next++] = i;
  }
  return inserted.map((_, i) => inserted[order[i]]);
}

/**
 * The keys in IBM's order.
 * @template K
 * @param {Table<K>} table
 * @param {(key: K) => Hash} hashOf
 */
export function keys(table, hashOf) {
  return entries(table, hashOf).map(([key]) => key);
}

/**
 * @template K
 * @param {Table<K>} table
 * @param {Iterable<[K, any]>} contents
 * @param {(value: any) => any} [copyValue]
 */
function fill(table, contents, copyValue) {
  for (const [key, value] of contents) {
    if ("add" in table) table.add(key);
    else table.set(key, copyValue ? copyValue(value) : value);
  }
}

/**
 * @template K
 * @template {Table<K>} T
 * @param {T} table
 * @param {K} key
 * @param {(key: K) => Hash} hashOf
 */
export function remove(table, key, hashOf) {
  if (table.size > (table.buckets ?? FIRST_BUCKETS) && table.has(key)) {
    const backwards = entries(table, hashOf).reverse();
    clear(table);
    fill(table, backwards);
  }
  table.delete(key);
  return table;
}

/**
 * @template K
 * @template {{ add(element: K): unknown }} S
 * @param {S} set
 * @param {K[]} elements
 */
export function addAll(set, elements) {
  for (const element of elements) set.add(element);
  return set;
}

/**
 * Like addAll, but first grows once, far enough for all the elements to be new.
 * @template K
 * @param {(Set<K> | ValueSet<K>) & { buckets?: number }} set
 * @param {K[]} elements
 * @param {(key: K) => Hash} hashOf
 */
export function addRange(set, elements, hashOf) {
  const buckets = bucketsOf(set);
  if (set.size + elements.length > buckets) {
    const present = keys(set, hashOf);
    set.buckets = grown(buckets, set.size + elements.length);
    set.clear();
    addAll(set, present);
  }
  addAll(set, elements);
}

/**
 * @template K
 * @param {K[]} elements
 * @param {Table<K>} set
 */
export function within(elements, set) {
  return elements.filter((element) => set.has(element));
}

/**
 * @template K
 * @param {K[]} elements
 * @param {Table<K>} set
 */
export function outside(elements, set) {
  return elements.filter((element) => !set.has(element));
}

/**
 * Empties a table, which keeps its buckets.
 * @param {Table<any>} table
 */
export function clear(table) {
  if (table.size > FIRST_BUCKETS) table.buckets = bucketsOf(table);
  table.clear();
}

/**
 * @template {Table<any>} T
 * @param {T} table
 * @param {(value: any) => any} [copyValue]
 * @returns {T}
 */
export function copy(table, copyValue) {
  const source = /** @type {any} */ (table);
  if (source.slots) return takeSlots(new source.constructor(0, source.hashOf, source.same), source, copyValue);
  const kind = source.digest ? (source.keyOf ? ValueMap : Map) : source.constructor;
  const atOnce = !source.digest && !source.keyOf && !copyValue;
  const made = new kind(atOnce ? source : source.keyOf);
  if (!atOnce) fill(made, table.entries(), copyValue);
  if (table.buckets) made.buckets = table.buckets;
  return made;
}

/**
 * Makes one bounded table like another, slot for slot.
 * @param {any} table
 * @param {{ slots: ([unknown, unknown] | undefined)[], size: number }} source
 * @param {(value: any) => any} [copyValue]
 */
function takeSlots(table, { slots, size }, copyValue) {
  table.slots = slots.map((entry) => (entry && copyValue ? [entry[0], copyValue(entry[1])] : entry));
  table.size = size;
  return table;
}

/**
 * @template K
 * @param {Table<K>} table
 * @param {Table<K>} contents
 */
export function replace(table, contents) {
  if (table === contents) return;
  if ("slots" in table) return takeSlots(table, /** @type {any} */ (contents));
  table.clear();
  fill(table, contents.entries());
  table.buckets = contents.buckets;
}

/**
 * The result of map += value and the like, which keeps the map's order.
 * @template K, V, B
 * @param {AnyMap<K, V>} map
 * @param {B} value
 * @param {(a: V, b: B) => V} operate
 */
export function updated(map, value, operate) {
  return copy(map, (old) => operate(old, value));
}

/**
 * Gives a map a key, unless it has it.
 * @template K, V
 * @param {AnyMap<K, V>} map
 * @param {K} key
 * @param {V} value
 */
export function ensure(map, key, value) {
  if (!map.has(key)) map.set(key, value);
  return map;
}

/**
 * Fills a map, in which a repeated key keeps its first value.
 * @template K, V
 * @param {AnyMap<K, V>} map
 * @param {[K, V][]} contents
 */
export function ensureAll(map, contents) {
  for (const [key, value] of contents) ensure(map, key, value);
  return map;
}

/**
 * @template K
 * @param {Table<K>} a
 * @param {Table<K>} b
 */
export function equalSets(a, b) {
  return a.size === b.size && [...a.keys()].every((key) => b.has(key));
}

/**
 * @template K, V
 * @param {AnyMap<K, V>} a
 * @param {AnyMap<K, V>} b
 * @param {(a: V, b: V) => boolean} same
 */
export function equalMaps(a, b, same) {
  return equalSets(a, b) && [...a.entries()].every(([key, value]) => same(value, get(b, key)));
}

/**
 * @template K, V
 * @param {AnyMap<K, V>} map
 * @param {(key: K) => Hash} hashKey
 * @param {(value: V) => Hash} hashValue
 */
export function hashMap(map, hashKey, hashValue) {
  return combine(entries(map, hashKey).flatMap(([key, value]) => [hashKey(key), hashValue(value)]));
}

/**
 * @template K, V
 * @param {AnyMap<K, V>} map
 * @param {(key: K) => Hash} hashKey
 * @param {(key: K) => string} keyText
 * @param {(value: V) => string} valueText
 */
export function textOfMap(map, hashKey, keyText, valueText) {
  return `{${entries(map, hashKey).map(([key, value]) => `${keyText(key)}:${valueText(value)}`).join(",")}}`;
}
