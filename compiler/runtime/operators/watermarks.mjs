// Event time. A watermark is a number of nanoseconds, and Infinity once the input has ended.
import { add, divide, multiply, remainder, subtract } from "../values/int64.mjs";
import { create, fromFloat64 } from "../values/timestamp.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */
/** @typedef {{ lag: Int64, gap: Int64, due: Int64 }} Generator */
/** @typedef {{ streams: Int64[], least: Int64 }} Receiver */

const BILLION = 1e9;

/** @param {Timestamp} time */
export function nanoseconds(time) {
  return add(multiply(time.seconds, BILLION), time.nanoseconds);
}

/** @param {number} seconds */
export function duration(seconds) {
  return nanoseconds(fromFloat64(seconds));
}

/**
 * @param {Int64} ticks
 * @param {number} tick The nanoseconds in one.
 */
export function toTimestamp(ticks, tick) {
  return create(divide(ticks, BILLION / tick), Number(remainder(ticks, BILLION / tick)) * tick);
}

/**
 * The state of an operator that is annotated with eventTime. Both lengths are in seconds.
 * @param {number} lag
 * @param {number} minimumGap
 * @returns {Generator}
 */
export function generator(lag, minimumGap) {
  const gap = duration(minimumGap);
  return { lag: duration(lag), gap: gap > 0 ? gap : 1, due: 1 };
}

/**
 * The watermark to send after a tuple, if one is due.
 * @param {Generator} state
 * @param {Int64} time The tuple's, in nanoseconds.
 */
export function after(state, time) {
  const watermark = subtract(time, state.lag);
  if (watermark < state.due) return undefined;
  state.due = add(watermark, state.gap);
  return watermark;
}

/**
 * The state of an operator that gets watermarks from several streams.
 * @param {number} streams
 * @returns {Receiver}
 */
export function receiver(streams) {
  return { streams: Array.from({ length: streams }, () => 0), least: 0 };
}

/**
 * Notes the watermark of one stream, and reports whether the least of them all has risen.
 * @param {Receiver} state
 * @param {number} stream
 * @param {Int64} watermark
 */
export function rises(state, stream, watermark) {
  const before = state.least;
  state.streams[stream] = watermark;
  state.least = state.streams.reduce((least, each) => (each < least ? each : least));
  return state.least > before;
}
