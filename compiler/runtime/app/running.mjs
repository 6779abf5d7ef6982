// A running application: what generated code knows as `app`. It uses the world only through a Host.
import { isCatchable, SplError } from "./errors.mjs";
import { encode } from "../values/rstring.mjs";
import { Alarm, Detour, Errand, Lock, Scheduler, Signal } from "./scheduler.mjs";
import { Output } from "../formats/writing.mjs";

/** @import { Recovery } from "../recovery/checkpoints.mjs" */
/** @import { Clock, Waiting } from "./scheduler.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */
/**
 * @typedef {object} ByteSource
 * @property {string} name
 * @property {(buffer: Uint8Array, offset: number) => number | Promise<number>} read Gives 0 at the end.
 * @property {() => void} close
 * @property {(position: number) => void} [seek] Only a regular file has it.
 */
/**
 * What an application is started with.
 * @typedef {object} Launch
 * @property {Clock} clock
 * @property {Map<string, string>} values The submission-time values, as they were given.
 * @property {string} dataDirectory An absolute path.
 * @property {Record<string, string | undefined>} environment
 * @property {"error" | "warn" | "info"} logLevel
 * @property {"off" | "error" | "warn" | "info" | "debug" | "trace"} traceLevel
 * @property {string} [threads] When regions move to worker threads: auto, off or after:N. Never, if it is absent.
 * @property {string} [url] The generated module, for worker threads to load.
 * @property {boolean} [isWorker] Says that `create` must only return the factories of the regions that can move.
 */
/** @typedef {Launch & Io} Host */
/** @typedef {ByteSink & { drain?: () => Promise<unknown> | undefined }} DrainingSink One that holds bytes back can be told not to. */
/** @typedef {{ flush: () => void, sink?: DrainingSink }} Flushed */
/**
 * @typedef {object} Io
 * @property {ByteSink} stdout
 * @property {(message: string) => void} log
 * @property {(name: string) => ByteSource} openInput The name is an rstring.
 * @property {(name: string, append: boolean) => ByteSink} openOutput
 * @property {(path: string) => Uint8Array | undefined} readFile Gives undefined unless it is a regular file.
 */
/**
 * What a generated module exports as `application`.
 * @typedef {object} Definition
 * @property {string} name
 * @property {{ composite: string, name: string, required: boolean }[]} [submissions]
 * @property {string[]} [needs] What must be supplied before it can run.
 * @property {string[]} [dataDirectories] URLs relative to the module. The first that exists is the default data directory.
 * @property {(app: Application) => void} create
 */
/**
 * One channel of a parallel region. Index and count take in the regions around it.
 * @typedef {object} Channel
 * @property {string} region
 * @property {number} index
 * @property {number} count
 * @property {number} localIndex
 * @property {number} localCount
 * @property {Channel} [outer]
 */
/** @typedef {{ name: string, logicalName: string, channel: Channel }} Operator */

/** How many passes of its loop a source makes before the others have a turn. */
const TURN_LENGTH = 4096;
const MAX_WIDTH = 10_000;

/** @type {Channel} */
const NO_CHANNEL = { region: "", index: -1, count: 0, localIndex: -1, localCount: 0 };

/**
 * The names by which a submission-time value may be given, the most specific first.
 * @param {string} composite
 * @param {string} name
 */
export function submissionNames(composite, name) {
  return [`${composite}.${name}`, `${composite.slice(composite.lastIndexOf(":") + 1)}.${name}`, name];
}

export class Application {
  #budget = TURN_LENGTH;
  /** @type {Set<Flushed>} */
  #outputs = new Set();
  /** @type {(() => unknown)[]} */
  #closers = [];
  /** @type {(() => void)[]} */
  #stoppers = [];
  /** @type {Promise<void> | undefined} */
  #closing;
  #job;
  /** @type {Scheduler} */
  scheduler;
  /** @type {Output} */
  stdout;
  /** @type {Recovery | undefined} Only an application that takes checkpoints has it. */
  recovery;
  /** Whether it was stopped by a signal. */
  interrupted = false;

