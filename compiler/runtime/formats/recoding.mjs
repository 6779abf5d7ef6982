// The `encoding` of sources and sinks. Inside a program, text is UTF-8.
import { Converter } from "../builtins/charset.mjs";
import { latin1 } from "./records.mjs";
import { toBytes } from "../values/rstring.mjs";

/** @import { Chunks } from "./records.mjs" */
/** @import { ByteSink } from "./writing.mjs" */

/**
 * @param {Chunks} source
 * @param {string} charset
 * @returns {Chunks}
 */
export function decoded(source, charset) {
  const converter = new Converter(charset, "UTF-8");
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
 * @param {ByteSink} sink
 * @param {string} charset
 * @returns {ByteSink}
 */
export function encoding(sink, charset) {
  const converter = new Converter("UTF-8", charset);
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
