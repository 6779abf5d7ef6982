// formatNumber, parseNumber and the strto family, which follow C's printf and strtod.
import { general } from "../values/float.mjs";
import { fromBigInt, unsigned } from "../values/int64.mjs";
import { encode } from "../values/rstring.mjs";
import { locale } from "../app/surroundings.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Reference } from "../values/references.mjs" */
/** @import { Application } from "../app/running.mjs" */
/**
 * @template T
 * @typedef {{ value: T, length: number }} Prefix The length is 0 if there is no number, and -1 if it is out of range.
 */

const [LEAST, MOST, MOST_UNSIGNED] = [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 64n - 1n];
/** No float64 has a digit other than 0 beyond this place. */
const MOST_PLACES = 1074;
const C_PUNCTUATION = { group: "", point: ".", groups: /$/g };

/** @type {WeakMap<Application, typeof C_PUNCTUATION>} */
const punctuations = new WeakMap();

/** @param {Application} app */
function punctuationOf(app) {
  let punctuation = punctuations.get(app);
  if (!punctuation) {
    const name = locale(app, "LC_NUMERIC");
    punctuations.set(app, (punctuation = name ? localPunctuation(name) : C_PUNCTUATION));
  }
  return punctuation;
}

/** @param {string} name */
function localPunctuation(name) {
  const parts = new Intl.NumberFormat(name.replace("_", "-"), { numberingSystem: "latn" }).formatToParts(1234567.5);
  const [group, point] = ["group", "decimal"].map((type) => parts.find((part) => part.type === type)?.value ?? "");
  return { group, point, groups: parts[0].value.length === 2 ? /\B(?=(?:\d\d)*\d{3}$)/g : /\B(?=(?:\d{3})+$)/g };
}

/**
 * @param {Application} app
 * @param {string} text As in the C locale.
 * @param {number} width
 */
function localized(app, text, width) {
  const { group, point, groups } = punctuationOf(app);
  return encode(text.replace(/(\d+)(\.?)/, (_, whole, dot) => whole.replace(groups, group) + (dot && point)).padStart(width));
}

/**
 * @param {Application} app
 * @param {Int64} n
 */
export function formatInteger(app, n, width = 0) {
  return localized(app, String(n), width);
}

/**
 * @param {Application} app
 * @param {number} x
 */
export function formatGeneral(app, x) {
  return localized(app, general(x, 6), 0);
}

/**
 * @param {Application} app
 * @param {number} x
 * @param {number} width
 * @param {number} places
 * @param {boolean} scientific
 */
export function formatFloat(app, x, width, places, scientific) {
  if (!Number.isFinite(x)) return general(x, 6).padStart(width);
  const digits = (scientific ? exponentForm : fixedForm)(Math.abs(x), (places | 0) < 0 ? 6 : Math.min(places, MOST_PLACES));
  return localized(app, x < 0 || Object.is(x, -0) ? `-${digits}` : digits, width);
}

/**
 * The digits of the exact x * 10^power, rounded with ties to even.
 * @param {number} x Not negative.
 * @param {number} power
 */
function digitsOf(x, power) {
  let doublings = 0;
  let whole = x;
  for (; !Number.isInteger(whole); whole *= 2) doublings++;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(power, 0));
  const denominator = (10n ** BigInt(Math.max(-power, 0))) << BigInt(doublings);
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return String(excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient);
}

/**
 * @param {string} digits
 * @param {number} places
 */
function withPoint(digits, places) {
  return places === 0 ? digits : `${digits.slice(0, -places) || "0"}.${digits.slice(-places).padStart(places, "0")}`;
}

/**
 * @param {number} x
 * @param {number} places
 */
function fixedForm(x, places) {
  // toFixed is exact too, but rounds a tie up. Only a multiple of this power of two can be a tie.
  const mayTie = Number.isInteger(x * 2 ** (places + 1));
  return x < 1e21 && places <= 100 && !mayTie ? x.toFixed(places) : withPoint(digitsOf(x, places), places);
}

/**
 * @param {number} x
 * @param {number} places
 */
