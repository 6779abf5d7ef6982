// Recovery from a crash: what generated code knows as `recovery`.
//
// One checkpoint holds the whole application. It is taken when no tuple is in flight, which is to say
// that no task is inside a submit. Until such a moment comes, sources are held back between their tuples.
import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { CheckpointFolder } from "./checkpointFolder.mjs";
import { SplError } from "../app/errors.mjs";
import { Packer } from "./packing.mjs";
import * as random from "../builtins/random.mjs";
import { Rollback } from "./rollback.mjs";

/** @import { Measured } from "../app/metrics.mjs" */
/** @import { Application } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/**
 * Something whose state is in the checkpoint.
 * @typedef {object} Part
 * @property {() => unknown} save Gives plain data, which is written before anything else runs.
 * @property {(saved: any) => void} restore Called at start-up, if there is something to resume from.
 * @property {() => boolean} [drain] Sends on what it holds, and says whether all of that has arrived. It is asked until it has.
 * @property {() => void} [committed] What it last saved is on disk.
 */
/**
 * What one operator notes between checkpoints.
 * @typedef {{ entries: any[], append: (entry: unknown) => void, flush: () => void }} Log
 */

/** The journal's own keys. No operator has such a name. */
const [FILES, RELAUNCHES] = ["(files)", "(relaunches)"];
/** In seconds: how often a waiting task looks again, and how long sources are held back at first and at most. */
const POLL = 0.005;
const FIRST_HOLD = 0.05;
const LONGEST_HOLD = 180;
/** How many seconds a signal waits for one more checkpoint. */
const SUSPEND_PATIENCE = 2;

export class Recovery {
  /** How many tasks are in the middle of passing something on. */
  inFlight = 0;
  /** A checkpoint is wanted. */
  due = false;
  /** How often the run has been started again, and how often since its checkpoint. */
  relaunches = 0;
  attempts = 0;
  /** The run is ending before its work has. */
  willResume = false;
  #app;
  #folder;
  #packer;
  #identity;
  /** @type {Map<string, Part>} */
  #parts = new Map();
  /** @type {Map<string, any>} */
  #saved = new Map();
  /** @type {Map<string, any[]>} */
  #journal = new Map();
  /** @type {Map<string, number>} How many keys have been made of each name. */
  #uses = new Map();
  #period = Infinity;
  #holdUntil = -Infinity;

