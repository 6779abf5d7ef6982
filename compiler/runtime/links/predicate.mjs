// The little language of subscriptions, filters and evalPredicate, as in `a == "hi" && (4 in b || id % 8 == 3)`.
// A text is parsed once, into a test of a tuple or of a stream's properties.
import { SplError } from "../app/errors.mjs";
import { parse as parseValue } from "../values/scanning.mjs";

/** @typedef {Record<string, any>} Values */
/** @typedef {Record<string, string>} Types The SPL type of each name. */
/** @typedef {{ text: string, test: (values: Values) => boolean }} Predicate The text is in IBM's normal form. */
/** @typedef {{ text: string, type: string | undefined, get: (values: Values) => any }} Operand */
/** @typedef {{ text: string, value: string | boolean | number | bigint }} Literal */

const TOKEN = /\s*("(?:[^"\\]|\\[^])*"|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?l?|\w+|[<>=!]=|<<|>>|&&|\|\||\S)/gy;
const MAX_DEPTH = 200;
const MAX_CACHED = 100;

/** @type {Record<string, (a: any, b: any) => boolean>} Numbers and BigInts compare by value. */
const RELATIONS = {
  "==": (a, b) => a == b,
  "!=": (a, b) => a != b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** @type {Record<string, (a: bigint, b: bigint) => bigint>[]} Loosest first. */
const ARITHMETIC = [
  { "|": (a, b) => a | b },
  { "^": (a, b) => a ^ b },
  { "&": (a, b) => a & b },
  { "<<": (a, b) => a << (b & 63n), ">>": (a, b) => a >> (b & 63n) },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b },
];

/** @param {unknown} value */
function kindOf(value) {
  return typeof value === "bigint" ? "number" : typeof value;
}

/** @param {string | undefined} type */
function elementOf(type) {
  return type?.match(/^list<(\w+)>(\[\d+\])?$/)?.[1];
}

/**
 * Brings a result into the range of an integer type.
 * @param {string} type
 * @returns {(n: bigint) => bigint}
 */
function wrapper(type = "int64") {
  const bits = Number(type.replace(/\D/g, ""));
  return type.startsWith("u") ? (n) => BigInt.asUintN(bits, n) : (n) => BigInt.asIntN(bits, n);
}

class Parser {
  #at = 0;

  /**
   * @param {string} text
   * @param {Types} [types] Without them any name may be used, and one that is missing or of another kind fails its test.
   */
  constructor(text, types) {
    this.tokens = Array.from(text.matchAll(TOKEN), (match) => match[1]);
    this.types = types;
    /** For the position of each opening parenthesis, that of the closing one. */
    this.closers = new Map();
    const open = [];
    for (const [i, token] of this.tokens.entries()) {
      if (token === "(" && open.push(i) > MAX_DEPTH) throw new SplError(`parentheses may nest at most ${MAX_DEPTH} deep`);
      if (token === ")") this.closers.set(open.pop(), i);
    }
  }

  whole() {
    const predicate = this.#clause("||");
    return this.#at < this.tokens.length ? this.#expected("&& or ||") : predicate;
  }

