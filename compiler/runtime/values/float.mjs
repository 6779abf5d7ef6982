// Floats, and their text as C's %g gives it.

/** The powers of ten that a float64 holds exactly. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));

const SPLITTER = 2 ** 27 + 1;

/**
 * The exact a * b, less its rounded product (Dekker).
 * @param {number} a
 * @param {number} b
 * @param {number} product
 */
function productError(a, b, product) {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** The powers of ten from 0.001 on. */
const DECADES = Float64Array.of(0.001, 0.01, 0.1, ...POWERS_OF_TEN);

/**
 * How many decimal places give x that many significant digits, or -1 if %g might use an exponent.
 * @param {number} x Not negative.
 * @param {number} digits At most 15.
 */
export function placesFor(x, digits) {
  if (!(x >= 1e-4 && x < POWERS_OF_TEN[digits - 1])) return -1;
  let decade = x < 1 ? 0 : 4;
  while (x >= DECADES[decade]) decade++;
  return digits + 3 - decade;
}

/**
 * The exact x * 10^places, rounded to a whole number with ties to even. Rounding is monotonic and
 * halves are exact at this size, so only a product that lands on a half needs a closer look.
 * @param {number} x
 * @param {number} places From placesFor.
 */
export function scaled(x, places) {
  const product = x * POWERS_OF_TEN[places];
  const floor = Math.floor(product);
  if (product - floor !== 0.5) return product - floor < 0.5 ? floor : floor + 1;
  const error = productError(x, POWERS_OF_TEN[places], product);
  return error > 0 || (error === 0 && floor % 2 === 1) ? floor + 1 : floor;
}

/**
 * Like toExponential, but exact ties go to even.
 * @param {number} x
 * @param {number} places
 */
export function exponential(x, places) {
  const [digits, exponent] = x.toExponential(100).split("e");
  const cut = digits.indexOf(".") + 1 + places;
  const kept = digits.slice(0, cut).replace(/\.$/, "");
  return /^50*$/.test(digits.slice(cut)) && /[02468]$/.test(kept) ? `${kept}e${exponent}` : x.toExponential(places);
}

const bits = new DataView(new ArrayBuffer(8));

/**
 * On x86, the NaN of an invalid operation has its sign bit set, and the constant has not.
 * @param {number} x
 */
function hasSignBit(x) {
  bits.setFloat64(0, x);
  return bits.getInt8(0) < 0;
}

/**
 * The float32 nearest to a numeral. Its float64 is not enough if that lies halfway between two.
 * @param {number} x The float64 nearest to the numeral.
 * @param {() => string} numeral
 */
export function toFloat32(x, numeral) {
  const near = Math.fround(x);
  const far = 2 * x - near;
  if (near === x || !Number.isFinite(far) || Math.fround(far) !== far) return near;
  const [written, halfway] = [numeral(), x.toExponential(100)].map((text) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, ""));
  return written === halfway || written > halfway === Math.abs(near) > Math.abs(x) ? near : far;
}

/**
 * C's %.{digits}g.
 * @param {number} x
 * @param {number} digits
 */
export function general(x, digits) {
  const places = placesFor(Math.abs(x), digits);
  if (places >= 0) return String((Math.sign(x) * scaled(Math.abs(x), places)) / POWERS_OF_TEN[places]);
  if (x === 0) return Object.is(x, -0) ? "-0" : "0";
  if (!Number.isFinite(x)) return x > 0 ? "inf" : x < 0 ? "-inf" : hasSignBit(x) ? "-nan" : "nan";
  const rounded = exponential(x, digits - 1);
  const [mantissa, exponent] = rounded.split("e");
  if (Number(exponent) >= -4 && Number(exponent) < digits) return String(Number(rounded));
  return `${Number(mantissa)}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

/** @param {number} x */
export function text(x) {
  return general(x, 15);
}

/** @param {number} x */
export function briefText(x) {
  return general(x, 6);
}

/**
 * The value that x reads back as, once written with that many digits. A NaN loses its sign.
 * @param {number} x
 * @param {number} digits
 */
export function toDigits(x, digits) {
  return Number.isFinite(x) ? Number(general(x, digits)) : x || NaN;
}

/**
 * As toDigits, for a constant of an operator. There a NaN keeps its sign, and a zero loses it.
 * @param {number} x
 * @param {number} digits
 */
export function asLoaded(x, digits) {
  return Number.isFinite(x) ? toDigits(x, digits) + 0 : x;
}

/**
 * Halves go away from zero.
 * @param {number} x
 */
export function round(x) {
  return x < 0 ? -Math.round(-x) : Math.round(x);
}

/** Between this and its inverse, productError neither overflows nor underflows. */
const MODERATE = 1e280;

/**
 * A whole power, by squaring with twice the precision. The engine's own is often a bit out, even for 10 ** -4.
 * @param {number} x
 * @param {number} n An int32 other than 0.
 */
function wholePower(x, n) {
  const count = Math.abs(n);
  let high = x;
  let low = 0;
  for (let bit = 30 - Math.clz32(count); bit >= 0; bit--) {
    const square = high * high;
    low = productError(high, high, square) + 2 * high * low;
    high = square;
    if ((count >>> bit) & 1) {
      high = square * x;
      low = productError(square, x, high) + low * x;
    }
    const sum = high + low;
    low -= sum - high;
    high = sum;
  }
  if (!(Math.abs(high) < MODERATE && Math.abs(high) > 1 / MODERATE)) return x ** n;
  if (n > 0) return high;
  const inverse = 1 / high;
  const nearOne = inverse * high;
  return inverse + inverse * (1 - nearOne - productError(inverse, high, nearOne) - inverse * low);
}

/**
 * C's pow, for which 1 to any power is 1.
 * @param {number} x
 * @param {number} y
 */
export function pow(x, y) {
  if (y === 2) return x * x;
  if (y !== 0 && y === (y | 0)) return wholePower(x, y);
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

/**
 * Below zero, the square root gives the processor's own NaN, as C's log does.
 * @param {number} x
 */
export function log(x) {
  return x < 0 ? Math.sqrt(x) : Math.log(x);
}

let nans = 0;

/**
 * A NaN equals nothing, so each gets a key of its own.
 * @param {number} x
 */
export function key(x) {
  return Number.isNaN(x) ? `nan${nans++}` : x;
}
