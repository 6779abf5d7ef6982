// The files in which an application's checkpoint is kept. docs/recovery.md describes their format.
import { createHash } from "node:crypto";
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { FolderLock } from "./checkpointLock.mjs";
import { SplError, uncatchable } from "../app/errors.mjs";
import { refusal } from "../builtins/paths.mjs";

/** @import { Row } from "./packing.mjs" */
/** @import { Clock } from "../app/scheduler.mjs" */
/**
 * @typedef {object} Header
 * @property {string} fingerprint Of the application's code.
 * @property {string} values A digest of its submission-time values.
 * @property {number} sequence Number 0 holds no state, and marks the start of a run.
 */
/** @typedef {[key: string, rows: Row[]]} Entry */

const SIGNATURE = "spl2js checkpoint ";
const VERSION = "1";
const DIGEST_LINE = 65;
const BATCH = 1 << 20;
const LF = 10;

/**
 * Makes a file, or the names in a folder, outlast a loss of power.
 * @param {string | Buffer} path
 */
export function persist(path) {
  // Windows syncs only what is open for writing, which a folder cannot be. It journals the names by itself.
  const isWindows = process.platform === "win32";
  if (isWindows && statSync(path).isDirectory()) return;
  const fd = openSync(path, isWindows ? "r+" : "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/**
 * The lines that have their line end.
 * @param {Buffer} bytes
 */
function* linesOf(bytes) {
  for (let start = 0, end; (end = bytes.indexOf(LF, start)) >= 0; start = end + 1) yield bytes.subarray(start, end);
}

/** @param {string | Buffer} text */
function checksum(text) {
  return crc32(text).toString(16).padStart(8, "0");
}

export class CheckpointFolder {
  sequence = 0;
  #lock;
  /** @type {number | undefined} */
  #journal;
  #unwritten = "";

  /**
   * @param {string} path
   * @param {Clock} clock
   */
  constructor(path, clock) {
    this.path = path;
    this.file = join(path, "checkpoint");
    this.#lock = this.attempt(() => {
      // State holds the application's data, which is not for other users to read.
      if (mkdirSync(path, { recursive: true, mode: 0o700 })) persist(dirname(path));
      return new FolderLock(path, clock);
    });
  }

  /**
   * @template T
   * @param {() => T} action
   */
  attempt(action) {
    try {
      return action();
    } catch (cause) {
      const isOfSystem = cause instanceof Error && "errno" in cause;
      throw uncatchable(isOfSystem ? refusal(`keep a checkpoint in ${this.path}`, cause) : /** @type {Error} */ (cause));
    }
  }

  /** @param {string} reason */
  refusal(reason) {
    return new SplError(`cannot resume from ${this.file}: ${reason}. It is left as it is; to start from the beginning, delete ${this.path}`);
  }

  /**
   * The path of a file that goes with the current checkpoint, and is deleted with it.
   * @param {string} name
   */
  companion(name) {
    return join(this.path, `${this.sequence}.${name}`);
  }

  /** @returns {{ header: Header, rows: Row[] } | undefined} */
  read() {
    if (!existsSync(this.file)) return undefined;
    const bytes = this.attempt(() => readFileSync(this.file));
    const body = bytes.subarray(0, -DIGEST_LINE);
    const version = new RegExp(`^${SIGNATURE}(\\d+)\n`).exec(bytes.toString("latin1", 0, 40))?.[1];
    if (version !== undefined && version !== VERSION) throw this.refusal(`it is in format ${version}, and this application reads format ${VERSION}`);
    if (`${createHash("sha256").update(body).digest("hex")}\n` !== bytes.toString("latin1", body.length)) throw this.refusal("it is damaged or cut short");
    const [header, ...rows] = Array.from(linesOf(body.subarray(body.indexOf(LF) + 1)), (line) => JSON.parse(line.toString()));
    this.sequence = header.sequence;
    return { header, rows };
  }

  /**
   * Replaces the checkpoint in one step, and with it the journal.
   * @param {Header} header
   * @param {Iterable<Row>} rows
   */
  write(header, rows) {
    this.attempt(() => {
      this.#lock.require();
      const draft = `${this.file}.new`;
      const fd = openSync(draft, "w");
      try {
        const digest = createHash("sha256");
        let text = `${SIGNATURE}${VERSION}\n${JSON.stringify(header)}\n`;
        for (const row of rows) {
          if ((text += `${JSON.stringify(row)}\n`).length < BATCH) continue;
          digest.update(text);
          writeFileSync(fd, text);
          text = "";
        }
        writeFileSync(fd, `${text}${digest.update(text).digest("hex")}\n`);
        fsyncSync(fd);
      } finally {
        closeSync(fd);
      }
      renameSync(draft, this.file);
      persist(this.path);
      this.sequence = header.sequence;
      this.#sweep();
    });
  }

  #sweep() {
    this.#closeJournal();
    this.#unwritten = "";
    for (const name of readdirSync(this.path)) if (/^\d+\.|^checkpoint\.new$/.test(name)) rmSync(join(this.path, name));
  }

  #closeJournal() {
    if (this.#journal !== undefined) closeSync(this.#journal);
    this.#journal = undefined;
  }

  /**
   * What has been noted since the checkpoint. A crash may have cut the last line short, and then nothing has relied on it.
   * @returns {Entry[]}
   */
  readJournal() {
    const path = this.companion("journal");
    if (!existsSync(path)) return [];
    return this.attempt(() => {
      const bytes = readFileSync(path);
      const entries = Array.from(linesOf(bytes), (line) => {
        const text = line.subarray(9);
        if (line.toString("latin1", 0, 8) !== checksum(text)) throw this.refusal(`its journal ${path} is damaged`);
        return JSON.parse(text.toString());
      });
      if (bytes.at(-1) !== LF) truncateSync(path, bytes.lastIndexOf(LF) + 1);
      return entries;
    });
  }

  /** @param {Entry} entry It is on disk after the next flush. */
  note(entry) {
    const text = JSON.stringify(entry);
    this.#unwritten += `${checksum(text)} ${text}\n`;
  }

  flush() {
    const text = this.#unwritten;
    if (text === "") return;
    this.#unwritten = "";
    this.attempt(() => {
      if (this.#journal === undefined) {
        this.#journal = openSync(this.companion("journal"), "a");
        persist(this.path);
      }
      writeFileSync(this.#journal, text);
      fsyncSync(this.#journal);
    });
  }

  /** Leaves nothing to resume from. */
  clear() {
    this.attempt(() => {
      this.#lock.require();
      rmSync(this.file, { force: true });
      persist(this.path);
      this.#sweep();
    });
  }

  release() {
    this.attempt(() => {
      this.#closeJournal();
      this.#lock.release();
      if (existsSync(this.path) && readdirSync(this.path).length === 0) rmdirSync(this.path);
    });
  }
}
