import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Binding } from "../app/bound.mjs";
import { FolderLock } from "../recovery/checkpointLock.mjs";
import { Recovery } from "../recovery/checkpoints.mjs";
import { ofInteger } from "../values/hashing.mjs";
import { createClock } from "../app/nodeClock.mjs";
import { createHost } from "../app/nodeHost.mjs";
import { hold } from "../topology/callables.mjs";
import { Packer } from "../recovery/packing.mjs";
import { fromJs, toJs } from "../topology/pyValues.mjs";
import { Application } from "../app/running.mjs";
import * as table from "../values/table.mjs";

const FIXTURE = new URL("../../../testdata/recovery/format1", import.meta.url);
const keyOf = (list) => list.join();

function sample() {
  const shrunk = new Map(Array.from({ length: 40 }, (_, i) => [i * 7, i]));
  for (let i = 4; i < 40; i++) table.remove(shrunk, i * 7, ofInteger);
  const shared = { text: "caf\xc3\xa9\n\ud800", none: null };
  const cycle = { shared };
  cycle.self = cycle;
  const numbers = [-0, NaN, -Infinity, 0.1, 2n ** 64n - 1n, undefined];
  return { shrunk, shared, cycle, numbers, words: Int32Array.of(-1, 2), set: new Set(["b", "a"]), byValue: new table.ValueMap(keyOf, [[[1, 2], "x"]]) };
}

function requireSample(state) {
  assert.deepEqual(state, sample());
  assert.deepEqual(table.keys(state.shrunk, ofInteger), table.keys(sample().shrunk, ofInteger));
  assert.equal(state.cycle.shared, state.shared);
  assert.equal(state.byValue.get([1, 2]), "x");
}

function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "checkpoints-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs an application whose one task is given its Recovery. */
function run(folder, steps) {
  const host = { ...createHost(folder), log() {}, dataDirectory: folder, clock: createClock(), environment: {}, values: new Map() };
  const create = (app) => {
    const recovery = new Recovery(app, { fingerprint: "fixture", shapes: [new table.ValueMap(keyOf)] });
    const task = steps(recovery, app);
    task.next();
    recovery.start();
    app.spawn(() => task);
  };
  return new Application({ name: "Main", create }, host).run();
}

function checkpoint(recovery) {
  recovery.due = true;
  recovery.offer();
}

test("state survives packing, however deep it is", () => {
  const packer = new Packer([new table.ValueMap(keyOf)]);
  const copy = (value) => packer.unpack(JSON.parse(JSON.stringify([...packer.pack(value)])));
  requireSample(copy(sample()));
  let chain = null;
  for (let i = 0; i < 20_000; i++) chain = { next: chain };
  assert.ok(copy(chain).next.next);
  assert.deepEqual(Object.keys(copy(JSON.parse('{"__proto__":1}'))), ["__proto__"]);
  assert.throws(() => copy({ pattern: /a/ }), /plain data.*a RegExp/);
});

test("a checkpoint of format 1 is resumed from, past a journal line that was cut short", async (t) => {
  const folder = scratch(t);
  cpSync(FIXTURE, folder, { recursive: true });
  appendFileSync(join(folder, "Main.checkpoint", "1.journal"), '0badf00d ["Start log#0",[["Arr');
  let state, logged;
  await run(folder, function* (recovery) {
    recovery.keep("Counter", { save: () => state, restore: (saved) => (state = saved) });
    logged = [...recovery.log("Start").entries];
    yield;
  });
  requireSample(state);
  assert.deepEqual(logged, [{ n: 1 }, "WindowMarker"]);
  assert.deepEqual(readdirSync(folder), []);
});

test("a damaged journal is refused", async (t) => {
  const folder = scratch(t);
  cpSync(FIXTURE, folder, { recursive: true });
  appendFileSync(join(folder, "Main.checkpoint", "1.journal"), "0badf00d []\n");
  await assert.rejects(run(folder, function* () {}), /its journal .* is damaged/);
});

test("a failure before the first checkpoint appends nothing twice", async (t) => {
  const folder = scratch(t);
  appendFileSync(join(folder, "out"), "old ");
  const append = (fails) => run(folder, function* (recovery) {
    const output = recovery.openOutput("Sink", "out", true);
    yield;
    output.write("new");
    if (fails) throw new Error("crash");
  });
  await assert.rejects(append(true), /crash/);
  await append(false);
  assert.equal(readFileSync(join(folder, "out"), "utf8"), "old new");
});

test("a binding gets back its state and what it had submitted", async (t) => {
  const folder = scratch(t);
  const seen = [];
  const attempt = (crashes, extra = {}) => run(folder, function* (recovery, app) {
    const create = async ({ submit }) => {
      let n = 0;
      const send = () => {
        while (n < 3) submit({ n: ++n });
      };
      return { run: send, save: () => n, restore: (saved) => (n = saved), ...extra };
    };
    const outputs = [{ name: "Out", attributes: { n: "int32" }, build: (given) => given }];
    const binding = new Binding(app, create, app.operator("Source"), { params: {}, inputs: [], outputs, saving: "required" });
    recovery.keep("Source", binding);
    yield;
    for (const handler of ["none", "run"]) {
      binding.call(handler);
      for (let item; (item = yield* binding.next()); ) {
        seen.push(item.tuple.n);
        if (!crashes) continue;
        checkpoint(recovery);
        throw new Error("crash");
      }
    }
  });
  await assert.rejects(attempt(false, { save: undefined }), /needs the methods save and restore/);
  await assert.rejects(attempt(true), /crash/);
  await attempt(false);
  assert.deepEqual(seen, [1, 2, 3]);
});

test("the values of ported callables come back as they were", () => {
  const trees = [["named", "Sale", ["item"], "pickle", "tea"], ["datetime", 5, "pickle", "1970"], ["object", "pickle", "str", "repr", ["dict", "n", ["float", "1.0"]]]];
  const values = [Object.freeze([1, [2]]), Object(18), Object(-0), new Date(7), ...trees.map(toJs)];
  const rows = JSON.parse(JSON.stringify([...new Packer().pack(hold(values))]));
  const { value } = new Packer().unpack(rows);
  assert.deepEqual(fromJs(value), fromJs(values));
  assert.equal(value[4].item, "tea");
});

test("a holder that has ended, and is not yet collected, holds no lock", { skip: process.platform !== "linux" }, (t) => {
  const [folder, { pid }] = [mkdtempSync(join(tmpdir(), "lock")), spawn("true")];
  t.after(() => rmSync(folder, { recursive: true }));
  // Node collects a child only between turns.
  while (!readFileSync(`/proc/${pid}/stat`, "latin1").includes(") Z "));
  writeFileSync(join(folder, "lock-1"), `${pid} ${hostname()}`);
  new FolderLock(folder, createClock()).release();
  assert.deepEqual(readdirSync(folder), []);
});
