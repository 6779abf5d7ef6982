// A first-in, first-out queue that is plain data.

/**
 * @template T
 * @typedef {{ items: (T | undefined)[], head: number }} Fifo
 */

/** Slots that have been emptied are given back once there are this many, and they are the greater part. */
const SLACK = 1024;

/**
 * @template T
 * @param {T[]} items
 * @returns {Fifo<T>}
 */
export function create(items = []) {
  return { items, head: 0 };
}

/** @param {Fifo<unknown>} queue */
export function size(queue) {
  return queue.items.length - queue.head;
}

/**
 * Gives the new size.
 * @template T
 * @param {Fifo<T>} queue
 * @param {T} item
 */
export function push(queue, item) {
  return queue.items.push(item) - queue.head;
}

/**
 * @template T
 * @param {Fifo<T>} queue Not empty.
 */
export function first(queue) {
  return /** @type {T} */ (queue.items[queue.head]);
}

/**
 * @template T
 * @param {Fifo<T>} queue Not empty.
 */
export function shift(queue) {
  const item = first(queue);
  queue.items[queue.head++] = undefined;
  if (queue.head >= SLACK && queue.head >= size(queue)) {
    queue.items = queue.items.slice(queue.head);
    queue.head = 0;
  }
  return item;
}

/**
 * @template T
 * @param {Fifo<T>} queue
 */
export function toArray(queue) {
  return /** @type {T[]} */ (queue.items.slice(queue.head));
}
