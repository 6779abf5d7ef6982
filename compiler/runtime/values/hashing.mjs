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

/** The sizes that a table may have. */
const BUCKET_COUNTS = [
  11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 103, 109, 113, 127, 137, 139, 149,
  157, 167, 179, 193, 199, 211, 227, 241, 257, 277, 293, 313, 337, 359, 383, 409, 439, 467, 503, 541, 577, 619, 661,
  709, 761, 823, 887, 953, 1031, 1109, 1193, 1289, 1381, 1493, 1613, 1741, 1879, 2029, 2179, 2357, 2549, 2753, 2971,
  3209, 3469, 3739, 4027, 4349, 4703, 5087, 5503, 5953, 6427, 6949, 7517, 8123, 8783, 9497, 10273, 11113, 12011, 12983,
  14033, 15173, 16411, 17749, 19183, 20753, 22447, 24281, 26267, 28411, 30727, 33223, 35933, 38873, 42043, 45481, 49201,
  53201, 57557, 62233, 67307, 72817, 78779, 85229, 92203, 99733, 107897, 116731, 126271, 136607, 147793, 159871, 172933,
  187091, 202409, 218971, 236897, 256279, 277261, 299951, 324503, 351061, 379787, 410857, 444487, 480881, 520241,
  562841, 608903, 658753, 712697, 771049, 834181, 902483, 976369, 1056323, 1142821, 1236397, 1337629, 1447153, 1565659,
  1693859, 1832561, 1982627, 2144977, 2320627, 2510653, 2716249, 2938679, 3179303, 3439651, 3721303, 4026031, 4355707,
  4712381, 5098259, 5515729, 5967347, 6456007, 6984629, 7556579, 8175383, 8844859, 9569143, 10352717, 11200489,
  12117689, 13109983, 14183539, 15345007, 16601593, 17961079, 19431899, 21023161, 22744717, 24607243, 26622317,
  28802401, 31160981, 33712729, 36473443, 39460231, 42691603, 46187573, 49969847, 54061849, 58488943, 63278561,
  68460391, 74066549,
];

export const FIRST_BUCKETS = BUCKET_COUNTS[0];

/**
 * The number of buckets after growing, which at least doubles it.
 * @param {number} buckets
 * @param {number} size What the table must make room for.
 */
export function grown(buckets, size = 0) {
  const least = Math.max(2 * buckets, size);
  return BUCKET_COUNTS.find((count) => count >= least) ?? least;
}
