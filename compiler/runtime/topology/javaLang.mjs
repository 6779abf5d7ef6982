// The methods of java.lang whose results programs can see.

/**
 * String.hashCode.
 * @param {string} s
 */
export function hashCode(s) {
  let hash = 0;
  for (let i = 0; i < s.length; i++) hash = (Math.imul(hash, 31) + s.charCodeAt(i)) | 0;
  return hash;
}

/**
 * Double.toString.
 * @param {number} x
 */
export function doubleText(x) {
  const size = Math.abs(x);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(x) ? `${x}.0` : String(x);
  if (x === 0) return Object.is(x, -0) ? "-0.0" : "0.0";
  return size < Infinity ? x.toExponential().replace(/(\.\d+)?e\+?/, (_, fraction = ".0") => `${fraction}E`) : String(x);
}