  /**
   * @param {Definition} definition
   * @param {Host} host
   * @param {Application} [peer] One that it runs together with, and shares the standard output of.
   */
  constructor(definition, host, peer) {
    this.definition = definition;
    this.host = host;
    this.scheduler = peer?.scheduler ?? new Scheduler(host.clock);
    this.stdout = peer?.stdout ?? new Output(host.stdout);
    this.#outputs.add(this.stdout);
    // A failure to close is reported by run, which waits for the same promise.
    this.#job = this.scheduler.addJob(() => void this.#close().catch(() => {}));
  }

  /**
   * Runs until every source has ended, or until stop is called. Files are closed whole either way.
   * @param {Application[]} peers Those made with this one as their peer. All are created before any starts.
   */
  async run(...peers) {
    const apps = [this, ...peers];
    const failures = [];
    try {
      for (const app of apps) app.requireStartable();
      for (const app of apps) app.definition.create(app);
      await this.scheduler.run(() => apps.forEach((app) => app.closed || app.flush()));
    } catch (error) {
      failures.push(error);
      for (const { recovery } of apps) if (recovery) recovery.willResume = true;
    }
    for (const app of apps) await app.#close().catch((error) => failures.push(error));
    for (const app of apps) await app.#endRecovery(failures.length > 0).catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  /** @param {boolean} failed */
  async #endRecovery(failed) {
    this.recovery?.end(failed);
  }

  get closed() {
    return this.#closing !== undefined;
  }

