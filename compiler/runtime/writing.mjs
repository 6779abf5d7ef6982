// Writes values as bytes, through a buffer.
import { placesFor, POWERS_OF_TEN, scaled, text as floatText } from "./float.mjs";
import { encode, needsNoEscape, quote, wideAt } from "./rstring.mjs";

/** @import { Int64 } from "./int64.mjs" */
/**
 * @typedef {object} ByteSink
 * @property {(bytes: Uint8Array, length: number) => void} write The bytes are its own only during the call.
 * @property {() => void} close
 * @property {number} [fd]
 * @property {() => unknown} [save] A filter gives what it holds, for a checkpoint.
 * @property {(saved: any) => void} [restore]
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
   * With the rare flush in one place, V8 has met it before it compiles the callers, and need not do that again.
   * @param {number} count
   */
  #makeRoom(count) {
    if (this.length + count > CAPACITY) this.flush();
  }

  /**
   * Makes room for a few bytes, and returns their place in the view.
   * @param {number} count
   */
  reserve(count) {
    this.#makeRoom(count);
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
    this.#makeRoom(1);
    this.bytes[this.length++] = character.charCodeAt(0);
  }

  /** @param {string} s An rstring. */
  write(s) {
    const { bytes } = this;
    for (let from = 0; from < s.length; ) {
      this.#makeRoom(1);
      let { length } = this;
      for (const to = Math.min(s.length, from + CAPACITY - length); from < to; from++) bytes[length++] = s.charCodeAt(from);
      this.length = length;
    }
  }

  /** @param {string} s An rstring. */
  quoted(s) {
    if (s.length + 2 > CAPACITY) return this.write(quote(s));
    this.#makeRoom(s.length + 2);
    const { bytes } = this;
    let { length } = this;
    bytes[length++] = QUOTE;
    for (let i = 0; i < s.length; i++) {
      const byte = s.charCodeAt(i);
      if (byte < 0x20 || byte > 0x7e || byte === QUOTE || byte === BACKSLASH) return this.#quotedUnusual(s);
      bytes[length++] = byte;
    }
    bytes[length] = QUOTE;
    this.length = length + 1;
  }

  /** @param {string} s An rstring that is not all plain ASCII. */
  #quotedUnusual(s) {
    for (let i = 0; i < s.length; i++) {
      const code = s.charCodeAt(i) < 0x80 ? s.charCodeAt(i) : wideAt(s, i);
      if (code < 0 || !needsNoEscape(code)) return this.write(quote(s));
      if (code >= 0x80) i += code < 0x800 ? 1 : 2;
    }
    this.char('"');
    this.write(s);
    this.char('"');
  }

  /** @param {string} text A ustring. */
  quotedWide(text) {
    if (3 * text.length + 2 > CAPACITY) return this.quoted(encode(text));
    this.#makeRoom(3 * text.length + 2);
    const { bytes } = this;
    let { length } = this;
    bytes[length++] = QUOTE;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (!needsNoEscape(code)) return this.quoted(encode(text));
      if (code >= 0x800) {
        bytes[length++] = 0xe0 | (code >> 12);
        bytes[length++] = 0x80 | ((code >> 6) & 0x3f);
      } else if (code >= 0x80) {
        bytes[length++] = 0xc0 | (code >> 6);
      }
      bytes[length++] = code < 0x80 ? code : 0x80 | (code & 0x3f);
    }
    bytes[length] = QUOTE;
    this.length = length + 1;
  }

  /** @param {Int64} n */
  integer(n) {
    if (typeof n !== "number") return this.write(String(n));
    this.#makeRoom(NUMBER_ROOM);
    if (n < 0) this.bytes[this.length++] = MINUS;
    this.length = putWhole(this.view, this.length, Math.abs(n));
  }

  /** @param {number} x */
  float64(x) {
    const places = placesFor(Math.abs(x), 15);
    if (places < 0 || places > 15) return this.write(floatText(x));
    this.#makeRoom(NUMBER_ROOM);
    const { bytes, view } = this;
    if (x < 0) bytes[this.length++] = MINUS;
    const digits = scaled(Math.abs(x), places);
    const unit = POWERS_OF_TEN[places];
    const whole = Math.floor(digits / unit);
    const point = putWhole(view, this.length, whole);
    // The 1 that keeps the fraction's leading zeros makes way for the point.
    let end = putWhole(view, point, digits - whole * unit + unit);
    bytes[point] = POINT;
    while (bytes[end - 1] === ZERO) end--;
    this.length = end === point + 1 ? point : end;
  }
}

/** The text of each number below 10,000, as four bytes in little-endian order. */
const FOUR_DIGITS = new Int32Array(10_000);
for (let n = 0; n < 10_000; n++) FOUR_DIGITS[n] = (n === 0 ? 0x303030 : FOUR_DIGITS[(n / 10) | 0] >> 8) | ((ZERO + (n % 10)) << 24);

/**
 * Writes digits, and returns where they end. It may spoil three bytes beyond.
 * @param {DataView} view
 * @param {number} at
 * @param {number} n A safe integer, not negative.
 */
function putWhole(view, at, n) {
  if (n < 1e8) return putSmall(view, at, n | 0);
  const high = Math.floor(n / 1e8);
  const low = (n - high * 1e8) | 0;
  const middle = (low / 10_000) | 0;
  const end = putSmall(view, at, high | 0);
  view.setInt32(end, FOUR_DIGITS[middle], true);
  view.setInt32(end + 4, FOUR_DIGITS[low - middle * 10_000], true);
  return end + 8;
}

/**
 * @param {DataView} view
 * @param {number} at
 * @param {number} n Below 10^8, so that the divisions are of integers.
 */
function putSmall(view, at, n) {
  const high = (n / 10_000) | 0;
  const first = high === 0 ? n : high;
  const count = first < 100 ? (first < 10 ? 1 : 2) : first < 1000 ? 3 : 4;
  view.setInt32(at, FOUR_DIGITS[first] >> (32 - 8 * count), true);
  if (high === 0) return at + count;
  view.setInt32(at + count, FOUR_DIGITS[n - high * 10_000], true);
  return at + count + 4;
}
