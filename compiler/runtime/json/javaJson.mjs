// JSON as the TupleToJSON operator writes it: with Java's numbers, JSON4J's escapes, and members in the order of a HashMap.
import { doubleText, hashCode } from "../topology/javaLang.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Tree } from "./jsonScanning.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */

const NEEDS_ESCAPE = /[^ !#-.0-[\]-~]/;
const ESCAPES = new RegExp(NEEDS_ESCAPE, "g");

/** @param {string} unit */
function escape(unit) {
  const letter = '"\\/bfnrt'['"\\/\b\f\n\r\t'.indexOf(unit)];
  return `\\${letter ?? `u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`}`;
}

/** @param {string} s */
export function ustring(s) {
  return `"${NEEDS_ESCAPE.test(s) ? s.replace(ESCAPES, escape) : s}"`;
}

/** @param {string} s */
export function rstring(s) {
  return NEEDS_ESCAPE.test(s) ? ustring(decode(s)) : `"${s}"`;
}

/** @param {number} x */
export function float64(x) {
  return Number.isFinite(x) ? doubleText(x) : "null";
}

/**
 * With the fewest digits that tell it from other float32s.
 * @param {number} x
 */
export function float32(x) {
  if (x === 0 || !Number.isFinite(x)) return float64(x);
  for (let digits = 6; ; digits++) {
    const short = Number(x.toPrecision(digits));
    if (Math.fround(short) === x) return float64(short);
  }
}

/**
 * As BigDecimal writes it.
 * @param {string} text A decimal in its text form.
 */
export function decimal(text) {
  const parts = /^(-?)(\d+)\.?(\d*)(?:e(.+))?$/.exec(text);
  if (!parts) return "null";
  const [, minus, whole, fraction, power = 0] = parts;
  const digits = (whole + fraction).replace(/^0+(?=\d)/, "");
  const sign = digits === "0" ? "" : minus;
  const scale = fraction.length - Number(power);
  const exponent = digits.length - 1 - scale;
  if (scale < 0 || exponent < -6) return `${sign}${digits.replace(/^\d(?=\d)/, "$&.")}E${exponent < 0 ? "" : "+"}${exponent}`;
  return sign + (scale === 0 ? digits : `${digits.slice(0, -scale) || "0"}.${digits.slice(-scale).padStart(scale, "0")}`);
}

/** @param {Timestamp} t */
export function timestamp({ seconds, nanoseconds }) {
  if (seconds > 0) return `${seconds}.${String(nanoseconds).padStart(9, "0")}`;
  return decimal(`${BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds)}e-9`);
}

/**
 * @template K, V
 * @param {Iterable<[K, V]>} entries
 * @param {(key: K) => string} nameOf Gives a ustring.
 * @param {(value: V) => string} write
 */
export function object(entries, nameOf, write) {
  const members = Array.from(entries, ([key, value]) => {
    const name = nameOf(key);
    const hash = hashCode(name);
    return { hash: hash ^ (hash >>> 16), text: `${ustring(name)}:${write(value)}` };
  });
  let buckets = 16;
  while (members.length > 0.75 * buckets) buckets *= 2;
  members.sort((a, b) => (a.hash & (buckets - 1)) - (b.hash & (buckets - 1)));
  return `{${members.map(({ text }) => text).join(",")}}`;
}

/**
 * @param {Tree} value
 * @returns {string}
 */
export function tree(value) {
  if (value instanceof Map) return object(value, decode, tree);
  if (Array.isArray(value)) return `[${value.map(tree).join(",")}]`;
  return typeof value === "string" ? rstring(value) : typeof value === "number" ? float64(value) : String(value);
}
