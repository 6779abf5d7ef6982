// The metrics of an operator, which are kept in its record.
import { SplError } from "./errors.mjs";
import { ofRstring } from "../values/hashing.mjs";
import { decode, quote } from "../values/rstring.mjs";
import { keys } from "../values/table.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Reference } from "../values/references.mjs" */
/** @import { Operator } from "./running.mjs" */
/** @typedef {{ isControl: boolean, Tuple: number, WindowMarker: number, FinalMarker: number }} Port How many of each have passed. */
/** @typedef {Operator & { metrics?: Map<string, Int64>, ports?: { input: Port[], output: Port[] } }} Measured */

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

/**
 * Gives an operator whose code asks about its ports the counts that generated code keeps.
 * @param {Measured} operator
 * @param {boolean[]} controls For each input port, whether it is a control port.
 * @param {number} outputs
 */
export function countPorts(operator, controls, outputs) {
  /** @returns {Port} */
  const port = (isControl = false) => ({ isControl, Tuple: 0, WindowMarker: 0, FinalMarker: 0 });
  return (operator.ports = { input: controls.map((isControl) => port(isControl)), output: Array.from({ length: outputs }, () => port()) });
}

/**
 * @param {Measured} operator
 * @param {"input" | "output"} side
 * @param {number} index
 */
export function portOf(operator, side, index) {
  const port = operator.ports?.[side][index];
  if (!port) throw new SplError(`${operator.name} has no ${side} port ${index}`);
  return port;
}

/**
 * Nothing is queued or dropped at a port, so the metrics of queues are 0.
 * @param {Port} port
 * @param {string} name
 * @param {Reference<Int64>} result
 */
export function getOfPort(port, name, result) {
  const counted = /^n(?:(Tuple)s|(Window|Final)Puncts)(?:Processed|Submitted)$/.exec(name);
  result.value = !counted ? 0 : counted[1] ? port.Tuple : counted[2] === "Window" ? port.WindowMarker : port.FinalMarker;
}
