// Reads values in their text forms, for casts from strings and for files.
import { SplError } from "../app/errors.mjs";
import { POWERS_OF_TEN, toFloat32 } from "./float.mjs";
import { fromBigInt, nearest, unsigned } from "./int64.mjs";
import { decode, encode, ESCAPE_LETTERS, ESCAPED, quote } from "./rstring.mjs";
import { slice } from "../formats/slicing.mjs";

const [QUOTE, APOSTROPHE, PLUS, MINUS, POINT, ZERO, BACKSLASH, UNDERSCORE] = Array.from("\"'+-.0\\_", (c) => c.charCodeAt(0));

/** A number that is near one below this is an int64. */
export const SURELY_INT64 = 9.2e18;

/** Text that is not what the type calls for. Whoever asked for the value says where it was. */
export class Mismatch extends Error {}

/** Scans `bytes` up to `end`, where there is a 0. `text` holds the same bytes, to be sliced. */
export class Scanner {
  bytes = new Uint8Array(256);
  text = "";
  pos = 0;
  end = 0;

  /**
   * @param {string} what
   * @returns {never}
   */
  expected(what, at = this.pos) {
    throw Object.assign(new Mismatch(what), { at });
  }

  /** Skips white space, and returns the byte after it. */
  peek() {
    let byte = this.bytes[this.pos];
    while (byte === 32 || (byte >= 9 && byte <= 13)) byte = this.bytes[++this.pos];
    return byte;
  }

  /** @param {string} character */
  accept(character) {
    if (this.peek() !== character.charCodeAt(0)) return false;
    this.pos++;
    return true;
  }

  /** @param {string} character */
  expect(character) {
    return this.accept(character) ? this : this.expected(`"${character}"`);
  }

