// parseJSON keeps a document under an index, and queryJSON follows a JSON Pointer (RFC 6901) into it.
import { SplError } from "../app/errors.mjs";
import { fromBigInt, fromFloat } from "../values/int64.mjs";
import { JsonScanner, Malformed, PROBLEMS } from "./jsonScanning.mjs";
import { trace } from "../app/logging.mjs";
import { float as floatText } from "./rapidJson.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Tree } from "./jsonScanning.mjs" */
/** @import { Reference } from "../values/references.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/**
 * What a path led to. The status is a JsonStatus, which reading the value may make worse.
 * @typedef {{ value?: Tree, status: Reference<string> }} Finding
 */

const NUMERAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
/** The statuses that an element of a list can have, the best first. */
const SEVERITY = ["FOUND", "FOUND_CAST", "FOUND_WRONG_TYPE", "FOUND_NULL"];
const MAX_PATHS = 1000;

/** @type {WeakMap<Operator, Map<string, Tree>>} IBM compiles a set of these into each operator. */
const documents = new WeakMap();
/** @type {Map<string, string[] | string>} The steps of recent paths, or what is wrong with them. */
const paths = new Map();

/**
 * Leaves the status and the offset alone unless it fails.
 * @param {Operator} operator
 * @param {string} text
 * @param {Reference<string>} status
 * @param {Reference<number>} offset
 * @param {string} index
 */
export function parse(operator, text, status, offset, index) {
  let kept = documents.get(operator);
  if (!kept) documents.set(operator, (kept = new Map()));
  const input = new JsonScanner(text, false);
  try {
    kept.set(index, input.peek() === 0 ? input.fail("DOCUMENT_EMPTY") : input.tree());
    return true;
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    kept.set(index, new Map());
    status.value = error.status;
    offset.value = error.offset;
    return false;
  }
}

/**
 * Like parse, but traces a failure and gives the number of its status.
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} text
 * @param {string} index
 */
export function parseToCode(app, operator, text, index) {
  const status = { value: "PARSED" };
  const offset = { value: 0 };
  if (parse(operator, text, status, offset, index)) return 0;
  trace(app, operator, "error", `cannot parse the JSON at byte ${offset.value}: ${describe(status.value)}`);
  return Object.keys(PROBLEMS).indexOf(status.value);
}

/** @param {string} status */
export function describe(status) {
  return PROBLEMS[/** @type {keyof typeof PROBLEMS} */ (status)];
}

/** @param {string} path It may have the form of a URI fragment. */
function stepsOf(path) {
  const isFragment = path.startsWith("#");
  const [lead, ...steps] = path.slice(Number(isFragment)).split("/");
  if (lead !== "") return "PATH_MUST_BEGIN_WITH_SLASH";
  if (isFragment && /%(?![\da-f]{2})/i.test(path)) return "INVALID_PERCENT_ENCODING";
  if (isFragment && /[^-\w.~%/]/.test(path.slice(1))) return "CHAR_MUST_PERCENT_ENCODING";
  const decoded = isFragment ? steps.map((step) => step.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)))) : steps;
  if (decoded.some((step) => /~(?![01])/.test(step))) return "INVALID_ESCAPE";
  return decoded.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/**
 * @param {Operator} operator
 * @param {string} path
 * @param {string} index
 * @returns {Finding}
 */
export function find(operator, path, index, status = { value: "" }) {
  /** @type {Tree | undefined} */
  let value = documents.get(operator)?.get(index);
  if (value === undefined) throw new SplError(`queryJSON was called before this operator called parseJSON for JsonIndex.${index}`);
  if (paths.size > MAX_PATHS) paths.clear();
  let steps = paths.get(path);
  if (!steps) paths.set(path, (steps = stepsOf(path)));
  if (typeof steps === "string") {
    status.value = steps;
    return { value: undefined, status };
  }
  for (const step of steps) {
    value = value instanceof Map ? value.get(step) : Array.isArray(value) && /^(?:0|[1-9]\d*)$/.test(step) ? value[Number(step)] : undefined;
  }
  return findingOf(value, status);
}

