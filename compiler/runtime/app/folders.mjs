// The folders that travel with an application. They are named relative to its module, so that the output can be moved.
import { encode } from "../values/rstring.mjs";

const { existsSync } = process.getBuiltinModule("node:fs");
const { resolve } = process.getBuiltinModule("node:path");
const { fileURLToPath } = process.getBuiltinModule("node:url");

/**
 * @param {string} module The URL of the application's module.
 * @param {string} place A URL relative to it.
 */
function pathOf(module, place) {
  return resolve(fileURLToPath(new URL(place, module)));
}

/**
 * The absolute path of a toolkit, or of a file or folder in it, as an rstring.
 * @param {string} module
 * @param {string} place
 */
export function locate(module, place) {
  return encode(pathOf(module, place));
}

/**
 * The data directory when none is given at start: the first of the places that exists on this machine.
 * @param {string} module
 * @param {string[]} [places]
 */
export function dataDirectory(module, places = []) {
  const paths = places.map((place) => pathOf(module, place));
  return paths.find((path) => existsSync(path)) ?? paths[0] ?? ".";
}
