// The tree that all dialects of regular expression are parsed to, and what their parsers share.
import { SplError, uncatchable } from "../app/errors.mjs";

/**
 * The source of a set or an anchor is that of a RegExp. A mark is \K, and a resume \G.
 * @typedef {{ kind: "set" | "anchor", source: string }
 *   | { kind: "sequence" | "choice", parts: Tree[] }
 *   | { kind: "group", index: number, body: Tree }
 *   | { kind: "repeat", min: number, max: number, lazy: boolean, body: Tree }
 *   | { kind: "look", behind: boolean, negated: boolean, body: Tree }
 *   | { kind: "atomic", body: Tree }
 *   | { kind: "reference", index: number, caseless: boolean }
 *   | { kind: "mark" | "resume" }} Tree
 */

/** @returns {Tree} */
export function set(/** @type {string} */ source) {
  return { kind: "set", source };
}

/** @returns {Tree} */
export function anchor(/** @type {string} */ source) {
  return { kind: "anchor", source };
}

/**
 * The anchors at the edges of words and of the text, by the character that follows the backslash.
 * @param {string | undefined} word The set of word characters.
 * @returns {Record<string, string | undefined>}
 */
export function edges(word) {
  const [start, end] = [`(?<!${word})(?=${word})`, `(?<=${word})(?!${word})`];
  return { "<": start, ">": end, b: `(?:${start}|${end})`, B: `(?!${start}|${end})`, "`": "^", "'": "$" };
}

/**
 * Whether a tree, or any part of it, passes a test.
 * @param {Tree} tree
 * @param {(part: Tree) => boolean} test
 * @returns {boolean}
 */
export function contains(tree, test) {
  return test(tree) || ("parts" in tree ? tree.parts.some((part) => contains(part, test)) : "body" in tree && contains(tree.body, test));
}

/**
 * The fewest and the most characters that a tree can match.
 * @param {Tree} tree
 * @returns {[number, number]}
 */
export function widths(tree) {
  switch (tree.kind) {
    case "set":
      return [1, 1];
    case "sequence":
      return tree.parts.map(widths).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
    case "choice":
      return tree.parts.map(widths).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
    case "repeat": {
      const [fewest, most] = widths(tree.body);
      return [fewest * tree.min, most * tree.max || 0];
    }
    case "group":
    case "atomic":
      return widths(tree.body);
    default:
      return [0, tree.kind === "reference" ? Infinity : 0];
  }
}

const DEEPEST = 200;

/** Reads a pattern, or a replacement. */
export class PatternReader {
  pos = 0;
  groups = 0;
  depth = 0;
  /** @type {Map<string, number>} */
  names = new Map();

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  get done() {
    return this.pos >= this.text.length;
  }

  /**
   * Takes what a sticky pattern matches here, if it does.
   * @param {RegExp} pattern
   */
  take(pattern) {
    pattern.lastIndex = this.pos;
    const found = pattern.exec(this.text);
    if (found) this.pos = pattern.lastIndex;
    return found;
  }

  /** @param {string} prefix */
  accept(prefix) {
    const found = this.text.startsWith(prefix, this.pos);
    if (found) this.pos += prefix.length;
    return found;
  }

  /** Takes one character, and gives its code. */
  code() {
    const code = this.text.codePointAt(this.pos) ?? this.fail("it ends too soon");
    this.pos += code > 0xffff ? 2 : 1;
    return code;
  }

  /**
   * Reads what lies inside a pair of brackets.
   * @template T
   * @param {() => T} read
   */
  nested(read) {
    if (++this.depth > DEEPEST) this.unsupported(`nesting more than ${DEEPEST} deep`);
    const inside = read();
    this.depth--;
    return inside;
  }

  /**
   * @param {string} fault
   * @returns {never}
   */
  fail(fault) {
    throw new SplError(`the regular expression ${JSON.stringify(this.text.slice(0, 200))} is not valid at offset ${this.pos}: ${fault}`);
  }

  /**
   * @param {string} construct
   * @returns {never}
   */
  unsupported(construct) {
    throw uncatchable(new SplError(`the regular expression ${JSON.stringify(this.text.slice(0, 200))} uses ${construct}, which spl2js does not support`));
  }
}
