// A worker thread. It loads the application's module, makes some lanes of one region, and runs their calls.
import { workerData } from "node:worker_threads";
import { SplError } from "../app/errors.mjs";
import { createClock } from "../app/nodeClock.mjs";
import { createHost } from "../app/nodeHost.mjs";
import { Application } from "../app/running.mjs";
import { END, entriesOf, Post, READY, REPLIES, TAKEN } from "./threadCrew.mjs";

/** @import { Channel } from "../app/running.mjs" */
/** @import { Exits, Lane, Reply } from "./threadCrew.mjs" */
/** @typedef {{ exits: Exits, shapes?: object[], channel?: (channel: Channel) => Lane, branches: (() => Lane)[] }} Factories */

const [PRINT, LOG, FIRST_EXIT] = [0, 1, 2];
/** A reply is sent when it has this many elements, even in the middle of a call. */
const LONGEST_REPLY = 8192;
/** The thread waits while this many elements have not been taken. */
const MOST_UNTAKEN = 8 * LONGEST_REPLY;

const { url, region, lanes: own, width, port, carriesTables, launch } = workerData;
/** @type {Int32Array} */
const counters = workerData.counters;
const { application } = await import(url);
const app = new Application(application, {
  ...createHost(launch.dataDirectory),
  ...launch,
  log: (message) => record(LOG, message),
  clock: createClock(),
  environment: process.env,
  isWorker: true,
});
app.print = (bytes) => record(PRINT, bytes);
app.printLine = (bytes) => record(PRINT, `${bytes}\n`);
/** @type {Factories} */
const { exits, shapes, channel, branches } = application.create(app)[region];
const post = new Post(shapes, carriesTables);

/** @type {unknown[]} */
let effects = [];
let sent = 0;

/**
 * @param {number} effect
 * @param {unknown} item
 */
function record(effect, item) {
  if (effects.push(effect, item) >= LONGEST_REPLY) reply({});
}

/** @param {Omit<Reply, "effects">} rest */
function reply(rest) {
  port.postMessage({ effects: post.wrap(effects), ...rest });
  sent = (sent + effects.length) | 0;
  effects = [];
  Atomics.add(counters, REPLIES, 1);
  Atomics.notify(counters, REPLIES);
  for (let taken = Atomics.load(counters, TAKEN); ((sent - taken) | 0) > MOST_UNTAKEN; taken = Atomics.load(counters, TAKEN)) {
    Atomics.wait(counters, TAKEN, taken);
  }
}

/** @returns {(Lane | undefined)[]} */
function createLanes() {
  for (const [i, name] of Object.keys(exits).entries()) exits[name] = (item) => record(FIRST_EXIT + i, item);
  if (channel) return app.parallel(region, width, (each) => (own.includes(each.index) ? channel(each) : undefined));
  return branches.map((branch, i) => (own.includes(i) ? branch() : undefined));
}

function serve() {
  // The operator's frame must be on the stack that a failure reports.
  Error.stackTraceLimit = 200;
  const lanes = createLanes();
  const entries = lanes.map((lane) => (lane ? entriesOf(lane).map((name) => lane[name]) : []));

  /** @param {any[]} calls */
  function run(calls) {
    const start = performance.now();
    for (let i = 0; i < calls.length; i += 3) {
      entries[calls[i]][calls[i + 1]](calls[i + 2]);
      effects.push(END);
    }
    reply({ callTime: (performance.now() - start) / 1000 / (calls.length / 3) });
  }

  let failed = false;
  port.on("message", (/** @type {{ states?: any[], calls?: any[] }} */ { states, calls }) => {
    try {
      if (states) post.unwrap(states, true).forEach((state, i) => lanes[own[i]]?.restore?.(state));
      if (calls && !failed) run(post.unwrap(calls));
    } catch (error) {
      failed = true;
      const { message: text, stack } = /** @type {Error} */ (error);
      reply({ failure: { message: text, stack, isSpl: error instanceof SplError } });
    }
  });
  Atomics.store(counters, READY, 1);
  Atomics.notify(counters, READY);
}

serve();
