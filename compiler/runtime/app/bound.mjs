// Runs the JavaScript that users write for operators and native functions that have no conversion.
import { requireObject } from "../values/edge.mjs";
import { SplError } from "./errors.mjs";
import { Signal } from "./scheduler.mjs";

/** @import { Application, Operator } from "./running.mjs" */
/** @import { Waiting } from "./scheduler.mjs" */
/** @typedef {{ name: string, attributes: Record<string, string> }} Port */
/** @typedef {Port & { build: (given: object) => object }} OutputPort */
/** @typedef {{ port: number, tuple?: object }} Item One without a tuple is a window marker. */

/** How many tuples may wait for delivery before submit gives a promise to await. */
const OUTBOX_SIZE = 1024;
const HANDLERS = ["run", "onTuple", "onPunct", "finish", "close", "save", "restore", "drain", "functions"];

/**
 * The names of the bindings that a module does not export.
 * @param {Record<string, unknown>} bindings
 * @param {Record<string, string>} wanted Names by export.
 */
export function missing(bindings, wanted) {
  return Object.keys(wanted).filter((name) => typeof bindings[name] !== "function").map((name) => wanted[name]);
}

/**
 * Makes an error of the user's code one of the application's, which says where in that code it arose.
 * @param {string} name
 * @param {unknown} error
 */
export function failure(name, error) {
  const text = error instanceof SplError ? error.message : String(error);
  const runtime = new URL("..", import.meta.url).href;
  const frame = (error instanceof Error ? (error.stack ?? "") : "").split("\n").find((line) => /^\s+at /.test(line) && !line.includes(runtime));
  return new SplError(`the binding of ${name} failed: ${text}${frame && !(error instanceof SplError) ? `\n  ${frame.trim()}` : ""}`, { cause: error });
}

/**
 * Calls the binding of a native function.
 * @param {string} name
 * @param {(...args: any[]) => any} binding
 * @param {unknown[]} args
 */
export function call(name, binding, args) {
  try {
    const result = binding(...args);
    if (result instanceof Promise) throw new SplError("a function cannot be async");
    return result;
  } catch (error) {
    throw failure(name, error);
  }
}

/** One instance of a bound operator. What it submits waits in an outbox until generated code takes it. */
export class Binding {
  /** @type {Record<string, any>} */
  #handlers = {};
  /** @type {Item[]} */
  #outbox = [];
  #taken = 0;
  /** Whether a handler is running, or the promise that it gave is pending. */
  #busy = false;
  /** @type {{ error: unknown } | undefined} */
  #failed;
  /** Whether `run` or `finish` has been called, and whether it has ended, and the outputs with it. */
  #isEnding = false;
  #hasEnded = false;
  #warnedOfEnd = false;
  #rouse = () => {};
  #isMade = false;
  #restore = () => {};
  /** @type {(() => void)[]} */
  #blocked = [];
  /** Told of what is submitted between calls, from a timer or a socket of the binding's own. */
  unprompted = new Signal();

