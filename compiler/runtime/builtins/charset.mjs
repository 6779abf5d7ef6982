// Converts bytes from one character encoding to another, by the names and substitutes of ICU.
import iconv from "iconv-lite";
import { SplError } from "../app/errors.mjs";
import { beforeNul, fromBytes, toBytes } from "../values/rstring.mjs";

/** Like a browser, iconv-lite takes these names to mean larger encodings of Windows. */
const EXACT = Object.entries({
  cp28591: /^(?:(?:cs)?iso88591|iso885911987|(?:csiso)?latin1|l1|cp819|isoir100)$/,
  cp28599: /^(?:iso88599|latin5|l5)$/,
  cp28601: /^iso885911$/,
  cp20127: /^(?:(?:us|cs)?ascii|us|ansix341968|iso646us|cp367)$/,
  utf16: /^(?:ucs2|unicode|iso10646ucs2)$/,
  utf32: /^(?:ucs4|iso10646ucs4)$/,
});
/** iconv-lite has these too, but they do not encode characters. */
const NOT_CHARSETS = /^(?:base64|hex|binary)$/;

/** @param {string} name */
function known(name) {
  const bare = name.replace(/^(?:x-)?ibm-?0*(\d+)(?:_.*)?$|^(\d{3,4})$/i, "cp$1$2").replace(/^8859/, "iso8859").toLowerCase().replace(/[^a-z\d]/g, "");
  const plain = EXACT.find(([, aliases]) => aliases.test(bare))?.[0] ?? bare;
  if (NOT_CHARSETS.test(plain) || !iconv.encodingExists(plain)) throw new SplError(`the character encoding ${JSON.stringify(name)} is not supported`);
  return plain;
}

/** Converts a stream of bytes, in which a character may straddle the pieces. */
export class Converter {
  /** @type {import("iconv-lite").DecoderStream | undefined} */
  #decoder;
  /** The first bytes, until there are enough to hold a BOM. */
  #head = "";

  /**
   * @param {string} from
   * @param {string} to
   * @param {(character: string) => string} [substitute] Gives what stands for a character that `to` lacks.
   */
  constructor(from, to, substitute) {
    this.from = known(from);
    const usual = /^cp(?:437|8[56]\d)$/.test(known(to)) ? "\x7f" : "\x1a";
    this.encoder = iconv.getEncoder(known(to), { invalidCharHandler: substitute ?? (() => usual) });
  }

  /**
   * Gives the encoding, with its order of bytes, of a stream that starts so. Without a BOM it is big-endian.
   * @param {string} head
   * @param {number} unit The length of a BOM, or 0 if the encoding leaves no order open.
   */
  begin(head, unit) {
    return this.from + (unit === 0 ? "" : head.startsWith("\xff\xfe") ? "le" : "be");
  }

  /** @param {string} bytes */
  push(bytes) {
    if (!this.#decoder) {
      const unit = { utf16: 2, utf32: 4 }[this.from] ?? 0;
      bytes = this.#head += bytes;
      if (bytes.length < unit) return "";
      this.#decoder = iconv.getDecoder(this.begin(bytes, unit), { stripBOM: unit > 0 });
    }
    const chunk = toBytes(bytes);
    return this.encode(this.#decoder.write(chunk), chunk);
  }

  end() {
    const rest = this.#decoder ? this.#decoder.end() : this.#head && "\ufffd";
    return this.encode(rest ?? "") + fromBytes(this.encoder.end() ?? []);
  }

  /**
   * @param {string} text
   * @param {Uint8Array} [_chunk] What it was decoded from, unless the stream has ended.
   */
  encode(text, _chunk) {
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
