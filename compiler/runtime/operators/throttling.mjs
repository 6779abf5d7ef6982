// The pace of a Throttle.
import { SplError } from "../app/errors.mjs";

/** A timer may be this many seconds late, and the time lost must be made up for a high rate to be reached. */
const TIMER_SLACK = 0.02;

/**
 * @param {number} rate Tuples a second.
 * @param {number} period The seconds over which the rate is measured.
 */
export function pace(rate, period = 10 / rate) {
  if (!(rate > 0 && period > 0)) throw new SplError(`the rate and the period of a Throttle must be above 0, but are ${rate} and ${period}`);
  return { interval: 1 / rate, credit: Math.max(period / 2, TIMER_SLACK) };
}

/**
 * When the next tuple may leave. After a lull, those of half a period may leave at once.
 * @param {ReturnType<typeof pace>} limit
 * @param {number | null} previous When the one before it was due.
 * @param {number} now
 */
export function nextDue(limit, previous, now) {
  return previous === null ? now : Math.max(previous + limit.interval, now - limit.credit);
}
