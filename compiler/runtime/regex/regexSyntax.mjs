// Parses the two dialects that descend from Perl's: Boost's and ICU's.
import { ANY, complement, intersection, range, union, withCases, withProperty } from "./regexSets.mjs";
import { anchor, edges, PatternReader, set, widths } from "./regexTree.mjs";

/** @import { Classes } from "./regexSets.mjs" */
/** @import { Tree } from "./regexTree.mjs" */

/** @type {Record<string, string | undefined>} */
const CLASS_LETTERS = { d: "digit", s: "space", w: "word", h: "horizontal", v: "vertical", l: "lower", u: "upper" };
const INSIDE_CRLF = "(?<=\\r)\\n";
/** @type {Tree} */
const NOTHING = { kind: "sequence", parts: [] };

export class Parser extends PatternReader {
  quoting = false;
  highestReference = 0;
  /** The literal characters that are matched without regard to case. */
  caselessText = "";

  /**
   * @param {string} pattern
   * @param {{ classes: Classes, wide: boolean, icu: boolean }} dialect
   */
  constructor(pattern, { classes, wide, icu }) {
    super(pattern);
    this.classes = classes;
    this.wide = wide;
    this.icu = icu;
    this.flags = new Set(icu ? "" : "ms");
  }

  parse() {
    const tree = this.#choice();
    if (!this.done) this.fail("a ) has no (");
    if (this.highestReference > this.groups) this.fail(`there is no group ${this.highestReference}`);
    return tree;
  }

  /** @returns {Tree} */
  #choice() {
    const parts = [this.#sequence()];
    while (this.accept("|")) parts.push(this.#sequence());
    return parts.length === 1 ? parts[0] : { kind: "choice", parts };
  }

  /** Passes over comments, free space and the two ends of \Q...\E. */
  #skip() {
    for (;;) {
      if (this.quoting && !this.accept("\\E")) return;
      this.quoting = this.accept("\\Q");
      if (!this.quoting && !this.take(/\(\?#[^)]*\)/y) && !(this.flags.has("x") && this.take(/[ \t-\r]+|#[^\n\r]*/y))) return;
    }
  }

  /** @returns {Tree} */
  #sequence() {
    const parts = [];
    for (this.#skip(); !this.done && (this.quoting || !"|)".includes(this.text[this.pos])); this.#skip()) {
      const atom = this.quoting ? this.#literal(this.code()) : this.#atom();
      this.#skip();
      parts.push(this.quoting || atom === NOTHING ? atom : this.#repeated(atom));
    }
    return { kind: "sequence", parts };
  }

  #count() {
    return this.take(/[*+?]|\{ *(\d+) *(,?) *(\d*) *\}/y);
  }

  /**
   * @param {Tree} body
   * @returns {Tree}
   */
  #repeated(body) {
    const count = this.#count();
    if (!count) return body;
    const min = count[0] === "+" ? 1 : Number(count[1] ?? 0);
    const max = count[0] === "?" ? 1 : count[2] === "" ? min : Number(count[3] || Infinity);
    if (min > max || min > 0xffffff) this.fail(`${count[0]} is not a possible count`);
    if (body.kind === "anchor" && !this.icu) this.fail("an anchor cannot be repeated");
    /** @type {Tree} */
    const repeat = { kind: "repeat", min, max, lazy: this.accept("?"), body };
    return !repeat.lazy && this.accept("+") ? { kind: "atomic", body: repeat } : repeat;
  }

  /** @param {string} members */
  #cased(members) {
    return this.flags.has("i") ? withCases(members, this.wide) : members;
  }

  /** @param {number} code */
  #literal(code) {
    if (this.flags.has("i")) this.caselessText += String.fromCodePoint(code);
    return set(this.#cased(range(code)));
  }