  /** One file that cannot be closed does not keep the others from being. */
  #close() {
    return (this.#closing ??= (async () => {
      const failures = [];
      for (const close of [...this.#closers.toReversed(), () => this.stdout.flush()]) {
        try {
          await close();
        } catch (error) {
          failures.push(error);
        }
      }
      if (failures.length > 0) throw failures[0];
    })());
  }

  requireStartable() {
    const { needs = [], submissions = [] } = this.definition;
    if (needs.length > 0) throw new SplError(`cannot start without bindings for: ${needs.join(", ")}`);
    const missing = submissions.filter((value) => value.required && this.submission(value.composite, value.name) === undefined);
    if (missing.length > 0) {
      throw new SplError(`cannot start without these submission-time values: ${missing.map(({ name }) => `${name}=...`).join(" ")}`);
    }
  }

  /**
   * @param {string} composite
   * @param {string} name
   */
  submission(composite, name) {
    const value = submissionNames(composite, name).map((key) => this.host.values.get(key)).find((given) => given !== undefined);
    return value === undefined ? undefined : encode(value);
  }

  get stopping() {
    return this.#job.stopping;
  }

  /** Ends the sources. Tuples that are on their way are delivered, but no final marker follows them. */
  stop() {
    if (this.stopping) return;
    this.#budget = TURN_LENGTH;
    this.scheduler.stop(this.#job);
    if (!this.closed) for (const stopper of this.#stoppers) stopper();
  }

  /** @param {() => void} stopper Runs when a shutdown begins, which may be in the middle of any operator. */
  onStop(stopper) {
    this.#stoppers.push(stopper);
  }

  /** Stops as a signal asks. If the application takes checkpoints, its next run goes on from here. */
  interrupt() {
    this.interrupted = true;
    if (this.recovery) this.recovery.suspend();
    else this.stop();
  }

  /** @param {() => Waiting} task */
  spawn(task) {
    this.scheduler.spawn(this.#job, "source", task);
  }

  /** @param {() => Waiting} task */
  spawnTimer(task) {
    this.scheduler.spawn(this.#job, "timer", task);
  }

  /** @param {() => Waiting} task It empties a queue, even during shutdown, and then ends. */
  spawnWorker(task) {
    this.scheduler.spawn(this.#job, "worker", task);
  }

  /**
   * Whether a worker's queue takes another item.
   * @param {() => Waiting} worker
   */
  accepts(worker) {
    return !this.closed && this.scheduler.mayFeed(worker);
  }

  /** Seconds since some fixed moment. */
  now() {
    return this.host.clock.now();
  }

  /** Turns are counted, not timed, so that sources interleave in the same way on every run. */
  turnIsOver() {
    if (--this.#budget > 0) return false;
    this.#budget = TURN_LENGTH;
    return true;
  }

  /**
   * @param {number} seconds
   * @returns {Waiting}
   */
  *sleep(seconds) {
    yield new Alarm(seconds > 0 ? this.scheduler.clock.now() + seconds : -Infinity);
  }

  /**
   * @param {number} time
   * @returns {Waiting}
   */
  *sleepUntil(time) {
    const left = time - this.now();
    if (left > 0) yield* this.sleep(left);
  }

  /**
   * The sleep of a source between its tuples. One that takes no notice of a shutdown is left here.
   * @param {number} seconds
   * @returns {Waiting}
   */
  *rest(seconds) {
    yield* this.sleep(seconds);
    if (this.stopping) yield;
  }

  /**
   * Waits for a promise, even during shutdown.
   * @template T
   * @param {Promise<T>} promise
   * @returns {Waiting<T>}
   */
  *complete(promise) {
    return yield new Errand(promise);
  }

  /**
   * Makes a call on an empty stack, so that a chain of calls may be of any length.
   * @param {Waiting} call
   * @returns {Waiting}
   */
  *detour(call) {
    yield new Detour(call);
  }

  /**
   * Runs code that may sleep while operators are being made, when no task has started.
   * @template T
   * @param {Waiting<T>} steps
   */
  waitFor(steps) {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      if (step.value instanceof Alarm) this.host.clock.pause(Math.max(step.value.time - this.scheduler.clock.now(), 0));
      else if (step.value !== undefined) throw new SplError("only `block` can wait in a state clause or a parameter");
    }
  }

  signal() {
    return new Signal();
  }

  lock() {
    return new Lock(this.scheduler);
  }

  /** @param {() => unknown} close Runs at the end, after those registered later. It may give a promise. */
  onClose(close) {
    this.#closers.push(close);
  }

  /** @param {string} bytes */
  print(bytes) {
    this.stdout.write(bytes);
  }

  /** @param {string} bytes */
  printLine(bytes) {
    this.stdout.write(bytes);
    this.stdout.char("\n");
  }

  /** @param {string} name */
  openOutput(name, append = false) {
    const sink = this.host.openOutput(name, append);
    if (sink === this.host.stdout) return this.stdout;
    const output = new Output(sink);
    this.keepFlushed(output);
    this.onClose(() => output.close());
    return output;
  }

  /** @param {Flushed} output Is flushed whenever the application pauses. */
  keepFlushed(output) {
    this.#outputs.add(output);
  }

  flush() {
    for (const output of this.#outputs) output.flush();
  }

  /** Resolves when the system has all that was written so far, even what a compressor or a socket held. */
  drain() {
    this.flush();
    return Promise.all(Array.from(this.#outputs, ({ sink }) => sink?.drain?.()));
  }

  /**
   * @param {string} logicalName
   * @returns {Operator}
   */
  operator(logicalName, channel = NO_CHANNEL) {
    let name = logicalName;
    for (let each = channel; each !== NO_CHANNEL; each = each.outer ?? NO_CHANNEL) {
      name = `${each.region}[${each.index}]${name.slice(each.region.length)}`;
    }
    return { name, logicalName, channel };
  }

  /**
   * Makes the channels of a parallel region.
   * @template T
   * @param {string} region
   * @param {number} width
   * @param {(channel: Channel) => T} create
   * @param {Channel} [outer]
   */
  parallel(region, width, create, outer) {
    if (!(width >= 1 && width <= MAX_WIDTH)) throw new SplError(`the width of ${region} must be from 1 to ${MAX_WIDTH}, but is ${width}`);
    const first = (outer?.index ?? 0) * width;
    const count = (outer?.count ?? 1) * width;
    return Array.from({ length: width }, (_, i) => create({ region, index: first + i, count, localIndex: i, localCount: width, outer }));
  }

  /**
   * Handles an error under @catch.
   * @param {unknown} error
   * @param {Operator} operator
   */
  caught(error, operator) {
    if (!isCatchable(error)) throw error;
    this.host.log(`${operator.name}: dropped a tuple: ${/** @type {Error} */ (error).message}`);
  }
}
