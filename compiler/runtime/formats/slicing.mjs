// Takes strings out of a window of input in a way that suits keeping them.
//
// V8 copies a short slice, and makes a long one a view, which keeps the whole window alive.
// So a long one is copied here. One that recurs is given as one and the same string,
// which costs no memory, and which a Map or === knows at a glance.

/** The length from which V8 makes a slice a view. */
const VIEW_LENGTH = 13;
/** How many of its last bytes lead to a string's slot, and the most that it may have in all. */
const [TAIL, LONGEST] = [12, 32];
const SLOT_BITS = 12;
/** How many other strings must ask for a slot, in a row, before its own gives way. */
const PATIENCE = 64;

/** For each slot: the tail of a text, and then its length times 256 plus the patience that is left. */
const slots = new Int32Array(4 << SLOT_BITS);
const strings = Array(1 << SLOT_BITS).fill("");

/**
 * A string that is part of no other. Slicing a concatenation first copies it.
 * @param {string} s
 */
export function detached(s) {
  return s.length < VIEW_LENGTH ? s : ` ${s}`.slice(1);
}

/** Lines are views of copies of about this length, which is then the most that keeping one holds on to. */
const PART_LENGTH = 1024;
let whole = "";
let part = "";
let partStart = 0;

/**
 * A slice of a text that is gone through from start to end.
 * @param {string} text
 * @param {number} from
 * @param {number} to
 */
export function nextSlice(text, from, to) {
  if (from < partStart || to > partStart + part.length || text !== whole) {
    whole = text;
    part = detached(text.slice(from, Math.max(to, from + PART_LENGTH)));
    partStart = from;
  }
  return part.slice(from - partStart, to - partStart);
}

/**
 * The copy that V8 keeps of a property's name, which is also the one that a literal stands for.
 * @param {string} s
 */
function canonical(s) {
  const holder = Object.create(null);
  holder[s] = true;
  return Object.keys(holder)[0];
}

/**
 * @param {string} text
 * @param {Uint8Array} bytes The same as the text.
 * @param {number} from
 * @param {number} to
 * @returns {string}
 */
export function slice(text, bytes, from, to) {
  let high = 0;
  let middle = 0;
  let low = 0;
  for (let i = Math.max(from, to - TAIL); i < to; i++) {
    high = (high << 8) | (middle >>> 24);
    middle = (middle << 8) | (low >>> 24);
    low = (low << 8) | bytes[i];
  }
  return sliceEndingIn(text, bytes, from, to, high, middle, low);
}

/**
 * For a caller that has the tail of the slice at hand, as one big-endian number in three parts.
 * @param {string} text
 * @param {Uint8Array} bytes
 * @param {number} from
 * @param {number} to
 * @param {number} high
 * @param {number} middle
 * @param {number} low
 * @returns {string}
 */
export function sliceEndingIn(text, bytes, from, to, high, middle, low) {
  const length = to - from;
  if (length > LONGEST) return detached(text.slice(from, to));
  const slot = Math.imul(low ^ Math.imul(middle ^ Math.imul(high, 0x2c1b3c6d), 0x297a2d39), 0x9e3779b1) >>> (32 - SLOT_BITS);
  const at = 4 * slot;
  const state = slots[at + 3];
  if (slots[at] !== low || slots[at + 1] !== middle || slots[at + 2] !== high || state >> 8 !== length || (length > TAIL && !hasHead(strings[slot], bytes, from))) {
    if ((state & 0xff) > 0) {
      slots[at + 3] = state - 1;
      return detached(text.slice(from, to));
    }
    slots[at] = low;
    slots[at + 1] = middle;
    slots[at + 2] = high;
    strings[slot] = canonical(text.slice(from, to));
  }
  slots[at + 3] = (length << 8) | PATIENCE;
  return strings[slot];
}

/**
 * Reports whether what precedes the tail of a string is found at a place.
 * @param {string} s
 * @param {Uint8Array} bytes
 * @param {number} from
 */
function hasHead(s, bytes, from) {
  for (let i = s.length - TAIL - 1; i >= 0; i--) if (s.charCodeAt(i) !== bytes[from + i]) return false;
  return true;
}
