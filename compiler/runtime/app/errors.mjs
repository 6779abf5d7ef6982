// The errors that an application can raise.

/** A run-time error of SPL, such as an index out of range. It is the program's fault, not ours. */
export class SplError extends Error {
  name = "SplError";
}

/** @type {WeakSet<object>} */
const fatal = new WeakSet();

/**
 * Marks an error as one that no @catch may handle.
 * @template {object} E
 * @param {E} error
 */
export function uncatchable(error) {
  fatal.add(error);
  return error;
}

/** @param {unknown} error */
export function isCatchable(error) {
  return error instanceof SplError && !fatal.has(error);
}

/**
 * @param {number | bigint} index
 * @param {number} size
 * @returns {never}
 */
export function outOfRange(index, size) {
  throw new SplError(`the index ${index} is out of range, as the size is ${size}`);
}

/**
 * IBM's runtime dies of SIGFPE here, whatever is annotated.
 * @returns {never}
 */
export function divisionByZero() {
  throw uncatchable(new SplError("integer division by zero"));
}

/**
 * @param {number} port
 * @returns {never}
 */
export function badPort(port) {
  throw new SplError(`there is no output port ${port} for what is being submitted`);
}

/** @returns {never} */
export function abort() {
  throw uncatchable(new SplError("the application called abort()"));
}
