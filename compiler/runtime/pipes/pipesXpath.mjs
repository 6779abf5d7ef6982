// Nodes and Sequences over parsed JSON, with the part of XPath that docs/pipes.md lists.
// A name step selects a property, and arrays are transparent: each member is a node of that name.

export class Sequence {
  /** @param {any[]} items */
  constructor(items) {
    this.items = items;
  }

  /** @param {Iterable<any>} values those that are Sequences are spliced in */
  static from(values) {
    return new Sequence([...values].flatMap((value) => (value instanceof Sequence ? value.items : [value])));
  }

  [Symbol.iterator]() {
    return this.items[Symbol.iterator]();
  }

  toArray() {
    return [...this.items];
  }

  toString() {
    return this.items.join("\n");
  }

  toJSON() {
    if (this.items.length > 1) return this.items;
    return this.items[0] instanceof Node ? this.items[0].nodeValue : (this.items[0] ?? null);
  }
}

/** Its fields have the names that a server reserves too, since a script reads any other name as a JSON property. */
export class Node {
  /** @type {any} */
  nodeValue;
  nodeName;
  /** @type {Node | null} */
  parentNode;
  nodeIndex;
  /** @type {Node[] | undefined} */
  #children;

  /**
   * @param {any} value
   * @param {string} name
   * @param {Node | null} parent
   * @param {number} index among the parent's children
   */
  constructor(value, name, parent, index) {
    this.nodeValue = value;
    this.nodeName = name;
    this.parentNode = parent;
    this.nodeIndex = index;
  }

  /** @returns {Node[]} */
  get childNodes() {
    if (this.#children) return this.#children;
    /** @type {Node[]} */
    const found = (this.#children = []);
    /** @type {(value: any, name: string) => void} */
    const add = (value, name) => {
      if (Array.isArray(value)) for (const member of value) add(member, name);
      else if (value !== undefined) found.push(new Node(value, name, this, found.length));
    };
    for (const object of [this.nodeValue].flat(Infinity)) {
      if (typeof object === "object" && object !== null) for (const name of Object.keys(object)) add(object[name], name);
    }
    return found;
  }

  /** @param {string} path */
  xpath(path) {
    return new Sequence(compile(path)({ item: this, position: 1, size: 1 }));
  }

  toObject() {
    return JSON.parse(JSON.stringify(this.nodeValue));
  }

  toString() {
    return typeof this.nodeValue === "object" && this.nodeValue !== null ? JSON.stringify(this.nodeValue) : String(this.nodeValue ?? "");
  }

  valueOf() {
    return typeof this.nodeValue === "object" ? this.toString() : this.nodeValue;
  }

  toJSON() {
    return this.nodeValue;
  }
}

/**
 * A property as a script reads it on a server: a node, or an array of them. A document has only its root.
 * @param {Node} node
 * @param {string | symbol} name
 */
function property(node, name) {
  const { nodeValue: value } = node;
  if (node.parentNode === null) {
    if (name !== "root") return undefined;
    return Array.isArray(value) ? value.map((member, i) => new Node(member, "", node, i)) : new Node(value, "", node, 0);
  }
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, name)) return undefined;
  const found = node.childNodes.filter((child) => child.nodeName === name);
  return Array.isArray(value[name]) ? found : found[0];
}

Object.setPrototypeOf(Node.prototype, new Proxy({}, {
  get: (base, name, node) => (name in base || node === Node.prototype ? Reflect.get(base, name, node) : property(node, name)),
}));

/** @typedef {{ item: any, position: number, size: number }} Focus */
/** @typedef {(focus: Focus) => any[]} Expression */

/** @type {Map<string, Expression>} */
const compiled = new Map();
const cacheSize = 10_000;

/**
 * Throws a SyntaxError for a path outside the subset.
 * @param {string} path
 */
export function compile(path) {
  let expression = compiled.get(path);
  if (!expression) {
    const parser = new Parser(path);
    expression = parser.or();
    parser.expect("");
    if (compiled.size < cacheSize) compiled.set(path, expression);
  }
  return expression;
}