  /** @returns {Tree} */
  #atom() {
    const { flags, icu } = this;
    const newline = String(this.classes.newline);
    if (this.#count() || (icu && this.take(/[{}]/y))) this.fail("a repeat is malformed, or has nothing to repeat");
    if (this.accept("(")) return this.nested(() => this.#group());
    if (this.take(/\[\[:[<>]:\]\]/y)) return anchor(String(edges(this.classes.word)[this.text[this.pos - 4]]));
    if (this.accept("[")) return set(this.#brackets());
    if (this.accept("\\")) return this.#escape();
    if (this.accept(".")) return flags.has("s") ? (icu ? this.#crlfOr(ANY) : set(ANY)) : set(complement(newline));
    if (this.accept("^")) return anchor(flags.has("m") ? `(?:^|(?<=${newline})(?!${INSIDE_CRLF}${icu ? "|$" : ""}))` : "^");
    if (this.accept("$")) return anchor(flags.has("m") ? `(?:$|(?=${newline})(?!${INSIDE_CRLF}))` : icu ? this.#lastLineEnd() : "$");
    return this.#literal(this.code());
  }

  #lastLineEnd() {
    const { newline } = this.classes;
    return this.icu ? `(?=(?:\\r\\n|${newline})?$)(?!${INSIDE_CRLF})` : `(?=${newline}*$)`;
  }

  /**
   * @param {string} members
   * @returns {Tree}
   */
  #crlfOr(members) {
    return { kind: "choice", parts: [{ kind: "sequence", parts: [set("[\\r]"), set("[\\n]")] }, set(intersection("(?!\\r\\n)", members))] };
  }

  /** @returns {Tree} */
  #group() {
    const outer = new Set(this.flags);
    const change = this.take(/\?([imsxu]*)(?:-([imsxu]*))?([:)])/y);
    for (const flag of change?.[1] ?? "") this.flags.add(flag);
    for (const flag of change?.[2] ?? "") this.flags.delete(flag);
    if (change?.[3] === ")") return NOTHING;
    const special = change ? undefined : this.take(/\?(?:(<?)([=!])|(>))/y);
    const captures = !change && !special;
    const name = captures && this.take(/\?(?:<(\w+)>|'(\w+)')/y)?.[0].slice(2, -1);
    if (captures && !name && this.take(/[?*][^]?/y)) this.unsupported(`a group that starts (${this.text.slice(this.pos - 2, this.pos)}`);
    const index = captures ? ++this.groups : 0;
    if (name && this.names.has(name)) this.unsupported(`two groups named ${name}`);
    if (name) this.names.set(name, index);
    const body = this.#choice();
    if (!this.accept(")")) this.fail("a ( is not closed");
    this.flags = outer;
    if (!special) return captures ? { kind: "group", index, body } : body;
    if (special[3]) return { kind: "atomic", body };
    const [fewest, most] = widths(body);
    if (special[1] && (this.icu ? most === Infinity : fewest < most)) this.fail(`a look behind needs a ${this.icu ? "bounded" : "fixed"} length`);
    return { kind: "look", behind: special[1] === "<", negated: special[2] === "!", body };
  }

