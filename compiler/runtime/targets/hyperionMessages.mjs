// Hyperion's messages, which are JSON objects, as tuples. Their text is held as an rstring.
import { SplError } from "../app/errors.mjs";
import { fromBigInt, signed } from "../values/int64.mjs";
import { JsonReader } from "../json/jsonReading.mjs";
import { Malformed } from "../json/jsonScanning.mjs";
import { encode } from "../values/rstring.mjs";
import { create } from "../values/timestamp.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:[.,](\d+))?(Z|[-+]\d\d(?::?\d\d)?)$/i;
const NEEDS_ESCAPE = /[\0-\x1f"\\]/;
/** The most seconds from 1970 that a Date holds. */
const LATEST = 8.64e12;

/** What the schema leaves of one object in a message. */
export class Rest {
  /** The members as they were written, each after a comma. */
  members = "";
  /** @type {string[] | undefined} The optional attributes that had no member. */
  absent;
  /** @type {Map<string, Rest> | undefined} */
  nested;

  /** @param {string} [message] The whole text, for the outermost object. */
  constructor(message) {
    this.message = message;
  }

  /** @param {string} name */
  open(name) {
    const rest = new Rest();
    (this.nested ??= new Map()).set(name, rest);
    return rest;
  }

  /** @param {string} name */
  within(name) {
    return this.nested?.get(name) ?? NOTHING;
  }

  /** @param {string} name */
  lacks(name) {
    (this.absent ??= []).push(name);
    return null;
  }

  /**
   * The member for an attribute that is null. One that was not in the message stays out of it.
   * @param {string} name
   */
  nullMember(name) {
    return this.absent?.includes(name) ? "" : `,"${name}":null`;
  }

  /** @param {string} members Those of the tuple, each after a comma. */
  object(members) {
    return `{${(members + this.members).slice(1)}}`;
  }
}

export const NOTHING = new Rest();

/** Unlike the JSON toolkit's reader, it refuses a value that it would have to change. */
export class MessageReader extends JsonReader {
  #memberStart = 0;
  /** The name of the member being read. */
  #name = "the message";

  firstKey() {
    this.#memberStart = this.pos + 1;
    return this.#named(super.firstKey());
  }

  nextKey() {
    this.peek();
    this.#memberStart = this.pos + 1;
    return this.#named(super.nextKey());
  }

  /** @param {string | undefined} key */
  #named(key) {
    if (key !== undefined) this.#name = key;
    return key;
  }

  /**
   * Passes over the value of a member, and keeps the member's text.
   * @param {Rest} rest
   */
  keep(rest) {
    const start = this.#memberStart;
    this.refusesOddities = false;
    this.skip();
    this.refusesOddities = true;
    rest.members += `,${this.text.slice(start, this.pos)}`;
  }

  /**
   * @param {string} what
   * @returns {never}
   */
  expected(what) {
    throw new SplError(`${this.#name} must be ${what}`);
  }

  /**
   * @param {string} name
   * @returns {never}
   */
  missing(name) {
    throw new SplError(`${name} is missing`);
  }

  /**
   * @template T
   * @param {(input: this) => T} read
   */
  array(read) {
    if (this.kind() !== "array") this.expected("an array");
    const elements = [];
    for (let more = this.firstElement(); more; more = this.nextElement()) elements.push(read(this));
    return elements;
  }

  /**
   * @template K, V
   * @param {(input: MessageReader) => K} readKey
   * @param {(input: this) => V} readValue
   */
  entries(readKey, readValue) {
    const entries = [];
    for (let key = this.openObject(); key !== undefined; key = this.nextKey()) {
      const name = new MessageReader(string(key), false);
      name.#name = `the key ${key}`;
      entries.push([readKey(name), readValue(this)]);
    }
    return entries;
  }

  asString() {
    return this.kind() === "string" ? this.string() : this.expected("a string");
  }

  /** @param {string[]} values */
  oneOf(values) {
    return values[values.indexOf(this.kind() === "string" ? this.string() : "")] ?? this.expected(`one of ${values.join(", ")}`);
  }

  asBoolean() {
    return this.kind() === "boolean" ? this.boolean() : this.oneOf(["true", "false"]) === "true";
  }

  /** Whether a number comes next. The scanner takes any other garbage for one. */
  #atNumber() {
    const byte = this.peek();
    return byte === 0x2d || (byte >= 0x30 && byte <= 0x39);
  }

  /** The text of a number, which Hyperion's plugins may have put in quotes. */
  asDecimal() {
    const quoted = this.kind() === "string";
    const start = this.pos;
    if (this.#atNumber()) this.number();
    const text = quoted ? this.string() : this.text.slice(start, this.pos);
    return /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i.test(text) ? text : this.expected("a number");
  }

  asFloat64() {
    return Number(this.#atNumber() ? this.number() : this.asDecimal());
  }

  asFloat32() {
    return Math.fround(this.asFloat64());
  }

  /**
   * @param {number} bits
   * @param {boolean} isSigned
   */
  asInteger(bits, isSigned) {
    const n = this.#wholeNumber();
    const limit = 2 ** (isSigned ? bits - 1 : bits);
    if (n >= (isSigned ? -limit : 0) && n < limit) return signed(n);
    return this.expected(`a whole number that fits in ${isSigned ? "an " : "a u"}int${bits}`);
  }

  /** Gives NaN for any other number, and for a float so large that it may have been rounded. */
  #wholeNumber() {
    const n = this.#atNumber() ? this.number() : new MessageReader(this.asDecimal().replace(/^(-?)0+(?=\d)/, "$1"), false).number();
    return typeof n === "bigint" ? n : Number.isSafeInteger(n) ? n + 0 : NaN;
  }

  asTimestamp() {
    if (this.#atNumber()) return super.asTimestamp();
    const [, day, time, seconds = ":00", fraction = "", zone = ""] = ISO_TIME.exec(this.kind() === "string" ? this.string() : "") ?? [];
    const offset = zone.length === 1 ? "Z" : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`;
    const milliseconds = Date.parse(`${day}T${time}${seconds}${offset}`);
    // Date.parse takes 30 February for a day in March.
    if (Number.isNaN(milliseconds) || !new Date(day).toISOString().startsWith(day)) this.expected("a time with its zone, such as 2020-06-01T12:00:00Z");
    return create(fromBigInt(BigInt(milliseconds / 1000)), Number(fraction.padEnd(9, "0").slice(0, 9)));
  }

  asBlob() {
    const text = this.asString();
    try {
      return atob(text);
    } catch {
      return this.expected("base64");
    }
  }
}

/**
 * Knows which message each task is working on, so that the rest of that message can follow its tuples.
 */
export class Provenance {
  /** @type {WeakMap<object, Rest>} By task, and by tuple for those that an operator holds. */
  #rests = new WeakMap();
  #scheduler;

  /** @param {Application} app */
  constructor(app) {
    this.#scheduler = app.scheduler;
  }

  get current() {
    return this.#rests.get(/** @type {object} */ (this.#scheduler.current)) ?? NOTHING;
  }

  set current(rest) {
    this.#rests.set(/** @type {object} */ (this.#scheduler.current), rest);
  }

  /**
   * Gives a copy of a tuple, for an operator that may hand it on much later.
   * @param {object} tuple
   */
  tag(tuple) {
    const copy = { ...tuple };
    this.#rests.set(copy, this.current);
    return copy;
  }

  /** @param {object} tuple */
  of(tuple) {
    return this.#rests.get(tuple) ?? NOTHING;
  }

  /**
   * Reads a message, and makes it the current one.
   * @template T
   * @param {string} text
   * @param {(input: MessageReader, rest: Rest) => T} read
   */
  read(text, read) {
    const input = new MessageReader(text, false);
    try {
      const tuple = read(input, (this.current = new Rest(text)));
      if (input.peek() !== 0 || input.pos < text.length) input.fail("MULTIPLE_ROOTS");
      return tuple;
    } catch (error) {
      throw error instanceof Malformed ? new SplError(`it is not JSON at byte ${error.offset}: ${error.message}`) : error;
    }
  }
}

/** @param {string} s */
export function string(s) {
  return NEEDS_ESCAPE.test(s) ? JSON.stringify(s) : `"${s}"`;
}

/** @param {string} s */
export function ustring(s) {
  return string(encode(s));
}

/**
 * A member's name, from the JSON of a map's key.
 * @param {string} json
 */
export function key(json) {
  return json[0] === '"' ? json : `"${json}"`;
}

/** @param {string} bytes */
export function blob(bytes) {
  return `"${btoa(bytes)}"`;
}

/** @param {Timestamp} t */
export function timestamp({ seconds, nanoseconds }) {
  const borrow = nanoseconds < 0 ? 1 : 0;
  const whole = Number(seconds) - borrow;
  if (Math.abs(whole) > LATEST) throw new SplError(`the time of ${seconds} seconds has no date`);
  const fraction = String(nanoseconds + borrow * 1e9).padStart(9, "0").replace(/(?:000)+$/, "");
  return `"${new Date(whole * 1000).toISOString().slice(0, -5)}${fraction && `.${fraction}`}Z"`;
}
