// xquery: runs a query on an xml value, and gives each item of the result as a string.
import fontoxpath from "fontoxpath";
import { Attr, Document, Element, Node, serializeToWellFormedString } from "slimdom";
import { SplError } from "../app/errors.mjs";
import { cached } from "../values/caching.mjs";
import { decode, encode } from "../values/rstring.mjs";
import { documentOf } from "./xml.mjs";

/** @import { Reference } from "../values/references.mjs" */

const { evaluateXPath, parseScript } = fontoxpath;
const SYNTAX = "http://www.w3.org/2005/XQueryX";
const XMLNS = "http://www.w3.org/2000/xmlns/";
const OPTIONS = { language: evaluateXPath.XQUERY_3_1_LANGUAGE, annotateAst: false };
/** The codes that an error argument gets. */
const [BAD_QUERY, FAILED] = [2, 3];

/** Takes a query in place of its 0. Nodes stay as they are, a double becomes a number, and a decimal an array of one. */
const WRAPPER = `for $item in 0 return typeswitch ($item)
  case node() | xs:double return $item
  case xs:integer return string($item)
  case xs:decimal return [$item]
  default return string($item)`;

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

/** Parses a query, wraps it, and makes it take its external variables untyped. */
const compiled = cached((query) => {
  const tree = parse(query);
  const [body] = find(tree, "queryBody");
  const [wrapper] = find(parse(WRAPPER), "queryBody");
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

/**
 * An item as XQilla writes it.
 * @param {unknown} item
 */
function textOf(item) {
  if (typeof item === "number") return numberText(item, item !== 0 && (Math.abs(item) < 1e-6 || Math.abs(item) >= 1e6));
  if (Array.isArray(item)) return numberText(item[0], false);
  if (item instanceof Attr) {
    const value = item.value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
    return `${item.namespaceURI ? `{${item.namespaceURI}}` : ""}${item.localName}="${value}"`;
  }
  return item instanceof Node ? serializeToWellFormedString(item instanceof Element ? withNamespaces(item) : item) : String(item);
}

/**
 * XQilla reckons in decimal, so the digits that only binary rounding gives are dropped.
 * @param {number} x
 * @param {boolean} scientific
 */
function numberText(x, scientific) {
  if (!Number.isFinite(x)) return String(x).replace("Infinity", "INF");
  const rounded = Number(x.toPrecision(15));
  if (!scientific) return rounded.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 15 });
  const [digits, exponent] = rounded.toExponential().split("e");
  return `${digits.includes(".") ? digits : `${digits}.0`}E${Number(exponent)}`;
}

/**
 * A copy that declares every namespace in scope, its own first, before its other attributes.
 * @param {Element} element
 */
function withNamespaces(element) {
  const copy = factory.createElementNS(element.namespaceURI, element.nodeName);
  for (let scope = /** @type {Element | null} */ (element); scope; scope = scope.parentElement) {
    const own = scope.namespaceURI ? [{ name: scope.prefix ? `xmlns:${scope.prefix}` : "xmlns", value: scope.namespaceURI }] : [];
    for (const { name, value } of [...own, ...scope.attributes.filter((attribute) => attribute.namespaceURI === XMLNS)]) {
      if (!copy.hasAttribute(name)) copy.setAttributeNS(XMLNS, name, value);
    }
  }
  for (const { namespaceURI, name, value } of element.attributes) copy.setAttributeNS(namespaceURI, name, value);
  copy.append(...element.cloneNode(true).childNodes);
  return copy;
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
