// Reads JSON from an rstring. The JSON toolkit's functions use RapidJSON, whose errors and offsets
// these are. Its operators use JSON4J, which is lenient.
import { POWERS_OF_TEN } from "../values/float.mjs";
import { fromBigInt } from "../values/int64.mjs";
import { encode } from "../values/rstring.mjs";
import { slice } from "../formats/slicing.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @typedef {null | boolean | string | bigint | number | Tree[] | Members} Tree A bigint was written as an integer. */
/** @typedef {Map<string, Tree> & {}} Members */

/** What each JsonParseStatus means, in its order. Programs can print these, so they are RapidJSON's. */
export const PROBLEMS = {
  PARSED: "No error.",
  DOCUMENT_EMPTY: "The document is empty.",
  MULTIPLE_ROOTS: "The document root must not be followed by other values.",
  VALUE_INVALID: "Invalid value.",
  KEY_MISSING: "Missing a name for object member.",
  COLON_MISSING: "Missing a colon after a name of object member.",
  OBJECT_COMMA_OR_BRACKET_MISSING: "Missing a comma or '}' after an object member.",
  ARRAY_COMMA_OR_BRACKET_MISSING: "Missing a comma or ']' after an array element.",
  UNICODE_ESCAPE_INVALID: "Incorrect hex digit after \\u escape in string.",
  UNICODE_SURROGATE_INVALID: "The surrogate pair in string is invalid.",
  STRING_ESCAPE_INVALID: "Invalid escape character in string.",
  STRING_QUOTATION_MISSING: "Missing a closing quotation mark in string.",
  STRING_INVALID_ENCODING: "Invalid encoding in string.",
  NUMBER_TOO_BIG: "Number too big to be stored in double.",
  NUMBER_MISS_FRACTION: "Miss fraction part in number.",
  NUMBER_MISS_EXPONENT: "Miss exponent in number.",
  TERMINATION: "Terminate parsing due to Handler error.",
  SYNTAX_ERROR: "Unspecific syntax error.",
};

const MAX_DEPTH = 1000;
const BOM = "\xef\xbb\xbf";
const [QUOTE, APOSTROPHE, COMMA, MINUS, POINT, ZERO, COLON, BACKSLASH, LEFT_BRACKET, RIGHT_BRACKET, LEFT_BRACE, RIGHT_BRACE, LETTER_E, LETTER_F, LETTER_N, LETTER_T] =
  Array.from("\"',-.0:\\[]{}efnt", (c) => c.charCodeAt(0));

/** Text that is not JSON. */
export class Malformed extends Error {
  /**
   * @param {keyof typeof PROBLEMS} status
   * @param {number} offset
   */
  constructor(status, offset, message = PROBLEMS[status]) {
    super(message);
    this.status = status;
    this.offset = offset;
  }
}

const encoder = new TextEncoder();
/** The bytes of the text being read, if it fits. One scanner is at work at a time. */
const usualBytes = new Uint8Array(1 << 16);

/**
 * The bytes of an rstring, and then a 0. They are quicker to go through than the string.
 * @param {string} text
 */
function bytesOf(text) {
  const bytes = text.length < usualBytes.length ? usualBytes : new Uint8Array(text.length + 1);
  const { read, written } = encoder.encodeInto(text, bytes);
  if (read !== text.length || written !== read) for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  bytes[text.length] = 0;
  return bytes;
}

export class JsonScanner {
  depth = 0;
  /** Whether the last number was written as an integer, and fits in 64 bits. */
  wasInteger = false;
  /** Whether half a surrogate pair, and a number beyond a float64, are errors. JSON itself allows both. */
  refusesOddities;

  /**
   * @param {string} text
   * @param {boolean} lenient Allows 'strings', raw control characters, .5, 5., octal, and a comma before a closing bracket.
   */
  constructor(text, lenient) {
    this.text = text;
    this.bytes = bytesOf(text);
    this.refusesOddities = !lenient;
    this.lenient = lenient;
    this.pos = text.charCodeAt(0) === 0xef && text.startsWith(BOM) ? BOM.length : 0;
  }

  /**
   * @param {keyof typeof PROBLEMS} status
   * @returns {never}
   */
  fail(status, offset = this.pos) {
    throw new Malformed(status, offset);
  }

  /** @param {number} pos At the end there is a 0. */
  byteAt(pos) {
    return this.bytes[pos];
  }

