// Calls the JavaScript that stands for the callable of a topology operator: the user's port, or the library's own.
import { failure } from "../app/bound.mjs";
import { SplError } from "../app/errors.mjs";

/** @import { Application, Operator } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/**
 * How the tuples of a stream carry the values that callables take and give.
 * @typedef {object} Form
 * @property {(tuple: any) => any} read
 * @property {(value: any) => object} write
 */
/**
 * What is made of a callable's result. `map` gives a tuple or null, `flatMap` an array of tuples, `filter` and
 * `punctuate` a boolean, `split` and `hash` an integer, `key` a string, and `forEach` nothing.
 * @typedef {"source" | "map" | "flatMap" | "filter" | "punctuate" | "split" | "hash" | "key" | "forEach"} Role
 */
/**
 * @typedef {object} Spec
 * @property {Role} role
 * @property {Language} language
 * @property {Form} input
 * @property {Form} output
 * @property {any} [binding] The user's function.
 * @property {(app: Application) => any} [library] Makes the library's function.
 * @property {(inner: any) => any} [wrapper] What the library puts around the user's function.
 * @property {Record<string, string>} [parameters] The submission parameters.
 * @property {boolean} [punctuated] Whether it is told of window markers.
 */
/** @typedef {{ hash: (value: any) => number, key: (value: any) => string }} Language */

/** @typedef {ReturnType<typeof hold>} Held */

/**
 * A value of the original language in a blob attribute. To an SPL operator that prints it, it is an empty blob.
 * @param {unknown} value
 * @param {any} [tree] Its form as a Python value, if that is where it came from.
 * @param {any} [origin] What Python makes it from again.
 */
export function hold(value, tree, origin) {
  return { value, tree, origin, length: 0 };
}

/**
 * The form of a window's contents.
 * @template {Form} F
 * @param {F} item
 */
export function listOf(item) {
  return { ...item, item, read: (/** @type {object[]} */ tuples) => tuples.map(item.read) };
}

/**
 * @param {any} result
 * @param {string} wanted
 * @returns {never}
 */
function refuse(result, wanted) {
  throw new SplError(`it must return ${wanted}, not ${typeof result === "object" && result !== null ? "this object" : String(result)}`);
}

/** @type {Record<string, (spec: Spec) => (result: any) => any>} */
const RESULTS = {
  map: ({ output }) => (result) => (result === undefined || result === null ? null : output.write(result)),
  flatMap: ({ output }) => (result) => {
    if (result === undefined || result === null) return [];
    if (!result[Symbol.iterator]) refuse(result, "something iterable");
    const tuples = [];
    for (const item of result) if (item !== undefined && item !== null) tuples.push(output.write(item));
    return tuples;
  },
  filter: () => Boolean,
  punctuate: () => Boolean,
  split: () => (result) => (typeof result !== "string" && result !== null && Number.isInteger(Number(result)) ? Number(result) : refuse(result, "an integer")),
  hash: ({ language }) => language.hash,
  key: ({ language }) => language.key,
  forEach: () => () => null,
  source: () => (result) => result?.[Symbol.asyncIterator]?.() ?? result?.[Symbol.iterator]?.() ?? refuse(result, "something iterable"),
};

export class Callable {
  /** @type {any} */
  #iterator;

  /**
   * @param {Application} app
   * @param {Operator} operator
   * @param {Spec} spec
   */
  constructor(app, operator, spec) {
    const { binding, library, wrapper = (inner) => inner, parameters = {} } = spec;
    this.app = app;
    this.name = operator.name;
    this.spec = spec;
    this.function = wrapper(library ? library(app) : binding);
    this.finish = RESULTS[spec.role](spec);
    this.context = { state: {}, parameters, name: operator.name, channel: operator.channel.index, channels: operator.channel.count };
    if (spec.punctuated && binding && !binding.onPunct) throw failure(this.name, new SplError("it needs an onPunct, as the original has on_punct"));
    if (binding?.close) app.onClose(() => this.#run(() => binding.close(this.context)));
  }

  /**
   * The user's code may print for itself, so what the application has printed goes out first.
   * @param {() => any} action
   */
  #run(action) {
    if (this.spec.binding) this.app.stdout.flush();
    try {
      return action();
    } catch (error) {
      throw this.spec.binding ? failure(this.name, error) : error;
    }
  }

  /** @param {any} result */
  #settle(result) {
    if (result instanceof Promise) throw new SplError("it cannot be async");
    return this.finish(result);
  }

  /** @param {any} tuple */
  call(tuple) {
    return this.#run(() => this.#settle(this.function(this.spec.input.read(tuple), this.context)));
  }

  /**
   * @param {object} tuple
   * @param {unknown[]} window
   */
  join(tuple, window) {
    return this.#run(() => this.#settle(this.function(this.spec.input.read(tuple), window, this.context)));
  }

  punctuate() {
    this.#run(() => this.spec.binding?.onPunct(this.context));
  }

  /**
   * Gives a source's next tuple, or undefined at its end. A call after that starts it again.
   * @returns {Waiting<object | undefined>}
   */
  *next() {
    while (!this.app.stopping) {
      let step = this.#run(() => (this.#iterator ??= this.#settle(this.function(this.context))).next());
      if (step instanceof Promise) step = yield step.catch((error) => Promise.reject(failure(this.name, error)));
      if (step.done) break;
      if (step.value !== undefined && step.value !== null) return this.#run(() => this.spec.output.write(step.value));
      if (this.app.turnIsOver()) yield;
    }
    return (this.#iterator = undefined);
  }

  save() {
    return this.context.state;
  }

  /** @param {{}} saved */
  restore(saved) {
    this.context.state = saved;
  }
}
