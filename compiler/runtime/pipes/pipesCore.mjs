// What Pipes' blocks do to values, on a MarkLogic server and elsewhere. Sequences and nodes are
// known by their methods, which MarkLogic's and those of pipesNodes share.
// This module must run on MarkLogic 10, whose library is that of ES2018.

/** @param {any} value */
export function isSequence(value) {
  return typeof value === "object" && value !== null && typeof value.toArray === "function";
}

/** @param {any} value */
function isNode(value) {
  return typeof value === "object" && value !== null && typeof value.toObject === "function" && !isSequence(value);
}

/** @param {any} value */
export function isRecord(value) {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** @param {any} value */
export function isPresent(value) {
  return value !== undefined && value !== null;
}

/** @param {any} value */
function isList(value) {
  return Array.isArray(value) || isSequence(value);
}

/**
 * The members of an array or a Sequence. Any other value is a list of one, and a missing one of none.
 * @param {any} value
 * @returns {any[]}
 */
export function items(value) {
  if (Array.isArray(value)) return value;
  if (isSequence(value)) return value.toArray();
  return isPresent(value) ? [value] : [];
}

/** @param {any} list */
export function count(list) {
  return isList(list) ? items(list).length : 0;
}

/** @param {any} list */
export function head(list) {
  return isList(list) ? (items(list)[0] ?? null) : null;
}

/**
 * Flattens an array at every depth, and leaves any other value as it is.
 * @param {any} value
 * @param {any[]} [flat]
 */
export function flatten(value, flat) {
  if (!Array.isArray(value)) return value;
  flat ??= [];
  for (const member of value) {
    if (Array.isArray(member)) flatten(member, flat);
    else flat.push(member);
  }
  return flat;
}

/** @param {string} text */
export function capitalise(text) {
  let result = "";
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf(" ", start) + 1 || text.length;
    result += text[start].toUpperCase() + text.slice(start + 1, end);
    start = end;
  }
  return result;
}

const untidy = /^ | $| {2}|[\t\r\n]/;

/** @param {string} text */
export function normalizeSpace(text) {
  if (!untidy.test(text)) return text;
  let result = "";
  for (let start = 0, i = 0; i <= text.length; i++) {
    const unit = i < text.length ? text.charCodeAt(i) : 32;
    if (unit !== 32 && unit !== 9 && unit !== 10 && unit !== 13) continue;
    if (i > start) result += result === "" ? text.slice(start, i) : ` ${text.slice(start, i)}`;
    start = i + 1;
  }
  return result;
}

/**
 * Changes the string form of a value, or of each truthy member of an array.
 * @param {any} value
 * @param {(text: string) => string} change
 * @param {string | null} otherwise the result for a falsy value
 */
export function eachText(value, change, otherwise) {
  if (Array.isArray(value)) return value.filter(Boolean).map((member) => change(String(member)));
  return value ? change(String(value)) : otherwise;
}

/**
 * As eachText, for a field that was read from a document: even an empty one is truthy.
 * @param {any} field
 * @param {(text: string) => string} change
 */
export function eachField(field, change) {
  return typeof field === "string" ? change(field) : eachText(field, change, null);
}

/**
 * @param {any} list
 * @param {string} separator
 */
export function join(list, separator) {
  return isList(list) ? items(list).join(separator) : list || "";
}

/**
 * The atomic values of a list, those of the lists in it included.
 * @param {any} list
 * @returns {any[]}
 */
function atoms(list) {
  return flatten(items(list).filter(isPresent).map((item) => {
    if (isList(item)) return atoms(item);
    const value = isNode(item) ? item.toObject() : item;
    return typeof value === "object" ? String(item) : value;
  }));
}

/** @param {any} list */
export function distinct(list) {
  return [...new Set(atoms(list))];
}

/**
 * @param {any} list
 * @param {any} patterns
 * @param {boolean} include
 */
export function filter(list, patterns, include) {
  const parts = items(patterns).map(String);
  return items(list).filter((item) => parts.some((part) => String(item).includes(part)) === include);
}

/**
 * The text by which a value is looked up in a mapping.
 * @param {any} value
 * @returns {string}
 */
export function key(value) {
  if (typeof value === "string") return value || "#EMPTY#";
  if (!isPresent(value) || (isSequence(value) && count(value) === 0)) return "#NULL#";
  return isSequence(value) ? key(String(value)) : String(value);
}

