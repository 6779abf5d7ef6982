// The Host for Node: the clock, files and standard streams.
import { closeSync, fstatSync, openSync, read, readSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { SplError } from "./errors.mjs";
import { decode } from "./rstring.mjs";

/** @import { ByteSource, Host } from "./running.mjs" */
/** @import { ByteSink } from "./writing.mjs" */

/** The longest delay that setTimeout takes, in milliseconds. */
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * @param {string} dataDirectory
 * @param {Map<string, string>} values
 * @returns {Host}
 */
export function createHost(dataDirectory, values) {
  const stdout = sinkOf(1, "standard output");
  return {
    clock: {
      now: () => performance.now() / 1000,
      after(seconds, wake) {
        const timer = setTimeout(wake, Math.min(seconds * 1000, LONGEST_TIMER));
        return () => clearTimeout(timer);
      },
      turn: () => new Promise((wake) => setImmediate(wake)),
    },
    values,
    stdout,
    log: (message) => console.error(message),
    pause,
    openInput(name) {
      const path = resolve(dataDirectory, decode(name));
      return sourceOf(attempt("read", path, () => (path === "/dev/stdin" ? 0 : openSync(path, "r"))), path);
    },
    openOutput(name, append) {
      const path = resolve(dataDirectory, decode(name));
      return path === "/dev/stdout" ? stdout : sinkOf(attempt("write", path, () => openSync(path, append ? "a" : "w")), path);
    },
  };
}

/** @param {number} seconds */
function pause(seconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seconds * 1000);
}

/**
 * @template T
 * @param {string} verb
 * @param {string} path
 * @param {() => T} action
 */
function attempt(verb, path, action) {
  try {
    return action();
  } catch (cause) {
    throw new SplError(`cannot ${verb} ${path}: ${/** @type {Error} */ (cause).message.replace(/^\w+: |, \w+( '.*')?$/g, "")}`, { cause });
  }
}

/**
 * @param {number} fd
 * @param {string} name
 * @returns {ByteSource}
 */
function sourceOf(fd, name) {
  // A pipe or a terminal may have nothing to give, and must not hold up the other sources.
  const regular = fstatSync(fd).isFile();
  return {
    name,
    read(buffer, offset) {
      const length = buffer.length - offset;
      if (regular) return attempt("read", name, () => readSync(fd, buffer, offset, length, null));
      return new Promise((done, fail) => read(fd, buffer, offset, length, null, (error, count) => (error ? fail(error) : done(count))));
    },
    latin1: (buffer, length) => Buffer.from(buffer.buffer, buffer.byteOffset, length).toString("latin1"),
    close: () => closeSync(fd),
  };
}

/**
 * Writing blocks, so a slow reader holds back the whole application, in bounded memory.
 * @param {number} fd
 * @param {string} name
 * @returns {ByteSink}
 */
function sinkOf(fd, name) {
  return {
    write: (bytes, length) => attempt("write", name, () => writeAll(fd, bytes, length)),
    close: () => attempt("write", name, () => closeSync(fd)),
  };
}

/**
 * @param {number} fd
 * @param {Uint8Array} bytes
 * @param {number} length
 */
function writeAll(fd, bytes, length) {
  for (let done = 0; done < length; ) {
    try {
      done += writeSync(fd, bytes, done, length - done);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      pause(0.001);
    }
  }
}
