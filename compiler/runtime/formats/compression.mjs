// gzip and zlib through Node, and bzip2 through the program of that name.
import { Buffer } from "node:buffer";
import { spawn, spawnSync } from "node:child_process";
import { constants, crc32, createGunzip, createInflate, deflateRawSync } from "node:zlib";
import { SplError } from "../app/errors.mjs";
import { refusal } from "../builtins/paths.mjs";
import { latin1 } from "./records.mjs";

/** @import { Readable, Writable } from "node:stream" */
/** @import { Chunks } from "./records.mjs" */
/** @import { DrainingSink } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @typedef {"gzip" | "zlib" | "bzip2"} Algorithm */
/** @typedef {{ sum: number, size: number, dictionary?: Uint8Array }} Progress What a deflater knows of the pieces so far. */
/** @typedef {(piece: Buffer, last: boolean, progress: Progress) => Buffer} Packer */

/** How many bytes are compressed at a time. */
const PIECE = { gzip: 1 << 17, zlib: 1 << 17, bzip2: 900_000 };
const DEFLATE_HISTORY = 1 << 15;
const HEADERS = { gzip: "1f8b08000000000000ff", zlib: "789c" };
/** The size of the blobs that Decompress emits. */
const BLOCK = 1 << 16;

/**
 * @param {Uint8Array} bytes
 * @param {number} sum
 */
function adler32(bytes, sum) {
  let [low, high] = [sum & 0xffff, sum >>> 16];
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 0x10000 + low;
}

/**
 * Node's streams cannot be written without waiting, so pieces are deflated one by one, each
 * knowing the end of the last, and framed here.
 * @param {"gzip" | "zlib"} algorithm
 * @returns {Packer}
 */
function deflater(algorithm) {
  const gzip = algorithm === "gzip";
  return (piece, last, progress) => {
    const { dictionary } = progress;
    const header = Buffer.from(dictionary ? "" : HEADERS[algorithm], "hex");
    const body = deflateRawSync(piece, { dictionary, finishFlush: last ? constants.Z_FINISH : constants.Z_SYNC_FLUSH });
    progress.dictionary = new Uint8Array(piece.subarray(-DEFLATE_HISTORY));
    if (piece.length > 0) progress.sum = gzip ? crc32(piece, progress.sum) : adler32(piece, progress.sum);
    progress.size = (progress.size + piece.length) >>> 0;
    const { sum, size } = progress;
    const trailer = Buffer.alloc(gzip ? 8 : 4);
    if (gzip) trailer.writeUInt32LE(size, trailer.writeUInt32LE(sum));
    else trailer.writeUInt32BE(sum);
    return Buffer.concat(last ? [header, body, trailer] : [header, body]);
  };
}

/**
 * A bzip2 file may be several streams in a row.
 * @type {Packer}
 */
function bzip2(piece) {
  const { error, status, stdout, stderr } = spawnSync("bzip2", { input: piece, maxBuffer: Infinity });
  if (error || status !== 0) throw refusal("run the program bzip2", error ?? new Error(String(stderr).trim()));
  return stdout;
}

/**
 * @param {DrainingSink} sink
 * @param {Algorithm} algorithm
 * @returns {DrainingSink}
 */
export function compressing(sink, algorithm) {
  const pack = algorithm === "bzip2" ? bzip2 : deflater(algorithm);
  /** @type {Buffer[]} */
  let held = [];
  let size = 0;
  /** @type {Progress} */
  let progress = { sum: algorithm === "zlib" ? 1 : 0, size: 0 };
  /** @param {number} count */
  function emit(count, last = false) {
    const bytes = Buffer.concat(held);
    [held, size] = [[bytes.subarray(count)], size - count];
    const packed = pack(bytes.subarray(0, count), last, progress);
    sink.write(packed, packed.length);
  }
  return {
    write(bytes, length) {
      held.push(Buffer.from(bytes.subarray(0, length)));
      for (size += length; size > PIECE[algorithm]; ) emit(PIECE[algorithm]);
    },
    drain() {
      if (size > 0) emit(size);
      return sink.drain?.();
    },
    save: () => ({ progress, held: latin1(Buffer.concat(held)) }),
    restore(saved) {
      [progress, held, size] = [saved.progress, [Buffer.from(saved.held, "latin1")], saved.held.length];
    },
    close() {
      try {
        emit(size, true);
      } finally {
        sink.close();
      }
    },
  };
}

