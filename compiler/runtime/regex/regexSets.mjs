// Sets of characters, each held as the source of a RegExp that matches one of them.

export const ANY = "[^]";

/** @param {number} code */
function spelled(code) {
  if (code > 0xffff || (code >= 0xd800 && code < 0xe000)) return `\\u{${code.toString(16)}}`;
  return /[a-z\d]/i.test(String.fromCharCode(code)) ? String.fromCharCode(code) : `\\u${code.toString(16).padStart(4, "0")}`;
}

/** @param {number} first */
export function range(first, last = first) {
  return first === last ? `[${spelled(first)}]` : `[${spelled(first)}-${spelled(last)}]`;
}

/** @param {string} set */
function isListing(set) {
  return set[0] === "[" && set[1] !== "^";
}

/** @param {string[]} sets */
export function union(sets) {
  if (sets.length === 1) return sets[0];
  return sets.every(isListing) ? `[${sets.map((set) => set.slice(1, -1)).join("")}]` : `(?:(?=${sets.join("|")})[^])`;
}

/**
 * @param {string} a
 * @param {string} b
 */
export function intersection(a, b) {
  return `(?:(?=${a})${b})`;
}

/** @param {string} set */
export function complement(set) {
  if (set[0] !== "[") return `(?:(?!${set})[^])`;
  return isListing(set) ? `[^${set.slice(1)}` : `[${set.slice(2)}`;
}

/** @type {string | undefined} */
let casedLetters;

/**
 * Adds the other cases of the letters in a set.
 * @param {string} set
 * @param {boolean} wide Otherwise only ASCII has cases.
 */
export function withCases(set, wide) {
  const letters = wide ? (casedLetters ??= firstCharacters(0x1f000).replace(/\P{CWCM}/gu, "")) : firstCharacters(128);
  return union([set, ...(letters.match(new RegExp(set, wide ? "giu" : "gi")) ?? []).map((letter) => range(letter.codePointAt(0) ?? 0))]);
}

/** @param {number} count */
export function firstCharacters(count) {
  return Array.from({ length: count }, (_, code) => String.fromCodePoint(code)).join("");
}

/** @typedef {Record<string, string | undefined>} Classes */

/** @type {Classes} Boost's, on bytes. */
export const BYTE_CLASSES = {
  alnum: "[0-9A-Za-z]",
  alpha: "[A-Za-z]",
  blank: "[ \\t\\v]",
  cntrl: "[\\x00-\\x1f\\x7f]",
  digit: "[0-9]",
  graph: "[!-~]",
  lower: "[a-z]",
  print: "[ -~]",
  punct: "[!-/:-@\\[-`{-~]",
  space: "[ \\t-\\r]",
  upper: "[A-Z]",
  word: "[0-9A-Z_a-z]",
  xdigit: "[0-9A-Fa-f]",
  horizontal: "[ \\t]",
  vertical: "[\\n-\\r]",
  newline: "[\\n\\f\\r]",
};

/** @type {Classes} */
export const ICU_CLASSES = {
  alnum: "[\\p{Alphabetic}\\p{Nd}]",
  alpha: "[\\p{Alphabetic}]",
  blank: "[\\t\\p{Zs}]",
  cntrl: "[\\p{Cc}]",
  digit: "[\\p{Nd}]",
  graph: "[^\\p{Z}\\p{Cc}\\p{Cs}\\p{Cn}]",
  lower: "[\\p{Lowercase}]",
  print: "[^\\p{Zl}\\p{Zp}\\p{Cc}\\p{Cs}\\p{Cn}]",
  punct: "[\\p{P}]",
  space: "[\\p{White_Space}]",
  upper: "[\\p{Uppercase}]",
  word: "[\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\u200c\\u200d]",
  xdigit: "[\\p{Nd}\\p{Hex_Digit}]",
  horizontal: "[\\t\\p{Zs}]",
  vertical: "[\\n-\\r\\x85\\u2028\\u2029]",
  newline: "[\\n-\\r\\x85\\u2028\\u2029]",
};

/** @type {Classes} Boost's, on code points. */
export const WIDE_CLASSES = {
  ...ICU_CLASSES,
  alnum: "[\\p{L}\\p{Nd}]",
  alpha: "[\\p{L}]",
  cntrl: "[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]",
  graph: "[^\\p{Z}\\p{Cc}\\p{Cf}\\p{Cs}\\p{Cn}]",
  lower: "[\\p{Ll}]",
  print: "[\\P{C}]",
  space: "[\\t-\\r\\x1c-\\x1f\\x85\\p{Z}]",
  upper: "[\\p{Lu}]",
  word: "[\\p{L}\\p{Nd}\\p{Mn}_]",
  newline: "[\\n\\f\\r\\x85\\u2028\\u2029]",
};

const GLIBC_SPACES = " \\t\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u205f\\u3000";
const GLIBC_UNPRINTABLE = "\\p{Cc}\\p{Cs}\\p{Cn}\\u2028\\u2029";

/** @type {Classes} glibc's, in a UTF-8 locale. */
export const POSIX_CLASSES = {
  alnum: "[\\p{Alphabetic}\\p{Nd}]",
  alpha: "(?:(?![0-9])[\\p{Alphabetic}\\p{Nd}])",
  blank: `[${GLIBC_SPACES}]`,
  cntrl: "[\\p{Cc}\\u2028\\u2029]",
  digit: "[0-9]",
  graph: `[^${GLIBC_SPACES}${GLIBC_UNPRINTABLE}]`,
  lower: "[\\p{Lowercase}]",
  print: `[^${GLIBC_UNPRINTABLE}]`,
  punct: `[^${GLIBC_SPACES}${GLIBC_UNPRINTABLE}\\p{Alphabetic}\\p{Nd}]`,
  space: `[${GLIBC_SPACES}\\n-\\r\\u2028\\u2029]`,
  upper: "[\\p{Uppercase}]",
  word: "[\\p{Alphabetic}\\p{Nd}_]",
  xdigit: "[0-9A-Fa-f]",
};

/**
 * The characters with a Unicode property, or undefined if JavaScript does not know it.
 * @param {string} name
 */
export function withProperty(name) {
  const word = name.replace(/^Is/, "");
  return [word, `Script=${word}`, word.replace(/^script=/, "Script=")]
    .map((candidate) => `[\\p{${candidate}}]`)
    .find((set) => {
      try {
        return /^[\w=]+$/.test(word) && new RegExp(set, "u");
      } catch {
        return false;
      }
    });
}

const STEMS = new Map(Object.entries({ ß: "s", æ: "a", Æ: "A", ð: "d", Ð: "D", đ: "d", Đ: "D", ł: "l", Ł: "L", ø: "o", Ø: "O", œ: "o", Œ: "O" }));

/**
 * A range in an English locale, where an accented letter sorts just after its plain one.
 * @param {number} first
 * @param {number} last
 */
export function collatedRange(first, last) {
  const members = [range(first, last)];
  if (!/^[a-z]+$|^[A-Z]+$/.test(String.fromCodePoint(first, last))) return members[0];
  for (let code = 0xc0; code < 0x1f00; code = code === 0x24f ? 0x1e00 : code + 1) {
    const letter = String.fromCharCode(code);
    const stem = (STEMS.get(letter) ?? letter.normalize("NFD")).charCodeAt(0);
    if (stem >= first && stem < last) members.push(range(code));
  }
  return union(members);
}
