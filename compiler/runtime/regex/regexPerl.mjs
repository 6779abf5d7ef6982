// regexMatchPerl and regexReplacePerl: Boost's Perl syntax, on the bytes of an rstring or the code points of a ustring.
import { cached } from "../values/caching.mjs";
import { endOf, Regex } from "./regex.mjs";
import { BYTE_CLASSES, WIDE_CLASSES } from "./regexSets.mjs";
import { Parser } from "./regexSyntax.mjs";
import { PatternReader } from "./regexTree.mjs";
import { beforeNul, lower, upper } from "../values/rstring.mjs";

/** @import { Match } from "./regexMachine.mjs" */

const onBytes = cached((pattern) => new Regex(new Parser(pattern, { classes: BYTE_CLASSES, wide: false, icu: false })));
const onCharacters = cached((pattern) => new Regex(new Parser(pattern, { classes: WIDE_CLASSES, wide: true, icu: false })));

/**
 * @param {string} s
 * @param {string} pattern
 */
export function match(s, pattern) {
  return onBytes(pattern).groups(beforeNul(s));
}

/**
 * @param {string} s
 * @param {string} pattern
 */
export function matchWide(s, pattern) {
  return onCharacters(pattern).groups(s).slice();
}

/**
 * @param {string} s
 * @param {string} pattern
 * @param {string} replacement
 * @param {boolean} all
 */
export function replace(s, pattern, replacement, all, compiled = onBytes) {
  const regex = compiled(pattern);
  const isPlain = !/[$\\()?]/.test(replacement);
  let result = "";
  let done = 0;
  for (let found = regex.search(s); found; found = found[0] ? regex.search(s, done) : regex.machine.search(s, done, true)) {
    const before = s.slice(done, found.index);
    done = endOf(found);
    result += before + (isPlain ? replacement : new Formatter(replacement, regex, found, before, s.slice(done)).format());
    if (!all) break;
  }
  return result + s.slice(done);
}

/**
 * @param {string} s
 * @param {string} pattern
 * @param {string} replacement
 * @param {boolean} all
 */
export function replaceWide(s, pattern, replacement, all) {
  return replace(s, pattern, replacement, all, onCharacters);
}

/** Expands Boost's extended replacement syntax for one match. */
class Formatter extends PatternReader {
  output = "";
  silent = false;
  /** The letter of the change of case in force, and of that for the next character only. */
  change = "E";
  nextChange = "";

  /**
   * @param {string} replacement
   * @param {Regex} regex
   * @param {Match} found
   * @param {string} before
   * @param {string} after
   */
  constructor(replacement, regex, found, before, after) {
    super(replacement);
    this.regex = regex;
    this.found = found;
    this.before = before;
    this.after = after;
  }

  /** Goes on until a ), or in the first branch of a conditional a colon. */
  format(inBranch = false) {
    while (!this.done && this.text[this.pos] !== ")" && !(inBranch && this.text[this.pos] === ":")) {
      if (this.accept("(")) {
        this.nested(() => this.format());
        this.accept(")");
      } else if (this.accept("$")) this.#put(this.#variable());
      else if (this.accept("\\")) this.#escape();
      else if (!this.#conditional(inBranch)) this.#put(String.fromCodePoint(this.code()));
    }
    return this.output;
  }

  /** @param {string} name Or a number. */
  #group(name) {
    return this.found[this.regex.names.get(name) ?? Number(name)];
  }

  /** @param {boolean} inBranch */
  #conditional(inBranch) {
    const test = this.take(/\?(?:(\d\d?)|\{(\w+)\})/y);
    if (!test) return false;
    const { silent } = this;
    const holds = this.#group(test[1] ?? test[2]) !== undefined;
    this.silent = silent || !holds;
    this.nested(() => this.format(true));
    this.silent = silent || holds;
    if (this.accept(":")) this.nested(() => this.format(inBranch));
    this.silent = silent;
    return true;
  }

  #variable() {
    const group = this.take(/(\d+)|\{(\d+)\}|\+\{([^}]*)\}/y);
    if (group) return this.#group(group[1] ?? group[2] ?? group[3]) ?? "";
    if (this.take(/&|MATCH|\{\^?MATCH\}/y)) return this.found[0] ?? "";
    if (this.take(/`|PREMATCH|\{\^?PREMATCH\}/y)) return this.before;
    if (this.take(/'|POSTMATCH|\{\^?POSTMATCH\}/y)) return this.after;
    if (this.take(/\+|LAST_PAREN_MATCH/y)) return this.found.slice(1).at(-1) ?? "";
    if (this.take(/\^N|LAST_SUBMATCH_RESULT/y)) this.unsupported("$^N");
    this.accept("$");
    return "$";
  }

  #escape() {
    const hex = this.take(/x(?:\{([\da-fA-F]+)\}|([\da-fA-F]{1,2}))/y);
    const octal = hex ? null : this.take(/0[0-7]{0,3}/y);
    if (hex || octal) {
      const code = hex ? parseInt(hex[1] ?? hex[2], 16) : parseInt(String(octal), 8);
      return this.#put(String.fromCodePoint(this.regex.rules.wide ? Math.min(code, 0x10ffff) : code & 0xff));
    }
    const letter = this.done ? "\\" : String.fromCodePoint(this.code());
    if (letter === "l" || letter === "u") this.nextChange = letter;
    else if ("LUE".includes(letter)) [this.change, this.nextChange] = [letter, ""];
    else if (letter === "c" && !this.done) this.#put(String.fromCharCode(this.code() % 32));
    else if (letter >= "1" && letter <= "9") this.#put(this.#group(letter) ?? "");
    else this.#put("\x07\x1b\f\n\r\t\v"["aefnrtv".indexOf(letter)] ?? letter);
  }

  /** @param {string} s */
  #put(s) {
    if (this.silent) return;
    if (this.change === "E" && this.nextChange === "") {
      this.output += s;
      return;
    }
    for (const character of s) {
      const change = this.nextChange.toUpperCase() || this.change;
      const [small, capital] = this.regex.rules.wide ? [character.toLowerCase(), character.toUpperCase()] : [lower(character), upper(character)];
      const changed = change === "L" ? small : change === "U" ? capital : character;
      // Boost changes one character into one, so ß stays.
      this.output += changed.length === character.length ? changed : character;
      this.nextChange = "";
    }
  }
}
