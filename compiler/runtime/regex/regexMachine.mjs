// A backtracking matcher, for the patterns on which a RegExp would give another answer than IBM's libraries.
import { SplError } from "../app/errors.mjs";
import { widths } from "./regexTree.mjs";

/** @import { Tree } from "./regexTree.mjs" */
/**
 * The text of each group, which is undefined if it took no part, and where the match starts.
 * @typedef {(string | undefined)[] & { index: number }} Match
 */
/**
 * A step gives the position after it, or -1 if it fails. The machine then goes on at `next`, and
 * comes back to `otherwise`, if there is one, on failure.
 * @typedef {{ step: (pos: number) => number, next?: Instruction, otherwise?: Instruction, id: number }} Instruction
 */

const MOST_INSTRUCTIONS = 200_000;
const MOST_RETREATS = 20_000_000;
/** @param {number} pos */
const stay = (pos) => pos;

export class Machine {
  text = "";
  from = 0;
  size = 0;
  retreats = 0;
  /** @type {number[]} The start and end of each group, and then the starts of whatever is still open. */
  slots;
  /** @type {number[]} Pairs of a slot and its former value. */
  trail = [];
  /** @type {Set<number> | undefined} The forks already tried, each with its position. */
  tried;

  /**
   * @param {Tree} tree
   * @param {{ groups: number, wide: boolean, longest: boolean }} rules
   */
  constructor(tree, rules) {
    this.rules = rules;
    this.slots = Array(2 * rules.groups + 2).fill(-1);
    this.remembers = rules.longest;
    this.entry = this.#compile(tree, undefined);
  }

