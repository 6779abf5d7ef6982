// Runs the callables that are not ported yet in their original Python, in a child process.
//
// Node owns the graph, the windows and the order of events. It saves round trips in two ways.
// - A callable that takes all its tuples from another is its follower. Python calls it straight away, depth
//   first as Node would, and the result waits here until Node comes to ask for it.
// - A callable on a path with no forks holds its tuples back, and sends them together.
// What a call prints, and its exception, travel with its result, and so take effect in their turn.
import { fileURLToPath } from "node:url";
import { Callable } from "./callables.mjs";
import { SplError, uncatchable } from "../app/errors.mjs";
import { Child } from "./pythonChild.mjs";
import { encode, fromBytes } from "../values/rstring.mjs";
import { Alarm, Errand } from "../app/scheduler.mjs";

/** @import { Spec } from "./callables.mjs" */
/** @import { PythonForm } from "./python.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/**
 * @typedef {object} Wiring
 * @property {PythonForm} input
 * @property {PythonForm} output
 * @property {object} original What Python finds the callable by.
 * @property {string} [directory] The application's.
 * @property {number[]} [consumers] How many each output has.
 * @property {[string, number]} [follows] The operator and port that all its tuples come from.
 * @property {string} [behind] The nearest Python operator before it, on a path with no forks.
 * @property {boolean} [copies] Whether each consumer gets its own copy of an object.
 * @property {boolean} [catches]
 * @property {boolean} [replace]
 * @property {boolean} [slides] Whether it takes a sliding window.
 * @property {boolean} [saved] Whether its state in Python is in the checkpoints.
 */
/** @typedef {{ root: URL, files: [string, string][], folders: string[] }} Sources */

const BATCH_SIZE = 512;

/** @type {WeakSet<object>} The schedulers under which JavaScript may be handed an object of Python's. */
const mixed = new WeakSet();
/** @type {WeakMap<Application, Bridge>} */
const bridges = new WeakMap();

/**
 * @param {Application} app
 * @param {Sources} sources
 */
export function of(app, sources) {
  if (!bridges.has(app)) bridges.set(app, new Bridge(app, sources));
  return bridges.get(app);
}

class Bridge {
  /** @type {Bridged[]} */
  members = [];
  /** @type {Child | undefined} */
  child;
  /** @type {Promise<void> | undefined} */
  #opened;
  isOpen = false;
  isClosing = false;
  /** @type {number[]} The handles of objects that Python keeps, and that nothing here refers to any more. */
  #released = [];
  #registry = new FinalizationRegistry((/** @type {number} */ handle) => this.#released.push(handle));
  /** @type {WeakMap<object, number>} The handles of the entries of sliding windows. */
  #entries = new WeakMap();
  #lastEntry = 0;

