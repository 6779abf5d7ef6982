// A mutable argument that is not a container is passed as an object whose `value` is the place.

/**
 * @template T
 * @typedef {{ value: T }} Reference
 */

/**
 * A reference to an attribute or an element. As in C++, making one fails if there is no such place.
 * @template T
 * @param {() => T} get
 * @param {(value: T) => unknown} set
 * @returns {Reference<T>}
 */
export function to(get, set) {
  get();
  return {
    get value() {
      return get();
    },
    set value(value) {
      set(value);
    },
  };
}
