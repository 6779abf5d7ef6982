// rstring: a JavaScript string in which each code unit is one byte.
import { outOfRange } from "../app/errors.mjs";

/** @import { Int64 } from "./int64.mjs" */

/** Testing the whole is twice as quick as searching for an exception. */
const ASCII = /^[\0-\x7f]*$/;
/** Up to this length, converting in a loop is quicker than a call out of the engine. */
const SHORT_TEXT = 512;

/**
 * The UTF-8 of a text.
 * @param {string} text
 */
export function encode(text) {
  return ASCII.test(text) ? text : (encodeShort(text) ?? fromBytes(new TextEncoder().encode(text)));
}

/** @param {string} text If it is long or has surrogates, there is no result. */
function encodeShort(text) {
  if (text.length > SHORT_TEXT) return undefined;
  const bytes = [];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < 0x80) bytes.push(code);
    else if (code < 0x800) bytes.push(0xc0 | (code >> 6), 0x80 | (code & 0x3f));
    else if (code >> 11 === 0x1b) return undefined;
    else bytes.push(0xe0 | (code >> 12), 0x80 | ((code >> 6) & 0x3f), 0x80 | (code & 0x3f));
  }
  return String.fromCharCode(...bytes);
}

/**
 * The character that takes two or three bytes at a place, or else -1.
 * @param {string} s
 * @param {number} at
 */
export function wideAt(s, at) {
  const lead = s.charCodeAt(at);
  if (lead < 0xc2 || lead > 0xef || at + (lead < 0xe0 ? 1 : 2) >= s.length) return -1;
  const second = s.charCodeAt(at + 1) ^ 0x80;
  if (lead < 0xe0) return second < 0x40 ? ((lead & 0x1f) << 6) | second : -1;
  const third = s.charCodeAt(at + 2) ^ 0x80;
  const code = ((lead & 0xf) << 12) | (second << 6) | third;
  return (second | third) < 0x40 && code >= 0x800 && code >> 11 !== 0x1b ? code : -1;
}

const decoded = new Uint16Array(SHORT_TEXT);
/** @type {number[][]} One of each length, to be used again. */
const argumentLists = Array(SHORT_TEXT + 1);

/** @param {string} s If it is long, or has anything but characters of up to three bytes, there is no result. */
function decodeShort(s) {
  if (s.length > SHORT_TEXT) return undefined;
  let count = 0;
  for (let i = 0; i < s.length; i++) {
    let code = s.charCodeAt(i);
    if (code >= 0x80) {
      code = wideAt(s, i);
      if (code < 0) return undefined;
      i += code < 0x800 ? 1 : 2;
    }
    decoded[count++] = code;
  }
  const codes = (argumentLists[count] ??= Array.from({ length: count }, () => 0));
  for (let i = 0; i < count; i++) codes[i] = decoded[i];
  return String.fromCharCode.apply(null, codes);
}

/**
 * The text of UTF-8 bytes. Those that are not valid become U+FFFD.
 * @param {string} s
 */
export function decode(s) {
  return ASCII.test(s) ? s : (decodeShort(s) ?? new TextDecoder("utf-8", { ignoreBOM: true }).decode(toBytes(s)));
}

