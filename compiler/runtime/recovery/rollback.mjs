// Puts an application's files back as they were at its checkpoint. Whatever is done to a file is first
// noted in the journal, or, if it could not be undone, put off until the next checkpoint.
import { copyFileSync, existsSync, fstatSync, fsyncSync, renameSync, rmSync, statSync, truncateSync } from "node:fs";
import { basename, dirname } from "node:path";
import { persist } from "./checkpointFolder.mjs";
import { dispose } from "../adapters/fileReading.mjs";
import { absolute, attempt, move, native, within } from "../builtins/paths.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { CheckpointFolder } from "./checkpointFolder.mjs" */
/** @import { Host } from "../app/running.mjs" */
/** @import { ByteSink } from "../formats/writing.mjs" */
/** @typedef {[path: string, length: number]} Extent A length of -1 stands for no file. */
/** @typedef {{ path: string, moveTo?: string, changed?: bigint }} Disposal */
/** @typedef {{ extents: Extent[], disposals: Disposal[] }} Saved */

/** @param {string} path */
function statusOf(path) {
  return existsSync(native(path)) ? statSync(native(path), { bigint: true }) : undefined;
}

export class Rollback {
  /** @type {Map<number, string>} The regular files that are open, by descriptor. */
  #open = new Map();
  /** @type {Extent[]} Those that were open at the checkpoint. */
  #extents = [];
  /** @type {Set<string>} The files that are in the journal. */
  #noted = new Set();
  /** @type {Set<string>} The files that have been closed since the checkpoint, and the folders whose names have changed. */
  #unsynced = new Set();
  /** @type {Disposal[]} */
  #disposals = [];

  /**
   * Watches the files that the host opens for writing from now on.
   * @param {Host} host
   * @param {CheckpointFolder} folder
   * @param {(extent: Extent) => void} note Writes to the journal, at once.
   */
  constructor(host, folder, note) {
    this.host = host;
    this.folder = folder;
    this.note = (/** @type {Extent} */ extent) => {
      if (!this.#noted.has(extent[0])) note(extent);
      this.#noted.add(extent[0]);
    };
    const { openOutput } = host;
    host.openOutput = (name, append) => {
      const path = absolute(host, name);
      const status = statusOf(path);
      // The standard streams may lead to regular files, which are not the application's to cut.
      if (/^\/dev\/(?:std|fd\/)/.test(path) || (status && !status.isFile())) return openOutput(name, append);
      if (!append) this.#preserve(path);
      this.note([path, !status ? -1 : append ? Number(status.size) : 0]);
      return this.#watch(openOutput(name, append), path);
    };
  }

  /**
   * @param {ByteSink} sink
   * @param {string} path
   * @returns {ByteSink}
   */
  #watch(sink, path) {
    const fd = /** @type {number} */ (sink.fd);
    this.#open.set(fd, path);
    this.#unsynced.add(dirname(path));
    const close = () => {
      this.#open.delete(fd);
      this.#unsynced.add(path);
      sink.close();
    };
    return { ...sink, close };
  }

  /**
   * Copies a file that the checkpoint needs the start of, before it is overwritten or moved away.
   * @param {string} path
   */
  #preserve(path) {
    const place = this.#extents.findIndex(([each]) => each === path);
    const copy = this.folder.companion(`copy-${place}`);
    if (place < 0 || existsSync(copy)) return;
    this.folder.attempt(() => {
      copyFileSync(native(path), `${copy}.new`);
      persist(`${copy}.new`);
      renameSync(`${copy}.new`, copy);
      persist(this.folder.path);
    });
  }

  /**
   * Moves a file that a sink has closed.
   * @param {string} path
   * @param {string} destination
   */
  move(path, destination) {
    this.#preserve(path);
    const moved = within(destination, basename(path));
    if (!statusOf(moved)) this.note([moved, -1]);
    this.#unsynced.add(moved).add(destination);
    return move(path, destination);
  }

  /**
   * Moves or deletes a file that has been read, once it will not be read again.
   * @param {string} path
   * @param {string} [moveTo]
   */
  disposeLater(path, moveTo) {
    this.#disposals.push({ path, moveTo, changed: statusOf(path)?.ctimeNs });
  }

  /** Another file may have taken the name since. */
  disposeNow() {
    for (const { path, moveTo, changed } of this.#disposals.splice(0)) {
      if (statusOf(path)?.ctimeNs === changed) dispose(this.host, path, moveTo);
    }
  }

  /**
   * Makes what has been written last.
   * @returns {Saved}
   */
  save() {
    for (const path of this.#unsynced) if (statusOf(path)) attempt("write", path, persist);
    this.#unsynced.clear();
    this.#noted.clear();
    this.#extents = Array.from(this.#open, ([fd, path]) => [path, settle(fd, path)]);
    return { extents: this.#extents, disposals: this.#disposals };
  }

  /**
   * @param {Saved | undefined} saved
   * @param {Extent[]} journal
   */
  undo(saved, journal) {
    const { extents = [], disposals = [] } = saved ?? {};
    const copyOf = (/** @type {number} */ place) => this.folder.companion(`copy-${place}`);
    extents.forEach(([path, length], place) => {
      const size = statusOf(path)?.size;
      if (existsSync(copyOf(place)) || (size ?? -1) >= length) return;
      throw this.folder.refusal(`${decode(path)} had ${length} bytes then, and ${size === undefined ? "is gone" : `has only ${size} now`}`);
    });
    const needed = new Set(extents.map(([path]) => path));
    for (const extent of journal.toReversed()) if (!needed.has(extent[0])) cut(extent);
    extents.forEach((extent, place) => {
      if (existsSync(copyOf(place))) attempt("write", extent[0], (path) => copyFileSync(copyOf(place), path));
      cut(extent);
    });
    this.#extents = extents;
    this.#disposals = disposals;
    this.disposeNow();
  }
}

/**
 * Waits until a file is on disk, and gives its length.
 * @param {number} fd
 * @param {string} path
 */
function settle(fd, path) {
  attempt("write", path, () => fsyncSync(fd));
  return fstatSync(fd).size;
}

/** @param {Extent} extent */
function cut([path, length]) {
  if ((statusOf(path)?.size ?? -1) > length) attempt("write", path, (bytes) => (length < 0 ? rmSync(bytes) : truncateSync(bytes, length)));
}
