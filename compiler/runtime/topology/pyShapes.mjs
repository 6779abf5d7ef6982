// Converts between Python values and the attributes of a structured stream, by the topology toolkit's rules.
import { SplError } from "../app/errors.mjs";
import { repr, str } from "./pyText.mjs";
import { float, int, isTrue, items, pairs, tagOf, toJs } from "./pyValues.mjs";
import { fromBytes } from "../values/rstring.mjs";

/** @import { Tree } from "./pyValues.mjs" */
/**
 * An SPL type. Its values are in the form that they have at the edges of a program.
 * @typedef {object} Shape
 * @property {(value: any) => Tree} toTree
 * @property {(tree: Tree) => any} fromTree
 * @property {any} zero
 */

/**
 * @param {Tree} tree
 * @param {string} wanted
 * @returns {never}
 */
function refuse(tree, wanted) {
  throw new SplError(`${repr(tree).slice(0, 80)} cannot be stored as ${wanted}`);
}

/**
 * Integers are narrowed as by a cast in C.
 * @param {number} bits
 * @returns {Shape}
 */
export function integer(bits, signed = true) {
  const [least, most] = signed ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
  const narrow = signed ? BigInt.asIntN : BigInt.asUintN;
  /** @param {Tree} tree */
  const fromTree = (tree) => {
    if (Number.isInteger(tree) && tree >= least && tree <= most) return tree;
    const n = Array.isArray(tree) ? toJs(tree) : tree;
    // Before Python 3.10, which no release of Streams ran, a float loses its fraction.
    if (!Number.isFinite(n) && typeof n !== "bigint" && typeof n !== "boolean") refuse(tree, "an integer");
    const narrowed = narrow(bits, BigInt(typeof n === "number" ? Math.trunc(n) : n));
    return bits === 64 ? narrowed : Number(narrowed);
  };
  return { toTree: int, fromTree, zero: 0 };
}

/** @param {Tree} tree */
function number(tree) {
  if (typeof tree === "number") return tree;
  return typeof tree === "boolean" || ["float", "int", "decimal"].includes(tagOf(tree)) ? Number(toJs(tree)) : refuse(tree, "a float");
}

/** @type {Shape} */
export const real = { toTree: float, fromTree: number, zero: 0 };

/** @type {Shape} */
export const boolean = { toTree: (value) => value, fromTree: isTrue, zero: false };

/** @type {Shape} */
export const string = { toTree: (value) => value, fromTree: str, zero: "" };

/** @type {Shape} */
export const decimal = { toTree: (value) => ["decimal", value], fromTree: str, zero: "0" };

/** @type {Shape} */
export const complex = {
  toTree: ([re, im]) => ["complex", float(re), float(im)],
  fromTree: (tree) => (tagOf(tree) === "complex" ? tree.slice(1) : (items(tree) ?? [tree, 0])).map(number),
  zero: [0, 0],
};

/** @type {Shape} */
export const blob = {
  toTree: (bytes) => ["memoryview", fromBytes(bytes)],
  fromTree: (tree) => (["bytes", "memoryview"].includes(tagOf(tree)) ? toJs(tree) : refuse(tree, "a blob")),
  zero: new Uint8Array(0),
};

/** @type {Shape} */
export const timestamp = {
  toTree: ({ seconds, nanoseconds, machineId }) => ["timestamp", int(seconds), nanoseconds, machineId],
  fromTree: (tree) => {
    if (tagOf(tree) !== "datetime") return ["timestamp", "dict"].includes(tagOf(tree)) ? toJs(tree) : refuse(tree, "a timestamp");
    return { seconds: Math.floor(tree[1] / 1000), nanoseconds: Number(/\.(\d{6})/.exec(tree[3])?.[1] ?? 0) * 1000 };
  },
  zero: { seconds: 0, nanoseconds: 0 },
};

/**
 * @param {Shape} content
 * @returns {Shape}
 */
export function optional(content) {
  return { toTree: (value) => (value === null ? null : content.toTree(value)), fromTree: (tree) => (tree === null ? null : content.fromTree(tree)), zero: null };
}

/**
 * @param {"list" | "set"} tag
 * @param {Shape} element
 * @returns {Shape}
 */
export function collection(tag, element) {
  return {
    toTree: (values) => [tag, ...Array.from(values, element.toTree)],
    fromTree: (tree) => (items(tree) ?? refuse(tree, `a ${tag}`)).map(element.fromTree),
    zero: [],
  };
}

/**
 * @param {Shape} key
 * @param {Shape} element
 * @returns {Shape}
 */
export function map(key, element) {
  return {
    toTree: (values) => ["dict", ...[...values].flatMap(([k, value]) => [key.toTree(k), element.toTree(value)])],
    fromTree: (tree) => new Map((tagOf(tree) === "dict" ? pairs(tree) : refuse(tree, "a map")).map(([k, value]) => [key.fromTree(k), element.fromTree(value)])),
    zero: new Map(),
  };
}

/**
 * A value that is missing or None leaves its attribute with the default. Extra ones are ignored.
 * @param {Record<string, Shape>} attributes
 * @param {boolean} byName Whether a dict is read by its keys. One for a nested tuple is read in order.
 * @returns {Shape & { names: string[], values: (tuple: any) => Tree[] }}
 */
export function tuple(attributes, byName = false) {
  const [names, shapes] = [Object.keys(attributes), Object.values(attributes)];
  const values = (/** @type {any} */ value) => shapes.map((shape, i) => shape.toTree(value[names[i]]));
  /** @param {Tree} tree */
  const fromTree = (tree) => {
    const named = byName && tagOf(tree) === "dict";
    const given = named ? [] : tagOf(tree) === "dict" ? pairs(tree).map(([, value]) => value) : (items(tree) ?? refuse(tree, "a tuple: that takes a tuple or a dict"));
    if (named) for (let i = 1; i < tree.length; i += 2) given[names.indexOf(tree[i])] = tree[i + 1];
    /** @type {Record<string, unknown>} */
    const result = {};
    for (let i = 0; i < names.length; i++) result[names[i]] = (given[i] ?? null) === null ? shapes[i].zero : shapes[i].fromTree(given[i]);
    return result;
  };
  return { names, values, toTree: (value) => ["dict", ...values(value).flatMap((tree, i) => [names[i], tree])], fromTree, zero: fromTree(["tuple"]) };
}
