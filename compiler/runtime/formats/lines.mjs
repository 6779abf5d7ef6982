// The formats that are lines of text: line, txt, and what csv shares with them.
import { SplError } from "../app/errors.mjs";
import { Reader } from "./records.mjs";
import { decode, quote } from "../values/rstring.mjs";
import { nextSlice } from "./slicing.mjs";

/** @import { Logger, Mark, ReaderOptions } from "./records.mjs" */

const [LF, CR, HASH, BRACE, ZERO, NINE] = Array.from("\n\r#}09", (c) => c.charCodeAt(0));
const UTF8_MARK = "\xef\xbb\xbf";
const NOT_FINITE = /([-+]?)(?:(nan)|inf(?:inity)?)/iy;
const COMPRESSED = /^(?:(?<gzip>\x1f\x8b)|(?<bzip2>BZh\d1AY)|(?<zlib>x[\x01\x9c\xda]))/;

/** Knows its line, and what may precede the first. */
class TextReader extends Reader {
  #linesBefore = 0;
  /** The byte before the window, which may be half of a CRLF. */
  #before = 0;
  /** @type {Set<string>} */
  #remarks = new Set();

  /** @param {string} name */
  start(name, count = 0) {
    this.#linesBefore = this.#before = 0;
    return super.start(name, count);
  }

