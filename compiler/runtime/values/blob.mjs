// blob: held like an rstring, so that only what SPL sees of it differs.
import { outOfRange } from "../app/errors.mjs";
import { fromBytes, slice as sliceOfString, toBytes } from "./rstring.mjs";

/** @import { Int64 } from "./int64.mjs" */
/** @import { Scanner } from "./scanning.mjs" */

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/**
 * @param {string} blob
 * @param {Int64} index
 */
export function at(blob, index) {
  return index >= 0 && index < blob.length ? blob.charCodeAt(Number(index)) : outOfRange(index, blob.length);
}

/**
 * @param {string} blob
 * @param {Int64} index
 * @param {number} byte
 */
export function withByte(blob, index, byte) {
  at(blob, index);
  return blob.slice(0, Number(index)) + String.fromCharCode(byte) + blob.slice(Number(index) + 1);
}

export const slice = sliceOfString;

/**
 * @param {string} blob
 * @param {Int64} to
 */
export function prefix(blob, to) {
  return slice(blob, 0, to);
}

export const fromList = fromBytes;

/** @param {string} blob */
export function toList(blob) {
  return Array.from(toBytes(blob));
}

/** @param {string} blob */
export function text(blob) {
  let digits = "";
  for (let i = 0; i < blob.length; i++) digits += HEX[blob.charCodeAt(i)];
  return digits;
}

/** @param {Scanner} input */
export function read(input) {
  const digits = input.match(/[\da-f]*/iy, "");
  if (digits.length % 2 !== 0) input.expected("an even number of hex digits", input.pos - digits.length);
  return fromBytes(new Uint8Array(digits.length / 2).map((_, i) => parseInt(digits.slice(2 * i, 2 * i + 2), 16)));
}
