// The files of a FileSink that closes, moves or filters them.
import { absolute, directory, move } from "../builtins/paths.mjs";
import { NOWHERE, Output } from "../formats/writing.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */
/**
 * @typedef {object} Options
 * @property {boolean} [append]
 * @property {string} [moveTo]
 * @property {(sink: ByteSink) => ByteSink} [filter]
 * @property {"ignore" | "log"} [onFailure] By default a failed write ends the application.
 */

/** IBM's runtime judges a file's size by what has left a buffer of this many bytes. */
const IBM_BUFFER = 4096;

export class OutputFile extends Output {
  /** The name that the file was opened by, or undefined while there is none. @type {string | undefined} */
  name;
  /** How many bytes have reached the file, and the position of the last flush that the program asked for. */
  #stored = 0;
  #settled = 0;
  #failed = false;

  /**
   * @param {Application} app
   * @param {Options} options
   */
  constructor(app, options = {}) {
    super(NOWHERE);
    this.app = app;
    this.options = options;
    this.moveTo = options.moveTo === undefined ? undefined : directory(app.host, options.moveTo);
    app.keepFlushed(this);
    // A file that the next run will go on with is not handed over.
    app.onClose(() => this.release(!app.recovery?.willResume));
  }

  get isOpen() {
    return this.name !== undefined;
  }

  /** @param {string} name */
  open(name, append = this.options.append ?? false) {
    const { app, options } = this;
    const file = app.host.openOutput(name, append);
    const shared = file === app.host.stdout;
    /** @type {ByteSink} */
    const sink = {
      write: (bytes, length) => {
        if (shared) app.stdout.flush();
        this.#guard(() => file.write(bytes, length));
        this.#stored += length;
      },
      close: () => this.#guard(() => file.close()),
    };
    this.name = name;
    this.flushed = this.#stored = this.#settled = 0;
    this.#failed = false;
    this.sink = options.filter?.(sink) ?? sink;
  }

  /** @param {() => void} action */
  #guard(action) {
    const { onFailure } = this.options;
    try {
      action();
    } catch (error) {
      if (onFailure === undefined) throw error;
      if (onFailure === "log" && !this.#failed) this.app.host.log(`warning: ${/** @type {Error} */ (error).message}`);
      this.#failed = true;
    }
  }

  /** A flush that the program asks for, and that so counts towards `size`. */
  settle() {
    this.flush();
    this.#settled = this.flushed;
  }

  /** The size that bytesPerFile is compared with. It does not depend on when the application pauses. */
  get size() {
    if (this.options.filter) return this.#stored;
    return this.#settled + Math.max(Math.ceil((this.position - this.#settled) / IBM_BUFFER) - 1, 0) * IBM_BUFFER;
  }

  /** Closes the file, moves it if asked to, and returns its path. */
  release(moves = true) {
    if (this.name === undefined) return "";
    const path = absolute(this.app.host, this.name);
    this.name = undefined;
    try {
      this.close();
    } finally {
      this.sink = NOWHERE;
    }
    return this.moveTo === undefined || !moves ? path : (this.app.recovery?.files.move(path, this.moveTo) ?? move(path, this.moveTo));
  }

  save() {
    return { name: this.name, counts: [this.flushed, this.#stored, this.#settled], filter: this.sink.save?.() };
  }

  /** @param {ReturnType<OutputFile["save"]>} saved */
  restore({ name, counts, filter }) {
    if (name === undefined) return;
    this.open(name, true);
    [this.flushed, this.#stored, this.#settled] = counts;
    this.sink.restore?.(filter);
  }
}
