// The bits of a decimal in IEEE 754's densely packed encoding, which holds three digits in ten bits.

/** @import { Decimal } from "./decimal.mjs" */
/** @typedef {{ bits: number, precision: number, bias: number }} Layout */

const INFINITE = 0b11110;
const NOT_A_NUMBER = 0b11111;

/** @param {number} n Below 1000. */
function pack(n) {
  const [a, b, c] = [Math.floor(n / 100), Math.floor(n / 10) % 10, n % 10];
  const [x, y, z] = [(a >> 1) & 3, (b >> 1) & 3, (c >> 1) & 3];
  // A digit of 8 or 9 needs only its last bit. The rest of its room says which digits those are.
  const [high, middle, low] = [
    [x, y, z], [x, y, 4], [x, z, 5], [x, 2, 7], [z, y, 6], [y, 1, 7], [z, 0, 7], [0, 3, 7],
  ][((a >> 3) << 2) | ((b >> 3) << 1) | (c >> 3)];
  return (high << 8) | ((a & 1) << 7) | (middle << 5) | ((b & 1) << 4) | (low << 1) | (c & 1);
}

const PACKED = Array.from({ length: 1000 }, (_, n) => pack(n));
const UNPACKED = new Map(PACKED.map((declet, n) => [declet, n]));

/** @param {Layout} layout */
function widths({ bits, precision }) {
  const declets = (precision - 1) / 3;
  return { declets, exponentBits: bits - 6 - 10 * declets };
}

/**
 * @param {Decimal} d
 * @param {Layout} layout
 */
export function encode(d, layout) {
  const { declets, exponentBits } = widths(layout);
  let rest = d.coefficient;
  let tail = 0n;
  for (let i = 0; i < declets; i++, rest /= 1000n) tail |= BigInt(PACKED[Number(rest % 1000n)]) << BigInt(10 * i);
  const digit = Number(rest);
  const biased = Number.isFinite(d.exponent) ? d.exponent + layout.bias : 0;
  const top = biased >> exponentBits;
  let combination = digit < 8 ? (top << 3) | digit : 0b11000 | (top << 1) | (digit & 1);
  if (!Number.isFinite(d.exponent)) combination = d.exponent === Infinity ? INFINITE : NOT_A_NUMBER;
  const head = (((d.negative ? 32 : 0) | combination) << exponentBits) | (biased % (1 << exponentBits));
  return (BigInt(head) << BigInt(10 * declets)) | tail;
}

/**
 * @param {bigint} encoded
 * @param {Layout} layout
 * @returns {Decimal}
 */
export function decode(encoded, layout) {
  const { declets, exponentBits } = widths(layout);
  const head = Number(encoded >> BigInt(10 * declets));
  const negative = head >> (exponentBits + 5) === 1;
  const combination = (head >> exponentBits) & 31;
  if (combination >= INFINITE) return { negative, coefficient: 0n, exponent: combination === INFINITE ? Infinity : NaN };
  const [top, digit] = combination < 0b11000 ? [combination >> 3, combination & 7] : [(combination >> 1) & 3, 8 | (combination & 1)];
  let coefficient = BigInt(digit);
  for (let i = declets - 1; i >= 0; i--) {
    const declet = Number((encoded >> BigInt(10 * i)) & 1023n);
    // The declets that no encoder writes differ from one that it does in their top two bits.
    coefficient = coefficient * 1000n + BigInt(UNPACKED.get(declet) ?? UNPACKED.get(declet & 255) ?? 0);
  }
  return { negative, coefficient, exponent: (top << exponentBits) + (head % (1 << exponentBits)) - layout.bias };
}
