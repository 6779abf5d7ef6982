// Python values as trees, which keep what JavaScript's own values lose: 18.0 against 18, tuples against lists.
//
// None, booleans, strings, integers below 2^53 and floats with a fraction stand for themselves. The rest are
// arrays that begin with a tag. spl2js_bridge/values.py reads and writes the same trees.
//   ["float", text]  ["int", digits]  ["decimal", text]  ["complex", re, im]  ["bytes", latin1]  ["memoryview", latin1]
//   ["list", ...]  ["tuple", ...]  ["set", ...]  ["dict", key, value, ...]  ["named", class, fields, origin, ...]
//   ["timestamp", seconds, nanoseconds, machineId]  ["datetime", milliseconds, origin, str]
//   ["object", origin, str, repr, attributes], whose origin is what Python makes the object from again.
import { SplError } from "../app/errors.mjs";
import { fromBytes, toBytes } from "../values/rstring.mjs";
import { savedForms } from "../recovery/savedForms.mjs";

/** @typedef {any} Tree */

/** @type {WeakMap<object, Tree>} For each value of a Python class that JavaScript was given, the tree that it was made from. */
const origins = new WeakMap();
savedForms.unshift({ kind: "Python", save: (object) => (origins.has(object) ? fromJs(object) : undefined), load: toJs });

/** @param {number} x */
export function floatText(x) {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? "nan" : x > 0 ? "inf" : "-inf";
  if (x === 0) return Object.is(x, -0) ? "-0.0" : "0.0";
  if (Math.abs(x) < 1e-4 || Math.abs(x) >= 1e16) return x.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  return Number.isInteger(x) ? `${x}.0` : String(x);
}

/** @param {number} x */
export const float = (x) => (Number.isFinite(x) && !Number.isInteger(x) ? x : ["float", floatText(x)]);

/** @param {bigint | number} n */
export const int = (n) => (Number.isSafeInteger(Number(n)) ? Number(n) : ["int", String(n)]);

/** @param {Tree} tree */
export const tagOf = (tree) => (Array.isArray(tree) ? tree[0] : undefined);

/**
 * The items of a list, tuple or set, or else undefined.
 * @param {Tree} tree
 * @returns {Tree[] | undefined}
 */
export function items(tree) {
  const tag = tagOf(tree);
  return tag === "named" ? tree.slice(4) : tag === "list" || tag === "tuple" || tag === "set" ? tree.slice(1) : undefined;
}

/**
 * @param {Tree} dict
 * @returns {[Tree, Tree][]}
 */
export function pairs(dict) {
  /** @type {[Tree, Tree][]} */
  const result = [];
  for (let i = 1; i < dict.length; i += 2) result.push([dict[i], dict[i + 1]]);
  return result;
}

/**
 * The value that a ported function sees.
 * @param {Tree} tree
 * @returns {any}
 */
export function toJs(tree) {
  if (!Array.isArray(tree)) return tree;
  const [tag, first] = tree;
  switch (tag) {
    case "float":
      return Number(first.replace("inf", "Infinity"));
    case "int":
      return BigInt(first);
    case "decimal":
      return first;
    case "bytes":
    case "memoryview":
      return toBytes(first);
    case "list":
      return tree.slice(1).map(toJs);
    case "complex":
    case "tuple":
      return Object.freeze(tree.slice(1).map(toJs));
    case "set":
      return new Set(tree.slice(1).map(toJs));
    case "dict": {
      const entries = pairs(tree).map(([key, value]) => /** @type {const} */ ([toJs(key), toJs(value)]));
      return pairs(tree).every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
    }
    case "named": {
      const values = tree.slice(4).map(toJs);
      for (const [i, field] of tree[2].entries()) if (field !== "length") Object.defineProperty(values, field, { value: values[i] });
      return remember(Object.freeze(values), tree);
    }
    case "timestamp":
      return remember(Object.freeze({ seconds: BigInt(toJs(first)), nanoseconds: tree[2], machineId: tree[3] }), tree);
    case "datetime":
      return remember(new Date(first), tree);
    default:
      return remember(Object.defineProperty(toJs(tree[4]), "toString", { value: () => tree[2] }), tree);
  }
}

/**
 * @param {object} value
 * @param {Tree} tree
 */
function remember(value, tree) {
  origins.set(value, tree);
  return value;
}

/**
 * What Python makes of a ported function's result.
 * @param {any} value
 * @returns {Tree}
 */
export function fromJs(value) {
  if (typeof value === "number") return Number.isSafeInteger(value) ? value + 0 : float(value);
  if (typeof value === "bigint") return int(value);
  if (typeof value === "function" || typeof value === "symbol") throw new SplError(`a ${typeof value} has no Python value`);
  if (typeof value !== "object" || value === null) return value ?? null;
  const origin = origins.get(value);
  if (value instanceof Date) return origin?.[1] === value.getTime() ? origin : datetime(value);
  if (origin) return origin[0] === "object" ? withChanges(origin, value) : origin;
  if (value instanceof Number) return float(value.valueOf());
  if (Array.isArray(value)) return [Object.isFrozen(value) ? "tuple" : "list", ...Array.from(value, fromJs)];
  if (value instanceof Set) return ["set", ...Array.from(value, hashable)];
  if (value instanceof Uint8Array) return ["bytes", fromBytes(value)];
  const dict = ["dict"];
  for (const [key, each] of value instanceof Map ? value : Object.entries(value)) dict.push(hashable(key), fromJs(each));
  return dict;
}

/**
 * @param {unknown} key
 * @returns {Tree}
 */
const hashable = (key) => (Array.isArray(key) ? ["tuple", ...key.map(hashable)] : fromJs(key));

/** @param {Date} date */
function datetime(date) {
  return ["datetime", date.getTime(), null, date.toISOString().replace("T", " ").replace(".000Z", "").replace("Z", "000")];
}

/**
 * An object goes back to Python as itself. Attributes that JavaScript left alone keep their exact trees.
 * @param {Tree} origin
 * @param {object} value
 * @returns {Tree}
 */
function withChanges(origin, value) {
  const before = new Map(pairs(origin[4]));
  const attributes = ["dict"];
  for (const [name, each] of Object.entries(value)) {
    const tree = fromJs(each);
    const same = before.has(name) && JSON.stringify(fromJs(toJs(before.get(name)))) === JSON.stringify(tree);
    attributes.push(name, same ? before.get(name) : tree);
  }
  return [...origin.slice(0, 4), attributes];
}

/** @param {Tree} tree */
export function isTrue(tree) {
  const tag = tagOf(tree);
  if (tag === undefined) return Boolean(tree);
  if (tag === "float" || tag === "decimal") return Number(toJs(tree)) !== 0;
  return tag === "bytes" ? tree[1] !== "" : tree.length > 1;
}
