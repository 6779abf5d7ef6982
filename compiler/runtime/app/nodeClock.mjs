// The Clock for Node.

/** @import { Clock } from "./scheduler.mjs" */

/** The longest delay that setTimeout takes, in milliseconds. */
const LONGEST_TIMER = 2 ** 31 - 1;
/** How far, in milliseconds, the fine clock may stray from the system's before it is set again. */
const MOST_DRIFT = 2;

/**
 * @param {() => number} now Node loads `performance` only when it is first used, and has a clock that needs no loading.
 * @returns {Clock}
 */
export function createClock(now = () => performance.now() / 1000) {
  /** @type {number} */
  let origin;
  return {
    now,
    wall() {
      origin ??= performance.timeOrigin;
      // Date follows the system's clock when that is set, but counts only whole milliseconds.
      const elapsed = performance.now();
      if (Math.abs(Date.now() - origin - elapsed) > MOST_DRIFT) origin = Date.now() - elapsed;
      return (origin + elapsed) / 1000;
    },
    after(seconds, wake) {
      const due = performance.now() + seconds * 1000;
      /** @type {NodeJS.Timeout} */
      let timer;
      const wait = () => {
        const left = due - performance.now();
        timer = left > LONGEST_TIMER ? setTimeout(wait, LONGEST_TIMER) : setTimeout(wake, Math.ceil(left));
      };
      wait();
      return () => clearTimeout(timer);
    },
    turn: () => new Promise((wake) => setImmediate(wake)),
    pause: (seconds) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000),
  };
}
