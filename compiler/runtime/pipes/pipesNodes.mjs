// Stands in, over parsed JSON, for what Pipes' portable blocks take from MarkLogic.

import { isPresent, isRecord, items, logParts, pathBelow } from "./pipesCore.mjs";
import { Node, Sequence } from "./pipesXpath.mjs";

/** @param {any} value parsed JSON */
export function document(value) {
  return new Node(value, "", null, 0);
}

/**
 * A field in its full form, where a bare string has stood for a Sequence of one.
 * @param {any} field
 */
export function expand(field) {
  return typeof field === "string" ? new Sequence([field]) : field;
}

/**
 * The JSON value of nodes and Sequences, in arrays too. An object is taken to hold none.
 * @param {any} value
 * @returns {any}
 */
export function data(value) {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Node) return value.nodeValue;
  if (value instanceof Sequence) return data(value.toJSON());
  return Array.isArray(value) ? value.map(data) : value;
}

/**
 * As data, for a part of an envelope, where an empty Sequence is an empty array.
 * @param {any} value
 */
export function part(value) {
  return value instanceof Sequence && value.items.length === 0 ? [] : data(value);
}

/** @param {any} value */
function toNode(value) {
  return value instanceof Node ? value : document(data(value));
}

/**
 * @param {any} input
 * @param {string} path
 * @returns {any}
 */
export function xpath(input, path) {
  if (!isPresent(input)) return null;
  if (Array.isArray(input)) return input.map((member) => xpath(member, path));
  return Sequence.from(items(input).map((item) => toNode(item).xpath(path)));
}

const nothing = Object.freeze({});

/**
 * The object at a path of plain keys, or an empty one if anything else lies on the way.
 * @param {any} value
 * @param {string[]} keys
 * @returns {any}
 */
export function objectAt(value, keys) {
  if (value instanceof Node) value = value.nodeValue;
  for (const key of keys) {
    if (!isRecord(value)) return nothing;
    value = value[key];
  }
  return isRecord(value) ? value : nothing;
}

/**
 * The field for a string, number or boolean. For anything else it is undefined, and `field` must decide.
 * @param {any} value
 */
export function leaf(value) {
  if (typeof value === "string") return value;
  return typeof value === "number" || typeof value === "boolean" ? String(value) : undefined;
}

/**
 * As leaf, for a step that selects only text.
 * @param {any} value
 */
export function textLeaf(value) {
  return typeof value === "string" ? value : undefined;
}

/**
 * Reads a field of a model: the nodes at the path if they have structure, or else their string values.
 * @param {any} input
 * @param {string} path
 */
export function field(input, path) {
  if (!isPresent(input)) return new Sequence([]);
  const matches = Sequence.from((input instanceof Sequence ? input.items : [input]).map((item) => {
    const node = toNode(item);
    const found = node.xpath(`.${path}`);
    const rest = found.items.length === 0 && node.parentNode && node.nodeName ? pathBelow(path, node.nodeName) : undefined;
    return rest ? node.xpath(`.${rest}`) : found;
  })).items;
  let descendants = 0;
  for (const match of matches) {
    for (const child of match instanceof Node ? match.childNodes : []) descendants += 1 + child.childNodes.length;
  }
  if (descendants > 1) return matches;
  return matches.length === 1 ? String(matches[0]) : new Sequence(matches.map(String));
}

export function uuid() {
  return crypto.randomUUID();
}

/** @param {any} value */
export function literal(value) {
  const content = data(value);
  const type = typeof content;
  const [name, typed] = type === "number" ? [Number.isInteger(content) ? "integer" : "double", content]
    : type === "boolean" ? [type, content] : ["string", String(value)];
  return { datatype: `http://www.w3.org/2001/XMLSchema#${name}`, value: typed };
}

/**
 * @param {any} subject
 * @param {any} predicate
 * @param {any} object
 */
export function triple(subject, predicate, object) {
  return { triple: { subject, predicate, object } };
}

/** @param {"currentDate" | "currentDateNoTz" | "currentDateTime" | "currentTime"} kind */
export function now(kind) {
  const moment = new Date();
  const offset = -moment.getTimezoneOffset();
  const local = new Date(moment.getTime() + offset * 60_000).toISOString().slice(0, -1);
  const zone = offset === 0 ? "Z" : (offset < 0 ? "-" : "+") + new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  const date = local.slice(0, 10);
  return { currentDate: date + zone, currentDateNoTz: date, currentDateTime: local + zone, currentTime: local.slice(11) + zone }[kind];
}

/**
 * @param {string} level
 * @param {string} message
 * @param {any[]} inputs
 */
export function log(level, message, inputs) {
  console.error([`${level}:`, ...logParts(message, inputs.map(data))].map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join(" "));
}

/**
 * Logs if the variable PIPES_TRACE, a list with commas, names the event.
 * @param {string} event
 * @param {string} message
 * @param {any[]} inputs
 */
export function trace(event, message, inputs) {
  if (event && globalThis.process?.env.PIPES_TRACE?.split(",").includes(event)) log(event, message, inputs);
}

/**
 * A result as MarkLogic writes it in JSON.
 * @param {any} result
 */
export function serialize(result, indent = 2) {
  return JSON.stringify(result ?? null, (_, value) => {
    if (typeof value !== "number" || Number.isFinite(value)) return value;
    return String(value).replace("Infinity", "INF");
  }, indent);
}