  /**
   * @param {Application} app
   * @param {{ fingerprint: string, shapes?: object[] }} options
   */
  constructor(app, { fingerprint, shapes }) {
    const { host, definition } = app;
    const values = (definition.submissions ?? []).map(({ composite, name }) => app.submission(composite, name));
    this.#app = app;
    this.#packer = new Packer(shapes);
    this.#identity = { fingerprint, values: createHash("sha256").update(JSON.stringify(values)).digest("hex").slice(0, 32) };
    const parent = resolve(host.environment.SPL2JS_CHECKPOINTS || host.dataDirectory);
    const folder = (this.#folder = new CheckpointFolder(join(parent, `${definition.name.replace(/[^\w.]+/g, ".")}.checkpoint`), host.clock));
    this.files = new Rollback(host, folder, (extent) => this.#noteNow(FILES, extent));
    try {
      this.#load();
    } catch (error) {
      folder.release();
      throw error;
    }
    app.recovery = this;
    app.keepFlushed(folder);
    // Nothing is printed before its cause is in the journal.
    const { sink } = app.stdout;
    app.stdout.sink = {
      ...sink,
      write(bytes, length) {
        if (!app.closed) folder.flush();
        sink.write(bytes, length);
      },
    };
  }

  #load() {
    const folder = this.#folder;
    const found = folder.read();
    if (!found) return this.#begin();
    const { fingerprint, values, sequence } = found.header;
    const change =
      fingerprint !== this.#identity.fingerprint ? "it was taken by another version of the application"
      : values !== this.#identity.values ? "it was taken with other submission-time values"
      : undefined;
    if (change && sequence > 0) throw folder.refusal(change);
    for (const [key, rows] of folder.readJournal()) {
      if (change && key !== FILES && key !== RELAUNCHES) throw folder.refusal(change);
      this.#entries(key).push(this.#packer.unpack(rows));
    }
    const saved = sequence > 0 ? this.#packer.unpack(found.rows) : undefined;
    this.files.undo(saved?.files, this.#entries(FILES));
    // A run that failed before it had anything to keep does not stand in the way of a corrected one.
    if (change) return this.#begin();
    this.attempts = this.#entries(RELAUNCHES).length + 1;
    this.relaunches = (saved?.relaunches ?? 0) + this.attempts;
    this.#noteNow(RELAUNCHES, this.relaunches);
    if (!saved) return;
    this.#saved = saved.parts;
    // Time stands still while the application is down, so windows and delays go on from where they were.
    const { host } = this.#app;
    const { clock } = host;
    const shift = saved.now - clock.now();
    host.clock = { ...clock, now: () => clock.now() + shift };
    host.log(`resuming from checkpoint ${sequence} in ${folder.path}`);
  }

  #begin() {
    this.#folder.clear();
    this.#folder.write({ ...this.#identity, sequence: 0 }, []);
  }

  /** @param {string} key */
  #entries(key) {
    if (!this.#journal.has(key)) this.#journal.set(key, []);
    return /** @type {any[]} */ (this.#journal.get(key));
  }

  /**
   * @param {string} key
   * @param {unknown} entry
   */
  #noteNow(key, entry) {
    this.#folder.note([key, [...this.#packer.pack(entry)]]);
    this.#folder.flush();
  }

  /** The number of the last checkpoint, or 0. */
  get sequence() {
    return this.#folder.sequence;
  }

  /** @param {number} seconds The shortest period that is asked for counts. */
  every(seconds) {
    if (!(seconds > 0)) throw new SplError(`the period of checkpoints must be above 0, but is ${seconds}`);
    this.#period = Math.min(this.#period, seconds);
  }

  /**
   * Puts a part in every checkpoint, and restores it from the last.
   * @param {string} name The channels of a region use one name, and are told apart by their order.
   * @param {Part} part
   */
  keep(name, part) {
    const key = this.#keyFor(name);
    this.#parts.set(key, part);
    if (this.#saved.has(key)) part.restore(this.#saved.get(key));
  }

  /** @param {string} name */
  #keyFor(name) {
    const uses = this.#uses.get(name) ?? 0;
    this.#uses.set(name, uses + 1);
    return `${name}#${uses}`;
  }

  /** @param {Measured} operator */
  keepMetrics(operator) {
    this.keep(`${operator.name} metrics`, {
      save: () => ({ metrics: operator.metrics, ports: operator.ports }),
      restore({ metrics, ports }) {
        operator.metrics = metrics;
        if (operator.ports) Object.assign(operator.ports, ports);
      },
    });
  }

  /**
   * Opens a sink's only file, or goes on with the one that it had.
   * @param {string} operator
   * @param {string} name
   */
  openOutput(operator, name, append = false) {
    this.keep(operator, { save: () => name, restore: (saved) => void ([name, append] = [saved, true]) });
    return this.#app.openOutput(name, append);
  }

  /**
   * @param {string} name
   * @returns {Log} Its entries are those that an earlier run appended after the checkpoint.
   */
  log(name) {
    const key = this.#keyFor(`${name} log`);
    return { entries: this.#entries(key), append: (entry) => this.#folder.note([key, [...this.#packer.pack(entry)]]), flush: () => this.#folder.flush() };
  }

  /** Follows the making of the operators, whose state clauses may have drawn random numbers. */
  start() {
    const app = this.#app;
    this.keep("(random)", { save: () => random.save(app), restore: (saved) => random.restore(app, saved) });
    this.#saved.clear();
    this.#journal.clear();
    app.spawnTimer(() => this.#repeat());
  }

  /** @returns {Waiting} */
  *#repeat() {
    for (;;) {
      yield* this.#app.sleep(this.#period);
      if (yield* this.#checkpoint(LONGEST_HOLD)) continue;
      this.#app.host.log(`warning: no checkpoint could be taken for ${LONGEST_HOLD} seconds, as a tuple is held up on its way; still trying`);
      yield* this.#checkpoint(Infinity);
    }
  }

  /**
   * A tuple may be waiting for one from another source, as at a Switch. So sources are held back for only a
   * part of the time, and for longer each time.
   * @param {number} patience
   * @returns {Waiting<boolean>}
   */
  *#checkpoint(patience) {
    const app = this.#app;
    const { sequence } = this;
    this.due = true;
    for (let end = app.now() + patience, hold = FIRST_HOLD / 2, next = -Infinity; ; yield* app.sleep(POLL)) {
      this.offer();
      if (this.sequence > sequence || app.now() > end) return this.sequence > sequence;
      if (app.now() < next) continue;
      hold = Math.min(2 * hold, LONGEST_HOLD);
      this.#holdUntil = app.now() + hold;
      next = app.now() + 4 * hold;
    }
  }

  /**
   * Where a source is between two tuples.
   * @returns {Waiting}
   */
  *pause() {
    const app = this.#app;
    for (this.offer(); this.due && !app.stopping && app.now() < this.#holdUntil; this.offer()) yield* app.sleep(POLL);
  }

  /** Takes the checkpoint that is due, if it can be. None is taken in a shutdown, which cuts work short. */
  offer() {
    const app = this.#app;
    if (!this.due || this.inFlight > 0 || app.stopping) return;
    app.flush();
    if ([...this.#parts.values()].filter((part) => part.drain?.() === false).length > 0) return;
    const parts = new Map(Array.from(this.#parts, ([key, part]) => [key, part.save()]));
    const state = { now: app.now(), relaunches: this.relaunches, files: this.files.save(), parts };
    this.#folder.write({ ...this.#identity, sequence: this.sequence + 1 }, this.#packer.pack(state));
    this.due = false;
    this.attempts = 0;
    this.#holdUntil = -Infinity;
    this.files.disposeNow();
    for (const part of this.#parts.values()) part.committed?.();
  }

  /** Stops the application so that its next run goes on from here. */
  suspend() {
    const app = this.#app;
    const checkpoint = this.#checkpoint(SUSPEND_PATIENCE);
    const stop = () => {
      this.willResume = true;
      app.stop();
    };
    app.spawnTimer(function* () {
      yield* checkpoint;
      stop();
    });
  }

  /** @param {boolean} failed Called once the application's files are closed. */
  end(failed) {
    try {
      if (failed || this.willResume) return this.#folder.flush();
      this.files.save();
      this.#folder.clear();
      this.files.disposeNow();
    } finally {
      this.#folder.release();
    }
  }
}
