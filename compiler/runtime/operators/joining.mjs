// The index by which a Join finds the tuples of a window that have a given equality key.
import { add, evict, remove, size } from "./windowing.mjs";

/** @import { Hash } from "../values/hashing.mjs" */
/** @import { Buffer, Hashed, Partitions } from "./windowing.mjs" */
/** @typedef {{ key: unknown, partition?: unknown }} Entry */
/** @typedef {Map<unknown, Buffer<Entry>>} Index */
/** @typedef {Map<unknown, Partitions<Buffer<Entry> & Hashed>>} PartitionedIndex */

/**
 * @param {Index} index
 * @param {Entry} entry
 */
export function enter(index, entry) {
  const buffer = index.get(entry.key);
  if (buffer) buffer.tuples.push(entry);
  else index.set(entry.key, { tuples: [entry], first: 0 });
}

/**
 * Removes an entry, or reports that it is the last, and that the whole buffer can go.
 * @param {Buffer<Entry>} buffer
 * @param {Entry} entry
 */
function empties(buffer, entry) {
  if (size(buffer) === 1) return true;
  evict(buffer, buffer.tuples.indexOf(entry, buffer.first) - buffer.first);
  return false;
}

/**
 * @param {Index} index
 * @param {Entry} entry
 */
export function leave(index, entry) {
  const buffer = index.get(entry.key);
  if (buffer && empties(buffer, entry)) index.delete(entry.key);
}

/**
 * @param {PartitionedIndex} index
 * @param {Entry} entry
 * @param {Hash} hash That of the entry's partition.
 */
export function enterPartition(index, entry, hash) {
  let partitions = index.get(entry.key);
  if (!partitions) index.set(entry.key, (partitions = new Map()));
  const buffer = partitions.get(entry.partition);
  if (buffer) buffer.tuples.push(entry);
  else add(partitions, { id: entry.partition, hash, tuples: [entry], first: 0 });
}

/**
 * @param {PartitionedIndex} index
 * @param {Entry} entry
 */
export function leavePartition(index, entry) {
  const partitions = index.get(entry.key);
  const buffer = partitions?.get(entry.partition);
  if (!partitions || !buffer || !empties(buffer, entry)) return;
  remove(partitions, buffer);
  if (partitions.size === 0) index.delete(entry.key);
}
