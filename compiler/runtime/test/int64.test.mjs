import assert from "node:assert/strict";
import { test } from "node:test";
import * as int64 from "../values/int64.mjs";

const edges = [0n, 1n, 2n, 7n, 2n ** 31n, 2n ** 32n + 5n, 94906267n, 2n ** 53n - 1n, 2n ** 53n, 2n ** 62n + 3n, 2n ** 63n - 1n];
const values = [...edges, ...edges.map((n) => -n), -(2n ** 63n)];

const exact = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  remainder: (a, b) => a % b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

for (const [name, operation] of Object.entries(exact)) {
  test(`${name} agrees with BigInt, and gives the one form of its result`, () => {
    for (const a of values) {
      for (const b of values.filter((n) => n !== 0n || !["divide", "remainder"].includes(name))) {
        assert.equal(int64[name](int64.fromBigInt(a), int64.fromBigInt(b)), int64.fromBigInt(BigInt.asIntN(64, operation(a, b))), `${a}, ${b}`);
      }
    }
  });
}

test("shifts agree with BigInt", () => {
  for (const n of values) {
    for (let count = 0; count < 64; count++) {
      assert.equal(int64.shiftLeft(int64.fromBigInt(n), count), int64.fromBigInt(BigInt.asIntN(64, n << BigInt(count))));
      assert.equal(int64.shiftRight(int64.fromBigInt(n), count), int64.fromBigInt(n >> BigInt(count)));
    }
  }
});
