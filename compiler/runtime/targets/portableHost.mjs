// The Host of an imported module that opens no files. It loads in a browser as well as in Node.
import { SplError } from "../app/errors.mjs";
import { createClock as createNodeClock } from "../app/nodeClock.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Io } from "../app/running.mjs" */
/** @import { Clock } from "../app/scheduler.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */

/** @returns {Clock} */
export function createClock() {
  return {
    ...createNodeClock(),
    // A browser holds back a timer that is set often, but not a message.
    turn: () => new Promise((wake) => {
      const { port1, port2 } = /** @type {any} */ (new MessageChannel());
      port1.addEventListener("message", () => wake(port1.close()));
      port1.start();
      port2.postMessage(null);
    }),
    pause(seconds) {
      for (const end = performance.now() + seconds * 1000; performance.now() < end; );
    },
  };
}

/**
 * A standard output that hands over whole lines. Closing it hands over an unfinished one.
 * @param {(line: string) => void} print
 * @returns {ByteSink}
 */
export function lineSink(print) {
  const decoder = new TextDecoder();
  let unfinished = "";
  return {
    write(bytes, length) {
      const lines = decoder.decode(bytes.subarray(0, length), { stream: true }).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = /** @type {string} */ (lines.pop());
      for (const line of lines) print(line);
    },
    close() {
      const line = unfinished + decoder.decode();
      unfinished = "";
      if (line !== "") print(line);
    },
  };
}

/**
 * Reads a file where there are files. Node's module is asked for at run time, since bundlers would follow an import.
 * @param {string | URL} path
 */
export function readFile(path) {
  if (!globalThis.process?.versions?.node) return undefined;
  if (!process.getBuiltinModule) throw new SplError(`a module needs Node 20.16 or later to read ${path}`);
  const fs = process.getBuiltinModule("node:fs");
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(path) : undefined;
}

/**
 * @param {string} name
 * @returns {never}
 */
function refuse(name) {
  throw new SplError(`cannot open ${decode(name)}: this module was made without access to files`);
}

/** @returns {Io} */
export function createHost() {
  return { stdout: lineSink((line) => console.log(line)), log: (message) => console.error(message), readFile, openInput: refuse, openOutput: refuse };
}
