// The bin format: values in order, big-endian, without framing.
import { fromBigInt } from "../values/int64.mjs";
import { Reader } from "./records.mjs";
import { create as createTimestamp } from "../values/timestamp.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Logger, Mark, ReaderOptions } from "./records.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */
/** @import { Output } from "./writing.mjs" */
/**
 * @template T
 * @typedef {(output: Output, value: T) => void} Write
 */

/** A length below this is one byte. Any other is this byte and a uint32. */
const LONG = 0x80;
const XML_VERSION = 1;
const [TUPLE, WINDOW_MARKER, FINAL_MARKER] = [0, 1, 2];

/** @type {Write<number | boolean>} */
export const write8 = (output, n) => output.view.setUint8(output.reserve(1), Number(n));
/** @type {Write<number>} */
export const write16 = (output, n) => output.view.setUint16(output.reserve(2), n);
/** @type {Write<number>} */
export const write32 = (output, n) => output.view.setUint32(output.reserve(4), n);
/** @type {Write<Int64>} */
export const write64 = (output, n) => output.view.setBigUint64(output.reserve(8), BigInt(n));
/** @type {Write<number>} */
export const writeFloat32 = (output, x) => output.view.setFloat32(output.reserve(4), x);
/** @type {Write<number>} */
export const writeFloat64 = (output, x) => output.view.setFloat64(output.reserve(8), x);

/** @type {Write<number>} */
function writeLength(output, length) {
  write8(output, Math.min(length, LONG));
  if (length >= LONG) write32(output, length);
}

/** @type {Write<string>} */
export function writeRstring(output, s) {
  writeLength(output, s.length);
  output.write(s);
}

/** @type {Write<string>} */
export function writeUstring(output, s) {
  writeLength(output, s.length);
  for (let i = 0; i < s.length; i++) write16(output, s.charCodeAt(i));
}

/** @type {Write<string>} */
export function writeBlob(output, blob) {
  write64(output, blob.length);
  output.write(blob);
}

/** @type {Write<string>} */
export function writeXml(output, xml) {
  write8(output, XML_VERSION);
  writeRstring(output, xml);
}

/** @type {Write<Timestamp>} */
export function writeTimestamp(output, t) {
  write64(output, t.seconds);
  write32(output, t.nanoseconds);
  write32(output, t.machineId);
}

/**
 * The encoding of a decimal, which alone is little-endian.
 * @param {Output} output
 * @param {bigint} bits
 * @param {number} size
 */
export function writeBits(output, bits, size) {
  for (let i = 0; i < size; i++) write8(output, Number((bits >> BigInt(8 * i)) & 0xffn));
}

/**
 * @template T
 * @param {Output} output
 * @param {T[]} elements
 * @param {Write<T>} write
 */
export function writeElements(output, elements, write) {
  writeLength(output, elements.length);
  for (const element of elements) write(output, element);
}

/**
 * A bounded value gives its size in the fewest bytes that could hold its bound.
 * @param {Output} output
 * @param {number} size
 * @param {number} bound
 */
function writeSize(output, size, bound) {
  (bound <= 0xff ? write8 : bound <= 0xffff ? write16 : write32)(output, size);
}

/**
 * @param {Output} output
 * @param {string} s
 * @param {number} bound
 */
export function writeBoundedString(output, s, bound) {
  writeSize(output, s.length, bound);
  output.write(s.padEnd(bound + 1, "\0"));
}

/**
 * Writes every slot of a bounded collection. Those of a set or a map then say whether they are in use.
 * @template T
 * @param {Output} output
 * @param {T[]} elements
 * @param {Write<T>} write
 * @param {{ bound: number, filler: T, flagged?: boolean }} layout
 */
export function writeSlots(output, elements, write, { bound, filler, flagged }) {
  writeSize(output, elements.length, bound);
  for (let i = 0; i < bound; i++) write(output, i < elements.length ? elements[i] : filler);
  if (flagged) for (let i = 0; i < bound; i++) write8(output, i < elements.length);
}

export class BinaryReader extends Reader {
  /** A final marker has been read. */
  sawFinal = false;
  #view = new DataView(this.bytes.buffer);
  /** The position that the stream must reach before a record that was cut short is worth another try. */
  #needed = 0;

  /**
   * @param {Logger} app
   * @param {ReaderOptions & { markers?: boolean }} options With markers, `next` may give "WindowMarker".
   */
  constructor(app, options = {}) {
    super(app, options);
    this.markers = options.markers ?? false;
  }

