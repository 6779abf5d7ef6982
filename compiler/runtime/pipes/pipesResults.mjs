// The result of a Pipes graph, for a stream of documents.
import { serialize } from "./pipesNodes.mjs";

/**
 * The result as plain JSON values, or nothing for null, which would end a Node stream.
 * @param {unknown} result
 */
export function of(result) {
  const value = JSON.parse(serialize(result, 0));
  return value === null ? [] : [value];
}
