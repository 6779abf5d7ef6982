// The Host of an imported module that needs Node.
import { resolve } from "node:path";
import { dataDirectory } from "./folders.mjs";
import { createHost } from "./nodeHost.mjs";

/** @import { Definition } from "./running.mjs" */

/**
 * @param {string} url
 * @param {Definition} definition
 * @param {string} [chosen] The data directory.
 */
export function host(url, definition, chosen) {
  const data = resolve(chosen ?? dataDirectory(url, definition.dataDirectories));
  return { ...createHost(data), dataDirectory: data };
}
