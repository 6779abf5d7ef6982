import assert from "node:assert/strict";
import { test } from "node:test";
import { pow } from "../values/float.mjs";

test("a whole power is the float nearest to the exact one", () => {
  // 1e23 is halfway between two floats.
  for (let n = -270; n <= 270; n++) if (n !== 23) assert.equal(pow(10, n), Number(`1e${n}`), `10 to the ${n}`);
  for (let base = -200; base <= 200; base++) {
    for (let n = 0; n < 64 && base !== 0; n++) assert.equal(pow(base, n), Number(BigInt(base) ** BigInt(n)), `${base} to the ${n}`);
  }
});

test("powers at the edges are C's", () => {
  const cases = [[0, -1, Infinity], [-0, -3, -Infinity], [-0, 3, -0], [NaN, 0, 1], [1, NaN, 1], [-1, Infinity, 1], [-Infinity, 3, -Infinity],
    [2, 1023, 2 ** 1023], [2, 1024, Infinity], [2, -1074, Number.MIN_VALUE], [-1, -(2 ** 31), 1], [-1, 2 ** 31 - 1, -1], [NaN, 3, NaN]];
  for (const [x, y, power] of cases) assert.equal(pow(x, y), power, `${x} to the ${y}`);
});
