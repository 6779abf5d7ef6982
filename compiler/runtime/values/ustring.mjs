// ustring: a JavaScript string, indexed and ordered by code point.
import { outOfRange } from "../app/errors.mjs";
import { ofInteger } from "./hashing.mjs";

/** @import { Int64 } from "./int64.mjs" */

const SURROGATE = /[\ud800-\udfff]/;
/** Stepping over this many characters is quicker than a search for surrogates. */
const FEW = 16;

/**
 * @param {string} s
 * @param {number} offset
 */
function widthAt(s, offset) {
  return s.charCodeAt(offset) >= 0xd800 && (s.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
}

/**
 * The offset in code units that lies a number of code points further on, or else the end.
 * @param {string} s
 * @param {number} count
 */
function offsetOf(s, count, offset = 0) {
  if (count > FEW && !SURROGATE.test(s)) return Math.min(offset + count, s.length);
  for (; count > 0 && offset < s.length; count--) offset += widthAt(s, offset);
  return offset;
}

/**
 * @param {string} s
 * @param {number} offset Or -1, which stays.
 */
function indexAt(s, offset) {
  return offset < 0 ? -1 : length(s.slice(0, offset));
}

/** @param {string} s */
export function length(s) {
  if (!SURROGATE.test(s)) return s.length;
  let count = 0;
  for (let offset = 0; offset < s.length; offset += widthAt(s, offset)) count++;
  return count;
}

/**
 * IBM's runtime checks the index against the code units, and lets it equal their number.
 * @param {string} s
 * @param {Int64} index
 */
export function at(s, index) {
  return index < 0 || index > s.length ? outOfRange(index, length(s)) : substring(s, Number(index), 1);
}

/**
 * @param {string} s
 * @param {Int64} from
 * @param {Int64} to
 */
export function slice(s, from, to = s.length) {
  if (from < 0 || from > length(s)) outOfRange(from, length(s));
  return s.slice(offsetOf(s, Number(from)), to < 0 ? s.length : offsetOf(s, Number(to)));
}

/**
 * s[:to], which IBM's runtime makes empty for 1.
 * @param {string} s
 * @param {Int64} to
 */
export function prefix(s, to) {
  return to === 1 ? "" : slice(s, 0, to);
}

/**
 * @param {string} s
 * @param {number} start A negative one shortens the length.
 * @param {number} count
 */
export function substring(s, start, count) {
  const from = offsetOf(s, start);
  return s.slice(from, offsetOf(s, count + Math.min(start, 0), from));
}

/**
 * @param {string} a
 * @param {string} b
 */
export function compare(a, b) {
  if (a === b) return 0;
  let i = 0;
  while (a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

/**
 * ICU's hash, which samples a long string.
 * @param {string} s
 */
export function hash(s) {
  const step = Math.max(s.length >> 5, 1);
  let sum = 0;
  for (let i = 0; i < s.length; i += step) sum = (Math.imul(sum, 37) + s.charCodeAt(i)) | 0;
  return ofInteger(sum || 1);
}

/** @param {string} s */
export function lower(s) {
  return s.toLowerCase();
}

/** @param {string} s */
export function upper(s) {
  return s.toUpperCase();
}

/** @param {string} s */
export function toCharacterCode(s) {
  return s.codePointAt(0) ?? 0;
}

/**
 * Whether the character at an offset is one of a set.
 * @param {string} set
 * @param {string} s
 * @param {number} offset
 */
function holds(set, s, offset) {
  return offset < s.length && set.includes(s.slice(offset, offset + widthAt(s, offset)));
}

/**
 * @param {string} s
 * @param {number} offset
 */
function previous(s, offset) {
  return offset - widthAt(s, offset - 2);
}

/**
 * @param {string} s
 * @param {string} unwanted
 */
export function ltrim(s, unwanted) {
  let from = 0;
  while (holds(unwanted, s, from)) from += widthAt(s, from);
  return s.slice(from);
}

/**
 * @param {string} s
 * @param {string} unwanted
 */
export function rtrim(s, unwanted) {
  let to = s.length;
  while (to > 0 && holds(unwanted, s, previous(s, to))) to = previous(s, to);
  return s.slice(0, to);
}

/**
 * @param {string} s
 * @param {string} unwanted
 */
export function trim(s, unwanted) {
  return ltrim(rtrim(s, unwanted), unwanted);
}

/**
 * ICU never finds the empty string.
 * @param {string} s
 * @param {string} sought
 */
export function findFirst(s, sought, from = 0) {
  return sought === "" ? -1 : indexAt(s, s.indexOf(sought, offsetOf(s, from)));
}

/**
 * In IBM's runtime, the last match at or after the index.
 * @param {string} s
 * @param {string} sought
 * @param {number} from
 */
export function findLast(s, sought, from) {
  const offset = s.lastIndexOf(sought);
  return from < 0 || sought === "" || offset < offsetOf(s, from) ? -1 : indexAt(s, offset);
}

/**
 * Like the others that look for one of a set, it answers in code units, as IBM's runtime does.
 * @param {string} s
 * @param {string} set
 */
export function findFirstOf(s, set, from = 0) {
  for (let offset = offsetOf(s, from); offset < s.length; offset += widthAt(s, offset)) if (holds(set, s, offset)) return offset;
  return -1;
}

/** IBM's runtime forgets the "not". */
export const findFirstNotOf = findFirstOf;

/**
 * @param {string} s
 * @param {string} set
 * @param {number} from
 */
export function findLastOf(s, set, from, wanted = true) {
  if (from < 0 || s === "" || set === "") return -1;
  let offset = offsetOf(s, from);
  while (offset >= 0 && holds(set, s, offset) !== wanted) offset = previous(s, offset);
  return offset;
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
 * The offset of the next character that is one of a set, or -1.
 * @param {string} set
 * @param {string} s
 * @param {number} offset
 */
function nextOf(set, s, offset) {
  const only = set.length === 1 ? set.charCodeAt(0) : 0xffff;
  if (only < 0xd800) while (offset < s.length && s.charCodeAt(offset) !== only) offset++;
  else while (offset < s.length && !holds(set, s, offset)) offset += widthAt(s, offset);
  return offset < s.length ? offset : -1;
}

/**
 * Splits at any one of the delimiters.
 * @param {string} s
 * @param {string} delimiters
 * @param {boolean} keepEmpty
 */
export function tokenize(s, delimiters, keepEmpty) {
  const tokens = [];
  let start = 0;
  for (let i = nextOf(delimiters, s, 0); i >= 0; i = nextOf(delimiters, s, start)) {
    if (keepEmpty || i > start) tokens[tokens.length] = s.slice(start, i);
    start = i + widthAt(s, i);
  }
  if (keepEmpty || start < s.length) tokens[tokens.length] = s.slice(start);
  return tokens;
}
