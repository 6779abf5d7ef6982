// Between timestamps and decimal128 seconds.
import { decimal128 } from "./decimal.mjs";
import { create } from "./timestamp.mjs";

/** @import { Decimal } from "./decimal.mjs" */
/** @import { Timestamp } from "./timestamp.mjs" */

/** @param {Timestamp} t */
export function toDecimal({ seconds, nanoseconds }) {
  return decimal128.add(decimal128.fromInteger(seconds), { negative: false, coefficient: BigInt(nanoseconds), exponent: -9 });
}

/**
 * The fraction of a negative number wraps as a uint32.
 * @param {Decimal} d
 */
export function fromDecimal(d) {
  const seconds = decimal128.toInt64(d);
  const fraction = decimal128.subtract(d, decimal128.fromInteger(seconds));
  const halves = Number(decimal128.toInt64(decimal128.multiply(fraction, decimal128.fromInteger(2e9))));
  return create(seconds, (Math.sign(halves) * Math.ceil(Math.abs(halves) / 2)) >>> 0);
}