  /** Skips white space, and returns the byte after it. */
  peek() {
    let byte = this.byteAt(this.pos);
    while (byte <= 32 && (byte === 32 || byte === 10 || byte === 13 || byte === 9)) byte = this.byteAt(++this.pos);
    return byte;
  }

  /** What comes next. All that is nothing else is taken for a number. */
  kind() {
    const byte = this.peek();
    if (byte === QUOTE || (byte === APOSTROPHE && this.lenient)) return "string";
    if (byte < LEFT_BRACKET) return "number";
    if (byte === LEFT_BRACE) return "object";
    if (byte === LEFT_BRACKET) return "array";
    return byte === LETTER_N ? "null" : byte === LETTER_T || byte === LETTER_F ? "boolean" : "number";
  }

  /** Enters the object that comes next. Like nextKey, it gives undefined at its end. */
  firstKey() {
    this.#enter();
    return this.#leaves(RIGHT_BRACE) ? undefined : this.#key();
  }

  nextKey() {
    return this.#goesOn(RIGHT_BRACE, "OBJECT_COMMA_OR_BRACKET_MISSING") ? this.#key() : undefined;
  }

  /** Enters the array that comes next. Like nextElement, it gives false at its end. */
  firstElement() {
    this.#enter();
    return !this.#leaves(RIGHT_BRACKET);
  }

  nextElement() {
    return this.#goesOn(RIGHT_BRACKET, "ARRAY_COMMA_OR_BRACKET_MISSING");
  }

