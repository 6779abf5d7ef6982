// Cuts a stream of bytes into records, a window at a time, however the bytes arrive.
// A subclass for each format says where a window may end, and what surrounds a record.
import { SplError } from "../app/errors.mjs";
import { fromBytes, toBytes } from "../values/rstring.mjs";
import { Mismatch, Scanner } from "../values/scanning.mjs";

/** @import { Waiting } from "../app/scheduler.mjs" */
/**
 * A file, a connection, or a filter on one.
 * @typedef {object} Chunks
 * @property {string} name
 * @property {(wanted: number) => Waiting<Uint8Array | undefined>} next Gives undefined at the end. A chunk lasts until the next call.
 * @property {(position: number) => number} [skip] Goes to a position without reading, and gives it.
 * @property {boolean} [broken] The end came too early, so what precedes it is no record.
 */
/**
 * A place between records. A format may add what it knows of the records before.
 * @typedef {{ position: number, count: number, preceding: string, ahead: number } & Record<string, any>} Mark
 */
/** @typedef {{ host: { log: (message: string) => void } }} Logger */
/** @typedef {{ permissive?: boolean, delayed?: boolean }} ReaderOptions */

/** It converts many times faster than plain code, but a browser has none. */
const { Buffer } = globalThis;
const WINDOW = 1 << 16;
/** How many of the bytes before a mark go with it, to tell whether a file is still the same. */
const WITNESS = 256;
const MEBIBYTE = 1 << 20;

/** @param {Uint8Array} bytes */
export function latin1(bytes, length = bytes.length) {
  if (!Buffer) return fromBytes(bytes.subarray(0, length));
  return Buffer.from(bytes.buffer, bytes.byteOffset, length).toString("latin1");
}

export class Reader extends Scanner {
  name = "";
  /** The bytes, to be read four at a time. There is room for that up to the 0 at the end. */
  words = new DataView(this.bytes.buffer);
  /** How many records have been read, or rejected. */
  count = 0;
  /** The seconds that the last record asks to be delayed by. */
  delay = 0;
  /** The most bytes that a record may have. */
  limit = 64 * MEBIBYTE;
  /** How many bytes of the stream precede the window. */
  offset = 0;
  /** No more bytes will come. */
  exhausted = false;
  /** The buffer holds this many bytes: the window, and then the start of a record. */
  #filled = 0;
  /** The byte that the 0 at the end of the window replaces. */
  #covered = 0;
  /** The rest of the window is known to be less than a record. */
  #starved = false;
  /** After goTo, how many bytes beyond the mark had been read. @type {number | undefined} */
  #ahead;

  /**
   * @param {Logger} app
   * @param {ReaderOptions} options
   */
  constructor(app, { permissive = false, delayed = false } = {}) {
    super();
    this.app = app;
    this.permissive = permissive;
    this.delayed = delayed;
  }

  /** How many bytes of the stream have been used. Between records, reading can be resumed from here. */
  get position() {
    return this.offset + this.pos;
  }

  /**
   * Begins a new stream.
   * @param {string} name
   */
  start(name, count = 0) {
    this.name = name;
    this.count = count;
    this.text = "";
    this.offset = this.pos = this.end = this.#filled = this.#covered = this.bytes[0] = 0;
    this.exhausted = this.#starved = false;
    return this;
  }