/** Decompresses one stream. Output is made only as it is read, so memory stays bounded. */
class Decompressor {
  /** @type {Writable} */
  #input;
  /** @type {Readable} */
  #output;
  #busy = false;
  #done = false;
  #given = 0;
  /** @type {SplError | undefined} */
  #error;
  #wake = () => {};

  /**
   * @param {Algorithm} algorithm
   * @param {string} name
   */
  constructor(algorithm, name) {
    const finish = (problem = "") => {
      if (problem) this.#error ??= new SplError(`${name}: cannot decompress as ${algorithm}: ${problem}`);
      this.#done = true;
      this.#wake();
    };
    if (algorithm === "bzip2") {
      const child = spawn("bzip2", ["-d"], { stdio: ["pipe", "pipe", "ignore"] });
      child.on("error", (error) => finish(refusal("run the program bzip2", error).message));
      child.on("close", (status) => finish(status === 0 ? "" : "the data is damaged, cut short, or of another kind"));
      // The exit status tells why the pipe broke.
      this.#input = child.stdin.on("error", () => {});
      this.#output = child.stdout;
    } else {
      const stream = (algorithm === "gzip" ? createGunzip : createInflate)({ chunkSize: BLOCK });
      stream.on("error", (error) => finish(error.message));
      stream.on("end", () => finish(algorithm === "zlib" && stream.bytesWritten < this.#given ? "more data follows the end of the stream" : ""));
      this.#input = this.#output = stream;
    }
    this.#output.on("readable", () => this.#wake());
  }

  /** @param {Uint8Array | undefined} chunk Undefined ends the stream. */
  write(chunk) {
    this.#busy = true;
    if (chunk === undefined) {
      // No bytes at all are an empty stream.
      this.#busy = this.#given > 0;
      this.#input.end();
      return;
    }
    this.#given += chunk.length;
    this.#input.write(Buffer.from(chunk), () => {
      this.#busy = false;
      this.#wake();
    });
  }

  /** @returns {Waiting<Buffer | undefined>} Undefined once all that was written has been used. */
  *read() {
    for (;;) {
      const chunk = this.#output.read();
      if (chunk) return chunk;
      if (this.#error) throw this.#error;
      if (!this.#busy || this.#done) return undefined;
      yield new Promise((wake) => (this.#wake = () => wake(undefined)));
    }
  }
}

/**
 * @param {Chunks} source
 * @param {Algorithm} algorithm
 * @returns {Chunks}
 */
export function decompressed(source, algorithm) {
  const decompressor = new Decompressor(algorithm, source.name);
  let ended = false;
  return {
    name: source.name,
    get broken() {
      return source.broken;
    },
    *next() {
      for (;;) {
        const chunk = yield* decompressor.read();
        if (chunk || ended) return chunk;
        const packed = yield* source.next(BLOCK);
        ended = packed === undefined;
        decompressor.write(packed);
        if (ended && source.broken) return undefined;
      }
    },
  };
}

/** What Decompress keeps between blobs. */
export class BlobDecompressor {
  /** @type {Decompressor | undefined} */
  #stream;
  #held = "";
  #ending = false;

  /**
   * @param {Algorithm} algorithm
   * @param {string} name
   */
  constructor(algorithm, name) {
    this.algorithm = algorithm;
    this.name = name;
  }

  get isOpen() {
    return this.#stream !== undefined;
  }

  /** @param {string} blob */
  write(blob) {
    this.#stream ??= new Decompressor(this.algorithm, this.name);
    this.#stream.write(Buffer.from(blob, "latin1"));
  }

  end() {
    this.#stream?.write(undefined);
    this.#ending = true;
  }

  /** @returns {Waiting<string>} A whole block, or the rest of a stream that has ended, or else nothing. */
  *block() {
    while (this.#held.length < BLOCK) {
      const chunk = this.#stream && (yield* this.#stream.read());
      if (chunk) this.#held += latin1(chunk);
      else if (this.#ending) break;
      else return "";
    }
    const block = this.#held.slice(0, BLOCK);
    this.#held = this.#held.slice(BLOCK);
    if (block === "") [this.#stream, this.#ending] = [undefined, false];
    return block;
  }

  /**
   * Decompresses a blob that is a stream of its own.
   * @param {string} blob
   * @returns {Waiting<string>}
   */
  *whole(blob) {
    let result = "";
    this.write(blob);
    for (let block; (block = yield* this.block()); ) result += block;
    this.end();
    for (let block; (block = yield* this.block()); ) result += block;
    return result;
  }
}
