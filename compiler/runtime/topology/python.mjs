// The streams of a Python topology, and the callables of its library.
import { hold } from "./callables.mjs";
import { SplError } from "../app/errors.mjs";
import { hashCode } from "./javaLang.mjs";
import { dumps, keyText, loads, repr, str } from "./pyText.mjs";
import { fromJs, items, pairs, tagOf, toJs } from "./pyValues.mjs";
import { decode, encode } from "../values/rstring.mjs";

/** @import { Form, Held, Language } from "./callables.mjs" */
/** @import { tuple } from "./pyShapes.mjs" */
/** @import { Tree } from "./pyValues.mjs" */
/** @import { Application } from "../app/running.mjs" */
/**
 * A stream as a ported function sees it, as the library does, and as it crosses the bridge.
 * @typedef {Form & Crossings} PythonForm
 */
/**
 * @typedef {object} Crossings
 * @property {(tuple: any) => Tree} toTree
 * @property {(tree: Tree) => object} fromTree
 * @property {(tuple: any) => unknown} send
 * @property {(sent: any) => object} receive
 * @property {string} style
 * @property {string[]} [names]
 * @property {PythonForm} [item]
 */

/**
 * A blob from Python is the object's pickle, with a tree beside it if any JavaScript may need one.
 * @param {Held | string} blob
 */
function held(blob) {
  if (typeof blob !== "string" && (blob.origin === undefined || blob.tree !== undefined)) return blob;
  throw new SplError("a pickled object that no Python operator made can be read only in Python");
}

/** @type {PythonForm} */
export const objects = {
  style: "object",
  read: ({ __spl_po: blob }) => held(blob).value ?? toJs(blob.tree),
  write: (value) => ({ __spl_po: hold(value) }),
  toTree: ({ __spl_po: blob }) => held(blob).tree ?? fromJs(blob.value),
  fromTree: (tree) => ({ __spl_po: hold(undefined, tree) }),
  send: (tuple) => (typeof tuple.__spl_po === "string" ? [tuple.__spl_po] : tuple.__spl_po.origin === undefined ? [null, objects.toTree(tuple)] : [tuple.__spl_po.origin]),
  receive: (sent) => ({ __spl_po: Array.isArray(sent) ? hold(undefined, sent[1], sent[0]) : sent }),
};

/** @type {PythonForm} */
export const strings = {
  style: "string",
  read: (tuple) => decode(tuple.string),
  write: (value) => strings.fromTree(fromJs(value)),
  toTree: (tuple) => decode(tuple.string),
  fromTree: (tree) => strings.receive(str(tree)),
  send: (tuple) => decode(tuple.string),
  receive: (text) => ({ string: encode(text) }),
};

/** @type {PythonForm} */
export const json = {
  style: "json",
  read: (tuple) => toJs(json.toTree(tuple)),
  write: (value) => json.fromTree(fromJs(value)),
  toTree: (tuple) => loads(decode(tuple.jsonString)),
  fromTree: (tree) => json.receive(dumps(tree)),
  send: (tuple) => decode(tuple.jsonString),
  receive: (text) => ({ jsonString: encode(text) }),
};

/**
 * @param {ReturnType<typeof tuple>} shape
 * @param {(tuple: any) => object} exported
 * @param {(value: object, name: string) => object} imported
 * @param {string} style "dict", "tuple" or "namedtuple:Name".
 * @returns {PythonForm}
 */
export function structured(shape, exported, imported, style = "dict") {
  const { names } = shape;
  const send = (/** @type {object} */ tuple) => shape.values(exported(tuple));
  const fromTree = (/** @type {Tree} */ tree) => imported(shape.fromTree(tree), "the result");
  const head = style === "tuple" ? ["tuple"] : ["named", style.slice("namedtuple:".length), names, null];
  /** @param {Tree} tree */
  const receive = (tree) => {
    if (["list", "set"].includes(tagOf(tree))) throw new SplError(`the result must be a tuple or a dict, but it is ${repr(tree).slice(0, 80)}`);
    return fromTree(tree);
  };
  return {
    style,
    names,
    read: exported,
    write: (value) => fromTree(fromJs(value)),
    toTree: style === "dict" ? (tuple) => shape.toTree(exported(tuple)) : (tuple) => [...head, ...send(tuple)],
    fromTree: receive,
    send,
    receive,
  };
}

/**
 * A stream as the library's callables see it. They work on trees, and so lose nothing.
 * @param {PythonForm} form
 * @returns {PythonForm}
 */
export function exactly(form) {
  return { ...form, read: form.toTree, write: form.fromTree };
}

/** @param {Tree} tree */
function hashTree(tree) {
  if (Number.isInteger(tree) || typeof tree === "boolean") return Number(tree) | 0;
  const text = keyText(tree);
  return /^-?\d+$/.test(text) ? Number(text) | 0 : hashCode(text);
}

/** @type {Language} */
export const language = { hash: (value) => hashTree(fromJs(value)), key: (value) => keyText(fromJs(value)) };

export const identity = () => (/** @type {Tree} */ tree) => tree;

export const hash = () => hashTree;

export const asJsonObject = () => (/** @type {Tree} */ tree) => (tagOf(tree) === "dict" ? tree : ["dict", "payload", tree]);

export const flatten = () => (/** @type {Tree} */ tree) => {
  const all = tree === null || typeof tree === "string" ? [...(tree ?? "")] : tagOf(tree) === "dict" ? pairs(tree).map(([key]) => key) : items(tree);
  if (!all) throw new SplError(`${repr(tree).slice(0, 80)} is not iterable`);
  return all;
};

export function print(tag = "") {
  return (/** @type {Application} */ app) => (/** @type {Tree} */ tree) => app.printLine(encode(tag + str(tree)));
}