/** @param {any[]} items */
const isTrue = (items) => items.length > 0 && (items[0] instanceof Node || Boolean(items[0]));
/** @param {any[]} items */
const text = (items) => String(items[0] ?? "");

/** @type {Record<string, (args: any[][], focus: Focus) => any[]>} */
const functions = {
  string: (args, { item }) => [text(args[0] ?? [item])],
  data: (args, { item }) => (args[0] ?? [item]).map((each) => each.valueOf()),
  number: (args, { item }) => [Number(text(args[0] ?? [item]).trim() || NaN)],
  name: (args, { item }) => [(args[0] ?? [item])[0]?.nodeName ?? ""],
  count: ([items]) => [items.length],
  not: ([items]) => [!isTrue(items)],
  exists: ([items]) => [items.length > 0],
  empty: ([items]) => [items.length === 0],
  contains: ([whole, part]) => [text(whole).includes(text(part))],
  "starts-with": ([whole, part]) => [text(whole).startsWith(text(part))],
  "ends-with": ([whole, part]) => [text(whole).endsWith(text(part))],
  position: (_, { position }) => [position],
  last: (_, { size }) => [size],
  true: () => [true],
  false: () => [false],
};

/** @type {Record<string, number[]>} The numbers of arguments that each function takes. */
const arities = {
  string: [0, 1], data: [0, 1], number: [0, 1], name: [0, 1], count: [1], not: [1], exists: [1], empty: [1],
  contains: [2], "starts-with": [2], "ends-with": [2], position: [0], last: [0], true: [0], false: [0],
};

/** @type {Record<string, (value: any) => boolean>} */
const kinds = {
  node: () => true,
  text: (value) => typeof value === "string",
  "number-node": (value) => typeof value === "number",
  "boolean-node": (value) => typeof value === "boolean",
  "null-node": (value) => value === null,
  "object-node": (value) => typeof value === "object" && value !== null,
};

/** @type {Record<string, (a: any, b: any) => boolean>} */
const comparisons = {
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const tokens = /'(?:[^']|'')*'|"(?:[^"]|"")*"|\d+(?:\.\d+)?|\/\/|\.\.|[!<>]=|[A-Za-z_\u00c0-\uffff][\w.\-\u00b7-\uffff]*|\S/g;

class Parser {
  /** @param {string} path */
  constructor(path) {
    /** @type {string[]} */
    this.tokens = path.match(tokens) ?? [];
    this.at = 0;
  }

  get next() {
    return this.tokens[this.at] ?? "";
  }

  /** @param {string} token */
  take(token) {
    return this.next === token && ++this.at > 0;
  }

  /** @param {string} token */
  expect(token) {
    if (!this.take(token)) throw new SyntaxError(this.next ? `\`${this.next}\` is not understood here` : "it ends too soon");
  }

  /** @returns {Expression} */
  or() {
    const left = this.and();
    if (!this.take("or")) return left;
    const right = this.or();
    return (focus) => [isTrue(left(focus)) || isTrue(right(focus))];
  }

  /** @returns {Expression} */
  and() {
    const left = this.comparison();
    if (!this.take("and")) return left;
    const right = this.and();
    return (focus) => [isTrue(left(focus)) && isTrue(right(focus))];
  }

  /** @returns {Expression} */
  comparison() {
    const left = this.union();
    if (!Object.hasOwn(comparisons, this.next)) return left;
    const compare = comparisons[this.tokens[this.at++]];
    const right = this.union();
    /** @type {(a: any, b: any) => boolean} */
    const holds = (a, b) => (typeof a === "number" || typeof b === "number" ? compare(Number(a), Number(b)) : compare(String(a), String(b)));
    return (focus) => {
      const others = right(focus);
      return [left(focus).some((a) => others.some((b) => holds(a.valueOf(), b.valueOf())))];
    };
  }

  /** @returns {Expression} */
  union() {
    const left = this.path();
    if (!this.take("|")) return left;
    const right = this.union();
    return (focus) => inOrder([...left(focus), ...right(focus)]);
  }