  /** @param {string} name */
  start(name, count = 0) {
    this.#needed = 0;
    return super.start(name, count);
  }

  /** @returns {Mark} */
  mark() {
    return { ...super.mark(), sawFinal: this.sawFinal };
  }

  /**
   * @param {Mark} mark
   * @param {string} rest
   */
  goTo(mark, rest) {
    this.sawFinal = mark.sawFinal;
    super.goTo(mark, rest);
  }

  /**
   * @param {number} _from
   * @param {number} to
   */
  boundary(_from, to) {
    return this.offset + to >= this.#needed ? to : 0;
  }

  enter() {
    if (this.#view.buffer !== this.bytes.buffer) this.#view = new DataView(this.bytes.buffer);
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   * @returns {any}
   */
  record(read) {
    if (this.delayed) this.delay = this.float64();
    const kind = this.markers ? this.#below(FINAL_MARKER + 1, "0, 1 or 2, for a tuple or a marker") : TUPLE;
    if (kind === TUPLE) return read(this);
    this.count--;
    if (kind === WINDOW_MARKER) return "WindowMarker";
    this.sawFinal = true;
    return this.abandon();
  }

  /**
   * Moves past some bytes, and returns their place.
   * @param {number} count
   */
  take(count) {
    const at = this.pos;
    this.pos += count;
    if (this.pos <= this.end) return at;
    this.#needed = this.position;
    this.pos = this.end;
    return this.expected(`${count} more bytes, found ${this.end - at}; the data is cut short, or has another schema`, at);
  }

  /**
   * @param {number} limit
   * @param {string} what
   */
  #below(limit, what, at = this.pos, n = this.uint8()) {
    if (n < limit) return n;
    this.pos = at;
    return this.expected(`${what}, found ${n}`);
  }

  boolean() {
    return this.uint8() !== 0;
  }

  int8() {
    return this.#view.getInt8(this.take(1));
  }

  int16() {
    return this.#view.getInt16(this.take(2));
  }

  int32() {
    return this.#view.getInt32(this.take(4));
  }

  int64() {
    return fromBigInt(this.#view.getBigInt64(this.take(8)));
  }

  uint8() {
    return this.#view.getUint8(this.take(1));
  }

  uint16() {
    return this.#view.getUint16(this.take(2));
  }

  uint32() {
    return this.#view.getUint32(this.take(4));
  }

  uint64() {
    return fromBigInt(this.#view.getBigUint64(this.take(8)));
  }

  float32() {
    return this.#view.getFloat32(this.take(4));
  }

  float64() {
    return this.#view.getFloat64(this.take(8));
  }

  #length() {
    const first = this.#below(LONG + 1, "a length");
    return first < LONG ? first : this.uint32();
  }

  /** @param {number} bound */
  #size(bound) {
    return this.#below(bound + 1, `a size of at most ${bound}`, this.pos, bound <= 0xff ? this.uint8() : bound <= 0xffff ? this.uint16() : this.uint32());
  }

  /** @param {number} count */
  raw(count) {
    return this.text.slice(this.take(count), this.pos);
  }

  rstring(bound = 0) {
    if (bound === 0) return this.raw(this.#length());
    const size = this.#size(bound);
    return this.raw(bound + 1).slice(0, size);
  }

  ustring() {
    let s = "";
    for (let at = this.take(2 * this.#length()); at < this.pos; at += 2) s += String.fromCharCode(this.#view.getUint16(at));
    return s;
  }

  blob() {
    return this.raw(Number(this.uint64()));
  }

  xml() {
    this.#below(XML_VERSION + 1, "the version of an xml value");
    return this.rstring();
  }

  /** @param {number} size */
  bits(size) {
    return this.bytes.subarray(this.take(size), this.pos).reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
  }

  timestamp() {
    return createTimestamp(this.int64(), this.uint32(), this.int32());
  }

  /** @param {string[]} names */
  oneOf(names) {
    return names[this.#below(names.length, `the index of one of ${names.join(", ")}`, this.pos, this.uint32())];
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   */
  counted(read, count = this.#length()) {
    const elements = [];
    while (elements.length < count) elements.push(read(this));
    return elements;
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   * @param {number} bound
   */
  slots(read, bound, flagged = false) {
    const size = this.#size(bound);
    return this.counted(read, bound).filter((_, i) => (flagged ? this.boolean() : i < size));
  }
}
