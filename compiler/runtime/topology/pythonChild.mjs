// The Python process of an application, and the lines of JSON that go to it and back.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { SplError, uncatchable } from "../app/errors.mjs";

/** @import { Duplex } from "node:stream" */

/** The first entry of sys.path would be the working folder, where any file could stand in for a module. */
const START = "import sys; sys.path[0] = sys.argv.pop(); from spl2js_bridge.server import main; main()";
/** How long, in milliseconds, Python has to end by itself. */
const GRACE = 2000;

export class Child {
  /** @type {Map<number, { resolve: (reply: any[]) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #requests = 0;
  /** @type {Error | undefined} */
  gone;

  /** @param {Record<string, string | undefined>} environment */
  constructor(environment) {
    const command = environment.SPL2JS_PYTHON || "python3";
    // Nothing is written to the last pipe. Python ends when it closes, however this process has ended.
    this.process = spawn(command, ["-B", "-c", START, fileURLToPath(new URL(".", import.meta.url))], {
      stdio: ["inherit", "inherit", "inherit", "pipe", "pipe"],
      env: { PYTHONHASHSEED: "0", ...environment },
    });
    this.channel = /** @type {Duplex} */ (this.process.stdio[3]);
    this.process.on("error", (error) => this.#lose(`cannot start Python (${error.message}); SPL2JS_PYTHON names another`));
    this.process.on("exit", (status, signal) => this.#lose(`Python ended unexpectedly, with ${signal ?? `status ${status}`}`));
    // A pipe breaks only when the process ends, which is reported above.
    for (const pipe of this.process.stdio) pipe?.on("error", () => {});
    createInterface({ input: this.channel })
      .on("error", () => {})
      .on("line", (line) => {
        const [id, reply] = JSON.parse(line);
        this.#waiting.get(id)?.resolve(reply);
        this.#waiting.delete(id);
      });
  }

  /** @param {string} why */
  #lose(why) {
    this.gone ??= uncatchable(new SplError(why));
    for (const { reject } of this.#waiting.values()) reject(this.gone);
    this.#waiting.clear();
  }

  /**
   * @param {string} verb
   * @param {unknown[]} args
   * @returns {Promise<any[]>}
   */
  request(verb, ...args) {
    if (this.gone) return Promise.reject(this.gone);
    const id = this.#requests++;
    this.channel.write(`${JSON.stringify([id, verb, ...args])}\n`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async end() {
    if (this.gone) return;
    const ended = once(this.process, "exit");
    this.channel.end();
    await Promise.race([ended, delay(GRACE, undefined, { ref: false })]);
    this.process.kill("SIGKILL");
    await ended;
  }
}
