// xquery: runs a query on an xml value, and gives each item of the result as a string.
import fontoxpath from "fontoxpath";
import { Attr, Document, Node, serializeToWellFormedString } from "slimdom";
import { SplError } from "./errors.mjs";
import { cached } from "./regex.mjs";
import { decode, encode } from "./rstring.mjs";
import { documentOf } from "./xml.mjs";

/** @import { Element } from "slimdom" */
/** @import { Reference } from "./references.mjs" */

const { evaluateXPath, parseScript } = fontoxpath;
const SYNTAX = "http://www.w3.org/2005/XQueryX";
const OPTIONS = { language: evaluateXPath.XQUERY_3_1_LANGUAGE, annotateAst: false };
/** The codes that an error argument gets. */
const [BAD_QUERY, FAILED] = [2, 3];

const factory = new Document();

/**
 * @param {string} query
 * @returns {Element}
 */
function parse(query) {
  return parseScript(query, OPTIONS, factory);
}

/**
 * @param {Element} tree
 * @param {string} name
 */
function find(tree, name) {
  return tree.getElementsByTagNameNS(SYNTAX, name);
}

/** Parses a query, and makes it turn atomic values to strings by the rules of XQuery, and take its external variables untyped. */
const compiled = cached((query) => {
  const tree = parse(query);
  const [body] = find(tree, "queryBody");
  const [wrapper] = find(parse("for $item in 0 return if ($item instance of node()) then $item else string($item)"), "queryBody");
  find(wrapper, "integerConstantExpr")[0].replaceWith(...body.children);
  body.replaceWith(wrapper);
  const externals = find(tree, "external").map((external, i) => {
    const declaration = /** @type {Element} */ (external.parentElement);
    const [type = "untypedAtomic"] = declaration.children.filter((part) => part.localName === "typeDeclaration").flatMap((part) => find(part, "atomicType").map((name) => name.textContent));
    external.replaceWith(find(parse(`declare variable $v := $spl2jsExternal${i} cast as xs:${type}; 0`), "varValue")[0]);
    return find(declaration, "varName")[0].textContent ?? "";
  });
  // fontoxpath keeps the value of a declared variable with the compiled query.
  return { tree, externals, options: { ...OPTIONS, disableCache: find(tree, "varDecl").length > 0 } };
});

/** Several queries often follow one another on one value. */
let latest = { xml: "", document: new Document() };

/** @param {unknown} item */
function textOf(item) {
  if (item instanceof Attr) return `{${item.namespaceURI ?? ""}}${item.localName}="${item.value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;")}"`;
  return item instanceof Node ? serializeToWellFormedString(item) : String(item);
}

/**
 * @param {string} xml
 * @param {string} query
 * @param {{ get(name: string): string | undefined }} [variables]
 * @param {Reference<number>} [error] If there is none, a failure is thrown.
 */
export function wide(xml, query, variables, error) {
  if (xml !== latest.xml || xml === "") latest = { xml, document: documentOf(xml) };
  try {
    const { tree, externals, options } = compiled(query);
    /** @type {Record<string, string>} */
    const values = {};
    externals.forEach((name, i) => {
      const value = variables?.get(name);
      if (value === undefined) throw new Error(`XPDY0002: the variable $${name} has no value`);
      values[`spl2jsExternal${i}`] = value;
    });
    const items = evaluateXPath(tree, latest.document, null, values, evaluateXPath.ALL_RESULTS_TYPE, options);
    if (error) error.value = 0;
    return items.map(textOf);
  } catch (cause) {
    const message = /** @type {Error} */ (cause).message;
    const coded = /\b(?:X[PQ](?:ST|DY|TY)|FO[A-Z]{2})\d{4}\b.*/.exec(message)?.[0];
    // An error without a code of XQuery, or a function that is unknown, may be a limit of ours, which must not pass for a result.
    if (!error || !coded || /^XPST0017.*(?:doc|collection|format-|collation)/.test(coded)) throw new SplError(`the query ${JSON.stringify(query)} failed: ${(coded ?? message).slice(0, 300)}`);
    error.value = /^X.ST/.test(coded) ? BAD_QUERY : FAILED;
    return [];
  }
}

/**
 * The same for rstrings.
 * @param {string} xml
 * @param {string} query
 * @param {{ get(name: string): string | undefined }} [variables]
 * @param {Reference<number>} [error]
 */
export function run(xml, query, variables, error) {
  /** @param {string} name */
  const get = (name) => {
    const value = variables?.get(encode(name));
    return value && decode(value);
  };
  return wide(xml, decode(query), { get }, error).map(encode);
}