  /** @returns {Mark} */
  mark() {
    const { position, count, pos } = this;
    return { position, count, preceding: this.text.slice(Math.max(pos - WITNESS, 0), pos), ahead: this.#ahead ?? this.#filled - pos };
  }

  /**
   * Goes on from a mark, in a stream that has just been started.
   * @param {Mark} mark
   * @param {string} rest The bytes after it, as far as they are at hand.
   */
  goTo({ position, count, ahead }, rest) {
    this.offset = position;
    this.count = count;
    this.#ahead = Math.max(ahead - rest.length, 0);
    this.push(rest);
  }

  /** For a checkpoint of a reader whose stream cannot be read again. */
  save() {
    const rest = this.bytes.slice(this.pos, this.#filled);
    if (this.end < this.#filled) rest[this.end - this.pos] = this.#covered;
    return { mark: this.mark(), rest: latin1(rest), exhausted: this.exhausted };
  }

  /** @param {ReturnType<Reader["save"]>} saved */
  restore({ mark, rest, exhausted }) {
    this.goTo(mark, rest);
    this.#ahead = undefined;
    if (exhausted) this.abandon();
  }

  /**
   * Takes the next chunk of a source, and reports whether there may be records to read.
   * @param {Chunks} source
   * @returns {Waiting<boolean>}
   */
  *fill(source) {
    if (this.exhausted) return false;
    // After goTo, chunks and turns fall as they would have, so that sources interleave in the same way.
    const ahead = this.#ahead;
    this.#ahead = undefined;
    if (this.#filled > 0 && ahead === undefined) yield;
    // Asking for as much as is left over keeps the rereading of a long record linear.
    const chunk = yield* source.next((ahead ?? 0) + Math.max(WINDOW, ahead ?? this.#filled - this.pos));
    if (chunk) this.push(chunk);
    else this.finish();
    return chunk !== undefined || !source.broken;
  }

  /** @param {Uint8Array | string} chunk Bytes, or a blob. */
  push(chunk) {
    if (this.exhausted) return;
    this.#slide();
    const from = this.#filled;
    if (from > this.limit) throw new SplError(`${this.place(0)}: a record is longer than the limit of ${this.limit / MEBIBYTE} MiB${this.adviceOnLength()}`);
    this.#filled += chunk.length;
    if (this.#filled + 4 > this.bytes.length) {
      const larger = new Uint8Array(2 * this.#filled);
      larger.set(this.bytes.subarray(0, from));
      this.bytes = larger;
      this.words = new DataView(larger.buffer);
    }
    this.bytes.set(typeof chunk === "string" ? (Buffer?.from(chunk, "latin1") ?? toBytes(chunk)) : chunk, from);
    this.#cut(this.boundary(from, this.#filled));
  }

  /** Ends the stream. What is left can then be read. */
  finish() {
    if (this.exhausted) return;
    this.#slide();
    this.exhausted = true;
    this.#starved = false;
    this.#cut(this.#filled);
  }

  /** Gives up the rest of the stream. */
  abandon() {
    this.exhausted = this.#starved = true;
  }

  #slide() {
    const { bytes, pos } = this;
    bytes[this.end] = this.#covered;
    if (pos === 0) return;
    this.leave();
    bytes.copyWithin(0, pos, this.#filled);
    this.text = this.text.slice(pos);
    this.offset += pos;
    this.#filled -= pos;
    this.end -= pos;
    this.pos = 0;
  }

  /** @param {number} end */
  #cut(end) {
    const grows = end > this.end;
    if (grows) {
      this.end = end;
      this.text = latin1(this.bytes, end);
      this.#starved = false;
    }
    this.#covered = this.bytes[this.end];
    this.bytes[this.end] = 0;
    if (grows) this.enter();
  }

  /**
   * Reads the next record, or gives undefined if the window does not hold all of one.
   * @template T
   * @param {(input: this) => T} read
   */
  next(read) {
    while (!this.#starved && this.seek()) {
      const start = this.pos;
      try {
        const record = this.record(read);
        this.count++;
        return record;
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        this.#reject(/** @type {any} */ (error), start);
      }
    }
    return undefined;
  }

  /**
   * @param {{ message: string, at: number }} mismatch
   * @param {number} start
   */
  #reject({ message, at }, start) {
    if (this.pos >= this.end && !this.exhausted) {
      this.pos = start;
      this.#starved = true;
      return;
    }
    const problem = `${this.place(at)}: ${this.describe(message, at, start)}`;
    if (!this.permissive) throw new SplError(problem);
    this.count++;
    this.app.host.log(`warning: skipped a bad record: ${problem}`);
    this.recover();
  }

  /**
   * Where the window may end, now that bytes have come from one place to another; 0 if nowhere new.
   * @param {number} _from
   * @param {number} to
   */
  boundary(_from, to) {
    return to;
  }

  /** Called when the window has grown. */
  enter() {}

  /** Called before the bytes up to `pos` are dropped. */
  leave() {}

  /** Moves to the next record, and reports whether one starts in the window. */
  seek() {
    return this.pos < this.end;
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   * @returns {T}
   */
  record(read) {
    return read(this);
  }

  /** Moves past a bad record. */
  recover() {
    this.abandon();
  }

  /** @param {number} at */
  place(at) {
    return `${this.name}: record ${this.count + 1}, byte ${this.offset + at}`;
  }

  /**
   * @param {string} expected
   * @param {number} _at
   * @param {number} _start
   */
  describe(expected, _at, _start) {
    return `expected ${expected}`;
  }

  adviceOnLength() {
    return "";
  }
}

/** The block format. Without a size, the whole stream is one block. */
export class BlockReader extends Reader {
  /**
   * @param {Logger} app
   * @param {{ size?: number }} options
   */
  constructor(app, { size = Infinity } = {}) {
    super(app);
    if (size < 1) throw new SplError("blockSize must be at least 1");
    this.size = size;
    this.limit = 256 * MEBIBYTE;
  }

  /**
   * @param {number} _from
   * @param {number} to
   */
  boundary(_from, to) {
    return to >= this.size ? to : 0;
  }

  seek() {
    return this.end - this.pos >= (this.exhausted ? 1 : this.size);
  }

  block() {
    const start = this.pos;
    this.pos = Math.min(start + this.size, this.end);
    return this.text.slice(start, this.pos);
  }

  /** A datagram in the line format. */
  line() {
    const block = this.block();
    let end = block.length;
    while (block[end - 1] === "\n" || block[end - 1] === "\r") end--;
    return block.slice(0, end);
  }

  adviceOnLength() {
    return "; read it in pieces with `blockSize`";
  }
}
