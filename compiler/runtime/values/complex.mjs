// complex32 and complex64, computed by the formulas of GNU C++.
import { SplError } from "../app/errors.mjs";
import * as float from "./float.mjs";
import { combine, ofFloat32, ofFloat64 } from "./hashing.mjs";

/** @import { Hash } from "./hashing.mjs" */
/** @import { Scanner } from "./scanning.mjs" */
/** @typedef {Readonly<{ re: number, im: number }>} Complex */

/** @param {Complex} z */
function modulusOf({ re, im }) {
  // Math.hypot is the less exact of the two, but cannot overflow.
  const square = re * re + im * im;
  return square > 1e-290 && square < Infinity ? Math.sqrt(square) : Math.hypot(re, im);
}

/** @param {number} x */
function isNegative(x) {
  return x < 0 || Object.is(x, -0);
}

/**
 * The operations of one type.
 * @param {(x: number) => number} fit Rounds to the type of the parts.
 * @param {number} digits
 * @param {(x: number) => Hash} hashOf
 * @param {(input: Scanner) => number} readPart
 */
function format(fit, digits, hashOf, readPart) {
  /** @type {(re: number, im: number) => Complex} */
  const create = (re, im) => ({ re: fit(re), im: fit(im) });

  /** @type {(a: Complex, b: Complex) => Complex} */
  const multiply = (a, b) => create(fit(a.re * b.re) - fit(a.im * b.im), fit(a.re * b.im) + fit(a.im * b.re));

  /** @type {(z: Complex) => Complex} */
  const exp = ({ re, im }) => create(fit(Math.exp(re)) * fit(Math.cos(im)), im === 0 ? im : fit(Math.exp(re)) * fit(Math.sin(im)));

  /** @type {(z: Complex) => Complex} */
  const log = (z) => create(Math.log(modulusOf(z)), Math.atan2(z.im, z.re));

  /**
   * Smith's method.
   * @param {Complex} a
   * @param {Complex} b
   */
  function divide(a, b) {
    if (b.re === 0 && b.im === 0) return create(a.re / b.re, a.im / b.re);
    if (Math.abs(b.re) < Math.abs(b.im)) {
      const ratio = fit(b.re / b.im);
      const divisor = fit(fit(b.re * ratio) + b.im);
      return create(fit(fit(a.re * ratio) + a.im) / divisor, fit(fit(a.im * ratio) - a.re) / divisor);
    }
    const ratio = fit(b.im / b.re);
    const divisor = fit(fit(b.im * ratio) + b.re);
    return create(fit(fit(a.im * ratio) + a.re) / divisor, fit(a.im - fit(a.re * ratio)) / divisor);
  }

  /** @param {Complex} z */
  function sqrt(z) {
    const larger = fit(Math.sqrt(fit(fit(modulusOf(z)) + Math.abs(z.re)) / 2));
    const smaller = z.im === 0 ? 0 : z.re === 0 ? larger : Math.abs(z.im) / larger / 2;
    const [re, im] = z.re < 0 ? [smaller, larger] : [larger, smaller];
    return create(re, isNegative(z.im) ? -im : im);
  }

  /** @param {Scanner} input */
  function read(input) {
    if (!input.accept("(")) return create(readPart(input), 0);
    const z = create(readPart(input), input.accept(",") ? readPart(input) : 0);
    input.expect(")");
    return z;
  }

  /** @param {number[]} parts */
  function fromList(parts) {
    if (parts.length !== 2) throw new SplError(`a list of ${parts.length} elements cannot be cast to a complex number`);
    return create(parts[0], parts[1]);
  }

  return {
    ZERO: create(0, 0), ONE: create(1, 0), create, multiply, divide, sqrt, exp, log, read, fromList,
    /** @type {(a: Complex, b: Complex) => Complex} */
    add: (a, b) => create(a.re + b.re, a.im + b.im),
    /** @type {(a: Complex, b: Complex) => Complex} */
    subtract: (a, b) => create(a.re - b.re, a.im - b.im),
    /** @type {(z: Complex) => Complex} */
    negate: (z) => create(-z.re, -z.im),
    /** @type {(a: Complex, b: Complex) => Complex} */
    pow: (a, b) => (a.re === 0 && a.im === 0 ? create(0, 0) : exp(multiply(b, log(a)))),
    /** @type {(z: Complex) => Complex} */
    log10: (z) => create(log(z).re / fit(Math.LN10), log(z).im / fit(Math.LN10)),
    /** @type {(z: Complex) => number} */
    abs: (z) => fit(modulusOf(z)),
    /** @type {(z: Complex) => Complex} */
    modulus: (z) => create(modulusOf(z), 0),
    /** @type {(z: Complex) => boolean} */
    isNaN: (z) => Number.isNaN(z.re) || Number.isNaN(z.im),
    /** @type {(z: Complex) => boolean} */
    isInf: (z) => Math.abs(z.re) === Infinity || Math.abs(z.im) === Infinity,
    /** @type {(a: Complex, b: Complex) => boolean} */
    equal: (a, b) => a.re === b.re && a.im === b.im,
    /** @type {(z: Complex) => Hash} */
    hash: (z) => combine([hashOf(z.re), hashOf(z.im)]),
    /** @type {(z: Complex) => string} */
    key: (z) => `${float.key(z.re)},${float.key(z.im)}`,
    /** @type {(z: Complex) => Complex} */
    convert: (z) => create(z.re, z.im),
    /** @type {(z: Complex) => Complex} In C++, a part written as -0 is the integer 0. */
    asWritten: (z) => create(float.toDigits(z.re, digits) + 0, float.toDigits(z.im, digits) + 0),
    /** @type {(z: Complex) => Complex} */
    asLoaded: (z) => create(float.toDigits(z.re, digits), float.toDigits(z.im, digits)),
    /** @type {(z: Complex) => string} */
    text: (z) => `(${float.general(z.re, digits)},${float.general(z.im, digits)})`,
    /** @type {(z: Complex) => string} */
    briefText: (z) => `(${float.briefText(z.re)},${float.briefText(z.im)})`,
  };
}

export const complex32 = format(Math.fround, 6, ofFloat32, (input) => input.float32());
export const complex64 = format((x) => x, 15, ofFloat64, (input) => input.float64());
