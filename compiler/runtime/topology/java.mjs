// The streams of a Java topology, and the functions of its library.
import { hold } from "./callables.mjs";
import { blob, rstring } from "../values/edge.mjs";
import { SplError } from "../app/errors.mjs";
import { doubleText, hashCode } from "./javaLang.mjs";
import { decode, encode, toBytes } from "../values/rstring.mjs";

/** @import { Form, Held, Language } from "./callables.mjs" */
/** @import { Application } from "../app/running.mjs" */

/**
 * A Number object is a Double, even if it is whole. Ported functions get it as a plain number.
 * @param {{ __spl_jo: Held | string }} tuple
 */
function valueOf({ __spl_jo: held }) {
  if (typeof held === "string") throw new SplError("a serialized object that no Java operator made cannot be read");
  return held.value;
}

/** @type {Form} */
export const exactObjects = { read: valueOf, write: (value) => ({ __spl_jo: hold(value) }) };

/** @type {Form} */
export const objects = {
  ...exactObjects,
  read: (tuple) => {
    const value = valueOf(tuple);
    return value instanceof Number ? value.valueOf() : value;
  },
};

/** @type {Form} */
export const strings = { read: (tuple) => decode(tuple.string), write: (value) => ({ string: rstring(value, "the result") }) };

/** @type {Form} */
export const blobs = { read: (tuple) => toBytes(tuple.binary), write: (value) => ({ binary: blob(value, "the result") }) };

/**
 * @param {(tuple: any) => any} exported
 * @param {(value: any, name: string) => object} imported
 * @param {object} zero
 * @returns {Form}
 */
export function structured(exported, imported, zero) {
  const defaults = exported(zero);
  /** @param {any} value */
  const write = (value) => {
    const unknown = Object.keys(value).find((name) => !Object.hasOwn(defaults, name));
    if (unknown !== undefined) throw new SplError(`the result must be an object with some of the attributes ${Object.keys(defaults).join(", ")}`);
    return imported({ ...defaults, ...value }, "the result");
  };
  return { read: exported, write };
}

/**
 * @param {(value: any, name: string) => string} imported
 * @returns {Form}
 */
export function documents(imported) {
  return { read: (tuple) => decode(tuple.document), write: (value) => ({ document: imported(value, "the result") }) };
}

/** @param {(tuple: any) => string} toText */
export const printed = (toText) => ({ read: (/** @type {object} */ tuple) => decode(toText(tuple)) });

/**
 * What String.valueOf gives for the Java value that a JavaScript one stands for.
 * @param {any} value
 * @returns {string}
 */
export function text(value) {
  if (value instanceof Number || (typeof value === "number" && !Number.isSafeInteger(value))) return doubleText(Number(value));
  if (Array.isArray(value) || value instanceof Set) return `[${Array.from(value, text).join(", ")}]`;
  if (typeof value !== "object" || value === null || value.toString !== Object.prototype.toString) return String(value ?? null);
  return `{${Array.from(value instanceof Map ? value : Object.entries(value), ([key, each]) => `${text(key)}=${text(each)}`).join(", ")}}`;
}

/**
 * @param {any} value
 * @returns {string}
 */
function key(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null || value instanceof Number) return String(value);
  const entries = value instanceof Date ? [value.getTime()] : value[Symbol.iterator] ? value : Object.entries(value);
  return `[${Array.from(entries, key).join(",")}]`;
}

/**
 * Java's own hashCode for strings, integers and longs.
 * @param {any} value
 */
function hash(value) {
  if (value === (Number(value) | 0)) return value;
  if (typeof value === "bigint") return Number(BigInt.asIntN(32, value ^ (value >> 32n)));
  return hashCode(typeof value === "string" ? value : key(value));
}

/** @type {Language} */
export const language = { hash, key };

export const identity = () => (/** @type {unknown} */ value) => value;

export const toLong = () => (/** @type {number} */ n) => BigInt(n);

/** @param {string} name */
export const attribute = (name) => () => (/** @type {Record<string, string>} */ tuple) => tuple[name];

/** @param {string} term */
export const contains = (term) => () => (/** @type {string} */ value) => value.includes(term);

/** @param {string} term */
export const startsWith = (term) => () => (/** @type {string} */ value) => value.startsWith(term);

export const print = (/** @type {Application} */ app) => (/** @type {unknown} */ value) => app.printLine(encode(text(value)));

/** @param {unknown} value */
export const constant = (value) => () => () => value;

/** @param {number} fraction */
export const sample = (fraction) => () => () => Math.random() <= fraction;

/**
 * Makes a source of a function that gives one value for each call.
 * @param {number} count
 * @param {boolean} numbered Whether the function takes the number of the call.
 */
export function repeated(count, numbered) {
  return (/** @type {Function} */ supply) =>
    function* (/** @type {object} */ context) {
      for (let n = 0; n < count; n++) yield numbered ? supply(n, context) : supply(context);
    };
}

/** @param {Function} join It takes the window's one value, or null. */
export function joinLast(join) {
  return (/** @type {unknown} */ value, /** @type {unknown[]} */ window, /** @type {object} */ context) => join(value, window[0] ?? null, context);
}
