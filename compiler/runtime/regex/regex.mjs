// Searches with a parsed pattern: by a native RegExp wherever that gives the same answer.
import { Machine } from "./regexMachine.mjs";
import { firstCharacters, intersection } from "./regexSets.mjs";
import { contains, widths } from "./regexTree.mjs";

/** @import { Match } from "./regexMachine.mjs" */
/** @import { PatternReader, Tree } from "./regexTree.mjs" */

/**
 * @param {Tree} tree
 * @returns {string}
 */
function sourceOf(tree) {
  switch (tree.kind) {
    case "sequence":
      return tree.parts.map(sourceOf).join("");
    case "choice":
      return `(?:${tree.parts.map(sourceOf).join("|")})`;
    case "group":
      return `(${sourceOf(tree.body)})`;
    case "repeat":
      return `(?:${sourceOf(tree.body)}){${tree.min},${tree.max === Infinity ? "" : tree.max}}${tree.lazy ? "?" : ""}`;
    case "look":
      return `(?${tree.behind ? "<" : ""}${tree.negated ? "!" : "="}${sourceOf(tree.body)})`;
    default:
      return "source" in tree ? tree.source : "";
  }
}

/** @param {Tree} tree */
const isGroup = (tree) => tree.kind === "group";
/** @param {Tree} tree */
const isFork = (tree) => tree.kind === "choice" || (tree.kind === "repeat" && tree.min < tree.max);

/**
 * Whether JavaScript lacks a construct, or gives it another meaning. It refuses a round of a
 * repeat that matches nothing, forgets groups at each round, and reads backwards to look behind.
 * @param {Tree} tree
 */
function isForeign(tree) {
  if (tree.kind === "repeat") {
    return widths(tree.body)[0] === 0 || (tree.max > 1 && contains(tree.body, (part) => isFork(part) && contains(part, isGroup)));
  }
  return tree.kind === "look" ? tree.behind && contains(tree.body, isGroup) : ["atomic", "reference", "mark", "resume"].includes(tree.kind);
}

/**
 * Whether a match that is not the longest could be the first to be found. With one greedy repeat
 * as the only fork, it could not.
 * @param {Tree} tree
 */
function mayStopShort(tree) {
  let forks = 0;
  return contains(tree, (part) => part.kind === "choice" || (isFork(part) && ++forks > 1));
}

/**
 * The sets that a tree matches one after another, with their counts. Where it does anything else, there is no source.
 * @param {Tree} tree
 * @returns {{ source?: string, min: number, max: number }[]}
 */
function runsOf(tree) {
  if (tree.kind === "sequence") return tree.parts.flatMap(runsOf);
  if (tree.kind === "group") return runsOf(tree.body);
  const { body, min, max } = tree.kind === "repeat" ? tree : { body: tree, min: 1, max: 1 };
  return tree.kind === "anchor" ? [] : [{ source: body.kind === "set" ? body.source : undefined, min, max }];
}

/**
 * Whether, in ASCII, no character could both go on with a repeat and start what follows it. The first match is then the longest.
 * @param {Tree} tree
 */
function isClearCut(tree) {
  const runs = runsOf(tree);
  return runs.every(({ source, min, max }, i) => {
    if (!source || min === max) return source !== undefined;
    const later = runs.slice(i + 1);
    const followers = later.slice(0, later.findIndex((run) => run.min > 0) + 1 || later.length);
    return followers.every((run) => run.source && !new RegExp(intersection(source, run.source), "u").test(firstCharacters(128)));
  });
}

export class Regex {
  /** @type {Machine | undefined} */
  #machine;

  /**
   * @param {PatternReader & { parse(): Tree, wide: boolean }} parser
   * @param {boolean} longest The rule of POSIX, that of all the leftmost matches the longest wins.
   */
  constructor(parser, longest = false) {
    const tree = (this.tree = parser.parse());
    this.names = parser.names;
    this.rules = { groups: parser.groups, wide: parser.wide, longest };
    // glibc takes no longer over nested repeats than over others, and nor does the machine.
    const mayExplode = longest && contains(tree, (part) => part.kind === "repeat" && part.max > 1 && contains(part.body, isFork));
    this.native = mayExplode || contains(tree, isForeign) ? undefined : new RegExp(sourceOf(tree), parser.wide ? "gu" : "g");
    this.mayStopShort = longest && mayStopShort(tree);
    this.mayOmitGroups = !this.native || contains(tree, (part) => part.kind !== "sequence" && part.kind !== "group" && contains(part, isGroup));
    this.isClearCut = this.mayStopShort && isClearCut(tree);
  }

  get machine() {
    return (this.#machine ??= new Machine(this.tree, this.rules));
  }

  /**
   * @param {string} text
   * @returns {Match | null}
   */
  search(text, from = 0) {
    const { native } = this;
    if (!native) return this.machine.search(text, from);
    native.lastIndex = from;
    const match = native.exec(text);
    if (!match || !this.mayStopShort || native.lastIndex === text.length || (this.isClearCut && !/[^\0-\x7f]/.test(text))) return match;
    return this.machine.search(text, match.index);
  }

  /**
   * The match and then its groups, with "" for any that took no part. The array has a match's other properties too,
   * which does no harm in a list of rstrings, since users only ever get a decoded copy.
   * @param {string} text
   */
  groups(text) {
    const match = this.search(text);
    if (!match) return [];
    if (this.mayOmitGroups) for (let i = 1; i < match.length; i++) match[i] ??= "";
    return /** @type {string[]} */ (match);
  }
}

/** @param {Match} match */
export function endOf(match) {
  return match.index + (match[0] ?? "").length;
}
