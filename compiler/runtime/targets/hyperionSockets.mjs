// The ZeroMQ side of a Hyperion plugin: asking the manager, and moving messages between sockets and ports.
import { Buffer, isUtf8 } from "node:buffer";
import { setImmediate } from "node:timers/promises";
import { Pull, Push, Request } from "zeromq";
import { SplError } from "../app/errors.mjs";

/** @import { Config } from "./hyperionConfig.mjs" */
/** @import { Port } from "./ports.mjs" */
/** @typedef {{ host: string, binds: boolean }} Endpoint */

/** How long, in milliseconds, the manager has to answer before it is asked again. */
const PATIENCE = 2000;
/** After this many milliseconds without a message, a plugin that is draining takes it that none is on its way. */
const QUIET = 200;
/** The most milliseconds that it goes on reading from a predecessor that does not fall quiet. */
const LONGEST_DRAIN = 5000;
const BATCH = 256;
const BEYOND_ASCII = /[^\0-\x7f]/;

/** @param {unknown} error */
function isTimeout(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code === "EAGAIN";
}

/**
 * Asks until the manager answers. Gives undefined if the plugin has no neighbour on that side.
 * @param {Config} config
 * @param {"pull" | "push"} type
 * @param {(message: string) => void} log
 * @returns {Promise<Endpoint | undefined>}
 */
export async function ask({ managerHost, pluginId }, type, log) {
  for (let attempt = 0; ; attempt++) {
    // A request that has timed out leaves its socket unusable.
    const socket = new Request({ receiveTimeout: PATIENCE, linger: 0 });
    try {
      socket.connect(managerHost);
      await socket.send(JSON.stringify({ id: pluginId, type }));
      return endpointOf(String((await socket.receive())[0]), pluginId);
    } catch (error) {
      if (!isTimeout(error)) throw error;
      if (attempt === 0) log(`waiting for the manager at ${managerHost}`);
    } finally {
      socket.close();
    }
  }
}

/**
 * @param {string} answer
 * @param {string} id
 */
function endpointOf(answer, id) {
  if (answer === "Invalid Request") throw new SplError(`the manager answered "Invalid Request": its list of plugins has no id "${id}"`);
  let host, isBind;
  try {
    ({ host, isBind } = JSON.parse(answer));
  } catch {
    host = undefined;
  }
  if (host === null) return undefined;
  if (typeof host !== "string") throw new SplError(`the manager's answer names no host: ${answer.slice(0, 200)}`);
  // The load balancer writes its isBind as a string.
  return { host, binds: isBind === true || isBind === "true" };
}

/**
 * @param {Pull | Push} socket
 * @param {Endpoint} endpoint
 */
async function attach(socket, { host, binds }) {
  try {
    if (binds) await socket.bind(host);
    else socket.connect(host);
  } catch (cause) {
    throw new SplError(`cannot ${binds ? "bind" : "connect to"} ${host}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** With a timeout of 0, the library does not first ask whether it would have to wait, which is a third of its cost. */
export class Receiver {
  #socket;
  /** How many more milliseconds it may read, once it is draining. */
  #left = Infinity;

  /** @param {number} bufferSize */
  constructor(bufferSize) {
    this.#socket = new Pull({ receiveHighWaterMark: bufferSize });
  }

  /** @param {Endpoint} endpoint */
  open(endpoint) {
    return attach(this.#socket, endpoint);
  }

  drain() {
    this.#left = Math.min(this.#left, LONGEST_DRAIN);
  }

  close() {
    this.#socket.close();
  }

  /**
   * Hands over what comes, until it is closed or has drained. Gives false if the predecessor was still sending.
   * @param {(messages: Buffer[][]) => Promise<void>} deliver Time spent there does not count against a drain.
   */
  async run(deliver) {
    while (!this.#socket.closed && this.#left > 0) {
      const [start, draining] = [performance.now(), this.#left < Infinity];
      const messages = await this.#batch();
      if (messages.length === 0 && draining) return true;
      // A socket that is never empty would keep signals and timers from running.
      await setImmediate();
      this.#left -= performance.now() - start;
      await deliver(messages);
    }
    return this.#left > 0;
  }

  async #batch() {
    const socket = this.#socket;
    const messages = [];
    try {
      socket.receiveTimeout = QUIET;
      messages.push(await socket.receive());
      socket.receiveTimeout = 0;
      if (socket.readable) while (messages.length < BATCH) messages.push(await socket.receive());
    } catch (error) {
      if (!isTimeout(error) && !socket.closed) throw error;
    }
    return messages;
  }
}

export class Sender {
  /** It lingers, so that the process does not end before the successor has what was sent. */
  #socket = new Push({ sendTimeout: 0, linger: -1 });

  /** @param {Endpoint} endpoint */
  open(endpoint) {
    return attach(this.#socket, endpoint);
  }

  close() {
    this.#socket.close();
  }

  /**
   * Sends all that comes to a port, waiting for as long as the successor takes.
   * @param {Port} port Its items are rstrings.
   */
  async run(port) {
    const socket = this.#socket;
    while (await port.arrival()) {
      for (const text of port.takeAll()) {
        const message = BEYOND_ASCII.test(text) ? asUtf8(text) : text;
        try {
          await socket.send(message);
        } catch (error) {
          if (!isTimeout(error)) throw error;
          socket.sendTimeout = -1;
          await socket.send(message);
          socket.sendTimeout = 0;
        }
      }
    }
  }
}

/** @param {string} text An rstring, which a program may have cut within a character. */
function asUtf8(text) {
  const bytes = Buffer.from(text, "latin1");
  return isUtf8(bytes) ? bytes : bytes.toString();
}
