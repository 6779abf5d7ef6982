// Times the lanes of a region now and then, and moves them to worker threads once that shows a gain.
import { availableParallelism } from "node:os";
import { Crew, entriesOf, Post } from "./threadCrew.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Lane, Region } from "./threadCrew.mjs" */
/** @import { Options } from "./threading.mjs" */
/**
 * @typedef {object} Sample
 * @property {number} start
 * @property {number} calls
 * @property {Float64Array} work The seconds spent in each lane.
 * @property {unknown[]} items What went in and came out during the first calls.
 */

// Times are in seconds.
const SAMPLE_LENGTH = 0.02;
/** A shorter sample may have been spoilt by one pause, and needs a second. */
const CONVINCING_LENGTH = 0.25;
const FIRST_REST = 0.05;
const LONGEST_REST = 2;
/** The calls whose items are copied to find what that costs, and the most items. */
const COPIED_CALLS = 64;
const MOST_COPIED = 1024;
/** What an item costs to queue, post and collect, beyond its copy. */
const ITEM_TIME = 0.7e-6;
/** The lanes move if that should cut the time to this fraction. */
const WORTHWHILE = 0.8;
/** Copying is pure loss if the other cores turn out to be busy, so it may add at most this fraction. */
const MOST_COPYING = 0.125;

export class Trial {
  #cores = availableParallelism();
  #nextSample = this.#cores > 1 ? 0 : Infinity;
  #rest = FIRST_REST;
  #paid = false;
  /** @type {Sample | undefined} */
  #sample;
  #endSample = () => {};
  /** @type {Crew | undefined} */
  #crew;

  /**
   * @param {Application} app
   * @param {string} name
   * @param {Lane[]} lanes
   * @param {Options} options
   * @param {() => boolean} isCurrent Whether the application's file is still the one that is running.
   */
  constructor(app, name, lanes, { exits, burst = 0, shapes, carriesTables = false }, isCurrent) {
    this.isCurrent = isCurrent;
    /** @type {Region} */
    this.region = { app, name, lanes, exits, burst, post: new Post(shapes, carriesTables) };
  }

  force() {
    new Crew(this.region, Math.max(this.#cores, 2)).takeOver();
  }

  /**
   * Takes the next step, between two tuples, and says whether it was the last.
   * @param {number} now
   * @param {boolean} isSlow Whether tuples come slowly enough for a sample to be worth taking.
   */
  ends(now, isSlow) {
    if (this.#crew) {
      // The main thread goes on with the work while the others start.
      if (!this.#crew.isReady()) return false;
      if (this.isCurrent()) this.#crew.takeOver();
      return true;
    }
    if (this.#sample) this.#judge(this.#sample, now);
    else if (isSlow && now >= this.#nextSample) this.#startSample(now);
    return false;
  }

  /**
   * @param {Sample} sample
   * @param {number} now
   */
  #judge(sample, now) {
    const elapsed = now - sample.start;
    if (elapsed < SAMPLE_LENGTH || sample.calls < this.region.burst) return;
    this.#endSample();
    const pays = predict(this.region, sample, elapsed, this.#cores) < WORTHWHILE * elapsed;
    if (!pays) {
      this.#nextSample = now + this.#rest;
      this.#rest = Math.min(2 * this.#rest, LONGEST_REST);
    } else if (this.#paid || elapsed >= CONVINCING_LENGTH) {
      this.#crew = new Crew(this.region, this.#cores);
    }
    this.#paid = pays;
  }

  /** @param {number} start */
  #startSample(start) {
    const { app, lanes, exits } = this.region;
    /** @type {Sample} */
    const sample = { start, calls: 0, work: new Float64Array(lanes.length), items: [] };
    const plain = { lanes: [...lanes], exits: { ...exits } };
    let current = 0;
    /** @type {(sign: number, item: unknown, call: () => void) => void} */
    const time = (sign, item, call) => {
      if (sample.calls <= COPIED_CALLS) sample.items.push(item);
      const before = app.now();
      call();
      sample.work[current] += sign * (app.now() - before);
    };
    for (const [i, lane] of plain.lanes.entries()) {
      lanes[i] = { ...lane };
      for (const name of entriesOf(lane)) {
        lanes[i][name] = (item) => {
          current = i;
          sample.calls++;
          time(1, item, () => lane[name](item));
        };
      }
    }
    // What runs downstream, inside a lane's call, would stay on the main thread.
    for (const [name, exit] of Object.entries(plain.exits)) exits[name] = (item, lane) => time(-1, item, () => exit(item, lane));
    this.#sample = sample;
    this.#endSample = () => {
      Object.assign(lanes, plain.lanes);
      Object.assign(exits, plain.exits);
      this.#sample = undefined;
    };
  }
}

/**
 * How long a sample would have taken with worker threads. Time spent idle stays, so a trickle never gains.
 * @param {Region} region
 * @param {Sample} sample
 * @param {number} elapsed
 * @param {number} cores
 */
function predict({ app, post }, { calls, work, items }, elapsed, cores) {
  const threads = new Float64Array(Math.min(cores, work.length));
  for (const [lane, seconds] of work.entries()) threads[lane % threads.length] += seconds;
  const rest = elapsed - threads.reduce((sum, seconds) => sum + seconds);
  if (rest >= WORTHWHILE * elapsed) return rest;
  const copied = items.slice(0, MOST_COPIED);
  const timeToCopy = () => {
    const before = app.now();
    post.unwrap(structuredClone(post.wrap(copied)));
    return app.now() - before;
  };
  const itemCount = items.length * Math.max(calls / COPIED_CALLS, 1);
  const copying = (Math.min(timeToCopy(), timeToCopy()) / copied.length + ITEM_TIME) * itemCount;
  if (copying > MOST_COPYING * elapsed) return Infinity;
  // The main thread does one half of each copy, and a worker the other.
  return Math.max(rest + copying / 2, Math.max(...threads) + copying / 2 / threads.length, (elapsed + copying) / cores);
}
