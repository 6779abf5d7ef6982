import assert from "node:assert/strict";
import { test } from "node:test";
import { dumps, loads, repr } from "../topology/pyText.mjs";
import { fromJs, toJs } from "../topology/pyValues.mjs";

test("values print as Python prints them", () => {
  const values = [new Number(18), 1e16, 1e-5, -0.5, NaN, 2n ** 70n, null, true, "it's\n\u200b", Object.freeze([1]), new Set(), new Map([[1, Uint8Array.of(255, 92)]])];
  assert.equal(repr(fromJs(values)), String.raw`[18.0, 1e+16, 1e-05, -0.5, nan, 1180591620717411303424, None, True, "it's\n\u200b", (1,), set(), {1: b'\xff\\'}]`);
});

test("JSON keeps its digits, its points and its order", () => {
  const text = String.raw`{"b": 1500.0, "2": [9007199254740993, -Infinity, null], "1": {"é": "\"\n"}, "e": []}`;
  assert.equal(dumps(loads(text)), text);
  for (const damaged of ["", "[1,]", "[1 2]", "{1: 2}", '{"a": 1', "1 1", '"a']) assert.throws(() => loads(damaged), /not JSON/, damaged);
});

test("an object goes back to Python as itself, with its changes", () => {
  const object = toJs(["object", "pickle", "str", "repr", ["dict", "price", ["float", "2.0"], "count", 1]]);
  object.count++;
  assert.deepEqual(fromJs(object), ["object", "pickle", "str", "repr", ["dict", "price", ["float", "2.0"], "count", 2]]);
});
