// The YAML file that a Hyperion plugin is started with.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { submissionNames } from "../app/running.mjs";

/** @import { Definition } from "../app/running.mjs" */
/**
 * @typedef {object} Config
 * @property {string} managerHost With its scheme.
 * @property {string} pluginId
 * @property {number} bufferSize
 * @property {Map<string, string>} values The submission-time values.
 */

const PIPELINE_KEYS = ["manager-host", "plugin-id", "buffer-size"];
const NOT_UTF8 = "it is not UTF-8 text; save it as that";
const EXAMPLE = 'pipeline:\n  manager-host: "localhost:3000"\n  plugin-id: "MyPlugin"';

/**
 * @param {string} file
 * @param {Definition} definition
 * @returns {Config}
 */
export function readConfig(file, definition) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, "\n");
    if (text.includes("\0")) throw new Error(NOT_UTF8);
    // In the failsafe schema each scalar is the text that was written, so that 007 and 1.10 stay as they are.
    return interpret(parse(text, { schema: "failsafe", merge: true, mapAsMap: true, logLevel: "error" }), definition);
  } catch (cause) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (cause);
    throw new Error(`${file}: ${code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? NOT_UTF8 : message.trimEnd()}`, { cause });
  }
}

/**
 * @param {unknown} document
 * @param {Definition} definition
 * @returns {Config}
 */
function interpret(document, { submissions = [] }) {
  const pipeline = document instanceof Map ? document.get("pipeline") : undefined;
  if (!(document instanceof Map && pipeline instanceof Map)) throw new Error(`it needs a section such as this:\n${EXAMPLE}`);
  const names = submissions.flatMap(({ composite, name }) => submissionNames(composite, name));
  refuseUnknown(pipeline, PIPELINE_KEYS, PIPELINE_KEYS, "in pipeline");
  refuseUnknown(document, ["pipeline", ...names], ["pipeline", ...new Set(submissions.map(({ name }) => name))], "at the top");
  const [host, pluginId, size] = PIPELINE_KEYS.map((key) => {
    const value = pipeline.get(key) ?? (key === "buffer-size" ? "20000" : "");
    if (typeof value !== "string" || value === "") throw new Error(`pipeline needs ${key}, with a single value`);
    return value;
  });
  if (!/^(?:tcp:\/\/)?[^\s*/]+:\d{1,5}$/.test(host)) throw new Error(`manager-host must be a host and a port, such as localhost:3000, but it is "${host}"`);
  const bufferSize = /^\d[\d_]*$/.test(size) ? Number(size.replaceAll("_", "")) : 0;
  if (!(bufferSize >= 1 && bufferSize < 2 ** 31)) throw new Error(`buffer-size must be a whole number from 1 to ${2 ** 31 - 1}, but it is "${size}"`);
  document.delete("pipeline");
  const values = new Map(Array.from(document, ([name, value]) => [name, textOf(name, value ?? "")]));
  return { managerHost: host.startsWith("tcp://") ? host : `tcp://${host}`, pluginId, bufferSize, values };
}

/**
 * @param {Map<string, unknown>} section
 * @param {string[]} known
 * @param {string[]} listed
 * @param {string} where
 */
function refuseUnknown(section, known, listed, where) {
  for (const key of section.keys()) {
    if (!known.includes(key)) throw new Error(`there is no key "${key}" ${where}; the keys are ${listed.join(", ")}`);
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function textOf(name, value) {
  if (typeof value === "string") return value;
  if (Array.isArray(value) && value.every((element) => typeof element === "string" && !element.includes(","))) return value.join(",");
  throw new Error(`${name} must be a single value, or a list of values without commas`);
}
