// Introsort and introselect, with the steps that GNU C++ takes, so that ties end up in IBM's order.

/**
 * @template T
 * @typedef {(a: T, b: T) => number} Compare
 */

/** Runs up to this long are left to insertion sort. */
const SHORT_RUN = 16;

/**
 * @template T
 * @param {T[]} list
 * @param {Compare<T>} compare
 */
export function introsort(list, compare) {
  sortLongRuns(list, 0, list.length, depthLimit(list), compare);
  insertionSort(list, 0, Math.min(list.length, SHORT_RUN), compare);
  for (let i = SHORT_RUN; i < list.length; i++) sink(list, 0, i, compare);
}

/**
 * Brings the element of rank k to position k, and returns it.
 * @template T
 * @param {T[]} list
 * @param {number} k
 * @param {Compare<T>} compare
 */
export function select(list, k, compare) {
  let from = 0;
  let to = list.length;
  for (let depth = depthLimit(list); to - from > 3; depth--) {
    if (depth === 0) {
      heapSort(list, from, to, compare);
      return list[k];
    }
    const cut = partition(list, from, to, compare);
    if (cut <= k) from = cut;
    else to = cut;
  }
  insertionSort(list, from, to, compare);
  return list[k];
}

/** @param {unknown[]} list */
function depthLimit(list) {
  return 2 * (31 - Math.clz32(list.length));
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} from
 * @param {number} to
 * @param {number} depth
 * @param {Compare<T>} compare
 */
function sortLongRuns(list, from, to, depth, compare) {
  while (to - from > SHORT_RUN) {
    if (depth-- === 0) return heapSort(list, from, to, compare);
    const cut = partition(list, from, to, compare);
    sortLongRuns(list, cut, to, depth, compare);
    to = cut;
  }
}

/**
 * @param {unknown[]} list
 * @param {number} i
 * @param {number} j
 */
function swap(list, i, j) {
  const value = list[i];
  list[i] = list[j];
  list[j] = value;
}

/**
 * Splits a run around a median of three, and returns where the second part starts.
 * @template T
 * @param {T[]} list
 * @param {number} from
 * @param {number} to
 * @param {Compare<T>} compare
 */
function partition(list, from, to, compare) {
  const a = from + 1;
  const b = (from + to) >>> 1;
  const c = to - 1;
  if (compare(list[a], list[b]) < 0) swap(list, from, compare(list[b], list[c]) < 0 ? b : compare(list[a], list[c]) < 0 ? c : a);
  else swap(list, from, compare(list[a], list[c]) < 0 ? a : compare(list[b], list[c]) < 0 ? c : b);
  const pivot = list[from];
  for (let left = a, right = c; ; left++, right--) {
    while (left < to && compare(list[left], pivot) < 0) left++;
    while (right > from && compare(pivot, list[right]) < 0) right--;
    if (left >= right) return left;
    swap(list, left, right);
  }
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} from
 * @param {number} to
 * @param {Compare<T>} compare
 */
function insertionSort(list, from, to, compare) {
  for (let i = from + 1; i < to; i++) {
    // Only a NaN in between makes this differ from sinking.
    if (compare(list[i], list[from]) < 0) for (let j = i; j > from; j--) swap(list, j, j - 1);
    else sink(list, from, i, compare);
  }
}

/**
 * Moves an element left, past all that are greater.
 * @template T
 * @param {T[]} list
 * @param {number} from
 * @param {number} i
 * @param {Compare<T>} compare
 */
function sink(list, from, i, compare) {
  const value = list[i];
  for (; i > from && compare(value, list[i - 1]) < 0; i--) list[i] = list[i - 1];
  list[i] = value;
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} from
 * @param {number} to
 * @param {Compare<T>} compare
 */
function heapSort(list, from, to, compare) {
  const heap = list.slice(from, to);
  for (let parent = (heap.length >> 1) - 1; parent >= 0; parent--) fillHole(heap, parent, heap[parent], compare);
  while (heap.length > 0) {
    list[from + heap.length - 1] = heap[0];
    const last = /** @type {T} */ (heap.pop());
    if (heap.length > 0) fillHole(heap, 0, last, compare);
  }
}

/**
 * Moves a hole down to a leaf, and then lets the value rise from there.
 * @template T
 * @param {T[]} heap
 * @param {number} top
 * @param {T} value
 * @param {Compare<T>} compare
 */
function fillHole(heap, top, value, compare) {
  let hole = top;
  for (let child = 2 * hole + 2; child <= heap.length; child = 2 * hole + 2) {
    if (child === heap.length || compare(heap[child], heap[child - 1]) < 0) child--;
    heap[hole] = heap[child];
    hole = child;
  }
  for (; hole > top && compare(heap[(hole - 1) >> 1], value) < 0; hole = (hole - 1) >> 1) heap[hole] = heap[(hole - 1) >> 1];
  heap[hole] = value;
}
