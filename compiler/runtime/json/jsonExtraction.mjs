// extractFromJSON. It looks for a tuple's attributes at any depth, takes the first member of each name,
// passes over a value of the wrong kind, and stops in silence where the text is malformed.
import { fromFloat, signed } from "../values/int64.mjs";
import { JsonScanner, Malformed } from "./jsonScanning.mjs";

/**
 * A tuple being filled.
 * @typedef {object} Frame
 * @property {any} tuple
 * @property {string[]} missing The attributes that have not been met.
 * @property {(input: Extractor, tuple: any, key: string) => void} read
 * @property {Frame} [outer] Takes the members that follow once none is missing.
 */

export class Extractor extends JsonScanner {
  /** @type {Frame | undefined} */
  #frame;

  /**
   * Fills a tuple from the object that comes next.
   * @template T
   * @param {T} tuple
   * @param {string[]} names
   * @param {(input: Extractor, tuple: T, key: string) => void} read
   * @param {boolean} isAttribute Whether the tuple is an attribute of the one being filled.
   */
  fill(tuple, names, read, isAttribute) {
    const outer = this.#frame;
    this.#frame = { tuple, missing: names.slice(), read, outer: isAttribute ? outer : undefined };
    this.#search();
    this.#frame = outer;
    return tuple;
  }

  #search() {
    const kind = this.kind();
    if (kind === "object") for (let key = this.firstKey(); key !== undefined; key = this.nextKey()) this.#member(key);
    else if (kind === "array") for (let more = this.firstElement(); more; more = this.nextElement()) this.#search();
    else this.skip();
  }

  /** @param {string} key */
  #member(key) {
    let frame = /** @type {Frame} */ (this.#frame);
    if (frame.missing.length === 0 && frame.outer) frame = this.#frame = frame.outer;
    const { missing } = frame;
    const i = missing.indexOf(key);
    if (i < 0) return this.#search();
    missing[i] = missing[missing.length - 1];
    missing.pop();
    frame.read(this, frame.tuple, key);
  }

  /**
   * Whether the attribute's value is of that kind. If not, it is searched for other attributes.
   * @param {string} [kind]
   */
  finds(kind) {
    if (this.kind() === kind) return true;
    this.#search();
    return false;
  }

  /**
   * Whether the element is of that kind. If not, it is passed over.
   * @param {string} [kind]
   */
  holds(kind) {
    if (this.kind() === kind) return true;
    this.skip();
    return false;
  }

  /** Gives an int64, for the caller to wrap. */
  integer() {
    const n = this.number();
    return this.wasInteger ? signed(n) : fromFloat(Number(n));
  }
}

/**
 * @template T
 * @param {string} text
 * @param {T} tuple
 * @param {(input: Extractor, tuple: T) => unknown} fill
 */
export function extract(text, tuple, fill) {
  try {
    fill(new Extractor(text, false), tuple);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
  }
  return tuple;
}
