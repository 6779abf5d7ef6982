// The connections of TCPSource and TCPSink, one at a time.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { finished } from "node:stream/promises";
import { find, localAddress, locate, plain, portNumber, publish } from "./addresses.mjs";
import { SplError, uncatchable } from "../app/errors.mjs";
import { refusal } from "../builtins/paths.mjs";
import { NOWHERE, Output } from "../formats/writing.mjs";

/** @import { AddressInfo, Server, Socket } from "node:net" */
/** @import { Addressing } from "./addresses.mjs" */
/** @import { Application, DrainingSink } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */
/** @typedef {Addressing & { server?: boolean, connections?: number, keepAlive?: { time: number } }} Options */

/** The seconds between a client's attempts, as on IBM Streams. */
const RETRY_PERIOD = 1;
/** How long a sink that is shut down waits for its peer to take the rest, in milliseconds. */
const LINGER = 2000;
/** How many clients may wait for their turn. */
const BACKLOG = 128;

/** Makes connections, as a client or as a server. */
class Endpoint {
  serverPort = 0;
  /** Called when a connection cannot be had at once. */
  onDelay = () => {};
  /** @type {Server | undefined} */
  #server;
  /** @type {Socket[]} */
  #waiting = [];

  /**
   * @param {Application} app
   * @param {Options} options
   */
  constructor(app, options) {
    this.app = app;
    this.options = options;
    this.connectionsLeft = options.connections ?? Infinity;
    app.onClose(() => this.close());
  }

  close() {
    this.#server?.close();
    for (const socket of this.#waiting.splice(0)) socket.destroy();
  }

  /** @returns {Waiting<Socket | undefined>} Undefined once the policy allows no more, or the application stops. */
  *connection() {
    if (this.connectionsLeft === 0) return undefined;
    const socket = yield* (this.options.server ? this.#accept() : this.#dial());
    if (--this.connectionsLeft === 0) this.close();
    return socket?.setKeepAlive(true, 1000 * (this.options.keepAlive?.time ?? 0));
  }

  /** @returns {Waiting<Socket | undefined>} */
  *#accept() {
    this.#server ??= yield* this.#listen();
    while (this.#waiting.length === 0) {
      this.onDelay();
      yield once(this.#server, "connection");
    }
    return this.#waiting.shift();
  }

  /** @returns {Waiting<Server>} */
  *#listen() {
    const { app, options } = this;
    const port = portNumber(options.port ?? 0, "tcp");
    const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (socket) => this.#waiting.push(keepingErrors(socket)));
    server.maxConnections = BACKLOG;
    server.listen(port, localAddress(options));
    try {
      yield once(server, "listening");
    } catch (cause) {
      throw refusal(`listen on TCP port ${port}`, cause);
    }
    const bound = /** @type {AddressInfo} */ (server.address());
    this.serverPort = bound.port;
    if (options.name !== undefined) publish(app, "tcp", options.name, bound);
    return server;
  }

  /** @returns {Waiting<Socket | undefined>} */
  *#dial() {
    const { app } = this;
    for (let attempts = 0; !app.stopping; attempts++) {
      if (!find(app, "tcp", this.options)) this.onDelay();
      const place = yield* locate(app, "tcp", this.options);
      if (!place) break;
      const socket = keepingErrors(connect({ host: place.host, port: place.port, allowHalfOpen: true }));
      try {
        yield once(socket, "connect");
        return socket;
      } catch (cause) {
        // Where a host has several addresses, each has its own error.
        const error = refusal(`connect to ${place.host}:${place.port}`, /** @type {any} */ (cause).errors?.[0] ?? cause);
        if (/** @type {any} */ (cause).code === "ENOTFOUND") throw error;
        if (attempts === 0) app.host.log(`warning: ${error.message}; trying again every second`);
      }
      this.onDelay();
      yield* app.sleep(RETRY_PERIOD);
    }
    return undefined;
  }

