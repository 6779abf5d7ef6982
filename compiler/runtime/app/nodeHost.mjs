// The files and standard streams of the Host for Node.
import { uncatchable } from "./errors.mjs";
import { absolute, attempt, refusal } from "../builtins/paths.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Readable } from "node:stream" */
/** @import { ByteSource, Io } from "./running.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */

const { closeSync, constants, fstatSync, openSync, readFileSync, readSync, statSync, writeSync } = process.getBuiltinModule("node:fs");
const { resolve } = process.getBuiltinModule("node:path");

/**
 * @param {string} dataDirectory
 * @returns {Io}
 */
export function createHost(dataDirectory) {
  const place = { dataDirectory: resolve(dataDirectory) };
  const stdout = { ...sinkOf(1, "standard output"), close() {} };
  const stderr = { ...sinkOf(2, "standard error"), close() {} };
  return {
    stdout,
    log: (message) => console.error(message),
    readFile: (path) => (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined),
    openInput(name) {
      const path = absolute(place, name);
      // A pipe or a terminal may have nothing to give, and must not hold up the other sources.
      if (path === "/dev/stdin") return streamSource(path, Promise.resolve(process.stdin));
      return attempt("read", path, (bytes) => {
        if (!statSync(bytes).isFIFO()) return fileSource(openSync(bytes, "r"), path);
        const fd = openSync(bytes, constants.O_RDONLY | constants.O_NONBLOCK);
        return streamSource(path, import("node:net").then(({ Socket }) => new Socket({ fd, writable: false })));
      });
    },
    openOutput(name, append) {
      const path = absolute(place, name);
      if (path === "/dev/stdout") return stdout;
      if (path === "/dev/stderr") return stderr;
      return sinkOf(attempt("write", path, (bytes) => openSync(bytes, append ? "a" : "w")), path);
    },
  };
}

/**
 * @param {number} fd
 * @param {string} path
 * @returns {ByteSource}
 */
function fileSource(fd, path) {
  /** @type {number | null} A device has no positions. */
  let at = fstatSync(fd).isFile() ? 0 : null;
  return {
    name: decode(path),
    read(buffer, offset) {
      const count = attempt("read", path, () => readSync(fd, buffer, offset, buffer.length - offset, at));
      if (at !== null) at += count;
      return count;
    },
    seek: at === null ? undefined : (position) => void (at = position),
    close: () => closeSync(fd),
  };
}

/**
 * @param {string} path
 * @param {Promise<Readable>} stream
 * @returns {ByteSource}
 */
function streamSource(path, stream) {
  const chunks = stream.then((opened) => opened[Symbol.asyncIterator]());
  let rest = new Uint8Array(0);
  return {
    name: decode(path),
    async read(buffer, offset) {
      try {
        if (rest.length === 0) rest = (await (await chunks).next()).value ?? rest;
      } catch (cause) {
        throw refusal(`read ${decode(path)}`, cause);
      }
      const part = rest.subarray(0, buffer.length - offset);
      buffer.set(part, offset);
      rest = rest.subarray(part.length);
      return part.length;
    },
    close: () => void stream.then((opened) => opened.destroy()),
  };
}

/**
 * Writing blocks, so a slow reader holds back the whole application, in bounded memory.
 * @param {number} fd
 * @param {string} path
 * @returns {ByteSink}
 */
function sinkOf(fd, path) {
  /** @param {() => void} action A failure loses a whole buffer, so a catch annotation must not take it for one tuple's. */
  function writing(action) {
    try {
      action();
    } catch (cause) {
      throw uncatchable(refusal(`write ${decode(path)}`, cause));
    }
  }
  return { fd, write: (bytes, length) => writing(() => writeAll(fd, bytes, length)), close: () => writing(() => closeSync(fd)) };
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
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
