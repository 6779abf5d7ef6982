// Loitsch's Grisu2, as RapidJSON runs it. Its digits always read back as the same float, but for
// about one float in four they are not those that String gives.

const view = new DataView(new ArrayBuffer(8));
const HIDDEN_BIT = 1n << 52n;
const HALF = 1n << 63n;

/** @type {Map<number, { f: bigint, e: number }>} */
const powers = new Map();

/** @param {bigint} n */
function bitLength(n) {
  return n.toString(2).length;
}

/**
 * 10^k, rounded to 64 bits, as f * 2^e.
 * @param {number} k
 */
function powerOfTen(k) {
  let power = powers.get(k);
  if (!power) {
    const scaled = k >= 0 ? (10n ** BigInt(k)) << 1300n : (1n << 1300n) / 10n ** BigInt(-k);
    const excess = bitLength(scaled) - 64;
    powers.set(k, (power = { f: ((scaled >> BigInt(excess - 1)) + 1n) >> 1n, e: excess - 1300 }));
  }
  return power;
}

/**
 * Whether x is so near a decimal of at most 15 digits that Grisu2 must find that one, as String does.
 * @param {number} x Above 0.
 */
export function isPlain(x) {
  if (!(x >= 1e-6 && x < 1e15)) return false;
  const scale = x < 1e5 ? 1e10 : x < 1e12 ? 1e3 : 1;
  // Each half of x has few enough bits for its product to be exact.
  const high = Math.fround(x);
  const error = high * scale - Math.round(x * scale) + (x - high) * scale;
  view.setFloat64(0, x);
  view.setUint32(0, view.getUint32(0) & 0x7ff00000);
  view.setUint32(4, 0);
  return Math.abs(error) < 0.49 * Number.EPSILON * view.getFloat64(0) * scale;
}

/**
 * @param {number} x Finite, and above 0.
 * @returns {[digits: string, exponent: number]} The exponent is that of the last digit.
 */
export function digitsOf(x) {
  view.setFloat64(0, x);
  const biased = view.getUint16(0) >> 4;
  const f = (view.getBigUint64(0) & (HIDDEN_BIT - 1n)) | (biased > 0 ? HIDDEN_BIT : 0n);
  const shift = biased > 0 ? 11 : 64 - bitLength(f);
  const e = Math.max(biased, 1) - 1075 - shift;
  const k = 8 * ((Math.ceil((-61 - e) * 0.30102999566398114 + 347) >> 3) + 1) - 348;
  const power = powerOfTen(k);
  /** @param {bigint} quarters Of the last place of x. */
  const scaled = (quarters) => ((quarters << BigInt(shift - 2)) * power.f + HALF) >> 64n;
  const upper = scaled(4n * f + 2n) - 1n;
  let width = upper - scaled(4n * f - (f === HIDDEN_BIT ? 1n : 2n)) - 1n;
  const above = upper - scaled(4n * f);
  const point = BigInt(-(e + power.e + 64));
  const one = 1n << point;

  // Cut the upper bound at the first place that leaves it in the interval, then step down towards x.
  let exponent = 0;
  let unit = one;
  let digits = upper >> point;
  let rest = upper & (one - 1n);
  let distance = above;
  if (rest <= width) {
    for (; digits >= 10n && upper % (unit * 10n) <= width; exponent++) {
      unit *= 10n;
      digits /= 10n;
    }
    rest = upper % unit;
  } else {
    do {
      rest *= 10n;
      width *= 10n;
      digits = digits * 10n + (rest >> point);
      rest &= one - 1n;
      distance = --exponent > -9 ? distance * 10n : 0n;
    } while (rest >= width);
  }
  for (; rest < distance && width - rest >= unit && 2n * (distance - rest) > unit; rest += unit) digits--;
  return [String(digits), exponent - k];
}