  #enter() {
    if (++this.depth > MAX_DEPTH) throw new Malformed("TERMINATION", this.pos, `Nested more than ${MAX_DEPTH} deep.`);
    this.pos++;
  }

  /** @param {number} closer */
  #leaves(closer) {
    if (this.peek() !== closer) return false;
    this.pos++;
    this.depth--;
    return true;
  }

  /**
   * @param {number} closer
   * @param {keyof typeof PROBLEMS} problem
   */
  #goesOn(closer, problem) {
    if (this.peek() !== COMMA) return this.#leaves(closer) ? false : this.fail(problem);
    this.pos++;
    return !(this.lenient && this.#leaves(closer));
  }

  #key() {
    if (this.peek() !== QUOTE && this.kind() !== "string") this.fail("KEY_MISSING");
    const key = this.string();
    if (this.peek() !== COLON) this.fail("COLON_MISSING");
    this.pos++;
    return key;
  }

  /** @param {string} word */
  #word(word) {
    for (let i = 0; i < word.length; i++, this.pos++) {
      if (this.byteAt(this.pos) !== word.charCodeAt(i)) this.fail("VALUE_INVALID");
    }
  }

  acceptNull() {
    if (this.peek() !== LETTER_N) return false;
    this.#word("null");
    return true;
  }

  boolean() {
    const value = this.peek() === LETTER_T;
    this.#word(value ? "true" : "false");
    return value;
  }

  /** Reads the string that comes next, as an rstring. */
  string() {
    const { bytes, pos: opener } = this;
    let pos = opener + 1;
    let byte = bytes[pos];
    while (byte !== QUOTE && byte !== BACKSLASH && byte >= 32) byte = bytes[++pos];
    if (byte !== QUOTE || bytes[opener] !== QUOTE) return this.#anyString();
    this.pos = pos + 1;
    return slice(this.text, bytes, opener + 1, pos);
  }

  #anyString() {
    const { text } = this;
    const closer = text.charCodeAt(this.pos);
    let s = "";
    for (let start = this.pos + 1, pos = start; pos < text.length; pos++) {
      const byte = text.charCodeAt(pos);
      if (byte === closer) {
        this.pos = pos + 1;
        return s + text.slice(start, pos);
      }
      if (byte === BACKSLASH) {
        this.pos = pos;
        s += text.slice(start, pos) + this.#escape();
        start = this.pos;
        pos = start - 1;
      } else if (byte < 32 && !this.lenient) {
        this.fail(byte === 0 ? "STRING_QUOTATION_MISSING" : "STRING_ESCAPE_INVALID", pos);
      }
    }
    return this.fail("STRING_QUOTATION_MISSING", text.length);
  }

  #escape() {
    const { text, pos: start } = this;
    const letter = text[start + 1];
    if (letter !== "u") {
      this.pos += 2;
      return "\"\\/\b\f\n\r\t'"[(this.lenient ? "\"\\/bfnrt'" : '"\\/bfnrt').indexOf(letter)] ?? this.fail("STRING_ESCAPE_INVALID", start);
    }
    let units = this.#codeUnit(start);
    if (units >= "\ud800" && units <= "\udbff") {
      if (text.startsWith("\\u", this.pos)) units += this.#codeUnit(start);
      if (this.refusesOddities && !(units[1] >= "\udc00" && units[1] <= "\udfff")) this.fail("UNICODE_SURROGATE_INVALID", start);
    }
    return encode(units);
  }

  /** @param {number} escapeStart */
  #codeUnit(escapeStart) {
    const hex = this.text.slice(this.pos + 2, (this.pos += 6));
    return /^[\da-f]{4}$/i.test(hex) ? String.fromCharCode(parseInt(hex, 16)) : this.fail("UNICODE_ESCAPE_INVALID", escapeStart);
  }

  /**
   * Reads the number that comes next, and sets wasInteger.
   * @returns {Int64} Or any float, if it was no integer.
   */
  number() {
    const start = this.pos;
    const first = this.byteAt(start) === MINUS ? start + 1 : start;
    let pos = first;
    let digits = 0;
    let point = -1;
    let byte = this.byteAt(pos);
    for (; ; byte = this.byteAt(++pos)) {
      if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
      else if (byte === POINT && point < 0) point = pos;
      else break;
    }
    const wholeDigits = (point < 0 ? pos : point) - first;
    const unusual = wholeDigits === 0 || point === pos - 1 || (wholeDigits > 1 && this.byteAt(first) === ZERO);
    if (unusual || pos - first > 15 || (byte | 0x20) === LETTER_E) return this.#anyNumber(first);
    this.pos = pos;
    this.wasInteger = point < 0;
    if (point < 0) return first > start ? 0 - digits : digits;
    // Both operands are exact, so the one division rounds correctly.
    return (first > start ? -digits : digits) / POWERS_OF_TEN[pos - point - 1];
  }

  /** @param {number} first Where its digits begin. */
  #anyNumber(first) {
    const start = this.pos;
    const pattern = this.lenient ? /(?:\d+|(?=\.\d))(\.\d*)?(e[-+]?\d*)?/iy : /(?:0|[1-9]\d*)(\.\d*)?(e[-+]?\d*)?/iy;
    pattern.lastIndex = first;
    const [digits, fraction, exponent = ""] = pattern.exec(this.text) ?? this.fail("VALUE_INVALID", first);
    this.pos = pattern.lastIndex;
    if (fraction === "." && !this.lenient) this.fail("NUMBER_MISS_FRACTION", this.pos - exponent.length);
    if (/\D$/.test(exponent)) this.fail("NUMBER_MISS_EXPONENT");
    const x = Number(this.text.slice(start, this.pos));
    this.wasInteger = !fraction && !exponent && digits.length <= 20;
    if (this.wasInteger) {
      if (/^0\d*[89]/.test(digits)) this.fail("VALUE_INVALID", start);
      const n = BigInt(digits.replace(/^0(?=\d)/, "0o")) * (first > start ? -1n : 1n);
      if (n >= -(2n ** 63n) && n < 2n ** 64n) return fromBigInt(n);
      this.wasInteger = false;
    }
    return Number.isFinite(x) || !this.refusesOddities ? x : this.fail("NUMBER_TOO_BIG", start);
  }

  /** Checks the next value, and keeps nothing of it. */
  skip() {
    const kind = this.kind();
    if (kind === "object") for (let key = this.firstKey(); key !== undefined; key = this.nextKey()) this.skip();
    else if (kind === "array") for (let more = this.firstElement(); more; more = this.nextElement()) this.skip();
    else if (kind === "number") this.number();
    else this.tree();
  }

  /**
   * Of members with one name, JSON4J keeps the last and RapidJSON finds the first.
   * @returns {Tree}
   */
  tree() {
    switch (this.kind()) {
      case "string":
        return this.string();
      case "boolean":
        return this.boolean();
      case "null":
        this.acceptNull();
        return null;
      case "number": {
        const n = this.number();
        return this.wasInteger ? BigInt(n) : n;
      }
      case "array": {
        const elements = [];
        for (let more = this.firstElement(); more; more = this.nextElement()) elements.push(this.tree());
        return elements;
      }
    }
    /** @type {Members} */
    const members = new Map();
    for (let key = this.firstKey(); key !== undefined; key = this.nextKey()) {
      const value = this.tree();
      if (this.lenient || !members.has(key)) members.set(key, value);
    }
    return members;
  }
}