  /**
   * A lost connection is a failure if no other may follow, unless the application is being shut down.
   * @param {string} peer
   * @param {unknown} cause
   */
  lose(peer, cause) {
    const error = refusal(`keep the connection to ${peer}`, cause);
    if (this.connectionsLeft === 0 && !this.app.stopping) throw uncatchable(error);
    this.app.host.log(`warning: ${error.message}${this.app.stopping ? "" : "; waiting for another"}`);
  }
}

/**
 * An error is then found in `errored`, or by whoever next waits on the socket.
 * @param {Socket} socket
 */
function keepingErrors(socket) {
  return socket.on("error", () => {});
}

/** @param {Socket} socket */
function peerOf(socket) {
  return `${plain(socket.remoteAddress ?? "a client")}:${socket.remotePort ?? 0}`;
}

/** The bytes of a TCPSource. They are taken only as they are used, which holds the sender back. */
export class TcpInput {
  name = "";
  broken = false;
  remoteIP = "";
  remotePort = 0;
  localPort = 0;
  /** @type {Socket | undefined} */
  #socket;
  /** @type {AsyncIterator<Buffer> | undefined} */
  #chunks;

  /**
   * @param {Application} app
   * @param {Options} options
   */
  constructor(app, options) {
    this.app = app;
    this.endpoint = new Endpoint(app, options);
    // A shutdown breaks the connection, so that a source that waits for bytes gets to mark its end.
    app.onStop(() => this.close());
    app.onClose(() => this.close());
  }

  get serverPort() {
    return this.endpoint.serverPort;
  }

  /** @returns {Waiting<boolean>} */
  *connect() {
    const socket = (this.#socket = yield* this.endpoint.connection());
    if (!socket) return false;
    this.#chunks = socket[Symbol.asyncIterator]();
    this.name = peerOf(socket);
    this.broken = false;
    this.remoteIP = plain(socket.remoteAddress ?? "");
    this.remotePort = socket.remotePort ?? 0;
    this.localPort = socket.localPort ?? 0;
    return true;
  }

  /** @returns {Waiting<Uint8Array | undefined>} */
  *next() {
    try {
      return this.#chunks && (yield* this.app.complete(this.#chunks.next())).value;
    } catch (cause) {
      this.broken = true;
      if (!this.app.stopping) this.endpoint.lose(this.name, cause);
      return undefined;
    }
  }

  close() {
    this.#socket?.destroy();
  }
}

/** The bytes of a TCPSink. Connections change only while the application pauses, and so between records. */
export class TcpOutput extends Output {
  /** @type {Socket | undefined} */
  #socket;
  #peer = "";
  /** The first attempt to connect is under way, so it is too early to drop anything. */
  #starting = true;
  #ended = false;
  #warned = false;
  /** @type {(() => void)[]} */
  #waiters = [];
  #leaving = Promise.resolve();
  #patience = new AbortController();

