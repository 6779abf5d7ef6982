// Reads the csv format. The schema directs the reading: nothing splits lines or fields first.
import { ValueReader } from "./lines.mjs";
import { decode, quote } from "./rstring.mjs";
import { SURELY_INT64 } from "./scanning.mjs";
import { slice } from "./slicing.mjs";

/** @import { Logger, ReaderOptions } from "./records.mjs" */

const [TAB, LF, CR, SPACE, QUOTE, APOSTROPHE, ZERO] = Array.from("\t\n\r \"'0", (c) => c.charCodeAt(0));
const USUAL_SEPARATORS = [",", ";", "\t", "|"];

export class CsvReader extends ValueReader {
  /** The position, among the attributes, of the field being read, and where its text starts. */
  #field = 0;
  #fieldStart = 0;
  /** The field is not a string, but has quotes around it. */
  #wrapped = false;

  /**
   * @param {Logger} app
   * @param {ReaderOptions & { attributes: string[], separator?: string, headerLines?: number | boolean, ignoreExtra?: boolean }} options
   */
  constructor(app, options) {
    super(app, options);
    this.attributes = options.attributes;
    this.separator = (options.separator ?? ",").charCodeAt(0);
    this.ignoreExtra = options.ignoreExtra ?? false;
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
    if (this.#wrapped) this.#unwrap();
    if (this.ignoreExtra) while (!this.#atLineEnd(this.bytes[this.pos])) this.pos++;
    if (!this.#atLineEnd(this.#skipBlanks())) this.expected("the end of the line after the value", this.#fieldStart);
    return record;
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
    const { bytes, separator } = this;
    let { pos } = this;
    if (this.#field >= 0 && (bytes[pos++] !== separator || this.#wrapped)) return false;
    if (bytes[pos] <= least || bytes[pos] === separator) return false;
    this.#field++;
    this.#fieldStart = this.pos = pos;
    return true;
  }

  #enter() {
    if (this.#field >= 0) {
      if (this.#wrapped) this.#unwrap();
      if (this.#skipBlanks() !== this.separator) this.#missSeparator();
      this.pos++;
    }
    this.#field++;
    const byte = this.#skipBlanks();
    this.#fieldStart = this.pos;
    return byte !== this.separator && !this.#atLineEnd(byte);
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

  #missSeparator() {
    const separator = decode(quote(String.fromCharCode(this.separator)));
    this.expected(`${separator} and then ${this.attributes[this.#field + 1]} after the value`, this.#fieldStart);
  }

  int32() {
    const n = this.#plainDigits(9);
    return n < 0 ? super.int32() : n | 0;
  }

  int64() {
    const start = this.pos;
    const n = this.#plainDigits(19);
    if (n >= 0 && n < SURELY_INT64) return n <= Number.MAX_SAFE_INTEGER ? n : this.exactly(n);
    this.pos = start;
    return super.int64();
  }

  /**
   * Reads up to so many digits, two at a time, or else gives -1.
   * @param {number} most
   */
  #plainDigits(most) {
    const { bytes, pos: start } = this;
    let pos = start;
    let n = 0;
    for (let first; (first = bytes[pos] ^ ZERO) <= 9; pos += 2) {
      const second = bytes[pos + 1] ^ ZERO;
      if (second > 9) {
        n = n * 10 + first;
        pos++;
        break;
      }
      n = n * 100 + (first * 10 + second);
    }
    if (pos === start || pos - start > most) return -1;
    this.pos = pos;
    return n;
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
    const words = line.split(own).map((word) => word.replaceAll('"', "").trim().toLowerCase());
    const namesAttributes = this.attributes.every((name) => words.includes(name.toLowerCase()));
    if (namesAttributes || (this.count === 0 && !words.some((word) => /^[-+.]?\d/.test(word)) && !this.#stoppedAtExtraField())) {
      const lines = this.lineAt(start);
      return `if this line is a header, set \`hasHeaderLine: ${lines === 1 ? "true" : `${lines}u`}\``;
    }
    return this.#stoppedAtExtraField() ? "to drop further fields, add `ignoreExtraCSVValues: true`" : "";
  }

  #stoppedAtExtraField() {
    return this.#field === this.attributes.length - 1 && this.bytes[this.pos] === this.separator;
  }
}
