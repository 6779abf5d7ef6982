// The queues of a Barrier or a Pair: one lane for each input port.
import { create as createFifo, push, shift, size, toArray } from "../app/fifo.mjs";

/** @import { Fifo } from "../app/fifo.mjs" */
/** @typedef {Fifo<object>[]} Lanes */

/**
 * @param {number} ports
 * @returns {Lanes}
 */
export function create(ports) {
  return Array.from({ length: ports }, () => createFifo());
}

/**
 * Adds a tuple. If every lane then has one, takes the first of each.
 * @param {Lanes} lanes
 * @param {number} port
 * @param {object} tuple
 */
export function add(lanes, port, tuple) {
  return push(lanes[port], tuple) === 1 && lanes.every(size) ? lanes.map(shift) : undefined;
}

/**
 * The same within a partition, which is kept only while it holds a tuple.
 * @param {Map<unknown, Lanes>} partitions
 * @param {unknown} key
 * @param {number} ports
 * @param {number} port
 * @param {object} tuple
 */
export function addByKey(partitions, key, ports, port, tuple) {
  let lanes = partitions.get(key);
  if (!lanes) partitions.set(key, (lanes = create(ports)));
  const heads = add(lanes, port, tuple);
  if (heads && !lanes.some(size)) partitions.delete(key);
  return heads;
}

/**
 * @param {Lanes | undefined} lanes
 * @param {number} port
 */
export function waiting(lanes, port) {
  return lanes ? size(lanes[port]) : 0;
}

/** @param {Lanes | Map<unknown, Lanes>} lanes */
export function tuples(lanes) {
  return [...lanes.values()].flat().flatMap((lane) => toArray(lane));
}
