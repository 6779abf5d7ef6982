// Splits strings into tokens.
import { SplError } from "../app/errors.mjs";
import { cached } from "./caching.mjs";

/** A flag for each byte. */
const flagsOf = cached((delimiters) => {
  const flags = new Uint8Array(256);
  for (let i = 0; i < delimiters.length; i++) flags[delimiters.charCodeAt(i)] = 1;
  return flags;
});

/** The parts of an rstring between any of some delimiters. A loop that takes them as they are found is quicker than one over a list. */
export class Tokens {
  /**
   * @param {string} s
   * @param {string} delimiters
   * @param {boolean} keepEmpty
   */
  constructor(s, delimiters, keepEmpty) {
    this.s = s;
    this.flags = flagsOf(delimiters);
    this.keepEmpty = keepEmpty;
    this.start = 0;
  }

  [Symbol.iterator]() {
    return this;
  }

  next() {
    const { s, flags } = this;
    let { start } = this;
    let value = "";
    let done = true;
    for (let i = start; done && i <= s.length; i++) {
      while (i < s.length && flags[s.charCodeAt(i)] === 0) i++;
      if (this.keepEmpty || i > start) {
        value = s.slice(start, i);
        done = false;
      }
      start = i + 1;
    }
    this.start = start;
    return { value, done };
  }
}

/**
 * @param {string} s
 * @param {string} delimiters
 * @param {boolean} keepEmpty
 */
export function tokenize(s, delimiters, keepEmpty) {
  // V8 compiles this store in line, but would call out to push.
  const tokens = [];
  for (const token of new Tokens(s, delimiters, keepEmpty)) tokens[tokens.length] = token;
  return tokens;
}

/**
 * Splits a string of either kind, at any one of the delimiters or at all of them in a row.
 * @param {string} s
 * @param {string} delimiters
 * @param {boolean} keepEmpty
 * @param {boolean} anyOne
 * @param {string[]} tokens Receives the result.
 */
export function tokenizeInto(s, delimiters, keepEmpty, anyOne, tokens, splitAtAnyOne = tokenize) {
  if (!anyOne && delimiters === "") throw new SplError("tokenize cannot split at an empty delimiter");
  tokens.length = 0;
  for (const token of anyOne ? splitAtAnyOne(s, delimiters, keepEmpty) : s.split(delimiters)) {
    if (keepEmpty || token !== "") tokens.push(token);
  }
}
