// xml: the bytes of a well-formed document, or none at all.
import { parseXmlDocument } from "slimdom";
import { SplError } from "../app/errors.mjs";
import { combine, fnv } from "../values/hashing.mjs";
import { quote, toBytes } from "../values/rstring.mjs";
import { decodeAs, encodingOf } from "./xmlEncoding.mjs";

/** @import { Reference } from "../values/references.mjs" */
/** @import { Scanner } from "../values/scanning.mjs" */

/** @param {string} xml */
export function documentOf(xml) {
  if (xml === "") throw new SplError("an xml value is used before it holds a document");
  try {
    return parseXmlDocument(decodeAs(encodingOf(xml), xml), { treatCDataAsText: true });
  } catch (error) {
    throw new SplError(`the text is not well-formed XML: ${/** @type {Error} */ (error).message.slice(0, 400)}`);
  }
}

/** @param {string} s */
export function fromRstring(s) {
  if (s !== "") documentOf(s);
  return s;
}

/**
 * @param {Reference<string>} result
 * @param {string} s
 * @param {Reference<number>} error
 */
export function convert(result, s, error = { value: 0 }) {
  try {
    result.value = fromRstring(s);
    error.value = 0;
  } catch {
    error.value = 1;
  }
  return error.value === 0;
}

/** @param {string} xml */
export function text(xml) {
  return `${quote(xml)}x`;
}

/** @param {Scanner} input */
export function read(input) {
  const start = input.pos;
  const result = { value: "" };
  if (!convert(result, input.quoted())) input.expected("well-formed XML", start);
  if (input.text[input.pos] === "x") input.pos++;
  return result.value;
}

/**
 * That of the schema's name, which is taken to be empty, and then of the bytes.
 * @param {string} xml
 */
export function hash(xml) {
  return combine([fnv(new Int8Array(0)), fnv(new Int8Array(toBytes(xml)))]);
}