/**
 * @param {Map<string, any> | [RegExp, any][]} rows
 * @param {string} source
 * @param {any} fallback
 */
export function lookUp(rows, source, fallback) {
  const target = Array.isArray(rows) ? rows.find(([pattern]) => pattern.test(source))?.[1] : rows.get(source);
  if (target !== undefined) return target;
  return fallback ? String(fallback) : null;
}

/**
 * Turns a mapping's markers into the values that they stand for.
 * @param {any} target
 */
export function unmarked(target) {
  if (target === "#NULL#") return null;
  return target === "#EMPTY#" ? "" : target;
}

/** @param {any} target */
export function mappedNumber(target) {
  const number = target ? Number(String(target)) : NaN;
  return Number.isNaN(number) ? -1 : number;
}

/**
 * @param {{ from: number, to: number, target: any }[]} rows
 * @param {number} number
 * @param {any} fallback
 */
export function lookUpRange(rows, number, fallback) {
  for (const { from, to, target } of rows) {
    if (from <= number && number <= to) return target === "#INPUT#" ? number : target;
  }
  return fallback || 0;
}

/** @param {any} target */
export function rangeBoolean(target) {
  return target === "true" || target === "false" ? target === "true" : target;
}

/**
 * A Sequence as its only item, or else as an array.
 * @param {any} value
 */
function single(value) {
  if (!isSequence(value)) return value;
  const all = value.toArray();
  return all.length === 1 ? all[0] : all;
}

/** @param {any} value */
function plain(value) {
  return isNode(value) ? value.toObject() : value;
}

/**
 * The object that a property can be added to.
 * @param {any} doc
 */
export function record(doc) {
  const value = plain(isSequence(doc) && count(doc) < 2 ? head(doc) : doc) || {};
  if (typeof value !== "object" || isList(value)) throw new TypeError("a property can be added only to an object");
  return value;
}

/**
 * The headers or the instance of an envelope.
 * @param {any} value
 */
export function section(value) {
  if (isRecord(value)) return value;
  const content = plain(single(value) || {});
  return isRecord(content) ? content : { value: content };
}

/** @param {any} value */
export function triples(value) {
  const content = isSequence(value) ? value.toArray() : plain(value || []);
  return Array.isArray(content) ? content : [content];
}

/**
 * The instance of an envelope, with its attachments where Data Hub looks for them.
 * @param {any} value
 * @param {any} attachments
 */
export function attached(value, attachments) {
  const content = isSequence(attachments) && count(attachments) === 0 ? null : single(attachments);
  return isPresent(content) ? { ...section(value), $attachments: content || {} } : section(value);
}

/**
 * Data Hub's JSON envelope.
 * @param {object} headers
 * @param {any[]} triples
 * @param {any} instance
 */
export function envelope(headers, triples, instance) {
  const attachments = instance.$attachments ?? null;
  if (instance.$type) {
    instance = { ...canonical(instance), info: { title: instance.$type, version: instance.$version } };
  } else if (attachments !== null) {
    instance = { ...instance };
    delete instance.$attachments;
  }
  return { envelope: { headers, triples, instance, attachments } };
}

/**
 * The layout of an entity instance: its properties below the name of its type.
 * @param {any} value
 * @returns {any}
 */
function canonical(value) {
  if (Array.isArray(value)) return value.map(canonical);
  if (!isRecord(value) || !value.$type) return value;
  if (value.$ref) return { [value.$type]: { $ref: value.$ref } };
  /** @type {Record<string, any>} */
  const properties = {};
  for (const name of Object.keys(value)) {
    if (!name.startsWith("$")) properties[name] = canonical(value[name]);
  }
  return { [value.$type]: properties };
}

/**
 * What is left of a model's path below the step with that name, or undefined if it has no such step.
 * An item of a subgraph is read this way, since its model gives paths from the document's root.
 * @param {string} path
 * @param {string} name
 */
export function pathBelow(path, name) {
  for (const step of [`/${name}/`, `/node('${name}')/`]) {
    const start = path.indexOf(step);
    if (start >= 0) return path.slice(start + step.length - 1);
  }
  return undefined;
}

/**
 * The parts of a line of the log.
 * @param {string} message
 * @param {any[]} inputs
 */
export function logParts(message, inputs) {
  const parts = message ? ["Message:", message] : [];
  inputs.forEach((input, slot) => input && parts.push(`Input${slot}:`, input));
  return parts;
}
