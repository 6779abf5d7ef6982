// What windows are made of: buffers of tuples, tables of partitions, and their ranking by last use.
// All of it is plain data. The policies that say when to evict and fire are in the generated code.
import * as table from "../values/table.mjs";

/** @import { Hash } from "../values/hashing.mjs" */
/** @import { Application } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/**
 * Tuples, oldest first, from the position `first` on.
 * @template T
 * @typedef {object} Buffer
 * @property {T[]} tuples
 * @property {number} first
 * @property {unknown[]} [marks] For each tuple, its time of arrival or its delta attribute.
 */
/** @typedef {{ id: unknown, hash: Hash }} Hashed */
/**
 * Partitions by id. `order` remembers IBM's order until one comes or goes.
 * @template P
 * @typedef {Map<unknown, P> & { order?: P[] }} Partitions
 */
/**
 * `touched` is the whole second of the last insertion, and `ranks` counts its places in the ranking.
 * @typedef {{ touched: number, ranks: number }} Ranked
 */

/** Up to this length, moving every tuple down is quicker than leaving a gap to be closed later. */
const SHORT = 64;

/** @param {Buffer<unknown>} buffer */
export function size(buffer) {
  return buffer.tuples.length - buffer.first;
}

/**
 * @template T
 * @param {Buffer<T>} buffer
 */
export function evictOldest(buffer) {
  const { tuples, marks, first } = buffer;
  const oldest = tuples[first];
  if (first === 0 && tuples.length <= SHORT) {
    tuples.shift();
    marks?.shift();
  } else if (++buffer.first * 2 >= tuples.length) {
    tuples.splice(0, buffer.first);
    marks?.splice(0, buffer.first);
    buffer.first = 0;
  }
  return oldest;
}

/**
 * @template T
 * @param {Buffer<T>} buffer
 * @param {number} older How many tuples come before the one to evict.
 */
export function evict(buffer, older) {
  if (older === 0) return evictOldest(buffer);
  buffer.marks?.splice(buffer.first + older, 1);
  return buffer.tuples.splice(buffer.first + older, 1)[0];
}

/**
 * Moves the newest tuple to its place in a sorted buffer, after its equals.
 * @template T
 * @param {Buffer<T>} buffer
 * @param {(a: T, b: T) => number} compare
 */
export function settleNewest({ tuples, first }, compare) {
  let i = tuples.length - 1;
  const newest = tuples[i];
  for (; i > first && compare(newest, tuples[i - 1]) < 0; i--) tuples[i] = tuples[i - 1];
  tuples[i] = newest;
}

/**
 * @template {Hashed} P
 * @param {Partitions<P>} partitions
 * @param {P} partition
 */
export function add(partitions, partition) {
  partitions.order = undefined;
  partitions.set(partition.id, partition);
}

/** @param {Partitions<Hashed>} partitions */
function hashIn(partitions) {
  return (/** @type {unknown} */ id) => /** @type {Hashed} */ (partitions.get(id)).hash;
}

/**
 * @template {Hashed} P
 * @param {Partitions<P>} partitions
 * @param {P} partition
 */
export function remove(partitions, partition) {
  partitions.order = undefined;
  table.remove(partitions, partition.id, hashIn(partitions));
}

/**
 * The partitions in the order of IBM's table. The table may be changed while they are visited.
 * @template {Hashed} P
 * @param {Partitions<P>} partitions
 * @returns {P[]}
 */
export function ordered(partitions) {
  partitions.order ??= table.entries(partitions, hashIn(partitions)).map(([, partition]) => partition);
  return partitions.order;
}

/**
 * Makes a partition the most recently used. Its earlier places stay in the ranking, to be skipped.
 * @template {Ranked} P
 * @param {Buffer<P>} ranking
 * @param {P} partition
 * @param {number} partitionCount
 */
export function touch(ranking, partition, partitionCount) {
  partition.ranks++;
  ranking.tuples.push(partition);
  if (size(ranking) < 2 * partitionCount + SHORT) return;
  ranking.tuples = ranking.tuples.slice(ranking.first).filter((each) => !giveUpPlace(each));
  ranking.first = 0;
}

/**
 * Gives up a partition's earliest place, unless that is its only one. A removed partition has none.
 * @param {Ranked} partition
 */
function giveUpPlace(partition) {
  if (partition.ranks === 1) return false;
  if (partition.ranks > 1) partition.ranks--;
  return true;
}

/**
 * The least recently used partition.
 * @template {Ranked} P
 * @param {Buffer<P>} ranking
 * @returns {P | undefined}
 */
export function stalest(ranking) {
  while (size(ranking) > 0 && giveUpPlace(ranking.tuples[ranking.first])) evictOldest(ranking);
  return ranking.tuples[ranking.first];
}

/**
 * The whole seconds since the stalest partition was used, or -1 if there is none.
 * @param {Buffer<Ranked>} ranking
 * @param {number} now
 */
export function greatestAge(ranking, now) {
  const partition = stalest(ranking);
  return partition ? Math.floor(now) - partition.touched : -1;
}

/**
 * Sleeps until one period after the last tick, and gives the new tick. Ticks that were missed are not made up.
 * @param {Application} app
 * @param {number} tick
 * @param {number} period
 * @returns {Waiting<number>}
 */
export function* nextTick(app, tick, period) {
  const { clock } = app.host;
  yield* app.sleep(tick + period - clock.now());
  return clock.now() < tick + 2 * period ? tick + period : clock.now();
}
