// Reads the csv format. The schema directs the reading: nothing splits lines or fields first.
import { nearest } from "../values/int64.mjs";
import { ValueReader } from "./lines.mjs";
import { decode, quote } from "../values/rstring.mjs";
import { SURELY_INT64 } from "../values/scanning.mjs";
import { slice, sliceEndingIn } from "./slicing.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Logger, ReaderOptions } from "./records.mjs" */

const [TAB, LF, CR, SPACE, QUOTE, APOSTROPHE, POINT, ZERO, BACKSLASH] = Array.from("\t\n\r \"'.0\\", (c) => c.charCodeAt(0));
const USUAL_SEPARATORS = [",", ";", "\t", "|"];

/** Masks for working on the four bytes of a word at once. */
const [EACH_BYTE, LOW_BITS, TOP_BITS] = [0x01010101, 0x7f7f7f7f, 0x80808080 | 0];

export class CsvReader extends ValueReader {
  /** The position, among the attributes, of the field being read, and where its text starts. */
  #field = 0;
  #fieldStart = 0;
  /** The field is not a string, but has quotes around it. */
  #wrapped = false;

  /**
   * @param {Logger} app
   * @param {ReaderOptions & { attributes: string[], separator?: string, headerLines?: number | boolean, ignoreExtra?: boolean, fast?: boolean }} options
   */
  constructor(app, options) {
    super(app, options);
    this.attributes = options.attributes;
    this.separator = (options.separator ?? ",").charCodeAt(0);
    this.ignoreExtra = options.ignoreExtra ?? false;
    this.fast = options.fast ?? false;
  }

  enter() {
    const isFirst = this.position === 0;
    super.enter();
    if (!isFirst || this.headerLines === 0) return;
    const lines = this.text.slice(this.pos).split(/\r\n?|\n/, this.headerLines);
    const columns = this.#columnsNamedBy(lines[this.headerLines - 1] ?? "");
    if (columns.includes(-1) || columns.every((column, i) => column === i)) return;
    this.remark(this.pos, `the header has other places for the attributes, but fields are read in the order ${this.attributes.join(", ")}`);
  }