function exponentForm(x, places) {
  let exponent = Number(x.toExponential(100).split("e")[1]);
  let digits = digitsOf(x, places - exponent);
  if (digits.length > places + 1) digits = digitsOf(x, places - ++exponent);
  return `${withPoint(digits, places)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

/**
 * @param {string} text
 * @param {number} base
 * @param {boolean} isSigned
 * @returns {Prefix<Int64>}
 */
function integerPrefix(text, base, isSigned) {
  if (base < 0 || base === 1 || base > 36) return { value: 0, length: -1 };
  const [lead, hex] = /^[ \t-\r]*[-+]?(?=(0x[\da-f])?)/i.exec(text) ?? [""];
  const radix = base || (hex ? 16 : text[lead.length] === "0" ? 8 : 10);
  const first = lead.length + (hex && radix === 16 ? 2 : 0);
  let end = first;
  let size = 0n;
  for (let digit; (digit = parseInt(text.charAt(end), radix)) >= 0; end++) {
    if (size <= MOST_UNSIGNED) size = size * BigInt(radix) + BigInt(digit);
  }
  const n = lead.endsWith("-") ? -size : size;
  if (isSigned && (n < LEAST || n > MOST)) return { value: n < 0n ? LEAST : MOST, length: -1 };
  if (size > MOST_UNSIGNED) return { value: MOST_UNSIGNED, length: -1 };
  return { value: isSigned ? fromBigInt(n) : unsigned(fromBigInt(n)), length: end > first ? end : 0 };
}

/**
 * @param {string} text
 * @returns {Prefix<number>}
 */
function floatPrefix(text) {
  const found = /^[ \t-\r]*([-+]?)(?:0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?|((?:\d+(?:\.\d*)?|\.\d+))(e[-+]?\d+)?|(inf(?:inity)?)|nan(?:\(\w*\))?)/i.exec(text);
  if (!found) return { value: 0, length: 0 };
  const [{ length }, sign, hex, hexFraction, power = "0", decimal, exponent = "", infinite] = found;
  const signOf = sign === "-" ? -1 : 1;
  if (hex === undefined && decimal === undefined) return { value: infinite ? signOf * Infinity : NaN, length };
  const digits = decimal ?? hex + hexFraction;
  const size = decimal ? Number(decimal + exponent) : timesPowerOfTwo(Number(`0x${digits}`), Number(power) - 4 * hexFraction.length);
  const inRange = size >= 2 ** -1022 ? size < Infinity : !/[^0.]/.test(digits);
  return { value: signOf * size, length: inRange ? length : -1 };
}

/**
 * In two steps, as the power alone may be out of range.
 * @param {number} x
 * @param {number} power
 */
function timesPowerOfTwo(x, power) {
  return x && x * 2 ** Math.floor(power / 2) * 2 ** Math.ceil(power / 2);
}

/**
 * @template T
 * @param {Prefix<T>} prefix
 * @param {Reference<number>} [used]
 */
function valueOf({ value, length }, used) {
  if (used) used.value = length;
  return value;
}

/**
 * @param {string} text
 * @param {number} base
 * @param {Reference<number>} [used]
 */
export function strtoll(text, base, used) {
  return valueOf(integerPrefix(text, base, true), used);
}

/**
 * @param {string} text
 * @param {number} base
 * @param {Reference<number>} [used]
 */
export function strtoull(text, base, used) {
  return valueOf(integerPrefix(text, base, false), used);
}

/**
 * @param {string} text
 * @param {Reference<number>} [used]
 */
export function strtod(text, used) {
  return valueOf(floatPrefix(text), used);
}

/**
 * @template T
 * @param {Reference<T>} result
 * @param {Prefix<T>} prefix
 */
function store(result, { value, length }) {
  if (length <= 0) return -1;
  result.value = value;
  return length;
}

/**
 * @param {Reference<Int64>} result
 * @param {string} text
 */
export function parseInteger(result, text, base = 10) {
  return store(result, integerPrefix(text, base, true));
}

/**
 * @param {Reference<number>} result
 * @param {string} text
 */
export function parseReal(result, text) {
  return store(result, floatPrefix(text));
}

/**
 * The number at the start of a ustring, as ICU reads it in the locale, and in C's notation.
 * @param {Application} app
 * @param {string} text
 * @param {boolean} whole
 */
function localPrefix(app, text, whole) {
  const { group, point } = punctuationOf(app);
  const digits = group ? String.raw`\d+(?:[${group}]\d+)*` : String.raw`\d+`;
  const number = whole ? digits : String.raw`(?:${digits}(?:[${point}]\d*)?|[${point}]\d+)`;
  const found = new RegExp(String.raw`^-?${number}(?:E[-+]?\d+)?`, "i").exec(text)?.[0] ?? "";
  return { value: found.replaceAll(group, "").replace(point, "."), length: found.length };
}

/**
 * @param {Application} app
 * @param {Reference<Int64>} result
 * @param {string} text A ustring.
 */
export function parseLocalInteger(app, result, text) {
  const { value, length } = localPrefix(app, text, true);
  const plain = /e/i.test(value) ? Math.trunc(Number(value)).toLocaleString("en", { useGrouping: false }) : value;
  return parseInteger(result, plain) < 0 ? -1 : length;
}

/**
 * @param {Application} app
 * @param {Reference<number>} result
 * @param {string} text A ustring.
 */
export function parseLocalReal(app, result, text) {
  const { value, length } = localPrefix(app, text, false);
  return store(result, { value: Number(value), length });
}
