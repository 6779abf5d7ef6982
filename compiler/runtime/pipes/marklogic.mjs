// What Pipes' blocks ask of a MarkLogic server. Its library is that of ES2018.

import { isPresent, isSequence, items, logParts, pathBelow } from "./pipesCore.mjs";

/** @param {any} value */
function toNode(value) {
  return value.xpath ? value : fn.head(xdmp.unquote(JSON.stringify(value)));
}

/**
 * @param {any} input
 * @param {string} path
 * @param {Record<string, string>} [namespaces]
 * @returns {any}
 */
export function xpath(input, path, namespaces = {}) {
  if (!isPresent(input)) return null;
  if (Array.isArray(input)) return input.map((member) => xpath(member, path, namespaces));
  if (isSequence(input)) return Sequence.from(items(input).map((item) => xpath(item, path, namespaces)));
  return toNode(input).xpath(path, namespaces);
}

/**
 * The node that a model's fields are read from, or null.
 * @param {any} input
 */
export function source(input) {
  const item = isSequence(input) ? fn.head(input) : input;
  return isPresent(item) ? toNode(item) : null;
}

/**
 * Reads a field of a model: the nodes at the path if they have structure, or else their string values.
 * @param {any} node
 * @param {string} path
 */
export function field(node, path) {
  if (node === null) return Sequence.from([]);
  if (fn.empty(node.xpath(`.${path}`)) && fn.exists(node.xpath(".."))) {
    path = pathBelow(path, String(fn.head(node.xpath("name(.)")))) ?? path;
  }
  return fn.count(node.xpath(`.${path}//*`)) > 1 ? node.xpath(`.${path}`).toArray() : node.xpath(`.${path}/string()`);
}

/**
 * The URIs of the documents that the values are nodes of.
 * @param {any[]} values
 */
export function provenance(...values) {
  const uris = new Set();
  for (const value of values) {
    for (const item of items(value)) {
      const uri = item?.xpath && fn.baseUri(item);
      if (uri) uris.add(String(uri));
    }
  }
  return [...uris];
}

/**
 * @param {any} query
 * @param {string} database
 */
export function search(query, database) {
  return xdmp.invokeFunction(() => cts.search(query, ["unfiltered", "score-zero"], 0), { database: xdmp.database(database) });
}

/**
 * The values to look a document up by.
 * @param {any} value
 * @param {string} type
 */
export function lookupValues(value, type) {
  return items(value).filter(Boolean).map(String).map((text) => {
    if (type === "bool") return text === "true";
    return type === "number" ? Number(text) : text;
  });
}

/**
 * A copy made of plain JSON values.
 * @param {any} value
 */
export function copy(value) {
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}

/**
 * @param {any} text
 * @param {any} query
 * @param {any} keyword
 */
export function highlight(text, query, keyword) {
  const result = new NodeBuilder();
  /** @type {(builder: any, match: string) => void} */
  const mark = (builder, match) => void builder.addNode({ [keyword]: match });
  cts.highlight({ str: text }, query, mark, result);
  return result.toNode().str;
}

/**
 * @param {string} text
 * @param {any} dictionary
 */
export function enrich(text, dictionary) {
  return entity.enrich(new NodeBuilder().addElement("node", text).toNode(), [cts.entityDictionaryGet(dictionary)], "full");
}

/**
 * The node if it is valid, or else the message that says why not.
 * @param {any} node
 * @param {any} schema
 */
export function validateJson(node, schema) {
  try {
    return xdmp.jsonValidate(node, schema);
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}

/**
 * @param {any} node
 * @param {any} stylesheet
 * @param {any} path
 */
export function transform(node, stylesheet, path) {
  if (!isPresent(node)) return null;
  if (isPresent(stylesheet)) return xdmp.xsltEval(xdmp.unquote(stylesheet), node);
  return isPresent(path) ? xdmp.xsltInvoke(path, node) : null;
}

/**
 * Runs a stored mapping.
 * @param {any} mapper Pipes' copy of the Entity Services mapping library
 * @param {any} mapping
 * @param {any} node
 * @param {boolean} withRoot
 */
export function map(mapper, mapping, node, withRoot) {
  const { targetEntityType, properties } = mapper.validateAndRunMappingByDoc(mapping.toObject(), source(node));
  /** @type {Record<string, any>} */
  const instance = {};
  for (const name of Object.keys(properties)) instance[name] = properties[name].output;
  const [title, version] = targetEntityType.split("/").slice(-2)[0].split("-");
  return withRoot ? { [title]: instance, info: { title, version } } : instance;
}

/**
 * @param {string} message
 * @param {any[]} inputs
 * @param {boolean} withRequest
 */
function line(message, inputs, withRequest) {
  return Sequence.from([...(withRequest ? ["RequestId:", xdmp.request()] : []), ...logParts(message, inputs)]);
}

/** @type {(level: string, message: string, inputs: any[], withRequest: boolean) => void} */
export function log(level, message, inputs, withRequest) {
  xdmp.log(line(message, inputs, withRequest), level);
}

/** @type {(event: string, message: string, inputs: any[], withRequest: boolean) => void} */
export function trace(event, message, inputs, withRequest) {
  if (event && xdmp.traceEnabled(event)) xdmp.trace(event, line(message, inputs, withRequest));
}

/**
 * Runs a graph as a custom step of Data Hub.
 * @param {(...args: any[]) => any} execute
 * @param {{ uri: string, value: any, context: any }} content
 * @param {{ outputFormat?: string }} [options]
 */
export function runStep(execute, { uri, value, context }, options) {
  const format = (options?.outputFormat || "json").toLowerCase();
  if (format !== "json" && format !== "xml") throw new Error(`The output format of type ${format} is invalid. Valid options are xml or json.`);
  if (!fn.docAvailable(uri)) throw new Error(`The document with the uri: ${uri} could not be found.`);
  return execute(value, uri, xdmp.documentGetCollections(uri), context, xdmp.documentGetPermissions(uri));
}
