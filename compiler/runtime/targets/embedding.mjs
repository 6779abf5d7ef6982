// An application as a library: instances whose ports take and give ordinary values. It needs nothing of Node.
import { SplError } from "../app/errors.mjs";
import { describe, locator } from "../app/places.mjs";
import { createClock, createHost, lineSink, readFile } from "./portableHost.mjs";
import { Port } from "./ports.mjs";
import { Application, submissionNames } from "../app/running.mjs";

/** @import { Whereabouts } from "../app/places.mjs" */
/** @import { Definition, Io, Launch } from "../app/running.mjs" */
/** @typedef {(value: unknown, name: string) => object} Check */
/**
 * What a generated module says of itself.
 * @typedef {object} Library
 * @property {string} url
 * @property {Definition} application
 * @property {Record<string, Check>} inputs
 * @property {string[]} outputs
 * @property {(url: string, definition: Definition, dataDirectory?: string) => Io & { dataDirectory: string }} [host] For one that opens files.
 */
/**
 * @typedef {object} Options
 * @property {Record<string, unknown>} [values]
 * @property {string} [dataDirectory]
 * @property {(line: string) => void} [print]
 * @property {(message: string) => void} [log]
 * @property {Launch["logLevel"]} [logLevel]
 * @property {Launch["traceLevel"]} [traceLevel]
 * @property {AbortSignal} [signal]
 */
/** @typedef {Iterable<unknown> | AsyncIterable<unknown>} Source */

const OPTIONS = ["values", "dataDirectory", "print", "log", "logLevel", "traceLevel", "signal"];
const MARKER = "WindowMarker";

/** One running copy of an application. */
export class Instance {
  #app;
  /** @type {Map<string, Port>} */
  #ports = new Map();
  /** @type {Record<string, Input>} */
  inputs;
  /** @type {Record<string, Output>} */
  outputs;