  /**
   * @param {Instruction["step"]} step
   * @param {Instruction} [next]
   * @param {Instruction} [otherwise]
   * @returns {Instruction}
   */
  #instruction(step, next, otherwise) {
    if (++this.size > MOST_INSTRUCTIONS) throw new SplError("the counts in a regular expression are too large");
    return { step, next, otherwise, id: this.size };
  }

  /**
   * @param {number} slot
   * @param {number} pos
   */
  #store(slot, pos) {
    this.trail.push(slot, this.slots[slot]);
    return (this.slots[slot] = pos);
  }

  /** @param {number} length */
  #undo(length) {
    const { trail, slots } = this;
    for (let i = trail.length - 2; i >= length; i -= 2) slots[trail[i]] = trail[i + 1];
    if (trail.length > length) trail.length = length;
  }

  /**
   * @param {Tree} tree
   * @param {Instruction | undefined} next
   * @returns {Instruction | undefined}
   */
  #compile(tree, next) {
    switch (tree.kind) {
      case "set":
      case "anchor":
        return this.#instruction(this.#leaf(tree.source, tree.kind === "set"), next);
      case "sequence":
        return tree.parts.reduceRight((rest, part) => this.#compile(part, rest), next);
      case "choice":
        return tree.parts.map((part) => this.#instruction(stay, this.#compile(part, next))).reduceRight((rest, part) => Object.assign(part, { otherwise: rest }));
      case "group": {
        const opened = this.slots.push(-1) - 1;
        const close = this.#instruction((pos) => (this.#store(2 * tree.index, this.slots[opened]), this.#store(2 * tree.index + 1, pos)), next);
        return this.#instruction((pos) => this.#store(opened, pos), this.#compile(tree.body, close));
      }
      case "repeat":
        return this.#repeat(tree, next);
      case "atomic": {
        const body = this.#compile(tree.body, undefined);
        return this.#instruction((pos) => this.#run(body, pos), next);
      }
      case "look":
        return this.#instruction(this.#look(tree), next);
      case "reference":
        this.remembers = false;
        return this.#instruction((pos) => this.#again(tree.index, tree.caseless, pos), next);
      case "mark":
        return this.#instruction((pos) => this.#store(0, pos), next);
      default:
        return this.#instruction((pos) => (pos === this.from ? pos : -1), next);
    }
  }

  /**
   * @param {string} source
   * @param {boolean} isSet
   * @returns {Instruction["step"]}
   */
  #leaf(source, isSet) {
    const pattern = new RegExp(source, this.rules.wide ? "uy" : "y");
    /** For each ASCII character, 1 if it is known to be in the set and -1 if it is known not to be. */
    const known = new Int8Array(isSet ? 128 : 0);
    return (pos) => {
      const code = pos < this.text.length ? this.text.charCodeAt(pos) : 128;
      if (code < known.length && known[code] !== 0) return known[code] > 0 ? pos + 1 : -1;
      pattern.lastIndex = pos;
      const found = pattern.test(this.text);
      if (code < known.length) known[code] = found ? 1 : -1;
      return found ? pattern.lastIndex : -1;
    };
  }

  /**
   * @param {Tree & { kind: "repeat" }} tree
   * @param {Instruction | undefined} next
   */
  #repeat({ min, max, lazy, body }, next) {
    const exit = this.#instruction(stay, next);
    /** @param {Instruction} round */
    const fork = (round) => (lazy ? this.#instruction(stay, exit, round) : this.#instruction(stay, round, exit));
    let rest = exit;
    if (max === Infinity) {
      const round = this.#instruction(stay);
      rest = fork(round);
      if (widths(body)[0] > 0) {
        round.next = this.#compile(body, rest);
      } else {
        // A round that matches nothing counts, but is the last.
        const began = this.slots.push(-1) - 1;
        const leave = this.#instruction((pos) => (pos === this.slots[began] ? pos : -1), exit);
        const goOn = this.#instruction((pos) => (pos === this.slots[began] ? -1 : pos), rest);
        round.step = (pos) => this.#store(began, pos);
        round.next = this.#compile(body, this.#instruction(stay, goOn, leave));
      }
    } else {
      for (let i = min; i < max; i++) rest = fork(this.#instruction(stay, this.#compile(body, rest)));
    }
    for (let i = 0; i < min; i++) rest = this.#instruction(stay, this.#compile(body, rest));
    return rest;
  }

  /**
   * @param {Tree & { kind: "look" }} tree
   * @returns {Instruction["step"]}
   */
  #look({ behind, negated, body }) {
    let target = 0;
    const entry = this.#compile(body, behind ? this.#instruction((pos) => (pos === target ? pos : -1)) : undefined);
    const reach = behind ? 2 * widths(body)[1] : 0;
    return (pos) => {
      target = pos;
      for (let start = pos; start >= Math.max(pos - reach, 0); start--) {
        if (!this.#splitsCharacter(start) && this.#run(entry, start) >= 0) return negated ? -1 : pos;
      }
      return negated ? pos : -1;
    };
  }

  /** @param {number} pos */
  #splitsCharacter(pos) {
    return pos > 0 && (this.text.codePointAt(pos - 1) ?? 0) > 0xffff;
  }

  /**
   * @param {number} group
   * @param {boolean} caseless
   * @param {number} pos
   */
  #again(group, caseless, pos) {
    if (this.slots[2 * group] < 0) return -1;
    const wanted = this.text.slice(this.slots[2 * group], this.slots[2 * group + 1]);
    const found = this.text.slice(pos, pos + wanted.length);
    /** @param {string} s */
    const fold = (s) => s.replace(this.rules.wide ? /[^]/gu : /[A-Z]/g, (letter) => letter.toLowerCase());
    return found === wanted || (caseless && fold(found) === fold(wanted)) ? pos + wanted.length : -1;
  }

  /**
   * Tries each path in order of preference, until one ends where `accepts` allows.
   * @param {Instruction | undefined} at
   * @param {number} pos
   * @param {(end: number) => boolean} [accepts]
   */
  #run(at, pos, accepts) {
    const { trail, tried } = this;
    const base = trail.length;
    /** @type {Instruction[]} */
    const forks = [];
    /** @type {number[]} For each fork, the position and the length of the trail. */
    const states = [];
    for (;;) {
      while (at && pos >= 0) {
        if (at.otherwise) {
          if (tried && tried.size === tried.add(pos * MOST_INSTRUCTIONS + at.id).size) break;
          forks.push(at.otherwise);
          states.push(trail.length, pos);
        }
        pos = at.step(pos);
        at = at.next;
      }
      if (!at && pos >= 0 && (!accepts || accepts(pos))) return pos;
      if (++this.retreats > MOST_RETREATS) throw new SplError("a regular expression backtracks too much on this text");
      at = forks.pop();
      pos = states.pop() ?? -1;
      this.#undo(states.pop() ?? base);
      if (!at) return -1;
    }
  }

  /**
   * @param {string} text
   * @param {number} from
   * @param {boolean} mustAdvance Passes over an empty match at `from`.
   * @returns {Match | null}
   */
  search(text, from, mustAdvance = false) {
    this.#undo(0);
    this.text = text;
    this.from = from;
    this.retreats = 0;
    this.tried = this.remembers ? new Set() : undefined;
    /** @type {number[]} */
    let best = [];
    /** @param {number} end */
    const accepts = (end) => {
      if ((mustAdvance && end === from) || end <= best[1]) return false;
      best = this.slots.with(1, end);
      return !this.rules.longest || end === text.length;
    };
    for (let start = from; start <= text.length && best.length === 0; start++) {
      this.slots[0] = start;
      if (!this.#splitsCharacter(start)) this.#run(this.entry, start, accepts);
    }
    if (best.length === 0) return null;
    const groups = [];
    for (let i = 0; i <= 2 * this.rules.groups; i += 2) groups.push(best[i] < 0 ? undefined : text.slice(best[i], best[i + 1]));
    return Object.assign(groups, { index: best[0] });
  }
}
