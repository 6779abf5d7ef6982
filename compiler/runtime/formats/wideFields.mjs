// Reads the ustrings of a csv file. Decoding a whole window at once is quicker than decoding each field.
import { decode } from "../values/rstring.mjs";
import { detached } from "./slicing.mjs";

/** @import { CsvReader } from "./csv.mjs" */

const [QUOTE, BACKSLASH] = Array.from('"\\', (c) => c.charCodeAt(0));
/** How many UTF-16 code units each byte of UTF-8 begins. */
const UNITS = Uint8Array.from({ length: 256 }, (_, byte) => (byte >> 6 === 2 ? 0 : byte >= 0xf0 ? 2 : 1));
/** It decodes ten times as quickly as TextDecoder. A browser has none, and decodes each field by itself. */
const buffer = globalThis.process?.getBuiltinModule("node:buffer");

/** The window last decoded, as bytes and as text. There is no text if it is not all valid. */
let encoded = "";
let decoded = "";
/** A place in the window, in bytes and in code units. */
let byteOffset = 0;
let unitOffset = 0;

/** @param {CsvReader} input At the start of a field. */
export function read(input) {
  const { bytes, text, end, pos: start } = input;
  if (bytes[start] !== QUOTE) return decode(input.string());
  if (text !== encoded) {
    const whole = bytes.subarray(0, end);
    decoded = buffer?.isUtf8(whole) ? buffer.transcode(whole, "utf8", "utf16le").toString("utf16le") : "";
    byteOffset = unitOffset = 0;
  }
  encoded = text;
  while (byteOffset > start) unitOffset -= UNITS[bytes[--byteOffset]];
  let pos = byteOffset;
  let units = unitOffset;
  for (; pos <= start; pos++) units += UNITS[bytes[pos]];
  const first = units;
  for (let byte; pos < end && (byte = bytes[pos]) !== QUOTE && byte !== BACKSLASH; pos++) units += UNITS[byte];
  byteOffset = pos;
  unitOffset = units;
  if (decoded === "" || bytes[pos] !== QUOTE || bytes[pos + 1] === QUOTE) return decode(input.string());
  input.pos = pos + 1;
  return detached(decoded.slice(first, units));
}