  /**
   * @param {Application} app
   * @param {Options & { filter?: (sink: ByteSink) => ByteSink, waits?: boolean, watches?: boolean }} options
   *   One that waits holds its sender while there is no connection. One that watches takes the end of the peer's bytes as the end.
   */
  constructor(app, options) {
    super(NOWHERE);
    this.app = app;
    this.options = options;
    this.endpoint = new Endpoint(app, options);
    this.endpoint.onDelay = () => this.#change();
    app.keepFlushed(this);
    app.onClose(async () => {
      const timer = setTimeout(() => this.#patience.abort(), LINGER);
      this.endpoint.connectionsLeft = 0;
      await this.#hangUp().finally(() => clearTimeout(timer));
    });
  }

  get connected() {
    return this.#socket !== undefined;
  }

  get ready() {
    return this.#socket !== undefined && this.#socket.writable && !this.#socket.writableNeedDrain;
  }

  #change() {
    this.#starting = false;
    for (const wake of this.#waiters.splice(0)) wake();
  }

  #nextChange() {
    return new Promise((wake) => this.#waiters.push(() => wake(undefined)));
  }

  /** @returns {Waiting<boolean>} False if the record is to be dropped. */
  *waitUntilReady() {
    while (!this.ready) {
      if (this.app.stopping) return this.#socket !== undefined;
      if (!this.#socket && !this.#starting && !this.options.waits) {
        if (!this.#warned) this.app.host.log("warning: a TCPSink has no connection, and drops tuples until it has; `retryFailedSends: true` would wait");
        this.#warned = true;
        return false;
      }
      yield this.#nextChange();
    }
    return true;
  }

  /** @param {Socket} socket */
  #attach(socket) {
    /** @type {DrainingSink} */
    const sink = {
      write: (bytes, length) => void socket.write(Buffer.from(bytes.subarray(0, length))),
      drain: () => (socket.writable && socket.writableLength > 0 ? new Promise((written) => socket.write("", written)) : undefined),
      close: () => void socket.end(),
    };
    this.sink = this.options.filter?.(sink) ?? sink;
    this.#socket = socket;
    this.#peer = peerOf(socket);
    this.#warned = false;
    socket.setNoDelay().resume();
    socket.on("drain", () => this.#change()).on("close", () => this.#change());
    if (this.options.watches) socket.on("end", () => this.#socket === socket && socket.destroy());
    this.#change();
  }

  #detach() {
    const cause = this.#socket?.errored ?? new Error("the peer has closed it");
    [this.#socket, this.sink, this.length] = [undefined, NOWHERE, 0];
    this.endpoint.lose(this.#peer, cause);
    this.#change();
  }

  /** @returns {Waiting} The task that keeps the sink connected. */
  *stayConnected() {
    for (let socket; !this.#ended && (socket = yield* this.endpoint.connection()); ) {
      if (this.#ended) return void socket.destroy();
      this.#attach(socket);
      while (!socket.destroyed) yield this.#nextChange();
      if (this.#socket === socket) this.#detach();
    }
  }

  /**
   * Connects to the place that a tuple names, for closeMode: dynamic.
   * @param {string} address
   * @param {number | string} port
   * @returns {Waiting<boolean>}
   */
  *redirect(address, port) {
    const { endpoint } = this;
    if (this.#socket && !this.#isAt(address, port)) yield this.#hangUp();
    while (!this.ready && !this.app.stopping) {
      if (this.#socket?.destroyed) this.#detach();
      if (this.#socket) {
        yield this.#nextChange();
        continue;
      }
      if (!this.#isAt(address, port)) endpoint.connectionsLeft = this.options.connections ?? Infinity;
      endpoint.options = { ...this.options, address, port };
      const socket = yield* endpoint.connection();
      if (socket) this.#attach(socket);
    }
    return this.#socket !== undefined;
  }

  /**
   * @param {string} address
   * @param {number | string} port
   */
  #isAt(address, port) {
    return this.endpoint.options.address === address && this.endpoint.options.port === port;
  }

  /** @returns {Waiting} Sends the rest, and closes the connection. */
  *end() {
    this.#ended = true;
    this.endpoint.connectionsLeft = 0;
    this.endpoint.close();
    yield this.#hangUp();
  }

  #hangUp() {
    const socket = this.#socket;
    if (socket) {
      this.close();
      [this.#socket, this.sink] = [undefined, NOWHERE];
      this.#leaving = this.#letDrain(socket);
    }
    return this.#leaving;
  }

  /** @param {Socket} socket */
  async #letDrain(socket) {
    const { signal } = this.#patience;
    try {
      await finished(socket, { readable: false, signal });
    } catch (cause) {
      if (signal.aborted) throw new SplError(`${this.#peer} did not take the last bytes within ${LINGER / 1000} seconds of the shutdown, so they are lost`);
      this.endpoint.lose(this.#peer, cause);
    } finally {
      socket.destroy();
    }
  }

  /** A checkpoint waits until the system has taken what was written before it. */
  drain() {
    return !this.#socket?.writableLength;
  }

  save() {}

  restore() {}
}