  /**
   * @param {string} what
   * @returns {never}
   */
  #expected(what) {
    throw new SplError(`expected ${what}, found ${this.tokens[this.#at] ?? "the end"}`);
  }

  /** @param {string} token */
  #accept(token) {
    if (this.tokens[this.#at] !== token) return false;
    this.#at++;
    return true;
  }

  /** @param {string} token */
  #expect(token) {
    if (!this.#accept(token)) this.#expected(token);
  }

  /**
   * @param {"&&" | "||"} joiner
   * @returns {Predicate}
   */
  #clause(joiner) {
    /** @type {Predicate[]} */
    const parts = [];
    do parts.push(joiner === "||" ? this.#clause("&&") : this.#term());
    while (this.#accept(joiner));
    if (parts.length === 1) return parts[0];
    return {
      text: parts.map(({ text }) => `(${text})`).join(` ${joiner} `),
      test: joiner === "||" ? (values) => parts.some(({ test }) => test(values)) : (values) => parts.every(({ test }) => test(values)),
    };
  }

  /** @returns {Predicate} */
  #term() {
    const [token, after] = [this.tokens[this.#at], this.tokens[this.closers.get(this.#at) + 1]];
    if (token === "(" && [undefined, ")", "&&", "||"].includes(after)) {
      this.#at++;
      const inner = this.#clause("||");
      this.#expect(")");
      return inner;
    }
    if (/^(["\d.+-]|true$|false$)/.test(token)) return this.#membership();
    const negated = this.#accept("!");
    const operand = this.#arithmetic(0);
    const relation = this.tokens[this.#at];
    if (negated || !Object.hasOwn(RELATIONS, relation)) {
      if (operand.type !== "boolean") this.#expected("a comparison");
      return { text: negated ? `!${operand.text}` : operand.text, test: (values) => operand.get(values) === !negated };
    }
    this.#at++;
    const literal = this.#literal();
    const holds = comparison(relation, operand, literal);
    return { text: `${operand.text} ${relation} ${literal.text}`, test: (values) => holds(operand.get(values)) };
  }

  /** @returns {Predicate} */
  #membership() {
    const literal = this.#literal();
    this.#expect("in");
    const list = this.#name();
    const isIt = comparison("==", { ...list, type: this.#elementType(list) }, literal);
    return {
      text: `${literal.text} in ${list.text}`,
      test(values) {
        const elements = list.get(values);
        return Array.isArray(elements) && elements.some(isIt);
      },
    };
  }

  /** @param {Operand} list */
  #elementType(list) {
    if (this.types && !elementOf(list.type)) throw new SplError(`${list.text} is ${list.type}, not a list`);
    return elementOf(list.type);
  }

  /**
   * @param {number} level
   * @returns {Operand}
   */
  #arithmetic(level) {
    if (level === ARITHMETIC.length) return this.#primary();
    let operand = this.#arithmetic(level + 1);
    while (Object.hasOwn(ARITHMETIC[level], this.tokens[this.#at])) {
      const op = this.tokens[this.#at++];
      const { value, text } = this.#literal();
      if (typeof value !== "bigint" || (value === 0n && "/%".includes(op))) throw new SplError(`${op} cannot be followed by ${text}`);
      const apply = ARITHMETIC[level][op];
      operand = computed(operand, `${operand.text} ${op} ${text}`, (n) => apply(n, value));
    }
    return operand;
  }

  /** @returns {Operand} */
  #primary() {
    const inverted = this.#accept("~");
    const operand = this.#accept("(") ? this.#grouped() : this.#element();
    return inverted ? computed(operand, `~${operand.text}`, (n) => ~n) : operand;
  }

  #grouped() {
    const inner = this.#arithmetic(0);
    this.#expect(")");
    return inner.text.includes(" ") ? { ...inner, text: `(${inner.text})` } : inner;
  }

  /** @returns {Operand} */
  #element() {
    const list = this.#name();
    if (!this.#accept("[")) return list;
    const { value, text } = this.#literal();
    if (typeof value !== "bigint" || value < 0) throw new SplError(`${text} is not an index`);
    this.#expect("]");
    const get = (/** @type {Values} */ values) => (Array.isArray(list.get(values)) ? list.get(values)[Number(value)] : undefined);
    return { text: `${list.text}[${text}]`, type: this.#elementType(list), get };
  }

  /** @returns {Operand} */
  #name() {
    const name = this.tokens[this.#at] ?? "";
    if (!/^[A-Za-z_]/.test(name)) this.#expected("a name");
    if (this.types && !Object.hasOwn(this.types, name)) throw new SplError(`there is no attribute ${name}`);
    this.#at++;
    return { text: name, type: this.types?.[name], get: (values) => values[name] };
  }

  /** @returns {Literal} */
  #literal() {
    const sign = this.#accept("-") ? "-" : (this.#accept("+"), "");
    const text = sign + (this.tokens[this.#at] ?? "").replace(/(?<=\d)l$/, "");
    if (!/^(-?\.?\d|".|true$|false$)/s.test(text)) this.#expected("a literal");
    this.#at++;
    if (text.startsWith('"')) return { text, value: parseValue(text, (input) => input.quoted(), "rstring") };
    if (/^[tf]/.test(text)) return { text, value: text === "true" };
    return { text, value: /^-?\d+$/.test(text) ? BigInt(text) : Number(text) };
  }
}

/**
 * @param {Operand} operand
 * @param {string} text
 * @param {(n: bigint) => bigint} compute
 * @returns {Operand}
 */
function computed({ type, get, text: name }, text, compute) {
  if (type && !/^u?int\d+$/.test(type)) throw new SplError(`${name} is ${type}, not an integer`);
  const wrap = wrapper(type);
  return {
    text,
    type,
    get(values) {
      const n = get(values);
      return typeof n === "bigint" || Number.isInteger(n) ? wrap(compute(BigInt(n))) : undefined;
    },
  };
}

/**
 * @param {string} relation
 * @param {Operand} operand
 * @param {Literal} literal
 * @returns {(value: unknown) => boolean}
 */
function comparison(relation, operand, literal) {
  const kind = kindOf(literal.value);
  if (operand.type && !suits(operand.type, literal.value)) {
    throw new SplError(`${operand.text} is ${operand.type}, and cannot be compared with ${literal.text}`);
  }
  const wanted = operand.type === "float32" ? Math.fround(Number(literal.value)) : literal.value;
  const holds = RELATIONS[relation];
  return (value) => kindOf(value) === kind && holds(value, wanted);
}

/**
 * @param {string} type
 * @param {Literal["value"]} value
 */
function suits(type, value) {
  if (typeof value === "string") return /^rstring(\[|$)/.test(type);
  if (typeof value === "boolean") return type === "boolean";
  if (type.startsWith("float")) return true;
  const whole = typeof value === "bigint" || Number.isInteger(value);
  return /^u?int\d+$/.test(type) && whole && wrapper(type)(BigInt(value)) === BigInt(value);
}

/**
 * @param {string} text
 * @param {Types} [types]
 * @returns {Predicate | SplError}
 */
export function parse(text, types) {
  try {
    return new Parser(text, types).whole();
  } catch (error) {
    if (error instanceof SplError) return error;
    throw error;
  }
}

/** @type {WeakMap<Types, Map<string, Predicate | SplError>>} */
const caches = new WeakMap();

/**
 * SPL's evalPredicate.
 * @param {string} text
 * @param {Values} tuple
 * @param {{ value: number }} error
 * @param {() => Types} typesOf
 */
export function evaluate(text, tuple, error, typesOf) {
  const types = typesOf();
  let cache = caches.get(types);
  if (!cache || cache.size > MAX_CACHED) caches.set(types, (cache = new Map()));
  let predicate = cache.get(text);
  if (!predicate) cache.set(text, (predicate = parse(text, types)));
  error.value = predicate instanceof SplError ? 1 : 0;
  return !(predicate instanceof SplError) && predicate.test(tuple);
}
