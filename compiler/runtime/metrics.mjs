// The metrics of an operator, which are kept in its record.
import { SplError } from "./errors.mjs";
import { ofRstring } from "./hashing.mjs";
import { decode, quote } from "./rstring.mjs";
import { keys } from "./table.mjs";

/** @import { Int64 } from "./int64.mjs" */
/** @import { Reference } from "./references.mjs" */
/** @import { Operator } from "./running.mjs" */
/** @typedef {Operator & { metrics?: Map<string, Int64> }} Measured */

/** @param {Measured} operator */
function customOf(operator) {
  return (operator.metrics ??= new Map());
}

/**
 * A metric that exists already just takes the value.
 * @param {Measured} operator
 * @param {string} name
 * @param {Int64} value
 */
export function create(operator, name, value) {
  customOf(operator).set(name, value);
}

/**
 * @param {Measured} operator
 * @param {string} name
 */
export function has(operator, name) {
  return customOf(operator).has(name);
}

/** @param {Measured} operator */
export function names(operator) {
  return [...keys(customOf(operator), ofRstring)];
}

/**
 * @param {Measured} operator
 * @param {string} name
 */
function holding(operator, name) {
  if (!has(operator, name)) throw new SplError(`${operator.name} has no custom metric named ${decode(quote(name))}`);
  return customOf(operator);
}

/**
 * @param {Measured} operator
 * @param {string} name
 * @param {Reference<Int64>} result
 */
export function get(operator, name, result) {
  result.value = holding(operator, name).get(name);
}

/**
 * @param {Measured} operator
 * @param {string} name
 * @param {Int64} value
 */
export function set(operator, name, value) {
  holding(operator, name).set(name, value);
}
