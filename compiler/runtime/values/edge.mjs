// Checks the ordinary JavaScript values that users' code hands in, and gives them their inner form.
// Each check takes the value, and the name to blame if it does not fit.
import { SplError } from "../app/errors.mjs";
import { fromBigInt } from "./int64.mjs";
import { encode, fromBytes } from "./rstring.mjs";
import { create } from "./timestamp.mjs";

/** @import { Timestamp } from "./timestamp.mjs" */
/**
 * @template T
 * @typedef {(value: any, name: string) => T} Check
 */

/**
 * @param {unknown} value
 * @param {string} name
 * @param {string} wanted
 * @returns {never}
 */
function refuse(value, name, wanted) {
  throw new SplError(`${name} must be ${wanted}, but it is ${describe(value)}`);
}

/** @param {unknown} value */
function describe(value) {
  if (value === undefined) return "missing";
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return typeof value === "bigint" ? `${value}n` : String(value);
}

/**
 * @param {string} type
 * @param {bigint} least
 * @param {bigint} most
 * @returns {Check<any>}
 */
function integer(type, least, most) {
  const [low, high] = [Number(least), Number(most)];
  return (value, name) => {
    if (Number.isSafeInteger(value) && value >= low && value <= high) return value + 0;
    if (typeof value === "bigint" && value >= least && value <= most) return fromBigInt(value);
    return refuse(value, name, `${type}, a whole number from ${least} to ${most}${most > 2n ** 53n ? " (as a BigInt beyond 2^53)" : ""}`);
  };
}

export const int8 = integer("an int8", -(2n ** 7n), 2n ** 7n - 1n);
export const int16 = integer("an int16", -(2n ** 15n), 2n ** 15n - 1n);
export const int32 = integer("an int32", -(2n ** 31n), 2n ** 31n - 1n);
export const int64 = integer("an int64", -(2n ** 63n), 2n ** 63n - 1n);
export const uint8 = integer("a uint8", 0n, 2n ** 8n - 1n);
export const uint16 = integer("a uint16", 0n, 2n ** 16n - 1n);
export const uint32 = integer("a uint32", 0n, 2n ** 32n - 1n);
export const uint64 = integer("a uint64", 0n, 2n ** 64n - 1n);

/** @type {Check<boolean>} */
export const boolean = (value, name) => (typeof value === "boolean" ? value : refuse(value, name, "true or false"));

/** @type {Check<number>} */
export const float64 = (value, name) => (typeof value === "number" ? value : refuse(value, name, "a number"));

/** @type {Check<number>} */
export const float32 = (value, name) => Math.fround(float64(value, name));

/** @type {Check<string>} */
export const ustring = (value, name) => (typeof value === "string" ? value : refuse(value, name, "a string"));

/** @type {Check<string>} */
export const rstring = (value, name) => encode(ustring(value, name));

const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf(inity)?|nan)$/i;

/** @type {Check<string>} */
export const decimal = (value, name) => (typeof value === "string" && DECIMAL.test(value) ? value : refuse(value, name, "a decimal number in a string"));

/** @type {Check<number[]>} */
export const complex = (value, name) => (value?.length === 2 ? list(value, name, float64) : refuse(value, name, "[re, im]"));

/**
 * @param {unknown} value
 * @param {string} name
 * @param {(text: string) => string} parse
 */
export function xml(value, name, parse) {
  const text = rstring(value, name);
  try {
    return parse(text);
  } catch (cause) {
    throw new SplError(`${name} must be XML: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** @type {Check<string>} */
export const blob = (value, name) => (value instanceof Uint8Array ? fromBytes(value) : refuse(value, name, "a Uint8Array"));

/** @type {Check<Timestamp>} */
export const timestamp = (value, name) => {
  if (value instanceof Date && !Number.isNaN(value.getTime())) return create(Math.trunc(value.getTime() / 1000) + 0, (value.getTime() % 1000) * 1e6 + 0);
  if (typeof value !== "object" || value === null) refuse(value, name, "a Date or { seconds, nanoseconds }");
  const { seconds, nanoseconds, machineId = 0 } = value;
  return create(int64(seconds, `${name}.seconds`), uint32(nanoseconds, `${name}.nanoseconds`), int32(machineId, `${name}.machineId`));
};

/**
 * @param {any} value
 * @param {string} name
 * @param {string[]} values
 */
export function oneOf(value, name, values) {
  return values[values.indexOf(value)] ?? refuse(value, name, `one of ${values.join(", ")}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function requireObject(value, name) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) refuse(value, name, "an object");
}

/**
 * @template T
 * @param {unknown} value
 * @param {string} name
 * @param {Check<T>} check
 */
export function list(value, name, check) {
  if (!Array.isArray(value) && !(value instanceof Set) && !ArrayBuffer.isView(value)) refuse(value, name, "an array or a Set");
  const element = `an element of ${name}`;
  return Array.from(/** @type {Iterable<unknown>} */ (value), (each) => check(each, element));
}

/**
 * @template K, V
 * @param {any} value A Map, or an object for keys that are strings.
 * @param {string} name
 * @param {Check<K>} checkKey
 * @param {Check<V>} checkValue
 */
export function entries(value, name, checkKey, checkValue) {
  requireObject(value, name);
  const [keyName, valueName] = [`a key of ${name}`, `a value of ${name}`];
  return Array.from(value instanceof Map ? value : Object.entries(value), ([key, each]) => [checkKey(key, keyName), checkValue(each, valueName)]);
}

/** @param {Timestamp} t */
export function exportTimestamp({ seconds, nanoseconds, machineId }) {
  return { seconds: BigInt(seconds), nanoseconds, machineId };
}

/** @param {{ re: number, im: number }} z */
export function exportComplex({ re, im }) {
  return [re, im];
}

/**
 * @template K, V
 * @param {[K, V][]} inOrder
 * @param {(key: K) => unknown} exportKey
 * @param {(value: V) => unknown} exportValue
 */
export function exportMap(inOrder, exportKey, exportValue) {
  return new Map(inOrder.map(([key, value]) => [exportKey(key), exportValue(value)]));
}
