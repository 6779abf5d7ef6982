// Python's str, repr, json.dumps and json.loads, on the trees of pyValues.mjs.
import { SplError } from "../app/errors.mjs";
import { float, floatText, int, items, pairs, tagOf, toJs } from "./pyValues.mjs";

/** @import { Tree } from "./pyValues.mjs" */

/** @type {Record<string, string>} */
const ESCAPES = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
/** @type {Record<string, string>} */
const JSON_FLOATS = { nan: "NaN", inf: "Infinity", "-inf": "-Infinity" };

/**
 * @param {string} text
 * @param {RegExp} special
 */
function quote(text, special) {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(special, (char) => {
    const code = /** @type {number} */ (char.codePointAt(0));
    const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return ESCAPES[char] ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
  });
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

/**
 * @param {Tree} tree
 * @returns {string}
 */
export function repr(tree) {
  if (typeof tree === "string") return quote(tree, /(?! )[\\\p{C}\p{Z}]/gu);
  if (typeof tree === "number") return Number.isInteger(tree) ? String(tree) : floatText(tree);
  if (!Array.isArray(tree)) return tree === null ? "None" : tree ? "True" : "False";
  const [tag, first] = tree;
  const parts = items(tree)?.map(repr) ?? [];
  switch (tag) {
    case "float":
    case "int":
      return first;
    case "decimal":
      return `Decimal('${first}')`;
    case "complex": {
      const [re, im] = [first, tree[2]].map((part) => repr(part).replace(/\.0$/, ""));
      return re === "0" ? `${im}j` : `(${re}${im.startsWith("-") ? "" : "+"}${im}j)`;
    }
    case "bytes":
    case "memoryview":
      return `b${quote(first, /[^ -[\]-~]/g)}`;
    case "list":
      return `[${parts.join(", ")}]`;
    case "tuple":
      return `(${parts.join(", ")}${parts.length === 1 ? "," : ""})`;
    case "set":
      return parts.length > 0 ? `{${parts.join(", ")}}` : "set()";
    case "dict":
      return `{${pairs(tree).map(([key, value]) => `${repr(key)}: ${repr(value)}`).join(", ")}}`;
    case "named":
      return `${first}(${parts.map((part, i) => `${tree[2][i]}=${part}`).join(", ")})`;
    case "timestamp":
      return `Timestamp(seconds=${repr(first)}, nanoseconds=${tree[2]}, machine_id=${tree[3]})`;
    case "datetime": {
      const fields = tree[3].match(/\d+/g).slice(0, 7).map(Number);
      return `datetime.datetime(${fields.slice(0, fields[5] === 0 && !fields[6] ? 5 : 7).join(", ")})`;
    }
    default:
      return tree[3];
  }
}

/**
 * @param {Tree} tree
 * @returns {string}
 */
export function str(tree) {
  if (typeof tree === "string") return tree;
  const tag = tagOf(tree);
  return tag === "decimal" ? tree[1] : tag === "object" ? tree[2] : tag === "datetime" ? tree[3] : repr(tree);
}

/**
 * @param {Tree} tree
 * @returns {string}
 */
export function dumps(tree) {
  if (!Array.isArray(tree)) return typeof tree === "number" ? repr(tree) : JSON.stringify(tree);
  const [tag, first] = tree;
  if (tag === "float" || tag === "int") return JSON_FLOATS[first] ?? first;
  if (tag === "dict") return `{${pairs(tree).map(([key, value]) => `${jsonKey(key)}: ${dumps(value)}`).join(", ")}}`;
  if (tag === "timestamp") return dumps(["list", ...tree.slice(1)]);
  const parts = tag === "set" ? undefined : items(tree);
  if (!parts) throw new SplError(`${repr(tree)} is not JSON serializable`);
  return `[${parts.map(dumps).join(", ")}]`;
}

/** @param {Tree} key */
function jsonKey(key) {
  if (items(key)) throw new SplError(`${repr(key)} cannot be a key in JSON`);
  return JSON.stringify(typeof key === "string" ? key : dumps(key));
}

/**
 * JSON.parse would lose large integers, the order of keys that are numbers, and the point of 18.0.
 * @param {string} text
 * @returns {Tree}
 */
export function loads(text) {
  const token = /[ \t\r\n]*("[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|-?[A-Za-z]+|[^]|$)/y;
  const next = () => token.exec(text)?.[1] ?? "";
  const refuse = () => new SplError(`this is not JSON: ${text.slice(0, 80)}`);
  /**
   * @param {string} closer
   * @param {(first: string) => void} each
   */
  const members = (closer, each) => {
    for (let word = next(), count = 0; word !== closer; word = next(), count++) {
      if (count > 0 && word !== ",") throw refuse();
      each(count > 0 ? next() : word);
    }
  };
  /** @type {(word: string) => Tree} */
  const value = (word) => {
    if (word === "[") {
      const list = ["list"];
      members("]", (first) => list.push(value(first)));
      return list;
    }
    if (word === "{") {
      const entries = new Map();
      members("}", (key) => {
        if (key[0] !== '"' || next() !== ":") throw refuse();
        entries.set(value(key), value(next()));
      });
      return ["dict", ...[...entries].flat()];
    }
    if (/^-?\d+$/.test(word)) return int(BigInt(word));
    if (/^(-?\d|NaN$|-?Infinity$)/.test(word)) return float(Number(word));
    try {
      return JSON.parse(word);
    } catch {
      throw refuse();
    }
  };
  const tree = value(next());
  if (next() !== "") throw refuse();
  return tree;
}

/**
 * A text that is the same for values that Python finds equal.
 * @param {Tree} tree
 * @returns {string}
 */
export function keyText(tree) {
  if (typeof tree === "boolean" || tagOf(tree) === "float") return String(Number(toJs(tree)));
  const parts = items(tree);
  return parts ? `(${parts.map(keyText).join(",")})` : JSON.stringify(tagOf(tree) === "object" ? tree.slice(3) : tree);
}
