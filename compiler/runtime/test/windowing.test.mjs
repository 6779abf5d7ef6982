import assert from "node:assert/strict";
import { test } from "node:test";
import { addToColumns, byElement } from "../operators/aggregating.mjs";
import * as panes from "../operators/panes.mjs";
import * as watermarks from "../operators/watermarks.mjs";
import * as windowing from "../operators/windowing.mjs";

/** @param {number} seed */
function random(seed) {
  return (/** @type {number} */ below) => (seed = (seed * 48271) % 2147483647) % below;
}

test("a buffer acts as a plain list, short or long, and stays in proportion to its contents", () => {
  const next = random(1);
  /** @type {Required<windowing.Buffer<number>>} */
  const buffer = { tuples: [], marks: [], first: 0 };
  /** @type {number[]} */
  const model = [];
  for (let i = 0; i < 4000; i++) {
    if (model.length === 0 || next(10) < (i % 1000 < 500 ? 8 : 2)) {
      for (const list of [model, buffer.tuples, buffer.marks]) list.push(i);
    } else {
      const older = next(4) === 0 ? next(model.length) : 0;
      assert.equal(windowing.evict(buffer, older), model.splice(older, 1)[0]);
    }
    assert.equal(windowing.size(buffer), model.length);
    assert.equal(buffer.marks[buffer.first], model[0]);
    assert.ok(buffer.tuples.length <= 2 * model.length + 64);
  }
});

test("the ranking gives the least recently used partition, in bounded space", () => {
  const next = random(2);
  /** @type {windowing.Buffer<windowing.Ranked>} */
  const ranking = { tuples: [], first: 0 };
  /** @type {windowing.Ranked[]} */
  const model = [];
  for (let i = 0; i < 4000; i++) {
    const [partition = { ranks: 0, touched: i }] = model.splice(next(12), 1);
    if (next(8) === 0) {
      partition.ranks = 0;
    } else {
      model.push(partition);
      windowing.touch(ranking, partition, model.length);
    }
    if (i % 200 === 0) assert.equal(windowing.stalest(ranking), model[0]);
    assert.ok(windowing.size(ranking) < 100);
  }
});

test("panes follow the offset and the period, and none starts at time 0", () => {
  const window = panes.create({ intervalDuration: 1, creationPeriod: 3, intervalOffset: 0 }, 1e6, false);
  const starts = (/** @type {number} */ time) => panes.joinedAt(window, time).map((pane) => pane.id);
  assert.deepEqual([500, 3000, 3999, 4000, -2500].map(starts), [[], [3000], [3000], [], []]);
  assert.throws(() => panes.create({ intervalDuration: 0.0001 }, 1e6, false), /at least one tick/);
});

test("a watermark waits for the gap, and is exact beyond 2^53 nanoseconds", () => {
  const state = watermarks.generator(1, 0.5);
  const at = (/** @type {number} */ nanoseconds) => watermarks.after(state, watermarks.nanoseconds({ seconds: 1700000001, nanoseconds, machineId: 0 }));
  assert.deepEqual([1, 500000000, 500000001].map(at), [1700000000000000001n, undefined, 1700000000500000001n]);
});

test("lists whose sizes do not agree are an error", () => {
  assert.throws(() => byElement([1, 2], [1], Math.min), /lists of 2 and of 1/);
  assert.throws(() => addToColumns([{ value: 0, count: 0 }], [1, 2], Math.min), /lists of 1 and of 2/);
});
