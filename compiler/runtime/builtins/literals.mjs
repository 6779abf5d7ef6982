// Makes and interprets string literals in ASCII.
import { SplError } from "../app/errors.mjs";
import { decode, encode, ESCAPE_LETTERS, ESCAPED, quote, unicodeEscapes } from "../values/rstring.mjs";

/** @param {string} s An rstring. */
function textOf(s) {
  const text = decode(s);
  if (encode(text) !== s) throw new SplError(`${decode(quote(s.slice(0, 200)))} is not valid UTF-8`);
  return text;
}

/** @param {string} s An rstring. */
export function make(s) {
  textOf(s);
  return decode(quote(s)).replace(/[^\0-\x7f]+/g, unicodeEscapes);
}

/**
 * @param {string} literal An rstring.
 * @returns {string} Its value, as a ustring.
 */
export function interpret(literal) {
  const text = textOf(literal);
  /** @type {(fault: string) => never} */
  const refuse = (fault) => {
    throw new SplError(`the string literal ${text.slice(0, 200)} ${fault}`);
  };
  if (!/^(["'])[^]*\1$/.test(text)) refuse("is not in matching quotes");
  const value = text.slice(1, -1).replace(/\\(?:u([\da-fA-F]{4})|([^]?))/g, (_, hex, letter) => {
    if (hex) return String.fromCharCode(parseInt(hex, 16));
    if (letter === "") refuse("ends in a backslash");
    if (letter === "u") refuse("needs four hex digits after \\u");
    return ESCAPED[ESCAPE_LETTERS.indexOf(letter)] ?? letter;
  });
  return /\p{Cs}/u.test(value) ? refuse("has half of a surrogate pair") : value;
}
