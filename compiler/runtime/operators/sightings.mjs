// What a DeDuplicate remembers: when each key was last seen.
import { create as createFifo, first, push, shift, size, toArray } from "../app/fifo.mjs";

/** @import { Fifo } from "../app/fifo.mjs" */
/**
 * @template Time
 * @typedef {{ key: unknown, time: Time, superseded: boolean }} Sighting
 */
/**
 * @template Time
 * @typedef {{ latest: Map<unknown, Sighting<Time>>, order: Fifo<Sighting<Time>> }} Sightings
 */

/**
 * @template Time
 * @returns {Sightings<Time>}
 */
export function create() {
  return { latest: new Map(), order: createFifo() };
}

/**
 * Notes a key, and says whether it is new or was last seen too long ago.
 * @template Time
 * @param {Sightings<Time>} seen
 * @param {unknown} key
 * @param {Time} now
 * @param {(now: Time, then: Time) => boolean} isExpired
 * @param {boolean} resetOnDuplicate
 */
export function admit(seen, key, now, isExpired, resetOnDuplicate) {
  const previous = seen.latest.get(key);
  const passes = previous === undefined || isExpired(now, previous.time);
  if (passes || resetOnDuplicate) {
    if (previous) previous.superseded = true;
    const sighting = { key, time: now, superseded: false };
    seen.latest.set(key, sighting);
    push(seen.order, sighting);
  }
  forget(seen, now, isExpired);
  return passes;
}

/**
 * @template Time
 * @param {Sightings<Time>} seen
 * @param {Time} now
 * @param {(now: Time, then: Time) => boolean} isExpired
 */
function forget(seen, now, isExpired) {
  const { latest, order } = seen;
  while (size(order) > 0 && (first(order).superseded || isExpired(now, first(order).time))) {
    const { key, superseded } = shift(order);
    if (!superseded) latest.delete(key);
  }
  // Duplicates that pile up behind a key that is still remembered must not take memory.
  if (size(order) > 2 * latest.size + 1024) seen.order = createFifo(toArray(order).filter(({ superseded }) => !superseded));
}
