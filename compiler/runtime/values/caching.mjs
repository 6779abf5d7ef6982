// Keeps what is made from a string that recurs, such as a pattern, a query or a set of delimiters.

const MOST_CACHED = 512;

/**
 * Makes a function remember its latest results.
 * @template T
 * @param {(pattern: string) => T} compile
 * @returns {(pattern: string) => T}
 */
export function cached(compile) {
  /** @type {Map<string, T>} */
  const cache = new Map();
  /** @type {T | undefined} */
  let compiled;
  let latest = "";
  return (pattern) => {
    if (pattern === latest && compiled !== undefined) return compiled;
    latest = pattern;
    compiled = cache.get(pattern);
    if (compiled === undefined) {
      if (cache.size === MOST_CACHED) cache.clear();
      cache.set(pattern, (compiled = compile(pattern)));
    }
    return compiled;
  };
}