  /**
   * @param {Application} app
   * @param {(context: object) => any} create
   * @param {Operator} operator
   * @param {{ params: object, inputs: Port[], outputs: OutputPort[], saving?: "required" | "wanted" }} invocation
   */
  constructor(app, create, operator, { params, inputs, outputs, saving }) {
    this.app = app;
    this.isSource = inputs.length === 0;
    this.name = operator.name;
    this.outputs = outputs;
    const ending = new AbortController();
    app.onClose(async () => {
      ending.abort();
      try {
        app.stdout.flush();
      } finally {
        await this.#handlers.close?.();
      }
    });
    const context = {
      name: operator.name,
      channel: operator.channel.index,
      channels: operator.channel.count,
      params,
      inputs,
      outputs: outputs.map(({ name, attributes }) => ({ name, attributes })),
      signal: ending.signal,
      submit: (/** @type {any} */ tuple, port = 0) => this.#submit(tuple, port),
      punctuate: (port = 0) => this.#post({ port: outputs.indexOf(this.#output(port)) }),
      shutdown: () => app.stop(),
    };
    this.#start(() => create(context), (handlers) => {
      this.#adopt(handlers, this.isSource ? "run" : "onTuple");
      if (!this.isSource && handlers.run) app.host.log(`warning: the binding of ${this.name} has inputs, so its method run is not called`);
      if (saving && !(handlers.save && handlers.restore)) {
        if (saving === "required") throw new SplError("in a consistent region it needs the methods save and restore");
        app.host.log(`warning: the binding of ${this.name} lacks the methods save and restore, so a crash loses its state`);
      }
      this.#restore();
      this.#isMade = true;
    });
  }

  /**
   * @param {any} handlers
   * @param {string} required
   */
  #adopt(handlers, required) {
    if (typeof handlers?.[required] !== "function") throw new SplError(`it must return an object with the method ${required}`);
    const unknown = Object.keys(handlers).find((key) => typeof handlers[key] === "function" && /^on[A-Z]/.test(key) && !HANDLERS.includes(key));
    if (unknown) throw new SplError(`${unknown} is never called; the methods are ${HANDLERS.join(", ")}`);
    this.#handlers = handlers;
  }

  /** @param {number} port */
  #output(port) {
    if (!Number.isInteger(port) || !this.outputs[port]) throw new SplError(`there is no output port ${port}`);
    return this.outputs[port];
  }

  /**
   * @param {object} given
   * @param {number} port
   */
  #build(given, port) {
    const { name, attributes, build } = this.#output(port);
    requireObject(given, "what is submitted");
    for (const key in given) {
      if (!Object.hasOwn(attributes, key)) throw new SplError(`${name} has no attribute ${key}; it has ${Object.keys(attributes).join(", ")}`);
    }
    return build(given);
  }

  /**
   * @param {object} given
   * @param {number} port
   */
  #submit(given, port) {
    let tuple;
    try {
      tuple = this.#build(given, port);
    } catch (error) {
      if (this.#busy && !this.isSource) throw error;
      // The caller may be a timer or a socket, where an error would end the process with its files unclosed.
      this.#failed ??= { error };
      this.#announce();
    }
    return this.#post({ port, tuple });
  }

  #announce() {
    if (this.#busy) this.#rouse();
    else this.unprompted.notify();
  }

  /** @param {Item} item */
  #post(item) {
    if (this.#hasEnded && !this.#warnedOfEnd) {
      this.#warnedOfEnd = true;
      this.app.host.log(`warning: the outputs of ${this.name} have ended, so what its binding submits is dropped; a promise from ${this.isSource ? "run" : "finish"} keeps them open`);
    }
    // A loop that goes on submitting must not keep the host from its turn.
    if (this.#hasEnded || this.#failed) return this.app.host.clock.turn();
    this.#outbox.push(item);
    this.#announce();
    return this.#outbox.length < OUTBOX_SIZE ? undefined : new Promise((resume) => this.#blocked.push(() => resume(undefined)));
  }

  /**
   * @param {() => any} action
   * @param {(result: any) => void} [use]
   */
  #start(action, use) {
    // The user's code may print for itself, so what the application has printed goes out first.
    this.app.stdout.flush();
    this.#busy = true;
    try {
      const result = action();
      if (typeof result?.then === "function") return void this.#follow(result, use);
      use?.(result);
    } catch (error) {
      this.#failed ??= { error };
    }
    this.#busy = false;
  }

  /**
   * @param {Promise<any>} promise
   * @param {(result: any) => void} [use]
   */
  async #follow(promise, use) {
    try {
      const result = await promise;
      use?.(result);
    } catch (error) {
      this.#failed = { error };
    }
    this.#busy = false;
    this.#rouse();
  }

  /**
   * Calls a handler, if the binding has it. Take what it submits before calling another.
   * @param {string} handler
   * @param {unknown} [item]
   * @param {number} [port]
   */
  call(handler, item, port) {
    this.#isEnding ||= handler === "run" || handler === "finish";
    if (this.#handlers[handler]) this.#start(() => this.#handlers[handler](item, port));
  }

  /**
   * Takes the next item, or gives undefined once the handler has ended and there is none.
   * @returns {Waiting<Item | undefined>}
   */
  *next() {
    while (this.#taken === this.#outbox.length) {
      this.#outbox.length = this.#taken = 0;
      if (this.#blocked.length > 0) for (const resume of this.#blocked.splice(0)) resume();
      if (this.#failed) {
        const { error } = this.#failed;
        this.#failed = undefined;
        throw failure(this.name, error);
      }
      if (!this.#busy) return void (this.#hasEnded = this.#isEnding);
      yield new Promise((resume) => (this.#rouse = () => resume(undefined)));
    }
    return this.#outbox[this.#taken++];
  }

  /**
   * Calls one of the operator's own functions, from an output clause or a parameter.
   * @param {string} name
   * @param {unknown[]} args
   */
  evaluate(name, args) {
    const { functions = {} } = this.#handlers;
    if (!Object.hasOwn(functions, name)) throw new SplError(`the application calls ${name}, which is not among its functions`);
    return functions[name](...args);
  }

  /**
   * For a checkpoint: the binding's own state, and what it has submitted that has not gone on yet.
   * @returns {{ state: unknown, outbox: Item[] }}
   */
  save() {
    return { state: call(this.name, () => this.#handlers.save?.(), []), outbox: this.#outbox.slice(this.#taken) };
  }

  /** @param {ReturnType<Binding["save"]>} saved */
  restore({ state, outbox }) {
    this.#outbox = outbox;
    this.#restore = () => this.#handlers.restore?.(state);
    if (this.#isMade) call(this.name, this.#restore, []);
  }

  drain() {
    return this.#isMade && call(this.name, () => this.#handlers.drain?.() ?? true, []);
  }
}
