// timestamp. A negative one has negative seconds and positive nanoseconds.
import { combine, ofInteger } from "./hashing.mjs";
import * as int64 from "./int64.mjs";

/** @import { Scanner } from "./scanning.mjs" */
/** @typedef {Readonly<{ seconds: int64.Int64, nanoseconds: number, machineId: number }>} Timestamp */

const BILLION = 1e9;

/**
 * @param {int64.Int64} seconds
 * @param {number} nanoseconds Those beyond a second, or below 0, carry over.
 * @returns {Timestamp}
 */
export function create(seconds, nanoseconds, machineId = 0) {
  if (nanoseconds >= 0 && nanoseconds < BILLION) return { seconds, nanoseconds, machineId };
  const carry = Math.floor(nanoseconds / BILLION);
  return { seconds: int64.add(seconds, carry), nanoseconds: nanoseconds - carry * BILLION, machineId };
}

export const ZERO = create(0, 0);

/**
 * @param {Timestamp} a
 * @param {Timestamp} b
 */
export function add(a, b) {
  return create(int64.add(a.seconds, b.seconds), a.nanoseconds + b.nanoseconds, a.machineId);
}

/**
 * @param {Timestamp} a
 * @param {Timestamp} b
 */
export function subtract(a, b) {
  return create(int64.subtract(a.seconds, b.seconds), a.nanoseconds - b.nanoseconds, a.machineId);
}

/**
 * @param {Timestamp} a
 * @param {Timestamp} b
 */
export function diffAsSecs(a, b) {
  return Number(int64.subtract(a.seconds, b.seconds)) + (a.nanoseconds - b.nanoseconds) / BILLION;
}

/**
 * @param {Timestamp} a
 * @param {Timestamp} b
 */
export function compare(a, b) {
  return a.seconds < b.seconds ? -1 : a.seconds > b.seconds ? 1 : a.nanoseconds - b.nanoseconds;
}

/**
 * @param {Timestamp} a
 * @param {Timestamp} b
 */
export function equal(a, b) {
  return compare(a, b) === 0;
}

/** @param {Timestamp} t */
export function hash(t) {
  return combine([ofInteger(t.seconds), ofInteger(t.nanoseconds)]);
}

/** @param {Timestamp} t */
export function key(t) {
  return `${t.seconds}.${t.nanoseconds}`;
}

/** @param {number} x */
export function fromFloat64(x) {
  const seconds = Math.floor(x);
  return create(int64.fromFloat(seconds), ((x - seconds) * BILLION) >>> 0);
}

/** @param {Timestamp} t */
export function toFloat64(t) {
  return Number(t.seconds) + t.nanoseconds / BILLION;
}

/** @param {Timestamp} t */
export function text(t) {
  return `(${t.seconds},${t.nanoseconds},${t.machineId})`;
}

/** @param {Scanner} input */
export function read(input) {
  const t = create(input.expect("(").int64(), input.expect(",").uint32(), input.accept(",") ? input.int32() : 0);
  input.expect(")");
  return t;
}