  /** @returns {Tree} */
  #escape() {
    const reference = this.take(this.icu ? /([1-9]\d*)|k<(\w+)>/y : /([1-9])|[gk](?:[{<'](-?\w+)[}>']|(-?\d+))/y);
    if (reference) return this.#reference(reference[1] ?? reference[2] ?? reference[3]);
    const letter = this.take(this.icu ? /[AzZbBGRX]/y : /[AzZbBGRXKC<>`']/y)?.[0];
    switch (letter) {
      case undefined: {
        const members = this.#classEscape();
        return members ? set(members) : this.#literal(this.#escapedCode());
      }
      case "A":
      case "z":
        return anchor(letter === "A" ? "^" : "$");
      case "Z":
        return anchor(this.#lastLineEnd());
      case "G":
        return { kind: "resume" };
      case "K":
        return { kind: "mark" };
      case "R":
        return this.#crlfOr(this.wide ? String(this.classes.vertical) : "[\\n-\\r\\x85]");
      case "X":
      case "C":
        return this.unsupported(`\\${letter}`);
      default:
        return anchor(this.#edge(letter));
    }
  }

  /** @param {string} letter */
  #edge(letter) {
    const { word } = this.classes;
    if (!this.icu) return letter === "B" ? `(?!^|$)${edges(word).B}` : String(edges(word)[letter]);
    // ICU looks through combining marks and format characters.
    const unseen = "[\\p{Grapheme_Extend}\\p{Cf}]";
    const after = `(?!${unseen})${word}${unseen}*`;
    const edge = `(?!${unseen})(?:(?<=${after})(?!${word})|(?<!${after})(?=${word}))`;
    return letter === "b" ? edge : `(?!${edge})`;
  }

  /**
   * @param {string} name Or a number, of which a negative one counts back from here.
   * @returns {Tree}
   */
  #reference(name) {
    // ICU takes more digits only while they name no group that is already open.
    for (; this.icu && Number(name.slice(0, -1) || NaN) >= this.groups; this.pos--) name = name.slice(0, -1);
    const index = this.names.get(name) ?? (name[0] === "-" ? this.groups + 1 + Number(name) : Number(name));
    if (!(index > 0)) this.fail(`there is no group ${name}`);
    this.highestReference = Math.max(this.highestReference, index);
    return { kind: "reference", index, caseless: this.flags.has("i") };
  }

  #classEscape(inBrackets = false) {
    const property = this.take(/([pP])(?:\{([^}]*)\}|(\w))/y);
    const letter = property?.[1] ?? this.take(this.icu ? /[dswhv]/iy : inBrackets ? /[dswhluDSWHLUV]/y : /[dswhvlu]/iy)?.[0];
    return letter && this.#named(property ? (property[2] ?? property[3]) : letter.toLowerCase(), letter < "a", !property);
  }

  /**
   * @param {string} name
   * @param {boolean} negated
   */
  #named(name, negated, isLetter = false) {
    const word = ((isLetter || !this.wide) && CLASS_LETTERS[name.toLowerCase()]) || name.toLowerCase();
    const members = Object.hasOwn(this.classes, word) ? this.classes[word] : this.wide && withProperty(name.replace(/\*$/, ""));
    if (!members) this.unsupported(`the class ${name}`);
    const cased = isLetter && !"lu".includes(name) ? members : this.#cased(members);
    return negated ? complement(cased) : cased;
  }

  #escapedCode() {
    const hex = this.take(this.icu ? /x\{([\da-fA-F]+)\}|x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})/y : /x\{([\da-fA-F]+)\}|x([\da-fA-F]{1,2})/y);
    const octal = hex ? null : this.take(/0(?:[0-3][0-7]{2}|[0-7]{0,2})/y);
    if (hex || octal) {
      const code = hex ? parseInt(hex.slice(1).join(""), 16) : parseInt(String(octal), 8);
      const trail = code >> 10 === 0x36 && this.take(/\\u([dD][c-fC-F][\da-fA-F]{2})/y);
      if (trail) return 0x10000 + ((code & 0x3ff) << 10) + (parseInt(trail[1], 16) & 0x3ff);
      return code <= (this.wide ? 0x10ffff : 0xff) ? code : this.fail("a character code is too large");
    }
    if (this.accept("c")) return this.code() % 32;
    if (this.accept("N")) this.unsupported("\\N");
    if (this.take(/[xuUgk]/y)) this.fail("an escape is malformed");
    const code = this.code();
    return "\x07\x1b\f\n\r\t\v\b".codePointAt((this.icu ? "aefnrt" : "aefnrtvb").indexOf(String.fromCodePoint(code))) ?? code;
  }

  /** @returns {string} */
  #brackets() {
    const negated = this.accept("^");
    let members = this.#members();
    for (let operator; (operator = this.#setOperator()); ) {
      const other = this.#members();
      members = intersection(members, operator[0] === "&" ? other : complement(other));
    }
    this.accept("]");
    return negated ? complement(members) : members;
  }

  #setOperator() {
    return this.icu ? this.take(/&&|--|(?<=\])[-&](?=\[)/y)?.[0] : undefined;
  }

  #members() {
    const sets = [];
    do {
      if (this.icu && this.flags.has("x") && this.take(/\s+/y)) continue;
      sets.push(this.#memberSet() ?? this.#cased(this.#range()));
    } while (!this.take(this.icu ? /(?=\]|&&|--)|(?<=\])(?=[-&]\[)/y : /(?=\])/y));
    return union(sets);
  }

  #memberSet() {
    const named = this.take(/\[:(\^?)([\w=*]+):\]/y) ?? (this.icu ? this.take(/(?<=\[):(\^?)([\w=]+):(?=\])/y) : null);
    if (named) return this.#named(named[2], named[1] === "^");
    if (this.icu && this.accept("[")) return this.nested(() => this.#brackets());
    if (this.take(this.icu ? /\\Q/y : /\[[.=][^\]]+[.=]\]|\\[pP]/y)) this.unsupported("quoting, a property or a collating element in this place");
    const { pos } = this;
    const members = this.accept("\\") ? this.#classEscape(true) : undefined;
    if (!members) this.pos = pos;
    return members;
  }

  #range() {
    const member = () => (this.accept("\\") ? this.#escapedCode() : this.code());
    const first = member();
    if (!this.take(this.icu ? /-(?![-[\]])/y : /-(?!\])/y)) return range(first);
    const last = this.#memberSet() ? -1 : member();
    return first <= last ? range(first, last) : this.fail("a range runs backwards, or ends in a class");
  }
}
