// Paths as SPL holds them, which is as rstrings, and what the system says when it refuses one.
import { SplError } from "../app/errors.mjs";
import { decode, encode } from "../values/rstring.mjs";

const { copyFileSync, mkdirSync, renameSync, statSync, unlinkSync } = process.getBuiltinModule("node:fs");
const { basename, isAbsolute } = process.getBuiltinModule("node:path");
const { getSystemErrorMap } = process.getBuiltinModule("node:util");

/**
 * Joins without tidying, since programs can see the result.
 * @param {string} directory
 * @param {string} name
 */
export function within(directory, name) {
  if (isAbsolute(name) || directory === "") return name;
  return directory.endsWith("/") ? directory + name : `${directory}/${name}`;
}

/**
 * @param {{ dataDirectory: string }} host
 * @param {string} name
 */
export function absolute({ dataDirectory }, name) {
  return name === "." ? encode(dataDirectory) : within(encode(dataDirectory), name);
}

/**
 * A path as node:fs takes it. It need not be UTF-8.
 * @param {string} path
 */
export function native(path) {
  return Buffer.from(path, "latin1");
}

/**
 * @param {string} action What could not be done, as text.
 * @param {unknown} cause
 */
export function refusal(action, cause) {
  const { errno = 0, message } = /** @type {NodeJS.ErrnoException} */ (cause);
  return new SplError(`cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
}

/**
 * The system's number for the cause of a refusal, or 0.
 * @param {any} error
 */
export function errnoOf(error) {
  return Math.abs(error.cause?.errno ?? 0);
}

/**
 * @template T
 * @param {string} verb
 * @param {string} path
 * @param {(path: Buffer) => T} action
 */
export function attempt(verb, path, action) {
  try {
    return action(native(path));
  } catch (cause) {
    throw refusal(`${verb} ${decode(path)}`, cause);
  }
}

/**
 * The absolute path of a directory that must exist.
 * @param {{ dataDirectory: string }} host
 * @param {string} name
 */
export function directory(host, name) {
  const path = absolute(host, name);
  if (!attempt("use the directory", path, (bytes) => statSync(bytes)).isDirectory()) throw new SplError(`${decode(path)} is not a directory`);
  return path;
}

/**
 * Moves a file so that it appears whole, even on another device, and returns its new path.
 * @param {string} path
 * @param {string} destination A directory.
 */
export function move(path, destination) {
  const moved = within(destination, basename(path));
  attempt("move", path, (from) => {
    try {
      renameSync(from, native(moved));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EXDEV") throw error;
      const staging = native(within(destination, ".rename"));
      mkdirSync(staging, { recursive: true });
      const copy = native(within(destination, `.rename/${basename(path)}`));
      copyFileSync(from, copy);
      renameSync(copy, native(moved));
      unlinkSync(from);
    }
  });
  return moved;
}