  /**
   * Reads a whole number, which is exact if it is a safe integer.
   * @param {string} type
   */
  #wholeNumber(type) {
    const sign = this.peek();
    const { bytes } = this;
    const first = sign === MINUS || sign === PLUS ? this.pos + 1 : this.pos;
    let pos = first;
    let n = 0;
    for (let digit = bytes[pos] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++pos] - ZERO) n = n * 10 + digit;
    if (pos === first) this.expected(type);
    this.pos = pos;
    return sign === MINUS ? 0 - n : n;
  }

  /**
   * @param {string} type
   * @param {number} least
   * @param {number} most
   */
  #narrow(type, least, most) {
    const start = this.pos;
    const n = this.#wholeNumber(type);
    return n >= least && n <= most ? n : this.expected(type, start);
  }

  /**
   * @param {string} type
   * @param {bigint} least
   * @param {bigint} most
   */
  #wide(type, least, most) {
    const start = this.pos;
    const near = this.#wholeNumber(type);
    if (near <= Number.MAX_SAFE_INTEGER && near >= Number.MIN_SAFE_INTEGER) return near;
    if (near > 0 && near < SURELY_INT64) return this.exactly(near);
    const n = BigInt(this.text.slice(start, this.pos));
    return n >= least && n <= most ? fromBigInt(n) : this.expected(type, start);
  }

  /**
   * The int64 above 2^53 whose digits have just been read. Only the last few are in doubt.
   * @param {number} near What they came to as a float.
   */
  exactly(near) {
    const { bytes, pos: end } = this;
    let last = 0;
    for (let pos = end - 6; pos < end; pos++) last = last * 10 + (bytes[pos] ^ ZERO);
    return nearest(near, (Math.imul((near - last) / 1e6 + 0.5, 1e6) + last) | 0);
  }

  int8() {
    return this.#narrow("an int8", -0x80, 0x7f) | 0;
  }

  int16() {
    return this.#narrow("an int16", -0x8000, 0x7fff) | 0;
  }

  int32() {
    return this.#narrow("an int32", -0x80000000, 0x7fffffff) | 0;
  }

  int64() {
    return this.#wide("an int64", -0x8000000000000000n, 0x7fffffffffffffffn);
  }

  uint8() {
    return this.#narrow("a uint8", 0, 0xff) | 0;
  }

  // Like C++ streams, the wider unsigned types take a minus sign, and wrap.
  uint16() {
    return this.#narrow("a uint16", -0xffff, 0xffff) & 0xffff;
  }

  uint32() {
    return this.#narrow("a uint32", -0xffffffff, 0xffffffff) >>> 0;
  }

  uint64() {
    return unsigned(this.#wide("a uint64", -0xffffffffffffffffn, 0xffffffffffffffffn));
  }

  float32() {
    const start = this.pos;
    const x = toFloat32(this.float64(), () => this.text.slice(start, this.pos));
    return Number.isFinite(x) ? x : this.expected("a float32", start);
  }

  float64() {
    const sign = this.peek();
    const { bytes, pos: start } = this;
    const first = sign === MINUS || sign === PLUS ? start + 1 : start;
    let pos = first;
    let digits = 0;
    let point = -1;
    for (let byte = bytes[pos]; ; byte = bytes[++pos]) {
      if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
      else if (byte === POINT && point < 0) point = pos;
      else break;
    }
    const count = pos - first - (point < 0 ? 0 : 1);
    if (count === 0 || count > 15 || (bytes[pos] | 0x20) === 0x65) return this.anyFloat();
    // Both operands are exact, so the one division rounds correctly.
    const x = point < 0 ? digits : digits / POWERS_OF_TEN[pos - point - 1];
    this.pos = pos;
    return sign === MINUS ? -x : x;
  }

  anyFloat() {
    const start = this.pos;
    const x = Number(this.match(/[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y, "a number"));
    return Number.isFinite(x) ? x : this.expected("a number that fits", start);
  }

  /**
   * @param {RegExp} pattern Sticky.
   * @param {string} what
   */
  match(pattern, what) {
    this.peek();
    pattern.lastIndex = this.pos;
    const found = pattern.exec(this.text)?.[0] ?? this.expected(what);
    this.pos += found.length;
    return found;
  }

  /**
   * Reports whether some text comes next, without moving.
   * @param {string} word
   */
  #sees(word) {
    const { bytes, pos } = this;
    for (let i = 0; i < word.length; i++) if (bytes[pos + i] !== word.charCodeAt(i)) return false;
    return true;
  }

  /** @param {string} word */
  #acceptWord(word) {
    this.peek();
    if (!this.#sees(word)) return false;
    const next = this.bytes[this.pos + word.length];
    if ((next ^ ZERO) <= 9 || next === UNDERSCORE || ((next | 0x20) >= 0x61 && (next | 0x20) <= 0x7a)) return false;
    this.pos += word.length;
    return true;
  }

  boolean() {
    return this.#acceptWord("true") || (!this.#acceptWord("false") && this.expected("true or false"));
  }

  /** @param {string[]} names */
  oneOf(names) {
    const start = this.pos;
    return names[names.indexOf(this.match(/\w*/y, ""))] ?? this.expected(`one of ${names.join(", ")}`, start);
  }

  acceptNull() {
    return this.#acceptWord("null");
  }

  /** Reads a string in either kind of quotes. */
  quoted() {
    const closer = this.peek();
    if (closer !== QUOTE && closer !== APOSTROPHE) this.expected("a string in quotes");
    const { bytes, pos: opener } = this;
    let s = "";
    for (let start = opener + 1, pos = start; pos < this.end; pos++) {
      if (bytes[pos] === closer) {
        this.pos = pos + 1;
        return s + slice(this.text, bytes, start, pos);
      }
      if (bytes[pos] === BACKSLASH) {
        this.pos = pos;
        s += this.text.slice(start, pos) + this.#escape();
        start = this.pos;
        pos = start - 1;
      }
    }
    this.pos = this.end;
    return this.expected("a closing quote", opener);
  }

  #escape() {
    if (this.text[this.pos + 1] === "u") {
      return encode(JSON.parse(`"${this.match(/(?:\\u[\da-fA-F]{4})+/y, "four hex digits after \\u")}"`));
    }
    const letter = this.text[this.pos + 1];
    this.pos += 2;
    return ESCAPED[ESCAPE_LETTERS.indexOf(letter)] ?? letter;
  }

  /**
   * Reads what precedes the value of an attribute.
   * @param {string} opener
   * @param {string} name
   */
  attribute(opener, name) {
    this.expect(opener).peek();
    if (!this.#sees(name)) this.expected(`the attribute ${name}`);
    this.pos += name.length;
    return this.expect("=");
  }

  /**
   * @template T
   * @param {T} tuple
   */
  endTuple(tuple) {
    this.expect("}");
    return tuple;
  }

  /**
   * @template T
   * @param {string} brackets
   * @param {(input: this) => T} read
   */
  elements(brackets, read) {
    /** @type {T[]} */
    const elements = [];
    if (this.expect(brackets[0]).accept(brackets[1])) return elements;
    do elements.push(read(this));
    while (this.accept(","));
    this.expect(brackets[1]);
    return elements;
  }

  /**
   * Reads into an empty map. A repeated key keeps its first value.
   * @template K, V
   * @template {{ has(key: K): boolean, set(key: K, value: V): unknown }} M
   * @param {M} map
   * @param {(input: this) => K} readKey
   * @param {(input: this) => V} readValue
   */
  entries(map, readKey, readValue) {
    this.elements("{}", () => {
      const key = readKey(this);
      const value = readValue(this.expect(":"));
      if (!map.has(key)) map.set(key, value);
    });
    return map;
  }
}

