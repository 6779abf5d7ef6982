// What inputs are drawn from. Changing it invalidates every expected.sha256.

// xorshift32: integer arithmetic only, so every platform draws the same numbers.
let state = 0x2545f491;
export function below(n) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % n;
}
export const pick = (items) => items[below(items.length)];
export const skewed = (n) => below(below(below(n) + 1) + 1); // favours small values
export const pad = (n, width) => String(n).padStart(width, "0");
export const scaled = (n, digits) => `${Math.floor(n / 10 ** digits)}.${pad(n % 10 ** digits, digits)}`;
export const letters = (n, first) => Array.from({ length: n }, () => String.fromCharCode(first + below(26))).join("");

export const START_MILLIS = 1700000000000;
