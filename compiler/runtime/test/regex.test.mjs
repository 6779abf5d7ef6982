import assert from "node:assert/strict";
import test from "node:test";
import * as icu from "../regex/regexIcu.mjs";
import * as perl from "../regex/regexPerl.mjs";
import * as posix from "../regex/regexPosix.mjs";
import { decode, encode } from "../values/rstring.mjs";

const INVALID = /is not valid at offset/;

/** Text, pattern, perhaps a replacement, and what glibc 2.36, Boost 1.74 or ICU 72 gave: the groups, then the text with all replaced. */
const RECORDED = {
  posix: [
    ["abcd", "(a|ab)(c|bcd)?", ["abcd", "a", "bcd"]],
    ["xabab", "x(ab)?(abab)?", ["xabab", "abab"]],
    ["ab", "((a)|b)+", ["ab", "b", "a"]],
    ["b", "(a*)*b", ["b", ""]],
    ["b", "(|b)(b|)", ["b", "b", ""]],
    ["aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "(a+)+b", []],
    ["é€x", "^.(.)", ["é€", "€"]],
    ["aaa", "a{,2}", ["aa"]],
    ["aaa", "a+?", ["aaa"]],
    ["a)", "a)", ["a)"]],
    ["ab cd", "\\<c\\w\\>", ["cd"]],
    ["aXb", "[[.X.]]", ["X"]],
    ["a", "*a", INVALID],
    ["a", "a{2,1}", INVALID],
    ["a", "(a", INVALID],
    ["a", "[z-a]", INVALID],
    ["a", "[[:word:]]", INVALID],
    ["a", "\\1(a)", INVALID],
    ["a", "a{x}", INVALID],
    ["a", "(?:a)", INVALID],
    ["ab", "", [""]],
  ],
  perl: [
    ["ab", "(?:(a)|b)+", "$1", ["ab", "a", "a"]],
    ["b", "(a)?\\1b", "-", ["b"]],
    ["aa", "(|a)?a$", "[$1]", ["aa", "a", "[a]"]],
    ["aab", "a*?", "-", ["", "-----b-"]],
    ["foobar", "foo\\Kbar", "-", ["bar", "foo-"]],
    ["aaba", "\\Ga", "-", ["a", "--ba"]],
    ["a\r\nb", "$", "-", ["", "a-\r\nb-"]],
    ["aAb", "(?i)(?<x>a)\\k<x>", "$+{x}", ["aA", "a", "ab"]],
    ["aB ab", "(?i:a)b", "-", ["ab", "aB -"]],
    ["ab", "(?x) a # c\n b", "-", ["ab", "-"]],
    ["a{,2}", "a{,2}", "-", ["a{,2}", "-"]],
    ["abc", "b", "$`$'\\x41\\(?", ["b", "aacA(?c"]],
    ["ab", "(a)|b", "(?1x:y)z", ["a", "a", "xzyz"]],
    ["ab cd", "(\\w)(\\w)", "\\U$1\\l$2\\E$2", ["ab", "a", "b", "Abb Cdd"]],
    ["é", "\\w", "-", ["é"]],
    ["a\n\n", "a\\Z", "-", ["a", "-\n\n"]],
    ["ab", "(?<=a+)b", "", INVALID],
    ["a", "a**", "", INVALID],
    ["a", "a)", "", INVALID],
  ],
  wide: [
    ["Été €", "(?i)é\\w+ (.)", "\\U$0", ["Été €", "€", "ÉTÉ €"]],
    ["😀😀", "x*", "-", ["", "-😀-😀-"]],
    ["ßa", ".+", "\\U$&", ["ßa", "ßA"]],
  ],
  icu: [
    ["abc1", "[a-z&&[^b]]+", "-", ["a", "-b-1"]],
    ["abc", "[[a-c]--b]+", "-", ["a", "-b-"]],
    ["a\r\n", "a$", "-", ["a", "-\r\n"]],
    ["a\nb\n", "(?m)^", "-", ["", "-a\n-b\n"]],
    ["aaab", "(?<=a{1,2})b", "\\$\\u00e9", ["b", "aaa$é"]],
    ["Ωé", "\\p{Greek}\\p{L}", "$0$0", ["Ωé", "ΩéΩé"]],
    ["éx y", "\\b", "|", ["", "|éx| |y|"]],
    ["😀", "\\x{1F600}|", "-", ["😀", "--"]],
    ["٣", "\\d", "-", ["٣", "-"]],
    ["a1", "[:alpha:]", "-", ["a", "-1"]],
    ["a", "a{", "", INVALID],
    ["ab", "(?<=a*)b", "", INVALID],
  ],
};

const both = (match, replace) => (s, pattern, replacement) => [...match(s, pattern), replace(s, pattern, replacement, true)];
const onBytes = (run) => (...texts) => run(...texts.map(encode)).map(decode);
const DIALECTS = {
  posix: onBytes(posix.match),
  perl: onBytes(both(perl.match, perl.replace)),
  wide: both(perl.matchWide, perl.replaceWide),
  icu: both(icu.match, icu.replace),
};

for (const [dialect, cases] of Object.entries(RECORDED)) {
  test(`${dialect} agrees with its library`, () => {
    for (const row of cases) {
      const run = () => DIALECTS[dialect](...row.slice(0, -1));
      if (row.at(-1) === INVALID) assert.throws(run, INVALID, row[1]);
      else assert.deepEqual(run(), row.at(-1), row[1]);
    }
  });
}

test("what cannot be matched exactly is refused", () => {
  for (const pattern of ["(a(?1)?)", "(a)?(?(1)b)", "(?|a)", "a(*SKIP)", "\\X"]) assert.throws(() => perl.match("a", pattern), /does not support/);
  assert.throws(() => icu.match("Straße", "(?i)strasse"), /does not support/);
  assert.throws(() => posix.match("a", "[[=a=]]"), /does not support/);
});

test("POSIX replacement keeps stray bytes, and what follows a NUL", () => {
  assert.equal(posix.replace("\xffa\xc3\xa9\0a", "[a-z]", "<\\\\x>", true), "\xff<\\\\x><\\\\x>\0a");
  assert.throws(() => posix.replace("b", "(a)?(b)", "\\2", false), /only 1 groups/);
});

test("a long text does not exhaust the stack", () => {
  const text = "ab".repeat(20_000);
  assert.deepEqual([...perl.match(text, "(?:(a)|b)+")], [text, "a"]);
});
