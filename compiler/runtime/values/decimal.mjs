// decimal32, decimal64 and decimal128. They round half up, and keep their scale: 1.10 * 3 is 3.30.
//
// decimal.js has no scales, so a value is held as a whole coefficient and an exponent. The four basic
// operations are BigInt's on those. Roots, powers, logarithms and infinities are the library's.
import { Decimal as Library } from "decimal.js";
import { decode, encode } from "./declets.mjs";
import { toFloat32 } from "./float.mjs";
import { combine, ofInteger } from "./hashing.mjs";
import { fromBigInt } from "./int64.mjs";
import { text as integerText } from "./integer.mjs";

/** @import { Int64 } from "./int64.mjs" */
/** @import { Scanner } from "./scanning.mjs" */
/**
 * An infinity has the exponent Infinity, and a NaN the exponent NaN.
 * @typedef {Readonly<{ negative: boolean, coefficient: bigint, exponent: number }>} Decimal
 */

const POWERS_OF_TEN = Array.from({ length: 80 }, (_, i) => 10n ** BigInt(i));
const NUMERAL = /[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y;
/** What each of the last 8 bits of a float's mantissa is worth, in units of 1e-44. */
const LAST_BITS = Array.from({ length: 8 }, (_, i) => shortened(5n ** BigInt(52 - i), 8 - i));
const MOST_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const INT64_LIMIT = 2n ** 63n;
const ZERO = create(false, 0n, 0);
const ONE = create(false, 1n, 0);

/**
 * @param {boolean} negative
 * @param {bigint} coefficient
 * @param {number} exponent
 * @returns {Decimal}
 */
function create(negative, coefficient, exponent) {
  return { negative, coefficient, exponent };
}

/** @param {number} n */
function tenTo(n) {
  return POWERS_OF_TEN[n] ?? 10n ** BigInt(n);
}

/** @param {Decimal} d */
function isFinite(d) {
  return Number.isFinite(d.exponent);
}

/** @param {Decimal} d */
function isZero(d) {
  return d.coefficient === 0n && isFinite(d);
}

/** @param {Decimal} d */
function isNaN(d) {
  return Number.isNaN(d.exponent);
}

/** @param {Decimal} d */
function isInf(d) {
  return d.exponent === Infinity;
}

/**
 * A text that tells scales apart, and that JavaScript and the library can read.
 * @param {Decimal} d
 */
function key(d) {
  return isNaN(d) ? "NaN" : `${d.negative ? "-" : ""}${isInf(d) ? "Infinity" : `${d.coefficient}e${d.exponent}`}`;
}

/**
 * Reads a numeral exactly.
 * @param {string} numeral
 */
function parse(numeral) {
  const [mantissa, exponent = 0] = numeral.toLowerCase().split("e");
  const [whole, fraction = ""] = mantissa.replace(/^[-+]/, "").split(".");
  // Beyond these exponents, every numeral overflows or vanishes.
  return create(numeral[0] === "-", BigInt(whole + fraction), Math.max(Math.min(Number(exponent), 1e9), -1e9) - fraction.length);
}

/**
 * Reads the usual numeral: a few digits, not all 0, with no sign or exponent. For any other, it stays put and gives undefined.
 * @param {Scanner} input
 */
function readPlain(input) {
  const { bytes, pos: start } = input;
  let pos = start;
  let digits = 0;
  let point = -1;
  for (; ; pos++) {
    if ((bytes[pos] ^ 0x30) <= 9) digits = digits * 10 + (bytes[pos] ^ 0x30);
    else if (bytes[pos] === 0x2e && point < 0) point = pos;
    else break;
  }
  if (digits === 0 || pos - start > 15 || (bytes[pos] | 0x20) === 0x65) return undefined;
  input.pos = pos;
  return create(false, toBigInt(digits), point < 0 ? 0 : point + 1 - pos);
}

/** Going through memory is quicker than BigInt(n) and Number(n). */
const word = new DataView(new ArrayBuffer(8));

/** @param {number} n A safe integer, not negative. */
function toBigInt(n) {
  word.setUint32(0, n / 2 ** 32);
  word.setUint32(4, n);
  return word.getBigUint64(0);
}

/** @param {bigint} coefficient */
function digitsOf(coefficient) {
  if (coefficient > MOST_SAFE) return String(coefficient);
  word.setBigUint64(0, coefficient);
  return integerText(word.getUint32(0) * 2 ** 32 + word.getUint32(4));
}

/**
 * The signed coefficient at an exponent no greater than its own.
 * @param {Decimal} d
 * @param {number} exponent
 */
function scaled(d, exponent) {
  const size = d.exponent === exponent ? d.coefficient : d.coefficient * tenTo(d.exponent - exponent);
  return d.negative ? -size : size;
}

/**
 * Drops digits from a coefficient, rounding half up.
 * @param {bigint} coefficient
 * @param {number} count Above 0.
 */
function shortened(coefficient, count) {
  return count > String(coefficient).length ? 0n : (coefficient / tenTo(count - 1) + 5n) / 10n;
}

/**
 * @param {Decimal} a
 * @param {Decimal} b
 */
function compare(a, b) {
  if (!isFinite(a) || !isFinite(b)) return new Library(key(a)).comparedTo(key(b));
  const exponent = Math.min(a.exponent, b.exponent);
  const x = scaled(a, exponent);
  const y = scaled(b, exponent);
  return x < y ? -1 : x > y ? 1 : 0;
}

/**
 * @param {Decimal} d
 * @param {(fraction: bigint, unit: bigint) => boolean} goesOutward
 */
function whole(d, goesOutward) {
  if (!(d.exponent < 0)) return d;
  const unit = tenTo(-d.exponent);
  return create(d.negative, d.coefficient / unit + (goesOutward(d.coefficient % unit, unit) ? 1n : 0n), 0);
}

/**
 * Truncates, and saturates.
 * @param {Decimal} d
 */
function toInt64(d) {
  if (!isFinite(d)) return d.negative || isNaN(d) ? -INT64_LIMIT : INT64_LIMIT - 1n;
  const n = scaled(whole(d, () => false), 0);
  return fromBigInt(n < -INT64_LIMIT ? -INT64_LIMIT : n < INT64_LIMIT ? n : INT64_LIMIT - 1n);
}

/**
 * @param {Decimal} d
 * @param {number} precision
 */
function text(d, precision) {
  const sign = d.negative ? "-" : "";
  if (!isFinite(d)) return sign + (isInf(d) ? "inf" : "nan");
  const all = digitsOf(d.coefficient);
  const { length } = all;
  const leading = d.exponent + length - 1;
  const isPlain = leading > -4 && leading < precision;
  // The zeros just after the point count against the precision.
  const excess = Math.max(length - precision + (isPlain && leading < 0 ? -leading - 1 : 0), 0);
  const digits = excess > 0 ? digitsOf(shortened(d.coefficient, excess)) : all;
  const exponent = d.exponent + excess;
  if (!isPlain) {
    const power = exponent + digits.length - 1;
    const fraction = digits.length > 1 ? `.${digits.slice(1, precision)}` : "";
    return `${sign}${digits[0]}${fraction}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
  }
  if (exponent >= 0) return sign + digits + "0".repeat(exponent);
  const padded = digits.length > -exponent ? digits : digits.padStart(1 - exponent, "0");
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

/**
 * A float in the 45 digits that IBM's library works with. It sums the bits of the mantissa, rounding
 * each, so a float that has more than 45 of them may seem inexact.
 * @param {number} x Finite, and not 0.
 */
function widened(x) {
  let bits = Math.abs(x);
  let twos = 52;
  for (; bits < 2 ** 52; twos--) bits *= 2;
  for (; bits >= 2 ** 53; twos++) bits /= 2;
  const mantissa = LAST_BITS.reduce((sum, worth, i) => ((bits >> i) & 1 ? sum + worth : sum), (BigInt(bits) >> 8n) * 5n ** 44n);
  const power = twos < 0 ? toWorkingDigits(5n ** BigInt(-twos), twos) : toWorkingDigits(1n << BigInt(twos), 0);
  let { coefficient, exponent } = toWorkingDigits(mantissa * power.coefficient, power.exponent - 44);
  for (; coefficient % 10n === 0n; exponent++) coefficient /= 10n;
  return create(x < 0, coefficient, exponent);
}

/**
 * @param {bigint} coefficient
 * @param {number} exponent
 */
function toWorkingDigits(coefficient, exponent) {
  const excess = String(coefficient).length - 45;
  return excess > 0 ? create(false, shortened(coefficient, excess), exponent + excess) : create(false, coefficient, exponent);
}

/**
 * The operations of one type.
 * @param {number} bits
 * @param {number} precision
 * @param {number} maxLeading The greatest exponent of a first digit.
 */
function format(bits, precision, maxLeading) {
  const limit = tenTo(precision);
  const maxExponent = maxLeading - precision + 1;
  const minExponent = 2 - maxLeading - precision;
  const layout = { bits, precision, bias: -minExponent };
  const Rounding = Library.clone({ precision, rounding: Library.ROUND_HALF_UP });
  /** @param {Decimal} d */
  const lift = (d) => new Rounding(key(d));

  /**
   * Rounds an exact result to the type.
   * @param {boolean} negative
   * @param {bigint} coefficient
   * @param {number} exponent
   * @returns {Decimal}
   */
  function fit(negative, coefficient, exponent) {
    const excess = Math.max(coefficient < limit ? 0 : String(coefficient).length - precision, minExponent - exponent);
    if (excess > 0) return fit(negative, shortened(coefficient, excess), exponent + excess);
    if (!(exponent > maxExponent)) return create(negative, coefficient, exponent);
    if (coefficient === 0n && exponent < Infinity) return create(negative, 0n, maxExponent);
    if (exponent + String(coefficient).length - 1 > maxLeading) return create(negative, 0n, Infinity);
    return create(negative, coefficient * tenTo(exponent - maxExponent), maxExponent);
  }

  /** @param {Decimal} d */
  const convert = (d) => fit(d.negative, d.coefficient, d.exponent);

  /**
   * Takes a result from the library, with as many digits as bring it nearest to an exponent.
   * @param {Library} result
   * @param {number} ideal For an inexact result, -Infinity.
   */
  function lower(result, ideal) {
    if (!result.isFinite()) return create(result.isNegative(), 0n, result.isNaN() ? NaN : Infinity);
    if (result.isZero()) return fit(result.isNegative(), 0n, Math.max(ideal, minExponent));
    const { negative, coefficient, exponent } = parse(result.toExponential());
    const zeros = Math.max(Math.min(exponent - ideal, precision - result.precision()), 0);
    return fit(negative, coefficient * tenTo(zeros), exponent - zeros);
  }

  /**
   * @param {Decimal} a
   * @param {Decimal} b
   */
  function add(a, b) {
    if (!isFinite(a) || !isFinite(b)) return lower(lift(a).plus(key(b)), 0);
    const exponent = Math.min(a.exponent, b.exponent);
    const sum = scaled(a, exponent) + scaled(b, exponent);
    return sum < 0n ? fit(true, -sum, exponent) : fit(sum === 0n && a.negative && b.negative, sum, exponent);
  }

  /**
   * @param {Decimal} a
   * @param {Decimal} b
   */
  function divide(a, b) {
    if (!isFinite(a) || !isFinite(b) || isZero(b)) return lower(lift(a).dividedBy(key(b)), -Infinity);
    // With one digit more than the precision, what is cut off cannot affect rounding half up.
    let shift = precision + 1 + String(b.coefficient).length - String(a.coefficient).length;
    const dividend = a.coefficient * tenTo(shift);
    let quotient = dividend / b.coefficient;
    // An exact quotient has the shortest scale.
    if (quotient * b.coefficient === dividend) for (; shift > 0 && quotient % 10n === 0n; shift--) quotient /= 10n;
    return fit(a.negative !== b.negative, quotient, a.exponent - b.exponent - shift);
  }

  /**
   * Outside its domain, each function of IBM's library gives 0.
   * @param {Decimal} d
   */
  function sqrt(d) {
    if (d.negative) return ZERO;
    const root = lift(d).squareRoot();
    const exact = root.isFinite() && parse(root.toExponential());
    return lower(root, exact && compare(d, create(false, exact.coefficient ** 2n, 2 * exact.exponent)) === 0 ? Math.floor(d.exponent / 2) : -Infinity);
  }

  /**
   * IBM's library allows a negative power only of a base like 1e1. A whole power has the scale of
   * repeated multiplication.
   * @param {Decimal} a
   * @param {Decimal} b
   */
  function pow(a, b) {
    if (isZero(a) || (b.negative && isFinite(b) && a.exponent < String(a.coefficient).length)) return ZERO;
    const power = lift(b);
    return lower(lift(a).toPower(power), power.isInteger() && isFinite(a) ? a.exponent * power.toNumber() + 0 : -Infinity);
  }

  /** @param {Decimal} d */
  function log10(d) {
    return d.negative ? ZERO : lower(lift(d).logarithm(), /^10*$/.test(String(d.coefficient)) ? 0 : -Infinity);
  }

  /**
   * A zero that is read loses its places, though not a written exponent.
   * @param {string} numeral
   */
  function literal(numeral) {
    const d = parse(numeral);
    return convert(d.coefficient === 0n ? parse(numeral.replace(/[\d.]+/, "0")) : d);
  }

  /** @type {(x: number) => Decimal} */
  const fromFloat = (x) => (Number.isFinite(x) && x !== 0 ? convert(widened(x)) : lower(new Rounding(x + 0), 0));

  /** @param {Decimal} d */
  function hash(d) {
    const encoded = encode(d, layout);
    return bits <= 64 ? ofInteger(encoded) : combine([ofInteger(BigInt.asUintN(64, encoded)), ofInteger(encoded >> 64n)]);
  }

  return {
    ZERO, ONE, isNaN, isInf, key, compare, convert, add, divide, sqrt, pow, log10, literal, fromFloat, toInt64, hash,
    /** @type {(a: Decimal, b: Decimal) => boolean} */
    equal: (a, b) => compare(a, b) === 0,
    /** @type {(a: Decimal, b: Decimal) => Decimal} */
    subtract: (a, b) => add(a, create(!b.negative, b.coefficient, b.exponent)),
    /** @type {(a: Decimal, b: Decimal) => Decimal} */
    multiply: (a, b) =>
      isFinite(a) && isFinite(b)
        ? fit(a.negative !== b.negative, a.coefficient * b.coefficient, a.exponent + b.exponent)
        : lower(lift(a).times(key(b)), 0),
    /** @type {(d: Decimal) => Decimal} */
    negate: (d) => create(!d.negative, d.coefficient, d.exponent),
    /** @type {(d: Decimal) => Decimal} */
    abs: (d) => create(false, d.coefficient, d.exponent),
    /** @type {(d: Decimal) => Decimal} */
    floor: (d) => whole(d, (fraction) => fraction > 0n && d.negative),
    /** @type {(d: Decimal) => Decimal} */
    ceil: (d) => whole(d, (fraction) => fraction > 0n && !d.negative),
    /** @type {(d: Decimal) => Decimal} */
    round: (d) => whole(d, (fraction, unit) => 2n * fraction >= unit),
    /** @type {(d: Decimal) => Decimal} */
    exp: (d) => lower(lift(d).naturalExponential(), d.coefficient === 0n ? 0 : -Infinity),
    /** @type {(d: Decimal) => Decimal} */
    log: (d) => (d.negative ? ZERO : lower(lift(d).naturalLogarithm(), compare(d, ONE) === 0 ? 0 : -Infinity)),
    /** @type {(n: Int64) => Decimal} */
    fromInteger: (n) => fit(n < 0, typeof n === "number" ? toBigInt(Math.abs(n)) : n < 0 ? -n : n, 0),
    /** @type {(d: Decimal) => number} */
    toFloat64: (d) => Number(key(d)),
    /** @type {(d: Decimal) => number} */
    toFloat32: (d) => toFloat32(Number(key(d)), () => key(d)),
    /** @type {(d: Decimal) => bigint} */
    toBits: (d) => encode(d, layout),
    /** @type {(encoded: bigint) => Decimal} */
    fromBits: (encoded) => decode(encoded, layout),
    /** @type {(d: Decimal) => string} */
    text: (d) => text(d, precision),
    /** @type {(d: Decimal) => string} */
    briefText: (d) => text(d, 6).replace("inf", "infinity"),
    /** @type {(d: Decimal) => Decimal} */
    asWritten: (d) => (isFinite(d) ? literal(text(d, precision)) : d),
    /** @type {(input: Scanner) => Decimal} */
    read: (input) => {
      const plain = readPlain(input);
      return plain ? convert(plain) : literal(input.match(NUMERAL, "a decimal"));
    },
  };
}

export const decimal32 = format(32, 7, 96);
export const decimal64 = format(64, 16, 384);
export const decimal128 = format(128, 34, 6144);