  /** @returns {Mark} */
  mark() {
    return { ...super.mark(), linesBefore: this.lineAt(this.pos) - 1, before: this.pos > 0 ? this.bytes[this.pos - 1] : this.#before };
  }

  /**
   * @param {Mark} mark
   * @param {string} rest
   */
  goTo(mark, rest) {
    ({ linesBefore: this.#linesBefore, before: this.#before } = mark);
    super.goTo(mark, rest);
  }

  enter() {
    if (this.position > 0) return;
    if (this.text.startsWith(UTF8_MARK)) this.pos = UTF8_MARK.length;
    if (/^(?:\xff\xfe|\xfe\xff)/.test(this.text)) throw new SplError(`${this.place(0)}: the text is in UTF-16; add \`encoding: "UTF-16"\``);
  }

  /**
   * Warns, once, of something that is read as IBM reads it, but is seldom meant so.
   * @param {number} at
   * @param {string} remark
   */
  remark(at, remark) {
    if (this.#remarks.has(remark)) return;
    this.#remarks.add(remark);
    this.app.host.log(`warning: ${this.place(at)}: ${remark}`);
  }

  leave() {
    this.#linesBefore = this.lineAt(this.pos) - 1;
    this.#before = this.bytes[this.pos - 1];
  }

  /** @param {number} at */
  followsCR(at) {
    return (at > 0 ? this.bytes[at - 1] : this.#before) === CR;
  }

  /** @param {number} at */
  lineAt(at) {
    return this.#linesBefore + this.lineEndsBefore(at) + 1;
  }

  /** @param {number} at */
  lineEndsBefore(at) {
    const { text } = this;
    let count = 0;
    for (let i = text.indexOf("\n"); i >= 0 && i < at; i = text.indexOf("\n", i + 1)) if (!this.followsCR(i)) count++;
    for (let i = text.indexOf("\r"); i >= 0 && i < at; i = text.indexOf("\r", i + 1)) count++;
    return count;
  }

  /** @param {number} at */
  place(at) {
    return `${this.name}:${this.lineAt(at)}`;
  }
}

/** The line format. */
export class LineReader extends TextReader {
  #lineEnd = 0;
  /** How many lines of the window have been read. */
  #taken = 0;

  /**
   * @param {Logger} app
   * @param {{ marker?: string }} options
   */
  constructor(app, { marker } = {}) {
    super(app);
    this.marker = marker ?? "\n";
    this.assumesMarker = marker === undefined;
  }

  enter() {
    if (this.assumesMarker && this.position === 0) {
      const ending = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
      if (ending !== "\n") this.remark(0, `a CR is kept as part of its line; if it ends the line, set \`eolMarker: ${quote(ending)}\``);
    }
    super.enter();
  }

  /** @param {string} name */
  start(name, count = 0) {
    this.#taken = 0;
    return super.start(name, count);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  boundary(from, to) {
    const last = this.bytes.subarray(from, to).lastIndexOf(this.marker.charCodeAt(this.marker.length - 1));
    return last < 0 ? 0 : from + last + 1;
  }

  seek() {
    this.#lineEnd = this.text.indexOf(this.marker, this.pos);
    if (this.#lineEnd >= 0) return true;
    if (!this.exhausted || this.pos === this.end) return false;
    this.#lineEnd = this.end;
    if (this.marker.length === 1) return true;
    this.app.host.log(`warning: ${this.place(this.pos)}: the last line lacks the two-byte eolMarker, and is dropped as on IBM Streams`);
    this.pos = this.end;
    return false;
  }

  line() {
    const start = this.pos;
    this.#taken++;
    this.pos = Math.min(this.#lineEnd + this.marker.length, this.end);
    return nextSlice(this.text, start, this.#lineEnd);
  }

  /** It is only ever asked about the next line. */
  lineEndsBefore() {
    return this.#taken;
  }

  leave() {
    super.leave();
    this.#taken = 0;
  }

  adviceOnLength() {
    return "; if lines end in another way, set `eolMarker`";
  }
}

/** Records made of values in their text forms, with blank lines and comments between them. */
export class ValueReader extends TextReader {
  /** How many line ends must pass before the next record. */
  #skipping = 0;

  /**
   * @param {Logger} app
   * @param {ReaderOptions & { headerLines?: number | boolean }} options
   */
  constructor(app, options = {}) {
    super(app, options);
    this.headerLines = Number(options.headerLines ?? 0);
  }

  /** @param {string} name */
  start(name, count = 0) {
    this.#skipping = this.headerLines;
    return super.start(name, count);
  }

  /** @returns {Mark} */
  mark() {
    return { ...super.mark(), skipping: this.#skipping };
  }

  /**
   * @param {Mark} mark
   * @param {string} rest
   */
  goTo(mark, rest) {
    this.#skipping = mark.skipping;
    super.goTo(mark, rest);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  boundary(from, to) {
    for (let end = to; end > from; end--) if (this.endsRecord(this.bytes[end - 1])) return end;
    return 0;
  }

  /** @param {number} byte */
  endsRecord(byte) {
    return byte === LF || byte === CR;
  }

  seek() {
    for (;;) {
      if (this.#skipping > 0) this.#skipLines();
      if (this.skipSpace() !== HASH) return this.pos < this.end;
      this.#skipping = 1;
    }
  }

  /** Skips what may lie between records, and returns the byte after it. */
  skipSpace() {
    return this.peek();
  }

  #skipLines() {
    for (; this.#skipping > 0 && this.pos < this.end; this.pos++) {
      const byte = this.bytes[this.pos];
      if (byte === CR || (byte === LF && !this.followsCR(this.pos))) this.#skipping--;
    }
  }

  recover() {
    this.#skipping = 1;
  }

  /** A comma follows the delay, whatever the separator is. */
  readDelay() {
    this.delay = this.float64();
    this.expect(",");
  }

  /** Unlike a cast, a file may hold nan and inf, and has no negative zero. */
  float64() {
    return this.#atNotFinite() ? this.#notFinite() : super.float64() + 0;
  }

  float32() {
    return this.#atNotFinite() ? this.#notFinite() : super.float32();
  }

  #atNotFinite() {
    const byte = this.peek();
    if (byte >= ZERO && byte <= NINE) return false;
    NOT_FINITE.lastIndex = this.pos;
    return (byte > NINE || this.bytes[this.pos + 1] > NINE) && NOT_FINITE.test(this.text);
  }

  #notFinite() {
    const word = this.match(NOT_FINITE, "a number");
    return /nan/i.test(word) ? NaN : word[0] === "-" ? -Infinity : Infinity;
  }

  /** @param {number} at */
  restOfLine(at, most = 4096) {
    return this.text.slice(at, at + most).split(/[\r\n]/, 1)[0];
  }

  /**
   * @param {string} attribute
   * @param {string} expected
   * @param {number} at
   * @param {number} start
   */
  complaint(attribute, expected, at, start) {
    const found = this.restOfLine(at, 40);
    const advice = this.#adviceOnBytes(start) ?? this.advice(this.restOfLine(start), start);
    return [
      attribute && `attribute ${attribute}: `,
      `expected ${expected}, found ${found ? decode(quote(found)) : `the end of the ${at < this.end ? "line" : "input"}`}`,
      advice && `; ${advice}`,
    ].join("");
  }

  /** @param {number} start */
  #adviceOnBytes(start) {
    const head = this.text.slice(start, start + 8);
    const compression = Object.entries(COMPRESSED.exec(head)?.groups ?? {}).find(([, magic]) => magic)?.[0];
    if (compression && this.offset + start === 0) return `the data looks compressed: add \`compression: ${compression}\``;
    const wide = /^(?:[^\0]\0){2}/.test(head) ? "LE" : /^(?:\0[^\0]){2}/.test(head) ? "BE" : "";
    return wide && this.count === 0 ? `the text looks like UTF-16: add \`encoding: "UTF-16${wide}"\`` : undefined;
  }

  /**
   * What would let a rejected line be read.
   * @param {string} _line
   * @param {number} _start
   */
  advice(_line, _start) {
    return "";
  }

  adviceOnLength() {
    return "; a quote may be left open";
  }
}

/** The txt format: tuple literals. */
export class TxtReader extends ValueReader {
  #attribute = "";

  /** @param {number} byte */
  endsRecord(byte) {
    return byte === BRACE || super.endsRecord(byte);
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   */
  record(read) {
    this.#attribute = "";
    if (this.delayed) this.readDelay();
    return read(this);
  }

  /**
   * @param {string} opener
   * @param {string} name
   */
  attribute(opener, name) {
    super.attribute(opener, name);
    this.#attribute = name;
    return this;
  }

  /**
   * @param {string} expected
   * @param {number} at
   * @param {number} start
   */
  describe(expected, at, start) {
    return this.complaint(expected.startsWith("the attribute") ? "" : this.#attribute, expected, at, start);
  }

  /** @param {string} line */
  advice(line) {
    if (!this.delayed && /^[\d.]+ *, *\{/.test(line)) return "if the number is a delay, add `hasDelayField: true`";
    return line.includes("{") ? "" : "if the lines are not tuple literals, use `format: csv` or `format: line`";
  }
}