  /**
   * @param {Library} library
   * @param {Options} options
   */
  constructor({ url, application, inputs, outputs, host }, options = {}) {
    const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
    if (unknown) throw new TypeError(`there is no option ${unknown}; the options are ${OPTIONS.join(", ")}`);
    const { dataDirectory, print, logLevel = "warn", traceLevel = "error" } = options;
    const io = host?.(url, application, dataDirectory) ?? { ...createHost(), dataDirectory: dataDirectory ?? globalThis.process?.cwd() ?? "/" };
    const stdout = print ? lineSink(print) : io.stdout;
    const surroundings = {
      ...io,
      stdout,
      /** @type {Io["openOutput"]} */
      openOutput: (name, append) => (name === "/dev/stdout" ? stdout : io.openOutput(name, append)),
      log: options.log ?? io.log,
      values: textsOf(options.values ?? {}, application),
      logLevel,
      traceLevel,
      clock: createClock(),
      environment: globalThis.process?.env ?? {},
      ports: this.#ports,
    };
    this.#app = new Application(application, surroundings);
    const open = (/** @type {string} */ name) => /** @type {Port} */ (this.#ports.set(name, new Port()).get(name));
    this.inputs = Object.fromEntries(Object.entries(inputs).map(([name, check]) => [name, new Input(this, name, open(name), check)]));
    this.outputs = Object.fromEntries(outputs.map((name) => [name, new Output(this, name, open(name))]));
    /** Settles when the application has ended. */
    this.done = this.#run(url, options.signal);
    // The ports report a failure too, so a caller need not also wait for this.
    this.done.catch(() => {});
  }

  /**
   * @param {string} url
   * @param {AbortSignal} [signal]
   */
  async #run(url, signal) {
    try {
      // No callback of the caller's runs before the caller has the instance.
      await undefined;
      signal?.throwIfAborted();
      signal?.addEventListener("abort", this.stop);
      await this.#app.run();
    } catch (error) {
      throw await located(error, url);
    } finally {
      signal?.removeEventListener("abort", this.stop);
      this.#app.host.stdout.close();
      for (const port of this.#ports.values()) port.unblock();
      for (const port of this.#ports.values()) port.end();
    }
    signal?.throwIfAborted();
  }

  get ended() {
    return this.#app.stopping || this.#app.closed;
  }

  stop = () => {
    this.#app.stop();
    for (const port of this.#ports.values()) port.unblock();
  };
}

/**
 * @param {Record<string, unknown>} values
 * @param {Definition} definition
 */
function textsOf(values, { name: application, submissions = [] }) {
  const known = submissions.flatMap(({ composite, name }) => submissionNames(composite, name));
  return new Map(Object.entries(values).filter(([, value]) => value !== undefined).map(([name, value]) => {
    if (!known.includes(name)) throw new TypeError(`${application} has no submission-time value named "${name}"`);
    const parts = Array.isArray(value) ? value : [value];
    if (!parts.every((part) => /^(string|number|bigint|boolean)$/.test(typeof part))) throw new TypeError(`${name} must be a string, a number, a boolean or an array of them`);
    if (parts === value && parts.some((part) => String(part).includes(","))) throw new TypeError(`an element of ${name} has a comma, which would divide it`);
    return [name, parts.join(",")];
  }));
}

/**
 * Adds the places in the SPL to an error, if the module's source map lies beside it.
 * @param {unknown} error
 * @param {string} url
 */
async function located(error, url) {
  if (!(error instanceof SplError)) return error;
  /** @type {Whereabouts} */
  let where;
  try {
    const file = new URL(url);
    file.pathname += ".map";
    const bytes = file.protocol === "file:" ? readFile(file) : await (await fetch(file)).arrayBuffer();
    where = locator(JSON.parse(new TextDecoder().decode(bytes)), url)(error.stack ?? "");
  } catch {
    return error;
  }
  const message = [error.message, ...describe(where)].join("\n");
  return Object.assign(error, { stack: error.stack?.replace(error.message, () => message), message, place: where.places[0], operator: where.operator?.name });
}

class Input {
  #instance;
  #name;
  #port;
  #check;

  /**
   * @param {Instance} instance
   * @param {string} name
   * @param {Port} port
   * @param {Check} check
   */
  constructor(instance, name, port, check) {
    this.#instance = instance;
    this.#name = name;
    this.#port = port;
    this.#check = check;
  }

  /**
   * Throws at once for a value that does not fit. Gives a promise only when the caller should wait.
   * @param {unknown} item
   */
  push(item) {
    if (this.#instance.ended) return this.#instance.done.then(() => this.#refuse());
    if (this.#port.ended) this.#refuse();
    this.#port.put(item === MARKER ? item : this.#check(item, `a tuple for ${this.#name}`));
    return this.#port.full ? this.#port.room() : undefined;
  }

  #refuse() {
    throw new Error(`${this.#name} has ended, and takes no more`);
  }

  punctuate() {
    return this.push(MARKER);
  }

  end() {
    this.#port.end();
  }

  /** @param {Source} source */
  from = async (source) => {
    const instance = this.#instance;
    try {
      for await (const item of source) {
        if (instance.ended) break;
        const room = this.push(item);
        if (room) await room;
      }
    } catch (error) {
      this.#port.broken = true;
      this.end();
      throw error;
    }
    this.end();
    if (instance.ended || Object.keys(instance.inputs).length + Object.keys(instance.outputs).length === 1) await instance.done;
  };
}

class Output {
  #instance;
  #name;
  #port;
  #claimed = false;
  /** Whether the caller may still want its tuples. */
  wanted = true;

  /**
   * @param {Instance} instance
   * @param {string} name
   * @param {Port} port
   */
  constructor(instance, name, port) {
    this.#instance = instance;
    this.#name = name;
    this.#port = port;
  }

  [Symbol.asyncIterator]() {
    return this.#read(false);
  }

  withMarkers() {
    return this.#read(true);
  }

  discard() {
    this.#claim();
    void this.#drop();
  }

  #claim() {
    if (this.#claimed) throw new Error(`${this.#name} can be read only once`);
    this.#claimed = true;
  }

  async #drop() {
    this.wanted = false;
    while (await this.#port.arrival()) this.#port.takeAll();
  }

  /** @param {boolean} markers */
  async *#read(markers) {
    this.#claim();
    let whole = false;
    try {
      while (await this.#port.arrival()) {
        for (const item of this.#port.takeAll()) if (markers || item !== MARKER) yield item;
      }
      whole = true;
      this.wanted = false;
      // Other outputs may be read only after this one, so its end does not wait for theirs.
      if (this.#instance.ended) await this.#instance.done;
    } finally {
      if (!whole) {
        void this.#drop();
        if (!Object.values(this.#instance.outputs).some((output) => output.wanted)) this.#instance.stop();
      }
    }
  }
}

/**
 * A stage for stream.pipeline, which runs an instance of its own each time that it is called.
 * @param {Library} library With one input and one output.
 * @param {Options} [options]
 */
export function transform(library, options = {}) {
  return async function* (/** @type {Source} */ source, /** @type {{ signal?: AbortSignal }} */ { signal } = {}) {
    const instance = new Instance(library, options);
    const [[input], [output]] = [Object.values(instance.inputs), Object.values(instance.outputs)];
    /** @type {unknown[]} */
    const failures = [];
    // The source may be silent for ever, so nothing waits for it.
    input.from(source).catch((error) => failures.push(error));
    signal?.addEventListener("abort", instance.stop);
    try {
      yield* output;
      await instance.done;
    } finally {
      signal?.removeEventListener("abort", instance.stop);
      instance.stop();
      await instance.done.catch(() => {});
    }
    signal?.throwIfAborted();
    if (failures.length > 0) throw failures[0];
  };
}
