// Watches how fast tuples are dealt to the lanes of a region: the channels of a @parallel region, or the branches
// of a ThreadedSplit. Lanes start on the main thread. While tuples pass quickly, this counter is all that they
// cost and all that is loaded. Otherwise they are put on trial, which may move them to worker threads.

/** @import { Application } from "../app/running.mjs" */
/** @import { Exits, Lane } from "./threadCrew.mjs" */
/** @import { Trial } from "./threadTrial.mjs" */
/**
 * @typedef {object} Options
 * @property {Exits} exits The functions that the lanes call.
 * @property {number} [burst] How many tuples are dealt before every lane has had some, if that is many.
 * @property {object[]} [shapes] For a Packer.
 * @property {boolean} [carriesTables] Whether tuples that go in or come out hold sets or maps.
 */

// Times are in seconds.
const CHECK_PERIOD = 0.005;
const MOST_TUPLES_PER_CHECK = 4096;
/** Code that has run for less than this is slow for want of compiling. */
const WARM_UP = 0.1;
/** Tuples that come faster than this cost more to copy than to process. */
const LEAST_TUPLE_TIME = 2e-6;
/** Fewer slow checks in a row may be due to pauses. */
const SLOW_CHECKS = 4;

export class Gauge {
  #left = 0;
  #stride = 1;
  #first = Infinity;
  #checked = 0;
  #slowChecks = 0;
  #forced;
  /** @type {Trial | undefined} */
  #trial;
  /** @type {() => Trial | undefined} */
  #startTrial = () => undefined;

  /**
   * @param {Application} app
   * @param {string} name
   * @param {Lane[]} lanes Its elements, and those of the exits, are replaced while they are timed, and once they have moved.
   * @param {Options} options
   */
  constructor(app, name, lanes, options) {
    const [mode = "off", tuples = 0] = app.host.threads?.split(":") ?? [];
    this.clock = app.host.clock;
    this.#forced = mode === "after";
    if (mode === "off" || !process.features.require_module) return;
    this.#left = Number(tuples) + 1;
    const { statSync } = process.getBuiltinModule("node:fs");
    const version = () => statSync(new URL(String(app.host.url)), { throwIfNoEntry: false })?.mtimeMs;
    const running = version();
    // Code is loaded late, and by then the application may have been converted anew or removed.
    const isCurrent = () => version() === running;
    this.#startTrial = () => {
      if (!isCurrent()) return undefined;
      // An import would have to wait for turns of the event loop, which heavy tuples make rare.
      const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
      return new (require("./threadTrial.mjs").Trial)(app, name, lanes, options, isCurrent);
    };
  }

  /** Is called before each tuple is dealt. */
  count() {
    if (this.#left > 0 && --this.#left === 0) this.#check();
  }

  #check() {
    if (this.#forced) return this.#startTrial()?.force();
    const now = this.clock.now();
    const tupleTime = (now - this.#checked) / this.#stride;
    this.#first = Math.min(this.#first, now);
    this.#checked = now;
    this.#slowChecks = tupleTime >= LEAST_TUPLE_TIME ? this.#slowChecks + 1 : 0;
    const isSlow = this.#slowChecks >= SLOW_CHECKS && now - this.#first >= WARM_UP;
    if (isSlow && !(this.#trial ??= this.#startTrial())) return;
    if (this.#trial?.ends(now, isSlow)) return;
    this.#left = this.#stride = Math.ceil(Math.min(CHECK_PERIOD / tupleTime, 2 * this.#stride, MOST_TUPLES_PER_CHECK));
  }
}
