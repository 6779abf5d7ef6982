// optional<T>: null, or the content.
import { SplError } from "../app/errors.mjs";

/**
 * @template T
 * @param {T | null} value
 */
export function unwrap(value) {
  if (value === null) throw new SplError("an optional that is null was unwrapped");
  return value;
}

/**
 * @template T, U
 * @param {T | null} value
 * @param {(content: T) => U} convert
 */
export function map(value, convert) {
  return value === null ? null : convert(value);
}
