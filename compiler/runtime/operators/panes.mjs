// The panes of a timeInterval window. Times are in ticks of the event-time attribute.
import { SplError } from "../app/errors.mjs";
import { combine, ofInteger } from "../values/hashing.mjs";
import { add, divide, remainder, subtract } from "../values/int64.mjs";
import { hash as hashOfTimestamp } from "../values/timestamp.mjs";
import { duration, toTimestamp } from "./watermarks.mjs";
import * as windowing from "./windowing.mjs";

/** @import { Hash } from "../values/hashing.mjs" */
/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */
/**
 * @typedef {object} Pane
 * @property {Int64} id Its start.
 * @property {Int64} until Its end.
 * @property {Hash} hash
 * @property {Timestamp} start
 * @property {Timestamp} end
 * @property {Map<unknown, { tuples: unknown[] }>} partitions
 * @property {boolean} fresh Whether it has had a tuple since it last fired.
 * @property {number} firings
 */
/** @typedef {ReturnType<typeof create>} Window */

/**
 * The lengths are in seconds.
 * @param {{ intervalDuration: number, creationPeriod?: number, intervalOffset?: number, discardAge?: number }} lengths
 * @param {number} tick The nanoseconds in one.
 * @param {boolean} timestamps Whether the attribute is a timestamp, which IBM hashes in its own way.
 */
export function create({ intervalDuration, creationPeriod = intervalDuration, intervalOffset = 0, discardAge = 0 }, tick, timestamps) {
  const [length, period, offset, age] = [intervalDuration, creationPeriod, intervalOffset, discardAge].map((seconds) =>
    divide(duration(Number(seconds)), tick),
  );
  if (length <= 0 || period <= 0) throw new SplError("intervalDuration and creationPeriod must each be at least one tick of event time");
  /** @type {windowing.Partitions<Pane>} */
  const panes = new Map();
  return { length, period, offset, age, tick, timestamps, panes, watermark: /** @type {Int64} */ (0), horizon: /** @type {Int64} */ (0) };
}

/**
 * @param {Window} window
 * @param {Int64} from
 */
function open(window, from) {
  const until = add(from, window.length);
  const [start, end] = [toTimestamp(from, window.tick), toTimestamp(until, window.tick)];
  const hash = combine(window.timestamps ? [hashOfTimestamp(start), hashOfTimestamp(end)] : [ofInteger(from), ofInteger(until)]);
  /** @type {Pane} */
  const pane = { id: from, until, hash, start, end, partitions: new Map(), fresh: true, firings: 0 };
  windowing.add(window.panes, pane);
  return pane;
}

/**
 * The panes that a tuple joins, latest first. As on IBM Streams, none starts at time 0.
 * @param {Window} window
 * @param {Int64} time
 */
export function joinedAt(window, time) {
  /** @type {Pane[]} */
  const joined = [];
  if (time < window.horizon || time < window.offset) return joined;
  const tooEarly = time > window.length ? subtract(time, window.length) : 0;
  const latest = subtract(time, remainder(subtract(time, window.offset), window.period));
  for (let from = latest; from > tooEarly; from = subtract(from, window.period)) {
    const pane = window.panes.get(from) ?? open(window, from);
    pane.fresh = true;
    joined.push(pane);
  }
  return joined;
}

/**
 * Gives the panes that a watermark fires, in the order of IBM's table, and closes those that are past.
 * @param {Window} window
 * @param {Int64} watermark
 */
export function* firedBy(window, watermark) {
  const ended = watermark === Infinity;
  const time = ended ? Infinity : divide(watermark, window.tick);
  if (time <= window.watermark) return;
  window.watermark = time;
  window.horizon = ended ? Infinity : subtract(time, window.age);
  for (const pane of windowing.ordered(window.panes)) {
    if (pane.fresh && time >= pane.until) {
      pane.fresh = false;
      yield pane;
      pane.firings++;
    }
    if (window.horizon >= pane.until) windowing.remove(window.panes, pane);
  }
}

/** @param {Pane} pane */
export function tupleCount(pane) {
  let count = 0;
  for (const { tuples } of pane.partitions.values()) count += tuples.length;
  return count;
}
