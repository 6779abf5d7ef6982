// The Host of an imported module that needs Node.
import { resolve } from "node:path";
import { dataDirectory } from "../app/folders.mjs";
import { createHost } from "../app/nodeHost.mjs";

/** @import { Definition } from "../app/running.mjs" */

/**
 * @param {string} url
 * @param {Definition} definition
 * @param {string} [chosen] The data directory.
 */
export function host(url, definition, chosen) {
  const data = resolve(chosen ?? dataDirectory(url, definition.dataDirectories));
  return { ...createHost(data), dataDirectory: data };
}