  /**
   * For each attribute, the field of a line that is its name, or -1.
   * @param {string} line
   */
  #columnsNamedBy(line) {
    const words = this.#wordsOf(line);
    return this.attributes.map((name) => words.indexOf(name.toLowerCase()));
  }

  /** @param {string} line */
  #wordsOf(line) {
    return line.split(String.fromCharCode(this.separator)).map((word) => word.replaceAll('"', "").trim().toLowerCase());
  }

  /** A tab that is the separator follows an empty first field. */
  skipSpace() {
    if (this.separator !== TAB) return this.peek();
    while (this.#atLineEnd(this.#skipBlanks()) && this.pos < this.end) this.pos++;
    return this.bytes[this.pos];
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   */
  record(read) {
    this.#field = -1;
    this.#wrapped = false;
    if (this.delayed) this.readDelay();
    const record = read(this);
    if (this.#wrapped || this.bytes[this.pos] !== LF) this.#endRecord();
    return record;
  }

  #endRecord() {
    if (this.#wrapped) this.#unwrap();
    if (this.ignoreExtra) while (!this.#atLineEnd(this.bytes[this.pos])) this.pos++;
    if (!this.#atLineEnd(this.#skipBlanks())) this.expected("the end of the line after the value", this.#fieldStart);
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

  /** Moves to the next field, and reports whether there is anything in it. */
  stringField() {
    return this.#entersPlainly(SPACE) || this.#enter();
  }

  /**
   * The usual case, kept small: the field starts at once, with a byte above the given one.
   * @param {number} least
   */
  #entersPlainly(least) {
    const start = this.#plainStart();
    if (this.bytes[start] <= least) return false;
    this.#pass(start, start);
    return true;
  }

  /** Where the next field starts, if nothing but a separator precedes it. Otherwise the end, where no value starts. */
  #plainStart() {
    const { bytes, separator } = this;
    let { pos } = this;
    if (this.#field >= 0 && (bytes[pos++] !== separator || this.#wrapped)) return this.end;
    return bytes[pos] === separator || pos > this.end ? this.end : pos;
  }

  /**
   * Counts a field, and moves to a place in it.
   * @param {number} start
   * @param {number} pos
   */
  #pass(start, pos) {
    this.#field++;
    this.#fieldStart = start;
    this.pos = pos;
  }

  #enter() {
    if (this.#field >= 0) {
      if (this.#wrapped) this.#unwrap();
      if (this.#skipBlanks() !== this.separator) this.#reachSeparator();
      this.pos++;
    }
    this.#field++;
    const byte = this.#skipBlanks();
    this.#fieldStart = this.pos;
    if (byte === this.separator && this.#field === 0) this.#remarkIfBlank();
    return byte !== this.separator && !this.#atLineEnd(byte);
  }

  /** A spreadsheet saves an empty row as its separators. */
  #remarkIfBlank() {
    const { bytes, separator, end } = this;
    let { pos } = this;
    while (pos < end && bytes[pos] === separator) pos++;
    if (pos === end || bytes[pos] === LF || bytes[pos] === CR) this.remark(pos, "a row of nothing but separators is read as a tuple of default values");
  }

  /** Like stringField, but also moves into any quotes. */
  field() {
    return this.#entersPlainly(QUOTE) || this.#enterQuotes();
  }

  #enterQuotes() {
    if (!this.#enter()) return false;
    if (this.bytes[this.pos] !== QUOTE) return true;
    this.pos++;
    this.#wrapped = true;
    return this.#skipBlanks() !== QUOTE;
  }

  #unwrap() {
    if (this.#skipBlanks() !== QUOTE) this.expected("only the value inside the quotes", this.#fieldStart);
    this.pos++;
    this.#wrapped = false;
  }

  /** IBM's fast parser passes over a CR here, as when fields have been added to a line of a Windows file. */
  #reachSeparator() {
    if (this.fast && this.bytes[this.pos] === CR && this.bytes[++this.pos] === this.separator) return;
    const separator = decode(quote(String.fromCharCode(this.separator)));
    this.expected(`${separator} and then ${this.attributes[this.#field + 1]} after the value`, this.#fieldStart);
  }

  // The next four methods read a whole field of a common type, or give the fallback if it is empty.
  // They take its usual form in one pass, and leave any other to the general methods.

  /** @param {number} fallback */
  int32Field(fallback) {
    const { bytes } = this;
    const start = this.#plainStart();
    let end = start;
    let n = 0;
    for (let digit; (digit = bytes[end] ^ ZERO) <= 9; end++) n = (n * 10 + digit) | 0;
    if (end === start || end - start > 9) return this.field() ? this.int32() : fallback;
    this.#pass(start, end);
    return n;
  }

  /**
   * These tend to be long, so the digits are taken four at a time.
   * @param {Int64} fallback
   */
  int64Field(fallback) {
    const { bytes, words } = this;
    const start = this.#plainStart();
    let end = start;
    let n = 0;
    let low = 0;
    for (let four; areDigits((four = words.getInt32(end, true) ^ (ZERO * EACH_BYTE))); end += 4) {
      const value = valueOf(four);
      n = n * 10_000 + value;
      low = (Math.imul(low, 10_000) + value) | 0;
    }
    for (let digit; (digit = bytes[end] ^ ZERO) <= 9; end++) {
      n = n * 10 + digit;
      low = (Math.imul(low, 10) + digit) | 0;
    }
    if (end === start || n >= SURELY_INT64) return this.field() ? this.int64() : fallback;
    this.#pass(start, end);
    return n <= Number.MAX_SAFE_INTEGER ? n : nearest(n, low);
  }

  /** @param {number} fallback */
  float64Field(fallback) {
    const { bytes } = this;
    const start = this.#plainStart();
    let end = start;
    let n = 0;
    let unit = 1;
    let byte;
    for (; ((byte = bytes[end]) ^ ZERO) <= 9; end++) n = n * 10 + (byte ^ ZERO);
    if (byte === POINT && end > start) for (; ((byte = bytes[++end]) ^ ZERO) <= 9; unit *= 10) n = n * 10 + (byte ^ ZERO);
    if (end === start || end - start > 15 || (byte | 0x20) === 0x65) return this.field() ? this.float64() : fallback;
    this.#pass(start, end);
    // Both operands are exact, so the one division rounds correctly.
    return unit === 1 ? n : n / unit;
  }

  /** @param {string} fallback */
  rstringField(fallback) {
    const { bytes, words, separator } = this;
    const start = this.#plainStart();
    const first = bytes[start];
    const quoted = first === QUOTE;
    const closers = Math.imul(quoted ? QUOTE : separator, EACH_BYTE);
    const from = quoted ? start + 1 : start;
    let to = from;
    let high = 0;
    let middle = 0;
    let low = 0;
    let word = words.getInt32(to);
    let stops;
    while ((stops = stopsIn(word, closers)) === 0) {
      high = middle;
      middle = low;
      low = word;
      word = words.getInt32((to += 4));
    }
    const bits = Math.clz32(stops);
    to += bits >> 3;
    const stop = bytes[to];
    const plain = quoted ? stop === QUOTE && bytes[to + 1] !== QUOTE : first > SPACE && first !== APOSTROPHE && (stop === separator || stop === LF || stop === CR);
    if (!plain) return this.stringField() ? this.string() : fallback;
    this.#pass(start, quoted ? to + 1 : to);
    const rest = 31 - bits;
    return sliceEndingIn(this.text, bytes, from, to, (high << bits) | (middle >>> 1 >>> rest), (middle << bits) | (low >>> 1 >>> rest), (low << bits) | (word >>> 1 >>> rest));
  }

  /** Reads a string, in quotes or bare. */
  string() {
    const { bytes, separator, end, pos: start } = this;
    if (bytes[start] === QUOTE) {
      let s = this.quoted();
      while (bytes[this.pos] === QUOTE) s += `"${this.quoted()}`;
      return s;
    }
    if (bytes[start] === APOSTROPHE) return this.quoted();
    let pos = start;
    while (pos < end && bytes[pos] !== separator && bytes[pos] !== LF && bytes[pos] !== CR) pos++;
    this.pos = pos;
    return slice(this.text, bytes, start, pos);
  }

  /**
   * @param {string} expected
   * @param {number} at
   * @param {number} start
   */
  describe(expected, at, start) {
    return this.complaint(this.attributes[this.#field] ?? "", expected, at, start);
  }

  /**
   * @param {string} line
   * @param {number} start
   */
  advice(line, start) {
    const bare = line.replace(/"[^"]*"/g, "");
    const fields = (/** @type {string} */ separator) => bare.split(separator).length;
    const own = String.fromCharCode(this.separator);
    const wanted = this.attributes.length;
    const other = USUAL_SEPARATORS.find((separator) => separator !== own && wanted > 1 && fields(separator) >= wanted);
    if (other && fields(own) !== wanted) return `if fields are separated by ${quote(other)}, set \`separator: ${quote(other)}\``;
    if (line.startsWith("{") && this.#field === 0) return "if the lines are tuple literals, use `format: txt`";
    const namesAttributes = !this.#columnsNamedBy(line).includes(-1);
    if (namesAttributes || (this.count === 0 && !this.#wordsOf(line).some((word) => /^[-+.]?\d/.test(word)) && !this.#stoppedAtExtraField())) {
      const lines = this.lineAt(start);
      return `if this line is a header, set \`hasHeaderLine: ${lines === 1 ? "true" : `${lines}u`}\``;
    }
    return this.#stoppedAtExtraField() ? "to drop further fields, add `ignoreExtraCSVValues: true`" : "";
  }

  #stoppedAtExtraField() {
    return this.#field === this.attributes.length - 1 && this.bytes[this.pos] === this.separator;
  }
}

/** @param {number} four Bytes, from each of which ZERO has been taken. */
function areDigits(four) {
  return (((four + 0x76767676) | four) & TOP_BITS) === 0;
}

/**
 * The number that four digits make, if each byte holds one and the lowest byte the first.
 * @param {number} digits
 */
function valueOf(digits) {
  return Math.imul((Math.imul(digits, 0x0a01) >> 8) & 0x00ff00ff, 0x00640001) >> 16;
}

/**
 * The top bit of each byte of a word that is the closer, a backslash, or a control character up to CR.
 * @param {number} word
 * @param {number} closers The closer, in each byte.
 */
function stopsIn(word, closers) {
  const low = word & LOW_BITS;
  const unlike = word ^ closers;
  const ordinary = (((low ^ (BACKSLASH * EACH_BYTE)) + LOW_BITS) & (low + (0x7f - CR) * EACH_BYTE)) | word;
  return ~(ordinary & (((unlike & LOW_BITS) + LOW_BITS) | unlike)) & TOP_BITS;
}
