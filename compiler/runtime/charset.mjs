// Converts bytes from one character encoding to another, by the names and substitutes of ICU.
import iconv from "iconv-lite";
import { SplError } from "./errors.mjs";
import { beforeNul, fromBytes, toBytes } from "./rstring.mjs";

/** What ICU writes for a character that the encoding lacks. */
const SUBSTITUTE = "\x1a";
/** iconv-lite has these too, but they do not encode characters. */
const NOT_CHARSETS = /^(?:base64|hex|binary)$/i;

/** @param {string} name */
function known(name) {
  const plain = name.replace(/^(?:x-)?ibm-?0*(\d+)(?:_.*)?$/i, "cp$1").replace(/^(?:iso)?8859_/i, "iso-8859-");
  if (NOT_CHARSETS.test(plain) || !iconv.encodingExists(plain)) throw new SplError(`the character encoding ${JSON.stringify(name)} is not supported`);
  return plain;
}

/** Converts a stream of bytes, in which a character may straddle the pieces. */
export class Converter {
  /**
   * @param {string} from
   * @param {string} to
   */
  constructor(from, to) {
    // Only an encoding that leaves the order of bytes open takes a BOM as a mark. Without one it is big-endian.
    const width = /^utf-?(16|32)$/i.exec(from)?.[1];
    this.decoder = iconv.getDecoder(known(from), { stripBOM: Boolean(width), defaultEncoding: width && `utf-${width}be` });
    this.encoder = iconv.getEncoder(known(to), { invalidCharHandler: () => SUBSTITUTE });
  }

  /** @param {string} bytes */
  push(bytes) {
    return this.#encode(this.decoder.write(toBytes(bytes)));
  }

  end() {
    return this.#encode(this.decoder.end() ?? "") + fromBytes(this.encoder.end() ?? []);
  }

  /** @param {string} text */
  #encode(text) {
    return text === "" ? "" : fromBytes(this.encoder.write(text) ?? []);
  }
}

/**
 * @param {string} bytes
 * @param {string} from
 * @param {string} to
 */
function convert(bytes, from, to) {
  const converter = new Converter(from, to);
  return converter.push(bytes) + converter.end();
}

/**
 * IBM's runtime ends the result at a NUL.
 * @param {string} bytes
 * @param {string} encoding
 */
export function toUtf8(bytes, encoding) {
  return beforeNul(convert(bytes, encoding, "UTF-8"));
}

/**
 * @param {string} s
 * @param {string} encoding
 */
export function fromUtf8(s, encoding) {
  return convert(s, "UTF-8", encoding);
}
