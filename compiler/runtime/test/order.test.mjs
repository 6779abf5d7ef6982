// The numbers here were recorded from the same steps in C++, with libstdc++ and glibc.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ofInteger } from "../values/hashing.mjs";
import * as random from "../builtins/random.mjs";
import { introsort, select } from "../builtins/sorting.mjs";
import * as table from "../values/table.mjs";

const dice = (state) => (n) => (state = (state * 48271) % 2147483647) % n;
const digest = (values) => values.reduce((sum, value) => (Math.imul(sum, 31) + value) | 0, 0);
const byKey = (a, b) => a.key - b.key;
const items = (length, keyAt) => Array.from({ length }, (_, position) => ({ key: keyAt(position), position }));

function sortedPositions(list) {
  introsort(list, byKey);
  return list.map(({ position }) => position);
}

test("sorting leaves ties as std::sort does", () => {
  for (const [length, want] of [[0, 0], [1, 0], [16, -1860352742], [17, -95353034], [100, -95427544], [1000, -1981069218]]) {
    const roll = dice(length + 1);
    const rounds = Array.from({ length: 20 }, (_, round) => sortedPositions(items(length, () => roll(2 + round * round))));
    assert.equal(digest(rounds.flat()), want, `${length} elements`);
  }
});

test("so it does on a list that drives it to heap sort", () => {
  assert.equal(digest(sortedPositions(items(4000, (i) => Math.min(i, 4000 - i) >> 1))), 877743170);
});

test("selecting picks the same one of several ties as std::nth_element", () => {
  const roll = dice(1);
  const picked = Array.from({ length: 119 }, (_, i) => select(items(i + 1, () => roll(7)), roll(i + 1), byKey).position);
  assert.equal(digest(picked), 1505611822);
});

test("a set has the order of a tr1 table, through removals, copies and growth", () => {
  for (const [seed, want] of [[1, -1956862500], [2, -850579495], [3, 565452560], [4, 2079848685]]) {
    for (const create of [() => new Set(), () => new table.ValueSet(String)]) {
      const roll = dice(seed);
      const seen = [];
      for (let round = 0; round < 25; round++) {
        let set = create();
        for (let step = 0; step < 300; step++) {
          const choice = roll(100);
          if (choice < 65) set.add(roll(400) - 50);
          else if (choice < 92) table.remove(set, roll(400) - 50, ofInteger);
          else if (choice < 95) set = table.copy(set);
          else if (choice < 96) table.clear(set);
          else if (choice < 97) table.addRange(set, Array.from({ length: roll(60) }, () => roll(400)), ofInteger);
          else seen.push(...table.keys(set, ofInteger));
        }
        seen.push(...table.keys(set, ofInteger));
      }
      assert.equal(digest(seen), want, `seed ${seed}`);
    }
  }
});

test("each application has its own sequence of rand", () => {
  const apps = [[0, 1956297539], [42, 1937498036], [-7, 1457190043], [2147483647, 1242081274], [-2147483648, 2134966570]].map(([seed, want]) => ({ seed, want }));
  for (const app of apps) random.seed(app, app.seed);
  for (const app of apps) assert.equal(random.several(app, 100)[99] * 2 ** 31, app.want, `seed ${app.seed}`);
});
