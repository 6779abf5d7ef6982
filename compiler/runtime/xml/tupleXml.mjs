// Casts between tuples and xml, in IBM's format of <tuple>, <attr>, <list>, <set>, <map>, <key> and <value>.
import { SplError } from "../app/errors.mjs";
import { make } from "../builtins/literals.mjs";
import { encode } from "../values/rstring.mjs";
import { documentOf } from "./xml.mjs";

/** @import { Element } from "slimdom" */
/**
 * How a type is written inside an element, and read from one. Only a scalar has a `type`.
 * @typedef {{ type?: string, write(value: any, indent: string): string, read(holder: Element): any }} Form
 */

const NAMESPACE = "http://www.ibm.com/xmlns/prod/streams/spl/tuple";

/**
 * @param {string} attribute
 * @param {Form} form
 */
function typed(attribute, { type }) {
  return type ? ` ${attribute}="${type}"` : "";
}

/**
 * @param {string} name
 * @param {Form} form
 * @param {unknown} value
 * @param {string} indent That of the parent.
 */
function element(name, form, value, indent, attributes = "") {
  const content = form.type ? form.write(value, "") : `\n${form.write(value, `${indent}    `)}${indent}  `;
  return `${indent}  <${name}${attributes}>${content}</${name}>\n`;
}

/**
 * The children with a name, of the holder's child with another.
 * @param {{ children: Element[] }} holder
 * @param {string} container
 * @param {string} name
 */
function partsOf(holder, container, name) {
  const found = holder.children.find((child) => child.localName === container && child.namespaceURI === NAMESPACE);
  if (!found) throw new SplError(`the xml cannot be cast to a tuple, as a <${container}> in the namespace ${NAMESPACE} is missing`);
  return found.children.filter((child) => child.localName === name);
}

/**
 * @template T
 * @param {string} type
 * @param {(value: T) => string} text
 * @param {(text: string) => T} parse
 * @param {T} zero
 * @returns {Form}
 */
export function scalar(type, text, parse, zero) {
  return {
    type,
    write: (value) => text(value).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("]]>", "]]&gt;"),
    read: ({ textContent }) => (textContent ? parse(encode(textContent)) : zero),
  };
}

/**
 * @param {string} type
 * @param {(text: string) => string} parse
 */
export function string(type, parse) {
  return scalar(type, (s) => make(type === "ustring" ? encode(s) : s), parse, "");
}

/**
 * @template C
 * @param {"list" | "set"} name
 * @param {Form} form
 * @param {(collection: C) => unknown[]} elements
 * @param {(elements: unknown[]) => C} collect
 * @returns {Form}
 */
export function collection(name, form, elements, collect) {
  const opener = `<${name}${typed("elementType", form)}>${form.type ? "\n" : ""}`;
  return {
    write: (value, indent) => `${indent}${opener}${elements(value).map((part) => element("value", form, part, indent)).join("")}${indent}</${name}>\n`,
    read: (holder) => collect(partsOf(holder, name, "value").map(form.read)),
  };
}

/**
 * @template K
 * @template {{ get(key: K): unknown }} M
 * @param {Form} keyForm
 * @param {Form} valueForm
 * @param {(map: M) => K[]} keys
 * @param {(entries: unknown[][]) => M} collect
 * @returns {Form}
 */
export function map(keyForm, valueForm, keys, collect) {
  return {
    write(table, indent) {
      const entries = keys(table).map((key) => element("key", keyForm, key, indent) + element("value", valueForm, table.get(key), indent));
      return `${indent}<map${typed("keyType", keyForm)}${typed("valueType", valueForm)}>\n${entries.join("")}${indent}</map>\n`;
    },
    read(holder) {
      const [allKeys, values] = [partsOf(holder, "map", "key"), partsOf(holder, "map", "value")];
      if (allKeys.length !== values.length) throw new SplError("the xml cannot be cast to a tuple, as a <map> lacks a key or a value");
      return collect(allKeys.map((key, i) => [keyForm.read(key), valueForm.read(values[i])]));
    },
  };
}

/**
 * @param {Record<string, Form>} attributes
 * @returns {Form & { read(holder: { children: Element[] }): any }}
 */
export function tuple(attributes) {
  const forms = Object.entries(attributes);
  return {
    write(value, indent) {
      const parts = forms.map(([name, form]) => element("attr", form, value[name], indent, ` name="${name}"${typed("type", form)}`));
      return `${indent}<tuple${indent ? "" : ` xmlns="${NAMESPACE}"`}>\n${parts.join("")}${indent}</tuple>\n`;
    },
    read(/** @type {{ children: Element[] }} */ holder) {
      const parts = partsOf(holder, "tuple", "attr");
      return Object.fromEntries(
        forms.map(([name, form], i) => {
          if (parts[i]?.getAttribute("name") !== name) throw new SplError(`the xml cannot be cast to a tuple, as its attribute ${i + 1} is not ${name}`);
          return [name, form.read(parts[i])];
        }),
      );
    },
  };
}

/**
 * @param {unknown} value
 * @param {Form} form
 */
export function fromTuple(value, form) {
  return form.write(value, "");
}

/**
 * @param {string} xml
 * @param {ReturnType<typeof tuple>} form
 */
export function toTuple(xml, form) {
  return form.read(documentOf(xml));
}
