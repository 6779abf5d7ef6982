// 64-bit integers. One is a number if it is a safe integer and a BigInt otherwise, never both,
// so ===, < and native keys work on them. The operations wrap as int64; `unsigned` makes that a uint64.
import { divisionByZero } from "../app/errors.mjs";

/** @typedef {number | bigint} Int64 */

const SAFE = Number.MAX_SAFE_INTEGER;
const SAFE_BIG = BigInt(SAFE);
const TWO_TO_63 = 2 ** 63;
const MINIMUM = -(2n ** 63n);

/** One integer, whole and in halves. Compiled code gets at these directly, and at a DataView's BigInts by a call. */
const whole = BigInt64Array.of(1n);
const halves = new Int32Array(whole.buffer);
const [HIGH, LOW] = halves[0] === 1 ? [1, 0] : [0, 1];

/**
 * The positive int64 that is near a float, and has the given low 32 bits.
 * @param {number} near
 * @param {number} low
 */
export function nearest(near, low) {
  halves[HIGH] = (near - (low >>> 0)) / 2 ** 32 + 0.5;
  halves[LOW] = low;
  return whole[0];
}

/**
 * The two halves of an integer, in the machine's order. They last until the next call.
 * @param {bigint} n
 */
export function halvesOf(n) {
  whole[0] = n;
  return halves;
}

/**
 * Gives a value that is in range its one form.
 * @param {bigint} n
 * @returns {Int64}
 */
export function fromBigInt(n) {
  return n <= SAFE_BIG && n >= -SAFE_BIG ? Number(n) : n;
}

/**
 * @param {Int64} n
 * @returns {Int64}
 */
export function signed(n) {
  return typeof n === "number" ? n : fromBigInt(BigInt.asIntN(64, n));
}

/**
 * @param {Int64} n
 * @returns {Int64}
 */
export function unsigned(n) {
  return n >= 0 ? n : fromBigInt(BigInt.asUintN(64, BigInt(n)));
}

/**
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function add(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const sum = a + b;
    if (sum <= SAFE && sum >= -SAFE) return sum;
  }
  return signed(BigInt(a) + BigInt(b));
}

/**
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function subtract(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const difference = a - b;
    if (difference <= SAFE && difference >= -SAFE) return difference;
  }
  return signed(BigInt(a) - BigInt(b));
}

/** @param {Int64} n */
export function abs(n) {
  return n < 0 ? subtract(0, n) : n;
}

/**
 * Adding 0 turns -0 into 0.
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function multiply(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const product = a * b + 0;
    if (product <= SAFE && product >= -SAFE) return product;
  }
  return signed(BigInt(a) * BigInt(b));
}

/**
 * A quotient of safe integers never rounds up to the next whole number.
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function divide(a, b) {
  if (b === 0) divisionByZero();
  if (typeof a === "number" && typeof b === "number") return Math.trunc(a / b) + 0;
  return b === -1 ? subtract(0, a) : fromBigInt(BigInt(a) / BigInt(b));
}

/**
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function remainder(a, b) {
  if (b === 0) divisionByZero();
  if (typeof a === "number" && typeof b === "number") return a - Math.trunc(a / b) * b;
  return fromBigInt(BigInt(a) % BigInt(b));
}

/**
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function and(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const result = (high(a) & high(b)) * 2 ** 32 + ((a & b) >>> 0);
    if (result >= -SAFE) return result;
  }
  return fromBigInt(BigInt(a) & BigInt(b));
}

/**
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function or(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const result = (high(a) | high(b)) * 2 ** 32 + ((a | b) >>> 0);
    if (result >= -SAFE) return result;
  }
  return fromBigInt(BigInt(a) | BigInt(b));
}

/**
 * @param {Int64} a
 * @param {Int64} b
 * @returns {Int64}
 */
export function xor(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const result = (high(a) ^ high(b)) * 2 ** 32 + ((a ^ b) >>> 0);
    if (result >= -SAFE) return result;
  }
  return fromBigInt(BigInt(a) ^ BigInt(b));
}

/** @param {number} n */
function high(n) {
  return Math.floor(n / 2 ** 32);
}

/**
 * @param {Int64} n
 * @param {number} count
 * @returns {Int64}
 */
export function shiftLeft(n, count) {
  return (count & 63) < 53 ? multiply(n, 2 ** (count & 63)) : signed(BigInt(n) << BigInt(count & 63));
}

/**
 * @param {Int64} n
 * @param {number} count
 * @returns {Int64}
 */
export function shiftRight(n, count) {
  return typeof n === "number" ? Math.floor(n / 2 ** (count & 63)) : fromBigInt(n >> BigInt(count & 63));
}

/**
 * @param {Int64} n
 * @returns {number}
 */
export function toInt32(n) {
  return typeof n === "number" ? n | 0 : Number(BigInt.asIntN(32, n));
}

/**
 * Rounds once.
 * @param {Int64} n
 * @returns {number}
 */
export function toFloat32(n) {
  if (typeof n === "number") return Math.fround(n);
  // Folding the lost bits into one keeps the first rounding from making a tie for the second.
  return Math.fround(Number((n & 0x7ffn) === 0n ? n : (n & ~0x7ffn) | 0x800n));
}

/**
 * As on x86, what does not fit gives the minimum.
 * @param {number} x
 * @returns {Int64}
 */
export function fromFloat(x) {
  if (x <= SAFE && x >= -SAFE) return Math.trunc(x) + 0;
  return x < TWO_TO_63 && x >= -TWO_TO_63 ? BigInt(x) : MINIMUM;
}

/**
 * @param {number} x
 * @returns {Int64}
 */
export function unsignedFromFloat(x) {
  if (x >= TWO_TO_63) return x < 2 * TWO_TO_63 ? BigInt(x) : 0;
  return unsigned(fromFloat(x));
}