const caster = new Scanner();

/**
 * Casts a string.
 * @template T
 * @param {string} text
 * @param {(input: Scanner) => T} read
 * @param {string} type
 */
export function parse(text, read, type) {
  if (caster.bytes.length <= text.length) caster.bytes = new Uint8Array(2 * text.length);
  const { bytes } = caster;
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  bytes[text.length] = 0;
  caster.text = text;
  caster.pos = 0;
  caster.end = text.length;
  try {
    const value = read(caster);
    caster.peek();
    if (caster.pos === text.length) return value;
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
  }
  return refuseCast(text, type);
}

/**
 * @param {string} text
 * @param {string} type
 * @returns {never}
 */
function refuseCast(text, type) {
  throw new SplError(`${decode(quote(text.slice(0, 200)))} cannot be cast to ${type}`);
}

/**
 * Unlike other casts, this allows no white space.
 * @param {string} text
 * @param {string[]} names
 */
export function toEnum(text, names) {
  return names[names.indexOf(text)] ?? refuseCast(text, `enum{${names.join(", ")}}`);
}

/**
 * The value of a text that is just a few digits, or else -1.
 * @param {string} text
 * @param {number} most
 */
function plainDigits(text, most) {
  if (text.length === 0 || text.length > most) return -1;
  let n = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) ^ ZERO;
    if (digit > 9) return -1;
    n = n * 10 + digit;
  }
  return n;
}

/** @param {string} text */
export function toInt32(text) {
  const n = plainDigits(text, 9);
  return n < 0 ? parse(text, (input) => input.int32(), "int32") : n | 0;
}

/** @param {string} text */
export function toInt64(text) {
  const n = plainDigits(text, 15);
  return n < 0 ? parse(text, (input) => input.int64(), "int64") : n;
}

/** @param {string} text */
export function toFloat64(text) {
  let digits = 0;
  let point = -1;
  let i = 0;
  for (; i < text.length; i++) {
    const byte = text.charCodeAt(i);
    if ((byte ^ ZERO) <= 9) digits = digits * 10 + (byte ^ ZERO);
    else if (byte === POINT && point < 0 && i > 0) point = i;
    else break;
  }
  if (i === 0 || i > 15 || i < text.length) return parse(text, (input) => input.float64(), "float64");
  return point < 0 ? digits : digits / POWERS_OF_TEN[i - point - 1];
}
