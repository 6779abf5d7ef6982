// regexMatch and regexReplace on ustring: ICU's syntax.
import { SplError } from "../app/errors.mjs";
import { cached } from "../values/caching.mjs";
import { endOf, Regex } from "./regex.mjs";
import { ICU_CLASSES } from "./regexSets.mjs";
import { Parser } from "./regexSyntax.mjs";

const compiled = cached((pattern) => {
  const parser = new Parser(pattern, { classes: ICU_CLASSES, wide: true, icu: true });
  return { parser, regex: new Regex(parser) };
});

/**
 * Without regard to case, ICU lets one letter match several, as ß does ss. A RegExp does not.
 * @param {string} s
 * @param {string} pattern
 */
function regexFor(s, pattern) {
  const { parser, regex } = compiled(pattern);
  if (parser.caselessText === "") return regex;
  for (const [one, other] of [[s, parser.caselessText], [parser.caselessText, s]]) {
    for (const letter of new Set(one.match(/[^\0-\x7f]/gu))) {
      const capitals = letter.toUpperCase();
      if (capitals.length > letter.length && other.replaceAll(letter, "\0").toUpperCase().includes(capitals)) {
        parser.unsupported(`(?i) where ${letter} could match ${capitals}`);
      }
    }
  }
  return regex;
}

/**
 * @param {string} s
 * @param {string} pattern
 */
export function match(s, pattern) {
  return regexFor(s, pattern).groups(s).slice();
}

/**
 * @param {string} s
 * @param {string} pattern
 * @param {string} replacement
 * @param {boolean} all
 */
export function replace(s, pattern, replacement, all) {
  const regex = regexFor(s, pattern);
  let result = "";
  let done = 0;
  for (let found = regex.search(s); found; ) {
    result += s.slice(done, found.index) + expand(replacement, regex, found);
    done = endOf(found);
    const from = found[0] ? done : done + ((s.codePointAt(done) ?? 0) > 0xffff ? 2 : 1);
    found = all && from <= s.length ? regex.search(s, from) : null;
  }
  return result + s.slice(done);
}

/**
 * @param {string} replacement
 * @param {Regex} regex
 * @param {(string | undefined)[]} groups
 */
function expand(replacement, regex, groups) {
  return replacement.replace(/\\(?:u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|([^]?))|\$(?:(\d+)|\{(\w+)\})/g, (whole, short, long, escaped, digits, name) => {
    if (whole[0] === "\\") return escaped ?? String.fromCodePoint(parseInt(short ?? long, 16));
    const used = String(groups.length - 1).length;
    const index = name ? (regex.names.get(name) ?? Infinity) : Number(digits.slice(0, used));
    if (index >= groups.length) throw new SplError(`the replacement uses ${whole}, but there is no such group`);
    return (groups[index] ?? "") + (digits?.slice(used) ?? "");
  });
}