  /**
   * @param {Application} app
   * @param {Sources} sources
   */
  constructor(app, sources) {
    this.app = app;
    this.sources = sources;
    app.spawn(() => this.open());
    app.onClose(() => this.#close());
  }

  /** @returns {Waiting} */
  *open() {
    yield* this.app.complete((this.#opened ??= this.#start()));
    this.isOpen = true;
  }

  async #start() {
    const { members, app, sources } = this;
    const places = new Map(members.filter(({ spec }) => spec.role !== "key").map((member) => [`${member.operator.channel.index} ${member.operator.logicalName}`, member]));
    const needed = members.some(({ spec, ported }) => !ported && !spec.library) || !members.some(({ ported }) => ported);
    for (const member of members) if (member.ported || !needed) member.runHere();
    for (const member of members) member.link((name) => places.get(`${member.operator.channel.index} ${name}`));
    if (!needed) return;
    this.child = new Child(app.host.environment);
    const directory = members.find(({ spec }) => spec.directory)?.spec.directory;
    const settings = { ...sources, root: fileURLToPath(sources.root), directory, trees: mixed.has(app.scheduler) };
    this.#settle(await this.child.request("open", settings, members.map((member) => member.describe())));
  }

  /** @param {any[]} reply To a request that only prints or fails. */
  #settle(reply) {
    for (let i = 0; i < reply.length; i += 2) this.members[reply[i]].unwrap(reply[i + 1]);
  }

  /**
   * @param {string} verb
   * @param {number} index Of the callable.
   * @param {unknown[]} args
   */
  async ask(verb, index, ...args) {
    this.members[index].calls++;
    const child = /** @type {Child} */ (this.child);
    this.app.stdout.flush();
    if (this.#released.length > 0) child.request("release", this.#released.splice(0)).catch(() => {});
    const reply = await child.request(verb, index, ...args);
    for (let i = 0; i < reply.length; i += 2) this.members[reply[i]].results.push(reply[i + 1]);
  }

  /**
   * Tells a callable's __exit__ of a result that does not fit the schema. It throws unless that skips the tuple.
   * @param {number} index
   * @param {Error} error
   */
  async refuse(index, error) {
    this.#settle(await /** @type {Child} */ (this.child).request("refuse", index, error.message));
  }

  /**
   * An entry of a sliding window as it is sent: its handle, and the first time its value.
   * @param {object} tuple
   * @param {PythonForm} form
   */
  entry(tuple, form) {
    if (this.#entries.has(tuple)) return [this.#entries.get(tuple)];
    this.#entries.set(tuple, --this.#lastEntry);
    this.#registry.register(tuple, this.#lastEntry);
    return [this.#lastEntry, form.send(tuple)];
  }

  /** @param {any} tuple */
  watch(tuple) {
    if (typeof tuple.__spl_po?.origin === "number") this.#registry.register(tuple.__spl_po, tuple.__spl_po.origin);
    return tuple;
  }

  async #close() {
    this.isClosing = true;
    if (!this.child || this.child.gone) return;
    try {
      this.app.stdout.flush();
      this.#settle(await this.child.request("close"));
    } finally {
      await this.child.end();
    }
  }
}

/** One instance of a callable. Its methods are those of Callable, but may wait. A result of undefined skips the tuple. */
export class Bridged {
  /** @type {Callable | undefined} */
  #here;
  /** @type {any[]} */
  results = [];
  #taken = 0;
  calls = 0;
  /** @type {Bridged | undefined} */
  #leader;
  /** @type {Bridged | undefined} The next on a path with no forks. */
  #after;
  /** @type {(object | string)[]} Tuples that are held back, and what was printed upstream between them. */
  #held = [];
  /** @type {unknown[]} The tuples as they were on arrival. */
  #unsent = [];
  /** @type {(tuple: any) => Waiting} */
  #process = function* () {};
  #draining = false;
  #broken = false;
  #rescues = false;
  /** @type {{} | undefined} */
  #restored;

  /**
   * @param {Bridge} bridge
   * @param {Operator} operator
   * @param {Spec & Wiring} spec
   */
  constructor(bridge, operator, spec) {
    this.bridge = bridge;
    this.app = bridge.app;
    this.operator = operator;
    this.spec = spec;
    this.ported = typeof spec.binding === "function";
    this.index = bridge.members.push(this) - 1;
    this.lock = this.app.lock();
    if (this.ported) mixed.add(this.app.scheduler);
  }

  runHere() {
    this.#here = new Callable(this.app, this.operator, this.spec);
    this.restore(this.#restored);
  }

  /** @param {(name: string) => Bridged | undefined} find */
  link(find) {
    const { follows, behind } = this.spec;
    const [leader, before] = [follows && find(follows[0]), behind && find(behind)];
    if (leader && !leader.#here && !this.#here) this.#leader = leader;
    if (before) before.#after = this;
  }

  describe() {
    if (this.#here) return null;
    const { original, role, input, output, parameters, consumers, follows, copies, catches, replace, slides, saved } = this.spec;
    const leader = this.#leader && [this.#leader.index, follows?.[1]];
    const takes = input && { style: input.style, names: input.names, many: input.item !== undefined };
    const memory = saved && { saved, state: this.#restored };
    return { ...original, ...memory, role, takes, gives: output?.style, parameters, consumers, leader, copies, catches, replace, slides, channel: this.operator.channel };
  }

  /** The nearest operator downstream that has tuples in hand, whose effects must come before any of ours. */
  #blocker() {
    let next = this.#after;
    while (next && next.#held.length === 0 && !next.#draining) next = next.#after;
    return next;
  }

  /** @param {string} bytes */
  #print(bytes) {
    const blocker = this.bridge.isClosing ? undefined : this.#blocker();
    if (blocker) blocker.#hold(bytes);
    else this.app.print(bytes);
  }

  /**
   * Runs a step of a ported function, and keeps what it prints in its place.
   * @template T
   * @param {() => T} action
   */
  #inOrder(action) {
    if (!this.#blocker()) return action();
    const { write } = process.stdout;
    process.stdout.write = (text) => (this.#print(typeof text === "string" ? encode(text) : fromBytes(text)), true);
    try {
      return action();
    } finally {
      process.stdout.write = write;
    }
  }

  /** @param {any} result An object is an envelope around a result. */
  unwrap(result) {
    if (typeof result !== "object" || result === null || Array.isArray(result)) return result;
    if (result.printed) this.#print(result.printed);
    if (result.error === undefined) return result.value;
    const error = new SplError(`${this.operator.name} failed in Python:\n${result.error.trimEnd()}`);
    throw result.fatal ? uncatchable(error) : error;
  }

  #take() {
    const result = this.results[this.#taken++];
    if (this.#taken === this.results.length) this.results.length = this.#taken = 0;
    return this.unwrap(result);
  }

  /** @param {any} sent */
  #receive(sent) {
    return this.bridge.watch(this.spec.output.receive(sent));
  }

  /** @param {any} argument A tuple, or a window of them. */
  #send(argument) {
    const { input, slides } = this.spec;
    if (!input.item) return input.send(argument);
    return argument.map((/** @type {object} */ tuple) => (slides ? this.bridge.entry(tuple, input) : input.send(tuple)));
  }

  /**
   * @param {unknown} error From storing a result.
   * @returns {Waiting}
   */
  *#refuse(error) {
    if (!(error instanceof SplError)) throw error;
    yield* this.app.complete(this.bridge.refuse(this.index, error));
  }

  /**
   * @param {any} tuple
   * @returns {Waiting<any>}
   */
  *call(tuple) {
    if (!this.bridge.isOpen) yield* this.bridge.open();
    const here = this.#here;
    const { role } = this.spec;
    try {
      if (here) return this.#inOrder(() => here.call(tuple));
      if (this.results.length === 0) yield* this.app.complete(this.bridge.ask("call", this.index, [this.#send(tuple)]));
      const result = this.#take();
      try {
        if (role === "flatMap") return result?.map((/** @type {unknown} */ sent) => this.#receive(sent)) ?? [];
        return role === "map" && result !== undefined && result !== null ? this.#receive(result) : result;
      } catch (error) {
        yield* this.#refuse(error);
        return role === "flatMap" ? [] : undefined;
      }
    } catch (error) {
      return yield* this.#fail(error);
    }
  }

  /**
   * Lets the tuples that came before a failure have their effects first.
   * @param {unknown} error
   * @returns {Waiting<never>}
   */
  *#fail(error) {
    for (let next = this.#after; next; next = next.#after) yield* next.drain();
    throw error;
  }

  /** @returns {Waiting} */
  *punctuate() {
    if (!this.bridge.isOpen) yield* this.bridge.open();
    if (this.#here) return this.#here.punctuate();
    yield* this.app.complete(this.bridge.ask("punctuate", this.index));
    this.#take();
  }

  /** @returns {Waiting<object | undefined>} */
  *next() {
    if (!this.bridge.isOpen) yield* this.bridge.open();
    try {
      return yield* this.#produce();
    } catch (error) {
      return yield* this.#fail(error);
    }
  }

  /** @returns {Waiting<object | undefined>} */
  *#produce() {
    if (this.#here) {
      const steps = this.#here.next();
      let step = this.#inOrder(() => steps.next());
      while (!step.done) {
        const outcome = yield step.value;
        step = this.#inOrder(() => steps.next(outcome));
      }
      return step.value;
    }
    for (;;) {
      while (this.results.length === 0) {
        if (this.app.stopping) return undefined;
        // Shutdown does not wait for this, since a source may sleep for ever.
        yield this.bridge.ask("pull", this.index);
      }
      const result = this.#take();
      if (result === null) return undefined;
      try {
        if (result !== undefined) return this.#receive(result);
      } catch (error) {
        yield* this.#refuse(error);
      }
    }
  }

  /**
   * Has the operator process a tuple, now or in a batch.
   * @param {object} tuple
   * @param {(tuple: any) => Waiting} process
   * @returns {Waiting}
   */
  *offer(tuple, process) {
    if (!this.bridge.isOpen) yield* this.bridge.open();
    if (this.#here || this.#leader) return yield* process(tuple);
    this.#process = process;
    this.#unsent.push(this.spec.input.send(tuple));
    this.#hold(tuple);
    if (this.#held.length >= BATCH_SIZE) yield* this.drain();
  }

  /** @param {object | string} item It stays no longer than until the sender next gives way. */
  #hold(item) {
    if (this.#held.push(item) > 1 || this.app.closed) return;
    this.app.spawnWorker(() => this.drain());
    if (!this.#rescues) this.app.onClose(() => this.#rescue());
    this.#rescues = true;
  }

  /**
   * Processes the tuples that are held back.
   * @returns {Waiting}
   */
  *drain() {
    yield* this.lock.acquire();
    try {
      yield* this.#release();
    } finally {
      this.lock.release();
    }
  }

  /** @returns {Waiting} */
  *#release() {
    if (this.#broken || this.#held.length === 0) return;
    const [held, unsent] = [this.#held.splice(0), this.#unsent.splice(0)];
    this.#draining = true;
    try {
      yield* this.app.complete(this.bridge.ask("call", this.index, unsent));
      for (const item of held) {
        if (typeof item === "string") this.#print(item);
        else yield* this.#process(item);
      }
    } catch (error) {
      this.#broken = true;
      throw error;
    }
    this.#draining = false;
  }

  /** Processes what is held back after an SPL operator upstream has failed. The scheduler has stopped by then. */
  async #rescue() {
    for (let each = /** @type {Bridged | undefined} */ (this); each && !each.#broken; each = each.#after) {
      if (each.#draining) return;
      const steps = each.#release();
      for (let step = steps.next(); !step.done; step = steps.next(step.value instanceof Errand ? await step.value.promise : undefined)) {
        if (step.value !== undefined && !(step.value instanceof Errand || step.value instanceof Alarm)) return;
      }
    }
  }

  /** Only a ported callable has state on this side of the bridge. PythonState saves that of another. */
  save() {
    return this.#here?.save() ?? this.#restored;
  }

  /** @param {{} | undefined} saved */
  restore(saved) {
    this.#restored = saved;
    if (saved) this.#here?.restore(saved);
  }
}
