// timestamp. A negative one has negative seconds and positive nanoseconds.
import { combine, ofInteger } from "./hashing.mjs";
import * as int64 from "./int64.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Scanner } from "./scanning.mjs" */
/** @typedef {Readonly<{ seconds: int64.Int64, nanoseconds: number, machineId: number }>} Timestamp */

const BILLION = 1e9;
/** @type {Record<string, number>} For each Sys.Resolution. */
const TICKS_PER_SECOND = { Milliseconds: 1e3, Microseconds: 1e6, Nanoseconds: BILLION };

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

/** @param {Application} app */
export function now(app) {
  return fromTicks(Math.round(app.host.clock.wall() * 1e6), "Microseconds");
}

/** @param {Application} app */
export function nowInSeconds(app) {
  return toFloat64(now(app));
}

/**
 * IBM's runtime does not borrow: a sum of nanoseconds below 0 wraps as a uint32.
 * @param {Timestamp} t
 * @param {int64.Int64} nanoseconds
 */
export function addNanoseconds(t, nanoseconds) {
  const sum = t.nanoseconds + Number(int64.remainder(nanoseconds, BILLION));
  return create(int64.add(t.seconds, int64.divide(nanoseconds, BILLION)), sum >>> 0, t.machineId);
}

/**
 * @param {Timestamp} a
 * @param {Timestamp} b
 */
export function diffAsNanos(a, b) {
  return int64.signed(int64.add(int64.multiply(int64.subtract(a.seconds, b.seconds), BILLION), a.nanoseconds - b.nanoseconds));
}

/**
 * The fraction of a negative count wraps, as in addNanoseconds.
 * @param {int64.Int64} ticks
 * @param {string} resolution
 */
export function fromTicks(ticks, resolution, machineId = 0) {
  const perSecond = TICKS_PER_SECOND[resolution];
  const nanoseconds = Number(int64.remainder(ticks, perSecond)) * (BILLION / perSecond);
  return create(int64.divide(ticks, perSecond), nanoseconds >>> 0, machineId);
}

/**
 * Counts ticks, and stops at the greatest int64.
 * @param {Timestamp} t
 * @param {string} resolution
 */
export function toTicks(t, resolution) {
  return int64.signed(countTicks(t.seconds, t.nanoseconds, resolution, 2n ** 63n - 1n));
}

/**
 * @param {Timestamp} t
 * @param {string} resolution
 */
export function toUnsignedTicks(t, resolution) {
  return countTicks(int64.unsigned(t.seconds), t.nanoseconds, resolution, 2n ** 64n - 1n);
}

/**
 * @param {int64.Int64} seconds
 * @param {number} nanoseconds
 * @param {string} resolution
 * @param {bigint} most
 */
function countTicks(seconds, nanoseconds, resolution, most) {
  const perSecond = TICKS_PER_SECOND[resolution];
  const fraction = Math.floor(nanoseconds / (BILLION / perSecond));
  const near = Number(seconds) * perSecond + fraction;
  if (Math.abs(near) < 2 ** 52) return near;
  const ticks = BigInt(seconds) * BigInt(perSecond) + BigInt(fraction);
  return int64.fromBigInt(ticks < most ? ticks : most);
}
