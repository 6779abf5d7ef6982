// The worker threads of one region, as the main thread sees them. It sends them the calls of their lanes in
// batches. They answer with the effects of each call: what it submitted, printed and logged. The effects are
// carried out in the order of the calls, so everything downstream sees just what it would on one thread.
/// <reference lib="es2024.sharedmemory" />
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { SplError } from "../app/errors.mjs";
import * as fifo from "../app/fifo.mjs";
import { Packer } from "../recovery/packing.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @typedef {Record<string, (item?: any) => any>} Lane Its entries, and `save` and `restore` if it has state. */
/** @typedef {Record<string, (item: any, lane: number) => void>} Exits */
/** @typedef {{ app: Application, name: string, lanes: Lane[], exits: Exits, burst: number, post: Post }} Region */
/**
 * @typedef {object} Reply
 * @property {any[]} effects For each call, pairs of an effect's number and its item, and then END.
 * @property {number} [callTime] The mean seconds that the calls of a batch took.
 * @property {{ message: string, stack?: string, isSpl: boolean }} [failure] It follows the effects.
 */

export const END = -1;
/** The counters that the two threads share: replies sent, elements of them taken, and whether it has started. */
export const REPLIES = 0;
export const TAKEN = 1;
export const READY = 2;

/** A batch should take this many seconds. */
const BATCH_TIME = 0.004;
const LARGEST_BATCH = 1024;
/** How many batches for each thread may be under way before the sender is held back. */
const BATCHES_AHEAD = 16;
const MOST_CALLS_AHEAD = 100_000;
/** A blocked main thread gets no events, so it asks after this many milliseconds whether a worker lives. */
const PROBE_PERIOD = 250;

/** @param {Lane} lane */
export function entriesOf(lane) {
  return Object.keys(lane).filter((name) => name.startsWith("enter"));
}

/** Prepares values for another thread. Node copies all but sets and maps as they are, and much faster than a Packer. */
export class Post {
  /**
   * @param {object[] | undefined} shapes
   * @param {boolean} carriesTables
   */
  constructor(shapes, carriesTables) {
    this.packer = new Packer(shapes);
    this.carriesTables = carriesTables;
  }

  /**
   * @param {unknown[]} values
   * @returns {any[]}
   */
  wrap(values, mayHoldTables = this.carriesTables) {
    return mayHoldTables ? [...this.packer.pack(values)] : values;
  }

  /**
   * @param {any[]} parcel
   * @returns {any[]}
   */
  unwrap(parcel, mayHoldTables = this.carriesTables) {
    return mayHoldTables ? this.packer.unpack(parcel) : parcel;
  }
}

class Thread {
  counters = new Int32Array(new SharedArrayBuffer(12));
  /** @type {unknown[]} Triples of a lane, the number of its entry, and an item. */
  calls = [];
  /** @type {Reply} */
  reply = { effects: [] };
  position = 0;
  received = 0;
  /** @type {Error | undefined} */
  death;

  /**
   * @param {Region} region
   * @param {number[]} lanes
   */
  constructor({ app, name, lanes: all, post }, lanes) {
    const { port1, port2 } = new MessageChannel();
    const { url, values, dataDirectory, logLevel, traceLevel } = app.host;
    this.port = port1;
    this.lanes = lanes;
    this.post = post;
    this.name = `a worker thread of ${name}`;
    const launch = { values, dataDirectory, logLevel, traceLevel };
    this.worker = new Worker(new URL("./threadLanes.mjs", import.meta.url), {
      workerData: { url, region: name, lanes, width: all.length, port: port2, counters: this.counters, carriesTables: post.carriesTables, launch },
      transferList: [port2],
    });
    this.worker.on("error", (error) => {
      this.death = new SplError(`${this.name} has failed: ${error.message}`);
      Atomics.notify(this.counters, REPLIES);
    });
    this.answerIfAlive = this.probe();
  }

  /** Posting gives another result once the far end has closed. */
  probe() {
    return /** @type {unknown} */ (this.port.postMessage({}));
  }

  send() {
    if (this.calls.length > 0) this.port.postMessage({ calls: this.post.wrap(this.calls) });
    this.calls = [];
  }

  /** Takes the next reply, if there is one. */
  receive() {
    const next = receiveMessageOnPort(this.port);
    if (!next) return false;
    this.reply = { ...next.message, effects: this.post.unwrap(next.message.effects) };
    this.position = 0;
    this.received = (this.received + 1) | 0;
    Atomics.add(this.counters, TAKEN, this.reply.effects.length);
    Atomics.notify(this.counters, TAKEN);
    return true;
  }

