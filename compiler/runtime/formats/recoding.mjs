// CharacterTransform, and the `encoding` of sources and sinks. Inside a program, text is UTF-8.
// Unlike the builtins, IBM's operators use glibc's iconv: it has no substitutes, and takes the machine's order of bytes.
import iconv from "iconv-lite";
import { SplError } from "../app/errors.mjs";
import { Converter } from "../builtins/charset.mjs";
import { latin1 } from "./records.mjs";
import { fromBytes, toBytes } from "../values/rstring.mjs";

/** @import { Chunks, Logger } from "./records.mjs" */
/** @import { ByteSink } from "./writing.mjs" */

/** @param {string} charset */
function resolved(charset) {
  const fixed = /ucs-?2$/i.test(charset) ? "UTF-16LE" : /ucs-?4$/i.test(charset) ? "UTF-32BE" : charset;
  return new Converter(fixed, fixed).from;
}

/** @param {string} fault */
function refuse(fault) {
  throw new SplError(`the text ${fault}`);
}

/**
 * IBM's adapters lose the rest of the stream at a fault. These go on, and tell of the first.
 * @param {Logger} app
 * @param {string} name
 */
function warnOnce(app, name) {
  let warned = false;
  return (/** @type {string} */ fault) => {
    if (!warned) app.host.log(`warning: ${name} ${fault}; whatever cannot be converted is replaced`);
    warned = true;
  };
}

/** Converts a stream of bytes, in which a character may straddle the pieces. */
export class Recoder {
  /** @type {import("iconv-lite").DecoderStream | undefined} */
  #decoder;
  /** In Unicode, only this can tell bad bytes from a U+FFFD that was written. @type {InstanceType<typeof TextDecoder> | undefined} */
  #validator;
  /** The first bytes, until there are enough to hold a BOM. */
  #head = "";
  #source;
  #encoder;

  /**
   * @param {string} from
   * @param {string} to
   * @param {(fault: string) => void} onFault If it returns, bad bytes become U+FFFD, and a character that `to` lacks a ?.
   */
  constructor(from, to, onFault = refuse) {
    this.onInvalid = () => onFault(`is not valid ${from}`);
    this.#source = resolved(from);
    this.#encoder = iconv.getEncoder(resolved(to), {
      invalidCharHandler(character) {
        onFault(`has the character ${JSON.stringify(character)}, which ${to} lacks`);
        return "?";
      },
    });
  }

  /** @param {string} bytes */
  push(bytes) {
    if (!this.#decoder) {
      const unit = { utf16: 2, utf32: 4 }[this.#source] ?? 0;
      bytes = this.#head += bytes;
      if (bytes.length < unit) return "";
      this.#source += unit === 0 ? "" : bytes.startsWith("\xfe\xff".padStart(unit, "\0")) ? "be" : "le";
      this.#decoder = iconv.getDecoder(this.#source, { stripBOM: unit > 0 });
      if (/^utf(?:8|16.e)$/.test(this.#source)) this.#validator = new TextDecoder(this.#source.replace("utf", "utf-"), { fatal: true });
    }
    const chunk = toBytes(bytes);
    return this.#encode(this.#decoder.write(chunk), chunk);
  }

  end() {
    const rest = this.#decoder ? this.#decoder.end() : this.#head && "\ufffd";
    return this.#encode(rest ?? "") + fromBytes(this.#encoder.end() ?? []);
  }

  /**
   * @param {string} text
   * @param {Uint8Array} [chunk] What it was decoded from, unless the stream has ended.
   */
  #encode(text, chunk) {
    try {
      this.#validator?.decode(chunk, { stream: chunk !== undefined });
    } catch {
      this.onInvalid();
    }
    if (!this.#validator && text.includes("\ufffd")) this.onInvalid();
    return text === "" ? "" : fromBytes(this.#encoder.write(text) ?? []);
  }
}

/**
 * @param {Logger} app
 * @param {Chunks} source
 * @param {string} charset
 * @returns {Chunks}
 */
export function decoded(app, source, charset) {
  const converter = new Recoder(charset, "UTF-8", warnOnce(app, source.name));
  let ended = false;
  return {
    name: source.name,
    get broken() {
      return source.broken;
    },
    *next(wanted) {
      if (ended) return undefined;
      const chunk = yield* source.next(wanted);
      ended = chunk === undefined;
      return toBytes(chunk ? converter.push(latin1(chunk)) : converter.end());
    },
  };
}

/**
 * @param {Logger} app
 * @param {ByteSink} sink
 * @param {string} charset
 * @returns {ByteSink}
 */
export function encoding(app, sink, charset) {
  const converter = new Recoder("UTF-8", charset, warnOnce(app, "the output"));
  const pass = (/** @type {string} */ bytes) => sink.write(toBytes(bytes), bytes.length);
  let started = false;
  return {
    write(bytes, length) {
      started = true;
      pass(converter.push(latin1(bytes, length)));
    },
    save: () => ({ started, next: sink.save?.() }),
    restore(saved) {
      // A byte order mark comes only before the first character.
      if ((started = saved.started)) converter.push("\n");
      sink.restore?.(saved.next);
    },
    close() {
      try {
        pass(converter.end());
      } finally {
        sink.close();
      }
    },
  };
}
