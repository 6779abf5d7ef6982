// rstring: a JavaScript string in which each code unit is one byte.
import { outOfRange } from "./errors.mjs";

/** @import { Int64 } from "./int64.mjs" */

const BEYOND_ASCII = /[^\0-\x7f]/;

/**
 * The UTF-8 of a text.
 * @param {string} text
 */
export function encode(text) {
  return BEYOND_ASCII.test(text) ? fromBytes(new TextEncoder().encode(text)) : text;
}

/**
 * The text of UTF-8 bytes. Those that are not valid become U+FFFD.
 * @param {string} s
 */
export function decode(s) {
  return BEYOND_ASCII.test(s) ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(toBytes(s)) : s;
}

/** @param {Uint8Array | number[]} bytes */
export function fromBytes(bytes) {
  let s = "";
  for (let i = 0; i < bytes.length; i += 8192) s += String.fromCharCode(...bytes.slice(i, i + 8192));
  return s;
}

/** @param {string} s */
export function toBytes(s) {
  const bytes = new Uint8Array(s.length);
  for (let i = 0; i < s.length; i++) bytes[i] = s.charCodeAt(i);
  return bytes;
}

export const ESCAPED = '\\"\0\x07\b\f\n\r\t\v';
export const ESCAPE_LETTERS = '\\"0abfnrtv';
const NEEDS_ESCAPE = /[\0-\x1f\x7f"\\]|\xc2[\x80-\x9f]/g;

/**
 * The text form: in quotes, with escapes.
 * @param {string} s
 */
export function quote(s) {
  return `"${s.replace(NEEDS_ESCAPE, escapeOf)}"`;
}

/** @param {string} character */
function escapeOf(character) {
  const letter = ESCAPE_LETTERS[ESCAPED.indexOf(character)];
  return `\\${letter ?? `u${character.charCodeAt(character.length - 1).toString(16).padStart(4, "0")}`}`;
}

/**
 * @param {string} s
 * @param {Int64} index
 */
export function at(s, index) {
  return s[/** @type {number} */ (index)] ?? outOfRange(index, s.length);
}

/**
 * s[from:to]. A negative bound is a huge unsigned one.
 * @param {string} s
 * @param {Int64} from
 * @param {Int64} to
 */
export function slice(s, from, to = s.length) {
  if (from < 0 || from > s.length) outOfRange(from, s.length);
  return s.slice(Number(from), to < 0 ? s.length : Number(to));
}

/**
 * s[:to], which IBM's runtime makes one byte short.
 * @param {string} s
 * @param {Int64} to
 */
export function prefix(s, to) {
  return to === 0 ? "" : slice(s, 0, Number(to) - 1);
}

/** @param {string} s */
export function lower(s) {
  return BEYOND_ASCII.test(s) ? s.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : s.toLowerCase();
}

/** @param {string} s */
export function upper(s) {
  return BEYOND_ASCII.test(s) ? s.replace(/[a-z]+/g, (run) => run.toUpperCase()) : s.toUpperCase();
}

/**
 * @param {string} set
 * @param {number} byte
 */
function holds(set, byte) {
  for (let i = 0; i < set.length; i++) if (set.charCodeAt(i) === byte) return true;
  return false;
}

/**
 * @param {string} s
 * @param {string} unwanted
 */
export function trim(s, unwanted) {
  let from = 0;
  let to = s.length;
  while (from < to && holds(unwanted, s.charCodeAt(from))) from++;
  while (from < to && holds(unwanted, s.charCodeAt(to - 1))) to--;
  return s.slice(from, to);
}

/**
 * @param {string} s
 * @param {number} start A negative one shortens the length.
 * @param {number} length
 */
export function substring(s, start, length) {
  return length <= 0 || start + length <= 0 ? "" : slice(s, Math.max(start, 0), start + length);
}

/**
 * @param {string} s
 * @param {string} sought
 * @param {number} from
 */
export function findFirst(s, sought, from) {
  return from > s.length ? -1 : s.indexOf(sought, from);
}

/** The delimiters last used, as a flag for each byte. */
const delimiterFlags = new Uint8Array(256);
let flagged = "";

/**
 * Splits at any one of the delimiters.
 * @param {string} s
 * @param {string} delimiters
 * @param {boolean} keepEmpty
 */
export function tokenize(s, delimiters, keepEmpty) {
  if (delimiters !== flagged) {
    delimiterFlags.fill(0);
    for (const byte of toBytes(delimiters)) delimiterFlags[byte] = 1;
    flagged = delimiters;
  }
  const tokens = [];
  let start = 0;
  for (let i = 0; i < s.length; i++) {
    if (delimiterFlags[s.charCodeAt(i)] === 0) continue;
    if (keepEmpty || i > start) tokens.push(s.slice(start, i));
    start = i + 1;
  }
  if (keepEmpty || start < s.length) tokens.push(s.slice(start));
  return tokens;
}
