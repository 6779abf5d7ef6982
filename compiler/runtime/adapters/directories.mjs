// What DirectoryScan finds.
import { existsSync, readdirSync, statSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { absolute, attempt, directory, errnoOf, move, native, within } from "../builtins/paths.mjs";

/** @import { BigIntStats } from "node:fs" */
/** @import { Application } from "../app/running.mjs" */
/** @typedef {Map<string, bigint>} Seen The time of each file's last change, by name. */
/**
 * @typedef {object} Options
 * @property {string} directory
 * @property {(name: string) => boolean} [matches]
 * @property {boolean} [ignoreDotFiles]
 * @property {boolean} [byName]
 * @property {boolean} [descending]
 * @property {string} [moveTo]
 */

/**
 * @template {string | bigint} T
 * @param {T} a
 * @param {T} b
 */
function order(a, b) {
  return a < b ? -1 : a > b ? 1 : 0;
}

export class Directory {
  /** @type {{ name: string, file: object }[]} The files that an earlier run took after its checkpoint. */
  #taken = [];
  #log;

  /**
   * @param {Application} app
   * @param {Options} options
   */
  constructor(app, options) {
    this.host = app.host;
    this.options = options;
    this.path = absolute(app.host, options.directory);
    this.#log = app.recovery?.log("(directory)");
    this.restore([]);
  }

  save() {
    return this.#taken;
  }

  /** @param {{ name: string, file: object }[]} saved */
  restore(saved) {
    this.#taken = [...saved, ...(this.#log?.entries ?? [])];
  }

  /** The regular files that the options allow. */
  #list() {
    const { matches, ignoreDotFiles } = this.options;
    /** @type {Map<string, BigIntStats>} */
    const files = new Map();
    for (const name of attempt("list", this.path, (path) => readdirSync(path, "latin1"))) {
      if ((ignoreDotFiles && name[0] === ".") || (matches && !matches(name))) continue;
      try {
        const status = statSync(native(within(this.path, name)), { bigint: true });
        if (status.isFile()) files.set(name, status);
      } catch {
        // A file that has just gone, or a link that leads nowhere, is not a regular file.
      }
    }
    return files;
  }

  /** @param {Seen} seen */
  ignoreExisting(seen) {
    for (const [name, status] of this.#list()) seen.set(name, status.ctimeNs);
  }

  /**
   * Gives each file that is new or changed, moving it only when its turn has come.
   * @param {Seen} seen
   */
  *scan(seen) {
    const { byName, descending, moveTo } = this.options;
    const destination = moveTo === undefined ? undefined : directory(this.host, moveTo);
    for (let taken; destination !== undefined && (taken = this.#taken.shift()); ) {
      // The crash may have come between the note and the move.
      if (existsSync(native(within(destination, taken.name))) || this.#claim(taken.name, destination) !== undefined) yield taken.file;
    }
    const files = this.#list();
    for (const name of seen.keys()) if (!files.has(name)) seen.delete(name);
    const fresh = [...files].filter(([name, status]) => (seen.get(name) ?? -1n) < status.ctimeNs);
    fresh.sort(([a, aStatus], [b, bStatus]) => (byName ? 0 : order(aStatus.ctimeNs, bStatus.ctimeNs)) || order(a, b));
    for (const [name, status] of descending ? fresh.reverse() : fresh) {
      const file = this.#describe(name, within(destination ?? this.path, name), status);
      if (destination !== undefined) {
        this.#log?.append({ name, file });
        this.#log?.flush();
      }
      if (this.#claim(name, destination) === undefined) continue;
      seen.set(name, status.ctimeNs);
      yield file;
    }
  }

  /**
   * @param {string} name
   * @param {string | undefined} moveTo
   */
  #claim(name, moveTo) {
    const path = within(this.path, name);
    try {
      return moveTo === undefined ? path : move(path, moveTo);
    } catch (error) {
      // Another scanner may have taken it first.
      if (errnoOf(error) !== constants.errno.ENOENT || statSync(native(path), { throwIfNoEntry: false })) throw error;
      return undefined;
    }
  }

  /**
   * @param {string} name
   * @param {string} path
   * @param {BigIntStats} status
   */
  #describe(name, path, status) {
    const { directory: given, moveTo = given } = this.options;
    return {
      path,
      fileName: name,
      directory: given,
      filePath: within(given, name),
      fullPath: resolve(this.path, name),
      destinationDirectory: moveTo,
      destinationFilePath: within(moveTo, name),
      destinationFullPath: resolve(path),
      size: Number(status.size),
      atime: Number(status.atimeMs / 1000n),
      ctime: Number(status.ctimeMs / 1000n),
      mtime: Number(status.mtimeMs / 1000n),
    };
  }
}
