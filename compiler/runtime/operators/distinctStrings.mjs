// CountDistinct of strings. A Set leaves the compiled code to hash each new string, and again whenever it grows,
// so the strings of a small group are only listed, and told apart when they are counted.
import { digestString } from "../values/flatMap.mjs";

/** @typedef {{ listed: string[], set: Set<string> | null }} Seen */

const MOST_LISTED = 255;
/** Holds 1 more than the place of each distinct string. It is all 0 between counts. */
const slots = new Uint8Array(4 * (MOST_LISTED + 1));
const digests = new Int32Array(MOST_LISTED);

/** @returns {Seen} */
export function create() {
  return { listed: [], set: null };
}

/**
 * @param {Seen} seen
 * @param {string} s
 */
export function add(seen, s) {
  if (seen.set !== null) seen.set.add(s);
  else if (seen.listed.push(s) > MOST_LISTED) seen.set = new Set(seen.listed.splice(0));
}

/** @param {Seen} seen */
export function count({ listed, set }) {
  if (set !== null) return set.size;
  const mask = slots.length - 1;
  let distinct = 0;
  for (let i = 0; i < listed.length; i++) {
    const digest = (digests[i] = digestString(listed[i]));
    let slot = digest & mask;
    while (slots[slot] !== 0 && (digests[slots[slot] - 1] !== digest || listed[slots[slot] - 1] !== listed[i])) slot = (slot + 1) & mask;
    if (slots[slot] === 0) distinct++;
    slots[slot] = i + 1;
  }
  for (let i = 0; i < listed.length; i++) for (let slot = digests[i] & mask; slots[slot] !== 0; slot = (slot + 1) & mask) slots[slot] = 0;
  return distinct;
}
