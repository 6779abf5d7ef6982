// Finds the character encoding of an XML document.
import { decode, toBytes } from "../values/rstring.mjs";

/** @param {string} bytes The start of a document, as far as the end of its declaration. */
export function encodingOf(bytes) {
  if (bytes[0] === "<" && bytes[1] >= "A") return "utf-8";
  if (/^(?:\xff\xfe|<\0)/.test(bytes)) return "utf-16le";
  if (/^(?:\xfe\xff|\0<)/.test(bytes)) return "utf-16be";
  const declared = /^<\?xml\s[^>]*encoding\s*=\s*["']([^"']+)/.exec(bytes)?.[1].toLowerCase();
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  return declared === undefined || declared.startsWith("utf-16") ? "utf-8" : declared;
}

/**
 * Throws for an unknown encoding, and for bytes that are not valid in it.
 * @param {string} encoding
 * @param {string} bytes
 */
export function decodeAs(encoding, bytes) {
  // TextDecoder takes Latin-1 to mean Windows-1252.
  if (encoding === "utf-8" ? decode(bytes) === bytes : /^(?:iso-?8859-1|latin1)$/.test(encoding)) return bytes;
  return new TextDecoder(encoding, { fatal: true }).decode(toBytes(bytes));
}
