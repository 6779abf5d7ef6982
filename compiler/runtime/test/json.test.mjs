import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "../json/jsonQuery.mjs";
import { JsonScanner } from "../json/jsonScanning.mjs";
import * as javaJson from "../json/javaJson.mjs";
import * as rapidJson from "../json/rapidJson.mjs";

test("floats have the digits that RapidJSON writes", () => {
  const texts = ["431.70001220703127", "7.1466634000000008", "3.2061399140770515e24", "9.529129647979953e-12", "42.42", "-100.0", "0.000001", "5e-324"];
  assert.deepEqual(texts.map(Number).map(rapidJson.float), texts);
});

test("every float reads back from either writer", () => {
  for (let i = 1; i < 2000; i++) {
    const x = Math.sin(i) * 10 ** ((i % 61) - 30);
    for (const write of [rapidJson.float, javaJson.float64]) assert.equal(new JsonScanner(write(x), false).number(), x);
  }
});

test("deep nesting is refused", () => {
  const status = { value: "" };
  assert.equal(parse({}, "[".repeat(100_000), status, { value: 0 }, "_1"), false);
  assert.equal(status.value, "TERMINATION");
});
