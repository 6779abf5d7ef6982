// How the JSONToTuple operator converts: a value of the wrong kind goes by way of its text, as in Java.
import { SplError } from "../app/errors.mjs";
import { fromBigInt, signed, toFloat32 } from "../values/int64.mjs";
import { tree } from "./javaJson.mjs";
import { JsonScanner, Malformed } from "./jsonScanning.mjs";
import { trace } from "../app/logging.mjs";
import { decode, encode } from "../values/rstring.mjs";
import { create } from "../values/timestamp.mjs";

/** @import { Application, Operator } from "../app/running.mjs" */

/**
 * @param {number} x
 * @param {bigint} limit
 */
function saturated(x, limit) {
  return fromBigInt(x >= limit ? limit - 1n : x <= -limit ? -limit : BigInt(Math.trunc(x)));
}

export class JsonReader extends JsonScanner {
  /**
   * @param {string} what
   * @returns {never}
   */
  expected(what, offset = this.pos) {
    throw new Malformed("VALUE_INVALID", offset, `Expected ${what}.`);
  }

  /** Like firstKey, for where there must be an object. */
  openObject() {
    return this.kind() === "object" ? this.firstKey() : this.expected("an object");
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   * @param {boolean} keepsNulls
   */
  elements(read, keepsNulls) {
    if (this.kind() !== "array") this.expected("an array");
    const elements = [];
    for (let more = this.firstElement(); more; more = this.nextElement()) {
      if (!this.acceptNull()) elements.push(read(this));
      else if (keepsNulls) elements.push(null);
    }
    return elements;
  }

  asString() {
    return this.kind() === "string" ? this.string() : tree(this.tree());
  }

  asBoolean() {
    return this.kind() === "boolean" ? this.boolean() : this.asString().toLowerCase() === "true";
  }

  /**
   * The text of a number, for which "" is 0.
   * @param {RegExp} pattern
   * @param {string} what
   */
  #numeral(pattern, what) {
    const start = this.pos;
    return pattern.exec(this.asString() || "0")?.[1] ?? this.expected(what, start);
  }

  /**
   * Gives an int64, for the caller to wrap. A float saturates, and a string must fit.
   * @param {number} bits
   * @param {boolean} isSigned
   */
  asInteger(bits, isSigned) {
    if (this.kind() !== "number") return this.#textAsInteger(bits, isSigned);
    const n = this.number();
    return this.wasInteger ? signed(n) : saturated(Number(n), bits === 64 ? 2n ** 63n : 2n ** 31n);
  }

  /**
   * @param {number} bits
   * @param {boolean} isSigned
   */
  #textAsInteger(bits, isSigned) {
    const start = this.pos;
    const n = BigInt(this.#numeral(/^([-+]?\d{1,40})$/, "an integer"));
    const fits = n === BigInt.asIntN(bits, n) || (!isSigned && n === BigInt.asUintN(bits, n));
    return fits ? signed(fromBigInt(n)) : this.expected(`an integer of ${bits} bits`, start);
  }

  asFloat64() {
    if (this.kind() === "number") return Number(this.number());
    return Number(this.#numeral(/^\s*([-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|NaN|Infinity))[dDfF]?\s*$/, "a number"));
  }

  asFloat32() {
    if (this.kind() !== "number") return Math.fround(this.asFloat64());
    const n = this.number();
    return this.wasInteger ? toFloat32(n) : Math.fround(Number(n));
  }

  /** The float's exact value is cut to nanoseconds. */
  asTimestamp() {
    const start = this.pos;
    const x = this.asFloat64();
    if (!(Math.abs(x) < 2 ** 63)) this.expected("a time in seconds", start);
    const [seconds, fraction] = x.toFixed(100).split(".");
    const nanoseconds = Number(fraction.slice(0, 9));
    return create(fromBigInt(BigInt(seconds)), x < 0 ? 0 - nanoseconds : nanoseconds);
  }

  /** Gives its text. */
  asDecimal() {
    return this.#numeral(/^([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)$/i, "a number");
  }
}

/**
 * @template T, Seed
 * @param {string} text
 * @param {(input: JsonReader, seed: Seed) => T} read
 * @param {Seed} seed
 */
export function convert(text, read, seed) {
  const input = new JsonReader(text, true);
  try {
    const value = read(input, seed);
    // JSON4J looks one token past the end, and minds only what is no token.
    if (input.peek() !== 0 && !/^(?:[-\d"'{}[\],:]|true|false|null)/.test(text.slice(input.pos))) input.fail("MULTIPLE_ROOTS");
    return value;
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const excerpt = text.slice(Math.max(error.offset - 60, 0), error.offset + 40).replace(/[\t-\r]/g, " ");
    throw new SplError(`cannot convert the JSON at byte ${error.offset} of \`${decode(excerpt)}\`: ${error.message}`);
  }
}

/**
 * Like convert, but traces a failure and gives undefined.
 * @template T, Seed
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} text
 * @param {(input: JsonReader, seed: Seed) => T} read
 * @param {Seed} seed
 */
export function attempt(app, operator, text, read, seed) {
  try {
    return convert(text, read, seed);
  } catch (error) {
    if (!(error instanceof SplError)) throw error;
    trace(app, operator, "error", encode(error.message));
    return undefined;
  }
}
