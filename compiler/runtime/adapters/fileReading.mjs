// The files of a FileSource, one at a time.
import { absolute, attempt, directory, errnoOf, move, native } from "../builtins/paths.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Application, ByteSource } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */

const { statSync, unlinkSync } = process.getBuiltinModule("node:fs");

/** How often a hot file is looked at, in seconds. */
const HOT_PERIOD = 0.2;

export class InputFile {
  /** Absolute, as an rstring. */
  path = "";
  name = "";
  /** Why the file could not be opened, or 0. */
  errno = 0;
  broken = false;
  /** @type {ByteSource | undefined} */
  #source;
  #buffer = new Uint8Array(0);
  #length = 0;
  /** @type {unknown} */
  #refusal;

  /**
   * @param {Application} app
   * @param {{ hot?: boolean, moveTo?: string }} options A hot file ends only when it is truncated.
   */
  constructor(app, { hot = false, moveTo } = {}) {
    this.app = app;
    this.hot = hot;
    this.moveTo = moveTo === undefined ? undefined : directory(app.host, moveTo);
    app.onClose(() => this.close());
  }

  /** @param {string} name */
  open(name) {
    this.close();
    // The file may be one that a sink of this application has written.
    this.app.flush();
    this.path = absolute(this.app.host, name);
    this.name = decode(this.path);
    this.#length = this.errno = 0;
    this.broken = false;
    this.#source = this.app.host.openInput(name);
  }

  /** @param {string} name */
  tryOpen(name) {
    try {
      this.open(name);
    } catch (error) {
      this.errno = errnoOf(error);
      if (this.errno === 0) throw error;
      this.#refusal = error;
    }
    return this.errno === 0;
  }

  /** Raises the error that tryOpen met, or only logs it. */
  fail(ignored = false) {
    if (!ignored) throw this.#refusal;
    this.app.host.log(`warning: ${/** @type {Error} */ (this.#refusal).message}`);
  }

  /**
   * @param {number} wanted
   * @returns {Waiting<Uint8Array | undefined>}
   */
  *next(wanted) {
    if (this.#buffer.length < wanted) this.#buffer = new Uint8Array(wanted);
    while (this.#source) {
      const pending = this.#source.read(this.#buffer.subarray(0, wanted), 0);
      const count = typeof pending === "number" ? pending : yield pending;
      this.#length += count;
      if (count > 0) return this.#buffer.subarray(0, count);
      if (!this.hot || this.app.stopping || this.#isTruncated()) break;
      yield* this.app.sleep(HOT_PERIOD);
    }
    this.broken = this.hot;
    return undefined;
  }

  get isRegular() {
    return this.#source?.seek !== undefined;
  }

  /** @param {number} position */
  skip(position) {
    this.#source?.seek?.(position);
    return (this.#length = position);
  }

  #isTruncated() {
    const status = statSync(native(this.path), { throwIfNoEntry: false });
    return status !== undefined && status.isFile() && status.size < this.#length;
  }

  close() {
    this.#source?.close();
    this.#source = undefined;
  }

  /** A file that a restart would read again stays until there is a checkpoint. */
  dispose() {
    const { host, recovery } = this.app;
    if (!recovery) return dispose(host, this.path, this.moveTo);
    recovery.files.disposeLater(this.path, this.moveTo);
    recovery.due = true;
  }
}

/**
 * Moves or deletes a file that has been read. As on IBM Streams, a failure is only logged.
 * @param {Application["host"]} host
 * @param {string} path
 * @param {string} [moveTo]
 */
export function dispose(host, path, moveTo) {
  try {
    if (moveTo === undefined) attempt("delete", path, unlinkSync);
    else move(path, moveTo);
  } catch (error) {
    host.log(`warning: ${/** @type {Error} */ (error).message}`);
  }
}