  /**
   * Blocks while a counter has a value.
   * @param {number} counter
   * @param {number} value
   */
  block(counter, value) {
    while (!this.death && Atomics.wait(this.counters, counter, value, PROBE_PERIOD) === "timed-out") {
      if (this.probe() !== this.answerIfAlive) this.death = new SplError(`${this.name} has died, perhaps for lack of memory`);
    }
    if (this.death) throw this.death;
  }
}

export class Crew {
  /** @type {Thread[]} */
  #threads;
  /** @type {Exits[string][]} By their numbers. */
  #effects;
  /** @type {fifo.Fifo<number>} The lane of each call that is under way. */
  #order = fifo.create();
  #batch = 1;
  #collecting = false;
  #failed = false;

  /**
   * @param {Region} region
   * @param {number} cores
   */
  constructor(region, cores) {
    const { app, lanes, exits } = (this.region = region);
    const count = Math.min(cores, lanes.length);
    this.#threads = Array.from({ length: count }, (_, i) => new Thread(region, [...lanes.keys()].filter((lane) => lane % count === i)));
    this.#effects = [(bytes) => app.print(bytes), (message) => app.host.log(message), ...Object.values(exits)];
    app.onClose(() => this.#close());
  }

  isReady() {
    return this.#threads.every(({ counters }) => Atomics.load(counters, READY) === 1);
  }

  /** Moves the state of the lanes to the threads, and puts stand-ins in their place. */
  takeOver() {
    const { app, name, lanes, post } = this.region;
    for (const thread of this.#threads) {
      thread.block(READY, 0);
      thread.port.postMessage({ states: post.wrap(thread.lanes.map((lane) => lanes[lane].save?.()), true) });
    }
    for (const [i, lane] of lanes.entries()) {
      lanes[i] = Object.fromEntries(entriesOf(lane).map((key, entry) => [key, (item) => this.#call(i, entry, item)]));
    }
    if (app.host.logLevel === "info") app.host.log(`${name}: moved to ${this.#threads.length} worker threads`);
  }

  /**
   * @param {number} lane
   * @param {number} entry
   * @param {unknown} item
   */
  #call(lane, entry, item) {
    if (this.#failed) return;
    const { app, burst } = this.region;
    const thread = this.#threadOf(lane);
    const ahead = Math.min(Math.max(BATCHES_AHEAD * this.#batch * this.#threads.length, 2 * burst), MOST_CALLS_AHEAD);
    const pending = fifo.push(this.#order, lane);
    if (thread.calls.push(lane, entry, item) >= 3 * this.#batch) thread.send();
    if (app.closed) {
      this.#deliver(0);
    } else if (pending > ahead) {
      this.#deliver(ahead / 2);
    } else if (!this.#collecting) {
      this.#collecting = true;
      app.spawnWorker(() => this.#collect());
    }
  }

  /** @param {number} lane */
  #threadOf(lane) {
    return this.#threads[lane % this.#threads.length];
  }

  /**
   * Runs whenever the senders pause, so that no tuple waits for a batch to fill.
   * @returns {Waiting}
   */
  *#collect() {
    for (this.#deliver(Infinity); fifo.size(this.#order) > 0; this.#deliver(Infinity)) {
      const { counters, received, death } = this.#threadOf(fifo.first(this.#order));
      if (death) throw death;
      yield* this.region.app.complete(Promise.resolve(Atomics.waitAsync(counters, REPLIES, received).value));
    }
    this.#collecting = false;
  }

  /**
   * Carries out the effects that have come, and blocks for more until few enough calls are under way.
   * @param {number} most
   */
  #deliver(most) {
    // Nothing may follow a failure, whether it is a lane's or that of something downstream.
    this.#failed = true;
    for (const thread of this.#threads) thread.send();
    while (fifo.size(this.#order) > 0) {
      const lane = fifo.first(this.#order);
      const thread = this.#threadOf(lane);
      const { effects, failure } = thread.reply;
      if (thread.position < effects.length) {
        const effect = effects[thread.position++];
        if (effect === END) fifo.shift(this.#order);
        else this.#effects[effect](effects[thread.position++], lane);
      } else if (failure) {
        throw Object.assign(new (failure.isSpl ? SplError : Error)(failure.message), { stack: failure.stack });
      } else if (thread.receive()) {
        this.#resize(thread.reply);
      } else if (fifo.size(this.#order) > most) {
        thread.block(REPLIES, thread.received);
      } else {
        break;
      }
    }
    this.#failed = false;
  }

  /** @param {Reply} reply */
  #resize({ callTime }) {
    if (callTime !== undefined) this.#batch = Math.ceil(Math.min(BATCH_TIME / callTime, 2 * this.#batch, LARGEST_BATCH));
  }

  /** Calls are left only if something else has failed. Their effects would have come before that. */
  #close() {
    for (const { worker } of this.#threads) worker.unref();
    if (!this.#failed) this.#deliver(0);
  }
}
