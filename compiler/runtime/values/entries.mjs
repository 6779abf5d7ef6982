// The entries of a map literal whose keys are computed.

/**
 * Leaves out each entry whose key an earlier one has.
 * @template K, V
 * @param {[K, V][]} entries
 * @param {(key: K) => unknown} identity Gives the same primitive for equal keys.
 */
export function firstOfEachKey(entries, identity) {
  const seen = new Set();
  return entries.filter(([key]) => seen.size < seen.add(identity(key)).size);
}
