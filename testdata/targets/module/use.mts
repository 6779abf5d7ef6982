// Is compiled and run in the folder that Parts.spl and the Pipes graph member.json were built into.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as echo from "./Echo.mjs";
import * as endless from "./Endless.mjs";
import * as extended from "./Extended.mjs";
import * as greet from "./Greet.mjs";
import * as member from "./member.mjs";
import * as parity from "./Parity.mjs";
import { create, transform, type Reading, type SplError, type Total } from "./Running.mjs";
import * as save from "./Save.mjs";

const reading = (count: bigint, values = [0.5]): Reading => ({ sensor: "é", count, values, at: null });

async function all<T>(source: AsyncIterable<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of source) items.push(item);
  return items;
}

test("importing does nothing", () => {
  assert.equal(existsSync("saved.txt"), false);
  assert.equal(process.listenerCount("SIGTERM"), 0);
});

test("instances share no state", async () => {
  const [a, b] = [create({ values: { start: 0 } }), create({ values: { start: 2n ** 60n } })];
  for (const { inputs } of [a, b, a]) await inputs.Readings.push(reading(1n));
  await a.inputs.Readings.punctuate();
  for (const { inputs } of [a, b]) inputs.Readings.end();
  const total = (total: bigint): Total => ({ sensor: "é", total, first: 0.5 });
  assert.deepEqual(await all(a.outputs.Totals.withMarkers()), [total(1n), total(2n), "WindowMarker"]);
  assert.deepEqual(await all(b.outputs.Totals), [total(2n ** 60n + 1n)]);
  await Promise.all([a.done, b.done]);
  await assert.rejects(async () => a.inputs.Readings.push(reading(1n)), /Readings has ended/);
});

test("a slow stream holds back the source of a pipeline", async () => {
  let [made, written, lead] = [0, 0, 0];
  function* readings() {
    for (; made < 20_000; made++) yield reading(1n);
  }
  await pipeline(Readable.from(readings()), transform({ values: { start: "0" } }), new Writable({
    objectMode: true,
    write({ total }: Total, _, done) {
      assert.equal(total, BigInt(++written));
      lead = Math.max(lead, made - written);
      if (written % 5000 === 1) setTimeout(done, 30);
      else done();
    },
  }));
  assert.equal(written, 20_000);
  assert.ok(lead < 4200, `the source was ${lead} ahead`);
});

test("errors reach the caller", async () => {
  const options = { values: { start: 0 } };
  const before: Total[] = [];
  await assert.rejects(async () => {
    for await (const total of transform(options)([reading(1n), reading(1n, [])])) before.push(total);
  }, (error: SplError) => {
    assert.match(error.message, /out of range.*\n {2}at Parts.spl:12:\d+\n {2}in Totals/);
    assert.deepEqual([error.place?.file, error.place?.line, before.length], ["Parts.spl", 12, 1]);
    return true;
  });
  // @ts-expect-error A count is a bigint.
  await assert.rejects(all(transform(options)([{ ...reading(1n), count: "1" }])), /count must be an int64/);
  // @ts-expect-error The value is required.
  await assert.rejects(create().done, /submission-time values: start=/);
  // @ts-expect-error There is no such value.
  assert.throws(() => create({ values: { start: 0, strat: 1 } }), /no submission-time value named "strat"/);
  await assert.rejects(all(transform(options)(new Readable({ read() { this.destroy(new Error("no source")); } }))), /no source/);
});

test("what came before a source's failure is not lost", async () => {
  const before: Total[] = [];
  async function* failing() {
    yield* [reading(1n), reading(2n)];
    throw new Error("no more");
  }
  await assert.rejects(async () => {
    for await (const total of transform({ values: { start: 0 } })(failing())) before.push(total);
  }, /no more/);
  assert.equal(before.length, 2);
});

test("an input takes the looser forms of values, and names the attribute that does not fit", async () => {
  const loose = { at: new Date(-1500), n: 7, price: "1.50", z: [1, 2], page: "<a/>", ids: [3], counts: { a: 1 } } satisfies echo.InInput;
  const [exact] = await all(echo.transform()([loose]));
  assert.deepEqual([exact.at.seconds, exact.n, exact.price, exact.ids, exact.counts, exact.note], [-2n, 7n, "1.50", new Set([3]), new Map([["a", 1n]]), null]);
  assert.deepEqual(await all(echo.transform()([exact])), [exact]);
  for (const [name, value] of [["price", "cheap"], ["price", "1.5 euros"], ["price", ""], ["z", [1]], ["page", "<a>"]] as const) {
    await assert.rejects(all(echo.transform()([{ ...loose, [name]: value }])), new RegExp(`${name} must be`));
  }
});

test("several ports", async () => {
  const { inputs, outputs, done } = parity.create();
  outputs.Odd.discard();
  const numbers = Array.from({ length: 5000 }, (_, n) => ({ n }));
  const [even] = await Promise.all([all(outputs.Even), pipeline(Readable.from(numbers), inputs.Numbers.from), inputs.More.from([{ n: -2 }]), done]);
  assert.equal(even.length, 2501);
});

test("an endless source stops with its reader, or with a signal", async () => {
  const instance = endless.create();
  for await (const { n } of instance.outputs.Ticks) if (n === 3000n) break;
  await instance.done;
  const timed = endless.create({ signal: AbortSignal.timeout(20) });
  await Promise.all([assert.rejects(all(timed.outputs.Ticks), { name: "TimeoutError" }), sleep(30)]);
});

test("an application without ports", async () => {
  const lines: string[] = [];
  await greet.create({ values: { names: ["a", "b"] }, print: (line) => lines.push(line) }).done;
  assert.deepEqual(lines, ["héllo a", "héllo b", '"bye"']);
});

test("files", async () => {
  await pipeline(Readable.from([{ text: "é" }]), save.create({ dataDirectory: "." }).inputs.Lines.from);
  assert.equal(readFileSync("saved.txt", "utf8"), "é\n");
});

test("bindings and user blocks", async () => {
  assert.deepEqual(await all(extended.transform()([{ text: "good" }])), [{ text: "good", sum: 4, label: "#4" }]);
});

test("a Pipes graph", async () => {
  const [document, result]: unknown[] = ["ada.json", "member.expected"].map((name) => JSON.parse(readFileSync(name, "utf8")));
  assert.deepEqual(await all(member.transform()([document])), [result]);
  assert.deepEqual(JSON.parse(JSON.stringify(member.default(document, "", [], { collections: [] }))), result);
});
