// Strings that stand for tuples and collections in a native Map. Two are the same exactly when the values are equal.

/** @import { AnyMap, KeyOf, Table } from "./table.mjs" */

/**
 * Writes a key so that it cannot run into what follows it in a longer one.
 * @param {unknown} key
 */
export function delimited(key) {
  return typeof key === "string" ? `${key.length}"${key}` : `${key}`;
}

/**
 * @template T
 * @param {T[]} list
 * @param {KeyOf<T>} keyOf
 */
export function ofList(list, keyOf) {
  return list.map((element) => delimited(keyOf(element))).join();
}

/**
 * @template T
 * @param {Table<T>} set
 * @param {KeyOf<T>} keyOf
 */
export function ofSet(set, keyOf) {
  return Array.from(set.keys(), (element) => delimited(keyOf(element))).sort().join();
}

/**
 * @template K, V
 * @param {AnyMap<K, V>} map
 * @param {KeyOf<K>} keyOfKey
 * @param {KeyOf<V>} keyOfValue
 */
export function ofMap(map, keyOfKey, keyOfValue) {
  return Array.from(map.entries(), ([key, value]) => `${delimited(keyOfKey(key))}:${delimited(keyOfValue(value))}`).sort().join();
}
