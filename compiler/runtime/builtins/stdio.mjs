// An open file, as C's FILE: buffered both ways, with one position and a flag for the end.
import { closeSync, constants, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { native } from "./paths.mjs";
import { Scanner } from "../values/scanning.mjs";

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = constants;
/** @type {Record<string, number>} */
const MODES = { r: 0, w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND };
/** glibc's size, so that others see what is written as soon as they would. */
const WRITE_BUFFER = 4096;
const READ_BUFFER = 1 << 16;

/**
 * Fails as node:fs would.
 * @param {string} code Such as EINVAL.
 * @returns {never}
 */
export function refuse(code) {
  throw Object.assign(new Error(code), { code });
}

/** As a Scanner, it holds what has been read ahead. */
export class Stream extends Scanner {
  atEnd = false;
  #unwritten = "";
  /** The place in the file after what has been read ahead, or before what is unwritten. */
  #offset = 0;

  /**
   * @param {string} path
   * @param {string} mode As fopen takes it.
   */
  constructor(path, mode) {
    super();
    const creation = MODES[mode[0]] ?? refuse("EINVAL");
    this.readable = mode[0] === "r" || mode.includes("+");
    this.writable = mode[0] !== "r" || mode.includes("+");
    this.appends = mode[0] === "a";
    const access = this.readable && this.writable ? O_RDWR : this.readable ? O_RDONLY : O_WRONLY;
    this.fd = openSync(native(path), creation | access | (mode.includes("x") ? O_EXCL : 0));
    const status = fstatSync(this.fd);
    this.seekable = status.isFile() || status.isBlockDevice();
    if (!this.readable && this.appends) this.#offset = status.size;
  }

  /** Reads further ahead, or notes the end and returns false. A failure to read counts as the end, as it does for getc. */
  fill() {
    this.flush();
    const kept = this.end - this.pos;
    const bytes = Buffer.allocUnsafe(Math.max(READ_BUFFER, 2 * kept) + 1);
    bytes.set(this.bytes.subarray(this.pos, this.end));
    let count = 0;
    try {
      count = readSync(this.fd, bytes, kept, bytes.length - 1 - kept, this.seekable ? this.#offset : null);
    } catch (error) {
      if (!["EBADF", "EISDIR"].includes(String(/** @type {NodeJS.ErrnoException} */ (error).code))) throw error;
    }
    this.#offset += count;
    this.#hold(bytes, kept + count);
    this.atEnd = count === 0;
    return count > 0;
  }

  /**
   * @param {Buffer<ArrayBuffer>} bytes
   * @param {number} length
   */
  #hold(bytes, length) {
    bytes[length] = 0;
    this.bytes = bytes;
    this.text = bytes.toString("latin1", 0, length);
    this.pos = 0;
    this.end = length;
  }

  /**
   * Takes what comes before the first match, or before the end.
   * @param {RegExp} pattern Global, and matching one byte.
   */
  takeUntil(pattern) {
    do {
      pattern.lastIndex = this.pos;
      if (pattern.test(this.text)) return this.take(pattern.lastIndex - 1 - this.pos);
    } while (this.fill());
    return this.take(this.end - this.pos);
  }

  /** @param {number} count It takes fewer at the end. */
  take(count) {
    while (this.end - this.pos < count && this.fill());
    const start = this.pos;
    this.pos = Math.min(start + count, this.end);
    return this.text.slice(start, this.pos);
  }

  /** @param {string} bytes */
  write(bytes) {
    if (!this.writable) refuse("EBADF");
    if (this.end > 0 && this.seekable) this.seek(this.tell());
    this.#unwritten += bytes;
    if (this.#unwritten.length >= WRITE_BUFFER) this.flush();
  }

  flush() {
    if (this.#unwritten === "") return;
    const bytes = Buffer.from(this.#unwritten, "latin1");
    this.#unwritten = "";
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.fd, bytes, done, bytes.length - done, this.seekable && !this.appends ? this.#offset + done : null);
    }
    this.#offset = this.appends ? this.size() : this.#offset + bytes.length;
  }

  size() {
    this.flush();
    return fstatSync(this.fd).size;
  }

  tell() {
    if (!this.seekable) refuse("ESPIPE");
    if (this.appends) this.flush();
    return this.#offset - (this.end - this.pos) + this.#unwritten.length;
  }

  /** @param {number} offset */
  seek(offset) {
    if (!this.seekable) refuse("ESPIPE");
    if (!(offset >= 0 && offset <= Number.MAX_SAFE_INTEGER)) refuse("EINVAL");
    this.flush();
    this.#hold(Buffer.alloc(1), 0);
    this.#offset = offset;
    this.atEnd = false;
  }

  close() {
    try {
      this.flush();
    } finally {
      closeSync(this.fd);
    }
  }
}
