// Writes values as bytes, through a buffer.
import { placesFor, scaled, text as floatText } from "./float.mjs";
import { quote } from "./rstring.mjs";

/** @import { Int64 } from "./int64.mjs" */
/**
 * @typedef {object} ByteSink
 * @property {(bytes: Uint8Array, length: number) => void} write The bytes are its own only during the call.
 * @property {() => void} close
 */

const CAPACITY = 1 << 16;
/** Room for any number. */
const NUMBER_ROOM = 32;
const [QUOTE, MINUS, POINT, ZERO, BACKSLASH] = Array.from('"-.0\\', (c) => c.charCodeAt(0));

/** @type {ByteSink} */
export const NOWHERE = { write() {}, close() {} };

export class Output {
  bytes = new Uint8Array(CAPACITY);
  view = new DataView(this.bytes.buffer);
  length = 0;
  /** How many bytes have been flushed. */
  flushed = 0;

  /** @param {ByteSink} sink */
  constructor(sink) {
    this.sink = sink;
  }

  /** How many bytes have been written. */
  get position() {
    return this.flushed + this.length;
  }

  /**
   * Makes room for a few bytes, and returns their place in the view.
   * @param {number} count
   */
  reserve(count) {
    if (this.length + count > CAPACITY) this.flush();
    this.length += count;
    return this.length - count;
  }

  flush() {
    const { length } = this;
    this.length = 0;
    this.flushed += length;
    if (length > 0) this.sink.write(this.bytes, length);
  }

  close() {
    try {
      this.flush();
    } finally {
      this.sink.close();
    }
  }

  /** @param {string} character One byte. */
  char(character) {
    if (this.length === CAPACITY) this.flush();
    this.bytes[this.length++] = character.charCodeAt(0);
  }

  /** @param {string} s An rstring. */
  write(s) {
    const { bytes } = this;
    for (let from = 0; from < s.length; ) {
      if (this.length === CAPACITY) this.flush();
      let { length } = this;
      for (const to = Math.min(s.length, from + CAPACITY - length); from < to; from++) bytes[length++] = s.charCodeAt(from);
      this.length = length;
    }
  }

  /** @param {string} s An rstring. */
  quoted(s) {
    const { bytes } = this;
    let { length } = this;
    if (length + s.length + 2 > CAPACITY) return this.write(quote(s));
    bytes[length++] = QUOTE;
    for (let i = 0; i < s.length; i++) {
      const byte = s.charCodeAt(i);
      if (byte < 0x20 || byte > 0x7e || byte === QUOTE || byte === BACKSLASH) return this.write(quote(s));
      bytes[length++] = byte;
    }
    bytes[length] = QUOTE;
    this.length = length + 1;
  }

  /** @param {Int64} n */
  integer(n) {
    if (typeof n !== "number") return this.write(String(n));
    if (this.length + NUMBER_ROOM > CAPACITY) this.flush();
    if (n < 0) this.bytes[this.length++] = MINUS;
    this.#digits(Math.abs(n), 1);
  }

  /** @param {number} x */
  float64(x) {
    const places = placesFor(Math.abs(x), 15);
    if (places < 0) return this.write(floatText(x));
    if (this.length + NUMBER_ROOM > CAPACITY) this.flush();
    const { bytes } = this;
    if (x < 0) bytes[this.length++] = MINUS;
    this.#digits(scaled(Math.abs(x), places), places + 1);
    const point = this.length - places;
    let end = this.length;
    while (end > point && bytes[end - 1] === ZERO) end--;
    for (let i = end; i > point; i--) bytes[i] = bytes[i - 1];
    bytes[point] = POINT;
    this.length = end > point ? end + 1 : point;
  }

  /**
   * @param {number} n A safe integer, not negative.
   * @param {number} least The fewest digits to write.
   */
  #digits(n, least) {
    if (n < 1e8) return this.#smallDigits(n | 0, least);
    const high = Math.floor(n / 1e8);
    this.#smallDigits(high | 0, least - 8);
    this.#smallDigits((n - high * 1e8) | 0, 8);
  }

  /**
   * @param {number} n Below 10^8, so that the divisions are of integers.
   * @param {number} least
   */
  #smallDigits(n, least) {
    const { bytes, length: start } = this;
    let count = 1;
    for (let power = 10; power <= n; power *= 10) count++;
    this.length = start + Math.max(count, least);
    for (let i = this.length - 1, rest = n; i >= start; i--) {
      const quotient = (rest / 10) | 0;
      bytes[i] = ZERO + rest - quotient * 10;
      rest = quotient;
    }
  }
}
