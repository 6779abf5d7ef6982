// CharacterTransform, and the `encoding` of sources and sinks. Inside a program, text is UTF-8.
// Unlike the builtins, IBM's operators use glibc's iconv: it has no substitutes, and takes the machine's order of bytes.
import { SplError } from "../app/errors.mjs";
import { Converter } from "../builtins/charset.mjs";
import { latin1 } from "./records.mjs";
import { toBytes } from "../values/rstring.mjs";

/** @import { Chunks, Logger } from "./records.mjs" */
/** @import { ByteSink } from "./writing.mjs" */

/** @param {string} charset For iconv, the UCS names fix the order of bytes. */
function spelledOut(charset) {
  return /ucs-?2$/i.test(charset) ? "UTF-16LE" : /ucs-?4$/i.test(charset) ? "UTF-32BE" : charset;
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

/** A Converter that follows iconv. */
export class Recoder extends Converter {
  /** In Unicode, only this can tell bad bytes from a U+FFFD that was written. @type {InstanceType<typeof TextDecoder> | undefined} */
  #validator;

  /**
   * @param {string} from
   * @param {string} to
   * @param {(fault: string) => void} onFault If it returns, bad bytes become U+FFFD, and a character that `to` lacks a ?.
   */
  constructor(from, to, onFault = refuse) {
    super(spelledOut(from), spelledOut(to), (character) => {
      onFault(`has the character ${JSON.stringify(character)}, which ${to} lacks`);
      return "?";
    });
    this.onInvalid = () => onFault(`is not valid ${from}`);
  }

  /**
   * @param {string} head
   * @param {number} unit
   */
  begin(head, unit) {
    const exact = this.from + (unit === 0 ? "" : head.startsWith("\xfe\xff".padStart(unit, "\0")) ? "be" : "le");
    if (/^utf(?:8|16.e)$/.test(exact)) this.#validator = new TextDecoder(exact.replace("utf", "utf-"), { fatal: true });
    return exact;
  }

  /**
   * @param {string} text
   * @param {Uint8Array} [chunk]
   */
  encode(text, chunk) {
    try {
      this.#validator?.decode(chunk, { stream: chunk !== undefined });
    } catch {
      this.onInvalid();
    }
    if (!this.#validator && text.includes("\ufffd")) this.onInvalid();
    return super.encode(text);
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
