// The hashes of IBM's runtime, which decide the order of maps, sets, groups and partitions.

/** @import { Int64 } from "./int64.mjs" */
/**
 * 64 bits, as two int32 halves.
 * @typedef {{ high: number, low: number }} Hash
 */

const TWO_TO_32 = 2 ** 32;

/**
 * @param {Int64} n
 * @returns {Hash}
 */
export function ofInteger(n) {
  if (typeof n === "number") return { high: Math.floor(n / TWO_TO_32) | 0, low: n | 0 };
  return { high: Number(BigInt.asIntN(32, n >> 32n)), low: Number(BigInt.asIntN(32, n)) };
}

/**
 * @param {string} s
 * @returns {Hash}
 */
export function ofRstring(s) {
  let high = 0;
  let low = 0;
  for (let i = 0; i < s.length; i++) {
    const sum = (((low << 7) | (high >>> 25)) >>> 0) + ((s.charCodeAt(i) << 24) >> 24);
    high = (((high << 7) | (low >>> 25)) + Math.floor(sum / TWO_TO_32)) | 0;
    low = sum | 0;
  }
  return { high, low };
}

/** @param {string} bytes */
export function ofBlob(bytes) {
  return combine(Array.from(bytes, (byte) => ofInteger(byte.charCodeAt(0))));
}

/** @param {number} x */
export function ofFloat32(x) {
  return x === 0 ? ofInteger(0) : fnv(new Int8Array(Float32Array.of(x).buffer));
}

/** @param {number} x */
export function ofFloat64(x) {
  return x === 0 ? ofInteger(0) : fnv(new Int8Array(Float64Array.of(x).buffer));
}

/**
 * FNV-1a over bytes that are sign-extended. Its prime is 2^40 + 0x1b3.
 * @param {Int8Array} bytes
 * @returns {Hash}
 */
export function fnv(bytes) {
  let high = 0xcbf29ce4 | 0;
  let low = 0x84222325 | 0;
  for (const byte of bytes) {
    const product = ((low ^ byte) >>> 0) * 0x1b3;
    high = (Math.imul(high ^ (byte >> 31), 0x1b3) + ((low ^ byte) << 8) + Math.floor(product / TWO_TO_32)) | 0;
    low = product | 0;
  }
  return { high, low };
}

/**
 * The hash of a value from those of its parts.
 * @param {Hash[]} parts
 * @returns {Hash}
 */
export function combine(parts) {
  let high = 0;
  let low = 17;
  for (const part of parts) {
    const sum = (low >>> 0) * 37 + (part.low >>> 0);
    high = (Math.imul(high, 37) + part.high + Math.floor(sum / TWO_TO_32)) | 0;
    low = sum | 0;
  }
  return { high, low };
}

/**
 * The hash, unsigned, modulo a count.
 * @param {Hash} hash
 * @param {number} count Below 2^37.
 */
export function bucket({ high, low }, count) {
  return (((((high >>> 0) % count) * 65536 + (low >>> 16)) % count) * 65536 + (low & 0xffff)) % count;
}
