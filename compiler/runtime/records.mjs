// Reads the records of a file, a window of whole lines at a time.
import { SplError } from "./errors.mjs";
import { decode, quote } from "./rstring.mjs";
import { Mismatch, Scanner } from "./scanning.mjs";

/** @import { ByteSource } from "./running.mjs" */
/** @import { Waiting } from "./scheduler.mjs" */

const WINDOW = 1 << 16;
const [TAB, LF, CR, SPACE, QUOTE, HASH, APOSTROPHE] = Array.from("\t\n\r \"#'", (c) => c.charCodeAt(0));

export class Reader extends Scanner {
  /** How many records have been started. */
  count = 0;
  /** The position, among the attributes, of the csv field being read. */
  #field = 0;
  /** The buffer holds this many bytes: the window, and then the start of a line. */
  #filled = 0;
  /** The byte that the 0 at the end of the window replaces. */
  #covered = 0;
  #linesBefore = 0;
  #exhausted = false;

  /**
   * @param {ByteSource} source
   * @param {{ format: string, separator?: string, headerLines?: number | boolean, attributes?: string[] }} options
   */
  constructor(source, { format, separator = ",", headerLines = 0, attributes = [] }) {
    super();
    this.bytes = new Uint8Array(WINDOW + 1);
    this.source = source;
    this.format = format;
    this.separator = separator.charCodeAt(0);
    this.headerLines = Number(headerLines);
    this.attributes = attributes;
  }

  /**
   * Moves the window on, and reports whether there is anything in it.
   * @returns {Waiting<boolean>}
   */
  *fill() {
    if (this.#exhausted) return false;
    if (this.end > 0) yield;
    this.#linesBefore = this.#lineAt(this.pos) - 1;
    this.bytes[this.end] = this.#covered;
    this.bytes.copyWithin(0, this.pos, this.#filled);
    this.#filled -= this.pos;
    if (this.#filled > this.bytes.length / 2) this.#grow();
    const pending = this.source.read(this.bytes.subarray(0, -1), this.#filled);
    const count = typeof pending === "number" ? pending : yield pending;
    this.#filled += count;
    this.#exhausted = count === 0;
    if (this.#exhausted) this.source.close();
    this.pos = 0;
    this.end = this.#exhausted ? this.#filled : this.bytes.lastIndexOf(LF, this.#filled - 1) + 1;
    this.text = this.source.latin1(this.bytes, this.end);
    this.#covered = this.bytes[this.end];
    this.bytes[this.end] = 0;
    for (; this.headerLines > 0 && this.pos < this.end; this.headerLines--) this.line();
    return true;
  }

  #grow() {
    const larger = new Uint8Array(2 * this.bytes.length);
    larger.set(this.bytes);
    this.bytes = larger;
  }

  /** @param {number} pos */
  #lineAt(pos) {
    let line = this.#linesBefore + 1;
    for (let i = this.text.indexOf("\n"); i >= 0 && i < pos; i = this.text.indexOf("\n", i + 1)) line++;
    return line;
  }

  /**
   * Reads the next record, or gives undefined if the window does not hold all of one.
   * @template T
   * @param {(input: this) => T} read
   */
  next(read) {
    if (this.format !== "line") while (this.peek() === HASH) this.line();
    if (this.pos >= this.end) return undefined;
    const start = this.pos;
    this.count++;
    this.#field = -1;
    try {
      const record = read(this);
      if (this.format === "csv" && !this.#atLineEnd(this.#skipBlanks())) this.expected("the end of the line");
      return record;
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      if (this.pos < this.end || this.#exhausted) throw this.#describe(/** @type {any} */ (error));
      this.pos = start;
      this.count--;
      return undefined;
    }
  }

  /** @param {{ message: string, at: number }} mismatch */
  #describe({ message, at }) {
    const found = /^[^\r\n]{0,40}/.exec(this.text.slice(at))?.[0];
    const attribute = this.#field < 0 ? "" : ` for ${this.attributes[this.#field]}`;
    return new SplError(`${this.source.name}:${this.#lineAt(at)}: expected ${message}${attribute}, found ${found ? decode(quote(found)) : "the end of the line"}`);
  }

  line() {
    const start = this.pos;
    const newline = this.text.indexOf("\n", start);
    this.pos = newline < 0 ? this.end : newline + 1;
    return this.text.slice(start, newline < 0 ? this.end : newline);
  }

  #skipBlanks() {
    let byte = this.bytes[this.pos];
    while ((byte === SPACE || byte === TAB) && byte !== this.separator) byte = this.bytes[++this.pos];
    return byte;
  }

  /** @param {number} byte */
  #atLineEnd(byte) {
    return byte === LF || byte === CR || this.pos === this.end;
  }

  /** Moves to the next csv field, and reports whether there is anything in it. */
  field() {
    if (++this.#field > 0) {
      if (this.#skipBlanks() !== this.separator) this.expected("a separator");
      this.pos++;
    }
    const byte = this.#skipBlanks();
    return byte !== this.separator && !this.#atLineEnd(byte);
  }

  stringField() {
    return this.field();
  }

  /** Reads a csv string, in quotes or bare. */
  string() {
    const { bytes, separator, end, pos: start } = this;
    if (bytes[start] === QUOTE || bytes[start] === APOSTROPHE) return this.quoted();
    let pos = start;
    while (pos < end && bytes[pos] !== separator && bytes[pos] !== LF && bytes[pos] !== CR) pos++;
    this.pos = pos;
    return this.text.slice(start, pos);
  }
}
