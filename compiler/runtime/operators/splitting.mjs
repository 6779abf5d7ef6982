// The mapping file of a Split: lines of a key, or `default`, and the indices that go with it.
import { SplError } from "../app/errors.mjs";
import { decode, fromBytes } from "../values/rstring.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @typedef {{ file: string, ports: Map<unknown, number[]>, otherwise?: number[] }} Mapping */

const LINE = /^("(?:[^"\\]|\\.)*"|[[({].*?[\])}](?=(?:\s*,\s*[+-]?\d+)*\s*(?:#|$))|[^,]*)((?:\s*,\s*[+-]?\d+)*)\s*(?:#.*)?$/;

/**
 * @param {Application} app
 * @param {string} name
 * @param {number} portCount
 * @param {(text: string) => unknown} keyOf
 * @returns {Mapping}
 */
export function load(app, name, portCount, keyOf) {
  const file = name.startsWith("/") ? decode(name) : `${app.host.dataDirectory}/${decode(name)}`;
  const bytes = app.host.readFile(file);
  if (!bytes) throw new SplError(`cannot read ${file}: there is no such file`);
  const text = fromBytes(bytes).replace(/^\xef\xbb\xbf/, "");
  if (/^(\xff\xfe|\xfe\xff)/.test(text)) throw new SplError(`${file} is in UTF-16; save it as UTF-8`);
  /** @type {Mapping} */
  const mapping = { file, ports: new Map() };
  for (const [i, line] of text.split(/\r\n?|\n/).entries()) {
    try {
      if (!/^[ \t]*(#|$)/.test(line)) addLine(mapping, line, portCount, keyOf);
    } catch (error) {
      throw error instanceof SplError ? new SplError(`${file}:${i + 1}: ${error.message}`) : error;
    }
  }
  return mapping;
}

/**
 * @param {Mapping} mapping
 * @param {string} line
 * @param {number} portCount
 * @param {(text: string) => unknown} keyOf
 */
function addLine(mapping, line, portCount, keyOf) {
  const [, word, list] = LINE.exec(line) ?? [];
  if (word === undefined || (list === "" && /[;\t]\s*-?\d+\s*$/.test(word))) {
    throw new SplError(`expected a key and indices, with commas between them, found ${decode(line.slice(0, 200))}`);
  }
  const indices = list.split(",").slice(1).map((digits) => BigInt(digits));
  const ports = indices.filter((index) => index >= 0).map((index) => Number(index % BigInt(portCount)));
  if (word.trimEnd() === "default") {
    mapping.otherwise = ports;
    return;
  }
  const key = keyOf(word);
  if (mapping.ports.has(key)) throw new SplError(`the key ${decode(word)} is given twice`);
  mapping.ports.set(key, ports);
}

/**
 * @param {Mapping} mapping
 * @param {string} text The key's text form.
 * @returns {never}
 */
export function unknown(mapping, text) {
  throw new SplError(`${mapping.file} has no line for the key ${decode(text)}, and no default`);
}