/** @param {Uint8Array | number[]} bytes */
export function fromBytes(bytes) {
  let s = "";
  for (let i = 0; i < bytes.length; i += 8192) s += String.fromCharCode.apply(null, /** @type {number[]} */ (bytes.slice(i, i + 8192)));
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
/** What needs an escape, and the UTF-8 sequences that may. U+00A0 to U+033F never do. */
const SUSPECT = /[\0-\x1f\x7f"\\]|\xc2[\x80-\x9f]|[\xcd-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
const UNUSUAL = /[^ !#-[\]-~]/;
/** @type {Map<string, string>} */
const spellings = new Map();

/**
 * The text form: in quotes, with escapes for what glibc does not count as printable.
 * @param {string} s
 */
export function quote(s) {
  if (!UNUSUAL.test(s)) return `"${s}"`;
  return `"${s.replace(SUSPECT, (bytes) => spellings.get(bytes) ?? spell(bytes))}"`;
}

/** For each UTF-16 code unit: 0 if not yet known, 1 if `quote` leaves it as it is, and otherwise 2. */
const plainness = new Uint8Array(1 << 16);

/** @param {number} code */
export function needsNoEscape(code) {
  if (plainness[code] === 0) {
    const bytes = encode(String.fromCharCode(code));
    plainness[code] = code >> 11 !== 0x1b && quote(bytes) === `"${bytes}"` ? 1 : 2;
  }
  return plainness[code] === 1;
}

/** @param {string} bytes One character. */
function spell(bytes) {
  const letter = ESCAPE_LETTERS[ESCAPED.indexOf(bytes)];
  const spelling = letter ? `\\${letter}` : /[\p{Cc}\p{Cn}\u2028\u2029]/u.test(decode(bytes)) ? unicodeEscapes(decode(bytes)) : bytes;
  if (spellings.size < 1 << 16) spellings.set(bytes, spelling);
  return spelling;
}

/** @param {string} text */
export function unicodeEscapes(text) {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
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

/** Up to this length, a loop is quicker than a call into the engine. */
const FEW_BYTES = 4;

/**
 * Changes the case of the 26 letters from the given one on.
 * @param {string} s
 * @param {number} first
 */
function flipCase(s, first) {
  let flipped = "";
  for (let i = 0; i < s.length; i++) {
    const byte = s.charCodeAt(i);
    flipped += String.fromCharCode(byte >= first && byte < first + 26 ? byte ^ 0x20 : byte);
  }
  return flipped;
}

/** @param {string} s */
export function lower(s) {
  if (s.length <= FEW_BYTES) return flipCase(s, 0x41);
  return ASCII.test(s) ? s.toLowerCase() : s.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

/** @param {string} s */
export function upper(s) {
  if (s.length <= FEW_BYTES) return flipCase(s, 0x61);
  return ASCII.test(s) ? s.toUpperCase() : s.replace(/[a-z]+/g, (run) => run.toUpperCase());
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
 * @param {string} unwanted
 */
export function ltrim(s, unwanted) {
  const from = findFirstNotOf(s, unwanted);
  return from < 0 ? "" : s.slice(from);
}

/**
 * @param {string} s
 * @param {string} unwanted
 */
export function rtrim(s, unwanted) {
  return s.slice(0, findLastNotOf(s, unwanted, s.length) + 1);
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
 */
export function findFirst(s, sought, from = 0) {
  return from > s.length ? -1 : s.indexOf(sought, from);
}

/**
 * @param {string} s
 * @param {string} sought
 * @param {number} from
 */
export function findLast(s, sought, from) {
  return from < 0 ? -1 : s.lastIndexOf(sought, from);
}

/**
 * @param {string} s
 * @param {string} set
 */
export function findFirstOf(s, set, from = 0, wanted = true) {
  for (let i = Math.max(from, 0); i < s.length; i++) if (holds(set, s.charCodeAt(i)) === wanted) return i;
  return -1;
}

/**
 * @param {string} s
 * @param {string} set
 */
export function findFirstNotOf(s, set, from = 0) {
  return findFirstOf(s, set, from, false);
}

/**
 * @param {string} s
 * @param {string} set
 * @param {number} from
 */
export function findLastOf(s, set, from, wanted = true) {
  for (let i = Math.min(from, s.length - 1); i >= 0; i--) if (holds(set, s.charCodeAt(i)) === wanted) return i;
  return -1;
}

/**
 * @param {string} s
 * @param {string} set
 * @param {number} from
 */
export function findLastNotOf(s, set, from) {
  return findLastOf(s, set, from, false);
}

/**
 * The first byte, which C++ takes as signed. IBM's runtime gives 0 for any bounded string.
 * @param {string} s
 * @param {number} bound
 */
export function toCharacterCode(s, bound) {
  return bound > 0 ? 0 : ((s.charCodeAt(0) << 24) >> 24) >>> 0;
}

/**
 * @param {{ value: string }} target
 * @param {string} s
 * @param {number} bound
 */
export function append(target, s, bound) {
  target.value = (target.value + s).slice(0, bound);
}

/**
 * What C sees of a string.
 * @param {string} s
 */
export function beforeNul(s) {
  const end = s.indexOf("\0");
  return end < 0 ? s : s.slice(0, end);
}