/**
 * @param {Tree | undefined} value
 * @param {Reference<string>} status
 */
function findingOf(value, status) {
  status.value = value === undefined ? "NOT_FOUND" : value === null ? "FOUND_NULL" : "FOUND";
  return { value, status };
}

/**
 * Settles a value that is not of the kind asked for.
 * @template T
 * @param {Finding} finding
 * @param {T | undefined} cast
 * @param {T} fallback
 */
function otherwise({ status }, cast, fallback) {
  if (status.value === "FOUND") status.value = cast === undefined ? "FOUND_WRONG_TYPE" : "FOUND_CAST";
  return cast ?? fallback;
}

/**
 * @param {Finding} finding
 * @param {boolean} fallback
 */
export function boolean(finding, fallback) {
  const { value } = finding;
  return typeof value === "boolean" ? value : otherwise(finding, value === "1" ? true : value === "0" ? false : undefined, fallback);
}

/**
 * @param {Finding} finding
 * @param {Int64} fallback
 * @param {(n: Int64) => Int64} wrap From int64.
 */
export function integer(finding, fallback, wrap) {
  const { value } = finding;
  if (typeof value === "bigint") return wrap(fromBigInt(BigInt.asIntN(64, value)));
  if (typeof value === "number") return wrap(fromFloat(value));
  if (typeof value !== "string" || !/^[-+]?\d{1,40}$/.test(value)) return otherwise(finding, undefined, fallback);
  const wrapped = wrap(fromBigInt(BigInt.asIntN(64, BigInt(value))));
  return otherwise(finding, BigInt(wrapped) === BigInt(value) ? wrapped : undefined, fallback);
}

/**
 * @param {Finding} finding
 * @param {number} fallback
 * @param {(x: number) => number} round
 */
export function float(finding, fallback, round) {
  const { value } = finding;
  if (typeof value === "number" || typeof value === "bigint") return round(Number(value));
  const cast = typeof value === "string" && NUMERAL.test(value) ? round(Number(value)) : NaN;
  return otherwise(finding, Number.isFinite(cast) ? cast : undefined, fallback);
}

/** @param {Tree | undefined} value */
function numeralOf(value) {
  return typeof value === "number" ? floatText(value) : typeof value === "bigint" ? String(value) : undefined;
}

/**
 * @template T
 * @param {Finding} finding
 * @param {T} fallback
 * @param {(text: string) => T} fromText
 */
export function decimal(finding, fallback, fromText) {
  const { value } = finding;
  const numeral = numeralOf(value);
  if (numeral) return fromText(numeral);
  return otherwise(finding, typeof value === "string" && NUMERAL.test(value) ? fromText(value) : undefined, fallback);
}

/**
 * @param {Finding} finding
 * @param {string} fallback
 * @param {(text: string) => string} fromText
 */
export function string(finding, fallback, fromText) {
  const { value } = finding;
  if (typeof value === "string") return fromText(value);
  const text = typeof value === "boolean" ? String(value) : numeralOf(value);
  return otherwise(finding, text && fromText(text), fallback);
}

/**
 * Elements that are null or would need a cast are left out, and the worst of them sets the status.
 * @template T
 * @param {Finding} finding
 * @param {T[]} fallback
 * @param {(finding: Finding, fallback?: T) => T} read
 */
export function list(finding, fallback, read) {
  const { value, status } = finding;
  if (!Array.isArray(value)) return otherwise(finding, undefined, fallback.slice());
  const own = { value: "" };
  const elements = [];
  for (const each of value) {
    const element = read(findingOf(each, own));
    if (own.value === "FOUND") elements.push(element);
    else if (SEVERITY.indexOf(own.value) > SEVERITY.indexOf(status.value)) status.value = own.value;
  }
  return elements;
}
