// Writes values as bytes, through a buffer.
import { placesFor, POWERS_OF_TEN, scaled, text as floatText } from "../values/float.mjs";
import { encode, needsNoEscape, quote, wideAt } from "../values/rstring.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */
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
const NUMBER_ROOM = 40;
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
    if (this.length === CAPACITY) this.flush();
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
    this.#makeRoom(NUMBER_ROOM);
    if (typeof n !== "number") return this.#bigInteger(n);
    if (n < 0) this.bytes[this.length++] = MINUS;
    this.length = putWhole(this.view, this.length, Math.abs(n));
  }

  /**
   * Takes off the last six digits by long division, in the room that the digits will fill.
   * @param {bigint} n
   */
  #bigInteger(n) {
    const { view } = this;
    if (n < 0n) this.bytes[this.length++] = MINUS;
    view.setBigUint64(this.length, n < 0n ? -n : n);
    const high = view.getUint32(this.length);
    const rest = (high % 1e6) * 2 ** 32 + view.getUint32(this.length + 4);
    const millions = Math.floor(rest / 1e6);
    const last = (rest - millions * 1e6) | 0;
    const end = putWhole(view, this.length, Math.floor(high / 1e6) * 2 ** 32 + millions);
    view.setInt32(end, FOUR_DIGITS[(last / 100) | 0], true);
    view.setInt16(end + 4, FOUR_DIGITS[last % 100] >> 16, true);
    this.length = end + 6;
  }

  /** @param {Timestamp} t */
  timestamp(t) {
    this.char("(");
    this.integer(t.seconds);
    this.char(",");
    this.integer(t.nanoseconds);
    this.char(",");
    this.integer(t.machineId);
    this.char(")");
  }

  /**
   * @template T
   * @param {T[]} elements
   * @param {(output: this, element: T) => void} write
   */
  list(elements, write) {
    this.char("[");
    for (let i = 0; i < elements.length; i++) {
      if (i > 0) this.char(",");
      write(this, elements[i]);
    }
    this.char("]");
  }

  /** @param {number} x */
  float64(x) {
    const size = Math.abs(x);
    const places = placesFor(size, 15);
    if (places < 0 || places > 15) return this.write(floatText(x));
    this.#makeRoom(NUMBER_ROOM);
    const { bytes, view } = this;
    if (x < 0) bytes[this.length++] = MINUS;
    const whole = Math.floor(size);
    // Sixteen decimal places. They are exact, since they end in 0 and so need one bit less.
    const fraction = (scaled(size, places) - whole * POWERS_OF_TEN[places]) * POWERS_OF_TEN[16 - places];
    let end = putWhole(view, this.length, fraction === 1e16 ? whole + 1 : whole);
    if (fraction !== 0 && fraction !== 1e16) {
      bytes[end++] = POINT;
      const first = Math.floor(fraction / 1e8);
      const second = (fraction - first * 1e8) | 0;
      const afterFirst = putEight(view, end, first | 0);
      end = second === 0 ? afterFirst : putEight(view, end + 8, second);
    }
    this.length = end;
  }
}

const ZEROS = 0x30303030;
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
  const end = putSmall(view, at, high | 0);
  putEight(view, end, (n - high * 1e8) | 0);
  return end + 8;
}

/**
 * Writes eight digits, and returns where they end without their trailing zeros.
 * @param {DataView} view
 * @param {number} at
 * @param {number} n
 */
function putEight(view, at, n) {
  const high = (n / 10_000) | 0;
  const first = FOUR_DIGITS[high];
  const second = FOUR_DIGITS[n - high * 10_000];
  view.setInt32(at, first, true);
  view.setInt32(at + 4, second, true);
  return second === ZEROS ? at + 4 - (Math.clz32(first ^ ZEROS) >> 3) : at + 8 - (Math.clz32(second ^ ZEROS) >> 3);
}

/**
 * @param {DataView} view
 * @param {number} at
 * @param {number} n Below 10^8, so that the divisions are of integers.
 */
function putSmall(view, at, n) {
  const high = (n / 10_000) | 0;
  const first = high === 0 ? n : high;
  // Sign bits count the digits, where branches would often be mispredicted.
  const count = 1 - ((9 - first) >> 31) - ((99 - first) >> 31) - ((999 - first) >> 31);
  view.setInt32(at, FOUR_DIGITS[first] >> (32 - 8 * count), true);
  if (high === 0) return at + count;
  view.setInt32(at + count, FOUR_DIGITS[n - high * 10_000], true);
  return at + count + 4;
}