  /** @returns {Expression} */
  path() {
    const absolute = this.next === "/" || this.next === "//";
    /** @type {Expression[]} */
    const steps = [absolute ? ({ item }) => [ancestry(item)[0]] : this.step()];
    if (this.next === "/" && absolute && this.at === this.tokens.length - 1) this.at++;
    while (this.next === "/" || this.next === "//") {
      if (this.tokens[this.at++] === "//") steps.push(({ item }) => family(item, []));
      steps.push(this.step());
    }
    const [first, ...rest] = steps;
    return (focus) => rest.reduce((items, step) => {
      const found = items.flatMap((item, i) => step({ item, position: i + 1, size: items.length }));
      return items.length > 1 ? inOrder(found) : found;
    }, first(focus));
  }

  /** @returns {Expression} */
  step() {
    let select = this.primary();
    while (this.take("[")) {
      const [candidates, predicate] = [select, this.or()];
      this.expect("]");
      select = (focus) => candidates(focus).filter((item, i, all) => {
        const verdict = predicate({ item, position: i + 1, size: all.length });
        return typeof verdict[0] === "number" ? verdict[0] === i + 1 : isTrue(verdict);
      });
    }
    return select;
  }

  /** @returns {Expression} */
  primary() {
    if (this.take(".")) return ({ item }) => [item];
    if (this.take("..")) return ({ item }) => (item.parentNode ? [item.parentNode] : []);
    if (this.take("*")) return ({ item }) => item.childNodes ?? [];
    if (this.take("(")) {
      const inner = this.or();
      this.expect(")");
      return inner;
    }
    if (/^(\d|['"].)/.test(this.next)) {
      const value = this.literal();
      return () => [value];
    }
    if (this.tokens[this.at + 1] === ":" && this.take("fn")) this.at++;
    if (!/^[A-Za-z_\u00c0-\uffff]/.test(this.next)) this.expect("a name");
    const name = this.tokens[this.at++];
    if (!this.take("(")) return children(name, kinds.node);
    if (Object.hasOwn(kinds, name)) {
      const wanted = /^['"]./.test(this.next) ? String(this.literal()) : undefined;
      this.expect(")");
      return children(wanted, kinds[name]);
    }
    if (!Object.hasOwn(functions, name)) throw new SyntaxError(`the function \`${name}\` is not available`);
    /** @type {Expression[]} */
    const args = [];
    while (!this.take(")")) {
      if (args.length > 0) this.expect(",");
      args.push(this.or());
    }
    if (!arities[name].includes(args.length)) throw new SyntaxError(`the function \`${name}\` takes ${arities[name].join(" or ")} argument(s), not ${args.length}`);
    return (focus) => functions[name](args.map((arg) => arg(focus)), focus);
  }

  literal() {
    const token = this.tokens[this.at++];
    return /^\d/.test(token) ? Number(token) : token.slice(1, -1).replaceAll(token[0] + token[0], token[0]);
  }
}

/**
 * @param {string | undefined} name
 * @param {(value: any) => boolean} isKind
 * @returns {Expression}
 */
function children(name, isKind) {
  return ({ item }) => (item instanceof Node ? item.childNodes : []).filter((child) => (name === undefined || child.nodeName === name) && isKind(child.nodeValue));
}

/**
 * A node and all below it, in document order.
 * @param {Node} node
 * @param {Node[]} found
 */
function family(node, found) {
  found.push(node);
  for (const child of node.childNodes ?? []) family(child, found);
  return found;
}

/**
 * The nodes from the root down to this one.
 * @param {Node} node
 */
function ancestry(node) {
  const line = [node];
  for (let above = node.parentNode; above; above = above.parentNode) line.push(above);
  return line.reverse();
}

/**
 * Puts nodes in document order, each once. Other items stay as they are.
 * @param {any[]} items
 */
function inOrder(items) {
  if (items.length < 2 || !(items[0] instanceof Node)) return items;
  return [...new Set(items)].map(ancestry).sort((a, b) => {
    const fork = a.findIndex((node, depth) => node !== b[depth]);
    return fork < 0 || fork >= b.length ? a.length - b.length : a[fork].nodeIndex - b[fork].nodeIndex;
  }).map((line) => line[line.length - 1]);
}
