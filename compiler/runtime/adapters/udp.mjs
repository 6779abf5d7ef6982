// The sockets of UDPSource and UDPSink. A datagram is one record.
import { Buffer } from "node:buffer";
import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { isIPv6 } from "node:net";
import { localAddress, locate, plain, portNumber, publish } from "./addresses.mjs";
import { BlobOutput } from "../formats/blobWriting.mjs";
import { SplError } from "../app/errors.mjs";
import { refusal } from "../builtins/paths.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { RemoteInfo, Socket } from "node:dgram" */
/** @import { Addressing, Place } from "./addresses.mjs" */
/** @import { Application } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */

/** How many bytes of datagrams may wait to be read, each counting for at least 1 KiB. UDP cannot hold a sender back. */
const QUEUE_BYTES = 1 << 24;
/** How many datagrams are sent before the sink waits for them to leave. */
const BURST = 16;
const LONGEST_DATAGRAM = 65507;
const MULTICAST = /^(?:2(?:2[4-9]|3\d)\.|ff..:)/i;

/**
 * @param {string} host
 * @returns {Waiting<string>} Its address. IPv4 is preferred, as that is what a source listens on.
 */
function* resolve(host) {
  try {
    /** @type {{ address: string, family: number }[]} */
    const found = yield lookup(host, { all: true });
    return (found.find(({ family }) => family === 4) ?? found[0]).address;
  } catch (cause) {
    throw refusal(`find the host ${host}`, cause);
  }
}

/** @param {Buffer} datagram */
function weightOf(datagram) {
  return Math.max(datagram.length, 1024);
}

export class UdpInput {
  name = "";
  remoteIP = "";
  remotePort = 0;
  serverPort = 0;
  /** @type {Socket | undefined} */
  #socket;
  /** @type {[Buffer, RemoteInfo][]} */
  #queue = [];
  #queued = 0;
  #warned = false;
  /** @type {Buffer | undefined} */
  #datagram;

  /**
   * @param {Application} app
   * @param {Addressing & { bufferSize?: number }} options The address is a group to join, or the only sender to heed.
   */
  constructor(app, options) {
    this.app = app;
    this.options = options;
    app.onClose(() => this.#socket?.close());
  }

  /** @returns {Waiting<Socket>} */
  *#bind() {
    const { options } = this;
    const address = options.address === undefined ? undefined : yield* resolve(decode(options.address));
    const group = address !== undefined && MULTICAST.test(address);
    const [local, port] = [localAddress(options), portNumber(options.port ?? 0, "udp")];
    const socket = createSocket({ type: isIPv6(address ?? local ?? "") ? "udp6" : "udp4", reuseAddr: group, recvBufferSize: options.bufferSize });
    socket.on("message", (datagram, from) => {
      if (datagram.length > 0 && (group || address === undefined || plain(from.address) === address)) this.#enqueue(datagram, from);
    });
    try {
      yield once(socket.bind(port, group ? undefined : local), "listening");
      if (group) socket.addMembership(address, local);
    } catch (cause) {
      throw refusal(`listen on UDP port ${port}`, cause);
    }
    this.serverPort = socket.address().port;
    if (options.name !== undefined) publish(this.app, "udp", options.name, socket.address());
    return socket;
  }

  /**
   * @param {Buffer} datagram
   * @param {RemoteInfo} from
   */
  #enqueue(datagram, from) {
    if (this.#queued < QUEUE_BYTES) {
      this.#queue.push([datagram, from]);
      this.#queued += weightOf(datagram);
    } else if (!this.#warned) {
      this.#warned = true;
      this.app.host.log(`warning: datagrams reach UDP port ${this.serverPort} faster than they are used, and some are dropped`);
    }
  }

  /** @returns {Waiting} Makes the next datagram the source's bytes. */
  *receive() {
    this.#socket ??= yield* this.#bind();
    while (this.#queue.length === 0) yield once(this.#socket, "message");
    const [[datagram, from]] = this.#queue.splice(0, 1);
    this.#queued -= weightOf(datagram);
    this.#datagram = datagram;
    this.remoteIP = plain(from.address);
    this.remotePort = from.port;
    this.name = `a datagram from ${this.remoteIP}:${from.port}`;
  }

  /** @returns {Waiting<Uint8Array | undefined>} */
  // oxlint-disable-next-line require-yield -- Other sources of chunks wait here.
  *next() {
    const datagram = this.#datagram;
    this.#datagram = undefined;
    return datagram;
  }
}

export class UdpOutput extends BlobOutput {
  /** @type {{ socket: Socket, place: Place } | undefined} */
  #link;
  #sent = 0;
  /** @type {Promise<void>} */
  #lastSend = Promise.resolve();
  /** @type {unknown} */
  #error;

  /**
   * @param {Application} app
   * @param {Addressing & { filter?: (sink: ByteSink) => ByteSink, bufferSize?: number, timeToLive?: number }} options
   */
  constructor(app, options) {
    super(options.filter);
    this.app = app;
    this.options = options;
    app.onClose(async () => {
      await this.#lastSend;
      this.#link?.socket.close();
      this.#requireSent();
    });
  }

  /** @returns {Waiting} */
  *#open() {
    const { bufferSize, timeToLive } = this.options;
    const found = yield* locate(this.app, "udp", this.options);
    if (!found) return;
    const host = yield* resolve(found.host);
    const socket = createSocket({ type: isIPv6(host) ? "udp6" : "udp4", sendBufferSize: bufferSize });
    yield once(socket.bind(0, /^(?:127\.|::1$)/.test(host) ? host : undefined), "listening");
    if (timeToLive !== undefined) socket.setMulticastTTL(timeToLive);
    this.#link = { socket, place: { host, port: found.port } };
  }

  #requireSent() {
    const cause = this.#error;
    this.#error = undefined;
    if (cause) throw refusal(`send to ${this.#link?.place.host}:${this.#link?.place.port}`, cause);
  }

  /** @returns {Waiting} Sends what has been written as one datagram. */
  *send() {
    const datagram = Buffer.from(this.takeAll(), "latin1");
    if (datagram.length > LONGEST_DATAGRAM) throw new SplError(`a record of ${datagram.length} bytes does not fit in a datagram, which holds ${LONGEST_DATAGRAM}`);
    if (!this.#link) yield* this.#open();
    if (!this.#link) return;
    const { socket, place } = this.#link;
    this.#lastSend = new Promise((sent) => {
      socket.send(datagram, place.port, place.host, (error) => {
        this.#error ??= error;
        sent();
      });
    });
    // A turn of the host lets a source in this application take the burst before its buffer overflows.
    if (++this.#sent % BURST === 0) yield* this.app.complete(this.#lastSend.then(() => this.app.host.clock.turn()));
    this.#requireSent();
  }
}
