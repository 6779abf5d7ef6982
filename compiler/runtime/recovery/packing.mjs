// Turns state into rows that JSON can hold, and back. Each object is one row, so sharing and cycles
// survive, and so does all that decides a table's order: that of its entries, and its `buckets`.
import { SplError } from "../app/errors.mjs";
import { savedForms } from "./savedForms.mjs";

/** @typedef {[kind: string | number, items: unknown[], fields: Record<string, unknown>]} Row */

const bits = new DataView(new ArrayBuffer(8));
const TYPED = { Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array };

export class Packer {
  /** @type {object[]} */
  #prototypes = [];
  /** @type {unknown[]} */
  #functions = [];

  /** @param {object[]} shapes An empty table of each type that is a class with functions in it. */
  constructor(shapes = []) {
    for (const shape of shapes) {
      this.#prototypes.push(Object.getPrototypeOf(shape));
      this.#functions.push(...Object.values(shape).filter((field) => typeof field === "function"));
    }
  }

  /**
   * The first row is a list that holds the value.
   * @param {unknown} root
   * @returns {Generator<Row>}
   */
  *pack(root) {
    /** @type {Map<any, number>} */
    const places = new Map([[[root], 0]]);
    const pack = (/** @type {unknown} */ value) => {
      if (typeof value !== "object" || value === null) return this.#packScalar(value);
      if (!places.has(value)) places.set(value, places.size);
      return [places.get(value)];
    };
    for (const object of places.keys()) {
      const form = savedForms.find(({ save }) => save(object) !== undefined);
      if (form) {
        yield [form.kind, [form.save(object)], {}];
      } else if (Array.isArray(object)) {
        yield [Object.isFrozen(object) ? "FrozenArray" : "Array", Array.from(object, pack), {}];
      } else if (ArrayBuffer.isView(object) && object.constructor.name in TYPED) {
        yield [object.constructor.name, Array.from(/** @type {Uint8Array} */ (object), pack), {}];
      } else {
        const items = object instanceof Map ? [...object].flat() : object instanceof Set ? [...object] : [];
        yield [this.#kindOf(object), items.map(pack), Object.fromEntries(Object.entries(object).map(([name, value]) => [name, pack(value)]))];
      }
    }
  }

  /** @param {object} object */
  #kindOf(object) {
    const prototype = Object.getPrototypeOf(object) ?? Object.prototype;
    if (prototype === Object.prototype || prototype === Map.prototype || prototype === Set.prototype) return prototype.constructor.name;
    return placeIn(this.#prototypes, prototype, `a ${prototype.constructor.name}`);
  }

  /** @param {unknown} value */
  #packScalar(value) {
    switch (typeof value) {
      case "number":
        if (Number.isFinite(value) && !Object.is(value, -0)) return value;
        // Programs can see the sign of a NaN.
        bits.setFloat64(0, value);
        return ["float", bits.getBigUint64(0).toString(16)];
      case "bigint":
        return ["bigint", String(value)];
      case "undefined":
        return ["undefined"];
      case "function":
      case "symbol":
        return ["function", placeIn(this.#functions, value, `a ${typeof value}`)];
      default:
        return value;
    }
  }

  /**
   * @param {Row[]} rows
   * @returns {any}
   */
  unpack(rows) {
    const objects = rows.map((row) => this.#blank(row));
    const unpack = (/** @type {any} */ value) => {
      if (!Array.isArray(value)) return value;
      const [tag, text] = value;
      if (typeof tag === "number") return objects[tag];
      if (tag !== "float") return tag === "bigint" ? BigInt(text) : tag === "function" ? this.#functions[text] : undefined;
      bits.setBigUint64(0, BigInt(`0x${text}`));
      return bits.getFloat64(0);
    };
    rows.forEach(([kind, items, fields], place) => {
      if (formOf(kind)) return;
      const object = objects[place];
      for (let i = 0; i < items.length; i++) {
        if (kind === "Map") object.set(unpack(items[i]), unpack(items[++i]));
        else if (kind === "Set") object.add(unpack(items[i]));
        else object[i] = unpack(items[i]);
      }
      // An attribute may be named __proto__, which an assignment would take for something else.
      for (const [name, value] of Object.entries(fields)) Object.defineProperty(object, name, { value: unpack(value), writable: true, enumerable: true, configurable: true });
      if (kind === "FrozenArray") Object.freeze(object);
    });
    return objects[0][0];
  }

  /**
   * @param {Row} row
   * @returns {any}
   */
  #blank([kind, items]) {
    if (typeof kind === "number") return Object.create(this.#prototypes[kind]);
    const form = formOf(kind);
    if (form) return form.load(items[0]);
    if (kind in TYPED) return new TYPED[/** @type {keyof typeof TYPED} */ (kind)](items.length);
    return kind === "Array" || kind === "FrozenArray" ? [] : kind === "Map" ? new Map() : kind === "Set" ? new Set() : {};
  }
}

/** @param {string | number} kind */
function formOf(kind) {
  return savedForms.find((form) => form.kind === kind);
}

/**
 * @param {unknown[]} known
 * @param {unknown} value
 * @param {string} description
 */
function placeIn(known, value, description) {
  const place = known.indexOf(value);
  if (place < 0) throw new SplError(`state must be plain data to be saved, but it holds ${description}`);
  return place;
}
