// regexMatch and regexReplace on rstring: glibc's extended syntax, in a UTF-8 locale.
import { SplError } from "../app/errors.mjs";
import { cached } from "../values/caching.mjs";
import { Regex } from "./regex.mjs";
import { collatedRange, complement, POSIX_CLASSES, range, union } from "./regexSets.mjs";
import { anchor, edges, PatternReader, set } from "./regexTree.mjs";
import { beforeNul, decode, encode } from "../values/rstring.mjs";

/** @import { Tree } from "./regexTree.mjs" */

/** A byte that is not part of a character is held as a lone surrogate, which only it matches. */
const STRAY = "[\\u{dc80}-\\u{dcff}]";
const MOST_REPEATS = 32767;

/** @param {string} s */
function toCharacters(s) {
  const text = decode(s);
  if (!text.includes("\ufffd")) return text;
  return s.replace(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g, (bytes) =>
    encode(decode(bytes)) === bytes ? decode(bytes) : bytes.replace(/[^]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0))),
  );
}

/** @param {string} text */
function toBytes(text) {
  return text.replace(/([\udc80-\udcff])|[^\udc80-\udcff]+/gu, (run, stray) => (stray ? String.fromCharCode(stray.charCodeAt(0) & 0xff) : encode(run)));
}

/** @param {string[]} sets */
function allBut(...sets) {
  return complement(union([...sets, STRAY]));
}

class Parser extends PatternReader {
  wide = true;
  /** @type {Set<number>} */
  closed = new Set();

  /** @returns {Tree} */
  parse() {
    const parts = [this.#sequence()];
    while (this.accept("|")) parts.push(this.#sequence());
    // glibc tries the second alternative before a first one that is empty.
    if (parts.length > 1 && parts[0].parts.length === 0) parts.unshift(...parts.splice(1, 1));
    return parts.length === 1 ? parts[0] : { kind: "choice", parts };
  }

  /** @returns {{ kind: "sequence", parts: Tree[] }} */
  #sequence() {
    const parts = [];
    while (!this.done && this.text[this.pos] !== "|" && (this.text[this.pos] !== ")" || this.depth === 0)) {
      let body = this.#atom();
      for (let count; body.kind !== "anchor" && (count = this.take(/[*+?]|\{(?=[\d,])(\d*)(,?)(\d*)\}/y)); ) {
        const min = count[0] === "+" ? 1 : Number(count[1] ?? 0);
        const max = count[0] === "?" ? 1 : count[2] === "" ? min : Number(count[3] || Infinity);
        if (min > max || (max === Infinity ? min : max) > MOST_REPEATS) this.fail(`${count[0]} is not a possible count`);
        body = { kind: "repeat", min, max, lazy: false, body };
      }
      parts.push(body);
    }
    return { kind: "sequence", parts };
  }

  /** @returns {Tree} */
  #atom() {
    if (this.take(/[*+?{]/y)) this.fail("a repeat is malformed, or has nothing to repeat");
    if (this.take(/[$^]/y)) return anchor(this.text[this.pos - 1]);
    if (this.accept(".")) return set(allBut());
    if (this.accept("[")) return set(this.#brackets());
    if (this.accept("(")) {
      const index = ++this.groups;
      const body = this.nested(() => this.parse());
      if (!this.accept(")")) this.fail("a ( is not closed");
      this.closed.add(index);
      return { kind: "group", index, body };
    }
    const letter = this.accept("\\") && this.take(/[1-9wWsSbB<>`']/y)?.[0];
    if (!letter) return set(range(this.code()));
    const edge = edges(POSIX_CLASSES.word)[letter];
    const members = { w: POSIX_CLASSES.word, s: POSIX_CLASSES.space }[letter.toLowerCase()];
    if (edge) return anchor(edge);
    if (members) return set(letter < "a" ? allBut(members) : members);
    return this.closed.has(Number(letter)) ? { kind: "reference", index: Number(letter), caseless: false } : this.fail(`there is no group ${letter}`);
  }

  #brackets() {
    const negated = this.accept("^");
    const sets = [];
    do {
      const name = this.take(/\[:([^]*?):\]/y)?.[1];
      if (name !== undefined) {
        sets.push(Object.hasOwn(POSIX_CLASSES, name) && name !== "word" ? String(POSIX_CLASSES[name]) : this.fail(`there is no class ${name}`));
      } else {
        const first = this.#member();
        const last = this.take(/-(?!\])/y) ? this.#member() : first;
        sets.push(first <= last ? collatedRange(first, last) : this.fail("a range runs backwards"));
      }
      if (this.take(/-(?!\])/y)) this.fail("a range has no start");
    } while (!this.accept("]"));
    return negated ? allBut(...sets) : union(sets);
  }

  #member() {
    const element = this.take(/\[\.([^])\.\]/uy)?.[1].codePointAt(0);
    if (element === undefined && this.take(/\[[.=]/y)) this.unsupported("a collating element or an equivalence class");
    return element ?? (this.take(/\[:/y) ? this.fail("a class is malformed or misplaced") : this.code());
  }
}

const compiled = cached((pattern) => new Regex(new Parser(toCharacters(beforeNul(pattern))), true));

/**
 * The match and then the groups that took part in it.
 * @param {string} s
 * @param {string} pattern
 */
export function match(s, pattern) {
  const bytes = beforeNul(s);
  const text = toCharacters(bytes);
  return groupsOf(compiled(pattern), text, text === bytes);
}

/**
 * @param {Regex} regex
 * @param {string} text
 * @param {boolean} isAscii
 */
function groupsOf(regex, text, isAscii) {
  const groups = [];
  for (const group of regex.search(text) ?? []) if (group !== undefined) groups.push(isAscii ? group : toBytes(group));
  return groups;
}

/**
 * IBM's runtime replaces the first text that equals the match, and then takes the rest as a new string.
 * @param {string} s
 * @param {string} pattern
 * @param {string} replacement
 * @param {boolean} all
 */
export function replace(s, pattern, replacement, all) {
  const regex = compiled(pattern);
  const bytes = beforeNul(s);
  let text = toCharacters(bytes);
  const isAscii = text === bytes;
  let result = "";
  let done = 0;
  do {
    const groups = groupsOf(regex, text, isAscii);
    if (!groups[0]) break;
    const at = s.indexOf(groups[0], done);
    const passed = s.slice(done, at + groups[0].length);
    result += s.slice(done, at) + (replacement.includes("\\") ? expand(replacement, groups) : replacement);
    text = text.slice(isAscii ? passed.length : toCharacters(passed).length);
    done += passed.length;
  } while (all);
  return result + s.slice(done);
}

/**
 * In IBM's runtime a doubled backslash does not end an escape.
 * @param {string} replacement
 * @param {string[]} groups
 */
function expand(replacement, groups) {
  return replacement.replace(/\\(\\*)([^]?)/g, (whole, backslashes, letter) => {
    if (letter === "") return backslashes;
    if (letter < "1" || letter > "9") return whole;
    if (Number(letter) >= groups.length) throw new SplError(`the replacement uses \\${letter}, but only ${groups.length - 1} groups took part in the match`);
    return backslashes + groups[Number(letter)];
  });
}
